//! The store's column of 2D properties, and what follows from them through the tree.

use smallvec::SmallVec;

use super::{NONE, Slot, Store, TransformPart};
use crate::base::{Color, Rect, Vec2, vec2};
use crate::scene::lifecycle::Presence;
use crate::video::{BlendFunc, Stencil};

/// A node's 2D properties. `SceneNode`'s getters and setters of the same names document them.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::scene) struct Node2d {
    pub(in crate::scene) anchor: Vec2,
    pub(in crate::scene) content_size: Vec2,
    pub(in crate::scene) normalized_position: Option<Vec2>,
    pub(in crate::scene) local_z: i32,
    /// The sequence number of the last `reorder`. Among siblings it replaces the node's own, if it is the later one.
    pub(in crate::scene) reordered: u64,
    pub(in crate::scene) global_z: f32,
    pub(in crate::scene) blend: BlendFunc,
    pub(in crate::scene) cascades_tint: bool,
    pub(in crate::scene) cascades_opacity: bool,
    pub(in crate::scene) is_content_visible: bool,
    /// Which bit of a layer camera's culling mask shows the node, below 32. 0 inherits the parent's group.
    pub(in crate::scene) camera_group: u8,
    pub(in crate::scene) clips: bool,
    pub(in crate::scene) stencil: Option<Stencil>,
    pub(in crate::scene) presence: Presence,
}

impl Node2d {
    pub(super) const BLANK: Self = Self {
        anchor: vec2(0.0, 0.0),
        content_size: vec2(0.0, 0.0),
        normalized_position: None,
        local_z: 0,
        reordered: 0,
        global_z: 0.0,
        blend: BlendFunc::NORMAL,
        cascades_tint: false,
        cascades_opacity: false,
        is_content_visible: true,
        camera_group: 0,
        clips: false,
        stencil: None,
        presence: Presence::In,
    };

    #[inline]
    pub(in crate::scene) fn content_box(&self) -> Rect {
        let size = self.content_size;
        Rect::new(0.0 - self.anchor.x * size.x, 0.0 - self.anchor.y * size.y, size.x, size.y)
    }

    /// The colour that the node's children inherit, if the node is displayed in `color`.
    pub(super) fn cascade(&self, color: Color) -> Color {
        let tint = if self.cascades_tint { color } else { Color::WHITE };
        let opacity = if self.cascades_opacity { color.a } else { 1.0 };
        tint.with_alpha(opacity)
    }
}

impl Store {
    #[inline]
    pub(in crate::scene) fn node_2d(&self, slot: Slot) -> &Node2d {
        self.nodes_2d.get(slot).unwrap_or(&Node2d::BLANK)
    }

    /// Applies `edit`, and then moves whichever nodes have a normalised position that the change affects.
    pub(in crate::scene) fn edit_node_2d(&mut self, slot: Slot, edit: impl FnOnce(&mut Node2d)) {
        let before = *self.node_2d(slot);
        let mut after = before;
        edit(&mut after);
        self.nodes_2d.set(slot, after, Node2d::BLANK);
        if before.normalized_position != after.normalized_position {
            self.follow_parent(slot);
        }
        if before.content_box() != after.content_box() {
            let children: Vec<Slot> = self.tree.children(slot).collect();
            for child in children {
                self.follow_parent(child);
            }
        }
    }

    /// Moves a node to its normalised position in its parent's content box, if it has such a position.
    #[inline]
    pub(super) fn follow_parent(&mut self, slot: Slot) {
        if let Some(fractions) = self.node_2d(slot).normalized_position {
            let position = self.node_2d(self.tree.parent(slot)).content_box().point_at(fractions);
            let z = self.transforms.get(slot, TransformPart::Position).z;
            self.transforms.set(&self.tree, slot, TransformPart::Position, position.extend(z));
        }
    }

    /// Sets a node's local z, and has it painted after the siblings that have the same.
    pub(in crate::scene) fn reorder(&mut self, slot: Slot, local_z: i32) {
        self.tree.last_sequence += 1;
        let sequence = self.tree.last_sequence;
        self.edit_node_2d(slot, |node| {
            node.local_z = local_z;
            node.reordered = sequence;
        });
    }

    /// The outermost layer among a node and its ancestors, which is the one that paints it. `NONE` if there is none.
    pub(in crate::scene) fn layer_of(&self, slot: Slot) -> Slot {
        let is_outermost =
            |&slot: &Slot| self.drawables.layers.contains(slot) && !self.drawables.in_layer.contains(slot);
        self.tree.self_and_ancestors(slot).find(is_outermost).unwrap_or(NONE)
    }

    /// A node's tint and opacity, multiplied by all that cascades onto it from its ancestors.
    pub(in crate::scene) fn displayed_color(&self, slot: Slot) -> Color {
        let path: SmallVec<[Slot; 16]> = self.tree.self_and_ancestors(slot).collect();
        let mut color = Color::WHITE;
        for &node in path.iter().rev() {
            color = self.node_2d(self.tree.parent(node)).cascade(color) * self.tint(node);
        }
        color
    }

    /// A node's own camera group, or else that of the nearest ancestor that has one.
    pub(in crate::scene) fn camera_group_of(&self, slot: Slot) -> u8 {
        let mut groups = self.tree.self_and_ancestors(slot).map(|ancestor| self.node_2d(ancestor).camera_group);
        groups.find(|&group| group != 0).unwrap_or(0)
    }
}
