//! glTF's lights, cameras and the pointers to them, which only a model has.

use marshlight::scene::Projection;
use marshlight::video::MapKind;

use crate::support::gltf_samples::*;
use crate::support::*;

#[test]
fn a_light_and_a_camera_arrive_in_the_engines_units_and_follow_their_pointers() -> Result<()> {
    let (_device, scene) = null_device();
    let model = scene.add_model(&scene.model(Folder::new().write("a.glb", furnished_gltf().binary()))?);
    let light = model.lights()[0].light_data();
    assert_eq!((light.light_type, light.range), (LightType::Spot, Some(7.0)));
    assert_eq!(light.diffuse.to_rgba8(), [255, 188, 0, 255]);
    assert_near([light.intensity, light.inner_cone.unwrap(), light.outer_cone], [3.183_099, 14.323_945, 28.647_89]);
    assert_eq!((light.attenuation, light.falloff), (vec3(0.0, 0.0, 1.0), 0.0));
    assert_eq!(model.cameras()[0].near_and_far(), (2.0, 50.0));

    model.play("go")?;
    animate_at(&scene, 0);
    animate_at(&scene, 500);
    assert_eq!(model.lights()[0].light_data().range, Some(8.0));
    let Projection::Perspective { fov_degrees, .. } = model.cameras()[0].projection() else { panic!() };
    assert!((fov_degrees - 85.943_67).abs() < 1e-3, "{fov_degrees}");
    Ok(())
}

#[test]
fn a_pointer_to_a_maps_offset_leaves_its_scale() -> Result<()> {
    let (_device, scene) = null_device();
    let mut gltf = furnished_gltf();
    gltf.json["nodes"][0]["extensions"].take();
    let model = scene.add_model(&scene.model(Folder::new().write("a.glb", gltf.binary()))?);
    model.play("go")?;
    animate_at(&scene, 0);
    animate_at(&scene, 500);
    let pbr = model.find_by_name("quad").unwrap().material().pbr.unwrap();
    assert_eq!(pbr.map(MapKind::Normal).unwrap().matrix.columns(), [vec2(2.0, 0.0), vec2(0.0, 2.0), vec2(2.0, 4.0)]);
    Ok(())
}
