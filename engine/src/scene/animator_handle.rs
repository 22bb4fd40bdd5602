//! The handle to an animator.

use std::any::{Any, type_name};
use std::cell::Cell;
use std::fmt;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use super::animator::FromFn;
use super::animator_core::{AnimatorCore, AnimatorValue, AnyCore, Boxed, Busy};
use super::pure_animator::PureFunction;
use super::save_support::Metadata;
use super::{CloneMap, ISceneNodeAnimator, SceneNode, UpdateStage};
use crate::base::{Counted, Error, ErrorKind, Result};

thread_local! {
    static TAG_VERSION: Cell<u64> = const { Cell::new(0) };
}

/// Rises whenever an animator that a node may hold gets another tag. An animator does not know its nodes, so this is how
/// their indices of tags learn that they are stale.
pub(super) fn tag_version() -> u64 {
    TAG_VERSION.get()
}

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
        Self::register(animator, type_name::<A>())
    }

    /// An animator whose `animate_node` is `animate`. Duplicating its node clones the closure.
    pub fn from_fn(animate: impl FnMut(&SceneNode, u64) + Clone + 'static) -> Self {
        Self::register(FromFn(animate), "Animator")
    }

    pub(super) fn register<V: AnimatorValue>(mut value: V, type_name: &'static str) -> Self {
        let stage = value.get().stage();
        let core = AnimatorCore::new(value);
        core.set_stage(stage);
        Self(Counted::register(core, type_name))
    }

    /// Has the animator run in `stage`, whichever stage its type asks for. Call this before adding the animator: on a
    /// node that holds it already, it keeps its earlier stage.
    #[must_use]
    pub fn in_stage(self, stage: UpdateStage) -> Self {
        self.0.erased().set_stage(stage);
        self
    }

    /// When in a frame the animator runs.
    pub fn stage(&self) -> UpdateStage {
        self.0.erased().stage()
    }

    /// Adds an owner. `clone` does the same.
    #[must_use = "the new owner is the handle returned"]
    #[inline]
    pub fn grab(&self) -> Self {
        self.clone()
    }

    /// Drops this handle, as leaving scope does, and returns whether that destroyed the animator.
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

    /// The animator's name in [`LiveObjects`](crate::base::LiveObjects); empty unless one was set.
    pub fn debug_name(&self) -> String {
        self.0.registry_entry().read_name(str::to_owned)
    }

    /// The name of the animator's type, such as `FlyCircle`, for showing to people.
    pub fn type_name(&self) -> String {
        self.0.registry_entry().short_type_name()
    }

    /// Names the animator in [`LiveObjects`](crate::base::LiveObjects).
    pub fn set_debug_name(&self, name: &str) {
        self.0.registry_entry().set_name(name);
    }

    /// The number that was given to [`set_tag`](Self::set_tag).
    pub fn tag(&self) -> Option<i32> {
        self.0.erased().tag()
    }

    /// Gives the animator a number, by which a node can [find](SceneNode::animator_by_tag) and
    /// [remove](SceneNode::remove_animators_by_tag) it.
    pub fn set_tag(&self, tag: i32) {
        // The caller's handle is one owner, and each node that holds the animator is another.
        if self.reference_count() > 1 && self.tag() != Some(tag) {
            TAG_VERSION.set(tag_version() + 1);
        }
        self.0.erased().set_tag(tag);
    }

    /// Lets `access` read or change the animator's value, which must be an `A`.
    ///
    /// # Errors
    /// [`Busy`](ErrorKind::Busy) while the animator is running, and an error if it is of another type.
    pub fn with_mut<A: ISceneNodeAnimator, R>(&self, access: impl FnOnce(&mut A) -> R) -> Result<R> {
        let outcome = self.try_downcast_mut(access)?.ok_or_else(|| {
            Error::new(ErrorKind::InvalidCall, format!("this animator ({self:?}) is not a {}", type_name::<A>()))
        })?;
        self.set_edited(true);
        Ok(outcome)
    }

    /// A new animator made by this one's `create_clone`.
    ///
    /// # Errors
    /// [`Busy`](ErrorKind::Busy) while the animator is running.
    pub fn create_clone(&self) -> Result<Self> {
        let copy =
            Self::register(Boxed(self.call(|value| value.get().create_clone())?), self.0.registry_entry().type_name());
        let copy = copy.in_stage(self.stage());
        copy.set_debug_name(&self.debug_name());
        if let Some(tag) = self.tag() {
            copy.set_tag(tag);
        }
        if let Some(metadata) = self.metadata() {
            copy.set_metadata(metadata);
        }
        copy.set_edited(self.was_edited());
        Ok(copy)
    }

    /// Calls the animator's [`remap_nodes`](ISceneNodeAnimator::remap_nodes). An animator that wraps another calls this
    /// on its clone of that one.
    ///
    /// # Errors
    /// [`Busy`](ErrorKind::Busy) while the animator is running.
    pub fn remap_nodes(&self, map: &CloneMap) -> Result<()> {
        self.call(|value| value.get().remap_nodes(map))
    }

    /// Runs the animator once on `node`, with no device needed, and returns whether it has finished there.
    ///
    /// The first step on a node starts the animator there: `on_attach` is called with that step's time. The node need
    /// not register the animator, and stepping neither attaches nor detaches it: only a node that holds it calls
    /// `on_detach`.
    ///
    /// # Errors
    /// [`Busy`](ErrorKind::Busy) while the animator is running.
    pub fn step(&self, node: &SceneNode, time_ms: u64) -> Result<bool> {
        // The callback may drop every other handle to the animator.
        let _keep_alive = self.grab();
        let graph = node.graph();
        let outer_slot = graph.store.borrow().animators.running_slot.replace(node.slot());
        scopeguard::defer!(graph.store.borrow().animators.running_slot.set(outer_slot));
        let start_and_advance = |value: &mut dyn AnimatorValue| {
            if let Some(start_ms) = self.start_for_step(node, time_ms) {
                value.get().on_attach(node, start_ms);
            }
            value.advance(node, time_ms)
        };
        node.run_callbacks(|| node.without_blends(|| self.call(start_and_advance)))
    }

    /// Calls `access` with the animator's value if that is an `A`, and otherwise returns `None`. One animator can use
    /// this to find and drive another on its node, in every frame.
    ///
    /// Unlike [`with_mut`](Self::with_mut), this does not mark the animator's settings as edited for a scene file.
    ///
    /// # Errors
    /// [`Busy`](ErrorKind::Busy) while the animator is running.
    pub fn try_downcast_mut<A: ISceneNodeAnimator, R>(&self, access: impl FnOnce(&mut A) -> R) -> Result<Option<R>> {
        self.call(|value| (value.get() as &mut dyn Any).downcast_mut().map(access))
    }

    /// Whether [`with_mut`](Self::with_mut) has been used on the animator since it was given its metadata.
    pub(crate) fn was_edited(&self) -> bool {
        self.0.erased().was_edited()
    }

    pub(crate) fn set_edited(&self, was_edited: bool) {
        self.0.erased().set_edited(was_edited);
    }

    /// The animator's stage, unless that is the one which its type asks for.
    pub(crate) fn stage_override(&self) -> Option<UpdateStage> {
        let default_stage = self.call(|value| value.get().stage()).unwrap_or_default();
        if default_stage == self.stage() { None } else { Some(self.stage()) }
    }

    pub(crate) fn metadata(&self) -> Option<Metadata> {
        self.0.erased().metadata()
    }

    pub(crate) fn set_metadata(&self, metadata: Metadata) {
        self.0.erased().set_metadata(metadata);
    }

    /// Marks the animator as started on `node`. Returns the time for `on_attach`, or `None` if it had started before.
    fn start_for_step(&self, node: &SceneNode, time_ms: u64) -> Option<u64> {
        if node.with_store(|store, slot| store.attachments(slot).find(self).is_some()) {
            node.with_store(|store, slot| store.animators.start(slot, self, time_ms))
        } else {
            self.0.erased().record_step(node).then_some(time_ms)
        }
    }

    /// Runs `callback` on the animator's value, unless the animator is already in a callback.
    pub(super) fn call<R>(&self, callback: impl FnOnce(&mut dyn AnimatorValue) -> R) -> Result<R> {
        self.0.erased().guard(|value| callback(value)).map_err(|Busy| busy())
    }

    /// Calls `animate_node`, and gives the handle back if the animator has finished. A busy animator is skipped.
    #[inline]
    pub(super) fn advance(self, node: &SceneNode, time_ms: u64) -> Option<Self> {
        self.0.advance(node, time_ms).map(Self)
    }

    #[inline(always)]
    pub(super) fn address(&self) -> *const u8 {
        Rc::as_ptr(&self.0).cast()
    }

    pub(super) fn pure_function(&self) -> Option<Arc<dyn PureFunction>> {
        self.0.erased().pure_function()
    }

    pub(super) fn prefetch_entry(&self) {
        self.0.registry_entry().prefetch_entry();
    }

    /// Whether the animator is in the middle of a callback.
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
        Self::register(Boxed(animator), "Animator")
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
        self.0.registry_entry().fmt(f)
    }
}

/// A reference to an animator that does not count as an owner.
#[derive(Clone, Debug)]
pub struct WeakAnimator(Weak<dyn AnyCore>);

impl WeakAnimator {
    /// A new handle to the animator, if it is still alive.
    pub fn upgrade(&self) -> Option<Animator> {
        self.0.upgrade().map(Animator)
    }
}
