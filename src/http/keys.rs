//! The API keys, and the role that each gives.

use axum::http::{HeaderMap, header};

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

    pub(super) fn role(&self, headers: &HeaderMap) -> Option<Role> {
        if self.is_open() {
            return Some(Role::Admin);
        }
        let (scheme, key) = str::from_utf8(headers.get(header::AUTHORIZATION)?.as_bytes()).ok()?.split_once(' ')?;
        let given = scheme.eq_ignore_ascii_case("bearer").then(|| blake3::hash(key.trim().as_bytes()))?;
        let roles = [(self.admin, Role::Admin), (self.read, Role::Reader)];
        roles.into_iter().find(|(key, _)| *key == Some(given)).map(|(_, role)| role)
    }
}
