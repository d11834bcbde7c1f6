//! betterstay beside its peers and the machine's limits, in one run. docs/speed.md explains the method.

mod data;
mod load;
mod peers;
mod references;
mod scale;
mod service;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
struct Cli {
    #[command(subcommand)]
    run: Run,
    /// How long each load lasts. One that is run in several rounds lasts half of this in each
    #[arg(long, global = true, default_value_t = 8)]
    seconds: u64,
    /// Passed by `cargo bench`
    #[arg(long, global = true, hide = true)]
    bench: bool,
}

#[derive(clap::Subcommand)]
enum Run {
    /// On a folder of hotels.jsonl, history.jsonl.gz and later.jsonl.gz, beside Cornac, SQL, axum and COPY
    Peers { folder: PathBuf },
    /// On synthetic data sets of these numbers of reviews
    Scale { reviews: Vec<usize> },
    /// Memory during mixed reads and writes
    Soak { minutes: u64 },
}

/// The same as the service, so that the axum limit is a fair one.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<()> {
    // A bare `cargo bench` or `cargo test --benches` runs every benchmark, and this one needs to be told what to do.
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(usage) if std::env::args().all(|arg| !["peers", "scale", "soak"].contains(&&*arg)) => {
            return Ok(usage.print()?);
        }
        Err(usage) => usage.exit(),
    };
    match cli.run {
        Run::Peers { folder } => peers::run(&folder, cli.seconds),
        Run::Scale { reviews } => reviews.into_iter().try_for_each(|reviews| scale::run(reviews, cli.seconds)),
        Run::Soak { minutes } => scale::soak(minutes),
    }
}

/// Prints a line of the report.
fn report(work: &str, measured: impl std::fmt::Display, ratios: impl std::fmt::Display) {
    println!("{work:<46} {:<34} {ratios}", measured.to_string());
}
