//! The tree, the kinds of node, and the shapes.

use crate::support::*;

#[test]
fn nodes_are_found_by_name_and_id_in_tree_order() -> Result<()> {
    let (_device, scene) = null_device();
    let [parent, later, nested] = [(); 3].map(|()| scene.add_empty());
    parent.add_child(&nested)?;
    for node in [&later, &nested] {
        node.set_name("twin");
        node.set_id(4);
    }
    assert_eq!([scene.find_by_name("twin"), scene.find_by_id(4)], [Some(nested.grab()), Some(nested)]);
    assert_eq!([scene.find_by_name("nobody"), later.find_by_id(4)], [None, None]);
    Ok(())
}

#[test]
fn a_new_node_inherits_nothing_from_one_that_was_destroyed() {
    let (_device, scene) = null_device();
    let old = scene.add_cube(1.0);
    old.set_transform(Transform::new([1.0; 3], [2.0; 3], [3.0; 3]));
    old.set_name("old");
    old.set_id(3);
    old.set_tint(Color::RED);
    old.set_opacity(0.5);
    old.set_material(Material::unlit());
    old.set_visible(false);
    old.set_paused(true);
    old.remove();
    assert!(old.drop());
    let new = scene.add_empty();
    assert_eq!(
        (new.transform(), new.name(), new.id(), new.bounds()),
        (Transform::IDENTITY, String::new(), -1, Aabb::default())
    );
    assert_eq!((new.tint(), new.opacity(), new.material()), (Color::WHITE, 1.0, Material::default()));
    assert!(new.is_truly_visible() && !new.is_paused());
}

#[test]
fn a_duplicate_copies_the_subtree_and_is_independent() -> Result<()> {
    let (_device, scene) = null_device();
    let sphere = scene.add_sphere(2.0);
    let lamp = scene.add_light([1.0, 0.0, 0.0], Color::RED, 5.0);
    sphere.add_child(&lamp)?;
    sphere.set_material(unlit(Color::BLUE));
    lamp.set_name("lamp");
    let copy = sphere.duplicate()?;
    sphere.set_radius(9.0);
    lamp.set_color(Color::GREEN);
    let copied_lamp = copy.find_by_name("lamp").unwrap().downcast::<Light>().unwrap();
    assert_eq!((copy.radius(), copy.material(), copy.parent()), (2.0, unlit(Color::BLUE), sphere.parent()));
    assert_eq!((copied_lamp.light_data().diffuse, copied_lamp.position()), (Color::RED, lamp.position()));
    assert!(copy.downcast::<Cube>().is_none());
    Ok(())
}

#[test]
fn a_cycle_is_refused() -> Result<()> {
    let (_device, scene) = null_device();
    let parent = scene.add_empty();
    let child = scene.add_empty();
    parent.add_child(&child)?;
    for refused in [child.add_child(&parent), child.add_child(&child), child.add_child(scene.root())] {
        assert_eq!(refused.unwrap_err().kind(), ErrorKind::InvalidCall);
    }
    assert!(child.is_in_scene());
    Ok(())
}

#[test]
fn a_subtree_moves_whole_to_another_scene_of_the_device() -> Result<()> {
    let (_device, first) = null_device();
    let second = first.create_scene_manager();
    let parent = first.add_empty();
    let cube = first.add_cube(3.0);
    parent.add_child(&cube)?;
    parent.set_position([0.0, 5.0, 0.0]);
    cube.add_animator(FlyStraight::new([0.0; 3], [100.0, 0.0, 0.0], 100));
    animate_at(&first, 10);
    second.root().add_child(&parent)?;
    animate_at(&first, 20);
    assert_near(cube.absolute_position(), [10.0, 5.0, 0.0]);
    animate_at(&second, 30);
    assert_near(cube.absolute_position(), [30.0, 5.0, 0.0]);
    assert_eq!((cube.size(), cube.reference_count(), cube.scene_manager()), (3.0, 2, Some(second)));
    Ok(())
}

#[derive(Clone)]
struct Stick {
    length: f32,
}

impl ISceneNode for Stick {
    fn bounds(&self) -> Option<Aabb> {
        Some(Aabb::new([0.0; 3], [self.length, 0.0, 0.0]))
    }

