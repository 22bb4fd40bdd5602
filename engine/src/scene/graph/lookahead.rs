//! Fetching nodes from memory before they are needed, above all animated ones, a few turns before they are due.
//!
//! Animators run in tree order. In a scene that was built in one go that is also their order in memory, so what comes
//! next lies a little further on. Once nodes have come and gone it does not, and has to be looked up.

use super::{Attachment, Slot, Store};
use crate::base::{prefetch, prefetch_item};
use crate::scene::SceneNode;

/// The bytes before an object in an `Rc`.
const RC_COUNTS: usize = 2 * size_of::<usize>();
/// How many turns ahead a node's entries in the arrays are asked for, and then the objects that those point to.
const ENTRIES_LEAD: usize = 12;
const OBJECTS_LEAD: usize = 6;
/// Fewer animated nodes than this stay in the cache from frame to frame.
const FEWEST_NODES: usize = 512;
const SAMPLES: usize = 32;

impl Store {
    /// Asks for what lies a dozen or two nodes further on in memory, which the processor does not do across pages.
    #[inline(always)]
    pub(in crate::scene) fn read_on(&self, slot: Slot, attachment: &Attachment, node: &SceneNode) {
        prefetch(attachment.animator.address().wrapping_add(3072), 4);
        prefetch(node.0.address().wrapping_add(2048), 2);
        prefetch(std::ptr::from_ref(attachment).wrapping_byte_add(2048), 2);
        self.transforms.read_on(slot);
    }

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
            prefetch_item(&self.owned, slot as usize);
            self.transforms.prefetch(&self.tree, slot);
        }
        if let Some(&slot) = coming.get(OBJECTS_LEAD) {
            self.prefetch_animators(slot);
            self.owned(slot).iter().for_each(|node| prefetch(node.0.address().wrapping_sub(RC_COUNTS), 2));
        }
    }

    /// A node that is removed is mostly destroyed, and its slot taken by the next that is made. That touches a dozen
    /// arrays, and would wait for each in turn.
    #[inline(always)]
    pub(in crate::scene) fn expect_removal(&self, slot: Slot) {
        prefetch(self.attachments.as_slice().as_ptr().wrapping_add(slot as usize), 3);
        prefetch_item(&self.owned, slot as usize);
        prefetch_item(&self.nodes, slot as usize);
        self.tree.prefetch(slot);
        self.batches.prefetch(slot);
        self.transforms.prefetch_whole(slot);
        self.prefetch_animators(slot);
    }

    #[inline(always)]
    fn prefetch_animators(&self, slot: Slot) {
        for attachment in self.attachments(slot) {
            prefetch(attachment.animator.address().wrapping_sub(RC_COUNTS), 3);
        }
    }
}
