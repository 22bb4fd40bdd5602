//! The stages in which animators run, and animators that hide their own node.

use crate::support::*;

#[test]
fn stages_run_in_order_and_each_in_tree_order() {
    let (_device, scene) = null_device();
    let log = Log::new();
    let parent = scene.add_empty();
    let child = parent.add_empty();
    child.add_animator(log.animator("child late").in_stage(UpdateStage::Late));
    child.add_animator(log.animator("child early").in_stage(UpdateStage::Early));
    parent.add_animator(log.animator("parent late").in_stage(UpdateStage::Late));
    parent.add_animator(log.animator("after pose").in_stage(UpdateStage::AfterPose));
    parent.add_animator(log.animator("main"));
    for time_ms in [0, 10] {
        animate_at(&scene, time_ms);
        assert_eq!(log.take(), ["child early", "main", "after pose", "parent late", "child late"]);
        assert_eq!(scene.stats().animators_run, 5);
    }
    parent.remove_animator(&parent.animators()[0]);
    scene.root().add_child(&child).unwrap();
    child.duplicate().unwrap();
    animate_at(&scene, 20);
    assert_eq!(log.take(), ["child early", "child early", "main", "after pose", "child late", "child late"]);
}

#[derive(Clone)]
struct LateListener(Log<&'static str>);

impl ISceneNodeAnimator for LateListener {
    fn stage(&self) -> UpdateStage {
        UpdateStage::Late
    }

    fn animate_node(&mut self, _: &SceneNode, _: u64) {
        self.0.push("late");
    }

    fn on_event(&mut self, _: &SceneNode, _: &Event) -> bool {
        self.0.push("event");
        false
    }

    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
        Box::new(self.clone())
    }
}

#[test]
fn a_type_chooses_its_stage_and_gets_events_there() {
    let (device, scene) = null_device();
    let log = Log::new();
    let node = scene.add_empty();
    node.add_animator(LateListener(log.clone()));
    node.add_animator(log.animator("main"));
    animate_at(&scene, 0);
    device.post_event(Event::custom(1));
    assert_eq!(log.take(), ["main", "late", "event"]);
}

#[test]
fn an_animator_that_an_earlier_stage_adds_waits_for_the_next_frame() {
    let (_device, scene) = null_device();
    let log = Log::new();
    let late = log.animator("late").in_stage(UpdateStage::Late);
    let pure = Animator::pure(|_, transform| transform.position.x += 1.0);
    let node = scene.add_empty();
    let add_both = Animator::from_fn(move |node, _| {
        node.add_animator(&late);
        node.add_animator(&pure);
    });
    node.add_animator(add_both.in_stage(UpdateStage::Early));
    animate_at(&scene, 0);
    assert_eq!((log.take().len(), node.position().x), (0, 0.0));
    animate_at(&scene, 10);
    assert_eq!((log.take().len(), node.position().x), (1, 1.0));
}

#[test]
fn a_scene_file_keeps_an_animators_stage() -> Result<()> {
    let folder = Folder::new();
    let (_device, scene) = null_device();
    scene.add_empty().add_animator(Animator::new(Rotation::new([0.0, 10.0, 0.0])).in_stage(UpdateStage::AfterPose));
    scene.save_scene(folder.path("stage.irr"))?;
    let (_other_device, loaded) = null_device();
    loaded.load_scene(folder.path("stage.irr"))?;
    assert_eq!(loaded.root().children()[0].animators()[0].stage(), UpdateStage::AfterPose);
    Ok(())
}

#[test]
fn an_animator_that_hid_its_node_shows_it_again_unless_the_program_hides_it_too() {
    let (_device, scene) = null_device();
    let node = scene.add_empty();
    node.add_animator(Animator::from_fn(|node, time_ms| node.set_visible(time_ms % 400 < 200)));
    let is_visible_at = |time_ms| {
        animate_at(&scene, time_ms);
        node.is_visible()
    };
    assert_eq!([0, 200, 300, 400, 600].map(is_visible_at), [true, false, false, true, false]);
    node.set_visible(false);
    assert!(!is_visible_at(800));
}

#[test]
fn a_shared_animator_that_hides_another_of_its_nodes_does_so_from_outside() {
    let (_device, scene) = null_device();
    let hider = scene.add_empty();
    let hidden = scene.add_empty();
    let target = hidden.downgrade();
    let shared = Animator::from_fn(move |_, _| target.upgrade().unwrap().set_visible(false));
    hider.add_animator(&shared);
    hidden.add_animator(&shared);
    animate_at(&scene, 0);
    assert_eq!(scene.stats().animators_run, 1);
}
