//! The two papers' own experiments, repeated on the stored reviews.

use betterstay_core::{
    catalog::Catalog,
    profile::{Guest, ReviewCounts},
    ranking::{
        Weight,
        better_than_this::BetterThanThis,
        rus::{DEFAULT_LABELS, Linkage, Rus, average_linkage, closest_pair},
    },
};
use itertools::Itertools;
use serde::Serialize;

use super::{
    bootstrap::{Interval, Sample},
    methods::{each, funk_svd, ranked_by},
    outcome::CaseOutcome,
};
use crate::history::{Case, HistorySnapshot};

/// Both papers look at the top twenty.
const DEPTH: usize = 20;
const W_STEPS: u8 = 10;

/// Dong and Smyth's Figure 1, for one set of guests.
#[derive(Debug, Serialize)]
pub(super) struct Curve {
    pub guests: &'static str,
    pub cases: usize,
    /// The hit rate that a random order is expected to get.
    pub chance: f64,
    pub points: Vec<Point>,
}

/// Hit rates at 20.
#[derive(Debug, Serialize)]
pub(super) struct Point {
    pub w: f64,
    pub personalised: Interval,
    pub non_personalised: Interval,
    pub gain_from_personalising: Interval,
    /// The personalised hit rate at this `w`, minus that at `w` = 0.
    pub gain_from_sentiment: Interval,
}

#[derive(Debug, Serialize)]
pub(super) struct RusVariant {
    pub method: &'static str,
    /// Over the whole list, since the paper names no depth.
    pub ndcg: Interval,
    pub mrr: Interval,
    pub recall_at_20: Interval,
    pub ndcg_over_funk_svd: Interval,
}

pub(super) fn hit_rate_against_w(cases: &[Case]) -> Vec<Curve> {
    let personalised = by_w(each(cases, |case| sweep_w(case, Some(case.guest))));
    let non_personalised = by_w(each(cases, |case| sweep_w(case, None)));
    let curve = |(guests, min_reviews)| {
        let belongs = |case: &Case| case.guest.stays.len() >= min_reviews;
        let sample = Sample::if_enough(cases, belongs)?;
        let hit = |outcome: &CaseOutcome| outcome.hit(DEPTH);
        let point = |(w, (ours, theirs)): (Weight, (&Vec<_>, &Vec<_>))| Point {
            w: w.get(),
            personalised: sample.mean(ours, hit),
            non_personalised: sample.mean(theirs, hit),
            gain_from_personalising: sample.gain(ours, theirs, hit),
            gain_from_sentiment: sample.gain(ours, &personalised[0], hit),
        };
        let points = weights().zip(personalised.iter().zip(&non_personalised)).map(point).collect();
        let chances =
            cases.iter().filter(|case| belongs(case)).map(|case| DEPTH as f64 / case.pool.len().max(DEPTH) as f64);
        Some(Curve { guests, cases: sample.size(), chance: chances.sum::<f64>() / sample.size() as f64, points })
    };
    [("all returning guests", 1), ("guests with 5 reviews or more", 5)].into_iter().filter_map(curve).collect()
}

fn weights() -> impl Iterator<Item = Weight> {
    (0..=W_STEPS).filter_map(|step| Weight::new(f64::from(step) / f64::from(W_STEPS)))
}

/// One case at every `w`. Similarity and sentiment do not depend on it, so they are worked out once.
fn sweep_w<'a>(case: &Case<'a>, guest: Option<&Guest>) -> Vec<CaseOutcome<'a>> {
    let ranker = BetterThanThis::new(case.query, guest, Weight::BALANCED);
    let halves = case.pool.iter().map(|hotel| ranker.parts(hotel)).collect_vec();
    let outcome = |w: Weight| {
        let mut scores = halves.iter().map(|half| w.blend(2.0 * half.similarity, 2.0 * half.sentiment).total());
        CaseOutcome::of(case, |_| scores.next())
    };
    weights().map(outcome).collect()
}

fn by_w(by_case: Vec<Vec<CaseOutcome>>) -> Vec<Vec<CaseOutcome>> {
    let mut sweeps = by_case.into_iter().map(Vec::into_iter).collect_vec();
    weights().map(|_| sweeps.iter_mut().filter_map(Iterator::next).collect()).collect()
}

/// Dragovic and Pera's Tables 1, 2, 4 and 5.
pub(super) fn rus_against_funk_svd(catalog: &Catalog, cases: &[Case]) -> Vec<RusVariant> {
    let sample = Sample::of(cases, |_| true);
    let alone = each(cases, |case| funk_svd(case, catalog));
    let ndcg = |outcome: &CaseOutcome| outcome.ndcg(usize::MAX);
    let measure = |method, outcomes: &[CaseOutcome]| RusVariant {
        method,
        ndcg: sample.mean(outcomes, ndcg),
        mrr: sample.mean(outcomes, |outcome| outcome.reciprocal_rank()),
        recall_at_20: sample.mean(outcomes, |outcome| outcome.hit(DEPTH)),
        ndcg_over_funk_svd: sample.gain(outcomes, &alone, ndcg),
    };
    let variants: [(_, usize, Linkage); 4] = [
        ("RUS, k = 2", 2, closest_pair),
        ("RUS, k = 4", 4, closest_pair),
        ("RUS, k = 6", 6, closest_pair),
        ("RUS, k = 2, average linkage", 2, average_linkage),
    ];
    let variants = variants.map(|(name, k, linkage)| {
        measure(
            name,
            &each(cases, |case| ranked_by(case, &Rus::new(catalog, Some(case.guest), k).with_linkage(linkage))),
        )
    });
    [measure("FunkSVD", &alone)].into_iter().chain(variants).collect()
}

/// In stars, over every held-out rating, whether or not its guest and hotel were known.
pub(super) fn funk_svd_rmse(later: &[ReviewCounts], snapshot: &HistorySnapshot, catalog: &Catalog) -> f64 {
    let squared_error = |review: &ReviewCounts| {
        let guest = review.guest.as_ref().and_then(|id| snapshot.guests.get(id));
        let predicted = Rus::new(catalog, guest, DEFAULT_LABELS).predict(catalog.hotel(review.stay.hotel.as_str())?);
        Some((predicted.clamp(1.0, 5.0) - review.stay.rating?).powi(2))
    };
    let errors = later.iter().filter_map(squared_error).collect_vec();
    (errors.iter().sum::<f64>() / errors.len() as f64).sqrt()
}
