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

use betterstay_core::model::Weights;
use jiff::civil::Date;
use serde::Serialize;
pub use split::{MIN_CASES, TooLittleData};

use crate::{fit::WeightFit, history::History};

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
    funk_svd_rmse: f64,
}

/// The same reviews and settings always give the same report.
pub fn evaluate(history: &History, settings: Settings) -> Result<Report, TooLittleData> {
    let split = split::Split::new(history, settings)?;
    let past = history.as_of(split.cut);
    // Stored weights may have been fitted to reviews after the cut, so they are never used here.
    let catalog = past.catalog(&Weights::default());
    let cases = split.cases(&past, &catalog)?;
    let refitted = refitted_weights(history, &split).map(|weights| past.catalog(&weights));
    let runs = methods::try_all(&split, &catalog, refitted.as_ref(), &cases);
    Ok(Report {
        split: split.summary(&cases),
        methods: methods::scores(&runs, &bootstrap::Sample::of(&cases, |_| true)),
        by_history: methods::by_history(&runs, &cases),
        better_than_this: papers::hit_rate_against_w(&cases),
        rus: papers::rus_against_funk_svd(&catalog, &cases),
        funk_svd_rmse: papers::funk_svd_rmse(split.later, &past, &catalog),
    })
}

/// The weights that `betterstay fit` would have adopted on the eve of the cut, if any.
fn refitted_weights(history: &History, split: &split::Split) -> Option<Weights> {
    let known = History::new(history.domain.clone(), history.hotels.clone(), split.known.to_vec());
    WeightFit::run(&known, &Weights::default()).ok().filter(WeightFit::is_better).map(|trial| trial.weights)
}
