//! The routes, the key that each needs, and the layers around them.

use std::sync::Arc;

use axum::{
    Router,
    http::{Method, StatusCode, header},
    middleware::from_fn_with_state,
    response::IntoResponse,
};
use metrics_exporter_prometheus::PrometheusHandle;
use tokio::sync::Semaphore;
use tower_http::{catch_panic::CatchPanicLayer, cors::CorsLayer};
use utoipa_axum::{router::OpenApiRouter, routes};
use utoipa_swagger_ui::{Config, SwaggerUi};

use super::{
    App, HttpSettings, Problem, Service, analyze, console, guests, health, hotels, keys::Role, middleware, openapi,
    recommend, reviews, writes,
};
use crate::{ingest::Writer, replica::Replica};

pub fn router(replica: Arc<Replica>, settings: HttpSettings, metrics: PrometheusHandle) -> Router {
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
        openapi::secured(routes, role).route_layer(from_fn_with_state((app.clone(), role), middleware::admit))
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
        .method_not_allowed_fallback(async || {
            Problem::new(
                StatusCode::METHOD_NOT_ALLOWED,
                "this route does not take that method; `Allow` lists those it does",
            )
        })
        // One layer and not two, since axum boxes each, and clones every box for every request.
        .layer((from_fn_with_state(app.clone(), middleware::observe), catch_panic));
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
