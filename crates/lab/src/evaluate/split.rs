//! The cut between what is known and what is held out, and the cases that it yields.

use betterstay_core::{catalog::Catalog, profile::ReviewCounts};
use itertools::Itertools;
use jiff::civil::Date;
use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

use crate::history::{Case, History, HistorySnapshot};

/// With no cut given, this share of the dated reviews is known.
const KNOWN_SHARE: f64 = 0.8;
/// Fewer cases than this say nothing about a method.
pub const MIN_CASES: usize = 20;

#[derive(Clone, Copy, Debug)]
pub struct EvaluationOptions {
    /// The first held-out day. Left out, it is chosen from the reviews' dates.
    pub cut: Option<Date>,
    /// The fewest hotels that a guest must have had to choose from.
    pub min_pool: usize,
    /// Past this many cases, a seeded sample is taken.
    pub max_cases: usize,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum TooLittleData {
    #[error("there are no reviews to evaluate on; load some with `betterstay import`")]
    NoReviews,
    #[error("none of the {0} reviews has a `date`, so they cannot be split into earlier and later")]
    NoDates(usize),
    #[error("no review has both a `user` and a `date`, so there are no returning guests to recommend to")]
    NoGuests,
    #[error("no review has a `rating`, so nothing says which stays guests loved")]
    NoRatings,
    #[error("a cut at {cut} needs reviews both before it and from it on, but they are dated {first} to {last}")]
    OneSided { cut: Date, first: Date, last: Date },
    #[error(
        "{MIN_CASES} cases are needed, and the {later} reviews from {cut} on hold {found}. A case is a five-star \
         review of a hotel that is new to its guest, where the guest and the hotel both have reviews before the cut. \
         Import more history, or try another --cut"
    )]
    FewCases { cut: Date, later: usize, found: usize },
    #[error(
        "{MIN_CASES} cases are needed, and only {found} are in a city with {min_pool} reviewed hotels to choose \
         from. --min-pool {enough} would give enough"
    )]
    SmallPools { found: usize, min_pool: usize, enough: usize },
}

pub(super) struct DateSplit<'a> {
    pub cut: Date,
    pub known: &'a [ReviewCounts],
    pub later: &'a [ReviewCounts],
    undated: usize,
    options: EvaluationOptions,
}

#[derive(Debug, Serialize)]
pub(super) struct SplitSummary {
    pub cut: Date,
    pub known_reviews: usize,
    pub held_out_reviews: usize,
    /// They may be from after the cut, so they are left out.
    pub undated_reviews: usize,
    pub cases: usize,
    pub mean_pool: f64,
}

impl<'a> DateSplit<'a> {
    pub fn new(history: &'a History, options: EvaluationOptions) -> Result<Self, TooLittleData> {
        let dates = history.reviews.iter().filter_map(|review| review.stay.date).collect_vec();
        let (undated, dated) = history.reviews.split_at(history.reviews.len() - dates.len());
        history.reviews.first().ok_or(TooLittleData::NoReviews)?;
        let (&first, &last) = dates.first().zip(dates.last()).ok_or(TooLittleData::NoDates(undated.len()))?;
        dated.iter().find(|review| review.guest.is_some()).ok_or(TooLittleData::NoGuests)?;
        dated.iter().find(|review| review.stay.rating.is_some()).ok_or(TooLittleData::NoRatings)?;
        let cut = options.cut.unwrap_or(dates[(KNOWN_SHARE * dates.len() as f64) as usize]);
        if cut <= first || cut > last {
            return Err(TooLittleData::OneSided { cut, first, last });
        }
        let (known, later) = dated.split_at(dates.partition_point(|&date| date < cut));
        Ok(Self { cut, known, later, undated: undated.len(), options })
    }

    pub fn cases<'b>(
        &self,
        snapshot: &'b HistorySnapshot,
        catalog: &'b Catalog,
    ) -> Result<Vec<Case<'b>>, TooLittleData> {
        let EvaluationOptions { min_pool, max_cases, .. } = self.options;
        let mut later = self.later.iter().collect_vec();
        later.shuffle(&mut ChaCha8Rng::seed_from_u64(0));
        let cases_with = |pool| later.iter().filter_map(move |review| snapshot.case(catalog, review, pool));
        let cases = cases_with(min_pool).take(max_cases).collect_vec();
        if cases.len() >= MIN_CASES {
            return Ok(cases);
        }
        let largest = cases_with(2).map(|case| case.pool.len()).k_largest(MIN_CASES).collect_vec();
        Err(match largest.get(MIN_CASES - 1) {
            Some(&enough) => TooLittleData::SmallPools { found: cases.len(), min_pool, enough },
            None => TooLittleData::FewCases { cut: self.cut, later: later.len(), found: largest.len() },
        })
    }

    pub fn summary(&self, cases: &[Case]) -> SplitSummary {
        SplitSummary {
            cut: self.cut,
            known_reviews: self.known.len(),
            held_out_reviews: self.later.len(),
            undated_reviews: self.undated,
            cases: cases.len(),
            mean_pool: cases.iter().map(|case| case.pool.len() as f64).sum::<f64>() / cases.len() as f64,
        }
    }
}
