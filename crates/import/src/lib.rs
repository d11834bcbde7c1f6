//! Reads files of reviews and hotels into records. It does not use the database.
//!
//! A module uses only those listed before it:
//! 1. `export`, `row`, `cells`, `columns`, `options`: the export format, rows, cell values, column names and flags.
//! 2. `file`: reads CSV, workbooks and JSON as rows.
//! 3. `parsed`, `occurrences`, `ids`, `export_check`, `native`, `foreign`: turn rows into records.
//! 4. `source`: a [`SourceFile`] picks the reader for a file, and yields its records.
//! 5. `earlier_ids`, `clashes`, `rejects`, `report`: compare ids with stored ones, and account for each record.

mod cells;
mod clashes;
mod columns;
mod earlier_ids;
pub mod export;
mod export_check;
mod file;
mod foreign;
mod ids;
mod native;
mod occurrences;
mod options;
mod parsed;
mod rejects;
mod report;
mod row;
mod source;
#[cfg(test)]
mod tests;

pub use clashes::ClashDetector;
pub use columns::FileKind;
pub use earlier_ids::{CandidateIds, KnownIds, is_distinctive};
pub use options::Options;
pub use parsed::{ParsedRecord, Provenance};
pub use rejects::RejectsWriter;
pub use report::{ImportReport, RecordStatus};
pub use source::SourceFile;
