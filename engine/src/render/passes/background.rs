//! The background pass: draws skies, and whatever else was given to `DrawContext::draw_first`, under everything else.

use crate::base::Result;
use crate::render::Frame;
use crate::render::encoder::Encoder;

pub(super) fn run(frame: &Frame, encoder: &mut Encoder<'_>) -> Result<()> {
    let Some((context, list)) = frame.camera() else { return Ok(()) };
    for sky in &list.environment_skies {
        encoder.renderer.draw_sky(context.view, sky)?;
    }
    encoder.draw_items(&context, list, &list.background)
}
