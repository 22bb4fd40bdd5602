//! Lines and boxes for debugging. They are queued, and drawn in one call.

use super::{VideoDriver, View};
use crate::base::{Aabb, Color, IntoVec3, Result, Vec3};

#[derive(Default)]
pub(super) struct Lines {
    /// Two for each line.
    ends: Vec<(Vec3, Color)>,
    /// The view of the last scene drawn in this frame and viewport.
    view: Option<View>,
}

impl VideoDriver {
    /// Draws a line between two points of the world, hidden by whatever is in front of it.
    ///
    /// Call this between `begin_scene` and `end_scene`, before or after the scene is drawn. The line is seen
    /// through that scene's camera.
    #[doc(alias = "draw3DLine")]
    pub fn draw_line(&self, from: impl IntoVec3, to: impl IntoVec3, color: Color) {
        let ends = [(from.into_vec3(), color), (to.into_vec3(), color)];
        if self.ensure_in_frame().is_ok() {
            self.lines.borrow_mut().ends.extend(ends);
        }
    }

    /// Draws the twelve edges of a box, as [`draw_line`](Self::draw_line) would.
    #[doc(alias = "draw3DBox")]
    pub fn draw_box(&self, bounds: Aabb, color: Color) {
        let corners = bounds.corners();
        for (index, axis_bit) in (0..8).flat_map(|index| [1, 2, 4].map(|axis_bit| (index, axis_bit))) {
            if index & axis_bit == 0 {
                self.draw_line(corners[index], corners[index | axis_bit], color);
            }
        }
    }

    pub(super) fn draw_lines_through(&self, view: &View) -> Result<()> {
        self.lines.borrow_mut().view = Some(view.clone());
        self.flush_lines()
    }

    /// Draws the queued lines, unless they are still waiting for a view.
    pub(crate) fn flush_lines(&self) -> Result<()> {
        let Lines { ends, view } = &mut *self.lines.borrow_mut();
        let Some(view) = view.as_ref().filter(|_| !ends.is_empty()) else { return Ok(()) };
        let draw_calls = self.render(|renderer| renderer.draw_lines(view, ends))?;
        self.count(|stats| {
            stats.lines += ends.len() / 2;
            stats.draw_calls += draw_calls;
        });
        ends.clear();
        Ok(())
    }

    pub(super) fn forget_lines(&self) {
        let mut lines = self.lines.borrow_mut();
        lines.ends.clear();
        lines.view = None;
    }
}
