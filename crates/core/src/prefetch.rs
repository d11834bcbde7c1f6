//! Asking for memory ahead of its use.
//!
//! A request reads hundreds of counts, opinions and sentences that are in no processor cache. Loading many at once,
//! and not one after another, makes the busiest routes 5 to 20% faster, depending on how busy the machine's memory is.

const CACHE_LINE: usize = 64;
/// Past this, the processor notices by itself that memory is being read in order.
const MAX_BYTES: usize = 4096;

/// Starts loading `value` into the nearest cache, and does not wait.
pub fn prefetch<T: ?Sized>(value: &T) {
    let start = std::ptr::from_ref(value).cast::<u8>();
    for offset in (0..start.addr() % CACHE_LINE + size_of_val(value).min(MAX_BYTES)).step_by(CACHE_LINE) {
        branches::prefetch_read_data::<_, 0>(start.wrapping_add(offset));
    }
}

/// Starts loading the 16 places that the first four steps of a binary search can reach.
pub fn prefetch_for_search<T>(sorted: &[T]) {
    (0..16).filter_map(|probe| sorted.get(probe * sorted.len() / 16)).for_each(prefetch);
}

/// Runs `items` one step ahead of its consumer, so that an iterator which prefetches does so in time.
pub fn one_ahead<T>(items: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
    let mut items = items.peekable();
    std::iter::from_fn(move || items.next().inspect(|_| _ = items.peek()))
}
