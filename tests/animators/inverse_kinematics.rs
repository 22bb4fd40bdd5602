//! Two-bone IK, joint look-at and foot placement. `legs_rig` describes the skeleton.

use marshlight::animators::{FootPlacement, JointLookAt, TwoBoneIk};

use crate::support::legs::*;
use crate::support::*;

fn add_legs(scene: &SceneManager) -> AnimatedMeshNode {
    scene.add_animated_mesh(&mesh_of_rig(scene, legs_rig()))
}

fn joint_axis(node: &AnimatedMeshNode, joint: usize, axis: Vec3) -> Vec3 {
    (node.absolute_joint(joint).unwrap() * axis.extend(0.0)).truncate()
}

/// A level square that is wide enough for one foot.
fn add_step(ground: &SceneNode, position: [f32; 3]) -> MeshNode {
    let step = ground.add_mesh(&Mesh::plane([1.5, 1.5], [1, 1], [1.0, 1.0]));
    step.set_position(position);
    step
}

fn foot_placement(legs: &AnimatedMeshNode, ground: &SceneNode) -> FootPlacement {
    FootPlacement::new(legs, ground, "hips", &["foot.L", "foot.R"]).unwrap().with_max_step(3.0)
}

#[test]
fn a_limb_reaches_its_target_with_the_knee_towards_the_pole() {
    // At a distance of 6, two bones of 5 put the knee 3 along the line and 4 beside it.
    let cases = [
        (None, [-1.0, 5.0, 4.0]),
        (Some([-9.0, 0.0, 0.0]), [-5.0, 5.0, 0.0]),
        (Some([-1.0, 5.0, -9.0]), [-1.0, 5.0, -4.0]),
    ];
    for (pole, knee) in cases {
        let (_device, scene) = null_device();
        let legs = add_legs(&scene);
        let ik = TwoBoneIk::new(&legs, "foot.L", [-1.0, 2.0, 0.0]).unwrap();
        legs.add_animator(match pole {
            Some(pole) => ik.with_pole(pole),
            None => ik,
        });
        animate_at(&scene, 0);
        assert_near(joint_position(&legs, LEFT_FOOT), [-1.0, 2.0, 0.0]);
        assert_near(joint_position(&legs, LEFT_KNEE), knee);
        assert_near(joint_position(&legs, RIGHT_FOOT), [1.0, 0.0, 0.0]);
    }
}

#[test]
fn a_limb_points_straight_at_a_target_out_of_reach_and_bends_again_from_there() {
    let (_device, scene) = null_device();
    let legs = add_legs(&scene);
    legs.add_animator(TwoBoneIk::new(&legs, "foot.L", [99.0, 8.0, 0.0]).unwrap());
    animate_at(&scene, 0);
    assert_near(joint_position(&legs, LEFT_KNEE), [4.0, 8.0, 0.0]);
    assert_near(joint_position(&legs, LEFT_FOOT), [9.0, 8.0, 0.0]);

    legs.add_animator(TwoBoneIk::new(&legs, "foot.L", [7.0, 8.0, 0.0]).unwrap().with_pole([0.0, 99.0, 0.0]));
    animate_at(&scene, 0);
    assert_near(joint_position(&legs, LEFT_KNEE), [3.0, 11.0, 0.0]);
    assert_near(joint_position(&legs, LEFT_FOOT), [7.0, 8.0, 0.0]);
}

#[test]
fn a_limb_reaches_under_a_moved_node_and_a_mirrored_parent() {
    let (_device, scene) = null_device();
    let legs = add_legs(&scene);
    legs.set_transform(Transform::new([10.0, 0.0, 0.0], [0.0, 90.0, 0.0], [2.0; 3]));
    legs.drive_joint("hips", JointDrive::Scale(vec3(-1.0, 1.0, 1.0))).unwrap();
    // The thigh is at (10, 16, -2), and the bones are 10 long.
    legs.add_animator(TwoBoneIk::new(&legs, "foot.L", [10.0, 16.0, 10.0]).unwrap().with_pole([10.0, 99.0, 0.0]));
    animate_at(&scene, 0);
    assert_near(joint_position(&legs, LEFT_KNEE), [10.0, 24.0, 4.0]);
    assert_near(joint_position(&legs, LEFT_FOOT), [10.0, 16.0, 10.0]);
}

#[test]
fn half_the_weight_turns_a_limb_half_way_in_every_frame() {
    let (_device, scene) = null_device();
    let legs = add_legs(&scene);
    // The target is as far from the thigh as the foot is, a quarter turn away.
    legs.add_animator(TwoBoneIk::new(&legs, "foot.L", [7.0, 8.0, 0.0]).unwrap().with_weight(0.5));
    for time_ms in [0, 0, 16] {
        animate_at(&scene, time_ms);
        assert_near(joint_position(&legs, LEFT_FOOT), [-1.0 + 5.6569, 8.0 - 5.6569, 0.0]);
    }
}

