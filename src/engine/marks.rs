//! What an index entry's flags say, so that filtering reads no rows.

use crate::{
    record::{Kind, Memory, Scope, Status, Tier},
    search::Attributes,
};

/// On a message: extraction has yet to read it.
pub const UNREAD: u32 = 1;

pub const ACTIVE: u32 = status(Status::Active);
pub const CURRENT: u32 = ACTIVE | status(Status::Pending);
pub const CORE: u32 = tier(Tier::Core);

const ACCOUNT_WIDE: u32 = 1 << 24;
/// It fades fast or expires, so the health check looks at it.
pub const PERISHABLE: u32 = 1 << 25;

/// It was repeated, used or liked.
pub const STRONG: u32 = 1 << 26;

pub const fn status(status: Status) -> u32 {
    1 << status as u32
}

pub const fn tier(tier: Tier) -> u32 {
    1 << (8 + tier as u32)
}

pub const fn kind(kind: Kind) -> u32 {
    1 << (16 + kind as u32)
}

/// The flags of the statement that heads `memory`. Every other statement has none.
pub fn of(memory: &Memory) -> u32 {
    let perishable = memory.kind.is_working() || memory.expires.is_some();
    let extras = [(memory.account_wide, ACCOUNT_WIDE), (perishable, PERISHABLE), (memory.strength > 1.0, STRONG)];
    let extras: u32 = extras.into_iter().filter_map(|(is_set, flag)| is_set.then_some(flag)).sum();
    status(memory.status) | tier(memory.tier) | kind(memory.kind) | extras
}

pub fn has_all(entry: &Attributes, flags: u32) -> bool {
    entry.flags & flags == flags
}

pub fn has_any(entry: &Attributes, flags: u32) -> bool {
    entry.flags & flags != 0
}

/// Tells the entries that a scope may see: its own, and those marked valid for its whole account.
pub fn visible_from(scope: &Scope) -> impl Fn(&Attributes) -> bool + use<> {
    let own = scope.key();
    move |entry| entry.scope == own || (has_any(entry, ACCOUNT_WIDE) && Scope::share_account(entry.scope, own))
}
