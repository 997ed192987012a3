//! Makes candidates, which stand alone, out of what one message says.

use super::{
    Candidate, Draft, answers, doubt,
    plain::{Plain, headed, words},
    proposals::{self, Proposals},
    references::Reference,
    remarks::{self, Act, Remark},
    request_trigger,
    topics::{About, Subject},
    turn::{FOCUSED, Turn},
};
use crate::{
    record::{Kind, Statement, Trigger},
    text::{
        canonical::is_erased,
        rules::{PROPOSALS, REFERENCES},
        secrets::REDACTED,
    },
};

/// Up to this many words, a decision or a correction is only the name or the value chosen.
const BARE: usize = 7;

pub fn read(mut turn: Turn) -> Vec<Candidate> {
    let mut candidates = Vec::from_iter(acceptance(&mut turn).or_else(|| answer(&mut turn)));
    candidates.extend(remarks::of(&turn.sentences).into_iter().filter_map(|remark| candidate(&turn, remark)));
    candidates.retain(|Candidate { statement: Statement { text, quote, .. }, .. }| {
        !is_erased(text) && !is_erased(quote) && !text.contains(REDACTED)
    });
    candidates.sort_by_key(|candidate| candidate.statement.source.span.start);
    candidates
}

/// "Go with that", "就第二个吧". The accepting words are taken out of the turn, so that they are read once.
fn acceptance(turn: &mut Turn) -> Option<Candidate> {
    let (index, accepted) = proposals::acceptance(&turn.sentences)?;
    let (choice, proposals) = (turn.choice(0), Proposals::of(turn.reply));
    let (text, mut trigger) = proposals.resolve(&accepted, choice.is_some())?;

    let sentence = &mut turn.sentences[index];
    let said = sentence.plain.bytes(accepted.range);
    let bytes = sentence.start + said.start..sentence.start + said.end;
    (sentence.start, sentence.plain) = (bytes.end, Plain::of(&sentence.plain.source[said.end..]));

    let heading = choice
        .or(proposals.theme)
        .or_else(|| turn.enquiry())
        .or_else(|| turn.last_request())
        .or_else(|| turn.conversation.title.clone());
    // A name with nothing to say what it was chosen for is not yet a note, and out of a long reply not even a hint.
    if heading.is_none() && !proposals.is_brief {
        return None;
    }
    if heading.is_none() && !Plain::of(&text).is(&PROPOSALS, "self-contained") {
        trigger = Trigger::Guess;
    }
    Some(decision(turn, Draft::new(bytes, text, trigger), heading))
}

/// What was chosen, under the question that it settles.
fn decision(turn: &Turn, mut draft: Draft, question: Option<String>) -> Candidate {
    if let Some(question) = question {
        draft.reword(proposals::under(&question, &draft.text));
        draft.about.topic = Some(draft.about.without_subject(&question));
    }
    draft.kind = Kind::Decision;
    turn.place(&mut draft);
    settled(turn, draft)
}

/// "Which database are you on?" "Postgres 16".
fn answer(turn: &mut Turn) -> Option<Candidate> {
    let (topic, value) = (turn.enquiry()?, answers::value(&turn.sentences[0].plain)?);
    let sentence = turn.sentences.remove(0);
    let mut draft = Draft::new(sentence.start..sentence.end(), headed(&topic, &value), Trigger::Conclusion);
    draft.about = About { subject: None, topic: Some(topic) };
    turn.place(&mut draft);
    Some(settled(turn, draft))
}

fn candidate(turn: &Turn, Remark { bytes, text, act }: Remark) -> Option<Candidate> {
    let plain = Plain::of(&text);
    let draft = |trigger| Draft::new(bytes.clone(), text.clone(), trigger);
    match act {
        Act::Instruction(aspect) => {
            let about = About { subject: None, topic: Some(aspect.to_owned()) };
            Some(settled(turn, Draft { kind: Kind::Preference, about, ..draft(Trigger::Instruction) }))
        }
        Act::Requirements => {
            let mut draft = Draft { kind: Kind::Constraint, is_event: false, ..draft(Trigger::Conclusion) };
            let is_brief = turn.is_commission && !draft.cues.has("ours");
            turn.place(&mut draft);
            (!is_brief).then(|| settled(turn, draft))
        }
        _ if words(&text) < 2 => None,
        Act::Forget => Some(settled(turn, draft(Trigger::Retraction))),
        Act::Remember => {
            let mut draft = draft(request_trigger(&plain));
            if let Reference::Resolved(text) = turn.reference(&plain, bytes.start) {
                draft.reword(text);
            }
            Some(settled(turn, draft))
        }
        Act::Correction(value) => correction(turn, draft(Trigger::Conclusion), &text[value..]),
        Act::Claim => claim(turn, draft(Trigger::Conclusion), &plain),
    }
}

