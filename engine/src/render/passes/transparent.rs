//! The transparent pass: draws blended items and the 2D layers that lie in the 3D scene, together from far to near.

use crate::base::Result;
use crate::render::Frame;
use crate::render::encoder::Encoder;

pub(super) fn run(frame: &Frame, encoder: &mut Encoder<'_>) -> Result<()> {
    let Some((context, list)) = frame.camera() else { return Ok(()) };
    let mut remaining = &list.transparent[..];
    for layer in &frame.layers {
        let Some(layer_depth) = layer.sort_depth else { continue };
        let (behind, in_front) = remaining.split_at(remaining.partition_point(|item| item.sort_depth > layer_depth));
        encoder.draw_items(&context, list, behind)?;
        encoder.draw_layer(layer)?;
        remaining = in_front;
    }
    encoder.draw_items(&context, list, remaining)
}
