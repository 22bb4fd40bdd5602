//! Materials: the textures, colours and render state of a surface, in Irrlicht's model or a physically based one.

use std::rc::Rc;

use super::blend::BlendFunc;
use super::pbr::{MapKind, Pbr, TextureMap};
use super::sampler::{Filter, Sampler, Wrap};
use super::shader::Shader;
use super::texture::Texture;
use super::texture_layers::{Relief, TextureMatrix};
use crate::base::{Color, Finite, Handle};

/// How a material's textures are combined, and how the result is blended with what is behind it.
///
/// The blended types are drawn last, from far to near.
#[doc(alias = "E_MATERIAL_TYPE")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MaterialType {
    /// Opaque.
    #[default]
    Solid,
    /// Added to what is behind it, so that black is invisible. For fire and glows.
    #[doc(alias = "EMT_TRANSPARENT_ADD_COLOR")]
    Additive,
    /// Blends by the texture's alpha.
    #[doc(alias = "EMT_TRANSPARENT_ALPHA_CHANNEL")]
    Alpha,
    /// Opaque, with holes where alpha is one half or less. It suits leaves and fences, and needs no sorting.
    #[doc(alias = "EMT_TRANSPARENT_ALPHA_CHANNEL_REF")]
    AlphaTest,
    /// As `AlphaTest`, with holes where alpha is below the material's [`alpha_cutoff`](Material::alpha_cutoff).
    Mask,
    /// Blends by the alpha of the vertex colours.
    #[doc(alias = "EMT_TRANSPARENT_VERTEX_ALPHA")]
    VertexAlpha,
    /// Opaque, and multiplied by the second texture, which holds baked light.
    #[doc(alias = "EMT_LIGHTMAP", alias = "EMT_LIGHTMAP_M4", alias = "EMT_LIGHTMAP_LIGHTING")]
    Lightmap {
        /// A factor for the result: 1, 2 or 4 in most files.
        gain: u8,
        /// Whether the result is also multiplied by the lit colour or the vertex colour.
        shaded: bool,
    },
    /// Opaque: the sum of the two textures.
    #[doc(alias = "EMT_LIGHTMAP_ADD")]
    LightmapAdd,
    /// Opaque: the first texture where the vertices' alpha is 1, and the second where it is 0.
    #[doc(alias = "EMT_SOLID_2_LAYER")]
    TwoLayers,
    /// Opaque: the second texture lightens the first where it is above one half, and darkens it where it is below.
    #[doc(alias = "EMT_DETAIL_MAP")]
    DetailMap,
    /// Opaque: the texture is a sphere map, an image of a mirror ball, which the surface reflects.
    #[doc(alias = "EMT_SPHERE_MAP")]
    SphereMap,
    /// Opaque, and multiplied by the second texture as a sphere map.
    #[doc(alias = "EMT_REFLECTION_2_LAYER")]
    Reflection,
    /// As `Reflection`, but blended by the alpha of the vertex colours.
    #[doc(alias = "EMT_TRANSPARENT_REFLECTION_2_LAYER")]
    TransparentReflection,
    /// Blends by any function. The colour is not premultiplied, and alpha is the texture's times the vertices'.
    #[doc(alias = "EMT_ONETEXTURE_BLEND")]
    Blend(BlendFunc),
}

/// Which of a lit material's colours the vertex colour replaces, as with `glColorMaterial`.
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

/// Which side of a triangle is not drawn. Seen from the front, its vertices run clockwise.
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

/// How a fragment's depth must compare with the depth buffer for the fragment to be drawn.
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

