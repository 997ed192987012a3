//! Reads one message in the light of the turns before it.

use super::{
    Candidate, Cues, Draft, answers,
    frames::{self, Sentence},
    plain::{Plain, headed, tidy, words},
    proposals::{self, Proposals},
    references::{self, Reference},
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
/// From this many canonical bytes on, a sentence that is also in Claude's reply was copied from it.
const SHORTEST_ECHO: usize = 24;

struct Reader<'a> {
    conversation: &'a Conversation,
    message: &'a Message,
    sentences: Vec<Sentence<'a>>,
    /// The speaker's earlier messages, latest first.
    turns: Vec<Vec<Sentence<'a>>>,
    /// Claude's message just before this one.
    reply: &'a str,
}

pub fn read(conversation: &Conversation, earlier: &[Message], message: &Message) -> Vec<Candidate> {
    let before = || earlier.iter().rev().take(RECENT_TURNS * 4).filter(|other| message.abandoned || !other.abandoned);
    let reply = before().next().filter(|reply| reply.role == Role::Assistant).map_or("", |reply| &reply.text);
    let mut sentences = frames::own(frames::typed(&message.text));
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
    let mut reader = Reader { conversation, message, sentences, turns, reply };

    let mut candidates = Vec::from_iter(reader.acceptance().or_else(|| reader.answer()));
    candidates.extend(remarks::of(&reader.sentences).into_iter().filter_map(|remark| reader.candidate(remark)));
    candidates.retain(|Candidate { statement, .. }| {
        !is_erased(&statement.text) && !is_erased(&statement.quote) && !statement.text.contains(REDACTED)
    });
    candidates.sort_by_key(|candidate| candidate.statement.source.span.start);
    candidates
}

impl<'a> Reader<'a> {
    /// "Go with that", "就第二个吧". The accepting words are taken out of the message, so that they are read once.
    fn acceptance(&mut self) -> Option<Candidate> {
        let (index, accepted) = proposals::acceptance(&self.sentences)?;
        let asked = self.turns.first().map_or(&[][..], Vec::as_slice);
        let question = asked.iter().find_map(|sentence| sentence.plain.capture(&TOPICS, "choice")).map(tidy);
        let (proposal, trigger) = Proposals::of(self.reply).resolve(&accepted, question.is_some())?;

        let sentence = &mut self.sentences[index];
        let said = sentence.plain.bytes(accepted.range);
        let bytes = sentence.start + said.start..sentence.start + said.end;
        (sentence.start, sentence.plain) = (bytes.end, Plain::of(&sentence.plain.source[said.end..]));

        let heading = question.clone().or_else(|| self.conversation.title.clone());
        let text = heading.map_or(proposal.clone(), |heading| proposals::under(&heading, &proposal));
        let mut about = About::of(&Plain::of(&text));
        about.topic = question.map(|question| about.without_subject(&question)).or(about.topic);
        let text = self.place(&mut about, text, bytes.start);
        Some(self.settled(Draft { bytes, text, kind: Kind::Decision, trigger, about, is_event: false }))
    }

    /// "Which database are you on?" "Postgres 16".
    fn answer(&mut self) -> Option<Candidate> {
        let answer = answers::given(self.reply, &self.sentences[0].plain)?;
        let sentence = self.sentences.remove(0);
        let bytes = sentence.start..sentence.end();
        let mut about = About { subject: None, topic: Some(answer.topic) };
        let text = self.place(&mut about, answer.text, bytes.start);
        let is_event = Cues::of(&text).is_event();
        Some(self.settled(Draft { bytes, text, kind: Kind::Fact, trigger: Trigger::Conclusion, about, is_event }))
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
            Act::Requirements if self.orders_a_text() && !cues.has("ours") => None,
            Act::Requirements => {
                let mut draft = Draft { kind: Kind::Constraint, is_event: false, ..draft(Trigger::Conclusion) };
                draft.text = self.place(&mut draft.about, draft.text, bytes.start);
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
            Reference::Resolved(text) => {
                (cues, draft.about) = (Cues::of(&text), About::of(&Plain::of(&text)));
                (draft.is_event, draft.text) = (cues.is_event(), text);
            }
            Reference::Vague => draft.trigger = Trigger::Guess,
            Reference::Lost => return None,
        }
        // "Write a toast. It must rhyme" binds that toast and nothing else.
        let is_brief =
            self.orders_a_text() && !["personal", "standing", "decision"].iter().any(|label| cues.has(label));
        if !cues.are_promising() || words(&plain.text) > LONGEST_CLAIM || is_brief && draft.about.subject.is_none() {
            return None;
        }
        if cues.has("hedge") {
            draft.trigger = Trigger::Guess;
        }
        let sentence = draft.text.clone();
        if cues.is_about_the_work() {
            draft.text = self.place(&mut draft.about, draft.text, draft.bytes.start);
        }
        Some(Candidate { statement: self.statement(draft), sentence, cues: Some(cues) })
    }

