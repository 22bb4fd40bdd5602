//! Software prefetching: asking for memory before it is needed, so that several cache misses overlap.
//!
//! A prefetch changes no result, only the speed. Each use must say what it assumes, and which `marshlight bench`
//! workload shows its worth.

const CACHE_LINE_BYTES: usize = 64;

/// Prefetches `lines` cache lines from `start` on. Any address is safe, because nothing is read.
#[inline(always)]
pub(crate) fn prefetch<T>(start: *const T, lines: usize) {
    for line in 0..lines {
        branches::prefetch_read_data::<_, 0>(start.wrapping_byte_add(line * CACHE_LINE_BYTES));
    }
}

/// Prefetches the first cache line of `items[index]`. The index may be out of bounds.
#[inline(always)]
pub(crate) fn prefetch_item<T>(items: &[T], index: usize) {
    prefetch(items.as_ptr().wrapping_add(index), 1);
}
