//! A camera's HDR settings are checked, cloned, animated and saved.

use super::*;

fn unusual() -> Hdr {
    Hdr::default()
        .with_exposure(0.3)
        .with_tone_mapping(ToneMapping::Agx)
        .with_bloom(Bloom::default().with_strength(0.2).with_radius(0.4))
        .with_ambient_occlusion(AmbientOcclusion::default().with_radius(7.0).with_intensity(1.5))
}

#[test]
fn the_settings_are_cloned_and_saved_with_the_camera() -> Result<()> {
    let folder = Folder::new();
    for hdr in [None, Some(Hdr::default()), Some(unusual())] {
        let (_device, scene) = null_device();
        let camera = scene.add_camera([0.0; 3], [0.0, 0.0, 1.0]);
        camera.set_hdr(hdr);
        assert_eq!(camera.duplicate()?.hdr(), hdr);
        scene.save_scene(folder.path("scene.irr"))?;
        let (_other_device, other) = null_device();
        other.load_scene(folder.path("scene.irr"))?;
        assert_eq!(other.active_camera().unwrap().hdr(), hdr);
    }
    Ok(())
}

#[test]
fn exposure_and_bloom_are_properties_and_numbers_that_are_not_finite_are_refused() {
    let (_device, scene) = null_device();
    let camera = scene.add_camera([0.0; 3], [0.0, 0.0, 1.0]);
    assert!(camera.animatable_property("camera.exposure").is_err());
    camera.set_hdr(unusual());
    camera.set_hdr(unusual().with_exposure(f32::NAN));
    camera.set_hdr(unusual().with_bloom(Bloom::default().with_radius(f32::INFINITY)));
    assert_eq!(camera.hdr(), Some(unusual()));

    Property::CAMERA_EXPOSURE.set(&camera, 2.0);
    Property::CAMERA_BLOOM.set(&camera, 0.5);
    let bloom = Bloom::default().with_strength(0.5).with_radius(0.4);
    assert_eq!(camera.hdr(), Some(unusual().with_exposure(2.0).with_bloom(bloom)));
}
