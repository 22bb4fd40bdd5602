//! The rules of reference counting, one by one.

use crate::support::*;

fn idle() -> Animator {
    Animator::from_fn(|_, _| {})
}

#[test]
fn a_new_object_has_a_count_of_one() {
    assert_eq!(Handle::new(5).reference_count(), 1);
    assert_eq!(SceneNode::new().reference_count(), 1);
    assert_eq!(idle().reference_count(), 1);
    assert_eq!(Mesh::cube(1.0).reference_count(), 1);
    assert_eq!(null_device().0.reference_count(), 1);
}

#[test]
fn grab_and_clone_add_one_and_leaving_scope_takes_it_away() {
    let node = SceneNode::new();
    {
        let _grabbed = node.grab();
        let _cloned = node.clone();
        assert_eq!(node.reference_count(), 3);
    }
    assert_eq!(node.reference_count(), 1);
}

#[test]
fn drop_says_whether_it_destroyed_the_object() {
    let value = Handle::new(5);
    let node = SceneNode::new();
    let animator = idle();
    assert_eq!([value.grab().drop(), node.grab().drop(), animator.grab().drop()], [false; 3]);
    assert_eq!([value.drop(), node.drop(), animator.drop()], [true; 3]);
}

#[test]
fn a_weak_handle_is_no_owner() {
    let (_device, scene) = null_device();
    let cube = scene.add_cube(3.0);
    let weak = cube.downgrade();
    assert_eq!(cube.reference_count(), 2);
    assert_eq!(weak.upgrade().unwrap().size(), 3.0);
    cube.remove();
    assert!(cube.drop());
    assert!(weak.upgrade().is_none());
}

#[test]
fn a_parent_owns_its_child_but_a_child_does_not_own_its_parent() -> Result<()> {
    let parent = SceneNode::new();
    let child = SceneNode::new();
    parent.add_child(&child)?;
    assert_eq!((parent.reference_count(), child.reference_count()), (1, 2));
    assert!(parent.drop());
    assert_eq!((child.reference_count(), child.parent()), (1, None));
    Ok(())
}

#[test]
fn reparenting_keeps_the_count() -> Result<()> {
    let (_device, scene) = null_device();
    let parent = scene.add_empty();
    let child = scene.add_empty();
    parent.add_child(&child)?;
    parent.add_child(&child)?;
    assert_eq!((child.reference_count(), parent.children().len()), (2, 1));
    Ok(())
}

#[test]
fn each_node_that_holds_an_animator_is_one_owner() {
    let animator = idle();
    let first = SceneNode::new();
    let second = SceneNode::new();
    first.add_animator(&animator);
    first.add_animator(&animator);
    assert_eq!(animator.reference_count(), 2);
    second.add_animator(&animator);
    assert_eq!(animator.reference_count(), 3);
    assert!(first.remove_animator(&animator));
    assert!(!first.remove_animator(&animator));
    second.drop();
    assert_eq!(animator.reference_count(), 1);
}

#[test]
fn the_active_camera_slot_is_an_owner() -> Result<()> {
    let (_device, scene) = null_device();
    let camera = scene.add_camera([0.0; 3], [0.0, 0.0, 1.0]);
    assert_eq!(camera.reference_count(), 3);
    camera.remove();
    assert_eq!(camera.reference_count(), 2);
    scene.set_active_camera(None)?;
    assert!(camera.drop());
    Ok(())
}

#[test]
fn a_cache_is_an_owner_and_loads_a_file_once() -> Result<()> {
    let folder = Folder::new();
    let (_device, scene) = null_device();
    let mesh = scene.mesh(folder.write("a.obj", TRIANGLE_OBJ))?;
    assert_eq!(mesh.reference_count(), 2);
    assert_eq!(scene.mesh(folder.path("./A.OBJ"))?, mesh);
    let node = scene.add_mesh(&mesh);
    assert_eq!(mesh.reference_count(), 3);
    assert_eq!(scene.mesh_cache().remove_unused(), 0);
    node.remove();
    node.drop();
    assert!(!mesh.drop());
    assert_eq!((scene.mesh_cache().remove_unused(), scene.mesh_cache().len()), (1, 0));
    Ok(())
}

