use std::fmt;

/// Figures of the quick run that miss their targets today. They are still shown as missed,
/// and the run fails if one gets worse than its limit.
const LIMITS: [(&str, f64); 12] = [
    ("cases, behaviour: junk, secret, feedback-loop pass", 0.86),
    ("cases, behaviour: extract give an active memory", 0.7),
    ("cases, reported: supersede, keep-both pass", 0.66),
    ("cases, reported: recall pass", 0.62),
    ("cases, reported: extract give an active memory", 0.7),
    ("pairs: changes retired", 0.31),
    ("pairs: others retired or merged", 0.04),
    ("changes-zh: stored targets retired", 0.73),
    ("recall, personas: items that help", 0.19),
    ("recall, personas, by keyword alone: items that help", 0.38),
    ("recall, personas, 3 memories: unanswerable prompts with a block", 0.33),
    ("recall, personas, another's store: personal prompts with a block", 0.26),
];

/// One figure, with its target if it has one.
pub struct Score {
    name: String,
    value: f64,
    target: Option<Target>,
    pub errors: Vec<String>,
}

enum Target {
    AtLeast(f64),
    AtMost(f64),
}

impl Score {
    pub fn new(name: impl Into<String>, value: f64) -> Self {
        Self { name: name.into(), value, target: None, errors: Vec::new() }
    }

    pub fn share(name: impl fmt::Display, count: usize, of: usize) -> Self {
        Self::new(format!("{name} ({count} of {of})"), count as f64 / of as f64)
    }

    pub fn at_least(self, target: f64) -> Self {
        Self { target: Some(Target::AtLeast(target)), ..self }
    }

    pub fn at_most(self, target: f64) -> Self {
        Self { target: Some(Target::AtMost(target)), ..self }
    }

    pub fn with_errors(self, errors: Vec<String>) -> Self {
        Self { errors, ..self }
    }

    /// Whether it meets its target or, failing that, is no worse than it is known to be.
    pub fn holds(&self) -> bool {
        let is_within = |limit: f64| match self.target {
            Some(Target::AtMost(_)) => self.value <= limit,
            _ => self.value >= limit,
        };
        self.is_met() || LIMITS.iter().any(|&(name, limit)| self.name.starts_with(name) && is_within(limit))
    }

    fn is_met(&self) -> bool {
        match self.target {
            Some(Target::AtLeast(target)) => self.value >= target,
            Some(Target::AtMost(target)) => self.value <= target,
            None => true,
        }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let target = match self.target {
            Some(Target::AtLeast(target)) => format!("at least {target:.3}"),
            Some(Target::AtMost(target)) => format!("at most {target:.3}"),
            None => String::new(),
        };
        let verdict = if self.is_met() { "" } else { "  MISSED" };
        write!(formatter, "{}", format!("{:<80} {:>8.3}  {target}{verdict}", self.name, self.value).trim_end())
    }
}
