//! The passes of an HDR camera. Those between `begin` and `finish` draw in linear light. Without HDR these do nothing.

use crate::base::Result;
use crate::render::Frame;
use crate::render::encoder::Encoder;

pub(super) fn begin(frame: &Frame, encoder: &mut Encoder<'_>) -> Result<()> {
    if let Some(hdr) = frame.hdr
        && let Some((context, _)) = frame.camera()
    {
        encoder.hdr = encoder.renderer.begin_hdr(hdr, context.view)?;
    }
    Ok(())
}

/// Darkens the ambient light of the opaque surfaces, before anything is blended over them or seen through glass.
pub(super) fn ambient_occlusion(frame: &Frame, encoder: &mut Encoder<'_>) -> Result<()> {
    if let Some(drawing) = &encoder.hdr
        && let Some((context, _)) = frame.camera()
    {
        drawing.apply_ambient_occlusion(context.view)?;
    }
    Ok(())
}

/// Adds the bloom, exposes and tone maps.
pub(super) fn finish(_: &Frame, encoder: &mut Encoder<'_>) -> Result<()> {
    match encoder.hdr.take() {
        Some(drawing) => drawing.finish(),
        None => Ok(()),
    }
}
