//! Reads a CSV, workbook or JSON file as rows.

mod delimited;
mod flatten;
mod format;
mod input;
mod json;
mod table;
mod workbook;

pub use format::{FileFormat, FileType};
pub use input::Input;
pub use json::{JsonFormat, JsonItem};
