//! Reads one message in the light of the turns before it.

use std::ops::Range;

use super::{
    Candidate, Cues, Draft, answers, clauses,
    frames::{self, Sentence},
    plain::{Plain, headed, tidy, words},
    proposals::{self, Proposals},
    references::{self, Antecedents, Reference},
    remarks::{self, Act, Remark},
    request_trigger,
    topics::{About, Subject},
};
use crate::{
    record::{Conversation, Kind, Message, Role, Statement, Trigger},
    text::{
        canonical::{canonical, is_erased},
        rules::{FRAMES, REFERENCES, TOPICS},
        secrets::REDACTED,
    },
};

/// How many of the user's earlier messages can lend their subject.
const RECENT_TURNS: usize = 3;
/// A claim longer than this, in words, is a story and not a note.
const LONGEST_CLAIM: usize = 60;
const LONGEST_HEADING: usize = 14;
/// From this many canonical bytes on, a sentence that is also in Claude's reply was copied from it.
const SHORTEST_ECHO: usize = 24;

/// The longer a message, the more of it is talk, and the more chances one of its sentences has to look like a note.
/// Doubt grows from none at the first length, in words, to its most at the second.
const CHATTY: Range<usize> = 25..70;
/// An opening message sets the scene, while a later one mostly reacts to Claude.
const MOST_DOUBT_OPENING: f32 = 0.8;
const MOST_DOUBT_REPLYING: f32 = 2.2;

struct Reader<'a> {
    conversation: &'a Conversation,
    message: &'a Message,
    sentences: Vec<Sentence<'a>>,
    /// The speaker's earlier messages, latest first.
    turns: Vec<Vec<Sentence<'a>>>,
    /// Claude's message just before this one.
    reply: &'a str,
    /// In words.
    length: usize,
    /// Whether the message orders a text, whose requirements bind that text and nothing else.
    is_commission: bool,
}

pub fn read(conversation: &Conversation, earlier: &[Message], message: &Message) -> Vec<Candidate> {
    let before = || earlier.iter().rev().take(RECENT_TURNS * 4).filter(|other| message.abandoned || !other.abandoned);
    let reply = before().next().filter(|reply| reply.role == Role::Assistant).map_or("", |reply| &reply.text);
    let typed = frames::typed(&message.text);
    let length = length(&typed);
    let is_commission = typed.iter().any(|sentence| sentence.plain.is(&FRAMES, "commission"));
    let mut sentences = frames::own(typed);
    let said_by_claude = canonical(reply);
    sentences.retain(|sentence| {
        let said = canonical(sentence.plain.source);
        said.len() < SHORTEST_ECHO || !said_by_claude.contains(&said)
    });
    if sentences.is_empty() {
        return Vec::new();
    }
    let turns =
        before().filter(|other| other.role == Role::User && other.speaker == message.speaker).take(RECENT_TURNS);
    let turns = turns.map(|turn| frames::own(frames::typed(&turn.text))).collect();
    let mut reader = Reader { conversation, message, sentences, turns, reply, length, is_commission };

    let mut candidates = Vec::from_iter(reader.acceptance().or_else(|| reader.answer()));
    candidates.extend(remarks::of(&reader.sentences).into_iter().filter_map(|remark| reader.candidate(remark)));
    candidates.retain(|Candidate { statement, .. }| {
        !is_erased(&statement.text) && !is_erased(&statement.quote) && !statement.text.contains(REDACTED)
    });
    candidates.sort_by_key(|candidate| candidate.statement.source.span.start);
    candidates
}

fn length(sentences: &[Sentence]) -> usize {
    sentences.iter().map(|sentence| words(&sentence.plain.text)).sum()
}

impl<'a> Reader<'a> {
    /// "Go with that", "就第二个吧". The accepting words are taken out of the message, so that they are read once.
    fn acceptance(&mut self) -> Option<Candidate> {
        let (index, accepted) = proposals::acceptance(&self.sentences)?;
        let question = self.question(0);
        let (text, trigger) = Proposals::of(self.reply).resolve(&accepted, question.is_some())?;

        let sentence = &mut self.sentences[index];
        let said = sentence.plain.bytes(accepted.range);
        let bytes = sentence.start + said.start..sentence.start + said.end;
        (sentence.start, sentence.plain) = (bytes.end, Plain::of(&sentence.plain.source[said.end..]));

        let asked = || self.said_earlier(1).into_iter().find(|said| clauses::only_asks(&Plain::of(said).text));
        let heading = question.or_else(|| {
            asked()
                .filter(|asked| (3..=LONGEST_HEADING).contains(&words(asked)) && self.said_earlier(1).len() <= 2)
                .map(tidy)
        });
        let draft = Draft { bytes, text, kind: Kind::Decision, trigger, about: About::default(), is_event: false };
        Some(self.decision(draft, heading.or_else(|| self.conversation.title.clone())))
    }

