//! The settings that say which Postgres to use, and what commands share once they have it.

use std::{path::PathBuf, time::Duration};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use tokio::task::block_in_place;

use crate::{
    ingest::bulk,
    local_postgres::LocalPostgres,
    store::{DomainSource, Store},
};

#[derive(clap::Args)]
#[command(next_help_heading = "Database")]
pub struct DatabaseArgs {
    /// The Postgres to use, version 15 or later. Without one, betterstay runs its own under --data-dir
    #[arg(long, env = "DATABASE_URL", hide_env_values = true, value_name = "URL")]
    database_url: Option<String>,
    /// Where betterstay's own Postgres keeps its data
    #[arg(long, env = "BETTERSTAY_DATA_DIR", default_value = "betterstay-data", value_name = "DIR")]
    data_dir: PathBuf,
    /// Connections that requests share. A server holds four more, for the feed and for writes
    #[arg(long, env = "BETTERSTAY_CONNECTIONS", default_value_t = CONNECTIONS, value_name = "N",
        value_parser = clap::value_parser!(u32).range(4..))]
    connections: u32,
}

const CONNECTIONS: u32 = 8;

/// A migrated database. Keep it for as long as its store is in use, since it may be what keeps Postgres running.
pub struct Database {
    pub store: Store,
    local: Option<LocalPostgres>,
}

impl Database {
    /// An empty database that goes when this process does.
    pub async fn throwaway() -> Result<Self> {
        let program = std::env::current_exe()?;
        let local = block_in_place(|| LocalPostgres::throwaway(&program))?;
        let store = Store::open(&local.url(), CONNECTIONS).await.context("cannot use the throwaway database")?;
        Ok(Self { store, local: Some(local) })
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        // Background tasks would report the end of our own Postgres as an outage.
        if self.local.is_some() {
            super::logging::end();
        }
    }
}

impl DatabaseArgs {
    pub async fn open(&self) -> Result<Database> {
        if let Some(url) = self.database_url.as_deref().filter(|url| !url.is_empty()) {
            let store = Store::open(url, self.connections).await.context("cannot use the database in DATABASE_URL")?;
            return Ok(Database { store, local: None });
        }
        let program = std::env::current_exe()?;
        let local = block_in_place(|| LocalPostgres::start(&self.data_dir, &program))?;
        let store = Store::open(&local.url(), self.connections).await;
        let store = store.with_context(|| format!("cannot use the database in {}", self.data_dir.display()))?;
        Ok(Database { store, local: Some(local) })
    }
}

#[derive(clap::Args)]
pub struct DomainArgs {
    /// What is being reviewed: `hotels`, `general` for other goods, or a domain file. The database remembers it
    #[arg(long, env = "BETTERSTAY_DOMAIN", value_name = "NAME|FILE", value_parser = read_domain)]
    domain: Option<DomainSource>,
}

impl DomainArgs {
    /// Stores the domain if one was given, and says whether that changed it.
    pub async fn store(&self, store: &Store) -> Result<bool> {
        match &self.domain {
            Some(domain) => Ok(store.set_domain(domain).await?),
            None => Ok(false),
        }
    }

    /// Stores the domain if one was given, and mines again whatever was mined under another.
    pub async fn apply(&self, store: &Store) -> Result<()> {
        if self.store(store).await? {
            remine(store).await?;
        }
        Ok(())
    }
}

fn read_domain(name: &str) -> Result<DomainSource, String> {
    let source = if DomainSource::BUILT_IN.contains(&name) { Ok(name.into()) } else { std::fs::read_to_string(name) };
    let source = DomainSource(source.map_err(|error| format!("not `hotels`, `general` or a readable file: {error}"))?);
    source.parse().map_err(|invalid| invalid.0)?;
    Ok(source)
}

/// Gives how many reviews were mined again.
pub async fn remine(store: &Store) -> Result<u64> {
    let style = ProgressStyle::with_template("{spinner} {human_pos} reviews mined again")?;
    let bar = ProgressBar::new_spinner().with_style(style);
    bar.enable_steady_tick(Duration::from_millis(100));
    bulk::remine(store, |reviews| bar.inc(reviews as u64)).await?;
    bar.finish_and_clear();
    Ok(bar.position())
}
