//! Blend layers: changes to a node's transform that lie on top of what its animators and the program give it.
//!
//! A node with layers has two transforms. The base transform is the one that it would have without them, and the
//! blended transform is the one that it shows. The layers are taken off while the node's animators run, and are applied
//! afresh afterwards. So no animator ever builds on a layer's result, and nothing adds up from frame to frame.

use std::fmt;
use std::rc::{Rc, Weak};

use smallvec::SmallVec;

use super::graph::{Graph, TransformPart};
use super::overridden_axes::{OverriddenAxes, nudged};
use super::{IComponent, SceneNode, WeakNode};
use crate::base::{Finite, Transform, Vec3, for_each_despite_panics, try_finally};

/// A change to a node's transform that leaves no trace. Weighted and additive animators are built on this.
///
/// See [`SceneNode::add_blend_layer`].
pub trait IBlendLayer: 'static {
    /// Reads the node's transform, which is the result of the layers below, and sets it to this layer's result.
    ///
    /// This may be called any number of times in a frame.
    fn apply(&self, node: &SceneNode);
}

/// A list of blend layers, lowest first. An animator that wraps others keeps one for
/// [`SceneNode::with_blend_layers`].
#[derive(Default)]
pub struct BlendLayers {
    layers: SmallVec<[Weak<dyn IBlendLayer>; 2]>,
    /// The index of the layer whose animator ran last, since the layers were last applied.
    last_run: usize,
    /// What the wrapped animator is known to have set. `None` unless the owner of the list needs to know.
    pub(crate) overridden: Option<OverriddenAxes>,
}

impl BlendLayers {
    /// Forgets the layers that have been dropped, and returns whether any is left.
    fn prune(&mut self) -> bool {
        self.layers.retain(|layer| layer.strong_count() > 0);
        self.last_run = 0;
        !self.layers.is_empty()
    }

    /// Moves `layer` above those that ran before it, and returns how many layers are then below it.
    fn sort_in(&mut self, layer: &dyn IBlendLayer) -> usize {
        let Some(index) = self.layers.iter().position(|other| std::ptr::addr_eq(other.as_ptr(), layer)) else {
            return 0;
        };
        if index < self.last_run {
            self.layers[index..=self.last_run].rotate_left(1);
        } else {
            self.last_run = index;
        }
        self.last_run
    }
}

impl fmt::Debug for BlendLayers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "BlendLayers({})", self.layers.len())
    }
}

/// What a node's core knows about blending, so that a node with no layers never has to look for its [`BlendStack`].
#[derive(Clone, Copy, Default)]
pub(super) struct BlendFlags {
    has_layers: bool,
    /// Whether a call of [`SceneNode::without_blends`] is under way.
    is_suspended: bool,
}

/// The component of a node that has had blend layers.
#[derive(Default)]
struct BlendStack {
    layers: BlendLayers,
    /// `None` while the node shows its base transform.
    applied: Option<Applied>,
    /// The graph in whose `blended_pure_nodes` the node is.
    listed_in: Weak<Graph>,
    /// Whether a call of [`SceneNode::find_overridden_axes`] is under way.
    is_probing: bool,
}

#[derive(Clone, Copy)]
struct Applied {
    base: Transform,
    /// The transform that the node was last known to show.
    blended: Transform,
}

impl Applied {
    /// Takes note that the node shows `transform`. Each number that differs has been set, and is set in the base too.
    fn absorb(&mut self, transform: Transform) {
        let Transform { position, rotation, scale } = transform;
        copy_changes(&mut self.base.position, self.blended.position, position, position);
        copy_changes(&mut self.base.rotation, self.blended.rotation, rotation, rotation);
        copy_changes(&mut self.base.scale, self.blended.scale, scale, scale);
        self.blended = transform;
    }
}

/// Copies `source` to `target`, on the axes on which `after` differs from `before`.
fn copy_changes(target: &mut Vec3, before: Vec3, after: Vec3, source: Vec3) {
    for axis in 0..3 {
        if before[axis] != after[axis] {
            target[axis] = source[axis];
        }
    }
}

fn part_of(transform: &mut Transform, part: TransformPart) -> &mut Vec3 {
    match part {
        TransformPart::Position => &mut transform.position,
        TransformPart::Rotation => &mut transform.rotation,
        TransformPart::Scale => &mut transform.scale,
    }
}

/// A duplicate has no layers until its own animators add them. It shows the original's blended transform meanwhile.
impl Clone for BlendStack {
    fn clone(&self) -> Self {
        let Self { layers: _, applied, listed_in: _, is_probing: _ } = self;
        Self { layers: BlendLayers::default(), applied: *applied, listed_in: Weak::new(), is_probing: false }
    }
}

impl BlendStack {
    fn list_for_pure_pass(&mut self, node: &SceneNode) {
        let graph = node.graph();
        let list = Rc::downgrade(&graph);
        if !self.listed_in.ptr_eq(&list) {
            self.listed_in = list;
            graph.blended_pure_nodes.borrow_mut().push_back(node.downgrade());
        }
    }
}

