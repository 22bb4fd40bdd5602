//! Handles that know their node's kind.

use std::any::{Any, type_name};
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use super::kind::kind_traits_of;
use super::{ISceneNode, SceneNode, WeakNode};
use crate::base::{Error, ErrorKind, Result, try_finally};

/// A counted handle to a node of kind `K`. It has the kind's methods and, through `Deref`, all of [`SceneNode`]'s,
/// so `&node` passes wherever a `&SceneNode` is wanted. [`SceneNode::downcast`] converts the other way.
pub struct Node<K> {
    node: SceneNode,
    kind: PhantomData<fn() -> K>,
}

impl SceneNode {
    /// A typed handle to this node, if it is of kind `K`.
    #[doc(alias = "getType")]
    pub fn downcast<K: ISceneNode>(&self) -> Option<Node<K>> {
        let is_wanted = match self.0.kind.try_borrow() {
            Ok(kind) => kind.as_deref().is_some_and(|kind| (kind as &dyn Any).is::<K>()),
            // The kind is borrowed, because this call is inside the node's own `with_mut`.
            Err(_) => self.0.registry_entry().type_name() == type_name::<K>(),
        };
        is_wanted.then(|| Node::new(self.grab()))
    }
}

impl<K> Node<K> {
    pub(super) fn new(node: SceneNode) -> Self {
        Self { node, kind: PhantomData }
    }

    /// Adds an owner. `clone` does the same.
    #[must_use = "the new owner is the handle returned"]
    pub fn grab(&self) -> Self {
        Self::new(self.node.grab())
    }

    /// Drops this handle, as leaving scope does, and returns whether that destroyed the node.
    pub fn drop(self) -> bool {
        self.node.drop()
    }

    /// A reference that does not keep the node alive.
    pub fn downgrade(&self) -> WeakNode<Self> {
        WeakNode::new(&self.node, Self::new)
    }
}

impl<K: ISceneNode> Node<K> {
    /// Calls `read` with the node's kind.
    ///
    /// # Errors
    /// [`Busy`](ErrorKind::Busy) inside this node's [`with_mut`](Self::with_mut), and [`Closed`](ErrorKind::Closed) if
    /// the kind [was dropped when its device closed](ISceneNode::outlives_device).
    pub fn with<R>(&self, read: impl FnOnce(&K) -> R) -> Result<R> {
        let kind = self.node.0.kind.try_borrow().map_err(|_| busy())?;
        kind.as_deref().and_then(|kind| (kind as &dyn Any).downcast_ref()).map(read).ok_or_else(Error::closed)
    }

    /// Calls `change` with the node's kind, and then asks the kind for its mesh and bounds again.
    ///
    /// # Errors
    /// [`Busy`](ErrorKind::Busy) inside this node's `with`, `with_mut` or `render`, or as for [`with`](Self::with).
    pub fn with_mut<R>(&self, change: impl FnOnce(&mut K) -> R) -> Result<R> {
        let mut kind = self.node.0.kind.try_borrow_mut().map_err(|_| busy())?;
        let kind =
            kind.as_deref_mut().and_then(|kind| (kind as &mut dyn Any).downcast_mut()).ok_or_else(Error::closed)?;
        self.edit_flags(|edits| edits.kind = true);
        Ok(try_finally(kind, change, |kind| {
            let traits = kind_traits_of(kind);
            self.with_store(|store, slot| store.set_kind_traits(slot, traits));
        }))
    }

    /// As [`SceneNode::duplicate`], with a typed handle.
    ///
    /// # Errors
    /// As for [`SceneNode::duplicate`], or the kind's `create_clone` returned another type.
    pub fn duplicate(&self) -> Result<Self> {
        let copy = self.node.duplicate()?;
        copy.downcast().ok_or_else(|| {
            copy.remove();
            Error::new(ErrorKind::InvalidCall, "this kind's create_clone returned a value of another type")
        })
    }

    /// As `with`, but logs an error and returns `if_busy`. For the getters of built-in kinds, which can only be busy
    /// inside the user's own `with_mut`.
    pub(crate) fn get_or<R>(&self, if_busy: R, read: impl FnOnce(&K) -> R) -> R {
        self.with(read).unwrap_or_else(|error| {
            log::warn!("{error}");
            if_busy
        })
    }

    /// As `with_mut`, but logs an error. For the setters of built-in kinds.
    pub(crate) fn set(&self, change: impl FnOnce(&mut K)) {
        if let Err(error) = self.with_mut(change) {
            log::warn!("{error}");
        }
    }
}

pub(super) fn busy() -> Error {
    Error::new(ErrorKind::Busy, "the node is in use by a call further up: its `with`, `with_mut` or `render`")
}

impl<K> Deref for Node<K> {
    type Target = SceneNode;

    fn deref(&self) -> &SceneNode {
        &self.node
    }
}

impl<K> From<Node<K>> for SceneNode {
    fn from(typed: Node<K>) -> Self {
        typed.node
    }
}

impl<K> Clone for Node<K> {
    fn clone(&self) -> Self {
        self.grab()
    }
}

impl<K> PartialEq for Node<K> {
    fn eq(&self, other: &Self) -> bool {
        self.node == other.node
    }
}

impl<K> Eq for Node<K> {}

impl<K> PartialEq<SceneNode> for Node<K> {
    fn eq(&self, other: &SceneNode) -> bool {
        self.node == *other
    }
}

impl<K> PartialEq<Node<K>> for SceneNode {
    fn eq(&self, other: &Node<K>) -> bool {
        *self == other.node
    }
}

impl<K> fmt::Debug for Node<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.node.fmt(f)
    }
}
