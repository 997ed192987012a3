//! Everything `fold` does but lower case, which has to wait until camelCase has been split.

use std::{borrow::Cow, sync::LazyLock};

use unicode_normalization::UnicodeNormalization;

use super::listed;

const FIRST_HAN: char = '\u{4E00}';
const LAST_HAN: char = '\u{9FFF}';

static SIMPLIFIED: LazyLock<Vec<char>> = LazyLock::new(|| {
    let mut table: Vec<char> = (FIRST_HAN..=LAST_HAN).collect();
    let mut characters = listed(include_str!("../../../rules/simplified.txt")).flat_map(str::chars);
    while let (Some(traditional), Some(simplified)) = (characters.next(), characters.next()) {
        table[traditional as usize - FIRST_HAN as usize] = simplified;
    }
    table
});

pub fn normalise(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let mut normal = String::with_capacity(text.len());
    let mut rest = text;
    // ASCII and common Han are already in NFKC, and are nearly all of the text.
    while let Some(first) = rest.chars().next() {
        let end;
        if first.is_ascii() {
            end = rest.bytes().position(|byte| !byte.is_ascii()).unwrap_or(rest.len());
            normal.push_str(&rest[..end]);
        } else if is_common_han(first) {
            end = first.len_utf8();
            normal.push(plain(first));
        } else {
            end = rest.find(|next: char| next.is_ascii() || is_common_han(next)).unwrap_or(rest.len());
            normal.extend(rest[..end].nfkd().filter(|&next| !is_ignored(next)).nfc().map(plain));
        }
        rest = &rest[end..];
    }
    normal.into()
}

fn is_common_han(character: char) -> bool {
    (FIRST_HAN..=LAST_HAN).contains(&character)
}

/// Accents, soft hyphens, zero-width characters and variation selectors.
fn is_ignored(character: char) -> bool {
    matches!(character, '\u{300}'..='\u{36F}' | '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}')
}

fn plain(character: char) -> char {
    match character {
        FIRST_HAN..=LAST_HAN => SIMPLIFIED[character as usize - FIRST_HAN as usize],
        '’' => '\'',
        '‐' => '-',
        _ => character,
    }
}
