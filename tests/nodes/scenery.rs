//! Skies, terrain, water, volume lights and text in the scene.

use std::collections::HashMap;

use marshlight::collision::{NodeFilter, Ray};
use marshlight::testing::{PictureTolerance, assert_picture};
use marshlight::video::BlendFactor;

use crate::support::*;

fn rough_map(random: &Randomizer, width: u32, depth: u32) -> Handle<HeightMap> {
    HeightMap::from_fn(width, depth, |_, _| random.range(0.0..9.0)).unwrap()
}

#[test]
fn skies_fill_the_picture_behind_everything_whatever_the_cameras_range() {
    let (device, scene) = gl_device();
    let colors = [Color::RED, Color::GREEN, Color::BLUE, Color::WHITE, Color::rgb(1.0, 1.0, 0.0), Color::gray(0.4)];
    let textures = colors.map(|color| texture_of(&scene, "face", color));
    let sky = scene.add_sky_box(textures.each_ref());
    assert_color(color_at(&device, -32, 31), [102; 3]);

    let camera = scene.add_camera([500.0, 0.0, 0.0], [0.0; 3]);
    let x = Vec3::unit_x();
    let y = Vec3::unit_y();
    let z = Vec3::unit_z();
    for (near, far) in [(1.0, 5.0), (900.0, 5000.0), (0.01, 1e9)] {
        camera.set_near_and_far(near, far);
        for (way, color) in [y, -y, x, -x, -z, z].into_iter().zip(colors) {
            camera.set_target(camera.position() + way);
            let [r, g, b, _] = color.to_rgba8();
            assert_color(color_at(&device, -32, 31), [r, g, b]);
        }
    }
    sky.set_rotation([0.0, 90.0, 0.0]);
    assert_color(color_at(&device, 0, 0), [255; 3]);

    scene.add_sky_dome(&textures[1]);
    camera.set_near_and_far(1.0, 3000.0);
    add_square(&scene, 400.0, 2990.0, unlit(Color::BLUE)).translate([500.0, 0.0, 0.0]);
    assert_eq!((color_at(&device, 0, 0), color_at(&device, 20, 20)), ([0, 0, 255], [0, 255, 0]));
    assert!(scene.cast_ray(Ray::new([0.0; 3], [9.0, 1.0, 2.0]), &NodeFilter::all()).is_none());
}

#[test]
fn no_cracks_open_between_levels_of_detail() {
    let random = Randomizer::new(7);
    let (_device, scene) = null_device();
    let mut mixed = 0;
    for _ in 0..24 {
        let [columns, rows] = [400, 200].map(|most| 1 + random.index(most) as i32);
        let terrain = scene.add_terrain(&rough_map(&random, columns as u32 + 1, rows as u32 + 1));
        terrain.set_scale([random.range(0.5..2.0), 1.0, random.range(0.5..2.0)]);
        terrain.set_detail(random.range(0.0..2.0));
        let mesh =
            terrain.mesh_seen_from([random.range(-50.0..120.0), random.range(0.0..40.0), random.range(-30.0..100.0)]);

        // In a closed sheet each edge is run along once in each direction, but for those of the border.
        let mut edges = HashMap::<_, i32>::new();
        let mut double_area = 0;
        for corners in mesh.buffers().iter().flat_map(|buffer| buffer.geometry().triangles()) {
            let [a, b, c] = corners.map(|it| (it.position.x as i32, it.position.z as i32, it.position.y.to_bits()));
            let upwards = (b.1 - a.1) * (c.0 - a.0) - (b.0 - a.0) * (c.1 - a.1);
            assert!(upwards > 0, "{a:?} {b:?} {c:?} does not face up");
            double_area += upwards;
            for (from, to) in [(a, b), (b, c), (c, a)] {
                *edges.entry((from.min(to), from.max(to))).or_default() += if from < to { 1 } else { -1 };
            }
        }
        for ((a, b), _) in edges.into_iter().filter(|edge| edge.1 != 0) {
            let is_border = (a.0 == b.0 && a.0 % columns == 0) || (a.1 == b.1 && a.1 % rows == 0);
            assert!(is_border, "a crack from {a:?} to {b:?} in {columns}x{rows} cells");
        }
        assert_eq!(double_area, 2 * columns * rows);
        let sides = || mesh.buffers().iter().map(|buffer| buffer.geometry().bounds().size().x);
        mixed += usize::from(sides().any(|side| side == 16.0) && sides().any(|side| side == 64.0));
    }
    assert!(mixed >= 5, "only {mixed} terrains had three levels");
}

