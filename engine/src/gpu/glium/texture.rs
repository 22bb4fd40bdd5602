//! Textures, renderbuffers and samplers in glium's terms. glium has a type for each pair of kind and format class.

use std::borrow::Cow;
use std::rc::Rc;

use glium::backend::Context;
use glium::framebuffer::{
    ColorAttachment, DepthAttachment, DepthRenderBuffer, DepthStencilRenderBuffer, RenderBuffer, SimpleFrameBuffer,
};
use glium::texture::{
    ClientFormat, CubeLayer, Cubemap, DepthCubemap, DepthFormat, DepthStencilFormat, DepthTexture2d,
    DepthTexture2dArray, MipmapsOption, RawImage2d, SrgbCubemap, SrgbFormat, SrgbTexture2d, SrgbTexture2dArray,
    Texture2d, Texture2dArray, TextureAny, TextureAnyImage, TextureCreationError, UncompressedFloatFormat,
    UncompressedUintFormat, UnsignedTexture2d,
};
use glium::uniforms::{
    DepthTextureComparison, MagnifySamplerFilter, MinifySamplerFilter, SamplerBehavior, SamplerWrapFunction,
    UniformValue,
};
use glium::{BlitMask, BlitTarget, Rect, Surface};

use super::depth_stencil::SampledDepthStencil;
use super::errors::failed;
use crate::base::Result;
use crate::gpu::pipeline::CompareFunction;
use crate::gpu::rules::broken;
use crate::gpu::texture::{
    AddressMode, Extent, FilterMode, Mipmaps, Region, SamplerDesc, TextureDesc, TextureFormat, TextureKind, TextureView,
};

const CUBE_FACES: [CubeLayer; 6] = [
    CubeLayer::PositiveX,
    CubeLayer::NegativeX,
    CubeLayer::PositiveY,
    CubeLayer::NegativeY,
    CubeLayer::PositiveZ,
    CubeLayer::NegativeZ,
];

pub(super) struct Texture {
    desc: TextureDesc,
    object: Object,
}

enum Object {
    Color2d(Texture2d),
    Srgb2d(SrgbTexture2d),
    Uint2d(UnsignedTexture2d),
    Depth2d(DepthTexture2d),
    DepthStencil2d(Box<SampledDepthStencil>),
    ColorCube(Cubemap),
    SrgbCube(SrgbCubemap),
    DepthCube(DepthCubemap),
    ColorArray(Texture2dArray),
    SrgbArray(SrgbTexture2dArray),
    DepthArray(DepthTexture2dArray),
    ColorRenderbuffer(RenderBuffer),
    DepthRenderbuffer(DepthRenderBuffer),
    DepthStencilRenderbuffer(DepthStencilRenderBuffer),
}

/// A format in the enum that glium has for its class.
#[derive(Clone, Copy)]
enum Format {
    Color(UncompressedFloatFormat),
    Srgb(SrgbFormat),
    Uint(UncompressedUintFormat),
    Depth(DepthFormat),
    DepthStencil(DepthStencilFormat),
}

impl From<TextureFormat> for Format {
    fn from(format: TextureFormat) -> Self {
        match format {
            TextureFormat::Rgba8 => Self::Color(UncompressedFloatFormat::U8U8U8U8),
            TextureFormat::Rgba8Srgb => Self::Srgb(SrgbFormat::U8U8U8U8),
            TextureFormat::Rgba16Float => Self::Color(UncompressedFloatFormat::F16F16F16F16),
            TextureFormat::Rgba32Float => Self::Color(UncompressedFloatFormat::F32F32F32F32),
            TextureFormat::R32Uint => Self::Uint(UncompressedUintFormat::U32),
            TextureFormat::Depth24 => Self::Depth(DepthFormat::I24),
            TextureFormat::Depth32Float => Self::Depth(DepthFormat::F32),
            TextureFormat::Depth24Stencil8 => Self::DepthStencil(DepthStencilFormat::I24I8),
        }
    }
}

