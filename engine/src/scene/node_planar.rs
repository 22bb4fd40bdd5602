//! A node's settings for 2D.

use super::SceneNode;
use super::graph::{Planar, Slant};
use crate::base::{Color, IntoVec2, Rect, Vec2, accept};
use crate::video::{BlendFunc, Stencil};

/// These matter to the descendants of a [`SpriteLayer`](super::SpriteLayer). The origin of a node's own space is at its
/// anchor: that is what its position places, what it turns and scales about, and where its children are measured from.
impl SceneNode {
    /// Which point of its content is its origin, in fractions from the bottom left corner.
    #[doc(alias = "getAnchorPoint")]
    pub fn anchor(&self) -> Vec2 {
        self.planar().anchor
    }

    /// Shifts its content, but not its children. Sprites and labels start at (0.5, 0.5), and others at (0, 0).
    #[doc(alias = "setAnchorPoint")]
    pub fn set_anchor(&self, anchor: impl IntoVec2) {
        let anchor = anchor.into_vec2();
        if accept("SceneNode::set_anchor", &anchor) {
            self.edit_planar(|planar| planar.anchor = anchor);
        }
    }

    /// The width and height of its content, before scaling.
    pub fn content_size(&self) -> Vec2 {
        self.planar().content_size
    }

    /// Resizes its content, but not its children. A sprite's picture is stretched to fit.
    pub fn set_content_size(&self, size: impl IntoVec2) {
        let size = size.into_vec2();
        if accept("SceneNode::set_content_size", &size) {
            self.edit_planar(|planar| planar.content_size = size);
        }
    }

    /// Its content in its own space.
    pub fn content_box(&self) -> Rect {
        self.planar().content_box()
    }

    /// The upright box around its content, without its children, in its parent's space.
    #[doc(alias = "getBoundingBox")]
    pub fn box_in_parent(&self) -> Rect {
        let to_parent = self.with_store(|store, slot| store.transforms.relative_affine(slot));
        Rect::around(self.content_box().corners().map(|corner| to_parent.apply(corner.extend(0.0)).truncate()))
            .unwrap_or_default()
    }

    /// Its rotation about Z in degrees, anticlockwise.
    pub fn angle(&self) -> f32 {
        self.rotation().z
    }

    /// Turns it about Z, anticlockwise. cocos2d-x's `setRotation` turns the other way.
    pub fn set_angle(&self, degrees: f32) {
        self.set_rotation(self.rotation().truncate().extend(degrees));
    }

    /// Its skew in degrees.
    pub fn skew(&self) -> Vec2 {
        self.slant().skew
    }

    /// Shears it and its children before they are scaled: x leans what is above the anchor to the right, and y lifts
    /// what is to the right of it.
    #[doc(alias = "setSkewX", alias = "setSkewY")]
    pub fn set_skew(&self, degrees: impl IntoVec2) {
        self.set_slant(Slant { skew: degrees.into_vec2(), ..self.slant() });
    }

    /// How far its x and y axes are turned by themselves, in degrees.
    pub fn axis_angles(&self) -> Vec2 {
        self.slant().axis_angles
    }

    /// Turns its x and y axes apart, anticlockwise, after scaling. This is how Flash skews.
    #[doc(alias = "setRotationSkewX", alias = "setRotationSkewY")]
    pub fn set_axis_angles(&self, degrees: impl IntoVec2) {
        self.set_slant(Slant { axis_angles: degrees.into_vec2(), ..self.slant() });
    }

    /// Its place in its parent's content, if it has been pinned there.
    pub fn normalized_position(&self) -> Option<Vec2> {
        self.planar().normalized_position
    }

    /// Pins it to these fractions of its parent's content box, so that it moves when that changes. An overlay's content
    /// box is all that is visible, so (1, 1) there is the top right corner of a window of any shape.
    #[doc(alias = "setPositionNormalized")]
    pub fn set_normalized_position(&self, fractions: impl IntoVec2) {
        let fractions = fractions.into_vec2();
        if accept("SceneNode::set_normalized_position", &fractions) {
            self.edit_planar(|planar| planar.normalized_position = Some(fractions));
        }
    }

    /// Leaves it where it is, whatever becomes of its parent's content.
    pub fn clear_normalized_position(&self) {
        self.edit_planar(|planar| planar.normalized_position = None);
    }

    /// Its place among its siblings; 0 unless set.
    #[doc(alias = "getLocalZOrder")]
    pub fn local_z(&self) -> i32 {
        self.planar().local_z
    }

    /// Siblings are painted by rising local z, and those below 0 before their parent. If `z` is a change, it goes
    /// after the siblings that already have it.
    #[doc(alias = "setLocalZOrder")]
    pub fn set_local_z(&self, z: i32) {
        if z != self.local_z() {
            self.reorder(z);
        }
    }

