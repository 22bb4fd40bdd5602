//! Texture filtering and wrapping.

/// Texture filtering: how texels are blended where they do not line up with pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Filter {
    /// The nearest texel: sharp squares.
    Nearest,
    /// The four nearest texels.
    #[default]
    Bilinear,
    /// As `Bilinear`, and also between mipmaps.
    Trilinear,
}

/// The address mode: what a texture shows outside the texture coordinates 0 to 1.
#[doc(alias = "E_TEXTURE_CLAMP")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wrap {
    /// The texture repeats.
    #[default]
    Repeat,
    /// The texels at the edge continue.
    Clamp,
    /// Transparent black.
    ClampToBorder,
    /// The texture repeats, mirrored every other time.
    Mirror,
    /// One mirror image on the negative side, and then the texels at the edge continue.
    MirrorClamp,
}

/// How a material reads its texture. The default is bilinear, with mipmaps, repeating.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Sampler {
    /// How texels are blended.
    pub filter: Filter,
    /// Whether mipmaps are read at a distance, which prevents shimmer.
    pub mipmaps: bool,
    /// Anisotropic filtering takes up to this many samples to sharpen slanted surfaces. By default software renderers
    /// ignore the setting, because it is 250 times slower there.
    pub anisotropy: u8,
    /// The wrapping to the left and right.
    pub wrap_u: Wrap,
    /// The wrapping above and below.
    pub wrap_v: Wrap,
}

impl Sampler {
    pub(crate) const DEFAULT: Self =
        Self { filter: Filter::Bilinear, mipmaps: true, anisotropy: 1, wrap_u: Wrap::Repeat, wrap_v: Wrap::Repeat };
}

impl Default for Sampler {
    fn default() -> Self {
        Self::DEFAULT
    }
}
