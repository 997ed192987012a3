//! A bare answer to Claude's question about the user: "Which database are you on?" "Postgres 16".

use super::{
    Cues, clauses, frames,
    plain::{Plain, headed, tidy, words},
};
use crate::text::rules::TOPICS;

const LONGEST_ANSWER: usize = 7;

pub struct Answer {
    pub topic: String,
    pub text: String,
}

pub fn given(reply: &str, sentence: &Plain) -> Option<Answer> {
    if words(&sentence.text) > LONGEST_ANSWER || sentence.is(&TOPICS, "no answer") {
        return None;
    }
    let [claim] = clauses::claims(&sentence.text).try_into().ok()?;
    let value = tidy(sentence.original(claim));
    // A whole sentence needs no help from the question.
    if Cues::of(&value).has("personal") {
        return None;
    }
    let reply = frames::typed(reply);
    let [question] = Vec::from_iter(reply.iter().filter(|asked| asked.plain.text.ends_with('?'))).try_into().ok()?;
    let question: &frames::Sentence = question;
    let topic = tidy(question.plain.capture(&TOPICS, "enquiry")?);
    let is_lasting = !Plain::of(&topic).is(&TOPICS, "passing topic");
    is_lasting.then(|| Answer { text: headed(&topic, &value), topic })
}
