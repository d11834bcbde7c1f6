//! Writing hotels' own fields.

use foldhash::HashMap;
use itertools::Itertools;

use super::Outcome;
use crate::{
    record::{HotelId, HotelInfo, HotelPatch},
    store::{Result, Store},
};

/// Applies `patches` as if one after another, in one transaction.
pub async fn put_hotels(store: &Store, patches: &[HotelPatch]) -> Result<Vec<Outcome>> {
    if patches.is_empty() {
        return Ok(Vec::new());
    }
    let mut write = store.write().await?;
    let stored = write.lock_hotels(&patches.iter().map(|patch| patch.id.as_str()).collect_vec()).await?;
    let stored: HashMap<HotelId, HotelInfo> = stored.into_iter().map(|hotel| (hotel.id.clone(), hotel)).collect();
    let mut hotels = stored.clone();
    let apply = |patch: &HotelPatch| {
        let before = hotels.get(&patch.id);
        let after = patch.applied_to(before.cloned().unwrap_or_else(|| HotelInfo::bare(patch.id.clone())));
        let outcome = before.map_or(Outcome::Created, |before| Outcome::of_change(*before != after));
        hotels.insert(patch.id.clone(), after);
        outcome
    };
    let outcomes = patches.iter().map(apply).collect();
    let changed = hotels.values().filter(|hotel| stored.get(&hotel.id) != Some(hotel)).collect_vec();
    if !changed.is_empty() {
        write.put_hotels(&changed).await?;
    }
    write.commit().await?;
    Ok(outcomes)
}
