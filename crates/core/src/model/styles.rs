//! A hotel's style: a few numbers, read from the words of its reviews, that tend to stay the same from one of a
//! guest's stays to the next. Luxury or budget, family or business and chain or boutique all show in it.

use std::cmp::Reverse;

use foldhash::HashMap;
use itertools::Itertools;
use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{
    Corpus, axes,
    markets::Cities,
    vocabulary::{Chains, StyleVocabulary},
};
use crate::{prefetch::prefetch, profile::Profile};

pub const STYLE_AXES: usize = 16;
/// The number of principal components (themes) among which the axes are sought.
const THEMES: usize = 48;
/// The themes are found from this many hotels at most, of the largest cities.
const SAMPLED_HOTELS: usize = 2000;
const SAMPLED_OF_EACH_CITY: usize = 250;
/// A hotel's style is shrunk towards zero by a prior that counts for this many words.
const HOTEL_WORDS: f32 = 100.0;
/// In this many words, half of the vocabulary that is peculiar to a city shows up.
const CITY_WORDS: f32 = 2000.0;
/// The same prior as `HOTEL_WORDS`, for a guest.
const GUEST_WORDS: f64 = 60.0;

pub type Style = [f32; STYLE_AXES];
/// A style, and then the log odds that a guest of such a hotel is one who returns to review others.
type Projection = [f32; STYLE_AXES + 1];

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Styles {
    pub vocabulary: StyleVocabulary,
    /// What each word of the vocabulary adds to a projection.
    loadings: Vec<Projection>,
    /// The projection of each city's average hotel, and of the average of all.
    centres: HashMap<String, Projection>,
    centre: Projection,
    /// The style of the average guest's words.
    common_words: Style,
}

impl Styles {
    pub fn fit(corpus: &Corpus, cities: &Cities) -> Self {
        let vocabulary = StyleVocabulary::fit(corpus, cities);
        if vocabulary.shares.is_empty() {
            return Self::default();
        }
        let themes = find_themes(corpus, cities, &vocabulary);
        let in_themes = |hotels: &[(_, std::sync::Arc<Profile>)]| {
            let (words, exposure) = emphases(&vocabulary, hotels.iter().map(|(_, profile)| &**profile));
            (&themes * words, exposure)
        };
        let (blocks, exposure): (Vec<_>, Vec<_>) = corpus.hotels.par_chunks(256).map(in_themes).unzip();
        let exposure = exposure.concat();
        let values = blocks.iter().flatten().copied();
        let mut hotels = DMatrix::from_iterator(themes.nrows(), corpus.hotels.len(), values);
        let (centres, centre) = axes::centre_by_city(&mut hotels, &exposure, &cities.of_hotel, cities.keys.len());

        let (axes, origin) = axes::stable_axes(hotels.cast(), &exposure, corpus, STYLE_AXES);
        let (axes, origin) = (axes.cast::<f32>(), origin.cast::<f32>());
        let project =
            |themes: DVector<f32>| -> Projection { std::array::from_fn(|axis| axes.row(axis).tr_dot(&themes)) };
        let loadings = themes.column_iter().map(|word| project(word.into())).collect_vec();
        let common =
            |axis: usize| loadings.iter().zip(&vocabulary.shares).map(move |(l, share)| l[axis] * share.sqrt());
        Self {
            centres: cities
                .keys
                .iter()
                .cloned()
                .zip(centres.column_iter().map(|city| project(city + &origin)))
                .collect(),
            centre: project(centre + &origin),
            common_words: std::array::from_fn(|axis| common(axis).sum()),
            loadings,
            vocabulary,
        }
    }

    /// A hotel's style against its city's, and its appeal to returning guests. Both are zero without text.
    pub fn of_hotel(&self, hotel: &Profile, city_key: &str) -> (Style, f32) {
        let (words, exposure) = emphasis(&self.vocabulary, hotel);
        let mut projection = self.centres.get(city_key).unwrap_or(&self.centre).map(|centre| -exposure * centre);
        for (emphasis, loading) in words.into_iter().zip(&self.loadings) {
            projection.iter_mut().zip(loading).for_each(|(sum, loading)| *sum += emphasis * loading);
        }
        let [style @ .., regulars] = projection;
        (style, regulars)
    }

