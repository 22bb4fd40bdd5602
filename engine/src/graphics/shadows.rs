//! A light's shadow settings. `render/shadow_views.rs` turns them into the view of a shadow map.

use crate::base::Finite;

/// The most lights that cast shadows in one frame.
pub(crate) const MAX_SHADOW_MAPS: usize = 4;

/// How a spot or a directional light casts shadows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shadows {
    /// The number of texels along a side of the shadow map. The default is 2048.
    pub resolution: u32,
    /// How far from the camera a directional light's shadows reach. A shorter distance gives sharper shadows. `None`,
    /// the default, reaches as far as both the scene and the camera do.
    pub distance: Option<f32>,
}

impl Shadows {
    /// These settings, with shadows that reach this far from the camera.
    #[must_use]
    pub fn with_distance(self, distance: f32) -> Self {
        Self { distance: Some(distance), ..self }
    }

    /// These settings, with this many texels along a side of the shadow map.
    #[must_use]
    pub fn with_resolution(self, resolution: u32) -> Self {
        Self { resolution, ..self }
    }
}

impl Default for Shadows {
    fn default() -> Self {
        Self { resolution: 2048, distance: None }
    }
}

impl Finite for Shadows {
    fn is_all_finite(&self) -> bool {
        self.distance.is_none_or(f32::is_finite)
    }
}
