//! `cc.Canvas` and `cc.Camera`, which set up the layer that they are in.

use super::stage::{self, Phase};
use super::{Behaviour, Component};
use crate::base::{Color, Rect, Result};
use crate::creator::Value;
use crate::creator::database::DEFAULT_DESIGN;
use crate::scene::{LayerCamera, SceneNode, SpriteLayer};
use crate::video::FitPolicy;

const CLEARS_COLOR: u8 = 1;

pub(super) struct Canvas;

#[derive(Default)]
pub(super) struct Camera(Option<LayerCamera>);

/// What widgets line up with, in the node's own space. For a layer that is what is visible, or all of its design
/// resolution if edges of that are cut off.
pub(super) fn area_of(node: &SceneNode) -> Rect {
    let layer = node.downcast::<SpriteLayer>();
    match layer.as_ref().and_then(|layer| layer.settings().fit?.design()) {
        Some((design, FitPolicy::NoBorder)) => Rect::at([0.0; 2], design),
        _ => layer.map_or_else(|| node.content_box(), |layer| layer.visible_rect()),
    }
}

impl Behaviour for Canvas {
    fn apply(&mut self, own: &Component, node: &SceneNode) -> Result<()> {
        let saved = own.properties();
        let policy = match (saved.flag_or("fitWidth", false)?, saved.flag_or("fitHeight", true)?) {
            (true, true) => FitPolicy::ShowAll,
            (true, false) => FitPolicy::FixedWidth,
            (false, true) => FitPolicy::FixedHeight,
            (false, false) => FitPolicy::NoBorder,
        };
        let design = saved.vector_or("designResolution", DEFAULT_DESIGN)?;
        scene_layer(node).filter(|_| own.is_enabled()).inspect(|layer| layer.set_design_resolution(design, policy));
        Ok(())
    }

    fn phase(&self) -> Option<Phase> {
        Some(Phase::Canvas)
    }

    fn update(&mut self, _: &Component, node: &SceneNode) {
        let area = node.sprite_layer().map(|layer| area_of(&layer)).filter(|area| area.size() != node.content_size());
        area.inspect(|area| {
            node.set_content_size(area.size());
            node.set_position(area.point_at(node.anchor()));
        });
    }

    fn switch(&mut self, _: &Component, node: &SceneNode, is_on: bool) {
        node.sprite_layer()
            .filter(|_| is_on)
            .inspect(|layer| node.set_position(area_of(layer).point_at(node.anchor())));
    }
}

impl Behaviour for Camera {
    fn apply(&mut self, own: &Component, node: &SceneNode) -> Result<()> {
        let saved = own.properties();
        let clears = !saved.has("clearFlags") && saved.has("backgroundColor")
            || saved.number_or("clearFlags", 0.0)? as u8 & CLEARS_COLOR != 0;
        self.0 = Some(LayerCamera {
            node: node.downgrade(),
            zoom: saved.number_or("zoomRatio", 1.0)?,
            groups: if let Value::Number(bits) = saved.get("cullingMask") { *bits as i64 as u32 } else { u32::MAX },
            background: Some(saved.color_or("backgroundColor", Color::BLACK)?.with_alpha(1.0)).filter(|_| clears),
        });
        saved.number_or("depth", 0.0)?;
        own.is_on.set(false);
        Ok(())
    }

    fn phase(&self) -> Option<Phase> {
        Some(Phase::Camera)
    }

    /// Gives its layer all the cameras that are on. One that draws into a texture is left out.
    fn switch(&mut self, own: &Component, node: &SceneNode, _: bool) {
        let Some(layer) = scene_layer(node) else { return };
        let others = layer.descendants().into_iter().filter_map(|node| Some((node.component("cc.Camera")?, node)));
        let on = others.filter(|(camera, node)| camera.should_be_on(node) && !camera.properties().has("targetTexture"));
        let mut cameras: Vec<_> = on
            .filter_map(|(camera, _)| {
                let view = if std::ptr::eq(&*camera, own) {
                    self.0.clone()
                } else {
                    camera.with(|it: &mut Self| it.0.clone())?.ok()?
                };
                Some((camera.properties().number("depth").unwrap_or_default(), view?))
            })
            .collect();
        cameras.sort_by(|a, b| a.0.total_cmp(&b.0));
        layer.set_cameras(&cameras.into_iter().map(|camera| camera.1).collect::<Vec<_>>());
    }
}

/// Only a layer that was made for a scene is set up by it.
fn scene_layer(node: &SceneNode) -> Option<crate::sprite::SpriteLayerNode> {
    node.sprite_layer().filter(|layer| stage::components_of(layer).is_some())
}
