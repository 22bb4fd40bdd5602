//! The shadow pass: draws the depth of each shadow view's opaque geometry into its shadow map.

use crate::base::{Color, Result};
use crate::graphics::Fog;
use crate::render::encoder::Encoder;
use crate::render::{Frame, PassContext, PassTarget};

pub(super) fn run(frame: &Frame, encoder: &mut Encoder<'_>) -> Result<()> {
    for (index, (view, list)) in frame.shadow_views().enumerate() {
        let target = PassTarget::ShadowMap { index };
        let context =
            PassContext { view, ambient: Color::BLACK, environment: None, fog: Fog::default(), lights: &[], target };
        encoder.renderer.begin_shadow_pass(index, view.viewport().width)?;
        encoder.draw_scene_batches(&context, list)?;
        encoder.draw_items(&context, list, &list.opaque)?;
    }
    Ok(())
}
