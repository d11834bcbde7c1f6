//! What load balancers and Prometheus ask.

use std::sync::atomic::Ordering;

use axum::{
    Json,
    extract::State,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use metrics::gauge;
use serde::Serialize;
use utoipa::ToSchema;

use super::{App, Problem};

#[derive(Serialize, ToSchema)]
pub(super) struct Health {
    /// `ok`; `degraded` while it answers from memory but cannot write; `loading` or `stopping` with a 503.
    status: &'static str,
    /// Why it is degraded.
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<&'static str>,
}

fn health(code: StatusCode, status: &'static str, cause: Option<&'static str>) -> Response {
    (code, Json(Health { status, cause })).into_response()
}

/// Whether the process is running
#[utoipa::path(get, path = "/health/live", tag = "operate", responses((status = 200, description = "It is", body = Health)))]
pub(super) async fn live() -> Response {
    health(StatusCode::OK, "ok", None)
}

/// Whether it should be sent requests
///
/// It stays ready without its database, since a load balancer that dropped every server then would turn an outage of
/// writes into an outage of everything.
#[utoipa::path(get, path = "/health/ready", tag = "operate", responses((status = 200, description = "It should", body = Health), (status = 503, description = "It is loading or stopping", body = Health)))]
pub(super) async fn ready(State(app): State<App>) -> Response {
    let degraded = |cause| health(StatusCode::OK, "degraded", Some(cause));
    if app.settings.stopping.load(Ordering::Relaxed) {
        health(StatusCode::SERVICE_UNAVAILABLE, "stopping", None)
    } else if !app.replica.is_reachable() {
        degraded("the database does not answer, or is a standby")
    } else if !app.replica.takes_writes() {
        degraded("the database takes no writes, as when its disk is full; the log has its reason")
    } else {
        health(StatusCode::OK, "ok", None)
    }
}

/// The reply to a health check while the profiles are loading. None for any other path.
pub(super) fn while_loading(path: &str) -> Option<Response> {
    match path {
        "/health/live" => Some(health(StatusCode::OK, "ok", None)),
        "/health/ready" => Some(health(StatusCode::SERVICE_UNAVAILABLE, "loading", None)),
        _ => None,
    }
}

pub(super) fn still_loading() -> Response {
    Problem::unavailable("the server is still loading its profiles").into_response()
}

/// Metrics, in Prometheus's text format
#[utoipa::path(get, path = "/metrics", tag = "operate", responses((status = 200, description = "The metrics", body = String)))]
pub(super) async fn metrics(State(app): State<App>) -> String {
    let (progress, state) = (app.replica.progress(), app.replica.state());
    let lag = progress.as_of.elapsed();
    gauge!("betterstay_database_up").set(u8::from(app.replica.is_reachable()));
    gauge!("betterstay_database_writable").set(u8::from(app.replica.is_reachable() && app.replica.takes_writes()));
    gauge!("betterstay_feed_lag_seconds").set(lag);
    gauge!("betterstay_model_age_seconds").set(progress.model_age.map_or(0.0, |age| (age + lag).as_secs_f64()));
    gauge!("betterstay_model").set(state.catalog.model.id as f64);
    gauge!("betterstay_cache_bytes").set(app.replica.cached_bytes() as f64);
    gauge!("betterstay_caches_warm").set(u8::from(app.replica.is_warm()));
    gauge!("betterstay_hotels").set(state.catalog.hotels().count() as f64);
    gauge!("betterstay_reviews").set(state.catalog.reviews() as f64);
    app.metrics.render()
}
