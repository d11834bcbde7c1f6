//! Section 3.1: a profile's nouns gathered into clusters, most discussed first.

use std::cmp::Reverse;

use betterstay_mining::text::wordnet::Sense;
use foldhash::{HashMap, HashMapExt};
use itertools::Itertools;

use super::noun::WordNetNoun;

/// Equation 1's threshold.
const ALIKE: f64 = 0.8;

/// Nouns, most frequent first. The first is the seed.
pub(super) type NounCluster = Vec<WordNetNoun>;

pub(super) struct NounCount {
    pub noun: WordNetNoun,
    pub frequency: i32,
    /// How often it was the subject of an opinion, of any polarity. In a short review most nouns occur once, and this
    /// then makes a seed of "breakfast" and not of "aunt".
    pub opinions: i32,
}

/// The `k` clusters of highest average frequency. All of a profile's clusters are averaged over the same reviews, so
/// their total frequency gives the same order. A tie goes to the more frequent seed.
pub(super) fn top_clusters(counts: impl Iterator<Item = NounCount>, k: usize) -> Vec<NounCluster> {
    let mut ranked =
        counts.map(|it| (Reverse((it.frequency, it.opinions)), initials(it.noun.text), it.noun)).collect_vec();
    ranked.sort_unstable_by_key(|&(counts, initials, noun)| (counts, initials, noun.text));
    let nouns = ranked.iter().map(|&(.., noun)| noun).collect_vec();
    let seeds = seed_of_each(&nouns);

    let mut totals = vec![0; nouns.len()];
    for (&seed, (Reverse((frequency, _)), ..)) in seeds.iter().zip(&ranked) {
        totals[seed] += i64::from(*frequency);
    }
    let top = (0..nouns.len()).filter(|&i| seeds[i] == i).k_smallest_by_key(k, |&seed| (Reverse(totals[seed]), seed));
    top.map(|seed| seeds.iter().positions(|&own| own == seed).map(|i| nouns[i]).collect()).collect()
}

/// Most nouns tie on frequency, and this settles nearly all of their alphabetical order in one comparison.
fn initials(text: &str) -> u64 {
    u64::from_be_bytes(std::array::from_fn(|i| text.as_bytes().get(i).copied().unwrap_or(0)))
}

/// Equation 1: each noun joins the first seed that is like it, or else becomes a seed. Gives each noun's seed.
///
/// Comparing every noun with every seed is quadratic. But alike nouns lie within a few steps of their subsumer, so
/// seeds are indexed by their near ancestors, and a noun is compared only with those indexed by its own.
fn seed_of_each(nouns: &[WordNetNoun]) -> Vec<usize> {
    // The seeds under one key form a linked list: the map holds its last link, and each link points to the one before.
    let mut last_link: HashMap<(Sense, u8), u32> = HashMap::with_capacity(2 * nouns.len());
    let mut links: Vec<(usize, Option<u32>)> = Vec::with_capacity(nouns.len());
    let seed_of = |(index, &noun): (usize, &WordNetNoun)| {
        let Some(sense) = noun.sense else { return index };
        let mut first_alike = index;
        for near in sense.near_ancestors(ALIKE) {
            for steps in 0..=near.spare_steps {
                let mut link = last_link.get(&(near.sense, steps)).copied();
                while let Some((seed, before)) = link.map(|link| links[link as usize]) {
                    if seed < first_alike && nouns[seed].similarity(noun) >= ALIKE {
                        first_alike = seed;
                    }
                    link = before;
                }
            }
        }
        if first_alike == index {
            for near in sense.near_ancestors(ALIKE) {
                links.push((index, last_link.insert((near.sense, near.steps), links.len() as u32)));
            }
        }
        first_alike
    };
    nouns.iter().enumerate().map(seed_of).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::profile::Word;

    /// Only the wifi was given an opinion.
    fn top(frequencies: &[(&str, i32)], k: usize) -> Vec<String> {
        let clusters = top_clusters(
            frequencies.iter().map(|&(word, frequency)| NounCount {
                noun: WordNetNoun::of(Word::new(word)),
                frequency,
                opinions: (word == "wifi").into(),
            }),
            k,
        );
        clusters.iter().map(|cluster| cluster.iter().map(|noun| noun.text).join(" ")).collect()
    }

    #[test]
    fn clusters_are_ranked_by_all_their_nouns() {
        // Breakfast, lunch and dinner are meals, 0.875 alike: 4 + 2 + 1 outweighs the pool's 6.
        let frequencies = [("dinner", 1), ("wifi", 3), ("pool", 6), ("lunch", 2), ("breakfast", 4)];
        assert_eq!(top(&frequencies, 2), ["breakfast lunch dinner", "pool"]);
    }

    #[test]
    fn words_that_wordnet_lacks_stay_apart_and_ties_go_to_the_subject_of_an_opinion() {
        assert_eq!(top(&[("tolex", 1), ("wifi", 1), ("humbucker", 1)], 5), ["wifi", "humbucker", "tolex"]);
    }

    #[test]
    fn the_index_finds_the_seeds_that_comparing_every_pair_does() {
        let pairs = include_str!("../../../tests/wordnet_pairs.tsv").lines();
        let words = pairs.flat_map(|pair| pair.split('\t').take(2)).unique();
        let nouns = words.map(|word| WordNetNoun::of(Word::new(word))).collect_vec();

        let mut expected = vec![0; nouns.len()];
        let mut left = (0..nouns.len()).collect_vec();
        while let Some(&seed) = left.first() {
            left.extract_if(.., |i| nouns[seed].similarity(nouns[*i]) >= ALIKE).for_each(|i| expected[i] = seed);
        }
        assert!(expected.iter().unique().count() < nouns.len() - 100);
        assert_eq!(seed_of_each(&nouns), expected);
    }
}
