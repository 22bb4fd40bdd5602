//! `FollowPath` and `Shake`.

use marshlight::animators::PathFacing;
use marshlight::testing::AnimatorCheck;

use super::tracking::{assert_within, run_until};
use crate::support::*;

const UNEVEN_POINTS: [[f32; 3]; 5] = [[0.0; 3], [1.0, 0.0, 0.0], [20.0, 3.0, 4.0], [21.0, 3.0, 9.0], [2.0, 0.0, 12.0]];

fn forward(node: &SceneNode) -> Vec3 {
    node.orientation() * Vec3::unit_z()
}

#[test]
fn a_path_is_travelled_at_a_constant_speed_facing_forwards() {
    let node = SceneNode::new();
    let path = FollowPath::closed(UNEVEN_POINTS, 10.0);
    let lap_ms = (path.length() * 100.0) as u64;
    let animator = Animator::new(path);
    animator.step(&node, 0).unwrap();
    let mut nearest = [f32::MAX; 5];
    for time_ms in 1..lap_ms + 100 {
        let before = node.position();
        animator.step(&node, time_ms).unwrap();
        let step = node.position() - before;
        assert!((step.magnitude() - 0.01).abs() < 1e-4, "{step:?} at {time_ms}");
        assert!(step.normalize().dot(forward(&node)) > 0.999, "at {time_ms}");
        for (distance, point) in nearest.iter_mut().zip(UNEVEN_POINTS) {
            *distance = distance.min(node.position().distance(point.into()));
        }
    }
    assert!(nearest.iter().all(|&distance| distance < 0.006), "{nearest:?}");
}

#[test]
fn a_ping_pong_path_turns_round_and_finishes_at_its_start() {
    let node = SceneNode::new();
    let path = FollowPath::new([[0.0; 3], [3.0, 0.0, 0.0], [3.0, 0.0, 0.0], [3.0, 0.0, 4.0]], 1.0);
    let path = path.with_straight_segments().with_playback(Playback::PingPongOnce);
    assert_eq!(path.length(), 7.0);
    let animator = Animator::new(path);
    for (time_ms, position, direction) in [
        (0, [0.0; 3], [1.0, 0.0, 0.0]),
        (5000, [3.0, 0.0, 2.0], [0.0, 0.0, 1.0]),
        (8000, [3.0, 0.0, 3.0], [0.0, 0.0, -1.0]),
        (15_000, [0.0; 3], [-1.0, 0.0, 0.0]),
    ] {
        assert_eq!(animator.step(&node, time_ms).unwrap(), time_ms > 14_000);
        assert_within(node.position(), position, 1e-5);
        assert_within(forward(&node), direction, 1e-5);
    }
}

#[test]
fn a_path_turns_its_node_as_it_is_told_to() {
    let rotation = |facing| {
        let node = SceneNode::new();
        let path = FollowPath::new([[0.0, 0.0], [4.0, 4.0]], 1.0).with_start_distance(2f32.sqrt());
        Animator::new(path.with_facing(facing)).step(&node, 0).unwrap();
        assert_near(node.position(), [1.0, 1.0, 0.0]);
        node.rotation()
    };
    assert_near(rotation(PathFacing::Forward), [-45.0, 90.0, 0.0]);
    assert_near(rotation(PathFacing::Upright), [0.0, 90.0, 0.0]);
    assert_near(rotation(PathFacing::Forward2d), [0.0, 0.0, 45.0]);
    assert_near(rotation(PathFacing::Unchanged), [0.0; 3]);
}

#[test]
fn a_path_of_too_few_good_points_does_no_harm() {
    let node = SceneNode::new();
    let (path, warnings) = with_warnings(|| FollowPath::closed([[f32::NAN; 3], [1.0; 3], [1.0; 3]], 1.0));
    assert_eq!(warnings.len(), 1);
    Animator::new(path).step(&node, 5).unwrap();
    assert!(Animator::new(FollowPath::new([[0.0; 3]; 0], 1.0)).step(&node, 5).unwrap());
    assert_eq!(node.position(), vec3(1.0, 1.0, 1.0));
}

#[test]
fn paths_and_shakes_keep_the_rules_of_the_test_kit() {
    AnimatorCheck::new(|| FollowPath::closed(UNEVEN_POINTS, 10.0)).assert_all();
    AnimatorCheck::new(|| Shake::new(0.5, 3000).with_rotation([2.0; 3])).assert_all();
}

#[test]
fn a_shake_is_seeded_and_stays_within_its_fading_amplitude() {
    let offsets = |seed| {
        let node = SceneNode::new();
        let shake = Animator::new(Shake::new(2.0, 1000).with_seed(seed));
        let offset_at = |tenth: u64| {
            shake.step(&node, tenth * 100).unwrap();
            let limit = 2.0 * (1.0 - tenth as f32 / 10.0).powi(2);
            assert!((0..3).all(|axis| node.position()[axis].abs() <= limit + 1e-6));
            node.position()
        };
        (0..=10).map(offset_at).collect::<Vec<_>>()
    };
    assert_eq!(offsets(1), offsets(1));
    assert_ne!(offsets(1), offsets(2));
    assert!(offsets(1)[0].is_zero() && offsets(1).iter().any(|offset| offset.magnitude() > 0.5));
}

#[test]
fn a_shake_leaves_no_trace_on_a_node_that_others_move() {
    let (_device, scene) = null_device();
    let [set, pushed, interrupted] = [(); 3].map(|()| scene.add_empty());
    let shake = Shake::new(1.0, 500).with_rotation([5.0; 3]);
    set.add_animator(shake.clone());
    set.add_animator(FlyStraight::new([0.0; 3], [10.0, 0.0, 0.0], 1000));
    pushed.add_animator(Action::move_by(1000, [10.0, 0.0, 0.0]));
    pushed.add_animator(shake.clone());
    interrupted.add_animator(shake);
    run_until(&scene, 130, 10);
    assert!(interrupted.position().magnitude() > 0.01);
    assert_near(set.position(), interrupted.position() + vec3(1.3, 0.0, 0.0));
    assert_near(pushed.position(), set.position());
    interrupted.remove_animators();
    assert_eq!(interrupted.transform(), Transform::IDENTITY);
    run_until(&scene, 600, 10);
    for node in [set, pushed] {
        assert_near(node.position(), [6.0, 0.0, 0.0]);
        assert_eq!((node.rotation(), node.animators().len()), (Vec3::zero(), 1));
    }
}
