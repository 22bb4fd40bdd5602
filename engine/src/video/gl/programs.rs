//! Two pairs of shaders, for surfaces and for 2D, each compiled once for each mix of features in use.
//!
//! A feature that is off costs nothing, which matters most on a software renderer: there every value that is
//! passed from vertex to pixel is paid for in each triangle.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use glium::Program;
use glium::backend::Context;
use glium::program::{ProgramCreationError, ProgramCreationInput};
use rustc_hash::FxHashMap;

use super::canvas::CanvasFeatures;
use super::failed;
use crate::base::{Color, Result};
use crate::video::pass::{Environment, Purpose};
use crate::video::{Batch, ColorMaterial, FogType, LightType, MaterialType, Relief, TextureMatrix};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Variant {
    Surface(Features),
    Canvas(CanvasFeatures),
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Features {
    pub(super) material_type: MaterialType,
    pub(super) instanced: bool,
    pub(super) skinned: bool,
    pub(super) textured: bool,
    pub(super) second_textured: bool,
    pub(super) second_uv: bool,
    pub(super) texture_matrices: bool,
    pub(super) premultiplied: bool,
    pub(super) vertex_colors: bool,
    pub(super) tinted: bool,
    pub(super) lighting: Option<Lighting>,
    /// Its type, and whether it goes by range.
    pub(super) fog: Option<(FogType, bool)>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Lighting {
    lights: usize,
    directional_lights: usize,
    spots: bool,
    shadows: usize,
    /// Whether it has a normal map, and whether that has heights.
    relief: (bool, bool),
    highlights: bool,
    flat: bool,
    color_material: ColorMaterial,
}

impl Features {
    pub(super) fn of(environment: &Environment<'_>, batch: &Batch<'_>) -> Self {
        let material = batch.material;
        if let Purpose::ShadowMap(_) = environment.purpose {
            let has_holes = material.material_type == MaterialType::AlphaTest && material.texture.is_some();
            let holed = Self {
                material_type: MaterialType::AlphaTest,
                textured: true,
                texture_matrices: true,
                ..Self::default()
            };
            return if has_holes { holed } else { Self::default() };
        }
        let uses_alpha =
            matches!(material.material_type, MaterialType::Alpha | MaterialType::AlphaTest | MaterialType::Blend(_));
        let count = |light_type| environment.lights.iter().filter(|light| light.data.light_type == light_type).count();
        Self {
            material_type: material.material_type,
            instanced: false,
            skinned: false,
            second_textured: material.second_texture.is_some(),
            texture_matrices: material.matrices() != [TextureMatrix::IDENTITY; 2],
            second_uv: batch.geometry.has_second_uv,
            textured: material.texture.is_some(),
            premultiplied: material.texture.as_ref().is_some_and(|texture| {
                // A glow in a render target has colour but no alpha, which division would turn to full brightness.
                texture.is_premultiplied() && (uses_alpha || !texture.is_render_target)
            }),
            vertex_colors: batch.geometry.only_color.is_none(),
            tinted: batch.instances().any(|(_, tint)| tint != Color::WHITE),
            lighting: material.lighting.then(|| Lighting {
                lights: environment.lights.len(),
                directional_lights: count(LightType::Directional),
                spots: count(LightType::Spot) > 0,
                shadows: if environment.lights.is_empty() { 0 } else { environment.shadows().len() },
                relief: if material.second_texture.is_some() && !environment.lights.is_empty() {
                    (material.relief != Relief::None, material.relief.depth() != 0.0)
                } else {
                    (false, false)
                },
                highlights: material.shininess > 0.0,
                flat: material.flat_shading,
                color_material: material.color_material,
            }),
            fog: material.fog.then_some((environment.fog.fog_type, environment.fog.by_range)),
        }
    }

    /// The `#define`s that the shaders test, each 0, 1 or a count.
    fn preamble(self) -> String {
        let Lighting { lights, directional_lights, spots, shadows, relief, highlights, flat, color_material } =
            self.lighting.unwrap_or_default();
        let replaces = |colors: &[ColorMaterial]| colors.contains(&color_material);
        let fog_type = self.fog.map(|fog| fog.0);
        let (gain, is_shaded) = match self.material_type {
            MaterialType::Lightmap { gain, shaded } => (gain, shaded),
            other => (0, other != MaterialType::LightmapAdd),
        };
        let is = |types: &[MaterialType]| types.contains(&self.material_type);
        let reflects = is(&[MaterialType::Reflection, MaterialType::TransparentReflection]);
        let mirrors = reflects || is(&[MaterialType::SphereMap]);
        let switches = [
            ("TWO_LAYERS", is(&[MaterialType::TwoLayers])),
            ("DETAIL_MAP", is(&[MaterialType::DetailMap])),
            ("SPHERE_MAP", is(&[MaterialType::SphereMap])),
            ("REFLECTION", reflects),
            ("ANY_BLEND", matches!(self.material_type, MaterialType::Blend(_))),
            ("TEXTURE_MATRICES", self.texture_matrices),
            ("NORMAL_MAP", relief.0),
            ("PARALLAX", relief.1),
            ("NEEDS_NORMAL", mirrors || lights > 0),
            ("LIGHTMAP", matches!(self.material_type, MaterialType::Lightmap { .. })),
            ("LIGHTMAP_ADD", self.material_type == MaterialType::LightmapAdd),
            ("SHADED", is_shaded),
            ("SKINNED", self.skinned),
            ("SECOND_TEXTURED", self.second_textured),
            ("SECOND_UV", self.second_uv),
            ("ADDITIVE", self.material_type == MaterialType::Additive),
            ("TEXTURE_ALPHA", self.material_type == MaterialType::Alpha),
            ("ALPHA_TEST", self.material_type == MaterialType::AlphaTest),
            ("VERTEX_ALPHA", is(&[MaterialType::VertexAlpha, MaterialType::TransparentReflection])),
            ("INSTANCED", self.instanced),
            ("TEXTURED", self.textured),
            ("PREMULTIPLIED", self.premultiplied),
            ("VERTEX_COLORS", self.vertex_colors),
            ("TINTED", self.tinted),
            ("LIT", self.lighting.is_some()),
            ("SPOTS", spots),
            ("HIGHLIGHTS", highlights),
            ("FLAT_SHADING", flat),
            ("VERTEX_IS_DIFFUSE", replaces(&[ColorMaterial::Diffuse, ColorMaterial::DiffuseAndAmbient])),
            ("VERTEX_IS_AMBIENT", replaces(&[ColorMaterial::Ambient, ColorMaterial::DiffuseAndAmbient])),
            ("VERTEX_IS_EMISSIVE", replaces(&[ColorMaterial::Emissive])),
            ("VERTEX_IS_SPECULAR", replaces(&[ColorMaterial::Specular])),
            ("FOG", self.fog.is_some()),
            ("FOG_LINEAR", fog_type == Some(FogType::Linear)),
            ("FOG_EXP", fog_type == Some(FogType::Exp)),
            ("FOG_BY_RANGE", self.fog.is_some_and(|fog| fog.1)),
            (
                "NEEDS_POSITION",
                self.fog.is_some()
                    || highlights
                    || flat
                    || mirrors
                    || relief.0
                    || shadows > 0
                    || lights > directional_lights,
            ),
        ];
        let counts = [
            ("LIGHTS", lights),
            ("DIRECTIONAL_LIGHTS", directional_lights),
            ("GAIN", gain.into()),
            ("SHADOWS", shadows),
        ];
        let values = switches.into_iter().map(|(name, on)| (name, usize::from(on))).chain(counts);
        values.fold("#version 330 core\n".to_owned(), |text, (name, value)| text + &format!("#define {name} {value}\n"))
    }
}

#[derive(Default)]
pub(super) struct Programs(FxHashMap<Variant, Program>);

impl Programs {
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn get(&mut self, context: &Rc<Context>, variant: Variant) -> Result<&Program> {
        Ok(match self.0.entry(variant) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(compile(context, variant)?),
        })
    }
}

fn compile(context: &Rc<Context>, variant: Variant) -> Result<Program> {
    let (preamble, vertex, fragment) = match variant {
        Variant::Surface(features) => (features.preamble(), include_str!("surface.vert"), include_str!("surface.frag")),
        Variant::Canvas(features) => (features.preamble(), include_str!("canvas.vert"), include_str!("canvas.frag")),
    };
    link(context, &[&preamble, vertex].concat(), &[&preamble, fragment].concat()).map_err(failed("compile a shader"))
}

pub(super) fn link(
    context: &Rc<Context>,
    vertex_shader: &str,
    fragment_shader: &str,
) -> Result<Program, ProgramCreationError> {
    let source = ProgramCreationInput::SourceCode {
        vertex_shader,
        fragment_shader,
        tessellation_control_shader: None,
        tessellation_evaluation_shader: None,
        geometry_shader: None,
        transform_feedback_varyings: None,
        // Tells glium to store the shader's colours unconverted, on any framebuffer.
        outputs_srgb: true,
        uses_point_size: false,
    };
    Program::new(context, source)
}