impl Texture {
    /// The arguments must have passed `TextureDesc::check`.
    pub(super) fn new(context: &Rc<Context>, desc: &TextureDesc, texels: Option<&[u8]>) -> Result<Self> {
        let object = match (desc.kind, texels) {
            (TextureKind::Renderbuffer { samples }, _) => renderbuffer(context, desc, samples)?,
            (_, Some(texels)) => filled_texture(context, desc, texels).map_err(failed("make a texture"))?,
            (_, None) => empty_texture(context, desc).map_err(failed("make a texture"))?,
        };
        Ok(Self { desc: *desc, object })
    }

    pub(super) fn is_depth(&self) -> bool {
        self.desc.format.is_depth()
    }

    pub(super) fn write(&self, context: &Rc<Context>, view: TextureView, region: Region, texels: &[u8]) -> Result<()> {
        self.desc.check_write(view, region, texels)?;
        let size = Extent::new(region.width, region.height);
        let image = raw_image(self.desc.format, size, texels);
        let no_level = || broken("a view must name a level and a layer");
        match &self.object {
            Object::Color2d(texture) => texture.mipmap(view.level).ok_or_else(no_level)?.write(rect(region), image),
            Object::Srgb2d(texture) => texture.mipmap(view.level).ok_or_else(no_level)?.write(rect(region), image),
            // glium cannot upload to the other types, so their texels go through a 2D texture.
            _ => {
                let staging = Self::new(context, &TextureDesc::new(self.desc.format, size), Some(texels))?;
                let source = staging.color_framebuffer(context, TextureView { level: 0, layer: 0, ..view })?;
                blit(&source, size.region(), &self.color_framebuffer(context, view)?, region, false);
            }
        }
        Ok(())
    }

    pub(super) fn read(&self, view: TextureView) -> Result<Vec<u8>> {
        let all = rect(self.desc.check_read(view)?.region());
        let image = self.image(view)?;
        Ok(match self.desc.format {
            TextureFormat::Rgba16Float | TextureFormat::Rgba32Float => {
                let texels = image.raw_read::<RawImage2d<'_, f32>, (f32, f32, f32, f32)>(&all);
                bytemuck::cast_slice(&texels.data).to_vec()
            }
            TextureFormat::R32Uint => {
                bytemuck::cast_slice(&image.raw_read::<RawImage2d<'_, u32>, u32>(&all).data).to_vec()
            }
            _ => image.raw_read::<RawImage2d<'_, u8>, (u8, u8, u8, u8)>(&all).data.into_owned(),
        })
    }

    pub(super) fn color_attachment(&self, view: TextureView) -> Result<ColorAttachment<'_>> {
        match &self.object {
            Object::ColorRenderbuffer(buffer) => Ok(ColorAttachment::RenderBuffer(buffer)),
            _ if self.desc.format.is_depth() => Err(broken("a colour attachment must have a colour format")),
            _ => self.image(view).map(ColorAttachment::Texture),
        }
    }

