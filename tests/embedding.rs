//! The real pack against its reference implementation. `AFORESAID_PACK` names another pack that has a fixture.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use aforesaid::Error;
use aforesaid::embed::format::{GRAPH_FILE, MANIFEST_FILE, Manifest, WEIGHTS_FILE};
use aforesaid::embed::{Encoder, Loader, Model, PASSAGE_TOKENS, Space};
use serde::Deserialize;

const WHOLE: usize = usize::MAX;

static PACK: LazyLock<PathBuf> =
    LazyLock::new(|| std::env::var_os("AFORESAID_PACK").unwrap_or("dist/model".into()).into());
thread_local! {
    static ENCODER: &'static Encoder = Box::leak(Encoder::open(&PACK).expect("`npm run build` makes the pack").into());
}

fn encoder() -> &'static Encoder {
    ENCODER.with(|encoder| *encoder)
}

#[derive(Deserialize)]
struct Case {
    text: String,
    ids: Vec<u32>,
    vector: Option<Vec<f32>>,
}

fn file(name: &str) -> Vec<u8> {
    fs::read(PACK.join(name)).unwrap()
}

fn cases() -> Vec<Case> {
    let Manifest { name, .. } = serde_json::from_slice(&file(MANIFEST_FILE)).unwrap();
    let fixture = format!("tests/fixtures/embedding/{}.jsonl", name.rsplit('/').next().unwrap());
    let cases: Vec<Case> =
        fs::read_to_string(fixture).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(cases.iter().filter(|case| case.vector.is_some()).count() >= 10);
    cases
}

