//! What a surface looks like.

use super::{BlendFunc, Filter, Relief, Sampler, Shader, Texture, TextureMatrix, Wrap};
use crate::base::{Color, Finite, Handle};

/// How a surface is combined with what is behind it. The blended types are drawn last, from far to near.
#[doc(alias = "E_MATERIAL_TYPE")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MaterialType {
    /// Hides it.
    #[default]
    Solid,
    /// Brightens it, so that black is invisible. For fire and glows.
    #[doc(alias = "EMT_TRANSPARENT_ADD_COLOR")]
    Additive,
    /// Blends by the texture's alpha.
    #[doc(alias = "EMT_TRANSPARENT_ALPHA_CHANNEL")]
    Alpha,
    /// Solid, with holes where alpha is one half or less. For leaves and fences; needs no sorting.
    #[doc(alias = "EMT_TRANSPARENT_ALPHA_CHANNEL_REF")]
    AlphaTest,
    /// Blends by the alpha of the vertex colours.
    #[doc(alias = "EMT_TRANSPARENT_VERTEX_ALPHA")]
    VertexAlpha,
    /// Solid, and multiplied by the second texture, which holds baked light.
    #[doc(alias = "EMT_LIGHTMAP", alias = "EMT_LIGHTMAP_M4", alias = "EMT_LIGHTMAP_LIGHTING")]
    Lightmap {
        /// The result is multiplied by this: 1, 2 or 4 in most files.
        gain: u8,
        /// Whether the lit or vertex colour counts too.
        shaded: bool,
    },
    /// Solid: the sum of the two textures.
    #[doc(alias = "EMT_LIGHTMAP_ADD")]
    LightmapAdd,
    /// Solid: the first texture where the vertices' alpha is 1, and the second where it is 0.
    #[doc(alias = "EMT_SOLID_2_LAYER")]
    TwoLayers,
    /// Solid: the second texture lightens it where that is above a half, and darkens it where it is below.
    #[doc(alias = "EMT_DETAIL_MAP")]
    DetailMap,
    /// Solid: its texture is a picture of a mirror ball, which it reflects.
    #[doc(alias = "EMT_SPHERE_MAP")]
    SphereMap,
    /// Solid, and multiplied by its second texture as a sphere map.
    #[doc(alias = "EMT_REFLECTION_2_LAYER")]
    Reflection,
    /// The same, blended by the alpha of the vertex colours.
    #[doc(alias = "EMT_TRANSPARENT_REFLECTION_2_LAYER")]
    TransparentReflection,
    /// Blends by any function. Its colour is not premultiplied, and its alpha is the texture's times the vertices'.
    #[doc(alias = "EMT_ONETEXTURE_BLEND")]
    Blend(BlendFunc),
}

/// Which of a lit material's colours the vertex colour stands in for.
#[doc(alias = "E_COLOR_MATERIAL")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names explain themselves")]
pub enum ColorMaterial {
    None,
    #[default]
    Diffuse,
    Ambient,
    Emissive,
    Specular,
    DiffuseAndAmbient,
}

/// Which side of a triangle is not drawn. From the front its corners run clockwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names explain themselves")]
pub enum Culling {
    #[default]
    Back,
    Front,
    None,
    Both,
}

/// How a pixel's depth must compare with what is there for it to be drawn.
#[doc(alias = "E_COMPARISON_FUNC", alias = "ZBuffer")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names explain themselves")]
pub enum DepthTest {
    /// Depth is neither tested nor written.
    Off,
    #[default]
    LessEqual,
    Equal,
    Less,
    NotEqual,
    GreaterEqual,
    Greater,
    Always,
}

