//! Parts a row of tokens into clauses. It knows word order and nothing else, and is the same for both languages.

use std::mem::take;

use super::{
    clause::Clause,
    completion,
    lexicon::{Class, Mark, Marks, Role, Sort, Verb, id_of},
    tokens::Token,
    words::{Part, Word},
};

/// Once said, these colour the clauses after them too.
const CARRIED: [Mark; 4] = [Mark::Change, Mark::Correction, Mark::Lasting, Mark::Once];

#[derive(Default)]
struct Parser {
    clauses: Vec<Clause>,
    clause: Clause,
    /// Where the next word goes.
    part: Part,
    item: u8,
    /// A verb such as "moved" awaits its "to".
    changing: bool,
    /// The rest of the clause is no claim: "speaking of…", "…to save money".
    skipping: bool,
    /// The clause before was an "if" or a suggestion.
    musing: bool,
    /// Words that stand before a colon or a comma, and belong to all that follows.
    heading: Vec<Word>,
}

/// A token in its row.
#[derive(Clone, Copy)]
struct Place<'a> {
    previous: Option<&'a Token>,
    token: Token,
    /// What follows, up to the next break.
    rest: &'a [Token],
}

pub fn parse(tokens: &[Token]) -> Vec<Clause> {
    let mut parser = Parser::default();
    for (index, &token) in tokens.iter().enumerate() {
        let rest = tokens[index + 1..].split(|next| next.role == Role::Break).next().unwrap_or_default();
        parser.read(Place { previous: tokens[..index].last(), token, rest });
    }
    parser.close();
    if parser.clauses.is_empty() {
        parser.clauses.push(Clause { words: parser.heading, ..parser.clause });
    }
    parser.clauses
}

impl Place<'_> {
    fn precedes(&self, test: impl Fn(&Token) -> bool) -> bool {
        self.rest.iter().any(test)
    }

    /// The next token that says anything.
    fn next(&self) -> Option<&Token> {
        self.rest.iter().find(|next| next.role != Role::Filler || next.marks.has(Mark::Plan))
    }
}

impl Parser {
    fn read(&mut self, place: Place) {
        let Token { role, marks, .. } = place.token;
        self.skipping &= role != Role::Break;
        if self.skipping {
            return;
        }
        if self.starts_clause(place) {
            self.close();
        }
        // "Have not finished" and "need to cancel" say the opposite of their last word.
        let is_unreal = self.clause.holds() && (self.clause.negated || self.clause.has(Mark::Plan));
        self.mark(if is_unreal { marks.without(&[Mark::Done, Mark::Ended]) } else { marks });
        match role {
            // A new manager replaces the old one. A new project does not.
            Role::Noun(_)
                if place.token.id == id_of("new")
                    && place.rest.first().is_some_and(|next| next.role == Role::Noun(Class::Slot)) =>
            {
                self.clause.marks.add(Mark::Change);
            }
            Role::Noun(class) => self.noun(place, class),
            // This "is" only helps: "I am trying to", "I am writing".
            Role::Verb(Verb::Is) if place.next().is_some_and(|next| next.marks.has(Mark::Plan)) => {}
            Role::Verb(Verb::Is) if place.next().is_some_and(|next| next.is_noun() && next.marks.has(Mark::Gerund)) => {
                self.clause.marks.add(Mark::Ongoing);
                self.part = Part::Value;
            }
            Role::Verb(verb) => {
                self.clause.marks.add_if(Mark::Ongoing, self.clause.verb == Verb::Is && marks.has(Mark::Gerund));
                self.verb(place, verb);
            }
            Role::Filler if marks.has(Mark::Ongoing) => self.part = Part::Value,
            Role::Not => self.clause.negated ^= true,
            // "…more than the jazz I used to love".
            Role::Ends if matches!(self.part, Part::Former | Part::Lesser) => self.skipping = true,
            Role::Ends if is_unreal => self.noun(place, Class::Plain),
            Role::Ends => {
                self.clause.marks.add(Mark::Ended);
                self.part = Part::Value;
            }
            Role::Changes => self.changes(place),
            Role::To if self.changing || self.part == Part::Former => self.verb(place, Verb::Becomes),
            Role::To if self.begins_purpose(place) => self.skipping = true,
            Role::From if self.changing || place.precedes(|next| next.role == Role::Verb(Verb::Becomes)) => {
                self.part = Part::Former;
            }
            Role::Instead => self.part = Part::Former,
            Role::Over if self.clause.verb == Verb::Likes => self.part = Part::Lesser,
            Role::Preposition | Role::From | Role::To | Role::Over if !self.awaits_value() => self.part = Part::Context,
            Role::And => self.item = self.item.saturating_add(1),
            Role::Aside => self.skipping = true,
            Role::Colon if self.clause.verb == Verb::None => self.lift_heading(),
            Role::Break | Role::Colon if !self.goes_on(place) => self.close_at(marks),
            _ => {}
        }
    }

