//! Which nodes are drawn, and in what order.

use crate::support::*;

fn glass(color: Color) -> Material {
    unlit(color.with_alpha(0.5)).with_type(MaterialType::VertexAlpha)
}

#[test]
fn with_no_camera_only_the_background_is_drawn() -> Result<()> {
    let (device, scene) = gl_device();
    add_square(&scene, 64.0, 0.0, unlit(Color::RED));
    scene.set_active_camera(None)?;
    assert_eq!(color_at(&device, 0, 0), [0; 3]);
    Ok(())
}

#[test]
fn a_texel_of_128_stays_128_and_the_texture_is_upright() -> Result<()> {
    let (device, scene) = gl_device();
    let image = Image::from_fn(2, 2, |x, y| if (x, y) == (0, 0) { Color::rgb8(128, 128, 128) } else { Color::RED });
    let texture = device.video_driver().add_texture("corner", &image)?;
    add_square(&scene, 32.0, 0.0, Material::unlit().with_texture(&texture).with_filter(Filter::Nearest));
    assert_eq!(
        [color_at(&device, -8, 8), color_at(&device, -8, -8), color_at(&device, 8, 8)],
        [[128; 3], [255, 0, 0], [255, 0, 0]]
    );
    device.video_driver().begin_scene(Color::rgb8(128, 128, 128))?;
    assert_eq!(device.video_driver().screenshot()?.pixel(0, 0), Some([128, 128, 128, 255]));
    Ok(())
}

#[test]
fn a_mesh_of_over_70_000_vertices_is_drawn_whole() {
    let (device, scene) = gl_device();
    let mesh = Mesh::plane([64.0, 64.0], [270, 270], [1.0, 1.0]).with_material(unlit(Color::WHITE));
    assert!(mesh.buffers()[0].geometry().vertices().len() > 70_000);
    scene.add_mesh(&mesh).set_rotation([-90.0, 0.0, 0.0]);
    assert!(screenshot(&device).rgba().iter().all(|&level| level == 255));
}

#[test]
fn a_batch_of_20_480_billboards_or_cubes_is_drawn_whole() {
    for billboards in [false, true] {
        let (device, scene) = gl_device();
        for index in 0..20_480 {
            let node: SceneNode =
                if billboards { scene.add_billboard([1.0, 1.0]).into() } else { scene.add_cube(1.0).into() };
            node.set_position([(index / 5 % 64) as f32 - 31.5, (index / 320) as f32 - 31.5, (index % 5) as f32]);
            node.set_material(unlit(Color::WHITE));
        }
        assert!(screenshot(&device).rgba().iter().all(|&level| level == 255));
        let stats = device.video_driver().frame_stats();
        assert!(stats.batches == 1 && stats.draw_calls < 50, "{stats:?}");
    }
}

#[test]
fn nodes_out_of_view_and_meshes_that_no_node_shows_add_no_work() -> Result<()> {
    let folder = Folder::new();
    let (device, scene) = gl_device();
    let cubes = [0.0, 36.0, 38.0, -500.0].map(|x| {
        let cube = scene.add_cube(10.0);
        cube.set_position([x, 0.0, 0.0]);
        cube
    });
    let triangles = || draw_frame_at(&device, 0).map(|()| device.video_driver().frame_stats().triangles);
    assert_eq!(triangles()?, 24);
    // Only the first frame sends the instances.
    triangles()?;
    let before = (device.video_driver().frame_stats(), device.video_driver().gpu_resources());
    scene.mesh(folder.write("unused.obj", TRIANGLE_OBJ))?;
    triangles()?;
    assert_eq!((device.video_driver().frame_stats(), device.video_driver().gpu_resources()), before);
    cubes[3].set_scale([100.0; 3]);
    assert_eq!(triangles()?, 36);
    Ok(())
}

#[test]
fn culling_agrees_with_a_test_of_each_box_while_things_move() -> Result<()> {
    let (device, scene) = null_device();
    let random = Randomizer::new(3);
    let camera = scene.add_camera([0.0; 3], [0.0, 0.0, 1.0]);
    camera.set_near_and_far(1.0, 150.0);
    let cubes: Vec<_> = (0..2000).map(|_| scene.add_cube(2.0)).collect();
    for (cube, index) in cubes.iter().zip(0..) {
        cube.set_position([(index % 50 * 5 - 125) as f32, 0.0, (index / 50 * 5 - 100) as f32])
    }
    for _ in 0..60 {
        camera.set_target(random.direction());
        for _ in 0..5 {
            cubes[random.index(cubes.len())].translate(random.direction() * 90.0);
        }
        draw_frame_at(&device, 0)?;
        let view = camera.view();
        assert_eq!(
            device.video_driver().frame_stats().triangles,
            12 * cubes.iter().filter(|cube| view.sees(cube.absolute_bounds())).count()
        );
    }
    Ok(())
}

#[test]
fn transparent_meshes_are_sorted_by_the_centre_of_their_bounds() -> Result<()> {
    let (device, scene) = gl_device();
    add_square(&scene, 20.0, 0.0, glass(Color::RED));
    // Its origin is the nearer, and its triangle the further.
    let corners = [[-20.0, -20.0, 60.0], [0.0, 20.0, 60.0], [20.0, -20.0, 60.0]].map(Vertex::new);
    let far = scene
        .add_mesh(&Mesh::new([MeshBuffer::new(&Geometry::new(corners.into(), vec![0, 1, 2])?, glass(Color::BLUE))]));
    far.set_position([0.0, 0.0, -30.0]);
    assert_color(color_at(&device, 0, 0), [128, 0, 64]);
    Ok(())
}

