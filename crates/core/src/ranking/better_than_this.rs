//! Dong and Smyth, "From More-Like-This to Better-Than-This" (UMAP 2016), Equations 1 to 9 as published.
//! A `Profile`'s features are the item description of Equation 1 and the user profile of Equation 4.

use itertools::Itertools;

use super::{Parts, Ranker, Score, Weight, word_index::WordIndex};
use crate::{
    catalog::Hotel,
    profile::{Guest, Profile, total},
};

/// Equation 2. Neutral mentions count.
pub fn importance(mentions: [i32; 3], profile: &Profile) -> f64 {
    ratio(total(mentions).into(), profile.mined.into())
}

/// Equation 3. It is zero for a feature with only neutral mentions.
pub fn sentiment([positive, negative, _]: [i32; 3]) -> f64 {
    f64::from(positive - negative) / f64::from((positive + negative).max(1))
}

/// Equation 7.
fn better(query_sentiment: f64, candidate_sentiment: f64) -> f64 {
    candidate_sentiment - query_sentiment
}

/// The paper does not define division by zero, so it gives zero.
fn ratio(above: f64, below: f64) -> f64 {
    if below == 0.0 { 0.0 } else { above / below }
}

/// What the request knows of one feature.
#[derive(Clone, Copy, Default)]
struct QueryFeature {
    /// Its mentions by the guest, or else for the query hotel.
    wanted: f64,
    /// 1 if the query hotel has it, so that sums over shared features need no branch.
    shared: f64,
    query_sentiment: f64,
}

/// The sums of Equations 5, 6 and 8, over one candidate's features. They are of mention counts: Equation 2's divisors
/// cancel in a cosine, and factor out of Equation 8.
#[derive(Default)]
struct Sums {
    products: f64,
    squares: f64,
    gains: f64,
    shared: f64,
}

pub struct BetterThanThis {
    /// Each word's position in `known`. Position 0 is any feature that neither the guest nor the query hotel has.
    positions: WordIndex,
    known: Vec<QueryFeature>,
    personalised: bool,
    /// The length of the guest's feature vector, or else of the query hotel's.
    length: f64,
    w: Weight,
}

impl BetterThanThis {
    /// A guest who has mentioned no feature gets the non-personalised version.
    pub fn new(query: &Hotel, guest: Option<&Guest>, w: Weight) -> Self {
        let guest = guest.map(|guest| &guest.profile).filter(|profile| !profile.features.entries().is_empty());
        let (wanted, query) = (&guest.unwrap_or(&query.profile).features, &query.profile.features);
        let words = wanted.iter().map(|(word, _)| word).merge(query.iter().map(|(word, _)| word)).dedup().collect_vec();
        let mut known = vec![QueryFeature::default(); words.len() + 1];
        let positions = WordIndex::of(words);
        for (word, mentions) in wanted.iter() {
            known[positions.get(word)].wanted = total(mentions).into();
        }
        for (word, mentions) in query.iter() {
            let known = &mut known[positions.get(word)];
            (known.shared, known.query_sentiment) = (1.0, sentiment(mentions));
        }
        let length = known.iter().map(|known| known.wanted.powi(2)).sum::<f64>().sqrt();
        Self { positions, known, personalised: guest.is_some(), length, w }
    }

    /// Equation 9.
    pub fn parts(&self, candidate: &Hotel) -> Parts {
        let sums = self.sums(&candidate.profile);
        self.w.blend(self.similarity(&sums), sentiment_gain(&sums, &candidate.profile))
    }

    /// Equation 6 for a guest, or else Equation 5.
    fn similarity(&self, sums: &Sums) -> f64 {
        ratio(sums.products, self.length * sums.squares.sqrt())
    }

    fn sums(&self, candidate: &Profile) -> Sums {
        let mut sums = Sums::default();
        for (word, mentions) in candidate.features.iter() {
            let (known, count) = (self.known[self.positions.get(word)], f64::from(total(mentions)));
            sums.products += known.wanted * count;
            sums.squares += count.powi(2);
            sums.gains += known.shared * better(known.query_sentiment, sentiment(mentions)) * count;
            sums.shared += known.shared;
        }
        sums
    }
}

impl Ranker for BetterThanThis {
    fn score(&self, hotel: &Hotel) -> Option<Score> {
        Some(Score { parts: self.parts(hotel), predicted: None })
    }

    fn signals(&self, hotel: &Hotel) -> Vec<(&'static str, f64)> {
        let Parts { similarity, sentiment } = self.parts(hotel);
        vec![("similarity", similarity), ("sentiment", sentiment)]
    }

    fn personalised(&self) -> bool {
        self.personalised
    }
}

/// Equation 8.
fn sentiment_gain(sums: &Sums, candidate: &Profile) -> f64 {
    ratio(sums.gains / f64::from(candidate.mined.max(1)), sums.shared)
}
