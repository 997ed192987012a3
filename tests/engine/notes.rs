//! What is kept from a chat, with the real model.

use std::{path::Path, sync::LazyLock};

use aforesaid::{
    embed::{Encoder, Model, PASSAGE_TOKENS, Space},
    extract::{Candidate, Classifier, candidates, judge, requested, summarise},
    record::{Conversation, Id, Kind, Message, Origin, Role, Scope, Statement, SummaryLine, Trigger},
    text::canonical::{canonical, erase},
};
use proptest::{prelude::*, test_runner::RngSeed};

/// A Monday.
const SAID: &str = "2026-10-05T10:00:00+08:00";

static CONVERSATION: LazyLock<Conversation> = LazyLock::new(|| Conversation {
    id: "chat".to_owned(),
    title: None,
    scope: Scope::default(),
    origin: Origin::Observed,
    summary: None,
});

thread_local! {
    static MODEL: Encoder = Encoder::open(Path::new("dist/model")).expect("run `node tools/model.mjs` first");
}

/// The user speaks first, and then the two take turns.
fn chat(texts: &[&str]) -> Vec<Message> {
    let message = |(index, text): (usize, &&str)| {
        let role = [Role::User, Role::Assistant][index % 2];
        let key = Id::of_message(CONVERSATION.key(), role, &canonical(text), index as u32);
        Message {
            key,
            alias: None,
            role,
            speaker: None,
            at: SAID.parse().ok(),
            text: text.to_string(),
            abandoned: false,
        }
    };
    texts.iter().enumerate().map(message).collect()
}

fn judged(found: Vec<Candidate>) -> Vec<Statement> {
    MODEL.with(|model| {
        let classifier = Classifier::of(model).unwrap();
        let vectors = model
            .embed(Space::Meaning, &Vec::from_iter(found.iter().map(Candidate::sentence)), PASSAGE_TOKENS)
            .unwrap();
        found
            .into_iter()
            .zip(vectors)
            .filter_map(|(candidate, vector)| judge(candidate, &vector, &classifier))
            .collect()
    })
}

fn statements(texts: &[&str]) -> Vec<Statement> {
    judged(candidates(&CONVERSATION, &chat(texts), 0))
}

#[track_caller]
fn only(texts: &[&str]) -> Statement {
    let [statement] = statements(texts).try_into().unwrap_or_else(|found| panic!("{texts:?} gave {found:#?}"));
    statement
}