    /// A framebuffer whose only attachment is `view` of this colour texture.
    pub(super) fn color_framebuffer(&self, context: &Rc<Context>, view: TextureView) -> Result<SimpleFrameBuffer<'_>> {
        SimpleFrameBuffer::new(context, self.color_attachment(view)?).map_err(failed("draw into a texture"))
    }

    /// A framebuffer whose depth attachment is `view` of this depth texture.
    pub(super) fn depth_framebuffer<'a>(
        &'a self,
        context: &Rc<Context>,
        view: TextureView,
        color: Option<ColorAttachment<'a>>,
    ) -> Result<SimpleFrameBuffer<'a>> {
        let framebuffer = match (&self.object, color) {
            (Object::DepthStencilRenderbuffer(buffer), Some(color)) => {
                SimpleFrameBuffer::with_depth_stencil_buffer(context, color, buffer)
            }
            (Object::DepthStencilRenderbuffer(buffer), None) => SimpleFrameBuffer::depth_stencil_only(context, buffer),
            (Object::DepthStencil2d(texture), Some(color)) => {
                SimpleFrameBuffer::with_depth_stencil_buffer(context, color, texture.for_attaching())
            }
            (Object::DepthStencil2d(texture), None) => {
                SimpleFrameBuffer::depth_stencil_only(context, texture.for_attaching())
            }
            (_, Some(color)) => SimpleFrameBuffer::with_depth_buffer(context, color, self.depth_attachment(view)?),
            (_, None) => SimpleFrameBuffer::depth_only(context, self.depth_attachment(view)?),
        };
        framebuffer.map_err(failed("draw into a texture"))
    }

    pub(super) fn uniform_value(&self, sampler: SamplerDesc) -> Result<UniformValue<'_>> {
        let sampler = Some(sampler_behavior(sampler));
        Ok(match &self.object {
            Object::Color2d(texture) => UniformValue::Texture2d(texture, sampler),
            Object::Srgb2d(texture) => UniformValue::SrgbTexture2d(texture, sampler),
            Object::Uint2d(texture) => UniformValue::UnsignedTexture2d(texture, sampler),
            Object::Depth2d(texture) => UniformValue::DepthTexture2d(texture, sampler),
            Object::DepthStencil2d(texture) => UniformValue::DepthTexture2d(texture.for_sampling(), sampler),
            Object::ColorCube(texture) => UniformValue::Cubemap(texture, sampler),
            Object::SrgbCube(texture) => UniformValue::SrgbCubemap(texture, sampler),
            Object::DepthCube(texture) => UniformValue::DepthCubemap(texture, sampler),
            Object::ColorArray(texture) => UniformValue::Texture2dArray(texture, sampler),
            Object::SrgbArray(texture) => UniformValue::SrgbTexture2dArray(texture, sampler),
            Object::DepthArray(texture) => UniformValue::DepthTexture2dArray(texture, sampler),
            Object::ColorRenderbuffer(_) | Object::DepthRenderbuffer(_) | Object::DepthStencilRenderbuffer(_) => {
                return Err(broken("a renderbuffer cannot be sampled"));
            }
        })
    }

    fn depth_attachment(&self, view: TextureView) -> Result<DepthAttachment<'_>> {
        match &self.object {
            Object::DepthRenderbuffer(buffer) => Ok(DepthAttachment::RenderBuffer(buffer)),
            _ if self.desc.format.is_depth() => self.image(view).map(DepthAttachment::Texture),
            _ => Err(broken("a depth attachment must have a depth format")),
        }
    }

    fn image(&self, view: TextureView) -> Result<TextureAnyImage<'_>> {
        let texture: &TextureAny = match &self.object {
            Object::Color2d(texture) => texture,
            Object::Srgb2d(texture) => texture,
            Object::Uint2d(texture) => texture,
            Object::Depth2d(texture) => texture,
            Object::DepthStencil2d(texture) => texture.for_attaching(),
            Object::ColorCube(texture) => texture,
            Object::SrgbCube(texture) => texture,
            Object::DepthCube(texture) => texture,
            Object::ColorArray(texture) => texture,
            Object::SrgbArray(texture) => texture,
            Object::DepthArray(texture) => texture,
            Object::ColorRenderbuffer(_) | Object::DepthRenderbuffer(_) | Object::DepthStencilRenderbuffer(_) => {
                return Err(broken("a renderbuffer can only be drawn into and resolved"));
            }
        };
        let image = texture.mipmap(view.level).and_then(|level| match self.desc.kind {
            TextureKind::Cube => level.first_layer().into_image(CUBE_FACES.get(view.layer as usize).copied()),
            _ => level.layer(view.layer)?.into_image(None),
        });
        image.ok_or_else(|| broken("a view must name a level and a layer"))
    }
}

