//! How likely a memory is to help a prompt.

use crate::search::Signals;

/// Shared words and closeness in meaning, on one scale. A raw cosine cannot tell related from unrelated.
pub fn probability(signals: &Signals) -> f32 {
    let evidence = 4.0 * signals.query_coverage + 10.0 * signals.centred_cosine - 2.0;
    1.0 / (1.0 + (-evidence).exp())
}
