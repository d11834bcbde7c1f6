//! What each signal is worth: the weights are fitted again without it, and judged on choices that came later.

use anyhow::{Context, Result};
use betterstay_core::model::Signal;
use betterstay_lab::{
    fit::{Choice, Metrics, Window},
    history::History,
};
use itertools::Itertools;
use jiff::civil::Date;
use rayon::prelude::*;

use crate::{
    fit_without,
    folder::{DataFolder, MIN_POOL},
};

/// One folder's choices.
pub struct ChoiceSplit {
    to_fit: Vec<Choice>,
    to_judge: Vec<Choice>,
}

pub fn within_history(folder: &DataFolder) -> Result<ChoiceSplit> {
    let mut windows = folder.windows();
    let last_two = windows.split_off(windows.len().saturating_sub(2));
    Ok(ChoiceSplit { to_fit: choices(windows), to_judge: choices(last_two) })
}

pub fn on_later_reviews(folder: &DataFolder) -> Result<ChoiceSplit> {
    let (history, later) = (&folder.history, folder.later()?);
    let cut = later.iter().filter_map(|review| review.stay.date).min().context("no later review has a date")?;
    let whole = History::new(history.domain.clone(), history.hotels.clone(), [&history.reviews[..], &later].concat());
    let to_judge = Window::between(&whole, cut, Date::MAX, MIN_POOL).choices;
    Ok(ChoiceSplit { to_fit: choices(folder.windows()), to_judge })
}

fn choices(windows: Vec<Window>) -> Vec<Choice> {
    windows.into_iter().flat_map(|window| window.choices).collect()
}

pub fn print(mut folders: Vec<DataFolder>, split: fn(&DataFolder) -> Result<ChoiceSplit>) -> Result<()> {
    let splits: Vec<_> = folders.iter().map(split).try_collect()?;
    let heading = |(folder, split): (&DataFolder, &ChoiceSplit)| {
        format!("{} ({}): NDCG@10 | Loss", folder.name(), split.to_judge.len())
    };
    println!("| Ranker | {} |", folders.iter().zip(&splits).map(heading).join(" | "));
    println!("|---|{}", "---|---|".repeat(folders.len()));

    let personal = Signal::ALL.into_iter().filter(|&signal| signal.is_similarity() || signal == Signal::GuestTopics);
    let mut variants = vec![("All signals".to_owned(), vec![])];
    let in_play = Signal::fitted().into_iter().chain([Signal::SwapPrice]);
    variants.extend(in_play.map(|signal| (format!("Without `{}`", signal.name()), vec![signal])));
    variants.push(("Without the guest and the query hotel".to_owned(), personal.collect()));
    let rows: Vec<_> = variants.par_iter().map(|(name, dropped)| row(name, dropped, &splits)).collect();
    println!("{}", rows.join("\n"));

    drop(splits);
    for review in folders.iter_mut().flat_map(|folder| &mut folder.history.reviews) {
        (review.mined, review.features, review.nouns, review.descriptors, review.stances) = Default::default();
    }
    let splits: Vec<_> = folders.iter().map(split).try_collect()?;
    println!("{}", row("With the text removed", &[], &splits));
    Ok(())
}

fn row(name: &str, dropped: &[Signal], splits: &[ChoiceSplit]) -> String {
    let weights = fit_without(dropped, &splits[0].to_fit.iter().collect_vec());
    let judged = splits.iter().map(|split| Metrics::of(&weights, &split.to_judge.iter().collect_vec()));
    format!("| {name} | {} |", judged.map(|it| format!("{:.4} | {:.3}", it.ndcg_at_10, it.loss)).join(" | "))
}
