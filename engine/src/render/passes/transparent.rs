//! The transparent pass: draws blended items and the 2D layers that lie in the 3D scene, together from far to near.
//!
//! Transmissive surfaces, such as glass, show a copy of the picture so far. There is one copy, so they are all drawn at
//! the depth of the nearest. Whatever is behind any of them is then in the copy.

use crate::base::Result;
use crate::render::draw_list::DrawItem;
use crate::render::encoder::Encoder;
use crate::render::frame::LayerDraw;
use crate::render::{DrawList, Frame, PassContext};

pub(super) fn run(frame: &Frame, encoder: &mut Encoder<'_>) -> Result<()> {
    let Some((context, list)) = frame.camera() else { return Ok(()) };
    let Some(glass_depth) = list.transmissive.last().map(|nearest| nearest.sort_depth) else {
        return draw_blended(encoder, &context, list, &list.transparent, &frame.layers);
    };
    let (items_behind, items_in_front) = split_at_depth(&list.transparent, glass_depth);
    let is_behind = |layer: &LayerDraw| layer.sort_depth.is_some_and(|depth| depth > glass_depth);
    let (layers_behind, layers_in_front) = frame.layers.split_at(frame.layers.partition_point(is_behind));

    draw_blended(encoder, &context, list, items_behind, layers_behind)?;
    let renderer = encoder.renderer;
    renderer.with_backdrop(context.view.viewport(), list.blurs_transmission(), || {
        encoder.draw_items(&context, list, &list.transmissive)
    })?;
    draw_blended(encoder, &context, list, items_in_front, layers_in_front)
}

fn draw_blended(
    encoder: &mut Encoder<'_>,
    context: &PassContext<'_>,
    list: &DrawList,
    mut items: &[DrawItem],
    layers: &[LayerDraw],
) -> Result<()> {
    for layer in layers {
        let Some(layer_depth) = layer.sort_depth else { continue };
        let (behind, in_front) = split_at_depth(items, layer_depth);
        encoder.draw_items(context, list, behind)?;
        encoder.draw_layer(layer)?;
        items = in_front;
    }
    encoder.draw_items(context, list, items)
}

/// Splits items that are sorted from far to near into those behind `depth` and the rest.
fn split_at_depth(items: &[DrawItem], depth: f32) -> (&[DrawItem], &[DrawItem]) {
    items.split_at(items.partition_point(|item| item.sort_depth > depth))
}