    /// A choice, under the question that it settles.
    fn decision(&self, mut draft: Draft, question: Option<String>) -> Candidate {
        let question = question.as_deref().map(|question| question.trim_end_matches(['?', '？']));
        draft.text = question.map_or(draft.text.clone(), |question| proposals::under(question, &draft.text));
        draft.about = About::of(&Plain::of(&draft.text));
        draft.about.topic = question.map(|question| draft.about.without_subject(question)).or(draft.about.topic.take());
        self.place(&mut draft);
        self.settled(draft)
    }

    /// "Which database are you on?" "Postgres 16".
    fn answer(&mut self) -> Option<Candidate> {
        let answer = answers::given(self.reply, &self.sentences[0].plain)?;
        let sentence = self.sentences.remove(0);
        let bytes = sentence.start..sentence.end();
        let about = About { subject: None, topic: Some(answer.topic) };
        let is_event = Cues::of(&answer.text).is_event();
        let mut draft =
            Draft { bytes, text: answer.text, kind: Kind::Fact, trigger: Trigger::Conclusion, about, is_event };
        self.place(&mut draft);
        Some(self.settled(draft))
    }

    fn candidate(&self, remark: Remark) -> Option<Candidate> {
        let Remark { bytes, text, act } = remark;
        let plain = Plain::of(&text);
        let cues = Cues::of(&text);
        let kind = cues.kind().unwrap_or(Kind::Fact);
        let draft = |trigger| Draft {
            bytes: bytes.clone(),
            text: text.clone(),
            kind,
            trigger,
            about: About::of(&plain),
            is_event: cues.is_event(),
        };
        match act {
            Act::Instruction(aspect) => {
                let about = About { subject: None, topic: Some(aspect.to_owned()) };
                Some(self.settled(Draft { kind: Kind::Preference, about, ..draft(Trigger::Instruction) }))
            }
            Act::Requirements if self.is_commission && !cues.has("ours") => None,
            Act::Requirements => {
                let mut draft = Draft { kind: Kind::Constraint, is_event: false, ..draft(Trigger::Conclusion) };
                self.place(&mut draft);
                Some(self.settled(draft))
            }
            _ if words(&text) < 2 => None,
            Act::Forget => Some(self.settled(draft(Trigger::Retraction))),
            Act::Remember => {
                let mut draft = draft(request_trigger(&plain));
                if let Reference::Resolved(text) = self.reference(&plain, bytes.start) {
                    (draft.about, draft.text) = (About::of(&Plain::of(&text)), text);
                }
                Some(self.settled(draft))
            }
            Act::Correction(value) => self.correction(draft(Trigger::Conclusion), &text[value..]),
            Act::Claim => self.claim(draft(Trigger::Conclusion), &plain, cues.clone()),
        }
    }

    fn claim(&self, mut draft: Draft, plain: &Plain, mut cues: Cues) -> Option<Candidate> {
        match self.reference(plain, draft.bytes.start) {
            Reference::Unneeded => {}
            Reference::Resolved(text) if self.length <= CHATTY.end => {
                (cues, draft.about) = (Cues::of(&text), About::of(&Plain::of(&text)));
                (draft.is_event, draft.text) = (cues.is_event(), text);
            }
            Reference::Vague if self.length <= CHATTY.start => draft.trigger = Trigger::Guess,
            _ => return None,
        }
        let is_brief =
            self.is_commission && draft.about.subject.is_none() && !cues.has_any(&["personal", "standing", "decision"]);
        let is_aside = self.length > CHATTY.end && !cues.are_telling();
        let leans_on_chat =
            !self.reply.is_empty() && self.length > CHATTY.start && plain.is(&REFERENCES, "of this chat");
        if !cues.are_promising() || words(&plain.text) > LONGEST_CLAIM || is_brief || is_aside || leans_on_chat {
            return None;
        }
        if cues.has("hedge") {
            draft.trigger = Trigger::Guess;
        }
        let sentence = draft.text.clone();
        let question =
            self.question(draft.bytes.start).filter(|_| draft.about.topic.is_none() && words(&sentence) <= 6);
        if let Some(question) = question.filter(|_| cues.kind() == Some(Kind::Decision)) {
            // "Oak or ash?" … "Ash it is" says too little for the classifier, and leaves no doubt.
            return Some(self.decision(draft, Some(question)));
        }
        if cues.is_about_the_work() {
            self.place(&mut draft);
        }
        Some(self.open(draft, sentence, cues))
    }

