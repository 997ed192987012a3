/// How much each signal counts.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Weights {
    /// BM25's k1: how slowly repeats of a term stop counting.
    pub saturation: f32,
    /// BM25's b: how much a long passage is discounted.
    pub length: f32,
    /// A term that only the context holds, against one in the text.
    pub context: f32,
    /// A lone Chinese character, against a word.
    pub character: f32,
    /// Two neighbouring Chinese characters, against a word.
    pub pair: f32,
    /// A guess at a misspelt word, against a word.
    pub respelt: f32,
    /// The best keyword match, in standard deviations of similarity.
    pub words: f32,
}

impl Weights {
    pub const MESSAGES: Self =
        Self { saturation: 1.2, length: 0.6, context: 0.5, character: 0.4, pair: 0.7, respelt: 0.6, words: 3.0 };
    pub const MEMORIES: Self = Self { context: 0.8, ..Self::MESSAGES };
}
