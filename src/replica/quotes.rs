//! Hotels' quote indexes, through a cache.
//!
//! The feed holds no text, so it only notes which reviews a cached index has not read, and the next request fetches
//! those. An index that quotes a withdrawn review is dropped at once.

use std::sync::Arc;

use betterstay_core::{
    explain::{QuoteIndex, QuoteKind},
    record::HotelId,
};
use futures_util::{TryStreamExt, future::join_all};
use quick_cache::sync::EntryAction;
use tokio::time::timeout;

use super::{
    READ_TIMEOUT, Replica,
    cache::{QuoteCacheKey, QuoteSlot, SlotContents},
};
use crate::{
    store::{Change, ChangeKind, Result, with_timeout},
    tasks::block_in_place_if,
};

/// An index is dropped if this many reviews arrive without anyone asking for it.
const MAX_UNREAD: usize = 2000;
/// Building an index from this much text takes long enough that other requests should not wait behind it.
const MUCH_TEXT_BYTES: usize = 256 << 10;

impl Replica {
    /// Tells the hotel's cached indexes of a change, or drops those that it makes wrong.
    pub(super) fn note_for_quotes(&self, change: &Change) {
        for kind in QuoteKind::ALL {
            let key = (change.hotel.clone(), kind);
            let Some((slot, _)) = self.quotes.peek(&key) else { continue };
            let mut contents = slot.contents.lock();
            let quoted = |index: &Arc<QuoteIndex>| index.quotes_any(&change.removed);
            // A fetch that is under way may have read a review just before it was withdrawn.
            let is_stale = !change.removed.is_empty()
                && (slot.fetching.try_lock().is_err() || contents.index.as_ref().is_some_and(quoted));
            contents.unread.extend(&change.added);
            if is_stale || change.kind == ChangeKind::Reload || contents.unread.len() > MAX_UNREAD {
                self.quotes.remove(&key);
            }
        }
    }

    fn slot(&self, key: &QuoteCacheKey) -> Arc<QuoteSlot> {
        let Ok((slot, _)) =
            self.quotes.get_or_insert_with(key, || Ok::<_, std::convert::Infallible>(Default::default()));
        slot
    }

    /// Does nothing if the slot has been dropped, since it has then missed changes.
    fn weigh(&self, key: &QuoteCacheKey, slot: &Arc<QuoteSlot>, bytes: usize) {
        self.quotes.entry(key, None, |_, cached| {
            if Arc::ptr_eq(&cached.0, slot) {
                cached.1 = bytes;
            }
            EntryAction::Retain(())
        });
    }

    /// Each hotel's index. While the database is unreachable, that is the last one seen, or None.
    pub async fn quote_indexes(self: &Arc<Self>, hotels: &[&HotelId], kind: QuoteKind) -> Vec<Option<Arc<QuoteIndex>>> {
        let (mut indexes, mut fetches) = (Vec::with_capacity(hotels.len()), Vec::new());
        for (position, &hotel) in hotels.iter().enumerate() {
            let key = (hotel.clone(), kind);
            let slot = self.slot(&key);
            let contents = slot.contents.lock();
            indexes.push(contents.index.clone());
            if contents.index.is_none() || !contents.unread.is_empty() {
                let (replica, slot) = (self.clone(), slot.clone());
                // A task of its own, so that a caller who hangs up does not waste a long read.
                let task = tokio::spawn(async move { replica.while_reachable(replica.fetch(&key, &slot)).await? });
                fetches.push(async move { (position, timeout(READ_TIMEOUT, task).await) });
            }
        }
        for (position, fetched) in join_all(fetches).await {
            match fetched {
                Ok(Ok(Ok(index))) => indexes[position] = Some(index),
                Ok(Ok(Err(error))) if !error.is_transient() => tracing::error!(%error, "cannot read quotes"),
                _ => {}
            }
        }
        indexes
    }

    async fn fetch(&self, key: &QuoteCacheKey, slot: &Arc<QuoteSlot>) -> Result<Arc<QuoteIndex>> {
        let _fetching = slot.fetching.lock().await;
        let SlotContents { index, unread } = slot.contents.lock().clone();
        if let Some(index) = index.as_ref().filter(|_| unread.is_empty()) {
            return Ok(index.clone());
        }
        let mut snapshot = with_timeout(READ_TIMEOUT, self.store.indexed_snapshot()).await?;
        let mut reviews = std::pin::pin!(snapshot.reviews_to_quote(&key.0, index.as_ref().map(|_| &unread[..])));
        let mut index = index.unwrap_or_default();
        while let Some(chunk) = with_timeout(READ_TIMEOUT, reviews.try_next()).await? {
            let mined = chunk.iter().map(|stored| (stored.version, &stored.review, &stored.analysis));
            let bytes = index.heap_bytes() + chunk.iter().map(|stored| stored.review.text.bytes()).sum::<usize>();
            index = Arc::new(block_in_place_if(bytes >= MUCH_TEXT_BYTES, || index.with(key.1, mined)));
        }
        let mut contents = slot.contents.lock();
        contents.index = Some(index.clone());
        contents.unread.drain(..unread.len());
        drop(contents);
        self.weigh(key, slot, index.heap_bytes());
        Ok(index)
    }
}
