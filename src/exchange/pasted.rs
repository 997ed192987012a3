//! A conversation as text, in which each turn starts with its speaker's name.

use super::{Chat, ChatMessage, FileFormat, Item, SkipCode, Skipped, outline::Fence, vocabulary};
use crate::{
    record::{Id, Role},
    text::{canonical::canonical, secrets::redact},
};

/// In bytes, with its marks and a time of day.
const LONGEST_LABEL: usize = 80;
/// In bytes. Once the user has said this much, it is no greeting that another chat might open with.
const TELLING_LENGTH: usize = 32;
/// In bytes: a name or a login, as in "Assistant: Jane Doe".
const LONGEST_FIELD: usize = 24;

#[derive(Clone, Copy, PartialEq)]
enum Speaker {
    FirstPerson,
    User,
    Assistant,
    Nobody,
    /// Perhaps an assistant that we do not know, and perhaps no speaker at all: "Budget: 5k".
    Other,
}

struct Label<'a> {
    name: String,
    speaker: Speaker,
    /// "You said", which pages add for screen readers.
    is_announced: bool,
    rest: &'a str,
}

struct Speakers {
    /// The name that the user goes by.
    user: Option<String>,
    /// Whether an assistant that we know is named.
    has_assistant: bool,
}

struct Turn<'a> {
    role: Option<Role>,
    is_announced: bool,
    lines: Vec<&'a str>,
}

/// `None` if the text is no conversation.
pub(super) fn read(text: &str) -> Option<Vec<Item>> {
    let Speakers { user, has_assistant } = speakers(text)?;
    let mut turns = vec![Turn { role: None, is_announced: false, lines: Vec::new() }];
    for (line, label) in labelled(text) {
        let turn = turns.last_mut()?;
        let role = label.as_ref().and_then(|label| match label.speaker {
            _ if Some(&label.name) == user.as_ref() => Some(Some(Role::User)),
            Speaker::Assistant => Some(Some(Role::Assistant)),
            // With no assistant named, any name may be whoever answers.
            Speaker::Other | Speaker::User if !has_assistant && turn.role == Some(Role::User) => {
                Some(Some(Role::Assistant))
            }
            // In a reply, the user's other names are part of an example. In the user's turn they are somebody else.
            Speaker::FirstPerson | Speaker::User | Speaker::Nobody if turn.role == Some(Role::User) => Some(None),
            _ => None,
        });
        match role.zip(label) {
            Some((role, Label { is_announced, rest, .. })) => {
                turns.push(Turn { role, is_announced, lines: vec![rest] })
            }
            None => turn.lines.push(line),
        }
    }
    let unattributed = turns.iter().filter(|turn| turn.role.is_none()).flat_map(|turn| &turn.lines);
    let unattributed = unattributed.filter(|line| line.contains(char::is_alphanumeric) && !line.starts_with('#'));
    let skipped = Skipped::new(SkipCode::Unattributed, "lines", "they are neither yours nor the assistant's by name");
    let skipped = skipped.times(unattributed.count());
    let title = turns[0].lines.iter().find_map(|line| line.strip_prefix("# ")).map(str::to_owned);
    let messages = turns.iter().filter_map(|turn| Some(ChatMessage::new(turn.role?, turn.text())));
    let chat = chat(title, messages.filter(|message| !message.text.is_empty()).collect());
    Some([Item::Format(FileFormat::Conversation), chat].into_iter().chain(skipped.map(Item::Skipped)).collect())
}

/// Its id comes from its opening turns, so that a longer copy adds to the same chat.
pub(super) fn chat(title: Option<String>, messages: Vec<ChatMessage>) -> Item {
    let (mut opening, mut said) = (Vec::new(), 0);
    for message in &messages {
        let (text, is_last) = (canonical(&redact(&message.text)), said >= TELLING_LENGTH);
        said += if message.role == Role::User { text.len() } else { 0 };
        opening.push(text);
        if is_last {
            break;
        }
    }
    let id = Id::of(&Vec::from_iter(opening.iter().map(String::as_bytes))).to_string();
    match messages.is_empty() {
        true => Item::Skipped(Skipped::empty_chat()),
        false => Item::Pasted(Chat { id, title, messages, ..Chat::default() }),
    }
}

