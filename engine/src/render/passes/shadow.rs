//! The shadow pass: draws the depth of each shadow view's opaque geometry into its tile of the shadow atlas. A tile
//! that would come out as it is already is left alone.

use crate::base::{Color, Result};
use crate::gpu::Region;
use crate::graphics::{Fog, View};
use crate::render::encoder::Encoder;
use crate::render::{DrawList, Frame, FrameView, PassContext, PassTarget};

pub(super) fn run(frame: &Frame, encoder: &mut Encoder<'_>) -> Result<()> {
    let Some(atlas_size) = frame.shadows.atlas_size else { return Ok(()) };
    // The cache is put back only if every map has been drawn.
    let mut cache = std::mem::take(encoder.shadow_cache());
    let revision = encoder.renderer.reserve_shadow_atlas(atlas_size)?;
    cache.begin(revision.is_some() && revision == cache.atlas_revision);
    for (tile, FrameView { view, has_changed_caster, .. }, list) in frame.shadow_maps() {
        cache.add(tile, view, list, *has_changed_caster);
    }

    // Every texel outside the previous maps is clear already.
    if cache.current.iter().any(|map| map.is_kept) {
        for map in cache.previous.iter().filter(|map| !map.is_kept) {
            encoder.renderer.clear_shadow_atlas(Some(map.tile))?;
        }
    } else {
        encoder.renderer.clear_shadow_atlas(None)?;
    }
    for ((tile, FrameView { view, .. }, list), map) in frame.shadow_maps().zip(&cache.current) {
        if !map.is_kept {
            draw_map(encoder, tile, view, list)?;
        }
    }
    cache.atlas_revision = encoder.renderer.finish_shadow_atlas()?;
    *encoder.shadow_cache() = cache;
    Ok(())
}

fn draw_map(encoder: &mut Encoder<'_>, tile: Region, view: &View, list: &DrawList) -> Result<()> {
    let context = PassContext {
        view,
        ambient: Color::BLACK,
        environment: None,
        fog: Fog::default(),
        lights: &[],
        clusters: None,
        target: PassTarget::ShadowMap { tile },
    };
    encoder.renderer.count_shadow_map();
    encoder.draw_scene_batches(&context, list)?;
    encoder.draw_items(&context, list, &list.opaque)?;
    encoder.draw_items(&context, list, &list.transmissive)
}
