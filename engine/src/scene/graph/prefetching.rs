//! Prefetching for the animator pass, for removals and for queries, which in a large scene mostly wait for memory.
//!
//! Animators run in tree order. In a scene that was built in one go, that is also their order in memory, so what comes
//! next lies at a fixed distance. Once nodes have come and gone the scene is scattered, and what comes next has to be
//! looked up in the pass's list.
//!
//! Nothing here changes a result. The gains were measured on an AMD EPYC with 1 MiB of L2 cache a core. To measure one
//! again, delete its `prefetch` and time the workload that its comment names. Keep only what is worth 3% or more.

use super::attachments::Attachment;
use super::store::Store;
use super::tree::Slot;
use crate::base::prefetch;

/// The bytes of the two counts that come before the object in an `Rc`.
const RC_HEADER_BYTES: usize = 2 * size_of::<usize>();

/// How far past a node's first animator the heap is prefetched, in a scene that is not scattered. This assumes that
/// animators which are made one after another lie one after another; with another allocator it is only wasted. Without
/// it, `marshlight bench animate` takes about 20% longer.
const ANIMATOR_PREFETCH_BYTES: usize = 3072;
/// About the size of one node's share of the heap: two small animators and what was allocated between them.
const ANIMATOR_PREFETCH_LINES: usize = 4;

/// How many nodes ahead a scattered pass prefetches a node's entries in the store's arrays. Without it, `marshlight
/// bench animated-churn` takes about twice as long.
const ENTRY_PREFETCH_NODES: usize = 12;
/// How many nodes ahead a scattered pass prefetches the animators and the node that those entries point to, which
/// assumes that the entries have arrived by then. Without it, `marshlight bench animated-churn` and `animate
/// --shuffled` take over twice as long.
const OBJECT_PREFETCH_NODES: usize = 6;

// The sizes of what is prefetched, in cache lines.
const ATTACHMENT_LIST_LINES: usize = 3;
const ANIMATOR_LINES: usize = 3;
const NODE_LINES: usize = 2;

/// Fewer animated nodes than this stay in the cache from frame to frame, and never count as scattered.
const MIN_SCATTERED_NODES: usize = 512;
/// How many pairs of consecutive nodes are sampled, and how many of them may be far apart before the scene is
/// scattered.
const SAMPLES: usize = 32;
const MAX_FAR_SAMPLES: usize = 4;
/// Two consecutive nodes are far apart if their slots, or their first animators, differ by more than this.
const MAX_NEAR_SLOTS: Slot = 8;
const MAX_NEAR_BYTES: usize = 1024;

impl Store {
    /// Whether the nodes `slots` jump about in memory, judged from a sample.
    ///
    /// If every scene counted as scattered, `marshlight bench animate` would take about 12% longer.
    pub(in crate::scene) fn is_scattered(&self, slots: &[Slot]) -> bool {
        if slots.len() < MIN_SCATTERED_NODES {
            return false;
        }
        let address = |slot| self.attachments(slot).iter().next().map_or(0, |first| first.animator.address().addr());
        let is_far =
            |a: Slot, b: Slot| a.abs_diff(b) > MAX_NEAR_SLOTS || address(a).abs_diff(address(b)) > MAX_NEAR_BYTES;
        let samples = slots.windows(2).step_by(slots.len() / SAMPLES);
        samples.filter(|pair| is_far(pair[0], pair[1])).count() > MAX_FAR_SAMPLES
    }

    /// Prefetches what lies a dozen or more nodes further on in memory, which the processor's own prefetcher does not
    /// do across pages. For a scene that is not scattered.
    #[inline(always)]
    pub(in crate::scene) fn prefetch_sequential(&self, slot: Slot, first: &Attachment) {
        prefetch(first.animator.address().wrapping_add(ANIMATOR_PREFETCH_BYTES), ANIMATOR_PREFETCH_LINES);
        self.transforms.prefetch_sequential(slot);
    }

    /// Prefetches for some of the nodes `remaining`, whose animators have yet to run. For a scattered scene.
    #[inline(always)]
    pub(in crate::scene) fn prefetch_scattered(&self, remaining: &[Slot]) {
        if let Some(&slot) = remaining.get(ENTRY_PREFETCH_NODES) {
            self.prefetch_attachment_list(slot);
            self.slots.prefetch_handle(slot);
            self.transforms.prefetch_for_setter(&self.tree, slot);
        }
        if let Some(&slot) = remaining.get(OBJECT_PREFETCH_NODES) {
            self.prefetch_animators(slot);
            if let Some(node) = self.slots.held_by_parent(slot) {
                prefetch(node.0.address().wrapping_sub(RC_HEADER_BYTES), NODE_LINES);
            }
        }
    }

    /// Prefetches a node's entries in a dozen arrays at once, so that the waits for them overlap.
    ///
    /// This assumes that a node which is removed is then destroyed, and that the next new node takes its slot. Without
    /// any prefetching in `SceneNode::remove`, `marshlight bench churn` takes about 30% longer.
    #[inline(always)]
    pub(in crate::scene) fn prefetch_for_removal(&self, slot: Slot) {
        self.prefetch_attachment_list(slot);
        self.slots.prefetch(slot);
        self.tree.prefetch(slot);
        self.drawables.prefetch(slot);
        self.transforms.prefetch_for_reset(slot);
        self.prefetch_animators(slot);
    }

    /// Prefetches all that a collision query reads of a node, so that the waits overlap. This assumes that a node's kind was
    /// allocated just before the node. `marshlight bench pick` measures it.
    #[inline(always)]
    pub(in crate::scene) fn prefetch_for_query(&self, slot: Slot) {
        prefetch(self.transforms.all_absolute().as_ptr().wrapping_add(slot as usize), 2);
        self.tree.prefetch_sequence(slot);
        self.states.prefetch(slot);
        if let Some(node) = self.slots.held_by_parent(slot) {
            prefetch(node.0.address().wrapping_sub(RC_HEADER_BYTES + 2 * size_of::<usize>()), NODE_LINES + 1);
        }
    }

    #[inline(always)]
    fn prefetch_attachment_list(&self, slot: Slot) {
        prefetch(self.animators.lists.as_slice().as_ptr().wrapping_add(slot as usize), ATTACHMENT_LIST_LINES);
    }

    #[inline(always)]
    fn prefetch_animators(&self, slot: Slot) {
        for attachment in self.attachments(slot).inline() {
            prefetch(attachment.animator.address().wrapping_sub(RC_HEADER_BYTES), ANIMATOR_LINES);
        }
    }
}