    /// A bare new value is worth what the claim that it corrects was worth, and has the same topic.
    fn correction(&self, mut draft: Draft, value: &str) -> Option<Candidate> {
        let plain = Plain::of(value);
        let cues = Cues::of(value);
        draft.about = About::of(&plain);
        let is_bare = plain.is(&REFERENCES, "pronoun") || draft.about.topic.is_none() && cues.kind().is_none();
        if !is_bare {
            return cues.are_promising().then(|| Candidate {
                statement: self.statement(draft),
                sentence: value.to_owned(),
                cues: Some(cues),
            });
        }
        let earlier = remarks::of(&self.sentences).into_iter().rfind(|remark| remark.bytes.end <= draft.bytes.start);
        let corrected = earlier.or_else(|| remarks::of(self.turns.first()?).pop()).filter(|_| words(value) <= 8)?;
        let cues = Cues::of(&corrected.text);
        draft.about = About::of(&Plain::of(&corrected.text));
        draft.text = draft.about.heading().map_or(draft.text.clone(), |heading| headed(&heading, &draft.text));
        (draft.kind, draft.is_event) = (cues.kind().unwrap_or(Kind::Fact), cues.is_event());
        match corrected.act {
            Act::Remember => Some(self.settled(draft)),
            Act::Claim if cues.are_promising() => {
                Some(Candidate { statement: self.statement(draft), sentence: corrected.text, cues: Some(cues) })
            }
            _ => None,
        }
    }

    /// What was said before `offset`, latest first: in this message, then in the earlier ones.
    fn said_before(&self, offset: usize) -> impl Iterator<Item = &'a str> {
        let here = self.sentences.iter().rev().filter(move |sentence| sentence.start < offset);
        let here = here
            .map(move |sentence| &sentence.plain.source[..sentence.plain.source.len().min(offset - sentence.start)]);
        let earlier = self.turns.iter().flat_map(|turn| turn.iter().rev()).map(|sentence| sentence.plain.source);
        here.chain(earlier)
    }

    fn reference(&self, claim: &Plain, offset: usize) -> Reference {
        references::resolve(claim, self.said_before(offset))
    }

    /// Names the piece of work that the chat is about, and the question being settled, when the text does not.
    fn place(&self, about: &mut About, mut text: String, offset: usize) -> String {
        if about.topic.is_none() && words(&text) <= 6 {
            let question = self.said_before(offset).take(2).find_map(|said| Plain::of(said).capture(&TOPICS, "choice"));
            if let Some(question) = question.map(tidy) {
                about.subject = about.subject.take().or_else(|| Subject::work(&Plain::of(&question)));
                about.topic = Some(about.without_subject(&question));
                text = headed(&question, &text);
            }
        }
        if about.subject.is_none() {
            let mut context = self.said_before(offset).chain(self.conversation.title.as_deref());
            about.subject = context.find_map(|said| Subject::work(&Plain::of(said)));
            if let Some(subject) = about.subject.as_ref().filter(|subject| !text.contains(&subject.name)) {
                text = headed(&subject.phrase, &text);
            }
        }
        text
    }

    fn orders_a_text(&self) -> bool {
        self.sentences.iter().any(|sentence| sentence.plain.is(&FRAMES, "commission"))
    }

    fn settled(&self, draft: Draft) -> Candidate {
        let statement = self.statement(draft);
        Candidate { sentence: statement.text.clone(), statement, cues: None }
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
