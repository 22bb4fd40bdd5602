//! The listeners that have been added, by topic and by node.
//!
//! A listener's callback is user code, and so is its `Drop`. So the methods that remove listeners return them, and the
//! caller drops them after it has stopped borrowing the registry.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::listener::{Callback, Dispatch, Listener, Payload, Topic};
use crate::base::ObjectId;
use crate::scene::lifecycle::Presence;
use crate::scene::{SceneManager, WeakNode};

/// Identifies a listener that has been added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ListenerId {
    pub(super) topic: Topic,
    /// Rises with each listener that is added.
    sequence: u64,
}

#[derive(Default)]
pub(super) struct Registry {
    /// Each topic's listeners, by sequence number.
    by_topic: HashMap<Topic, BTreeMap<u64, Rc<Entry>>>,
    /// A node stays here as long as it lives, so that it gets only one destroy callback. Its list may hold removed ids.
    by_node: HashMap<ObjectId, Vec<ListenerId>>,
    last_sequence: u64,
}

/// A listener that has been added.
pub(super) struct Entry {
    /// `None` for a listener with a fixed priority.
    pub(super) node: Option<WeakNode>,
    pub(super) priority: i32,
    pub(super) swallows: bool,
    pub(super) is_enabled: Cell<bool>,
    /// A dispatch that is under way may still hold a removed listener, and must skip it.
    is_removed: Cell<bool>,
    /// The ids of the touches that this listener has claimed.
    pub(super) claimed_touches: RefCell<Vec<u64>>,
    /// For a lifecycle listener, the presence of its node that it was last notified of.
    pub(super) presence: Cell<Presence>,
    callback: RefCell<Callback>,
}

impl Registry {
    pub(super) fn add(&mut self, listener: Listener, node: Option<WeakNode>, priority: i32) -> ListenerId {
        let Listener { topic, swallows, callback } = listener;
        let entry = Entry {
            node,
            priority,
            swallows,
            is_enabled: Cell::new(true),
            is_removed: Cell::new(false),
            claimed_touches: RefCell::default(),
            presence: Cell::new(Presence::Out),
            callback: callback.into(),
        };
        self.last_sequence += 1;
        self.by_topic.entry(topic).or_default().insert(self.last_sequence, entry.into());
        ListenerId { topic, sequence: self.last_sequence }
    }

    /// Records that the listener `id` belongs to `node`, and returns whether it is the first that the node ever had.
    pub(super) fn link_to_node(&mut self, id: ListenerId, node: ObjectId) -> bool {
        let earlier = self.by_node.remove(&node);
        let is_first = earlier.is_none();
        let mut ids = earlier.unwrap_or_default();
        // Removed ids are swept only when the list is full, which keeps the amortised cost constant.
        if ids.len() == ids.capacity() {
            ids.retain(|&id| self.get(id).is_some());
            ids.reserve(ids.len());
        }
        ids.push(id);
        self.by_node.insert(node, ids);
        is_first
    }

    pub(super) fn len(&self) -> usize {
        self.by_topic.values().map(BTreeMap::len).sum()
    }

    pub(super) fn get(&self, id: ListenerId) -> Option<&Rc<Entry>> {
        self.by_topic.get(&id.topic)?.get(&id.sequence)
    }

    /// The listeners for `topic`, oldest first.
    pub(super) fn of_topic(&self, topic: Topic) -> impl Iterator<Item = &Rc<Entry>> {
        self.by_topic.get(&topic).into_iter().flat_map(BTreeMap::values)
    }

    /// The listeners of `node` for `topic`, oldest first.
    pub(super) fn of_node(&self, node: ObjectId, topic: Topic) -> Vec<Rc<Entry>> {
        let ids = self.by_node.get(&node).into_iter().flatten().filter(|id| id.topic == topic);
        ids.filter_map(|&id| self.get(id)).cloned().collect()
    }

    #[must_use]
    pub(super) fn remove(&mut self, id: ListenerId) -> Option<Rc<Entry>> {
        let entry = self.by_topic.get_mut(&id.topic)?.remove(&id.sequence)?;
        entry.is_removed.set(true);
        Some(entry)
    }

    #[must_use]
    pub(super) fn remove_from_node(&mut self, node: ObjectId) -> Vec<Rc<Entry>> {
        let ids = self.by_node.get_mut(&node).map(std::mem::take).unwrap_or_default();
        ids.into_iter().filter_map(|id| self.remove(id)).collect()
    }

    /// Removes the listeners of a node that is being destroyed, and the node's own record.
    #[must_use]
    pub(super) fn forget_node(&mut self, node: ObjectId) -> Vec<Rc<Entry>> {
        let entries = self.remove_from_node(node);
        self.by_node.remove(&node);
        entries
    }

    #[must_use]
    pub(super) fn remove_all(&mut self) -> Vec<Rc<Entry>> {
        let topics = std::mem::take(&mut self.by_topic);
        let entries: Vec<_> = topics.into_values().flat_map(BTreeMap::into_values).collect();
        for entry in &entries {
            entry.is_removed.set(true);
        }
        entries
    }
}

impl Entry {
    /// Calls the listener, unless it is to be skipped. Returns whether it claims a touch.
    pub(super) fn call(&self, scene: &SceneManager, payload: Payload<'_>, is_stopped: &Cell<bool>) -> bool {
        if self.is_removed.get() || !self.is_enabled.get() {
            return false;
        }
        let node = self.node.as_ref().and_then(WeakNode::upgrade);
        if self.node.is_some() {
            let Some(node) = &node else { return false };
            let is_running = node.is_in_scene() && !node.is_paused_in_tree();
            if !is_running && !matches!(payload, Payload::Lifecycle(_)) {
                return false;
            }
        }
        let Ok(mut callback) = self.callback.try_borrow_mut() else { return false };
        let claims = callback(payload, &Dispatch { scene, node: node.as_ref(), is_stopped });
        claims && !self.is_removed.get()
    }
}