    fn mark(&mut self, marks: Marks) {
        let is_opening = self.clause.words.is_empty() && self.clause.verb == Verb::None && !self.clause.has(Mark::Mine);
        self.clause.marks |= if is_opening { marks } else { marks.without(&[Mark::Comment, Mark::Reason]) };
    }

    fn has(&self, part: Part) -> bool {
        self.clause.words.iter().any(|word| word.part == part)
    }

    fn awaits_value(&self) -> bool {
        self.part == Part::Value && !self.has(Part::Value) && self.clause.verb != Verb::None
    }

    /// "Under $50 a week to save money".
    fn begins_purpose(&self, place: Place) -> bool {
        let is_verb = |next: &Token| matches!(next.role, Role::Noun(Class::Plain) | Role::Verb(_)) && !next.is_name;
        !self.clause.amounts().is_empty() && place.next().is_some_and(is_verb)
    }

    /// A comma that parts nothing: "改到 周三", "Postgres, instead of MySQL", "jazz, like Miles Davis".
    fn goes_on(&self, place: Place) -> bool {
        let is_tail = |next: &Token| {
            matches!(next.role, Role::Over | Role::Instead) && self.clause.verb != Verb::None
                || next.marks.has(Mark::Example) && self.clause.verb == Verb::Likes
        };
        self.awaits_value() && place.rest.iter().all(Token::is_noun) || place.rest.first().is_some_and(is_tail)
    }

    /// Where a new claim begins with no punctuation before it.
    fn starts_clause(&self, place: Place) -> bool {
        let (clause, token) = (&self.clause, place.token);
        let is_whole = !clause.part(&[Part::Value]).is_empty() && self.part != Part::Former;
        let is_over = !clause.holds() || clause.has(Mark::Done) && !clause.words.is_empty();
        let is_firm = !clause.holds() || matches!(clause.verb, Verb::Uses | Verb::Likes | Verb::Becomes);
        let has_own_verb =
            place.precedes(Token::is_verb) || place.rest.iter().take(2).any(|next| next.marks.has(Mark::Comment));
        match token.role {
            Role::And => has_own_verb && (is_whole || is_over),
            Role::Verb(Verb::Becomes) if !clause.holds() => true,
            Role::Verb(Verb::Is) if !clause.holds() => false,
            Role::Verb(Verb::Does) if clause.verb == Verb::Uses => false,
            Role::Verb(_) => is_whole && is_firm && !token.marks.has(Mark::Example),
            Role::Changes => is_whole && is_firm && place.precedes(Token::is_noun),
            Role::Not => is_whole && clause.verb != Verb::Does && place.precedes(Token::is_noun),
            Role::Filler if token.marks.has_any(&[Mark::Now, Mark::Ongoing]) => {
                (is_whole && has_own_verb || is_over && clause.holds()) && place.precedes(Token::is_noun)
            }
            _ => false,
        }
    }

    fn verb(&mut self, place: Place, verb: Verb) {
        if self.has(Part::Value) && place.token.marks.has(Mark::Example) {
            (self.part, self.item) = (Part::Value, self.item.saturating_add(1));
            return;
        }
        if self.has(Part::Value)
            && verb == Verb::Does
            && !(self.clause.verb == Verb::Is && self.clause.slot().is_empty())
        {
            // What the value is for: 用五笔打字.
            self.part = if self.clause.verb == Verb::Uses { Part::Context } else { self.part };
            return self.push(place.token, Class::Plain, self.part);
        }
        // What seemed a value was the start of a longer subject: 在YAML里用空格.
        self.clause.words.iter_mut().filter(|word| word.part == Part::Value).for_each(|word| word.part = Part::Topic);
        if verb == Verb::Does {
            self.push(place.token, Class::Plain, Part::Verb);
        }
        self.clause.verb = match (self.clause.verb, verb) {
            (Verb::Likes | Verb::Becomes, Verb::Does | Verb::Uses | Verb::Is) => self.clause.verb,
            (_, Verb::Dislikes) => Verb::Likes,
            _ => verb,
        };
        self.clause.negated ^= verb == Verb::Dislikes;
        self.clause.marks.add_if(Mark::Change, verb == Verb::Becomes);
        (self.part, self.changing, self.item) = (Part::Value, false, 0);
    }

