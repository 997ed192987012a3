//! The names of our files. A service may add to one, as it does for a conflict copy, and any other name is not ours.

/// Stands for the key in a folder that is not encrypted.
pub const PLAIN: &str = "00000000";
const ID_DIGITS: usize = PLAIN.len();
const GENERATION_DIGITS: usize = 10;

/// `nonce` is random hex, so that no two devices ever choose one name.
pub fn key_file(nonce: &str) -> String {
    format!("aforesaid-key-{}.age", &nonce[..ID_DIGITS])
}

/// The id of the key that a key file holds.
pub fn key_in(name: &str) -> Option<&str> {
    hex_prefix(name.strip_prefix("aforesaid-key-")?)
}

/// A file sorts after all that its writer had seen, which orders files without a clock.
pub fn change_file(generation: u64, key: &str, nonce: &str) -> String {
    let extension = if key == PLAIN { "jsonl" } else { "age" };
    format!("aforesaid-{generation:0GENERATION_DIGITS$}-{key}-{nonce}.{extension}")
}

/// The generation of a change file, and the id of the key that opens it.
pub fn change_in(name: &str) -> Option<(u64, &str)> {
    let (generation, rest) = name.strip_prefix("aforesaid-")?.split_at_checked(GENERATION_DIGITS)?;
    Some((generation.parse().ok()?, hex_prefix(rest.strip_prefix('-')?)?))
}

fn hex_prefix(text: &str) -> Option<&str> {
    text.get(..ID_DIGITS).filter(|id| id.bytes().all(|byte| byte.is_ascii_hexdigit()))
}
