//! How a texture is read.

/// How texels are blended where they do not line up with pixels.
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

/// What lies outside texture coordinates 0 to 1.
#[doc(alias = "E_TEXTURE_CLAMP")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wrap {
    /// The picture again.
    #[default]
    Repeat,
    /// The edge's texels.
    Clamp,
    /// Transparent black.
    ClampToBorder,
    /// The picture again, mirrored every other time.
    Mirror,
    /// One mirror image on the negative side, and then the edge's texels.
    MirrorClamp,
}

/// How a material reads its texture. The default is bilinear, with mipmaps, repeating.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Sampler {
    /// How texels are blended.
    pub filter: Filter,
    /// Whether smaller copies are read at a distance, against shimmer.
    pub mipmaps: bool,
    /// Up to this many samples sharpen slanted surfaces. Software renderers ignore it: it is 250 times slower there.
    pub anisotropy: u8,
    /// What lies to the left and right.
    pub wrap_u: Wrap,
    /// What lies above and below.
    pub wrap_v: Wrap,
}

impl Sampler {
    pub(super) const DEFAULT: Self =
        Self { filter: Filter::Bilinear, mipmaps: true, anisotropy: 1, wrap_u: Wrap::Repeat, wrap_v: Wrap::Repeat };
}

impl Default for Sampler {
    fn default() -> Self {
        Self::DEFAULT
    }
}
