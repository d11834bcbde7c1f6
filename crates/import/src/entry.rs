//! One record read from a file, with what is needed to account for it.

use betterstay_core::record::{Invalid, ReviewId};

use crate::{export::Record, row::Row};

pub struct Entry {
    pub record: Result<Record, Invalid>,
    pub receipt: Receipt,
}

/// Travels with a record to the database and back.
pub struct Receipt {
    pub(super) subject: Subject,
    pub(super) row: Row,
    /// The id that was made for a review that had none.
    pub made_id: Option<ReviewId>,
    pub(super) remarks: Vec<Remark>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Subject {
    Hotel,
    Review,
    /// The rest of what `export` writes.
    Other,
}

/// Something to say of a record that went in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Remark {
    EarlierId,
    UnreadableDate,
    FutureDate,
    ZeroStars,
    UnreadablePrice,
    UnreadablePosition,
    /// The name of a field that it was not allowed to change back.
    Kept(&'static str),
}

impl Receipt {
    pub(super) fn new(subject: Subject, row: Row) -> Self {
        Self { subject, row, made_id: None, remarks: Vec::new() }
    }

    pub fn place(&self) -> impl std::fmt::Display {
        &self.row.place
    }
}
