//! The fuzz targets' checks, on their seeds and on every input that ever failed one. `fuzz/README.md` has the rest.

#[path = "../fuzz/checks/binary.rs"]
mod binary;
#[path = "../fuzz/checks/files.rs"]
mod files;
#[path = "../fuzz/checks/reading.rs"]
mod reading;
#[path = "../fuzz/checks/text.rs"]
mod text;

use std::{fs, path::Path};

fn replay(target: &str, check: fn(&[u8])) {
    let folders =
        ["seeds", "findings"].map(|kind| Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz").join(kind).join(target));
    let inputs = Vec::from_iter(folders.iter().flat_map(fs::read_dir).flatten().map(|entry| entry.unwrap().path()));
    assert!(!inputs.is_empty());
    for input in inputs {
        println!("{}", input.display());
        check(&fs::read(input).unwrap());
    }
}

#[test]
fn no_text_breaks_the_text_functions() {
    replay("text", text::check);
}

#[test]
fn no_chat_breaks_extraction_or_the_relation_parser() {
    replay("reading", reading::check);
}

#[test]
fn no_damage_breaks_the_binary_formats() {
    replay("binary", binary::check);
}

#[test]
fn no_file_breaks_the_importers() {
    replay("files", files::check);
}
