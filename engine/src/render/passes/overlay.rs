//! The overlay pass: draws the screen-space 2D layers over the 3D scene, in tree order. It needs no camera.

use crate::base::Result;
use crate::render::Frame;
use crate::render::encoder::Encoder;

pub(super) fn run(frame: &Frame, encoder: &mut Encoder<'_>) -> Result<()> {
    for layer in &frame.layers {
        if layer.sort_depth.is_none() {
            encoder.draw_layer(layer)?;
        }
    }
    Ok(())
}
