//! The shadow pass: draws the depth of each shadow view's opaque geometry into its tile of the shadow atlas.

use crate::base::{Color, Result};
use crate::graphics::Fog;
use crate::render::encoder::Encoder;
use crate::render::{Frame, PassContext, PassTarget};

pub(super) fn run(frame: &Frame, encoder: &mut Encoder<'_>) -> Result<()> {
    let Some(atlas_size) = frame.shadows.atlas_size else { return Ok(()) };
    encoder.renderer.begin_shadow_pass(atlas_size)?;
    for (tile, view, list) in frame.shadow_maps() {
        let target = PassTarget::ShadowMap { tile };
        let context = PassContext {
            view,
            ambient: Color::BLACK,
            environment: None,
            fog: Fog::default(),
            lights: &[],
            clusters: None,
            target,
        };
        encoder.draw_scene_batches(&context, list)?;
        encoder.draw_items(&context, list, &list.opaque)?;
        encoder.draw_items(&context, list, &list.transmissive)?;
    }
    Ok(())
}
