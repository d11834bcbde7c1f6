//! Scoring a pool by the method asked for, and cutting a page from it.

use std::cmp::Ordering;

use itertools::Itertools;

use super::Method;
use crate::{
    catalog::{Catalog, Hotel},
    explain::rounded,
    priority::step_aside_if,
    profile::{Guest, Word},
    ranking::{
        Parts,
        better_than_this::BetterThanThis,
        default::{Query, Ranker},
        pool::{Pool, SkipReason},
        rus::Rus,
    },
    record::Invalid,
};

/// Replicas may add the same numbers in another order. Rounding keeps that from ordering their hotels differently.
pub(super) const SCORE_DECIMALS: i32 = 9;
/// A pool this large takes long enough that other requests should not wait behind it.
const LARGE_POOL: usize = 2000;
/// A hotel is asked for from memory this many turns before it is scored.
const HOTELS_AHEAD: usize = 4;

pub(super) struct Ranked<'a> {
    pub hotel: &'a Hotel,
    pub parts: Parts,
    pub score: f64,
    /// RUS's predicted rating, which breaks its ties.
    pub predicted: Option<f64>,
}

impl<'a> Ranked<'a> {
    fn new(hotel: &'a Hotel, parts: Parts, predicted: Option<f64>) -> Self {
        Self { hotel, parts, score: rounded(parts.score(), SCORE_DECIMALS), predicted }
    }

    fn best_first(&self, other: &Self) -> Ordering {
        let predicted = || other.predicted.unwrap_or(0.0).total_cmp(&self.predicted.unwrap_or(0.0));
        other
            .score
            .total_cmp(&self.score)
            .then_with(predicted)
            .then_with(|| self.hotel.info.id.cmp(&other.hotel.info.id))
    }
}

pub(super) enum Scorer<'a> {
    Default(Box<Ranker<'a>>),
    BetterThanThis(BetterThanThis),
    Rus(Rus<'a>),
}

impl<'a> Scorer<'a> {
    pub fn new(
        catalog: &'a Catalog,
        method: Method,
        hotel: Option<&'a Hotel>,
        guest: Option<&'a Guest>,
        topics: &'a [Word],
    ) -> Result<Self, Invalid> {
        Ok(match method {
            Method::Default(w) => Self::Default(Ranker::new(catalog, Query { guest, hotel, w, topics }).into()),
            Method::BetterThanThis(w) => {
                let hotel =
                    hotel.ok_or_else(|| Invalid::field("hotel", "given, as the hotel to resemble and improve on"))?;
                Self::BetterThanThis(BetterThanThis::new(hotel, guest, w))
            }
            Method::Rus { k } => Self::Rus(Rus::new(catalog, guest, k)),
        })
    }

    pub fn personalised(&self) -> bool {
        match self {
            Self::Default(ranker) => ranker.personalised(),
            Self::BetterThanThis(ranker) => ranker.personalised(),
            Self::Rus(ranker) => ranker.personalised(),
        }
    }

    /// Takes from the pool any hotel that the method will not rank.
    pub fn rank(&self, pool: &mut Pool<'a>, offset: usize, limit: usize) -> Vec<Ranked<'a>> {
        let score_all = || {
            let mut ahead = pool.hotels.iter().skip(HOTELS_AHEAD);
            let score = |&hotel: &&'a Hotel| {
                ahead.next().inspect(|hotel| self.prefetch(hotel));
                self.score(hotel)
            };
            pool.hotels.iter().map(score).collect_vec()
        };
        let scored = step_aside_if(pool.hotels.len() >= LARGE_POOL, score_all);
        let mut ranked = scored.iter().map(Option::is_some);
        let note = "RUS predicts 3 stars or fewer for every hotel in the pool.";
        pool.keep(SkipReason::PredictedLow, note, |_| ranked.next() == Some(true));
        let mut all = Vec::with_capacity(pool.hotels.len());
        all.extend(scored.into_iter().flatten());
        if offset + limit < all.len() {
            all.select_nth_unstable_by(offset + limit, Ranked::best_first);
            all.truncate(offset + limit);
        }
        all.sort_unstable_by(Ranked::best_first);
        all.split_off(offset.min(all.len()))
    }

    fn prefetch(&self, hotel: &Hotel) {
        if let Self::Default(_) = self {
            hotel.prefetch_traits();
        }
    }

    fn score(&self, hotel: &'a Hotel) -> Option<Ranked<'a>> {
        match self {
            Self::Default(ranker) => Some(Ranked::new(hotel, ranker.score(hotel), None)),
            Self::BetterThanThis(ranker) => Some(Ranked::new(hotel, ranker.score(hotel), None)),
            Self::Rus(ranker) => ranker.judge(hotel).map(|judgement| {
                Ranked::new(hotel, Parts { similarity: judgement.rank, sentiment: 0.0 }, Some(judgement.predicted))
            }),
        }
    }

    /// Each signal's share of a hotel's score.
    pub fn signals(&self, ranked: &Ranked<'_>) -> impl Iterator<Item = (&'static str, f64)> {
        let Parts { similarity, sentiment } = ranked.parts;
        let signals = match self {
            Self::Default(ranker) => ranker.signals(ranked.hotel),
            Self::BetterThanThis(_) => vec![("similarity", similarity), ("sentiment", sentiment)],
            Self::Rus(ranker) if ranker.ranks_by_labels() => vec![("label_similarity", similarity)],
            Self::Rus(_) => vec![("predicted_rating", similarity)],
        };
        signals.into_iter().map(|(name, share)| (name, rounded(share, SCORE_DECIMALS)))
    }
}