#[test]
fn heights_and_normals_are_those_that_a_ray_finds() {
    let random = Randomizer::new(3);
    let (_device, scene) = null_device();
    let mut hits = 0;
    let terrain = scene.add_terrain(&rough_map(&random, 23, 18));
    for rotation in [[0.0; 3], [0.0, 40.0, 0.0], [25.0, 10.0, -15.0]] {
        terrain.set_transform(Transform::new([-20.0, 5.0, -20.0], rotation, [2.0, 0.7, 3.0]));
        for _ in 0..100 {
            let x = random.range(-30.0..30.0);
            let z = random.range(-30.0..30.0);
            let hit = scene.cast_ray(Ray::new([x, 100.0, z], [x, -100.0, z]), &NodeFilter::all());
            assert_eq!(hit.is_some(), terrain.height_at(x, z).is_some(), "at {x}, {z}");
            if let Some(hit) = hit {
                assert!((hit.point.y - terrain.height_at(x, z).unwrap()).abs() < 0.01);
                assert!(hit.normal.dot(terrain.normal_at(x, z).unwrap()).abs() > 0.999);
                hits += 1;
            }
        }
    }
    assert!(hits > 100 && terrain.height_at(f32::NAN, 0.0).is_none());
}

#[test]
fn height_maps_of_any_size_are_taken_and_wrong_ones_refused() -> Result<()> {
    let (device, scene) = gl_device();
    for (width, depth) in [(0, 0), (1, 1), (9, 1), (0, 4)] {
        let terrain = scene.add_terrain(&HeightMap::from_fn(width, depth, |_, _| 1.0)?);
        assert!(terrain.height_at(0.0, 0.0).is_none() && terrain.solid_mesh().is_none());
    }
    screenshot(&device);
    let map = HeightMap::from_image(&Image::from_fn(2, 2, |x, z| Color::rgb8((100 * x + 20 * z) as u8, 0, 0)));
    assert_eq!(map.heights(), [50.0, 0.0, 60.0, 10.0]);
    assert!((scene.add_terrain(&map).height_at(1.0, 1.0).unwrap() - 10.0).abs() < 0.001);
    assert_eq!(HeightMap::new(2, 2, vec![0.0; 3]).unwrap_err().kind(), ErrorKind::InvalidCall);
    assert!(HeightMap::new(2, 1, vec![0.0, f32::NAN]).unwrap_err().to_string().contains("at 1, 0"));
    Ok(())
}

#[test]
fn a_large_terrain_costs_few_more_triangles_and_no_vertices_up_front() -> Result<()> {
    let mut counts = Vec::new();
    for side in [257, 2049] {
        let (device, scene) = null_device();
        let map = HeightMap::new(side, side, vec![0.0; (side * side) as usize])?;
        let camera = scene.add_camera([0.0, 10.0, 0.0], [100.0, 0.0, 100.0]);
        camera.set_near_and_far(1.0, 10_000.0);
        let first = allocation_counter::measure(|| {
            scene.add_terrain(&map).set_position(vec3(-0.5, 0.0, -0.5) * side as f32);
            draw_frame_at(&device, 0).unwrap();
        });
        let second = allocation_counter::measure(|| draw_frame_at(&device, 16).unwrap());
        assert!(first.bytes_total < 20_000_000 && second.bytes_total < 10_000, "{first:?} {second:?}");
        counts.push(device.video_driver().frame_stats().triangles);
    }
    assert!(counts[0] < 2 * 256 * 256 / 3, "what is behind the camera is culled");
    assert!(counts[0] < counts[1] && counts[1] <= 4 * counts[0], "{counts:?}");
    Ok(())
}

#[test]
fn a_long_flight_does_not_keep_the_patches_behind_it() -> Result<()> {
    let (device, scene) = null_device();
    scene.add_terrain(&HeightMap::new(8193, 17, vec![0.0; 8193 * 17])?);
    let camera = scene.add_camera([0.0; 3], [9000.0, 0.0, 8.0]);
    let kept = allocation_counter::measure(|| {
        for step in 0..128u8 {
            camera.set_position([64.0 * f32::from(step), 5.0, 8.0]);
            draw_frame_at(&device, 0).unwrap();
        }
    });
    assert!(kept.bytes_current < kept.bytes_total as i64 / 4, "{kept:?}");
    Ok(())
}

