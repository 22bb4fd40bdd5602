//! The built-in animators' poses, worked out by hand.

use marshlight::testing::AnimatorCheck;

use crate::support::*;

const SQUARE: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [10.0, 0.0, 0.0], [10.0, 10.0, 0.0], [0.0, 10.0, 0.0]];

/// A node that has been animated from time 0, at `time_ms`.
fn posed(animator: impl Into<Animator>, time_ms: u64) -> SceneNode {
    let animator = animator.into();
    let node = SceneNode::new();
    for time_ms in [0, time_ms] {
        _ = animator.step(&node, time_ms).unwrap();
    }
    node
}

fn all_animators() -> Vec<fn() -> Animator> {
    vec![
        || Rotation::new([33.3, -170.0, 1234.5]).into(),
        || FlyCircle::ellipse([1.0, 2.0, 3.0], 9.0, 4.0).with_axis([1.0, 2.0, 0.5]).with_lap_ms(777).into(),
        || FlyStraight::new([0.0; 3], [9.0, 8.0, 7.0], 1300).into(),
        || FlyStraight::new([0.0; 3], [9.0, 8.0, 7.0], 1300).with_playback(Playback::PingPong).into(),
        || FollowSpline::new(SQUARE).with_speed(1.7).into(),
        || FollowSpline::new(SQUARE).with_playback(Playback::PingPongOnce).into(),
    ]
}

#[test]
fn all_pass_the_checks_of_the_test_kit() {
    for make in all_animators() {
        AnimatorCheck::new(make).with_start_ms(123).with_tolerance(1e-5).assert_all();
    }
}

#[test]
fn poses_are_the_same_across_the_limits_of_f32_i32_and_u32() -> Result<()> {
    for (make, limit) in
        all_animators().into_iter().flat_map(|make| [1 << 24, 1 << 31, 1 << 32].map(|limit| (make, limit)))
    {
        let animator = make();
        let node = SceneNode::new();
        animator.step(&node, limit - 300)?;
        for elapsed_ms in [299, 300, 301, 900] {
            animator.step(&node, limit - 300 + elapsed_ms)?;
            assert_eq!(node.transform(), posed(make(), elapsed_ms).transform());
        }
    }
    Ok(())
}

#[test]
fn after_sixty_days_every_millisecond_still_counts() {
    let time_ms = 60 * 24 * 60 * 60 * 1000 + 1001;
    assert_near(posed(Rotation::new([0.0, 90.0, 0.0]), time_ms).rotation(), [0.0, 90.09, 0.0]);
    assert_near(
        posed(FlyCircle::new([0.0, 5.0, 0.0], 10.0).with_lap_ms(4000), time_ms).position(),
        [0.0157, 5.0, 10.0],
    );
    let shuttle = FlyStraight::new([0.0; 3], [4000.0, 0.0, 0.0], 4000).with_playback(Playback::Loop);
    assert_near(posed(shuttle, time_ms).position(), [1001.0, 0.0, 0.0]);
}

#[test]
fn a_clock_that_is_set_back_is_followed_as_far_as_the_start() -> Result<()> {
    for make in all_animators() {
        let animator = make();
        let node = SceneNode::new();
        for (time_ms, elapsed_ms) in [(1000, 0), (1900, 900), (1200, 200), (5, 0)] {
            animator.step(&node, time_ms)?;
            assert_eq!(node.transform(), posed(make(), elapsed_ms).transform());
        }
    }
    Ok(())
}

#[test]
fn one_animator_keeps_a_start_for_each_of_its_nodes() {
    for make in all_animators() {
        let (_device, scene) = null_device();
        let animator = make();
        let nodes = [0, 400, 700].map(|start_ms| {
            animate_at(&scene, start_ms);
            let node = scene.add_empty();
            node.add_animator(&animator);
            (node, start_ms)
        });
        animate_at(&scene, 1000);
        for (node, start_ms) in nodes.iter() {
            assert_eq!(node.transform(), posed(make(), 1000 - start_ms).transform());
        }
    }
}

#[test]
fn rotations_add_to_each_other_and_to_the_nodes_own() {
    let (_device, scene) = null_device();
    let node = scene.add_empty();
    node.set_rotation([5.0, 10.0, -15.0]);
    node.add_animator(Rotation::new([0.0, 30.0, 0.0]));
    node.add_animator(Rotation::new([20.0, 15.0, 0.0]));
    for time_ms in (0..=2000).step_by(8) {
        animate_at(&scene, time_ms);
    }
    assert_eq!(node.rotation(), vec3(45.0, 100.0, -15.0));
}

