//! The command line: one file per subcommand.

mod database;
mod demo;
mod domain;
mod evaluate;
mod export;
mod fit;
mod import;
mod logging;
mod remine;
mod serve;
mod synth;
mod train;

use std::process::ExitCode;

use anyhow::Result;
use betterstay_local_postgres as local_postgres;
use clap::{Parser, Subcommand};

#[derive(Parser)]
#[command(version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    logs: logging::LogArgs,
}

#[derive(Subcommand)]
enum Command {
    /// Serve synthetic data from a throwaway database, and print URLs to try
    Demo(demo::DemoArgs),
    /// Migrate the database, load the profiles and serve the API and the console
    Serve(serve::ServeArgs),
    /// Load hotels and reviews from files, with or without a server running, and fit the models
    Import(import::ImportArgs),
    /// Write hotels, reviews, tombstones and ranking weights to standard output, as JSON Lines that `import` reads
    Export(export::ExportArgs),
    /// Compare every method and baseline on the stored reviews, split by date
    Evaluate(evaluate::EvaluateArgs),
    /// Refit the default ranker's weights on the stored reviews, and adopt them if they validate better
    Fit(fit::FitArgs),
    /// Change the domain, or mine outdated reviews again without waiting for a server to
    Remine(remine::RemineArgs),
    /// Write a seeded synthetic data set of any size, as JSON Lines that `import` reads
    Synth(synth::SynthArgs),
    /// Train the miner's models from labelled data, for the next build to embed
    Train(train::TrainArgs),
    #[command(name = local_postgres::SUPERVISE_COMMAND, hide = true)]
    Supervise(local_postgres::SuperviseArgs),
}

pub fn run() -> Result<ExitCode> {
    let cli = Cli::parse();
    cli.logs.start()?;
    let done = match cli.command {
        Command::Demo(args) => block_on(demo::run(args)),
        Command::Serve(args) => block_on(serve::run(args)),
        Command::Import(args) => return block_on(import::run(args)),
        Command::Export(args) => block_on(export::run(args)),
        Command::Evaluate(args) => block_on(evaluate::run(args)),
        Command::Fit(args) => block_on(fit::run(args)),
        Command::Remine(args) => block_on(remine::run(args)),
        Command::Synth(args) => synth::run(args),
        Command::Train(args) => train::run(args),
        Command::Supervise(args) => local_postgres::supervise(args),
    };
    done.map(|()| ExitCode::SUCCESS)
}

fn block_on<T>(command: impl Future<Output = Result<T>>) -> Result<T> {
    let runtime = tokio::runtime::Runtime::new()?;
    let done = runtime.block_on(command);
    // Background work is all transactions, which roll back, so the exit need not wait for it.
    std::mem::forget(runtime);
    done
}
