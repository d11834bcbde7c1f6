//! A noun's meaning, and how close two meanings are in WordNet's hierarchy.

use std::sync::{LazyLock, OnceLock};

use super::database::{DATABASE, Synset};

/// Each sense's ancestors, worked out on first use.
static ANCESTORS: LazyLock<Vec<OnceLock<Box<[Ancestor]>>>> =
    LazyLock::new(|| vec![OnceLock::new(); DATABASE.synsets.len()]);

/// A WordNet synset. Senses sort deepest first, so the first ancestor that two share is their least common subsumer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Sense(u32);

/// A sense at or above another.
#[derive(Clone, Copy)]
pub struct Ancestor {
    sense: Sense,
    min_depth: u8,
    max_depth: u8,
    distance: u8,
}

/// An ancestor whose descendants may be similar enough to a given sense.
pub struct NearAncestor {
    pub sense: Sense,
    /// The distance from the given sense up to this ancestor.
    pub steps: u8,
    /// How far below this ancestor another sense may lie and still be similar enough.
    pub spare_steps: u8,
}

impl Sense {
    /// The most frequent sense of a lowercase noun lemma, if WordNet has the word.
    pub fn of(lemma: &str) -> Option<Self> {
        DATABASE.nouns.get(lemma).map(|noun| Self(noun.first_synset))
    }

    /// The single words that can have this meaning.
    pub fn synonyms(self) -> impl Iterator<Item = &'static str> {
        self.synset().words()
    }

    /// Wu-Palmer similarity, as NLTK computes it: twice the subsumer's depth over the sum of the two senses' depths,
    /// each measured through that subsumer.
    pub fn similarity(self, other: Self) -> f64 {
        let (from_self, from_other) = self.least_common_subsumer(other);
        let depth = f64::from(from_self.max_depth);
        2.0 * depth / (2.0 * depth + f64::from(from_self.distance + from_other.distance))
    }

    /// The ancestors that could be the least common subsumer of this sense and one at least `similarity` alike.
    pub fn near_ancestors(self, similarity: f64) -> impl Iterator<Item = NearAncestor> {
        // Wu-Palmer's formula solved for the two distances together, nudged up against rounding.
        let steps_per_depth = 2.0 / similarity - 2.0 + 1e-9;
        self.ancestors().iter().filter_map(move |&Ancestor { sense, max_depth, distance, .. }| {
            let spare_steps = ((steps_per_depth * f64::from(max_depth)) as u8).checked_sub(distance)?;
            Some(NearAncestor { sense, steps: distance, spare_steps })
        })
    }

    /// The subsumer, with its distance from each sense. In a tie NLTK prefers `self`, then the first by name.
    fn least_common_subsumer(self, other: Self) -> (Ancestor, Ancestor) {
        let (ours, theirs) = (self.ancestors(), other.ancestors());
        let (mut i, mut j) = (0, 0);
        // Both lists end at WordNet's single root, so they always meet.
        while ours[i].sense != theirs[j].sense {
            if ours[i].sense < theirs[j].sense { i += 1 } else { j += 1 }
        }
        let itself = |ancestors: &[Ancestor]| {
            let as_deep = ancestors.iter().take_while(|ancestor| ancestor.min_depth == ours[i].min_depth);
            as_deep.copied().find(|ancestor| ancestor.sense == self)
        };
        itself(&ours[i..]).and_then(|own| Some((own, itself(&theirs[j..])?))).unwrap_or((ours[i], theirs[j]))
    }

    /// This sense and all above it, deepest first.
    pub fn ancestors(self) -> &'static [Ancestor] {
        ANCESTORS[self.0 as usize].get_or_init(|| {
            let steps_up = self.steps_up();
            let ancestor = |&(sense, _): &(Self, u8)| {
                // As in NLTK, the shortest path to an ancestor may go up past it by a short cut and then back down.
                let over = |(top, down): (Self, u8)| steps_up.iter().find(|step| step.0 == top).map(|up| up.1 + down);
                let distance = sense.steps_up().into_iter().filter_map(over).min().unwrap_or_default();
                let Synset { min_depth, max_depth, .. } = *sense.synset();
                Ancestor { sense, min_depth, max_depth, distance }
            };
            let mut ancestors: Box<[Ancestor]> = steps_up.iter().map(ancestor).collect();
            ancestors.sort_unstable_by_key(|ancestor| ancestor.sense);
            ancestors
        })
    }

    /// The fewest steps up to each sense at or above this one.
    fn steps_up(self) -> Vec<(Self, u8)> {
        let mut reached = vec![(self, 0)];
        let mut next = 0;
        while let Some(&(sense, steps)) = reached.get(next) {
            for hypernym in sense.synset().hypernyms().map(Self) {
                if reached.iter().all(|&(seen, _)| seen != hypernym) {
                    reached.push((hypernym, steps + 1));
                }
            }
            next += 1;
        }
        reached
    }

    fn synset(self) -> &'static Synset {
        &DATABASE.synsets[self.0 as usize]
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    fn similarity(a: &str, b: &str) -> f64 {
        Sense::of(a).unwrap().similarity(Sense::of(b).unwrap())
    }

    #[test]
    fn close_nouns_score_high() {
        assert_eq!(similarity("dog", "cat"), 12.0 / 14.0);
        assert_eq!(similarity("hotel", "hostel"), 16.0 / 17.0);
        assert_eq!(similarity("car", "automobile"), 1.0);
    }

    #[test]
    fn similarity_equals_nltks_on_seeded_pairs() {
        let pairs = include_str!("../../../models/wordnet/reference.tsv").lines().collect_vec();
        assert!(pairs.len() > 300);
        for pair in pairs {
            let (a, b, expected) = pair.split('\t').collect_tuple().unwrap();
            assert_eq!(format!("{:.6}", similarity(a, b)), expected, "{a} and {b}");
        }
    }

    #[test]
    fn synonyms_are_those_of_the_most_frequent_sense() {
        assert_eq!(Sense::of("cab").unwrap().synonyms().collect_vec(), ["cab"]);
        assert_eq!(Sense::of("taxi").unwrap().synonyms().collect_vec(), ["cab", "hack", "taxi", "taxicab"]);
        assert_eq!(Sense::of("humbucker"), None);
    }
}
