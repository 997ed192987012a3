//! Takes secrets out of text before it is stored. `rules/secrets/` says where one may stand, and `value` whether it does.

mod numbers;
#[cfg(test)]
mod tests;
mod value;

use std::{borrow::Cow, collections::VecDeque, ops::Range};

use super::{masking::splice, rules::SECRETS};

pub const REDACTED: &str = "[REDACTED]";
/// Bounds the search for echoes, so that a pasted list of keys costs linear time.
const MOST_REMEMBERED: usize = 64;

/// `text` with each secret replaced by [`REDACTED`].
pub fn redact(text: &str) -> Cow<'_, str> {
    Redactor::default().redact(text)
}

/// Redacts the messages of one chat, in order. A secret stated in one is also taken out where a later one repeats it bare.
#[derive(Default)]
pub struct Redactor {
    known: VecDeque<String>,
}

impl Redactor {
    pub fn redact<'a>(&mut self, text: &'a str) -> Cow<'a, str> {
        let mut text = Cow::Borrowed(text);
        // Taking out a long key can bring a cue within reach of another secret.
        loop {
            let mut secrets = find(&text);
            secrets.iter().for_each(|secret| self.learn(&text[secret.clone()]));
            secrets.extend(self.known.iter().flat_map(|secret| echoes(&text, secret)));
            match splice(&text, secrets.into_iter().map(|secret| (secret, REDACTED))) {
                Cow::Owned(redacted) if redacted != text => text = Cow::Owned(redacted),
                _ => return text,
            }
        }
    }

    fn learn(&mut self, secret: &str) {
        // A final "!" may have been the sentence's, so an echo is found with or without it.
        for form in [secret, secret.trim_end_matches('!')] {
            if !self.known.iter().any(|known| known == form) && value::is_distinctive(form) {
                self.known.push_front(form.to_owned());
                self.known.truncate(MOST_REMEMBERED);
            }
        }
    }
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
            let secret = match rule.label {
                "shape" => Some(marked.unwrap_or(whole.range())).filter(|it| !value::is_placeholder(&text[it.clone()])),
                "key" => marked.filter(|it| value::is_random(&text[it.clone()])),
                cue => value::after(cue, text, marked.map_or(whole.end(), |it| it.start)),
            };
            read_to = secret.as_ref().map_or(read_to, |secret| secret.end);
            secrets.extend(secret);
        }
    }
    secrets
}

fn echoes<'a>(text: &'a str, secret: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    let is_word = |character: char| character.is_ascii_alphanumeric();
    let places = text.match_indices(secret).map(|(start, _)| start..start + secret.len());
    places.filter(move |place| !text[..place.start].ends_with(is_word) && !text[place.end..].starts_with(is_word))
}
