//! Positions, rotations and scales.

use crate::support::*;

#[track_caller]
fn assert_same_matrix(actual: Mat4, expected: Mat4) {
    for column in 0..4 {
        assert_near(actual[column].truncate(), expected[column].truncate());
    }
}

fn turned(degrees: [f32; 3], point: [f32; 3]) -> Vec3 {
    let parent = SceneNode::new();
    let child = SceneNode::new();
    parent.add_child(&child).unwrap();
    parent.set_rotation(degrees);
    child.set_position(point);
    child.absolute_position()
}

#[test]
fn euler_angles_turn_about_x_then_y_then_z() {
    assert_eq!(turned([90.0, 0.0, 0.0], [0.0, 1.0, 0.0]), Vec3::unit_z());
    assert_eq!(turned([0.0, 90.0, 0.0], [0.0, 0.0, 1.0]), Vec3::unit_x());
    assert_eq!(turned([0.0, 0.0, 90.0], [1.0, 0.0, 0.0]), Vec3::unit_y());
    assert_eq!(turned([90.0, 90.0, 0.0], [0.0, 1.0, 0.0]), Vec3::unit_x());
    assert_eq!(turned([0.0, 90.0, 90.0], [0.0, 0.0, 1.0]), Vec3::unit_y());
}

#[test]
fn a_move_shows_at_once_in_absolute_positions_and_bounds() -> Result<()> {
    let (_device, scene) = null_device();
    let parent = scene.add_empty();
    let cube = scene.add_cube(2.0);
    parent.add_child(&cube)?;
    cube.set_position((1.0, 0.0, 0.0));
    assert_eq!(cube.absolute_position(), vec3(1.0, 0.0, 0.0));
    parent.set_position([0.0, 10.0]);
    parent.set_scale([3.0, 1.0]);
    assert_eq!(cube.absolute_bounds(), Aabb::new([0.0, 9.0, -1.0], [6.0, 11.0, 1.0]));
    cube.remove();
    assert_eq!(cube.absolute_position(), vec3(1.0, 0.0, 0.0));
    Ok(())
}

#[test]
fn turning_and_interpolating_are_smooth_through_ninety_degrees() {
    let node = SceneNode::new();
    for axis in [Vec3::unit_x(), Vec3::unit_y(), Vec3::unit_z()] {
        let placed = |degrees: f32| {
            Transform::from_matrix(Mat4::from_axis_angle(axis, Deg(degrees)) * Mat4::from_angle_x(Deg(20.0)))
        };
        for step in 0..=200 {
            let degrees = 80.0 + step as f32 / 10.0;
            node.set_orientation(Quat::from_axis_angle(axis, Deg(degrees)) * Quat::from_angle_x(Deg(20.0)));
            let expected = Mat4::from_axis_angle(axis, Deg(degrees)) * Mat4::from_angle_x(Deg(20.0));
            assert_same_matrix(node.absolute_transform(), expected);
            assert_same_matrix(placed(60.0).interpolate(placed(120.0), (degrees - 60.0) / 60.0).to_matrix(), expected);
        }
    }
}

#[test]
fn a_matrix_that_is_split_and_rebuilt_is_the_same() {
    let random = Randomizer::new(1);
    for _ in 0..2000 {
        let angle = || if random.index(2) == 0 { 90.0 * random.index(4) as f32 } else { random.range(-360.0..360.0) };
        let factor = || [0.0, -1.5, 0.5, 1.0, 3.0][random.index(5)];
        let matrix =
            Transform::new(random.direction(), [angle(), angle(), angle()], [factor(), factor(), factor()]).to_matrix();
        assert_same_matrix(Transform::from_matrix(matrix).to_matrix(), matrix);
    }
}

#[test]
fn a_half_turn_does_not_come_back_as_a_negative_scale() {
    for rotation in [[180.0, 0.0, 0.0], [0.0, 180.0, 0.0], [0.0, 0.0, 180.0]] {
        assert_near(Transform::from_matrix(Transform::new([0.0; 3], rotation, [2.0; 3]).to_matrix()).scale, [2.0; 3]);
    }
}

#[test]
fn a_setter_given_nan_warns_and_changes_nothing() {
    let (_device, scene) = null_device();
    let camera = scene.add_camera([1.0, 2.0, 3.0], [0.0; 3]);
    let before = (camera.transform(), camera.target(), camera.opacity());
    let ((), warnings) = with_warnings(|| {
        camera.set_position([f32::NAN, 0.0, 0.0]);
        camera.set_rotation([0.0, f32::INFINITY, 0.0]);
        camera.set_scale([1.0, 1.0, f32::NAN]);
        camera.translate([0.0, f32::NAN, 0.0]);
        camera.set_orientation(Quat::zero());
        camera.set_target([f32::NAN; 3]);
        camera.set_opacity(f32::NAN);
    });
    assert_eq!((camera.transform(), camera.target(), camera.opacity()), before);
    assert_eq!(warnings.len(), 7);
    assert!(warnings[0].contains("set_position"), "{warnings:?}");
}

#[test]
fn zero_scale_and_degenerate_cameras_give_no_nan() -> Result<()> {
    let (device, scene) = gl_device();
    let flat = scene.add_cube(10.0);
    flat.set_scale([0.0; 3]);
    flat.add_child(&scene.add_spot_light([1.0; 3], [0.0; 3], Color::WHITE, 0.0))?;
    let ceiling = scene.add_cube(10.0);
    ceiling.set_position([0.0, 20.0, 0.0]);
    ceiling.set_material(unlit(Color::RED));
    for target in [[0.0; 3], [0.0, -1.0, 0.0], [0.0, 1.0, 0.0]] {
        let view = scene.add_camera([0.0; 3], target).view();
        assert!((view.projection_matrix() * view.view_matrix()).is_finite());
        assert_eq!(color_at(&device, 0, 0), [if target[1] > 0.0 { 255 } else { 0 }, 0, 0]);
    }
    Ok(())
}

#[test]
fn only_nodes_that_changed_cost_transform_work() -> Result<()> {
    let (device, scene) = null_device();
    scene.add_camera([0.0; 3], [0.0, 0.0, 1.0]);
    let nodes: Vec<_> = (0..1000).map(|_| scene.add_cube(1.0)).collect();
    nodes[500].add_child(&nodes[7])?;
    draw_frame_at(&device, 0)?;
    nodes[500].set_position([1.0; 3]);
    nodes[900].set_position([0.0; 3]);
    for expected in [1..=2, 0..=0] {
        draw_frame_at(&device, 0)?;
        assert!(expected.contains(&scene.stats().transforms_updated), "{:?}", scene.stats());
    }
    Ok(())
}

#[test]
fn point_at_aims_the_z_axis_under_any_parent() -> Result<()> {
    let parent = SceneNode::new();
    let node = SceneNode::new();
    parent.add_child(&node)?;
    parent.set_transform(Transform::new([1.0, 2.0, 3.0], [40.0, 50.0, 60.0], [1.0; 3]));
    node.point_at([1.0, 5.0, 7.0]);
    assert_near(node.absolute_transform().z.truncate(), [0.0, 0.6, 0.8]);
    Ok(())
}
