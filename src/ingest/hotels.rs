//! Writing hotels' own fields.

use betterstay_core::record::{HotelId, HotelPatch, Origin, StoredHotel};
use foldhash::HashMap;
use itertools::Itertools;
use jiff::Timestamp;

use super::{Outcome, replay};
use crate::store::{Result, Store};

/// Applies `patches` as if one after another, in one transaction.
pub async fn put_hotels(store: &Store, patches: &[HotelPatch], origin: Origin) -> Result<Vec<Outcome>> {
    if patches.is_empty() {
        return Ok(Vec::new());
    }
    let mut write = store.write().await?;
    let stored = write.lock_hotels(&patches.iter().map(|patch| patch.id.as_str()).collect_vec()).await?;
    let stored: HashMap<HotelId, StoredHotel> =
        stored.into_iter().map(|hotel| (hotel.info.id.clone(), hotel)).collect();
    let (mut hotels, now) = (stored.clone(), Timestamp::now());
    let apply = |patch: &HotelPatch| {
        let before = hotels.get(&patch.id);
        let (after, kept) = replay::overwrite_hotel(before, patch, origin, now);
        let outcome = before.map_or(Outcome::Created, |before| Outcome::of_overwrite(before.info != after.info, kept));
        hotels.insert(patch.id.clone(), after);
        outcome
    };
    let outcomes = patches.iter().map(apply).collect();
    let changed = hotels.values().filter(|hotel| stored.get(&hotel.info.id) != Some(hotel)).collect_vec();
    if !changed.is_empty() {
        write.put_hotels(&changed).await?;
    }
    write.commit().await?;
    Ok(outcomes)
}
