//! Which node has which components, and running them in each frame.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::ops::Bound::{Excluded, Included, Unbounded};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::script::Delivery;
use super::{Component, script};
use crate::base::{Handle, WeakHandle};
use crate::creator::Asset;
use crate::scene::{SceneManager, SceneNode, ScenePart};

/// The parts of a frame, in order. Within one, parents go first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Phase {
    Act,
    /// After the scripts, so that a prefab which one adds is never seen before its first clip.
    Start,
    Canvas,
    Widget,
    Layout,
    Camera,
}

/// A device's. It is dropped as that closes, which breaks any cycle through a script.
#[derive(Default)]
pub(super) struct Stage {
    /// By the node's serial.
    nodes: RefCell<FxHashMap<u32, Entry>>,
    running: RefCell<BTreeMap<(Phase, u64), WeakHandle<Component>>>,
    arrivals: Cell<u64>,
    pub(super) calls: RefCell<VecDeque<Delivery>>,
    scratch: Cell<Vec<WeakHandle<Component>>>,
}

struct Entry {
    components: Rc<[Handle<Component>]>,
    /// The scene or the prefab that it is from.
    _origin: Handle<Asset>,
}

/// Has the stage run for one scene manager.
struct Runner;

impl Stage {
    pub(super) fn of(node: &SceneNode) -> Option<Rc<Self>> {
        node.scene_manager().map(|scene| scene.services.extension())
    }

    pub(super) fn enter(self: &Rc<Self>, node: &SceneNode, components: Vec<Handle<Component>>, origin: &Handle<Asset>) {
        let (stage, serial) = (Rc::downgrade(self), node.serial());
        self.nodes.borrow_mut().insert(serial, Entry { components: components.into(), _origin: origin.grab() });
        node.on_destroy(move || {
            let _entry = stage.upgrade().and_then(|stage| stage.nodes.borrow_mut().remove(&serial));
        });
    }

    pub(super) fn schedule(&self, scene: &SceneManager, component: &Handle<Component>) {
        if let Some(phase) = component.phase() {
            self.running
                .borrow_mut()
                .insert((phase, self.arrivals.replace(self.arrivals.get() + 1)), component.downgrade());
            scene.part(|| Runner);
        }
    }

    /// Scripts that are made meanwhile wait for the next frame.
    fn run(&self, scene: &SceneManager) {
        self.running.borrow_mut().retain(|_, component| component.is_alive());
        let (mut due, first_other) = (self.scratch.take(), (Phase::Start, 0));
        for phases in [(Unbounded, Excluded(first_other)), (Included(first_other), Unbounded)] {
            due.extend(self.running.borrow().range(phases).map(|entry| entry.1.clone()));
            for component in due.drain(..).filter_map(|component| component.upgrade()) {
                let is_here = |node: &SceneNode| node.scene_manager().is_some_and(|own| std::ptr::eq(&*own, scene));
                component.node.upgrade().filter(is_here).inspect(|node| component.run(node));
            }
        }
        self.scratch.set(due);
    }
}

impl ScenePart for Runner {
    fn after_update(&self, scene: &SceneManager) {
        let stage = scene.services.extension::<Stage>();
        script::deliver_calls(&stage);
        stage.run(scene);
    }
}

impl Component {
    pub(super) fn phase(&self) -> Option<Phase> {
        self.behaviour.borrow().as_ref()?.phase()
    }

    pub(super) fn should_be_on(&self, node: &SceneNode) -> bool {
        self.is_enabled() && node.is_in_scene() && node.is_truly_visible()
    }

    pub(super) fn run(&self, node: &SceneNode) {
        let Ok(mut behaviour) = self.behaviour.try_borrow_mut() else { return };
        let (Some(behaviour), is_on) = (behaviour.as_mut(), self.should_be_on(node)) else { return };
        if self.is_on.replace(is_on) != is_on {
            behaviour.switch(self, node, is_on);
        }
        if is_on {
            behaviour.update(self, node);
        }
    }
}

pub(super) fn components_of(node: &SceneNode) -> Option<Rc<[Handle<Component>]>> {
    Stage::of(node)?.nodes.borrow().get(&node.serial()).map(|entry| Rc::clone(&entry.components))
}
