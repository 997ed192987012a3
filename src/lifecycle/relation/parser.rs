//! Parts a row of tokens into clauses. It knows word order and nothing else, and is the same for both languages.

use std::mem::take;

use super::{
    clause::Clause,
    lexicon::{Class, Mark, Marks, Role, Sort, Verb},
    tokens::Token,
    words::{Part, Word},
};

/// Said anywhere, these colour the clauses after them too.
const CARRIED: [Mark; 5] = [Mark::Change, Mark::Correction, Mark::Lasting, Mark::Musing, Mark::Once];

#[derive(Default)]
struct Parser {
    clauses: Vec<Clause>,
    clause: Clause,
    /// Where the next word goes.
    part: Part,
    item: u8,
    /// A verb such as "moved" awaits its "to".
    changing: bool,
    /// Words that stand before a colon or a comma, and belong to all that follows.
    heading: Vec<Word>,
}

pub fn parse(tokens: &[Token]) -> Vec<Clause> {
    let mut parser = Parser::default();
    let mut index = 0;
    while index < tokens.len() {
        if tokens[index].meaning.role == Role::Aside && (index > 0 || tokens[index].meaning.marks.has(Mark::Comment)) {
            index += phrase(&tokens[index..]).len();
        } else {
            parser.read(&tokens[..index], tokens[index], &tokens[index + 1..]);
            index += 1;
        }
    }
    parser.close();
    if parser.clauses.is_empty() {
        parser.clauses.push(Clause { words: parser.heading, ..parser.clause });
    }
    parser.clauses
}

/// The tokens up to the next break.
fn phrase(tokens: &[Token]) -> &[Token] {
    tokens.split(|token| token.meaning.role == Role::Break).next().unwrap_or_default()
}

fn is_noun(token: &Token) -> bool {
    matches!(token.meaning.role, Role::Noun(_))
}

impl Parser {
    fn read(&mut self, before: &[Token], token: Token, after: &[Token]) {
        let (role, marks) = (token.meaning.role, token.meaning.marks);
        if self.starts_clause(token, phrase(after)) {
            self.close();
        }
        // "Have not finished" and "need to cancel" say the opposite of their last word.
        let is_unreal = self.clause.negated && self.clause.holds() || self.clause.has(Mark::Plan);
        let is_void =
            is_unreal && self.clause.holds() && (role == Role::Ends || marks.has_any(&[Mark::Done, Mark::Ended]));
        if marks.has(Mark::Ongoing) && role == Role::Filler {
            self.part = Part::Value;
        }
        self.mark(if is_void { marks.without(&[Mark::Done, Mark::Ended]) } else { marks });
        match role {
            Role::Noun(class) => self.noun(before, token, class, after),
            Role::Verb(verb) => self.verb(token, verb),
            Role::Not => self.clause.negated ^= true,
            Role::Ends if is_void => self.push(token, Class::Plain, Part::Verb),
            Role::Ends => {
                self.clause.marks.add(Mark::Ended);
                self.part = Part::Value;
            }
            Role::Changes => self.changes(token, phrase(after)),
            Role::To if self.changing || self.part == Part::Former => self.verb(token, Verb::Becomes),
            Role::From
                if self.changing || phrase(after).iter().any(|next| next.meaning.role == Role::Verb(Verb::Becomes)) =>
            {
                self.part = Part::Former;
            }
            Role::Instead => {
                self.clause.marks.add(Mark::Change);
                self.part = Part::Former;
            }
            Role::Over if self.clause.verb == Verb::Likes => self.part = Part::Lesser,
            Role::Preposition | Role::From | Role::To | Role::Over if !self.awaits_value() => self.part = Part::Context,
            Role::And => self.item = self.item.saturating_add(1),
            Role::Colon if self.clause.verb == Verb::None => self.lift_heading(),
            Role::Break | Role::Colon if !(self.awaits_value() && phrase(after).iter().all(is_noun)) => self.close(),
            _ => {}
        }
    }

    fn mark(&mut self, marks: Marks) {
        let is_opening = self.clause.words.is_empty() && self.clause.verb == Verb::None && !self.clause.has(Mark::Mine);
        self.clause.marks |= if is_opening { marks } else { marks.without(&[Mark::Comment]) };
    }

    fn awaits_value(&self) -> bool {
        self.part == Part::Value && !self.has(Part::Value) && self.clause.verb != Verb::None
    }

    fn has(&self, part: Part) -> bool {
        self.clause.words.iter().any(|word| word.part == part)
    }

