//! One message of the user's, with as much of the chat before it as is needed to understand it.

use super::{
    Draft, clauses, doubt,
    frames::{self, Sentence},
    plain::{Plain, headed, tidy, words},
    proposals,
    references::{self, Antecedents, Reference},
    topics::{self, Subject},
};
use crate::{
    record::{Conversation, Kind, Message, Role},
    text::{
        canonical::{canonical, is_erased},
        rules::{CUES, FRAMES, TOPICS},
        sentences,
    },
};

/// How many of the user's earlier messages can lend their subject.
const RECENT_TURNS: usize = 3;
/// A longer message, in words, has more than one theme.
pub const FOCUSED: usize = 70;
/// From this many canonical bytes on, a sentence that is also in Claude's reply was copied from it.
const SHORTEST_ECHO: usize = 24;

pub struct Turn<'a> {
    pub conversation: &'a Conversation,
    pub message: &'a Message,
    /// Those in which the user speaks for themselves.
    pub sentences: Vec<Sentence<'a>>,
    /// The same for the speaker's last few messages, latest first, back to one that is not focused.
    pub earlier: Vec<Vec<Sentence<'a>>>,
    /// Claude's message just before this one, or nothing.
    pub reply: &'a str,
    /// In words.
    pub length: usize,
    /// Whether any of it is a question or a request.
    pub asks: bool,
    /// Whether the user comes into it at all.
    pub is_personal: bool,
    /// Whether the message orders a text, whose requirements bind that text and nothing else.
    pub is_commission: bool,
}

impl<'a> Turn<'a> {
    /// `None` when the message has nothing of the user's own.
    pub fn of(conversation: &'a Conversation, before: &'a [Message], message: &'a Message) -> Option<Self> {
        let typed = frames::typed(&message.text);
        let length = frames::length(&typed);
        let is_commission = typed.iter().any(|sentence| sentence.plain.is(&FRAMES, "commission"));
        let asks = typed.iter().any(|sentence| clauses::asks(&sentence.plain.text));
        let is_personal = typed.iter().any(|sentence| sentence.plain.is(&CUES, "personal"));
        let mut sentences = frames::own(typed);

        let before = before.iter().rev().take(RECENT_TURNS * 4).filter(|other| message.abandoned || !other.abandoned);
        let reply = before.clone().next().filter(|last| last.role == Role::Assistant).map_or("", |reply| &reply.text);
        let said_by_claude = canonical(reply);
        sentences.retain(|sentence| {
            let said = canonical(sentence.plain.source);
            said.len() < SHORTEST_ECHO || !said_by_claude.contains(&said)
        });
        if sentences.is_empty() {
            return None;
        }
        let spoken = before.filter(|other| other.role == Role::User && other.speaker == message.speaker);
        let earlier = (spoken.take(RECENT_TURNS).take_while(|other| other.text.len() <= frames::TYPED_BYTES))
            .map(|other| frames::own(frames::typed(&other.text)))
            .take_while(|sentences| frames::length(sentences) <= FOCUSED)
            .collect();
        Some(Self { conversation, message, sentences, earlier, reply, length, asks, is_personal, is_commission })
    }

    /// What a claim that starts at `offset` points to.
    pub fn reference(&self, claim: &Plain, offset: usize) -> Reference {
        let (this_turn, last_turn) = (self.said_before(offset), self.said_earlier(1));
        references::resolve(claim, &Antecedents { this_turn, reply: self.reply, last_turn })
    }

    /// What the user asked for help to choose, just before `offset`.
    pub fn choice(&self, offset: usize) -> Option<String> {
        let mut said = self.said_before(offset).into_iter().chain(self.said_earlier(1));
        let choice = said.find_map(|said| Plain::of(said).capture(&TOPICS, "choice"));
        choice.filter(|choice| !Plain::of(choice).is(&TOPICS, "passing topic")).map(tidy)
    }

