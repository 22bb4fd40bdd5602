//! What the HDR passes call, and the guard that puts the framebuffer back however the scene's drawing ends.

use super::state::Renderer;
use crate::base::Result;
use crate::graphics::{Hdr, View};

/// An HDR camera's drawing, while it lasts. Dropping it unfinished, after an error or in a panic, discards the scene's
/// colours and leaves the framebuffer ready for other drawing.
pub(crate) struct HdrDrawing<'a> {
    renderer: &'a Renderer,
    hdr: Hdr,
}

impl Renderer {
    /// Has what follows drawn in high dynamic range. `None` if there are no pixels to draw.
    pub(crate) fn begin_hdr(&self, hdr: Hdr, view: &View) -> Result<Option<HdrDrawing<'_>>> {
        if !self.gpu.info().wants_draws {
            return Ok(None);
        }
        let hdr = hdr.effective();
        let Some(draw_calls) = self.submit(|submitter| submitter.begin_hdr(hdr, view.viewport()))? else {
            return Ok(None);
        };
        self.count(draw_calls, |_| {});
        Ok(Some(HdrDrawing { renderer: self, hdr }))
    }
}

impl HdrDrawing<'_> {
    pub(crate) fn apply_ambient_occlusion(&self, view: &View) -> Result<()> {
        let Some(settings) = self.hdr.ambient_occlusion else { return Ok(()) };
        let draw_calls = self.renderer.submit(|submitter| submitter.apply_ambient_occlusion(settings, view))?;
        self.renderer.count(draw_calls, |_| {});
        Ok(())
    }

    /// Writes the finished picture into the framebuffer.
    pub(crate) fn finish(self) -> Result<()> {
        let draw_calls = self.renderer.submit(|submitter| submitter.finish_hdr(self.hdr))?;
        self.renderer.count(draw_calls, |_| {});
        Ok(())
    }
}

impl Drop for HdrDrawing<'_> {
    fn drop(&mut self) {
        // This fails only once the device is closed, when there is nothing to put back.
        _ = self.renderer.with_submitter(|submitter| submitter.targets.end_hdr());
    }
}
