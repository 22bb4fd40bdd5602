//! Descriptions of textures and samplers, and the rules that every back end checks them by.

use super::backend::BackendInfo;
use super::ids::TextureId;
use super::pipeline::CompareFunction;
use super::rules::require;
use crate::base::{Error, ErrorKind, Result};

/// A size in texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Extent {
    pub(crate) width: u32,
    pub(crate) height: u32,
}

impl Extent {
    pub(crate) const fn new(width: u32, height: u32) -> Self {
        Self { width, height }
    }

    /// The region that covers everything of this size.
    pub(crate) fn region(self) -> Region {
        Region { x: 0, y: 0, width: self.width, height: self.height }
    }

    pub(super) fn contains(self, region: Region) -> bool {
        region.x.saturating_add(region.width) <= self.width && region.y.saturating_add(region.height) <= self.height
    }
}

impl From<(u32, u32)> for Extent {
    fn from((width, height): (u32, u32)) -> Self {
        Self { width, height }
    }
}

/// A rectangle of texels. `y` counts from row 0, which is the bottom of what a pass draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Region {
    pub(crate) x: u32,
    pub(crate) y: u32,
    pub(crate) width: u32,
    pub(crate) height: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TextureFormat {
    Rgba8,
    /// Decoded to linear light when sampled, and encoded when drawn into. Not for renderbuffers.
    Rgba8Srgb,
    Rgba16Float,
    /// Cannot be filtered: read it with `texelFetch` or a nearest sampler.
    Rgba32Float,
    /// For a `usampler2D`. Only for 2D textures, and cannot be filtered or drawn into.
    R32Uint,
    Depth24,
    Depth32Float,
    /// Only for renderbuffers, and for the 2D textures that they are resolved into. A sampler reads the depth.
    Depth24Stencil8,
}

impl TextureFormat {
    pub(super) fn is_depth(self) -> bool {
        matches!(self, Self::Depth24 | Self::Depth32Float | Self::Depth24Stencil8)
    }

    pub(super) fn is_filterable(self) -> bool {
        !matches!(self, Self::Rgba32Float | Self::R32Uint)
    }

