//! `betterstay evaluate`: every method and baseline on a split of the stored reviews by date.

mod baselines;
mod bootstrap;
mod html;
mod methods;
mod outcome;
mod papers;
mod plot;
mod report;
mod split;
mod terminal;

use betterstay_core::model::Weights;
pub use report::EvaluationReport;
pub use split::{EvaluationOptions, MIN_CASES, TooLittleData};

use crate::{fit::WeightFit, history::History};

/// The same reviews and options always give the same report.
pub fn evaluate(history: &History, options: EvaluationOptions) -> Result<EvaluationReport, TooLittleData> {
    let split = split::DateSplit::new(history, options)?;
    let snapshot = history.as_of(split.cut);
    // Stored weights may have been fitted to reviews after the cut, so they are never used here.
    let catalog = snapshot.catalog(&Weights::default());
    let cases = split.cases(&snapshot, &catalog)?;
    let refitted = refitted_weights(history, &split).map(|weights| snapshot.catalog(&weights));
    let runs = methods::run_all(&split, &catalog, refitted.as_ref(), &cases);
    Ok(EvaluationReport {
        split: split.summary(&cases),
        methods: methods::scores(&runs, &bootstrap::Sample::of(&cases, |_| true)),
        by_history: methods::by_history(&runs, &cases),
        better_than_this: papers::hit_rate_against_w(&cases),
        rus: papers::rus_against_funk_svd(&catalog, &cases),
        funk_svd_rmse: papers::funk_svd_rmse(split.later, &snapshot, &catalog),
    })
}

/// The weights that `betterstay fit` would have adopted just before the cut, if any.
fn refitted_weights(history: &History, split: &split::DateSplit) -> Option<Weights> {
    let known = History::new(history.domain.clone(), history.hotels.clone(), split.known.to_vec());
    WeightFit::run(&known, &Weights::default()).ok().filter(WeightFit::is_better).map(|fit| fit.weights)
}
