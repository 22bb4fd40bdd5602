//! A sampler object for each description that has been used.

use web_sys::{WebGl2RenderingContext as Gl, WebGlSampler};

use super::context::{Object, enable_extension, number};
use super::state::compare_function;
use crate::base::Result;
use crate::gpu::texture::{AddressMode, FilterMode, SamplerDesc};

/// Of the extension `EXT_texture_filter_anisotropic`.
const TEXTURE_MAX_ANISOTROPY: u32 = 0x84FE;
const MAX_TEXTURE_MAX_ANISOTROPY: u32 = 0x84FF;
/// Of the extension `EXT_texture_mirror_clamp_to_edge`.
const MIRROR_CLAMP_TO_EDGE: u32 = 0x8743;

pub(super) struct Samplers {
    /// A program uses a handful.
    objects: Vec<(SamplerDesc, Object<WebGlSampler>)>,
    max_anisotropy: u8,
}

impl Samplers {
    pub(super) fn new(gl: &Gl) -> Self {
        let has_anisotropy = enable_extension(gl, "EXT_texture_filter_anisotropic");
        let max_anisotropy = if has_anisotropy { number(gl, MAX_TEXTURE_MAX_ANISOTROPY) as u8 } else { 1 };
        Self { objects: Vec::new(), max_anisotropy }
    }

    pub(super) fn bind(&mut self, gl: &Gl, unit: u32, desc: SamplerDesc) -> Result<()> {
        let index = self.objects.iter().position(|(known, _)| *known == desc).unwrap_or(self.objects.len());
        if index == self.objects.len() {
            self.objects.push((desc, self.create(gl, desc)?));
        }
        gl.bind_sampler(unit, Some(&self.objects[index].1));
        Ok(())
    }

    fn create(&self, gl: &Gl, desc: SamplerDesc) -> Result<Object<WebGlSampler>> {
        use FilterMode::{Linear, Nearest};
        let SamplerDesc { filter, mipmap_filter, address_u, address_v, max_anisotropy, compare } = desc;
        let sampler = Object::new(gl, gl.create_sampler(), Gl::delete_sampler)?;
        let set = |parameter: u32, value: u32| gl.sampler_parameteri(&sampler, parameter, value.cast_signed());
        let filter_of = |mipmap_filter: Option<FilterMode>| match (filter, mipmap_filter) {
            (Nearest, None) => Gl::NEAREST,
            (Nearest, Some(Nearest)) => Gl::NEAREST_MIPMAP_NEAREST,
            (Nearest, Some(Linear)) => Gl::NEAREST_MIPMAP_LINEAR,
            (Linear, None) => Gl::LINEAR,
            (Linear, Some(Nearest)) => Gl::LINEAR_MIPMAP_NEAREST,
            (Linear, Some(Linear)) => Gl::LINEAR_MIPMAP_LINEAR,
        };
        set(Gl::TEXTURE_MIN_FILTER, filter_of(mipmap_filter));
        set(Gl::TEXTURE_MAG_FILTER, filter_of(None));
        set(Gl::TEXTURE_WRAP_S, wrap_mode(address_u));
        set(Gl::TEXTURE_WRAP_T, wrap_mode(address_v));
        if let Some(compare) = compare {
            set(Gl::TEXTURE_COMPARE_MODE, Gl::COMPARE_REF_TO_TEXTURE);
            set(Gl::TEXTURE_COMPARE_FUNC, compare_function(compare));
        }
        let anisotropy = max_anisotropy.min(self.max_anisotropy);
        if anisotropy > 1 {
            gl.sampler_parameterf(&sampler, TEXTURE_MAX_ANISOTROPY, anisotropy.into());
        }
        Ok(sampler)
    }
}

fn wrap_mode(mode: AddressMode) -> u32 {
    match mode {
        AddressMode::Repeat => Gl::REPEAT,
        AddressMode::MirrorRepeat => Gl::MIRRORED_REPEAT,
        AddressMode::ClampToEdge | AddressMode::ClampToBorder => Gl::CLAMP_TO_EDGE,
        AddressMode::MirrorClampToEdge => MIRROR_CLAMP_TO_EDGE,
    }
}
