//! Calls the [updaters](super::ISceneNode::updater) of node kinds, once a frame, in tree order.
//!
//! The order is that of the tree as the pass begins. An updater may edit the scene in any way, so the store is not
//! borrowed during a call, and each node is checked again just before its own.

use super::SceneNode;
use super::graph::{Graph, Slot};

impl Graph {
    pub(super) fn run_updaters(&self) {
        let slots = self.store.borrow_mut().begin_updater_pass();
        // The guard gives the list back even if an updater panics.
        let slots = scopeguard::guard(slots, |slots| self.store.borrow_mut().updaters.end_pass(slots));
        for &slot in slots.iter() {
            if let Some(node) = self.node_due_for_update(slot) {
                run_updater(&node);
            }
        }
    }

    /// Calls the [draw updaters](super::ISceneNode::draw_updater) of the visible nodes.
    pub(super) fn run_draw_updaters(&self) {
        let mut first = 0;
        loop {
            let store = self.store.borrow();
            let Some(slot) = store.updaters.next_before_draw(first) else { return };
            let node = if store.is_visible_in_tree(slot) { store.node(slot) } else { None };
            drop(store);
            first = slot + 1;
            if let Some(node) = node
                && let Some(update) = node.0.kind.try_borrow().ok().and_then(|kind| kind.as_deref()?.draw_updater())
            {
                update(&node);
            }
        }
    }

    fn node_due_for_update(&self, slot: Slot) -> Option<SceneNode> {
        let store = self.store.borrow();
        if store.updaters.is_due(slot) && store.states.is_active(slot) { store.node(slot) } else { None }
    }
}

fn run_updater(node: &SceneNode) {
    let Some(update) = node.0.kind.try_borrow().ok().and_then(|kind| kind.as_deref()?.updater()) else { return };
    // An updater only follows the clock, so its `with_mut` does not count as an edit that a scene file should save.
    let was_edited = node.edits().kind;
    update(node);
    node.edit_flags(|edits| edits.kind = was_edited);
}
