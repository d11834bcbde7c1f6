//! Whether two reviews that have the same id are versions of one review.

use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;
use jiff::civil::Date;
use serde::Serialize;

use crate::{
    record::{Field, FormerValues, Origin, Review},
    store::StoredReview,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Match {
    /// As far as anything shows.
    Same,
    /// Of another hotel, or by another guest.
    Reassigned,
    /// Its date differs, and neither its guest nor its words show it to be the same review.
    Redated,
    /// Its words differ, and it has no guest, date or `updated_at` to go by.
    Reworded,
}

/// What tells a review from others, small enough to hold for every row of an import.
#[derive(Clone, Copy)]
pub struct Identity {
    hotel: u32,
    guest: Option<u32>,
    date: Option<Date>,
    words: Option<u32>,
    has_updated_at: bool,
}

impl Identity {
    pub fn of(review: &Review) -> Self {
        Self {
            hotel: hash(&review.hotel),
            guest: review.guest.as_ref().map(hash),
            date: review.date,
            words: (!review.text.is_blank()).then(|| hash(Field::ALL.map(|field| review.text.field(field).trim()))),
            has_updated_at: review.updated_at.is_some(),
        }
    }

    /// As `stored` is, except where `new` and it differ only by a change that one of them remembers.
    pub fn of_stored(stored: &StoredReview, new: &Review, carried: &FormerValues) -> Self {
        let (old, mut identity, theirs) = (&stored.review, Self::of(&stored.review), Self::of(new));
        let changes = Changes { stored: &stored.former, carried };
        if changes.link("hotel", &old.hotel, &new.hotel) {
            identity.hotel = theirs.hotel;
        }
        if changes.link("user", &old.guest, &new.guest) {
            identity.guest = theirs.guest;
        }
        if changes.link("date", &old.date, &new.date) {
            identity.date = theirs.date;
        }
        if Field::ALL
            .into_iter()
            .all(|field| changes.link(field.name(), &old.text.field(field), &new.text.field(field)))
        {
            identity.words = theirs.words;
        }
        identity
    }

    /// How `new` compares with this review, which it would replace.
    pub fn matched_by(self, new: Self) -> Match {
        let same_guest = self.guest.zip(new.guest).map(|(ours, theirs)| ours == theirs);
        let same_date = self.date.zip(new.date).map(|(ours, theirs)| ours == theirs);
        match (same_guest, same_date) {
            _ if self.hotel != new.hotel => Match::Reassigned,
            (Some(false), _) => Match::Reassigned,
            (Some(true), _) | (_, Some(true)) => Match::Same,
            (None, Some(false)) if self.words.is_none() || self.words != new.words => Match::Redated,
            (None, None) if self.words != new.words && !new.has_updated_at => Match::Reworded,
            _ => Match::Same,
        }
    }
}

pub(super) fn is_reassigned(stored: &StoredReview, new: &Review, carried: &FormerValues) -> bool {
    Identity::of_stored(stored, new, carried).matched_by(Identity::of(new)) == Match::Reassigned
}

/// The changes made through the API to a stored review, and to one from an export.
struct Changes<'a> {
    stored: &'a FormerValues,
    carried: &'a FormerValues,
}

impl Changes<'_> {
    fn link<T: PartialEq + Serialize>(&self, field: &str, old: &T, new: &T) -> bool {
        old == new || self.stored.replaced_by(field, new).max(self.carried.replaced_by(field, old)) > Some(Origin::File)
    }
}

fn hash(value: impl Hash) -> u32 {
    FixedState::default().hash_one(value) as u32
}
