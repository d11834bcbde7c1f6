//! A noun's meaning, and how close two meanings are in WordNet's hierarchy.

use std::cmp::Ordering;

use super::database::{DATABASE, Synset};

/// Senses order deepest first, so the first ancestor that two of them share is their least common subsumer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Sense(u32);

/// A sense at or above another.
#[derive(Clone, Copy)]
pub(super) struct Ancestor {
    sense: Sense,
    least_depth: u8,
    greatest_depth: u8,
    distance: u8,
}

/// An ancestor through which a sense can reach some similarity with another.
pub struct NearAncestor {
    pub sense: Sense,
    /// From the sense up to it.
    pub steps: u8,
    /// How far below it the other may lie.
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
        let depth = f64::from(from_self.greatest_depth);
        2.0 * depth / (2.0 * depth + f64::from(from_self.distance + from_other.distance))
    }

    /// The only possible subsumers of this sense and one that is at least `similarity` alike.
    pub fn near_ancestors(self, similarity: f64) -> impl Iterator<Item = NearAncestor> {
        // Wu-Palmer's formula solved for the two distances together, nudged up against rounding.
        let steps_per_depth = 2.0 / similarity - 2.0 + 1e-9;
        self.lineage().iter().filter_map(move |&Ancestor { sense, greatest_depth, distance, .. }| {
            let spare_steps = ((steps_per_depth * f64::from(greatest_depth)) as u8).checked_sub(distance)?;
            Some(NearAncestor { sense, steps: distance, spare_steps })
        })
    }

    /// The subsumer as each of the two sees it. Among equally deep ones NLTK prefers `self`, then the first by name.
    fn least_common_subsumer(self, other: Self) -> (Ancestor, Ancestor) {
        let (ours, theirs) = (self.lineage(), other.lineage());
        let (mut i, mut j) = (0, 0);
        // Every lineage ends at the one root, so they meet.
        while ours[i].sense != theirs[j].sense {
            match ours[i].sense.cmp(&theirs[j].sense) {
                Ordering::Less => i += 1,
                _ => j += 1,
            }
        }
        let itself = |lineage: &[Ancestor]| {
            let as_deep = lineage.iter().take_while(|ancestor| ancestor.least_depth == ours[i].least_depth);
            as_deep.copied().find(|ancestor| ancestor.sense == self)
        };
        itself(&ours[i..]).and_then(|own| Some((own, itself(&theirs[j..])?))).unwrap_or((ours[i], theirs[j]))
    }

    /// This sense and all above it, deepest first.
    fn lineage(self) -> &'static [Ancestor] {
        self.synset().lineage.get_or_init(|| {
            let climbs = self.climbs();
            let ancestor = |&(sense, _): &(Self, u8)| {
                // NLTK's shortest path may overshoot an ancestor by a short cut and come back down to it.
                let over = |(top, down): (Self, u8)| climbs.iter().find(|climb| climb.0 == top).map(|up| up.1 + down);
                let distance = sense.climbs().into_iter().filter_map(over).min().unwrap_or_default();
                let Synset { least_depth, greatest_depth, .. } = *sense.synset();
                Ancestor { sense, least_depth, greatest_depth, distance }
            };
            let mut lineage: Box<[Ancestor]> = climbs.iter().map(ancestor).collect();
            lineage.sort_unstable_by_key(|ancestor| ancestor.sense);
            lineage
        })
    }

    /// The fewest steps up to each sense at or above this one.
    fn climbs(self) -> Vec<(Self, u8)> {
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
