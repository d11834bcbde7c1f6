//! What load balancers and Prometheus ask.

use axum::{Json, extract::State};
use metrics::gauge;
use serde::Serialize;
use utoipa::ToSchema;

use super::App;

#[derive(Serialize, ToSchema)]
pub(super) struct Health {
    /// `ok`, or `degraded` while the database is away and answers come from memory.
    status: &'static str,
}

/// Whether the process is running
#[utoipa::path(get, path = "/health/live", tag = "operate", responses((status = 200, description = "It is", body = Health)))]
pub(super) async fn live() -> Json<Health> {
    Json(Health { status: "ok" })
}

/// Whether it can recommend
///
/// A server listens only once its profiles are loaded. It stays ready without its database, since a load balancer that
/// dropped every server then would turn an outage of writes into an outage of everything.
#[utoipa::path(get, path = "/health/ready", tag = "operate", responses((status = 200, description = "It can", body = Health)))]
pub(super) async fn ready(State(app): State<App>) -> Json<Health> {
    Json(Health { status: if app.replica.is_reachable() { "ok" } else { "degraded" } })
}

/// Metrics, in Prometheus's text format
#[utoipa::path(get, path = "/metrics", tag = "operate", responses((status = 200, description = "The metrics", body = String)))]
pub(super) async fn metrics(State(app): State<App>) -> String {
    let (progress, state) = (app.replica.progress(), app.replica.state());
    let lag = progress.as_of.elapsed();
    gauge!("betterstay_database_up").set(u8::from(app.replica.is_reachable()));
    gauge!("betterstay_feed_lag_seconds").set(lag);
    gauge!("betterstay_model_age_seconds").set(progress.model_age.map_or(0.0, |age| (age + lag).as_secs_f64()));
    gauge!("betterstay_model").set(state.catalog.model.id as f64);
    gauge!("betterstay_cache_bytes").set(app.replica.cached_bytes() as f64);
    gauge!("betterstay_caches_warm").set(u8::from(app.replica.is_warm()));
    gauge!("betterstay_hotels").set(state.catalog.hotels().count() as f64);
    gauge!("betterstay_reviews").set(state.catalog.reviews() as f64);
    app.metrics.render()
}
