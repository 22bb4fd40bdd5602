//! Drawing a batch of 2D triangles.

use std::rc::Rc;

use glium::draw_parameters::{Stencil, StencilOperation, StencilTest};
use glium::uniforms::{SamplerBehavior, UniformValue, Uniforms};
use glium::{Blend, BlendingFunction, Depth, DepthTest, DrawParameters, LinearBlendingFactor, Surface, Version};
use smallvec::SmallVec;

use super::buffers::Streams;
use super::programs::Variant;
use super::{GpuTexture, Renderer, failed, nothing_drawn, state, uniforms};
use crate::base::Result;
use crate::video::canvas::{CanvasBatch, CanvasVertex, MOST_TEXTURES, Shading, StencilState, VertexExtras};
use crate::video::pool::Pool;
use crate::video::{BlendFactor, Filter, Image, Sampler, Texture, Wrap};

glium::implement_vertex!(CanvasVertex, a_position normalize(false), a_uv normalize(false), a_color normalize(true));
glium::implement_vertex!(VertexExtras, a_region normalize(false), a_dark_and_slot normalize(true));

/// A software renderer is sent this many at a time, so that other cores rasterise them while the next are set up.
const INDICES_A_SOFTWARE_DRAW: usize = 3 * 4096;

const TEXTURE_NAMES: [&str; MOST_TEXTURES] = [
    "u_textures[0]",
    "u_textures[1]",
    "u_textures[2]",
    "u_textures[3]",
    "u_textures[4]",
    "u_textures[5]",
    "u_textures[6]",
    "u_textures[7]",
];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct CanvasFeatures {
    many_textures: bool,
    indexes_samplers: bool,
    is_mask: bool,
    is_in_world: bool,
    shading: Shading,
}

impl CanvasFeatures {
    pub(super) fn preamble(self) -> String {
        let version = if self.indexes_samplers { 400 } else { 330 };
        let switches = [
            ("MANY_TEXTURES", self.many_textures),
            ("INDEXES_SAMPLERS", self.indexes_samplers),
            ("IS_MASK", self.is_mask),
            ("HAS_DARK", self.shading.has_dark_colors),
        ];
        let switches = switches.map(|(name, is_on)| format!("#define {name} {}\n", u8::from(is_on))).concat();
        let smooth = if self.is_in_world { "smooth" } else { "noperspective" };
        let shaded = if self.shading.has_gradients { smooth } else { "flat" };
        format!("#version {version} core\n{switches}#define SMOOTH {smooth}\n#define SHADED {shaded}\n")
    }
}

struct CanvasUniforms<'a> {
    batch: &'a CanvasBatch<'a>,
    textures: SmallVec<[(Rc<GpuTexture>, SamplerBehavior); MOST_TEXTURES]>,
}

impl Uniforms for CanvasUniforms<'_> {
    fn visit_values<'a, F: FnMut(&str, UniformValue<'a>)>(&'a self, mut set: F) {
        set("u_to_clip", UniformValue::Mat4(uniforms::columns(self.batch.surface.to_clip)));
        set("u_alpha_threshold", UniformValue::Float(self.batch.stencil.alpha_threshold));
        // Slots that are not read still need a texture, or they would keep one that may have been freed.
        let names = if self.textures.len() == 1 { &["u_texture"][..] } else { &TEXTURE_NAMES };
        for (name, (texture, sampling)) in names.iter().zip(self.textures.iter().cycle()) {
            set(name, UniformValue::Texture2d(texture, Some(*sampling)));
        }
    }
}

