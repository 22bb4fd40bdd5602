//! The renderer's fields, its settings, and opening and closing it.

use std::cell::{Cell, RefCell};

use crate::base::{Error, ErrorKind, Handle, Result};
use crate::gpu::{Backend, BackendInfo, Gpu};
use crate::graphics::{DeviceScope, Geometry, ShaderState, Skinning, Texture, View, Viewport};
use crate::render::capabilities::Capabilities;
use crate::render::stats::{FrameStats, GpuResources};
use crate::render::submit::{LineVertex, Submitter};

/// Draws for one device, through any back end.
pub(crate) struct Renderer {
    pub(super) gpu: Gpu,
    /// `None` once closed.
    submitter: RefCell<Option<Submitter>>,
    capabilities: Cell<Capabilities>,
    pub(super) phase: Cell<Phase>,
    pub(super) screen: Cell<Screen>,
    pub(super) stats: Cell<FrameStats>,
    pub(super) last_stats: Cell<FrameStats>,
    pub(super) lines: RefCell<DebugLines>,
    pub(super) shaders: DeviceScope<ShaderState>,
    /// The quad that full-screen draws use, made on first use.
    pub(super) full_screen_quad: RefCell<Option<Handle<Geometry>>>,
    /// The texture that post effects read the viewport from, kept while its size fits.
    pub(super) post_effect_source: RefCell<Option<Handle<Texture>>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Phase {
    BetweenFrames,
    InFrame,
    InRenderTarget,
    Closed,
}

/// What viewports and cameras take to be the screen. While a render target is drawn into, this describes the target.
#[derive(Clone, Copy)]
pub(super) struct Screen {
    /// Width and height in pixels.
    pub(super) size: (u32, u32),
    /// `None` for the whole screen.
    pub(super) viewport: Option<Viewport>,
    /// Set for frames that nobody will see. They are counted in the statistics, but not sent to the back end.
    pub(super) discards_frames: bool,
}

/// The debug lines that have been queued and not yet drawn.
#[derive(Default)]
pub(super) struct DebugLines {
    /// Two for each line.
    pub(super) vertices: Vec<LineVertex>,
    /// The view of the last scene drawn in this frame and viewport. Lines wait until there is one.
    pub(super) view: Option<View>,
}

impl Renderer {
    /// A renderer with the capabilities that suit `backend`, and no multisampling.
    pub(crate) fn new(backend: Box<dyn Backend>, screen_size: (u32, u32)) -> Result<Self> {
        let gpu = Gpu::new(backend);
        let capabilities = Capabilities::preset_for(gpu.info()).limited_to(gpu.info().features);
        Ok(Self {
            submitter: RefCell::new(Some(Submitter::new(&gpu, capabilities)?)),
            gpu,
            capabilities: Cell::new(capabilities),
            phase: Cell::new(Phase::BetweenFrames),
            screen: Cell::new(Screen { size: screen_size, viewport: None, discards_frames: false }),
            stats: Cell::default(),
            last_stats: Cell::default(),
            lines: RefCell::default(),
            shaders: DeviceScope::new(),
            full_screen_quad: RefCell::default(),
            post_effect_source: RefCell::default(),
        })
    }

    /// Drops the custom shaders, and then the back end with every GPU resource. Later calls fail or do nothing.
    pub(crate) fn close(&self) {
        self.phase.set(Phase::Closed);
        self.full_screen_quad.take();
        self.post_effect_source.take();
        // Shaders hold users' callbacks, and the context must go even if dropping one of those panics.
        scopeguard::defer! {
            self.submitter.take();
            self.gpu.close();
        }
        self.shaders.clear();
    }

    pub(crate) fn ensure_open(&self) -> Result<()> {
        if self.phase.get() == Phase::Closed { Err(Error::closed()) } else { Ok(()) }
    }

    /// Fails unless a frame or a render target is being drawn.
    pub(crate) fn ensure_in_frame(&self) -> Result<()> {
        match self.phase.get() {
            Phase::InFrame | Phase::InRenderTarget => Ok(()),
            Phase::Closed => Err(Error::closed()),
            Phase::BetweenFrames => {
                Err(Error::new(ErrorKind::InvalidCall, "no frame has been begun: call VideoDriver::begin_scene first"))
            }
        }
    }

    /// What the back end says about itself, or `None` once closed.
    pub(crate) fn backend_info(&self) -> Option<&BackendInfo> {
        if self.phase.get() == Phase::Closed { None } else { Some(self.gpu.info()) }
    }

    pub(crate) fn capabilities(&self) -> Capabilities {
        self.capabilities.get()
    }

    pub(crate) fn set_capabilities(&self, capabilities: Capabilities) {
        self.capabilities.set(capabilities.limited_to(self.gpu.info().features));
        if let Some(submitter) = self.submitter.borrow_mut().as_mut() {
            submitter.capabilities = self.capabilities.get();
            submitter.targets.next_shadow_atlas_revision();
        }
    }

    pub(crate) fn set_skinning(&self, skinning: Skinning) {
        if let Some(submitter) = self.submitter.borrow_mut().as_mut() {
            submitter.skinning = skinning;
        }
    }

    pub(crate) fn set_multisampling(&self, samples: u32) {
        if let Some(submitter) = self.submitter.borrow_mut().as_mut() {
            submitter.targets.set_samples(samples);
        }
    }

    pub(crate) fn gpu_resources(&self) -> GpuResources {
        let mut resources = self.submitter.borrow().as_ref().map(Submitter::resources).unwrap_or_default();
        resources.programs += self.shaders.len();
        resources
    }

    /// Whether the current frame has no pixels, because nobody will see it or because the screen has no area.
    pub(crate) fn is_discarding(&self) -> bool {
        let Screen { size: (width, height), discards_frames, .. } = self.screen.get();
        discards_frames || width == 0 || height == 0
    }

    /// Runs `work`, which must run no user code, with the submitter. Fails once closed.
    pub(super) fn with_submitter<R>(&self, work: impl FnOnce(&mut Submitter) -> Result<R>) -> Result<R> {
        work(self.submitter.borrow_mut().as_mut().ok_or_else(Error::closed)?)
    }

    /// As [`with_submitter`](Self::with_submitter), for drawing: once closed, or while discarding, `work` is skipped.
    pub(super) fn submit<R: Default>(&self, work: impl FnOnce(&mut Submitter) -> Result<R>) -> Result<R> {
        match self.submitter.borrow_mut().as_mut() {
            Some(submitter) if !self.is_discarding() => work(submitter),
            _ => Ok(R::default()),
        }
    }
}
