//! Typed components: access, hooks, re-entrancy, panics, and the end of a node or a device.

use crate::support::*;

#[derive(Clone)]
struct Health(u32);

impl IComponent for Health {}

#[derive(Clone)]
struct Gold(u32);

impl IComponent for Gold {}

/// Logs each hook and its drop, and panics in the one that `panics_in` names. `N` gives a node room for several.
#[derive(Clone)]
struct Probe<const N: usize> {
    label: &'static str,
    log: Log<String>,
    panics_in: &'static str,
}

impl<const N: usize> Probe<N> {
    fn new(label: &'static str, log: &Log<String>) -> Self {
        Self::panicking(label, log, "")
    }

    fn panicking(label: &'static str, log: &Log<String>, panics_in: &'static str) -> Self {
        Self { label, log: log.clone(), panics_in }
    }

    fn record(&self, hook: &str) {
        self.log.push(format!("{hook} {}", self.label));
        assert!(!self.panics_in.contains(hook), "the user's panic");
    }
}

impl<const N: usize> IComponent for Probe<N> {
    fn on_attach(&mut self, _: &SceneNode) {
        self.record("attach");
    }

    fn on_detach(&mut self, _: &SceneNode) {
        self.record("detach");
    }

    fn remap_nodes(&mut self, _: &CloneMap) {
        self.record("remap");
    }

    fn finish_duplicate(copy: &SceneNode) -> Result<()> {
        copy.with_component(|probe: &Self| probe.record("finish"))
    }
}

impl<const N: usize> Drop for Probe<N> {
    fn drop(&mut self) {
        self.record("drop");
    }
}

