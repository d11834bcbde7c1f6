//! The calendar that profiles count by.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

/// Months since January of the year 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Month(pub i32);

impl Month {
    /// Where reviews without a date are counted.
    pub const UNDATED: Self = Self(0);

    pub fn of(date: Option<Date>) -> Self {
        date.map_or(Self::UNDATED, |date| Self(i32::from(date.year()) * 12 + i32::from(date.month()) - 1))
    }

    /// The first month of this one's quarter.
    pub fn quarter(self) -> Self {
        Self(self.0 - self.0 % 3)
    }
}
