//! The debug line pass: draws the queued lines, after the opaque geometry that hides them and before what is blended.

use crate::base::Result;
use crate::render::Frame;
use crate::render::encoder::Encoder;

pub(super) fn run(frame: &Frame, encoder: &mut Encoder<'_>) -> Result<()> {
    let Some(camera) = frame.views.get(Frame::CAMERA) else { return Ok(()) };
    encoder.renderer.draw_lines(&camera.view)
}
