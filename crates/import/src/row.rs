//! A row of a file in any format, and its location in that file.

use std::{fmt, sync::Arc};

use serde_json::{Map, Value};

pub const PROBLEM_COLUMN: &str = "import_problem";
pub const ID_COLUMN: &str = "import_id";
pub const SETTINGS_COLUMN: &str = "import_settings";
/// The columns that a rejects file adds to each row.
pub const ADDED_COLUMNS: [&str; 4] = ["import_line", PROBLEM_COLUMN, ID_COLUMN, SETTINGS_COLUMN];

pub type Stream<T> = Box<dyn Iterator<Item = anyhow::Result<T>> + Send>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Location {
    Line(u64),
    SheetRow(Arc<str>, u64),
    /// A value of a JSON document, counted from 1.
    Item(u64),
    /// One of the several reviews that a line or a value holds.
    Within(Box<Location>, u64),
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(f, "line {line}"),
            Self::SheetRow(sheet, line) => write!(f, "line {line} of {sheet:?}"),
            Self::Item(item) => write!(f, "item {item}"),
            Self::Within(outer, number) => write!(f, "{outer}, entry {number}"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Row {
    pub location: Location,
    /// Each column's name and its trimmed text.
    pub cells: Vec<(Arc<str>, String)>,
    /// The JSON as written, for a row that was not split into cells.
    pub json: Vec<u8>,
    /// The original JSON object, kept to work out the ids that an earlier import may have given it.
    pub object: Option<Map<String, Value>>,
    /// Why the row is malformed, if it is.
    pub fault: Option<String>,
}

impl Row {
    pub fn of_cells(location: Location, cells: Vec<(Arc<str>, String)>) -> Self {
        Self { location, cells, json: Vec::new(), object: None, fault: None }
    }

    pub fn of_json(location: Location, json: Vec<u8>) -> Self {
        Self { location, cells: Vec::new(), json, object: None, fault: None }
    }

    /// The text in a column, or None if it is absent or empty.
    pub fn cell(&self, column: &str) -> Option<&str> {
        self.cells.iter().find(|(name, text)| **name == *column && !text.is_empty()).map(|(_, text)| text.as_str())
    }
}
