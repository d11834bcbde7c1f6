//! The web console: the static files of `console/`, built into the binary.

use axum::{
    Router,
    http::{Uri, header},
    response::IntoResponse,
    routing::get,
};
use include_dir::{Dir, include_dir};

use super::{Problem, Reply};

/// Nothing but the console's own files and this server's API, and no string ever parsed as markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; \
    trusted-types 'none'";

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/console");

/// Open to all, since the files hold no data: the console asks for a key when the API does.
pub(super) fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    Router::new()
        .route("/", get(async || file("index.html")))
        .route("/console/{*name}", get(async |uri: Uri| file(uri.path().trim_start_matches("/console/"))))
}

fn file(name: &str) -> Reply<impl IntoResponse + use<>> {
    let (media_type, file) = media_type(name).zip(FILES.get_file(name)).ok_or_else(Problem::no_such_route)?;
    let headers = [
        (header::CONTENT_TYPE, media_type),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::REFERRER_POLICY, "no-referrer"),
        // After an upgrade, a browser must not mix old and new modules.
        (header::CACHE_CONTROL, "no-cache"),
    ];
    Ok((headers, file.contents()))
}

fn media_type(name: &str) -> Option<&'static str> {
    match name.rsplit_once('.')?.1 {
        "html" => Some("text/html; charset=utf-8"),
        "js" => Some("text/javascript; charset=utf-8"),
        "css" => Some("text/css; charset=utf-8"),
        "svg" => Some("image/svg+xml"),
        _ => None,
    }
}