#[test]
fn a_circle_starts_at_minus_x_and_heads_for_plus_z() {
    let circle = || FlyCircle::new([1.0, 2.0, 3.0], 10.0).with_lap_ms(4000);
    assert_near(posed(circle(), 0).position(), [-9.0, 2.0, 3.0]);
    assert_near(posed(circle(), 1000).position(), [1.0, 2.0, 13.0]);
    assert_near(posed(circle().with_start(0.25), 1000).position(), [11.0, 2.0, 3.0]);
    assert_near(posed(circle().with_axis([0.0, 0.0, 2.0]), 1000).position(), [11.0, 2.0, 3.0]);
    assert_near(posed(circle().with_lap_ms(0), 1000).position(), [-9.0, 2.0, 3.0]);
    let backwards = FlyCircle::ellipse([0.0; 3], 10.0, 4.0).with_radians_per_ms(-std::f64::consts::PI / 1000.0);
    assert_near(posed(backwards, 500).position(), [0.0, 0.0, -4.0]);
}

#[test]
fn a_straight_flight_ends_loops_or_turns_back() {
    let expected = [
        (Playback::Once, [25.0, 100.0, 100.0], 0),
        (Playback::OnceAndHold, [25.0, 100.0, 100.0], 1),
        (Playback::Loop, [25.0, 25.0, 25.0], 1),
        (Playback::PingPongOnce, [25.0, 75.0, 0.0], 0),
        (Playback::PingPongAndHold, [25.0, 75.0, 0.0], 1),
        (Playback::PingPong, [25.0, 75.0, 25.0], 1),
    ];
    for (playback, places, animators_left) in expected {
        let (_device, scene) = null_device();
        let node = scene.add_empty();
        node.add_animator(FlyStraight::new([0.0; 3], [100.0, 0.0, 0.0], 1000).with_playback(playback));
        let place_at = |time_ms| {
            animate_at(&scene, time_ms);
            node.position().x
        };
        assert_eq!(([250, 1250, 2250].map(place_at), node.animators().len()), (places, animators_left), "{playback:?}");
    }
    assert_eq!(posed(FlyStraight::new([0.0; 3], [1.0; 3], 0), 0).position(), vec3(1.0, 1.0, 1.0));
}

#[test]
fn a_spline_passes_its_points_and_bulges_between_them() {
    assert_near(posed(FollowSpline::new(SQUARE), 2000).position(), SQUARE[2]);
    assert_near(posed(FollowSpline::new(SQUARE), 4500).position(), [5.0, -1.25, 0.0]);
    assert_near(posed(FollowSpline::new(SQUARE).with_tightness(0.0), 500).position(), [5.0, 0.0, 0.0]);
    assert_near(posed(FollowSpline::new(SQUARE).with_playback(Playback::Once), 9000).position(), SQUARE[3]);
    assert_near(posed(FollowSpline::new(SQUARE).with_playback(Playback::PingPong), 4000).position(), SQUARE[2]);
    assert_near(posed(FollowSpline::new([[1.0, 2.0, 3.0]]), 0).position(), [1.0, 2.0, 3.0]);
    assert_near(posed(FollowSpline::new([[0.0; 3]; 0]), 100).position(), [0.0; 3]);
}

#[test]
fn a_flip_book_turns_its_pages() {
    let (_device, scene) = null_device();
    let pages = ["a", "b", "c"].map(|name| texture_of(&scene, name, Color::RED));
    for (playback, expected) in [(Playback::Loop, "abcabc"), (Playback::Once, "abcccc"), (Playback::PingPong, "abcbab")]
    {
        let page =
            |frame: u64| posed(TextureAnimation::new(pages.clone(), 100).with_playback(playback), frame * 100 + 99);
        assert_eq!(
            (0..6).map(|frame| page(frame).material().texture.unwrap().name().to_owned()).collect::<String>(),
            expected
        );
    }
    assert!(posed(TextureAnimation::new([], 100), 50).material().texture.is_none());
}

#[test]
fn deletion_removes_the_node_once_its_time_has_passed() {
    let (_device, scene) = null_device();
    let node = scene.add_empty();
    node.add_animator(Deletion::new(500));
    animate_at(&scene, 500);
    assert!(node.is_in_scene());
    animate_at(&scene, 501);
    assert!(node.drop());
}
