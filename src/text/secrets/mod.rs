//! Takes secrets out of text before it is stored. `rules/secrets/` says where one may stand, and `value` whether it does.

mod layout;
mod numbers;
mod suspects;
#[cfg(test)]
mod tests;
mod value;

use std::{borrow::Cow, collections::VecDeque, ops::Range};

pub use suspects::edited_out;

use super::{
    canonical::{ERASED, canonical, spans_of},
    masking::splice,
    rules::{SECRET_WORDS, SECRETS},
};

pub const REDACTED: &str = "[REDACTED]";
/// Raise it when the rules come to find more, and every store is redacted again.
pub const RULES_VERSION: u32 = 1;
/// Bounds the search for echoes, so that a pasted list of keys costs linear time.
const MOST_REMEMBERED: usize = 64;
/// In bytes: how much of a message's end may ask for a secret, and how long an answer may be.
const LONGEST_EXCHANGE: usize = 240;

/// `text` with each secret replaced by [`REDACTED`].
pub fn redact(text: &str) -> Cow<'_, str> {
    Redactor::default().redact(text)
}

/// Whether a line has a word that redaction left, and that may be a secret all the same.
pub fn may_hold_secret(line: &str) -> bool {
    !suspects::doubtful(line).is_empty()
}

/// `text` without such words, for a reader whom the user cannot stop.
pub fn without_doubtful(text: &str) -> String {
    let clean = |line| splice(line, suspects::doubtful(line).into_iter().map(|word| (word, REDACTED)));
    text.split_inclusive('\n').map(clean).collect()
}

/// `text` without any word that could be the secret which was taken out of one of `sources`.
pub fn without_lookalikes<'a>(text: &'a str, sources: &[&str]) -> Cow<'a, str> {
    let is_number = sources.iter().any(|source| SECRET_WORDS.has("code name", source));
    let is_like = |word: &str| suspects::is_mixed(word) || (is_number && suspects::is_code(word));
    splice(text, suspects::words(text).filter(|word| is_like(&text[word.clone()])).map(|word| (word, REDACTED)))
}

/// Redacts the messages of one chat, in order. A secret stated in one is also taken out where a later one repeats it bare.
#[derive(Default, Clone)]
pub struct Redactor {
    known: VecDeque<String>,
    /// The last message asked for a secret.
    is_asked: bool,
}

/// A text apart from the words in it that are, or could be, secrets.
pub struct Outline {
    pub rest: String,
    /// `None` for one that was taken out.
    words: Vec<Option<String>>,
}

impl Outline {
    /// Whether two with the same rest are one text, of which one copy hides more than the other.
    pub fn differs_only_by_redaction(&self, other: &Self) -> bool {
        let agree = |(one, other): (&Option<String>, &Option<String>)| one.is_none() || other.is_none() || one == other;
        self.words.iter().zip(&other.words).all(agree)
    }
}

