//! The points that a summary makes.

use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::{sentences, terms::terms};

/// Where each point is, and its words without Markdown. They are the list's items, or with no list the sentences.
pub fn points(text: &str) -> Vec<(Range<usize>, String)> {
    let (mut items, mut paragraphs) = (Vec::new(), Vec::new());
    let (mut open, mut depth, mut is_aside): (Option<(Range<usize>, String)>, _, _) = (None, 0, false);
    for (event, bytes) in Parser::new(text).into_offset_iter() {
        let words = match &event {
            Event::Text(words) | Event::Code(words) | Event::InlineHtml(words) => words,
            Event::SoftBreak | Event::HardBreak => " ",
            Event::Start(Tag::Item | Tag::Heading { .. } | Tag::CodeBlock(_))
            | Event::End(TagEnd::Item | TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::CodeBlock) => {
                if depth > 0 { &mut items } else { &mut paragraphs }.extend(open.take());
                depth +=
                    i32::from(matches!(event, Event::Start(Tag::Item))) - i32::from(event == Event::End(TagEnd::Item));
                is_aside = matches!(event, Event::Start(Tag::Heading { .. } | Tag::CodeBlock(_)));
                continue;
            }
            _ => continue,
        };
        if !is_aside {
            let (range, point) = open.get_or_insert((bytes.clone(), String::new()));
            range.end = bytes.end;
            point.push_str(words);
        }
    }
    if items.is_empty() {
        let sentence = |start: usize, bytes: Range<usize>| {
            let bytes = start + bytes.start..start + bytes.end;
            (bytes.clone(), sentences::without_list_mark(&text[bytes]).replace("**", ""))
        };
        let split = |(range, _): (Range<usize>, _)| {
            sentences::split(&text[range.clone()]).into_iter().map(move |bytes| sentence(range.start, bytes))
        };
        items = paragraphs.into_iter().flat_map(split).collect();
    }
    // A heading for the items under it, a question, or "None".
    items.retain(|(_, point)| !point.trim_end().ends_with([':', '：', '?', '？']) && terms(point).len() > 1);
    items
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str) -> Vec<String> {
        points(text).into_iter().map(|(_, point)| point).collect()
    }

    #[test]
    fn a_list_gives_its_items_and_not_the_talk_around_it() {
        let reply = "Here is the summary you asked for.\n\n## Decisions\n\n- **Queue:** use `BullMQ`\n- Limits:\n  - 上传不超过 20 MB\n- None\n\nAnything else to add?";
        assert_eq!(words(reply), ["Queue: use BullMQ", "上传不超过 20 MB"]);
    }

    #[test]
    fn prose_gives_its_sentences_and_not_its_code() {
        let reply = "The shop runs on Shopify. Orders ship on Mondays.\n\n```\nnpm install left-pad\n```";
        assert_eq!(words(reply), ["The shop runs on Shopify.", "Orders ship on Mondays."]);
    }
}
