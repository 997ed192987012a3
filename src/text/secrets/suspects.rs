//! Words that look like a password, where no cue points straight at them.

use std::ops::Range;

use super::value::is_placeholder;
use crate::text::rules::SECRET_WORDS;

/// In bytes, on each side of a cue.
const REACH: usize = 100;
const SYMBOLS: [char; 8] = ['!', '@', '#', '$', '%', '^', '&', '*'];

/// Runs of ASCII without the punctuation around them.
pub fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let parts = |character: char| !character.is_ascii_graphic() || "\"'`()[]{}<>,;|=:".contains(character);
    text.split(parts).filter_map(move |piece| {
        let word = piece.trim_start_matches(['*', '.']).trim_end_matches(['*', '.', '?']);
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        (!word.is_empty()).then(|| start..start + word.len())
    })
}

/// Letters with digits or symbols: "Sunflower88", but also "Postgres16".
pub fn is_mixed(word: &str) -> bool {
    let word = word.trim_end_matches('!');
    (6..=200).contains(&word.len())
        && word.contains(|character: char| character.is_ascii_digit() || SYMBOLS.contains(&character))
        && word.contains(|character: char| character.is_ascii_alphabetic())
        && !word.contains(['/', '\\'])
        && !is_placeholder(word)
        && !["technical", "term", "code", "uuid"].iter().any(|label| SECRET_WORDS.has(label, word))
}

/// Mixed as no name of a product is: digits for letters, or digits with symbols.
pub fn is_scrambled(word: &str) -> bool {
    let has = |test: fn(&u8) -> bool| word.as_bytes().iter().any(test);
    let alternates = |part: &str| {
        let pairs = part.as_bytes().windows(2);
        let changes = pairs.filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit()).count();
        part.len() >= 8 && changes >= 3 && !part.bytes().all(|byte| byte.is_ascii_hexdigit())
    };
    let is_for_a_letter =
        |three: &[u8]| three[0].is_ascii_alphabetic() && b"01345".contains(&three[1]) && three[2].is_ascii_lowercase();
    word.len() >= 8
        && has(u8::is_ascii_digit)
        && has(u8::is_ascii_lowercase)
        && (word.trim_end_matches('!').contains(SYMBOLS) && has(u8::is_ascii_uppercase)
            || word.split(|character: char| !character.is_ascii_alphanumeric()).any(alternates)
            || has(u8::is_ascii_uppercase) && word.as_bytes().windows(3).any(is_for_a_letter))
        && is_mixed(word)
}

/// As long as a PIN or a door's code, and no year or round amount.
pub fn is_code(word: &str) -> bool {
    (4..=10).contains(&word.len())
        && word.bytes().all(|byte| byte.is_ascii_digit())
        && !SECRET_WORDS.has("common", word)
}

/// The scrambled words near a cue, on its line.
pub fn around(text: &str, cue: Range<usize>) -> Vec<Range<usize>> {
    let (from, to) =
        (text.ceil_char_boundary(cue.start.saturating_sub(REACH)), text.floor_char_boundary(cue.end + REACH));
    let start = text[from..cue.start].rfind('\n').map_or(from, |at| from + at);
    let end = text[cue.end..to].find('\n').map_or(to, |at| cue.end + at);
    // The reach may end within a word.
    let is_letter = |character: char| character.is_ascii_alphanumeric();
    let is_whole =
        |word: &Range<usize>| !text[..word.start].ends_with(is_letter) && !text[word.end..].starts_with(is_letter);
    let near = words(&text[start..end]).map(|word| start + word.start..start + word.end);
    near.filter(|word| is_whole(word) && !word.contains(&cue.start) && is_scrambled(&text[word.clone()])).collect()
}

/// The words of a line that may be secrets, though too doubtfully to be redacted.
pub fn doubtful(line: &str) -> Vec<Range<usize>> {
    let is_doubtful = |word: &str| {
        (is_scrambled(word) && word.contains(char::is_uppercase))
            || (is_mixed(word) && SECRET_WORDS.has("credential", line))
            || (is_code(word) && SECRET_WORDS.has("code name", line))
    };
    words(line).filter(|word| is_doubtful(&line[word.clone()])).collect()
}

/// The words that an edit took out and that look like secrets. One name of a product in place of another is none.
pub fn edited_out<'a>(old: &'a str, new: &str) -> Vec<&'a str> {
    let is_swap = words(new).map(|word| &new[word]).any(|word| !old.contains(word) && is_mixed(word));
    let is_shortened = |word: &str| new.contains(word.trim_end_matches(|last: char| !last.is_ascii_alphabetic()));
    let doubtful = doubtful(old);
    let is_secret = |place: &Range<usize>| {
        let word = &old[place.clone()];
        !new.contains(word) && (doubtful.contains(place) || (is_mixed(word) && !is_swap && !is_shortened(word)))
    };
    words(old).filter(is_secret).map(|word| &old[word]).collect()
}