/// Owns a node.
#[derive(Clone)]
struct Owner(#[expect(dead_code, reason = "it is only held")] SceneNode);

impl IComponent for Owner {}

fn logged(log: &Log<String>) -> String {
    log.take().join(", ")
}

fn health(node: &SceneNode) -> Result<u32> {
    node.with_component(|health: &Health| health.0)
}

#[test]
fn components_are_found_by_type_and_changed_and_removed_one_by_one() -> Result<()> {
    let node = SceneNode::new();
    assert_eq!(health(&node).unwrap_err().kind(), ErrorKind::NotFound);
    node.insert_component(Health(30));
    node.insert_component(Gold(7));
    node.with_component_mut(|health: &mut Health| health.0 -= 5)?;
    assert_eq!(health(&node)?, 25);

    assert!(node.remove_component::<Health>());
    assert!(!node.remove_component::<Health>());
    assert!(!node.has_component::<Health>());
    assert_eq!(node.with_component(|gold: &Gold| gold.0)?, 7);
    Ok(())
}

#[test]
fn only_the_component_that_is_being_changed_is_busy() -> Result<()> {
    let node = SceneNode::new();
    node.insert_component(Health(30));
    node.with_component_mut(|_: &mut Health| {
        assert_eq!(health(&node).unwrap_err().kind(), ErrorKind::Busy);
        assert_eq!(node.duplicate().unwrap_err().kind(), ErrorKind::Busy);
        assert!(node.has_component::<Health>());
        node.insert_component(Gold(1));
        node.with_component_mut(|gold: &mut Gold| gold.0 += 1)
    })??;
    node.with_component(|_: &Health| {
        assert_eq!(health(&node).unwrap(), 30);
        assert_eq!(health(&node.duplicate().unwrap()).unwrap(), 30);
        assert_eq!(node.with_component_mut(|_: &mut Health| ()).unwrap_err().kind(), ErrorKind::Busy);
    })?;
    assert_eq!(node.with_component(|gold: &Gold| gold.0)?, 2);
    Ok(())
}

#[test]
fn each_attach_has_its_detach_when_a_component_is_replaced_or_removed_or_its_node_destroyed() {
    let (_device, scene) = null_device();
    let log = Log::new();
    let node = scene.add_empty();
    node.insert_component(Probe::<0>::new("a", &log));
    node.insert_component(Probe::<0>::new("b", &log));
    assert_eq!(logged(&log), "attach a, detach a, drop a, attach b");
    node.remove_component::<Probe<0>>();
    assert_eq!(logged(&log), "detach b, drop b");

    node.insert_component(Probe::<1>::new("c", &log));
    node.insert_component(Probe::<0>::new("d", &log));
    node.add_empty().insert_component(Probe::<0>::new("child", &log));
    log.take();
    node.remove();
    node.cleanup();
    assert_eq!(logged(&log), "", "a node that lives keeps its components");
    assert!(node.drop());
    assert_eq!(logged(&log), "detach c, drop c, detach d, drop d, detach child, drop child");
    assert!(!scene.add_empty().has_component::<Probe<0>>(), "the slot is reused empty");
}

#[test]
fn a_component_that_removes_itself_is_detached_when_its_use_ends() -> Result<()> {
    let log = Log::new();
    let node = SceneNode::new();
    node.insert_component(Probe::<0>::new("a", &log));
    node.with_component_mut(|probe: &mut Probe<0>| {
        assert!(node.remove_component::<Probe<0>>());
        assert!(!node.has_component::<Probe<0>>());
        probe.record("use");
    })?;
    assert_eq!(logged(&log), "attach a, use a, detach a, drop a");
    Ok(())
}

#[test]
fn a_node_that_is_being_destroyed_still_has_its_kind_and_children_in_on_detach() {
    #[derive(Clone)]
    struct Witness(Log<(bool, usize)>);

    impl IComponent for Witness {
        fn on_detach(&mut self, node: &SceneNode) {
            self.0.push((node.downcast::<Cube>().is_some(), node.children().len()));
        }
    }

    let (_device, scene) = null_device();
    let log = Log::new();
    let cube = scene.add_cube(1.0);
    cube.add_empty();
    cube.insert_component(Witness(log.clone()));
    drop(cube);
    scene.clear();
    assert_eq!(log.take(), [(true, 1)]);
}

#[test]
fn components_move_with_their_node_to_another_scene_with_no_hook_called() -> Result<()> {
    let (_device, scene) = null_device();
    let log = Log::new();
    let node = SceneNode::new();
    node.insert_component(Health(3));
    node.insert_component(Probe::<0>::new("a", &log));
    scene.root().add_child(&node)?;
    let other_scene = scene.create_scene_manager();
    other_scene.root().add_child(&node)?;
    assert_eq!(health(&node)?, 3);
    assert_eq!(logged(&log), "attach a");
    assert!(!scene.add_empty().has_component::<Health>());
    Ok(())
}

#[test]
fn a_duplicate_has_independent_clones_that_are_all_remapped_before_any_is_attached() -> Result<()> {
    let log = Log::new();
    let node = SceneNode::new();
    node.insert_component(Health(30));
    node.insert_component(Probe::<0>::new("a", &log));
    node.add_empty().insert_component(Probe::<0>::new("b", &log));
    log.take();
    let copy = node.duplicate()?;
    assert_eq!(logged(&log), "remap a, remap b, attach a, attach b, finish a, finish b");
    copy.with_component_mut(|health: &mut Health| health.0 = 1)?;
    assert_eq!([health(&node)?, health(&copy)?], [30, 1]);
    Ok(())
}

#[test]
fn a_duplicate_that_fails_or_panics_leaves_no_copy() {
    #[derive(Clone)]
    struct Unique;

    impl IComponent for Unique {
        fn finish_duplicate(_: &SceneNode) -> Result<()> {
            Err(marshlight::Error::new(ErrorKind::InvalidCall, "there can be only one"))
        }
    }

    let (_device, scene) = null_device();
    let log = Log::new();
    let node = scene.add_empty();
    node.insert_component(Probe::<0>::new("a", &log));
    node.insert_component(Unique);
    log.take();
    assert_eq!(node.duplicate().unwrap_err().kind(), ErrorKind::InvalidCall);
    assert_eq!(logged(&log), "remap a, attach a, finish a, detach a, drop a");

    node.remove_component::<Unique>();
    for (hook, expected) in [("remap", "remap a, drop a"), ("attach", "remap a, attach a, detach a, drop a")] {
        node.with_component_mut(|probe: &mut Probe<0>| probe.panics_in = hook).unwrap();
        assert!(panics(|| _ = node.duplicate()));
        assert_eq!(logged(&log), expected);
    }
    assert_eq!(scene.root().children(), [node]);
}

#[test]
fn a_destruction_is_finished_although_hooks_and_destructors_panic() {
    assert_nothing_left_alive(|| {
        let log = Log::new();
        let node = SceneNode::new();
        node.insert_component(Probe::<0>::panicking("a", &log, "detach, drop"));
        node.insert_component(Probe::<1>::panicking("b", &log, "drop"));
        node.add_empty().insert_component(Probe::<0>::new("child", &log));
        log.take();
        assert!(panics(|| drop(node)));
        assert_eq!(logged(&log), "detach a, drop a, detach b, drop b, detach child, drop child");
    });
}

#[test]
fn a_component_is_usable_after_a_panic_in_its_use_or_in_the_one_that_it_replaces() {
    let log = Log::new();
    let node = SceneNode::new();
    node.insert_component(Probe::<0>::panicking("a", &log, "detach"));
    assert!(panics(|| node.insert_component(Probe::<0>::panicking("b", &log, "use"))));
    assert!(panics(|| _ = node.with_component_mut(|probe: &mut Probe<0>| probe.record("use"))));
    assert_eq!(node.with_component(|probe: &Probe<0>| probe.label).unwrap(), "b");
    assert_eq!(logged(&log), "attach a, detach a, drop a, attach b, use b");
}

#[test]
fn closing_the_device_breaks_cycles_through_components_and_keeps_plain_data() {
    assert_nothing_left_alive(|| {
        let (device, scene) = null_device();
        let log = Log::new();
        let forgotten = scene.add_empty();
        forgotten.insert_component(Owner(forgotten.grab()));
        forgotten.remove();
        drop(forgotten);
        let held = scene.add_empty();
        held.insert_component(Health(3));
        held.insert_component(Probe::<0>::new("a", &log));
        held.edit_user_data(|data| data.set("Gold", 250));
        drop(device);
        assert_eq!(logged(&log), "attach a, detach a, drop a");
        assert_eq!(health(&held).unwrap(), 3);
        assert_eq!(held.user_data().get("Gold").unwrap(), Some(250));
    });
}

#[test]
fn a_long_chain_of_nodes_that_own_each_other_through_components_is_destroyed_without_recursion() {
    let (_device, scene) = null_device();
    let first = scene.add_empty();
    let end = first.downgrade();
    first.remove();
    let head = (0..50_000).fold(first, |next, _| {
        let node = scene.add_empty();
        node.insert_component(Owner(next));
        node.remove();
        node
    });
    assert!(head.drop());
    assert!(end.upgrade().is_none());
}

#[test]
fn a_component_that_a_postponed_destruction_gives_to_the_dying_node_is_detached_too() {
    /// Gives a probe to the node that it watches.
    #[derive(Clone)]
    struct Donor(WeakNode, Log<String>);

    impl IComponent for Donor {
        fn on_detach(&mut self, _: &SceneNode) {
            self.0.upgrade().unwrap().insert_component(Probe::<0>::new("late", &self.1));
        }
    }

    let log = Log::new();
    let head = SceneNode::new();
    let tail = SceneNode::new();
    tail.insert_component(Donor(head.downgrade(), log.clone()));
    let chain = (0..100).fold(tail, |next, _| {
        let node = SceneNode::new();
        node.insert_component(Owner(next));
        node
    });
    head.insert_component(Owner(chain));
    assert!(head.drop());
    assert_eq!(logged(&log), "attach late, detach late, drop late");
}

#[test]
fn using_a_component_allocates_nothing() {
    let node = SceneNode::new();
    node.insert_component(Health(0));
    let allocations = allocation_counter::measure(|| {
        node.with_component_mut(|health: &mut Health| health.0 += 1).unwrap();
        assert_eq!(health(&node).unwrap(), 1);
        assert!(!node.has_component::<Gold>());
    });
    assert_eq!(allocations.count_total, 0);
}
