//! Tells from a column's name which fields it could supply.

mod field;
mod name;
pub mod vocabulary;

pub use field::{FileKind, ImportField};
pub use name::*;
