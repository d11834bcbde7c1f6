//! Guests, through a cache with a byte budget.
//!
//! An entry is reserved before it is read, and forgetting a guest cancels the reservation. So a read that races with a
//! write can never leave a stale profile behind.

use std::sync::Arc;

use betterstay_core::{profile::Guest, record::GuestId};
use itertools::Itertools;

use super::{READ_TIMEOUT, Replica};
use crate::store::{Error, Result, with_timeout};

impl Replica {
    /// None for a guest with no visible review.
    pub async fn guest(&self, id: &GuestId) -> Result<Option<Arc<Guest>>> {
        let fingerprint = self.state.load().hash_key.fingerprint(id);
        if let Some(guest) = self.guests.get(&fingerprint) {
            return Ok(guest);
        }
        let read = async { Ok(self.store.guests(&[id.as_str()]).await?.remove(id).map(Arc::new)) };
        let read = self.guests.get_or_insert_async::<_, Error>(&fingerprint, read);
        Box::pin(self.while_reachable(with_timeout(READ_TIMEOUT, read))).await?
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
            with_timeout(READ_TIMEOUT, self.store.guests(&reserved.iter().map(|(id, _)| *id).collect_vec())).await?;
        for (id, guard) in reserved {
            _ = guard.insert(guests.remove(id).map(Arc::new));
        }
        Ok(())
    }
}
