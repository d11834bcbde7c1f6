//! Changing the domain, and mining again what was mined under another.

use std::time::Duration;

use anyhow::Result;
use betterstay_core::record::Origin;
use betterstay_import::export::SettingsPatch;
use betterstay_mining::DomainSource;
use indicatif::{ProgressBar, ProgressStyle};

use crate::{ingest, store::Store};

#[derive(clap::Args)]
pub struct DomainArgs {
    /// What is being reviewed: `hotels`, `general` for other goods, or a domain file. The database remembers it
    #[arg(long, env = "BETTERSTAY_DOMAIN", value_name = "NAME|FILE", value_parser = read_domain)]
    domain: Option<DomainSource>,
}

impl DomainArgs {
    /// Stores the domain, if one was given.
    pub async fn store(&self, store: &Store) -> Result<()> {
        if self.domain.is_some() {
            let patch = SettingsPatch { domain: self.domain.clone(), ..SettingsPatch::default() };
            ingest::put_settings(store, &patch, Origin::Post).await?;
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

/// Gives how many reviews this process mined again.
pub async fn remine(store: &Store) -> Result<u64> {
    let style = ProgressStyle::with_template("{spinner} {human_pos} reviews mined again")?;
    let bar = ProgressBar::new_spinner().with_style(style);
    bar.enable_steady_tick(Duration::from_millis(100));
    ingest::remine::all(store, |reviews| bar.inc(reviews as u64)).await?;
    bar.finish_and_clear();
    Ok(bar.position())
}
