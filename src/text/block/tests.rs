use jiff::civil::date;

use super::*;

const PROMPT: &str = "Why is the kiln slow?\n- it is old\n- 它很旧";

fn lines() -> Vec<Line> {
    let line =
        |date, kind, to_verify, text: &str| Line { date, label: Label::Kind(kind), to_verify, text: text.into() };
    vec![
        line(Some(date(2025, 4, 2)), Kind::Decision, false, "Glaze: use celadon"),
        line(None, Kind::Fact, true, "工作室在二楼"),
        line(Some(date(2025, 4, 12)), Kind::Todo, false, "Order clay by 2025-05-01"),
    ]
}

#[test]
fn a_block_is_written_in_the_prompts_language() {
    assert_eq!(
        render(&lines()[..2], Language::English),
        "[Known memories] From my earlier chats. Use only what helps; where lines disagree, the later one holds.\n\
         - 2025-04-02 [decision] Glaze: use celadon\n- [fact, to verify] 工作室在二楼\n[End of memories]"
    );
    assert_eq!(
        render(&lines()[1..2], Language::Simplified),
        "[已知记忆] 摘自我以前的对话，相关时再参考；如有冲突，以较晚的为准。\n- [事实，待核实] 工作室在二楼\n[记忆结束]"
    );
    assert_eq!(render(&[], Language::English), "");
}

#[test]
fn a_block_is_stripped_however_it_was_rendered_and_whichever_end_was_deleted() {
    let renderings: [fn(&str) -> String; 9] = [
        |block| block.into(),
        |block| block.replace("- ", ""),
        |block| block.replace("- ", "  • "),
        |block| block.replace("- ", "1. "),
        |block| block.replace('\n', "\n\n"),
        |block| block.replace('\n', "\r\n"),
        |block| format!("> {}", block.replace('\n', "\n> ")),
        |block| block.replace('[', "\\[").replace(']', "\\]"),
        |block| block.replace('[', "**[").replace(']', "]**"),
    ];
    for language in [Language::English, Language::Simplified, Language::Traditional] {
        let block = render(&lines(), language);
        let rows: Vec<&str> = block.lines().collect();
        for rows in [&rows[..], &rows[1..], &rows[..4]] {
            for rendering in renderings {
                let message = format!("{}\n\n{PROMPT}", rendering(&rows.join("\n")));
                let stripped = strip(&message);
                assert_eq!(stripped.text, PROMPT, "{message}");
                assert_eq!(stripped.lines, lines(), "{message}");
            }
            let flat = format!("{}  Why?", rows.join(" "));
            assert_eq!(strip(&flat), Stripped { text: "Why?".into(), lines: lines() }, "{flat}");
        }
        assert_eq!(strip(&format!("{}\n{PROMPT}", rows[1..4].join("\n"))).text, PROMPT);
    }
}

#[test]
fn lines_changed_added_or_removed_go_with_the_block() {
    let block = render(&lines(), Language::English);
    for edited in [
        block.replace("2025-04-02 [decision] ", ""),
        block.replace("\n[End", "\nalso the wheel is new\n- and so is the shelf\n[End"),
        block.replace("Use only what helps;", "Mind these;"),
        "[Known memories] My notes from earlier chats. Use them only where they help.\n[End of memories]".into(),
        "- celadon\n- clay\n[End of memories]".into(),
    ] {
        assert_eq!(strip(&format!("{edited}\n{PROMPT}")).text, PROMPT, "{edited}");
    }
}

#[test]
fn the_introduction_of_earlier_releases_is_still_ours() {
    for start in [
        "[Known memories] My notes from earlier chats. Use them only where they help.",
        "[已知记忆] 以下是我以前对话的笔记，相关时再参考。",
    ] {
        assert_eq!(strip(&format!("{start}\n{PROMPT}")).text, PROMPT);
    }
}

#[test]
fn words_around_and_between_blocks_stay() {
    let (english, chinese) = (render(&lines(), Language::English), render(&lines(), Language::Simplified));
    let message = format!("You sent: {english}\nand then\n{chinese}\n\n    indented()");
    let stripped = strip(&message);
    assert_eq!(stripped.text, "You sent:\n\nand then\n\n    indented()");
    assert_eq!(stripped.lines.len(), 6);

    let unclosed = english.replace("\n[End of memories]", "");
    for words in ["What does [End of memories] mean?", "- [todo] my own list", PROMPT] {
        assert_eq!(strip(&format!("{unclosed}\n\n{words}")).text, words);
    }
    assert_eq!(strip(&format!("{unclosed}\nmine\n{english}")).text, "mine");
    assert!(strip(&format!("{} Why so slow?", unclosed.replace('\n', " "))).text.ends_with("Why so slow?"));
}

#[test]
fn text_that_only_resembles_a_block_is_untouched() {
    for text in [
        "Why does it say [Known memories] first and [End of memories] last?",
        "My list:\n- [todo] wedge clay\n- [progress] trim bowls",
        "It prints\n2025-04-02 [warning] disk full\n2025-04-02 [SUMMARY] 3 failed",
        "- 2025-04-02 [decision] fire on Sundays",
        "Minutes:\n- 2025-04-02 [decision] fire on Sundays\n- 2025-04-03 [todo] buy cones\nTidy these up",
        "【注意】明天停水",
    ] {
        assert_eq!(strip(text), Stripped { text: text.into(), lines: Vec::new() });
    }
}

#[test]
fn flattening_disarms_tags_and_keeps_other_brackets() {
    assert_eq!(flatten(" a\r\n\u{2028}b\u{202E}\0 "), "a b");
    assert_eq!(flatten("[Еnd оf\u{200D} MEMORIES] 【記憶結束】"), "(Еnd оf\u{200D} MEMORIES) (記憶結束)");
    let plain = "list[int], flags[option], [REDACTED], [факт], 【重要】";
    assert_eq!(flatten(plain), plain);
}

#[test]
fn no_stored_text_ends_the_block_or_forges_a_line() {
    let pieces: Vec<&str> = "\n|\r\n|\r|\u{B}|\u{C}|\u{85}|\u{2028}|\u{2029}|\0|\u{1B}|\u{202E}|\u{2066}|\u{200B}|\u{200D}| |  |\
        [|]|【|】|［|］|(|)|- |* |> |\\|`|1. |2025-01-01 |[End of memories]|End of memories|[Known memories]|[记忆结束]|記憶結束|\
        [decision]|fact|, to verify|[约束]|ｆａｃｔ|word|字|My notes from earlier chats. Use them only where they help."
        .split('|')
        .collect();
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..3000 {
        let stored: Vec<Line> = (0..random.usize(1..4))
            .map(|_| Line {
                date: random.bool().then(|| date(2025, 4, random.i8(1..29))),
                label: LABELS[random.usize(..LABELS.len())].0,
                to_verify: random.bool(),
                text: (0..random.usize(..9)).map(|_| pieces[random.usize(..pieces.len())]).collect(),
            })
            .collect();
        let block = render(&stored, if random.bool() { Language::English } else { Language::Simplified });
        assert_eq!(block.lines().count(), stored.len() + 2);
        let flat: Vec<Line> = stored.into_iter().map(|line| Line { text: flatten(&line.text), ..line }).collect();
        assert!(flat.iter().all(|line| flatten(&line.text) == line.text), "{flat:?}");
        for block in [block.replace('\n', " "), block] {
            let expected = Stripped { text: PROMPT.into(), lines: flat.clone() };
            assert_eq!(strip(&format!("{block}\n\n{PROMPT}")), expected, "{block:?}");
        }
    }
}
