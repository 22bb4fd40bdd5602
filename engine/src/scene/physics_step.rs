//! Calls that an animator asks for in the physics step, when all animators of the main stage have run.

use std::cell::RefCell;
use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::{SceneManager, SceneNode, UpdateStep, UpdateSystem, WeakNode};
use crate::base::ObjectId;

#[derive(Default)]
struct PhysicsCalls {
    queue: RefCell<VecDeque<QueuedCall>>,
    /// The keys of the calls in `queue`. An animator that is stepped by hand may ask many times between two frames.
    queued: RefCell<FxHashSet<CallKey>>,
}

struct QueuedCall {
    key: CallKey,
    node: WeakNode,
    work: fn(&SceneNode),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct CallKey {
    node: ObjectId,
    work_address: usize,
}

impl UpdateSystem for PhysicsCalls {
    fn step(&self) -> UpdateStep {
        UpdateStep::Physics
    }

    /// Calls leave the queue one at a time, so the rest stay queued if one panics. Calls that one of them asks for wait
    /// for the next frame.
    fn run(&self, _: &SceneManager) {
        let count = self.queue.borrow().len();
        for _ in 0..count {
            let Some(QueuedCall { key, node, work }) = self.queue.borrow_mut().pop_front() else { return };
            self.queued.borrow_mut().remove(&key);
            if let Some(node) = node.upgrade() {
                node.without_blends(|| work(&node));
            }
        }
    }
}

impl SceneNode {
    /// Calls `work` with this node once, in the scene's next physics step. That step comes after all animators of
    /// [`UpdateStage::Main`](super::UpdateStage::Main), and before poses and cameras.
    ///
    /// An animator uses this to react to nodes that come later in the tree, as a body does to its platform. Calls run in
    /// the order in which they were asked for, and asking again for one that is waiting does nothing. Nothing is called
    /// for a node that has no scene manager, or has been destroyed.
    pub fn call_in_physics_step(&self, work: fn(&SceneNode)) {
        let Some(scene) = self.scene_manager() else { return };
        let calls = scene.system(PhysicsCalls::default);
        let key = CallKey { node: self.object_id(), work_address: work as usize };
        if calls.queued.borrow_mut().insert(key) {
            calls.queue.borrow_mut().push_back(QueuedCall { key, node: self.downgrade(), work });
        }
    }
}
