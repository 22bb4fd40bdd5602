//! `cc.Mask`. A plain box only clips; any other shape is a stencil child of the node's.

use std::f32::consts::TAU;

use super::{Behaviour, Component};
use crate::base::{Color, Handle, Result, fan};
use crate::scene::{ISceneNode, SceneNode, WeakNode};
use crate::sprite::SpriteFrame;
use crate::video::{Brush, Canvas, Stencil, Vertex2};

#[derive(Default)]
pub(super) struct Mask {
    stencil: Option<WeakNode>,
}

/// Fills its parent's content box.
#[derive(Clone)]
enum Shape {
    Box,
    Ellipse { sides: u16 },
    Picture(Handle<SpriteFrame>),
}

impl Behaviour for Mask {
    fn apply(&mut self, own: &Component, node: &SceneNode) -> Result<()> {
        let saved = own.properties();
        // Early versions misspell it.
        let sides = saved.number_or("segments", saved.number_or("segements", 64.0)?)?.clamp(3.0, 10_000.0) as u16;
        let shape = match (saved.choice("type", 0, &[0, 1, 2])?, saved.optional_asset("spriteFrame")) {
            (1, _) => Shape::Ellipse { sides },
            (2, Some(picture)) => Shape::Picture(picture.frame()?),
            _ => Shape::Box,
        };
        // Creator keeps the texels that reach the threshold, and ours those that pass it.
        let threshold =
            if matches!(shape, Shape::Picture(_)) { saved.number_or("alphaThreshold", 0.1)?.min(0.99) } else { 0.0 };
        let stencil = Stencil { alpha_threshold: threshold, inverted: saved.flag_or("inverted", false)? };
        let is_plain = matches!(shape, Shape::Box) && !stencil.inverted;
        node.set_clips(own.is_enabled() && is_plain);
        self.stencil.take().and_then(|old| old.upgrade()).inspect(SceneNode::remove);
        if own.is_enabled() && !is_plain {
            let child = SceneNode::from(node.add_node(shape));
            child.set_stencil(stencil);
            self.stencil = Some(child.downgrade());
        }
        Ok(())
    }
}

impl ISceneNode for Shape {
    fn paint(&self, node: &SceneNode, canvas: &mut Canvas<'_>) {
        let Some(area) = node.parent().map(|parent| parent.content_box()) else { return };
        // The node's fading is no part of its shape.
        canvas.pen.color = Color::WHITE;
        match self {
            Self::Box => canvas.fill_rect(area, Color::WHITE),
            Self::Ellipse { sides } => {
                let turns = (0..*sides).map(|side| (f32::from(side) / f32::from(*sides) * TAU).sin_cos());
                let corners = turns.map(|(sin, cos)| {
                    Vertex2::colored(area.point_at([0.5 + cos / 2.0, 0.5 + sin / 2.0]), Color::WHITE)
                });
                canvas.draw_triangles(
                    &Brush::default(),
                    &corners.collect::<Vec<_>>(),
                    &fan(0, (*sides).into()).collect::<Vec<_>>(),
                );
            }
            Self::Picture(frame) => {
                let (Some(texture), shape) = (frame.texture(), frame.shape()) else { return };
                let texels = shape.trimmed_box().corners().map(|corner| shape.texel_at(corner));
                let corners = std::array::from_fn(|index| Vertex2::textured(area.corners()[index], texels[index]));
                canvas.draw_quad(&Brush::textured(texture, shape.region()), corners);
            }
        }
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}
