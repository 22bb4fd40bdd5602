//! The opaque pass, in two halves, because only the second may run shader callbacks.

use crate::base::Result;
use crate::render::Frame;
use crate::render::encoder::Encoder;

/// Draws the mesh nodes that the scene batched, straight from the scene's arrays.
pub(super) fn run_scene_batches(frame: &Frame, encoder: &mut Encoder<'_>) -> Result<()> {
    let Some((context, list)) = frame.camera() else { return Ok(()) };
    encoder.draw_scene_batches(&context, list)
}

/// Draws the opaque items: what nodes drew in `render`, and the meshes that have a custom shader.
pub(super) fn run_items(frame: &Frame, encoder: &mut Encoder<'_>) -> Result<()> {
    let Some((context, list)) = frame.camera() else { return Ok(()) };
    encoder.draw_items(&context, list, &list.opaque)
}
