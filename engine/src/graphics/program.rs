//! A compiled program with its cache of pipelines. The pipelines are freed with the program.

use std::cell::RefCell;

use crate::base::Result;
use crate::gpu::{Gpu, Owned, PipelineDesc, PipelineId, ProgramDesc, ProgramError, ProgramId, RenderState};

pub(crate) struct Program {
    /// One for each state that the program has been drawn with. There are few, so they are searched in order.
    pipelines: RefCell<Vec<CachedPipeline>>,
    program: Owned<ProgramId>,
}

struct CachedPipeline {
    state: RenderState,
    pipeline: Owned<PipelineId>,
}

impl Program {
    pub(crate) fn new(gpu: &Gpu, desc: &ProgramDesc<'_>) -> Result<Self, ProgramError> {
        Ok(Self { pipelines: RefCell::default(), program: gpu.create_program(desc)? })
    }

    pub(crate) fn id(&self) -> ProgramId {
        self.program.id()
    }

    /// The pipeline that draws with this program and `state`. It is created on first use.
    pub(crate) fn pipeline(&self, gpu: &Gpu, state: RenderState) -> Result<PipelineId> {
        let mut pipelines = self.pipelines.borrow_mut();
        if let Some(cached) = pipelines.iter().find(|cached| cached.state == state) {
            return Ok(cached.pipeline.id());
        }
        let pipeline = gpu.create_pipeline(&PipelineDesc { program: self.id(), state })?;
        let id = pipeline.id();
        pipelines.push(CachedPipeline { state, pipeline });
        Ok(id)
    }
}