    /// As [`set_local_z`](Self::set_local_z), but it goes after its equals even if `z` is no change.
    #[doc(alias = "reorderChild")]
    pub fn reorder(&self, z: i32) {
        self.with_store(|store, slot| store.reorder(slot, z));
    }

    /// Its place in the whole layer; 0 unless set.
    #[doc(alias = "getGlobalZOrder")]
    pub fn global_z(&self) -> f32 {
        self.planar().global_z
    }

    /// A layer is drawn by rising global z, and only then in the tree's order. Children do not inherit it. Under a
    /// node that clips, it only orders what that node clips.
    #[doc(alias = "setGlobalZOrder")]
    pub fn set_global_z(&self, z: f32) {
        if accept("SceneNode::set_global_z", &z) {
            // Adding zero turns -0, which would sort first, into 0.
            self.edit_planar(|planar| planar.global_z = z + 0.0);
        }
    }

    /// How it is combined with what is behind it.
    pub fn blend_func(&self) -> BlendFunc {
        self.planar().blend
    }

    /// Changes how it, but not its children, is combined with what is behind it.
    pub fn set_blend_func(&self, blend: BlendFunc) {
        self.edit_planar(|planar| planar.blend = blend);
    }

    /// Whether its children inherit its tint.
    pub fn cascades_tint(&self) -> bool {
        self.planar().cascades_tint
    }

    /// Has its children's tints multiplied by the one that it is shown in. Off unless set.
    #[doc(alias = "setCascadeColorEnabled")]
    pub fn set_cascades_tint(&self, cascades: bool) {
        self.edit_planar(|planar| planar.cascades_tint = cascades);
    }

    /// Whether its children inherit its opacity.
    pub fn cascades_opacity(&self) -> bool {
        self.planar().cascades_opacity
    }

    /// Has its children's opacities multiplied by the one that it is shown at. Off unless set.
    #[doc(alias = "setCascadeOpacityEnabled")]
    pub fn set_cascades_opacity(&self, cascades: bool) {
        self.edit_planar(|planar| planar.cascades_opacity = cascades);
    }

    /// Its tint and, as alpha, its opacity, with all that cascades onto them.
    #[doc(alias = "getDisplayedColor", alias = "getDisplayedOpacity")]
    pub fn displayed_color(&self) -> Color {
        self.with_store(|store, slot| store.displayed_color(slot))
    }

    /// Whether its own content is painted, if the node is shown; true unless set.
    pub fn is_content_visible(&self) -> bool {
        self.planar().is_content_visible
    }

    /// Leaves its own content out of its layer, or puts it back. Its children are painted, and clipped, as before.
    pub fn set_content_visible(&self, is_visible: bool) {
        self.edit_planar(|planar| planar.is_content_visible = is_visible);
    }

    /// Whether it clips to its content box.
    pub fn clips(&self) -> bool {
        self.planar().clips
    }

    /// Has it and its descendants drawn only inside its content box, at any angle. This does not break a batch.
    #[doc(alias = "ClippingRectangleNode")]
    pub fn set_clips(&self, clips: bool) {
        self.edit_planar(|planar| planar.clips = clips);
    }

    /// Its settings as a stencil, if it is one.
    pub fn stencil(&self) -> Option<Stencil> {
        self.planar().stencil
    }

    /// Makes it a stencil, or with `None` an ordinary node again. A stencil is not drawn; its parent and its siblings
    /// are drawn only where it and its descendants would be. Stencils work to a depth of eight.
    #[doc(alias = "ClippingNode")]
    pub fn set_stencil(&self, stencil: impl Into<Option<Stencil>>) {
        let stencil = stencil.into();
        if stencil.is_none_or(|stencil| accept("SceneNode::set_stencil", &stencil.alpha_threshold)) {
            self.edit_planar(|planar| planar.stencil = stencil);
        }
    }

    /// The first of its own children that has this id, which is cocos2d-x's tag.
    #[doc(alias = "getChildByTag", alias = "setTag")]
    pub fn child_by_id(&self, id: i32) -> Option<SceneNode> {
        self.with_store(|store, slot| store.child(store.tree.children(slot).find(|&child| store.id(child) == id)?))
    }

    pub(super) fn planar(&self) -> Planar {
        self.with_store(|store, slot| *store.planar(slot))
    }

    pub(super) fn edit_planar(&self, edit: impl FnOnce(&mut Planar)) {
        self.with_store(|store, slot| store.edit_planar(slot, edit));
    }

    fn slant(&self) -> Slant {
        self.with_store(|store, slot| store.transforms.slant(slot))
    }

    fn set_slant(&self, slant: Slant) {
        if [slant.skew, slant.axis_angles].iter().all(|degrees| accept("SceneNode::set_skew", degrees)) {
            self.with_store(|store, slot| store.transforms.set_slant(&store.tree, slot, slant));
        }
    }
}
