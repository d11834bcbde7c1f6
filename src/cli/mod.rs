//! The command line: one file per subcommand.

mod synth;

use clap::{Parser, Subcommand};

use crate::local_postgres;

#[derive(Parser)]
#[command(version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Write a seeded synthetic data set of any size, as JSON Lines that `import` reads
    Synth(synth::Args),
    #[command(name = local_postgres::SUPERVISE_COMMAND, hide = true)]
    Supervise(local_postgres::SuperviseArgs),
}

pub fn run() -> anyhow::Result<()> {
    match Cli::parse().command {
        Command::Synth(args) => synth::run(args),
        Command::Supervise(args) => local_postgres::supervise(args),
    }
}