    fn render(&self, _: &SceneNode, context: &mut DrawContext) {
        context.draw_line([0.0; 3], [self.length, 0.0, 0.0], Color::GREEN);
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

#[test]
fn a_users_kind_is_reached_drawn_and_culled_by_its_present_bounds() -> Result<()> {
    let (device, scene) = gl_device();
    let stick = scene.add_node(Stick { length: 10.0 });
    stick.set_position([-100.0, 0.5, 0.0]);
    assert_eq!((color_at(&device, 0, 0), device.video_driver().frame_stats().lines), ([0; 3], 0));
    stick.with_mut(|kind| {
        kind.length = 120.0;
        assert_eq!(stick.downcast::<Stick>().unwrap().with(|_| ()).unwrap_err().kind(), ErrorKind::Busy);
    })?;
    assert_eq!(color_at(&device, 0, 0), [0, 255, 0]);
    assert_eq!(stick.duplicate()?.with(|kind| kind.length)?, 120.0);
    Ok(())
}

#[test]
fn closed_shapes_face_outwards_and_have_their_volume() {
    let pi = std::f32::consts::PI;
    let shapes = [
        (Mesh::cube(2.0), 8.0),
        (Mesh::sphere(2.0, 96, 48), pi * 32.0 / 3.0),
        (Mesh::cylinder(2.0, 3.0, 96), pi * 12.0),
        (Mesh::cone(2.0, 3.0, 96), pi * 4.0),
    ];
    for (mesh, expected) in shapes {
        let mut volume = 0.0;
        for [a, b, c] in mesh.buffers()[0].geometry().triangles() {
            volume += a.position.dot(b.position.cross(c.position)) / 6.0;
            assert!((b.position - a.position).cross(c.position - a.position).normalize().dot(a.normal) > 0.99);
        }
        assert!((volume / expected - 1.0).abs() < 0.005, "{volume} is not {expected}");
    }
}

#[test]
fn geometry_with_a_bad_index_or_position_is_refused() {
    let vertices = |x| vec![Vertex::new([x, 0.0, 0.0]); 3];
    for (x, indices) in [(0.0, vec![0, 1]), (0.0, vec![0, 1, 3]), (f32::NAN, vec![0, 1, 2])] {
        assert_eq!(Geometry::new(vertices(x), indices).unwrap_err().kind(), ErrorKind::InvalidCall);
    }
}

#[test]
fn a_billboard_faces_the_camera_whatever_its_rotation_and_scale() {
    let (device, scene) = gl_device();
    scene.active_camera().unwrap().set_position([100.0, 0.0, 0.0]);
    let billboard = scene.add_billboard([40.0, 20.0]);
    billboard.set_transform(Transform::new([0.0; 3], [30.0, 40.0, 50.0], [0.0; 3]));
    billboard.set_material(unlit(Color::RED));
    let red_at = |points: [(i32, i32); 4]| points.map(|(x, y)| color_at(&device, x, y)[0]);
    assert_eq!(red_at([(19, 9), (-20, -10), (20, 0), (0, 10)]), [255, 255, 0, 0]);
    billboard.set_top_width(0.0);
    assert_eq!(red_at([(17, -10), (0, 7), (15, 5), (-15, 5)]), [255, 255, 0, 0]);
}

#[test]
fn remove_later_follows_a_node_into_a_scene() -> Result<()> {
    let (_device, scene) = null_device();
    let node = SceneNode::new();
    node.remove_later();
    scene.root().add_child(&node)?;
    scene.animate()?;
    assert!(!node.is_in_scene());
    Ok(())
}

#[test]
fn any_node_adds_the_built_in_kinds_as_its_own_children() {
    let (_device, scene) = null_device();
    let cart = scene.add_empty();
    cart.set_transform(Transform::new([50.0, 0.0, 0.0], [0.0, 90.0, 0.0], [1.0; 3]));
    let cube = cart.add_cube(2.0);
    let camera = cart.add_camera([0.0, 1.0, 0.0], [0.0; 3]);
    let sun = cart.add_directional_light([0.0, 0.0, 1.0], Color::WHITE);
    assert_eq!(cart.children(), [&*cube, &*camera, &*sun].map(SceneNode::grab));
    assert_eq!(scene.active_camera(), Some(camera.grab()));
    assert_near(camera.absolute_position(), [50.0, 1.0, 0.0]);
    assert_near(sun.absolute_transform().z.truncate(), [0.0, 0.0, 1.0]);
    assert_eq!(cube.solid_mesh(), scene.add_cube(2.0).solid_mesh());

    let loose = SceneNode::new();
    loose.add_particle_system(ShapeEmitter::point());
    loose.add_camera([0.0; 3], [0.0, 0.0, 1.0]);
    assert_eq!(loose.add_sphere(1.0).parent(), Some(loose));
}
