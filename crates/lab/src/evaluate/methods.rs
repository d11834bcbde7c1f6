//! The main comparison: every method and baseline on the same cases.

use std::ops::RangeInclusive;

use betterstay_core::{
    catalog::{Catalog, Hotel},
    ranking::{
        Ranker, Visitor, Weight,
        better_than_this::BetterThanThis,
        default::DefaultRanker,
        rus::{DEFAULT_LABELS, Rus},
    },
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde::Serialize;

use super::{
    baselines::Baselines,
    bootstrap::{Interval, Sample},
    outcome::CaseOutcome,
    split::DateSplit,
};
use crate::history::Case;

/// The two methods that the report's conclusion compares.
pub(super) const DEFAULT: &str = "default";
pub(super) const BEST_RATED: &str = "best rated";

const HISTORIES: [(&str, RangeInclusive<usize>); 3] =
    [("1 review", 1..=1), ("2 to 4 reviews", 2..=4), ("5 reviews or more", 5..=usize::MAX)];

/// A method's name, and its outcome in each case.
pub(super) type MethodRun<'a> = (&'static str, Vec<CaseOutcome<'a>>);

#[derive(Debug, Serialize)]
pub(super) struct Scores {
    pub method: &'static str,
    pub ndcg_at_10: Interval,
    pub hit_at_10: Interval,
    pub hit_at_20: Interval,
    pub mrr: Interval,
    pub coverage_at_3: Interval,
    pub ndcg_at_10_over_best_rated: Interval,
}

#[derive(Debug, Serialize)]
pub(super) struct HistoryGroup {
    pub history: &'static str,
    pub cases: usize,
    pub methods: Vec<Scores>,
}

pub(super) fn run_all<'a>(
    split: &DateSplit,
    catalog: &Catalog,
    refitted: Option<&Catalog>,
    cases: &[Case<'a>],
) -> Vec<MethodRun<'a>> {
    let baselines = Baselines::new(split.known, split.cut);
    let sorted_by =
        |key: &(dyn Fn(&Hotel) -> f64 + Sync)| each(cases, |case| CaseOutcome::of(case, |hotel| Some(key(hotel))));
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let defaults = [(DEFAULT, catalog)].into_iter().chain(refitted.map(|catalog| ("default, refitted", catalog)));
    let better_than_this = |case: &Case| BetterThanThis::new(case.query, Some(case.guest), Weight::BALANCED);
    let others = [
        ("better-than-this", each(cases, |case| ranked_by(case, &better_than_this(case)))),
        ("RUS", each(cases, |case| ranked_by(case, &Rus::new(catalog, Some(case.guest), DEFAULT_LABELS)))),
        ("FunkSVD", each(cases, |case| funk_svd(case, catalog))),
        ("recent praise", sorted_by(&|hotel| baselines.recent_praise(hotel))),
        (BEST_RATED, sorted_by(&|hotel| baselines.rating(hotel))),
        ("most reviewed", sorted_by(&|hotel| hotel.profile.reviews.into())),
        ("random", cases.iter().map(|case| CaseOutcome::of(case, |_| Some(rng.random::<u64>()))).collect()),
    ];
    defaults.map(|(name, catalog)| (name, each(cases, |case| default(case, catalog)))).chain(others).collect()
}

pub(super) fn each<'a, T: Send>(cases: &[Case<'a>], run: impl Fn(&Case<'a>) -> T + Sync + Send) -> Vec<T> {
    cases.par_iter().map(run).collect()
}

/// `catalog` may have other weights than the catalog that the case's hotels came from, so they are looked up again.
fn default<'a>(case: &Case<'a>, catalog: &Catalog) -> CaseOutcome<'a> {
    let own = |hotel: &Hotel| catalog.hotel(hotel.info.id.as_str());
    let visitor = Visitor::new(catalog, Some(case.guest), own(case.query), Vec::new());
    let ranker = DefaultRanker::new(catalog, &visitor, Weight::BALANCED);
    CaseOutcome::of(case, |hotel| Some(ranker.parts(own(hotel)?).total()))
}

pub(super) fn ranked_by<'a>(case: &Case<'a>, ranker: &dyn Ranker) -> CaseOutcome<'a> {
    CaseOutcome::of(case, |hotel| ranker.score(hotel).map(|score| (score.parts.total(), score.predicted)))
}

pub(super) fn funk_svd<'a>(case: &Case<'a>, catalog: &Catalog) -> CaseOutcome<'a> {
    let ranker = Rus::new(catalog, Some(case.guest), DEFAULT_LABELS);
    CaseOutcome::of(case, |hotel| Some(ranker.predict(hotel)))
}

pub(super) fn scores(runs: &[MethodRun], sample: &Sample) -> Vec<Scores> {
    let (_, best_rated) = runs.iter().find(|(name, _)| *name == BEST_RATED).expect("best rated is always tried");
    let scores = |(method, outcomes): &MethodRun| Scores {
        method,
        ndcg_at_10: sample.mean(outcomes, |outcome| outcome.ndcg(10)),
        hit_at_10: sample.mean(outcomes, |outcome| outcome.hit(10)),
        hit_at_20: sample.mean(outcomes, |outcome| outcome.hit(20)),
        mrr: sample.mean(outcomes, |outcome| outcome.reciprocal_rank()),
        coverage_at_3: sample.coverage(outcomes),
        ndcg_at_10_over_best_rated: sample.gain(outcomes, best_rated, |outcome| outcome.ndcg(10)),
    };
    runs.par_iter().map(scores).collect()
}

/// Scores grouped by how many reviews the guest had written before the cut. A group with too few cases is left out.
pub(super) fn by_history(runs: &[MethodRun], cases: &[Case]) -> Vec<HistoryGroup> {
    let group = |(history, reviews): (_, RangeInclusive<usize>)| {
        let sample = Sample::if_enough(cases, |case| reviews.contains(&case.guest.stays.len()))?;
        Some(HistoryGroup { history, cases: sample.size(), methods: scores(runs, &sample) })
    };
    HISTORIES.into_iter().filter_map(group).collect()
}
