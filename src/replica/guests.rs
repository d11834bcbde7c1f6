//! Guests, through a cache with a byte budget.
//!
//! An entry is reserved before it is read, and forgetting a guest cancels the reservation. So a read that races with a
//! write can never leave a stale profile behind.

use std::sync::Arc;

use itertools::Itertools;
use quick_cache::{Weighter, sync::Cache};

use super::{PATIENCE, Replica};
use crate::{
    profile::Guest,
    record::GuestId,
    store::{Error, Result, within},
};

/// About what an entry costs beside its profile. A guest with no reviews is cached too.
const ENTRY_BYTES: usize = 96;
pub(super) const TYPICAL_BYTES: u64 = 1500;

#[derive(Clone)]
struct Bytes;

impl Weighter<i64, Option<Arc<Guest>>> for Bytes {
    fn weight(&self, _: &i64, guest: &Option<Arc<Guest>>) -> u64 {
        (ENTRY_BYTES + guest.as_ref().map_or(0, |guest| size_of::<Guest>() + guest.heap_bytes())) as u64
    }
}

/// Keyed by fingerprint, so it holds no guest's id.
pub(super) struct GuestCache(Cache<i64, Option<Arc<Guest>>, Bytes>);

impl GuestCache {
    pub fn new(budget: u64) -> Self {
        Self(Cache::with_weighter((budget / TYPICAL_BYTES).max(1) as usize, budget, Bytes))
    }

    pub fn bytes(&self) -> u64 {
        self.0.weight()
    }

    pub fn budget(&self) -> u64 {
        self.0.capacity()
    }

    pub fn forget(&self, fingerprints: &[i64]) {
        fingerprints.iter().for_each(|fingerprint| _ = self.0.remove(fingerprint));
    }

    pub fn clear(&self) {
        self.0.clear();
    }
}

impl Replica {
    /// None for a guest with no visible review.
    pub async fn guest(&self, id: &GuestId) -> Result<Option<Arc<Guest>>> {
        let fingerprint = self.state.load().hash_key.fingerprint(id);
        if let Some(guest) = self.guests.0.get(&fingerprint) {
            return Ok(guest);
        }
        let read = async { Ok(self.store.guests(&[id.as_str()]).await?.remove(id).map(Arc::new)) };
        let read = self.guests.0.get_or_insert_async::<_, Error>(&fingerprint, read);
        Box::pin(self.while_reachable(within(PATIENCE, read))).await?
    }

    pub(super) async fn cache_guests(&self, ids: &[&str]) -> Result<()> {
        let key = self.state.load().hash_key;
        let mut reserved = Vec::new();
        for &id in ids {
            if let Err(guard) = self.guests.0.get_value_or_guard_async(&key.fingerprint(&id.into())).await {
                reserved.push((id, guard));
            }
        }
        let mut guests = within(PATIENCE, self.store.guests(&reserved.iter().map(|(id, _)| *id).collect_vec())).await?;
        for (id, guard) in reserved {
            _ = guard.insert(guests.remove(id).map(Arc::new));
        }
        Ok(())
    }
}