    /// "Moved the call to noon" and 改周三 are changes, but "update the slides" is a task like any other.
    fn changes(&mut self, place: Place) {
        let is_value = |next: &Token| matches!(next.role, Role::Noun(Class::Quantity(_) | Class::Choice(_)));
        let leads_to_value = place.token.marks.has(Mark::Direct) && !self.clause.has(Mark::Plan);
        let object = place.rest.split(|next| matches!(next.role, Role::To | Role::From)).next().unwrap_or_default();
        if place.precedes(|next| next.role == Role::To)
            && place.previous.is_none_or(|previous| previous.role != Role::To)
        {
            if object.iter().any(Token::is_noun) {
                // Whoever made the change is not what changed.
                self.clause.words.retain(|word| word.part != Part::Topic || word.is_name);
            }
            self.push(place.token, Class::Plain, Part::Verb);
            (self.changing, self.part) = (true, Part::Topic);
        } else if place
            .rest
            .first()
            .is_some_and(|next| is_value(next) || leads_to_value && (next.is_noun() || next.is_verb()))
        {
            self.push(place.token, Class::Plain, Part::Verb);
            self.verb(place, Verb::Becomes);
        } else if place.precedes(Token::is_noun) || self.clause.is_personal() {
            self.noun(place, Class::Plain);
        } else {
            self.push(place.token, Class::Plain, Part::Verb);
            self.clause.marks.add_if(Mark::Change, !self.clause.has(Mark::Plan));
        }
    }

    fn noun(&mut self, place: Place, class: Class) {
        let Place { previous, token, rest } = place;
        let next = rest.first();
        // In 用Notion记笔记 the value ends where Chinese resumes.
        if self.clause.verb == Verb::Uses && token.is_character && previous.is_some_and(|word| word.is_name) {
            self.part = Part::Context;
        }
        let character = |token: Option<&Token>| token.filter(|token| token.is_character).map_or(0, |token| token.id);
        let goes_on =
            next.is_some_and(|next| matches!(next.role, Role::Noun(Class::Plain | Class::Slot | Class::Choice(_))));
        let is_numbered = |word: &Token| {
            matches!(word.role, Role::Noun(Class::Plain | Class::Light | Class::Person))
                && (!word.is_character || next.is_some())
        };
        // "I walk 8,000 steps" counts, where "server 7 handles mail" names.
        let follows_verb = self.clause.words.len() == 1 && self.clause.marks.has_any(&[Mark::Mine, Mark::Plan]);
        let counts_something = goes_on && (self.part != Part::Topic || follows_verb);
        self.clause.words.push(Word {
            neighbours: token.is_character.then(|| [character(previous), character(next)]),
            is_head: matches!(class, Class::Choice(_)) || !goes_on,
            is_label: class == Class::Quantity(Sort::Number) && previous.is_some_and(is_numbered) && !counts_something,
            ..self.word(token, class, self.part)
        });
    }

    fn push(&mut self, token: Token, class: Class, part: Part) {
        self.clause.words.push(self.word(token, class, part));
    }

    fn word(&self, Token { id, marks, is_name, .. }: Token, class: Class, part: Part) -> Word {
        Word { id, class, marks, part, is_name, neighbours: None, is_head: true, is_label: false, item: self.item }
    }

    fn lift_heading(&mut self) {
        let lifted = |word: Word| Word { part: Part::Heading, is_label: word.sort().is_some(), ..word };
        self.heading.extend(take(&mut self.clause.words).into_iter().map(lifted));
        (self.part, self.item) = (Part::Topic, 0);
    }

    /// On either side of "because" or "so", neither clause is a fact of its own.
    fn close_at(&mut self, conjunction: Marks) {
        self.close();
        let reason = conjunction.only(&[Mark::Reason]);
        self.clause.marks |= reason;
        self.clauses.last_mut().into_iter().for_each(|last| last.marks |= reason);
    }

    fn close(&mut self) {
        let has_happened = self.clause.has(Mark::Past) && self.clause.verb == Verb::Becomes;
        self.clause.marks.add_if(Mark::Musing, self.musing && !has_happened);
        self.musing = self.clause.has(Mark::Musing);
        if self.clauses.is_empty() && self.clause.sets_the_scene() {
            return self.lift_heading();
        }
        let mut clause = take(&mut self.clause);
        (self.part, self.item, self.changing) = (Part::Topic, 0, false);
        self.clause.marks = clause.marks.only(&CARRIED);
        if clause.words.is_empty() && clause.verb == Verb::None && !clause.marks.has_any(&[Mark::Ended, Mark::Done]) {
            self.clause.marks |= clause.marks.only(&[Mark::Now, Mark::Hedge, Mark::Also, Mark::Reason]);
            return;
        }
        completion::complete(&mut clause, &mut self.clauses, &self.heading);
        self.clauses.push(clause);
    }
}
