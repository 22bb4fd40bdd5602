//! Rays against meshes and scenes.

use marshlight::cgmath::Vector3;

use crate::support::*;

/// The nearest hit over all `triangles`. It solves by Cramer's rule, which the engine does not use.
fn brute_force(triangles: impl Iterator<Item = [Vec3; 3]>, ray: Ray) -> Option<f32> {
    let [start, end] = [ray.start(), ray.end()].map(|point| point.map(f64::from));
    let volume = |a: Vector3<f64>, b: Vector3<f64>, c: Vector3<f64>| a.dot(b.cross(c));
    let fractions = triangles.filter_map(|corners| {
        let [a, b, c] = corners.map(|corner| corner.map(f64::from));
        let back = start - end;
        let b = b - a;
        let c = c - a;
        let from = start - a;
        let [t, u, v] =
            [volume(from, b, c), volume(back, from, c), volume(back, b, from)].map(|it| it / volume(back, b, c));
        (u >= 0.0 && v >= 0.0 && u + v <= 1.0 && (0.0..=1.0).contains(&t)).then_some(t)
    });
    fractions.reduce(f64::min).map(|fraction| (fraction * start.distance(end)) as f32)
}

#[test]
fn the_tree_agrees_with_brute_force() {
    let random = Randomizer::new(6);
    let (_device, scene) = null_device();
    let mut hits = 0;
    for round in 0..12 {
        let point = || random.direction() * random.range(0.0..10.0);
        let triangle = |_| {
            let middle = point();
            let size = random.range(0.1..2.0).powi(2);
            [(); 3].map(|()| middle + random.direction() * size)
        };
        let triangles: Vec<_> = (0..20 + 50 * round).map(triangle).collect();
        let parts = [&triangles[..7], &[], &triangles[7..]];
        let mesh = Mesh::new(parts.map(buffer_of));
        scene.clear();
        let node = scene.add_mesh(&mesh);
        let scale = random.direction().map(|part| part + part.signum() * 0.3);
        node.set_transform(Transform::new(point(), point() * 30.0, scale));
        let placed = |corner: Vec3| (node.absolute_transform() * corner.extend(1.0)).truncate();
        for index in 0..150 {
            let start = point() * 2.0;
            let ray = Ray::new(start, if index % 4 == 0 { vec3(start.x, -start.y, start.z) } else { point() });
            let hit = mesh.cast_ray(ray);
            assert_eq!(hit.as_ref().map(|hit| hit.distance), brute_force(triangles.iter().copied(), ray), "{ray:?}");
            if let Some(hit) = hit {
                assert_eq!(hit.corners, parts[hit.buffer][hit.triangle]);
            }

            let found = scene.cast_ray(ray, &NodeFilter::all()).map(|hit| hit.distance);
            let expected = brute_force(triangles.iter().map(|corners| corners.map(placed)), ray);
            assert!((found.unwrap_or(-1.0) - expected.unwrap_or(-1.0)).abs() < 0.01, "{found:?} {expected:?}");
            hits += usize::from(found.is_some());
        }
    }
    assert!((400..1400).contains(&hits), "{hits}");
}

#[test]
fn no_ray_slips_through_a_seam() {
    let floor = Mesh::plane([16.0, 16.0], [16, 16], [1.0, 1.0]);
    let ball = Mesh::sphere(3.0, 16, 12);
    for (x, z) in (-16..=16).flat_map(|x| (-16..=16).map(move |z| (x as f32 / 2.0, z as f32 / 2.0))) {
        assert_eq!(floor.cast_ray(Ray::new([x, 2.0, z], [x, -2.0, z])).unwrap().point, vec3(x, 0.0, z));
    }
    for vertex in ball.buffers()[0].geometry().vertices() {
        assert_near(ball.cast_ray(Ray::new([0.0; 3], vertex.position * 2.0)).unwrap().point, vertex.position);
    }
}

#[test]
fn odd_meshes_and_rays_are_harmless() {
    let flat = |z: f32| [vec3(-1.0, -1.0, z), vec3(0.0, 1.0, z), vec3(1.0, -1.0, z)];
    let spread: Vec<_> = (0..250).map(|power| flat(1.4f32.powi(power))).collect();
    let ray = Ray::new([0.0; 3], [0.0, 0.0, 3e38]);
    for (triangles, distance) in
        [(spread, Some(1.0)), (vec![flat(2.0); 500], Some(2.0)), (vec![[Vec3::unit_z(); 3]; 99], None)]
    {
        let mesh = Mesh::new([buffer_of(&triangles)]);
        mesh.prepare_for_collision();
        assert_eq!(mesh.cast_ray(ray).map(|hit| hit.distance), distance);
        for end in [0.0, f32::NAN, f32::INFINITY, 0.9] {
            assert_eq!(mesh.cast_ray(Ray::new([0.0; 3], [0.0, 0.0, end])), None);
        }
    }
    assert_eq!(Mesh::new([]).cast_ray(ray), None);
}

