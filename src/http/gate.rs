//! What happens to every request: an id, the `Host` check, a log line and a timing.

use std::time::Instant;

use axum::{
    extract::{MatchedPath, Request, State},
    http::{HeaderName, HeaderValue, Method, StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Response},
};
use tracing::Instrument;

use super::{App, Problem, access::names_this_machine, drain::drain_body};

const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");
const LONGEST_REQUEST_ID: usize = 128;

pub(super) async fn pass(State(app): State<App>, request: Request, next: Next) -> Response {
    let (started, request) = (Instant::now(), request.map(drain_body));
    let given = request.headers().get(REQUEST_ID).and_then(|id| id.to_str().ok());
    let given = given.filter(|id| (1..=LONGEST_REQUEST_ID).contains(&id.len()));
    let id = given.map_or_else(|| format!("{:016x}", rand::random::<u64>()), String::from);
    // The route's pattern and never its path, which can hold a guest's id.
    let route = request.extensions().get::<MatchedPath>().map_or("unknown", MatchedPath::as_str).to_owned();
    let method = label(request.method());
    let span = tracing::info_span!("request", id, method, route);

    let mut response = if app.settings.keys.is_open() && !names_this_machine(request.headers()) {
        let detail =
            "a server without keys answers only to `Host: localhost`; set BETTERSTAY_ADMIN_KEY to serve others";
        Problem::new(StatusCode::FORBIDDEN, detail).into_response()
    } else {
        next.run(request).instrument(span.clone()).await
    };

    let (status, seconds) = (response.status(), started.elapsed().as_secs_f64());
    if status.is_client_error() || status.is_server_error() {
        tracing::info!(parent: &span, status = status.as_u16(), seconds, "refused");
    } else {
        tracing::debug!(parent: &span, status = status.as_u16(), seconds, "answered");
    }
    let status = status.as_str().to_owned();
    metrics::histogram!("betterstay_request_seconds", "route" => route, "method" => method, "status" => status)
        .record(seconds);
    let headers = response.headers_mut();
    headers.extend(HeaderValue::try_from(id).map(|id| (REQUEST_ID, id)));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}

/// From a fixed set, since callers can invent methods and each label is a new series.
fn label(method: &Method) -> &'static str {
    ["GET", "POST", "PATCH", "DELETE"].into_iter().find(|&known| known == method.as_str()).unwrap_or("other")
}
