use super::*;

fn shares(text: &str, query: &str) -> bool {
    let (held, wanted) = (terms(text), terms(query));
    !wanted.is_empty() && wanted.iter().all(|term| held.contains(term))
}

#[test]
fn english_is_stemmed_and_loses_its_stop_words() {
    assert_eq!(terms("We don’t think Ada's migrations were running"), ["think", "ada", "migrat", "run"]);
    assert_eq!(terms("bought children"), terms("buying child"));
    assert_eq!(terms("it is in IT"), ["it"]);
}

#[test]
fn identifiers_and_versions_are_kept_whole_and_split() {
    assert_eq!(terms("3.12"), ["3.12", "3", "12"]);
    assert_eq!(terms("C++, C# and C."), ["c++", "c", "c#", "c", "c"]);
    assert_eq!(terms("retry_count"), terms("retryCount"));
    assert_eq!(terms("HTTPServer APIs"), ["httpserver", "http", "server", "api"]);
    for (text, query) in [
        ("python3.12.1", "Python 3.12"),
        ("PostgreSQL", "postgresql"),
        ("Node.js", "nodejs"),
        ("max_retry_count", "retries"),
        ("GPT-4o", "gpt4o"),
        ("用Redis做缓存", "redis"),
    ] {
        assert!(shares(text, query), "{text} should hold {query}");
    }
    assert!(!shares("Python 3.11", "3.12"));
}

#[test]
fn chinese_gives_characters_and_pairs_but_none_across_a_particle() {
    assert_eq!(terms("我们的后端"), ["后", "后端", "端"]);
    assert_eq!(terms("猫的名字是什么"), ["猫", "名", "名字", "字", "字是"]);
    assert!(shares("在线了解目的", "在线") && terms("在线了解目的").contains(&"了解".to_owned()));
}

#[test]
fn scripts_widths_and_accents_fold_together() {
    assert_eq!(fold("這週在臺灣發佈軟體，裏面ＡＰＩ３"), "这周在台湾发布软体,里面api3");
    assert_eq!(terms("資料庫遷移"), terms("资料库迁移"));
    assert_eq!(terms("Café cafe\u{301} ca\u{200B}fe"), ["cafe"; 3]);
}

#[test]
fn other_scripts_stay_searchable() {
    for (text, query) in [
        ("Переезд в Берлин", "берлин"),
        ("東京でラーメンを食べた", "ラーメン"),
        ("서울에서 만나요", "서울"),
        ("ฉันชอบกาแฟมาก", "กาแฟ"),
        ("मुझे हिन्दी पसंद है", "हिन्दी"),
        ("أحب القهوة", "القهوة"),
    ] {
        assert!(shares(text, query), "{text} should hold {query}");
    }
}

#[test]
fn any_text_gives_terms_that_are_not_empty_and_a_fold_that_is_stable() {
    let alphabet: Vec<char> = "aZs t19._-'+#’的了們後é\u{301}\u{200B}Ａ½ー한ก😀\n".chars().collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        let text: String = (0..random.usize(..12)).map(|_| alphabet[random.usize(..alphabet.len())]).collect();
        assert!(terms(&text).iter().all(|term| !term.is_empty()), "{text:?}");
        assert_eq!(fold(&fold(&text)), fold(&text));
    }
}