/// What a surface looks like. It is a plain value: nodes keep their own copy, and equal ones are drawn together.
///
/// The default is Irrlicht's: solid, white and lit, which is black in a scene that has no light.
///
/// ```
/// # use marshlight::prelude::*;
/// let mut glass = Material::lit().with_color(Color::rgba(0.6, 0.8, 1.0, 0.3)).with_type(MaterialType::VertexAlpha);
/// glass.culling = Culling::None;
/// ```
#[doc(alias = "SMaterial")]
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// How it is combined with what is behind it.
    pub material_type: MaterialType,
    /// Multiplies the colour. The material is one of its owners.
    pub texture: Option<Handle<Texture>>,
    /// How the texture is read.
    pub sampler: Sampler,
    /// For the types that have two layers. A missing one is white.
    pub second_texture: Option<Handle<Texture>>,
    /// How that is read.
    pub second_sampler: Sampler,
    /// Moves the first texture.
    pub texture_matrix: TextureMatrix,
    /// Moves the second.
    pub second_texture_matrix: TextureMatrix,
    /// Whether the second texture is a normal map.
    pub relief: Relief,
    /// Colours it instead of all that is said here, though the type still says how it is blended.
    pub shader: Option<Handle<Shader>>,
    /// Whether it is in lights' shadow maps. What is blended never is.
    pub casts_shadows: bool,
    /// Whether lights shade it. If not, the vertex colour is used as it is.
    pub lighting: bool,
    /// Multiplies the vertex colour, lit or not.
    pub color: Color,
    /// What it reflects of ambient light.
    pub ambient: Color,
    /// What it reflects of direct light, unless `color_material` replaces this, as it does by default.
    pub diffuse: Color,
    /// The colour of its highlights.
    pub specular: Color,
    /// What it gives off with no light at all.
    pub emissive: Color,
    /// 0 for no highlights; from 1 to 128 they get tighter.
    pub shininess: f32,
    /// Which of the colours above the vertex colour stands in for.
    pub color_material: ColorMaterial,
    /// With [`MaterialType::Alpha`], texels with this alpha or less are left out.
    #[doc(alias = "MaterialTypeParam")]
    pub alpha_cutoff: f32,
    /// Whether only the triangles' edges are drawn.
    pub wireframe: bool,
    /// Whether each triangle is lit as a flat facet, whatever its normals.
    #[doc(alias = "GouraudShading")]
    pub flat_shading: bool,
    /// Which side is not drawn.
    pub culling: Culling,
    /// What it may be drawn over.
    pub depth_test: DepthTest,
    /// Whether it hides what is drawn behind it later. Blended surfaces never do.
    #[doc(alias = "ZWriteEnable")]
    pub depth_write: bool,
    /// Whether the scene's fog covers it.
    #[doc(alias = "FogEnable")]
    pub fog: bool,
}

impl Material {
    /// A white material that lights shade.
    pub const fn lit() -> Self {
        Self {
            material_type: MaterialType::Solid,
            texture: None,
            sampler: Sampler::DEFAULT,
            second_texture: None,
            second_sampler: Sampler::DEFAULT,
            texture_matrix: TextureMatrix::IDENTITY,
            second_texture_matrix: TextureMatrix::IDENTITY,
            relief: Relief::None,
            shader: None,
            casts_shadows: true,
            lighting: true,
            color: Color::WHITE,
            ambient: Color::WHITE,
            diffuse: Color::WHITE,
            specular: Color::WHITE,
            emissive: Color::BLACK,
            shininess: 0.0,
            color_material: ColorMaterial::Diffuse,
            alpha_cutoff: 0.0,
            wireframe: false,
            flat_shading: false,
            culling: Culling::Back,
            depth_test: DepthTest::LessEqual,
            depth_write: true,
            fog: false,
        }
    }

    /// A white material that needs no light.
    pub fn unlit() -> Self {
        Self { lighting: false, ..Self::lit() }
    }

    /// With this texture, which it grabs.
    #[must_use]
    pub fn with_texture(self, texture: &Handle<Texture>) -> Self {
        Self { texture: Some(texture.grab()), ..self }
    }

    /// With this second texture, which it grabs.
    #[must_use]
    pub fn with_second_texture(self, texture: &Handle<Texture>) -> Self {
        Self { second_texture: Some(texture.grab()), ..self }
    }

    /// With a normal map as its second texture.
    #[must_use]
    pub fn with_normal_map(self, normals: &Handle<Texture>) -> Self {
        Self { relief: Relief::NormalMap, ..self.with_second_texture(normals) }
    }

    /// With both its textures moved by this.
    #[must_use]
    pub fn with_texture_matrix(self, matrix: TextureMatrix) -> Self {
        Self { texture_matrix: matrix, second_texture_matrix: matrix, ..self }
    }

