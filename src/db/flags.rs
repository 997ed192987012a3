//! What an index entry's flags say, so that filtering reads no rows.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{
    reading,
    record::{Kind, Memory, Scope, Status, Tier},
    search::Attributes,
};

/// On a message: nothing has read it as it stands. Once it is read, its flags are [`read_with`] the model.
pub const UNREAD: u32 = 1;

/// On an entry of the excerpt index. Its low byte is its worth.
pub const FOREIGN: u32 = 1 << 8;
pub const FROM_CLAUDE: u32 = 1 << 9;

pub const ACTIVE: u32 = status(Status::Active);
pub const CURRENT: u32 = ACTIVE | status(Status::Pending);
pub const SUPERSEDED: u32 = status(Status::Superseded);
pub const CORE: u32 = tier(Tier::Core);

const ACCOUNT_WIDE: u32 = 1 << 24;
/// It fades fast or expires, so the health check looks at it.
pub const PERISHABLE: u32 = 1 << 25;

/// It was repeated, used or liked.
pub const STRONG: u32 = 1 << 26;

/// The user edited or pinned it.
pub const PINNED: u32 = 1 << 27;

/// The user wrote it, or confirmed it.
pub const CONFIRMED: u32 = 1 << 28;

/// It belongs in a short profile.
pub const ABOUT_ME: u32 = 1 << 29;

/// On any statement: it is yet to be compared with its neighbours as they stand.
pub const UNJUDGED: u32 = 1 << 30;

/// The tag of what read a message, so that another model, or a later way of reading, reads it again.
pub fn read_with(model: &str) -> u32 {
    xxh3_64_with_seed(model.as_bytes(), reading::VERSION.into()) as u32 & !UNREAD
}

pub fn of_worth(worth: f32) -> u32 {
    ((worth * 255.0).ceil() as u8).into()
}

pub fn worth(excerpt: &Attributes) -> f32 {
    f32::from(excerpt.flags as u8) / 255.0
}

pub const fn status(status: Status) -> u32 {
    1 << status as u32
}

pub const fn tier(tier: Tier) -> u32 {
    1 << (8 + tier as u32)
}

pub const fn kind(kind: Kind) -> u32 {
    1 << (16 + kind as u32)
}

/// The flags of the statement that heads `memory`. Every other statement has none of these.
pub fn of(memory: &Memory) -> u32 {
    let perishable = memory.kind.is_working() || memory.expires.is_some();
    let extras = [
        (memory.account_wide, ACCOUNT_WIDE),
        (perishable, PERISHABLE),
        (memory.strength > 1.0, STRONG),
        (memory.pinned, PINNED),
        (memory.confirmed_at.is_some(), CONFIRMED),
        (memory.about_me, ABOUT_ME),
    ];
    let extras: u32 = extras.into_iter().filter_map(|(is_set, flag)| is_set.then_some(flag)).sum();
    status(memory.status) | tier(memory.tier) | kind(memory.kind) | extras
}

pub fn is_head(statement: &Attributes) -> bool {
    statement.flags & !UNJUDGED != 0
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

/// Tells the memories that a scope's prompts may get without a click.
pub fn sendable_from(scope: &Scope) -> impl Fn(&Attributes) -> bool + use<> {
    let visible = visible_from(scope);
    move |entry| entry.flags & (ACTIVE | tier(Tier::Temporary)) == ACTIVE && visible(entry)
}
