//! Applying edits: reviews, guests' profiles and hotels' changes, in one transaction.

use betterstay_core::{
    profile::{ProfileUpdate, ReviewCounts},
    record::{GuestId, HashKey, HotelId, ReviewId, Subject},
};
use foldhash::HashMap;
use itertools::Itertools;
use jiff::Timestamp;
use rayon::prelude::*;
use tokio::task::block_in_place;

use super::{
    Edit, Outcome,
    slot::{Circumstances, Slot},
};
use crate::store::{Change, ChangeKind, Result, Store, StoredReview, Write};

pub(super) async fn commit(store: &Store, edits: Vec<Edit>) -> Result<Vec<Outcome>> {
    if edits.is_empty() {
        return Ok(Vec::new());
    }
    let mut write = store.write().await?;
    let outcomes = apply(&mut write, edits).await?;
    write.commit().await?;
    Ok(outcomes)
}

/// Applies `edits` as if one after another.
pub(super) async fn apply(write: &mut Write, mut edits: Vec<Edit>) -> Result<Vec<Outcome>> {
    let (keys, miner) = write.keys_and_miner().await?;
    if edits.iter().filter_map(Edit::row).any(|row| row.miner != miner.version()) {
        block_in_place(|| edits.par_iter_mut().for_each(|edit| edit.bring_up_to(&miner)));
    }
    let mut slots: HashMap<ReviewId, Slot> = HashMap::default();
    for stored in write.lock_reviews(&edits.iter().map(|edit| edit.id().as_str()).collect_vec()).await? {
        slots.insert(stored.review.id.clone(), Slot { stored: Some(stored), ..Slot::default() });
    }
    fn guest(edit: &Edit) -> Option<Subject<'_>> {
        edit.row()?.review.guest.as_ref().map(Subject::Guest)
    }
    let subjects = edits.iter().map(|edit| Subject::Review(edit.id())).chain(edits.iter().filter_map(guest));
    let deletions = write.deletions(&keys, &subjects.collect_vec()).await?;
    let erasures = edits.iter().map(|edit| deletions.get(&guest(edit)?).copied()).collect_vec();
    for edit in &edits {
        slots.entry(edit.id().clone()).or_default().deleted_at = deletions.get(&Subject::Review(edit.id())).copied();
    }

    let now = Timestamp::now();
    let apply = |(edit, erased_at): (Edit, _)| {
        slots.entry(edit.id().clone()).or_default().apply(edit, Circumstances { miner: &miner, now, erased_at })
    };
    let outcomes = edits.into_iter().zip(erasures).map(apply).collect();

    let deleted = slots.iter().filter_map(|(id, slot)| Some((id, slot.deleted_at.filter(|_| slot.deleted)?)));
    write.insert_tombstones(&deleted.map(|(id, at)| keys[0].tombstone(Subject::Review(id), at)).collect_vec()).await?;
    let changed = slots.values().filter(|slot| slot.changed()).collect_vec();
    if !changed.is_empty() {
        replace(write, keys[0], &changed).await?;
    }
    Ok(outcomes)
}

async fn replace(write: &mut Write, key: HashKey, slots: &[&Slot]) -> Result<()> {
    let old = slots.iter().filter_map(|slot| slot.stored.as_ref()).collect_vec();
    let new = slots.iter().filter_map(|slot| slot.replacement.as_ref()?.as_deref()).collect_vec();
    let new_rows = new.iter().map(|mined| &mined.row).collect_vec();

    // Subtract what was added, which may not be what today's miner would find.
    let removed = old.iter().filter(|row| !row.review.hidden).map(|row| row.counts()).collect_vec();
    let added = new.iter().filter(|mined| !mined.row.review.hidden).map(|mined| &mined.counts).collect_vec();
    let authors = removed.iter().chain(added.iter().copied()).filter_map(|counts| counts.guest.as_ref());
    let guests = write.lock_guests(&authors.map(GuestId::as_str).collect_vec()).await?;
    let update = ProfileUpdate::new(guests, &removed, added);
    let affected = write.reviews(&update.affected_reviews().map(ReviewId::as_str).collect_vec()).await?;
    let affected: Vec<ReviewCounts> = affected.iter().map(StoredReview::counts).collect();
    let deltas = block_in_place(|| update.finish(&affected));

    let mut changes: HashMap<HotelId, Change> = HashMap::default();
    let withdrawn = old.iter().map(|&row| (row, -1));
    for (row, sign) in withdrawn.chain(new_rows.iter().map(|&row| (row, 1))) {
        // A hidden review still gets a change, since it may be what creates its hotel.
        let hotel = &row.review.hotel;
        let change = changes.entry(hotel.clone()).or_insert_with(|| Change::none(hotel.clone(), ChangeKind::Counts));
        if !row.review.hidden {
            if sign > 0 { &mut change.added } else { &mut change.removed }.push(row.version);
            change.guests.extend(row.review.guest.as_ref().map(|guest| key.fingerprint(guest)));
        }
    }
    for (hotel, counts) in deltas.hotels {
        changes.entry(hotel).and_modify(|change| change.counts = counts);
    }

    write.delete_reviews(&old.iter().map(|row| row.review.id.as_str()).collect_vec()).await?;
    write.insert_reviews(&new_rows).await?;
    write.put_guests(&deltas.guests).await?;
    write.append(&changes.into_values().collect_vec()).await
}
