//! The animator behind [`Animator::weighted`] and [`Animator::additive`]. It keeps a [`BlendLayer`] on each of its
//! nodes.

use std::rc::Rc;

use super::blend_layer::{BlendLayer, BlendMode};
use super::clone_or_share;
use super::weight::{FadeStart, Weight};
use crate::base::Event;
use crate::scene::{Animator, CloneMap, ISceneNodeAnimator, PerNode, SceneNode, UpdateStage};

pub(super) struct Blend {
    pub(super) inner: Animator,
    /// How many combinators are nested here, including this one.
    pub(super) depth: u32,
    mode: BlendMode,
    weight: Weight,
    runs: PerNode<Run>,
}

/// The state of a blend on one node.
struct Run {
    layer: Rc<BlendLayer>,
    fade_start: FadeStart,
}

impl Blend {
    pub(super) fn new(inner: Animator, depth: u32, mode: BlendMode, weight: Weight) -> Self {
        Self { inner, depth, mode, weight, runs: PerNode::new() }
    }

    /// `None` for an additive blend, whose weight stays 1.
    pub(super) fn weight(&mut self) -> Option<&mut Weight> {
        (self.mode == BlendMode::Weighted).then_some(&mut self.weight)
    }
}

impl ISceneNodeAnimator for Blend {
    fn on_attach(&mut self, node: &SceneNode, time_ms: u64) {
        let layer = Rc::new(BlendLayer::new(self.inner.grab(), self.mode, time_ms));
        // The run is stored before any user code is called, so that `on_detach` can end it even after a panic.
        self.runs.insert(node, Run { layer: Rc::clone(&layer), fade_start: self.weight.start_at(time_ms) });
        node.without_blends(|| {
            node.add_blend_layer(&layer);
            layer.attach(node);
        });
    }

    fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
        // An animator that is called by hand, with no `on_attach`, started at 0.
        if self.runs.get(node).is_none() {
            self.on_attach(node, 0);
        }
        if let Some(Run { layer, fade_start }) = self.runs.get_mut(node) {
            let weight = self.weight.advance(fade_start, layer.time_ms(), time_ms);
            node.without_blends(|| layer.animate(node, time_ms, weight));
        }
    }

    fn has_finished(&self, node: &SceneNode) -> bool {
        self.runs.get(node).is_some_and(|run| run.layer.has_finished())
    }

    fn on_detach(&mut self, node: &SceneNode) {
        if let Some(run) = self.runs.remove(node) {
            node.without_blends(move || run.layer.detach(node));
        }
    }

    fn on_event(&mut self, node: &SceneNode, event: &Event) -> bool {
        self.runs.get(node).is_some_and(|run| node.without_blends(|| run.layer.offer_event(node, event)))
    }

    fn stage(&self) -> UpdateStage {
        self.inner.stage()
    }

    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
        let Self { inner, depth, mode, weight, runs: _ } = self;
        Box::new(Self::new(clone_or_share(inner), *depth, *mode, *weight))
    }

    fn remap_nodes(&mut self, map: &CloneMap) {
        _ = self.inner.remap_nodes(map);
    }
}
