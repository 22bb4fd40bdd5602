//! A camera's settings for high dynamic range: exposure, tone mapping, bloom and ambient occlusion.

use crate::base::Finite;

/// How a camera turns the light of a scene into a picture. Give it to
/// [`CameraNode::set_hdr`](crate::nodes::CameraNode::set_hdr).
///
/// ```
/// # use marshlight::prelude::*;
/// let hdr = Hdr::default().with_exposure(1.5).with_tone_mapping(ToneMapping::Agx).with_bloom(Bloom::default());
/// assert_eq!(hdr.ambient_occlusion, None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hdr {
    /// Multiplies the light before it is tone mapped, so 2 is one stop brighter. The default is 1.
    pub exposure: f32,
    /// The default is [`ToneMapping::Neutral`].
    pub tone_mapping: ToneMapping,
    /// Off by default.
    pub bloom: Option<Bloom>,
    /// Off by default.
    pub ambient_occlusion: Option<AmbientOcclusion>,
}

/// The curve that fits light of any brightness into the range of a screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ToneMapping {
    /// Khronos PBR Neutral, which keeps colours as they were painted and compresses only highlights.
    #[default]
    Neutral,
    /// Stephen Hill's fit to the ACES film curve: strong contrast, and hues that shift as they brighten.
    Aces,
    /// Troy Sobotka's AgX: soft contrast, and bright colours that fade evenly to white.
    Agx,
    /// `c / (1 + c)` in each channel.
    Reinhard,
    /// No curve: each channel is cut off at 1.
    None,
}

/// The glow round bright things. It moves light about and adds none, so it needs no threshold.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bloom {
    /// The share of each pixel's light that is scattered, from 0 to 1. The default is 0.08.
    pub strength: f32,
    /// About how far the widest part of the glow reaches, as a share of the viewport's height. The default is 0.25.
    pub radius: f32,
}

/// Screen-space ambient occlusion, which keeps ambient and environment light out of creases and corners.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AmbientOcclusion {
    /// How near a surface must be to shade another, in world units. The default is 1.
    pub radius: f32,
    /// The power that the unoccluded share of the light is raised to. 0 is no occlusion, and the default is 1.
    pub intensity: f32,
}

impl Default for Hdr {
    fn default() -> Self {
        Self { exposure: 1.0, tone_mapping: ToneMapping::Neutral, bloom: None, ambient_occlusion: None }
    }
}

impl Hdr {
    /// These settings, with the light multiplied by `exposure`.
    #[must_use]
    pub fn with_exposure(self, exposure: f32) -> Self {
        Self { exposure, ..self }
    }

    /// These settings, with another curve.
    #[must_use]
    pub fn with_tone_mapping(self, tone_mapping: ToneMapping) -> Self {
        Self { tone_mapping, ..self }
    }

    /// These settings, with this bloom or with `None`.
    #[must_use]
    pub fn with_bloom(self, bloom: impl Into<Option<Bloom>>) -> Self {
        Self { bloom: bloom.into(), ..self }
    }

    /// These settings, with this ambient occlusion or with `None`.
    #[must_use]
    pub fn with_ambient_occlusion(self, ambient_occlusion: impl Into<Option<AmbientOcclusion>>) -> Self {
        Self { ambient_occlusion: ambient_occlusion.into(), ..self }
    }

    /// The settings as they are drawn: numbers are brought into their ranges, and effects that do nothing are off.
    pub(crate) fn effective(self) -> Self {
        /// Keeps the exposure and its reciprocal well inside a shader's floats.
        const MAX_EXPOSURE: f32 = 1e12;
        let bloom = self.bloom.filter(|bloom| bloom.strength > 0.0 && bloom.radius > 0.0);
        Self {
            exposure: self.exposure.clamp(MAX_EXPOSURE.recip(), MAX_EXPOSURE),
            tone_mapping: self.tone_mapping,
            bloom: bloom.map(|bloom| Bloom { strength: bloom.strength.min(1.0), radius: bloom.radius.min(1.0) }),
            ambient_occlusion: self.ambient_occlusion.filter(|it| it.radius > 0.0 && it.intensity > 0.0),
        }
    }
}

impl ToneMapping {
    /// Every curve.
    pub const ALL: &[Self] = &[Self::Neutral, Self::Aces, Self::Agx, Self::Reinhard, Self::None];

    /// The curve's name in scene files: `neutral`, `aces`, `agx`, `reinhard` or `none`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Neutral => "neutral",
            Self::Aces => "aces",
            Self::Agx => "agx",
            Self::Reinhard => "reinhard",
            Self::None => "none",
        }
    }

    /// The curve that has this [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|curve| curve.name() == name)
    }
}

impl Default for Bloom {
    fn default() -> Self {
        Self { strength: 0.08, radius: 0.25 }
    }
}

impl Bloom {
    /// This bloom, scattering this share of the light.
    #[must_use]
    pub fn with_strength(self, strength: f32) -> Self {
        Self { strength, ..self }
    }

    /// This bloom, reaching this share of the viewport's height.
    #[must_use]
    pub fn with_radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }
}

impl Default for AmbientOcclusion {
    fn default() -> Self {
        Self { radius: 1.0, intensity: 1.0 }
    }
}

impl AmbientOcclusion {
    /// This occlusion, reaching this many world units.
    #[must_use]
    pub fn with_radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// This occlusion, darker above 1 and lighter below.
    #[must_use]
    pub fn with_intensity(self, intensity: f32) -> Self {
        Self { intensity, ..self }
    }
}

impl Finite for Hdr {
    fn is_all_finite(&self) -> bool {
        self.exposure.is_finite()
            && self.bloom.is_none_or(|bloom| bloom.strength.is_finite() && bloom.radius.is_finite())
            && self.ambient_occlusion.is_none_or(|it| it.radius.is_finite() && it.intensity.is_finite())
    }
}