/// The appearance of a surface. A material is a plain value: nodes keep their own copies, and equal ones are batched.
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
    /// How the textures are combined, and how the surface is blended.
    pub material_type: MaterialType,
    /// The first texture, which multiplies the colour. The material is one of the texture's owners.
    pub texture: Option<Handle<Texture>>,
    /// How the first texture is sampled.
    pub sampler: Sampler,
    /// The second texture, for the types that have two layers. If it is missing, white is used.
    pub second_texture: Option<Handle<Texture>>,
    /// How the second texture is sampled.
    pub second_sampler: Sampler,
    /// Transforms the coordinates of the first texture.
    pub texture_matrix: TextureMatrix,
    /// Transforms the coordinates of the second texture.
    pub second_texture_matrix: TextureMatrix,
    /// Whether the second texture is a normal map.
    pub relief: Relief,
    /// A custom shader, which replaces the engine's texturing, lighting and fog. The type still decides the blending.
    pub shader: Option<Handle<Shader>>,
    /// What makes the material physically based, or `None` for Irrlicht's model. Copies of the material share it until
    /// [`pbr_mut`](Self::pbr_mut) changes one.
    pub pbr: Option<Rc<Pbr>>,
    /// Whether the surface is drawn into shadow maps. A blended surface never is.
    pub casts_shadows: bool,
    /// Whether lights shade the surface. If not, the vertex colour is used as it is.
    pub lighting: bool,
    /// Multiplies the vertex colour, lit or not.
    pub color: Color,
    /// How much ambient light the surface reflects.
    pub ambient: Color,
    /// How much direct light the surface reflects. By default `color_material` replaces this with the vertex colour.
    pub diffuse: Color,
    /// The colour of specular highlights.
    pub specular: Color,
    /// The colour that the surface has with no light at all.
    pub emissive: Color,
    /// The specular exponent. 0 means no highlights, and from 1 to 128 they get tighter.
    pub shininess: f32,
    /// Which of `ambient`, `diffuse`, `specular` and `emissive` the vertex colour replaces.
    pub color_material: ColorMaterial,
    /// With [`MaterialType::Alpha`], texels with this alpha or less are discarded. With [`MaterialType::Mask`], those
    /// below it are.
    #[doc(alias = "MaterialTypeParam")]
    pub alpha_cutoff: f32,
    /// Whether only the triangles' edges are drawn.
    pub wireframe: bool,
    /// Whether each triangle is lit as a flat facet, whatever its normals.
    #[doc(alias = "GouraudShading")]
    pub flat_shading: bool,
    /// Which side of a triangle is not drawn.
    pub culling: Culling,
    /// The depth test, which decides what the surface may be drawn over.
    pub depth_test: DepthTest,
    /// Whether the surface writes depth, and so hides what is drawn behind it later. A blended surface never does.
    #[doc(alias = "ZWriteEnable")]
    pub depth_write: bool,
    /// Whether the scene's fog covers the surface.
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
            pbr: None,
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

    /// A white physically based material. `metallic` and `roughness` run from 0 to 1.
    pub fn pbr(metallic: f32, roughness: f32) -> Self {
        let mut material = Self::lit();
        let pbr = material.pbr_mut();
        pbr.metallic = metallic;
        pbr.roughness = roughness;
        material
    }

    /// The physically based values, for changing them. This makes the material physically based if it was not.
    pub fn pbr_mut(&mut self) -> &mut Pbr {
        Rc::make_mut(self.pbr.get_or_insert_default())
    }

    /// Returns the material with this texture, which it grabs.
    #[must_use]
    pub fn with_texture(self, texture: &Handle<Texture>) -> Self {
        Self { texture: Some(texture.grab()), ..self }
    }

    /// Returns the material with this second texture, which it grabs.
    #[must_use]
    pub fn with_second_texture(self, texture: &Handle<Texture>) -> Self {
        Self { second_texture: Some(texture.grab()), ..self }
    }

    /// Returns the material with a normal map. That of a physically based material is its [`MapKind::Normal`], and that
    /// of any other is its second texture.
    #[must_use]
    pub fn with_normal_map(self, normals: &Handle<Texture>) -> Self {
        if self.pbr.is_some() {
            return self.with_map(MapKind::Normal, normals);
        }
        Self { relief: Relief::NormalMap, ..self.with_second_texture(normals) }
    }

    /// Returns the material, made physically based, with this map. `map` is a [`TextureMap`], or just a texture.
    ///
    /// A map multiplies the value of the same name, so that value must not be 0 or black.
    #[must_use]
    pub fn with_map(self, kind: MapKind, map: impl Into<TextureMap>) -> Self {
        self.with_pbr(|pbr| pbr.set_map(kind, map.into()))
    }

    /// Returns the material, made physically based, after `edit` has changed its values.
    #[must_use]
    pub fn with_pbr(mut self, edit: impl FnOnce(&mut Pbr)) -> Self {
        edit(self.pbr_mut());
        self
    }

    /// Returns the material with this matrix for both textures, and for each map that it has so far.
    #[must_use]
    pub fn with_texture_matrix(mut self, matrix: TextureMatrix) -> Self {
        self.edit_maps(|map| map.matrix = matrix);
        Self { texture_matrix: matrix, second_texture_matrix: matrix, ..self }
    }

    /// Returns the material with this custom shader, which it grabs.
    #[must_use]
    pub fn with_shader(self, shader: &Handle<Shader>) -> Self {
        Self { shader: Some(shader.grab()), ..self }
    }

    /// Returns the material with this colour, under ambient and direct light alike.
    #[must_use]
    pub fn with_color(self, color: Color) -> Self {
        Self { color, color_material: ColorMaterial::DiffuseAndAmbient, ..self }
    }

    /// Returns the material with this type.
    #[must_use]
    pub fn with_type(self, material_type: MaterialType) -> Self {
        Self { material_type, ..self }
    }

    /// Returns the material with this specular colour and exponent.
    #[must_use]
    pub fn with_specular(self, specular: Color, shininess: f32) -> Self {
        Self { specular, shininess, ..self }
    }

    /// Returns the material with this emissive colour, which shows whatever light falls on the surface.
    #[must_use]
    pub fn with_emissive(self, emissive: Color) -> Self {
        Self { emissive, ..self }
    }

    /// Returns the material with shadow casting on or off.
    #[must_use]
    pub fn with_casts_shadows(self, casts_shadows: bool) -> Self {
        Self { casts_shadows, ..self }
    }

    /// Returns the material with this filter for its first texture, and for each map that it has so far.
    #[must_use]
    pub fn with_filter(mut self, filter: Filter) -> Self {
        self.edit_maps(|map| map.sampler.filter = filter);
        Self { sampler: Sampler { filter, ..self.sampler }, ..self }
    }

    /// Returns the material with this wrapping in both directions, for its first texture and each map that it has so far.
    #[must_use]
    pub fn with_wrap(mut self, wrap: Wrap) -> Self {
        self.edit_maps(|map| map.sampler = Sampler { wrap_u: wrap, wrap_v: wrap, ..map.sampler });
        Self { sampler: Sampler { wrap_u: wrap, wrap_v: wrap, ..self.sampler }, ..self }
    }

    /// Returns the material with this side of each triangle culled.
    #[must_use]
    pub fn with_culling(self, culling: Culling) -> Self {
        Self { culling, ..self }
    }

    /// Returns the material with the scene's fog on or off.
    #[must_use]
    pub fn with_fog(self, fog: bool) -> Self {
        Self { fog, ..self }
    }

    /// Every texture of the material: the first, the second, and the maps.
    pub fn textures(&self) -> impl Iterator<Item = &Handle<Texture>> {
        let maps = self.pbr.iter().flat_map(|pbr| pbr.maps()).map(|(_, map)| &map.texture);
        self.texture.iter().chain(&self.second_texture).chain(maps)
    }

    fn edit_maps(&mut self, edit: impl Fn(&mut TextureMap)) {
        if let Some(pbr) = &mut self.pbr {
            for map in Rc::make_mut(pbr).maps_mut() {
                edit(map);
            }
        }
    }

    /// Whether the engine's shader shows what is behind the surface through it, as through glass.
    #[inline]
    pub(crate) fn is_transmissive(&self) -> bool {
        self.pbr.as_ref().is_some_and(|pbr| pbr.transmits()) && self.lighting && self.shader.is_none()
    }

    /// Whether every part of the surface transmits most of the light, and so casts no shadow.
    pub(crate) fn is_clear_all_over(&self) -> bool {
        self.is_transmissive() && self.pbr.as_ref().is_some_and(|pbr| pbr.least_transmission() > 0.5)
    }

    /// Whether alpha cuts holes in the surface, and so in its shadow.
    pub(crate) fn cuts_by_alpha(&self) -> bool {
        matches!(self.material_type, MaterialType::Mask | MaterialType::AlphaTest)
    }

    /// Whether the type blends. An instance whose opacity is below 1 is blended whatever this says.
    pub(crate) fn is_blended(&self) -> bool {
        use MaterialType::{Additive, Alpha, Blend, TransparentReflection, VertexAlpha};
        matches!(self.material_type, Additive | Alpha | VertexAlpha | TransparentReflection | Blend(_))
    }

    /// A hashable value that is equal for equal materials. It is valid while this material lives.
    ///
    /// The physically based values vary in size. Their part of the key is appended to `pbr_words`, so that the caller
    /// can reuse the memory.
    #[deny(unused_variables)]
    pub(crate) fn key(&self, pbr_words: &mut Vec<u32>) -> MaterialKey {
        // Every field is named, with no `..`: a new one does not compile until it is part of the key.
        let Self {
            material_type,
            ref texture,
            sampler,
            ref second_texture,
            second_sampler,
            texture_matrix,
            second_texture_matrix,
            relief,
            ref shader,
            ref pbr,
            casts_shadows,
            lighting,
            color,
            ambient,
            diffuse,
            specular,
            emissive,
            shininess,
            color_material,
            alpha_cutoff,
            wireframe,
            flat_shading,
            culling,
            depth_test,
            depth_write,
            fog,
        } = *self;
        if let Some(pbr) = pbr {
            pbr.append_key(pbr_words);
        }
        let texture_key = |texture: &Handle<Texture>| texture.registry_entry().index();
        let matrix_key = |matrix: TextureMatrix| matrix.columns().map(|column| column.map(f32::to_bits).into());
        MaterialKey {
            material_type,
            textures: [texture.as_ref().map(texture_key), second_texture.as_ref().map(texture_key)],
            samplers: [sampler, second_sampler],
            texture_matrices: [texture_matrix, second_texture_matrix].map(matrix_key),
            shader: shader.as_ref().map(|shader| shader.registry_entry().index()),
            has_pbr: pbr.is_some(),
            colors: [color, ambient, diffuse, specular, emissive].map(|color| color.to_array().map(f32::to_bits)),
            scalars: [shininess, alpha_cutoff, relief.depth()].map(f32::to_bits),
            color_material,
            culling,
            depth_test,
            flags: [casts_shadows, lighting, wireframe, flat_shading, depth_write, fog, relief == Relief::None],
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
        let Self {
            material_type: _,
            texture: _,
            sampler: _,
            second_texture: _,
            second_sampler: _,
            texture_matrix,
            second_texture_matrix,
            relief,
            shader: _,
            ref pbr,
            casts_shadows: _,
            lighting: _,
            color,
            ambient,
            diffuse,
            specular,
            emissive,
            shininess,
            color_material: _,
            alpha_cutoff,
            wireframe: _,
            flat_shading: _,
            culling: _,
            depth_test: _,
            depth_write: _,
            fog: _,
        } = *self;
        [color, ambient, diffuse, specular, emissive].iter().all(Color::is_all_finite)
            && [texture_matrix, second_texture_matrix].iter().all(TextureMatrix::is_all_finite)
            && [shininess, alpha_cutoff, relief.depth()].iter().all(f32::is_all_finite)
            && pbr.as_deref().is_none_or(Pbr::is_all_finite)
    }
}

/// Every field of a material, hashable and owning nothing. Floats are held as bits, and handles as registry indices.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct MaterialKey {
    material_type: MaterialType,
    textures: [Option<u32>; 2],
    samplers: [Sampler; 2],
    texture_matrices: [[[u32; 2]; 3]; 2],
    shader: Option<u32>,
    has_pbr: bool,
    colors: [[u32; 4]; 5],
    scalars: [u32; 3],
    color_material: ColorMaterial,
    culling: Culling,
    depth_test: DepthTest,
    flags: [bool; 7],
}
