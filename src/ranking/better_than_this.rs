//! Dong and Smyth, "From More-Like-This to Better-Than-This" (UMAP 2016), Equations 1 to 9 as published.
//! A `Profile`'s features are the item description of Equation 1 and the user profile of Equation 4.

use super::{Parts, Weight};
use crate::{
    catalog::Hotel,
    profile::{Guest, Profile},
};

/// Equation 2. Neutral mentions count.
pub fn importance(mentions: [i32; 3], profile: &Profile) -> f64 {
    ratio(count(mentions), profile.mined.into())
}

/// Equation 3.
pub fn sentiment([positive, negative, _]: [i32; 3]) -> f64 {
    ratio((positive - negative).into(), (positive + negative).into())
}

/// Equation 7.
fn better(query_sentiment: f64, candidate_sentiment: f64) -> f64 {
    candidate_sentiment - query_sentiment
}

fn count(mentions: [i32; 3]) -> f64 {
    mentions.iter().sum::<i32>().into()
}

/// The paper does not define division by zero, so it gives zero.
fn ratio(above: f64, below: f64) -> f64 {
    if below == 0.0 { 0.0 } else { above / below }
}

/// One profile's features, laid out to be looked up by word without a search.
struct Lookup<'a> {
    profile: &'a Profile,
    /// For each word, its place in the profile's features plus one, or zero.
    places: Vec<u32>,
}

impl<'a> Lookup<'a> {
    fn new(profile: &'a Profile) -> Self {
        let mut places = vec![0; profile.features.entries().last().map_or(0, |(word, _)| word.index() + 1)];
        for ((word, _), place) in profile.features.iter().zip(1..) {
            places[word.index()] = place;
        }
        Self { profile, places }
    }

    /// This profile's and the other's counts of each feature that they share.
    fn shared(&self, other: &Profile) -> impl Iterator<Item = ([i32; 3], [i32; 3])> {
        other.features.iter().filter_map(|(word, theirs)| {
            let place = self.places.get(word.index())?.checked_sub(1)?;
            Some((self.profile.features.entries()[place as usize].1, theirs))
        })
    }
}

fn length(profile: &Profile) -> f64 {
    let squares = profile.features.iter().map(|(_, mentions)| i64::from(mentions.iter().sum::<i32>()).pow(2));
    (squares.sum::<i64>() as f64).sqrt()
}

pub struct BetterThanThis<'a> {
    query: Lookup<'a>,
    guest: Option<Lookup<'a>>,
    /// Of the guest's vector, or else the query hotel's.
    length: f64,
    w: Weight,
}

impl<'a> BetterThanThis<'a> {
    /// A guest who has mentioned no feature gets the non-personalised version.
    pub fn new(query: &'a Hotel, guest: Option<&'a Guest>, w: Weight) -> Self {
        let guest = guest.map(|guest| &guest.profile).filter(|profile| !profile.features.is_empty());
        let length = length(guest.unwrap_or(&query.profile));
        Self { query: Lookup::new(&query.profile), guest: guest.map(Lookup::new), length, w }
    }

    pub fn personalised(&self) -> bool {
        self.guest.is_some()
    }

    /// Equation 9.
    pub fn score(&self, candidate: &Hotel) -> Parts {
        self.w.blend(self.similarity(&candidate.profile), self.sentiment_gain(&candidate.profile))
    }

    /// Equation 6 for a guest, or else Equation 5. Equation 2's divisors cancel in a cosine, so counts serve.
    fn similarity(&self, candidate: &Profile) -> f64 {
        let shared = self.guest.as_ref().unwrap_or(&self.query).shared(candidate);
        ratio(shared.map(|(ours, theirs)| count(ours) * count(theirs)).sum(), self.length * length(candidate))
    }

    /// Equation 8.
    fn sentiment_gain(&self, candidate: &Profile) -> f64 {
        let (sum, shared) = self.query.shared(candidate).fold((0.0, 0.0), |(sum, shared), (ours, theirs)| {
            (sum + better(sentiment(ours), sentiment(theirs)) * importance(theirs, candidate), shared + 1.0)
        });
        ratio(sum, shared)
    }
}
