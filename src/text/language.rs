//! Which language a text is in, whether it says "not", and roughly how many tokens it costs.

use super::{rules::NEGATIONS, terms::fold};

/// Chinese is Traditional if one character in this many has a Simplified form.
const TRADITIONAL_ONE_IN: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    English,
    Simplified,
    Traditional,
}

impl Language {
    /// Chinese prose is full of English names and code, while English prose only quotes a little Chinese,
    /// so Chinese wins as soon as it has as many characters as there are English words.
    pub fn of(text: &str) -> Self {
        let han = text.chars().filter(|&character| is_han(character)).count();
        let words = text.split(|character: char| !character.is_ascii_alphabetic()).filter(|word| !word.is_empty());
        if han == 0 || han < words.count() {
            return Self::English;
        }
        let written = String::from_iter(text.chars().filter(|&character| is_han(character)));
        let traditional = written.chars().zip(fold(&written).chars()).filter(|(own, plain)| own != plain).count();
        if traditional * TRADITIONAL_ONE_IN >= han { Self::Traditional } else { Self::Simplified }
    }

    pub fn is_chinese(self) -> bool {
        self != Self::English
    }

    /// Its own out of three wordings, which are in the order of the variants.
    pub fn pick(self, wordings: [&str; 3]) -> &str {
        wordings[self as usize]
    }
}

/// Whether it has a word of denial.
pub fn denies(text: &str) -> bool {
    NEGATIONS.fired(&fold(text)).next().is_some()
}

pub fn is_han(character: char) -> bool {
    matches!(character, '\u{3400}'..='\u{4DBF}' | '\u{4E00}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{323AF}')
}

/// Claude's tokenizer is not public. This errs high: a token for 3.5 ASCII characters, or for one of any other.
pub fn estimate_tokens(text: &str) -> u32 {
    let sevenths: usize = text.chars().map(|character| if character.is_ascii() { 2 } else { 7 }).sum();
    sevenths.div_ceil(7) as u32
}

#[cfg(test)]
#[test]
fn mixed_text_goes_by_its_sentence() {
    assert_eq!(Language::of("写个脚本build完docker自动上传"), Language::Simplified);
    assert_eq!(Language::of("幫我寫個腳本，build完自動上傳"), Language::Traditional);
    assert_eq!(Language::of("我想去乾隆皇帝住过的地方看看"), Language::Simplified);
    assert_eq!(Language::of("What does 前情 mean in this title?"), Language::English);
    assert_eq!(Language::of("42"), Language::English);
}
