//! What words do in a statement, as `rules/meanings.*.txt` and `rules/families.txt` list them.

use std::{ops::BitOrAssign, sync::LazyLock};

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use crate::text::{
    is_han,
    terms::{listed, stem},
};

const LISTS: [&str; 3] = [
    include_str!("../../../rules/meanings.en.txt"),
    include_str!("../../../rules/meanings.zh.txt"),
    include_str!("../../../rules/families.txt"),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Noun(Class),
    Verb(Verb),
    Filler,
    Not,
    /// "No longer", "cancelled": its clause is over.
    Ends,
    /// "Moved", which needs a "to" to be a change.
    Changes,
    /// "Instead of": what follows is replaced.
    Instead,
    /// "More than": what follows comes second.
    Over,
    From,
    To,
    Preposition,
    And,
    Break,
    Colon,
    /// "Speaking of": the rest of the clause is no claim.
    Aside,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Plain,
    /// Says little about which thing is meant: "project", "时间".
    Light,
    /// Has one value at a time: "deadline".
    Slot,
    /// One of a family of alternatives, with that family's id.
    Choice(u64),
    Person,
    /// "Production", "at weekends".
    Setting,
    Quantity(Sort),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Day,
    Time,
    /// "Phase two", with the id of "phase".
    Stage(u64),
    /// With the id of its unit.
    Amount(u64),
    Number,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Verb {
    #[default]
    None,
    Is,
    Uses,
    Likes,
    Dislikes,
    /// Eats, plays, learns.
    Does,
    Becomes,
}

/// What a word adds to its clause.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    /// Has its role only with no plain character beside it.
    Alone,
    Also,
    Change,
    /// A remark on something already named: "his books are clear".
    Comment,
    Correction,
    /// Changes to what follows it, with no "to": 改周三.
    Direct,
    Done,
    Ended,
    /// After a liking, it brings in one more thing liked.
    Example,
    Gerund,
    Hedge,
    /// Of a clause that was not said, but follows from one that was.
    Implied,
    Lasting,
    /// Of a light word that rules out others like it: "film" and "book", "app" and "site".
    Medium,
    Mine,
    Musing,
    Now,
    Once,
    Ongoing,
    Passing,
    Past,
    /// "Weekly", which rules out "monthly".
    Period,
    Plan,
    /// On either side of "because" or "so".
    Reason,
    Recurring,
    /// Leaves room for one value only: "prefer", "at most".
    Sole,
    Still,
    /// A small word that a repeat must have too: "before", "or".
    Telling,
    Vague,
    Weekday,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Marks(u32);

impl Marks {
    pub const fn of(marks: &[Mark]) -> Self {
        match marks {
            [] => Self(0),
            [first, rest @ ..] => Self(1 << *first as u32 | Self::of(rest).0),
        }
    }

    pub fn has(self, mark: Mark) -> bool {
        self.has_any(&[mark])
    }

    pub fn has_any(self, marks: &[Mark]) -> bool {
        self.only(marks) != Self::default()
    }

    pub fn only(self, marks: &[Mark]) -> Self {
        Self(self.0 & Self::of(marks).0)
    }

    pub fn without(self, marks: &[Mark]) -> Self {
        Self(self.0 & !Self::of(marks).0)
    }

    pub fn add(&mut self, mark: Mark) {
        self.add_if(mark, true);
    }

    pub fn add_if(&mut self, mark: Mark, condition: bool) {
        self.0 |= u32::from(condition) << mark as u32;
    }
}

impl BitOrAssign for Marks {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Meaning {
    pub id: u64,
    pub role: Role,
    pub marks: Marks,
}

/// By spelling. What only begins a longer entry is there too, with no meaning.
static ENTRIES: LazyLock<FxHashMap<&str, Option<Meaning>>> = LazyLock::new(|| {
    let mut entries = FxHashMap::default();
    let mut heading = (Role::Filler, Marks::default());
    for line in LISTS.iter().flat_map(|list| list.lines()).filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if let Some(words) = line.strip_prefix('[') {
            heading = read_heading(words.trim_end_matches(']'));
            continue;
        }
        let (name, spellings) = line.split_once(" = ").map_or((None, line), |(name, rest)| (Some(name), rest));
        for spelling in spellings.split(", ") {
            for (end, _) in spelling.char_indices().filter(|&(_, next)| next == ' ' || is_han(next)) {
                entries.entry(&spelling[..end]).or_insert(None);
            }
            let (role, marks) = heading;
            entries.insert(spelling, Some(Meaning { id: id_of(name.unwrap_or(spelling)), role, marks }));
        }
    }
    entries
});

static EVERYDAY: LazyLock<FxHashSet<u64>> =
    LazyLock::new(|| listed(include_str!("../../../rules/everyday.txt")).map(id_of).collect());

pub fn is_everyday(id: u64) -> bool {
    EVERYDAY.contains(&id)
}

pub fn id_of(word: &str) -> u64 {
    xxh3_64(stem(word).as_bytes())
}

/// The longest entry that `pieces` begin with, and how many of them it takes.
pub fn longest<'a>(pieces: impl Iterator<Item = &'a str>) -> Option<(Meaning, usize)> {
    let (mut spelling, mut longest) = (String::new(), None);
    for (index, piece) in pieces.enumerate() {
        if piece.is_ascii() && spelling.ends_with(|last: char| last.is_ascii()) {
            spelling.push(' ');
        }
        spelling.push_str(piece);
        let entry = ENTRIES.get(&*spelling);
        let singular = || ENTRIES.get(spelling.strip_suffix('s')?)?.filter(|noun| matches!(noun.role, Role::Noun(_)));
        longest = entry.copied().flatten().or_else(singular).map(|meaning| (meaning, index + 1)).or(longest);
        if entry.is_none() {
            break;
        }
    }
    longest
}

