//! Beginning and ending frames, the screen's size and viewport, and screenshots.

use super::state::{Phase, Renderer, Screen};
use crate::base::{Color, Error, ErrorKind, Result};
use crate::graphics::{Image, Viewport};
use crate::render::stats::FrameStats;

impl Renderer {
    /// Clears the screen to `background`. A frame that was never ended is abandoned.
    pub(crate) fn begin_frame(&self, background: Color) -> Result<()> {
        self.ensure_open()?;
        self.ensure_outside_render_target()?;
        self.discard_lines();
        self.last_stats.set(self.stats.take());
        self.submit(|submitter| {
            submitter.backdrops.begin_frame();
            submitter.targets.begin_frame(self.screen_size().into(), background)
        })?;
        self.phase.set(Phase::InFrame);
        Ok(())
    }

    /// Draws the remaining debug lines, and shows the frame in the window.
    pub(crate) fn end_frame(&self) -> Result<()> {
        self.ensure_in_frame()?;
        self.ensure_outside_render_target()?;
        self.phase.set(Phase::BetweenFrames);
        self.flush_lines()?;
        self.submit(|submitter| submitter.targets.present())
    }

    pub(crate) fn clear_depth(&self) -> Result<()> {
        self.ensure_in_frame()?;
        self.flush_lines()?;
        self.submit(|submitter| submitter.targets.clear_depth())
    }

    pub(crate) fn screenshot(&self) -> Result<Image> {
        self.ensure_open()?;
        self.flush_lines()?;
        if !self.gpu.info().rasterizes {
            return Err(Error::new(ErrorKind::InvalidCall, "the Null driver makes no pixels to take a picture of"));
        }
        self.with_submitter(|submitter| submitter.targets.screenshot())
    }

    /// Waits until the GPU has done all that it was given.
    pub(crate) fn finish(&self) {
        if let Ok(mut backend) = self.gpu.backend() {
            backend.finish();
        }
    }

    pub(crate) fn screen_size(&self) -> (u32, u32) {
        self.screen.get().size
    }

    /// The framebuffer takes the new size when the next frame begins.
    pub(crate) fn set_screen_size(&self, size: (u32, u32)) {
        self.screen.set(Screen { size, ..self.screen.get() });
    }

    pub(crate) fn set_discards_frames(&self, discards_frames: bool) {
        self.screen.set(Screen { discards_frames, ..self.screen.get() });
    }

    /// The part of the screen that is drawn into.
    pub(crate) fn viewport(&self) -> Viewport {
        let Screen { size, viewport, .. } = self.screen.get();
        viewport.unwrap_or(Viewport::new(0, 0, u32::MAX, u32::MAX)).clipped_to(size)
    }

    /// `None` is the whole screen. Debug lines that were queued for the previous viewport are drawn or dropped.
    pub(crate) fn set_viewport(&self, viewport: Option<Viewport>) -> Result<()> {
        self.screen.set(Screen { viewport, ..self.screen.get() });
        self.flush_lines()?;
        self.discard_lines();
        Ok(())
    }

    /// The work done since the current frame began.
    pub(crate) fn frame_stats(&self) -> FrameStats {
        self.stats.get()
    }

    /// The work of the frame before the current one.
    pub(crate) fn last_frame_stats(&self) -> FrameStats {
        self.last_stats.get()
    }

    fn ensure_outside_render_target(&self) -> Result<()> {
        if self.phase.get() == Phase::InRenderTarget {
            let cause = "a frame cannot begin or end while a render target is drawn into";
            return Err(Error::new(ErrorKind::InvalidCall, cause));
        }
        Ok(())
    }
}
