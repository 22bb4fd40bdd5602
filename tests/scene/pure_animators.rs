//! `Animator::pure`, on the scene's own thread and on workers.

use std::cell::RefCell;
use std::sync::Arc;

use crate::support::*;

/// Enough nodes for the worker threads to animate them.
const CROWD: usize = 4200;

fn device_with_threads(threads: usize) -> (Handle<Device>, Handle<SceneManager>) {
    let device = Device::builder().driver(DriverType::Null).threads(threads).build().unwrap();
    let scene = device.scene_manager();
    (device, scene)
}

fn time_as_x() -> Animator {
    Animator::pure(|time_ms, transform| transform.position.x = time_ms as f32)
}

fn add_crowd(parent: &SceneNode, count: usize, animator: &Animator) -> Vec<SceneNode> {
    let nodes: Vec<_> = (0..count).map(|_| parent.add_empty()).collect();
    for node in &nodes {
        node.add_animator(animator);
    }
    nodes
}

#[test]
fn pure_animators_run_between_early_and_main_in_the_order_added() {
    let (_device, scene) = device_with_threads(4);
    let node = scene.add_empty();
    node.add_animator(Animator::from_fn(|node, _| node.translate([1.0, 0.0, 0.0])));
    node.add_animator(Animator::pure(|_, transform| transform.position.x *= -1.0).in_stage(UpdateStage::Late));
    node.add_animator(Animator::pure(|_, transform| transform.position.x += 3.0));
    node.add_animator(Animator::pure(|_, transform| transform.position.x *= 10.0));
    node.add_animator(Animator::from_fn(|node, _| node.set_position([2.0, 0.0, 0.0])).in_stage(UpdateStage::Early));
    for time_ms in [0, 10] {
        animate_at(&scene, time_ms);
        assert_eq!((node.absolute_position().x, scene.stats().animators_run), (-51.0, 5));
    }
    assert!(!scene.thread_pool().has_started());
}

#[test]
fn pure_animators_obey_hiding_pausing_removal_and_duplication() -> Result<()> {
    for threads in [1, 3] {
        let (_device, scene) = device_with_threads(threads);
        let shared = time_as_x();
        let nodes = add_crowd(scene.root(), CROWD, &shared);
        assert_eq!(shared.reference_count(), CROWD + 1);
        let first_xs = || [0, 1, 2, 3, 4].map(|index| nodes[index].position().x);
        animate_at(&scene, 100);
        nodes[0].set_visible(false);
        nodes[1].set_paused(true);
        nodes[2].remove();
        nodes[3].remove_animator(&shared);
        let copy = nodes[4].duplicate()?;
        animate_at(&scene, 300);
        assert_eq!((first_xs(), copy.position().x), ([100.0, 100.0, 100.0, 100.0, 300.0], 300.0));
        assert_eq!(scene.stats().animators_run, CROWD - 3);
        nodes[0].set_visible(true);
        nodes[1].set_paused(false);
        scene.root().add_child(&nodes[2])?;
        animate_at(&scene, 350);
        assert_eq!(first_xs(), [350.0, 150.0, 150.0, 100.0, 350.0]);
        assert_eq!(scene.thread_pool().has_started(), threads > 1);
    }
    Ok(())
}

#[test]
fn a_pure_animator_follows_its_node_into_a_scene_and_drops_its_closure_with_it() -> Result<()> {
    let (_device, scene) = null_device();
    let captured = Arc::new(7.0);
    let height = Arc::clone(&captured);
    let node = SceneNode::new();
    node.set_orientation(Quat::from_angle_y(Deg(33.0)));
    node.add_animator(Animator::pure(move |_, transform| transform.position.y = *height));
    scene.root().add_child(&node)?;
    animate_at(&scene, 0);
    assert_eq!((node.position().y, node.orientation()), (7.0, Quat::from_angle_y(Deg(33.0))));
    node.remove();
    node.drop();
    assert_eq!(Arc::strong_count(&captured), 1);
    Ok(())
}

