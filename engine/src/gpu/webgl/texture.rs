//! Textures and renderbuffers.

use js_sys::{Float32Array, Uint8Array, Uint32Array};
use web_sys::{WebGl2RenderingContext as Gl, WebGlRenderbuffer, WebGlTexture};

use super::context::{Object, failed};
use super::signed;
use crate::base::{Error, ErrorKind, Result};
use crate::gpu::rules::broken;
use crate::gpu::texture::{Extent, Mipmaps, Region, TextureDesc, TextureFormat, TextureKind, TextureView};

/// Asking whether memory ran out waits for the GPU's process, so it is only done after allocating this many texels.
const LARGE_TEXTURE_TEXELS: u64 = 4096 * 4096;

pub(super) struct Texture {
    pub(super) desc: TextureDesc,
    storage: Storage,
}

enum Storage {
    Texture(Object<WebGlTexture>),
    Renderbuffer(Object<WebGlRenderbuffer>),
}

impl Texture {
    /// `desc` must have passed `TextureDesc::check`.
    pub(super) fn new(gl: &Gl, desc: &TextureDesc) -> Result<Self> {
        let format = internal_format(desc.format);
        let [.., width, height] = signed(desc.size.region());
        let levels = desc.levels().cast_signed();
        let storage = if let TextureKind::Renderbuffer { samples } = desc.kind {
            let object = Object::new(gl, gl.create_renderbuffer(), Gl::delete_renderbuffer)?;
            gl.bind_renderbuffer(Gl::RENDERBUFFER, Some(&object));
            let samples = if samples > 1 { samples.cast_signed() } else { 0 };
            gl.renderbuffer_storage_multisample(Gl::RENDERBUFFER, samples, format, width, height);
            Storage::Renderbuffer(object)
        } else {
            let object = Object::new(gl, gl.create_texture(), Gl::delete_texture)?;
            let target = target_of(desc.kind);
            gl.bind_texture(target, Some(&object));
            match desc.kind {
                TextureKind::Array { layers } => {
                    gl.tex_storage_3d(target, levels, format, width, height, layers.cast_signed());
                }
                _ => gl.tex_storage_2d(target, levels, format, width, height),
            }
            Storage::Texture(object)
        };
        let texels = u64::from(desc.size.width) * u64::from(desc.size.height) * u64::from(desc.samples());
        if texels >= LARGE_TEXTURE_TEXELS && gl.get_error() == Gl::OUT_OF_MEMORY {
            let cause = format!("the GPU has no memory left for {width}x{height} pixels");
            return Err(Error::new(ErrorKind::LimitExceeded, cause));
        }
        Ok(Self { desc: *desc, storage })
    }

    /// Binds the texture to the active unit, and returns the target.
    pub(super) fn bind(&self, gl: &Gl) -> Result<u32> {
        let Storage::Texture(object) = &self.storage else { return Err(broken("a renderbuffer cannot be sampled")) };
        let target = target_of(self.desc.kind);
        gl.bind_texture(target, Some(object));
        Ok(target)
    }

    /// The target that names the image of `view`, in a 2D texture or a cube map.
    fn image_target(&self, view: TextureView) -> u32 {
        if self.desc.kind == TextureKind::Cube { Gl::TEXTURE_CUBE_MAP_POSITIVE_X + view.layer } else { Gl::TEXTURE_2D }
    }

    pub(super) fn write(&self, gl: &Gl, view: TextureView, region: Region, texels: &[u8]) -> Result<()> {
        self.desc.check_write(view, region, texels)?;
        let target = self.bind(gl)?;
        let [x, y, width, height] = signed(region);
        let level = view.level.cast_signed();
        // WebGL wants an array of the components' own type.
        let bytes = Uint8Array::from(texels);
        let (format, component, array): (_, _, js_sys::Object) = match self.desc.format {
            TextureFormat::Rgba16Float | TextureFormat::Rgba32Float => {
                (Gl::RGBA, Gl::FLOAT, Float32Array::new(&bytes.buffer()).into())
            }
            TextureFormat::R32Uint => (Gl::RED_INTEGER, Gl::UNSIGNED_INT, Uint32Array::new(&bytes.buffer()).into()),
            _ => (Gl::RGBA, Gl::UNSIGNED_BYTE, bytes.into()),
        };
        let array = Some(&array);
        let written = if target == Gl::TEXTURE_2D_ARRAY {
            let layer = view.layer.cast_signed();
            gl.tex_sub_image_3d_with_opt_array_buffer_view(
                target, level, x, y, layer, width, height, 1, format, component, array,
            )
        } else {
            let image = self.image_target(view);
            gl.tex_sub_image_2d_with_i32_and_i32_and_u32_and_type_and_opt_array_buffer_view(
                image, level, x, y, width, height, format, component, array,
            )
        };
        written.map_err(failed("write a texture"))?;
        if self.desc.mipmaps == Mipmaps::Generated {
            gl.generate_mipmap(target);
        }
        Ok(())
    }

