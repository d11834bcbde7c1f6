//! The errors for bad input and for unreadable stored data, which the crates above share.

/// Why an input was refused. It never repeats the value, which may be private.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Invalid(pub String);

impl Invalid {
    pub fn field(name: &str, accepts: impl std::fmt::Display) -> Self {
        Self(format!("`{name}` must be {accepts}"))
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Unreadable {
    #[error("{0}, which only a newer betterstay can read")]
    Newer(String),
    #[error("{0} is cut short or garbled")]
    Damaged(&'static str),
}
