//! What the loader and the saver of scene files need to know about nodes and animators.

use std::any::Any;
use std::rc::Rc;

use super::kind::kind_traits_of;
use super::{Animator, SceneNode};
use crate::base::Handle;
use crate::mesh::Mesh;

/// Plain data that a loader leaves on an animator for the next save. The animator's clones share it.
pub(crate) type Metadata = Rc<dyn Any>;

/// Which parts of a node the program may have changed. A saver cannot find that out by comparing these parts.
#[derive(Clone, Copy, Default)]
pub(crate) struct Edits {
    /// Set by `Node::with_mut`, and so by each of the kind's setters.
    pub(crate) kind: bool,
    pub(crate) materials: bool,
}

impl SceneNode {
    pub(crate) fn edits(&self) -> Edits {
        self.0.edits.get()
    }

    pub(crate) fn edit_flags(&self, change: impl FnOnce(&mut Edits)) {
        let mut edits = self.edits();
        change(&mut edits);
        self.0.edits.set(edits);
    }

    /// Exchanges the kinds of this node and `donor`. Returns false if the kinds are of different types, or busy.
    pub(crate) fn swap_kind(&self, donor: &Self) -> bool {
        let (Ok(mut kind), Ok(mut donor_kind)) = (self.0.kind.try_borrow_mut(), donor.0.kind.try_borrow_mut()) else {
            return false;
        };
        let (Some(kind), Some(donor_kind)) = (kind.as_mut(), donor_kind.as_mut()) else { return false };
        if (&**kind as &dyn Any).type_id() != (&**donor_kind as &dyn Any).type_id() {
            return false;
        }
        std::mem::swap(kind, donor_kind);
        for (node, kind) in [(self, kind), (donor, donor_kind)] {
            let traits = kind_traits_of(&**kind);
            node.with_store(|store, slot| store.set_kind_traits(slot, traits));
            node.edit_flags(|edits| edits.kind = true);
        }
        true
    }

    /// The Rust type of the node's kind, or `None` for an empty node.
    pub(crate) fn kind_type_name(&self) -> Option<&'static str> {
        let is_empty = self.0.kind.try_borrow().is_ok_and(|kind| kind.is_none());
        (!is_empty).then(|| self.0.registry_entry().type_name())
    }

    /// The mesh of the node's kind, which gives the node its default materials.
    pub(crate) fn kind_mesh(&self) -> Option<Handle<Mesh>> {
        self.0.kind.try_borrow().ok()?.as_deref()?.mesh().cloned()
    }

    pub(crate) fn has_material_overrides(&self) -> bool {
        self.with_store(|store, slot| !store.material_overrides(slot).is_empty())
    }

    /// Whether the node was ever given a listener or a schedule.
    pub(crate) fn has_had_callbacks(&self) -> bool {
        self.with_store(|store, slot| store.has_destroy_callbacks(slot))
    }
}

impl Animator {
    /// The same for all handles to one animator, and different for each live animator.
    pub(crate) fn identity(&self) -> usize {
        self.address().addr()
    }

    /// Whether one of the animator's callbacks is running.
    pub(crate) fn is_busy(&self) -> bool {
        self.is_running()
    }
}
