//! What a scene file's loader leaves with a node, and what its saver asks of one.

use std::any::Any;
use std::rc::Rc;

use super::SceneNode;
use crate::base::Handle;
use crate::mesh::Mesh;

/// Plain data of a higher module. It goes with its node or animator, and their copies share it.
pub(crate) type Remarks = Rc<dyn Any>;

impl SceneNode {
    pub(crate) fn remarks(&self) -> Option<Remarks> {
        self.with_store(|store, slot| store.remarks(slot))
    }

    pub(crate) fn set_remarks(&self, remarks: Remarks) {
        self.with_store(|store, slot| store.set_remarks(slot, Some(remarks)));
    }

    /// The Rust type of its kind, or `None` for an empty node.
    pub(crate) fn kind_name(&self) -> Option<&'static str> {
        let is_empty = self.0.kind.try_borrow().is_ok_and(|kind| kind.is_none());
        (!is_empty).then(|| self.0.ticket().type_name())
    }

    /// The mesh that it has its first materials from.
    pub(crate) fn kinds_mesh(&self) -> Option<Handle<Mesh>> {
        self.0.kind.try_borrow().ok()?.as_deref()?.mesh().cloned()
    }

    pub(crate) fn has_own_materials(&self) -> bool {
        self.with_store(|store, slot| !store.own_materials(slot).is_empty())
    }

    /// Whether it was ever given a listener or a schedule.
    pub(crate) fn has_had_callbacks(&self) -> bool {
        self.with_store(|store, slot| store.has_farewell(slot))
    }
}