fn claim(turn: &Turn, mut draft: Draft, plain: &Plain) -> Option<Candidate> {
    match turn.reference(plain, draft.bytes.start) {
        Reference::Unneeded => {}
        Reference::Resolved(text) if turn.length <= FOCUSED => draft.reword(text),
        Reference::Vague if turn.length <= doubt::BRIEF => draft.trigger = Trigger::Guess,
        _ => return None,
    }
    let (sentence, cues) = (draft.text.clone(), draft.cues.clone());
    // "Write a toast. It must rhyme" binds that toast and nothing else.
    if turn.is_commission && draft.about.subject.is_none() && !cues.has_any(&["personal", "standing"]) {
        return None;
    }
    let doubt = doubt::of(turn, &Plain::of(&sentence), &cues)?;
    if cues.has("hedge") {
        draft.trigger = Trigger::Guess;
    }
    // "Oak or ash?" … "Ash it is" says too little for the classifier, and leaves no doubt.
    let is_bare = cues.kind() == Some(Kind::Decision) && draft.about.topic.is_none() && words(&sentence) <= BARE;
    if is_bare && let Some(name) = plain.capture(&PROPOSALS, "chosen") {
        let offered = || turn.choice(draft.bytes.start).filter(|_| proposals::speaks_of(turn.reply, name));
        if let Some(question) = turn.enquiry().or_else(offered) {
            return Some(decision(turn, draft, Some(question)));
        }
    }
    if cues.are_about_the_work() {
        turn.place(&mut draft);
    }
    turn.lend_topic(&mut draft);
    Some(Candidate { statement: statement(turn, draft), sentence, cues: Some(cues), doubt })
}

/// A bare new value is worth what the claim that it corrects was worth, and has the same subject and topic.
fn correction(turn: &Turn, mut draft: Draft, value: &str) -> Option<Candidate> {
    let mut judged = Draft::new(draft.bytes.clone(), value.to_owned(), draft.trigger);
    let says_little = judged.about.topic.is_none() && judged.cues.kind().is_none();
    let mut was_requested = false;
    if says_little || Plain::of(value).is(&REFERENCES, "pronoun") {
        let here = remarks::of(&turn.sentences).into_iter().rfind(|remark| remark.bytes.end <= draft.bytes.start);
        let corrected = here.or_else(|| remarks::of(turn.earlier.first()?).pop())?;
        if words(value) > BARE || !matches!(corrected.act, Act::Claim | Act::Remember) {
            return None;
        }
        was_requested = corrected.act == Act::Remember;
        judged.reword(corrected.text);
        if let Some(heading) = judged.about.heading() {
            draft.text = headed(&heading, &draft.text);
        }
    }
    let Draft { text: sentence, kind, about, is_event, cues, .. } = judged;
    let statement = statement(turn, Draft { kind, about, is_event, ..draft });
    Some(Candidate { statement, sentence, doubt: doubt::of_cues(&cues), cues: (!was_requested).then_some(cues) })
}

fn settled(turn: &Turn, draft: Draft) -> Candidate {
    let statement = statement(turn, draft);
    Candidate { sentence: statement.text.clone(), statement, cues: None, doubt: 0.0 }
}

/// In a chat between several people, "I" is whoever is speaking.
fn statement(turn: &Turn, mut draft: Draft) -> Statement {
    if let Some(speaker) = &turn.message.speaker {
        draft.text = headed(speaker, &draft.text);
        draft.about.subject = Some(Subject::of_speaker(speaker, draft.about.subject));
    }
    draft.into_statement(turn.conversation, turn.message)
}