#[test]
fn equally_far_transparent_meshes_keep_their_order() {
    let (device, scene) = gl_device();
    let mut filler = scene.add_empty();
    add_square(&scene, 20.0, 0.0, glass(Color::RED));
    filler.remove();
    filler = add_square(&scene, 20.0, 0.0, glass(Color::BLUE)).into();
    for frame in 0..20 {
        add_square(&scene, 2.0, frame as f32 - 10.0, glass(Color::GREEN)).translate([25.0, 0.0, 0.0]);
        filler.set_rotation([-90.0, 0.0, 90.0 * frame as f32]);
        assert_color(color_at(&device, 0, 0), [64, 0, 128]);
    }
}

#[test]
fn a_mirrored_node_shows_its_lit_outside_alone_merged_or_instanced() -> Result<()> {
    for (mesh, copies) in [(Mesh::cube(16.0), 1), (Mesh::cube(16.0), 3), (Mesh::sphere(8.0, 64, 32), 3)] {
        for culling in [Culling::Back, Culling::None] {
            let (device, scene) = gl_device();
            scene.add_directional_light([0.0, 0.0, 1.0], Color::gray(0.8));
            let mesh = mesh.with_material(Material::lit().with_culling(culling));
            let parent = scene.add_empty();
            let nodes: Vec<_> = (0..copies).map(|_| scene.add_mesh(&mesh)).collect();
            for (node, y) in nodes.iter().zip([0.0, 20.0, -20.0]) {
                node.set_position([0.0, y, 0.0]);
            }
            parent.add_child(&nodes[0])?;
            for scale in [[1.0; 3], [-1.0, 1.0, 1.0], [1.0, 1.0, -1.0], [-1.0; 3]] {
                parent.set_scale(scale);
                for &y in [0, 20, -20][..copies].iter() {
                    assert_color(color_at(&device, 0, y), [204; 3]);
                }
            }
        }
    }
    Ok(())
}

#[test]
fn tints_differ_within_one_batch_and_opacity_blends() {
    for mesh in [Mesh::cube(16.0), Mesh::sphere(8.0, 64, 32)] {
        let (device, scene) = gl_device();
        let mesh = mesh.with_material(Material::unlit());
        let nodes = [-20.0, 0.0, 20.0].map(|x| {
            let node = scene.add_mesh(&mesh);
            node.set_position([x, 0.0, 0.0]);
            node
        });
        nodes[1].set_tint(Color::GREEN);
        assert_eq!([-20, 0, 20].map(|x| color_at(&device, x, 0)), [[255; 3], [0, 255, 0], [255; 3]]);
        assert_eq!(device.video_driver().frame_stats().batches, 1);
        nodes[1].set_opacity(0.25);
        assert_color(color_at(&device, 0, 0), [0, 64, 0]);
    }
}

#[test]
fn a_split_screen_animates_once_and_draws_two_scenes() -> Result<()> {
    let (device, left) = gl_device();
    let driver = device.video_driver();
    let right = left.create_scene_manager();
    right.add_camera([0.0, 0.0, -100.0], [0.0; 3]);
    add_square(&left, 500.0, 0.0, unlit(Color::RED));
    add_square(&right, 500.0, 0.0, unlit(Color::BLUE));
    driver.begin_scene(Color::GREEN)?;
    for (scene, viewport) in [(&left, Viewport::new(0, 0, 32, 20)), (&right, Viewport::new(32, 0, 999, 64))] {
        driver.set_viewport(viewport)?;
        scene.draw()?;
    }
    driver.end_scene()?;
    let pixels = [(31, 19), (31, 20), (32, 63)].map(|(x, y)| driver.screenshot().unwrap().pixel(x, y).unwrap());
    assert_eq!(pixels, [Color::RED, Color::GREEN, Color::BLUE].map(Color::to_rgba8));
    Ok(())
}

#[test]
fn a_debugging_box_is_hidden_by_what_is_in_front() -> Result<()> {
    let (device, scene) = gl_device();
    let driver = device.video_driver();
    add_square(&scene, 30.0, -20.0, unlit(Color::RED));
    driver.begin_scene(Color::BLACK)?;
    scene.draw_all()?;
    driver.draw_box(Aabb::new([-25.5, 0.5, 0.0], [25.5, 25.5, 5.0]), Color::YELLOW);
    driver.end_scene()?;
    let picture = driver.screenshot()?;
    assert_eq!(
        [picture.pixel(52, 31), picture.pixel(32, 31)],
        [Color::YELLOW, Color::RED].map(|color| Some(color.to_rgba8()))
    );
    assert_eq!(driver.frame_stats().lines, 12);
    Ok(())
}

#[test]
fn multisampling_smooths_edges() -> Result<()> {
    for (samples, has_grays) in [(0, false), (4, true)] {
        let device = headless().size(64, 64).multisampling(samples).build()?;
        device.scene_manager().add_camera([0.0, 0.0, -50.0], [0.0; 3]);
        add_square(&device.scene_manager(), 30.0, 0.0, unlit(Color::WHITE)).rotate([0.0, 0.0, 20.0]);
        let is_smooth = || screenshot(&device).rgba().iter().any(|level| (1..255).contains(level));
        assert_eq!(is_smooth(), has_grays);
        device.video_driver().set_multisampling(if has_grays { 0 } else { u32::MAX });
        assert_eq!(is_smooth(), !has_grays);
    }
    Ok(())
}

#[test]
fn llvmpipe_is_known_as_software_and_the_null_driver_is_not() {
    let (device, _) = gl_device();
    let driver = device.video_driver();
    assert!(driver.is_software() || !driver.renderer_name().contains("llvmpipe"));
    assert!(!null_device().0.video_driver().is_software());
}
