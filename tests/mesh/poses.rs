//! Sampling and blending a [`Pose`], and asking a mesh about its joints.

use marshlight::mesh::*;

use crate::support::legs::*;
use crate::support::*;

fn pose_with_tracks(tracks: Vec<Track>) -> Pose {
    let (_device, scene) = null_device();
    let mut rig = legs_rig();
    rig.animations = vec![tracks];
    rig.morph_weights = vec![0.25];
    Pose::new(&mesh_of_rig(&scene, rig)).unwrap()
}

fn about_z(degrees: f32) -> Quat {
    Quat::from_angle_z(Deg(degrees))
}

#[track_caller]
fn assert_turned_about_z(pose: &Pose, joint: usize, degrees: f32) {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let turned = pose.local(joint).unwrap().rotation * Vec3::unit_x();
    assert!(turned.distance(vec3(cos, sin, 0.0)) < 1e-5, "{turned:?} for {degrees} degrees");
}

#[test]
fn a_mesh_tells_each_joints_name_parent_and_rest_pose() {
    let (_device, scene) = null_device();
    let mesh = mesh_of_rig(&scene, legs_rig());
    assert_eq!((mesh.joint_count(), mesh.joint_index("knee.L"), mesh.joint_index("tail")), (7, Some(LEFT_KNEE), None));
    assert_eq!([HIPS, LEFT_KNEE, 7].map(|joint| mesh.joint_parent(joint)), [None, Some(LEFT_THIGH), None]);
    assert_eq!([RIGHT_FOOT, 7].map(|joint| mesh.joint_name(joint)), [Some("foot.R"), None]);
    assert_eq!(mesh.joint_rest(LEFT_KNEE), Some(JointTransform::new([0.0, -4.0, 3.0], Quat::one(), [1.0; 3])));
    assert_eq!((mesh.joint_rest(7), Mesh::cube(1.0).joint_count()), (None, 0));
}

#[test]
fn neighbouring_joints_keep_their_own_key_times_and_interpolation() {
    let along_x = |values: &[f32]| values.iter().map(|&x| vec3(x, 0.0, 0.0)).collect();
    let mut pose = pose_with_tracks(vec![
        Track::new(vec![0.0, 4.0], Keys::Position(0, along_x(&[0.0, 8.0])), Interpolation::Linear),
        Track::new(vec![0.0, 4.0], Keys::Position(1, along_x(&[3.0, 8.0])), Interpolation::Step),
        Track::new(
            vec![0.0, 2.0],
            Keys::Position(2, along_x(&[0.0, 0.0, 4.0, 0.0, 6.0, 0.0])),
            Interpolation::CubicSpline,
        ),
        Track::new(
            vec![0.0, 4.0],
            Keys::Scale(5, vec![vec3(1.0, 1.0, 1.0), vec3(5.0, 1.0, 1.0)]),
            Interpolation::Linear,
        ),
        Track::new(vec![0.0, 4.0], Keys::Weight(0, vec![1.0, 0.0]), Interpolation::Linear),
    ]);
    pose.sample(Some(0), 1.0);
    // Half way, the cubic has half of its end value, 3, and an eighth of its out-tangent times its 2 frames, 1.
    assert_eq!([0, 1, 2].map(|joint| pose.local(joint).unwrap().position.x), [2.0, 3.0, 4.0]);
    assert_eq!(pose.local(LEFT_FOOT).unwrap().position, vec3(0.0, -4.0, -3.0));
    assert_eq!((pose.local(5).unwrap().scale.x, pose.morph_weight(0)), (2.0, Some(0.75)));
    pose.sample(Some(0), 9.0);
    assert_eq!([0, 1, 2].map(|joint| pose.local(joint).unwrap().position.x), [8.0, 8.0, 6.0]);
    pose.sample(None, 1.0);
    assert_eq!((pose.local(HIPS).unwrap().position.y, pose.morph_weight(0)), (8.0, Some(0.25)));
}

#[test]
fn rotations_turn_at_a_constant_rate_between_near_and_distant_keys() {
    let turn = |joint, end: Quat| {
        Track::new(vec![0.0, 1.0], Keys::Rotation(joint, vec![Quat::one(), end]), Interpolation::Linear)
    };
    // The third key is negated and not normalised, and the fourth is reached by the shorter way round.
    let ends = [about_z(4.0), about_z(160.0), about_z(56.0) * -3.0, about_z(280.0)];
    let mut pose = pose_with_tracks(ends.into_iter().enumerate().map(|(joint, end)| turn(joint, end)).collect());
    let mut blended = pose.clone();
    pose.sample(Some(0), 0.25);
    blended.blend_towards(&pose, 0.5);
    for (joint, degrees) in [1.0, 40.0, 14.0, -20.0].into_iter().enumerate() {
        assert_turned_about_z(&pose, joint, degrees);
        assert_turned_about_z(&blended, joint, degrees / 2.0);
    }
}

#[test]
fn a_joint_that_nothing_moves_keeps_the_shear_of_its_rest_matrix() {
    let (_device, scene) = null_device();
    let mut rig = sliding_legs_rig();
    rig.joints[LEFT_THIGH].rest.y.x = 0.5;
    let mut pose = Pose::new(&mesh_of_rig(&scene, rig)).unwrap();
    let rest = pose.clone();
    pose.sample(Some(0), 4.0);
    pose.blend_towards(&rest, 0.5);
    let unsolved = pose.compute_joint_matrix(LEFT_FOOT);
    pose.solve();
    // The hips are at x = 2 and the thigh at 1. The shear moves the foot by half of its -8 in Y.
    assert_eq!(pose.joint_matrix(LEFT_FOOT).unwrap().w.truncate(), vec3(-3.0, 0.0, 0.0));
    assert_eq!(unsolved, pose.joint_matrix(LEFT_FOOT));
}

#[test]
fn a_pose_ignores_missing_joints_and_warns_of_values_that_are_not_finite() {
    let mut pose = pose_with_tracks(Vec::new());
    let ((), warnings) = with_warnings(|| {
        pose.set_local(7, JointTransform::IDENTITY);
        pose.two_bone_ik(usize::MAX, [0.0; 3], None, 1.0);
        pose.two_bone_ik(LEFT_THIGH, [0.0; 3], None, 1.0);
        pose.joint_look_at(7, [0.0, 0.0, 1.0], [1.0; 3], 90.0, 1.0);
        pose.set_local(HIPS, JointTransform::new([f32::NAN; 3], Quat::one(), [1.0; 3]));
        pose.two_bone_ik(LEFT_FOOT, [f32::INFINITY; 3], None, 1.0);
    });
    pose.solve();
    assert_eq!((warnings.len(), pose.local(7), pose.compute_joint_matrix(7)), (2, None, None));
    assert_eq!(pose.joint_matrix(LEFT_FOOT).unwrap().w.truncate(), vec3(-1.0, 0.0, 0.0));
}
