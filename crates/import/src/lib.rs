//! Turns the files that people have into records. It knows nothing of the database.
//!
//! A module uses only those listed before it:
//! 1. `export`, `row`, `cells`, `columns`, `options`: the export format, rows, cell values, column names and flags.
//! 2. `file`: reads CSV, workbooks and JSON as rows.
//! 3. `entry`, `occurrences`, `ids`, `export_frame`, `own_shape`, `foreign`: turn rows into records.
//! 4. `source`: a [`Source`] picks the reader for a file, and yields its records.
//! 5. `recipes`, `clashes`, `rejects`, `report`: compare ids with stored ones, and account for each record.

mod cells;
mod clashes;
mod columns;
mod entry;
pub mod export;
mod export_frame;
mod file;
mod foreign;
mod ids;
mod occurrences;
mod options;
mod own_shape;
mod recipes;
mod rejects;
mod report;
mod row;
mod source;
#[cfg(test)]
mod tests;

pub use clashes::Clashes;
pub use columns::Kind;
pub use entry::{Entry, Receipt};
pub use options::Options;
pub use recipes::{Candidates, KnownIds, is_distinctive};
pub use rejects::Rejects;
pub use report::{Change, Report};
pub use source::Source;