#[test]
fn drawing_a_frame_changes_no_count() -> Result<()> {
    let (device, scene) = gl_device();
    let texture = texture_of(&scene, "red", Color::RED);
    for material_type in [MaterialType::Solid, MaterialType::Additive] {
        let material = Material::lit().with_texture(&texture).with_type(material_type);
        scene.add_billboard([5.0, 5.0]).set_material(material.clone());
        add_square(&scene, 10.0, 0.0, material).add_animator(Rotation::new([0.0, 0.0, 9.0]));
    }
    scene.add_light([0.0; 3], Color::WHITE, 10.0);
    let before = LiveObjects::now().to_string();
    draw_frame_at(&device, 100)?;
    assert_eq!(device.video_driver().frame_stats().triangles, 8);
    assert_eq!(LiveObjects::now().to_string(), before);
    Ok(())
}

#[test]
fn removal_releases_at_once() -> Result<()> {
    let (device, scene) = gl_device();
    let parent = scene.add_empty();
    let child = scene.add_cube(5.0);
    let animator = idle();
    parent.add_child(&child)?;
    child.add_animator(&animator);
    draw_frame_at(&device, 0)?;
    assert_eq!(device.video_driver().gpu_resources().geometries, 1);
    child.drop();
    parent.remove();
    assert!(parent.drop());
    assert_eq!((animator.reference_count(), device.video_driver().gpu_resources().geometries), (1, 0));
    Ok(())
}

#[test]
fn during_its_callback_an_object_has_one_extra_owner() {
    let (_device, scene) = null_device();
    let seen = Log::new();
    let log = seen.clone();
    scene.add_empty().add_animator(Animator::from_fn(move |node, _| {
        let own = node.animators()[0].downgrade();
        let counts = || (node.reference_count(), own.upgrade().unwrap().reference_count() - 1);
        log.push(counts());
        node.remove_animators();
        node.remove();
        log.push(counts());
    }));
    assert_nothing_left_alive(|| animate_at(&scene, 0));
    assert_eq!(seen.take(), [(2, 2), (2, 1)], "the pending on_detach holds the node until the animator returns");
    assert!(scene.root().children().is_empty());
}

#[test]
fn dropping_the_device_breaks_cycles_through_animators_and_the_receiver() {
    assert_nothing_left_alive(|| {
        let (device, scene) = null_device();
        let attached = scene.add_empty();
        let detached = scene.add_empty();
        detached.remove();
        for node in [&attached, &detached] {
            let held = (node.grab(), scene.grab(), device.timer(), device.input(), device.video_driver());
            node.add_animator(Animator::from_fn(move |_, _| _ = held.clone()));
        }
        device.set_event_receiver(move |_: &Event| scene.active_camera().is_some());
        assert!(device.drop());
    });
}

#[test]
fn close_breaks_a_cycle_through_the_device_itself() {
    assert_nothing_left_alive(|| {
        let (device, scene) = null_device();
        let held = device.grab();
        scene.add_empty().add_animator(Animator::from_fn(move |_, _| _ = held.grab()));
        assert_eq!(device.reference_count(), 2);
        device.close();
        assert!(!device.run());
        assert!(device.drop());
    });
}

#[test]
fn handles_that_outlive_the_device_stay_safe_and_drawing_is_an_error() -> Result<()> {
    let (device, scene) = gl_device();
    let driver = device.video_driver();
    let timer = device.timer();
    let cube = scene.add_cube(5.0);
    let texture = texture_of(&scene, "red", Color::RED);
    cube.set_texture(&texture);
    cube.add_child(&scene.add_empty())?;
    for _ in 0..100 {
        scene.add_empty();
    }
    draw_frame_at(&device, 7)?;
    assert!(device.drop());

    cube.set_position([1.0, 2.0, 3.0]);
    assert_near(cube.children()[0].absolute_position(), [1.0, 2.0, 3.0]);
    assert_eq!((cube.reference_count(), cube.size(), timer.time_ms(), texture.size()), (1, 5.0, 7, (2, 2)));
    assert_eq!(driver.gpu_resources(), Default::default());
    for error in
        [driver.begin_scene(Color::BLACK).unwrap_err(), scene.draw_all().unwrap_err(), driver.screenshot().unwrap_err()]
    {
        assert_eq!(error.kind(), ErrorKind::Closed);
    }
    Ok(())
}

