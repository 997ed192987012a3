use std::path::Path;

use super::*;
use crate::embed::{Encoder, Model, PASSAGE_TOKENS, PROMPT_TOKENS, Space};

const OTHERS: [&str; 12] = [
    "The invoices live in Xero",
    "I am allergic to shellfish",
    "Our office is on the third floor",
    "My daughter starts school in the autumn",
    "The newsletter goes out every other Tuesday",
    "I prefer short answers with no preamble",
    "客户要求所有报表都用人民币结算",
    "我每天早上跑五公里",
    "前端改用 Vue 加 TypeScript",
    "家里的猫不能吃鸡肉",
    "论文第三章还差两个实验",
    "团队周会改到了下午",
];

/// Entries numbered from 0, and then [`OTHERS`], with the real model's vectors.
struct Library {
    index: Index,
    model: Encoder,
}

impl Library {
    fn of(entries: &[Entry]) -> Self {
        let model = Encoder::open(Path::new("dist/model")).unwrap();
        let others = OTHERS.iter().enumerate().map(|(number, text)| entry(1000 + number, text));
        let entries: Vec<Entry> = entries.iter().copied().chain(others).collect();
        let mut index = keywords_only(&entries);
        index.use_model(model.tag(), model.centre(Space::Meaning));
        for passage in index.unembedded().collect::<Vec<_>>() {
            let text = entries.iter().find(|entry| entry.attributes == passage.attributes).unwrap().text;
            index.set_vector(
                &passage,
                &model.embed(Space::Meaning, &[&text[passage.bytes.clone()]], PASSAGE_TOKENS).unwrap()[0],
            );
        }
        Self { index, model }
    }

    fn search(&self, text: &str, weights: &Weights) -> Vec<Hit> {
        let vector = self.model.embed(Space::Meaning, &[text], PROMPT_TOKENS).unwrap().remove(0);
        self.index.search(&Query { vector: Some(&vector), ..query(text) }, weights)
    }
}

fn keywords_only(entries: &[Entry]) -> Index {
    let mut index = Index::new("test");
    entries.iter().for_each(|entry| index.insert(entry));
    index
}

fn found(index: &Index, query: &Query) -> Vec<Id> {
    index.search(query, &Weights::MESSAGES).iter().map(|hit| hit.attributes.id).collect()
}

fn said<'a>(number: usize, text: &'a str, at: &str) -> Entry<'a> {
    let mut entry = entry(number, text);
    entry.attributes.at = Some(at.parse::<Time>().unwrap().millis());
    entry
}

#[test]
fn a_question_on_one_version_ranks_it_above_the_other() {
    let library = Library::of(&[
        entry(0, "The crawler runs on Python 3.11"),
        entry(1, "The billing service runs on Python 3.12"),
    ]);
    for weights in [&Weights::MEMORIES, &Weights::MESSAGES] {
        for (question, wanted) in
            [("What do I run on Python 3.12?", 1), ("哪个项目用的是python3.11？", 0), ("３．１２", 1)]
        {
            assert_eq!(library.search(question, weights)[0].attributes.id, id(wanted), "{question}");
        }
    }
}

#[test]
fn meaning_finds_what_shares_no_word_or_language() {
    let library = Library::of(&[entry(0, "迁移采用灰度发布")]);
    for (question, wanted) in
        [("上线时怎么控制风险", 0), ("我对什么过敏？", 1001), ("What should I not feed my cat?", 1009)]
    {
        let hit = library.search(question, &Weights::MEMORIES).remove(0);
        assert_eq!((hit.attributes.id, hit.signals.matched_terms), (id(wanted), 0.0), "{question}");
    }
}

#[test]
fn a_rare_word_deep_in_a_reply_is_found_with_its_passage() {
    let reply = format!(
        "{}Set vm.overcommit_memory to 1. {}",
        "Gardens need water and light. ".repeat(90),
        "Prune in spring. ".repeat(60)
    );
    let library =
        Library::of(&[Entry { from_user: false, ..entry(0, &reply) }, entry(1, "The server keeps running out of RAM")]);
    let hit = library.search("overcommit", &Weights::MESSAGES).remove(0);
    assert_eq!(hit.attributes.id, id(0));
    assert!(hit.bytes.len() < 600 && reply[hit.bytes].contains("overcommit"));
}

#[test]
fn an_entry_competes_before_it_has_a_vector() {
    let mut library = Library::of(&[]);
    library.index.insert(&entry(0, "The ferry to Hvar leaves at noon"));
    let hit = library.search("When should I be at the port for the ferry?", &Weights::MESSAGES).remove(0);
    assert_eq!((hit.attributes.id, hit.signals.embedded), (id(0), false));
}

#[test]
fn an_answer_gains_from_its_question() {
    let turn = |number, chat, position, text| {
        let attributes = Attributes { id: id(number), chat: id(chat), position, ..Attributes::default() };
        Entry { attributes, ..entry(number, text) }
    };
    let answer = "Probably the green one";
    let entries = [
        turn(0, 0, 5, answer),
        turn(1, 0, 0, "Which bicycle will you buy?"),
        turn(2, 0, 1, answer),
        turn(3, 9, 1, answer),
    ];
    let hits = Library::of(&entries).search("which bicycle did I want", &Weights::MESSAGES);
    let order: Vec<_> =
        hits.iter().map(|hit| hit.attributes.id).filter(|&hit| [id(0), id(2), id(3)].contains(&hit)).collect();
    assert_eq!(order, [id(2), id(0), id(3)]);
}