    /// Drawn by this shader, which it grabs.
    #[must_use]
    pub fn with_shader(self, shader: &Handle<Shader>) -> Self {
        Self { shader: Some(shader.grab()), ..self }
    }

    /// In this colour, under ambient and direct light alike.
    #[must_use]
    pub fn with_color(self, color: Color) -> Self {
        Self { color, color_material: ColorMaterial::DiffuseAndAmbient, ..self }
    }

    /// Of this type.
    #[must_use]
    pub fn with_type(self, material_type: MaterialType) -> Self {
        Self { material_type, ..self }
    }

    /// With highlights of this colour and tightness.
    #[must_use]
    pub fn with_specular(self, specular: Color, shininess: f32) -> Self {
        Self { specular, shininess, ..self }
    }

    /// Giving off this colour, whatever light falls on it.
    #[must_use]
    pub fn with_emissive(self, emissive: Color) -> Self {
        Self { emissive, ..self }
    }

    /// Casting shadows, or not.
    #[must_use]
    pub fn with_casts_shadows(self, casts_shadows: bool) -> Self {
        Self { casts_shadows, ..self }
    }

    /// With this texture filter.
    #[must_use]
    pub fn with_filter(self, filter: Filter) -> Self {
        Self { sampler: Sampler { filter, ..self.sampler }, ..self }
    }

    /// With this wrapping in both directions.
    #[must_use]
    pub fn with_wrap(self, wrap: Wrap) -> Self {
        Self { sampler: Sampler { wrap_u: wrap, wrap_v: wrap, ..self.sampler }, ..self }
    }

    /// With this side left out.
    #[must_use]
    pub fn with_culling(self, culling: Culling) -> Self {
        Self { culling, ..self }
    }

    /// Covered by the scene's fog, or not.
    #[must_use]
    pub fn with_fog(self, fog: bool) -> Self {
        Self { fog, ..self }
    }

    pub(crate) fn is_blended(&self) -> bool {
        use MaterialType::{Additive, Alpha, Blend, TransparentReflection, VertexAlpha};
        matches!(self.material_type, Additive | Alpha | VertexAlpha | TransparentReflection | Blend(_))
    }

    fn colors(&self) -> [Color; 5] {
        [self.color, self.ambient, self.diffuse, self.specular, self.emissive]
    }

    pub(super) fn matrices(&self) -> [TextureMatrix; 2] {
        [self.texture_matrix, self.second_texture_matrix]
    }

    pub(crate) fn key(&self) -> MaterialKey {
        MaterialKey {
            textures: [&self.texture, &self.second_texture]
                .map(|it| it.as_ref().map(|texture| texture.ticket().number())),
            samplers: [self.sampler, self.second_sampler],
            colors: self.colors().map(|color| color.to_array().map(f32::to_bits)),
            shader: self.shader.as_ref().map(|shader| shader.ticket().number()),
            matrices: self.matrices().map(|matrix| matrix.columns().map(|column| column.map(f32::to_bits).into())),
            numbers: [self.shininess, self.alpha_cutoff, self.relief.depth()].map(f32::to_bits),
            modes: (self.material_type, self.color_material, self.culling, self.depth_test),
            switches: [
                self.lighting,
                self.wireframe,
                self.flat_shading,
                self.depth_write,
                self.fog,
                self.casts_shadows,
                self.relief == Relief::None,
            ],
        }
    }
}

impl Default for Material {
    fn default() -> Self {
        Self::lit()
    }
}

impl Finite for Material {
    fn is_all_finite(&self) -> bool {
        self.colors().iter().all(Color::is_all_finite)
            && self.matrices().iter().all(TextureMatrix::is_all_finite)
            && [self.shininess, self.alpha_cutoff, self.relief.depth()].iter().all(f32::is_all_finite)
    }
}

/// Every field of a material, hashable and owning nothing. It is valid while the material lives.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct MaterialKey {
    textures: [Option<u32>; 2],
    samplers: [Sampler; 2],
    colors: [[u32; 4]; 5],
    shader: Option<u32>,
    matrices: [[[u32; 2]; 3]; 2],
    numbers: [u32; 3],
    modes: (MaterialType, ColorMaterial, Culling, DepthTest),
    switches: [bool; 7],
}
