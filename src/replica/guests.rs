//! Guests, through a cache with a byte budget.
//!
//! An entry is reserved before it is read, and forgetting a guest cancels the reservation. So a read that races with a
//! write can never leave a stale profile behind.

use std::sync::Arc;

use betterstay_core::{profile::Guest, record::GuestId};
use itertools::Itertools;

use super::{READ_TIMEOUT, Replica, cache::Cached};
use crate::store::{Error, Result, within};

/// None for a guest with no reviews, who is cached too.
pub(super) type CachedGuest = Option<Arc<Guest>>;

impl Cached for CachedGuest {
    const TYPICAL_BYTES: u64 = 1500;

    fn bytes(&self) -> usize {
        96 + self.as_ref().map_or(0, |guest| size_of::<Guest>() + guest.heap_bytes())
    }
}

impl Replica {
    /// None for a guest with no visible review.
    pub async fn guest(&self, id: &GuestId) -> Result<Option<Arc<Guest>>> {
        let fingerprint = self.state.load().hash_key.fingerprint(id);
        if let Some(guest) = self.guests.get(&fingerprint) {
            return Ok(guest);
        }
        let read = async { Ok(self.store.guests(&[id.as_str()]).await?.remove(id).map(Arc::new)) };
        let read = self.guests.get_or_insert_async::<_, Error>(&fingerprint, read);
        Box::pin(self.while_reachable(within(READ_TIMEOUT, read))).await?
    }

    pub(super) async fn cache_guests(&self, ids: &[&str]) -> Result<()> {
        let key = self.state.load().hash_key;
        let mut reserved = Vec::new();
        for &id in ids {
            if let Err(guard) = self.guests.get_value_or_guard_async(&key.fingerprint(&id.into())).await {
                reserved.push((id, guard));
            }
        }
        let mut guests =
            within(READ_TIMEOUT, self.store.guests(&reserved.iter().map(|(id, _)| *id).collect_vec())).await?;
        for (id, guard) in reserved {
            _ = guard.insert(guests.remove(id).map(Arc::new));
        }
        Ok(())
    }
}
