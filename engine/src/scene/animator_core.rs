//! An animator as its handles share it: the value, guarded so that its callbacks are never re-entered.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::remarks::Remarks;
use super::{ISceneNodeAnimator, SceneNode};
use crate::base::{Counted, Ticket};

/// The animator is in the middle of a callback.
pub(super) struct Busy;

pub(super) struct Core<H: ?Sized> {
    /// Boxed and mostly absent, because every animator is read in every frame.
    notes: Cell<Option<Box<Notes>>>,
    held: RefCell<H>,
}

#[derive(Default)]
struct Notes {
    /// Nodes that it was taken from while it ran. It is told when it has returned.
    detached_from: Vec<SceneNode>,
    /// The serials of nodes that do not hold it, on which `Animator::step` has started it.
    stepped_on: FxHashSet<u32>,
    tag: Option<i32>,
    remarks: Option<Remarks>,
}

/// A counted `Core` of any type.
pub(super) trait AnyCore {
    /// Animates, and gives the handle back if that was the end. This is a frame's one dynamic call for each animator:
    /// the guard, `animate_node` and `has_finished` are all inlined into it, for users' types as for the built-in ones.
    ///
    /// It takes the `Rc` because a `&self` would first have to be worked out from the type's alignment, and all of
    /// the animator's arithmetic would wait for that.
    fn advance(self: Rc<Self>, node: &SceneNode, time_ms: u64) -> Option<Rc<dyn AnyCore>>;

    fn erased(&self) -> &Core<dyn Held>;

    fn ticket(&self) -> &Ticket;
}

impl<H: Held> Core<H> {
    pub(super) fn new(held: H) -> Self {
        Self { notes: Cell::default(), held: RefCell::new(held) }
    }
}

impl<H: Held> AnyCore for Counted<Core<H>> {
    fn advance(self: Rc<Self>, node: &SceneNode, time_ms: u64) -> Option<Rc<dyn AnyCore>> {
        self.value.guard(|held| held.advance(node, time_ms)).unwrap_or(false).then_some(self)
    }

    fn erased(&self) -> &Core<dyn Held> {
        &self.value
    }

    fn ticket(&self) -> &Ticket {
        &self.ticket
    }
}

impl<H: Held + ?Sized> Core<H> {
    #[inline(always)]
    pub(super) fn guard<R>(&self, callback: impl FnOnce(&mut H) -> R) -> Result<R, Busy> {
        let result = callback(&mut *self.held.try_borrow_mut().map_err(|_| Busy)?);
        if let Some(notes) = self.notes.take() {
            self.catch_up(notes);
        }
        Ok(result)
    }

    pub(super) fn notify_detached(&self, node: &SceneNode) {
        if self.guard(|held| held.get().on_detach(node)).is_err() {
            self.edit_notes(|notes| notes.detached_from.push(node.grab()));
        }
    }

    pub(super) fn is_running(&self) -> bool {
        self.held.try_borrow_mut().is_err()
    }

    pub(super) fn tag(&self) -> Option<i32> {
        let notes = self.notes.take();
        let tag = notes.as_ref().and_then(|notes| notes.tag);
        self.notes.set(notes);
        tag
    }

    pub(super) fn set_tag(&self, tag: i32) {
        self.edit_notes(|notes| notes.tag = Some(tag));
    }

    pub(super) fn remarks(&self) -> Option<Remarks> {
        let notes = self.notes.take();
        let remarks = notes.as_ref().and_then(|notes| notes.remarks.clone());
        self.notes.set(notes);
        remarks
    }

    pub(super) fn set_remarks(&self, remarks: Remarks) {
        self.edit_notes(|notes| notes.remarks = Some(remarks));
    }

    /// Whether this is the first step on a node that does not hold the animator.
    pub(super) fn note_step(&self, node: &SceneNode) -> bool {
        self.edit_notes(|notes| notes.stepped_on.insert(node.0.ticket().serial()))
    }

    /// Tells it that the steps on `node` are over, if there were any.
    pub(super) fn end_steps_on(&self, node: &SceneNode) {
        let mut notes = self.notes.take();
        let was_stepped = notes.as_mut().is_some_and(|notes| notes.stepped_on.remove(&node.0.ticket().serial()));
        self.notes.set(notes);
        if was_stepped {
            self.notify_detached(node);
        }
    }

    #[cold]
    #[inline(never)]
    fn catch_up(&self, mut notes: Box<Notes>) {
        let nodes = std::mem::take(&mut notes.detached_from);
        let is_needed = !notes.stepped_on.is_empty() || notes.tag.is_some() || notes.remarks.is_some();
        self.notes.set(is_needed.then_some(notes));
        nodes.iter().for_each(|node| self.notify_detached(node));
    }

    fn edit_notes<R>(&self, edit: impl FnOnce(&mut Notes) -> R) -> R {
        let mut notes = self.notes.take().unwrap_or_default();
        let result = edit(&mut notes);
        self.notes.set(Some(notes));
        result
    }
}

/// An animator by value, or in the box that `create_clone` gave.
pub(super) trait Held: 'static {
    fn get(&mut self) -> &mut dyn ISceneNodeAnimator;

    #[inline(always)]
    fn advance(&mut self, node: &SceneNode, time_ms: u64) -> bool {
        self.get().animate_node(node, time_ms);
        self.get().has_finished(node)
    }
}

impl<A: ISceneNodeAnimator> Held for A {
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

impl Held for Boxed {
    fn get(&mut self) -> &mut dyn ISceneNodeAnimator {
        &mut *self.0
    }
}
