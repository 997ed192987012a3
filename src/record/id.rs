use std::{fmt, str::FromStr};

use sha2::{Digest, Sha256};

use super::{Role, Span};
use crate::Error;

/// The first 128 bits of a SHA-256, shown as hex. Ids come from content, so every copy of a store agrees on them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Id([u8; 16]);

impl Id {
    /// Each part is hashed with its length, so that no two lists of parts collide.
    pub fn of(parts: &[&[u8]]) -> Self {
        let mut hasher = Sha256::new();
        for part in parts {
            hasher.update((part.len() as u64).to_le_bytes());
            hasher.update(part);
        }
        Self(bytemuck::pod_read_unaligned(&hasher.finalize()[..16]))
    }

    pub fn of_conversation(alias: &str) -> Self {
        Self::of(&[b"conversation", alias.as_bytes()])
    }

    /// `occurrence` counts the earlier messages of the chat with the same role and canonical text.
    pub fn of_message(conversation: Id, role: Role, canonical_text: &str, occurrence: u32) -> Self {
        Self::of(&[b"message", &conversation.0, &[role as u8], canonical_text.as_bytes(), &occurrence.to_le_bytes()])
    }

    pub fn of_statement(message: Id, span: Span) -> Self {
        Self::of(&[b"statement", &message.0, &span.start.to_le_bytes(), &span.end.to_le_bytes()])
    }

    /// An excerpt's id spells out its source, so that what is done to the id applies to that span.
    pub fn of_excerpt(message: Id, span: Span) -> Self {
        let mut id = message;
        id.0[8..].copy_from_slice([span.start.to_le_bytes(), span.end.to_le_bytes()].as_flattened());
        id
    }

    /// The span of an excerpt's id, whose [`short`](Self::short) is that of its message's key.
    pub fn span(self) -> Span {
        let [.., start, end] = bytemuck::cast::<_, [[u8; 4]; 4]>(self.0).map(u32::from_le_bytes);
        Span { start, end }
    }

    /// Half of the id, for in-memory keys where 64 bits are enough.
    pub fn short(self) -> u64 {
        u64::from_le_bytes(bytemuck::pod_read_unaligned(&self.0[..8]))
    }
}

impl fmt::Display for Id {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:032x}", u128::from_be_bytes(self.0))
    }
}

impl fmt::Debug for Id {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl FromStr for Id {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut bytes = [0; 16];
        hex::decode_to_slice(text, &mut bytes)
            .map_err(|_| Error::InvalidArgument(format!("{text:?} is not an id: expected 32 hexadecimal digits")))?;
        Ok(Self(bytes))
    }
}

super::as_string!(Id);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_survives_its_text_form() {
        let id = Id::of_conversation("chat");
        assert_eq!(id.to_string().parse(), Ok(id));
        assert!("chat".parse::<Id>().is_err());
    }

    #[test]
    fn parts_do_not_run_together() {
        assert_ne!(Id::of(&[b"ab", b"c"]), Id::of(&[b"a", b"bc"]));
    }
}
