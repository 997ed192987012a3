//! The binary formats, past their checksums. The first byte chooses the format, and the value or file in it.

mod damage;
mod index;
mod pack;

pub fn check(input: &[u8]) {
    if let [choice, script @ ..] = input {
        [index::check, pack::check][usize::from(choice % 2)](usize::from(choice / 2), script);
    }
}