    /// Where a new claim begins with no punctuation before it.
    fn starts_clause(&self, token: Token, rest: &[Token]) -> bool {
        let is_verb = |token: &Token| matches!(token.meaning.role, Role::Verb(_) | Role::Ends | Role::Changes);
        let is_whole = self.has(Part::Value) && self.part != Part::Former;
        let is_firm = !self.clause.holds() && !self.clause.value().is_empty()
            || matches!(self.clause.verb, Verb::Uses | Verb::Likes | Verb::Becomes);
        let turns = token.meaning.marks.has_any(&[Mark::Now, Mark::Ongoing]);
        match token.meaning.role {
            Role::And => rest.iter().any(is_verb) && (is_whole || !self.clause.holds() || self.clause.has(Mark::Done)),
            Role::Verb(Verb::Becomes) if !self.clause.holds() => true,
            Role::Verb(Verb::Is) if !self.clause.holds() => false,
            Role::Verb(_) | Role::Changes => is_whole && is_firm,
            Role::Not => is_whole && self.clause.verb != Verb::Does && rest.iter().any(is_noun),
            Role::Filler if turns => {
                (is_whole && rest.iter().any(is_verb) || self.clause.has(Mark::Done) && !self.clause.words.is_empty())
                    && rest.iter().any(is_noun)
            }
            _ => false,
        }
    }

    fn verb(&mut self, token: Token, verb: Verb) {
        if verb == Verb::Does && self.clause.verb == Verb::Is && self.has(Part::Value) && !self.clause.slot().is_empty()
        {
            return self.push(token, Class::Plain, self.part);
        }
        // What seemed a value was the start of a longer subject: 在YAML里用空格.
        self.clause.words.iter_mut().filter(|word| word.part == Part::Value).for_each(|word| word.part = Part::Topic);
        if verb == Verb::Does {
            self.push(token, Class::Plain, Part::Verb);
        }
        self.clause.verb = match (self.clause.verb, verb) {
            (Verb::Likes | Verb::Becomes, Verb::Does | Verb::Uses | Verb::Is) => self.clause.verb,
            (_, Verb::Dislikes) => Verb::Likes,
            _ => verb,
        };
        self.clause.negated ^= verb == Verb::Dislikes;
        if verb == Verb::Becomes {
            self.clause.marks.add(Mark::Change);
        }
        (self.part, self.changing, self.item) = (Part::Value, false, 0);
    }

    fn changes(&mut self, token: Token, rest: &[Token]) {
        let names_value = |next: &Token| matches!(next.meaning.role, Role::Noun(Class::Quantity(_) | Class::Choice(_)));
        self.push(token, Class::Plain, Part::Verb);
        if rest.iter().any(|next| next.meaning.role == Role::To) {
            (self.changing, self.part) = (true, Part::Topic);
        } else if rest.first().is_some_and(names_value) {
            self.verb(token, Verb::Becomes);
        } else if !rest.iter().any(is_noun) {
            self.clause.marks.add(Mark::Change);
        }
    }

    fn noun(&mut self, before: &[Token], token: Token, class: Class, after: &[Token]) {
        let character =
            |token: Option<&Token>| token.filter(|token| token.is_character).map_or(0, |token| token.meaning.id);
        let names =
            |token: &Token| matches!(token.meaning.role, Role::Noun(Class::Plain | Class::Light | Class::Person));
        let goes_on =
            |next: &Token| matches!(next.meaning.role, Role::Noun(Class::Plain | Class::Slot | Class::Choice(_)));
        self.push(token, class, self.part);
        let Some(word) = self.clause.words.last_mut() else { return };
        word.neighbours = token.is_character.then(|| [character(before.last()), character(after.first())]);
        word.is_head = word.family().is_some() || !after.first().is_some_and(goes_on);
        word.is_label = class == Class::Quantity(Sort::Number)
            && before.last().is_some_and(names)
            && !after.first().is_some_and(|next| goes_on(next) && self.part != Part::Topic);
    }

    fn push(&mut self, token: Token, class: Class, part: Part) {
        let Token { meaning, is_name, .. } = token;
        let (id, marks, item) = (meaning.id, meaning.marks, self.item);
        self.clause.words.push(Word {
            id,
            class,
            marks,
            part,
            is_name,
            neighbours: None,
            is_head: true,
            is_label: false,
            item,
        });
    }

    fn lift_heading(&mut self) {
        let lifted = |word: Word| Word { part: Part::Heading, is_label: word.sort().is_some(), ..word };
        self.heading.extend(take(&mut self.clause.words).into_iter().map(lifted));
        (self.part, self.item) = (Part::Topic, 0);
    }

