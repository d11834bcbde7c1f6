//! The settings that say which Postgres to use.

use std::{env, ffi::OsStr, path::PathBuf};

use anyhow::{Context, Result};
use betterstay_local_postgres::LocalPostgres;
use betterstay_mining::Miner;
use tokio::task::block_in_place;

use crate::{
    ingest, maintenance,
    store::{Address, Store},
};

#[derive(clap::Args)]
#[command(next_help_heading = "Database")]
pub struct DatabaseArgs {
    /// The Postgres to use, version 15 or later. Without one, betterstay runs its own under --data-dir
    #[arg(long, env = "DATABASE_URL", hide_env_values = true, value_name = "URL")]
    database_url: Option<String>,
    /// The schema for betterstay's tables, which nothing else may share [default: betterstay, or where they are]
    #[arg(long, env = "BETTERSTAY_SCHEMA", value_name = "NAME")]
    schema: Option<String>,
    /// Where betterstay's own Postgres keeps its data
    #[arg(long, env = "BETTERSTAY_DATA_DIR", default_value = "betterstay-data", value_name = "DIR")]
    data_dir: PathBuf,
    /// Connections that requests share. A server holds four more, for the feed and for writes
    #[arg(long, env = "BETTERSTAY_CONNECTIONS", default_value_t = CONNECTIONS, value_name = "N",
        value_parser = clap::value_parser!(u32).range(4..))]
    connections: u32,
}

const CONNECTIONS: u32 = 8;

/// Keep it for as long as its store is in use, since it may be what keeps Postgres running.
pub struct Database<S = Store> {
    pub store: S,
    local: Option<LocalPostgres>,
}

impl Database {
    /// An empty database that goes when this process does.
    pub async fn throwaway() -> Result<Self> {
        let program = env::current_exe()?;
        let local = block_in_place(|| LocalPostgres::throwaway(&program))?;
        let store =
            open(local_address(&local)?, None, CONNECTIONS).await.context("cannot use the throwaway database")?;
        Ok(Self { store, local: Some(local) })
    }
}

impl<S> Drop for Database<S> {
    fn drop(&mut self) {
        // Background tasks would report the end of our own Postgres as an outage.
        if self.local.is_some() {
            super::logging::end();
        }
    }
}

impl DatabaseArgs {
    /// Migrates it, if it needs that.
    pub async fn open(&self) -> Result<Database> {
        self.open_with(open).await
    }

    /// Its store is None if betterstay has no tables there.
    pub async fn open_read_only(&self) -> Result<Database<Option<Store>>> {
        self.open_with(async |address, schema, connections| {
            Ok(Store::open_read_only(address, schema, connections).await?)
        })
        .await
    }

    async fn open_with<S>(
        &self,
        open: impl AsyncFnOnce(Address, Option<&str>, u32) -> Result<S>,
    ) -> Result<Database<S>> {
        let schema = self.schema.as_deref().filter(|schema| !schema.is_empty());
        if let Some(url) = self.database_url.as_deref().filter(|url| !url.is_empty()) {
            let store = async { open(remote_address(url)?, schema, self.connections).await };
            return Ok(Database {
                store: store.await.context("cannot use the database in DATABASE_URL")?,
                local: None,
            });
        }
        let program = env::current_exe()?;
        let local = block_in_place(|| LocalPostgres::start(&self.data_dir, &program))?;
        let store = open(local_address(&local)?, schema, self.connections).await;
        let store = store.with_context(|| format!("cannot use the database in {}", self.data_dir.display()))?;
        Ok(Database { store, local: Some(local) })
    }
}

async fn open(address: Address, schema: Option<&str>, connections: u32) -> Result<Store> {
    let store = Store::open(address, schema, connections).await?;
    if store.indexed_snapshot().await?.miner_revision().await? < Miner::REVISION {
        store.set_miner_revision(Miner::REVISION).await?;
    }
    if ingest::remove_placeholders(&store).await? {
        maintenance::fold_and_refit(&store).await?;
    }
    Ok(store)
}

fn remote_address(url: &str) -> Result<Address> {
    let address = Address::parse(url)?;
    // sqlx trusts the system's root certificates beside a named one, and these are the only way to give it none.
    if address.has_own_root {
        set_variable("SSL_CERT_FILE".as_ref(), Some("/dev/null"));
        set_variable("SSL_CERT_DIR".as_ref(), None);
    }
    Ok(address)
}

/// sqlx always reads the `PG*` variables, which are meant for some other Postgres.
fn local_address(local: &LocalPostgres) -> Result<Address> {
    let names = env::vars_os().map(|(name, _)| name);
    names.filter(|name| name.as_encoded_bytes().starts_with(b"PG")).for_each(|name| set_variable(&name, None));
    Ok(Address::parse(&local.url())?)
}

#[allow(unsafe_code)]
fn set_variable(name: &OsStr, value: Option<&str>) {
    // SAFETY: `std::env` locks out Rust's readers. The only C code here that reads the environment is the resolver of
    // host names, which nothing uses before the database is opened.
    unsafe {
        match value {
            Some(value) => env::set_var(name, value),
            None => env::remove_var(name),
        }
    }
}
