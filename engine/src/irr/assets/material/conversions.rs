//! Irrlicht's names and numbers for the settings of a material, in both directions.

use crate::base::{Handle, vec2};
use crate::irr::format::values::{FromAttribute, ToAttribute, format_numbers};
use crate::mesh::Mesh;
use crate::video::{
    BlendFactor, BlendFunc, ColorMaterial, DepthTest, MaterialType, Relief, Texture, TextureMatrix, Wrap,
};

/// The parallax mapping that Irrlicht uses when `Param1` is 0.
pub(crate) const DEFAULT_PARALLAX: Relief = Relief::Parallax { depth: 0.02 };

/// Replaces a blend function that a file has lost to rounding. It is the one that Irrlicht's volume lights use.
pub(crate) const FALLBACK_BLEND: BlendFunc = BlendFunc::new(BlendFactor::SourceColor, BlendFactor::One);

pub(crate) const TYPES: [(&str, MaterialType); 18] = [
    ("solid", MaterialType::Solid),
    ("trans_add", MaterialType::Additive),
    ("trans_alphach", MaterialType::Alpha),
    ("trans_alphach_ref", MaterialType::AlphaTest),
    ("trans_vertex_alpha", MaterialType::VertexAlpha),
    ("lightmap", MaterialType::Lightmap { gain: 1, shaded: false }),
    ("lightmap_m2", MaterialType::Lightmap { gain: 2, shaded: false }),
    ("lightmap_m4", MaterialType::Lightmap { gain: 4, shaded: false }),
    ("lightmap_light", MaterialType::Lightmap { gain: 1, shaded: true }),
    ("lightmap_light_m2", MaterialType::Lightmap { gain: 2, shaded: true }),
    ("lightmap_light_m4", MaterialType::Lightmap { gain: 4, shaded: true }),
    ("lightmap_add", MaterialType::LightmapAdd),
    ("solid_2layer", MaterialType::TwoLayers),
    ("detail_map", MaterialType::DetailMap),
    ("sphere_map", MaterialType::SphereMap),
    ("reflection_2layer", MaterialType::Reflection),
    ("trans_reflection_2layer", MaterialType::TransparentReflection),
    ("onetexture_blend", MaterialType::Blend(FALLBACK_BLEND)),
];

pub(crate) const RELIEF_TYPES: [(&str, (MaterialType, Relief)); 6] = [
    ("normalmap_solid", (MaterialType::Solid, Relief::NormalMap)),
    ("normalmap_trans_add", (MaterialType::Additive, Relief::NormalMap)),
    ("normalmap_trans_vertexalpha", (MaterialType::VertexAlpha, Relief::NormalMap)),
    ("parallaxmap_solid", (MaterialType::Solid, DEFAULT_PARALLAX)),
    ("parallaxmap_trans_add", (MaterialType::Additive, DEFAULT_PARALLAX)),
    ("parallaxmap_trans_vertexalpha", (MaterialType::VertexAlpha, DEFAULT_PARALLAX)),
];

pub(crate) fn material_type_name(material_type: MaterialType) -> String {
    match material_type {
        MaterialType::Lightmap { gain, shaded } => {
            let suffix = ["", "", "_m2", "_m4"][usize::from(gain.min(3))];
            return ["lightmap", if shaded { "_light" } else { "" }, suffix].concat();
        }
        MaterialType::Solid => "solid",
        MaterialType::Additive => "trans_add",
        MaterialType::Alpha => "trans_alphach",
        MaterialType::AlphaTest | MaterialType::Mask => "trans_alphach_ref",
        MaterialType::VertexAlpha => "trans_vertex_alpha",
        MaterialType::LightmapAdd => "lightmap_add",
        MaterialType::TwoLayers => "solid_2layer",
        MaterialType::DetailMap => "detail_map",
        MaterialType::SphereMap => "sphere_map",
        MaterialType::Reflection => "reflection_2layer",
        MaterialType::TransparentReflection => "trans_reflection_2layer",
        MaterialType::Blend(_) => "onetexture_blend",
    }
    .to_owned()
}

/// The names of Irrlicht's `E_TEXTURE_CLAMP`.
pub(crate) const WRAPS: [(&str, Wrap); 8] = [
    ("texture_clamp_repeat", Wrap::Repeat),
    ("texture_clamp_clamp_to_edge", Wrap::Clamp),
    ("texture_clamp_clamp", Wrap::Clamp),
    ("texture_clamp_clamp_to_border", Wrap::ClampToBorder),
    ("texture_clamp_mirror", Wrap::Mirror),
    ("texture_clamp_mirror_clamp_to_edge", Wrap::MirrorClamp),
    ("texture_clamp_mirror_clamp", Wrap::MirrorClamp),
    ("texture_clamp_mirror_clamp_to_border", Wrap::MirrorClamp),
];

/// Irrlicht's `E_COMPARISON_FUNC`.
pub(crate) fn depth_test_to_number(test: DepthTest) -> i32 {
    match test {
        DepthTest::Off => 0,
        DepthTest::LessEqual => 1,
        DepthTest::Equal => 2,
        DepthTest::Less => 3,
        DepthTest::NotEqual => 4,
        DepthTest::GreaterEqual => 5,
        DepthTest::Greater => 6,
        DepthTest::Always => 7,
    }
}

pub(crate) fn depth_test_from_number(number: i32) -> DepthTest {
    use DepthTest::{Always, Equal, Greater, GreaterEqual, Less, LessEqual, NotEqual, Off};
    nth(&[Off, LessEqual, Equal, Less, NotEqual, GreaterEqual, Greater, Always], number)
}

