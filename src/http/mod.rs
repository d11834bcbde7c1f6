//! The HTTP service: a file for each resource, and the layers that they share.

mod analyze;
mod body;
mod console;
mod drain;
mod guests;
mod health;
mod hotels;
mod json;
mod keys;
mod middleware;
mod openapi;
mod param_values;
mod params;
mod problem;
mod receive;
mod recommend;
mod recommend_query;
mod reviews;
mod router;
mod server;
mod write_schemas;
mod writes;

use std::{
    borrow::Borrow,
    panic::resume_unwind,
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use axum::http::{HeaderValue, StatusCode};
use betterstay_core::record::RatingScale;
pub use keys::Keys;
use metrics_exporter_prometheus::PrometheusHandle;
use problem::Problem;
pub use router::router;
pub use server::Server;
use tokio::sync::Semaphore;

use crate::{
    ingest::Writer,
    replica::Replica,
    store::{self, Store},
};

const DELETION_TIMEOUT: Duration = Duration::from_secs(300);

pub struct HttpSettings {
    pub keys: Keys,
    pub rating_scale: RatingScale,
    pub cors_origins: Vec<HeaderValue>,
    pub max_in_flight: usize,
    pub max_body_bytes_in_flight: usize,
    pub timeout: Duration,
    /// Set once the server has been told to stop.
    pub stopping: Arc<AtomicBool>,
}

struct Service {
    replica: Arc<Replica>,
    writer: Writer,
    /// Connections for hotel writes and deletions, which may wait for a lock and must not block reads meanwhile.
    other_writes: Store,
    settings: HttpSettings,
    metrics: PrometheusHandle,
    /// Permits for requests in flight. Writes have their own, so that they cannot crowd out reads.
    reads: Semaphore,
    writes: Semaphore,
    /// A permit for each byte of body that may be in memory.
    body_budget: Arc<Semaphore>,
}

type App = Arc<Service>;
type Reply<T> = Result<T, Problem>;

impl Service {
    /// Runs database work, and fails at once while the database is unreachable.
    async fn database<T, E: Into<Problem>>(&self, work: impl Future<Output = Result<T, E>>) -> Reply<T> {
        self.replica.while_reachable(work).await?.map_err(Into::into)
    }

    /// Runs a write, and answers once the next read from this process will see it.
    async fn write<T, E>(&self, work: impl Future<Output = Result<T, E>>) -> Reply<T>
    where
        E: Into<Problem> + Borrow<store::Error>,
    {
        let work = async { work.await.inspect_err(|error| self.replica.note_failure(error.borrow())) };
        let done = self.database(work).await?;
        self.replica.catch_up().await?;
        Ok(done)
    }

    /// Runs a deletion to its end even if the request times out, or a large one could never succeed.
    async fn delete(&self, deletion: impl Future<Output = store::Result<()>> + Send + 'static) -> Reply<StatusCode> {
        let task = tokio::spawn(store::with_timeout(DELETION_TIMEOUT, deletion));
        self.write(async { task.await.unwrap_or_else(|failed| resume_unwind(failed.into_panic())) }).await?;
        Ok(StatusCode::NO_CONTENT)
    }

    fn store(&self) -> &Store {
        &self.replica.store
    }
}