#[test]
fn everything_may_be_dropped_in_any_order_even_after_a_failed_load_or_shader() {
    for order in
        (0..256).map(|code| [0, 2, 4, 6].map(|shift| code >> shift & 3)).filter(|o| (0..4).all(|i| o.contains(&i)))
    {
        assert_nothing_left_alive(|| {
            let (device, scene) = gl_device();
            let node = scene.add_cube(5.0);
            let texture = texture_of(&scene, "red", Color::RED);
            let animator = idle();
            node.set_texture(&texture);
            node.add_animator(&animator);
            scene.load_scene("no such scene.irr").unwrap_err();
            device.file_system().add_embedded("bad.frag", b"void main() { oops; }");
            assert!(device.video_driver().shader(None, "bad.frag").unwrap_err().cause().contains("oops"));
            draw_frame_at(&device, 0).unwrap();
            let mut owners: [Option<Box<dyn std::any::Any>>; 4] = [
                Some(Box::new((device, scene))),
                Some(Box::new(node)),
                Some(Box::new(texture)),
                Some(Box::new(animator)),
            ];
            for &index in order.iter() {
                owners[index] = None;
            }
        });
    }
}

#[test]
fn the_live_object_report_gives_type_name_and_count() {
    let (_device, scene) = null_device();
    let before = LiveObjects::now();
    let light = scene.add_light([0.0; 3], Color::WHITE, 1.0);
    let spin = Animator::new(Rotation::new([0.0; 3]));
    light.set_name("lamp");
    spin.set_debug_name("spin");
    let _texture = texture_of(&scene, "red", Color::RED);
    let mut lines: Vec<_> = LiveObjects::since(&before).iter().map(ToString::to_string).collect();
    lines.sort();
    assert_eq!(lines, ["Light \"lamp\", count 2", "Rotation \"spin\", count 1", "Texture \"red\", count 2"]);
}

#[test]
fn nothing_recurses_on_the_depth_of_the_tree() {
    let work = || {
        assert_nothing_left_alive(|| {
            let (device, scene) = null_device();
            scene.add_camera([0.0; 3], [0.0, 0.0, 1.0]);
            let top = scene.add_empty();
            let bottom = (0..200_000).fold(top.grab(), |parent, _| {
                let child = scene.add_empty();
                child.set_position([1.0, 0.0, 0.0]);
                parent.add_child(&child).unwrap();
                child
            });
            bottom.set_id(7);
            bottom.add_animator(Rotation::new([0.0, 1.0, 0.0]));
            draw_frame_at(&device, 10).unwrap();
            top.set_position([5.0, 0.0, 0.0]);
            let copy = top.duplicate().unwrap();
            assert_eq!(copy.find_by_id(7).unwrap().absolute_position().x, 200_005.0);
            draw_frame_at(&device, 20).unwrap();
            assert_eq!(scene.stats().animators_run, 2);
        })
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn a_long_chain_of_animators_that_hold_nodes_is_destroyed_without_recursion() {
    assert_nothing_left_alive(|| {
        let last = (0..50_000).fold(SceneNode::new(), |leader, _| {
            let follower = SceneNode::new();
            follower.add_animator(Animator::from_fn(move |node, _| node.set_position(leader.position())));
            follower
        });
        assert!(last.drop());
    });
}

#[test]
fn an_animator_has_just_one_more_owner_as_it_is_attached() {
    #[derive(Clone)]
    struct Counter(Log<usize>);
    impl ISceneNodeAnimator for Counter {
        fn on_attach(&mut self, node: &SceneNode, time_ms: u64) {
            self.animate_node(node, time_ms);
        }
        fn animate_node(&mut self, node: &SceneNode, _: u64) {
            self.0.push(node.animators()[0].reference_count());
        }
        fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
            Box::new(self.clone())
        }
    }
    let (_device, scene) = null_device();
    let counts = Log::new();
    scene.add_empty().add_animator(Counter(counts.clone()));
    for time_ms in [0, 16] {
        animate_at(&scene, time_ms);
    }
    // The node, the list that `animators` gives, and the call.
    assert_eq!(counts.take(), [3, 3, 3]);
}
