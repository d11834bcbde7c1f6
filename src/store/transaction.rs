//! The two kinds of transaction, and the locks that keep writers apart.
//!
//! Every lock is advisory, so it also covers a row that does not exist yet. A writer takes the gate, then reviews,
//! then guests, each in rising order, and so cannot deadlock.

use itertools::Itertools;
use sqlx::{Postgres, Transaction};

use super::{Result, Store};

/// The first half of each lock's key. Migrations take 25203, and the gate is 25204.
#[derive(Clone, Copy)]
pub(super) enum Lock {
    Reviews = 25205,
    Guests,
    Hotels,
    Folding,
    Fitting,
}

/// A plan made while a table was small must not go on scanning it once it is large.
macro_rules! by_index {
    () => {
        "SET LOCAL enable_seqscan = off; SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off;
         SET LOCAL plan_cache_mode = force_generic_plan; SET LOCAL jit = off;"
    };
}

/// The timeout frees the locks of a writer that has frozen or lost its network.
macro_rules! begin_write {
    ($gate:literal) => {
        concat!(
            "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = '30s';",
            "SET LOCAL lock_timeout = '30s';",
            by_index!(),
            $gate
        )
    };
}

/// A transaction that writes. Dropping it rolls it back.
pub struct Write(pub(super) Transaction<'static, Postgres>);

/// A read-only transaction that sees the database at one moment.
pub struct Snapshot(pub(super) Transaction<'static, Postgres>);

impl Store {
    pub async fn write(&self) -> Result<Write> {
        Ok(Write(self.pool.begin_with(begin_write!("SELECT pg_advisory_xact_lock_shared(25204, 0)")).await?))
    }

    /// Waits for other writers and keeps them out, for the rare write that cannot name its rows in advance.
    pub async fn write_alone(&self) -> Result<Write> {
        Ok(Write(self.pool.begin_with(begin_write!("SELECT pg_advisory_xact_lock(25204, 0)")).await?))
    }

    /// Ends any writer that holds locks while stuck sending rows to a client that has stopped reading. No timeout of
    /// Postgres 15 covers that.
    pub async fn evict_stalled_writers(&self) -> Result<()> {
        let evict = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity
                     WHERE wait_event = 'ClientWrite' AND query_start < now() - interval '30s'
                     AND datname = current_database() AND usename = current_user
                     AND pid IN (SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND classid = 25204)";
        sqlx::query(evict).execute(&self.pool).await?;
        Ok(())
    }

    /// For reading whole tables.
    pub async fn snapshot(&self) -> Result<Snapshot> {
        Ok(Snapshot(
            self.pool.begin_with("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL jit = off").await?,
        ))
    }

    /// For reading a few rows, often.
    pub async fn glimpse(&self) -> Result<Snapshot> {
        let begin = concat!("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;", by_index!());
        Ok(Snapshot(self.pool.begin_with(begin).await?))
    }
}

impl Write {
    /// A statement of its own, since only the next one sees what the lock's last holder wrote.
    pub(super) async fn lock(&mut self, kind: Lock, ids: &[&str]) -> Result<()> {
        // Ids share 256 locks of each kind, which keeps a large batch inside Postgres's lock table.
        let stripe = |id: &str| i32::from(blake3::hash(id.as_bytes()).as_bytes()[0]);
        sqlx::query("SELECT count(pg_advisory_xact_lock($1, stripe)) FROM unnest($2) stripe")
            .bind(kind as i32)
            .bind(ids.iter().copied().map(stripe).sorted_unstable().dedup().collect_vec())
            .execute(&mut *self.0)
            .await?;
        Ok(())
    }

    pub async fn commit(self) -> Result<()> {
        Ok(self.0.commit().await?)
    }
}
