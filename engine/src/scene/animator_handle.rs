//! The handle to an animator, which sees to it that its callbacks are never re-entered.

use std::any::{Any, type_name};
use std::cell::{Cell, RefCell};
use std::fmt;
use std::rc::Rc;

use super::animator::{Boxed, FromFn, Held};
use super::{ISceneNodeAnimator, SceneNode, WeakNode};
use crate::base::{Counted, Error, ErrorKind, Handle, Result, WeakHandle};

/// A counted handle to an animator. Each node that holds the animator is one of its owners.
///
/// ```compile_fail,E0382
/// # use marshlight::prelude::*;
/// let animator = Animator::from_fn(|_, _| {});
/// animator.drop();
/// animator.drop(); // A double drop does not compile.
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Animator(Handle<Core<dyn Held>>);

struct Core<H: ?Sized> {
    /// Boxed and mostly absent, because every animator is read in every frame.
    notes: Cell<Option<Box<Notes>>>,
    held: RefCell<H>,
}

#[derive(Default)]
struct Notes {
    /// Nodes that it was taken from while it ran. It is told when it has returned.
    detached_from: Vec<SceneNode>,
    /// Nodes that do not hold it, on which `step` has started it.
    stepped_on: Vec<WeakNode>,
}

impl Animator {
    /// Makes `animator` a counted object, with a count of 1.
    pub fn new<A: ISceneNodeAnimator>(animator: A) -> Self {
        Self::hold(animator, type_name::<A>())
    }

    /// An animator whose `animate_node` is `animate`. Duplicating its node clones the closure.
    pub fn from_fn(animate: impl FnMut(&SceneNode, u64) + Clone + 'static) -> Self {
        Self::hold(FromFn(animate), "Animator")
    }

    fn hold(held: impl Held + 'static, type_name: &'static str) -> Self {
        let core: Rc<Counted<Core<dyn Held>>> =
            Counted::register(Core { notes: Cell::default(), held: RefCell::new(held) }, type_name)
                as Rc<Counted<Core<_>>>;
        Self(Handle::from_counted(core))
    }

    /// Adds an owner. `clone` does the same.
    #[must_use = "the new owner is the handle returned"]
    #[inline]
    pub fn grab(&self) -> Self {
        self.clone()
    }

    /// Gives up this share, as leaving scope does, and says whether that destroyed the animator.
    pub fn drop(self) -> bool {
        self.0.drop()
    }

    /// How many owners the animator has.
    pub fn reference_count(&self) -> usize {
        self.0.reference_count()
    }

    /// A reference that does not keep the animator alive.
    pub fn downgrade(&self) -> WeakAnimator {
        WeakAnimator(self.0.downgrade())
    }

    /// Its name in [`LiveObjects`](crate::base::LiveObjects); empty unless one was set.
    pub fn debug_name(&self) -> String {
        self.0.debug_name()
    }

    /// Names it in [`LiveObjects`](crate::base::LiveObjects).
    pub fn set_debug_name(&self, name: &str) {
        self.0.set_debug_name(name);
    }

    /// Lets `access` read or change the value, which must be an `A`.
    ///
    /// # Errors
    /// [`Busy`](ErrorKind::Busy) while the animator is running, and an error if it is of another type.
    pub fn with<A: ISceneNodeAnimator, R>(&self, access: impl FnOnce(&mut A) -> R) -> Result<R> {
        self.call(|held| (held.get() as &mut dyn Any).downcast_mut().map(access))?.ok_or_else(|| {
            Error::new(ErrorKind::InvalidCall, format!("this animator ({self:?}) is not a {}", type_name::<A>()))
        })
    }

    /// A new animator made by this one's `create_clone`.
    ///
    /// # Errors
    /// [`Busy`](ErrorKind::Busy) while the animator is running.
    pub fn create_clone(&self) -> Result<Self> {
        let copy = Self::hold(Boxed(self.call(|held| held.get().create_clone())?), self.0.ticket().type_name());
        copy.set_debug_name(&self.debug_name());
        Ok(copy)
    }

    /// Runs it once on `node`, with no device needed, and returns whether it has finished there.
    ///
    /// The first step on a node starts it there: `on_attach` is called with that step's time. The node need not hold
    /// the animator, and stepping neither attaches nor detaches it.
    ///
    /// # Errors
    /// [`Busy`](ErrorKind::Busy) while the animator is running.
    pub fn step(&self, node: &SceneNode, time_ms: u64) -> Result<bool> {
        let _callback_owner = self.grab();
        node.run_callbacks(|| {
            self.call(|held| {
                if let Some(start_ms) = self.start_for_step(node, time_ms) {
                    held.get().on_attach(node, start_ms);
                }
                held.advance(node, time_ms)
            })
        })
    }

    /// The time to start it at, unless it has been started on `node`.
    fn start_for_step(&self, node: &SceneNode, time_ms: u64) -> Option<u64> {
        let attached = node.with_store(|store, slot| Some(store.start(slot, store.position_of(slot, self)?, time_ms)));
        attached.unwrap_or_else(|| {
            self.edit_notes(|Notes { stepped_on, .. }| {
                stepped_on.retain(|other| other.upgrade().is_some());
                let is_new = stepped_on.iter().all(|other| other.upgrade().as_ref() != Some(node));
                is_new.then(|| stepped_on.push(node.downgrade())).map(|()| time_ms)
            })
        })
    }

    #[inline]
    pub(super) fn call<R>(&self, callback: impl FnOnce(&mut dyn Held) -> R) -> Result<R> {
        let result = callback(&mut *self.0.held.try_borrow_mut().map_err(|_| busy())?);
        if let Some(notes) = self.0.notes.take() {
            self.catch_up(notes);
        }
        Ok(result)
    }

    pub(super) fn notify_detached(&self, node: &SceneNode) {
        if self.call(|held| held.get().on_detach(node)).is_err() {
            self.edit_notes(|notes| notes.detached_from.push(node.grab()));
        }
    }

    #[cold]
    fn catch_up(&self, mut notes: Box<Notes>) {
        let nodes = std::mem::take(&mut notes.detached_from);
        self.0.notes.set((!notes.stepped_on.is_empty()).then_some(notes));
        nodes.iter().for_each(|node| self.notify_detached(node));
    }

    fn edit_notes<R>(&self, edit: impl FnOnce(&mut Notes) -> R) -> R {
        let mut notes = self.0.notes.take().unwrap_or_default();
        let result = edit(&mut notes);
        self.0.notes.set(Some(notes));
        result
    }
}

#[cold]
fn busy() -> Error {
    Error::new(ErrorKind::Busy, "the animator is running, and cannot be used until it has returned")
}

impl<A: ISceneNodeAnimator> From<A> for Animator {
    fn from(animator: A) -> Self {
        Self::new(animator)
    }
}

impl From<&Animator> for Animator {
    fn from(animator: &Animator) -> Self {
        animator.grab()
    }
}

impl From<Box<dyn ISceneNodeAnimator>> for Animator {
    fn from(animator: Box<dyn ISceneNodeAnimator>) -> Self {
        Self::hold(Boxed(animator), "Animator")
    }
}

impl fmt::Debug for Animator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A reference to an animator that does not count as an owner.
#[derive(Clone, Debug)]
pub struct WeakAnimator(WeakHandle<Core<dyn Held>>);

impl WeakAnimator {
    /// Becomes an owner, if the animator is still alive.
    pub fn upgrade(&self) -> Option<Animator> {
        self.0.upgrade().map(Animator)
    }
}
