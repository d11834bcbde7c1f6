//! Deleting a guest or a hotel, with all of their reviews.

use itertools::Itertools;
use jiff::Timestamp;

use super::{Edit, reviews::apply};
use crate::{
    record::{GuestId, HotelId},
    store::{Result, Store, Subject, Write},
};

/// Reviews held in memory at a time.
const CHUNK: usize = 2000;

/// Leaves nothing of the guest in any table but hashed tombstones.
pub async fn erase_guest(store: &Store, guest: &GuestId) -> Result<()> {
    let mut write = store.write_alone().await?;
    let (reviews, hotels): (Vec<_>, Vec<_>) = write.reviews_by(guest).await?.into_iter().unzip();
    delete_reviews(&mut write, &reviews).await?;
    let key = write.hash_keys().await?[0];
    write.bury(&[key.tombstone(Subject::Guest(guest), Timestamp::now())]).await?;
    write.scrub(&hotels.iter().map(String::as_str).collect_vec(), Some(key.fingerprint(guest))).await?;
    write.commit().await
}

pub async fn delete_hotel(store: &Store, hotel: &HotelId) -> Result<()> {
    let mut write = store.write_alone().await?;
    let reviews = write.reviews_of(hotel).await?;
    delete_reviews(&mut write, &reviews).await?;
    let key = write.hash_keys().await?[0];
    write.bury(&[key.tombstone(Subject::Hotel(hotel), Timestamp::now())]).await?;
    write.delete_hotel(hotel).await?;
    write.commit().await
}

async fn delete_reviews(write: &mut Write, ids: &[String]) -> Result<()> {
    for ids in ids.chunks(CHUNK) {
        apply(write, ids.iter().map(|id| Edit::Delete(id.as_str().into())).collect()).await?;
    }
    Ok(())
}
