//! `cc.Mask`. A rectangle makes its node clip. Any other shape, and an inverted rectangle, is a stencil child of the
//! node.

use std::f32::consts::TAU;

use super::Component;
use super::behaviour::{Behaviour, clone_behaviour};
use super::property_reader::PropertyReader;
use crate::base::{Color, Handle, Result, triangle_fan};
use crate::creator::AssetType;
use crate::scene::{CloneMap, ISceneNode, SceneNode, WeakNode};
use crate::sprite::SpriteFrame;
use crate::video::{Brush, Canvas, Stencil, Vertex2};

const MIN_SEGMENTS: f32 = 3.0;
const MAX_SEGMENTS: f32 = 10_000.0;

/// Creator keeps the texels that reach the alpha threshold, and a [`Stencil`] keeps those that exceed it. At a
/// threshold of 1 the stencil would keep none.
const MAX_ALPHA_THRESHOLD: f32 = 0.99;

#[derive(Clone, Copy)]
enum MaskType {
    Rectangle,
    Ellipse,
    ImageStencil,
}

#[derive(Clone, Default)]
pub(super) struct Mask {
    /// The stencil child that this component has added.
    stencil: Option<WeakNode>,
}

/// The node kind of a mask's stencil child. The shape fills the content box of that child's parent.
#[derive(Clone)]
enum StencilShape {
    Rectangle,
    Ellipse { segments: u16 },
    Image(Handle<SpriteFrame>),
}

impl Behaviour for Mask {
    fn apply(&mut self, component: &Component, node: &SceneNode, properties: PropertyReader<'_>) -> Result<()> {
        // Early versions misspell `segments`.
        let segments = properties
            .number_or("segments", properties.number_or("segements", 64.0))
            .clamp(MIN_SEGMENTS, MAX_SEGMENTS) as u16;
        let mask_type = properties.choice("type", 0, &[MaskType::Rectangle, MaskType::Ellipse, MaskType::ImageStencil]);
        let shape = match (mask_type, properties.asset("spriteFrame", &[AssetType::SpriteFrame])) {
            (MaskType::Ellipse, _) => StencilShape::Ellipse { segments },
            (MaskType::ImageStencil, Some(frame)) => StencilShape::Image(frame.frame()?),
            _ => StencilShape::Rectangle,
        };
        let threshold = if matches!(shape, StencilShape::Image(_)) {
            properties.number_or("alphaThreshold", 0.1).min(MAX_ALPHA_THRESHOLD)
        } else {
            0.0
        };
        let stencil = Stencil { alpha_threshold: threshold, inverted: properties.flag_or("inverted", false) };
        let only_clips = matches!(shape, StencilShape::Rectangle) && !stencil.inverted;
        node.set_clips(component.is_enabled() && only_clips);
        if let Some(old_child) = self.stencil.take().and_then(|child| child.upgrade()) {
            old_child.remove();
        }
        if component.is_enabled() && !only_clips {
            let child = SceneNode::from(node.add_node(shape));
            child.set_stencil(stencil);
            self.stencil = Some(child.downgrade());
        }
        Ok(())
    }

    clone_behaviour!();

    fn remap_nodes(&mut self, map: &CloneMap) {
        map.remap(&mut self.stencil);
    }
}

impl ISceneNode for StencilShape {
    fn paint(&self, node: &SceneNode, canvas: &mut Canvas<'_>) {
        let Some(area) = node.parent().map(|parent| parent.content_box()) else { return };
        // The node's tint and opacity must not change the stencil's shape.
        canvas.set_color(Color::WHITE);
        match self {
            Self::Rectangle => canvas.fill_rect(area, Color::WHITE),
            Self::Ellipse { segments } => {
                let directions =
                    (0..*segments).map(|segment| (f32::from(segment) / f32::from(*segments) * TAU).sin_cos());
                let corners = directions.map(|(sin, cos)| {
                    Vertex2::colored(area.point_at([0.5 + cos / 2.0, 0.5 + sin / 2.0]), Color::WHITE)
                });
                canvas.draw_triangles(
                    &Brush::default(),
                    &corners.collect::<Vec<_>>(),
                    &triangle_fan(0, (*segments).into()).collect::<Vec<_>>(),
                );
            }
            Self::Image(frame) => {
                let Some(texture) = frame.texture() else { return };
                let shape = frame.shape();
                let texels = shape.trimmed_box().corners().map(|corner| shape.texel_at(corner));
                let corners = std::array::from_fn(|index| Vertex2::textured(area.corners()[index], texels[index]));
                canvas.draw_quad(&Brush::textured(texture, shape.region()), corners);
            }
        }
    }

    fn outlives_device(&mut self) -> bool {
        true
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}
