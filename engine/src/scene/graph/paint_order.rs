//! The painter's order of a 2D layer: flattens the layer's subtree into a list of steps, with a stack and no recursion.
//!
//! The order is cocos2d-x's: a node's children of negative local z, then the node, then its other children.

use smallvec::SmallVec;

use super::bit_set::slots_in;
use super::{NONE, Slot, Store};
use crate::base::Color;
use crate::video::Stencil;

/// The stencil buffer has one bit for each level of nesting.
const MAX_STENCIL_DEPTH: u8 = 8;

/// One thing to do as a layer is painted.
#[derive(Clone, Copy)]
pub(in crate::scene) enum PaintStep {
    /// Paints a node in its cascaded `color`. If the slot's `sequence` has changed since, the node has moved or gone.
    Paint {
        slot: Slot,
        sequence: u64,
        color: Color,
    },
    /// Opens the group of a node that clips or has a stencil child. Global z sorts only within a group.
    BeginGroup(Slot),
    BeginMask(Stencil),
    EndMask(Stencil),
    EndGroup,
}

/// The steps of one layer, and the memory for working them out.
#[derive(Default)]
pub(in crate::scene) struct PaintOrder {
    pub(in crate::scene) steps: Vec<PaintStep>,
    stack: Vec<Task>,
    children: Vec<Slot>,
}

/// Sorts siblings in painter's order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::scene) struct SiblingKey {
    local_z: i32,
    sequence: u64,
}

impl SiblingKey {
    /// Where a parent sorts among its own children: after those of negative z, and before the rest.
    const PARENT: Self = Self { local_z: 0, sequence: 0 };
}

/// What a node hands down to its children.
#[derive(Clone, Copy)]
struct Inherited {
    color: Color,
    stencil_depth: u8,
    camera_group: u8,
    /// A bit for each camera group that is painted.
    culling_mask: u32,
}

enum Task {
    Visit(Slot, Inherited),
    Emit(PaintStep),
}

impl Store {
    /// A key that sorts any nodes of one tree in painter's order, leaving global z aside.
    pub(in crate::scene) fn paint_order_key(&self, slot: Slot) -> Vec<SiblingKey> {
        let mut key = vec![SiblingKey::PARENT];
        key.extend(self.tree.self_and_ancestors(slot).map(|ancestor| self.sibling_key(ancestor)));
        key.reverse();
        key
    }

    /// The visible layers that are not inside another, in painter's order.
    pub(in crate::scene) fn outermost_layers(&self) -> SmallVec<[Slot; 4]> {
        let mut layers = SmallVec::<[Slot; 4]>::new();
        for (index, &word) in self.drawables.layers.words.iter().enumerate() {
            if word != 0 {
                let outermost = word & self.states.visible_in_tree.words[index] & !self.drawables.in_layer.words[index];
                layers.extend(slots_in(index, outermost));
            }
        }
        layers.sort_by_cached_key(|&layer| self.paint_order_key(layer));
        layers
    }

    /// Overwrites `order.steps` with the steps that paint `layer`, for the camera groups in `culling_mask`.
    pub(in crate::scene) fn build_paint_order(&self, layer: Slot, culling_mask: u32, order: &mut PaintOrder) {
        let parent = self.tree.parent(layer);
        let color = self.node_2d(parent).cascade(self.displayed_color(parent));
        let inherited = Inherited { color, stencil_depth: 0, camera_group: self.camera_group_of(layer), culling_mask };
        order.steps.clear();
        order.stack.push(Task::Visit(layer, inherited));
        while let Some(task) = order.stack.pop() {
            match task {
                Task::Emit(step) => order.steps.push(step),
                Task::Visit(slot, inherited) => {
                    let node = self.node_2d(slot);
                    let color = inherited.color * self.tint(slot);
                    let camera_group = if node.camera_group == 0 { inherited.camera_group } else { node.camera_group };
                    let is_painted = node.is_content_visible && inherited.culling_mask & (1 << camera_group) != 0;
                    let paint = PaintStep::Paint { slot, sequence: self.tree.sequence(slot), color };
                    if self.tree.first_child(slot) != NONE || node.clips {
                        let inherited = Inherited { color: node.cascade(color), camera_group, ..inherited };
                        self.push_parent_tasks(slot, is_painted.then_some(paint), inherited, order);
                    } else if is_painted {
                        order.steps.push(paint);
                    }
                }
            }
        }
    }

    /// Pushes the tasks for a node that has children or clips. `paint` is the node's own step, if it has one.
    fn push_parent_tasks(&self, parent: Slot, paint: Option<PaintStep>, inherited: Inherited, order: &mut PaintOrder) {
        let PaintOrder { stack, children, steps: _ } = order;
        children.clear();
        children.extend(self.tree.children(parent).filter(|&child| self.states.visible_in_tree.contains(child)));
        if !children.is_sorted_by_key(|&child| self.sibling_key(child)) {
            children.sort_unstable_by_key(|&child| self.sibling_key(child));
        }
        let stencil_of = |child: &Slot| self.node_2d(*child).stencil;
        let stencil =
            if inherited.stencil_depth < MAX_STENCIL_DEPTH { children.iter().find_map(stencil_of) } else { None };
        let is_group = stencil.is_some() || self.node_2d(parent).clips;

        // The tasks are pushed in the order in which they are to run, and then reversed.
        let first = stack.len();
        if is_group {
            stack.push(Task::Emit(PaintStep::BeginGroup(parent)));
        }
        if let Some(stencil) = stencil {
            // No stencil works inside another's mask, and a mask applies for every camera.
            let for_mask = Inherited { stencil_depth: MAX_STENCIL_DEPTH, culling_mask: u32::MAX, ..inherited };
            let masks = children.iter().filter(|child| stencil_of(child).is_some());
            stack.push(Task::Emit(PaintStep::BeginMask(stencil)));
            stack.extend(masks.map(|&child| Task::Visit(child, for_mask)));
            stack.push(Task::Emit(PaintStep::EndMask(stencil)));
        }
        let for_content =
            Inherited { stencil_depth: inherited.stencil_depth + u8::from(stencil.is_some()), ..inherited };
        let push_content = |stack: &mut Vec<Task>, children: &[Slot]| {
            let content = children.iter().filter(|child| stencil_of(child).is_none());
            stack.extend(content.map(|&child| Task::Visit(child, for_content)));
        };
        let (behind, in_front) = children.split_at(children.partition_point(|&child| self.node_2d(child).local_z < 0));
        push_content(stack, behind);
        if let Some(paint) = paint {
            stack.push(Task::Emit(paint));
        }
        push_content(stack, in_front);
        if is_group {
            stack.push(Task::Emit(PaintStep::EndGroup));
        }
        stack[first..].reverse();
    }

    #[inline]
    fn sibling_key(&self, slot: Slot) -> SiblingKey {
        let node = self.node_2d(slot);
        SiblingKey { local_z: node.local_z, sequence: self.tree.sequence(slot).max(node.reordered) }
    }
}