fn speakers(text: &str) -> Option<Speakers> {
    if has_only_fields(text) {
        return None;
    }
    let mut lines = labelled(text).filter(|(line, _)| !line.trim().is_empty()).peekable();
    let opener = lines.peek()?.1.as_ref().map(|label| label.speaker);
    let labels: Vec<Label> = lines.filter_map(|(_, label)| label).collect();
    let first = |wanted: &[Speaker]| labels.iter().position(|label| wanted.contains(&label.speaker));
    let has_assistant = first(&[Speaker::Assistant]).is_some();
    let user =
        first(&[Speaker::FirstPerson]).filter(|_| !has_assistant).or(first(&[Speaker::FirstPerson, Speaker::User]));
    let Some(user) = user else {
        let is_reply = |label: &Label| label.speaker == Speaker::Assistant && label.is_announced;
        let is_named = |label: &&Label| label.speaker == Speaker::Assistant && is_distinctive(&label.name);
        // The user may go by their own name.
        if opener == Some(Speaker::Other) && labels.iter().any(|label| is_named(&label)) {
            return Some(Speakers { user: Some(labels[0].name.clone()), has_assistant });
        }
        let has_replies = labels.iter().any(is_reply) || labels.iter().filter(is_named).count() > 1;
        return (opener == Some(Speaker::Assistant) || has_replies).then_some(Speakers { user: None, has_assistant });
    };
    let name = &labels[user].name;
    let is_user = |label: &&Label| label.name == *name;
    let opens = matches!(opener, Some(Speaker::FirstPerson | Speaker::User));
    if !(has_assistant || opens || labels[user].is_announced || labels.iter().filter(is_user).count() > 1) {
        return None;
    }
    Some(Speakers { user: Some(name.clone()), has_assistant })
}

/// Whether it is notes, in which "User: admin" and the like each stand once.
fn has_only_fields(text: &str) -> bool {
    let (mut fields, mut has_notes) = (Vec::new(), false);
    for (line, label) in labelled(text) {
        let Some(Label { name, rest, is_announced, .. }) = label.filter(Label::is_known) else {
            has_notes |= !line.starts_with('#') && line.contains(char::is_alphanumeric);
            continue;
        };
        let is_value = (1..=LONGEST_FIELD).contains(&rest.len())
            && rest.split(' ').count() <= 2
            && !rest.ends_with(['.', '?', '!', '。', '？', '！']);
        if is_announced || !is_value || fields.contains(&name) || !vocabulary::list("also a field").contains(&&*name) {
            return false;
        }
        fields.push(name);
    }
    has_notes
}

/// Each line with its label. Code has none, and `You: … / Claude: …` counts as two lines.
fn labelled(text: &str) -> impl Iterator<Item = (&str, Option<Label<'_>>)> {
    let mut fence = Fence::default();
    text.lines().map(str::trim_end).flat_map(move |line| {
        // A turn may open a fence and never close it, but no code says "You said:".
        let own = label(line);
        if own.as_ref().is_some_and(|own| own.is_announced && own.is_known()) {
            fence = Fence::default();
        }
        let start = own.as_ref().filter(|own| own.is_known()).map_or(line, |own| own.rest).trim_start();
        let was_code = fence.is_open();
        fence.holds(start);
        match own.filter(|_| !was_code) {
            Some(own) if own.is_known() => split_turns(line).map(|turn| (turn, label(turn))).collect(),
            own => vec![(line, own)],
        }
    })
}

fn split_turns(line: &str) -> impl Iterator<Item = &str> {
    const SEPARATOR: &str = " / ";
    let starts_turn = |rest: &str| label(rest).is_some_and(|label| label.is_known() && !label.rest.is_empty());
    let ends =
        line.match_indices(SEPARATOR).map(|(at, _)| at).filter(move |at| starts_turn(&line[at + SEPARATOR.len()..]));
    let mut start = 0;
    ends.chain([line.len()]).map(move |end| &line[std::mem::replace(&mut start, end + SEPARATOR.len())..end])
}

