/// How much each signal counts. `docs/internals/search.md` says what these were fitted on.
///
/// An entry's *match* is its similarity to the query, in standard deviations, plus `words` times its keyword score.
/// Its *score* is the sum of the terms below, and reads roughly as the log of the odds that it is what is sought.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Weights {
    /// BM25's k1: how slowly repeats of a term stop counting.
    pub saturation: f32,
    /// BM25's b: how much a long entry is discounted.
    pub length: f32,
    /// A term that only the context holds, against one in the text.
    pub context: f32,
    /// A lone Chinese character, against a word.
    pub character: f32,
    /// Two neighbouring Chinese characters, against a word.
    pub pair: f32,
    /// A guess at a misspelt word, against a word.
    pub respelt: f32,
    /// How much of what all the entries have in common is taken out of similarity.
    pub theme: f32,
    /// How many rare words the best entry must match for a keyword score of a half. Scaling by the best alone
    /// would make much of a feeble match when there is no other.
    pub half_match: f32,
    /// Where the query has several sentences: the keyword score for one of its questions, against that for all of it.
    pub question: f32,
    /// A full keyword score, in standard deviations of similarity.
    pub words: f32,

    /// Its own match.
    pub own: f32,
    /// By how much the entry before it matches better: an answer need not repeat the question.
    pub previous: f32,
    /// The match of the entry after it, as a reply takes up what was said.
    pub next: f32,
    /// The best match in its chat.
    pub chat_best: f32,
    /// The keyword score of its chat as one text.
    pub chat_words: f32,
    /// The rare terms that it shares with the best match, if it holds a term of the query which that lacks.
    pub link: f32,
    /// The same, if it holds no such term.
    pub bare_link: f32,
    /// A link from the best match to one of several questions, against one from the best match of all.
    pub answer_link: f32,
    /// Its length over the sum of that and the mean: "thanks!" is near many things and holds nothing.
    pub substance: f32,
    /// Being the user's own word.
    pub from_user: f32,

    /// The odds that what is sought holds every term of the query, if any entry does.
    pub all_terms: f32,
    /// The odds that it was said by a speaker whom the query names.
    pub speaker: f32,
    /// The odds that it was said in a period that the query names.
    pub period: f32,
}

impl Weights {
    pub const MESSAGES: Self = Self {
        saturation: 1.2,
        length: 0.5,
        context: 0.5,
        character: 0.4,
        pair: 0.7,
        respelt: 0.6,
        theme: 1.0,
        half_match: 2.0,
        question: 0.5,
        words: 5.0,
        own: 0.65,
        previous: 0.25,
        next: 0.075,
        chat_best: 0.3,
        chat_words: 1.0,
        link: 6.0,
        bare_link: 2.0,
        answer_link: 2.0,
        substance: 1.2,
        from_user: 0.6,
        all_terms: 5.0,
        speaker: 5.0,
        period: 3.0,
    };

    /// A memory stands alone, so its chat and its neighbours count for nothing.
    pub const MEMORIES: Self = Self {
        context: 0.8,
        question: 2.0,
        words: 4.0,
        own: 1.5,
        previous: 0.0,
        next: 0.0,
        chat_best: 0.0,
        chat_words: 0.0,
        link: 18.0,
        bare_link: 4.0,
        substance: 0.0,
        from_user: 0.0,
        period: 1.0,
        ..Self::MESSAGES
    };

    /// Recall only shortlists by these, and then ranks notes and excerpts together by each hit's signals.
    pub const SHORTLIST: Self =
        Self { theme: 0.0, words: 2.0, link: 6.0, bare_link: 0.0, all_terms: 0.0, ..Self::MEMORIES };
}
