//! The command line: one file per subcommand.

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
    #[command(name = local_postgres::SUPERVISE_COMMAND, hide = true)]
    Supervise(local_postgres::SuperviseArgs),
}

pub fn run() -> anyhow::Result<()> {
    match Cli::parse().command {
        Command::Supervise(args) => local_postgres::supervise(args),
    }
}
