//! Every format that is imported, read whole and in pieces.

use aforesaid::exchange::{Reader, Skipped};

pub fn check(input: &[u8]) {
    let mut whole = Vec::new();
    let outcome = drain(&mut Reader::whole(input), &mut whole);
    // The check comes first, and may be the stricter: it refuses a raw control character in a string.
    assert!(Reader::whole(input).skim().is_err() || outcome.is_ok(), "a file that passes its check can be stored");

    let (mut reader, mut pieces) = (Reader::default(), Vec::new());
    let streamed = input.chunks(1 + input.len() % 251).try_for_each(|piece| {
        reader.push(piece);
        drain(&mut reader, &mut pieces)
    });
    reader.end();
    assert_eq!(streamed.and_then(|()| drain(&mut reader, &mut pieces)).is_ok(), outcome.is_ok());
    if outcome.is_ok() {
        assert_eq!(pieces, whole);
    }
}

fn drain(reader: &mut Reader, items: &mut Vec<String>) -> Result<(), Skipped> {
    while let Some(item) = reader.read()? {
        reader.position();
        items.push(format!("{item:?}"));
    }
    Ok(())
}