    /// The style that a guest's own words point to, and the chains that they name.
    pub fn of_guest(&self, guest: &Profile) -> (Style, Chains) {
        // Doubles, so that the order of the words, which differs between processes, does not show in the result.
        let (mut sums, mut total, mut chains) = ([0.0_f64; STYLE_AXES], 0.0, 0);
        let counts = self.vocabulary.counts(guest).inspect(|&(index, _)| prefetch(&self.loadings[index]));
        for (index, count) in counts.collect::<SmallVec<[_; 128]>>() {
            let count = count.sqrt();
            let rarity = f64::from(count / self.vocabulary.shares[index].sqrt());
            sums.iter_mut().zip(self.loadings[index]).for_each(|(sum, loading)| *sum += rarity * f64::from(loading));
            total += f64::from(count);
            chains |= self.vocabulary.chain(index);
        }
        // A linear approximation of `emphasis`, because a few reviews are too sparse for its square roots.
        let lean = |axis: usize| (sums[axis] - total * f64::from(self.common_words[axis])) / (total + GUEST_WORDS);
        (std::array::from_fn(|axis| lean(axis) as f32 / 2.0), chains)
    }
}

/// How much more than usual a hotel's reviews use each word, and how far its city shows in them, from 0 to 1.
fn emphasis(vocabulary: &StyleVocabulary, hotel: &Profile) -> (Vec<f32>, f32) {
    let mut words = vec![0.0; vocabulary.shares.len()];
    vocabulary.counts(hotel).for_each(|(index, count)| words[index] += count);
    let total: f32 = words.iter().sum();
    // Anscombe's transform gives rare and common words the same noise.
    let steady = |count: f32| (count + 0.375).sqrt();
    for (word, share) in words.iter_mut().zip(&vocabulary.shares) {
        *word = (steady(*word) - steady(share * total)) / (total + HOTEL_WORDS).sqrt();
    }
    (words, (total / (total + CITY_WORDS)).sqrt())
}

/// The `emphasis` of several hotels, a column each.
fn emphases<'a>(vocabulary: &StyleVocabulary, hotels: impl Iterator<Item = &'a Profile>) -> (DMatrix<f32>, Vec<f32>) {
    let (words, exposure): (Vec<_>, Vec<_>) = hotels.map(|hotel| emphasis(vocabulary, hotel)).unzip();
    (DMatrix::from_vec(vocabulary.shares.len(), exposure.len(), words.concat()), exposure)
}

/// The ways in which hotels of one city differ most, a row each.
fn find_themes(corpus: &Corpus, cities: &Cities, vocabulary: &StyleVocabulary) -> DMatrix<f32> {
    let profile = |hotel: usize| &*corpus.hotels[hotel].1;
    let mined = (0..corpus.hotels.len()).filter(|&hotel| profile(hotel).mined > 0);
    let by_city =
        mined.sorted_by_key(|&hotel| Reverse(profile(hotel).mined)).into_group_map_by(|&h| cities.of_hotel[h]);
    let each = SAMPLED_OF_EACH_CITY.max(SAMPLED_HOTELS / cities.keys.len());
    let largest = by_city.into_iter().sorted_by_key(|(city, hotels)| (Reverse(hotels.len()), *city));
    let sample =
        largest.enumerate().flat_map(|(city, (_, hotels))| hotels.into_iter().take(each).map(move |h| (h, city)));
    let (hotels, city_of): (Vec<_>, Vec<_>) = sample.take(SAMPLED_HOTELS).unzip();

    let (mut words, exposure) = emphases(vocabulary, hotels.into_iter().map(profile));
    axes::centre_by_city(&mut words, &exposure, &city_of, city_of.last().map_or(0, |last| last + 1));
    axes::principal(&words, THEMES)
}
