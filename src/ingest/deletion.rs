//! Deleting a guest or a hotel, with all of their reviews.

use betterstay_core::record::{GuestId, HotelId, RecordId};
use jiff::Timestamp;

use super::{Edit, reviews::apply};
use crate::store::{Result, Store, Write};

/// Reviews deleted in one transaction. Other writes wait for one such transaction at most.
const CHUNK: usize = 1000;

/// Leaves nothing of the guest in any table but hashed tombstones. If it is cut short, doing it again finishes it.
pub async fn erase_guest(store: &Store, guest: &GuestId) -> Result<()> {
    let mut write = delete_reviews(store, RecordId::Guest(guest)).await?;
    let fingerprint = write.keys_and_miner().await?.0[0].fingerprint(guest);
    write.commit().await?;
    store.scrub_guest(fingerprint).await
}

pub async fn delete_hotel(store: &Store, hotel: &HotelId) -> Result<()> {
    let mut write = delete_reviews(store, RecordId::Hotel(hotel)).await?;
    write.delete_hotel(hotel).await?;
    write.commit().await
}

/// Returns the last transaction uncommitted. It is exclusive, and all of `owner`'s reviews are gone in it.
async fn delete_reviews(store: &Store, owner: RecordId<'_>) -> Result<Write> {
    loop {
        let mut write = store.write_exclusive().await?;
        let key = write.keys_and_miner().await?.0[0];
        write.insert_tombstones(&[key.tombstone(owner, Timestamp::now())]).await?;
        let ids = write.reviews_of(owner, CHUNK).await?;
        apply(&mut write, ids.iter().map(|id| Edit::Delete(id.as_str().into())).collect()).await?;
        if ids.len() < CHUNK {
            return Ok(write);
        }
        write.commit().await?;
    }
}
