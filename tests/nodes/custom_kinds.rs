//! Custom kinds can do what the built-in ones do, with the public API alone.

use marshlight::mesh::Pose;

use crate::support::skinned_flag::add_flag;
use crate::support::*;

#[derive(Clone)]
struct Puppet {
    mesh: Handle<Mesh>,
    pose: Pose,
}

impl ISceneNode for Puppet {
    fn mesh(&self) -> Option<&Handle<Mesh>> {
        Some(&self.mesh)
    }

    fn renders_itself(&self) -> bool {
        self.pose.deforms_vertices()
    }

    fn solid_mesh(&self) -> Option<Handle<Mesh>> {
        Some(self.pose.bake(&self.mesh))
    }

    fn bounds(&self) -> Option<Aabb> {
        Some(self.pose.bounds())
    }

    fn render(&self, node: &SceneNode, context: &mut DrawContext<'_>) {
        context.draw_skinned(&self.pose, |buffer| node.material_at(buffer));
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

#[test]
fn a_custom_skinned_kind_matches_an_animated_mesh_in_pixels_bounds_joints_and_collision() -> Result<()> {
    let (device, scene) = gl_device();
    add_square(&scene, 64.0, 10.0, Material::lit());
    let sun = scene.add_directional_light([-1.0, -1.0, 1.0], Color::WHITE);
    sun.edit_light_data(|light| light.shadows = Some(Shadows::default().with_resolution(128)));

    // Half way through a fade from `right` to `up`, with a driven joint and a morph target.
    let flag = add_flag(&scene);
    let turn = JointDrive::Turn(Quat::from_angle_z(Deg(20.0)));
    flag.set_material(unlit(Color::RED));
    flag.play(Motion::clip("up").with_fade_ms(1000))?;
    flag.drive_joint("tip", turn)?;
    flag.set_morph_weight(0, 0.5);
    device.timer().set_time_ms(device.timer().time_ms() + 500);
    let expected = screenshot(&device);
    assert_color(color_at(&device, 5, 0), [255, 0, 0]);
    flag.set_visible(false);
    assert!(screenshot(&device) != expected);

    let mesh = flag.mesh();
    let mut pose = Pose::new(&mesh).unwrap();
    let mut up = pose.clone();
    let tip = pose.joint_index("tip").unwrap();
    pose.sample(Some(0), 5.0);
    up.sample(Some(1), 5.0);
    pose.blend_towards(&up, 0.5);
    pose.drive_joint(tip, turn);
    pose.set_morph_weight(0, 0.5);
    pose.solve();
    assert_near(pose.joint_matrix(tip).unwrap().w.truncate(), vec3(5.0, 2.5, 0.0));
    assert_eq!(pose.joint_matrix(tip), flag.joint("tip"));

    let puppet = scene.add_node(Puppet { mesh, pose });
    puppet.set_material(unlit(Color::RED));
    assert!(screenshot(&device) == expected);
    assert_eq!(puppet.bounds(), flag.bounds());
    assert_eq!(corners(&puppet.solid_mesh().unwrap()), corners(&flag.solid_mesh().unwrap()));
    Ok(())
}

#[test]
fn a_pose_ignores_indices_that_its_mesh_lacks_and_numbers_that_are_not_finite() {
    let (_device, scene) = null_device();
    assert!(Pose::new(&Mesh::cube(1.0)).is_none());

    let mesh = add_flag(&scene).mesh();
    let owners = mesh.reference_count();
    let mut pose = Pose::new(&mesh).unwrap();
    assert_eq!(mesh.reference_count(), owners);

    let rest = pose.clone();
    pose.sample(Some(9), f32::NAN);
    pose.drive_joint(9, JointDrive::Scale(Vec3::zero()));
    pose.set_morph_weight(9, 1.0);
    let ((), warnings) = with_warnings(|| {
        pose.drive_joint(0, JointDrive::Position(vec3(f32::NAN, 0.0, 0.0)));
        pose.set_morph_weight(0, f32::INFINITY);
        pose.blend_towards(&rest, f32::NAN);
    });
    pose.solve();
    assert_eq!(warnings.len(), 3);
    assert_eq!(pose.bounds(), Aabb::new([-4.0, -4.0, 0.0], [4.0, 4.0, 0.0]));
    assert_eq!(pose.joint_matrix(9), None);
}

#[test]
fn a_view_culls_boxes_in_a_nodes_own_space() {
    let (_device, scene) = null_device();
    let camera = scene.add_camera([0.0; 3], [0.0, 0.0, 1.0]);
    let sees = camera.view().sees_in_space(Mat4::from_translation(vec3(500.0, 0.0, 100.0)));
    let unit_box_at = |x: f32| Aabb::new([x, 0.0, 0.0], [x + 1.0, 1.0, 1.0]);
    assert!(sees(unit_box_at(-500.0)));
    assert!(!sees(unit_box_at(0.0)));
}
