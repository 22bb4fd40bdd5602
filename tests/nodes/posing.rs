//! When animated meshes are posed: on demand, in the pose step, on all cores, and after an edit.

use marshlight::mesh::{JointTransform, Pose};

use crate::support::legs::*;
use crate::support::skinned_flag::add_flag;
use crate::support::*;

fn add_sliding_legs(scene: &SceneManager) -> AnimatedMeshNode {
    scene.add_animated_mesh(&mesh_of_rig(scene, sliding_legs_rig()))
}

/// Raises the hips by 1, on top of whatever the pose holds.
fn raise_hips(pose: &mut Pose) {
    let mut hips = pose.local(HIPS).unwrap();
    hips.position.y += 1.0;
    pose.set_local(HIPS, hips);
}

#[test]
fn an_animator_before_the_pose_step_reads_this_frames_joints() {
    let reads: [fn(&AnimatedMeshNode) -> f32; 7] = [
        |flag| flag.joint("tip").unwrap().w.x,
        |flag| flag.local_joint(0).unwrap().position.x,
        |flag| flag.bounds().center().x,
        |flag| flag.solid_mesh().unwrap().bounds().center().x,
        |flag| flag.children()[0].position().x,
        |flag| flag.children()[0].transform().position.x,
        |flag| flag.descendants()[2].absolute_position().x,
    ];
    for read in reads {
        let (_device, scene) = null_device();
        let watcher = scene.add_empty();
        let flag = add_flag(&scene);
        let sword = scene.add_empty();
        sword.add_empty();
        flag.add_joint_follower("tip").unwrap().add_child(&sword).unwrap();
        let watched = flag.downgrade();
        let watch = Animator::from_fn(move |node, _| node.set_position([read(&watched.upgrade().unwrap()), 0.0, 0.0]));
        watcher.add_animator(watch.in_stage(UpdateStage::Early));
        for (time_ms, x) in [(100, 2.0), (600, 12.0), (250, 5.0)] {
            animate_at(&scene, time_ms);
            assert_near(watcher.position(), [x, 0.0, 0.0]);
        }
    }
}

#[test]
fn a_follower_of_a_mesh_that_hangs_on_a_follower_is_not_late() {
    let (_device, scene) = null_device();
    let horse = add_sliding_legs(&scene);
    let rider = horse.add_joint_follower("hips").unwrap().add_animated_mesh(&horse.mesh());
    let hat = rider.add_joint_follower("hips").unwrap();
    scene.timer().set_time_ms(3000);
    assert_near(hat.absolute_position(), [6.0, 16.0, 0.0]);
}

#[test]
fn an_edit_after_the_pose_step_moves_followers_and_does_not_add_up() {
    let (_device, scene) = null_device();
    let legs = add_sliding_legs(&scene);
    let shoe = legs.add_joint_follower("foot.L").unwrap();
    let raise = Animator::from_fn(|node, _| node.downcast::<AnimatedMesh>().unwrap().edit_pose(raise_hips).unwrap());
    legs.add_animator(raise.in_stage(UpdateStage::AfterPose));
    for _ in 0..3 {
        animate_at(&scene, 2000);
        assert_near(shoe.absolute_position(), [1.0, 1.0, 0.0]);
    }

    // A drive that comes after the edit waits for the next frame, and does not undo the edit.
    legs.drive_joint("foot.L", JointDrive::Position(Vec3::zero())).unwrap();
    assert_near(shoe.absolute_position(), [1.0, 1.0, 0.0]);
    legs.remove_animators();
    animate_at(&scene, 2000);
    assert_near(shoe.absolute_position(), [1.0, 4.0, 3.0]);
}

#[test]
fn a_follower_that_is_added_to_an_edited_pose_is_on_its_joint_at_once() {
    let (_device, scene) = null_device();
    let legs = add_sliding_legs(&scene);
    animate_at(&scene, 2000);
    legs.edit_pose(raise_hips).unwrap();
    assert_near(joint_position(&legs, HIPS), [2.0, 9.0, 0.0]);
    assert_near(legs.add_joint_follower("foot.L").unwrap().absolute_position(), [1.0, 1.0, 0.0]);
}

#[test]
fn edits_of_a_paused_node_do_not_add_up_over_frames() {
    let (_device, scene) = null_device();
    let legs = add_sliding_legs(&scene);
    legs.set_paused(true);
    for time_ms in [100, 200, 200] {
        animate_at(&scene, time_ms);
        legs.edit_pose(raise_hips).unwrap();
        legs.edit_pose(raise_hips).unwrap();
        assert_near(joint_position(&legs, HIPS), [0.0, 10.0, 0.0]);
    }
}

#[test]
fn a_paused_node_keeps_its_edited_pose_through_controls_that_change_nothing() {
    let (_device, scene) = null_device();
    let legs = add_sliding_legs(&scene);
    let steer = || {
        legs.play(Motion::frames(0.0, 1.0)).unwrap();
        legs.set_parameter("speed", 2.0);
        legs.layer(1).fade_weight(0.5, 200);
        legs.take_root_motion();
    };
    steer();
    legs.edit_pose(raise_hips).unwrap();
    legs.set_paused(true);
    animate_at(&scene, 100);
    steer();
    assert_near(joint_position(&legs, HIPS), [0.0, 9.0, 0.0]);
}

