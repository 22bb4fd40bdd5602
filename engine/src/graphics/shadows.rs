//! A light's shadow settings. `render/shadows` turns them into the views of shadow maps.

use crate::base::Finite;

/// The most lights that cast shadows in one frame.
pub(crate) const MAX_SHADOWED_LIGHTS: usize = 8;

pub(crate) const MAX_CASCADES: u32 = 4;

/// The limits of the texels along a side of a shadow map. The atlas of all maps has the same upper limit.
pub(crate) const MIN_RESOLUTION: u32 = 16;
pub(crate) const MAX_RESOLUTION: u32 = 16_384;

/// How a light casts shadows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shadows {
    /// The number of texels along a side of each shadow map. The default is 2048. A point light has this many all the
    /// way round, so each of its six maps has a quarter.
    pub resolution: u32,
    /// How far from the camera a directional light's shadows reach. A shorter distance gives sharper shadows. `None`,
    /// the default, reaches as far as both the scene and the camera do.
    pub distance: Option<f32>,
    /// How many maps a directional light has, from 1, the default, to 4. Each covers a slice of the camera's view, so
    /// that shadows are sharpest near the camera. A number out of range acts as the nearest in range.
    pub cascades: u32,
}

impl Shadows {
    /// These settings, with this many [`cascades`](Self::cascades) for a directional light.
    #[must_use]
    pub fn with_cascades(self, cascades: u32) -> Self {
        Self { cascades, ..self }
    }

    /// These settings, with shadows that reach this far from the camera.
    #[must_use]
    pub fn with_distance(self, distance: f32) -> Self {
        Self { distance: Some(distance), ..self }
    }

    /// These settings, with this many texels along a side of each shadow map.
    #[must_use]
    pub fn with_resolution(self, resolution: u32) -> Self {
        Self { resolution, ..self }
    }
}

impl Default for Shadows {
    fn default() -> Self {
        Self { resolution: 2048, distance: None, cascades: 1 }
    }
}

impl Finite for Shadows {
    fn is_all_finite(&self) -> bool {
        self.distance.is_none_or(f32::is_finite)
    }
}
