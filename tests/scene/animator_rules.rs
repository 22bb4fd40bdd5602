//! When animators are called, and with what time.

use crate::support::*;

/// Logs every call, and finishes at `end_ms`.
#[derive(Clone)]
struct Spy {
    log: Log<String>,
    end_ms: u64,
    now_ms: u64,
}

fn spy(end_ms: u64) -> (Animator, Log<String>) {
    let log = Log::new();
    (Animator::new(Spy { log: log.clone(), end_ms, now_ms: 0 }), log)
}

impl ISceneNodeAnimator for Spy {
    fn animate_node(&mut self, _: &SceneNode, time_ms: u64) {
        self.now_ms = time_ms;
        self.log.push(time_ms.to_string());
    }

    fn on_attach(&mut self, _: &SceneNode, time_ms: u64) {
        self.log.push(format!("attach {time_ms}"));
    }

    fn on_detach(&mut self, _: &SceneNode) {
        self.log.push("detach".into());
    }

    fn on_event(&mut self, _: &SceneNode, _: &Event) -> bool {
        self.log.push("event".into());
        false
    }

    fn has_finished(&self, _: &SceneNode) -> bool {
        self.now_ms >= self.end_ms
    }

    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
        Box::new(self.clone())
    }
}

#[test]
fn an_animator_starts_when_it_was_added_and_is_detached_when_it_has_finished() {
    let (_device, scene) = null_device();
    let (animator, log) = spy(300);
    scene.timer().set_time_ms(100);
    scene.add_empty().add_animator(&animator);
    assert!(log.take().is_empty());
    for time_ms in [150, 300, 400] {
        animate_at(&scene, time_ms);
    }
    assert_eq!(log.take(), ["attach 100", "150", "300", "detach"]);
    assert_eq!(animator.reference_count(), 1);
}

#[test]
fn zero_is_an_ordinary_time() {
    let (_device, scene) = null_device();
    let (animator, log) = spy(99);
    scene.add_empty().add_animator(&animator);
    for time_ms in [0, 0, 5] {
        animate_at(&scene, time_ms);
    }
    assert_eq!(log.take(), ["attach 0", "0", "0", "5"]);
}

#[test]
fn on_a_node_outside_the_scene_it_starts_when_the_node_enters() -> Result<()> {
    let (_device, scene) = null_device();
    let (animator, log) = spy(999);
    let node = SceneNode::new();
    node.add_animator(&animator);
    animate_at(&scene, 200);
    scene.root().add_child(&node)?;
    animate_at(&scene, 250);
    node.remove();
    animate_at(&scene, 300);
    node.drop();
    assert_eq!(log.take(), ["attach 200", "250", "detach"]);
    Ok(())
}

#[test]
fn a_pause_covers_the_subtree_and_is_taken_off_its_time() -> Result<()> {
    let (_device, scene) = null_device();
    let (inside, log) = spy(9999);
    let (outside, menu_log) = spy(9999);
    let world = scene.add_empty();
    let child = scene.add_empty();
    world.add_child(&child)?;
    child.add_animator(inside);
    scene.add_empty().add_animator(outside);
    animate_at(&scene, 100);
    world.set_paused(true);
    animate_at(&scene, 300);
    child.set_paused(true);
    world.set_paused(false);
    animate_at(&scene, 600);
    child.set_paused(false);
    animate_at(&scene, 610);
    assert_eq!(log.take(), ["attach 0", "100", "110"]);
    assert_eq!(menu_log.take(), ["attach 0", "100", "300", "600", "610"]);
    Ok(())
}

#[test]
fn an_animator_added_during_a_pause_starts_when_the_pause_ends() {
    let (_device, scene) = null_device();
    let node = scene.add_empty();
    node.set_paused(true);
    animate_at(&scene, 1000);
    node.add_animator(FlyStraight::new([0.0; 3], [100.0, 0.0, 0.0], 100));
    animate_at(&scene, 5000);
    node.set_paused(false);
    animate_at(&scene, 5030);
    assert_near(node.position(), [30.0, 0.0, 0.0]);
}