    /// What the question that ends Claude's reply asks the user about.
    pub fn enquiry(&self) -> Option<String> {
        let last_line =
            self.reply.trim_end().lines().next_back().filter(|line| line.len() <= frames::LONGEST_SENTENCE)?;
        let question = Plain::of(&last_line[sentences::split(last_line).pop()?]);
        let topic = question.capture(&TOPICS, "enquiry").or_else(|| question.capture(&TOPICS, "choice"))?;
        (question.text.ends_with('?') && is_topic(topic)).then(|| tidy(topic))
    }

    /// The user's last message, if it was one short request.
    pub fn last_request(&self) -> Option<String> {
        let [said] = self.said_earlier(1).try_into().ok()?;
        let is_request = (3..=14).contains(&words(said)) && clauses::only_asks(&Plain::of(said).text);
        is_request.then(|| tidy(said.trim_end_matches(['?', '？'])))
    }

    /// Gives a choice, a limit or a taste that names no topic the one that the chat is on: what Claude asked about,
    /// what the user brought up, or the title.
    pub fn lend_topic(&self, draft: &mut Draft) {
        let is_choice = matches!(draft.kind, Kind::Decision | Kind::Option);
        if draft.about.topic.is_some() || !is_choice && !matches!(draft.kind, Kind::Preference | Kind::Constraint) {
            return;
        }
        // "I hate liquorice" says nothing about the backend, in whatever chat it comes up.
        let fits = |theme: &String| {
            !draft.cues.has("standing")
                && (is_choice
                    || topics::share_a_field(theme, &draft.text)
                    || proposals::shares_a_name(self.reply, &draft.text))
        };
        let is_answer = frames::length(&self.sentences) <= doubt::BRIEF && !self.asks;
        let spoken = self.enquiry().filter(|_| is_answer).or_else(|| self.theme(draft.bytes.start).filter(fits));
        let title = self.conversation.title.clone().filter(|title| draft.about.subject.is_none() && fits(title));
        if let Some(topic) = &spoken {
            draft.text = proposals::under(topic, &draft.text);
        }
        draft.about.topic = spoken.or(title);
    }

    /// What the user last said they were choosing or discussing, before `offset`.
    fn theme(&self, offset: usize) -> Option<String> {
        let mut said = self.said_before(offset).into_iter().chain(self.said_earlier(RECENT_TURNS)).map(Plain::of);
        let theme = said.find_map(|said| said.capture(&TOPICS, "choice").or_else(|| said.capture(&TOPICS, "theme")))?;
        is_topic(theme).then(|| tidy(theme))
    }

    /// Names the piece of work that the chat is about, when the draft does not.
    pub fn place(&self, draft: &mut Draft) {
        // "书展的时间" names its owner, though not as a piece of work.
        if draft.about.subject.is_some() || draft.about.topic.as_ref().is_some_and(|topic| topic.contains('的')) {
            return;
        }
        let said = [self.said_before(draft.bytes.start), self.said_earlier(RECENT_TURNS)].concat();
        let mut context = said.into_iter().chain(self.conversation.title.as_deref());
        draft.about.subject = context.find_map(|said| Subject::work(&Plain::of(said)));
        if let Some(subject) = draft.about.subject.as_ref().filter(|subject| !draft.text.contains(&subject.name)) {
            draft.text = headed(&subject.phrase, &draft.text);
        }
    }

    /// Latest sentence first.
    fn said_before(&self, offset: usize) -> Vec<&'a str> {
        let earlier = self.sentences.iter().rev().filter(|sentence| sentence.start < offset);
        let said = earlier.map(|sentence| &self.message.text[sentence.start..sentence.end().min(offset)]);
        said.filter(|said| !is_erased(said)).collect()
    }

    /// Latest sentence first.
    fn said_earlier(&self, turns: usize) -> Vec<&'a str> {
        let sentences = self.earlier.iter().take(turns).flat_map(|turn| turn.iter().rev());
        sentences.map(|sentence| sentence.plain.source).filter(|said| !is_erased(said)).collect()
    }
}

fn is_topic(phrase: &str) -> bool {
    let phrase = Plain::of(phrase);
    !phrase.is(&TOPICS, "passing topic") && !phrase.is(&TOPICS, "no topic")
}
