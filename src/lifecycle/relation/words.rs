//! The words of a clause, and how two lists of them compare.

use super::lexicon::{Class, Marks, Sort, id_of};

/// Where a word stands in its clause.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Part {
    /// Before a colon.
    Heading,
    /// Before the verb.
    #[default]
    Topic,
    Verb,
    Value,
    /// After a preposition.
    Context,
    /// After "instead of" or "from".
    Former,
    /// After "over" or "more than".
    Lesser,
}

#[derive(Debug, Clone, Copy)]
pub struct Word {
    pub id: u64,
    pub class: Class,
    pub marks: Marks,
    pub part: Part,
    pub is_name: bool,
    /// For a Chinese character, the ids of the characters on each side of it, or 0.
    pub neighbours: Option<[u64; 2]>,
    /// It ends its phrase, which is then about it: "iced coffee", but not "coffee grinder".
    pub is_head: bool,
    /// A number that says which one is meant: "note 17".
    pub is_label: bool,
    /// How many "and"s of its clause come before it.
    pub item: u8,
}

impl Word {
    pub fn sort(&self) -> Option<Sort> {
        if let Class::Quantity(sort) = self.class { Some(sort) } else { None }
    }

    pub fn family(&self) -> Option<u64> {
        if let Class::Choice(family) = self.class { Some(family) } else { None }
    }

    /// A quantity that is said of something, and does not just name it.
    pub fn is_amount(&self) -> bool {
        self.sort().is_some() && !self.is_label
    }

    pub fn is_character(&self) -> bool {
        self.neighbours.is_some()
    }

    pub fn is_day(&self) -> bool {
        self.sort() == Some(Sort::Day)
    }

    pub fn is_stage(&self) -> bool {
        matches!(self.sort(), Some(Sort::Stage(_)))
    }

    pub fn is_deadline(&self) -> bool {
        self.class == Class::Slot && self.id == id_of("deadline")
    }

    /// Whether it goes without saying: "the essay's deadline is Monday" and "the essay moved to Friday" are about one
    /// day, and "the Postgres database" says no more than "Postgres".
    pub fn is_understood(&self) -> bool {
        self.is_deadline() || self.class == Class::Slot && self.part == Part::Value
    }

    /// Whether it is surely a value: an amount, a name or a known choice.
    pub fn is_specific(&self) -> bool {
        self.is_amount() || self.is_name || self.family().is_some()
    }

    /// Whether both are amounts, of which one could replace the other.
    pub fn competes_with(&self, other: &Word) -> bool {
        let is_same_sort = match (self.sort(), other.sort()) {
            (Some(Sort::Number), Some(sort)) | (Some(sort), Some(Sort::Number)) => {
                !matches!(sort, Sort::Day | Sort::Stage(_))
            }
            (one, other) => one == other,
        };
        self.is_amount() && other.is_amount() && is_same_sort
    }

    /// Whether it tells one owner, place or numbered thing from another.
    pub fn singles_out(&self) -> bool {
        self.is_label || matches!(self.class, Class::Person | Class::Setting)
    }

    /// Characters match only with a neighbour, or else 周会 would be found in 周末聚会.
    fn matches(&self, other: &Word) -> bool {
        let beside = |(one, other): ([u64; 2], [u64; 2])| {
            one == [0, 0] || other == [0, 0] || (0..2).any(|side| one[side] != 0 && one[side] == other[side])
        };
        self.id == other.id && self.neighbours.zip(other.neighbours).is_none_or(beside)
    }
}

#[derive(Debug, Clone, Default)]
pub struct Words<'a>(pub Vec<&'a Word>);

/// How the words of a later statement stand to those of an earlier one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fit {
    Same,
    /// The later leaves something out.
    Vaguer,
    /// The later adds something.
    Narrower,
    Different,
}

impl Fit {
    /// From the words that only the earlier has, and those that only the later has.
    pub fn of(dropped: &Words, added: &Words) -> Self {
        match (dropped.is_empty(), added.is_empty()) {
            _ if dropped.any(Word::singles_out) || added.any(Word::singles_out) => Self::Different,
            (true, true) => Self::Same,
            (false, true) => Self::Vaguer,
            (true, false) => Self::Narrower,
            (false, false) => Self::Different,
        }
    }
}

impl<'a> Words<'a> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn any(&self, test: impl Fn(&Word) -> bool) -> bool {
        self.0.iter().any(|word| test(word))
    }

    pub fn all(&self, test: impl Fn(&Word) -> bool) -> bool {
        self.0.iter().all(|word| test(word))
    }

    pub fn that(&self, test: impl Fn(&Word) -> bool) -> Self {
        Self(self.0.iter().copied().filter(|word| test(word)).collect())
    }

    /// These, or `other` if there are none.
    pub fn or(self, other: Self) -> Self {
        if self.is_empty() { other } else { self }
    }

    pub fn has(&self, word: &Word) -> bool {
        self.any(|own| own.matches(word))
    }

    pub fn without(&self, other: &Words) -> Self {
        self.that(|word| !other.has(word))
    }

    /// As `without`, for text whose order may differ: 买机票 and 机票买好了.
    pub fn without_any_order(&self, other: &Words) -> Self {
        self.that(|word| !other.any(|own| own.id == word.id))
    }

    pub fn is_within(&self, other: &Words) -> bool {
        self.all(|word| other.has(word))
    }

    pub fn meets(&self, other: &Words) -> bool {
        self.any(|word| other.has(word))
    }

    pub fn shares_family(&self, other: &Words) -> bool {
        self.any(|word| word.family().is_some() && other.any(|own| own.family() == word.family()))
    }

    /// A length that is fair to both languages: a word counts two, and a Chinese character one.
    pub fn weight(&self) -> usize {
        self.0.iter().map(|word| if word.is_character() { 1 } else { 2 }).sum()
    }
}
