//! Fitted models, and the lock that lets one process fit at a time.

use betterstay_core::model::{Corpus, Model, Weights};
use futures_util::TryStreamExt;
use sqlx::{PgExecutor, Postgres, Transaction};

use super::{Error, Result, Snapshot, Store, connection::DURABLY, guests::stays, settings, transaction::Lock};

/// How long a model is kept after the last server that was frozen on it has stopped.
const FROZEN_FOR: &str = "1 day";

/// How far the data has moved since the newest model.
pub struct Staleness {
    /// Reviews and hotels written since, or since the start if there is no model.
    pub edits: i64,
    /// Seconds since the fit.
    pub age: Option<f64>,
    /// The value of `settings.edits` when this was read.
    through: i64,
}

/// The sole right to fit, until it is dropped.
pub struct Fitting(Transaction<'static, Postgres>);

async fn staleness(database: impl PgExecutor<'_>) -> Result<Staleness> {
    let select =
        "SELECT settings.edits - coalesce(model.edits, 0), date_part('epoch', now() - fitted_at), settings.edits
                  FROM settings LEFT JOIN
                      (SELECT edits, fitted_at FROM models WHERE layout = $1 ORDER BY id DESC LIMIT 1) model ON true";
    let (edits, age, through) = sqlx::query_as(select).bind(Model::LAYOUT).fetch_one(database).await?;
    Ok(Staleness { edits, age, through })
}

impl Store {
    pub async fn staleness(&self) -> Result<Staleness> {
        staleness(&mut *self.snapshot().await?.0).await
    }

    /// Waits for any other fit to end.
    pub async fn fitting(&self) -> Result<Fitting> {
        let first = format!("SET LOCAL idle_in_transaction_session_timeout = '15min'; SET LOCAL jit = off; {DURABLY}");
        let mut tx = self.begin("READ COMMITTED", &first).await?;
        sqlx::query("SELECT pg_advisory_xact_lock($1, 0)").bind(Lock::Fitting as i32).execute(&mut *tx).await?;
        Ok(Fitting(tx))
    }

    /// Keeps a model from being deleted while a server is frozen on it.
    pub async fn hold_model(&self, id: i64) -> Result<()> {
        let update = "UPDATE models SET held_until = now() + $2::interval WHERE id = $1";
        let mut write = self.write().await?;
        sqlx::query(update).bind(id).bind(FROZEN_FOR).execute(&mut *write.0).await?;
        write.commit().await
    }
}

impl Fitting {
    pub async fn staleness(&mut self) -> Result<Staleness> {
        staleness(&mut *self.0).await
    }

    pub async fn weights(&mut self) -> Result<Weights> {
        Ok(settings::read(&mut self.0).await?.weights.unwrap_or_default())
    }

    pub async fn add_guests(&mut self, corpus: &mut Corpus) -> Result<()> {
        // Sorting by an expression reads the table straight through. Following the index jumps all over the disk.
        let mut rows = sqlx::query("SELECT stays FROM guest_profiles ORDER BY guest || ''").fetch(&mut *self.0);
        while let Some(row) = rows.try_next().await? {
            corpus.add_guest(&stays(&row)?);
        }
        Ok(())
    }

    /// Stores a model fitted to the edits that `staleness` counted, and returns its number.
    pub async fn publish(mut self, model: &Model, staleness: &Staleness) -> Result<i64> {
        let insert = "INSERT INTO models (edits, layout, model) VALUES ($1, $2, $3) RETURNING id";
        let id = sqlx::query_scalar(insert)
            .bind(staleness.through)
            .bind(Model::LAYOUT)
            .bind(postcard::to_stdvec(model).map_err(Error::damaged)?)
            .fetch_one(&mut *self.0)
            .await?;
        self.0.commit().await?;
        Ok(id)
    }
}

impl Snapshot {
    pub async fn model(&mut self, id: i64) -> Result<Model> {
        let select = sqlx::query_scalar("SELECT model FROM models WHERE id = $1 AND layout = $2");
        let bytes: Option<Vec<u8>> = select.bind(id).bind(Model::LAYOUT).fetch_optional(&mut *self.0).await?;
        let missing = || Error::Incompatible(format!("the database holds no model {id} that this release can read"));
        let mut model: Model = postcard::from_bytes(&bytes.ok_or_else(missing)?).map_err(Error::damaged)?;
        model.id = id;
        Ok(model)
    }
}
