//! The 2D cameras of an overlay, as Cocos Creator has them. Each shows some groups of the overlay's nodes.
//!
//! A camera's view transform is applied on top of absolute transforms. No node is moved, so only painting and the
//! conversions to and from the window know of it.

use cgmath::{Deg, SquareMatrix};
use wide::f32x4;

use super::{SceneNode, WeakNode};
use crate::base::{Affine, Color, Mat4, check_finite};

/// One painting of an overlay, for [`LayerSettings::with_cameras`](super::LayerSettings::with_cameras). The camera is
/// skipped once its node has been destroyed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LayerCamera {
    /// The view is centred on this node, and rotates with it.
    pub node: WeakNode,
    /// How many times larger the camera shows everything.
    pub zoom: f32,
    /// A bit for each [group](SceneNode::set_camera_group) that the camera shows.
    pub culling_mask: u32,
    /// A colour that fills the whole overlay first, wherever the layer has been moved.
    pub background: Option<Color>,
}

impl PartialEq for LayerCamera {
    fn eq(&self, other: &Self) -> bool {
        let Self { node, zoom, culling_mask, background } = self;
        *zoom == other.zoom
            && *culling_mask == other.culling_mask
            && *background == other.background
            && node.upgrade() == other.node.upgrade()
    }
}

impl LayerCamera {
    /// A camera on `node` that shows every group, with a zoom of 1 and no background.
    pub fn new(node: &SceneNode) -> Self {
        Self { node: node.downgrade(), zoom: 1.0, culling_mask: u32::MAX, background: None }
    }

    /// Whether the camera's numbers are finite. Logs a warning if not.
    pub(super) fn check_finite(&self) -> bool {
        const SETTER: &str = "LayerSettings::with_cameras";
        check_finite(SETTER, &self.zoom) && self.background.is_none_or(|color| check_finite(SETTER, &color))
    }

    /// The matrix that the camera applies to absolute transforms. `None` if its node is gone, or `layer` has been
    /// scaled to nothing.
    pub(super) fn view_transform(&self, layer: &SceneNode) -> Option<Mat4> {
        let node = self.node.upgrade()?;
        let from_layer = layer.absolute_transform();
        let to_layer = from_layer.invert()?;
        let position = (to_layer * node.absolute_transform().w).truncate().truncate();
        // The angles are summed, because a matrix cannot tell a half turn from a negative scale.
        let below_layer = std::iter::successors(Some(node), SceneNode::parent).take_while(|ancestor| ancestor != layer);
        let angle: f32 = below_layer.map(|ancestor| ancestor.angle()).sum();
        let within_layer = Mat4::from_translation(layer.overlay_rect()?.center().extend(0.0))
            * Mat4::from_nonuniform_scale(self.zoom, self.zoom, 1.0)
            * Mat4::from_angle_z(Deg(-angle))
            * Mat4::from_translation(-position.extend(0.0));
        Some(from_layer * within_layer * to_layer)
    }

    /// The view transform of the last of `cameras` that shows `node`, which is the one drawn on top.
    pub(super) fn view_transform_for(cameras: &[Self], layer: &SceneNode, node: &SceneNode) -> Option<Mat4> {
        let bit = 1 << node.with_store(|store, slot| store.camera_group_of(slot));
        cameras
            .iter()
            .rev()
            .filter(|camera| camera.culling_mask & bit != 0)
            .find_map(|camera| camera.view_transform(layer))
    }
}

impl SceneNode {
    /// Sets which bit of a [`LayerCamera::culling_mask`] shows this node, up to 31. Nodes start in group 0, which
    /// inherits the parent's group.
    #[doc(alias = "groupIndex")]
    pub fn set_camera_group(&self, group: u8) {
        if u32::from(group) < u32::BITS {
            self.edit_node_2d(|node| node.camera_group = group);
        } else {
            log::warn!("SceneNode::set_camera_group was given {group}, which is above 31; nothing was changed");
        }
    }
}

/// The product `view_transform * transform`, or `transform` if there is no camera.
#[inline]
pub(super) fn apply_view_transform(view_transform: Option<&Affine>, transform: Affine) -> Affine {
    let Some(view_transform) = view_transform else { return transform };
    let [row_x, row_y, row_z] = transform.rows;
    let product_row = |row: f32x4| {
        let [x, y, z, translation] = row.to_array();
        row_x * x + row_y * y + row_z * z + f32x4::new([0.0, 0.0, 0.0, translation])
    };
    Affine { rows: view_transform.rows.map(product_row) }
}