/// The file's first lines give its format.
#[test]
fn every_scripted_chat_keeps_what_it_should_and_nothing_else() {
    let mut faults = Vec::new();
    for script in include_str!("fixtures/extraction.txt").split("\n\n") {
        let lines = |mark: &'static str| script.lines().filter_map(move |line| line.strip_prefix(mark));
        let said = script.lines().filter_map(|line| line.strip_prefix("U: ").or(line.strip_prefix("A: ")));
        let said = Vec::from_iter(said.map(|text| text.replace("\\n", "\n")));
        let mut found = statements(&Vec::from_iter(said.iter().map(String::as_str)));
        found.retain(|statement| statement.trigger != Trigger::Instruction);
        let holds = |parts: &str| {
            let mut active = found.iter().filter(|statement| statement.trigger != Trigger::Guess);
            active.any(|statement| {
                parts.split(" & ").all(|part| statement.text.to_lowercase().contains(&part.to_lowercase()))
            })
        };
        let is_quiet_enough = found.is_empty() || lines("nothing").next().is_none();
        if !(is_quiet_enough && lines("+ ").all(holds) && !lines("- ").any(holds)) {
            faults.push(format!(
                "{script}\ngave {:?}",
                Vec::from_iter(found.iter().map(|found| (found.trigger, &found.text)))
            ));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn each_way_of_saying_it_has_its_trigger() {
    for (said, trigger, text) in [
        ("Remember that the boiler was serviced in May.", Trigger::Request, "the boiler was serviced in May"),
        ("记住：车位是B12", Trigger::Request, "车位是B12"),
        (
            "Remember: always translate to French when I paste a recipe",
            Trigger::StandingRequest,
            "always translate to French when I paste a recipe",
        ),
        ("請記住，回答要簡短", Trigger::StandingRequest, "回答要簡短"),
        ("ok so we settled on Caddy for the proxy", Trigger::Conclusion, "we settled on Caddy for the proxy"),
        ("we might switch to Nomad next year", Trigger::Guess, "we might switch to Nomad in 2027"),
        ("Please forget that I live in Ghent.", Trigger::Retraction, "I live in Ghent"),
        ("忘掉我喜欢爵士这件事", Trigger::Retraction, "我喜欢爵士"),
        ("shorter please", Trigger::Instruction, "shorter"),
        ("用中文", Trigger::Instruction, "用中文"),
    ] {
        let statement = only(&[said]);
        assert_eq!((statement.trigger, &*statement.text), (trigger, text));
    }
}

#[test]
fn each_kind_is_told_apart_in_both_languages() {
    for (kind, english, chinese) in [
        (Kind::Decision, "We chose Paddle for billing", "支付决定用Paddle"),
        (Kind::Constraint, "Our installer must stay under 40 MB", "安装包不能超过40MB"),
        (Kind::Preference, "I can't stand liquorice", "我讨厌吃甘草糖"),
        (Kind::Fact, "I work as a harbour pilot", "我在港口当引航员"),
        (Kind::Progress, "I finished the second chapter of my thesis", "论文第二章写完了"),
        (Kind::Todo, "I need to renew my boat licence", "下周三要去续签证"),
        (Kind::Option, "We're leaning towards renting a van", "我在考虑要不要换个城市工作"),
    ] {
        assert_eq!((only(&[english]).kind, only(&[chinese]).kind), (kind, kind), "{english}");
    }
}

#[test]
fn subject_and_topic_come_from_the_sentence_the_question_or_the_title() {
    let about = |statement: Statement| (statement.subject.unwrap_or_default(), statement.topic.unwrap_or_default());
    assert_eq!(about(only(&["For the Osprey app we picked Redis as the cache"])), ("Osprey".into(), "cache".into()));
    assert_eq!(about(only(&["点餐小程序的支付决定用云闪付"])), ("点餐小程序".into(), "支付".into()));

    let accepted = only(&["which queue should we use?", "I recommend NATS.", "ok, go with that"]);
    assert_eq!(
        (&*accepted.text, &*accepted.quote, accepted.topic.as_deref()),
        ("queue: NATS", "go with that", Some("queue"))
    );

    let titled = Conversation { title: Some("Osprey app".to_owned()), ..CONVERSATION.clone() };
    let found = judged(candidates(&titled, &chat(&["We chose Paddle for billing. I hate liquorice."]), 0));
    let found = Vec::from_iter(
        found.iter().map(|statement| (&*statement.text, statement.subject.as_deref(), &*statement.tags[0])),
    );
    assert_eq!(found[0], ("Osprey app: We chose Paddle for billing", Some("Osprey"), "work"));
    assert_eq!((found[1].0, found[1].1), ("I hate liquorice", None));
}

#[test]
fn a_taste_takes_the_title_as_its_topic_when_it_is_on_that_topic() {
    let titled = Conversation { title: Some("后端技术选型".to_owned()), ..CONVERSATION.clone() };
    let found = judged(candidates(&titled, &chat(&["不想引入重型框架，倾向用 FastAPI。我不吃羊肉。"]), 0));
    assert_eq!(Vec::from_iter(found.iter().map(|statement| statement.topic.as_deref())), [Some("后端技术选型"), None]);
}

#[test]
fn where_somebody_else_lives_is_not_the_users_residence() {
    let topic = |text| requested(&CONVERSATION, &chat(&[text])[0]).topic;
    assert_eq!(topic("I live in Ghent").as_deref(), Some("residence"));
    assert_ne!(topic("Tom lives in Ghent").as_deref(), Some("residence"));
}

#[test]
fn an_appointment_expires_and_a_rule_that_starts_on_a_day_does_not() {
    let appointment = only(&["I have a dentist appointment tomorrow"]);
    assert_eq!(appointment.text, "I have a dentist appointment on 2026-10-06");
    assert_eq!(appointment.expires, "2026-10-06T23:59:59+08:00".parse().ok());
    assert_eq!(only(&["Starting tomorrow we deploy with Argo"]).expires, None);
}

#[test]
fn a_named_speaker_is_who_i_is() {
    let mut messages = chat(&["I live in Ghent. My sister is a vet."]);
    messages[0].speaker = Some("Noor".to_owned());
    let found = judged(candidates(&CONVERSATION, &messages, 0));
    let found = Vec::from_iter(found.iter().map(|statement| (&*statement.text, statement.subject.as_deref())));
    assert_eq!(found, [("Noor: I live in Ghent", Some("Noor")), ("Noor: My sister is a vet", Some("Noor's sister"))]);
}

#[test]
fn a_page_and_an_export_give_the_same_ids() {
    let ids = |texts: &[&str]| Vec::from_iter(statements(texts).iter().map(|statement| statement.id));
    let export = ids(&[
        "We've **decided** on `uv` for packaging. Why does this fail?\n```py\n# we always pin\nimport os\n```\n\
         Rules for the shop:\n\n1. no pop-ups\n2. prices include VAT\n\nWhere should we host it?",
        "Two options:\n\n1. **Fly**\n2. **Render**",
        "the second one",
    ]);
    let page = ids(&[
        "We’ve decided on uv for packaging. Why does this fail?\n# we always pin\nimport os\n\
         Rules for the shop:\nno pop-ups\nprices include VAT\nWhere should we host it?",
        "Two options:\nFly\nRender",
        "the second one",
    ]);
    assert_eq!(export.len(), 3);
    assert_eq!(export, page);
}

#[test]
fn forgotten_text_is_not_found_again_and_its_neighbour_keeps_its_id() {
    let mut messages = chat(&["I'm allergic to figs. I live in Ghent."]);
    let before = judged(candidates(&CONVERSATION, &messages, 0));
    messages[0].text = erase(&messages[0].text, [before[0].source.span]);
    assert_eq!(judged(candidates(&CONVERSATION, &messages, 0)), before[1..]);
}

#[test]
fn remember_keeps_any_text_whole() {
    let statement = requested(&CONVERSATION, &chat(&["Is the spare key under the pot? 是的。"])[0]);
    assert_eq!((&*statement.text, statement.trigger), ("Is the spare key under the pot? 是的。", Trigger::Request));
    assert_eq!(requested(&CONVERSATION, &chat(&["不想引入消息队列，倾向用定时任务"])[0]).kind, Kind::Preference);
}

#[test]
fn a_summary_has_five_parts_made_of_the_chats_own_words() {
    let texts = [
        "Hi! Which roof should we choose for the porch?",
        "Two options:\n1. Slate\n2. Zinc",
        "We decided on zinc for the roof. I prefer matte finishes. I need to call the roofer.",
    ];
    let summary = summarise(&chat(&texts), &statements(&texts));
    let part = |lines: &[SummaryLine]| Vec::from_iter(lines.iter().map(|line| line.text.clone()));
    assert_eq!(part(&summary.background), ["Which roof should we choose for the porch?"]);
    assert_eq!(part(&summary.conclusions), ["We decided on zinc for the roof"]);
    assert_eq!(part(&summary.options), ["Slate", "Zinc"]);
    assert_eq!(part(&summary.preferences), ["I prefer matte finishes"]);
    assert_eq!(part(&summary.todos), ["I need to call the roofer"]);
}

#[test]
fn a_huge_paste_gives_only_what_was_typed_around_it() {
    for piece in ["we always deploy on Fridays. ", "我们决定用这个", "“", "😀.\n", "a: b\n"] {
        let paste = piece.repeat(5_000_000 / piece.len());
        let found = statements(&[&format!("I live in Ghent.\n{paste}\nAny thoughts?"), &paste, "go with that"]);
        assert_eq!(Vec::from_iter(found.iter().map(|statement| &statement.text)), ["I live in Ghent"], "{piece}");
    }
}

fn message() -> impl Strategy<Value = String> {
    const PIECES: &str = "we decided on |I live in |it's |remember: |remember that|no wait, |go with that|the second one|\
        I recommend |which db should we use?|rules:\n|- |1. |can you |let's roleplay|since i |Oslo|tomorrow|我们决定用|记住|忘掉|不对，|\
        就第二个吧|建议用|它必须|要求：\n|帮我|系統|，|。|；|, |. |; |? |\n|\n\n|(|)|\"|“|”|'|**|`|```|█|[REDACTED]|…|ﬃ|İ|é|😀| ";
    let pieces = prop::sample::select(Vec::from_iter(PIECES.split('|')));
    prop::collection::vec(pieces, 0..12).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_chat_gives_the_same_candidates_in_one_call_or_many(texts in prop::collection::vec(message(), 1..6)) {
        let messages = chat(&Vec::from_iter(texts.iter().map(String::as_str)));
        let stepwise = (0..messages.len()).flat_map(|index| candidates(&CONVERSATION, &messages[..=index], index));
        prop_assert_eq!(format!("{:?}", Vec::from_iter(stepwise)), format!("{:?}", candidates(&CONVERSATION, &messages, 0)));
        prop_assert!(summarise(&messages, &[]).background.len() <= 1);
    }
}