fn read_heading(heading: &str) -> (Role, Marks) {
    let (role, rest) = heading.split_once(' ').unwrap_or((heading, ""));
    let role = match role {
        "family" => {
            let marks = if rest.starts_with("sole ") { Marks::of(&[Mark::Sole]) } else { Marks::default() };
            return (Role::Noun(Class::Choice(id_of(rest.trim_start_matches("sole ")))), marks);
        }
        "word" => Role::Noun(Class::Plain),
        "light" => Role::Noun(Class::Light),
        "slot" => Role::Noun(Class::Slot),
        "person" => Role::Noun(Class::Person),
        "setting" => Role::Noun(Class::Setting),
        "is" => Role::Verb(Verb::Is),
        "uses" => Role::Verb(Verb::Uses),
        "likes" => Role::Verb(Verb::Likes),
        "dislikes" => Role::Verb(Verb::Dislikes),
        "does" => Role::Verb(Verb::Does),
        "becomes" => Role::Verb(Verb::Becomes),
        "filler" => Role::Filler,
        "not" => Role::Not,
        "ends" => Role::Ends,
        "changes" => Role::Changes,
        "instead" => Role::Instead,
        "over" => Role::Over,
        "from" => Role::From,
        "to" => Role::To,
        "preposition" => Role::Preposition,
        "and" => Role::And,
        "break" => Role::Break,
        "aside" => Role::Aside,
        other => unreachable!("the word lists have no role {other:?}"),
    };
    (role, Marks::of(&Vec::from_iter(rest.split_whitespace().map(read_mark))))
}

fn read_mark(name: &str) -> Mark {
    match name {
        "alone" => Mark::Alone,
        "also" => Mark::Also,
        "change" => Mark::Change,
        "comment" => Mark::Comment,
        "correction" => Mark::Correction,
        "direct" => Mark::Direct,
        "done" => Mark::Done,
        "ended" => Mark::Ended,
        "example" => Mark::Example,
        "hedge" => Mark::Hedge,
        "lasting" => Mark::Lasting,
        "medium" => Mark::Medium,
        "mine" => Mark::Mine,
        "musing" => Mark::Musing,
        "now" => Mark::Now,
        "once" => Mark::Once,
        "ongoing" => Mark::Ongoing,
        "passing" => Mark::Passing,
        "past" => Mark::Past,
        "period" => Mark::Period,
        "plan" => Mark::Plan,
        "reason" => Mark::Reason,
        "recurring" => Mark::Recurring,
        "sole" => Mark::Sole,
        "still" => Mark::Still,
        "telling" => Mark::Telling,
        "vague" => Mark::Vague,
        other => unreachable!("the word lists have no mark {other:?}"),
    }
}
