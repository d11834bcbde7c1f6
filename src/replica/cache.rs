//! The caches of guests and of quotes, each with a budget in bytes.

use std::{hash::Hash, sync::Arc};

use betterstay_core::{
    explain::{QuoteIndex, QuoteKind},
    profile::Guest,
    record::HotelId,
};
use parking_lot::Mutex;
use quick_cache::{Weighter, sync::Cache};

/// About what a cached guest takes.
pub(super) const GUEST_BYTES: u64 = 1500;
const QUOTE_INDEX_BYTES: u64 = 64 << 10;

/// Keyed by fingerprint, so it holds no guest's id. A guest with no reviews is cached too, as None.
pub(super) type GuestCache = ByteCache<i64, Option<Arc<Guest>>>;
/// Each slot is cached with the size that its index had when it was last built.
pub(super) type QuoteCache = ByteCache<QuoteCacheKey, (Arc<QuoteSlot>, usize)>;
pub(super) type QuoteCacheKey = (HotelId, QuoteKind);
type ByteCache<K, V> = Cache<K, V, ByBytes<V>>;

/// Splits the budget between the two. The constants that are added to each size are for the cache's own entry.
pub(super) fn with_budget(bytes: u64) -> (GuestCache, QuoteCache) {
    fn cache<K: Eq + Hash, V: Clone>(budget: u64, typical: u64, size: fn(&V) -> usize) -> ByteCache<K, V> {
        Cache::with_weighter((budget / typical).max(1) as usize, budget, ByBytes(size))
    }
    let guest = |guest: &Option<Arc<Guest>>| 96 + guest.as_ref().map_or(0, |it| size_of::<Guest>() + it.heap_bytes());
    (cache(bytes / 4, GUEST_BYTES, guest), cache(bytes - bytes / 4, QUOTE_INDEX_BYTES, |(_, size)| 256 + size))
}

#[derive(Clone)]
pub(super) struct ByBytes<V>(fn(&V) -> usize);

impl<K, V> Weighter<K, V> for ByBytes<V> {
    fn weight(&self, _: &K, value: &V) -> u64 {
        self.0(value) as u64
    }
}

/// A slot is cached before its index is built, so that no change is missed meanwhile.
#[derive(Default)]
pub(super) struct QuoteSlot {
    pub contents: Mutex<SlotContents>,
    /// Held while reviews are being fetched for it.
    pub fetching: tokio::sync::Mutex<()>,
}

#[derive(Clone, Default)]
pub(super) struct SlotContents {
    pub index: Option<Arc<QuoteIndex>>,
    /// Versions of the reviews that have arrived since it was built.
    pub unread: Vec<i64>,
}