fn embed(text: &str, budget: usize) -> Vec<f32> {
    encoder().embed(Space::Meaning, &[text], budget).unwrap().remove(0)
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[test]
fn token_ids_are_those_of_the_reference() {
    for Case { text, ids, .. } in cases() {
        assert_eq!(encoder().tokens(&text, WHOLE).unwrap(), ids, "{text:?}");
    }
}

#[test]
fn vectors_have_unit_length_and_agree_with_the_reference() {
    for Case { text, vector, ids } in cases() {
        let Some(reference) = vector else { continue };
        let vector = embed(&text, WHOLE);
        let cosine = dot(&vector, &reference) / dot(&reference, &reference).sqrt();
        println!("{cosine:.4} over {} tokens", ids.len());
        assert!((dot(&vector, &vector) - 1.0).abs() < 1e-5, "{text:?}");
        // Rounding errors average out over a long text, where a wrong attention window would still pass 0.99.
        let least = if ids.len() > PASSAGE_TOKENS { 0.995 } else { 0.99 };
        assert!(cosine >= least, "cosine {cosine} for {text:?}");
    }
}

#[test]
fn a_vector_does_not_depend_on_its_batch() {
    let cases = cases();
    let texts: Vec<&str> = cases.iter().map(|case| case.text.as_str()).collect();
    let alone: Vec<_> = texts.iter().map(|text| embed(text, PASSAGE_TOKENS)).collect();
    assert!(encoder().embed(Space::Meaning, &texts, PASSAGE_TOKENS).unwrap() == alone);
    assert!(encoder().embed(Space::Meaning, &[], PASSAGE_TOKENS).unwrap().is_empty());
}

#[test]
fn a_text_that_spells_a_special_token_stays_text() {
    let frame = encoder().tokens("", WHOLE).unwrap();
    for special in ["<|startoftext|>", "<|return|>", "[CLS]", "[SEP]", "[MASK]", "<s>", "</s>"] {
        let tokens = encoder().tokens(special, WHOLE).unwrap();
        let inner = &tokens[1..tokens.len() - 1];
        assert!(inner.len() > 1 && inner.iter().all(|id| !frame.contains(id)), "{special} gave {tokens:?}");
    }
}

#[test]
fn a_text_over_budget_keeps_both_of_its_ends() {
    for (start, middle, end) in
        [("Dear landlord,", " and so on", " Please reply soon"), ("房东您好，", "等等", "，请尽快回复")]
    {
        let short = encoder().tokens(&[start, &middle.repeat(25), end].concat(), WHOLE).unwrap();
        for repeats in [30, 500_000] {
            let tokens = encoder().tokens(&[start, &middle.repeat(repeats), end].concat(), 16).unwrap();
            assert_eq!(tokens.len(), 16);
            assert_eq!(tokens[..5], short[..5]);
            assert_eq!(tokens[12..], short[short.len() - 4..]);
        }
    }
}

#[test]
fn any_text_gives_a_finite_vector_within_its_budget() {
    for unit in [" ", "\n", "a", "字", "😀", "\0", "e\u{301}", "ﷺ", "7"] {
        let text = unit.repeat(1_000_000);
        for budget in [3, 4, 37] {
            assert!(encoder().tokens(&text, budget).unwrap().len() <= budget);
            assert!(embed(&text, budget).iter().all(|value| value.is_finite()), "{unit:?}");
        }
        assert!(encoder().tokens(&text, WHOLE).unwrap().len() <= 512);
    }
    assert!(matches!(encoder().embed(Space::Meaning, &["text"], 2), Err(Error::InvalidArgument(_))));
}

#[test]
fn the_reader_judges_each_token_of_any_text_in_order() {
    for text in ["", "U: 我对芒果过敏, e\u{301} 😀\0", &"ﷺ7 ".repeat(3000)] {
        let judgements = encoder().read(text).unwrap();
        let is_tuned = encoder().intent(encoder().centre(Space::Help)).is_some();
        assert_eq!(judgements.len(), if is_tuned { encoder().tokens(text, WHOLE).unwrap().len() - 2 } else { 0 });
        assert!(judgements.is_sorted_by_key(|token| token.byte));
        assert!(judgements.iter().all(|token| token.byte < text.len() as f32 && token.worth + token.foreign <= 1.001));
    }
}

#[test]
fn the_centre_lies_among_ordinary_vectors() {
    let vector = embed("Could you suggest something to cook tonight?", WHOLE);
    let centre = encoder().centre(Space::Meaning);
    assert_eq!(centre.len(), vector.len());
    assert!(dot(centre, &vector) > 0.0 && dot(centre, centre) < 1.0);
}

#[test]
fn the_default_pack_is_at_most_105_megabytes() {
    let bytes: u64 = fs::read_dir("dist/model").unwrap().map(|entry| entry.unwrap().metadata().unwrap().len()).sum();
    assert!(bytes <= 105_000_000, "{bytes} bytes");
}

#[test]
fn a_missing_truncated_or_damaged_pack_is_refused_with_the_cause() {
    fn load(manifest: &[u8], graph: &[u8], weights: &[u8]) -> Result<Encoder, Error> {
        let mut loader = Loader::new(manifest, graph.to_vec())?;
        loader.append(weights.len(), |place| place.copy_from_slice(weights))?;
        loader.finish()
    }
    let refused = |result: Result<Encoder, Error>, cause: &str| match result.err() {
        Some(Error::Model(message)) => assert!(message.contains(cause), "{message:?} does not say {cause:?}"),
        other => panic!("expected {cause:?}, got {other:?}"),
    };
    let flipped = |bytes: &[u8]| {
        let mut bytes = bytes.to_vec();
        let middle = bytes.len() / 2;
        bytes[middle] ^= 1;
        bytes
    };
    let [manifest, graph, weights] = [MANIFEST_FILE, GRAPH_FILE, WEIGHTS_FILE].map(file);

    assert_eq!(load(&manifest, &graph, &weights).unwrap().tag(), encoder().tag());
    refused(Encoder::open(Path::new("no such folder")), "pack.json");
    refused(load(b"<!doctype html>", &graph, &weights), "pack.json is damaged");
    refused(load(br#"{"format": 0}"#, &graph, &weights), "pack the model again");
    refused(load(&manifest, &graph[..100], &weights), "model.onnx is truncated");
    refused(load(&manifest, &flipped(&graph), &weights), "model.onnx is damaged");
    refused(load(&manifest, &graph, &[]), "weights.bin is truncated");
    refused(load(&manifest, &graph, &weights[1..]), "weights.bin is truncated");
    refused(load(&manifest, &graph, &[&weights[..], &[0]].concat()), "weights.bin is longer");
    refused(load(&manifest, &graph, &flipped(&weights)), "weights.bin is damaged");
}
