//! A cache with a budget in bytes.

use std::hash::Hash;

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
