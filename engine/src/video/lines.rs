//! The driver's calls for debug lines and boxes. Lines are queued, and drawn together in one draw call.

use super::driver::VideoDriver;
use crate::base::{Aabb, Color, IntoVec3};

impl VideoDriver {
    /// Draws a line between two points of the world, hidden by whatever is in front of it.
    ///
    /// Call this between `begin_scene` and `end_scene`, before or after the scene is drawn. The line is seen
    /// through that scene's camera.
    #[doc(alias = "draw3DLine")]
    pub fn draw_line(&self, from: impl IntoVec3, to: impl IntoVec3, color: Color) {
        self.renderer().queue_line(from.into_vec3(), to.into_vec3(), color);
    }

    /// Draws the twelve edges of a box, as [`draw_line`](Self::draw_line) would.
    #[doc(alias = "draw3DBox")]
    pub fn draw_box(&self, bounds: Aabb, color: Color) {
        let corners = bounds.corners();
        // Each bit of a corner's index stands for one axis, so an edge joins two corners that differ in one bit.
        for index in 0..corners.len() {
            for axis_bit in [1, 2, 4] {
                if index & axis_bit == 0 {
                    self.draw_line(corners[index], corners[index | axis_bit], color);
                }
            }
        }
    }
}
