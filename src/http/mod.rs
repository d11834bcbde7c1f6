//! The HTTP service: a file for each resource, and the layers that they share.

mod access;
mod analyze;
mod bodies;
mod body;
mod console;
mod drain;
mod gate;
mod guests;
mod health;
mod hotels;
mod json;
mod openapi;
mod param;
mod params;
mod problem;
mod receive;
mod recommend;
mod recommend_query;
mod reviews;
mod server;
mod writes;

use std::{
    borrow::Borrow,
    panic::resume_unwind,
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

pub use access::Keys;
use access::Role;
use axum::{
    Router,
    http::{HeaderValue, Method, StatusCode, header},
    middleware::from_fn_with_state,
    response::IntoResponse,
};
use betterstay_core::record::RatingScale;
use metrics_exporter_prometheus::PrometheusHandle;
use problem::Problem;
pub use server::Server;
use tokio::sync::Semaphore;
use tower_http::{catch_panic::CatchPanicLayer, cors::CorsLayer};
use utoipa_axum::{router::OpenApiRouter, routes};
use utoipa_swagger_ui::{Config, SwaggerUi};

use crate::{
    ingest::Writer,
    replica::Replica,
    store::{self, Store},
};

const LONGEST_DELETION: Duration = Duration::from_secs(300);

pub struct Settings {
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
    /// For writes other than to reviews, so that one that waits for a lock holds no connection that reads need.
    other_writes: Store,
    settings: Settings,
    metrics: PrometheusHandle,
    /// Places for requests in flight. Writes have their own, so that they cannot crowd out reads.
    reads: Semaphore,
    writes: Semaphore,
    /// A permit for each byte of body that may be in memory.
    body_budget: Arc<Semaphore>,
}

type App = Arc<Service>;
type Reply<T> = Result<T, Problem>;

impl Service {
    /// Runs database work, and fails at once while the database is away.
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
        let task = tokio::spawn(store::within(LONGEST_DELETION, deletion));
        self.write(async { task.await.unwrap_or_else(|failed| resume_unwind(failed.into_panic())) }).await?;
        Ok(StatusCode::NO_CONTENT)
    }

    fn store(&self) -> &Store {
        &self.replica.store
    }
}

pub fn router(replica: Arc<Replica>, settings: Settings, metrics: PrometheusHandle) -> Router {
    let app = Arc::new(Service {
        writer: Writer::start(replica.store.dedicated(1)),
        other_writes: replica.store.dedicated(2),
        reads: Semaphore::new(settings.max_in_flight),
        writes: Semaphore::new(settings.max_in_flight.div_ceil(4)),
        body_budget: Arc::new(Semaphore::new(settings.max_body_bytes_in_flight)),
        replica,
        settings,
        metrics,
    });
    let needing = |role, routes: OpenApiRouter<App>| {
        openapi::secured(routes, role).route_layer(from_fn_with_state((app.clone(), role), access::admit))
    };
    let (router, spec) = OpenApiRouter::with_openapi(openapi::base_spec())
        .merge(needing(Role::Reader, reader_routes()))
        .merge(needing(Role::Admin, admin_routes()))
        .routes(routes!(health::live))
        .routes(routes!(health::ready))
        .split_for_parts();
    // Without a validator, the page would send the spec's address to a third party.
    let docs = SwaggerUi::new("/docs").url("/openapi.json", spec).config(Config::default().validator_url("none"));
    let catch_panic = CatchPanicLayer::custom(|_| Problem::internal().into_response());
    let mut router = router
        .merge(docs)
        .merge(console::routes())
        .fallback(async || Problem::no_such_route())
        .method_not_allowed_fallback(async || Problem::wrong_method())
        // One layer and not two, since axum boxes each, and clones every box for every request.
        .layer((from_fn_with_state(app.clone(), gate::pass), catch_panic));
    if !app.settings.cors_origins.is_empty() {
        let cors = CorsLayer::new()
            .allow_origin(app.settings.cors_origins.clone())
            .allow_methods([Method::GET, Method::POST, Method::PATCH, Method::DELETE])
            .allow_headers([header::AUTHORIZATION, header::CONTENT_ENCODING, header::CONTENT_TYPE]);
        router = router.layer(cors);
    }
    router.with_state(app)
}

fn reader_routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(recommend::get_default, recommend::post_default))
        .routes(routes!(recommend::get_better_than_this, recommend::post_better_than_this))
        .routes(routes!(recommend::get_rus, recommend::post_rus))
        .routes(routes!(hotels::list_hotels))
        .routes(routes!(hotels::get_hotel))
        .routes(routes!(hotels::compare_hotels))
        .routes(routes!(hotels::list_cities))
        .routes(routes!(analyze::analyze_review))
        .routes(routes!(analyze::list_topics))
}

fn admin_routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(writes::post_hotels))
        .routes(routes!(hotels::delete_hotel))
        .routes(routes!(reviews::list_reviews, writes::post_reviews))
        .routes(routes!(reviews::get_review, reviews::patch_review, reviews::delete_review))
        .routes(routes!(guests::list_guests))
        .routes(routes!(guests::get_guest, guests::erase_guest))
        .routes(routes!(health::metrics))
}
