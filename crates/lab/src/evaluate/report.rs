//! The evaluation's results, and the sentences and tables that the terminal and the HTML page both show.

use std::iter::once;

use serde::Serialize;

use super::{
    bootstrap::Interval,
    methods::{DEFAULT, HistoryGroup, Scores},
    papers::{Curve, Point, RusVariant},
    split::SplitSummary,
};

#[derive(Debug, Serialize)]
pub struct EvaluationReport {
    pub(super) split: SplitSummary,
    pub(super) methods: Vec<Scores>,
    pub(super) by_history: Vec<HistoryGroup>,
    pub(super) better_than_this: Vec<Curve>,
    pub(super) rus: Vec<RusVariant>,
    pub(super) funk_svd_rmse: f64,
}

pub(super) struct ReportTable {
    pub title: String,
    /// The first row is the headings, and each row's first cell names it.
    pub rows: Vec<Vec<String>>,
}

impl ReportTable {
    fn new(title: impl Into<String>, headings: &[&str], rows: impl Iterator<Item = Vec<String>>) -> Self {
        let headings = headings.iter().map(ToString::to_string).collect();
        Self { title: title.into(), rows: once(headings).chain(rows).collect() }
    }
}

pub(super) const LEGEND: &str = "± is half the width of a 95% bootstrap interval. * marks a difference whose interval \
    does not include zero. Coverage@3 is the share of hotels that reach the top three for someone. \
    A group of guests with too few cases is left out.";

impl EvaluationReport {
    pub(super) fn introduction(&self) -> String {
        let split = &self.split;
        let undated = match split.undated_reviews {
            0 => String::new(),
            count => format!(" {count} undated reviews are left out."),
        };
        format!(
            "Profiles and models are built from the {} reviews before {}. The {} reviews from then on give {} cases, \
             each a five-star stay by a returning guest, to be found among {:.0} hotels on average.{undated}",
            split.known_reviews, split.cut, split.held_out_reviews, split.cases, split.mean_pool,
        )
    }

    /// Says whether the default ranker beats sorting by rating.
    pub(super) fn conclusion(&self) -> String {
        let default = self.methods.iter().find(|scores| scores.method == DEFAULT).expect("the default is always tried");
        let (ours, gain) = (default.ndcg_at_10.value, default.ndcg_at_10_over_best_rated);
        let verb = match gain {
            Interval { low, .. } if low > 0.0 => "beats",
            Interval { high, .. } if high < 0.0 => "loses to",
            _ => "cannot be told apart from",
        };
        format!(
            "The default ranker {verb} sorting by rating: NDCG@10 is {ours:.3} against {:.3} (difference {:+.3} to {:+.3}).",
            ours - gain.value,
            gain.low,
            gain.high,
        )
    }

    pub(super) fn methods_table(&self) -> ReportTable {
        scores_table("All returning guests".into(), &self.methods)
    }

    pub(super) fn history_tables(&self) -> impl Iterator<Item = ReportTable> {
        let title = |group: &HistoryGroup| format!("Guests with {} ({} cases)", group.history, group.cases);
        self.by_history.iter().map(move |group| scores_table(title(group), &group.methods))
    }

    pub(super) fn rus_table(&self) -> ReportTable {
        let row = |it: &RusVariant| row(it.method, &[it.ndcg, it.mrr, it.recall_at_20], &[it.ndcg_over_funk_svd]);
        let headings = ["method", "NDCG", "MRR", "recall@20", "NDCG over FunkSVD"];
        let title = format!("RUS against its own FunkSVD, whose held-out RMSE is {:.3} stars", self.funk_svd_rmse);
        ReportTable::new(title, &headings, self.rus.iter().map(row))
    }
}

impl Curve {
    pub fn table(&self) -> ReportTable {
        let row = |it: &Point| {
            let gains = [it.gain_from_personalising, it.gain_from_sentiment];
            row(&format!("{:.1}", it.w), &[it.personalised, it.non_personalised], &gains)
        };
        let title =
            format!("Better-than-this, hit@20: {} ({} cases, chance {:.3})", self.guests, self.cases, self.chance);
        let headings = ["w", "personalised", "not personalised", "difference", "personalised over w = 0"];
        ReportTable::new(title, &headings, self.points.iter().map(row))
    }
}

fn scores_table(title: String, methods: &[Scores]) -> ReportTable {
    let row = |it: &Scores| {
        let levels = [it.ndcg_at_10, it.hit_at_10, it.hit_at_20, it.mrr, it.coverage_at_3];
        row(it.method, &levels, &[it.ndcg_at_10_over_best_rated])
    };
    let headings = ["method", "NDCG@10", "hit@10", "hit@20", "MRR", "coverage@3", "NDCG over best rated"];
    ReportTable::new(title, &headings, methods.iter().map(row))
}

fn row(name: &str, levels: &[Interval], gains: &[Interval]) -> Vec<String> {
    let margin = |estimate: &Interval| (estimate.high - estimate.low) / 2.0;
    let level = |level: &Interval| format!("{:.3} ±{:.3}", level.value, margin(level));
    let gain = |gain: &Interval| match gain {
        Interval { low: 0.0, high: 0.0, .. } => String::new(),
        _ => format!("{:+.3} ±{:.3}{}", gain.value, margin(gain), if gain.low * gain.high > 0.0 { '*' } else { ' ' }),
    };
    once(name.to_owned()).chain(levels.iter().map(level)).chain(gains.iter().map(gain)).collect()
}