#[test]
fn a_copy_reaches_for_its_own_target_and_a_destroyed_target_is_let_go() {
    let (_device, scene) = null_device();
    let legs = add_legs(&scene);
    let target = legs.add_empty();
    target.set_position([-1.0, 2.0, 0.0]);
    legs.add_animator(TwoBoneIk::new(&legs, "foot.L", &target).unwrap());
    let copy = legs.duplicate().unwrap();
    target.remove();
    assert!(target.drop());
    animate_at(&scene, 0);
    assert_near(joint_position(&legs, LEFT_FOOT), [-1.0, 0.0, 0.0]);
    assert_near(joint_position(&copy, LEFT_FOOT), [-1.0, 2.0, 0.0]);
}

#[test]
fn a_joint_looks_at_its_target_within_its_limit_and_weight() {
    let (sin_30, cos_30) = 30f32.to_radians().sin_cos();
    let beside = [5.0, 8.0, 0.0];
    let behind = [0.0, 8.0, -5.0];
    for (target, max_degrees, weight, forward) in [
        (beside, 180.0, 1.0, [1.0, 0.0, 0.0]),
        (beside, 30.0, 1.0, [sin_30, 0.0, cos_30]),
        (beside, 60.0, 0.5, [sin_30, 0.0, cos_30]),
        (behind, 180.0, 1.0, [0.0, 0.0, -1.0]),
        ([0.0, 8.0, 0.0], 180.0, 1.0, [0.0, 0.0, 1.0]),
    ] {
        let (_device, scene) = null_device();
        let legs = add_legs(&scene);
        let look = JointLookAt::new(&legs, "hips", target).unwrap();
        legs.add_animator(look.with_max_degrees(max_degrees).with_weight(weight));
        animate_at(&scene, 0);
        assert_near(joint_axis(&legs, HIPS, Vec3::unit_z()), forward);
        assert_near(joint_axis(&legs, HIPS, Vec3::unit_y()), Vec3::unit_y());
    }
}

#[test]
fn feet_stand_on_steps_and_the_hips_sink_to_the_lower_one() {
    for weight in [1.0, 0.5] {
        let (_device, scene) = null_device();
        let ground = scene.add_empty();
        add_step(&ground, [-1.0, 1.0, 0.0]);
        add_step(&ground, [1.0, -1.0, 0.0]);
        let legs = add_legs(&scene);
        legs.add_animator(foot_placement(&legs, &ground).with_weight(weight));
        animate_at(&scene, 0);
        assert_near(joint_position(&legs, HIPS), [0.0, 8.0 - weight, 0.0]);
        assert_near(joint_position(&legs, LEFT_FOOT), [-1.0, weight, 0.0]);
        assert_near(joint_position(&legs, RIGHT_FOOT), [1.0, -weight, 0.0]);
        assert_near(joint_axis(&legs, LEFT_FOOT, Vec3::unit_y()), Vec3::unit_y());
    }
}

#[test]
fn a_foot_tilts_to_a_slope_and_one_over_nothing_stays_where_the_clip_puts_it() {
    for (max_tilt_degrees, degrees) in [(45.0, 30.0f32), (10.0, 10.0)] {
        let (_device, scene) = null_device();
        let ground = scene.add_empty();
        add_step(&ground, [-1.0, -1.0, 0.0]).set_rotation([30.0, 0.0, 0.0]);
        let legs = add_legs(&scene);
        legs.add_animator(foot_placement(&legs, &ground).with_max_tilt_degrees(max_tilt_degrees));
        animate_at(&scene, 0);
        let (sin, cos) = degrees.to_radians().sin_cos();
        assert_near(joint_axis(&legs, LEFT_FOOT, Vec3::unit_y()), [0.0, cos, sin]);
        assert_near(joint_position(&legs, LEFT_FOOT), [-1.0, -1.0, 0.0]);
        assert_near(joint_position(&legs, RIGHT_FOOT), [1.0, 0.0, 0.0]);
    }
}

#[test]
fn wrong_joints_are_errors_that_name_them() {
    let (_device, scene) = null_device();
    let legs = add_legs(&scene);
    let errors = [
        (TwoBoneIk::new(&legs, "tail", [0.0; 3]).unwrap_err(), r#"there is no joint "tail""#),
        (TwoBoneIk::new(&legs, "thigh.L", [0.0; 3]).unwrap_err(), r#""thigh.L" needs a parent and a grandparent"#),
        (JointLookAt::new(&legs, "head", [0.0; 3]).unwrap_err(), r#"there is no joint "head""#),
        (FootPlacement::new(&legs, scene.root(), "hips", &[]).unwrap_err(), "at least one foot"),
    ];
    for (error, words) in errors {
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn placing_feet_allocates_nothing_and_keeps_no_ground_alive() {
    let (_device, scene) = null_device();
    let ground = scene.add_empty();
    let step = SceneNode::downgrade(&add_step(&ground, [-1.0, 1.0, 0.0]));
    let legs = add_legs(&scene);
    legs.add_animator(foot_placement(&legs, &ground));
    let run = |times: std::ops::Range<u64>| times.for_each(|time_ms| animate_at(&scene, time_ms));
    run(0..50);
    assert_eq!(allocation_counter::measure(|| run(50..60)).count_total, 0);
    assert_near(joint_position(&legs, LEFT_FOOT), [-1.0, 1.0, 0.0]);
    step.upgrade().unwrap().remove();
    assert!(step.upgrade().is_none());
}
