//! The reader's judgements, laid over the message that they are about.

use std::ops::Range;

use super::Window;
use crate::{embed::Judgement, text::terms::terms};

/// A token names a subject, or is foreign, from this probability.
const LIKELY: f32 = 0.5;
/// The tokens beside a subject's belong to its name from this probability.
const PART_OF_A_NAME: f32 = 0.15;
const LONGEST_SUBJECT_BYTES: usize = 60;

#[derive(Debug, Default)]
pub struct Tokens {
    /// In order. Each `byte` is one of the message.
    judgements: Vec<Judgement>,
    /// The parts of the message that were read.
    pub parts: Vec<Range<usize>>,
    /// In order.
    pub subjects: Vec<Subject>,
    /// It is a reply, and was read with the turn after it.
    pub is_answered: bool,
}

#[derive(Debug)]
pub struct Subject {
    /// Of the message. They are `0..0` for a subject that an earlier message named.
    pub bytes: Range<usize>,
    pub name: String,
}

impl Tokens {
    /// `judgements` are the model's, for each of a message's windows.
    pub fn of(windows: &[Window], judgements: &[Vec<Judgement>]) -> Self {
        let mut tokens = Self { is_answered: windows.iter().all(|window| window.is_answered), ..Self::default() };
        for (window, judgements) in windows.iter().zip(judgements).filter(|(_, judged)| !judged.is_empty()) {
            let shown = window.start..window.start + window.part.len();
            let in_message = |byte: usize| window.part.start + byte.saturating_sub(shown.start);
            for bytes in subjects(&window.text, judgements) {
                let is_context = bytes.end <= shown.start && window.part.start == 0;
                if is_context || (shown.contains(&bytes.start) && bytes.end <= shown.end) {
                    let name = window.text[bytes.clone()].to_owned();
                    tokens.subjects.push(Subject { bytes: in_message(bytes.start)..in_message(bytes.end), name });
                }
            }
            let own = judgements.iter().filter(|token| shown.contains(&(token.byte as usize)));
            let placed = |token: &Judgement| Judgement { byte: in_message(token.byte as usize) as f32, ..*token };
            tokens.judgements.extend(own.map(placed));
            tokens.parts.push(window.part.clone());
        }
        tokens
    }

    /// Those that end in these bytes.
    pub fn within(&self, bytes: &Range<usize>) -> &[Judgement] {
        let place = |byte: usize| self.judgements.partition_point(|token| (token.byte as usize) < byte);
        &self.judgements[place(bytes.start)..place(bytes.end)]
    }

    /// `None` if those bytes were not read.
    pub fn mean(&self, bytes: &Range<usize>, of: impl Fn(&Judgement) -> f32) -> Option<f32> {
        let tokens = self.within(bytes);
        (!tokens.is_empty()).then(|| tokens.iter().map(of).sum::<f32>() / tokens.len() as f32)
    }
}

/// The runs of tokens that name a subject, as whole words.
fn subjects(text: &str, judgements: &[Judgement]) -> Vec<Range<usize>> {
    let names = |token: &Judgement| token.subject >= PART_OF_A_NAME && token.foreign < LIKELY;
    let is_spelled = |character: char| character.is_alphanumeric() && character < '\u{2E80}';
    let (mut runs, mut start) = (Vec::<Range<usize>>::new(), 0);
    for run in judgements.chunk_by(|one, next| names(one) == names(next)) {
        let end = text.ceil_char_boundary(run[run.len() - 1].byte as usize + 1).max(start);
        let name = text[start..end].trim_start_matches(|first: char| !first.is_alphanumeric());
        if names(&run[0]) && run.iter().any(|token| token.subject >= LIKELY) && !name.is_empty() {
            let widened = |at: usize| text[at..].starts_with(is_spelled) && text[..at].ends_with(is_spelled);
            let (mut from, mut to) = (end - name.len(), end);
            if widened(from) {
                from = text[..from].trim_end_matches(is_spelled).len();
            }
            if widened(to) {
                to = text.len() - text[to..].trim_start_matches(is_spelled).len();
            }
            runs.push(from..to);
        }
        start = end;
    }
    // "The" and "her" name nothing.
    let is_name = |name: &str| name.len() <= LONGEST_SUBJECT_BYTES && !name.contains('\n') && !terms(name).is_empty();
    runs.retain(|bytes| is_name(&text[bytes.clone()]));
    runs
}
