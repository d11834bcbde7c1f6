//! A cache with a budget in bytes, and the two kinds of value that a replica keeps in one.

use std::{hash::Hash, sync::Arc};

use betterstay_core::{
    explain::{QuoteIndex, QuoteKind},
    profile::Guest,
    record::HotelId,
};
use parking_lot::Mutex;
use quick_cache::{Weighter, sync::Cache};

pub(super) type ByteCache<K, V> = Cache<K, V, ByBytes>;

pub(super) trait Cached: Clone {
    const TYPICAL_BYTES: u64;

    /// With an allowance for the cache's own entry.
    fn bytes(&self) -> usize;
}

#[derive(Clone)]
pub(super) struct ByBytes;

impl<K, V: Cached> Weighter<K, V> for ByBytes {
    fn weight(&self, _: &K, value: &V) -> u64 {
        value.bytes() as u64
    }
}

pub(super) fn with_budget<K: Eq + Hash, V: Cached>(bytes: u64) -> ByteCache<K, V> {
    Cache::with_weighter((bytes / V::TYPICAL_BYTES).max(1) as usize, bytes, ByBytes)
}

/// None for a guest with no reviews, who is cached too.
pub(super) type CachedGuest = Option<Arc<Guest>>;

impl Cached for CachedGuest {
    const TYPICAL_BYTES: u64 = 1500;

    fn bytes(&self) -> usize {
        96 + self.as_ref().map_or(0, |guest| size_of::<Guest>() + guest.heap_bytes())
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

pub(super) type QuoteCacheKey = (HotelId, QuoteKind);

/// A slot, and the size of its index when that was last built.
impl Cached for (Arc<QuoteSlot>, usize) {
    const TYPICAL_BYTES: u64 = 64 << 10;

    fn bytes(&self) -> usize {
        256 + self.1
    }
}
