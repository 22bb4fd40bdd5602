//! The features that `mesh.vert` and `mesh.frag` are compiled for, and which of them a batch needs.

use crate::graphics::{ColorMaterial, Material, MaterialType, Relief, TextureMatrix};
use crate::render::batch::{Batch, PassContext, PassTarget};
use crate::render::chunks::color::ColorVariant;
use crate::render::chunks::defines;
use crate::render::chunks::fog::FogVariant;
use crate::render::chunks::lights::LightsVariant;

/// Where `model_transform.glsl` finds an instance's transform and tint.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum InstanceSource {
    #[default]
    Uniforms,
    /// An instance buffer holds them.
    Attributes,
    /// An instance buffer holds slots of the instance cache.
    Texture,
    /// An instance buffer holds quads that face the camera. The tint is a uniform.
    Quads,
}

impl InstanceSource {
    pub(super) fn defines(self) -> [(&'static str, u8); 3] {
        let names = [
            ("INSTANCE_ATTRIBUTES", Self::Attributes),
            ("INSTANCE_TEXTURE", Self::Texture),
            ("INSTANCE_QUADS", Self::Quads),
        ];
        names.map(|(name, source)| (name, u8::from(self == source)))
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct MeshVariant {
    pub(crate) material_type: MaterialType,
    pub(crate) instances: InstanceSource,
    /// How many joints the vertex shader reads for each vertex, up to 4. With 0 it does not skin.
    pub(crate) joints_per_vertex: u8,
    /// Whether any instance has a tint other than white.
    pub(crate) tinted: bool,
    pub(crate) textured: bool,
    pub(crate) second_textured: bool,
    pub(crate) second_uv: bool,
    pub(crate) texture_matrices: bool,
    /// Whether the first texture's colours must be divided by its alpha.
    pub(crate) premultiplied: bool,
    pub(crate) vertex_colors: bool,
    pub(crate) lighting: Option<LightingVariant>,
    pub(crate) fog: FogVariant,
    pub(crate) color: ColorVariant,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct LightingVariant {
    lights: LightsVariant,
    normal_map: bool,
    parallax: bool,
    specular: bool,
    flat_shading: bool,
    color_material: ColorMaterial,
}

impl MeshVariant {
    /// The variant for a batch's material and geometry. The caller sets `instances`, `joints_per_vertex`, `tinted`
    /// and `color`.
    pub(crate) fn new(context: &PassContext<'_>, batch: &Batch<'_>) -> Self {
        let material = batch.material;
        if let PassTarget::ShadowMap { .. } = context.target {
            return Self::for_shadow_map(batch);
        }
        let uses_texture_alpha = matches!(
            material.material_type,
            MaterialType::Alpha | MaterialType::AlphaTest | MaterialType::Mask | MaterialType::Blend(_)
        );
        Self {
            material_type: material.material_type,
            instances: InstanceSource::Uniforms,
            joints_per_vertex: 0,
            tinted: false,
            textured: material.texture.is_some(),
            second_textured: material.second_texture.is_some(),
            second_uv: batch.geometry.has_second_uv,
            texture_matrices: material.texture_matrix != TextureMatrix::IDENTITY
                || material.second_texture_matrix != TextureMatrix::IDENTITY,
            premultiplied: material.texture.as_ref().is_some_and(|texture| {
                // A glow in a render target has colour but no alpha, which division would turn to full brightness.
                texture.is_premultiplied() && (uses_texture_alpha || !texture.is_render_target())
            }),
            vertex_colors: batch.uniform_color().is_none(),
            lighting: if material.lighting { Some(LightingVariant::new(context, material)) } else { None },
            fog: FogVariant::new(context, material),
            color: ColorVariant::default(),
        }
    }

    /// A shadow map needs only depth, and the holes that alpha cuts.
    fn for_shadow_map(batch: &Batch<'_>) -> Self {
        let material_type = batch.material.material_type;
        let textured = batch.material.texture.is_some();
        let cut_out = Self { material_type, textured, texture_matrices: true, ..Self::default() };
        match material_type {
            MaterialType::AlphaTest if textured => cut_out,
            MaterialType::Mask => Self { vertex_colors: batch.uniform_color().is_none(), ..cut_out },
            _ => Self::default(),
        }
    }

    /// The `#define`s that the shaders test. Each is 0, 1 or a count.
    pub(super) fn preamble(self) -> String {
        let Self {
            material_type,
            instances,
            joints_per_vertex,
            tinted,
            textured,
            second_textured,
            second_uv,
            texture_matrices,
            premultiplied,
            vertex_colors,
            lighting,
            fog,
            color,
        } = self;
        let LightingVariant { lights, normal_map, parallax, specular, flat_shading, color_material } =
            lighting.unwrap_or_default();
        let (lightmap_gain, is_shaded) = match material_type {
            MaterialType::Lightmap { gain, shaded } => (gain, shaded),
            other => (0, other != MaterialType::LightmapAdd),
        };
        let reflection = matches!(material_type, MaterialType::Reflection | MaterialType::TransparentReflection);
        let uses_sphere_map = reflection || material_type == MaterialType::SphereMap;
        let needs_position =
            fog.is_on() || specular || flat_shading || uses_sphere_map || normal_map || lights.needs_position();
        let flags = [
            ("TWO_LAYERS", material_type == MaterialType::TwoLayers),
            ("DETAIL_MAP", material_type == MaterialType::DetailMap),
            ("SPHERE_MAP", material_type == MaterialType::SphereMap),
            ("REFLECTION", reflection),
            ("LIGHTMAP", matches!(material_type, MaterialType::Lightmap { .. })),
            ("LIGHTMAP_ADD", material_type == MaterialType::LightmapAdd),
            ("SHADED", is_shaded),
            ("ADDITIVE", material_type == MaterialType::Additive),
            ("TEXTURE_ALPHA", material_type == MaterialType::Alpha),
            ("ALPHA_TEST", material_type == MaterialType::AlphaTest),
            ("ALPHA_MASK", material_type == MaterialType::Mask),
            ("VERTEX_ALPHA", matches!(material_type, MaterialType::VertexAlpha | MaterialType::TransparentReflection)),
            ("CUSTOM_BLEND", matches!(material_type, MaterialType::Blend(_))),
            ("TINTED", tinted),
            ("TEXTURED", textured),
            ("SECOND_TEXTURED", second_textured),
            ("SECOND_UV", second_uv),
            ("TEXTURE_MATRICES", texture_matrices),
            ("PREMULTIPLIED", premultiplied),
            ("VERTEX_COLORS", vertex_colors),
            ("LIT", lighting.is_some()),
            ("NORMAL_MAP", normal_map),
            ("PARALLAX", parallax),
            ("SPECULAR", specular),
            ("FLAT_SHADING", flat_shading),
            ("VERTEX_IS_DIFFUSE", matches!(color_material, ColorMaterial::Diffuse | ColorMaterial::DiffuseAndAmbient)),
            ("VERTEX_IS_AMBIENT", matches!(color_material, ColorMaterial::Ambient | ColorMaterial::DiffuseAndAmbient)),
            ("VERTEX_IS_EMISSIVE", color_material == ColorMaterial::Emissive),
            ("VERTEX_IS_SPECULAR", color_material == ColorMaterial::Specular),
            ("NEEDS_NORMAL", uses_sphere_map || lights.has_lights()),
            ("NEEDS_POSITION", needs_position),
        ];
        let counts = [("JOINTS_PER_VERTEX", joints_per_vertex), ("LIGHTMAP_GAIN", lightmap_gain)];
        let own = defines(
            flags.into_iter().map(|(name, is_on)| (name, u8::from(is_on))).chain(counts).chain(instances.defines()),
        );
        own + &lights.defines() + &fog.defines() + &color.defines()
    }
}

impl LightingVariant {
    fn new(context: &PassContext<'_>, material: &Material) -> Self {
        let lights = LightsVariant::new(context);
        // A white placeholder would tilt every normal.
        let has_map = material.second_texture.as_ref().is_some_and(|texture| !texture.is_placeholder.get());
        let can_map_normals = has_map && lights.has_lights();
        Self {
            lights,
            normal_map: can_map_normals && material.relief != Relief::None,
            parallax: can_map_normals && material.relief.depth() != 0.0,
            specular: material.shininess > 0.0,
            flat_shading: material.flat_shading,
            color_material: material.color_material,
        }
    }
}
