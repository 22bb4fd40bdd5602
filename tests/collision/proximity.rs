//! Overlap and nearest-point queries.

use crate::support::*;

/// Twenty cubes of side 2, at x = 0, 10, 20 and so on.
fn add_row(scene: &SceneManager) -> Vec<SceneNode> {
    let add = |index: usize| {
        let cube = scene.add_cube(2.0);
        cube.set_position([10.0 * index as f32, 0.0, 0.0]);
        cube.into()
    };
    (0..20).map(add).collect()
}

#[test]
fn a_sphere_overlaps_the_nodes_whose_triangles_it_touches() {
    let (_device, scene) = null_device();
    let row = add_row(&scene);
    let overlap = |center: [f32; 3], radius| scene.overlap_sphere(center, radius, &NodeFilter::all());
    assert_eq!(overlap([30.0, 0.0, 0.0], 9.0), row[2..5]);
    assert_eq!(overlap([30.0, 0.0, 0.0], 8.9), row[3..4]);
    assert!(overlap([30.0, 0.0, 0.0], 0.9).is_empty());
    // The corner at (1, 1, 1) is √3 away, though the sphere's box reaches it much sooner.
    assert_eq!([1.7, 1.75].map(|radius| overlap([2.0; 3], radius).len()), [0, 1]);
    assert_eq!([f32::INFINITY, f32::NAN, -1.0].map(|radius| overlap([0.0; 3], radius).len()), [20, 0, 0]);
    let twice = NodeFilter::under_any([scene.root(), &row[3]]).without(&row[2]);
    assert_eq!(scene.overlap_sphere([30.0, 0.0, 0.0], 9.0, &twice), row[3..5]);
}

#[test]
fn a_box_overlaps_a_turned_cube_and_not_the_empty_corner_of_its_bounds() {
    let (_device, scene) = null_device();
    let row = add_row(&scene);
    row[0].set_rotation([0.0, 0.0, 45.0]);
    let overlap = |corner: f32, far_x: f32| {
        scene.overlap_box(Aabb::new([corner, corner, -5.0], [far_x, 5.0, 5.0]), &NodeFilter::all())
    };
    assert!(overlap(0.75, 5.0).is_empty());
    assert_eq!(overlap(0.7, 19.0), row[..3]);
}

#[test]
fn the_nearest_point_is_that_of_a_search_of_every_node() {
    let (_device, scene) = null_device();
    let random = Randomizer::new(4);
    let mesh = Mesh::sphere(1.0, 8, 6);
    mesh.prepare_for_collision();
    // The parent's uneven scale shears its children.
    let parent = scene.add_empty();
    parent.set_scale([3.0, 0.5, 1.0]);
    let baked: Vec<_> = (0..20)
        .map(|index| {
            let node = if index % 2 == 0 { &parent } else { scene.root() }.add_mesh(&mesh);
            node.set_transform(Transform::new(random.direction() * 9.0, random.direction() * 90.0, [0.3, 2.0, -1.0]));
            mesh.transformed(node.absolute_transform())
        })
        .collect();
    let other = scene.create_scene_manager();
    let baked: Vec<_> = baked.iter().map(|mesh| other.add_mesh(mesh)).collect();
    for _ in 0..20 {
        let point = random.direction() * random.range(0.0..30.0);
        let each = baked.iter().filter_map(|node| other.nearest(point, f32::INFINITY, &NodeFilter::under(node)));
        let expected = each.map(|hit| hit.distance).reduce(f32::min).unwrap();
        let hit = scene.nearest(point, f32::INFINITY, &NodeFilter::all()).unwrap();
        assert!((hit.distance - expected).abs() < 1e-4 && (hit.point.distance(point) - expected).abs() < 1e-4);
        assert_eq!(scene.nearest(point, expected * 0.99, &NodeFilter::all()), None);
    }
}

#[test]
fn the_nearest_point_may_be_on_a_face_an_edge_or_a_corner() {
    let (_device, scene) = null_device();
    add_row(&scene);
    let nearest = |point: [f32; 3]| scene.nearest(point, 100.0, &NodeFilter::all()).unwrap().point;
    assert_near(nearest([50.5, 7.0, 0.25]), vec3(50.5, 1.0, 0.25));
    assert_near(nearest([54.0, 7.0, 0.25]), vec3(51.0, 1.0, 0.25));
    assert_near(nearest([56.0, 7.0, -3.0]), vec3(59.0, 1.0, -1.0));
}
