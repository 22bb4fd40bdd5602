//! Random settings of high dynamic range, on the camera that later calls draw through.

use super::World;
use crate::support::*;

pub fn call(world: &World) {
    let bloom = Bloom::default().with_strength(world.number()).with_radius(world.number());
    let occlusion = AmbientOcclusion::default().with_radius(world.number()).with_intensity(world.number());
    let hdr = Hdr::default()
        .with_exposure(world.number())
        .with_tone_mapping(world.among(ToneMapping::ALL))
        .with_bloom(world.among(&[None, Some(bloom), Some(Bloom::default())]))
        .with_ambient_occlusion(world.among(&[None, Some(occlusion), Some(AmbientOcclusion::default())]));
    if let Some(camera) = world.device.scene_manager().active_camera() {
        camera.set_hdr(world.among(&[None, Some(hdr), Some(hdr.with_exposure(1.0))]));
    }
}
