//! One record read from a file, with what is needed to account for it.

use betterstay_core::record::{Invalid, ReviewId};

use crate::{export::Record, row::Row};

pub struct ParsedRecord {
    pub record: Result<Record, Invalid>,
    pub provenance: Provenance,
}

/// Travels with a record to the database and back.
pub struct Provenance {
    pub(super) record_type: RecordType,
    pub(super) row: Row,
    /// The id that was made for a review that had none.
    pub derived_id: Option<ReviewId>,
    pub(super) warnings: Vec<Warning>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum RecordType {
    Hotel,
    Review,
    /// The rest of what `export` writes.
    Other,
}

/// Something to say of a record that went in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Warning {
    EarlierId,
    UnreadableDate,
    FutureDate,
    ZeroStars,
    UnreadablePrice,
    UnreadablePosition,
    /// The name of a field that it was not allowed to change back.
    Kept(&'static str),
}

impl Provenance {
    pub(super) fn new(record_type: RecordType, row: Row) -> Self {
        Self { record_type, row, derived_id: None, warnings: Vec::new() }
    }

    pub fn location(&self) -> impl std::fmt::Display {
        &self.row.location
    }
}
