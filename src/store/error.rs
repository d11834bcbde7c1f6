//! What can go wrong in the store.

use betterstay_mining::Unreadable;
use sqlx::migrate::MigrateError;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the database does not answer")]
    Unreachable,
    #[error("{0}")]
    Incompatible(String),
    #[error("stored data is damaged: {0}")]
    Damaged(String),
    #[error("{0}")]
    Sql(sqlx::Error),
    #[error("{0}")]
    Migration(MigrateError),
}

impl Error {
    /// Whether the same call may work later, as opposed to a fault in betterstay or its data.
    pub fn is_transient(&self) -> bool {
        // Connection, read-only standby, login, missing database, deadlock, resources, lock or shutdown, disk.
        const CLASSES: [&str; 9] = ["08", "25", "28", "3D", "40", "53", "55", "57", "58"];
        match self {
            Self::Unreachable | Self::Incompatible(_) => true,
            Self::Sql(sqlx::Error::Database(error)) => {
                error.code().is_some_and(|code| CLASSES.iter().any(|class| code.starts_with(class)))
            }
            Self::Sql(error) => {
                use sqlx::Error::{Io, PoolClosed, PoolTimedOut, Protocol, Tls};
                matches!(error, Io(_) | Tls(_) | Protocol(_) | PoolTimedOut | PoolClosed)
            }
            Self::Damaged(_) | Self::Migration(_) => false,
        }
    }

    /// Whether the database is up but takes no writes: it is read-only, out of space or failing, or bars this role.
    pub fn bars_writes(&self) -> bool {
        let Self::Sql(sqlx::Error::Database(error)) = self else { return false };
        error.code().is_some_and(|code| ["25006", "42501", "53100", "58030"].contains(&&*code))
    }

    pub(super) fn damaged(cause: impl std::fmt::Display) -> Self {
        Self::Damaged(cause.to_string())
    }
}

// By hand, since `#[from]` would chain a source that sqlx has already put in its message.
impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        Self::Sql(error)
    }
}

impl From<Unreadable> for Error {
    fn from(error: Unreadable) -> Self {
        match error {
            Unreadable::Newer(_) => Self::Incompatible(error.to_string()),
            Unreadable::Damaged(_) => Self::damaged(error),
        }
    }
}

impl From<MigrateError> for Error {
    fn from(error: MigrateError) -> Self {
        Self::Migration(error)
    }
}
