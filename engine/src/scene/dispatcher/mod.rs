//! Event listeners, and the order in which they get an event.

mod lifecycle;
mod listener;
mod registry;
mod touches;

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::collections::HashMap;
use std::rc::Rc;

pub use listener::{Dispatch, FrameStage, Listener, Touch};
pub use registry::ListenerId;

use super::{SceneManager, SceneNode, WeakNode};
use crate::base::{Event, for_each_despite_panics};
use listener::{Payload, Topic};
use registry::{Entry, Registry};

/// A scene's listeners. They get the events that the device's receiver has not consumed, before the animators do.
///
/// Listeners are called in this order:
///
/// 1. Those with a fixed priority below 0.
/// 2. Those of nodes, starting with the node that is drawn on top.
/// 3. Those with a fixed priority of 0 or more.
///
/// A node's listeners do not keep it alive, and are dropped with it. They are skipped while the node is paused or
/// outside the scene, but not while it is hidden.
///
/// A callback may add and remove listeners. A removed listener is never called again, and a new one gets the next
/// event.
pub struct EventDispatcher {
    registry: Rc<RefCell<Registry>>,
    mouse_is_touch: Cell<bool>,
    /// Set by the director during a transition. Listeners then get no input events.
    pub(crate) is_suspended: Cell<bool>,
    /// The latest state of each touch that has begun and not ended, by id.
    active_touches: RefCell<HashMap<u64, Touch>>,
}

impl EventDispatcher {
    /// Adds a listener whose priority follows the drawing order of `node`.
    #[doc(alias = "addEventListenerWithSceneGraphPriority")]
    pub fn add_to_node(&self, node: &SceneNode, listener: Listener) -> ListenerId {
        let node_id = node.object_id();
        let id = self.registry.borrow_mut().add(listener, Some(node.downgrade()), 0);
        let is_first = self.registry.borrow_mut().link_to_node(id, node_id);
        if is_first {
            let registry = Rc::downgrade(&self.registry);
            node.on_destroy(move || {
                let Some(registry) = registry.upgrade() else { return };
                let _removed = registry.borrow_mut().forget_node(node_id);
            });
        }
        if id.topic == Topic::Lifecycle {
            self.notify_new_listener(node, id);
        }
        id
    }

    /// Adds a listener that stays until it is removed. Lower priorities are called first, and 0 just after the nodes.
    #[doc(alias = "addEventListenerWithFixedPriority")]
    pub fn add_with_priority(&self, priority: i32, listener: Listener) -> ListenerId {
        self.registry.borrow_mut().add(listener, None, priority)
    }

    /// Drops a listener, and returns whether the dispatcher had it.
    #[doc(alias = "removeEventListener")]
    pub fn remove(&self, id: ListenerId) -> bool {
        let removed = self.registry.borrow_mut().remove(id);
        removed.is_some()
    }

    /// Drops all the listeners of `node`.
    #[doc(alias = "removeEventListenersForTarget")]
    pub fn remove_from_node(&self, node: &SceneNode) {
        let _removed = self.registry.borrow_mut().remove_from_node(node.object_id());
    }

    /// Drops every listener.
    pub fn remove_all(&self) {
        let removed = self.registry.borrow_mut().remove_all();
        for_each_despite_panics(removed, drop);
    }

    /// Enables or disables a listener. A disabled listener is skipped.
    pub fn set_enabled(&self, id: ListenerId, enabled: bool) {
        if let Some(entry) = self.registry.borrow().get(id) {
            entry.is_enabled.set(enabled);
        }
    }

    /// Sets whether the left mouse button also acts as a finger for touch listeners. It does by default.
    pub fn set_mouse_as_touch(&self, mouse_is_touch: bool) {
        self.mouse_is_touch.set(mouse_is_touch);
    }
}

impl EventDispatcher {
    pub(super) fn new() -> Self {
        Self {
            registry: Rc::default(),
            mouse_is_touch: Cell::new(true),
            is_suspended: Cell::new(false),
            active_touches: RefCell::default(),
        }
    }

    /// Dispatches `events`, which are one event or a batch of touches, and removes those that listeners consume.
    pub(super) fn offer(&self, scene: &SceneManager, events: &mut Vec<Event>) {
        self.offer_touches(scene, events);
        events.retain(|event| !self.offer_event(scene, event));
    }

    /// Returns whether a listener consumed `event`.
    fn offer_event(&self, scene: &SceneManager, event: &Event) -> bool {
        let Some(topic) = Topic::of(event) else { return false };
        let is_input = !matches!(topic, Topic::Custom | Topic::Focus);
        if is_input && self.is_suspended.get() {
            return false;
        }
        self.dispatch(scene, topic, Payload::Event(event))
    }

    pub(super) fn notify_stage(&self, scene: &SceneManager, stage: FrameStage) {
        self.dispatch(scene, Topic::Frame, Payload::Frame(stage));
    }

    /// Calls the listeners for `topic` in order, and returns whether one stopped the propagation.
    fn dispatch(&self, scene: &SceneManager, topic: Topic, payload: Payload<'_>) -> bool {
        let is_stopped = Cell::new(false);
        for entry in &self.sorted_listeners(topic) {
            entry.call(scene, payload, &is_stopped);
            if is_stopped.get() {
                return true;
            }
        }
        false
    }

    fn sorted_listeners(&self, topic: Topic) -> Vec<Rc<Entry>> {
        let mut entries: Vec<_> = self.registry.borrow().of_topic(topic).cloned().collect();
        entries.sort_by_cached_key(|entry| {
            let node = entry.node.as_ref().and_then(WeakNode::upgrade);
            (entry.priority, Reverse(node.as_ref().map(draw_order_key)))
        });
        entries
    }
}

/// A key that sorts nodes as they are drawn: by layer, then by global z, then by paint order within the layer.
fn draw_order_key(node: &SceneNode) -> impl Ord + use<> {
    node.with_store(|store, slot| {
        let layer = store.paint_order_key(store.layer_of(slot));
        (layer, sortable_bits(store.node_2d(slot).global_z), store.paint_order_key(slot))
    })
}

/// An integer that sorts as `value` does under [`f32::total_cmp`].
fn sortable_bits(value: f32) -> i32 {
    let bits = value.to_bits().cast_signed();
    bits ^ ((bits >> 31) & i32::MAX)
}

impl std::fmt::Debug for EventDispatcher {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "EventDispatcher({} listeners)", self.registry.borrow().len())
    }
}