#[test]
fn hiding_skips_calls_but_time_goes_on() -> Result<()> {
    let (_device, scene) = null_device();
    let (animator, log) = spy(9999);
    let parent = scene.add_empty();
    let child = scene.add_empty();
    parent.add_child(&child)?;
    child.add_animator(animator);
    parent.set_visible(false);
    animate_at(&scene, 100);
    parent.set_visible(true);
    animate_at(&scene, 200);
    assert_eq!(log.take(), ["attach 0", "200"]);
    Ok(())
}

#[test]
fn parents_run_before_children_and_siblings_as_added() -> Result<()> {
    let (_device, scene) = null_device();
    let log = Log::new();
    let [grandchild, second, first, parent] = ["g", "2", "1", "p"].map(|label| {
        let node = scene.add_empty();
        node.add_animator(log.animator(label));
        node
    });
    parent.add_animator(log.animator("P"));
    parent.add_child(&first)?;
    parent.add_child(&second)?;
    first.add_child(&grandchild)?;
    animate_at(&scene, 0);
    assert_eq!(log.take().concat(), "pP1g2");
    Ok(())
}

#[test]
fn absolute_positions_are_fresh_inside_an_animator() -> Result<()> {
    let (_device, scene) = null_device();
    let seen = Log::new();
    let parent = scene.add_empty();
    let child = scene.add_empty();
    let log = seen.clone();
    parent.add_child(&child)?;
    parent.add_animator(Animator::from_fn(|node, time_ms| node.set_position([time_ms as f32, 0.0, 0.0])));
    child.add_animator(Animator::from_fn(move |node, _| log.push(node.absolute_position().x)));
    for time_ms in [3, 8] {
        animate_at(&scene, time_ms);
    }
    assert_eq!(seen.take(), [3.0, 8.0]);
    Ok(())
}

#[test]
fn step_needs_no_device_and_starts_the_animator_once_on_each_node() -> Result<()> {
    let (animator, log) = spy(30);
    let first = SceneNode::new();
    let second = SceneNode::new();
    assert_eq!(
        [animator.step(&first, 10)?, animator.step(&second, 20)?, animator.step(&first, 30)?],
        [false, false, true]
    );
    assert_eq!(log.take(), ["attach 10", "10", "attach 20", "20", "30"]);
    assert_eq!((animator.reference_count(), first.reference_count()), (1, 1));
    Ok(())
}

#[test]
fn typed_access_reaches_the_value_and_a_duplicate_has_its_own() -> Result<()> {
    let (animator, _) = spy(30);
    let node = SceneNode::new();
    node.add_animator(&animator);
    let copy = node.duplicate()?;
    animator.with_mut(|spy: &mut Spy| spy.end_ms = 5)?;
    assert_eq!(copy.animators()[0].with_mut(|spy: &mut Spy| spy.end_ms)?, 30);
    assert_eq!(animator.with_mut(|_: &mut Rotation| ()).unwrap_err().kind(), ErrorKind::InvalidCall);
    Ok(())
}

#[test]
fn on_attach_comes_before_any_event_and_ends_earlier_steps() -> Result<()> {
    let (device, scene) = null_device();
    let (animator, log) = spy(99);
    let node = scene.add_empty();
    animator.step(&node, 7)?;
    node.add_animator(&animator);
    device.post_event(Event::Text('x'));
    assert_eq!(log.take(), ["attach 7", "7", "detach", "attach 0", "event"]);
    Ok(())
}

#[test]
fn a_new_node_never_gets_the_state_of_a_destroyed_one() {
    let mut state = PerNode::new();
    state.insert(&SceneNode::new(), 5);
    assert_eq!(state.get(&SceneNode::new()), None);
}
