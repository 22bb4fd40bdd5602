//! Fetching animated nodes from memory a few turns before they are due.
//!
//! Animators run in tree order. In a scene that was built in one go that is also their order in memory, so what comes
//! next lies a little further on. Once nodes have come and gone it does not, and has to be looked up.

use super::{Attachment, Slot, Store};
use crate::scene::SceneNode;

const CACHE_LINE: usize = 64;
/// The bytes before an object in an `Rc`.
const RC_COUNTS: usize = 2 * size_of::<usize>();
/// How many turns ahead a node's entries in the arrays are asked for, and then the objects that those point to.
const ENTRIES_LEAD: usize = 12;
const OBJECTS_LEAD: usize = 6;
/// Fewer animated nodes than this stay in the cache from frame to frame.
const FEWEST_NODES: usize = 512;
const SAMPLES: usize = 32;

#[inline(always)]
pub(super) fn prefetch<T>(start: *const T, lines: usize) {
    (0..lines).for_each(|line| branches::prefetch_read_data::<_, 0>(start.wrapping_byte_add(line * CACHE_LINE)));
}

/// Asks for what lies a dozen or two nodes further on in memory, which the processor does not do across pages.
#[inline(always)]
pub(in crate::scene) fn read_on(attachment: &Attachment, node: &SceneNode) {
    prefetch(attachment.animator.address().wrapping_add(3072), 4);
    prefetch(node.0.address().wrapping_add(2048), 2);
    prefetch(std::ptr::from_ref(attachment).wrapping_byte_add(2048), 2);
}

impl Store {
    /// Whether looking ahead pays, judged by a few pairs of nodes that run one after the other.
    pub(in crate::scene) fn is_scattered(&self, slots: &[Slot]) -> bool {
        let address = |slot| self.attachments(slot).first().map_or(0, |first| first.animator.address().addr());
        let is_leap =
            |pair: &&[Slot]| pair[0].abs_diff(pair[1]) > 8 || address(pair[0]).abs_diff(address(pair[1])) > 1024;
        slots.len() >= FEWEST_NODES
            && slots.windows(2).step_by(slots.len() / SAMPLES).filter(is_leap).count() > SAMPLES / 8
    }

    /// `coming` are the nodes whose turn is still to come.
    #[inline(always)]
    pub(in crate::scene) fn look_ahead(&self, coming: &[Slot]) {
        if let Some(&slot) = coming.get(ENTRIES_LEAD) {
            prefetch(self.attachments.as_slice().as_ptr().wrapping_add(slot as usize), 3);
            prefetch(self.owned.as_ptr().wrapping_add(slot as usize), 1);
            self.transforms.prefetch(&self.tree, slot);
        }
        if let Some(&slot) = coming.get(OBJECTS_LEAD) {
            self.attachments(slot)
                .iter()
                .for_each(|attachment| prefetch(attachment.animator.address().wrapping_sub(RC_COUNTS), 3));
            self.owned(slot).iter().for_each(|node| prefetch(node.0.address().wrapping_sub(RC_COUNTS), 2));
        }
    }
}
