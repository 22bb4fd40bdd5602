//! The materials of a B3D model.

use crate::base::Color;
use crate::mesh::MaterialData;
use crate::video::{ColorMaterial, Culling, MaterialType, Sampler, Wrap};

/// A texture, and how it is laid over those before it.
pub(super) struct Layer {
    pub(super) path: String,
    pub(super) flags: i32,
    pub(super) blend: i32,
}

impl Layer {
    const ALPHA: i32 = 2;
    const MASKED: i32 = 4;
    const CLAMP_U: i32 = 16;
    const CLAMP_V: i32 = 32;
    const SECOND_UVS: i32 = 1 << 16;

    fn has(&self, flag: i32) -> bool {
        self.flags & flag != 0
    }

    fn sampler(&self) -> Sampler {
        let wrap = |flag| if self.has(flag) { Wrap::Clamp } else { Wrap::Repeat };
        Sampler { wrap_u: wrap(Self::CLAMP_U), wrap_v: wrap(Self::CLAMP_V), ..Sampler::default() }
    }
}

pub(super) struct Brush {
    pub(super) color: Color,
    pub(super) shine: f32,
    pub(super) blend: i32,
    pub(super) effects: i32,
}

impl Brush {
    const FULL_BRIGHT: i32 = 1;
    const FLAT: i32 = 4;
    const TWO_SIDED: i32 = 16;
    const VERTEX_ALPHA: i32 = 32;
    const BLEND_ADD: i32 = 3;
    const BLEND_DOUBLE: i32 = 5;

    pub(super) fn material<'a>(&self, mut layers: impl Iterator<Item = &'a Layer>) -> MaterialData {
        let has = |effect: i32| self.effects & effect != 0;
        let (mut first, mut second) = (layers.next(), layers.next());
        // The later layer says how the two are combined, but level editors often put the lightmap first.
        let combination = second.map(|layer| layer.blend);
        if first.zip(second).is_some_and(|(a, b)| a.has(Layer::SECOND_UVS) && !b.has(Layer::SECOND_UVS)) {
            (first, second) = (second, first);
        }
        let is_baked = second.is_some_and(|layer| layer.has(Layer::SECOND_UVS));
        let material_type = match combination {
            _ if self.blend == Self::BLEND_ADD => MaterialType::Additive,
            _ if first.is_some_and(|layer| layer.has(Layer::ALPHA)) => MaterialType::Alpha,
            _ if self.color.a < 1.0 || has(Self::VERTEX_ALPHA) => MaterialType::VertexAlpha,
            _ if first.is_some_and(|layer| layer.has(Layer::MASKED)) => MaterialType::AlphaTest,
            Some(Self::BLEND_ADD) => MaterialType::LightmapAdd,
            Some(blend) => {
                MaterialType::Lightmap { gain: 1 + u8::from(blend == Self::BLEND_DOUBLE), shaded: !is_baked }
            }
            None => MaterialType::Solid,
        };
        MaterialData {
            texture: first.map(|layer| layer.path.clone()),
            second_texture: second.map(|layer| layer.path.clone()),
            sampler: first.map(Layer::sampler).unwrap_or_default(),
            second_sampler: second.map(Layer::sampler).unwrap_or_default(),
            material_type,
            lighting: !has(Self::FULL_BRIGHT) && !is_baked,
            ambient: self.color,
            diffuse: self.color,
            specular: Color::gray(self.shine),
            shininess: self.shine * 128.0,
            color_material: ColorMaterial::DiffuseAndAmbient,
            flat_shading: has(Self::FLAT),
            culling: if has(Self::TWO_SIDED) { Culling::None } else { Culling::Back },
            ..MaterialData::default()
        }
    }
}