#[test]
fn the_bits_are_the_same_for_any_number_of_threads() {
    let [one, five] = [1, 5].map(|threads| {
        let (device, scene) = device_with_threads(threads);
        let parent = scene.add_empty();
        parent.add_animator(Rotation::new([10.0, 20.0, 30.0]));
        let sway = Animator::pure(|time_ms, transform| {
            transform.position.y = (transform.position.x + time_ms as f32).sin();
            if transform.position.x % 3.0 == 0.0 {
                transform.rotation.z += transform.position.y;
            }
        });
        // Enough for the workers to refresh the world transforms too.
        for (index, node) in add_crowd(&parent, 17_000, &sway).iter().enumerate() {
            node.set_position([index as f32, 0.0, 0.0]);
            if index % 50 == 0 {
                node.set_orientation(Quat::from_angle_x(Deg(index as f32)));
            }
            if index % 4000 == 0 {
                node.add_empty().set_position([0.0, 0.0, 1.0]);
            }
        }
        for time_ms in [16, 32] {
            draw_frame_at(&device, time_ms).unwrap();
        }
        let bits = |node: &SceneNode| {
            let columns: [[f32; 4]; 4] = node.absolute_transform().into();
            columns.map(|column| column.map(f32::to_bits))
        };
        (scene.stats(), parent.descendants().iter().map(bits).collect::<Vec<_>>())
    });
    assert!(one == five);
}

#[test]
fn a_result_that_is_not_finite_is_refused_with_a_warning() {
    for threads in [1, 2] {
        let (_device, scene) = device_with_threads(threads);
        let nodes = add_crowd(scene.root(), CROWD, &time_as_x());
        nodes[9].add_animator(Animator::pure(|_, transform| {
            transform.position.y = 5.0;
            transform.rotation.x = f32::NAN;
        }));
        let ((), warnings) = with_warnings(|| animate_at(&scene, 40));
        assert!(matches!(&warnings[..], [warning] if warning.contains("Animator::pure")), "{warnings:?}");
        assert_eq!(nodes[9].transform(), Transform::new([40.0, 0.0, 0.0], [0.0; 3], [1.0; 3]));
    }
}

#[test]
fn a_panic_reaches_the_caller_and_leaves_the_scene_usable() {
    for threads in [1, 2] {
        let (_device, scene) = device_with_threads(threads);
        let nodes = add_crowd(scene.root(), CROWD, &time_as_x());
        let child = nodes[0].add_empty();
        nodes[2000].add_animator(Animator::pure(|time_ms, _| assert_ne!(time_ms, 10)));
        assert_eq!(child.absolute_position().x, 0.0);
        assert!(panics(|| animate_at(&scene, 10)));
        assert_eq!(child.absolute_position().x, 10.0);
        animate_at(&scene, 20);
        assert!(nodes.iter().all(|node| node.absolute_position().x == 20.0));
    }
}

#[test]
fn a_closure_may_edit_the_scene_through_a_thread_local() {
    thread_local! {
        static NODE: RefCell<Option<SceneNode>> = const { RefCell::new(None) };
    }
    let (_device, scene) = device_with_threads(1);
    let node = scene.add_empty();
    node.add_animator(Animator::pure(|_, transform| {
        transform.position.x = 5.0;
        let node = NODE.take().unwrap();
        let parent = node.parent().unwrap();
        node.remove();
        assert!(node.drop());
        parent.add_empty().set_name("successor");
    }));
    NODE.set(Some(node));
    let others = add_crowd(scene.root(), CROWD, &time_as_x());
    animate_at(&scene, 30);
    assert_eq!(scene.root().find_by_name("successor").unwrap().position().x, 0.0);
    assert_eq!(others[CROWD - 1].position().x, 30.0);
}

#[test]
fn the_pool_does_every_item_although_one_panics() {
    for threads in [1, 3] {
        let (_device, scene) = device_with_threads(threads);
        let mut numbers: Vec<u32> = (0..100).collect();
        let double = |number: &mut u32| {
            assert_ne!(*number, 7);
            *number *= 2;
        };
        assert!(panics(|| scene.thread_pool().for_each(numbers.iter_mut(), double)));
        assert_eq!(numbers.iter().sum::<u32>(), 9900 - 7);
    }
}
