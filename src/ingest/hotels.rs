//! Writing hotels' own fields.

use foldhash::HashMap;
use itertools::Itertools;

use super::Outcome;
use crate::{
    record::{HotelId, HotelInfo, HotelPatch, Invalid},
    store::{Result, Store, Subject},
};

/// What a write does to a hotel that was deleted. Hotels carry no time, so only its origin tells old from new.
#[derive(Clone, Copy, PartialEq)]
pub enum IfDeleted {
    /// A post means it.
    Recreate,
    /// A file may be older than the deletion.
    Reject,
}

/// Applies `patches` as if one after another, in one transaction.
pub async fn put_hotels(store: &Store, patches: &[HotelPatch], if_deleted: IfDeleted) -> Result<Vec<Outcome>> {
    if patches.is_empty() {
        return Ok(Vec::new());
    }
    let mut write = store.write().await?;
    let stored = write.lock_hotels(&patches.iter().map(|patch| patch.id.as_str()).collect_vec()).await?;
    let stored: HashMap<HotelId, HotelInfo> = stored.into_iter().map(|hotel| (hotel.id.clone(), hotel)).collect();
    let barred = patches.iter().filter(|patch| if_deleted == IfDeleted::Reject && !stored.contains_key(&patch.id));
    let barred = barred.map(|patch| Subject::Hotel(&patch.id)).collect_vec();
    let keys = write.hash_keys().await?;
    let deleted = write.deletions(&keys, &barred).await?;
    let mut hotels = stored.clone();
    let apply = |patch: &HotelPatch| {
        if deleted.contains_key(&Subject::Hotel(&patch.id)) {
            return Outcome::Rejected(Invalid("this hotel was deleted; to bring it back, POST it to /hotels".into()));
        }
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
