//! Running Creator components in each frame, and delivering calls to scripts.
//!
//! The `Scripts` update step delivers the queued calls and runs the first two [`Phase`]s. The `Layout` step runs the
//! rest. The runtime owns no component and no node.

use std::cell::{Cell, RefCell};
use std::cmp::Ordering;
use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::rc::Rc;

use super::behaviour::Phase;
use super::component_list::components_of;
use super::script::deliver_call;
use super::{Call, Component};
use crate::base::{Event, Handle, WeakHandle};
use crate::scene::{SceneManager, SceneNode, UpdateStep, UpdateSystem, WeakNode};

/// The per-frame work of one device's Creator components. It is the device's because a node may move from one scene
/// manager to another.
#[derive(Default)]
struct ComponentRuntime {
    /// The components that have a phase. Sorted by phase, and then in tree order, before each use.
    scheduled: RefCell<Vec<Scheduled>>,
    /// The state of each scene's tree for which `scheduled` is known to be sorted.
    sorted_for: RefCell<Vec<TreeVersion>>,
    next_sequence: Cell<u64>,
    /// Calls of scripts, which wait until no script is running.
    pending_calls: RefCell<VecDeque<PendingCall>>,
    /// Events that are about to be posted. They stay here while a listener runs, so that its panic loses none.
    pending_events: RefCell<VecDeque<Event>>,
    /// Memory for the components that are due, kept so that a steady frame allocates nothing.
    due_buffer: Cell<Vec<WeakHandle<Component>>>,
}

struct Scheduled {
    phase: Phase,
    node: WeakNode,
    /// Orders the components of one node as they were saved.
    sequence: u64,
    component: WeakHandle<Component>,
}

struct TreeVersion {
    root: WeakNode,
    structure_version: u64,
}

/// A call on its way to one script.
struct PendingCall {
    component: WeakHandle<Component>,
    call: Call,
}

/// A call, and the scripts that it is for.
#[derive(Clone)]
pub(in crate::creator) struct ScriptCall {
    pub(in crate::creator) target: WeakNode,
    /// The script's name or uuid, or `None` for all the scripts of the target.
    pub(in crate::creator) script: Option<String>,
    pub(in crate::creator) call: Call,
}

struct ScriptSystem;

impl UpdateSystem for ScriptSystem {
    fn step(&self) -> UpdateStep {
        UpdateStep::Scripts
    }

    fn run(&self, scene: &SceneManager) {
        let runtime = scene.services.extension::<ComponentRuntime>();
        runtime.post_pending_events(scene);
        runtime.deliver_pending_calls();
        runtime.run_phases(scene, Phase::Update..=Phase::Update);
        // A run of its own, so that it includes the components that the scripts have just added.
        runtime.run_phases(scene, Phase::PlayOnLoad..=Phase::PlayOnLoad);
    }
}

struct LayoutSystem;

impl UpdateSystem for LayoutSystem {
    fn step(&self) -> UpdateStep {
        UpdateStep::Layout
    }

    fn run(&self, scene: &SceneManager) {
        scene.services.extension::<ComponentRuntime>().run_phases(scene, Phase::Canvas..=Phase::Camera);
    }
}

/// Has each of `components` that has a phase run in every frame, for as long as its node lives.
pub(super) fn schedule(scene: &SceneManager, components: &[Handle<Component>]) {
    let runtime = ComponentRuntime::register_with(scene);
    for component in components {
        if let Some(phase) = component.phase() {
            let sequence = runtime.next_sequence.replace(runtime.next_sequence.get() + 1);
            let entry = Scheduled { phase, node: component.node.clone(), sequence, component: component.downgrade() };
            runtime.scheduled.borrow_mut().push(entry);
            runtime.sorted_for.borrow_mut().clear();
        }
    }
}

