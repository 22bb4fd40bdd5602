//! The flat arrays in which a scene's nodes are kept, so that a frame visits only what changed, in memory order.
//!
//! A `SceneNode` is a counted handle to a slot of these arrays. Two rules keep that safe:
//!
//! - No user code runs while the [`Store`] is borrowed, and that includes `Drop`. A method returns the nodes and
//!   animators that it releases, and puts all other such values into a [`Released`].
//! - Nothing recurses on the tree: a chain may be 200,000 nodes deep.

mod attachment_list;
mod attachments;
mod batches;
mod bit_set;
mod culling;
mod drawables;
mod extras;
mod journal;
mod lanes;
mod node_2d;
mod ordered_set;
mod paint_order;
mod prefetching;
mod pure_animators;
mod released;
mod slots;
mod sparse;
mod spatial;
mod states;
mod store;
mod transforms;
mod tree;
mod tree_order;
mod updaters;
mod visible_set;

use std::any::TypeId;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

pub(super) use attachments::{Attachment, BEFORE_FIRST, DueAnimator};
pub(super) use batches::BatchBuckets;
pub(super) use bit_set::WORD_SLOTS;
pub(super) use drawables::KindTraits;
pub(super) use node_2d::Node2d;
pub(super) use paint_order::{PaintOrder, PaintStep};
pub(super) use pure_animators::run_pure_list;
pub(super) use released::Released;
pub(super) use spatial::Partition;
pub(super) use states::Visibility;
pub(super) use store::Store;
pub(super) use transforms::{ChangedParts, Shear, TransformPart};
pub(super) use tree::{NONE, Slot};
pub(super) use visible_set::{LightScratch, VisibleSet};

use super::services::Services;
use super::{SceneManager, WeakNode};
use crate::base::{Affine, WeakHandle};

/// A set of nodes that share one [`Store`]. Each scene manager has one, for its nodes in and outside the scene. Nodes
/// that are made without a device get graphs of their own.
pub(super) struct Graph {
    pub(super) store: RefCell<Store>,
    pub(super) device: Option<Weak<Services>>,
    pub(super) scene: OnceCell<WeakHandle<SceneManager>>,
    /// The nodes on which `remove_later` has been called.
    pub(super) deletion_queue: RefCell<VecDeque<WeakNode>>,
    /// The nodes that have both blend layers and pure animators. The pass over the pure animators empties this list, and
    /// each node enters itself again as its layers are applied.
    pub(super) blended_pure_nodes: RefCell<VecDeque<WeakNode>>,
    /// Set by the default `ISceneNodeAnimator::on_event` to the type that it was called on, so that the event pass can
    /// skip that animator in future.
    pub(super) type_ignoring_events: Cell<Option<TypeId>>,
    /// The view transform of the layer camera that is painting, for a node that paints in another space than its own.
    pub(super) layer_view_transform: Cell<Option<Affine>>,
    /// Set while `on_demand.rs` calls a kind's updater.
    pub(super) is_updating_on_demand: Cell<bool>,
    /// Scratch space for the nodes that a query has to bring up to date.
    pub(super) due_slots: Cell<Vec<Slot>>,
}

impl Graph {
    pub(super) fn new(device: Option<&Rc<Services>>) -> Rc<Self> {
        Rc::new(Self {
            store: RefCell::new(Store::new(device.map(|device| device.timer.clock()).unwrap_or_default())),
            device: device.map(Rc::downgrade),
            scene: OnceCell::new(),
            deletion_queue: RefCell::default(),
            blended_pure_nodes: RefCell::default(),
            type_ignoring_events: Cell::default(),
            layer_view_transform: Cell::default(),
            is_updating_on_demand: Cell::default(),
            due_slots: Cell::default(),
        })
    }

    pub(super) fn services(&self) -> Option<Rc<Services>> {
        self.device.as_ref()?.upgrade()
    }

    /// Whether nodes of the two graphs may be linked: they are of one device, or one graph has no device.
    pub(super) fn can_mix_with(&self, other: &Self) -> bool {
        self.device.as_ref().zip(other.device.as_ref()).is_none_or(|(a, b)| a.ptr_eq(b))
    }
}
