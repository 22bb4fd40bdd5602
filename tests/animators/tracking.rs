//! `Spring`, `Follow` and `LookAt`.

use std::f32::consts::{LN_2, PI};

use crate::support::*;

/// Animates from the timer's time up to `end_ms`.
pub fn run_until(scene: &SceneManager, end_ms: u64, frame_ms: u64) {
    while scene.timer().time_ms() < end_ms {
        animate_at(scene, (scene.timer().time_ms() + frame_ms).min(end_ms));
    }
}

#[track_caller]
pub fn assert_within(actual: Vec3, expected: [f32; 3], tolerance: f32) {
    assert!(actual.distance(expected.into()) <= tolerance, "{actual:?} is not {expected:?}");
}

/// A parent that is scaled, and moves and turns all the time.
pub fn add_restless_parent(scene: &SceneManager) -> SceneNode {
    let parent = scene.add_empty();
    parent.set_scale([2.0; 3]);
    parent.add_animator(FlyStraight::new([0.0; 3], [5.0, 7.0, 0.0], 10_000));
    parent.add_animator(Rotation::new([10.0, 50.0, 20.0]));
    parent
}

#[test]
fn a_spring_follows_the_oscillator_equation_at_any_frame_rate_and_under_any_parent() {
    // At 1 Hz and after half a second, the angle is pi. Each number is the part of the way that is still to go.
    let undamped = -1.0;
    let critical = (1.0 + PI) * (-PI).exp();
    let overdamped = (4.0 * (-PI / 2.0).exp() - (-2.0 * PI).exp()) / 3.0;
    for (ratio, remaining) in [(0.0, undamped), (1.0, critical), (1.25, overdamped)] {
        for frame_ms in [1, 17, 500] {
            let (_device, scene) = null_device();
            let node = add_restless_parent(&scene).add_empty();
            node.add_animator(Spring::new([10.0, 0.0, 0.0]).with_frequency(1.0).with_damping_ratio(ratio));
            animate_at(&scene, 0);
            run_until(&scene, 500, frame_ms);
            assert_within(node.absolute_position(), [10.0 * (1.0 - remaining), 0.0, 0.0], 1e-3);
        }
    }
}

#[test]
fn a_kicked_spring_swings_out_by_its_speed_over_its_angular_frequency() {
    let (_device, scene) = null_device();
    let node = scene.add_empty();
    let spring = Animator::new(Spring::new([0.0; 3]).with_frequency(1.0).with_damping_ratio(0.0));
    node.add_animator(&spring);
    animate_at(&scene, 0);
    spring.with_mut(|spring: &mut Spring| spring.add_velocity(&node, [0.0, 2.0 * PI, 0.0])).unwrap();
    animate_at(&scene, 250);
    assert_within(node.position(), [0.0, 1.0, 0.0], 1e-4);
    assert_within(spring.with_mut(|spring: &mut Spring| spring.velocity(&node)).unwrap(), [0.0; 3], 1e-4);
}

#[test]
fn followers_lag_a_moving_target_by_the_same_at_any_frame_rate() {
    for frame_ms in [2, 33, 1000] {
        let (_device, scene) = null_device();
        let [rigid, damped, sprung, target] = [(); 4].map(|()| scene.add_empty());
        target.set_rotation([0.0, 90.0, 0.0]);
        target.add_animator(FlyStraight::new([0.0; 3], [100.0, 0.0, 0.0], 10_000));
        rigid.add_animator(Follow::new(&target).with_offset([0.0, 1.0, 0.0]).with_local_offset([0.0, 0.0, -2.0]));
        damped.add_animator(Follow::new(&target).with_damping(1000));
        sprung.add_animator(Spring::new(&target).with_damping_ratio(1.0));
        animate_at(&scene, 0);
        run_until(&scene, 2000, frame_ms);
        assert_within(rigid.position(), [18.0, 1.0, 0.0], 1e-3);
        // The lag tends to speed × half-life / ln 2, and is three quarters of that after two half-lives.
        assert_within(damped.position(), [20.0 - 0.75 * 10.0 / LN_2, 0.0, 0.0], 1e-3);
        // A spring lags by 2 × ratio × speed / angular frequency.
        assert_within(sprung.position(), [20.0 - 20.0 / (4.0 * PI), 0.0, 0.0], 1e-3);
    }
}

