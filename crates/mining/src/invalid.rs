//! The error for any input that is refused: a domain file here, and records and requests in the crates above.

/// Why an input was refused. It never repeats the value, which may be private.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Invalid(pub String);

impl Invalid {
    pub fn field(name: &str, accepts: impl std::fmt::Display) -> Self {
        Self(format!("`{name}` must be {accepts}"))
    }
}
