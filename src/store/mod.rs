//! Reading and writing Postgres. All of the SQL is here.

/// Reads `$select` so that it also works on version 1's tables, which a read-only command cannot migrate: where a table
/// lacks one of these columns, its name resolves to the outer value.
macro_rules! in_any_version {
    ($select:expr) => {
        concat!(
            "SELECT stored.* FROM (SELECT NULL::text AS former_values, true AS has_placeholders,
                 1::smallint AS analysis_format) absent, LATERAL (",
            $select,
            ") stored"
        )
    };
}

mod calendar;
mod connection;
mod error;
mod feed;
mod folding;
mod guests;
mod hotels;
mod models;
mod reviews;
mod schema;
mod settings;
mod tombstones;
mod transaction;

use std::time::Duration;

use betterstay_core::{profile::Profile, record::FormerValues};
pub use connection::Address;
pub use error::{Error, Result};
pub use feed::{Change, ChangeKind, Cursor, Status};
pub use models::Staleness;
use rayon::prelude::*;
pub use reviews::{ReviewFilter, StoredReview};
use schema::Schema;
pub use settings::Settings;
use sqlx::{
    Connection, PgConnection, PgPool, Row,
    postgres::{PgConnectOptions, PgPoolOptions, PgRow},
};
pub use transaction::{Snapshot, Write};

use crate::tasks::block_in_place_if;

/// How long to wait for a free connection before calling the database unavailable.
const ACQUIRE_TIMEOUT: Duration = Duration::from_secs(5);

const PING_TIMEOUT: Duration = Duration::from_secs(1);
/// Longer than any one step of reading or writing should take.
pub const STEP_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub struct Store {
    pool: PgPool,
    /// Set by each transaction, since a pooler does not keep a session's settings.
    schema: Schema,
    /// Whether a standby will do.
    read_only: bool,
}

impl Store {
    /// Connects and migrates. `schema` is where the tables are to be, if the operator has said.
    pub async fn open(address: Address, schema: Option<&str>, connections: u32) -> Result<Self> {
        let mut connection = connect(&address.options).await?;
        if sqlx::query_scalar("SELECT pg_is_in_recovery()").fetch_one(&mut connection).await? {
            return Err(Error::Incompatible("it is a standby, which only `export` and `evaluate` can use".into()));
        }
        let schema = Schema::migrate(&mut connection, schema).await?;
        connection.close().await?;
        Ok(Self { pool: pool(address.options, connections), schema, read_only: false })
    }

    /// Changes nothing, so the tables may be those of an earlier release. None if it has never been used.
    pub async fn open_read_only(address: Address, schema: Option<&str>, connections: u32) -> Result<Option<Self>> {
        let mut connection = connect(&address.options).await?;
        let Some(schema) = Schema::find(&mut connection, schema).await? else { return Ok(None) };
        connection.close().await?;
        Ok(Some(Self { pool: pool(address.options, connections), schema, read_only: true }))
    }

    /// The same database through connections of its own, for work that must not queue behind requests.
    ///
    /// One of sqlx's pings has no deadline, so a silent connection can still block its slot in the pool. Whoever owns
    /// a pool of one should therefore take a new pool after any failure.
    pub fn dedicated(&self, connections: u32) -> Self {
        Self { pool: pool((*self.pool.connect_options()).clone(), connections), ..self.clone() }
    }
}

/// A pool would retry in silence, and then report only that it timed out.
async fn connect(options: &PgConnectOptions) -> Result<PgConnection> {
    let mut connection = with_timeout(2 * ACQUIRE_TIMEOUT, PgConnection::connect_with(options)).await?;
    let select = "SELECT current_setting('server_encoding'), current_setting('server_version_num')::integer";
    let (encoding, version): (String, i32) = sqlx::query_as(select).fetch_one(&mut connection).await?;
    if encoding != "UTF8" || version < 15_00_00 {
        let found = format!("this is Postgres {} with {encoding}", version / 10_000);
        return Err(Error::Incompatible(format!("betterstay needs Postgres 15 or later and a UTF8 database; {found}")));
    }
    Ok(connection)
}

fn pool(options: PgConnectOptions, connections: u32) -> PgPool {
    PgPoolOptions::new()
        .max_connections(connections)
        .acquire_timeout(ACQUIRE_TIMEOUT)
        .test_before_acquire(false)
        .before_acquire(|connection, _| Box::pin(async { with_ping_timeout(connection.ping()).await.map(|()| true) }))
        .after_release(|connection, _| Box::pin(with_ping_timeout(can_write(connection))))
        .connect_lazy_with(options)
}

/// sqlx's own pings have no deadline, so a connection that went silent would block its slot for ever. Returning an
/// error, and not `false`, makes the pool drop it without trying to close it cleanly.
async fn with_ping_timeout<T>(check: impl Future<Output = sqlx::Result<T>>) -> sqlx::Result<T> {
    tokio::time::timeout(PING_TIMEOUT, check).await.map_err(std::io::Error::from)?
}

/// A connection that cannot write is dropped. After a failover it may still lead to the old server, now a standby.
async fn can_write(connection: &mut PgConnection) -> sqlx::Result<bool> {
    let row = sqlx::raw_sql("SHOW transaction_read_only").fetch_one(connection).await?;
    Ok(row.try_get::<&str, _>(0)? == "off")
}

/// Gives up on `work` if its connection hangs, as one does when the network drops it without a word.
pub async fn with_timeout<T, E: Into<Error>>(
    deadline: Duration,
    work: impl Future<Output = Result<T, E>>,
) -> Result<T> {
    tokio::time::timeout(deadline, work).await.map_err(|_| Error::Unreachable)?.map_err(Into::into)
}

/// Packs or unpacks the profiles of a write: on all cores, once there are enough to repay waking them.
fn convert_all<A: Sync, B: Send, All>(items: &[A], convert: impl Fn(&A) -> B + Send + Sync) -> All
where
    All: FromParallelIterator<B>,
{
    const FEW: usize = 256;
    block_in_place_if(items.len() >= FEW, || items.par_iter().with_min_len(FEW / 2).map(convert).collect())
}

/// The `counts` column of a row.
fn profile(row: &PgRow) -> Result<Profile> {
    Ok(Profile::unpack(row.try_get("counts")?)?)
}

/// The `former_values` column of a row.
fn former_values(row: &PgRow) -> Result<FormerValues> {
    let json: Option<&str> = row.try_get("former_values")?;
    json.map_or_else(|| Ok(FormerValues::default()), |json| serde_json::from_str(json).map_err(Error::damaged))
}

fn former_values_json(former: &FormerValues) -> Option<String> {
    (!former.is_empty()).then(|| serde_json::json!(former).to_string())
}