impl IComponent for BlendStack {
    /// Marks a duplicate as blended, so that its animators find the base transform.
    fn on_attach(&mut self, node: &SceneNode) {
        let Some(mut applied) = self.applied else { return };
        let animators = node.animators();
        if animators.is_empty() {
            // Nothing would ever take the blend off.
            self.applied = None;
            applied.absorb(node.transform());
            return node.set_transform(applied.base);
        }
        node.0.blend_flags.set(BlendFlags { has_layers: true, ..node.0.blend_flags.get() });
        if animators.iter().any(|animator| animator.pure_function().is_some()) {
            self.list_for_pure_pass(node);
        }
    }

    fn outlives_device(&self) -> bool {
        true
    }
}

impl SceneNode {
    /// Runs `work` while the node has its base transform: the one that it would have without its weighted and additive
    /// animators. Those are applied again afterwards, on top of whatever `work` has changed.
    ///
    /// The node's own animators always run like this. Other code needs it only to read the base transform, or to
    /// compute a new transform from the present one.
    ///
    /// ```
    /// # use marshlight::prelude::*;
    /// let node = SceneNode::new();
    /// let lift = Animator::from_fn(|node, _| node.set_position([0.0, 1.0, 0.0])).additive();
    /// lift.step(&node, 0)?;
    /// assert_eq!(node.position().y, 1.0);
    /// assert_eq!(node.without_blends(|| node.position().y), 0.0);
    /// # Ok::<(), marshlight::Error>(())
    /// ```
    pub fn without_blends<R>(&self, work: impl FnOnce() -> R) -> R {
        if !self.suspend_blends() {
            return work();
        }
        try_finally(&mut (), |()| work(), |()| self.resume_blends())
    }

    /// Puts `layer` on top of the node's other layers. The node holds the layer weakly.
    ///
    /// To change a layer, or to remove it by dropping it, do so inside [`without_blends`](Self::without_blends).
    pub fn add_blend_layer<L: IBlendLayer>(&self, layer: &Rc<L>) {
        let layer = Rc::downgrade(layer);
        self.without_blends(|| self.edit_blend_layers(|list| list.layers.push(layer)));
    }

    /// The transform that `layer` is applied to: the base transform, with the layers below `layer` applied.
    ///
    /// Layers that call this in one frame are kept in the order of their calls, which is that of their animators.
    pub fn transform_below_layer(&self, layer: &dyn IBlendLayer) -> Transform {
        self.without_blends(|| {
            let count = self.edit_blend_layers(|list| list.sort_in(layer));
            self.blended_transform(count)
        })
    }

    /// Runs `work` with `layers` in place of the node's blend layers, so that the layers which `work` adds go there.
    /// Returns the result of `work`, and the transform that it left with `layers` applied.
    pub fn with_blend_layers<R>(&self, layers: &mut BlendLayers, work: impl FnOnce() -> R) -> (R, Transform) {
        let swap = |layers: &mut BlendLayers| self.edit_blend_layers(|list| std::mem::swap(list, layers));
        let work_and_blend = |_: &mut BlendLayers| {
            let result = work();
            self.edit_blend_layers(BlendLayers::prune);
            (result, self.blended_transform(usize::MAX))
        };
        self.without_blends(|| {
            swap(layers);
            try_finally(layers, work_and_blend, swap)
        })
    }

    /// Inside a weighted animator, notes which numbers of the transform were just set, and not added to, by a call that
    /// `repeat` makes again. A number was set if the call restores it after a nudge. Elsewhere this does nothing.
    pub(crate) fn find_overridden_axes(&self, mut repeat: impl FnMut()) {
        // A probe inside a probe would find nothing new, and the calls would multiply with each level of nesting.
        let begin = |stack: &mut BlendStack| {
            stack.layers.overridden.is_some() && !std::mem::replace(&mut stack.is_probing, true)
        };
        if !self.has_blend_layers() || !self.with_component_mut(begin).unwrap_or(false) {
            return;
        }
        let transform = self.transform();
        scopeguard::defer! {
            self.set_transform(transform);
            _ = self.with_component_mut(|stack: &mut BlendStack| stack.is_probing = false);
        }
        self.set_transform(nudged(transform));
        repeat();
        let probed = self.transform();
        _ = self.with_component_mut(|stack: &mut BlendStack| {
            if let Some(overridden) = &mut stack.layers.overridden {
                overridden.add_equal(transform, probed);
            }
        });
        // An animator that adds has taken the nudge for a move by others, and has to see it undone.
        self.set_transform(transform);
        repeat();
    }

    #[inline(always)]
    pub(crate) fn has_blend_layers(&self) -> bool {
        self.0.blend_flags.get().has_layers
    }

    /// The base transform, if the node shows a blended one. `shown` gives that. No layer is called.
    pub(super) fn base_under_blends(&self, shown: impl FnOnce() -> Transform) -> Option<Transform> {
        let mut applied = self.with_component(|stack: &BlendStack| stack.applied).ok()??;
        applied.absorb(shown());
        Some(applied.base)
    }

