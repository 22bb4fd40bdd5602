//! Rotations that are set as quaternions, world-space setters, and reparenting in place.

use crate::support::*;

fn assert_same_matrix(actual: Mat4, expected: Mat4) {
    for column in 0..4 {
        assert_near(actual[column].truncate(), expected[column].truncate());
    }
}

#[test]
fn a_quaternion_reads_back_as_the_angles_of_an_upright_node() {
    let node = SceneNode::new();
    let cases = [[0.0, 120.0, 0.0], [20.0, -150.0, 10.0], [20.0, 90.0, 0.0], [170.0, 0.0, 0.0], [0.0, 0.0, -135.0]];
    for degrees in cases {
        node.set_orientation(Transform::new([0.0; 3], degrees, [1.0; 3]).orientation() * 3.0);
        assert!(node.rotation().distance(degrees.into()) < 1e-3, "{degrees:?}: {:?}", node.rotation());
    }
    node.set_orientation(Quat::from_angle_y(Deg(120.0)));
    node.rotate([0.0, 30.0, 0.0]);
    assert_near(node.orientation() * Vec3::unit_z(), [0.5, 0.0, -0.866_025]);
}

#[test]
fn neighbours_with_quaternions_and_with_angles_get_the_same_matrices() -> Result<()> {
    let (device, scene) = null_device();
    let random = Randomizer::new(1);
    let transforms: Vec<_> =
        (0..200).map(|_| Transform::new(random.direction(), random.direction() * 180.0, [1.0, 2.0, -0.5])).collect();
    for (index, &transform) in transforms.iter().enumerate() {
        let node = scene.add_empty();
        node.set_transform(transform);
        if index % 7 < 5 {
            node.set_orientation(transform.orientation());
        }
    }
    draw_frame_at(&device, 0)?;
    for (node, transform) in scene.root().children().iter().zip(transforms) {
        assert_same_matrix(node.absolute_transform(), transform.to_matrix());
        assert_eq!(node.duplicate()?.orientation(), node.orientation());
    }
    Ok(())
}

/// A node at x = 10, a quarter turn about Y and twice the size.
fn turned_parent(scene: &SceneManager) -> SceneNode {
    let parent = scene.add_empty();
    parent.set_transform(Transform::new([10.0, 0.0, 0.0], [0.0, 90.0, 0.0], [2.0; 3]));
    parent
}

#[test]
fn world_space_setters_allow_for_the_parent() {
    let (_device, scene) = null_device();
    let child = turned_parent(&scene).add_empty();
    child.set_absolute_position([14.0, 2.0, 0.0]);
    assert_near(child.position(), [0.0, 1.0, 2.0]);
    child.set_absolute_orientation(Quat::from_angle_y(Deg(180.0)));
    assert_near(child.orientation() * Vec3::unit_z(), [1.0, 0.0, 0.0]);
    child.set_absolute_transform(Mat4::identity());
    assert_near(child.position(), [0.0, 0.0, -5.0]);
    assert_near(child.scale(), [0.5; 3]);
    assert_same_matrix(child.absolute_transform(), Mat4::identity());
}

#[test]
fn an_absolute_orientation_reads_back_under_an_uneven_or_mirrored_parent() {
    let (_device, scene) = null_device();
    let parent = turned_parent(&scene);
    let child = parent.add_empty();
    let wanted = Quat::from_axis_angle(vec3(0.6, 0.8, 0.0), Deg(70.0));
    for scale in [[1.0, 3.0, 0.5], [1.0, -2.0, 1.0]] {
        parent.set_scale(scale);
        child.set_absolute_orientation(wanted);
        assert_same_matrix(child.absolute_orientation().into(), wanted.into());
    }
}

#[test]
fn reparenting_keeps_the_world_transform() -> Result<()> {
    let (_device, scene) = null_device();
    let parent = turned_parent(&scene);
    let node = scene.add_empty();
    let transform = Transform::new([12.0, 0.0, 0.0], [10.0, 20.0, 30.0], [1.0, 2.0, 3.0]);
    node.set_transform(transform);
    node.reparent(&parent)?;
    assert_near(node.position(), [0.0, 0.0, 1.0]);
    assert_same_matrix(node.absolute_transform(), transform.to_matrix());
    assert!(parent.reparent(&node).is_err());
    assert_near(parent.position(), [10.0, 0.0, 0.0]);
    Ok(())
}

#[test]
fn reparenting_leaves_no_trace_of_an_additive_animator() -> Result<()> {
    let (device, scene) = null_device();
    let node = scene.add_empty();
    node.set_position([1.0, 2.0, 3.0]);
    let lift = Animator::from_fn(|node, _| node.set_position([0.0, 1.0, 0.0])).additive();
    node.add_animator(&lift);
    draw_frame_at(&device, 0)?;
    node.reparent(&turned_parent(&scene))?;
    draw_frame_at(&device, 10)?;
    assert_near(node.absolute_position(), [1.0, 4.0, 3.0]);
    node.remove_animator(&lift);
    assert_near(node.absolute_position(), [1.0, 2.0, 3.0]);
    Ok(())
}

#[test]
fn a_node_of_scale_zero_keeps_its_heading_when_it_is_reparented() -> Result<()> {
    let (_device, scene) = null_device();
    let node = scene.add_empty();
    node.set_transform(Transform::new([0.0; 3], [0.0, 180.0, 0.0], [0.0; 3]));
    node.reparent(&turned_parent(&scene))?;
    assert_near(node.orientation() * Vec3::unit_z(), [1.0, 0.0, 0.0]);
    assert_near(node.orientation() * Vec3::unit_y(), [0.0, 1.0, 0.0]);
    Ok(())
}

#[test]
fn a_parent_of_scale_zero_and_nan_are_refused() {
    let (_device, scene) = null_device();
    let flat = scene.add_empty();
    flat.set_scale([1.0, 0.0, 1.0]);
    let child = flat.add_empty();
    let other = scene.add_empty();
    let ((), warnings) = with_warnings(|| {
        child.set_absolute_position([1.0; 3]);
        other.set_absolute_position([f32::NAN; 3]);
        other.set_absolute_orientation(Quat::zero());
        other.set_orientation(Quat::new(f32::INFINITY, 1.0, 0.0, 0.0));
    });
    assert_eq!(warnings.len(), 4, "{warnings:?}");
    assert_eq!([child.transform(), other.transform()], [Transform::IDENTITY; 2]);
    assert!(other.reparent(&flat).is_err() && flat.children().len() == 1);
}
