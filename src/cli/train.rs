//! `betterstay train`: makes the miner's models from labelled data.

use std::path::PathBuf;

use anyhow::Result;
use betterstay_lab::training::{Sources, TrainingSplit, train};

#[derive(clap::Args)]
pub struct TrainArgs {
    /// The folder that holds the labelled sets, in `train/`, and the opinion words, in `lexicons/`
    folder: PathBuf,
    /// Word clusters, from crates/mining/tools/cluster.py
    #[arg(long, value_name = "FILE")]
    clusters: Option<PathBuf>,
    /// Sentences labelled by a transformer, from crates/mining/tools/teach.py
    #[arg(long, value_name = "FILE")]
    taught: Option<PathBuf>,
    /// Which labelled opinions to learn from
    #[arg(long, value_enum, default_value = "all")]
    split: TrainingSplit,
    /// Where to write the models. The next build embeds those in the default folder
    #[arg(short, long, value_name = "FOLDER", default_value = "crates/mining/models")]
    output: PathBuf,
}

pub fn run(TrainArgs { folder, clusters, taught, split, output }: TrainArgs) -> Result<()> {
    let trained = train(&Sources { folder, clusters, taught }, split)?;
    trained.write(&output)?;
    println!("Wrote the models to {}. On held-out data:\n{}", output.display(), trained.report.join("\n"));
    Ok(())
}
