//! The handle to an animator.

use std::any::{Any, type_name};
use std::fmt;
use std::rc::{Rc, Weak};

use super::animator::FromFn;
use super::animator_core::{AnyCore, Boxed, Busy, Core, Held};
use super::remarks::Remarks;
use super::{ISceneNodeAnimator, SceneNode};
use crate::base::{Counted, Error, ErrorKind, Result};

/// A counted handle to an animator. Each node that holds the animator is one of its owners.
///
/// ```compile_fail,E0382
/// # use marshlight::prelude::*;
/// let animator = Animator::from_fn(|_, _| {});
/// animator.drop();
/// animator.drop(); // A double drop does not compile.
/// ```
#[derive(Clone)]
pub struct Animator(Rc<dyn AnyCore>);

impl Animator {
    /// Makes `animator` a counted object, with a count of 1.
    pub fn new<A: ISceneNodeAnimator>(animator: A) -> Self {
        Self::hold(animator, type_name::<A>())
    }

    /// An animator whose `animate_node` is `animate`. Duplicating its node clones the closure.
    pub fn from_fn(animate: impl FnMut(&SceneNode, u64) + Clone + 'static) -> Self {
        Self::hold(FromFn(animate), "Animator")
    }

    fn hold<H: Held>(held: H, type_name: &'static str) -> Self {
        Self(Counted::register(Core::new(held), type_name))
    }

    /// Adds an owner. `clone` does the same.
    #[must_use = "the new owner is the handle returned"]
    #[inline]
    pub fn grab(&self) -> Self {
        self.clone()
    }

    /// Gives up this share, as leaving scope does, and says whether that destroyed the animator.
    pub fn drop(self) -> bool {
        self.reference_count() == 1
    }

    /// How many owners the animator has.
    pub fn reference_count(&self) -> usize {
        Rc::strong_count(&self.0)
    }

    /// A reference that does not keep the animator alive.
    pub fn downgrade(&self) -> WeakAnimator {
        WeakAnimator(Rc::downgrade(&self.0))
    }

    /// Its name in [`LiveObjects`](crate::base::LiveObjects); empty unless one was set.
    pub fn debug_name(&self) -> String {
        self.0.ticket().read_name(str::to_owned)
    }

    /// The name of its type, such as `FlyCircle`, for showing to people.
    pub fn type_name(&self) -> String {
        self.0.ticket().short_type_name()
    }

    /// Names it in [`LiveObjects`](crate::base::LiveObjects).
    pub fn set_debug_name(&self, name: &str) {
        self.0.ticket().set_name(name);
    }

    /// The number that it was given with [`set_tag`](Self::set_tag).
    pub fn tag(&self) -> Option<i32> {
        self.0.erased().tag()
    }

    /// Gives it a number, by which a node can [find](SceneNode::animator_by_tag) and [remove](SceneNode::remove_animators_by_tag) it.
    pub fn set_tag(&self, tag: i32) {
        self.0.erased().set_tag(tag);
    }

    /// Lets `access` read or change the value, which must be an `A`.
    ///
    /// # Errors
    /// [`Busy`](ErrorKind::Busy) while the animator is running, and an error if it is of another type.
    pub fn with_mut<A: ISceneNodeAnimator, R>(&self, access: impl FnOnce(&mut A) -> R) -> Result<R> {
        self.if_of_type(access)?.ok_or_else(|| {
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
        self.tag().inspect(|&tag| copy.set_tag(tag));
        self.remarks().into_iter().for_each(|remarks| copy.set_remarks(remarks));
        Ok(copy)
    }

    /// Runs it once on `node`, with no device needed, and returns whether it has finished there.
    ///
    /// The first step on a node starts it there: `on_attach` is called with that step's time. The node need not hold
    /// the animator, and stepping neither attaches nor detaches it: only a node that holds it calls `on_detach`.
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

    pub(crate) fn if_of_type<A: ISceneNodeAnimator, R>(&self, access: impl FnOnce(&mut A) -> R) -> Result<Option<R>> {
        self.call(|held| (held.get() as &mut dyn Any).downcast_mut().map(access))
    }

    pub(crate) fn remarks(&self) -> Option<Remarks> {
        self.0.erased().remarks()
    }

    pub(crate) fn set_remarks(&self, remarks: Remarks) {
        self.0.erased().set_remarks(remarks);
    }

    /// The time to start it at, unless it has been started on `node`.
    fn start_for_step(&self, node: &SceneNode, time_ms: u64) -> Option<u64> {
        let attached = node.with_store(|store, slot| Some(store.start(slot, store.position_of(slot, self)?, time_ms)));
        attached.unwrap_or_else(|| self.0.erased().note_step(node).then_some(time_ms))
    }

    pub(super) fn call<R>(&self, callback: impl FnOnce(&mut dyn Held) -> R) -> Result<R> {
        self.0.erased().guard(|held| callback(held)).map_err(|Busy| busy())
    }

    /// Animates, and says whether that was the end. A busy animator misses its turn.
    #[inline]
    pub(super) fn advance(self, node: &SceneNode, time_ms: u64) -> Option<Self> {
        self.0.advance(node, time_ms).map(Self)
    }

    #[inline(always)]
    pub(super) fn address(&self) -> *const u8 {
        Rc::as_ptr(&self.0).cast()
    }

    pub(super) fn prefetch_entry(&self) {
        self.0.ticket().prefetch_entry();
    }

    pub(super) fn is_running(&self) -> bool {
        self.0.erased().is_running()
    }

    pub(super) fn end_steps_on(&self, node: &SceneNode) {
        self.0.erased().end_steps_on(node);
    }

    pub(super) fn notify_detached(&self, node: &SceneNode) {
        self.0.erased().notify_detached(node);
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

impl PartialEq for Animator {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Animator {}

impl fmt::Debug for Animator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.ticket().fmt(f)
    }
}

/// A reference to an animator that does not count as an owner.
#[derive(Clone, Debug)]
pub struct WeakAnimator(Weak<dyn AnyCore>);

impl WeakAnimator {
    /// Becomes an owner, if the animator is still alive.
    pub fn upgrade(&self) -> Option<Animator> {
        self.0.upgrade().map(Animator)
    }
}
