//! The counted handle to a node, and the small object that a node's handles share.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::rc::Rc;

use super::blending::BlendFlags;
use super::graph::{Graph, KindTraits, NONE, Released, Slot, Store};
use super::save_support::Edits;
use super::{ISceneNode, SceneManager};
use crate::base::{Counted, Handle, WeakHandle};

/// A counted handle to a node of any kind. Handles are equal when they share one node.
///
/// A node's owners are its handles, its parent and, for a camera, the scene's active-camera slot. So a node fresh from
/// `add_cube` has a count of 2, and dropping the handle leaves it in the scene.
///
/// ```compile_fail,E0382
/// # use marshlight::prelude::*;
/// let node = SceneNode::new();
/// node.drop();
/// node.drop(); // A double drop does not compile.
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct SceneNode(pub(super) Handle<NodeCore>);

/// The part of a node that its handles point to. The rest is in the graph's arrays, at `slot`.
///
/// Keep this small: every animated node's core is read in every frame.
pub(super) struct NodeCore {
    /// Changes, with the slot, when the node moves to another scene manager.
    pub(super) graph: RefCell<Rc<Graph>>,
    pub(super) slot: Cell<Slot>,
    /// Kept here, and not in the arrays, because it fits into the padding after `slot`.
    pub(super) edits: Cell<Edits>,
    /// Also fits into that padding.
    pub(super) blend_flags: Cell<BlendFlags>,
    pub(super) kind: RefCell<Option<Box<dyn ISceneNode>>>,
}

impl SceneNode {
    /// An empty node that belongs to no device, with a count of 1. It joins one by becoming a child of its nodes.
    pub fn new() -> Self {
        Self::create(&Graph::new(None), None, "SceneNode")
    }

    pub(super) fn create(
        graph: &Rc<Graph>,
        kind: Option<(Box<dyn ISceneNode>, KindTraits)>,
        type_name: &'static str,
    ) -> Self {
        let (kind, traits) = kind.unzip();
        let core = NodeCore {
            graph: Rc::clone(graph).into(),
            slot: NONE.into(),
            edits: Cell::default(),
            blend_flags: Cell::default(),
            kind: kind.into(),
        };
        let node = Self(Handle::from_counted(Counted::register(core, type_name)));
        let mut store = graph.store.borrow_mut();
        node.0.slot.set(store.occupy(node.0.downgrade()));
        store.set_kind_traits(node.slot(), traits.unwrap_or_default());
        node
    }

    /// Adds an owner. `clone` does the same.
    #[must_use = "the new owner is the handle returned"]
    #[inline]
    pub fn grab(&self) -> Self {
        self.clone()
    }

    /// Drops this handle, as leaving scope does, and returns whether that destroyed the node.
    pub fn drop(self) -> bool {
        let node = self.0.downgrade();
        std::mem::drop(self);
        !node.is_alive()
    }

    /// How many owners the node has.
    #[inline]
    pub fn reference_count(&self) -> usize {
        self.0.reference_count()
    }

    /// A reference that does not keep the node alive.
    pub fn downgrade(&self) -> WeakNode {
        WeakNode::new(self, |node| node)
    }

    /// The node's name, which need not be unique; empty unless one was set. It is also the node's debug name.
    pub fn name(&self) -> String {
        self.0.debug_name()
    }

    /// Sets the node's name.
    pub fn set_name(&self, name: &str) {
        self.0.set_debug_name(name);
    }

    /// The name of the node's kind, such as `Light`, for showing to people.
    pub fn type_name(&self) -> String {
        self.0.registry_entry().short_type_name()
    }

    /// A number for the program's own use; -1 unless one was set.
    pub fn id(&self) -> i32 {
        self.with_store(|store, slot| store.id(slot))
    }

    /// Sets the node's [`id`](Self::id).
    pub fn set_id(&self, id: i32) {
        self.with_store(|store, slot| store.set_id(slot, id));
    }

    /// The scene manager that made the node or took it over, while that scene manager is alive.
    pub fn scene_manager(&self) -> Option<Handle<SceneManager>> {
        self.0.graph.borrow().scene.get()?.upgrade()
    }

    #[inline]
    pub(super) fn slot(&self) -> Slot {
        self.0.slot.get()
    }

    pub(super) fn graph(&self) -> Rc<Graph> {
        Rc::clone(&self.0.graph.borrow())
    }

    /// Borrows the node's store during `work`. `work` must run no user code, and must return any handle that may be the
    /// last instead of dropping it.
    #[inline(always)]
    pub(super) fn with_store<R>(&self, work: impl FnOnce(&mut Store, Slot) -> R) -> R {
        work(&mut self.0.graph.borrow().store.borrow_mut(), self.slot())
    }

    /// As `with_store`, for a change that may release materials.
    pub(super) fn edit_store(&self, change: impl FnOnce(&mut Store, Slot, &mut Released)) {
        self.graph().edit(|store, released| change(store, self.slot(), released));
    }
}

impl Drop for SceneNode {
    #[inline]
    fn drop(&mut self) {
        if self.reference_count() == 1 {
            self.destroy();
        }
    }
}

impl Drop for NodeCore {
    fn drop(&mut self) {
        self.graph.get_mut().edit(|store, released| store.vacate(self.slot.get(), released));
    }
}

impl Default for SceneNode {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for SceneNode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::hash::Hash for SceneNode {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.0.registry_entry().index().hash(state);
    }
}

/// A reference to a node that does not count as an owner. `N` is the handle that it upgrades to.
#[derive(Clone)]
pub struct WeakNode<N = SceneNode> {
    core: WeakHandle<NodeCore>,
    wrap: fn(SceneNode) -> N,
}

impl<N> WeakNode<N> {
    pub(super) fn new(node: &SceneNode, wrap: fn(SceneNode) -> N) -> Self {
        Self { core: node.0.downgrade(), wrap }
    }

    /// A new handle to the node, if it is still alive.
    pub fn upgrade(&self) -> Option<N> {
        self.core.upgrade().map(SceneNode).map(self.wrap)
    }
}

impl<N> fmt::Debug for WeakNode<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.core.fmt(f)
    }
}
