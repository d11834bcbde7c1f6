//! Every line of SQL.

mod calendar;
mod error;
mod feed;
mod folding;
mod guests;
mod hotels;
mod models;
mod reviews;
mod settings;
mod tombstones;
mod transaction;

use std::time::Duration;

pub use error::{Error, Result};
pub use feed::{Change, ChangeKind, Cursor, Status};
pub use models::Staleness;
use rayon::prelude::*;
pub use reviews::{ReviewFilter, StoredReview};
pub use settings::DomainSource;
use sqlx::{
    Connection, PgConnection, PgPool,
    postgres::{PgConnectOptions, PgPoolOptions},
};
pub use tombstones::{HashKey, Subject, Tombstone};
pub use transaction::{Snapshot, Write};

use crate::priority::step_aside_if;

/// How long to wait for a free connection before calling the database unavailable.
const ACQUIRE_TIMEOUT: Duration = Duration::from_secs(5);

const PING_TIMEOUT: Duration = Duration::from_secs(1);
/// Longer than any one step of reading or writing should take.
pub const STEP_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub struct Store {
    pool: PgPool,
}

impl Store {
    /// Connects and migrates.
    pub async fn open(url: &str, connections: u32) -> Result<Self> {
        let options = url.parse::<PgConnectOptions>()?.application_name("betterstay");
        // PgBouncer refuses this setting, and floats travel in binary anyway.
        let options = options.extra_float_digits(None);
        // A pool would retry in silence, and then report only that it timed out.
        let mut connection = within(2 * ACQUIRE_TIMEOUT, PgConnection::connect_with(&options)).await?;
        migrate(&mut connection).await?;
        connection.close().await?;
        Ok(Self::pooled(options, connections))
    }

    fn pooled(options: PgConnectOptions, connections: u32) -> Self {
        // sqlx's own pings have no deadline, so a connection that went silent would hold its place for ever.
        let pool = PgPoolOptions::new()
            .max_connections(connections)
            .acquire_timeout(ACQUIRE_TIMEOUT)
            .test_before_acquire(false)
            .before_acquire(|connection, _| Box::pin(answers(connection)))
            .after_release(|connection, _| Box::pin(answers(connection)));
        Self { pool: pool.connect_lazy_with(options) }
    }

    /// The same database through connections of its own, for work that must not queue behind requests.
    ///
    /// One ping of sqlx's cannot be given a deadline, so a pool can still lose a place. The owner of a single
    /// connection takes a new pool after any failure.
    pub fn dedicated(&self, connections: u32) -> Self {
        Self::pooled((*self.pool.connect_options()).clone(), connections)
    }
}

/// Gives up on `work` if its connection hangs, as one does when the network drops it without a word.
pub async fn within<T, E: Into<Error>>(deadline: Duration, work: impl Future<Output = Result<T, E>>) -> Result<T> {
    tokio::time::timeout(deadline, work).await.map_err(|_| Error::Unreachable)?.map_err(Into::into)
}

/// Packs or unpacks the profiles of a write: on all cores, once there are enough to repay waking them.
fn convert_all<A: Sync, B: Send, All>(items: &[A], convert: impl Fn(&A) -> B + Send + Sync) -> All
where
    All: FromParallelIterator<B>,
{
    const FEW: usize = 256;
    step_aside_if(items.len() >= FEW, || items.par_iter().with_min_len(FEW / 2).map(convert).collect())
}

/// An error, and not `false`, makes the pool drop the connection without waiting to say goodbye.
async fn answers(connection: &mut PgConnection) -> sqlx::Result<bool> {
    let pinged = tokio::time::timeout(PING_TIMEOUT, connection.ping()).await;
    pinged.map_err(std::io::Error::from)?.map(|()| true)
}

async fn migrate(connection: &mut PgConnection) -> Result<()> {
    // One transaction, because a session's lock does not hold behind a pooler.
    let begin = "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL client_min_messages = warning;
                 SELECT pg_advisory_xact_lock(25203, 0)";
    let mut tx = connection.begin_with(begin).await?;
    let (encoding, version): (String, i32) =
        sqlx::query_as("SELECT current_setting('server_encoding'), current_setting('server_version_num')::integer")
            .fetch_one(&mut *tx)
            .await?;
    if encoding != "UTF8" || version < 15_00_00 {
        let found = format!("this is Postgres {} with {encoding}", version / 10_000);
        return Err(Error::Incompatible(format!("betterstay needs Postgres 15 or later and a UTF8 database; {found}")));
    }
    // Migrations from a newer release are fine as long as `oldest_reader` says so.
    sqlx::migrate!().set_ignore_missing(true).set_locking(false).run_direct(None, &mut *tx, false).await?;
    check_readable(sqlx::query_scalar("SELECT oldest_reader FROM settings").fetch_one(&mut *tx).await?)?;
    Ok(tx.commit().await?)
}

fn check_readable(oldest_reader: i64) -> Result<()> {
    let known = sqlx::migrate!().iter().map(|migration| migration.version).max().unwrap_or(0);
    if known >= oldest_reader {
        return Ok(());
    }
    Err(Error::Incompatible(format!(
        "a newer betterstay has upgraded this database: it needs schema version {oldest_reader}, and this binary \
         knows only {known}. Run the newer release"
    )))
}