impl Renderer {
    /// Returns the number of draw calls.
    pub(in crate::video) fn draw_canvas(&mut self, batch: &CanvasBatch<'_>, pool: &Pool<GpuTexture>) -> Result<usize> {
        let sampled = batch.textures().map(|(texture, filter)| {
            let (mipmaps, wrap) = (*filter == Filter::Trilinear, Wrap::Clamp);
            let sampler = Sampler { filter: *filter, mipmaps, anisotropy: 1, wrap_u: wrap, wrap_v: wrap };
            Ok((self.premultiplied(texture.as_deref(), pool)?, state::sampling(sampler, self.is_software)))
        });
        let uniforms = CanvasUniforms { batch, textures: sampled.collect::<Result<_>>()? };
        let many_textures = uniforms.textures.len() > 1;
        let is_llvmpipe =
            self.name().contains("llvmpipe") && *self.context.get_opengl_version() >= Version(glium::Api::Gl, 4, 0);
        let features = CanvasFeatures {
            many_textures,
            indexes_samplers: many_textures && is_llvmpipe,
            is_mask: batch.stencil.written != 0,
            is_in_world: batch.surface.is_in_world(),
            shading: batch.shading(),
        };
        let program = self.programs.get(&self.context, Variant::Canvas(features))?;
        let target = self.target.as_ref().ok_or_else(nothing_drawn)?;
        let parameters =
            DrawParameters { viewport: Some(target.rectangle(batch.surface.viewport)), ..parameters(batch) };

        let Streams { canvas_vertices: vertices, canvas_extras: extras, canvas_indices: indices, .. } =
            &mut self.streams;
        let context = &self.context;
        let (sent, extras_sent, indices) = match batch.whole() {
            Some(it) => (
                vertices.write(context, it.vertices),
                extras.write(context, it.extras),
                indices.write(context, it.indices),
            ),
            None => {
                for piece in batch.pieces() {
                    let shift = (vertices.staged.len() as u32).wrapping_sub(piece.first);
                    indices.staged.extend(piece.indices.iter().map(|index| index.wrapping_add(shift)));
                    vertices.staged.extend(piece.vertices);
                    extras.staged.extend(piece.extras.iter().map(|extras| extras.in_slot(piece.slot)));
                    extras.staged.resize(vertices.staged.len(), VertexExtras::NONE.in_slot(piece.slot));
                }
                (vertices.upload(context), extras.upload(context), indices.upload(context))
            }
        };
        let (indices, mut surface) = (sent.and(extras_sent).and(indices)?, target.surface()?);
        let step = if self.is_software { INDICES_A_SOFTWARE_DRAW } else { indices.len().max(1) };
        let parts = (0..indices.len()).step_by(step).map(|start| indices.slice(start..indices.len().min(start + step)));
        for part in parts.flatten() {
            surface
                .draw((&vertices.buffer, &extras.buffer), &part, program, &uniforms, &parameters)
                .map_err(failed("draw in 2D"))?;
            if step < indices.len() {
                self.context.flush();
            }
        }
        Ok(indices.len().div_ceil(step))
    }

    /// Filtering straight alpha would darken edges, so such a texture gets a premultiplied twin on first use.
    fn premultiplied(&self, texture: Option<&Texture>, pool: &Pool<GpuTexture>) -> Result<Rc<GpuTexture>> {
        let Some((texture, own)) = texture.and_then(|texture| Some((texture, texture.gpu.get()?))) else {
            return self.white();
        };
        if texture.needs_twin && texture.twin.get().is_none() {
            let (width, height) = texture.size();
            let pixels: glium::texture::RawImage2d<'_, u8> = own.read();
            let mut image = Image::from_rgba(width, height, pixels.data.into_owned())?;
            image.premultiply();
            _ = texture.twin.set(pool.admit(Some(Rc::new(self.upload_texture(&image)?))));
        }
        Ok(texture.twin.get().and_then(|twin| twin.get()).unwrap_or(own))
    }
}

fn parameters(batch: &CanvasBatch<'_>) -> DrawParameters<'static> {
    let color =
        BlendingFunction::Addition { source: factor(batch.blend.source), destination: factor(batch.blend.destination) };
    let alpha = state::coverage(factor(batch.blend.destination));
    let test = if batch.surface.is_in_world() { DepthTest::IfLessOrEqual } else { DepthTest::Overwrite };
    let is_seen = batch.stencil.written == 0;
    DrawParameters {
        blend: Blend { color, alpha, ..Blend::default() },
        depth: Depth { test, ..Depth::default() },
        stencil: if batch.stencil == StencilState::default() { Stencil::default() } else { stencil(batch.stencil) },
        color_mask: (is_seen, is_seen, is_seen, is_seen),
        dithering: false,
        ..DrawParameters::default()
    }
}

fn stencil(StencilState { tested, expected, written, .. }: StencilState) -> Stencil {
    let (test, operation) = (StencilTest::IfEqual { mask: tested.into() }, StencilOperation::Replace);
    Stencil {
        test_clockwise: test,
        test_counter_clockwise: test,
        reference_value_clockwise: expected.into(),
        reference_value_counter_clockwise: expected.into(),
        write_mask_clockwise: written.into(),
        write_mask_counter_clockwise: written.into(),
        depth_pass_operation_clockwise: operation,
        depth_pass_operation_counter_clockwise: operation,
        ..Stencil::default()
    }
}

pub(super) fn factor(factor: BlendFactor) -> LinearBlendingFactor {
    match factor {
        BlendFactor::Zero => LinearBlendingFactor::Zero,
        BlendFactor::One => LinearBlendingFactor::One,
        BlendFactor::SourceColor => LinearBlendingFactor::SourceColor,
        BlendFactor::OneMinusSourceColor => LinearBlendingFactor::OneMinusSourceColor,
        BlendFactor::SourceAlpha => LinearBlendingFactor::SourceAlpha,
        BlendFactor::OneMinusSourceAlpha => LinearBlendingFactor::OneMinusSourceAlpha,
        BlendFactor::DestinationAlpha => LinearBlendingFactor::DestinationAlpha,
        BlendFactor::OneMinusDestinationAlpha => LinearBlendingFactor::OneMinusDestinationAlpha,
        BlendFactor::DestinationColor => LinearBlendingFactor::DestinationColor,
        BlendFactor::OneMinusDestinationColor => LinearBlendingFactor::OneMinusDestinationColor,
        BlendFactor::SourceAlphaSaturate => LinearBlendingFactor::SourceAlphaSaturate,
    }
}
