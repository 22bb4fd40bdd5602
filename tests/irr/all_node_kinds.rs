//! Round trips of one scene that has every kind of node.

use std::fs;

use marshlight::video::{ColorMaterial, DepthTest, TextureMatrix};

use crate::support::*;

fn new_device() -> (Handle<Device>, Handle<SceneManager>) {
    let device = Device::builder().headless(true).size(160, 160).build().unwrap();
    device.timer().stop();
    let scene = device.scene_manager();
    (device, scene)
}

fn unusual_material(first: &Handle<Texture>, second: &Handle<Texture>) -> Material {
    let mut material = Material::lit().with_texture(first).with_type(MaterialType::DetailMap).with_wrap(Wrap::Mirror);
    material.second_texture = Some(second.grab());
    material.texture_matrix = TextureMatrix::new([0.1, 0.2], 10.0, [2.0, 2.0]);
    material.sampler.filter = Filter::Nearest;
    material.sampler.anisotropy = 4;
    material.color = Color::rgb(0.9, 0.8, 0.7);
    material.ambient = Color::rgb(0.3, 0.2, 0.1);
    material.diffuse = Color::rgb(0.5, 0.9, 0.7);
    material.specular = Color::YELLOW;
    material.shininess = 12.5;
    material.color_material = ColorMaterial::Ambient;
    material.alpha_cutoff = 0.125;
    material.flat_shading = true;
    material.depth_test = DepthTest::Less;
    material.fog = true;
    material
}

/// The nodes stand in a square of four by four, which the camera sees from the front.
fn build(scene: &SceneManager, folder: &Folder) -> Result<()> {
    let driver = scene.video_driver();
    let stripes = Image::from_fn(8, 8, |x, y| Color::rgba(x as f32 / 8.0, y as f32 / 8.0, 0.5, 0.4 + x as f32 / 16.0));
    stripes.save(folder.write("game/art/stripes.png", ""))?;
    let filed = driver.texture(folder.path("game/art/stripes.png"))?;
    let made = driver.add_texture("made", &stripes)?;
    let warden = scene.mesh(folder.write("game/art/warden.glb", fs::read(media("warden.glb"))?))?;
    let font = scene.font(folder.write("game/art/hanzi.ttf", fs::read(media("hanzi.ttf"))?))?;

    scene.set_ambient_light(Color::rgb(0.3, 0.3, 0.3));
    scene.set_fog(Fog::exp2(Color::BLUE, 0.004));
    scene.add_camera([0.0, 15.0, -70.0], [0.0; 3]).set_perspective(60.0);
    scene.add_directional_light([1.0, -1.0, 1.0], Color::WHITE).set_casts_shadows(true);
    scene.add_light([0.0, 0.0, -20.0], Color::RED, 30.0).add_animator(FlyCircle::new([0.0, 0.0, -20.0], 9.0));
    scene.add_sky_box([&filed, &made, &filed, &made, &filed, &made]);
    scene.add_sky_dome(&made).edit_shape(|shape| shape.hemispheres = 0.8);

    let cube = scene.add_cube(8.0);
    let sphere = scene.add_sphere_with_detail(5.0, 9, 5);
    cube.set_material(unusual_material(&filed, &made));
    cube.add_animator(Rotation::new([25.0, 50.0, 0.0]));
    sphere.add_animator(TextureAnimation::new(vec![filed.grab(), made.grab()], 300));
    let walker = scene.add_animated_mesh(&warden);
    walker.play(Motion::clip_at(1))?;
    walker.set_scale([6.0; 3]);
    let billboard = scene.add_billboard([8.0, 6.0]);
    billboard.set_gradient(Color::RED, Color::GREEN);
    billboard.set_top_width(3.0);
    let hill = scene.add_terrain(&HeightMap::from_fn(9, 9, |x, z| (x * z % 5) as f32 + z as f32)?);
    hill.set_texture(&made);
    hill.set_texture_repeats(2.0, 3.0);
    let sparks = scene.add_particle_system(ShapeEmitter::sphere([0.0; 3], 3.0).with_rate(20.0, 30.0));
    sparks.set_seed(7);
    sparks.add_affector(FadeAffector::new(Color::RED, 900));
    let shaft = scene.add_volume_light();
    shaft.set_scale([6.0; 3]);
    let flier = scene.add_empty();
    let glider = scene.add_empty();
    flier.add_cube(3.0).add_animator(FlyStraight::new([0.0; 3], [5.0, 0.0, 0.0], 1000));
    glider.add_cube(3.0).add_animator(FollowSpline::new([[0.0; 3], [0.0, 5.0, 0.0], [4.0, 0.0, 0.0]]));
    let doomed = scene.add_mesh(&Mesh::cylinder(3.0, 6.0, 7));
    doomed.add_animator(Deletion::new(200));
    doomed.set_opacity(0.5);
    let nodes: [SceneNode; 14] = [
        cube.into(),
        sphere.into(),
        walker.into(),
        billboard.into(),
        hill.into(),
        sparks.into(),
        shaft.into(),
        flier,
        glider,
        doomed.into(),
        scene.add_octree(&Mesh::cone(4.0, 8.0, 6).with_flat_normals()).into(),
        scene.add_mesh(&Mesh::cube(6.0).flipped().with_material(unusual_material(&made, &filed))).into(),
        scene.add_water_surface(&Mesh::plane([10.0, 10.0], [4, 4], [1.0, 1.0]), Waves::default()).into(),
        scene.add_billboard_text("山", &font, 10.0).into(),
    ];
    for (node, index) in nodes.iter().zip(0..) {
        node.set_position([(index % 4) as f32 * 16.0 - 24.0, (index / 4) as f32 * 16.0 - 24.0, 0.0]);
    }
    Ok(())
}

fn screenshots(device: &Device) -> [Image; 2] {
    [0, 400].map(|time_ms| {
        device.timer().set_time_ms(time_ms);
        screenshot(device)
    })
}

fn describe_nodes(scene: &SceneManager) -> Vec<String> {
    let describe = |node: &SceneNode| {
        let mut materials = node.materials();
        for material in &mut materials {
            (material.texture, material.second_texture) = (None, None);
        }
        format!("{} {:?} {:?} {materials:?}", node.type_name(), node.transform(), node.bounds())
    };
    scene.root().descendants().iter().map(describe).collect()
}

#[test]
fn a_scene_looks_the_same_after_being_saved_elsewhere_and_moved_with_its_assets() -> Result<()> {
    let folder = Folder::new();
    let (device, scene) = new_device();
    build(&scene, &folder)?;
    scene.save_scene(folder.path("game/a.irr"))?;
    let description = describe_nodes(&scene);
    let before = screenshots(&device);

    folder.write("game/levels/one/b.irr", "");
    assert_eq!(folder.run("convert game/a.irr --out game/levels/one/b.irr"), RunOutput::default());
    fs::rename(folder.path("game"), folder.path("moved"))?;
    let (other, copy) = new_device();
    let (outcome, warnings) = with_warnings(|| copy.load_scene(folder.path("moved/levels/one/b.irr")).map(drop));
    assert_eq!(warnings, [""; 0]);
    outcome?;
    assert_eq!(describe_nodes(&copy), description);
    assert!(screenshots(&other) == before);
    Ok(())
}