    /// `view` must be attached to the bound read framebuffer.
    pub(super) fn read(&self, gl: &Gl, view: TextureView) -> Result<Vec<u8>> {
        let Extent { width, height } = self.desc.check_read(view)?;
        let components = 4 * width * height;
        let read = |format: u32, component: u32, array: &js_sys::Object| {
            let [width, height] = [width, height].map(u32::cast_signed);
            gl.read_pixels_with_opt_array_buffer_view(0, 0, width, height, format, component, Some(array))
                .map_err(failed("read a texture"))
        };
        match self.desc.format {
            TextureFormat::Rgba16Float | TextureFormat::Rgba32Float => {
                let floats = Float32Array::new_with_length(components);
                read(Gl::RGBA, Gl::FLOAT, &floats)?;
                Ok(Uint8Array::new(&floats.buffer()).to_vec())
            }
            // Integers can only be read as four components.
            TextureFormat::R32Uint => {
                let integers = Uint32Array::new_with_length(components);
                read(Gl::RGBA_INTEGER, Gl::UNSIGNED_INT, &integers)?;
                Ok(integers.to_vec().into_iter().step_by(4).flat_map(u32::to_ne_bytes).collect())
            }
            _ => {
                let bytes = Uint8Array::new_with_length(components);
                read(Gl::RGBA, Gl::UNSIGNED_BYTE, &bytes)?;
                Ok(bytes.to_vec())
            }
        }
    }

    /// Attaches `view` to the framebuffer that is bound to `target`, at the point that suits its format.
    pub(super) fn attach(&self, gl: &Gl, target: u32, view: TextureView) -> Result<()> {
        self.desc.size_of(view)?;
        let point = match self.desc.format {
            TextureFormat::Depth24Stencil8 => Gl::DEPTH_STENCIL_ATTACHMENT,
            format if format.is_depth() => Gl::DEPTH_ATTACHMENT,
            _ => Gl::COLOR_ATTACHMENT0,
        };
        let level = view.level.cast_signed();
        match (&self.storage, self.desc.kind) {
            (Storage::Renderbuffer(object), _) => {
                gl.framebuffer_renderbuffer(target, point, Gl::RENDERBUFFER, Some(object));
            }
            (Storage::Texture(object), TextureKind::Array { .. }) => {
                gl.framebuffer_texture_layer(target, point, Some(object), level, view.layer.cast_signed());
            }
            (Storage::Texture(object), _) => {
                gl.framebuffer_texture_2d(target, point, self.image_target(view), Some(object), level);
            }
        }
        Ok(())
    }
}

fn target_of(kind: TextureKind) -> u32 {
    match kind {
        TextureKind::D2 | TextureKind::Renderbuffer { .. } => Gl::TEXTURE_2D,
        TextureKind::Cube => Gl::TEXTURE_CUBE_MAP,
        TextureKind::Array { .. } => Gl::TEXTURE_2D_ARRAY,
    }
}

fn internal_format(format: TextureFormat) -> u32 {
    match format {
        TextureFormat::Rgba8 => Gl::RGBA8,
        TextureFormat::Rgba8Srgb => Gl::SRGB8_ALPHA8,
        TextureFormat::Rgba16Float => Gl::RGBA16F,
        TextureFormat::Rgba32Float => Gl::RGBA32F,
        TextureFormat::R32Uint => Gl::R32UI,
        TextureFormat::Depth24 => Gl::DEPTH_COMPONENT24,
        TextureFormat::Depth32Float => Gl::DEPTH_COMPONENT32F,
        TextureFormat::Depth24Stencil8 => Gl::DEPTH24_STENCIL8,
    }
}
