//! Makes the default ranker's built-in weights and the tables of `docs/ranking.md`, without a database.

mod ablation;
mod folder;
mod swaps;

use std::path::PathBuf;

use betterstay_core::model::{Signal, Weights};
use betterstay_lab::fit::{Choice, fit_weights};
use clap::Parser;
use folder::DataFolder;
use itertools::Itertools;

/// Each folder holds hotels.jsonl, history.jsonl.gz and later.jsonl.gz.
#[derive(Parser)]
enum Study {
    /// Prints the weights that fit a folder's history.
    Weights { folder: PathBuf },
    /// Prints what each signal is worth, fitted on the first folder and judged inside each history. Choose
    /// between designs by this.
    Validate {
        #[arg(required = true)]
        folders: Vec<PathBuf>,
    },
    /// Prints the same table, judged on the later reviews. It is for reporting only.
    Ablation {
        #[arg(required = true)]
        folders: Vec<PathBuf>,
    },
    /// Prints how a hotel's alternatives change with `w`, on the folders and on synthetic hotels.
    Swaps { folders: Vec<PathBuf> },
}

fn main() -> anyhow::Result<()> {
    let read = |folders: Vec<PathBuf>| folders.into_iter().map(DataFolder::read).try_collect::<_, Vec<_>, _>();
    match Study::parse() {
        Study::Weights { folder } => {
            let windows = DataFolder::read(folder)?.windows();
            let choices = windows.iter().flat_map(|window| &window.choices).collect_vec();
            eprintln!("Fitting on {} choices", choices.len());
            println!("{}", serde_json::to_string_pretty(&fit_without(&[], &choices))?);
        }
        Study::Validate { folders } => ablation::print(read(folders)?, ablation::within_history)?,
        Study::Ablation { folders } => ablation::print(read(folders)?, ablation::on_later_reviews)?,
        Study::Swaps { folders } => swaps::print(&read(folders)?),
    }
    Ok(())
}

/// Signals are scaled to be roughly log odds, so each weight starts at 1, whatever the built-in weights were.
fn fit_without(dropped: &[Signal], choices: &[&Choice]) -> Weights {
    let free = Signal::fitted().into_iter().filter(|signal| !dropped.contains(signal)).collect_vec();
    let start = free.iter().fold(Weights::default(), |weights, &signal| weights.with(signal, 1.0));
    fit_weights(choices, &dropped.iter().fold(start, |weights, &signal| weights.with(signal, 0.0)), &free)
}
