//! A node's 2D properties: anchor, content size, skew, paint order, colour cascading and clipping.

use super::SceneNode;
use super::graph::{Node2d, Shear};
use crate::base::{Color, IntoVec2, Rect, Vec2, check_finite};
use crate::video::{BlendFunc, Stencil};

/// These properties matter to the descendants of a 2D layer, such as a [`SpriteLayer`](super::SpriteLayer).
///
/// The origin of a node's own space is at its anchor. The node's position places that point, the node rotates and
/// scales about it, and the positions of its children are measured from it.
impl SceneNode {
    /// The point of the node's content that is its origin, in fractions from the bottom left corner.
    #[doc(alias = "getAnchorPoint")]
    pub fn anchor(&self) -> Vec2 {
        self.node_2d().anchor
    }

    /// Sets the anchor, which shifts the node's content but not its children. Sprites and labels start at (0.5, 0.5),
    /// and other nodes at (0, 0).
    #[doc(alias = "setAnchorPoint")]
    pub fn set_anchor(&self, anchor: impl IntoVec2) {
        let anchor = anchor.into_vec2();
        if check_finite("SceneNode::set_anchor", &anchor) {
            self.edit_node_2d(|node| node.anchor = anchor);
        }
    }

    /// The width and height of the node's content, before scaling.
    pub fn content_size(&self) -> Vec2 {
        self.node_2d().content_size
    }

    /// Resizes the node's content, but not its children. A sprite is stretched to fit.
    pub fn set_content_size(&self, size: impl IntoVec2) {
        let size = size.into_vec2();
        if check_finite("SceneNode::set_content_size", &size) {
            self.edit_node_2d(|node| node.content_size = size);
        }
    }

    /// The rectangle of the node's content, in the node's own space.
    pub fn content_box(&self) -> Rect {
        self.node_2d().content_box()
    }

    /// The axis-aligned box around the node's content, without its children, in its parent's space.
    #[doc(alias = "getBoundingBox")]
    pub fn box_in_parent(&self) -> Rect {
        self.update_relative_on_demand();
        let to_parent = self.with_store(|store, slot| store.transforms.relative_affine(slot));
        Rect::around(self.content_box().corners().map(|corner| to_parent.apply(corner.extend(0.0)).truncate()))
            .unwrap_or_default()
    }

    /// The node's rotation about Z, in degrees anticlockwise.
    pub fn angle(&self) -> f32 {
        self.rotation().z
    }

    /// Sets the node's rotation about Z, in degrees anticlockwise. cocos2d-x's `setRotation` turns the other way.
    pub fn set_angle(&self, degrees: f32) {
        self.set_rotation(self.rotation().truncate().extend(degrees));
    }

    /// The node's skew, in degrees.
    pub fn skew(&self) -> Vec2 {
        self.shear().skew
    }

    /// Shears the node and its children, before they are scaled. A positive x leans what is above the anchor to the
    /// right. A positive y lifts what is to the right of the anchor.
    #[doc(alias = "setSkewX", alias = "setSkewY")]
    pub fn set_skew(&self, degrees: impl IntoVec2) {
        self.set_shear(Shear { skew: degrees.into_vec2(), ..self.shear() });
    }

    /// The separate rotations of the node's x and y axes, in degrees.
    pub fn axis_angles(&self) -> Vec2 {
        self.shear().axis_angles
    }

    /// Rotates the node's x and y axes separately, anticlockwise, after scaling. This is how Flash skews.
    #[doc(alias = "setRotationSkewX", alias = "setRotationSkewY")]
    pub fn set_axis_angles(&self, degrees: impl IntoVec2) {
        self.set_shear(Shear { axis_angles: degrees.into_vec2(), ..self.shear() });
    }

    /// The node's position as fractions of its parent's content box, if it has been pinned there.
    pub fn normalized_position(&self) -> Option<Vec2> {
        self.node_2d().normalized_position
    }

    /// Pins the node to these fractions of its parent's content box, so that the node moves when that box changes. An
    /// overlay's content box is all that it shows, so there (1, 1) is the top right corner of a window of any shape.
    #[doc(alias = "setPositionNormalized")]
    pub fn set_normalized_position(&self, fractions: impl IntoVec2) {
        let fractions = fractions.into_vec2();
        if check_finite("SceneNode::set_normalized_position", &fractions) {
            self.edit_node_2d(|node| node.normalized_position = Some(fractions));
        }
    }

    /// Unpins the node, which then stays where it is when its parent's content box changes.
    pub fn clear_normalized_position(&self) {
        self.edit_node_2d(|node| node.normalized_position = None);
    }

    /// The node's paint order among its siblings; 0 unless set.
    #[doc(alias = "getLocalZOrder")]
    pub fn local_z(&self) -> i32 {
        self.node_2d().local_z
    }

    /// Sets the node's paint order among its siblings. They are painted by rising local z, and those below 0 before
    /// their parent. If `z` is a change, the node goes after the siblings that already have that z.
    #[doc(alias = "setLocalZOrder")]
    pub fn set_local_z(&self, z: i32) {
        if z != self.local_z() {
            self.reorder(z);
        }
    }

