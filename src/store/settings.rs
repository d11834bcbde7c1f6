//! The domain and the ranking weights, which live in the database so that every process agrees on them.

use std::sync::Arc;

use betterstay_core::{model::Weights, record::FormerValues};
use betterstay_mining::{DomainSource, Miner};
use parking_lot::Mutex;
use sqlx::{PgConnection, Row};

use super::{Error, Result, Snapshot, Store, Write, former_values, former_values_json};

/// The miner for a stored domain. Every write asks for it, so the last one is cached.
pub(super) fn miner(domain: DomainSource) -> Result<Arc<Miner>> {
    static LAST: Mutex<Option<(DomainSource, Arc<Miner>)>> = Mutex::new(None);
    let mut last = LAST.lock();
    if let Some((_, miner)) = last.as_ref().filter(|(source, _)| *source == domain) {
        return Ok(miner.clone());
    }
    let miner = Arc::new(Miner::new(domain.parse().map_err(Error::damaged)?.into()));
    Ok(last.insert((domain, miner)).1.clone())
}

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub domain: DomainSource,
    /// None while the built-in weights are in use.
    pub weights: Option<Weights>,
    pub former: FormerValues,
}

pub(super) async fn read(connection: &mut PgConnection) -> Result<Settings> {
    let select = in_any_version!("SELECT domain, weights, former_values FROM settings");
    let row = sqlx::query(select).fetch_one(connection).await?;
    let weights: Option<&str> = row.try_get("weights")?;
    Ok(Settings {
        domain: DomainSource(row.try_get("domain")?),
        weights: weights.map(|json| serde_json::from_str(json).map_err(Error::damaged)).transpose()?,
        former: former_values(&row)?,
    })
}

impl Snapshot {
    pub async fn settings(&mut self) -> Result<Settings> {
        read(&mut self.0).await
    }

    /// This release's miner, for the stored domain.
    pub async fn miner(&mut self) -> Result<Arc<Miner>> {
        miner(DomainSource(sqlx::query_scalar("SELECT domain FROM settings").fetch_one(&mut *self.0).await?))
    }

    /// The revision of the newest miner that has started on this database.
    pub async fn miner_revision(&mut self) -> Result<i32> {
        Ok(sqlx::query_scalar("SELECT miner_revision FROM settings").fetch_one(&mut *self.0).await?)
    }

    /// Whether its rows are still as version 1 stored them.
    pub async fn has_placeholders(&mut self) -> Result<bool> {
        Ok(sqlx::query_scalar(in_any_version!("SELECT has_placeholders FROM settings")).fetch_one(&mut *self.0).await?)
    }
}

impl Store {
    pub async fn set_miner_revision(&self, revision: i32) -> Result<()> {
        let mut write = self.write().await?;
        sqlx::query("UPDATE settings SET miner_revision = $1").bind(revision).execute(&mut *write.0).await?;
        write.commit().await
    }

    /// It counts as an edit, so that the model is fitted again.
    pub async fn mark_placeholders_removed(&self) -> Result<()> {
        let mut write = self.write().await?;
        sqlx::query("UPDATE settings SET has_placeholders = false, edits = edits + 1").execute(&mut *write.0).await?;
        write.commit().await
    }
}

impl Write {
    pub async fn settings(&mut self) -> Result<Settings> {
        read(&mut self.0).await
    }

    /// For an exclusive write, so that no review mined under the old domain commits after it. Weights take effect
    /// with the next fit, and stored reviews keep their mentions until they are mined again.
    pub async fn put_settings(&mut self, settings: &Settings) -> Result<()> {
        let update = "UPDATE settings SET domain = $1, domain_revision = domain_revision + (domain <> $1)::integer,
                          weights = $2, former_values = $3, edits = edits + 1";
        sqlx::query(update)
            .bind(&settings.domain.0)
            .bind(settings.weights.as_ref().map(serde_json::to_string).transpose().map_err(Error::damaged)?)
            .bind(former_values_json(&settings.former))
            .execute(&mut *self.0)
            .await?;
        Ok(())
    }
}
