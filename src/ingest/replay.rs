//! Keeping a replayed write, such as an old file imported again, from undoing a later change to a review or a hotel.

use std::mem;

use betterstay_core::record::{FormerValues, HotelInfo, HotelPatch, Origin, Overwrite, StoredHotel};
use betterstay_mining::Field;
use jiff::Timestamp;

use crate::store::StoredReview;

/// A time that makes a write count as newer than any change.
const SURELY_NEWER: Option<Timestamp> = Some(Timestamp::MAX);

/// Resets the fields of `new` that are replays, and returns their names. Sets `new.former` to the values to store.
pub(super) fn overwrite_review(
    current: &StoredReview,
    new: &mut StoredReview,
    origin: Origin,
    now: Timestamp,
) -> Vec<&'static str> {
    let (carried, old, review) = (mem::take(&mut new.former), &current.review, &mut new.review);
    // Not before the review's own time, which a fast clock may have put in the future.
    let now = old.updated_at.map_or(now, |time| time.max(now));
    let mut overwrite = Overwrite::new(current.former.clone(), origin, &carried, now);

    // Words that the review has never had show a newer version, with or without a time.
    let has_new_words = Field::ALL.into_iter().any(|field| {
        let words = review.text.field(field);
        !words.is_empty()
            && words != old.text.field(field)
            && current.former.replaced_by(field.name(), &words).is_none()
    });
    let stated_at = if has_new_words { SURELY_NEWER } else { review.updated_at };
    for field in Field::ALL {
        // Words that were taken out stay out, even of a newer version that still has them.
        let words = review.text.field_mut(field);
        let stated_at = stated_at.filter(|_| words.is_empty());
        overwrite.field(field.name(), &old.text.field(field).to_owned(), words, stated_at);
    }
    overwrite.field("lang", &old.text.lang, &mut review.text.lang, stated_at);
    overwrite.field("hotel", &old.hotel, &mut review.hotel, stated_at);
    overwrite.field("user", &old.guest, &mut review.guest, stated_at);
    overwrite.field("rating", &old.rating, &mut review.rating, stated_at);
    overwrite.field("date", &old.date, &mut review.date, stated_at);
    // New words do not unhide a review, and a post can always hide one.
    let hidden_at = if review.hidden && origin == Origin::Post { SURELY_NEWER } else { review.updated_at };
    overwrite.field("hidden", &old.hidden, &mut review.hidden, hidden_at);
    new.former = overwrite.former;
    overwrite.kept
}

/// A review that is hidden from the start counts as having been hidden by that write.
pub(super) fn create_review(new: &mut StoredReview, origin: Origin, now: Timestamp) {
    if origin > Origin::File && new.review.hidden {
        new.former = FormerValues::of_flag("hidden", false, origin, now);
    }
}

/// The hotel after `patch`, and the fields in which that was a replay.
pub(super) fn overwrite_hotel(
    current: Option<&StoredHotel>,
    patch: &HotelPatch,
    origin: Origin,
    now: Timestamp,
) -> (StoredHotel, Vec<&'static str>) {
    let Some(StoredHotel { info: old, former }) = current else {
        let info = patch.applied_to(HotelInfo::bare(patch.id.clone()));
        // One that is posted inactive counts as having been deactivated by that post.
        let is_deactivated = origin > Origin::File && !info.active;
        let former =
            if is_deactivated { FormerValues::of_flag("active", true, origin, now) } else { patch.former.clone() };
        return (StoredHotel { info, former }, Vec::new());
    };
    let mut info = patch.applied_to(old.clone());
    let mut overwrite = Overwrite::new(former.clone(), origin, &patch.former, now);
    let (stated_at, mut position) = (patch.updated_at, (info.lat, info.lon));
    overwrite.field("name", &old.name, &mut info.name, stated_at);
    overwrite.field("city", &old.city, &mut info.city, stated_at);
    overwrite.field("price", &old.price, &mut info.price, stated_at);
    overwrite.field("position", &(old.lat, old.lon), &mut position, stated_at);
    overwrite.field("tags", &old.tags, &mut info.tags, stated_at);
    overwrite.field("active", &old.active, &mut info.active, stated_at);
    (info.lat, info.lon) = position;
    (StoredHotel { info, former: overwrite.former }, overwrite.kept)
}
