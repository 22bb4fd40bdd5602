//! The textures of a physically based material: their channels, colour spaces, coordinates and tangents.

use marshlight::io::File;
use marshlight::mesh::{Binding, IMeshLoader, Influence, JointData, MeshData, MeshPart};

use super::*;

/// A normal of (0.6, 0, 0.8), which leans to the right of the map, and one that leans to its top.
const LEANS_RIGHT: Color = Color::rgb(0.8, 0.5, 0.9);
const LEANS_UP: Color = Color::rgb(0.5, 0.8, 0.9);

#[test]
fn colour_maps_are_srgb_and_the_others_linear() {
    let (device, scene) = gl_device();
    scene.set_ambient_light(Color::WHITE);
    let map = plain_map(&scene, Color::gray(0.6));
    let decoded = 0.3185;
    let wall = add_square(&scene, 64.0, 0.0, matt(1.0).with_texture(&map.texture));
    assert_gray(&device, [0, 0], decoded);
    wall.set_material(matt(0.0).with_emissive(Color::WHITE).with_map(MapKind::Emissive, map.clone()));
    assert_gray(&device, [0, 0], decoded);
    wall.set_material(matt(1.0).with_map(MapKind::Occlusion, map));
    assert_gray(&device, [0, 0], 0.6);
    wall.edit_materials(|materials| materials[0].pbr_mut().occlusion_strength = 0.75);
    assert_gray(&device, [0, 0], 0.7);
}

#[test]
fn roughness_is_green_and_metalness_blue() {
    let (device, scene) = gl_device();
    scene.add_directional_light([0.0, 0.0, 1.0], Color::WHITE);
    let map = halves(&scene, Color::rgb(1.0, 0.5, 0.0), Color::rgb(0.0, 0.5, 1.0));
    let material = Material::pbr(1.0, 1.0).with_color(linear_gray(0.1)).with_map(MapKind::MetallicRoughness, map);
    add_square(&scene, 64.0, 0.0, material);
    // At a roughness of a half, a highlight is 4 F.
    assert_gray(&device, [-16, 0], 0.1 * 0.96 + 0.16);
    assert_gray(&device, [16, 0], 0.405);
}

#[test]
fn each_map_has_its_own_coordinates_and_matrix() {
    let (device, scene) = gl_device();
    let corners = square_corners().map(|corner| corner.with_second_uv([1.0 - corner.uv.x, 0.5]));
    let node = scene.add_mesh(&square_mesh(corners, matt(0.0)));
    let map = halves(&scene, Color::BLACK, Color::WHITE);
    let shifted = TextureMatrix::new([0.5, 0.0], 0.0, [1.0, 1.0]);
    let second = map.clone().with_uv_set(UvSet::Second);
    let cases =
        [(map.clone(), 4), (map.with_matrix(shifted), -4), (second.clone(), -4), (second.with_matrix(shifted), 4)];
    for (map, bright_x) in cases {
        let other = plain_map(&scene, Color::WHITE).texture;
        let glowing = matt(0.0).with_texture(&other).with_emissive(linear_gray(0.5));
        node.set_material(glowing.with_map(MapKind::Emissive, map));
        assert_gray(&device, [bright_x, 0], 0.5);
        assert_gray(&device, [-bright_x, 0], 0.0);
    }
}

#[test]
fn a_normal_map_leans_the_same_way_with_tangents_or_without() {
    for has_tangents in [false, true] {
        let (device, scene) = gl_device();
        let light = scene.add_directional_light([-0.6, 0.0, 0.8], Color::WHITE);
        let material = |color| matt(0.5).with_culling(Culling::None).with_normal_map(&plain_map(&scene, color).texture);
        let mesh = square_mesh(square_corners(), material(LEANS_RIGHT));
        let mesh = if has_tangents { mesh.with_tangents() } else { mesh };
        let nodes = [(-20.0, 0.0, 1.0), (0.0, 0.0, -1.0), (20.0, 180.0, 1.0)].map(|(x, degrees, scale_x)| {
            let node = scene.add_mesh(&mesh);
            node.set_transform(Transform::new([x, 0.0], [0.0, degrees, 0.0], [scale_x, 1.0, 1.0]));
            node
        });
        // The mirrored square leans away from the light. A bump's back is a dent, so the turned square does not.
        for (x, cosine) in [(-20, 1.0), (0, 0.28), (20, 1.0)] {
            assert_gray(&device, [x, 0], 0.5 * cosine);
        }
        light.remove();
        scene.add_directional_light([0.0, -0.6, 0.8], Color::WHITE);
        let leans_up = material(LEANS_UP);
        for node in &nodes {
            node.set_material(leans_up.clone());
        }
        for (x, cosine) in [(-20, 1.0), (0, 1.0), (20, 0.28)] {
            assert_gray(&device, [x, 0], 0.5 * cosine);
        }
    }
}

/// Loads a square whose tangents point up, across its texture coordinates. Its joint turns them to point left.
struct TurnedSquare;

impl IMeshLoader for TurnedSquare {
    fn reads_extension(&self, extension: &str) -> bool {
        extension == "turned"
    }