#[test]
fn water_shows_its_waves() {
    let (device, scene) = gl_device();
    scene.add_camera([0.0, 40.0, -60.0], [0.0; 3]);
    scene.add_directional_light([1.0, -0.7, 0.3], Color::WHITE);
    let sheet = Mesh::plane([70.0, 70.0], [48, 48], [1.0, 1.0]);
    let water = scene.add_water_surface(&sheet, Waves::new(2.0, 300.0, 4.0));
    water.set_material(Material::lit().with_color(Color::rgb(0.3, 0.6, 1.0)));
    device.timer().set_time_ms(1000);
    let wavy = screenshot(&device);
    let tolerance = PictureTolerance::new(24, 0.01);
    assert_picture(&wavy, format!("{}/tests/pictures/water.png", env!("CARGO_MANIFEST_DIR")), tolerance);

    water.set_paused(true);
    device.timer().set_time_ms(1900);
    assert_eq!(screenshot(&device), wavy);
    water.set_paused(false);
    device.timer().set_time_ms(2800);
    assert!(!tolerance.accepts(&screenshot(&device), &wavy));
    device.timer().set_time_ms(1900);
    assert_eq!(screenshot(&device), wavy);
    water.set_waves(Waves::new(0.0, 300.0, 4.0));
    assert!(!tolerance.accepts(&screenshot(&device), &wavy));
}

#[test]
fn waves_turn_the_normals_of_any_mesh_with_its_surface() {
    let (_device, scene) = null_device();
    let water = scene.add_water_surface(&Mesh::sphere(10.0, 96, 48), Waves::new(2.0, 250.0, 3.0));
    let sixty_days_ms = 60 * 86_400_000;
    animate_at(&scene, sixty_days_ms);
    let phase = sixty_days_ms as f64 / 250.0;
    assert!((f64::from(water.lift_at(0.0, 0.0)) - 2.0 * (phase.sin() + phase.cos())).abs() < 1e-4);
    for corners @ [a, b, c] in water.solid_mesh().unwrap().buffers()[0].geometry().triangles() {
        let facet = (b.position - a.position).cross(c.position - a.position);
        let normal = a.normal + b.normal + c.normal;
        assert!(facet.magnitude() < 1e-4 || facet.normalize().dot(normal.normalize()) > 0.99, "{corners:?}");
        assert!(water.bounds().contains(a.position));
    }
}

#[test]
fn a_volume_light_brightens_what_is_behind_it_most_at_its_foot() {
    let (device, scene) = gl_device();
    add_square(&scene, 64.0, 30.0, unlit(Color::rgb(0.0, 0.0, 0.4)));
    let light = scene.add_volume_light();
    light.set_scale([20.0; 3]);
    light.edit_shaft(|shaft| shaft.foot_color = Color::rgb(0.15, 0.0, 0.0));
    let [foot, middle, above] = [1, 12, 26].map(|y| color_at(&device, 0, y));
    assert!(foot[0] > middle[0] && middle[0] > 20 && foot[2] == 102, "{foot:?} {middle:?}");
    assert_color(above, [0, 0, 102]);
}

#[test]
fn text_faces_the_camera_in_world_units_and_is_hidden_by_what_is_in_front() -> Result<()> {
    let (device, scene) = gl_device();
    let ink = || {
        let shown = screenshot(&device);
        let pixels = (0..64).flat_map(|y| (0..64).map(move |x| (x, y)));
        let inked = pixels.filter(|&(x, y)| shown.pixel(x, y).unwrap()[0] > 100);
        inked.map(|(x, y)| vec2(x as f32 - 31.5, 31.5 - y as f32)).collect::<Vec<_>>()
    };
    for font in [Font::default().with_size(7.0), scene.font(media("title.fnt"))?] {
        let text = scene.add_billboard_text("L", &font, 40.0);
        text.set_rotation([30.0, 180.0, 0.0]);
        let points = ink();
        let outline = Rect::around(points.iter().copied()).unwrap();
        let weight = points.iter().sum::<Vec2>() / points.len() as f32 - outline.center();
        assert!((22.0..42.0).contains(&outline.height) && outline.center().magnitude() < 7.0, "{outline:?}");
        assert!(weight.x < 0.0 && weight.y < 0.0, "an L is heavy at its bottom left, not at {weight:?}");

        let wall = add_square(&scene, 64.0, 1.0, unlit(Color::BLUE));
        assert!(!ink().is_empty());
        wall.set_position([0.0, 0.0, -1.0]);
        assert!(ink().is_empty());
        wall.remove();
        text.set_text("");
        assert!(ink().is_empty());
    }
    Ok(())
}

