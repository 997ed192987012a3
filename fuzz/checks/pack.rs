//! A tiny model pack with one file damaged, under checksums that are right for the damage.

use std::{fs, sync::LazyLock};

use aforesaid::{
    Result,
    embed::{
        Loader, Model,
        format::{self, *},
    },
};
use serde_json::json;

use super::damage::damage;

#[path = "../../tools/pack-model/onnx.rs"]
mod onnx;
#[path = "../../tools/pack-model/pack.rs"]
mod packer;
use packer::{Attribute, Pack};

const WIDTH: usize = 64;
const TOKENS: [&str; 8] = ["[", "]", "a", "b", "ab", "##b", "周", "abab"];

/// The manifest, the graph and the weights of a pack for each way of cutting words.
static SOUND: LazyLock<[[Vec<u8>; 3]; 3]> = LazyLock::new(|| {
    let packs = [
        Algorithm::BytePairs { whole_words: false },
        Algorithm::WordPiece { unknown: 0, continuation: "##".to_owned(), longest_word: 9 },
        Algorithm::Unigram { unknown: 0, unknown_score: -9.0, longest_token: 4 },
    ]
    .map(tiny_pack);
    packs.iter().for_each(|files| drop(load_and_embed(files.clone()).expect("an undamaged pack works")));
    packs
});

pub fn check(which: usize, script: &[u8]) {
    let (mut files, file) = (SOUND[which / 3 % 3].clone(), which % 3);
    files[file] = damage(&files[file], script);
    if file > 0 {
        let manifest: Manifest = serde_json::from_slice(&files[0]).unwrap();
        let manifest = Manifest { graph: FileCheck::of(&files[1]), weights: FileCheck::of(&files[2]), ..manifest };
        files[0] = serde_json::to_vec(&manifest).unwrap();
    }
    match load_and_embed(files) {
        Ok(vectors) => assert!(vectors.iter().flatten().all(|value| value.is_finite())),
        Err(error) => assert_eq!(error.code(), "model_unavailable"),
    }
}

fn load_and_embed([manifest, graph, weights]: [Vec<u8>; 3]) -> Result<Vec<Vec<f32>>> {
    let mut loader = Loader::new(&manifest, graph)?;
    loader.append(weights.len(), |place| place.copy_from_slice(&weights))?;
    loader.finish()?.embed(aforesaid::embed::Space::Meaning, &["abab ba 周?", ""], 12)
}

fn tiny_pack(algorithm: Algorithm) -> [Vec<u8>; 3] {
    let mut pack = Pack::new("tiny".to_owned(), "MIT".to_owned());
    add_vocabulary(&mut pack);
    let settings = json!({
        "normalizer": null, "pre_tokenizer": { "type": "WhitespaceSplit" },
        "algorithm": algorithm, "opening": 0, "closing": 1, "max_tokens": 16,
    });
    pack.property("tokenizer", settings.to_string());
    for name in ["centre", "table.means", "table.spreads", "ones"] {
        pack.tensor(name, &[1.0_f32; WIDTH]);
    }
    pack.tensor("table.scales", &[0.5_f32; TOKENS.len()]);
    pack.tensor("table.levels", &[0.5_f32; 16]);
    pack.tensor("table.fine_tokens", &[1_u32, 4]);
    pack.tensor("table.fine_rows", &[3_i8; 2 * WIDTH]);
    pack.tensor("table.coarse_rows", &[0x21_u8; (TOKENS.len() - 2) * WIDTH / 2]);
    pack.tensor("rotations", &[0.7_f32; WIDTH]);
    pack.tensor("scales", &[0.01_f32; 3 * WIDTH]);
    pack.tensor("weights", &[65_u8; 3 * WIDTH * WIDTH]);

    let off = |name| (name, Attribute::Flag(false));
    pack.node("Norm", "n", &["rows", "ones", "ones"], &[("epsilon", Attribute::Float(1e-5))]);
    pack.node(
        "Linear",
        "l",
        &["n", "weights", "scales", "scales"],
        &[off("gated"), ("activation", Attribute::Text("gelu"))],
    );
    let attention = [("heads", Attribute::Int(2)), ("window", Attribute::Int(3)), off("first_only")];
    pack.node("Attention", "a", &["l", "lengths", "rotations"], &attention);
    pack.node("Pool", "p", &["a", "lengths"], &[off("first_only")]);
    pack.close_graph("p", WIDTH);

    let folder = std::env::temp_dir().join(format!("aforesaid-tiny-pack-{}", std::process::id()));
    pack.write(&folder).unwrap();
    let files = [MANIFEST_FILE, GRAPH_FILE, WEIGHTS_FILE].map(|file| fs::read(folder.join(file)).unwrap());
    fs::remove_dir_all(folder).unwrap();
    files
}

fn add_vocabulary(pack: &mut Pack) {
    let (mut bounds, mut slots) = (vec![0], [EMPTY_SLOT; 16]);
    for (id, token) in TOKENS.iter().enumerate() {
        bounds.push(bounds[id] + token.len() as u32);
        slots[probe(token, slots.len()).find(|&slot| slots[slot] == EMPTY_SLOT).unwrap()] = id as u32;
    }
    pack.tensor("vocabulary.text", TOKENS.concat().as_bytes());
    pack.tensor("vocabulary.bounds", &bounds);
    pack.tensor("vocabulary.slots", &slots);
    pack.tensor("vocabulary.scores", &[-1.0_f64; TOKENS.len()]);
    pack.tensor("vocabulary.merges", &[1_u32, 1 << MERGE_SPLIT_BITS | 2]);
    pack.tensor("vocabulary.merge_bounds", &[0_u32, 0, 0, 0, 0, 1, 1, 1, 2]);
}
