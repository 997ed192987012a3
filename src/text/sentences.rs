//! Where sentences start and end, in one pass and with no patterns.

use std::ops::Range;

use super::is_han;

const ABBREVIATIONS: [&str; 16] =
    ["mr", "mrs", "ms", "dr", "prof", "st", "mt", "vs", "e.g", "i.e", "eg", "ie", "a.m", "p.m", "u.s", "approx"];

/// An apostrophe opens a quotation by accident ("'em", "'90s") far more often than a double quote does.
const LONGEST_SINGLE_QUOTATION: usize = 160;
const LONGEST_QUOTATION: usize = 2000;

/// The sentences of `text`, without list marks or surrounding space. A line break always ends one; a full stop
/// inside a quotation does not.
pub fn split(text: &str) -> Vec<Range<usize>> {
    let mut sentences = Vec::new();
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        let content = without_list_mark(line);
        let base = offset + line.len() - content.len();
        let mut start = 0;
        for end in ends(content).into_iter().chain([content.len()]) {
            let piece = &content[start..end];
            if !piece.trim().is_empty() {
                sentences.push(base + end - piece.trim_start().len()..base + start + piece.trim_end().len());
            }
            start = end;
        }
        offset += line.len();
    }
    sentences
}

/// Whether a sentence ends with a question mark, closing marks aside.
pub fn is_question(sentence: &str) -> bool {
    sentence.trim_end_matches(['!', '！', '*', '_', ')', '）', '"', '”']).ends_with(['?', '？'])
}

/// The outermost quotations and 《titles》 of `text`, with their marks.
pub fn quotations(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut open: Option<(usize, char)> = None;
    let mut previous = ' ';
    for (index, character) in text.char_indices() {
        let end = index + character.len_utf8();
        let mark = match character {
            '“' | '”' => '"',
            '‘' | '’' => '\'',
            other => other,
        };
        open = open.filter(|&(start, closer)| {
            index - start <= if closer == '\'' { LONGEST_SINGLE_QUOTATION } else { LONGEST_QUOTATION }
        });
        match open {
            Some((start, closer)) if mark == closer => {
                if closer != '\'' || !text[end..].starts_with(|next: char| next.is_ascii_alphanumeric()) {
                    found.push(start..end);
                    open = None;
                }
            }
            Some(_) => {}
            None => {
                let closer = match mark {
                    '「' => Some('」'),
                    '『' => Some('』'),
                    '《' => Some('》'),
                    '«' => Some('»'),
                    '"' if character == '“' || !previous.is_ascii_alphanumeric() => Some(mark),
                    '\'' if !previous.is_alphanumeric() || is_han(previous) => Some(mark),
                    _ => None,
                };
                open = closer.map(|closer| (index, closer));
            }
        }
        previous = character;
    }
    found
}

/// `line` without its indent and its bullet, number or heading mark.
pub fn without_list_mark(line: &str) -> &str {
    let line = line.trim_start();
    let after_number = line.trim_start_matches(|character: char| character.is_ascii_digit());
    let rest = match line.len() - after_number.len() {
        0 => line
            .trim_start_matches('#')
            .strip_prefix(' ')
            .or_else(|| ["- ", "* ", "+ ", "•", "·"].into_iter().find_map(|bullet| line.strip_prefix(bullet))),
        1 | 2 => after_number
            .strip_prefix(['.', ')', '、', '）'])
            .filter(|rest| !rest.starts_with(|next: char| next.is_ascii_digit())),
        _ => None,
    };
    rest.map_or(line, str::trim_start)
}

fn ends(line: &str) -> Vec<usize> {
    let is_stop = |character| matches!(character, '.' | '!' | '?' | '。' | '！' | '？' | '।' | '؟');
    let mut quotations = quotations(line).into_iter().peekable();
    let mut ends = Vec::new();
    let mut read_to = 0;
    for (index, stop) in line.char_indices().filter(|&(_, character)| is_stop(character)) {
        if index < read_to {
            continue;
        }
        while quotations.next_if(|quotation| quotation.end <= index).is_some() {}
        let quotation = quotations.peek().filter(|quotation| quotation.start < index);
        let mut rest = line[index..].trim_start_matches(|next| is_stop(next) || matches!(next, '*' | '_' | ')' | '）'));
        read_to = line.len() - rest.len();
        if let Some(quotation) = quotation {
            let closes = rest.chars().next().is_some_and(|closer| read_to + closer.len_utf8() == quotation.end);
            rest = &line[quotation.end..];
            let goes_on = rest.trim_start().starts_with(|next: char| next.is_lowercase() || ",，、的".contains(next));
            if !closes || goes_on {
                continue;
            }
        }
        let is_apart = rest.starts_with(|next: char| next.is_whitespace() || is_han(next));
        let trails_off = line[index..].starts_with("..") && rest.trim_start().starts_with(char::is_lowercase);
        if !stop.is_ascii() || is_apart && !trails_off && !(stop == '.' && is_abbreviation(&line[..index])) {
            read_to = line.len() - rest.len();
            ends.push(read_to);
        }
    }
    ends
}

fn is_abbreviation(before: &str) -> bool {
    let length = before.bytes().rev().take(8).take_while(|byte| byte.is_ascii_alphabetic() || *byte == b'.').count();
    let (earlier, word) = before.split_at(before.len() - length);
    // "1st" ends in "st", and "J.K" is a run of initials.
    let is_initials = matches!(word.as_bytes(), [.., b'A'..=b'Z', b'.', b'A'..=b'Z']);
    is_initials
        || !earlier.ends_with(|character: char| character.is_ascii_digit())
            && ABBREVIATIONS.iter().any(|known| word.eq_ignore_ascii_case(known))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sentences(text: &str) -> Vec<&str> {
        split(text).into_iter().map(|range| &text[range]).collect()
    }

    #[test]
    fn versions_titles_and_addresses_do_not_end_a_sentence() {
        assert_eq!(
            sentences("Dr. Ito runs 3.12 on a.example/?q=1. it works!! **Ship on the 1st.** Why?"),
            ["Dr. Ito runs 3.12 on a.example/?q=1.", "it works!!", "**Ship on the 1st.**", "Why?"]
        );
    }

    #[test]
    fn chinese_needs_no_space_after_a_stop() {
        assert_eq!(sentences("定了。用Go!你觉得呢？好"), ["定了。", "用Go!", "你觉得呢？", "好"]);
    }

    #[test]
    fn a_quotation_stays_in_its_sentence() {
        assert_eq!(
            sentences("She wrote \"Stop. Think.\" Then left. 他说「好。走吧。」我没去"),
            ["She wrote \"Stop. Think.\"", "Then left.", "他说「好。走吧。」", "我没去"]
        );
        assert_eq!(
            sentences("It's a 27\" screen. Bob's is 24\" wide."),
            ["It's a 27\" screen.", "Bob's is 24\" wide."]
        );
    }

    #[test]
    fn list_marks_are_left_out() {
        assert_eq!(sentences("## Plan\n1. one\n - two\n2、三\n3.5 kg"), ["Plan", "one", "two", "三", "3.5 kg"]);
    }
}