fn node_xml(type_name: &str, node_attributes: &[(&str, &str)], material: &[(&str, &str)]) -> String {
    let [node_attributes, material] = [node_attributes, material].map(|all| {
        all.iter()
            .map(|(name, value)| format!(r#"<string name="{name}" value="{value}"/>"#))
            .collect::<Vec<_>>()
            .concat()
    });
    let materials = format!("<materials><attributes>{material}</attributes></materials>");
    format!(r#"<node type="{type_name}"><attributes>{node_attributes}</attributes>{materials}</node>"#)
}

fn load(scene: &SceneManager, folder: &Folder, nodes: &[String]) -> Result<Vec<SceneNode>> {
    let loaded = scene.load_scene(folder.write("a.irr", format!("<irr_scene>{}</irr_scene>", nodes.concat())))?;
    Ok(loaded.nodes().iter().map(|loaded| loaded.node().grab()).collect())
}

#[test]
fn scenery_loads_from_scene_files() -> Result<()> {
    let (_device, scene) = null_device();
    let folder = Folder::new();
    let heights = folder.write_image("heights.png", Color::gray(0.2));
    folder.write("a.obj", TRIANGLE_OBJ);
    let file = [
        node_xml("skyBox", &[], &[]),
        node_xml("skyDome", &[("HorizontalResolution", "20"), ("SpherePercentage", "1")], &[]),
        node_xml(
            "terrain",
            &[("Heightmap", r"..\art\heights.png"), ("TextureScale1", "0"), ("TextureScale2", "9")],
            &[],
        ),
        node_xml("waterSurface", &[("Mesh", "a.obj"), ("WaveHeight", "3"), ("WaveLength", "5")], &[]),
        node_xml("volumeLight", &[("subDivideU", "4"), ("footColor", "ffff0000"), ("lpDistance", "2")], &[]),
        node_xml("text", &[("Text", "a &amp; b"), ("Size", "3")], &[]),
        node_xml("terrain", &[("Heightmap", "missing.png")], &[]),
    ];
    let (nodes, warnings) = with_warnings(|| load(&scene, &folder, &file).unwrap());
    assert!(matches!(&*warnings, [only] if only.contains("missing.png")), "{warnings:?}");
    assert_eq!(nodes[0].downcast::<SkyBox>().unwrap().materials().len(), 6);
    let dome = nodes[1].downcast::<SkyDome>().unwrap().shape();
    assert_eq!((dome.columns, dome.rows, dome.hemispheres), (20, 8, 1.0));
    let terrain = nodes[2].downcast::<Terrain>().unwrap();
    assert_eq!((terrain.texture_repeats(), terrain.height_map().file()), ((1.0, 9.0), Some(&*heights)));
    let water = nodes[3].downcast::<WaterSurface>().unwrap();
    assert_eq!((water.waves(), water.mesh().triangle_count()), (Waves::new(3.0, 300.0, 5.0), 1));
    let shaft = nodes[4].downcast::<VolumeLight>().unwrap().shaft();
    assert_eq!((shaft.slices, shaft.foot_color, shaft.source_distance), ([4, 32], Color::RED, 2.0));
    let text = nodes[5].downcast::<BillboardText>().unwrap();
    assert_eq!((&*text.text(), text.size()), ("a & b", 3.0));

    let huge = node_xml("skyDome", &[("HorizontalResolution", "2000000000")], &[]);
    assert_eq!(load(&scene, &folder, &[huge]).unwrap_err().kind(), ErrorKind::LimitExceeded);
    folder.write("heights.png", "not a picture");
    assert!(load(&scene, &folder, &file).unwrap_err().to_string().contains("heights.png"));
    Ok(())
}

#[test]
fn every_material_type_of_irrlicht_is_read() -> Result<()> {
    let (_device, scene) = null_device();
    let folder = Folder::new();
    let blend = |source, destination| MaterialType::Blend(BlendFunc::new(source, destination));
    let by_alpha = blend(BlendFactor::SourceAlpha, BlendFactor::OneMinusSourceAlpha);
    let in_the_bits = format!("{:e}", f32::from_bits(0x2167));
    let cases = [
        ("detail_map", "0", MaterialType::DetailMap, Relief::None),
        ("solid_2layer", "0", MaterialType::TwoLayers, Relief::None),
        ("sphere_map", "0", MaterialType::SphereMap, Relief::None),
        ("reflection_2layer", "0", MaterialType::Reflection, Relief::None),
        ("trans_reflection_2layer", "0", MaterialType::TransparentReflection, Relief::None),
        ("normalmap_trans_add", "0", MaterialType::Additive, Relief::NormalMap),
        ("parallaxmap_solid", "0", MaterialType::Solid, Relief::Parallax { depth: 0.02 }),
        ("Parallaxmap_trans_vertexalpha", "0.05", MaterialType::VertexAlpha, Relief::Parallax { depth: 0.05 }),
        ("onetexture_blend", &in_the_bits, by_alpha, Relief::None),
        ("onetexture_blend", "67079.000000", by_alpha, Relief::None),
        ("onetexture_blend", "0.000000", blend(BlendFactor::SourceColor, BlendFactor::One), Relief::None),
    ];
    for (name, parameter, material_type, relief) in cases {
        let cube = node_xml("cube", &[], &[("Type", name), ("Param1", parameter)]);
        let material = load(&scene, &folder, &[cube])?[0].material();
        assert_eq!((material.material_type, material.relief), (material_type, relief), "{name} {parameter}");
    }
    Ok(())
}
