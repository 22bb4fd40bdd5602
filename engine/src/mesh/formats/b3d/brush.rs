//! B3D brushes, which are the format's materials, and the texture layers that they stack.

use crate::base::{Color, Result, vec2};
use crate::io::Reader;
use crate::mesh::MaterialData;
use crate::mesh::formats::Omissions;
use crate::mesh::formats::binary::{read_f32_or_zero, read_uv};
use crate::mesh::formats::derived_images::{DerivedImages, OpacityChannel, TEXTURE_AND_VERTEX_ALPHA};
use crate::video::{BlendFactor, BlendFunc, ColorMaterial, Culling, MaterialType, Sampler, TextureMatrix, Wrap};

/// An entry of the `TEXS` chunk: a texture's path, flags, blend mode and UV transform.
pub(super) struct Layer {
    pub(super) path: String,
    flags: i32,
    blend: i32,
    matrix: TextureMatrix,
}

impl Layer {
    // The bits of `flags`.
    const ALPHA: i32 = 2;
    const MASKED: i32 = 4;
    const CLAMP_U: i32 = 16;
    const CLAMP_V: i32 = 32;
    const SPHERE_MAP: i32 = 64;
    const CUBE_MAP: i32 = 128;
    const SECOND_UVS: i32 = 1 << 16;

    // The values of `blend`.
    const BLEND_MULTIPLY: i32 = 2;
    const BLEND_ADD: i32 = 3;
    const BLEND_MULTIPLY_2X: i32 = 5;

    /// Reads the fields that follow the texture's `path`.
    pub(super) fn read(path: String, data: &mut Reader<'_>) -> Result<Self> {
        let flags = data.i32()?;
        let blend = data.i32()?;
        let offset = read_uv(data)?;
        // Some exporters write 0 for a scale that they do not use.
        let scale = read_uv(data)?.map(|scale| if scale == 0.0 { 1.0 } else { scale });
        let (sin, cos) = read_f32_or_zero(data)?.sin_cos();
        let columns = [vec2(cos * scale.x, 0.0 - sin * scale.y), vec2(sin * scale.x, cos * scale.y), offset];
        Ok(Self { path, flags, blend, matrix: TextureMatrix::from_columns(columns) })
    }

    fn has(&self, flag: i32) -> bool {
        self.flags & flag != 0
    }

    fn sampler(&self) -> Sampler {
        let wrap = |flag| if self.has(flag) { Wrap::Clamp } else { Wrap::Repeat };
        Sampler { wrap_u: wrap(Self::CLAMP_U), wrap_v: wrap(Self::CLAMP_V), ..Sampler::default() }
    }
}

/// An entry of the `BRUS` chunk.
pub(super) struct Brush {
    pub(super) name: String,
    pub(super) color: Color,
    /// From 0 to 1.
    pub(super) shine: f32,
    pub(super) blend: i32,
    pub(super) effects: i32,
    /// Indices into the model's textures, from the bottom layer up.
    pub(super) layers: Vec<usize>,
}

impl Brush {
    // The bits of `effects`.
    const FULL_BRIGHT: i32 = 1;
    const FLAT: i32 = 4;
    const TWO_SIDED: i32 = 16;
    const VERTEX_ALPHA: i32 = 32;

    // The values of `blend`.
    const BLEND_MULTIPLY: i32 = 2;
    const BLEND_ADD: i32 = 3;

    fn has(&self, effect: i32) -> bool {
        self.effects & effect != 0
    }

