//! The flat arrays in which a scene's nodes are kept, so that a frame visits only what changed, in memory order.
//!
//! A `SceneNode` is a counted handle to a slot of these arrays. Two rules keep that safe:
//!
//! - No user code runs while the [`Store`] is borrowed, and that includes `Drop`. What a method releases, it returns.
//! - Nothing recurses on the tree: a chain may be 200,000 nodes deep.

mod attachments;
mod batches;
mod bit_set;
mod culling;
mod lanes;
mod lookahead;
mod order;
mod planar;
mod sparse;
mod store;
mod transforms;
mod tree;
mod visible;

use std::any::TypeId;
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::{Rc, Weak};

pub(super) use attachments::{Attachment, Due};
pub(super) use planar::{Planar, Step, Visit};
pub(super) use store::{Appearance, Store};
pub(super) use transforms::{Part, Slant};
pub(super) use tree::{NONE, Slot};

use super::services::Services;
use super::{SceneManager, WeakNode};
use crate::base::WeakHandle;

/// The nodes of one scene manager, in the scene or not; or nodes that were made without a device.
pub(super) struct Graph {
    pub(super) store: RefCell<Store>,
    pub(super) device: Option<Weak<Services>>,
    pub(super) scene: OnceCell<WeakHandle<SceneManager>>,
    pub(super) deletion_queue: RefCell<Vec<WeakNode>>,
    /// The type of animator whose `on_event` has just turned out to be the default one.
    pub(super) deaf_type: Cell<Option<TypeId>>,
}

impl Graph {
    pub(super) fn new(device: Option<&Rc<Services>>) -> Rc<Self> {
        Rc::new(Self {
            store: RefCell::new(Store::new(device.map(|device| device.timer.clock()).unwrap_or_default())),
            device: device.map(Rc::downgrade),
            scene: OnceCell::new(),
            deletion_queue: RefCell::default(),
            deaf_type: Cell::default(),
        })
    }

    pub(super) fn services(&self) -> Option<Rc<Services>> {
        self.device.as_ref()?.upgrade()
    }

    /// Nodes that have no device go with any.
    pub(super) fn can_mix_with(&self, other: &Self) -> bool {
        self.device.as_ref().zip(other.device.as_ref()).is_none_or(|(own, theirs)| own.ptr_eq(theirs))
    }
}
