//! One weighted or additive animator on one node.
//!
//! The wrapped animator has a transform of its own, which the node holds only while that animator is being called. So
//! it finds there what it left in the last frame, and may set it or add to it. Under a weighted animator, that transform
//! also follows each change of the transform below, except for the numbers that a part of an action has set. Call
//! every method inside [`SceneNode::without_blends`].

use std::cell::Cell;

use cgmath::{ElementWise, VectorSpace, Zero};

use crate::base::{Event, Transform, Vec3, euler_to_quat, quat_to_euler, try_finally};
use crate::scene::{Animator, BlendLayers, IBlendLayer, OverriddenAxes, SceneNode};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BlendMode {
    Weighted,
    Additive,
}

pub(super) struct BlendLayer {
    inner: Animator,
    mode: BlendMode,
    poses: Cell<Poses>,
    /// The layers of the combinators inside `inner`.
    nested_layers: Cell<BlendLayers>,
    time_ms: Cell<u64>,
    weight: Cell<f32>,
    phase: Cell<Phase>,
}

/// The transforms around the latest call of the wrapped animator.
#[derive(Clone, Copy, Default)]
struct Poses {
    /// The transform without the animator. For an additive animator this is always the identity.
    below: Transform,
    /// The transform that the animator left, and finds again in its next call.
    unblended: Transform,
    /// `unblended` with the nested layers applied.
    result: Transform,
    /// The numbers that do not follow `below`.
    overridden: OverriddenAxes,
}

impl Poses {
    /// `transform`, which is `unblended` or `result`, after the transform below has changed to `below`.
    fn carried(&self, transform: Transform, below: Transform) -> Transform {
        self.overridden.select(transform, rebased(transform, self.below, below))
    }
}

/// What a duplicate's layer takes over from the original's.
#[derive(Clone, Copy)]
pub(super) struct LayerSnapshot {
    poses: Poses,
    weight: f32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    /// Not animated yet, or detached.
    Idle,
    /// Not animated yet, and showing the pose of the layer that it was duplicated from.
    Restored,
    /// `frame_ms` is the timer's time in the latest frame, on a node that has a timer.
    Running {
        frame_ms: Option<u64>,
    },
    Finished,
}

impl Phase {
    fn running_in_this_frame(node: &SceneNode) -> Self {
        Self::Running { frame_ms: node.scene_manager().map(|scene| scene.timer().time_ms()) }
    }
}

impl BlendLayer {
    pub(super) fn new(inner: Animator, mode: BlendMode, start_ms: u64) -> Self {
        Self {
            inner,
            mode,
            poses: Cell::default(),
            nested_layers: Cell::default(),
            time_ms: Cell::new(start_ms),
            weight: Cell::new(0.0),
            phase: Cell::new(Phase::Idle),
        }
    }

    /// The animator's time in the latest frame, or else its start time.
    pub(super) fn time_ms(&self) -> u64 {
        self.time_ms.get()
    }

    pub(super) fn has_finished(&self) -> bool {
        self.phase.get() == Phase::Finished
    }

    pub(super) fn snapshot(&self) -> LayerSnapshot {
        // The clone starts from its beginning, where it has set nothing yet.
        let poses = Poses { overridden: OverriddenAxes::default(), ..self.poses.get() };
        LayerSnapshot { poses, weight: self.weight.get() }
    }

    pub(super) fn restore(&self, LayerSnapshot { poses, weight }: LayerSnapshot) {
        self.poses.set(poses);
        self.weight.set(weight);
        self.phase.set(Phase::Restored);
    }

    pub(super) fn attach(&self, node: &SceneNode) {
        let below = self.find_below(node);
        self.isolate(node, below, || _ = self.inner.with_dyn(|inner| inner.on_attach(node, self.time_ms())));
    }

    pub(super) fn animate(&self, node: &SceneNode, time_ms: u64, weight: f32) {
        let below = self.find_below(node);
        let is_rewinding = time_ms < self.time_ms.replace(time_ms);
        self.weight.set(weight);
        self.phase.set(Phase::running_in_this_frame(node));
        if self.evaluate(node, below) {
            self.phase.set(Phase::Finished);
        }
        if is_rewinding {
            // The part that set a number may now be still to come.
            self.poses.set(Poses { overridden: OverriddenAxes::default(), ..self.poses.get() });
        }
    }

    pub(super) fn offer_event(&self, node: &SceneNode, event: &Event) -> bool {
        self.isolate(node, self.poses.get().below, || self.inner.call_on_event(node, event))
    }

