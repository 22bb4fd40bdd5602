//! The cameras of an overlay, each of which shows some groups of its nodes from a place of its own.
//!
//! A camera's lens is what it does to absolute transforms. Nodes are not moved, so only painting and the ways to and
//! from the window know of it.

use std::cell::Cell;
use std::rc::Rc;

use cgmath::{Deg, SquareMatrix};
use wide::f32x4;

use super::{Node, SceneNode, SpriteLayer, WeakNode};
use crate::base::{Affine, Color, Mat4, accept};

/// One pass over an overlay. It is left out once its node has been destroyed.
#[derive(Clone, Debug)]
pub(crate) struct LayerCamera {
    /// What is at this node is in the middle of the picture, and upright if it has its angle.
    pub(crate) node: WeakNode,
    pub(crate) zoom: f32,
    /// A bit for each [group](SceneNode::set_group) that it shows.
    pub(crate) groups: u32,
    /// Fills all that the overlay shows, wherever the layer has been moved.
    pub(crate) background: Option<Color>,
}

/// A layer's part in this. Cloning it allocates nothing.
#[derive(Clone, Debug, Default)]
pub(super) struct Cameras {
    /// Never empty.
    list: Option<Rc<[LayerCamera]>>,
    lens_in_use: Cell<Option<Affine>>,
}

impl PartialEq for LayerCamera {
    fn eq(&self, other: &Self) -> bool {
        (self.zoom, self.groups, self.background) == (other.zoom, other.groups, other.background)
            && self.node.upgrade() == other.node.upgrade()
    }
}

impl LayerCamera {
    /// `None` if its node is gone, or the layer has been scaled to nothing.
    pub(super) fn lens(&self, layer: &Node<SpriteLayer>) -> Option<Mat4> {
        let (node, from_layer) = (self.node.upgrade()?, layer.absolute_transform());
        let to_layer = from_layer.invert()?;
        let position = (to_layer * node.absolute_transform().w).truncate().truncate();
        // Added up, since a matrix cannot tell a turn from a negative scale.
        let lineage = std::iter::successors(Some(node), SceneNode::parent).take_while(|above| above != layer);
        let angle: f32 = lineage.map(|above| above.angle()).sum();
        let within_layer = Mat4::from_translation(layer.shown_points()?.center().extend(0.0))
            * Mat4::from_nonuniform_scale(self.zoom, self.zoom, 1.0)
            * Mat4::from_angle_z(Deg(-angle))
            * Mat4::from_translation(-position.extend(0.0));
        Some(from_layer * within_layer * to_layer)
    }
}

impl Node<SpriteLayer> {
    /// Has an overlay painted once for each of these, in order; with none, once as it lies. A plane ignores them.
    pub(crate) fn set_cameras(&self, cameras: &[LayerCamera]) {
        let is_sound = |camera: &LayerCamera| {
            accept("SpriteLayerNode::set_cameras", &camera.zoom)
                && camera.background.is_none_or(|color| accept("SpriteLayerNode::set_cameras", &color))
        };
        let is_change = self.get_or(false, |layer| layer.cameras.list.as_deref().unwrap_or_default() != cameras);
        if is_change && cameras.iter().all(is_sound) {
            self.set(|layer| layer.cameras.list = (!cameras.is_empty()).then(|| cameras.into()));
        }
    }

    pub(super) fn cameras(&self) -> Option<Rc<[LayerCamera]>> {
        self.get_or(None, |layer| layer.fit.and(layer.cameras.list.clone()))
    }

    /// That of the last camera that sees `node`. `None` if there are cameras and none does.
    pub(super) fn lens_for(&self, node: &SceneNode) -> Option<Mat4> {
        let Some(cameras) = self.cameras() else { return Some(Mat4::identity()) };
        let bit = 1 << node.with_store(|store, slot| store.group_of(slot));
        cameras.iter().rev().filter(|camera| camera.groups & bit != 0).find_map(|camera| camera.lens(self))
    }

    /// That of the camera that is painting, for a node that draws in another space than its own.
    pub(super) fn lens_in_use(&self) -> Option<Affine> {
        self.get_or(None, |layer| layer.cameras.lens_in_use.get())
    }

    pub(super) fn set_lens_in_use(&self, lens: Option<Affine>) {
        self.get_or((), |layer| layer.cameras.lens_in_use.set(lens));
    }
}

impl SceneNode {
    /// Which bit of a camera's `groups` shows it, up to 31. 0 means as its parent, and at the top bit 0.
    pub(crate) fn set_group(&self, group: u8) {
        if u32::from(group) < u32::BITS {
            self.edit_planar(|planar| planar.group = group);
        } else {
            log::warn!("SceneNode::set_group was given {group}, which is above 31; nothing was changed");
        }
    }
}

/// An absolute transform as it is seen through `lens`.
#[inline]
pub(super) fn through(lens: Option<&Affine>, transform: Affine) -> Affine {
    let Some(lens) = lens else { return transform };
    let [along_x, along_y, along_z] = transform.rows;
    let combine = |row: f32x4| {
        let [x, y, z, shift] = row.to_array();
        along_x * x + along_y * y + along_z * z + f32x4::new([0.0, 0.0, 0.0, shift])
    };
    Affine { rows: lens.rows.map(combine) }
}
