//! Physically based materials in scene files, and the materials that files of version 1 have for glTF meshes.

use std::fs;

use marshlight::video::{Filter, MapKind, TextureMap, TextureMatrix, UvSet, Wrap};
use serde_json::json;

use crate::support::house::*;
use crate::support::modern_samples::{Gltf, data_uri};
use crate::support::*;

fn reloaded_material(scene: &SceneManager, folder: &Folder, name: &str) -> Material {
    scene.save_scene(folder.path("level.irr")).unwrap();
    scene.root().remove_children();
    let (_, warnings) = with_warnings(|| scene.load_scene(folder.path("level.irr")).unwrap());
    assert_eq!(warnings, [""; 0]);
    part(scene.root(), name).material()
}

#[test]
fn every_value_and_map_comes_back_exactly() -> Result<()> {
    let (device, scene) = null_device();
    let folder = Folder::new();
    let from_file = device.video_driver().texture(folder.write_image("bumps.png", Color::WHITE))?;
    let from_code = texture_of(&scene, "painted", Color::rgb(1.0, 0.0, 0.0));
    let mut material = Material::pbr(0.0, 0.5);
    material.material_type = MaterialType::Mask;
    material.alpha_cutoff = 0.123_456_7;
    material.pbr_mut().base_color_uv_set = UvSet::Second;
    for (index, &kind) in MapKind::ALL.iter().enumerate() {
        let mut map = TextureMap::new(if index % 2 == 0 { from_file.grab() } else { from_code.grab() });
        map.uv_set = if index % 3 == 0 { UvSet::Second } else { UvSet::First };
        map.matrix = TextureMatrix::new([0.1, 0.2], index as f32, [3.0, 4.0]);
        map.sampler.filter = [Filter::Nearest, Filter::Bilinear, Filter::Trilinear][index % 3];
        map.sampler.wrap_v = Wrap::Mirror;
        map.sampler.mipmaps = index % 4 == 0;
        material.pbr_mut().set_map(kind, map);
    }
    let cube = scene.add_cube(1.0);
    cube.set_name("cube");
    cube.set_material(material);
    // The table of properties has every scalar and colour, so one that is added later and not saved fails here.
    let properties = Property::built_in().into_iter().filter(|property| property.name().starts_with("pbr."));
    for (property, number) in properties.zip(1..) {
        let share = 1.0 / (number as f32 + 2.1);
        _ = property.set(&cube, share.into()) || property.set(&cube, Color::rgb(share, 0.3, 0.7).into());
    }
    let expected = cube.material();
    assert!(expected.pbr.as_ref().is_some_and(|pbr| pbr.thickness > 0.0 && pbr.sheen_color.g == 0.3));
    assert_eq!(reloaded_material(&scene, &folder, "cube"), expected);
    Ok(())
}

/// The house, whose squares have an embedded base colour texture that is scaled by 2, and an embedded normal map.
fn textured_house(folder: &Folder) -> Gltf {
    let mut gltf = house();
    let image = |name, color| json!({"uri": data_uri(&fs::read(folder.write_image(name, color)).unwrap())});
    gltf.json["images"] = json!([image("a.png", Color::WHITE), image("b.png", Color::rgb(0.5, 0.5, 1.0))]);
    gltf.json["textures"] = json!([{"source": 0}, {"source": 1}]);
    let scaled = json!({"index": 0, "extensions": {"KHR_texture_transform": {"scale": [2, 2]}}});
    gltf.json["materials"][0] =
        json!({"pbrMetallicRoughness": {"baseColorTexture": scaled}, "normalTexture": {"index": 1}});
    gltf.primitive()["attributes"]["TEXCOORD_0"] = gltf.floats("VEC2", &[0.25; 12]).into();
    gltf
}

#[test]
fn textures_inside_a_model_are_referred_to_and_not_stored() {
    let (_device, scene) = null_device();
    let folder = Folder::new();
    let door = part(&add_gltf(&scene, &folder, &textured_house(&folder)), "door");
    door.edit_materials(|materials| materials[0].pbr_mut().roughness = 0.125);
    let expected = door.material();
    assert!(expected.texture.is_some() && expected.pbr.as_ref().unwrap().map(MapKind::Normal).is_some());
    assert_eq!(reloaded_material(&scene, &folder, "door"), expected);
    assert!(!fs::read_to_string(folder.path("level.irr")).unwrap().contains("storedAssets"));
}

#[test]
fn textures_of_a_variant_are_referred_to_and_not_stored() -> Result<()> {
    let (_device, scene) = null_device();
    let folder = Folder::new();
    let mut gltf = textured_house(&folder);
    gltf.json["materials"].as_array_mut().unwrap().swap(0, 2);
    let house = add_gltf(&scene, &folder, &gltf);
    house.set_variant("night")?;
    let door = part(&house, "door");
    door.edit_materials(|materials| materials[0].pbr_mut().roughness = 0.125);
    let expected = door.material();
    assert_eq!(expected.textures().count(), 2);
    assert_eq!(reloaded_material(&scene, &folder, "door"), expected);
    assert!(!fs::read_to_string(folder.path("level.irr")).unwrap().contains("storedAssets"));
    Ok(())
}

#[test]
fn a_material_of_version_1_keeps_the_texture_transform_of_its_gltf_mesh() -> Result<()> {
    let (_device, scene) = null_device();
    let folder = Folder::new();
    folder.write("house.gltf", textured_house(&folder).text());
    let old = r#"<irr_scene><attributes><int name="ml:Version" value="1"/></attributes><node type="mesh">
        <attributes><string name="Name" value="old"/><string name="Mesh" value="house.gltf"/></attributes>
        <materials><attributes><enum name="Type" value="solid"/><int name="ml:MeshTexture1" value="0"/></attributes></materials>
        </node></irr_scene>"#;
    scene.load_scene(folder.write("old.irr", old))?;
    let material = part(scene.root(), "old").material();
    assert!(material.texture.is_some() && material.pbr.is_none());
    assert_eq!(material.texture_matrix, TextureMatrix::IDENTITY);
    assert_eq!(corners(&part(scene.root(), "old").solid_mesh().unwrap())[0].uv, vec2(0.5, 0.5));
    assert_eq!(reloaded_material(&scene, &folder, "old"), material);
    Ok(())
}
