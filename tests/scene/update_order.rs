//! The order of `animate`: its steps, and tree order within the step that runs the updaters of node kinds.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use crate::support::*;

/// A kind whose updater logs the node's name, and then calls `edit`.
#[derive(Clone)]
struct Logged {
    log: Log<String>,
    edit: Rc<dyn Fn(&SceneNode)>,
    updates: bool,
}

impl ISceneNode for Logged {
    fn updater(&self) -> Option<fn(&SceneNode)> {
        fn update(node: &SceneNode) {
            let kind = node.downcast::<Logged>().unwrap().with(Logged::clone).unwrap();
            kind.log.push(node.name());
            (kind.edit)(node);
        }
        self.updates.then_some(update as fn(&SceneNode))
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

fn add_logged(parent: &SceneNode, name: &str, log: &Log<String>) -> Node<Logged> {
    let node = parent.add_node(Logged { log: log.clone(), edit: Rc::new(|_| {}), updates: true });
    node.set_name(name);
    node
}

/// Makes the updater of `node` call `edit` in its next frame only.
fn edit_once(node: &Node<Logged>, edit: impl FnOnce(&SceneNode) + 'static) {
    let edit = std::cell::Cell::new(Some(edit));
    let once = move |node: &SceneNode| {
        if let Some(edit) = edit.take() {
            edit(node);
        }
    };
    node.with_mut(|kind| kind.edit = Rc::new(once)).unwrap();
}

/// Animates one frame, and returns what was logged.
fn frame(scene: &SceneManager, log: &Log<String>) -> String {
    scene.animate().unwrap();
    log.take().join(" ")
}

#[test]
fn the_steps_run_in_their_own_order_whatever_was_set_up_first() {
    struct LogOnDrop(Log<String>);

    impl Drop for LogOnDrop {
        fn drop(&mut self) {
            self.0.push("removal".into());
        }
    }

    let (_device, scene) = null_device();
    let log = Log::<String>::new();
    let logger = |name: &'static str| {
        let log = log.clone();
        move || log.push(name.into())
    };

    let director = scene.director();
    director.run(&SceneNode::new());
    let after_update = logger("after-update");
    let listener = Listener::frame(move |_, dispatch| {
        assert_eq!(dispatch.scene().director().running_scene(), None, "the scene changes in a later step");
        after_update();
    });
    scene.event_dispatcher().add_with_priority(1, listener);

    let queued = scene.add_empty();
    let on_drop = LogOnDrop(log.clone());
    scene.scheduler().schedule(&queued, "never", Timing::once(1000), move |_| {
        let _owned = &on_drop;
    });
    queued.remove_later();
    drop(queued);

    add_logged(scene.root(), "updater", &log);
    let animator = logger("animator");
    scene.add_empty().add_animator(Animator::from_fn(move |_, _| animator()));
    let load = logger("load");
    scene.load_texture_in_background("no such file.png", move |_| load());
    let timer = logger("timer");
    scene.scheduler().schedule_update(Target::new(), 0, move |_| timer());

    assert_eq!(frame(&scene, &log), "timer load animator updater removal after-update");
    assert!(director.running_scene().is_some());
}

#[test]
fn updaters_run_in_tree_order_in_reused_slots() {
    let (_device, scene) = null_device();
    let log = Log::new();
    // The slot that is freed last is reused first, so the new nodes lie in memory in the reverse of tree order.
    for _ in 0..4 {
        scene.add_empty();
    }
    scene.root().remove_children();
    let a = add_logged(scene.root(), "a", &log);
    add_logged(&a, "a1", &log);
    add_logged(scene.root(), "b", &log);
    add_logged(&a, "a2", &log);
    assert_eq!(frame(&scene, &log), "a a1 a2 b");
}

#[test]
fn updaters_follow_reparenting_and_a_kind_that_stops_or_starts_updating() -> Result<()> {
    let (_device, scene) = null_device();
    let log = Log::new();
    let group = scene.add_empty();
    let a = add_logged(&group, "a", &log);
    let [b, c] = ["b", "c"].map(|name| add_logged(scene.root(), name, &log));
    assert_eq!(frame(&scene, &log), "a b c");

    c.add_child(&group)?;
    assert_eq!(frame(&scene, &log), "b c a");
    a.add_child(&b)?;
    assert_eq!(frame(&scene, &log), "c a b");

    a.with_mut(|kind| kind.updates = false)?;
    assert_eq!(frame(&scene, &log), "c b");
    a.with_mut(|kind| kind.updates = true)?;
    assert_eq!(frame(&scene, &log), "c a b");

    group.remove();
    assert_eq!(frame(&scene, &log), "c");
    scene.root().add_child(&group)?;
    scene.root().add_child(&c)?;
    assert_eq!(frame(&scene, &log), "a b c");

    let other = scene.create_scene_manager();
    other.root().add_child(&group)?;
    assert_eq!(frame(&scene, &log), "c");
    assert_eq!(frame(&other, &log), "a b");
    Ok(())
}

#[test]
fn an_updater_may_edit_the_scene() {
    let (_device, scene) = null_device();
    let log = Log::new();
    let [a, destroyed, hidden, moved] =
        ["a", "destroyed", "hidden", "moved"].map(|name| add_logged(scene.root(), name, &log));
    add_logged(scene.root(), "z", &log);
    let new_log = log.clone();
    edit_once(&a, move |a| {
        destroyed.remove();
        assert!(destroyed.drop());
        // This node takes the slot that has just been freed, and must not take the destroyed node's turn.
        add_logged(a, "new", &new_log);
        hidden.set_visible(false);
        a.add_child(&moved).unwrap();
        a.parent().unwrap().add_child(a).unwrap();
    });
    assert_eq!(frame(&scene, &log), "a moved z");
    assert_eq!(frame(&scene, &log), "z a new moved");
}

#[test]
fn updaters_go_on_after_one_has_panicked() {
    let (_device, scene) = null_device();
    let log = Log::new();
    let [_, b, _] = ["a", "b", "c"].map(|name| add_logged(scene.root(), name, &log));
    edit_once(&b, |_| panic!("on purpose"));
    assert!(catch_unwind(AssertUnwindSafe(|| scene.animate())).is_err());
    assert_eq!(log.take(), ["a", "b"]);
    assert_eq!(frame(&scene, &log), "a b c");
}

#[test]
fn the_statistics_give_a_slow_step_its_time() -> Result<()> {
    let (device, scene) = null_device();
    let pause = std::time::Duration::from_millis(5);
    let sleeper = Animator::from_fn(move |_, _| std::thread::sleep(pause));
    scene.add_camera([0.0, 0.0, -9.0], [0.0; 3]).add_animator(sleeper.in_stage(UpdateStage::Late));
    draw_frame_at(&device, 0)?;
    let stats = scene.stats();
    assert!(stats.update_times.get("late animators") >= Some(pause));
    assert_eq!(stats.update_times.iter().count(), 14);
    let drawing: Vec<_> = stats.draw_times.iter().map(|(name, _)| name).collect();
    let expected = "late poses, transforms, painting, culling, lights, batching, shadows, hdr, background, opaque, \
                    ambient occlusion, debug lines, transparent, overlays";
    assert_eq!(drawing.join(", "), expected);
    Ok(())
}
