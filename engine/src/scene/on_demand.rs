//! Updates on demand: a node whose bounds or transform come from a pose is posed just before those are read.
//!
//! Every getter of a transform, of bounds or of a solid mesh must call in here first, with the store not borrowed.
//! Otherwise an animator that runs before the pose step would read last frame's joint.

use std::any::Any;

use smallvec::SmallVec;

use super::graph::NONE;
use super::kind::kind_traits_of;
use super::typed_node::busy;
use super::{ISceneNode, Node, SceneNode};
use crate::base::{Error, Result};

/// How many followers a list holds before it allocates.
const INLINE_FOLLOWERS: usize = 16;

type Followers = SmallVec<[SceneNode; INLINE_FOLLOWERS]>;

impl SceneNode {
    /// Calls the kind's [`bounds_updater`](ISceneNode::bounds_updater), if it has one.
    pub(super) fn update_bounds_on_demand(&self) {
        self.call_on_demand(|kind| kind.bounds_updater());
    }

    /// Calls the kind's [`descendants_updater`](ISceneNode::descendants_updater), if it has one.
    pub(super) fn update_descendants_on_demand(&self) {
        self.call_on_demand(|kind| kind.descendants_updater());
    }

    /// Calls the kind's [`transform_updater`](ISceneNode::transform_updater), or else the nearest
    /// [`descendants_updater`](ISceneNode::descendants_updater) above the node.
    #[inline(always)]
    pub(super) fn update_relative_on_demand(&self) {
        if self.0.graph.borrow().store.borrow().updaters.nearest_follower(self.slot()) != NONE {
            self.update_nearest_follower();
        }
    }

    /// Calls the [`transform_updater`](ISceneNode::transform_updater)s of the node and of its ancestors.
    #[inline]
    pub(super) fn update_absolute_on_demand(&self) {
        if self.with_store(|store, slot| store.updaters.nearest_follower(slot) != NONE) {
            self.update_followers_above();
        }
    }

    /// The children whose kind has a [`transform_updater`](ISceneNode::transform_updater).
    pub(crate) fn follower_children(&self) -> Followers {
        self.with_store(|store, slot| {
            let followers = store.tree.children(slot).filter(|&child| store.updaters.nearest_follower(child) == child);
            followers.filter_map(|child| store.node(child)).collect()
        })
    }

    /// Whether the kind is in use further up, by its `with`, `with_mut` or `render`. Unlike the error of those calls,
    /// this test allocates nothing.
    pub(crate) fn is_kind_in_use(&self) -> bool {
        self.0.kind.try_borrow_mut().is_err()
    }

    /// Asks the kind for its mesh and bounds again, as [`Node::with_mut`] does when it ends.
    pub(crate) fn refresh_kind_traits(&self) {
        if let Ok(kind) = self.0.kind.try_borrow()
            && let Some(kind) = kind.as_deref()
        {
            let traits = kind_traits_of(kind);
            self.with_store(|store, slot| store.set_kind_traits(slot, traits));
        }
    }

    #[inline(never)]
    fn update_followers_above(&self) {
        let mut followers = Followers::new();
        self.with_store(|store, slot| {
            let mut follower = store.updaters.nearest_follower(slot);
            while follower != NONE {
                followers.extend(store.node(follower));
                follower = store.updaters.nearest_follower(store.tree.parent(follower));
            }
        });
        // From the top down, because a pose may depend on where its node is in the world, as Spine's physics does.
        for follower in followers.iter().rev() {
            follower.call_on_demand(|kind| kind.transform_updater());
            if follower != self {
                follower.call_on_demand(|kind| kind.descendants_updater());
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn update_nearest_follower(&self) {
        match self.with_store(|store, slot| store.node(store.updaters.nearest_follower(slot))) {
            Some(follower) if follower != *self => follower.call_on_demand(|kind| kind.descendants_updater()),
            _ => self.call_on_demand(|kind| kind.transform_updater()),
        }
    }

    /// An updater that reads a transform or bounds starts no further update, so updates never recurse.
    fn call_on_demand(&self, updater_of: impl FnOnce(&dyn ISceneNode) -> Option<fn(&Self)>) {
        let Some(update) = self.0.kind.try_borrow().ok().and_then(|kind| updater_of(kind.as_deref()?)) else { return };
        let graph = self.graph();
        if !graph.is_updating_on_demand.replace(true) {
            scopeguard::defer! { graph.is_updating_on_demand.set(false) }
            update(self);
        }
    }
}

impl<K: ISceneNode> Node<K> {
    /// As [`with_mut`](Self::with_mut), for bookkeeping that runs several times for each pose. The change does not
    /// count as an edit for a scene file, and the kind is not asked for its mesh and bounds again: call
    /// [`refresh_kind_traits`](SceneNode::refresh_kind_traits) if those may have changed.
    #[inline]
    pub(crate) fn with_mut_untracked<R>(&self, change: impl FnOnce(&mut K) -> R) -> Result<R> {
        let mut kind = self.0.kind.try_borrow_mut().map_err(|_| busy())?;
        let kind = kind.as_deref_mut().and_then(|kind| (kind as &mut dyn Any).downcast_mut());
        kind.map(change).ok_or_else(Error::closed)
    }
}
