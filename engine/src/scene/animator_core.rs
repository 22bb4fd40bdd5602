//! The object that an animator's handles share: the animator's value, behind a guard that keeps its callbacks from
//! being re-entered.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::pure_animator::{PureFunction, pure_function_of};
use super::save_support::Metadata;
use super::{ISceneNodeAnimator, SceneNode, UpdateStage};
use crate::base::{Counted, ObjectId, RegistryEntry};

/// The error for an animator that is in the middle of a callback.
pub(super) struct Busy;

pub(super) struct AnimatorCore<V: ?Sized> {
    /// Boxed and usually absent, to keep the core small: every animator's is read in every frame.
    extras: Cell<Option<Box<Extras>>>,
    value: RefCell<V>,
}

/// The state that few animators have.
#[derive(Default)]
struct Extras {
    /// Nodes that detached this animator during its own callback. `on_detach` runs for each once the callback returns.
    pending_detaches: Vec<SceneNode>,
    /// The nodes that do not hold this animator, but on which `Animator::step` has started it.
    stepped_nodes: FxHashSet<ObjectId>,
    tag: Option<i32>,
    stage: UpdateStage,
    metadata: Option<Metadata>,
    /// Whether `Animator::with_mut` was used since `metadata` was set.
    was_edited: bool,
}

impl Extras {
    fn is_empty(&self) -> bool {
        // `was_edited` only counts with metadata.
        let Self { pending_detaches, stepped_nodes, tag, stage, metadata, was_edited: _ } = self;
        pending_detaches.is_empty()
            && stepped_nodes.is_empty()
            && tag.is_none()
            && *stage == UpdateStage::Main
            && metadata.is_none()
    }
}

/// A counted [`AnimatorCore`] with its type erased.
pub(super) trait AnyCore {
    /// Calls `animate_node`, and gives the handle back if the animator has then finished.
    ///
    /// This is a frame's one dynamic call for each animator: the guard, `animate_node` and `has_finished` are all
    /// inlined into it, for users' types as for the built-in ones.
    ///
    /// It takes the `Rc`, because the address of a `&self` would first have to be computed from the alignment in the
    /// vtable, and all the animator's arithmetic would wait for that. With `&self`, `marshlight bench animate` takes
    /// about 3% longer, and over 10% while memory is busy.
    fn advance(self: Rc<Self>, node: &SceneNode, time_ms: u64) -> Option<Rc<dyn AnyCore>>;

    fn erased(&self) -> &AnimatorCore<dyn AnimatorValue>;

    fn registry_entry(&self) -> &RegistryEntry;
}

impl<V: AnimatorValue> AnimatorCore<V> {
    pub(super) fn new(value: V) -> Self {
        Self { extras: Cell::default(), value: RefCell::new(value) }
    }
}

impl<V: AnimatorValue> AnyCore for Counted<AnimatorCore<V>> {
    fn advance(self: Rc<Self>, node: &SceneNode, time_ms: u64) -> Option<Rc<dyn AnyCore>> {
        let has_finished = self.value.guard(|value| value.advance(node, time_ms)).unwrap_or(false);
        if has_finished { Some(self) } else { None }
    }

    fn erased(&self) -> &AnimatorCore<dyn AnimatorValue> {
        &self.value
    }

    fn registry_entry(&self) -> &RegistryEntry {
        &self.registry_entry
    }
}

impl<V: AnimatorValue + ?Sized> AnimatorCore<V> {
    /// Runs `callback` on the value unless the value is in use, and then any `on_detach` that had to wait for it.
    #[inline(always)]
    pub(super) fn guard<R>(&self, callback: impl FnOnce(&mut V) -> R) -> Result<R, Busy> {
        let result = callback(&mut *self.value.try_borrow_mut().map_err(|_| Busy)?);
        if let Some(extras) = self.extras.take() {
            self.run_pending_detaches(extras);
        }
        Ok(result)
    }

    /// Calls `on_detach` at once or, if the animator is in a callback, when that has returned.
    pub(super) fn notify_detached(&self, node: &SceneNode) {
        if self.guard(|value| value.get().on_detach(node)).is_err() {
            self.edit_extras(|extras| extras.pending_detaches.push(node.grab()));
        }
    }

