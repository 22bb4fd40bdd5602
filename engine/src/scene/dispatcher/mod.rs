//! Listeners, and the order in which they hear an event.

mod listener;
mod notifications;
mod touches;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

pub use listener::{Dispatch, FrameStage, Listener, Touch};

use super::lifecycle::Presence;
use super::{SceneManager, SceneNode, WeakNode};
use crate::base::Event;
use listener::{Callback, Notice, Topic};

/// Names a listener that has been added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ListenerId(Topic, u64);

/// A scene's listeners. They hear what the device's receiver has not consumed, before the animators do.
///
/// First come those of a fixed priority below 0, then those of nodes, the topmost first, and then those above 0. A
/// node's listeners do not own it; they are skipped while it is paused or outside the scene, but not while it is
/// hidden, and end with it.
///
/// A callback may add and remove listeners: a removed one is never called again, and a new one hears the next event.
pub struct EventDispatcher {
    book: Rc<RefCell<Book>>,
    mouse_is_touch: Cell<bool>,
    /// Input is held back while the director shows a transition.
    pub(crate) is_suspended: Cell<bool>,
    /// As they last were, by id.
    fingers: RefCell<HashMap<u64, Touch>>,
}

#[derive(Default)]
struct Book {
    by_topic: HashMap<Topic, BTreeMap<u64, Rc<Entry>>>,
    /// By serial. A node stays here as long as it lives, having been told once to strike itself off.
    by_node: HashMap<u32, Vec<ListenerId>>,
    added: u64,
}

struct Entry {
    node: Option<WeakNode>,
    priority: i32,
    swallows: bool,
    is_enabled: Cell<bool>,
    is_removed: Cell<bool>,
    claims: RefCell<Vec<u64>>,
    /// What a lifecycle listener has been told.
    presence: Cell<Presence>,
    callback: RefCell<Callback>,
}

impl Book {
    fn get(&self, id: ListenerId) -> Option<&Rc<Entry>> {
        self.by_topic.get(&id.0)?.get(&id.1)
    }

    /// The entries hold user code, so they must be dropped after the book has been closed.
    #[must_use]
    fn remove(&mut self, ids: impl IntoIterator<Item = ListenerId>) -> Vec<Rc<Entry>> {
        let entries = ids.into_iter().filter_map(|id| self.by_topic.get_mut(&id.0)?.remove(&id.1));
        entries.inspect(|entry| entry.is_removed.set(true)).collect()
    }
}

impl EventDispatcher {
    /// Adds a listener that has its node's place in the picture.
    #[doc(alias = "addEventListenerWithSceneGraphPriority")]
    pub fn add_to_node(&self, node: &SceneNode, listener: Listener) -> ListenerId {
        let (id, serial) = (self.add(listener, Some(node.downgrade()), 0), node.serial());
        let mut book = self.book.borrow_mut();
        let earlier = book.by_node.remove(&serial);
        let kept =
            earlier.iter().flatten().copied().filter(|&earlier| book.get(earlier).is_some()).chain([id]).collect();
        book.by_node.insert(serial, kept);
        drop(book);
        if earlier.is_none() {
            let book = Rc::downgrade(&self.book);
            node.on_destroy(move || drop(book.upgrade().map(|book| strike_off_node(&mut book.borrow_mut(), serial))));
        }
        if id.0 == Topic::Lifecycle {
            node.announce_presence();
        }
        id
    }

    /// Adds a listener that stays until it is removed. Lower priorities hear first, and 0 comes just after the nodes.
    #[doc(alias = "addEventListenerWithFixedPriority")]
    pub fn add_with_priority(&self, priority: i32, listener: Listener) -> ListenerId {
        self.add(listener, None, priority)
    }

    /// Drops a listener, and says whether it was there.
    #[doc(alias = "removeEventListener")]
    pub fn remove(&self, id: ListenerId) -> bool {
        let removed = self.book.borrow_mut().remove([id]);
        !removed.is_empty()
    }

    /// Drops all the listeners of `node`.
    #[doc(alias = "removeEventListenersForTarget")]
    pub fn remove_from_node(&self, node: &SceneNode) {
        let ids = self.book.borrow().by_node.get(&node.serial()).cloned();
        let _removed = self.book.borrow_mut().remove(ids.unwrap_or_default());
    }

    /// Drops every listener.
    pub fn remove_all(&self) {
        let topics = std::mem::take(&mut self.book.borrow_mut().by_topic);
        topics.values().flat_map(BTreeMap::values).for_each(|entry| entry.is_removed.set(true));
    }