impl Redactor {
    pub fn redact<'a>(&mut self, text: &'a str) -> Cow<'a, str> {
        self.hide(text, false, redacted)
    }

    /// As [`redact`](Self::redact), for a message, which may answer the one before it.
    pub fn redact_message<'a>(&mut self, text: &'a str) -> Cow<'a, str> {
        let hidden = self.hide(text, self.is_asked, redacted);
        self.follow(text);
        hidden
    }

    /// The same for a message that is stored. Its secrets are blotted out, so that its spans keep their place.
    pub fn blot_message<'a>(&mut self, text: &'a str) -> Cow<'a, str> {
        let hidden = self.hide(text, self.is_asked, blotted);
        self.follow(text);
        hidden
    }

    /// Says which message the next one comes after.
    pub fn follow(&mut self, message: &str) {
        let end = message.ceil_char_boundary(message.len().saturating_sub(LONGEST_EXCHANGE));
        self.is_asked = SECRET_WORDS.has("asks", &message[end..]);
    }

    pub fn learn(&mut self, secret: &str) {
        // A final "!" may have been the sentence's, so an echo is found with or without it.
        for form in [secret, secret.trim_end_matches('!')] {
            if !self.known.iter().any(|known| known == form) && value::is_distinctive(form) {
                self.known.push_front(form.to_owned());
                self.known.truncate(MOST_REMEMBERED);
            }
        }
    }

    pub fn outline(&self, text: &str) -> Outline {
        let is_suspect = |word: &str| suspects::is_mixed(word) || suspects::is_code(word);
        let suspects = suspects::words(text).filter(|word| is_suspect(&text[word.clone()]));
        let marks = text.match_indices(REDACTED).chain(text.match_indices(ERASED));
        let echoes = self.known.iter().flat_map(|secret| echoes(text, secret));
        let places = joined(suspects.chain(echoes).chain(marks.map(|(at, mark)| at..at + mark.len())).collect());
        let shown = |word: &str| (!word.contains(REDACTED) && !word.contains(ERASED)).then(|| canonical(word));
        let words = places.iter().map(|place| shown(&text[place.clone()])).collect();
        Outline { rest: canonical(&redacted(text, places)), words }
    }

    fn hide<'a>(
        &mut self,
        text: &'a str,
        is_answer: bool,
        cover: fn(&str, Vec<Range<usize>>) -> String,
    ) -> Cow<'a, str> {
        let mut text = Cow::Borrowed(text);
        // Taking out a long key can bring a cue within reach of another secret.
        loop {
            let mut secrets = find(&text);
            if is_answer && text.len() <= LONGEST_EXCHANGE {
                secrets.extend(value::answer(&text));
                secrets.extend(suspects::words(&text).filter(|word| suspects::is_scrambled(&text[word.clone()])));
            }
            secrets.iter().for_each(|secret| self.learn(&text[secret.clone()]));
            secrets.extend(self.known.iter().flat_map(|secret| echoes(&text, secret)));
            match (!secrets.is_empty()).then(|| cover(&text, secrets)) {
                Some(covered) if covered != text => text = Cow::Owned(covered),
                _ => return text,
            }
        }
    }
}

fn redacted(text: &str, secrets: Vec<Range<usize>>) -> String {
    splice(text, secrets.into_iter().map(|secret| (secret, REDACTED))).into_owned()
}

fn blotted(text: &str, secrets: Vec<Range<usize>>) -> String {
    let secrets = joined(secrets);
    // A link's target has no place in the canonical text, and so no length.
    let blots =
        spans_of(text, &secrets).into_iter().map(|span| ERASED.to_string().repeat(span.length().max(1) as usize));
    splice(text, secrets.into_iter().zip(blots)).into_owned()
}

/// In order, with those that touch made one.
fn joined(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, last| {
        let touches = next.start <= last.end;
        last.end = if touches { last.end.max(next.end) } else { last.end };
        touches
    });
    ranges
}

fn find(text: &str) -> Vec<Range<usize>> {
    let mut secrets = numbers::find(text);
    for rule in SECRETS.applicable(text) {
        let mut read_to = 0;
        for found in rule.regex().captures_iter(text) {
            let whole = found.get_match();
            if whole.end() < read_to || found.name("unless").is_some() {
                continue;
            }
            let marked = found.name("it").map(|it| it.range());
            let it = marked.clone().unwrap_or(whole.range());
            let one = |secret: Option<Range<usize>>| {
                let end = secret.as_ref().map_or(read_to, |secret| secret.end);
                (Vec::from_iter(secret), end)
            };
            let (more, end) = match rule.label {
                "table" => layout::column(text, it),
                "section" => layout::section(text, it),
                "scrambled nearby" => (suspects::around(text, it), read_to),
                "shape" => one(Some(it).filter(|it| !value::is_placeholder(&text[it.clone()]))),
                "key" => one(Some(it).filter(|it| value::is_random(&text[it.clone()]))),
                cue => one(value::after(cue, text, marked.map_or(whole.end(), |it| it.start))),
            };
            read_to = end;
            secrets.extend(more);
        }
    }
    secrets
}

fn echoes<'a>(text: &'a str, secret: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    let is_word = |character: char| character.is_ascii_alphanumeric();
    let places = text.match_indices(secret).map(|(start, _)| start..start + secret.len());
    places.filter(move |place| !text[..place.start].ends_with(is_word) && !text[place.end..].starts_with(is_word))
}
