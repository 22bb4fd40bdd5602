//! The state and the parallax scrolling that the three kinds of layer node share.

use std::rc::Rc;
use std::sync::Arc;

use cgmath::ElementWise;

use super::layer_info::LayerInfo;
use super::map::Map;
use super::map_node::TileMap;
use crate::base::{Mat4, Rect, vec2};
use crate::scene::SceneNode;
use crate::video::Canvas;

/// The fields that tile layers, image layers and object layers have in common.
#[derive(Clone, Debug)]
pub(super) struct LayerBase {
    pub(super) map: Rc<Map>,
    pub(super) info: Arc<LayerInfo>,
    /// The alpha of the layer's tint colour. It is kept apart so that the node's opacity equals the layer's in Tiled.
    pub(super) tint_alpha: f32,
}

impl LayerBase {
    /// Applies the parallax offset and the tint's alpha to `canvas`. Returns the visible part of the layer's space, or
    /// `None` if that has no bound.
    pub(super) fn begin_paint(&self, node: &SceneNode, canvas: &mut Canvas<'_>) -> Option<Rect> {
        let color = canvas.color();
        canvas.set_color(color.with_alpha(color.a * self.tint_alpha));
        let visible = canvas.visible_box()?;
        if self.info.parallax == vec2(1.0, 1.0) || !is_parallax_enabled(node) {
            return Some(visible);
        }
        let view_center = visible.center() + node.position().truncate();
        let shift = (view_center - self.map.parallax_origin).mul_element_wise(vec2(1.0, 1.0) - self.info.parallax);
        canvas.set_transform(canvas.transform() * Mat4::from_translation(shift.extend(0.0)));
        Some(Rect::at(visible.min() - shift, visible.size()))
    }
}

/// Parallax is a setting of the map node. A layer that has been moved out of its map keeps its parallax.
fn is_parallax_enabled(layer: &SceneNode) -> bool {
    let map = layer.parent().and_then(|parent| parent.downcast::<TileMap>());
    map.is_none_or(|map| map.has_parallax())
}