    /// Has a listener skipped, or heard again.
    pub fn set_enabled(&self, id: ListenerId, enabled: bool) {
        self.book.borrow().get(id).inspect(|entry| entry.is_enabled.set(enabled));
    }

    /// Whether the left button also acts as a finger for touch listeners, as it does unless this is set.
    pub fn set_mouse_as_touch(&self, mouse_is_touch: bool) {
        self.mouse_is_touch.set(mouse_is_touch);
    }
}

fn strike_off_node(book: &mut Book, serial: u32) -> Vec<Rc<Entry>> {
    let ids = book.by_node.remove(&serial);
    book.remove(ids.unwrap_or_default())
}

impl EventDispatcher {
    pub(super) fn new() -> Self {
        Self {
            book: Rc::default(),
            mouse_is_touch: Cell::new(true),
            is_suspended: Cell::new(false),
            fingers: RefCell::default(),
        }
    }

    /// Takes what the listeners consume out of `events`: one event, or touches that came together.
    pub(super) fn offer(&self, scene: &SceneManager, events: &mut Vec<Event>) {
        self.offer_touches(scene, events);
        events.retain(|event| {
            let topic = Topic::of(event)
                .filter(|topic| !self.is_suspended.get() || matches!(topic, Topic::Custom | Topic::Focus));
            !topic.is_some_and(|topic| self.tell_all(scene, topic, Notice::Event(event)))
        });
    }

    pub(super) fn announce(&self, scene: &SceneManager, stage: FrameStage) {
        self.tell_all(scene, Topic::Frame, Notice::Frame(stage));
    }

    fn add(
        &self,
        Listener { topic, swallows, callback }: Listener,
        node: Option<WeakNode>,
        priority: i32,
    ) -> ListenerId {
        let (is_enabled, presence, (is_removed, claims)) =
            (Cell::new(true), Cell::new(Presence::Out), Default::default());
        let entry =
            Entry { node, priority, swallows, is_enabled, is_removed, claims, presence, callback: callback.into() };
        let book = &mut *self.book.borrow_mut();
        book.added += 1;
        book.by_topic.entry(topic).or_default().insert(book.added, entry.into());
        ListenerId(topic, book.added)
    }

    /// Returns whether one stopped it.
    fn tell_all(&self, scene: &SceneManager, topic: Topic, notice: Notice<'_>) -> bool {
        let is_stopped = Cell::new(false);
        self.in_order(topic)
            .iter()
            .take_while(|_| !is_stopped.get())
            .for_each(|entry| _ = entry.tell(scene, notice, &is_stopped));
        is_stopped.get()
    }

    fn in_order(&self, topic: Topic) -> Vec<Rc<Entry>> {
        let mut entries: Vec<_> =
            self.book.borrow().by_topic.get(&topic).into_iter().flat_map(BTreeMap::values).cloned().collect();
        entries.sort_by_cached_key(|entry| {
            let depth_in_picture = entry.node.as_ref().and_then(WeakNode::upgrade).map(|node| {
                node.with_store(|store, slot| {
                    // This makes the bits of a float sort as the float does.
                    let bits = store.planar(slot).global_z.to_bits().cast_signed();
                    (store.visit_key(store.layer_of(slot)), bits ^ ((bits >> 31) & i32::MAX), store.visit_key(slot))
                })
            });
            (entry.priority, std::cmp::Reverse(depth_in_picture))
        });
        entries
    }
}

impl Entry {
    /// Returns whether it claims a touch. Says nothing to a listener that is to be skipped.
    fn tell(&self, scene: &SceneManager, notice: Notice<'_>, is_stopped: &Cell<bool>) -> bool {
        let node = self.node.as_ref().map(WeakNode::upgrade);
        let is_running =
            |node: &SceneNode| matches!(notice, Notice::Lifecycle(_)) || (node.is_in_scene() && !node.is_frozen());
        if self.is_removed.get()
            || !self.is_enabled.get()
            || node.as_ref().is_some_and(|node| !node.as_ref().is_some_and(is_running))
        {
            return false;
        }
        let dispatch = Dispatch { scene, node: node.as_ref().and_then(Option::as_ref), is_stopped };
        self.callback.try_borrow_mut().is_ok_and(|mut callback| callback(notice, &dispatch)) && !self.is_removed.get()
    }
}

impl std::fmt::Debug for EventDispatcher {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "EventDispatcher({} listeners)",
            self.book.borrow().by_topic.values().map(BTreeMap::len).sum::<usize>()
        )
    }
}