    /// As [`set_local_z`](Self::set_local_z), but the node goes after the siblings of equal z even if `z` is no change.
    #[doc(alias = "reorderChild")]
    pub fn reorder(&self, z: i32) {
        self.with_store(|store, slot| store.reorder(slot, z));
    }

    /// The node's paint order in its whole layer; 0 unless set.
    #[doc(alias = "getGlobalZOrder")]
    pub fn global_z(&self) -> f32 {
        self.node_2d().global_z
    }

    /// Sets the node's paint order in its whole layer. A layer is drawn by rising global z, and only then in tree
    /// order. Children do not inherit global z. Under a node that clips, it orders only what that node clips.
    #[doc(alias = "setGlobalZOrder")]
    pub fn set_global_z(&self, z: f32) {
        if check_finite("SceneNode::set_global_z", &z) {
            // Adding zero turns -0, which would sort first, into 0.
            self.edit_node_2d(|node| node.global_z = z + 0.0);
        }
    }

    /// How the node is blended with what is behind it.
    pub fn blend_func(&self) -> BlendFunc {
        self.node_2d().blend
    }

    /// Sets how the node, but not its children, is blended with what is behind it.
    pub fn set_blend_func(&self, blend: BlendFunc) {
        self.edit_node_2d(|node| node.blend = blend);
    }

    /// Whether the node's children inherit its tint.
    pub fn cascades_tint(&self) -> bool {
        self.node_2d().cascades_tint
    }

    /// Has the children's tints multiplied by the node's displayed tint. Off unless set.
    #[doc(alias = "setCascadeColorEnabled")]
    pub fn set_cascades_tint(&self, cascades: bool) {
        self.edit_node_2d(|node| node.cascades_tint = cascades);
    }

    /// Whether the node's children inherit its opacity.
    pub fn cascades_opacity(&self) -> bool {
        self.node_2d().cascades_opacity
    }

    /// Has the children's opacities multiplied by the node's displayed opacity. Off unless set.
    #[doc(alias = "setCascadeOpacityEnabled")]
    pub fn set_cascades_opacity(&self, cascades: bool) {
        self.edit_node_2d(|node| node.cascades_opacity = cascades);
    }

    /// The node's tint and, as alpha, its opacity, multiplied by all that cascades from its ancestors.
    #[doc(alias = "getDisplayedColor", alias = "getDisplayedOpacity")]
    pub fn displayed_color(&self) -> Color {
        self.with_store(|store, slot| store.displayed_color(slot))
    }

    /// Whether the node's own content is painted while the node is visible; true unless set.
    pub fn is_content_visible(&self) -> bool {
        self.node_2d().is_content_visible
    }

    /// Hides or shows only the node's own content. Its children are still painted, and still clipped.
    pub fn set_content_visible(&self, is_visible: bool) {
        self.edit_node_2d(|node| node.is_content_visible = is_visible);
    }

    /// Whether the node clips to its content box.
    pub fn clips(&self) -> bool {
        self.node_2d().clips
    }

    /// Clips the node and its descendants to its content box, at any angle. Clipping does not break a batch.
    #[doc(alias = "ClippingRectangleNode")]
    pub fn set_clips(&self, clips: bool) {
        self.edit_node_2d(|node| node.clips = clips);
    }

    /// The node's stencil settings, if it is a stencil.
    pub fn stencil(&self) -> Option<Stencil> {
        self.node_2d().stencil
    }

    /// Makes the node a stencil, or with `None` an ordinary node again. A stencil is not drawn. Its parent and its
    /// siblings are drawn only where the stencil and its descendants would be. Stencils nest to a depth of eight.
    #[doc(alias = "ClippingNode")]
    pub fn set_stencil(&self, stencil: impl Into<Option<Stencil>>) {
        let stencil = stencil.into();
        if stencil.is_none_or(|stencil| check_finite("SceneNode::set_stencil", &stencil.alpha_threshold)) {
            self.edit_node_2d(|node| node.stencil = stencil);
        }
    }

    /// The first direct child that has this id, which is cocos2d-x's tag.
    #[doc(alias = "getChildByTag", alias = "setTag")]
    pub fn child_by_id(&self, id: i32) -> Option<SceneNode> {
        self.with_store(|store, slot| store.node(store.tree.children(slot).find(|&child| store.id(child) == id)?))
    }

    pub(super) fn node_2d(&self) -> Node2d {
        self.with_store(|store, slot| *store.node_2d(slot))
    }

    pub(super) fn edit_node_2d(&self, edit: impl FnOnce(&mut Node2d)) {
        self.with_store(|store, slot| store.edit_node_2d(slot, edit));
    }

    fn shear(&self) -> Shear {
        self.with_store(|store, slot| store.transforms.shear(slot))
    }

    fn set_shear(&self, shear: Shear) {
        if [shear.skew, shear.axis_angles].iter().all(|degrees| check_finite("SceneNode::set_skew", degrees)) {
            self.with_store(|store, slot| store.transforms.set_shear(&store.tree, slot, shear));
        }
    }
}
