//! Why a domain file was refused.

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct InvalidDomain(pub String);

impl InvalidDomain {
    pub(crate) fn field(name: &str, accepts: impl std::fmt::Display) -> Self {
        Self(format!("`{name}` must be {accepts}"))
    }
}
