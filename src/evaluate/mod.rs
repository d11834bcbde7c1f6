//! `betterstay evaluate`: every method and baseline on a split of the stored reviews by date.

mod baselines;
mod bootstrap;
mod html;
mod methods;
mod outcome;
mod papers;
mod plot;
mod split;
mod tables;
mod terminal;

use jiff::civil::Date;
use serde::Serialize;
pub use split::{LEAST_CASES, TooLittleData};

use crate::fit::History;

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// The first held-out day. Left out, it is chosen from the reviews' dates.
    pub cut: Option<Date>,
    /// The fewest hotels that a guest must have had to choose from.
    pub min_pool: usize,
    /// Past this many cases, a seeded sample is taken.
    pub max_cases: usize,
}

#[derive(Debug, Serialize)]
pub struct Report {
    split: split::Summary,
    methods: Vec<methods::Scores>,
    by_history: Vec<methods::Group>,
    better_than_this: Vec<papers::Curve>,
    rus: Vec<papers::RusVariant>,
}

/// The same reviews and settings always give the same report.
pub fn evaluate(history: &History, settings: Settings) -> Result<Report, TooLittleData> {
    let split = split::Split::new(history, settings)?;
    let past = history.as_of(split.cut);
    // Stored weights may have been fitted to reviews after the cut, so they are never used here.
    let catalog = past.catalog(&Default::default());
    let cases = split.cases(&past, &catalog)?;
    let trials = methods::try_all(&split, &catalog, &cases);
    Ok(Report {
        split: split.summary(&cases),
        methods: methods::scores(&trials, &bootstrap::Sample::of(&cases, |_| true)),
        by_history: methods::by_history(&trials, &cases),
        better_than_this: papers::hit_rate_against_w(&cases),
        rus: papers::rus_against_funk_svd(&catalog, &cases),
    })
}
