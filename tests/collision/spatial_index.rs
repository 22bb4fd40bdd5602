//! Queries on scenes that are large enough to be indexed, while those change.

use crate::support::house::*;
use crate::support::*;

/// Makes the scene too large to be searched node by node.
fn add_distant_cubes(parent: &SceneNode) {
    for index in 0..30 {
        parent.add_cube(1.0).set_position([3.0 * index as f32, -1000.0, 0.0]);
    }
}

fn node_at(scene: &SceneManager, x: f32, y: f32) -> Option<SceneNode> {
    scene.cast_ray(Ray::new([x, y, -50.0], [x, y, 50.0]), &NodeFilter::all())?.node
}

/// The nearest hit, from one query on each node's transformed mesh.
fn search_every_node(top: &SceneNode, ray: Ray) -> Option<f32> {
    let is_solid = |node: &SceneNode| {
        std::iter::successors(Some(node.grab()), SceneNode::parent)
            .all(|it| it.is_visible() || it.is_solid_when_hidden())
    };
    let nodes = top.descendants().into_iter().chain([top.grab()]).filter(is_solid);
    let hits = nodes.filter_map(|node| node.solid_mesh()?.transformed(node.absolute_transform()).cast_ray(ray));
    hits.map(|hit| hit.distance).reduce(f32::min)
}

#[test]
fn rays_agree_with_a_search_of_every_node_through_random_edits() {
    let (device, scene) = null_device();
    let random = Randomizer::new(3);
    let mesh = Mesh::cube(4.0);
    let outside = scene.add_empty();
    outside.remove();
    let mut nodes: Vec<SceneNode> = vec![scene.add_empty(), outside.add_empty()];
    let mut hit_count = 0;
    for round in 0..150 {
        for _ in 0..if round % 30 == 0 { 40 } else { 4 } {
            let [node, other] = [0, 1].map(|_| nodes[random.index(nodes.len())].grab());
            match random.index(12) {
                0..=2 => {
                    nodes.push([scene.root(), &outside, &node][random.index(3)].add_mesh(&mesh).into());
                    nodes[nodes.len() - 1].set_position(random.direction() * 10.0);
                }
                3 | 4 => node.translate(random.direction() * random.range(0.0..5.0)),
                5 => node.rotate(random.direction() * 90.0),
                6 => node.set_visible(!node.is_visible() || random.index(2) == 0),
                7 => node.set_solid_when_hidden(random.index(2) == 0),
                8 => _ = other.add_child(&node),
                9 if nodes.len() > 5 => nodes.swap_remove(random.index(nodes.len())).remove(),
                10 => draw_frame_at(&device, round).unwrap(),
                _ => scene.root().translate(random.direction()),
            }
        }
        let target = nodes[random.index(nodes.len())].grab();
        let middle = target.absolute_position() + random.direction();
        let half = random.direction() * 30.0;
        let ray = Ray::new(middle - half, middle + half);
        for top in [scene.root(), &outside, &target] {
            let found = scene.cast_ray(ray, &NodeFilter::under(top)).map(|hit| hit.distance);
            let expected = search_every_node(top, ray);
            assert!(
                found.zip(expected).map_or(found == expected, |(a, b)| (a - b).abs() < 1e-2),
                "{round}: {found:?}, {expected:?}"
            );
            hit_count += usize::from(found.is_some());
        }
    }
    assert!(hit_count > 150, "{hit_count}");
}

#[test]
fn a_query_visits_only_the_nodes_near_it_even_after_all_have_moved() {
    let (_device, scene) = null_device();
    let mesh = Mesh::cube(1.0);
    let cubes: Vec<_> = (0..900).map(|_| scene.add_mesh(&mesh)).collect();
    for stride in [1, 7, 11] {
        for (index, cube) in cubes.iter().enumerate() {
            let cell = index * stride % 900;
            cube.set_position([(cell % 30) as f32 * 3.0, (cell / 30) as f32 * 3.0, 0.0]);
        }
        let visits = std::cell::Cell::new(0);
        let filter = NodeFilter::all().with_test(|_| {
            visits.set(visits.get() + 1);
            true
        });
        let hit = scene.cast_ray(Ray::new([-5.0, 0.0, 0.0], [100.0, 0.0, 0.0]), &filter);
        assert_eq!((hit.and_then(|hit| hit.node), visits.get()), (Some(cubes[0].grab().into()), 1));
    }
}

#[test]
fn a_hidden_node_can_stay_solid_and_that_is_copied_and_saved() -> Result<()> {
    let (device, scene) = gl_device();
    add_distant_cubes(scene.root());
    let level = scene.add_empty();
    let fence = level.add_empty();
    let plank = fence.add_cube(10.0);
    plank.set_material(unlit(Color::RED));
    plank.set_name("plank");
    fence.set_visible(false);
    assert_eq!(node_at(&scene, 0.0, 0.0), None);

    fence.set_solid_when_hidden(true);
    assert_eq!((node_at(&scene, 0.0, 0.0), color_at(&device, 0, 0)), (Some(plank.grab().into()), [0; 3]));
    let slide =
        scene.slide(Ellipsoid::new([0.0, 0.0, -20.0], [1.0; 3]), [0.0, 0.0, 30.0], [0.0; 3], &NodeFilter::all());
    assert!((slide.position.z + 6.0).abs() < 0.01);
    fence.duplicate()?.set_position([20.0, 0.0, 0.0]);
    assert!(node_at(&scene, 20.0, 0.0).is_some());

    let folder = Folder::new();
    scene.save_scene(folder.path("level.irr"))?;
    let loaded = scene.create_scene_manager();
    loaded.load_scene(folder.path("level.irr"))?;
    assert_eq!(
        node_at(&loaded, 0.0, 0.0).map(|node| (node.name(), node.is_truly_visible())),
        Some(("plank".into(), false))
    );

    level.set_visible(false);
    assert_eq!(node_at(&scene, 0.0, 0.0), None);
    Ok(())
}