    fn load(&self, _: &File, _: &FileSystem) -> Result<MeshData> {
        let mut part = MeshPart::new(square_corners().into(), vec![0, 1, 2, 0, 2, 3]);
        for vertex in &mut part.vertices {
            vertex.tangent = [0.0, 1.0, 0.0, 1.0].into();
        }
        part.influences = (0..4).map(|vertex| Influence::new(vertex, 0, 1.0)).collect();
        let mut data = MeshData::default();
        data.parts.push(part);
        let quarter_turn = Mat4::from_angle_z(marshlight::cgmath::Deg(90.0));
        data.rig.joints.push(JointData::new("root".to_owned(), None, quarter_turn));
        data.rig.bindings.push(Binding::new(0, Mat4::identity()));
        Ok(data)
    }
}

#[test]
fn tangents_follow_the_skin() -> Result<()> {
    let (device, scene) = gl_device();
    scene.add_mesh_loader(TurnedSquare);
    scene.file_system().add_embedded("square.turned", &[]);
    let material = matt(0.5).with_map(MapKind::Normal, plain_map(&scene, LEANS_RIGHT));
    scene.add_animated_mesh(&scene.mesh("square.turned")?).set_material(material);
    scene.add_directional_light([0.6, 0.0, 0.8], Color::WHITE);
    assert_gray(&device, [0, 0], 0.5);
    Ok(())
}

#[test]
fn premultiplied_textures_and_render_targets_give_their_own_colour() -> Result<()> {
    let (device, scene) = gl_device();
    let driver = device.video_driver();
    let image = Image::from_fn(1, 1, |_, _| Color::rgba(0.3, 0.3, 0.3, 0.5));
    let wall = add_square(&scene, 64.0, 0.0, unlit_pbr(Color::WHITE));
    wall.set_texture(&driver.create_texture("half", &image, true)?);
    assert_gray(&device, [0, 0], 0.3185);
    let target = driver.add_render_target("target", 4, 4)?;
    wall.set_texture(&target);
    for (stored, decoded) in [(0.6, 0.3185), (0.8, 0.6038)] {
        driver.draw_into(&target, Color::gray(stored), || Ok(()))?;
        assert_gray(&device, [0, 0], decoded);
    }
    Ok(())
}

#[test]
fn a_material_with_every_map_keeps_the_first_ten_and_warns_once() {
    let (device, scene) = gl_device();
    scene.set_ambient_light(Color::WHITE);
    let mut material = matt(0.0).with_emissive(Color::WHITE).with_pbr(|pbr| {
        (pbr.clearcoat, pbr.anisotropy, pbr.iridescence, pbr.sheen_color) = (1e-6, 1e-6, 1e-6, Color::gray(1e-6));
    });
    for &kind in MapKind::ALL {
        material = material.with_map(kind, plain_map(&scene, Color::rgb(0.6, 0.6, 0.6)));
    }
    add_square(&scene, 64.0, 0.0, material);
    let ((), warnings) = with_warnings(|| assert_gray(&device, [0, 0], 0.3185));
    assert_eq!(warnings.len(), 1);
    assert!(warnings[0].ends_with("[SpecularColor, Anisotropy, Iridescence, IridescenceThickness]"), "{warnings:?}");
}

#[test]
fn a_map_of_another_device_is_refused() -> Result<()> {
    let (_other_device, other_scene) = null_device();
    let (device, scene) = gl_device();
    add_square(&scene, 8.0, 0.0, matt(1.0).with_map(MapKind::Occlusion, plain_map(&other_scene, Color::WHITE)));
    device.video_driver().begin_scene(Color::BLACK)?;
    assert_eq!(scene.draw_all().unwrap_err().kind(), ErrorKind::WrongDevice);
    Ok(())
}

#[test]
fn a_missing_or_damaged_normal_map_tilts_nothing_and_such_an_emissive_map_does_not_glow() {
    for name in ["gone.png", "damaged.png"] {
        let (device, scene) = gl_device();
        let folder = Folder::new();
        folder.write("damaged.png", "not a picture");
        let mut gltf = crate::support::gltf_samples::plain_quad();
        gltf.json["images"] = serde_json::json!([{"uri": name}]);
        gltf.json["textures"] = serde_json::json!([{"source": 0}]);
        gltf.json["materials"] = serde_json::json!([{"normalTexture": {"index": 0}}]);
        gltf.primitive()["material"] = 0.into();
        let (mesh, _) = with_warnings(|| scene.mesh(folder.write("a.gltf", gltf.text())).unwrap());
        let map = mesh.buffers()[0].material().pbr.as_ref().unwrap().map(MapKind::Normal).unwrap().clone();

        scene.add_directional_light([0.0, 0.0, 1.0], Color::WHITE);
        let material = matt(0.5).with_emissive(Color::WHITE).with_map(MapKind::Emissive, map.clone());
        let square = scene.add_mesh(&square_mesh(square_corners(), material.with_map(MapKind::Normal, map.clone())));
        assert_gray(&device, [0, 0], 0.5);

        // Irrlicht's kind shows its stored colour, where a tilt would leave 0.58 of it.
        square.set_material(Material::lit().with_color(Color::gray(0.6)).with_normal_map(&map.texture));
        assert_pixel(&device, [0, 0], [153; 3]);
    }
}