    /// The closest engine material. It keeps at most two texture layers.
    pub(super) fn material(
        &self,
        textures: &[Layer],
        derived: &mut DerivedImages<'_>,
        omissions: &Omissions,
    ) -> MaterialData {
        let layers: Vec<&Layer> =
            self.layers.iter().map(|&index| &textures[index]).filter(|layer| !layer.path.is_empty()).collect();
        let mut first = layers.first().copied();
        let mut second = layers.get(1).copied();
        // The upper layer's blend mode says how the two combine, even where level editors put the lightmap at the
        // bottom and the layers have to be swapped.
        let second_blend = second.map(|layer| layer.blend);
        if first.zip(second).is_some_and(|(a, b)| a.has(Layer::SECOND_UVS) && !b.has(Layer::SECOND_UVS)) {
            std::mem::swap(&mut first, &mut second);
        }
        let has_lightmap = second.is_some_and(|layer| layer.has(Layer::SECOND_UVS));
        let transparent_type = self.transparent_type(first);
        let opaque_type = match second_blend {
            None if first.is_some_and(|layer| layer.has(Layer::SPHERE_MAP)) => MaterialType::SphereMap,
            None => MaterialType::Solid,
            Some(_) if second.is_some_and(|layer| layer.has(Layer::SPHERE_MAP)) => MaterialType::Reflection,
            Some(Layer::BLEND_ADD) => MaterialType::LightmapAdd,
            Some(blend) => {
                MaterialType::Lightmap { gain: 1 + u8::from(blend == Layer::BLEND_MULTIPLY_2X), shaded: !has_lightmap }
            }
        };
        let mut material = MaterialData {
            name: Some(self.name.clone()),
            texture: first.map(|layer| layer.path.clone()),
            second_texture: second.map(|layer| layer.path.clone()),
            sampler: first.map(Layer::sampler).unwrap_or_default(),
            second_sampler: second.map(Layer::sampler).unwrap_or_default(),
            texture_matrix: first.map(|layer| layer.matrix).unwrap_or_default(),
            second_texture_matrix: second.map(|layer| layer.matrix).unwrap_or_default(),
            material_type: transparent_type.unwrap_or(opaque_type),
            lighting: !self.has(Self::FULL_BRIGHT) && !has_lightmap,
            ambient: self.color,
            diffuse: self.color,
            specular: Color::gray(self.shine),
            shininess: self.shine * 128.0,
            color_material: ColorMaterial::DiffuseAndAmbient,
            flat_shading: self.has(Self::FLAT),
            culling: if self.has(Self::TWO_SIDED) { Culling::None } else { Culling::Back },
            ..MaterialData::default()
        };
        // If the image has no alpha, Blitz3D uses its luminance as alpha, or for a masked texture makes black
        // transparent.
        if let Some(layer) = first.filter(|layer| layer.has(Layer::ALPHA | Layer::MASKED)) {
            let channel =
                if layer.has(Layer::ALPHA) { OpacityChannel::Automatic } else { OpacityChannel::BlackColorKey };
            derived.apply_opacity(&mut material, &layer.path, channel);
        }
        report_unsupported(&layers, material.material_type, omissions);
        material
    }

    /// The material type of a transparent brush whose bottom layer is `first`. `None` for an opaque brush.
    fn transparent_type(&self, first: Option<&Layer>) -> Option<MaterialType> {
        let texture_has = |flag| first.is_some_and(|layer| layer.has(flag));
        let has_vertex_alpha = self.color.a < 1.0 || self.has(Self::VERTEX_ALPHA);
        Some(match self.blend {
            Self::BLEND_ADD => MaterialType::Additive,
            Self::BLEND_MULTIPLY => {
                MaterialType::Blend(BlendFunc::new(BlendFactor::DestinationColor, BlendFactor::Zero))
            }
            _ if has_vertex_alpha && texture_has(Layer::ALPHA | Layer::MASKED) => TEXTURE_AND_VERTEX_ALPHA,
            _ if has_vertex_alpha => MaterialType::VertexAlpha,
            _ if texture_has(Layer::ALPHA) => MaterialType::Alpha,
            _ if texture_has(Layer::MASKED) => MaterialType::AlphaTest,
            _ => return None,
        })
    }
}

/// Reports the features of `layers` that a material of `material_type` does not draw.
fn report_unsupported(layers: &[&Layer], material_type: MaterialType, omissions: &Omissions) {
    let has = |flag| layers.iter().any(|layer| layer.has(flag));
    let draws_two_layers =
        matches!(material_type, MaterialType::Lightmap { .. } | MaterialType::LightmapAdd | MaterialType::Reflection);
    if layers.len() > if draws_two_layers { 2 } else { 1 } {
        omissions.add("the textures of a brush after its second, or after its first if it is transparent");
    }
    if draws_two_layers {
        let is_supported = match layers[1].blend {
            Layer::BLEND_MULTIPLY => true,
            Layer::BLEND_ADD | Layer::BLEND_MULTIPLY_2X => material_type != MaterialType::Reflection,
            _ => false,
        };
        if !is_supported {
            omissions.add("the blend mode of a second texture, which is multiplied instead");
        }
    }
    if has(Layer::SPHERE_MAP) && !matches!(material_type, MaterialType::SphereMap | MaterialType::Reflection) {
        omissions.add("the sphere mapping of transparent or layered brushes");
    }
    if has(Layer::CUBE_MAP) {
        omissions.add("cube mapping");
    }
}
