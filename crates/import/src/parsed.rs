//! A record read from a file, with what the report and the rejects file need to know about it.

use betterstay_core::record::{Invalid, ReviewId};

use crate::{export::Record, row::Row};

pub struct ParsedRecord {
    pub record: Result<Record, Invalid>,
    pub provenance: Provenance,
}

/// Where a record came from and how it was read. It is kept until the record's outcome is known.
pub struct Provenance {
    pub(super) record_type: RecordType,
    pub(super) row: Row,
    /// The id that was derived for a review that had none.
    pub derived_id: Option<ReviewId>,
    pub(super) warnings: Vec<Warning>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum RecordType {
    Hotel,
    Review,
    /// A domain, weights or tombstone line of an export.
    Other,
}

/// Something to report about a record that was accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Warning {
    EarlierId,
    UnreadableDate,
    FutureDate,
    ZeroStars,
    UnreadablePrice,
    UnreadablePosition,
    UnknownSignal,
    /// This field kept its stored value, because the record would have undone a later change.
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
