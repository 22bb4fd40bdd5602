//! Shared access to a back end, and resources that are freed with their owner.
//!
//! A texture's handle may outlive its device, and a GPU object may not outlive its context. So the back end holds the
//! objects, and an [`Owned`] id frees one only while the back end is still open.

use std::cell::{RefCell, RefMut};
use std::rc::{Rc, Weak};

use super::backend::{Backend, BackendInfo};
use super::buffer::{BufferDesc, BufferKind};
use super::ids::{BufferId, Id, PipelineId, ProgramId, TextureId};
use super::pipeline::{PipelineDesc, ProgramDesc, ProgramError};
use super::texture::TextureDesc;
use crate::base::{Error, Result};

/// A shared reference to the back end of one device.
#[derive(Clone)]
pub(crate) struct Gpu(Rc<Shared>);

struct Shared {
    info: BackendInfo,
    /// `None` once closed.
    backend: RefCell<Option<Box<dyn Backend>>>,
}

/// The id of a resource that is destroyed when this value is dropped. It does not keep the back end alive.
pub(crate) struct Owned<I: Id> {
    id: I,
    gpu: Weak<Shared>,
}

impl Gpu {
    pub(crate) fn new(backend: Box<dyn Backend>) -> Self {
        Self(Rc::new(Shared { info: backend.info(), backend: RefCell::new(Some(backend)) }))
    }

    pub(crate) fn info(&self) -> &BackendInfo {
        &self.0.info
    }

    /// Borrows the back end. Hold the borrow for one call only, because dropping an [`Owned`] borrows it too.
    #[inline]
    pub(crate) fn backend(&self) -> Result<RefMut<'_, Box<dyn Backend>>> {
        RefMut::filter_map(self.0.backend.borrow_mut(), Option::as_mut).map_err(|_| Error::closed())
    }

    pub(crate) fn create_texture(&self, desc: &TextureDesc, texels: Option<&[u8]>) -> Result<Owned<TextureId>> {
        self.backend()?.create_texture(desc, texels).map(|id| self.take_ownership(id))
    }

    pub(crate) fn create_buffer(&self, desc: &BufferDesc<'_>) -> Result<Owned<BufferId>> {
        self.backend()?.create_buffer(desc).map(|id| self.take_ownership(id))
    }

    pub(crate) fn create_blank_buffer(&self, kind: BufferKind, len: usize) -> Result<Owned<BufferId>> {
        self.backend()?.create_blank_buffer(kind, len).map(|id| self.take_ownership(id))
    }

    pub(crate) fn create_program(&self, desc: &ProgramDesc<'_>) -> Result<Owned<ProgramId>, ProgramError> {
        self.backend().map_err(ProgramError::Other)?.create_program(desc).map(|id| self.take_ownership(id))
    }

    pub(crate) fn create_pipeline(&self, desc: &PipelineDesc) -> Result<Owned<PipelineId>> {
        self.backend()?.create_pipeline(desc).map(|id| self.take_ownership(id))
    }

    /// Whether `resource` was created by this back end.
    pub(crate) fn owns<I: Id>(&self, resource: &Owned<I>) -> bool {
        resource.gpu.as_ptr() == Rc::as_ptr(&self.0)
    }

    /// Drops the back end, with its context and all its resources. Every later call is an error.
    pub(crate) fn close(&self) {
        self.0.backend.take();
    }

    fn take_ownership<I: Id>(&self, id: I) -> Owned<I> {
        Owned { id, gpu: Rc::downgrade(&self.0) }
    }
}

impl<I: Id> Owned<I> {
    pub(crate) fn id(&self) -> I {
        self.id
    }

    /// False once the back end has been closed.
    pub(crate) fn is_alive(&self) -> bool {
        self.gpu.upgrade().is_some_and(|gpu| gpu.backend.borrow().is_some())
    }
}

impl<I: Id> Drop for Owned<I> {
    fn drop(&mut self) {
        if let Some(gpu) = self.gpu.upgrade()
            && let Some(backend) = gpu.backend.borrow_mut().as_mut()
        {
            backend.destroy(self.id.into());
        }
    }
}
