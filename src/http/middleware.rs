//! What happens around a handler: the request id, the `Host` and key checks, load shedding, the log line and timing.

use std::{net::IpAddr, time::Instant};

use axum::{
    extract::{MatchedPath, Request, State},
    http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode, header, uri::Authority},
    middleware::Next,
    response::{IntoResponse, Response},
};
use tracing::Instrument;

use super::{App, Problem, Reply, drain::drain_body, keys::Role};

const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");
const MAX_REQUEST_ID_BYTES: usize = 128;

/// Runs for every request.
pub(super) async fn observe(State(app): State<App>, request: Request, next: Next) -> Response {
    let (started, request) = (Instant::now(), request.map(drain_body));
    let given = request.headers().get(REQUEST_ID).and_then(|id| id.to_str().ok());
    let given = given.filter(|id| (1..=MAX_REQUEST_ID_BYTES).contains(&id.len()));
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

/// The method as a metrics label. The set is fixed, since callers can invent methods and each label is a new series.
fn label(method: &Method) -> &'static str {
    ["GET", "POST", "PATCH", "DELETE"].into_iter().find(|&known| known == method.as_str()).unwrap_or("other")
}

/// Checks the key, then sheds the request if too many are in flight or cuts it off if it takes too long.
pub(super) async fn admit(State((app, needed)): State<(App, Role)>, request: Request, next: Next) -> Reply<Response> {
    match app.settings.keys.role(request.headers()) {
        Some(role) if role >= needed => {}
        Some(_) => return Err(Problem::new(StatusCode::FORBIDDEN, "this route needs the admin key, not the read key")),
        None => return Err(Problem::new(StatusCode::UNAUTHORIZED, "send a valid key as `Authorization: Bearer KEY`")),
    }
    let permits = if needed == Role::Admin && request.method() != Method::GET { &app.writes } else { &app.reads };
    let _permit = permits.try_acquire().map_err(|_| Problem::shed("requests"))?;
    let timeout = app.settings.timeout;
    tokio::time::timeout(timeout, next.run(request)).await.map_err(|_| {
        Problem::unavailable(format_args!(
            "the request took over {} seconds; it is safe to send again",
            timeout.as_secs()
        ))
    })
}

/// Guards against DNS rebinding: a site can point its own name at 127.0.0.1, but cannot send a local `Host`.
fn names_this_machine(headers: &HeaderMap) -> bool {
    let Some(host) = headers.get(header::HOST) else { return true };
    Authority::try_from(host.as_bytes()).is_ok_and(|authority| {
        let name = authority.host().trim_matches(['[', ']']);
        name.eq_ignore_ascii_case("localhost") || name.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    })
}
