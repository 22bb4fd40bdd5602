//! The animator behind [`Animator::weighted`] and [`Animator::additive`]. It keeps a [`BlendLayer`] on each of its
//! nodes.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use super::blend_layer::{BlendLayer, BlendMode, LayerSnapshot};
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
    /// Never borrowed while user code runs.
    runs: Rc<Runs>,
    /// In a clone, the runs of the animator that it was made from. Only `remap_nodes` learns which of them it continues.
    original_runs: Weak<Runs>,
    /// In a duplicate that has not started yet, where the original was.
    handover: Option<Handover>,
}

type Runs = RefCell<PerNode<Rc<Run>>>;

/// The state of a blend on one node.
struct Run {
    layer: Rc<BlendLayer>,
    fade_start: Cell<FadeStart>,
    /// The node's [own time](SceneNode::own_time_ms) in the latest frame.
    own_time_ms: Cell<u64>,
}

/// The state of a run when its node was duplicated.
#[derive(Clone, Copy)]
struct Handover {
    layer: LayerSnapshot,
    fade_start: FadeStart,
    /// The original animator's time in its latest frame.
    last_frame_ms: u64,
    /// How long the original node has run since that frame, without its pauses.
    since_frame_ms: u64,
}

impl Handover {
    /// The start of the fade for a copy that starts at `time_ms`.
    fn fade_start_at(&self, time_ms: u64) -> FadeStart {
        // The copy's clock is ahead by the original's pauses too, and the node's own time knows of no time warp.
        let now_ms = time_ms.clamp(self.last_frame_ms, self.last_frame_ms.saturating_add(self.since_frame_ms));
        self.fade_start.on_other_clock(now_ms, time_ms)
    }
}

impl Blend {
    pub(super) fn new(inner: Animator, depth: u32, mode: BlendMode, weight: Weight) -> Self {
        Self { inner, depth, mode, weight, runs: Rc::default(), original_runs: Weak::new(), handover: None }
    }

    fn run_on(&self, node: &SceneNode) -> Option<Rc<Run>> {
        self.runs.borrow().get(node).cloned()
    }

    /// `None` for an additive blend, whose weight stays 1.
    pub(super) fn weight(&mut self) -> Option<&mut Weight> {
        (self.mode == BlendMode::Weighted).then_some(&mut self.weight)
    }
}

impl ISceneNodeAnimator for Blend {
    fn on_attach(&mut self, node: &SceneNode, time_ms: u64) {
        let layer = Rc::new(BlendLayer::new(self.inner.grab(), self.mode, time_ms));
        let mut fade_start = self.weight.start_at(time_ms);
        if let Some(handover) = self.handover.take() {
            layer.restore(handover.layer);
            fade_start = handover.fade_start_at(time_ms);
        }
        let run =
            Run { layer: Rc::clone(&layer), fade_start: fade_start.into(), own_time_ms: node.own_time_ms().into() };
        // The run is stored before any user code is called, so that `on_detach` can end it even after a panic.
        self.runs.borrow_mut().insert(node, Rc::new(run));
        node.without_blends(|| {
            node.add_blend_layer(&layer);
            layer.attach(node);
        });
    }

    fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
        // An animator that is called by hand, with no `on_attach`, started at 0.
        if self.runs.borrow().get(node).is_none() {
            self.on_attach(node, 0);
        }
        if let Some(run) = self.run_on(node) {
            run.fade_start.set(self.weight.current_start(run.fade_start.get(), run.layer.time_ms()));
            run.own_time_ms.set(node.own_time_ms());
            let weight = self.weight.advance(run.fade_start.get(), time_ms);
            node.without_blends(|| run.layer.animate(node, time_ms, weight));
        }
    }

    fn has_finished(&self, node: &SceneNode) -> bool {
        self.run_on(node).is_some_and(|run| run.layer.has_finished())
    }

    fn on_detach(&mut self, node: &SceneNode) {
        let run = self.runs.borrow_mut().remove(node);
        if let Some(run) = run {
            node.without_blends(move || run.layer.detach(node));
        }
    }

    fn on_event(&mut self, node: &SceneNode, event: &Event) -> bool {
        self.run_on(node).is_some_and(|run| node.without_blends(|| run.layer.offer_event(node, event)))
    }

    fn stage(&self) -> UpdateStage {
        self.inner.stage()
    }

    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
        let Self { inner, depth, mode, weight, runs, original_runs: _, handover } = self;
        let fresh = Self::new(clone_or_share(inner), *depth, *mode, *weight);
        Box::new(Self { original_runs: Rc::downgrade(runs), handover: *handover, ..fresh })
    }

    fn remap_nodes(&mut self, map: &CloneMap) {
        if let Some(runs) = std::mem::take(&mut self.original_runs).upgrade()
            && let Some(original) = map.original()
            && let Some(run) = runs.borrow().get(original)
        {
            let last_frame_ms = run.layer.time_ms();
            self.handover = Some(Handover {
                layer: run.layer.snapshot(),
                fade_start: self.weight.current_start(run.fade_start.get(), last_frame_ms),
                last_frame_ms,
                since_frame_ms: original.own_time_ms().saturating_sub(run.own_time_ms.get()),
            });
        }
        _ = self.inner.remap_nodes(map);
    }
}
