//! Asking for memory ahead of its use. A request reads hundreds of places that no recent one has, and waiting for each
//! in turn takes longer than all of its arithmetic.

use branches::prefetch_read_data;

const CACHE_LINE: usize = 64;
const NEAREST_CACHE: i32 = 0;
/// Past this, the processor sees for itself that memory is being read in order.
const MOST_BYTES: usize = 4096;
/// The places that the first four steps of a binary search can reach.
const FIRST_PROBES: usize = 16;

/// Starts loading `value` into the processor's cache, and does not wait.
pub fn prefetch<T: ?Sized>(value: &T) {
    let start = std::ptr::from_ref(value).cast::<u8>();
    for offset in (0..start.addr() % CACHE_LINE + size_of_val(value).min(MOST_BYTES)).step_by(CACHE_LINE) {
        prefetch_read_data::<_, NEAREST_CACHE>(start.wrapping_add(offset));
    }
}

/// Starts loading the parts of `sorted` that a binary search begins with.
pub fn prefetch_for_search<T>(sorted: &[T]) {
    for probe in 0..FIRST_PROBES {
        prefetch_read_data::<_, NEAREST_CACHE>(sorted.as_ptr().wrapping_add(probe * sorted.len() / FIRST_PROBES));
    }
}
