use crate::{Context, Score};

pub fn run(_: &Context) -> anyhow::Result<Vec<Score>> {
    Ok(Vec::new())
}