#[test]
fn a_query_sees_a_clip_and_a_moved_bone_with_no_frame_in_between() -> Result<()> {
    let (_device, scene) = null_device();
    add_distant_cubes(scene.root());
    let house = add_house(&scene);
    let flag = Some(part(&house, "flag"));
    let flag_at = |x: f32, y: f32| {
        let filter = NodeFilter::all().with_test(|node| node.name() == "flag");
        scene.cast_ray(Ray::new([x, y, -50.0], [x, y, 50.0]), &filter).and_then(|hit| hit.node)
    };
    assert_eq!((flag_at(1.0, 5.0), flag_at(15.0, 5.0)), (flag.clone(), None));
    house.play("wave")?;
    scene.timer().set_time_ms(750);
    assert_eq!((flag_at(1.0, 5.0), flag_at(15.0, 5.0)), (None, flag.clone()));
    house.play(Motion::rest())?;
    assert_eq!((flag_at(1.0, 5.0), flag_at(15.0, 5.0)), (flag.clone(), None));
    for height in [100.0, 200.0] {
        part(&house, "hand").translate([0.0, 100.0, 0.0]);
        assert_eq!(flag_at(1.0, height + 5.0), flag);
    }
    Ok(())
}

/// Counts the calls of its bounds updater.
#[derive(Clone)]
struct Posed(Log<()>);

impl ISceneNode for Posed {
    fn bounds_updater(&self) -> Option<fn(&SceneNode)> {
        Some(|node| _ = node.downcast::<Self>().unwrap().with(|posed| posed.0.push(())))
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

#[test]
fn many_queries_pose_a_node_once_and_only_if_they_search_its_subtree() {
    let (_device, scene) = null_device();
    let level = scene.add_empty();
    add_distant_cubes(&level);
    let (inside, outside) = (Log::new(), Log::new());
    let posed = level.add_node(Posed(inside.clone()));
    scene.add_node(Posed(outside.clone()));
    let calls = || {
        for _ in 0..5 {
            scene.cast_ray(Ray::new([0.0; 3], [1.0; 3]), &NodeFilter::under(&level));
        }
        (inside.take().len(), outside.take().len())
    };
    assert_eq!([calls(), calls()], [(1, 0), (0, 0)]);
    scene.timer().set_time_ms(16);
    assert_eq!(calls(), (1, 0));
    posed.invalidate_bounds();
    assert_eq!(calls(), (1, 0));
}

#[test]
fn a_node_is_posed_after_its_group_has_moved_into_a_subtree_that_was_searched_already() {
    for sibling_count in [0, 300] {
        let (_device, scene) = null_device();
        let (level, group) = (scene.add_empty(), scene.add_empty());
        for _ in 0..sibling_count {
            group.add_empty();
        }
        let calls = Log::new();
        group.add_node(Posed(calls.clone()));
        let calls_in_query = || {
            scene.cast_ray(Ray::new([0.0; 3], [1.0; 3]), &NodeFilter::under(&level));
            calls.take().len()
        };
        assert_eq!(calls_in_query(), 0);
        _ = level.add_child(&group);
        assert_eq!(calls_in_query(), 1);
    }
}

#[test]
fn a_filter_may_edit_the_scene_and_make_queries_of_its_own() {
    let (_device, scene) = null_device();
    for index in 0..30 {
        scene.add_cube(1.0).set_position([0.0, 0.0, index as f32 * 1.5]);
    }
    let filter = NodeFilter::all().with_test(|node| {
        let is_last = node.position().z > 43.0;
        if !is_last {
            node.remove();
        }
        node_at(&scene, 0.0, 0.0).is_some() && is_last
    });
    let hit = scene.cast_ray(Ray::new([0.0, 0.0, -50.0], [0.0, 0.0, 50.0]), &filter);
    assert_eq!((hit.map(|hit| hit.point.z), scene.root().children().len()), (Some(43.0), 1));
}

#[test]
fn nodes_that_pure_animators_move_on_other_threads_are_found() -> Result<()> {
    let device = Device::builder().driver(DriverType::Null).threads(3).build()?;
    let scene = device.scene_manager();
    let mesh = Mesh::cube(1.0);
    let rise = Animator::pure(|time_ms: u64, transform: &mut Transform| transform.position.y = time_ms as f32);
    for index in 0..4200 {
        let cube = scene.add_mesh(&mesh);
        cube.set_position([2.0 * index as f32, 0.0, 0.0]);
        cube.add_animator(&rise);
    }
    for time_ms in [0, 10] {
        animate_at(&scene, time_ms);
        assert_eq!([0.0, 10.0].map(|y| node_at(&scene, 4000.0, y).is_some()), [time_ms == 0, time_ms == 10]);
    }
    Ok(())
}
