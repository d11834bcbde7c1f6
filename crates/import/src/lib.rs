//! Turns the files that people have into records. It knows nothing of the database.
//!
//! `file` reads bytes into rows, `columns` tells what each column holds, and `cells` reads the values. A [`Source`]
//! is a file that has been understood: it yields an [`Entry`] per record, and a [`Report`] takes what became of each.

mod cells;
mod clashes;
mod columns;
mod conventions;
mod convert;
mod entry;
pub mod export;
mod export_frame;
mod file;
mod ids;
mod layout;
mod occurrences;
mod options;
mod own_shape;
mod recipes;
mod rejects;
mod report;
mod source;
#[cfg(test)]
mod tests;

pub use clashes::Clashes;
pub use entry::{Entry, Receipt};
pub use options::{Kind, Options};
pub use recipes::{Candidates, KnownIds, is_distinctive};
pub use rejects::Rejects;
pub use report::{Change, Report};
pub use source::Source;
