//! Asking for memory before it is needed, so that the waits for several places overlap.

const CACHE_LINE: usize = 64;

/// Any address will do: nothing is read.
#[inline(always)]
pub(crate) fn prefetch<T>(start: *const T, lines: usize) {
    (0..lines).for_each(|line| branches::prefetch_read_data::<_, 0>(start.wrapping_byte_add(line * CACHE_LINE)));
}

/// The first line of one item, which need not exist.
#[inline(always)]
pub(crate) fn prefetch_item<T>(items: &[T], index: usize) {
    prefetch(items.as_ptr().wrapping_add(index), 1);
}
