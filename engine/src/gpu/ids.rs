//! Opaque ids for resources, and the table in which a back end keeps what they stand for.

use std::marker::PhantomData;

use crate::base::{Error, ErrorKind, Result};

/// An index into a [`ResourceTable`]. The generation tells a dead id from the next one that gets its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RawId {
    index: u32,
    generation: u32,
}

/// What the four types of id have in common.
pub(crate) trait Id: Copy + Into<ResourceId> {
    /// What the id stands for, in error messages.
    const NOUN: &str;

    fn from_raw(raw: RawId) -> Self;

    fn raw(self) -> RawId;
}

macro_rules! define_ids {
    ($($variant:ident($id:ident) $noun:literal,)*) => {
        /// The id of a resource of any type.
        #[derive(Clone, Copy, Debug)]
        pub(crate) enum ResourceId {
            $($variant($id),)*
        }

        $(
            #[doc = concat!("Names a ", $noun, " of one back end.")]
            #[derive(Clone, Copy, Debug, PartialEq, Eq)]
            pub(crate) struct $id(RawId);

            impl Id for $id {
                const NOUN: &str = $noun;

                fn from_raw(raw: RawId) -> Self {
                    Self(raw)
                }

                fn raw(self) -> RawId {
                    self.0
                }
            }

            impl From<$id> for ResourceId {
                fn from(id: $id) -> Self {
                    Self::$variant(id)
                }
            }
        )*
    };
}

define_ids! {
    Texture(TextureId) "texture",
    Buffer(BufferId) "buffer",
    Program(ProgramId) "program",
    Pipeline(PipelineId) "pipeline",
}

/// A generational arena that holds a back end's resources of one type.
pub(super) struct ResourceTable<I, T> {
    slots: Vec<Slot<T>>,
    free_indices: Vec<u32>,
    id_type: PhantomData<I>,
}

struct Slot<T> {
    generation: u32,
    resource: Option<T>,
}

impl<I, T> Default for ResourceTable<I, T> {
    fn default() -> Self {
        Self { slots: Vec::new(), free_indices: Vec::new(), id_type: PhantomData }
    }
}

impl<I: Id, T> ResourceTable<I, T> {
    pub(super) fn insert(&mut self, resource: T) -> I {
        let index = self.free_indices.pop().unwrap_or_else(|| {
            self.slots.push(Slot { generation: 0, resource: None });
            self.slots.len() as u32 - 1
        });
        let slot = &mut self.slots[index as usize];
        slot.resource = Some(resource);
        I::from_raw(RawId { index, generation: slot.generation })
    }

    pub(super) fn get(&self, id: I) -> Result<&T> {
        let RawId { index, generation } = id.raw();
        let slot = self.slots.get(index as usize).filter(|slot| slot.generation == generation);
        slot.and_then(|slot| slot.resource.as_ref()).ok_or_else(|| dead_id(I::NOUN))
    }

    pub(super) fn get_mut(&mut self, id: I) -> Result<&mut T> {
        let RawId { index, generation } = id.raw();
        let slot = self.slots.get_mut(index as usize).filter(|slot| slot.generation == generation);
        slot.and_then(|slot| slot.resource.as_mut()).ok_or_else(|| dead_id(I::NOUN))
    }

    /// Drops the resource, unless the id is already dead.
    pub(super) fn remove(&mut self, id: I) {
        let RawId { index, generation } = id.raw();
        if let Some(slot) = self.slots.get_mut(index as usize)
            && slot.generation == generation
        {
            *slot = Slot { generation: generation.wrapping_add(1), resource: None };
            self.free_indices.push(index);
        }
    }

    /// The number of live resources.
    pub(super) fn len(&self) -> usize {
        self.slots.len() - self.free_indices.len()
    }
}

#[cold]
fn dead_id(noun: &str) -> Error {
    Error::new(ErrorKind::Graphics, format!("the back end was given a {noun} that has been destroyed"))
}
