//! `cc.Canvas` and `cc.Camera`, which set up the 2D layer that they are in.

use super::Component;
use super::behaviour::{Behaviour, Phase, clone_behaviour};
use super::component_list::ComponentList;
use super::property_reader::PropertyReader;
use crate::base::{Color, Rect, Result};
use crate::creator::Value;
use crate::creator::database::DEFAULT_DESIGN_RESOLUTION;
use crate::scene::{CloneMap, LayerCamera, SceneNode};
use crate::sprite::SpriteLayerNode;
use crate::video::FitPolicy;

/// The bit of a camera's `clearFlags` that clears the colour.
const CLEAR_COLOR: u8 = 1;

/// Gives its layer a design resolution, and keeps its node covering what the layer shows.
#[derive(Clone)]
pub(super) struct Canvas;

#[derive(Clone, Default)]
pub(super) struct Camera {
    /// `None` for a camera that draws into a texture, which is left out.
    view: Option<LayerCamera>,
    /// Cameras draw in the order of their depths.
    depth: f32,
}

/// The rectangle that widgets align with, in the space of `node`. For a layer that is the visible rectangle, or the
/// whole design resolution if edges of that are cut off. For any other node it is the content box.
pub(super) fn alignment_area(node: &SceneNode) -> Rect {
    match node.layer_settings().and_then(|settings| settings.fit?.design()) {
        Some(design) if design.policy == FitPolicy::NoBorder => Rect::at([0.0; 2], design.size),
        _ => visible_area(node),
    }
}

/// What an overlay of any kind shows. For any other node this is the content box.
pub(super) fn visible_area(node: &SceneNode) -> Rect {
    node.overlay_rect().unwrap_or_else(|| node.content_box())
}

impl Behaviour for Canvas {
    fn apply(&mut self, component: &Component, node: &SceneNode, properties: PropertyReader<'_>) -> Result<()> {
        let policy = match (properties.flag_or("fitWidth", false), properties.flag_or("fitHeight", true)) {
            (true, true) => FitPolicy::ShowAll,
            (true, false) => FitPolicy::FixedWidth,
            (false, true) => FitPolicy::FixedHeight,
            (false, false) => FitPolicy::NoBorder,
        };
        let design_resolution = properties.vector_or("designResolution", DEFAULT_DESIGN_RESOLUTION);
        if component.is_enabled()
            && let Some(layer) = scene_layer(node)
        {
            layer.set_design_resolution(design_resolution, policy);
        }
        Ok(())
    }

    fn phase(&self) -> Option<Phase> {
        Some(Phase::Canvas)
    }

    fn on_active_changed(&mut self, _: &Component, node: &SceneNode, is_active: bool) {
        if is_active && let Some(layer) = node.enclosing_layer() {
            node.set_position(alignment_area(&layer).point_at(node.anchor()));
        }
    }

    fn update(&mut self, _: &Component, node: &SceneNode) {
        let Some(layer) = node.enclosing_layer() else { return };
        let area = alignment_area(&layer);
        if area.size() != node.content_size() {
            node.set_content_size(area.size());
            node.set_position(area.point_at(node.anchor()));
        }
    }

    clone_behaviour!();
}

impl Behaviour for Camera {
    fn apply(&mut self, component: &Component, node: &SceneNode, properties: PropertyReader<'_>) -> Result<()> {
        let clears_color = if properties.has("clearFlags") {
            properties.number_or("clearFlags", 0.0) as u8 & CLEAR_COLOR != 0
        } else {
            properties.has("backgroundColor")
        };
        // A mask may be saved as a negative number, and has more bits than an `f32` holds.
        let to_mask = |value: &Value| if let Value::Number(bits) = value { Some(*bits as i64 as u32) } else { None };
        let view = LayerCamera {
            node: node.downgrade(),
            zoom: properties.number_or("zoomRatio", 1.0),
            culling_mask: properties.read("cullingMask", "a number", to_mask).unwrap_or(u32::MAX),
            background: clears_color.then_some(properties.color_or("backgroundColor", Color::BLACK).with_alpha(1.0)),
        };
        let draws_to_window = !properties.has("targetTexture");
        *self = Self { view: draws_to_window.then_some(view), depth: properties.number_or("depth", 0.0) };
        warn_of_unsupported_views(properties);
        // The next frame then calls `on_active_changed`, which passes the new settings to the layer.
        component.is_active.set(false);
        Ok(())
    }

    fn phase(&self) -> Option<Phase> {
        Some(Phase::Camera)
    }

    /// Gives the layer all of its active cameras.
    fn on_active_changed(&mut self, component: &Component, node: &SceneNode, _: bool) {
        let Some(layer) = scene_layer(node) else { return };
        let mut cameras = Vec::new();
        for descendant in layer.descendants() {
            let Some(camera) = descendant.component("cc.Camera") else { continue };
            if !camera.should_be_active(&descendant) {
                continue;
            }
            if std::ptr::eq(&*camera, component) {
                cameras.push(self.clone());
            } else if let Ok(Some(behaviour)) = camera.with_behaviour_as(|behaviour: &mut Self| behaviour.clone()) {
                cameras.push(behaviour);
            }
        }
        cameras.sort_by(|a, b| a.depth.total_cmp(&b.depth));
        let views: Vec<_> = cameras.into_iter().filter_map(|camera| camera.view).collect();
        layer.set_cameras(&views);
    }

    clone_behaviour!();

    fn remap_nodes(&mut self, map: &CloneMap) {
        if let Some(view) = &mut self.view {
            map.remap(&mut view.node);
        }
    }
}

fn warn_of_unsupported_views(camera: PropertyReader<'_>) {
    if camera.has("targetTexture") {
        camera.warn("render textures are not supported, so this camera is left out");
    }
    if !camera.flag_or("ortho", true) || !camera.flag_or("alignWithScreen", true) {
        camera.warn("3D cameras are not supported, so it shows a flat picture at the scale of the Canvas");
    }
    let viewport =
        camera.object("rect").map(|rect| ["x", "y", "width", "height"].map(|name| rect.number_or(name, 0.0)));
    if viewport.is_some_and(|viewport| viewport != [0.0, 0.0, 1.0, 1.0]) {
        camera.warn("viewports are not supported, so it fills the window");
    }
    if !camera.list("targets").is_empty() {
        camera.warn("`targets` is not supported, so it shows every node");
    }
}

/// The layer of `node`, if that layer is the root of a Creator scene. A layer that the program made is left as it is.
fn scene_layer(node: &SceneNode) -> Option<SpriteLayerNode> {
    node.sprite_layer().filter(|layer| layer.has_component::<ComponentList>())
}
