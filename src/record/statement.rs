use super::{Id, Time, shared};

shared! {
    #[derive(Copy, Eq, Hash, PartialOrd, Ord)]
    pub enum Kind {
        Decision,
        Constraint,
        Preference,
        /// About the user or the work.
        Fact,
        Progress,
        Todo,
        /// Considered, not settled.
        Option,
    }

    /// Why a sentence was kept, which decides what its memory starts as.
    #[derive(Copy, Eq)]
    pub enum Trigger {
        /// "Remember: …" or `remember()`: active and confirmed.
        Request,
        /// Such a request about how to answer, which goes to core.
        StandingRequest,
        /// The user's own conclusion, or a proposal they accepted: active.
        Conclusion,
        /// Perhaps worth keeping: pending.
        Guess,
        /// Somebody else's word, such as a summary: pending, and it retires nothing until the user confirms it.
        Proposal,
        /// "Forget that I …": dismisses the memory meant, and is no memory itself.
        Retraction,
        /// A one-off wish about how to answer ("shorter", "用中文"): no memory until it is repeated across chats.
        Instruction,
    }

    /// A range of characters in a message's canonical text, which is the same on a page and in an export.
    #[derive(Copy, Eq, Hash, PartialOrd, Ord)]
    pub struct Span {
        pub start: u32,
        pub end: u32,
    }

    pub struct Source {
        /// The chat's id.
        pub conversation: String,
        /// The message's key.
        pub message: Id,
        pub span: Span,
    }

    /// One fact worth keeping, made to stand alone.
    pub struct Statement {
        /// `Id::of_statement(source.message, source.span)`.
        pub id: Id,
        pub source: Source,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub at: Option<Time>,
        /// The words as they were said.
        pub quote: String,
        pub text: String,
        pub kind: Kind,
        pub trigger: Trigger,
        /// Whose it is: a client, product, person or course.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub subject: Option<String>,
        /// Which aspect: "job queue", "后端选型".
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub topic: Option<String>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub tags: Vec<String>,
        /// The end of the day that a dated plan or event names.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub expires: Option<Time>,
        /// It belongs in a short profile of the user.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub about_me: bool,
        /// Its words are Claude's, which the user accepted.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub agreed: bool,
        /// A model saved it, so it never retires what the user said.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub by_assistant: bool,
        /// A later reading found it not worth a note.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub set_aside: bool,
        /// It was handed over by itself, and the reader is yet to give it a kind and a subject.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub unlabelled: bool,
    }
}

impl Kind {
    pub const ALL: [Self; 7] =
        [Self::Decision, Self::Constraint, Self::Preference, Self::Fact, Self::Progress, Self::Todo, Self::Option];

    /// Work under way, which goes stale within weeks.
    pub fn is_working(self) -> bool {
        matches!(self, Self::Progress | Self::Todo | Self::Option)
    }
}

impl Span {
    pub fn overlaps(self, other: Span) -> bool {
        self.start < other.end && other.start < self.end
    }

    /// How many characters are in both.
    pub fn shared_with(self, other: Span) -> u32 {
        self.end.min(other.end).saturating_sub(self.start.max(other.start))
    }

    pub fn length(self) -> u32 {
        self.end.saturating_sub(self.start)
    }
}

impl Source {
    /// Whether it overlaps the span that an excerpt's id names.
    pub fn is_under(&self, excerpt: Id) -> bool {
        self.message.short() == excerpt.short() && self.span.overlaps(excerpt.span())
    }
}

impl Statement {
    /// Takes out the heading that it was given to stand alone, and returns whether it had that one.
    pub fn drop_heading(&mut self, heading: &str) -> bool {
        let headings = [": ", ", ", "：", "，"].map(|mark| format!("{heading}{mark}"));
        let found = headings.iter().find(|whole| self.text.contains(*whole) && !self.quote.contains(heading));
        found.inspect(|whole| self.text = self.text.replacen(*whole, "", 1)).is_some()
    }

    /// Its subject and topic, as far as the text does not already name them.
    pub fn context(&self) -> String {
        let text = self.text.to_lowercase();
        let labels = [&self.subject, &self.topic].into_iter().flatten().map(String::as_str);
        labels.filter(|label| !text.contains(&label.to_lowercase())).collect::<Vec<_>>().join(" ")
    }
}