fn filled_texture(context: &Rc<Context>, desc: &TextureDesc, texels: &[u8]) -> Result<Object, TextureCreationError> {
    let image = raw_image(desc.format, desc.size, texels);
    let mipmaps = mipmaps_option(desc.mipmaps);
    match desc.format.into() {
        Format::Color(format) => Texture2d::with_format(context, image, format, mipmaps).map(Object::Color2d),
        Format::Srgb(format) => SrgbTexture2d::with_format(context, image, format, mipmaps).map(Object::Srgb2d),
        Format::Uint(format) => UnsignedTexture2d::with_format(context, image, format, mipmaps).map(Object::Uint2d),
        Format::Depth(_) | Format::DepthStencil(_) => Err(TextureCreationError::FormatNotSupported),
    }
}

/// For cube maps, integer textures and explicit mip levels glium relies on `ARB_texture_storage`, which is an extension
/// in OpenGL 3.3.
fn empty_texture(context: &Rc<Context>, desc: &TextureDesc) -> Result<Object, TextureCreationError> {
    use TextureKind::{Array, Cube, D2};
    let Extent { width, height } = desc.size;
    let mipmaps = mipmaps_option(desc.mipmaps);
    macro_rules! create {
        ($variant:ident($type:ident), $format:expr, $($size:expr),*) => {
            $type::empty_with_format(context, $format, mipmaps, $($size),*).map(Object::$variant)
        };
    }
    match (desc.kind, desc.format.into()) {
        (D2, Format::Color(format)) => create!(Color2d(Texture2d), format, width, height),
        (D2, Format::Srgb(format)) => create!(Srgb2d(SrgbTexture2d), format, width, height),
        (D2, Format::Uint(format)) => create!(Uint2d(UnsignedTexture2d), format, width, height),
        (D2, Format::Depth(format)) => create!(Depth2d(DepthTexture2d), format, width, height),
        (D2, Format::DepthStencil(format)) => {
            Ok(Object::DepthStencil2d(Box::new(SampledDepthStencil::new(context, format, desc.size)?)))
        }
        (Cube, Format::Color(format)) => create!(ColorCube(Cubemap), format, width),
        (Cube, Format::Srgb(format)) => create!(SrgbCube(SrgbCubemap), format, width),
        (Cube, Format::Depth(format)) => create!(DepthCube(DepthCubemap), format, width),
        (Array { layers }, Format::Color(format)) => create!(ColorArray(Texture2dArray), format, width, height, layers),
        (Array { layers }, Format::Srgb(format)) => {
            create!(SrgbArray(SrgbTexture2dArray), format, width, height, layers)
        }
        (Array { layers }, Format::Depth(format)) => {
            create!(DepthArray(DepthTexture2dArray), format, width, height, layers)
        }
        _ => Err(TextureCreationError::FormatNotSupported),
    }
}

fn renderbuffer(context: &Rc<Context>, desc: &TextureDesc, samples: u32) -> Result<Object> {
    let Extent { width, height } = desc.size;
    macro_rules! create {
        ($variant:ident($type:ident), $format:expr) => {
            if samples > 1 {
                $type::new_multisample(context, $format, width, height, samples).map(Object::$variant)
            } else {
                $type::new(context, $format, width, height).map(Object::$variant)
            }
        };
    }
    let created = match desc.format.into() {
        Format::Color(format) => create!(ColorRenderbuffer(RenderBuffer), format),
        Format::Depth(format) => create!(DepthRenderbuffer(DepthRenderBuffer), format),
        Format::DepthStencil(format) => create!(DepthStencilRenderbuffer(DepthStencilRenderBuffer), format),
        Format::Srgb(_) | Format::Uint(_) => return Err(broken("the format must suit the kind of texture")),
    };
    created.map_err(failed("make a renderbuffer"))
}

fn mipmaps_option(mipmaps: Mipmaps) -> MipmapsOption {
    match mipmaps {
        Mipmaps::None => MipmapsOption::NoMipmap,
        Mipmaps::Generated => MipmapsOption::AutoGeneratedMipmaps,
        Mipmaps::Levels(levels) => MipmapsOption::EmptyMipmapsMax(levels - 1),
    }
}

