//! A limit on the memory that one file may expand to. A small file can refer to the same data many times.

use std::cell::Cell;

use crate::base::Result;
use crate::io::Limits;

/// Counts the bytes that a parser allocates. What exceeds an allowance in proportion to the file's size counts
/// against [`Limits::unpacked_bytes`].
pub(in crate::mesh) struct MemoryBudget {
    limits: Limits,
    free_bytes: usize,
    spent_bytes: Cell<usize>,
}

impl MemoryBudget {
    /// The allowance for each byte of the file. It is enough for a one-byte index to become three whole vertices.
    const FREE_BYTES_PER_FILE_BYTE: usize = 256;

    pub(in crate::mesh) fn new(file_bytes: usize, limits: Limits) -> Self {
        Self {
            limits,
            free_bytes: file_bytes.saturating_mul(Self::FREE_BYTES_PER_FILE_BYTE),
            spent_bytes: Cell::new(0),
        }
    }

    /// The bytes that can still be spent.
    pub(super) fn remaining(&self) -> u64 {
        self.limits.unpacked_bytes.saturating_add(self.free_bytes as u64).saturating_sub(self.spent_bytes.get() as u64)
    }

    /// Charges for `count` values of `T`. Call it before allocating them.
    pub(in crate::mesh) fn spend<T>(&self, count: usize) -> Result<()> {
        self.spent_bytes.set(self.spent_bytes.get().saturating_add(count.saturating_mul(size_of::<T>())));
        self.limits.check_unpacked_bytes(self.spent_bytes.get().saturating_sub(self.free_bytes) as u64)
    }
}
