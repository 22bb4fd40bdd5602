//! The fast paths that only large scenes take, each checked against a plain computation.

use crate::support::*;

const CROWD: usize = 700;

fn random_transform(random: &Randomizer) -> Transform {
    Transform::new(random.direction() * 9.0, random.direction() * 170.0, [0.9, 1.0, 1.1])
}

fn shuffled<T>(mut items: Vec<T>, random: &Randomizer) -> Vec<T> {
    for index in 1..items.len() {
        items.swap(index, random.index(index + 1));
    }
    items
}

fn assert_placed_by_their_parents(nodes: &[SceneNode]) {
    for node in nodes {
        let lineage = std::iter::successors(Some(node.grab()), SceneNode::parent);
        let expected = lineage.fold(vec3(1.0, 2.0, 3.0).extend(1.0), |point, it| it.transform().to_matrix() * point);
        assert_near((node.absolute_transform() * vec3(1.0, 2.0, 3.0).extend(1.0)).truncate(), expected.truncate());
    }
}

#[test]
fn a_crowd_follows_its_one_parent_whether_or_not_it_is_turned() {
    let (device, scene) = null_device();
    let random = Randomizer::new(1);
    let parent = scene.add_empty();
    let crowd: Vec<_> = (0..CROWD).map(|_| parent.add_empty()).collect();
    for (is_turned, moves_parent) in [(false, false), (true, false), (true, true), (false, true)] {
        for node in &crowd {
            node.set_transform(random_transform(&random));
            node.set_rotation(node.rotation() * f32::from(u8::from(is_turned)));
        }
        parent.set_transform(if moves_parent { random_transform(&random) } else { Transform::IDENTITY });
        draw_frame_at(&device, 0).unwrap();
        assert_placed_by_their_parents(&crowd);
    }
}

#[test]
fn a_tree_that_was_made_in_any_order_follows_its_top_and_runs_parents_first() {
    let (device, scene) = null_device();
    let random = Randomizer::new(2);
    let log = Log::new();
    let nodes = shuffled((0..CROWD).map(|_| scene.add_empty()).collect(), &random);
    for (index, node) in nodes.iter().enumerate().skip(1) {
        nodes[(index - 1) / 5].add_child(node).unwrap();
        node.set_transform(random_transform(&random));
    }
    let logger = log.clone();
    let witness = Animator::from_fn(move |node, _| logger.push(node.grab()));
    for node in &nodes {
        node.add_animator(&witness);
    }
    for frame in 0..8 {
        nodes[frame % 4].set_transform(random_transform(&random));
        draw_frame_at(&device, 0).unwrap();
        assert_placed_by_their_parents(&nodes);
        assert!(log.take() == scene.root().descendants());
    }
}

#[test]
fn culling_keeps_all_that_shows_and_little_else() {
    let (device, scene) = null_device();
    let random = Randomizer::new(3);
    let cubes: Vec<_> = (0..CROWD).map(|_| scene.add_cube(2.0)).collect();
    let camera = scene.add_camera([0.0; 3], [0.0, 0.0, 1.0]);
    for round in 0..60 {
        let movers = cubes.iter().step_by([1, 7, 200][round % 3]);
        for cube in movers {
            cube.set_position(random.direction() * random.range(0.0..90.0));
        }
        camera.set_position(random.direction() * 60.0);
        camera.set_target(random.direction() * 30.0);
        let (near, far) = [(1.0, 70.0), (0.01, 1e4), (0.001, 1e9), (30.0, 50.0)][round % 4];
        camera.set_near_and_far(near, far);
        if round % 5 == 0 {
            camera.set_orthographic(50.0)
        } else {
            camera.set_perspective(random.range(20.0..120.0))
        }
        draw_frame_at(&device, 0).unwrap();

        let to_clip = camera.view().projection_matrix() * camera.view().view_matrix();
        let shows = |point: Vec3| {
            let clip = to_clip * point.extend(1.0);
            clip.x.abs().max(clip.y.abs()).max(clip.z.abs()) < clip.w
        };
        let having_a_corner_in_view = |reach: f32| {
            let corners = Aabb::new([-reach; 3], [reach; 3]).corners().into_iter().chain([Vec3::zero()]);
            cubes.iter().filter(|cube| corners.clone().any(|corner| shows(cube.position() + corner))).count()
        };
        let drawn = device.video_driver().frame_stats().triangles / 12;
        let least = having_a_corner_in_view(1.0);
        let most = having_a_corner_in_view(3.0) + 3;
        assert!((least..=most).contains(&drawn), "round {round}: {drawn} is not from {least} to {most}");
    }
}

#[test]
fn nodes_that_are_parked_far_off_hide_none_of_their_neighbours() {
    for (distance, height) in [1e8, 1e9, 1e10, 1e30].into_iter().flat_map(|far| (0..64u8).map(move |it| (far, it))) {
        let (device, scene) = null_device();
        let height = f32::from(height);
        scene.add_cube(1.0).set_position([0.0, height + 1.0, 10.0]);
        scene.add_camera([0.0, height, 0.0], [0.0, height, 10.0]);
        for _ in 0..4 {
            scene.add_cube(1.0).set_position([0.0, -distance, 10.0]);
        }
        draw_frame_at(&device, 0).unwrap();
        assert_eq!(device.video_driver().frame_stats().triangles, 12, "at {height}, with others {distance} away");
    }
}