    /// Whether the animator is in the middle of a callback.
    pub(super) fn is_running(&self) -> bool {
        self.value.try_borrow_mut().is_err()
    }

    /// The closure of a pure animator that is not in a callback. This runs no user code.
    pub(super) fn pure_function(&self) -> Option<Arc<dyn PureFunction>> {
        pure_function_of(self.value.try_borrow_mut().ok()?.get())
    }

    pub(super) fn tag(&self) -> Option<i32> {
        self.with_extras(|extras| extras.tag).flatten()
    }

    pub(super) fn set_tag(&self, tag: i32) {
        self.edit_extras(|extras| extras.tag = Some(tag));
    }

    pub(super) fn stage(&self) -> UpdateStage {
        self.with_extras(|extras| extras.stage).unwrap_or_default()
    }

    pub(super) fn set_stage(&self, stage: UpdateStage) {
        if stage != self.stage() {
            self.edit_extras(|extras| extras.stage = stage);
        }
    }

    pub(super) fn metadata(&self) -> Option<Metadata> {
        self.with_extras(|extras| extras.metadata.clone()).flatten()
    }

    pub(super) fn set_metadata(&self, metadata: Metadata) {
        self.edit_extras(|extras| extras.metadata = Some(metadata));
    }

    pub(super) fn was_edited(&self) -> bool {
        self.with_extras(|extras| extras.was_edited).unwrap_or(false)
    }

    /// Does nothing for an animator that has no metadata.
    pub(super) fn set_edited(&self, was_edited: bool) {
        if self.metadata().is_some() {
            self.edit_extras(|extras| extras.was_edited = was_edited);
        }
    }

    /// Records an `Animator::step` on a node that does not hold the animator, and returns whether it is the first
    /// there.
    pub(super) fn record_step(&self, node: &SceneNode) -> bool {
        self.edit_extras(|extras| extras.stepped_nodes.insert(node.object_id()))
    }

    /// Calls `on_detach` if `Animator::step` has started the animator on `node`, so that it can start there again.
    pub(super) fn end_steps_on(&self, node: &SceneNode) {
        if self.with_extras(|extras| extras.stepped_nodes.remove(&node.object_id())) == Some(true) {
            self.notify_detached(node);
        }
    }

    /// Puts `extras` back, unless nothing is left in them, and calls the `on_detach`s that were waiting.
    #[cold]
    #[inline(never)]
    fn run_pending_detaches(&self, mut extras: Box<Extras>) {
        let nodes = std::mem::take(&mut extras.pending_detaches);
        if !extras.is_empty() {
            self.extras.set(Some(extras));
        }
        for node in &nodes {
            self.notify_detached(node);
        }
    }

    /// Returns `None` if the animator has no extras.
    fn with_extras<R>(&self, access: impl FnOnce(&mut Extras) -> R) -> Option<R> {
        let mut extras = self.extras.take();
        let result = extras.as_deref_mut().map(access);
        self.extras.set(extras);
        result
    }

    /// Gives the animator extras if it has none.
    fn edit_extras<R>(&self, edit: impl FnOnce(&mut Extras) -> R) -> R {
        let mut extras = self.extras.take().unwrap_or_default();
        let result = edit(&mut extras);
        self.extras.set(Some(extras));
        result
    }
}

/// An animator as a core stores it: by value, or in the box that `create_clone` returned.
pub(super) trait AnimatorValue: 'static {
    fn get(&mut self) -> &mut dyn ISceneNodeAnimator;

    /// Calls `animate_node`, and returns `has_finished`.
    #[inline(always)]
    fn advance(&mut self, node: &SceneNode, time_ms: u64) -> bool {
        self.get().animate_node(node, time_ms);
        self.get().has_finished(node)
    }
}

impl<A: ISceneNodeAnimator> AnimatorValue for A {
    fn get(&mut self) -> &mut dyn ISceneNodeAnimator {
        self
    }

    #[inline(always)]
    fn advance(&mut self, node: &SceneNode, time_ms: u64) -> bool {
        self.animate_node(node, time_ms);
        self.has_finished(node)
    }
}

pub(super) struct Boxed(pub(super) Box<dyn ISceneNodeAnimator>);

impl AnimatorValue for Boxed {
    fn get(&mut self) -> &mut dyn ISceneNodeAnimator {
        &mut *self.0
    }
}
