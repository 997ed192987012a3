//! The form of a sentence that rules read, and the way back to the user's own words.

use std::ops::Range;

use crate::text::{Language, rules::Table, sentences::quotations, terms::fold};

/// Lower case, Simplified, with ASCII punctuation, single spaces and no emphasis marks. Each quotation is `"…"`,
/// so that no rule takes quoted words for the user's own.
pub struct Plain<'a> {
    pub source: &'a str,
    pub text: String,
    /// For each byte of `text`, and for its end, the offset in `source`.
    offsets: Vec<usize>,
}

impl<'a> Plain<'a> {
    pub fn of(source: &'a str) -> Self {
        let mut plain = Self { source, text: String::with_capacity(source.len()), offsets: Vec::new() };
        let mut start = 0;
        for quotation in quotations(source) {
            plain.fold(start..quotation.start);
            plain.push("\"…\"", quotation.start);
            start = quotation.end;
        }
        plain.fold(start..source.len());
        plain.offsets.push(source.len());
        plain
    }

    /// Where a range of `text` came from.
    pub fn bytes(&self, range: Range<usize>) -> Range<usize> {
        self.offsets[range.start]..self.offsets[range.end]
    }

    fn fold(&mut self, range: Range<usize>) {
        for (index, character) in self.source[range.clone()].char_indices() {
            let offset = range.start + index;
            let mut buffer = [0; 4];
            match character {
                '*' | '`' => {}
                '’' | '‘' => self.push("'", offset),
                '。' => self.push(".", offset),
                _ if character.is_whitespace() && (self.text.is_empty() || self.text.ends_with(' ')) => {}
                _ if character.is_whitespace() => self.push(" ", offset),
                _ if character.is_ascii() => self.push(character.to_ascii_lowercase().encode_utf8(&mut buffer), offset),
                _ => self.push(&fold(character.encode_utf8(&mut buffer)), offset),
            }
        }
    }

    fn push(&mut self, text: &str, offset: usize) {
        self.text.push_str(text);
        self.offsets.resize(self.text.len(), offset);
    }
}

/// The first group, or else the whole match, of the first rule with this label that matches.
pub fn group(table: &Table, label: &str, text: &str) -> Option<Range<usize>> {
    // Most rules do not match, and saying so is much cheaper than looking for groups.
    let found = table.fired(text).find(|rule| rule.label == label)?.regex().captures(text)?;
    Some(found.iter().skip(1).flatten().next().unwrap_or_else(|| found.get_match()).range())
}

/// The user's words as a memory shows them: on one line, without emphasis marks or loose punctuation.
pub fn tidy(text: &str) -> String {
    let text = text.replace("**", "").replace('`', "");
    let unstarred = |word: &'_ str| -> String {
        let core = word.trim_matches(|character: char| character.is_ascii_punctuation());
        let is_emphasis = core.starts_with(char::is_alphabetic) && !word.contains("*.") && !core.contains('*');
        if is_emphasis && text.matches('*').count() > 1 { word.replace('*', "") } else { word.to_owned() }
    };
    let words: Vec<String> = text.split_whitespace().map(unstarred).collect();
    let is_loose = |character: char| character.is_whitespace() || ",;:!，；：。！、—–…~～".contains(character);
    words.join(" ").trim_start_matches(is_loose).trim_end_matches(|end| is_loose(end) || end == '.').to_owned()
}

/// "topic: text", with the colon of the text's language, or a comma if it has a heading already.
pub fn headed(heading: &str, text: &str) -> String {
    let is_chinese = Language::of(heading).is_chinese() || Language::of(text).is_chinese();
    let is_headed = text.contains(": ") || text.contains('：');
    let mark = match (is_chinese, is_headed) {
        (true, true) => "，",
        (true, false) => "：",
        (false, true) => ", ",
        (false, false) => ": ",
    };
    format!("{heading}{mark}{text}")
}

#[cfg(test)]
#[test]
fn rules_read_one_form_and_memories_keep_the_other() {
    let plain = Plain::of("We’re  **On** “I love it”，資料庫");
    assert_eq!(plain.text, "we're on \"…\",资料库");
    assert_eq!(&plain.source[plain.bytes(plain.text.find('"').unwrap()..plain.text.len())], "“I love it”，資料庫");
}