#[test]
fn an_edit_between_animating_and_drawing_is_drawn() {
    let (device, scene) = null_device();
    let flag = add_flag(&scene);
    scene.add_camera([0.0, 0.0, -50.0], [0.0; 3]);
    let is_drawn = || {
        device.video_driver().begin_scene(Color::BLACK).and_then(|()| scene.draw()).unwrap();
        device.video_driver().frame_stats().triangles > 0
    };
    animate_at(&scene, 0);
    assert!(is_drawn());
    flag.edit_pose(|pose| pose.set_local(0, JointTransform::new([1000.0, 0.0, 0.0], Quat::one(), [1.0; 3]))).unwrap();
    assert!(!is_drawn());
    animate_at(&scene, 0);
    assert!(is_drawn());
}

#[test]
fn a_closure_that_edits_a_pose_may_panic_or_swap_in_another_meshs_pose() {
    let (_device, scene) = null_device();
    let legs = add_sliding_legs(&scene);
    let raise_and_panic = |pose: &mut Pose| {
        raise_hips(pose);
        std::panic::resume_unwind(Box::new(()))
    };
    assert!(panics(|| legs.edit_pose::<()>(raise_and_panic).unwrap()));
    assert_near(joint_position(&legs, HIPS), [0.0, 9.0, 0.0]);

    let foreign = Pose::new(&add_flag(&scene).mesh()).unwrap();
    legs.edit_pose(|pose| *pose = foreign).unwrap();
    animate_at(&scene, 1000);
    assert_near(joint_position(&legs, RIGHT_FOOT), [2.0, 0.0, 0.0]);

    assert_eq!(legs.edit_pose(|_| legs.with_pose(|_| ())).unwrap().unwrap_err().kind(), ErrorKind::Busy);
    assert_eq!(scene.add_animated_mesh(&Mesh::cube(1.0)).edit_pose(|_| ()).unwrap_err().kind(), ErrorKind::InvalidCall);
}

#[test]
fn precomputed_absolute_joints_are_never_stale() {
    let (_device, scene) = null_device();
    let legs = add_sliding_legs(&scene);
    legs.set_precomputes_absolute_joints(true);
    legs.set_rotation([0.0, 90.0, 0.0]);
    animate_at(&scene, 3000);
    assert_near(joint_position(&legs, LEFT_KNEE), [3.0, 4.0, -2.0]);
    legs.set_position([10.0, 0.0, 0.0]);
    assert_near(joint_position(&legs, LEFT_KNEE), [13.0, 4.0, -2.0]);
    animate_at(&scene, 3000);
    legs.edit_pose(raise_hips).unwrap();
    assert_near(joint_position(&legs, LEFT_KNEE), [13.0, 5.0, -2.0]);
    assert_eq!(legs.absolute_joint(7), None);
}

#[test]
fn a_crowd_has_the_same_bits_on_any_number_of_threads_and_a_few_characters_start_none() {
    let pose_crowd = |threads: usize, count: usize| {
        let device = Device::builder().driver(DriverType::Null).threads(threads).build().unwrap();
        let scene = device.scene_manager();
        device.timer().stop();
        device.timer().set_time_ms(0);
        let mesh = scene.mesh(media("warden.glb")).unwrap();
        let crowd: Vec<_> = (0..count).map(|_| scene.add_animated_mesh(&mesh)).collect();
        for (warden, fade_ms) in crowd.iter().zip(200..) {
            warden.play(Motion::clip("run").with_fade_ms(fade_ms)).unwrap();
        }
        animate_at(&scene, 150);
        let poses: Vec<_> = crowd.iter().map(|warden| (warden.joint("hand.R"), warden.bounds())).collect();
        (poses, scene.thread_pool().has_started())
    };
    let (expected, has_started) = pose_crowd(1, 200);
    assert!(!has_started && expected[0] != expected[1]);
    assert_eq!(pose_crowd(3, 200), (expected.clone(), true));
    assert_eq!(pose_crowd(3, 20), (expected[..20].to_vec(), false));
}

#[test]
fn a_steady_frame_with_followers_drives_and_edits_allocates_nothing() {
    let (_device, scene) = null_device();
    let legs = add_sliding_legs(&scene);
    let shoe = legs.add_joint_follower("foot.L").unwrap();
    legs.add_animator(marshlight::animators::TwoBoneIk::new(&legs, "foot.L", [0.0, 2.0, 0.0]).unwrap());
    let run = |frames: std::ops::Range<u64>| {
        for frame in frames {
            legs.drive_joint("knee.R", JointDrive::Turn(Quat::from_angle_x(Deg(frame as f32)))).unwrap();
            animate_at(&scene, frame * 16);
            assert_near(shoe.absolute_position(), [0.0, 2.0, 0.0]);
        }
    };
    run(0..10);
    assert_eq!(allocation_counter::measure(|| run(10..30)).count_total, 0);
}
