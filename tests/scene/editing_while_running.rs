//! Callbacks may do anything to the scene.

use crate::support::*;

/// A parent with the children a, b and c, and then d. Each logs its name; b also does `edit`.
fn calls_in_two_frames(edit: impl Fn(&SceneManager, &SceneNode, &Log<&'static str>) + Clone + 'static) -> [String; 2] {
    let (_device, scene) = null_device();
    let log = Log::new();
    let parent = scene.add_empty();
    for name in ["a", "b", "c", "d"] {
        let node = scene.add_empty();
        node.set_name(name);
        if name != "d" {
            parent.add_child(&node).unwrap();
        }
        node.add_animator(log.animator(name));
    }
    let b = scene.find_by_name("b").unwrap();
    let held = (scene.grab(), log.clone());
    b.add_animator(Animator::from_fn(move |node, time_ms| {
        if time_ms == 0 {
            edit(&held.0, node, &held.1);
        }
    }));
    b.add_animator(log.animator("B"));
    drop((b, parent));
    [0, 1].map(|time_ms| {
        animate_at(&scene, time_ms);
        log.take().concat()
    })
}

#[test]
fn an_animator_may_remove_its_node_its_parent_or_the_next_node() {
    assert_eq!(calls_in_two_frames(|_, _, _| {}), ["abBcd", "abBcd"]);
    assert_eq!(calls_in_two_frames(|_, node, _| node.remove()), ["abcd", "acd"]);
    assert_eq!(calls_in_two_frames(|_, node, _| node.parent().unwrap().remove()), ["abd", "d"]);
    assert_eq!(calls_in_two_frames(|scene, _, _| scene.find_by_name("c").unwrap().remove()), ["abBd", "abBd"]);
    assert_eq!(calls_in_two_frames(|scene, _, _| scene.clear()), ["ab", ""]);
}

#[test]
fn a_removed_animator_is_not_called_again_and_the_others_are_called_once() {
    assert_eq!(calls_in_two_frames(|_, node, _| _ = node.remove_animator(&node.animators()[0])), ["abBcd", "aBcd"]);
    assert_eq!(calls_in_two_frames(|_, node, _| _ = node.remove_animator(&node.animators()[2])), ["abcd", "abcd"]);
    assert_eq!(calls_in_two_frames(|_, node, _| node.remove_animators()), ["abcd", "acd"]);
}

#[test]
fn what_an_animator_adds_first_runs_in_the_next_frame() {
    assert_eq!(calls_in_two_frames(|_, node, log| node.add_animator(log.animator("+"))), ["abBcd", "abB+cd"]);
    assert_eq!(
        calls_in_two_frames(|scene, _, log| scene.add_empty().add_animator(log.animator("+"))),
        ["abBcd", "abBcd+"]
    );
    let replace_c = |scene: &SceneManager, _: &SceneNode, log: &Log<_>| {
        scene.find_by_name("c").unwrap().remove();
        scene.add_empty().add_animator(log.animator("+"));
    };
    assert_eq!(calls_in_two_frames(replace_c), ["abBd", "abBd+"]);
}

#[test]
fn a_node_that_is_moved_further_on_does_not_run_twice() {
    let move_a = |scene: &SceneManager, _: &SceneNode, _: &Log<_>| {
        scene.find_by_name("d").unwrap().add_child(&scene.find_by_name("a").unwrap()).unwrap();
    };
    assert_eq!(calls_in_two_frames(move_a), ["abBcd", "bBcda"]);
}

#[test]
fn remove_later_waits_for_the_end_of_the_pass() {
    assert_eq!(calls_in_two_frames(|scene, _, _| scene.find_by_name("c").unwrap().remove_later()), ["abBcd", "abBd"]);
}

#[test]
fn reentering_a_running_animator_is_a_busy_error() {
    let calls = calls_in_two_frames(|scene, node, _| {
        let own = &node.animators()[1];
        let errors = [
            scene.draw_all().unwrap_err(),
            node.duplicate().unwrap_err(),
            own.step(node, 0).unwrap_err(),
            own.with_mut(|_: &mut Rotation| ()).unwrap_err(),
        ];
        assert_eq!(errors.map(|error| error.kind()), [ErrorKind::Busy; 4]);
    });
    assert_eq!(calls, ["abBcd", "abBcd"]);
}

#[test]
fn children_may_be_added_and_removed_while_they_are_walked() -> Result<()> {
    let (_device, scene) = null_device();
    let originals: Vec<_> = (0..3).map(|_| scene.add_empty()).collect();
    for child in scene.root().children() {
        child.remove();
        scene.add_empty();
    }
    assert!(originals.iter().all(|node| !node.is_in_scene()));
    scene.root().add_child(&originals[1])?;
    assert_eq!((scene.root().children().len(), scene.root().children().last()), (4, originals.get(1)));
    Ok(())
}

/// Calls its closure when it is dropped.
struct OnDrop(Box<dyn Fn()>);

impl Drop for OnDrop {
    fn drop(&mut self) {
        (self.0)();
    }
}

#[derive(Clone)]
struct EditingKind(std::rc::Rc<dyn Fn(&SceneNode)>);

impl ISceneNode for EditingKind {
    fn render(&self, node: &SceneNode, _: &mut DrawContext) {
        (self.0)(node);
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

#[test]
fn the_destructors_of_animators_and_kinds_may_edit_the_scene() {
    let (_device, scene) = null_device();
    let adder = || {
        let scene = scene.grab();
        std::rc::Rc::new(OnDrop(Box::new(move || scene.add_empty().set_name("heir"))))
    };
    let in_kind = adder();
    let in_animator = adder();
    let node = scene.add_node(EditingKind(std::rc::Rc::new(move |_| _ = in_kind.clone())));
    node.add_animator(Animator::from_fn(move |node, _| {
        _ = in_animator.clone();
        node.remove();
    }));
    node.drop();
    animate_at(&scene, 0);
    assert_eq!(scene.root().children().iter().map(SceneNode::name).collect::<Vec<_>>(), ["heir", "heir"]);
}

#[test]
fn a_draw_call_may_remove_nodes_and_drop_textures() {
    let (device, scene) = gl_device();
    let square = add_square(&scene, 20.0, 0.0, Material::unlit().with_texture(&texture_of(&scene, "red", Color::RED)));
    assert_eq!(color_at(&device, 0, 0), [255, 0, 0]);
    let weak = square.downgrade();
    let driver = device.video_driver();
    square.drop();
    scene.add_node(EditingKind(std::rc::Rc::new(move |node| {
        weak.upgrade().unwrap().remove();
        driver.texture_cache().clear();
        node.remove();
    })));
    assert_eq!(color_at(&device, 0, 0), [0, 0, 0]);
    assert_eq!(device.video_driver().gpu_resources().textures, 0);
}

#[test]
fn the_last_handle_to_the_device_may_go_inside_any_callback() {
    for place in ["animator", "receiver", "render"] {
        assert_nothing_left_alive(|| {
            let (device, scene) = gl_device();
            let driver = device.video_driver();
            let owner = Log::new();
            let held = owner.clone();
            let weak = device.downgrade();
            match place {
                "animator" => scene.add_empty().add_animator(Animator::from_fn(move |_, _| _ = held.take())),
                "render" => _ = scene.add_node(EditingKind(std::rc::Rc::new(move |_| _ = held.take()))),
                _ => {
                    device.set_event_receiver(move |_: &Event| held.take().is_empty());
                    let poster = weak.clone();
                    scene.add_empty().add_animator(Animator::from_fn(move |_, _| {
                        poster.upgrade().unwrap().post_event(Event::FocusLost)
                    }));
                }
            }
            owner.push(device);
            driver.begin_scene(Color::BLACK).unwrap();
            assert_eq!(scene.draw_all().unwrap_err().kind(), ErrorKind::Closed, "{place}");
            assert!(weak.upgrade().is_none());
        });
    }
}

#[test]
fn the_scene_goes_on_after_an_animator_has_panicked() {
    let (_device, scene) = null_device();
    let log = Log::new();
    scene.add_empty().add_animator(Animator::from_fn(|_, time_ms| assert_ne!(time_ms, 0, "a user's bug")));
    scene.add_empty().add_animator(log.animator("a"));
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| animate_at(&scene, 0))).unwrap_err();
    animate_at(&scene, 1);
    assert_eq!(log.take(), ["a"]);
}

#[test]
fn a_kind_may_move_its_parent_to_another_scene_as_it_is_added() {
    #[derive(Clone)]
    struct Mover(WeakNode, Handle<SceneManager>);
    impl ISceneNode for Mover {
        fn bounds(&self) -> Option<Aabb> {
            self.1.root().add_child(&self.0.upgrade()?).unwrap();
            None
        }
        fn create_clone(&self) -> Box<dyn ISceneNode> {
            Box::new(self.clone())
        }
    }
    let (_device, scene) = null_device();
    let parent = scene.add_empty();
    let other = scene.create_scene_manager();
    let child = parent.add_node(Mover(parent.downgrade(), other.grab()));
    assert!(child.scene_manager() == Some(other) && child.parent() == Some(parent));
}