    pub(super) fn detach(&self, node: &SceneNode) {
        self.phase.set(Phase::Idle);
        self.isolate(node, self.poses.get().below, || self.inner.call_on_detach(node));
    }

    fn find_below(&self, node: &SceneNode) -> Transform {
        // An additive layer asks too, because the call keeps the node's layers in order.
        let below = node.transform_below_layer(self);
        if self.mode == BlendMode::Weighted { below } else { Transform::IDENTITY }
    }

    /// Calls the wrapped animator's `animate_node`, and returns whether it has finished.
    fn evaluate(&self, node: &SceneNode, below: Transform) -> bool {
        self.isolate(node, below, || {
            let has_finished = self.inner.with_dyn(|inner| {
                inner.animate_node(node, self.time_ms());
                inner.has_finished(node)
            });
            has_finished.unwrap_or(false)
        })
    }

    /// Runs `call` while the node has the wrapped animator's transform and layers, and then gives the node its own back.
    fn isolate<R>(&self, node: &SceneNode, below: Transform, call: impl FnOnce() -> R) -> R {
        let outer = node.transform();
        let before = self.poses.get();
        node.set_transform(before.carried(before.unblended, below));
        let call_and_record = |layers: &mut BlendLayers| {
            layers.overridden = (self.mode == BlendMode::Weighted).then_some(before.overridden);
            let (answer, result) = node.with_blend_layers(layers, call);
            let overridden = layers.overridden.unwrap_or_default();
            self.poses.set(Poses { below, unblended: node.transform(), result, overridden });
            answer
        };
        try_finally(&mut self.nested_layers.take(), call_and_record, |layers| {
            self.nested_layers.set(std::mem::take(layers));
            node.set_transform(outer);
        })
    }

    /// The transform that the wrapped animator gives a node which would otherwise have the transform `below`.
    fn result_over(&self, node: &SceneNode, below: Transform) -> Transform {
        // Something has moved the node since the animator ran. Only another call can tell whether the animator
        // overrides that move or adds to it. An animator that has not run in this frame is still to come, or paused.
        if below != self.poses.get().below && self.phase.get() == Phase::running_in_this_frame(node) {
            self.evaluate(node, below);
        }
        let poses = self.poses.get();
        poses.carried(poses.result, below)
    }
}

impl IBlendLayer for BlendLayer {
    fn apply(&self, node: &SceneNode) {
        if !matches!(self.phase.get(), Phase::Running { .. } | Phase::Restored) {
            return;
        }
        let below = node.transform();
        node.set_transform(match self.mode {
            BlendMode::Weighted => interpolated(below, self.result_over(node, below), self.weight.get()),
            BlendMode::Additive => added(below, self.poses.get().result),
        });
    }
}

/// `transform` after the changes that turned `from` into `to`. These are made as relative animators make them: positions
/// and Euler angles add, and scales multiply. A number that is the same as in `from` becomes exactly that of `to`.
fn rebased(transform: Transform, from: Transform, to: Transform) -> Transform {
    let shift = |value: f32, from: f32, to: f32| value + (to - from);
    let stretch = |value: f32, from: f32, to: f32| if from == 0.0 { value } else { value * (to / from) };
    Transform {
        position: rebased_vector(transform.position, from.position, to.position, shift),
        rotation: rebased_vector(transform.rotation, from.rotation, to.rotation, shift),
        scale: rebased_vector(transform.scale, from.scale, to.scale, stretch),
    }
}

fn rebased_vector(mut vector: Vec3, from: Vec3, to: Vec3, change: impl Fn(f32, f32, f32) -> f32) -> Vec3 {
    for axis in 0..3 {
        vector[axis] = if vector[axis] == from[axis] { to[axis] } else { change(vector[axis], from[axis], to[axis]) };
    }
    vector
}

/// As [`Transform::interpolate`], except that Euler angles which need no blending stay as they were set.
fn interpolated(from: Transform, to: Transform, weight: f32) -> Transform {
    if weight == 1.0 {
        to
    } else if weight == 0.0 || from.rotation == to.rotation {
        let position = from.position.lerp(to.position, weight);
        Transform { position, rotation: from.rotation, scale: from.scale.lerp(to.scale, weight) }
    } else {
        from.interpolate(to, weight)
    }
}

fn added(below: Transform, offset: Transform) -> Transform {
    let rotation = if below.rotation.is_zero() || offset.rotation.is_zero() {
        below.rotation + offset.rotation
    } else {
        quat_to_euler(euler_to_quat(below.rotation) * euler_to_quat(offset.rotation))
    };
    Transform {
        position: below.position + offset.position,
        rotation,
        scale: below.scale.mul_element_wise(offset.scale),
    }
}
