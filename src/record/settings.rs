use super::shared;

shared! {
    #[serde(default, deny_unknown_fields)]
    pub struct Settings {
        /// The least probability of helping at which a memory joins the block.
        pub threshold: f32,
        /// Estimated tokens in a block, and how many of them core memories may take.
        pub max_tokens: u32,
        pub max_core_tokens: u32,
        /// Memories in a block, by tier.
        pub max_core: u32,
        pub max_reference: u32,
        pub masking: Masking,
        pub ageing: Ageing,
    }

    /// Personal details to hide in blocks. What is stored keeps them.
    #[derive(Default)]
    #[serde(default, deny_unknown_fields)]
    pub struct Masking {
        /// Masks emails, phone numbers and the names below.
        pub enabled: bool,
        pub names: Vec<String>,
    }

    /// Days in which confidence halves, by kind. Decisions, constraints and preferences do not fade.
    #[serde(default, deny_unknown_fields)]
    pub struct Ageing {
        pub option: f32,
        pub progress: f32,
        pub todo: f32,
        pub fact: f32,
        /// Days after which an imported memory that was never repeated is "to verify".
        pub imported: f32,
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            threshold: 0.6,
            max_tokens: 800,
            max_core_tokens: 300,
            max_core: 5,
            max_reference: 10,
            masking: Masking::default(),
            ageing: Ageing::default(),
        }
    }
}

impl Default for Ageing {
    fn default() -> Self {
        Self { option: 10.0, progress: 14.0, todo: 21.0, fact: 240.0, imported: 365.0 }
    }
}
