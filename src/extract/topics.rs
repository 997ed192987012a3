//! Whose a statement is, which aspect it concerns, and its domain.

use std::ops::Range;

use super::{
    frames::LONGEST_SENTENCE,
    plain::{Plain, group, marked, matches, tidy, words},
};
use crate::text::{is_han, rules::TOPICS};

const LONGEST_TOPIC: usize = 7;

#[derive(Debug, Clone)]
pub struct Subject {
    /// "Larkspur", which stays the same whether it is called an app or a project.
    pub name: String,
    /// "Larkspur app", as it was said.
    pub phrase: String,
    is_person: bool,
}

#[derive(Debug, Clone, Default)]
pub struct About {
    pub subject: Option<Subject>,
    pub topic: Option<String>,
}

impl Subject {
    /// The product, project, client or course that a sentence names.
    pub fn work(plain: &Plain) -> Option<Self> {
        matches(&TOPICS, "work", &plain.text).find_map(|(_, found)| {
            let range = marked(&found);
            let range = after_padding(&plain.text, range)?;
            let phrase = tidy(plain.original(range.clone()));
            let sort = group(&TOPICS, "sort", &plain.text[range.clone()]);
            let name = sort.map(|sort| tidy(plain.original(range.start..range.start + sort.start)));
            if name.as_ref().is_some_and(|name| name.is_empty() || Plain::of(name).is(&TOPICS, "generic")) {
                return None;
            }
            let name = name.filter(|name| name.starts_with(char::is_uppercase)).unwrap_or_else(|| phrase.clone());
            Some(Self { name, phrase, is_person: false })
        })
    }

    fn person(plain: &Plain) -> Option<Self> {
        let name = tidy(plain.capture(&TOPICS, "person")?);
        Some(Self { phrase: name.clone(), name, is_person: true })
    }

    /// Two speakers can each have a sister, but they share a project.
    pub fn of_speaker(speaker: &str, named: Option<Self>) -> Self {
        let name = match named {
            Some(work) if !work.is_person => return work,
            Some(person) => {
                format!("{speaker}{}{}", if person.name.contains(is_han) { "的" } else { "'s " }, person.name)
            }
            None => speaker.to_owned(),
        };
        Self { phrase: name.clone(), name, is_person: true }
    }
}

impl About {
    pub fn of(plain: &Plain) -> Self {
        let mut about = Self { subject: Subject::work(plain).or_else(|| Subject::person(plain)), topic: None };
        let aspect = matches(&TOPICS, "aspect", &plain.text).next().map(|(rule, _)| rule.name.to_owned());
        // Where somebody unnamed lives must not replace where the user does.
        let has_owner = about.subject.as_ref().is_some_and(|subject| subject.is_person) || plain.is(&TOPICS, "own");
        about.topic = aspect.filter(|_| has_owner).or_else(|| {
            let phrases = matches(&TOPICS, "topic", &plain.text)
                .filter_map(|(_, found)| after_padding(&plain.text, marked(&found)));
            let mut topics = phrases.map(|range| about.without_subject(plain.original(range)));
            topics.find(|topic| {
                (1..=LONGEST_TOPIC).contains(&words(topic))
                    && !Plain::of(topic).is(&TOPICS, "no topic")
                    && about.subject.as_ref().is_none_or(|subject| *topic != subject.phrase)
            })
        });
        about
    }

    /// "后台系统的前端" is the topic "前端" of the subject "后台系统".
    pub fn without_subject(&self, phrase: &str) -> String {
        let rest = self.subject.as_ref().and_then(|subject| phrase.split_once(&subject.phrase)).map(|(_, rest)| rest);
        let rest = rest.map(|rest| rest.trim_start_matches(['的', '\'', '’']).trim_start_matches("s "));
        tidy(rest.filter(|rest| words(rest) > 0).unwrap_or(phrase))
    }

    pub fn heading(&self) -> Option<String> {
        let parts: Vec<&str> =
            self.subject.iter().map(|subject| &*subject.phrase).chain(self.topic.as_deref()).collect();
        let separator = if parts.iter().all(|part| part.contains(is_han)) { "" } else { " " };
        (!parts.is_empty()).then(|| parts.join(separator))
    }
}

/// A noun phrase without the articles, pronouns and verbs that a pattern swept up in front of it.
fn after_padding(text: &str, range: Range<usize>) -> Option<Range<usize>> {
    let start = range.start + group(&TOPICS, "padding", &text[range.clone()]).map_or(0, |padding| padding.end);
    (start < range.end).then_some(start..range.end)
}

/// A coarse domain (work, study or life), then any finer ones. The title speaks only when the text does not.
pub fn tags(text: &str, title: Option<&str>) -> Vec<String> {
    let found = [Some(text), title].into_iter().flatten().map(fields).find(|fields| !fields.is_empty());
    let fields = found.unwrap_or_else(|| vec!["life"]);
    let domain = fields[0].split('/').next();
    let mut tags: Vec<String> = Vec::new();
    for tag in domain.into_iter().chain(fields.iter().filter_map(|field| field.split('/').nth(1))) {
        if !tags.iter().any(|known| known == tag) {
            tags.push(tag.to_owned());
        }
    }
    tags
}

pub fn share_a_field(one: &str, other: &str) -> bool {
    let others = fields(other);
    fields(one).iter().any(|field| others.contains(field))
}

fn fields(text: &str) -> Vec<&'static str> {
    let plain = Plain::of(&text[..text.floor_char_boundary(LONGEST_SENTENCE)]);
    let fields = TOPICS.applicable(&plain.text).filter(|rule| rule.label == "field");
    fields.filter(|rule| rule.regex().is_match(&plain.text)).map(|rule| rule.name).collect()
}
