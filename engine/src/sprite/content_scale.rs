//! The content scale factor: how many pixels of a texture make one point. All scenes of a device share it.

use std::cell::Cell;

use crate::base::check_finite;
use crate::scene::{SceneManager, SceneNode};

/// Sizes are divided by the factor, so it is kept above 0.
const MIN_FACTOR: f32 = 1e-3;

/// The content scale factor of one device.
#[derive(Debug)]
pub(super) struct ContentScale {
    pub(super) pixels_per_point: Cell<f32>,
}

impl Default for ContentScale {
    fn default() -> Self {
        Self { pixels_per_point: Cell::new(1.0) }
    }
}

impl SceneManager {
    /// How many pixels of a texture make one point. The default is 1.
    pub fn content_scale_factor(&self) -> f32 {
        self.services.extension::<ContentScale>().pixels_per_point.get()
    }

    /// Sets how many pixels of a texture make one point: 2 for art that was drawn at twice the design resolution.
    ///
    /// Sprites, bitmap fonts and tile maps read the factor when they are created, so set it first.
    pub fn set_content_scale_factor(&self, pixels_per_point: f32) {
        if check_finite("SceneManager::set_content_scale_factor", &pixels_per_point) {
            self.services.extension::<ContentScale>().pixels_per_point.set(pixels_per_point.max(MIN_FACTOR));
        }
    }
}

/// The content scale factor of `node`'s device, or 1 if the node has no device.
pub(super) fn content_scale_of(node: &SceneNode) -> f32 {
    node.scene_manager().map_or(1.0, |scene| scene.content_scale_factor())
}
