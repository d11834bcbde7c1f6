//! Logs, on standard error.

use std::{
    io::{IsTerminal, stderr},
    sync::atomic::{AtomicBool, Ordering},
};

use anyhow::{Context, Result};
use tracing_subscriber::{EnvFilter, fmt::writer::MakeWriterExt};

static ENDED: AtomicBool = AtomicBool::new(false);

#[derive(clap::Args)]
#[command(next_help_heading = "Logs")]
pub struct LogArgs {
    /// What to log. `betterstay=debug` adds a line for every request
    #[arg(
        long,
        env = "BETTERSTAY_LOG",
        default_value = "warn,betterstay=info,sqlx=error",
        global = true,
        value_name = "FILTER"
    )]
    log: String,
    /// By default, text on a terminal and JSON anywhere else
    #[arg(long, env = "BETTERSTAY_LOG_FORMAT", global = true, value_name = "FORMAT")]
    log_format: Option<LogFormat>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

impl LogArgs {
    pub fn start(&self) -> Result<()> {
        let filter = EnvFilter::try_new(&self.log).context("--log must be a filter such as `info`")?;
        let writer = stderr.with_filter(|_| !ENDED.load(Ordering::Relaxed));
        let logs = tracing_subscriber::fmt().with_env_filter(filter).with_writer(writer).log_internal_errors(false);
        let terminal = stderr().is_terminal();
        match self.log_format.unwrap_or(if terminal { LogFormat::Text } else { LogFormat::Json }) {
            LogFormat::Text => logs.with_ansi(terminal).with_target(false).init(),
            LogFormat::Json => logs.json().flatten_event(true).with_span_list(false).init(),
        }
        Ok(())
    }
}

/// Logs nothing from now on.
pub fn end() {
    ENDED.store(true, Ordering::Relaxed);
}