    /// Makes the change to the base transform that a setter is about to make to the blended one. Only the setter knows
    /// whether it replaces a value or adds to it.
    #[cold]
    #[inline(never)]
    pub(super) fn change_base_transform(&self, part: TransformPart, change: impl Fn(Vec3) -> Vec3) {
        if self.0.blend_flags.get().is_suspended {
            return;
        }
        let transform = self.transform();
        _ = self.with_component_mut(|stack: &mut BlendStack| {
            let Some(applied) = &mut stack.applied else { return };
            applied.absorb(transform);
            let base = part_of(&mut applied.base, part);
            let blended = part_of(&mut applied.blended, part);
            let new_base = change(*base);
            let new_blended = change(*blended);
            if !new_blended.is_all_finite() {
                return;
            }
            if new_blended == *blended {
                *base = new_base;
            } else {
                // A caller that has read the vector and changed one axis does not mean to set the other two.
                copy_changes(base, *blended, new_blended, new_base);
            }
            *blended = new_blended;
        });
    }

    /// Gives the node its base transform. Returns false if blends were suspended already.
    #[inline]
    fn suspend_blends(&self) -> bool {
        if self.has_blend_layers() {
            // A model that was posed half way through the switch would take the blended transform for the base.
            self.update_relative_on_demand();
        }
        let flags = self.0.blend_flags.get();
        self.0.blend_flags.set(BlendFlags { is_suspended: true, ..flags });
        if flags.has_layers && !flags.is_suspended {
            self.restore_base_transform();
        }
        !flags.is_suspended
    }

    #[cold]
    fn restore_base_transform(&self) {
        if let Ok(Some(mut applied)) = self.with_component_mut(|stack: &mut BlendStack| stack.applied.take()) {
            applied.absorb(self.transform());
            self.set_transform(applied.base);
        }
    }

    /// Ends a suspension: applies the layers, if there are any.
    fn resume_blends(&self) {
        if !self.has_blend_layers() || !self.edit_blend_layers(BlendLayers::prune) {
            self.0.blend_flags.set(BlendFlags::default());
            return;
        }
        if self.with_store(|store, slot| store.animators.pure.contains(slot)) {
            _ = self.with_component_mut(|stack: &mut BlendStack| stack.list_for_pure_pass(self));
        }
        let base = self.transform();
        let record = |(): &mut ()| {
            let applied = Applied { base, blended: self.transform() };
            _ = self.with_component_mut(|stack: &mut BlendStack| stack.applied = Some(applied));
            self.0.blend_flags.set(BlendFlags { has_layers: true, is_suspended: false });
        };
        try_finally(&mut (), |()| self.apply_blend_layers(usize::MAX), record);
    }

    /// The node's transform with its lowest `count` layers applied. The node keeps the transform that it has.
    fn blended_transform(&self, count: usize) -> Transform {
        let base = self.transform();
        let blend = |(): &mut ()| {
            self.apply_blend_layers(count);
            self.transform()
        };
        try_finally(&mut (), blend, |()| self.set_transform(base))
    }

    /// Each layer is looked up only after the previous one has returned, because a layer may add and drop others.
    fn apply_blend_layers(&self, count: usize) {
        let count = count.min(self.edit_blend_layers(|list| list.layers.len()));
        for index in 0..count {
            if let Some(layer) = self.edit_blend_layers(|list| list.layers.get(index)?.upgrade()) {
                layer.apply(self);
            }
        }
    }

    /// Call this only while blends are suspended. `edit` must run no user code.
    fn edit_blend_layers<R: Default>(&self, edit: impl FnOnce(&mut BlendLayers) -> R) -> R {
        if !self.has_component::<BlendStack>() {
            self.insert_component(BlendStack::default());
        }
        self.0.blend_flags.set(BlendFlags { has_layers: true, is_suspended: true });
        self.with_component_mut(|stack: &mut BlendStack| edit(&mut stack.layers)).unwrap_or_default()
    }
}

impl Graph {
    /// Runs `work` as [`SceneNode::without_blends`] would on each node that has pure animators. Those write to the
    /// arrays directly, many nodes at a time.
    pub(super) fn without_blends_on_pure_nodes<R>(&self, work: impl FnOnce() -> R) -> R {
        let listed_count = self.blended_pure_nodes.borrow().len();
        for index in 0..listed_count {
            let node = self.blended_pure_nodes.borrow().get(index).and_then(WeakNode::upgrade);
            if let Some(node) = node {
                node.update_relative_on_demand();
            }
        }
        // No user code runs during this loop, not even an update on demand, and no node loses its last owner.
        let was_updating = self.is_updating_on_demand.replace(true);
        self.blended_pure_nodes.borrow_mut().retain(|node| {
            let Some(node) = node.upgrade() else { return false };
            _ = node.with_component_mut(|stack: &mut BlendStack| stack.listed_in = Weak::new());
            node.suspend_blends()
        });
        self.is_updating_on_demand.set(was_updating);
        let count = self.blended_pure_nodes.borrow().len();
        let suspended = (0..count).filter_map(|_| self.blended_pure_nodes.borrow_mut().pop_front()?.upgrade());
        let resume = |(): &mut ()| for_each_despite_panics(suspended, |node| node.resume_blends());
        try_finally(&mut (), |()| work(), resume)
    }
}
