//! Applying edits: reviews, guests' profiles and hotels' changes, in one transaction.

use betterstay_core::{
    profile::{ProfileUpdate, ReviewCounts},
    record::{GuestId, HashKey, HotelId, RecordId, ReviewId},
};
use foldhash::HashMap;
use itertools::Itertools;
use jiff::Timestamp;
use rayon::prelude::*;
use tokio::task::block_in_place;

use super::{
    Edit, Outcome,
    pending::{EditContext, PendingReview},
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
        block_in_place(|| edits.par_iter_mut().for_each(|edit| edit.remine_if_outdated(&miner)));
    }
    let mut by_id: HashMap<ReviewId, PendingReview> = HashMap::default();
    for stored in write.lock_reviews(&edits.iter().map(|edit| edit.id().as_str()).collect_vec()).await? {
        by_id.insert(stored.review.id.clone(), PendingReview { stored: Some(stored), ..PendingReview::default() });
    }
    fn guest(edit: &Edit) -> Option<RecordId<'_>> {
        edit.row()?.review.guest.as_ref().map(RecordId::Guest)
    }
    let records = edits.iter().map(|edit| RecordId::Review(edit.id())).chain(edits.iter().filter_map(guest));
    let deletions = write.deletions(&keys, &records.collect_vec()).await?;
    let erasures = edits.iter().map(|edit| deletions.get(&guest(edit)?).copied()).collect_vec();
    for edit in &edits {
        by_id.entry(edit.id().clone()).or_default().deleted_at = deletions.get(&RecordId::Review(edit.id())).copied();
    }

    let now = Timestamp::now();
    let apply = |(edit, erased_at): (Edit, _)| {
        by_id.entry(edit.id().clone()).or_default().apply(edit, EditContext { miner: &miner, now, erased_at })
    };
    let outcomes = edits.into_iter().zip(erasures).map(apply).collect();

    let deleted = by_id.iter().filter_map(|(id, pending)| Some((id, pending.deleted_at.filter(|_| pending.deleted)?)));
    write.insert_tombstones(&deleted.map(|(id, at)| keys[0].tombstone(RecordId::Review(id), at)).collect_vec()).await?;
    let changed = by_id.values().filter(|pending| pending.changed()).collect_vec();
    if !changed.is_empty() {
        replace(write, keys[0], &changed).await?;
    }
    Ok(outcomes)
}

async fn replace(write: &mut Write, key: HashKey, changed: &[&PendingReview]) -> Result<()> {
    let old = changed.iter().filter_map(|pending| pending.stored.as_ref()).collect_vec();
    let new = changed.iter().filter_map(|pending| pending.replacement.as_ref()?.as_deref()).collect_vec();
    let new_rows = new.iter().map(|mined| &mined.row).collect_vec();

    // Subtract the stored analysis, which may differ from what today's miner would find.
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
