//! `betterstay evaluate`.

use std::{
    fs,
    io::{Write, stdout},
    path::PathBuf,
};

use anyhow::{Context, Result};
use betterstay_lab::evaluate::{EvaluationOptions, MIN_CASES, TooLittleData, evaluate};
use jiff::civil::Date;
use tokio::task::block_in_place;

use super::database::DatabaseArgs;

const TOO_LITTLE: &str = "too little data to evaluate";

#[derive(clap::Args)]
pub struct EvaluateArgs {
    /// The first day whose reviews are held out, such as 2026-01-01 [default: holds out the latest fifth]
    #[arg(long, env = "BETTERSTAY_EVALUATE_CUT", value_name = "DATE")]
    cut: Option<Date>,
    /// Count a stay only if the guest had this many reviewed hotels in its city to choose from
    #[arg(long, env = "BETTERSTAY_EVALUATE_MIN_POOL", default_value_t = 40, value_name = "N",
        value_parser = clap::value_parser!(u32).range(2..))]
    min_pool: u32,
    /// Take a seeded sample of the cases if there are more than this
    #[arg(long, env = "BETTERSTAY_EVALUATE_MAX_CASES", default_value_t = 5000, value_name = "N",
        value_parser = clap::value_parser!(u32).range(MIN_CASES as i64..))]
    max_cases: u32,
    /// Print JSON instead of tables
    #[arg(long, env = "BETTERSTAY_EVALUATE_JSON")]
    json: bool,
    /// Also write a self-contained HTML report, with plots
    #[arg(long, env = "BETTERSTAY_EVALUATE_HTML", value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    database: DatabaseArgs,
}

/// It reads one snapshot and stores nothing, so running servers are unaffected.
pub async fn run(args: EvaluateArgs) -> Result<()> {
    let database = args.database.open_read_only().await?;
    let store = database.store.as_ref().ok_or(TooLittleData::NoReviews).context(TOO_LITTLE)?;
    let history = store.history().await?;
    let options =
        EvaluationOptions { cut: args.cut, min_pool: args.min_pool as usize, max_cases: args.max_cases as usize };
    let report = block_in_place(|| evaluate(&history, options)).context(TOO_LITTLE)?;

    // A failure to save the page is reported last, so that the text is still printed.
    let save =
        |path: &PathBuf| fs::write(path, report.html()).with_context(|| format!("cannot write {}", path.display()));
    let saved = args.html.as_ref().map_or(Ok(()), save);
    let text = if args.json { serde_json::to_string_pretty(&report)? } else { report.to_string() };
    writeln!(stdout(), "{text}")?;
    saved
}