/// Irrlicht's `E_COLOR_MATERIAL`.
pub(crate) fn color_material_to_number(color_material: ColorMaterial) -> i32 {
    match color_material {
        ColorMaterial::None => 0,
        ColorMaterial::Diffuse => 1,
        ColorMaterial::Ambient => 2,
        ColorMaterial::Emissive => 3,
        ColorMaterial::Specular => 4,
        ColorMaterial::DiffuseAndAmbient => 5,
    }
}

pub(crate) fn color_material_from_number(number: i32) -> ColorMaterial {
    use ColorMaterial::{Ambient, Diffuse, DiffuseAndAmbient, Emissive, None, Specular};
    nth(&[None, Diffuse, Ambient, Emissive, Specular, DiffuseAndAmbient], number)
}

/// The choice at index `number`, or the default if there is none.
fn nth<T: Copy + Default>(choices: &[T], number: i32) -> T {
    usize::try_from(number).ok().and_then(|index| choices.get(index)).copied().unwrap_or_default()
}

/// In the order of Irrlicht's `E_BLEND_FACTOR`.
const BLEND_FACTORS: [BlendFactor; 11] = [
    BlendFactor::Zero,
    BlendFactor::One,
    BlendFactor::DestinationColor,
    BlendFactor::OneMinusDestinationColor,
    BlendFactor::SourceColor,
    BlendFactor::OneMinusSourceColor,
    BlendFactor::SourceAlpha,
    BlendFactor::OneMinusSourceAlpha,
    BlendFactor::DestinationAlpha,
    BlendFactor::OneMinusDestinationAlpha,
    BlendFactor::SourceAlphaSaturate,
];

/// A blend function as Irrlicht's `pack_textureBlendFunc` stores it: in the bit pattern of a float, which is therefore
/// subnormal.
#[derive(PartialEq)]
pub(crate) struct PackedBlend(pub(crate) BlendFunc);

impl ToAttribute for PackedBlend {
    const KIND: &'static str = "float";

    fn to_text(&self) -> String {
        const BOTH_ALPHA_SOURCES_MODULATE_1X: u32 = 0x3100;
        let number = |factor| match factor {
            BlendFactor::Zero => 0,
            BlendFactor::One => 1,
            BlendFactor::DestinationColor => 2,
            BlendFactor::OneMinusDestinationColor => 3,
            BlendFactor::SourceColor => 4,
            BlendFactor::OneMinusSourceColor => 5,
            BlendFactor::SourceAlpha => 6,
            BlendFactor::OneMinusSourceAlpha => 7,
            BlendFactor::DestinationAlpha => 8,
            BlendFactor::OneMinusDestinationAlpha => 9,
            BlendFactor::SourceAlphaSaturate => 10,
        };
        let packed =
            f32::from_bits(BOTH_ALPHA_SOURCES_MODULATE_1X | number(self.0.source) << 4 | number(self.0.destination));
        // Use the exponent -36. With a lower one, Irrlicht's power of ten would be too imprecise to give every bit
        // back.
        format!("{:.12}e-36", f64::from(packed) * 1e36)
    }
}

/// The blend function that is packed into `packed`, or `None` if there is no valid one.
pub(crate) fn unpack_blend_func(packed: f32) -> Option<BlendFunc> {
    let BlendFields { destination, source, .. } = BlendFields::unpack(packed);
    let function = BlendFunc::new(*BLEND_FACTORS.get(source)?, *BLEND_FACTORS.get(destination)?);
    (packed.is_subnormal() || packed >= 1.0).then_some(function)
}

/// The bit fields of a packed blend function, from the lowest up.
pub(crate) struct BlendFields {
    destination: usize,
    source: usize,
    /// Irrlicht's `E_MODULATE_FUNC`, which multiplies the colour.
    pub(crate) gain: usize,
}

impl BlendFields {
    /// Irrlicht 1.8 puts four bits for each field into the float's bit pattern, which its six decimals write as 0.
    /// Older versions put eight bits for each into the float's value.
    pub(crate) fn unpack(packed: f32) -> Self {
        let number = if packed.is_subnormal() { packed.to_bits() } else { packed as u32 };
        let width = if number > 0xFFFF { 8 } else { 4 };
        let field = |index: u32| (number >> (index * width)) as usize % (1 << width);
        Self { destination: field(0), source: field(1), gain: field(2) }
    }
}

impl ToAttribute for TextureMatrix {
    const KIND: &'static str = "string";

    fn to_text(&self) -> String {
        format_numbers(self.columns().map(Into::<[f32; 2]>::into).as_flattened())
    }
}

impl FromAttribute for TextureMatrix {
    const EXPECTED: &'static str = "six finite numbers";

    fn parse(text: &str) -> Option<Self> {
        let [a, b, c, d, e, f] = *text.split(',').take(7).map(f32::parse).collect::<Option<Vec<_>>>()? else {
            return None;
        };
        Some(Self::from_columns([vec2(a, b), vec2(c, d), vec2(e, f)]))
    }
}

/// The two texture slots of each of the mesh's buffers. `ml:MeshTexture1` and `ml:MeshTexture2` index this sequence.
pub(crate) fn embedded_textures(mesh: &Mesh) -> impl Iterator<Item = Option<&Handle<Texture>>> {
    let materials = mesh.buffers().iter().map(|buffer| buffer.material());
    materials.flat_map(|material| [material.texture.as_ref(), material.second_texture.as_ref()])
}