/// Reads `You:`, `**User**:`, `## Claude`, `[10:42] Me:`, `User (10:42):`, `ChatGPT said:` and `用户：`.
fn label(line: &str) -> Option<Label<'_>> {
    let is_mark = |character: char| character.is_whitespace() || "#*_".contains(character);
    let is_icon =
        |character: char| !character.is_ascii() && !character.is_alphanumeric() && !"•·“【「".contains(character);
    // An item of a list is a note, or part of a turn.
    if line.trim_start().starts_with("* ") {
        return None;
    }
    let (head, _) = line.split_at(line.floor_char_boundary(LONGEST_LABEL));
    let mut start = head.trim_start_matches(|character| is_mark(character) || is_icon(character));
    if let Some((_, rest)) =
        start.strip_prefix('[').and_then(|rest| rest.split_once(']')).filter(|(time, _)| time.contains(':'))
    {
        start = rest.trim_start_matches(is_mark);
    }
    let after = start.trim_start_matches(|character: char| character.is_alphanumeric() || " -.".contains(character));
    let name = start[..start.len() - after.len()].trim().to_lowercase();
    let after = after.trim_start_matches(is_mark);
    let after = after.strip_prefix('(').and_then(|rest| rest.split_once(')')).map_or(after, |(_, rest)| rest);
    let after = after.trim_start_matches(is_mark);
    let rest = after.strip_prefix([':', '：']).or((after.is_empty() && head.len() == line.len()).then_some(after))?;
    let closes_bold = head.matches("**").count() > rest.matches("**").count() && rest.starts_with("**");
    let rest = line[head.len() - rest.len() + if closes_bold { 2 } else { 0 }..].trim_start();

    let said = vocabulary::list("said").iter().find_map(|verb| name.strip_suffix(verb).filter(|own| !own.is_empty()));
    let (name, is_announced) = match said.map(str::trim_end) {
        Some(own) if speaker(&name) == Speaker::Other => (own.to_owned(), true),
        _ => (name, false),
    };
    let speaker = speaker(&name);
    let is_name = match speaker {
        // Alone on its line, a short word is more likely a heading or an answer.
        _ if after.is_empty() => speaker != Speaker::Other && is_distinctive(&name),
        Speaker::Other => name.starts_with(char::is_alphabetic) && name.split(' ').count() <= 4,
        _ => true,
    };
    is_name.then_some(Label { name, speaker, is_announced, rest })
}

fn is_distinctive(name: &str) -> bool {
    name.len() > 2 && !vocabulary::list("also a heading").contains(&name)
}

fn speaker(name: &str) -> Speaker {
    // "GPT-4o", "Claude 3.5 Sonnet".
    let is_version = |rest: &str| rest.trim_start_matches([' ', '-']).starts_with(char::is_numeric);
    let is_model = |known: &&str| known.len() > 2 && name.strip_prefix(known).is_some_and(is_version);
    let lists = [
        ("first person", Speaker::FirstPerson),
        ("user", Speaker::User),
        ("assistant", Speaker::Assistant),
        ("nobody", Speaker::Nobody),
    ];
    match lists.into_iter().find(|(list, _)| vocabulary::list(list).contains(&name)) {
        Some((_, speaker)) => speaker,
        None if vocabulary::list("assistant").iter().any(is_model) => Speaker::Assistant,
        None => Speaker::Other,
    }
}

impl Label<'_> {
    fn is_known(&self) -> bool {
        self.speaker != Speaker::Other
    }
}

impl Turn<'_> {
    fn text(&self) -> String {
        let is_rule = |line: &&&str| line.chars().all(|character| character == '-' || character.is_whitespace());
        let end = self.lines.len() - self.lines[1..].iter().rev().take_while(is_rule).count();
        let (first, rest) = (self.lines[0], self.lines[1..end].join("\n"));
        // claude.ai's hidden heading repeats the start of the message, and is copied with it.
        let echo = canonical(first.trim_end_matches(['…', '.']));
        let text = if self.is_announced && !rest.is_empty() && canonical(&rest).starts_with(&echo) {
            rest
        } else {
            format!("{first}\n{rest}")
        };
        text.trim().to_owned()
    }
}