#[test]
fn a_follower_settles_where_a_lost_target_was_and_takes_a_new_one() {
    assert_nothing_left_alive(|| {
        let (_device, scene) = null_device();
        let group = scene.add_empty();
        group.set_position([8.0, 0.0, 0.0]);
        let target = group.add_empty();
        let node = scene.add_empty();
        let follow = Animator::new(Follow::new(&target).with_damping(100));
        node.add_animator(&follow);
        animate_at(&scene, 0);
        target.remove();
        animate_at(&scene, 100);
        assert_near(node.position(), [4.0, 0.0, 0.0]);
        assert!(target.drop());
        animate_at(&scene, 200);
        assert_near(node.position(), [6.0, 0.0, 0.0]);
        follow.with_mut(|follow: &mut Follow| follow.set_target([6.0, 4.0, 0.0])).unwrap();
        animate_at(&scene, 300);
        assert_near(node.position(), [6.0, 2.0, 0.0]);
        animate_at(&scene, 0);
        assert_near(node.position(), [6.0, 2.0, 0.0]);
        follow.with_mut(|follow: &mut Follow| follow.snap(&node)).unwrap();
        animate_at(&scene, 1);
        assert_near(node.position(), [6.0, 4.0, 0.0]);
    });
}

#[test]
fn a_duplicated_follower_follows_the_duplicated_target() {
    let (_device, scene) = null_device();
    let group = scene.add_empty();
    let [node, target] = [(); 2].map(|()| group.add_empty());
    node.add_animator(Follow::new(&target));
    let copies = group.duplicate().unwrap().children();
    copies[1].set_position([3.0, 0.0, 0.0]);
    animate_at(&scene, 0);
    assert_eq!([node.position().x, copies[0].position().x], [0.0, 3.0]);
}

#[test]
fn look_at_faces_its_target_under_an_unevenly_scaled_parent() {
    let (_device, scene) = null_device();
    let parent = add_restless_parent(&scene);
    parent.set_scale([1.0, 3.0, 0.5]);
    let node = parent.add_empty();
    node.add_animator(LookAt::new([4.0, -2.0, 9.0]));
    run_until(&scene, 700, 100);
    let wanted = (vec3(4.0, -2.0, 9.0) - node.absolute_position()).normalize();
    assert_within(node.absolute_transform().z.truncate().normalize(), wanted.into(), 1e-4);
}

#[test]
fn look_at_turns_the_short_way_unless_its_limits_forbid_it() {
    for frame_ms in [5, 100] {
        let (_device, scene) = null_device();
        let [free, limited] = [(); 2].map(|()| scene.add_empty());
        free.set_rotation([0.0, 135.0, 0.0]);
        limited.set_rotation([0.0, 100.0, 0.0]);
        // The target is at a yaw of -135 degrees, and 45 degrees up.
        let look_at = LookAt::new([-1.0, 2f32.sqrt(), -1.0]).with_damping(100);
        free.add_animator(look_at.clone().with_pitch_limits(0.0, 0.0));
        limited.add_animator(look_at.with_yaw_limits(-120.0, 120.0).with_pitch_limits(-10.0, 30.0));
        run_until(&scene, 100, frame_ms);
        assert_within(free.orientation() * Vec3::unit_z(), [0.0, 0.0, -1.0], 1e-4);
        assert_within(limited.rotation(), [-15.0, -10.0, 0.0], 1e-3);
    }
}

#[test]
fn look_at_aims_a_camera_and_starts_from_its_view() {
    let (_device, scene) = null_device();
    let camera = scene.add_camera([0.0; 3], [5.0, 0.0, 0.0]);
    camera.add_animator(LookAt::new([0.0, 0.0, -5.0]).with_damping(100));
    animate_at(&scene, 100);
    assert_within(camera.view().forward(), [0.5f32.sqrt(), 0.0, -0.5f32.sqrt()], 1e-4);
}

#[test]
fn the_animators_that_track_a_target_keep_the_rules_of_the_test_kit() {
    let target = SceneNode::new();
    let makers: [fn(&SceneNode) -> Animator; 4] = [
        |target| Spring::new(target).into(),
        |target| Follow::new(target).with_damping(100).into(),
        |target| LookAt::new(target).with_damping(100).into(),
        |target| FollowCamera::new(target, 5.0).into(),
    ];
    for make in makers {
        marshlight::testing::AnimatorCheck::new(|| make(&target))
            .with_target(&target, |time_ms| [(time_ms as f32 / 300.0).sin(), 1.0, 4.0])
            .assert_all_for_simulation();
    }
}