    fn close(&mut self) {
        let is_bare = self.clause.verb == Verb::None
            && self.clause.holds()
            && !self.clause.negated
            && !self.clause.marks.has_any(&[Mark::Done, Mark::Plan, Mark::Past, Mark::Ongoing]);
        // "For the blog, we use Hugo", "周会 改到周三".
        let is_setting = !self.has(Part::Topic)
            || self.clause.words.iter().any(|word| word.neighbours.is_some()) && !self.clause.has(Mark::Mine);
        if self.clauses.is_empty()
            && is_bare
            && is_setting
            && self.clause.amounts().is_empty()
            && !self.has(Part::Former)
        {
            return self.lift_heading();
        }
        let mut clause = take(&mut self.clause);
        (self.part, self.item, self.changing) = (Part::Topic, 0, false);
        self.clause.marks = clause.marks.only(&CARRIED);
        if clause.words.is_empty() && clause.verb == Verb::None && !clause.marks.has_any(&[Mark::Ended, Mark::Done]) {
            self.clause.marks |= clause.marks.only(&[Mark::Now, Mark::Hedge, Mark::Also]);
            return;
        }
        settle(&mut clause, is_bare && !self.heading.is_empty());
        if let Some(previous) = self.clauses.last_mut() {
            continue_from(previous, &mut clause);
        }
        if !clause.words.iter().any(|word| word.part == Part::Heading) {
            clause.words.splice(..0, self.heading.iter().copied());
        }
        self.clauses.push(clause);
    }
}

fn is_ordinal(sort: Sort) -> bool {
    matches!(sort, Sort::Number | Sort::Stage(_))
}

/// What can be told only once the whole clause is read.
fn settle(clause: &mut Clause, is_headed: bool) {
    let is_value = |word: &Word| word.is_amount() || word.family().is_some() || word.is_name;
    if is_headed && clause.stated().all(is_value) {
        clause.verb = Verb::Is;
        clause.words.iter_mut().for_each(|word| word.part = Part::Value);
    }
    // "Is on Heroku" is a choice, and "is on Friday" is not.
    if clause.verb == Verb::Uses
        && clause.part(&[Part::Value]).0.first().is_some_and(|first| first.sort() == Some(Sort::Day))
    {
        clause.verb = Verb::Is;
    }
    // "Postgres is our database".
    let (topic, value) = (clause.part(&[Part::Topic]), clause.part(&[Part::Value]));
    let is_reversed = clause.verb == Verb::Is
        && !topic.is_empty()
        && !topic.any(|word| word.class == Class::Slot)
        && value.0.last().is_some_and(|last| last.class == Class::Slot)
        && !value.any(is_value)
        && !clause.has(Mark::Vague);
    let is_dated_change = clause.is_change() && clause.verb != Verb::None;
    for word in &mut clause.words {
        match word.part {
            Part::Topic if is_reversed => word.part = Part::Value,
            Part::Value if is_reversed => word.part = Part::Topic,
            _ => {}
        }
    }
    // "Monday's class is at nine" is about that class alone, but a day before a change only says when it came.
    if let Some(verb) =
        clause.words.iter().position(|word| word.part == Part::Value).filter(|_| !clause.is_personal() && !is_reversed)
    {
        for word in clause.words[..verb].iter_mut().filter(|word| word.part != Part::Former) {
            word.is_label |= word.sort().is_some_and(|sort| is_ordinal(sort) || !is_dated_change);
        }
    }
    if clause.has(Mark::Still) {
        clause.marks = clause.marks.without(&[Mark::Now]);
    }
}

/// Fills in what a clause leaves to the one before: "…but now I love her", "不用Vue了，改用React".
fn continue_from(previous: &mut Clause, clause: &mut Clause) {
    let is_contrast = previous.negated != clause.negated && !previous.is_personal() && !clause.is_personal();
    if is_contrast && clause.negated && clause.verb == Verb::None && previous.verb != Verb::None {
        let former = take(&mut clause.words)
            .into_iter()
            .map(|word| Word { part: if word.part == Part::Topic { Part::Former } else { word.part }, ..word });
        return previous.words.extend(former);
    }
    let own = clause.matter();
    let lacks_slot = !own.any(|word| word.part == Part::Topic) && clause.verb != Verb::Likes;
    let inherited = if own.is_empty() && clause.amounts().is_empty() {
        previous.matter()
    } else if lacks_slot
        && (clause.verb != Verb::None || clause.marks.has_any(&[Mark::Ongoing, Mark::Ended]) || own.is_empty())
    {
        // "The standup moved, it is at ten" has its slot where no verb parts it from a value.
        previous.slot().that(|word| word.part != Part::Context || !clause.stated().any(|own| own.part == Part::Context))
    } else {
        return;
    };
    let inherited: Vec<Word> = inherited.0.into_iter().copied().collect();
    if is_contrast && previous.negated || !previous.holds() && clause.holds() && clause.verb == previous.verb {
        clause.marks.add(Mark::Now);
    }
    clause.marks = clause.marks.without(&[Mark::Comment]);
    clause.words.splice(..0, inherited);
}
