//! Meshes, textures, height maps and shaders that have no file are stored in the scene file.

use std::fs;

use serde_json::json;

use super::saving::{named, reloaded};
use crate::support::gltf_samples::plain_quad;
use crate::support::*;

const PAINT: &str = "uniform vec4 paint; uniform float level; uniform sampler2D mask; in vec2 v_uv; out vec4 pixel;
void main() { pixel = paint * level * texture(mask, v_uv); }";

fn mesh_of(node: &SceneNode) -> Handle<Mesh> {
    node.downcast::<MeshInstance>().unwrap().mesh()
}

fn count_of(folder: &Folder, asset_type: &str) -> usize {
    let saved = fs::read_to_string(folder.path("first.irr")).unwrap();
    saved.matches(&format!(r#""AssetType" value="{asset_type}""#)).count()
}

/// Builds the scene that `tests/data/scenes/version_2.irr` holds.
fn build_sample_scene(scene: &SceneManager) -> Result<()> {
    let shader = scene.video_driver().add_shader(None, ShaderSource::new("paint.frag", PAINT))?;
    shader.set("paint", Color::YELLOW)?;
    shader.set("level", 0.5)?;
    shader.set("mask", texture_of(scene, "mask", Color::rgb(1.0, 0.0, 1.0)))?;
    let left =
        scene.add_mesh(&Mesh::cube(8.0).with_smooth_normals().with_material(Material::unlit().with_shader(&shader)));
    left.set_name("left\u{7}");
    left.set_position([-10.0, 0.0, 0.0]);
    let right = scene.add_cube(8.0);
    right.set_material(Material::unlit().with_texture(&texture_of(scene, "green", Color::GREEN)));
    right.set_position([10.0, 0.0, 0.0]);
    let hill = scene.add_terrain(&HeightMap::from_fn(3, 2, |x, z| x as f32 * 0.3 - z as f32)?);
    hill.set_name("hill");
    hill.set_position([0.0, 500.0, 0.0]);
    Ok(())
}

fn assert_is_sample_scene(device: &Device) {
    let scene = device.scene_manager();
    assert_color(color_at(device, -10, 0), [128, 0, 0]);
    assert_color(color_at(device, 10, 0), [0, 255, 0]);
    assert_eq!(corners(&mesh_of(&named(&scene, "left\u{7}"))), corners(&Mesh::cube(8.0).with_smooth_normals()));
    let map = named(&scene, "hill").downcast::<Terrain>().unwrap().height_map();
    assert_eq!((map.size(), map.heights()), ((3, 2), &[0.0, 0.3, 0.6, -1.0, 0.3 - 1.0, 0.6 - 1.0][..]));
}

#[test]
fn what_was_made_in_code_is_drawn_the_same_whichever_driver_saved_it() -> Result<()> {
    for (_device, scene) in [null_device(), gl_device()] {
        let folder = Folder::new();
        scene.clear();
        build_sample_scene(&scene)?;
        reloaded(&scene, &folder)?;
        let (other, copy) = gl_device();
        copy.load_scene(folder.path("second.irr"))?;
        assert_is_sample_scene(&other);
    }
    Ok(())
}

#[test]
fn a_stored_file_of_version_2_keeps_loading() -> Result<()> {
    let (device, scene) = gl_device();
    scene.load_scene(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/scenes/version_2.irr"))?;
    assert_is_sample_scene(&device);
    Ok(())
}

#[test]
fn each_asset_is_stored_once_and_is_shared_again() -> Result<()> {
    let folder = Folder::new();
    let (_device, scene) = null_device();
    let painted = Material::lit().with_texture(&texture_of(&scene, "paint", Color::RED));
    let geometries = [Mesh::cube(1.0), Mesh::cone(1.0, 2.0, 5)].map(|shape| shape.buffers()[0].geometry().grab());
    let mesh = Mesh::new(geometries.iter().map(|geometry| MeshBuffer::new(geometry, painted.clone())));
    scene.add_mesh(&mesh);
    scene.add_mesh(&mesh).edit_materials(|materials| materials[0].wireframe = true);
    let dented = scene.add_mesh(&mesh);
    dented.edit_vertices(1, |vertices| vertices[0].position.y = 7.0)?;
    scene.add_octree(&mesh);
    let (_other, copy) = reloaded(&scene, &folder)?;
    assert_eq!(["mesh", "geometry", "material", "texture"].map(|kind| count_of(&folder, kind)), [2, 3, 1, 1]);

    let nodes = copy.root().children();
    assert_eq!(mesh_of(&nodes[0]), mesh_of(&nodes[1]));
    assert_eq!(corners(&mesh_of(&nodes[2])), corners(&dented.mesh()));
    assert_eq!(nodes[0].material().texture, nodes[2].material_at(1).texture);
    assert_eq!([nodes[0].material().wireframe, nodes[1].material().wireframe], [false, true]);
    Ok(())
}

#[test]
fn a_picture_from_inside_a_model_comes_back_on_any_node() -> Result<()> {
    let folder = Folder::new();
    let (_device, scene) = null_device();
    let model = scene.mesh(media("warden.glb"))?;
    let inner = model.buffers().iter().find_map(|buffer| buffer.material().texture.clone()).unwrap();
    scene.add_cube(1.0).set_texture(&inner);
    let (_other, copy) = reloaded(&scene, &folder)?;
    let loaded = copy.root().children()[0].material().texture.unwrap();
    assert_eq!((loaded.size(), loaded.name()), (inner.size(), inner.name()));
    Ok(())
}

#[test]
fn a_model_whose_file_is_gone_is_stored_with_its_rig() -> Result<()> {
    let folder = Folder::new();
    let (_device, scene) = null_device();
    let path = folder.write("warden.glb", fs::read(media("warden.glb"))?);
    let warden = scene.add_animated_mesh(&scene.mesh(&path)?);
    warden.play(Motion::clip_at(1))?;
    fs::remove_file(path)?;
    scene.save_scene(folder.path("a.irr"))?;
    let (_other, copy) = null_device();
    copy.load_scene(folder.path("a.irr"))?;
    let loaded = copy.root().children()[0].downcast::<AnimatedMesh>().unwrap();
    assert_eq!(loaded.mesh().clips(), warden.mesh().clips());
    assert_eq!(loaded.mesh().material_names(), warden.mesh().material_names());
    animate_at(&scene, 300);
    animate_at(&copy, 300);
    let [before, after] = [&warden, &loaded].map(|node| corners(&node.solid_mesh().unwrap()));
    assert_eq!(before.len(), after.len());
    for (before, after) in before.iter().zip(after) {
        assert_near(before.position, after.position);
    }
    Ok(())
}

#[test]
fn a_stored_mesh_keeps_its_morph_targets() -> Result<()> {
    let folder = Folder::new();
    let (_device, scene) = null_device();
    crate::support::skinned_flag::add_flag(&scene).remove();
    let path = folder.write("gone.flag", "");
    scene.add_animated_mesh(&scene.mesh(&path)?).set_morph_weight(0, 0.5);
    fs::remove_file(path)?;
    let (_other, copy) = reloaded(&scene, &folder)?;
    let flag = copy.root().children()[0].downcast::<AnimatedMesh>().unwrap();
    assert_eq!(flag.solid_mesh().unwrap().bounds().size().x, 12.0);
    flag.set_morph_weight(0, 1.0);
    assert_eq!(flag.solid_mesh().unwrap().bounds().size().x, 16.0);
    Ok(())
}

#[test]
fn a_stored_morph_target_keeps_its_tangents() -> Result<()> {
    let mut gltf = plain_quad();
    // Tangent offsets are read only for a material that uses tangents.
    gltf.json["materials"] = json!([{"extensions": {"KHR_materials_anisotropy": {"anisotropyStrength": 1}}}]);
    gltf.primitive()["material"] = 0.into();
    gltf.primitive()["attributes"]["TANGENT"] = gltf.floats("VEC4", &[1.0, 0.0, 0.0, 1.0].repeat(4)).into();
    let turn = gltf.floats("VEC3", &[-1.0, 1.0, 0.0].repeat(4));
    gltf.primitive()["targets"] = json!([{"TANGENT": turn}]);
    let folder = Folder::new();
    let (_device, scene) = null_device();
    let path = folder.write("gone.gltf", gltf.text());
    scene.add_animated_mesh(&scene.mesh(&path)?);
    fs::remove_file(path)?;
    let (_other, copy) = reloaded(&scene, &folder)?;
    let quad = copy.root().children()[0].downcast::<AnimatedMesh>().unwrap();
    for (weight, tangent) in [(0.0, -Vec3::unit_x()), (1.0, Vec3::unit_y())] {
        quad.set_morph_weight(0, weight);
        assert_near(corners(&quad.solid_mesh().unwrap())[0].tangent.truncate(), tangent);
    }
    Ok(())
}

#[test]
fn a_render_target_comes_back_with_its_picture_and_can_be_drawn_into() -> Result<()> {
    let folder = Folder::new();
    let (device, scene) = gl_device();
    let target = device.video_driver().add_render_target("mirror", 4, 4)?;
    device.video_driver().draw_into(&target, Color::BLUE, || Ok(()))?;
    add_square(&scene, 8.0, 0.0, Material::unlit().with_texture(&target)).set_name("mirror");
    reloaded(&scene, &folder)?;
    scene.clear();
    scene.load_scene(folder.path("second.irr"))?;
    assert_color(color_at(&device, 0, 0), [0, 0, 255]);
    let loaded = named(&scene, "mirror").material().texture.unwrap();
    device.video_driver().draw_into(&loaded, Color::RED, || Ok(()))?;
    assert_color(color_at(&device, 0, 0), [255, 0, 0]);
    Ok(())
}

#[test]
fn a_file_stays_premultiplied_or_straight_as_each_texture_has_it() -> Result<()> {
    for premultiplied_first in [false, true] {
        let folder = Folder::new();
        let (device, scene) = null_device();
        let driver = device.video_driver();
        let path = folder.write_image("a.png", Color::rgba8(100, 50, 0, 128));
        let mut textures = [driver.texture(&path)?, driver.premultiplied_texture(&path)?];
        assert_eq!(textures.each_ref().map(|texture| texture.is_premultiplied()), [false, true]);
        assert_eq!(driver.texture(&path)?, textures[1]);
        if premultiplied_first {
            textures.reverse();
        }
        for texture in &textures {
            scene.add_cube(1.0).set_texture(texture);
        }
        let (_other, copy) = reloaded(&scene, &folder)?;
        let flags: Vec<_> =
            copy.root().children().iter().map(|node| node.material().texture.unwrap().is_premultiplied()).collect();
        assert_eq!(flags, [premultiplied_first, !premultiplied_first]);
        assert!(fs::read_to_string(folder.path("second.irr"))?.contains(r#""Texture1" value="a.png""#));
    }
    Ok(())
}

#[test]
fn assets_of_a_users_type_survive_a_program_that_does_not_know_the_type() -> Result<()> {
    let folder = Folder::new();
    let (_device, scene) = null_device();
    let painted = Material::lit().with_texture(&texture_of(&scene, "paint", Color::RED));
    scene.add_mesh(&Mesh::cube(1.0).flipped().with_material(painted));
    scene.add_node_saver("statue", |context, node: &MeshNode, attributes| {
        attributes.set("Body", context.mesh_path(&node.mesh()));
        Ok(())
    });
    scene.save_scene(folder.path("a.irr"))?;
    assert_eq!(folder.run("convert a.irr --out b.irr").status, 0);

    let (_other, copy) = null_device();
    copy.add_node_factory("statue", |context, attributes| {
        Ok(context.scene().add_mesh(&context.mesh(attributes.text("Body").unwrap())?).into())
    });
    let statue = copy.load_scene(folder.path("b.irr"))?.nodes()[0].node().grab();
    assert_eq!(mesh_of(&statue).triangle_count(), 12);
    assert_eq!(statue.material().texture.unwrap().name(), "paint");
    Ok(())
}

#[test]
fn damaged_or_oversized_assets_are_refused_with_their_line() -> Result<()> {
    let folder = Folder::new();
    let (device, scene) = null_device();
    let sample = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/scenes/version_2.irr"))?;
    let starts: Vec<_> = sample.match_indices(r#""Data" value=""#).map(|(at, field)| at + field.len()).collect();
    assert_eq!(starts.len(), 5);
    for start in starts {
        let damaged = [&sample[..start], "AAAA", &sample[start..]].concat();
        let error = scene.load_scene(folder.write("a.irr", damaged)).unwrap_err();
        assert!(matches!(error.place(), Some(Place::Line(_))) && error.cause().contains("stored asset"), "{error}");
        assert!(scene.root().children().is_empty());
    }
    let mut limits = device.file_system().limits();
    limits.unpacked_bytes = 1000;
    device.file_system().set_limits(limits);
    assert_eq!(scene.load_scene(folder.write("a.irr", sample)).unwrap_err().kind(), ErrorKind::LimitExceeded);
    build_sample_scene(&scene)?;
    assert_eq!(scene.save_scene(folder.path("b.irr")).unwrap_err().kind(), ErrorKind::LimitExceeded);
    Ok(())
}
