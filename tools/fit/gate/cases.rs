//! The prompts that the gate is fitted on, each with the memories that it needs.

use std::ops::Range;

use aforesaid::{
    embed::{Model, PROMPT_TOKENS},
    recall::{Appeal, Prompt},
    record::Kind,
    text::{
        Language,
        sentences::{is_question, split},
    },
};
use anyhow::Result;
use fastrand::Rng;

use super::{
    FOLDS,
    personas::{Asked, Loose, Persona, Sentence, Wants},
};

/// One in this many of a persona's prompts is also asked amid chatter, and together with another.
const VARIED: usize = 5;
const LONGEST_CHATTER: usize = 110;

/// A prompt, with places in the pool.
pub struct Case {
    pub prompt: Prompt,
    pub vector: Vec<f32>,
    /// Empty if it needs nothing.
    pub wants: Vec<Wants>,
    /// Whether it takes up earlier work, where that is known.
    pub resumes: Option<bool>,
    /// A persona's prompts share a fold.
    pub fold: usize,
    /// The memories whose bearing on it is known.
    pub own: Range<usize>,
    pub needs: Vec<usize>,
    pub may: Vec<usize>,
}

pub struct Cases<'a> {
    model: &'a dyn Model,
    pub memories: Vec<(&'a str, Kind)>,
    /// Each persona's memories.
    pub stores: Vec<Range<usize>>,
    pub all: Vec<Case>,
}

impl<'a> Cases<'a> {
    pub fn new(model: &'a dyn Model, personas: &'a [Persona], loose: &[Loose], sentences: &[Sentence]) -> Result<Self> {
        let mut cases = Self { model, memories: Vec::new(), stores: Vec::new(), all: Vec::new() };
        let idle = || sentences.iter().filter(|line| line.label == "none").map(|line| &*line.text);
        let is_chatter = |text: &&str| text.len() <= LONGEST_CHATTER && !text.contains('\n');
        let chatter: Vec<&str> = idle().filter(is_chatter).collect();
        for (number, persona) in personas.iter().enumerate() {
            let own = cases.memories.len()..cases.memories.len() + persona.memories.len();
            cases.memories.extend(persona.memories.iter().map(|note| (&*note.text, note.kind)));
            cases.stores.push(own);
            let varied = varied(&persona.prompts, &chatter, &mut Rng::with_seed(number as u64));
            for (place, asked) in persona.prompts.iter().chain(&varied).enumerate() {
                let case = cases.add_asked(persona, number, asked)?;
                // Length alone must not pass for taking up work.
                let is_simple = place >= persona.prompts.len() || split(&asked.text).len() == 1;
                case.resumes = (is_simple && !case.wants.contains(&Wants::Affairs)).then_some(false);
            }
        }
        let mut random = Rng::with_seed(0);
        for (number, Loose { text, wants, resumes }) in loose.iter().enumerate() {
            // Anybody's store may hold a taste that helps, but not the answer to a question on a stranger's affairs.
            let own = if *wants == Wants::Tastes { 0..0 } else { cases.any_store(&mut random) };
            let wants = Vec::from_iter(Some(*wants).filter(|wants| *wants != Wants::Nothing));
            let is_known = *resumes || !wants.contains(&Wants::Affairs);
            cases.add(Prompt::read(text), wants, number, own)?.resumes = is_known.then_some(*resumes);
        }
        // Chatter, pastes and one-off requests from the extraction sets stand for the untidy side of real prompts.
        let untidy = idle().step_by(3).map(Prompt::read).filter(|prompt| !prompt.is_about_the_writer());
        for (number, prompt) in untidy.enumerate() {
            cases.add(prompt, Vec::new(), number, cases.any_store(&mut random))?;
        }
        Ok(cases)
    }

    pub fn any_store(&self, random: &mut Rng) -> Range<usize> {
        self.stores[random.u32(..self.stores.len() as u32) as usize].clone()
    }

    fn add_asked(&mut self, persona: &Persona, number: usize, asked: &Asked) -> Result<&mut Case> {
        let own = self.stores[number].clone();
        let places = |ids: &[String]| {
            let named = own.clone().zip(&persona.memories).filter(|(_, note)| ids.contains(&note.id));
            Vec::from_iter(named.map(|(place, _)| place))
        };
        let (needs, mut may) = (places(&asked.needs), places(&asked.may));
        may.retain(|place| !needs.contains(place));
        let sort =
            |&place: &usize| if Appeal::is_taste(self.memories[place].1) { Wants::Tastes } else { Wants::Affairs };
        let wants = needs.iter().map(sort).collect();
        let case = self.add(Prompt::read(&asked.text).after(&asked.recent), wants, number, own)?;
        (case.needs, case.may) = (needs, may);
        Ok(case)
    }

    fn add(&mut self, prompt: Prompt, wants: Vec<Wants>, number: usize, own: Range<usize>) -> Result<&mut Case> {
        let vector = self.model.embed(&[&prompt.query], PROMPT_TOKENS)?.remove(0);
        Ok(self.all.push_mut(Case {
            prompt,
            vector,
            wants,
            resumes: None,
            fold: number % FOLDS,
            own,
            needs: Vec::new(),
            may: Vec::new(),
        }))
    }
}

/// People wrap a question in small talk, and ask two things at once.
fn varied(prompts: &[Asked], chatter: &[&str], random: &mut Rng) -> Vec<Asked> {
    let plain: Vec<&Asked> =
        prompts.iter().filter(|asked| asked.recent.is_empty() && !asked.text.contains('\n')).collect();
    let mut varied = Vec::new();
    for &asked in plain.iter().step_by(VARIED) {
        let language = Language::of(&asked.text);
        let question =
            |text: &str| if text.ends_with(['.', '。']) { text.to_owned() } else { ended(text, ["?", "？"]) };
        let chatter: Vec<_> = chatter.iter().filter(|text| Language::of(text) == language).collect();
        let mut parts: Vec<String> =
            (0..random.u32(2..6)).filter_map(|_| Some(ended(random.choice(&chatter)?, [".", "。"]))).collect();
        parts.insert(parts.len() - usize::from(random.u32(..4) == 0), question(&asked.text));
        varied.push(Asked { text: parts.concat(), ..asked.clone() });

        let fits = |other: &&&Asked| {
            Language::of(&other.text) == language && !other.needs.is_empty() && other.needs != asked.needs
        };
        let others: Vec<_> = plain.iter().filter(fits).collect();
        if let Some(other) = random.choice(others).filter(|_| !asked.needs.is_empty()) {
            varied.push(Asked {
                text: question(&other.text) + &question(&asked.text),
                recent: Vec::new(),
                needs: [&*asked.needs, &other.needs].concat(),
                may: [&*asked.may, &other.may].concat(),
            });
        }
    }
    varied
}

/// With the English or the Chinese mark, unless it has one.
fn ended(text: &str, [english, chinese]: [&str; 2]) -> String {
    let has_mark = is_question(text) || text.ends_with(['.', '!', '。', '！']);
    match Language::of(text) {
        Language::English => format!("{text}{} ", if has_mark { "" } else { english }),
        Language::Chinese => format!("{text}{}", if has_mark { "" } else { chinese }),
    }
}
