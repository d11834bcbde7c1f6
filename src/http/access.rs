//! Who may call what, and how much at once.

use std::net::IpAddr;

use axum::{
    extract::{Request, State},
    http::{HeaderMap, Method, StatusCode, header, uri::Authority},
    middleware::Next,
    response::Response,
};

use super::{App, Problem, Reply};

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Role {
    Reader,
    Admin,
}

/// Only hashes are kept. They compare in constant time, and cannot be logged by mistake.
pub struct Keys {
    read: Option<blake3::Hash>,
    admin: Option<blake3::Hash>,
}

impl Keys {
    /// An empty key is no key.
    pub fn new(read: Option<&str>, admin: Option<&str>) -> Self {
        let hash = |key: Option<&str>| {
            key.map(str::trim).filter(|key| !key.is_empty()).map(|key| blake3::hash(key.as_bytes()))
        };
        Self { read: hash(read), admin: hash(admin) }
    }

    pub fn has_admin(&self) -> bool {
        self.admin.is_some()
    }

    pub fn are_the_same(&self) -> bool {
        self.has_admin() && self.read == self.admin
    }

    pub(super) fn is_open(&self) -> bool {
        self.read.is_none() && self.admin.is_none()
    }

    fn role(&self, headers: &HeaderMap) -> Option<Role> {
        if self.is_open() {
            return Some(Role::Admin);
        }
        let (scheme, key) = str::from_utf8(headers.get(header::AUTHORIZATION)?.as_bytes()).ok()?.split_once(' ')?;
        let given = scheme.eq_ignore_ascii_case("bearer").then(|| blake3::hash(key.trim().as_bytes()))?;
        let roles = [(self.admin, Role::Admin), (self.read, Role::Reader)];
        roles.into_iter().find(|(key, _)| *key == Some(given)).map(|(_, role)| role)
    }
}

/// Checks the key, then sheds the request if too many are in flight or cuts it off if it takes too long.
pub(super) async fn admit(State((app, needed)): State<(App, Role)>, request: Request, next: Next) -> Reply<Response> {
    match app.settings.keys.role(request.headers()) {
        Some(role) if role >= needed => {}
        Some(_) => return Err(Problem::new(StatusCode::FORBIDDEN, "this route needs the admin key, not the read key")),
        None => return Err(Problem::new(StatusCode::UNAUTHORIZED, "send a valid key as `Authorization: Bearer KEY`")),
    }
    let places = if needed == Role::Admin && request.method() != Method::GET { &app.writes } else { &app.reads };
    let _place = places.try_acquire().map_err(|_| Problem::shed("requests"))?;
    let timeout = app.settings.timeout;
    tokio::time::timeout(timeout, next.run(request)).await.map_err(|_| {
        Problem::unavailable(format_args!(
            "the request took over {} seconds; it is safe to send again",
            timeout.as_secs()
        ))
    })
}

/// A page on another site can point its own name at 127.0.0.1, but cannot make the browser send a local `Host`.
pub(super) fn names_this_machine(headers: &HeaderMap) -> bool {
    let Some(host) = headers.get(header::HOST) else { return true };
    Authority::try_from(host.as_bytes()).is_ok_and(|authority| {
        let name = authority.host().trim_matches(['[', ']']);
        name.eq_ignore_ascii_case("localhost") || name.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    })
}