#[test]
fn nodes_are_met_as_they_are_now_mirrored_or_flat() {
    let (_device, scene) = null_device();
    let parent = scene.add_empty();
    let cube = scene.add_cube(2.0);
    parent.add_child(&cube).unwrap();
    parent.set_position([0.0, 0.0, 10.0]);
    for (depth, distance) in [(3.0, 7.0), (-2.0, 8.0), (0.0, 10.0)] {
        parent.set_scale([1.0, 1.0, depth]);
        let hit = scene.cast_ray(Ray::new([0.3, 0.1, 0.0], [0.3, 0.1, 50.0]), &NodeFilter::all()).unwrap();
        assert_eq!((hit.distance, hit.node.as_ref()), (distance, Some(&*cube)));
        assert!(depth == 0.0 || hit.normal == -Vec3::unit_z());
    }
}

#[test]
fn filters_choose_nodes_and_hidden_ones_and_layers_are_left_out() {
    let (_device, scene) = null_device();
    let group = scene.add_empty();
    let layer = scene.add_sprite_layer();
    let cubes = [1, 2, 4, 8].map(|id| {
        let cube = scene.add_cube(0.5);
        cube.set_id(id);
        cube.set_position([0.0, 0.0, id as f32]);
        cube
    });
    layer.add_child(&cubes[0]).unwrap();
    group.add_child(&cubes[2]).unwrap();
    let first = |filter: NodeFilter<'_>| {
        let ray = Ray::new([0.0; 3], [0.0, 0.0, 20.0]);
        let node = scene.cast_ray(ray, &filter).and_then(|hit| hit.node);
        assert_eq!(scene.pick_by_box(ray, &filter).map(|(node, _)| node), node);
        node.map(|node| node.id())
    };
    assert_eq!(first(NodeFilter::all()), Some(2));
    assert_eq!(first(NodeFilter::all().with_id_mask(9)), Some(8));
    assert_eq!(first(NodeFilter::all().with_test(|node| node.id() > 2)), Some(4));
    assert_eq!(first(NodeFilter::all().without(&cubes[1]).without(&group)), Some(8));
    assert_eq!(first(NodeFilter::under(&group)), Some(4));
    group.set_visible(false);
    assert_eq!(first(NodeFilter::under_any([&*cubes[0], &*cubes[2]])), None);
}

#[test]
fn a_box_turns_with_its_node_and_does_not_hide_what_is_in_it() {
    let (_device, scene) = null_device();
    let room = scene.add_cube(100.0);
    let ball = scene.add_sphere(1.0);
    let pick = |x| scene.pick_by_box(Ray::new([x, 0.9, -10.0], [x, 0.9, 90.0]), &NodeFilter::all()).unwrap();
    assert_eq!(pick(0.9).0, *ball);
    ball.set_rotation([0.0, 0.0, 45.0]);
    assert_eq!(pick(0.9), (SceneNode::clone(&room), 60.0));
}

#[test]
fn the_ray_through_a_pixel_is_drawn_at_that_pixel_and_ends_on_the_far_plane() {
    let (_device, scene) = null_device();
    let camera = scene.add_camera([5.0, 20.0, -30.0], [1.0, 2.0, 3.0]);
    camera.set_near_and_far(2.0, 200.0);
    for start_depth in [0.0, 2.0] {
        let view = camera.view();
        let pixel = vec2(123.0, 401.0);
        let ray = view.ray_through(pixel);
        for share in [0.1, 1.0] {
            assert!(view.to_screen(ray.start().lerp(ray.end(), share)).unwrap().distance(pixel) < 0.01);
        }
        let [start, end] = [ray.start(), ray.end()].map(|point| (point - view.eye()).dot(view.forward()));
        assert!((start - start_depth).abs() < 0.01 && (end - 200.0).abs() < 0.01, "{start} {end}");
        camera.set_orthographic(50.0);
    }
}

#[test]
fn inspect_gives_a_hit_and_a_slide() {
    let folder = Folder::new();
    folder.write("a.obj", TRIANGLE_OBJ);
    let RunOutput { stdout: text, .. } =
        folder.run("inspect a.obj --ray -0.25,0.25,2,-0.25,0.25,-2 --slide -0.25,0.25,3,0,0,-9 --radius 1,1,2");
    assert!(text.contains("(-0.25, 0.25, 0) after 2") && text.contains("slide      to (-0.25, 0.25, 2.001)"), "{text}");
    assert!(folder.run("inspect a.obj --json --ray 5,5,5,6,6,6").stdout.contains(r#""hit":null"#));
    assert!(folder.run("inspect a.obj --slide 0,0,0,1,1,1 --radius 1,0,1").stderr.contains("over 0"));
}
