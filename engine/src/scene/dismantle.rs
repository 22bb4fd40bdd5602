//! Destroying nodes without recursion.
//!
//! A node's children go from a work list. But its animators and its kind may hold other nodes, which hold others in
//! turn. Past a small depth those wait for the outermost destruction to come back to them.

use std::cell::{Cell, RefCell};

use super::SceneNode;
use super::graph::NONE;
use crate::base::prefetch;

const MOST_NESTING: u32 = 16;

thread_local! {
    static NESTING: Cell<u32> = const { Cell::new(0) };
    static POSTPONED: RefCell<Vec<SceneNode>> = const { RefCell::new(Vec::new()) };
    static HAS_POSTPONED: Cell<bool> = const { Cell::new(false) };
}

/// Puts the count back, also if a destructor panics.
struct Nested(u32);

impl Drop for Nested {
    fn drop(&mut self) {
        NESTING.set(self.0);
    }
}

impl SceneNode {
    /// Asks for the memory that `dismantle` and the drops after it will touch.
    #[inline(always)]
    pub(super) fn expect_destruction(&self) {
        self.0.ticket().prefetch_entry();
        if let Ok(Some(kind)) = self.0.kind.try_borrow().as_deref() {
            prefetch(std::ptr::from_ref(&**kind).cast::<u8>(), 1);
        }
        self.with_store(|store, slot| store.expect_removal(slot));
    }

    /// Called on the last handle. Each node is bare by the time that its own handle goes.
    #[inline(never)]
    pub(super) fn dismantle(&self) {
        let outer = Nested(NESTING.replace(NESTING.get() + 1));
        if outer.0 >= MOST_NESTING && POSTPONED.try_with(|nodes| nodes.borrow_mut().push(self.grab())).is_ok() {
            return HAS_POSTPONED.set(true);
        }
        let mut orphans = Vec::new();
        while self.strip(&mut orphans) {
            while let Some(orphan) = orphans.pop() {
                orphan.strip(&mut orphans);
            }
        }
        if self.reference_count() == 1 {
            self.with_store(|store, slot| store.take_farewells(slot)).into_iter().for_each(|farewell| farewell());
            self.0.kind.take();
        }
        while outer.0 == 0 && HAS_POSTPONED.take() {
            POSTPONED.take();
        }
    }

    /// If this is the last handle, takes the node's animators and children from it. Says whether it had any.
    fn strip(&self, orphans: &mut Vec<Self>) -> bool {
        let (animated, parent) =
            self.with_store(|store, slot| (!store.attachments(slot).is_empty(), store.tree.first_child(slot) != NONE));
        if animated && self.reference_count() == 1 {
            self.remove_animators();
        }
        // An animator's `on_detach` may have grabbed the node.
        if parent && self.reference_count() == 1 {
            orphans.extend(self.take_children().into_iter().rev());
        }
        (animated || parent) && self.reference_count() == 1
    }
}
