//! The two kinds of transaction, and the locks that keep writers apart.
//!
//! Every lock is advisory, so it also covers a row that does not exist yet. A writer first takes the gate, which all
//! but an exclusive write share. It then locks reviews, and then guests, each in rising order, and so cannot deadlock.

use itertools::Itertools;
use sqlx::{AssertSqlSafe, Postgres, Transaction};

use super::{Result, Store, connection::DURABLY};

/// The first half of each lock's key. Migrations take 25203, and the gate is 25204.
#[derive(Clone, Copy)]
pub(super) enum Lock {
    Reviews = 25205,
    Guests,
    Hotels,
    Folding,
    Fitting,
    Remining,
}

/// Forces index plans. A cached plan from when a table was small would go on scanning it once it is large.
const BY_INDEX: &str = "SET LOCAL enable_seqscan = off; SET LOCAL enable_hashjoin = off;
    SET LOCAL enable_mergejoin = off; SET LOCAL plan_cache_mode = force_generic_plan; SET LOCAL jit = off";

/// Fails on a standby, with "recovery is in progress". Its rows may be behind, and its snapshots would make the feed
/// skip changes.
const ON_PRIMARY: &str = "SELECT pg_current_wal_lsn() WHERE pg_is_in_recovery();";

const READ_ONLY: &str = "REPEATABLE READ READ ONLY";

/// A transaction that writes. Dropping it rolls it back.
pub struct Write(pub(super) Transaction<'static, Postgres>);

/// A read-only transaction that sees the database at one moment.
pub struct Snapshot(pub(super) Transaction<'static, Postgres>);

impl Store {
    pub(super) async fn begin(&self, level: &str, first: &str) -> Result<Transaction<'static, Postgres>> {
        let on_primary = if self.read_only { "" } else { ON_PRIMARY };
        let begin =
            format!("BEGIN ISOLATION LEVEL {level}; SET LOCAL search_path = {}; {on_primary} {first}", self.schema);
        Ok(self.pool.begin_with(AssertSqlSafe(begin)).await?)
    }

    pub async fn write(&self) -> Result<Write> {
        self.write_with_gate("pg_advisory_xact_lock_shared").await
    }

    /// Waits for other writers and keeps them out, for the rare write that cannot name its rows in advance.
    pub async fn write_exclusive(&self) -> Result<Write> {
        self.write_with_gate("pg_advisory_xact_lock").await
    }

    async fn write_with_gate(&self, gate: &str) -> Result<Write> {
        // The timeouts free the locks of a writer that has frozen or lost its network.
        let first = format!(
            "SET LOCAL idle_in_transaction_session_timeout = '30s'; SET LOCAL lock_timeout = '30s'; {BY_INDEX};
             {DURABLY}; SELECT {gate}(25204, 0)"
        );
        self.begin("READ COMMITTED", &first).await.map(Write)
    }

    /// Fails if a write would, as on a full disk. It stores nothing: the rows spill to a small temporary file.
    pub async fn probe_writing(&self) -> Result<()> {
        let probe = "SET LOCAL work_mem = '64kB'; SELECT count(*) FROM generate_series(1, 10000);
                     UPDATE settings SET edits = edits WHERE false";
        Ok(self.begin("READ COMMITTED", probe).await?.rollback().await?)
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
        self.begin(READ_ONLY, "SET LOCAL jit = off").await.map(Snapshot)
    }

    /// For reading a few rows by their keys.
    pub async fn indexed_snapshot(&self) -> Result<Snapshot> {
        self.begin(READ_ONLY, BY_INDEX).await.map(Snapshot)
    }
}

impl Write {
    /// The lock is a separate statement, because only a later statement sees what the lock's last holder wrote.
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

    /// Whether this transaction got the sole right to mine outdated reviews.
    pub async fn try_lock_remining(&mut self) -> Result<bool> {
        let lock = sqlx::query_scalar("SELECT pg_try_advisory_xact_lock($1, 0)").bind(Lock::Remining as i32);
        Ok(lock.fetch_one(&mut *self.0).await?)
    }

    pub async fn commit(self) -> Result<()> {
        Ok(self.0.commit().await?)
    }
}