    /// The bytes of one texel as it is written or read back. Rows have no padding, and half floats travel as `f32`.
    /// `None` for the depth formats, which only a pass can fill.
    pub(crate) fn texel_size(self) -> Option<usize> {
        match self {
            Self::Rgba8 | Self::Rgba8Srgb | Self::R32Uint => Some(4),
            Self::Rgba16Float | Self::Rgba32Float => Some(16),
            Self::Depth24 | Self::Depth32Float | Self::Depth24Stencil8 => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TextureKind {
    D2,
    /// Six square layers, in the order +X, -X, +Y, -Y, +Z, -Z.
    Cube,
    Array {
        layers: u32,
    },
    /// An attachment that shaders cannot sample. It is the only kind that can have more than one sample a pixel.
    Renderbuffer {
        samples: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mipmaps {
    /// Only level 0.
    None,
    /// A full chain, which the back end computes again after every write. Only for 8-bit 2D textures.
    Generated,
    /// This many levels, counting level 0. The caller writes each, or draws into it.
    Levels(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TextureDesc {
    pub(crate) kind: TextureKind,
    pub(crate) format: TextureFormat,
    /// The size of level 0.
    pub(crate) size: Extent,
    pub(crate) mipmaps: Mipmaps,
}

impl TextureDesc {
    /// A 2D texture with no mipmaps.
    pub(crate) fn new(format: TextureFormat, size: Extent) -> Self {
        Self { kind: TextureKind::D2, format, size, mipmaps: Mipmaps::None }
    }

    pub(super) fn is_renderbuffer(&self) -> bool {
        matches!(self.kind, TextureKind::Renderbuffer { .. })
    }

    pub(super) fn samples(&self) -> u32 {
        if let TextureKind::Renderbuffer { samples } = self.kind { samples } else { 1 }
    }

    fn layers(&self) -> u32 {
        match self.kind {
            TextureKind::D2 | TextureKind::Renderbuffer { .. } => 1,
            TextureKind::Cube => 6,
            TextureKind::Array { layers } => layers,
        }
    }

    pub(super) fn levels(&self) -> u32 {
        match self.mipmaps {
            Mipmaps::None => 1,
            Mipmaps::Generated => self.full_chain_levels(),
            Mipmaps::Levels(levels) => levels,
        }
    }

    fn full_chain_levels(&self) -> u32 {
        u32::BITS - self.size.width.max(self.size.height).leading_zeros()
    }

    /// Checks the arguments of `create_texture`.
    pub(super) fn check(&self, texels: Option<&[u8]>, info: &BackendInfo) -> Result<()> {
        let Self { kind, format, size: Extent { width, height }, mipmaps } = *self;
        let max = info.max_texture_size;
        if width.max(height) > max {
            let cause = format!("{width}x{height} pixels are more than the {max} a side that this GPU can hold");
            return Err(Error::new(ErrorKind::LimitExceeded, cause));
        }
        require(width > 0 && height > 0 && self.layers() > 0, "a texture must have at least one texel")?;
        require(kind != TextureKind::Cube || width == height, "the faces of a cube map must be square")?;
        require((1..=info.max_samples.max(1)).contains(&self.samples()), "samples must be from 1 to `max_samples`")?;
        require((1..=self.full_chain_levels()).contains(&self.levels()), "mip levels must be from 1 to a full chain")?;
        let is_8_bit = matches!(format, TextureFormat::Rgba8 | TextureFormat::Rgba8Srgb);
        let suits_mipmaps = match mipmaps {
            Mipmaps::None => true,
            Mipmaps::Generated => kind == TextureKind::D2 && is_8_bit,
            Mipmaps::Levels(_) => !self.is_renderbuffer(),
        };
        require(suits_mipmaps, "the mipmaps must suit the kind and format of the texture")?;
        let suits_format = match format {
            TextureFormat::Rgba8Srgb => !self.is_renderbuffer(),
            TextureFormat::R32Uint => kind == TextureKind::D2,
            TextureFormat::Depth24Stencil8 => self.is_renderbuffer() || (kind == TextureKind::D2 && self.levels() == 1),
            _ => true,
        };
        require(suits_format, "the format must suit the kind of texture")?;
        if let Some(texels) = texels {
            require(kind == TextureKind::D2, "only a 2D texture can be created with texels")?;
            self.check_texel_count(self.size.region(), texels)?;
        }
        Ok(())
    }

    /// The size of the image that `view` names, or an error if the texture has no such level or layer.
    pub(super) fn size_of(&self, view: TextureView) -> Result<Extent> {
        require(view.level < self.levels() && view.layer < self.layers(), "a view must name a level and a layer")?;
        Ok(Extent::new((self.size.width >> view.level).max(1), (self.size.height >> view.level).max(1)))
    }

    /// Checks the arguments of `write_texture`.
    pub(super) fn check_write(&self, view: TextureView, region: Region, texels: &[u8]) -> Result<()> {
        require(!self.is_renderbuffer(), "a renderbuffer cannot be written")?;
        require(self.mipmaps != Mipmaps::Generated || view.level == 0, "generated mipmaps cannot be written")?;
        require(self.size_of(view)?.contains(region), "a written region must lie inside the texture")?;
        require(region.width > 0 && region.height > 0, "a written region must have at least one texel")?;
        self.check_texel_count(region, texels)
    }

    /// Checks the argument of `read_texture`, and returns the size of the image.
    pub(super) fn check_read(&self, view: TextureView) -> Result<Extent> {
        require(!self.is_renderbuffer() && !self.format.is_depth(), "only a colour texture can be read or blitted")?;
        self.size_of(view)
    }

    fn check_texel_count(&self, region: Region, texels: &[u8]) -> Result<()> {
        let expected = self.format.texel_size().map(|size| size * region.width as usize * region.height as usize);
        require(expected == Some(texels.len()), "the texels must exactly fill a region of a colour texture")
    }
}

/// One image of a texture: a mip level of a layer or cube face.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TextureView {
    pub(crate) texture: TextureId,
    pub(crate) level: u32,
    pub(crate) layer: u32,
}

/// Level 0 of layer 0.
impl From<TextureId> for TextureView {
    fn from(texture: TextureId) -> Self {
        Self { texture, level: 0, layer: 0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FilterMode {
    Nearest,
    Linear,
}

/// What a sampler reads outside the coordinates 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AddressMode {
    Repeat,
    MirrorRepeat,
    ClampToEdge,
    /// Transparent black. Needs `Features::clamp_to_border`.
    ClampToBorder,
    /// Needs `Features::mirror_clamp`.
    MirrorClampToEdge,
}

/// How a shader reads a texture. Samplers are plain values: a back end caches any objects that it needs for them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SamplerDesc {
    /// The filter within a mip level, for both minification and magnification.
    pub(crate) filter: FilterMode,
    /// The filter between mip levels. `None` reads only level 0.
    pub(crate) mipmap_filter: Option<FilterMode>,
    pub(crate) address_u: AddressMode,
    pub(crate) address_v: AddressMode,
    /// 1 for no anisotropic filtering. A back end lowers it to what it can do.
    pub(crate) max_anisotropy: u8,
    /// Makes this a comparison sampler, for a depth texture in a `sampler2DShadow` or its like.
    pub(crate) compare: Option<CompareFunction>,
}

impl SamplerDesc {
    /// Reads level 0 unfiltered, which suits every format.
    pub(crate) const NEAREST: Self = Self {
        filter: FilterMode::Nearest,
        mipmap_filter: None,
        address_u: AddressMode::ClampToEdge,
        address_v: AddressMode::ClampToEdge,
        max_anisotropy: 1,
        compare: None,
    };
}
