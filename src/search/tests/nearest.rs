use fastrand::Rng;

use super::*;
use crate::embed::dot;

const DIMENSIONS: usize = 384;

/// Vectors like a sentence model's: close to one centre, in overlapping topics.
struct Field {
    random: Rng,
    centre: Vec<f32>,
    topics: Vec<Vec<f32>>,
}

impl Field {
    fn new() -> Self {
        let mut random = Rng::with_seed(7);
        let mut draw = || unit((0..DIMENSIONS).map(|_| random.f32() + random.f32() + random.f32() - 1.5).collect());
        let centre = draw().into_iter().map(|value| value * 0.85).collect();
        Self { centre, topics: (0..300).map(|_| draw()).collect(), random }
    }

    fn vector(&mut self) -> Vec<f32> {
        let mut vector = self.centre.clone();
        for weight in [0.3, 0.2, 0.15] {
            let topic = &self.topics[self.random.usize(..self.topics.len())];
            vector.iter_mut().zip(topic).for_each(|(value, topic)| *value += weight * topic);
        }
        unit(vector.into_iter().map(|value| value + 0.06 * (self.random.f32() - 0.5)).collect())
    }

    fn centred(&self, vector: &[f32]) -> Vec<f32> {
        unit(vector.iter().zip(&self.centre).map(|(value, centre)| value - centre).collect())
    }
}

#[test]
fn the_quantised_scan_agrees_with_an_exact_one() {
    let mut field = Field::new();
    let vectors: Vec<_> = (0..20_000).map(|_| field.vector()).collect();
    let centred: Vec<_> = vectors.iter().map(|vector| field.centred(vector)).collect();
    let mut index = Index::new("test");
    index.use_model("model", &field.centre);
    for number in 0..vectors.len() {
        let attributes = Attributes { id: id(number), flags: number as u32, ..Attributes::default() };
        index.insert(&Entry { attributes, ..entry(number, "note") });
    }
    for passage in index.unembedded().collect::<Vec<_>>() {
        index.set_vector(&passage, &vectors[passage.attributes.flags as usize]);
    }

    let mut agreed = 0;
    for _ in 0..100 {
        let vector = field.vector();
        let direction = field.centred(&vector);
        let cosines: Vec<f32> = centred.iter().map(|other| dot(other, &direction)).collect();
        let tenth = *cosines.clone().select_nth_unstable_by(9, |one, other| other.total_cmp(one)).1;
        for hit in
            index.search(&Query { vector: Some(&vector), ..query("") }, &Weights { theme: 0.0, ..Weights::MEMORIES })
        {
            let number = hit.attributes.flags as usize;
            assert!((hit.signals.centred_cosine - cosines[number]).abs() < 0.003);
            assert!((hit.signals.cosine - dot(&vectors[number], &vector)).abs() < 0.001);
            agreed += usize::from(cosines[number] >= tenth);
        }
    }
    assert!(agreed >= 990, "{agreed} of 1000");
}

#[test]
fn what_cannot_be_a_vector_of_the_model_is_ignored() {
    let mut index = Index::new("test");
    index.use_model("model", &[0.5; 4]);
    index.insert(&entry(0, "note"));
    let passage = index.unembedded().next().unwrap();
    for vector in [&[][..], &[1.0; 3], &[f32::NAN; 4], &[f32::INFINITY; 4]] {
        index.set_vector(&passage, vector);
        assert_eq!(index.unembedded_count(), 1);
    }
    index.set_vector(&passage, &[0.5; 4]);
    for vector in [&[1.0; 3][..], &[f32::NAN; 4], &[0.5; 4]] {
        let hits = index.search(&Query { vector: Some(vector), ..query("note") }, &Weights::MESSAGES);
        assert!(hits[0].score.is_finite());
    }
}

#[test]
fn repeats_of_one_text_do_not_sway_how_far_another_stands_out() {
    let mut field = Field::new();
    let (wanted, repeated) = (field.vector(), field.vector());
    let stands_out = |repeats: usize| {
        let mut index = Index::new("test");
        index.use_model("model", &field.centre);
        (0..=repeats).for_each(|number| index.insert(&entry(number, "note")));
        for passage in index.unembedded().collect::<Vec<_>>() {
            index.set_vector(&passage, if passage.attributes.id == id(0) { &wanted } else { &repeated });
        }
        index.search(&Query { vector: Some(&wanted), ..query("") }, &Weights::MEMORIES)[0].signals.cosine_z
    };
    assert_eq!(stands_out(1), stands_out(200));
}