    /// A bare new value is worth what the claim that it corrects was worth, and has the same topic.
    fn correction(&self, mut draft: Draft, value: &str) -> Option<Candidate> {
        let plain = Plain::of(value);
        let cues = Cues::of(value);
        draft.about = About::of(&plain);
        let is_bare = plain.is(&REFERENCES, "pronoun") || draft.about.topic.is_none() && cues.kind().is_none();
        if !is_bare {
            return Some(self.open(draft, value.to_owned(), cues));
        }
        let earlier = remarks::of(&self.sentences).into_iter().rfind(|remark| remark.bytes.end <= draft.bytes.start);
        let corrected = earlier.or_else(|| remarks::of(self.turns.first()?).pop()).filter(|_| words(value) <= 8)?;
        let cues = Cues::of(&corrected.text);
        draft.about = About::of(&Plain::of(&corrected.text));
        draft.text = draft.about.heading().map_or(draft.text.clone(), |heading| headed(&heading, &draft.text));
        (draft.kind, draft.is_event) = (cues.kind().unwrap_or(Kind::Fact), cues.is_event());
        match corrected.act {
            Act::Remember => Some(self.settled(draft)),
            Act::Claim => Some(self.open(draft, corrected.text, cues)),
            _ => None,
        }
    }

    /// What this message says before `offset`, latest sentence first.
    fn said_before(&self, offset: usize) -> Vec<&'a str> {
        let earlier = self.sentences.iter().rev().filter(|sentence| sentence.start < offset);
        earlier.map(|sentence| &self.message.text[sentence.start..sentence.end().min(offset)]).collect()
    }

    /// The sentences of the speaker's last few messages, latest first, back to one that is too long to have one theme.
    fn said_earlier(&self, turns: usize) -> Vec<&'a str> {
        let brief = self.turns.iter().take(turns).take_while(|turn| length(turn) <= CHATTY.end);
        brief.flat_map(|turn| turn.iter().rev()).map(|sentence| sentence.plain.source).collect()
    }

    fn reference(&self, claim: &Plain, offset: usize) -> Reference {
        let (this_turn, last_turn) = (self.said_before(offset), self.said_earlier(1));
        references::resolve(claim, &Antecedents { this_turn, reply: self.reply, last_turn })
    }

    /// What the user has just asked for help to choose.
    fn question(&self, offset: usize) -> Option<String> {
        let mut said = self.said_before(offset).into_iter().chain(self.said_earlier(1));
        said.find_map(|said| Plain::of(said).capture(&TOPICS, "choice")).map(tidy)
    }

    /// Names the piece of work that the chat is about, when the text does not.
    fn place(&self, draft: &mut Draft) {
        if draft.about.subject.is_some() {
            return;
        }
        let said = [self.said_before(draft.bytes.start), self.said_earlier(RECENT_TURNS)].concat();
        let mut context = said.into_iter().chain(self.conversation.title.as_deref());
        draft.about.subject = context.find_map(|said| Subject::work(&Plain::of(said)));
        if let Some(subject) = draft.about.subject.as_ref().filter(|subject| !draft.text.contains(&subject.name)) {
            draft.text = if draft.text.contains([':', '：']) {
                format!("{}, {}", subject.phrase, draft.text)
            } else {
                headed(&subject.phrase, &draft.text)
            };
        }
    }

    /// A candidate that the classifier will judge by `sentence`.
    fn open(&self, draft: Draft, sentence: String, cues: Cues) -> Candidate {
        let chattiness = (self.length.clamp(CHATTY.start, CHATTY.end) - CHATTY.start) as f32 / CHATTY.len() as f32;
        let most = if self.reply.is_empty() { MOST_DOUBT_OPENING } else { MOST_DOUBT_REPLYING };
        let doubt = chattiness * most + cues.doubt();
        Candidate { statement: self.statement(draft), sentence, cues: Some(cues), doubt }
    }

    fn settled(&self, draft: Draft) -> Candidate {
        let statement = self.statement(draft);
        Candidate { sentence: statement.text.clone(), statement, cues: None, doubt: 0.0 }
    }

    /// In a chat between several people, "I" is whoever is speaking.
    fn statement(&self, mut draft: Draft) -> Statement {
        if let Some(speaker) = &self.message.speaker {
            draft.text = headed(speaker, &draft.text);
            draft.about.subject = Some(Subject::of_speaker(speaker, draft.about.subject));
        }
        draft.into_statement(self.conversation, self.message)
    }
}
