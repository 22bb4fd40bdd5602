//! The animator behind [`Animator::time_warped`].

use std::rc::Rc;

use super::clone_or_share;
use crate::base::Event;
use crate::scene::{Animator, CloneMap, ISceneNodeAnimator, SceneNode, UpdateStage};

pub(super) struct TimeWarp {
    pub(super) inner: Animator,
    /// How many combinators are nested here, including this one.
    pub(super) depth: u32,
    warp: Rc<dyn Fn(u64) -> u64>,
}

impl TimeWarp {
    pub(super) fn new(inner: Animator, depth: u32, warp: impl Fn(u64) -> u64 + 'static) -> Self {
        Self { inner, depth, warp: Rc::new(warp) }
    }
}

/// The inner animator is skipped while it is running further up the stack, as a node skips it.
impl ISceneNodeAnimator for TimeWarp {
    fn on_attach(&mut self, node: &SceneNode, time_ms: u64) {
        let time_ms = (self.warp)(time_ms);
        _ = self.inner.with_dyn(|inner| inner.on_attach(node, time_ms));
    }

    fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
        let time_ms = (self.warp)(time_ms);
        _ = self.inner.with_dyn(|inner| inner.animate_node(node, time_ms));
    }

    fn has_finished(&self, node: &SceneNode) -> bool {
        self.inner.with_dyn(|inner| inner.has_finished(node)).unwrap_or(false)
    }

    fn on_detach(&mut self, node: &SceneNode) {
        self.inner.call_on_detach(node);
    }

    fn on_event(&mut self, node: &SceneNode, event: &Event) -> bool {
        self.inner.call_on_event(node, event)
    }

    fn stage(&self) -> UpdateStage {
        self.inner.stage()
    }

    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
        let Self { inner, depth, warp } = self;
        Box::new(Self { inner: clone_or_share(inner), depth: *depth, warp: Rc::clone(warp) })
    }

    fn remap_nodes(&mut self, map: &CloneMap) {
        _ = self.inner.remap_nodes(map);
    }
}
