//! One claim of a statement: what it is about, and what it says of that.

use super::{
    lexicon::{Class, Mark, Marks, Verb},
    words::{Part, Word, Words},
};

#[derive(Debug, Clone, Default)]
pub struct Clause {
    pub words: Vec<Word>,
    pub verb: Verb,
    pub negated: bool,
    pub marks: Marks,
}

impl Clause {
    pub fn has(&self, mark: Mark) -> bool {
        self.marks.has(mark)
    }

    /// Whether it says that something is so, and not that it used to be.
    pub fn holds(&self) -> bool {
        !self.has(Mark::Ended)
    }

    pub fn is_change(&self) -> bool {
        self.marks.has_any(&[Mark::Change, Mark::Now])
    }

    /// Of a taste or a habit.
    pub fn is_personal(&self) -> bool {
        matches!(self.verb, Verb::Likes | Verb::Does)
    }

    /// Whether its opposite would be news: it tells of the user, or says what some named thing is or uses.
    pub fn can_be_denied(&self) -> bool {
        let is_habit = self.has(Mark::Mine) && !self.has(Mark::Vague) && self.verb != Verb::Is;
        is_habit
            || self.is_personal()
            || self.verb == Verb::Uses
            || self.has(Mark::Recurring)
            || !self.slot().is_empty() && !self.value().is_empty()
            || self.value().any(|word| word.family().is_some())
    }

    /// Just words, with nothing said of them.
    pub fn is_bare(&self) -> bool {
        let acts = self.marks.has_any(&[Mark::Ended, Mark::Done, Mark::Plan, Mark::Past, Mark::Ongoing]);
        self.verb == Verb::None && !self.negated && !acts
    }

    /// Whether it only leads up to the next clause: "For the blog, …", "周会 改到周三".
    pub fn sets_the_scene(&self) -> bool {
        let is_chinese_topic = self.all().any(Word::is_character) && !self.has(Mark::Mine);
        let is_scene = is_chinese_topic || self.all().all(|word| word.part == Part::Context);
        self.is_bare() && is_scene && self.amounts().is_empty() && self.part(&[Part::Former]).is_empty()
    }

    pub fn all(&self) -> Words<'_> {
        Words(self.words.iter().collect())
    }

    /// The words that count in these parts.
    pub fn part(&self, parts: &[Part]) -> Words<'_> {
        Words(self.words.iter().filter(|word| word.class != Class::Light && parts.contains(&word.part)).collect())
    }

    /// All that it states, without what it puts aside.
    pub fn stated(&self) -> Words<'_> {
        self.part(&[Part::Heading, Part::Topic, Part::Value, Part::Context])
    }

    /// What it states, less its days and amounts.
    pub fn matter(&self) -> Words<'_> {
        self.stated().that(|word| !word.is_amount())
    }

    pub fn amounts(&self) -> Words<'_> {
        self.stated().that(Word::is_amount)
    }

    /// What it gives a value to: "the orders database".
    pub fn slot(&self) -> Words<'_> {
        self.matter().that(|word| word.part != Part::Value || word.class == Class::Slot)
    }

    pub fn value(&self) -> Words<'_> {
        self.part(&[Part::Value]).that(|word| word.class != Class::Slot && !word.is_day())
    }

    /// What its verb bears on. Chinese may put that first: 咖啡戒了.
    pub fn object(&self) -> Words<'_> {
        let matter = self.matter();
        let part = |part| matter.that(|word| word.part == part);
        part(Part::Value).or(part(Part::Topic)).or(part(Part::Context)).or(part(Part::Heading))
    }

    /// The work that it plans or reports, with its verb.
    pub fn task(&self) -> Words<'_> {
        self.part(&[Part::Heading, Part::Topic, Part::Verb, Part::Value, Part::Context]).that(|word| !word.is_amount())
    }

    pub fn stage(&self) -> Option<&Word> {
        self.words.iter().rfind(|word| word.is_stage())
    }

    /// Whether its slot is a thing with one value at a time.
    pub fn is_single_valued(&self) -> bool {
        self.slot().any(|word| {
            word.class == Class::Slot && word.is_head && !(word.part == Part::Value && self.verb == Verb::Is)
        }) || self.stated().any(|word| word.family().is_some() && word.marks.has(Mark::Sole))
    }
}
