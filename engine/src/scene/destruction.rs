//! Destroying nodes without recursion.
//!
//! A node's descendants are destroyed from a work list. Its animators, components and kind may own other nodes, which
//! own others in turn, and dropping those does nest. Past [`MAX_NESTING`] levels a node is postponed, and the outermost
//! destruction comes back to it.

use std::cell::{Cell, RefCell};

use super::SceneNode;
use super::graph::NONE;
use crate::base::{DeferredPanic, prefetch};

/// How many destructions may be on the stack at once.
const MAX_NESTING: u32 = 16;

thread_local! {
    static NESTING: Cell<u32> = const { Cell::new(0) };
    static POSTPONED: RefCell<Vec<SceneNode>> = const { RefCell::new(Vec::new()) };
    /// Cheaper to read than `POSTPONED`, and still readable while the thread's locals are being destroyed.
    static HAS_POSTPONED: Cell<bool> = const { Cell::new(false) };
}

impl SceneNode {
    /// Prefetches the memory that [`destroy`](Self::destroy) and the drops after it will touch.
    ///
    /// This assumes that a node which is removed is usually destroyed, and is not in the cache. To check its worth,
    /// empty this function and time `marshlight bench churn`.
    #[inline(always)]
    pub(super) fn prefetch_for_destruction(&self) {
        self.0.registry_entry().prefetch_entry();
        if let Ok(Some(kind)) = self.0.kind.try_borrow().as_deref() {
            prefetch(std::ptr::from_ref(&**kind).cast::<u8>(), 1);
        }
        self.with_store(|store, slot| store.prefetch_for_removal(slot));
    }

    /// Called as the last handle is dropped. Takes everything from the node that can own user code or another node,
    /// even if user code panics.
    #[inline(never)]
    pub(super) fn destroy(&self) {
        let depth = NESTING.get();
        if depth >= MAX_NESTING && POSTPONED.try_with(|nodes| nodes.borrow_mut().push(self.grab())).is_ok() {
            HAS_POSTPONED.set(true);
            return;
        }
        NESTING.set(depth + 1);
        let mut panic = DeferredPanic::default();
        let mut orphans = Vec::new();
        // User code may reach the node through a weak handle and give it new parts or a new owner, so this repeats
        // until a round finds nothing to take.
        while self.detach_parts(&mut orphans, &mut panic)
            || !orphans.is_empty()
            || self.drop_contents(&mut panic)
            || (depth == 0 && drop_postponed(&mut panic))
        {
            while let Some(orphan) = orphans.pop() {
                orphan.detach_parts(&mut orphans, &mut panic);
                panic.catch(|| drop(orphan));
            }
        }
        NESTING.set(depth);
        panic.resume();
    }

    /// If this is the last handle, removes the node's animators and components, and moves its children to `orphans`.
    /// Returns whether it took anything from a node that is still to be destroyed.
    fn detach_parts(&self, orphans: &mut Vec<Self>, panic: &mut DeferredPanic) -> bool {
        let (has_animators, has_components, has_children) = self.with_store(|store, slot| {
            (
                !store.attachments(slot).is_empty(),
                store.typed_components(slot).is_some(),
                store.tree.first_child(slot) != NONE,
            )
        });
        // Each `on_detach` may grab the node, so the count is read again before each step.
        if has_animators && self.reference_count() == 1 {
            panic.catch(|| self.remove_animators());
        }
        if has_components && self.reference_count() == 1 {
            panic.catch(|| self.remove_components());
        }
        if has_children && self.reference_count() == 1 {
            orphans.extend(self.take_children().into_iter().rev());
        }
        (has_animators || has_components || has_children) && self.reference_count() == 1
    }

    /// If this is the last handle, drops the node's listeners, schedules, kind and shaders. Returns whether it had any.
    fn drop_contents(&self, panic: &mut DeferredPanic) -> bool {
        if self.reference_count() > 1 {
            return false;
        }
        let (destroy_callbacks, has_shader) = self.with_store(|store, slot| {
            (
                store.take_destroy_callbacks(slot),
                store.material_overrides(slot).iter().any(|material| material.shader.is_some()),
            )
        });
        let kind = self.0.kind.take();
        let had_any = !destroy_callbacks.is_empty() || kind.is_some() || has_shader;
        for callback in destroy_callbacks {
            panic.catch(callback);
        }
        panic.catch(|| drop(kind));
        // A shader's callback may own the next node of a chain, so it has to be dropped while the nesting is counted.
        if has_shader {
            panic.catch(|| self.reset_materials());
        }
        had_any
    }
}

/// Destroys the nodes that were postponed. Returns whether there were any.
#[inline]
fn drop_postponed(panic: &mut DeferredPanic) -> bool {
    let had_any = HAS_POSTPONED.take();
    if had_any {
        for node in POSTPONED.take() {
            panic.catch(|| drop(node));
        }
    }
    had_any
}
