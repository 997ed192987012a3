//! A binary format is fuzzed as damage to a sound value, so the seeds never fall behind the format.

/// Every four bytes of `script` are one change: what to do, where, and a value.
pub fn damage(sound: &[u8], script: &[u8]) -> Vec<u8> {
    let mut bytes = sound.to_vec();
    for &[change, high, low, value] in script.as_chunks().0 {
        let Some(at) = usize::from(u16::from_be_bytes([high, low])).checked_rem(bytes.len()) else { break };
        match change % 8 {
            0 => bytes.insert(at, value),
            1 => drop(bytes.drain(at..bytes.len().min(at + usize::from(value)))),
            2 => bytes[at..].iter_mut().take(4).for_each(|byte| *byte = value),
            3 => bytes[at] = bytes[at].wrapping_add(value % 5).wrapping_sub(2),
            _ => bytes[at] = value,
        }
    }
    bytes
}
