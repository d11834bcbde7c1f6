//! Whether two reviews, or two hotels, that have the same id are versions of one.

use std::hash::{BuildHasher, Hash};

use betterstay_mining::{Field, ReviewText};
use foldhash::quality::FixedState;
use jiff::civil::Date;
use serde::Serialize;

use super::{FormerValues, HotelPatch, Origin, Review, StoredHotel, search_key};

/// An edit usually leaves this much of a text's start, or of its end.
const END_BYTES: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Match {
    /// Nothing shows them to be different reviews.
    Same,
    /// Of another hotel, or by another guest.
    Reassigned,
    /// Its date differs, and neither its guest nor its words show it to be the same review.
    Redated,
    /// Its words differ, and it has no guest. With the same date or an `updated_at`, they differ at both ends.
    Reworded,
    /// A bare rating, with no guest or date, that differs by this factor.
    Rerated(f32),
}

/// What tells a review from others, small enough to hold for every row of an import.
#[derive(Clone, Copy)]
pub struct Identity {
    hotel: u32,
    guest: Option<u32>,
    date: Option<Date>,
    words: Option<TextHashes>,
    rating: Option<f32>,
    has_updated_at: bool,
}

/// Hashes of a review's longest field. The other fields are left out, so that adding a title changes nothing.
#[derive(Clone, Copy, PartialEq)]
struct TextHashes {
    whole: u32,
    ends: [u16; 2],
}

impl TextHashes {
    fn of(text: &ReviewText) -> Option<Self> {
        let fields = Field::ALL.into_iter().map(|field| text.field(field).trim().as_bytes());
        let words = fields.max_by_key(|words| words.len()).filter(|words| !words.is_empty())?;
        let end = END_BYTES.min(words.len());
        Some(Self {
            whole: hash(words),
            ends: [&words[..end], &words[words.len() - end..]].map(|end| hash(end) as u16),
        })
    }

    fn share_an_end(self, other: Self) -> bool {
        self.ends[0] == other.ends[0] || self.ends[1] == other.ends[1]
    }
}

impl Identity {
    pub fn of(review: &Review) -> Self {
        Self {
            hotel: hash(&review.hotel),
            guest: review.guest.as_ref().map(hash),
            date: review.date,
            words: TextHashes::of(&review.text),
            rating: review.rating.map(|rating| rating as f32),
            has_updated_at: review.updated_at.is_some(),
        }
    }

    /// For a review whose date is that of its last edit.
    pub fn dated_by_edit(self) -> Self {
        Self { date: None, has_updated_at: true, ..self }
    }

    /// The identity of `old`, but with the values of `new` where either remembers the edit between the two.
    pub fn of_stored(old: &Review, former: &FormerValues, new: &Review, carried: &FormerValues) -> Self {
        let (mut identity, theirs) = (Self::of(old), Self::of(new));
        let changes = RememberedEdits { stored: former, carried };
        if changes.link("hotel", &old.hotel, &new.hotel) {
            identity.hotel = theirs.hotel;
        }
        if changes.link("user", &old.guest, &new.guest) {
            identity.guest = theirs.guest;
        }
        if changes.link("rating", &old.rating, &new.rating) {
            identity.rating = theirs.rating;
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
        let may_be_an_edit = same_date == Some(true) || new.has_updated_at;
        let is_edit =
            may_be_an_edit && self.words.zip(new.words).is_none_or(|(ours, theirs)| ours.share_an_end(theirs));
        match (same_guest, same_date, self.rating.zip(new.rating)) {
            _ if self.hotel != new.hotel => Match::Reassigned,
            (Some(false), ..) => Match::Reassigned,
            (Some(true), ..) => Match::Same,
            (_, Some(false), _) if self.words.is_none() || self.words != new.words => Match::Redated,
            _ if self.words != new.words && !is_edit => Match::Reworded,
            (_, None, Some((ours, theirs))) if self.words.is_none() && ours != theirs && !is_edit => {
                Match::Rerated(theirs / ours)
            }
            _ => Match::Same,
        }
    }
}

/// Whether `patch` gives a hotel both another name and another city, by no change that either remembers.
pub fn is_another_hotel(stored: &StoredHotel, patch: &HotelPatch) -> bool {
    let (old, new) = (&stored.info, patch.applied_to(stored.info.clone()));
    let changes = RememberedEdits { stored: &stored.former, carried: &patch.former };
    [("name", &old.name, &new.name), ("city", &old.city, &new.city)].into_iter().all(|(field, old, new)| {
        let keys = old.as_deref().map(search_key).zip(new.as_deref().map(search_key));
        keys.is_some_and(|(old, new)| old != new) && !changes.link(field, old, new)
    })
}

/// The changes made through the API to a stored review, and to one from an export.
struct RememberedEdits<'a> {
    stored: &'a FormerValues,
    carried: &'a FormerValues,
}

impl RememberedEdits<'_> {
    fn link<T: PartialEq + Serialize>(&self, field: &str, old: &T, new: &T) -> bool {
        old == new || self.stored.replaced_by(field, new).max(self.carried.replaced_by(field, old)) > Some(Origin::File)
    }
}

fn hash(value: impl Hash) -> u32 {
    FixedState::default().hash_one(value) as u32
}
