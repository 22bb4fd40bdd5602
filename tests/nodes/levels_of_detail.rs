//! The level-of-detail node, and how a terrain changes level.

use crate::support::*;

fn add_traffic_light(scene: &SceneManager) -> LodMeshNode {
    let level = |color, max_distance| LodLevel::new(&Mesh::cube(8.0).with_material(unlit(color)), max_distance);
    scene.add_lod_mesh(&[level(Color::GREEN, 300.0), level(Color::RED, 150.0)])
}

#[test]
fn a_level_is_chosen_by_the_distance_from_the_camera() {
    let (device, scene) = gl_device();
    let node = add_traffic_light(&scene);
    let colors = || {
        [49.0, 51.0, 201.0].map(|z| {
            node.set_position([0.0, 0.0, z]);
            color_at(&device, 0, 0)
        })
    };
    assert_eq!(colors(), [[255, 0, 0], [0, 255, 0], [0; 3]]);
    node.set_material(unlit(Color::BLUE));
    assert_eq!(colors(), [[0, 0, 255], [0, 0, 255], [0; 3]]);
    assert!(scene.cast_ray(Ray::new([0.0; 3], [0.0, 0.0, 300.0]), &NodeFilter::all()).is_some());
}

#[test]
fn levels_are_saved_with_their_meshes() -> Result<()> {
    let (_device, scene) = null_device();
    let triangle = Mesh::new([buffer_of(&[[Vec3::zero(), Vec3::unit_x(), Vec3::unit_y()]])]);
    let levels = [(Mesh::sphere(1.0, 8, 6), 5.0), (Mesh::cube(2.0), 50.0), (triangle, f32::INFINITY)];
    let nodes =
        [scene.add_lod_mesh(&levels.map(|(mesh, distance)| LodLevel::new(&mesh, distance))), scene.add_lod_mesh(&[])];
    let folder = Folder::new();
    scene.save_scene(folder.path("rocks.irr"))?;
    let loaded = scene.create_scene_manager();
    loaded.load_scene(folder.path("rocks.irr"))?;
    let summary = |node: &SceneNode| -> Vec<_> {
        node.downcast::<LodMesh>()
            .unwrap()
            .levels()
            .iter()
            .map(|level| (level.mesh.triangle_count(), level.max_distance))
            .collect()
    };
    assert_eq!(loaded.root().children().iter().map(summary).collect::<Vec<_>>(), nodes.map(|node| summary(&node)));
    Ok(())
}

#[test]
fn each_level_keeps_its_own_materials_in_a_file() -> Result<()> {
    let (device, scene) = gl_device();
    let folder = Folder::new();
    let source = scene.create_scene_manager();
    add_traffic_light(&source).duplicate()?;
    source.save_scene(folder.path("lights.irr"))?;
    scene.load_scene(folder.path("lights.irr"))?;
    let nodes: Vec<_> = scene.root().children().iter().filter_map(|node| node.downcast::<LodMesh>()).collect();
    assert!(nodes[0].levels()[0].mesh == nodes[1].levels()[0].mesh);
    nodes[1].set_visible(false);
    let colors = [49.0, 51.0].map(|z| {
        nodes[0].set_position([0.0, 0.0, z]);
        color_at(&device, 0, 0)
    });
    assert_eq!(colors, [[255, 0, 0], [0, 255, 0]]);
    Ok(())
}

#[test]
fn the_ground_does_not_jump_where_a_terrain_changes_level() -> Result<()> {
    let (_device, scene) = null_device();
    let random = Randomizer::new(1);
    let terrain = scene.add_terrain(&HeightMap::from_fn(65, 33, |_, _| random.range(0.0..10.0))?);
    let heights = |mesh: &Mesh| -> Vec<f32> {
        let down =
            |index: u16| Ray::new([0.3 + 1.6 * f32::from(index), 20.0, 7.4], [0.3 + 1.6 * f32::from(index), -1.0, 7.4]);
        (0..40).map(|index| mesh.cast_ray(down(index)).unwrap().point.y).collect()
    };
    let largest_change =
        |a: &Mesh, b: &Mesh| heights(a).iter().zip(heights(b)).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
    let seen_from = |x: f32| terrain.mesh_seen_from([x, 5.0, 7.0]);
    // With the default detail, a patch of 32 cells is split within 96 of the eye, and one of 64 within 192.
    for x in [-64.0, -96.0, -192.0] {
        let (near, far) = (seen_from(x + 0.01), seen_from(x - 0.01));
        assert!(near.triangle_count() > far.triangle_count());
        assert!(largest_change(&near, &far) < 0.05, "{} at {x}", largest_change(&near, &far));
    }
    assert!(largest_change(&seen_from(0.0), &seen_from(-200.0)) > 3.0);
    Ok(())
}
