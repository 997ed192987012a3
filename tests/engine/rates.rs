//! A model is tested by a rate over many wordings.

#[derive(Default)]
pub struct Rate {
    count: usize,
    misses: Vec<String>,
}

impl Rate {
    pub fn count(&mut self, is_right: bool, case: impl Into<String>) {
        self.count += 1;
        self.misses.extend((!is_right).then(|| case.into()));
    }
}

/// Each rate has its name and its floor. `--nocapture` shows the figures and the misses.
#[track_caller]
pub fn assert_rates<const N: usize>(rates: [(&str, Rate, f32); N]) {
    let mut under = Vec::new();
    for (name, Rate { count, misses }, floor) in rates {
        let right = count - misses.len();
        println!("{name}: {right} of {count}");
        misses.iter().for_each(|miss| println!("    {miss}"));
        under.extend((count == 0 || (right as f32 / count as f32) < floor).then_some(name));
    }
    assert!(under.is_empty(), "under their floors: {under:?}");
}