#[test]
fn a_name_in_the_best_match_leads_to_the_next_fact() {
    let stores = [
        ("Where does our beekeeper live?", ["Our beekeeper is Oriel", "Oriel lives uphill", "Casper lives uphill"]),
        ("我们的养蜂人住哪", ["我们的养蜂人叫邵岩", "邵岩住山上", "陆青住山上"]),
    ];
    for (question, texts) in stores {
        let entries = Vec::from_iter(texts.iter().enumerate().map(|(number, text)| entry(number, text)));
        let mut index = keywords_only(&entries);
        let hits = index.search(&query(question), &Weights::MESSAGES);
        assert_eq!(found(&index, &query(question)), [id(0), id(1), id(2)]);
        assert!(hits[1].score > hits[2].score + 0.1, "{question}");
        // Committing packs the lists, which are then read in another way.
        commit(&mut index, &RamStore::default());
        assert_eq!(index.search(&query(question), &Weights::MESSAGES), hits);
    }
}

#[test]
fn each_of_two_questions_leads_on_from_its_own_answer() {
    let texts = [
        "The harbour festival parade starts at noon",
        "Our beekeeper is Marisol",
        "Marisol lives in Totnes",
        "Piet lives in Exeter",
    ];
    let entries = texts.iter().chain(&OTHERS).enumerate().map(|(number, text)| entry(number, text));
    let index = keywords_only(&Vec::from_iter(entries));
    let found = found(&index, &query("When does the harbour festival parade start? Where does our beekeeper live?"));
    assert!([0, 1, 2].iter().all(|&number| found[..3].contains(&id(number))));
}

#[test]
fn a_shared_title_is_no_link() {
    let entries = [
        Entry { context: "Oriel", ..entry(0, "Our beekeeper is away") },
        Entry { context: "Oriel", ..entry(1, "One lives uphill") },
        Entry { context: "Casper", ..entry(2, "One lives uphill") },
    ];
    let hits = keywords_only(&entries).search(&query("Where does our beekeeper live?"), &Weights::MESSAGES);
    assert_eq!(hits[1].score, hits[2].score);
}

#[test]
fn a_misspelt_word_is_found_but_a_short_or_known_word_is_not_respelt() {
    let index = keywords_only(&[
        entry(0, "kubernetes deployment"),
        entry(1, "a house"),
        entry(2, "dessert"),
        entry(3, "desert"),
    ]);
    for typo in ["kuberentes", "kubernets", "kubernetez", "kubbernetes", "deploymnet"] {
        assert_eq!(found(&index, &query(typo)), [id(0)], "{typo}");
    }
    assert_eq!(found(&index, &query("horse")), []);
    assert_eq!(found(&index, &query("desert")), [id(3)]);
}

#[test]
fn context_is_searchable_but_weaker_than_text() {
    let index = keywords_only(&[
        Entry { context: "Lisbon trip", ..entry(0, "book trains") },
        entry(1, "Lisbon trains"),
        entry(2, "tea"),
    ]);
    assert_eq!(found(&index, &query("lisbon")), [id(1), id(0)]);
}

#[test]
fn a_named_date_outranks_age_which_only_breaks_ties() {
    let index = keywords_only(&[
        said(0, "we picked a venue", "2026-03-10T10:00:00+08:00"),
        said(1, "we picked a venue", "2026-05-20T00:30:00+08:00"),
        said(2, "we picked a venue", "2026-08-01T10:00:00+08:00"),
        said(3, "the florist rang", "2019-01-01"),
    ]);
    let asked = |text| found(&index, &Query { now: "2026-09-01T12:00:00+08:00".parse().ok(), ..query(text) });
    assert_eq!(asked("venue"), [id(2), id(1), id(0)]);
    assert_eq!(asked("the florist and the venue")[0], id(3));
    assert_eq!(asked("which venue in March 2026?")[0], id(0));
    assert_eq!(asked("2026年5月20日聊了什么"), [id(1)]);
}

#[test]
fn a_named_speaker_comes_first() {
    let by = |number, speaker| Entry { speaker: Some(speaker), ..entry(number, "I adopted a greyhound 领养") };
    let index = keywords_only(&[by(0, "Ada Obi"), by(1, "Bram"), by(2, "王芳")]);
    for (question, wanted) in [("What did Ada adopt?", 0), ("Bram's greyhound", 1), ("王芳领养了什么", 2)] {
        assert_eq!(found(&index, &query(question))[0], id(wanted));
    }
}

#[test]
fn a_question_under_a_huge_paste_is_read() {
    let index = keywords_only(&[entry(0, "the ferry leaves at noon"), entry(1, "tea")]);
    let prompt = format!("{} when is the ferry?", "没有标点lorem".repeat(300_000));
    assert_eq!(found(&index, &query(&prompt)), [id(0)]);
}

#[test]
fn coverage_tells_a_full_match_from_a_passing_one() {
    let index = keywords_only(&[
        entry(0, "ferry timetable"),
        entry(1, "the ferry was late, cold, crowded and dear"),
        entry(2, "tea"),
    ]);
    let hits = index.search(&query("ferry timetable"), &Weights::MEMORIES);
    let (full, passing) = (hits[0].signals, hits[1].signals);
    assert_eq!((full.query_coverage, full.entry_coverage, full.matched_terms, full.admitted), (1.0, 1.0, 2.0, 3));
    assert!(passing.query_coverage < 0.5 && passing.entry_coverage < 0.2 && passing.rarest_match < full.rarest_match);
}