fn raw_image(format: TextureFormat, size: Extent, texels: &[u8]) -> RawImage2d<'_, u8> {
    let format = match format {
        TextureFormat::Rgba16Float | TextureFormat::Rgba32Float => ClientFormat::F32F32F32F32,
        TextureFormat::R32Uint => ClientFormat::U32,
        _ => ClientFormat::U8U8U8U8,
    };
    RawImage2d { data: Cow::Borrowed(texels), width: size.width, height: size.height, format }
}

pub(super) fn rect(region: Region) -> Rect {
    Rect { left: region.x, bottom: region.y, width: region.width, height: region.height }
}

pub(super) fn blit(
    source: &SimpleFrameBuffer<'_>,
    source_region: Region,
    destination: &SimpleFrameBuffer<'_>,
    destination_region: Region,
    flip_y: bool,
) {
    let Region { x, y, width, height } = destination_region;
    let mut target = BlitTarget { left: x, bottom: y, width: width.cast_signed(), height: height.cast_signed() };
    if flip_y {
        target.bottom += height;
        target.height = -target.height;
    }
    source.blit_color(&rect(source_region), destination, &target, MagnifySamplerFilter::Nearest);
}

/// The two must agree in size and format.
pub(super) fn copy_depth(source: &SimpleFrameBuffer<'_>, destination: &SimpleFrameBuffer<'_>) {
    let (width, height) = source.get_dimensions();
    let all = Rect { left: 0, bottom: 0, width, height };
    let target = BlitTarget { left: 0, bottom: 0, width: width.cast_signed(), height: height.cast_signed() };
    let filter = MagnifySamplerFilter::Nearest;
    destination.blit_buffers_from_simple_framebuffer(source, &all, &target, filter, BlitMask::depth());
}

fn sampler_behavior(sampler: SamplerDesc) -> SamplerBehavior {
    use FilterMode::{Linear, Nearest};
    let SamplerDesc { filter, mipmap_filter, address_u, address_v, max_anisotropy, compare } = sampler;
    SamplerBehavior {
        wrap_function: (wrap_function(address_u), wrap_function(address_v), SamplerWrapFunction::Repeat),
        minify_filter: match (filter, mipmap_filter) {
            (Nearest, None) => MinifySamplerFilter::Nearest,
            (Nearest, Some(Nearest)) => MinifySamplerFilter::NearestMipmapNearest,
            (Nearest, Some(Linear)) => MinifySamplerFilter::NearestMipmapLinear,
            (Linear, None) => MinifySamplerFilter::Linear,
            (Linear, Some(Nearest)) => MinifySamplerFilter::LinearMipmapNearest,
            (Linear, Some(Linear)) => MinifySamplerFilter::LinearMipmapLinear,
        },
        magnify_filter: match filter {
            Nearest => MagnifySamplerFilter::Nearest,
            Linear => MagnifySamplerFilter::Linear,
        },
        max_anisotropy: max_anisotropy.max(1).into(),
        depth_texture_comparison: compare.map(|compare| match compare {
            CompareFunction::Less => DepthTextureComparison::Less,
            CompareFunction::LessEqual => DepthTextureComparison::LessOrEqual,
            CompareFunction::Equal => DepthTextureComparison::Equal,
            CompareFunction::NotEqual => DepthTextureComparison::NotEqual,
            CompareFunction::GreaterEqual => DepthTextureComparison::GreaterOrEqual,
            CompareFunction::Greater => DepthTextureComparison::Greater,
            CompareFunction::Always => DepthTextureComparison::Always,
        }),
    }
}

fn wrap_function(mode: AddressMode) -> SamplerWrapFunction {
    match mode {
        AddressMode::Repeat => SamplerWrapFunction::Repeat,
        AddressMode::MirrorRepeat => SamplerWrapFunction::Mirror,
        AddressMode::ClampToEdge => SamplerWrapFunction::Clamp,
        AddressMode::ClampToBorder => SamplerWrapFunction::BorderClamp,
        AddressMode::MirrorClampToEdge => SamplerWrapFunction::MirrorClamp,
    }
}
