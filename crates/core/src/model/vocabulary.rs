//! The words that the corpus uses widely, and which of them name a chain or a brand.

use std::cmp::Reverse;

use foldhash::HashMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Corpus, markets::Cities};
use crate::profile::{Profile, Tally, Word};

const MAX_WORDS: usize = 3000;
/// One hotel adds at most this much to a word's support.
const MAX_SUPPORT_FROM_ONE_HOTEL: i32 = 3;
/// A word with less support is used by only a few guests, and stays out of the model.
const MIN_SUPPORT: i32 = 9;
/// A hotel goes by a name that this share of its reviews use.
const NAME_RATE: f32 = 0.3;
/// A chain has at least this many hotels, and at most this share of all.
const CHAIN_SIZE: (usize, f32) = (3, 0.04);
/// A chain's name is mostly said of its own hotels: at least this share of its uses.
const CHAIN_CONCENTRATION: f32 = 0.4;

/// A set of chains, one bit each.
pub type Chains = u128;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct StyleVocabulary {
    indexes: HashMap<Word, u32>,
    /// Each word's share of all uses.
    pub shares: Vec<f32>,
    /// For each word, the number of the chain that it names.
    chains: Vec<Option<u8>>,
}

impl StyleVocabulary {
    pub fn fit(corpus: &Corpus, cities: &Cities) -> Self {
        let mut seen: HashMap<Word, (i32, i64)> = HashMap::default();
        for (_, profile) in &corpus.hotels {
            let max = profile.all_ratings().mined().min(MAX_SUPPORT_FROM_ONE_HOTEL);
            for (word, [count]) in profile.nouns.plus(&profile.descriptors).iter() {
                let (support, uses) = seen.entry(word).or_default();
                *support += count.min(max);
                *uses += i64::from(count);
            }
        }
        let common = seen.into_iter().filter(|(_, (support, _))| *support >= MIN_SUPPORT);
        let ranked = common.sorted_by_cached_key(|&(word, (support, _))| (Reverse(support), word.as_str()));
        let (words, uses): (Vec<_>, Vec<_>) = ranked.take(MAX_WORDS).map(|(word, (_, uses))| (word, uses)).unzip();
        let total = uses.iter().sum::<i64>() as f32;
        let mut vocabulary = Self {
            chains: vec![None; words.len()],
            indexes: words.into_iter().zip(0..).collect(),
            shares: uses.iter().map(|&uses| uses as f32 / total).collect(),
        };
        vocabulary.find_chains(corpus, cities, &uses);
        vocabulary
    }

    /// A chain's name is one that a few hotels go by, that is seldom said of others, and that is no city's landmark.
    fn find_chains(&mut self, corpus: &Corpus, cities: &Cities, uses: &[i64]) {
        let mut bearers = vec![Vec::new(); uses.len()];
        for ((_, profile), &city) in corpus.hotels.iter().zip(&cities.of_hotel) {
            self.names(profile).for_each(|(index, count)| bearers[index].push((city, count)));
        }
        let sizes = CHAIN_SIZE.0..=(CHAIN_SIZE.1 * corpus.hotels.len() as f32) as usize;
        let is_chain = |&index: &usize| {
            let hotels = &bearers[index];
            let own_uses: f32 = hotels.iter().map(|&(_, count)| count).sum();
            let in_one_city = hotels.iter().counts_by(|&(city, _)| city).into_values().max().unwrap_or(0);
            sizes.contains(&hotels.len())
                && own_uses >= CHAIN_CONCENTRATION * uses[index] as f32
                && (2 * in_one_city <= hotels.len() || cities.keys.len() == 1)
        };
        let largest = (0..uses.len()).filter(is_chain).sorted_by_key(|&index| Reverse(bearers[index].len()));
        for (index, number) in largest.zip(0..Chains::BITS as u8) {
            self.chains[index] = Some(number);
        }
    }

    /// The index and count of each known word in a profile. One used both as a noun and as a name comes twice.
    pub fn counts<'a>(&'a self, profile: &'a Profile) -> impl Iterator<Item = (usize, f32)> + 'a {
        self.known(&profile.nouns, profile).chain(self.known(&profile.descriptors, profile))
    }

    fn known<'a>(
        &'a self,
        words: &'a Tally<Word, 1>,
        profile: &Profile,
    ) -> impl Iterator<Item = (usize, f32)> + use<'a> {
        // Profiles take words from every review. Scaling to counted reviews makes fifty from one account weigh as one.
        let per_review = profile.all_ratings().mined() as f32 / profile.mined.max(1) as f32;
        let known = move |(word, [count]): (Word, [i32; 1])| {
            Some((*self.indexes.get(&word)? as usize, count as f32 * per_review))
        };
        words.iter().filter_map(known)
    }

    fn names<'a>(&'a self, profile: &'a Profile) -> impl Iterator<Item = (usize, f32)> + 'a {
        let min = NAME_RATE * (profile.all_ratings().mined() + 5) as f32;
        self.known(&profile.descriptors, profile).filter(move |&(_, count)| count > min)
    }

    /// The chain that the word at `index` names, if it names one.
    pub fn chain(&self, index: usize) -> Chains {
        self.chains[index].map_or(0, |number| 1 << number)
    }

    /// The chains that a hotel's guests call it by.
    pub fn chains_of(&self, hotel: &Profile) -> Chains {
        self.names(hotel).fold(0, |chains, (index, _)| chains | self.chain(index))
    }
}