/// Queues `calls` for their scripts. Then posts each call as an event, followed by `last_event`. Everything is queued
/// before any listener runs.
pub(in crate::creator) fn call_scripts(
    sender: &SceneNode,
    calls: impl IntoIterator<Item = ScriptCall>,
    last_event: Option<Event>,
) {
    let Some(scene) = sender.scene_manager() else { return };
    let runtime = ComponentRuntime::register_with(&scene);
    for ScriptCall { target, script, call } in calls {
        let Some(target) = target.upgrade() else { continue };
        for component in components_of(&target).as_deref().unwrap_or_default() {
            if script.as_ref().is_none_or(|name| component.is_named(name)) {
                let pending = PendingCall { component: component.downgrade(), call: call.clone() };
                runtime.pending_calls.borrow_mut().push_back(pending);
            }
        }
        runtime.pending_events.borrow_mut().push_back(Event::custom(call));
    }
    runtime.pending_events.borrow_mut().extend(last_event);
    runtime.post_pending_events(&scene);
}

impl ComponentRuntime {
    /// Returns the device's runtime, having made sure that each of the device's scene managers runs it.
    fn register_with(scene: &SceneManager) -> Rc<Self> {
        scene.device_system(|| ScriptSystem);
        scene.device_system(|| LayoutSystem);
        scene.services.extension()
    }

    /// Runs the components of `scene` that are in these phases. A component that is added meanwhile is left out.
    fn run_phases(&self, scene: &SceneManager, phases: RangeInclusive<Phase>) {
        self.sort(scene);
        let mut due = self.due_buffer.take();
        let scheduled = self.scheduled.borrow();
        due.extend(scheduled.iter().filter(|entry| phases.contains(&entry.phase)).map(|entry| entry.component.clone()));
        drop(scheduled);
        for component in due.drain(..).filter_map(|component| component.upgrade()) {
            if let Some(node) = component.node.upgrade()
                && node.scene_manager().is_some_and(|nodes_scene| std::ptr::eq(&*nodes_scene, scene))
            {
                component.run(&node);
            }
        }
        self.due_buffer.set(due);
    }

    /// Brings `scheduled` into order, and forgets the components that are gone. Does nothing if the tree is unchanged.
    fn sort(&self, scene: &SceneManager) {
        let structure_version = scene.structure_version();
        let is_current = |version: &TreeVersion| {
            version.structure_version == structure_version && version.root.upgrade().as_ref() == Some(scene.root())
        };
        let mut sorted_for = self.sorted_for.borrow_mut();
        if sorted_for.iter().any(is_current) {
            return;
        }
        let mut scheduled = self.scheduled.borrow_mut();
        scheduled.retain(|entry| entry.component.is_alive() && entry.node.upgrade().is_some());
        // Most changes to the tree leave the order as it is, and sorting a long list allocates.
        if !scheduled.is_sorted_by(|a, b| a.cmp_run_order(b).is_le()) {
            scheduled.sort_by(Scheduled::cmp_run_order);
        }
        sorted_for.retain(|version| version.root.upgrade().is_some_and(|root| root != *scene.root()));
        sorted_for.push(TreeVersion { root: scene.root().downgrade(), structure_version });
    }

    fn post_pending_events(&self, scene: &SceneManager) {
        let next = || self.pending_events.borrow_mut().pop_front();
        while let Some(event) = next() {
            scene.post_event(event);
        }
    }

    /// Calls leave the queue one at a time, so those after a script's panic are delivered in the next frame. So are
    /// calls that are queued meanwhile, and calls to a script that is running.
    fn deliver_pending_calls(&self) {
        let count = self.pending_calls.borrow().len();
        for _ in 0..count {
            let Some(pending) = self.pending_calls.borrow_mut().pop_front() else { return };
            if let Some(component) = pending.component.upgrade()
                && deliver_call(&component, &pending.call).is_err()
            {
                self.pending_calls.borrow_mut().push_back(pending);
            }
        }
    }
}

impl Scheduled {
    fn cmp_run_order(&self, other: &Self) -> Ordering {
        let by_tree_order = || match (self.node.upgrade(), other.node.upgrade()) {
            (Some(node), Some(other_node)) => node.cmp_tree_order(&other_node),
            _ => Ordering::Equal,
        };
        self.phase.cmp(&other.phase).then_with(by_tree_order).then(self.sequence.cmp(&other.sequence))
    }
}
