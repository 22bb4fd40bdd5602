//! Materials and fog as an `.irr` file gives them.

use super::{Attributes, LoadContext};
use crate::base::Result;
use crate::mesh::MaterialData;
use crate::video::{
    BlendFactor, BlendFunc, ColorMaterial, Culling, DepthTest, Filter, Fog, FogType, Material, MaterialType, Relief,
    Sampler, Wrap,
};

/// What Irrlicht takes when a parallax map's `Param1` is 0.
const PARALLAX: Relief = Relief::Parallax { depth: 0.02 };

/// Stands in for a blend function that a file has lost. It is how Irrlicht's volume lights glow.
const GLOW: BlendFunc = BlendFunc::new(BlendFactor::SourceColor, BlendFactor::One);

const TYPES: [(&str, MaterialType); 18] = [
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
    ("onetexture_blend", MaterialType::Blend(GLOW)),
];

const RELIEF_TYPES: [(&str, (MaterialType, Relief)); 6] = [
    ("normalmap_solid", (MaterialType::Solid, Relief::NormalMap)),
    ("normalmap_trans_add", (MaterialType::Additive, Relief::NormalMap)),
    ("normalmap_trans_vertexalpha", (MaterialType::VertexAlpha, Relief::NormalMap)),
    ("parallaxmap_solid", (MaterialType::Solid, PARALLAX)),
    ("parallaxmap_trans_add", (MaterialType::Additive, PARALLAX)),
    ("parallaxmap_trans_vertexalpha", (MaterialType::VertexAlpha, PARALLAX)),
];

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

const WRAPS: [(&str, Wrap); 8] = [
    ("texture_clamp_repeat", Wrap::Repeat),
    ("texture_clamp_clamp", Wrap::Clamp),
    ("texture_clamp_clamp_to_edge", Wrap::Clamp),
    ("texture_clamp_clamp_to_border", Wrap::ClampToBorder),
    ("texture_clamp_mirror", Wrap::Mirror),
    ("texture_clamp_mirror_clamp", Wrap::MirrorClamp),
    ("texture_clamp_mirror_clamp_to_edge", Wrap::MirrorClamp),
    ("texture_clamp_mirror_clamp_to_border", Wrap::MirrorClamp),
];

pub(super) fn material(context: &LoadContext<'_>, attributes: &Attributes) -> Result<Material> {
    material_data(attributes, |message| context.warn(message))?.load(|path| context.texture(path))
}

pub(super) fn material_data(attributes: &Attributes, mut warn: impl FnMut(String)) -> Result<MaterialData> {
    let default = MaterialData::default();
    let (material_type, relief, alpha_cutoff) = type_of(attributes, &mut warn)?;
    // Irrlicht 1.8.5 writes 0 for no texture.
    let texture = |name| attributes.text(name).filter(|path| !matches!(*path, "" | "0")).map(str::to_owned);
    Ok(MaterialData {
        material_type,
        relief,
        texture: texture("Texture1"),
        sampler: sampler(attributes, 1)?,
        second_texture: texture("Texture2"),
        second_sampler: sampler(attributes, 2)?,
        lighting: attributes.get_or("Lighting", true)?,
        ambient: attributes.get_or("Ambient", default.ambient)?,
        diffuse: attributes.get_or("Diffuse", default.diffuse)?,
        specular: attributes.get_or("Specular", default.specular)?,
        emissive: attributes.get_or("Emissive", default.emissive)?,
        shininess: attributes.get_or("Shininess", 0.0)?,
        color_material: color_material(attributes.get_or("ColorMaterial", 1)?),
        alpha_cutoff,
        wireframe: attributes.get_or("Wireframe", false)?,
        flat_shading: !attributes.get_or("GouraudShading", true)?,
        culling: match (attributes.get_or("BackfaceCulling", true)?, attributes.get_or("FrontfaceCulling", false)?) {
            (true, false) => Culling::Back,
            (false, true) => Culling::Front,
            (false, false) => Culling::None,
            (true, true) => Culling::Both,
        },
        depth_test: depth_test(attributes.get_or("ZBuffer", 1)?),
        depth_write: attributes.get_or("ZWriteEnable", true)?,
        fog: attributes.get_or("FogEnable", false)?,
        ..default
    })
}

/// With the alpha cutoff, since the type says what `Param1` means.
fn type_of(attributes: &Attributes, warn: &mut impl FnMut(String)) -> Result<(MaterialType, Relief, f32)> {
    let plain = attributes.choice("Type", &TYPES).map(|material_type| (material_type, Relief::None));
    let (known, parameter) = (plain.or(attributes.choice("Type", &RELIEF_TYPES)), attributes.get_or("Param1", 0.0)?);
    if let Some(name) = attributes.text("Type").filter(|_| known.is_none()) {
        warn(format!("materials of type {name:?} are drawn as solid ones, with their first texture"));
    }
    Ok(match known.unwrap_or_default() {
        (MaterialType::Blend(_), relief) => (MaterialType::Blend(blend_func(parameter, warn)), relief, 0.0),
        (blending, PARALLAX) if parameter != 0.0 => (blending, Relief::Parallax { depth: parameter }, 0.0),
        (material_type, relief) => (material_type, relief, parameter),
    })
}

/// From low to high, `packed` holds the destination's factor, the source's, and a gain. Irrlicht 1.8 has four bits for
/// each in the float's own bits, which its six decimals write as 0. Older versions have eight, in the float's value.
fn blend_func(packed: f32, warn: &mut impl FnMut(String)) -> BlendFunc {
    let number = if packed.is_subnormal() { packed.to_bits() } else { packed as u32 };
    let width = if number > 0xFFFF { 8 } else { 4 };
    let [destination, source, gain] = [0, 1, 2].map(|field| (number >> (field * width)) as usize % (1 << width));
    if gain > 1 {
        warn(format!("onetexture_blend materials are not brightened {gain} times"));
    }
    match (BLEND_FACTORS.get(source), BLEND_FACTORS.get(destination)) {
        (Some(&source), Some(&destination)) if number != 0 => BlendFunc::new(source, destination),
        _ => {
            warn("onetexture_blend materials whose Param1 holds no blend function are drawn as glows".into());
            GLOW
        }
    }
}

fn sampler(attributes: &Attributes, layer: u8) -> Result<Sampler> {
    let of_layer = |name: &str| format!("{name}{layer}");
    let bilinear = attributes.first_of(&[&of_layer("BilinearFilter"), "BilinearFilter"], true)?;
    let trilinear = attributes.first_of(&[&of_layer("TrilinearFilter"), "TrilinearFilter"], false)?;
    let anisotropy: i32 = attributes.first_of(&[&of_layer("AnisotropicFilter"), "AnisotropicFilter"], 0)?;
    let wrap = |name| [name, "TextureWrap"].iter().find_map(|name| attributes.choice(&of_layer(name), &WRAPS));
    Ok(Sampler {
        filter: match (trilinear, bilinear) {
            (true, _) => Filter::Trilinear,
            (false, true) => Filter::Bilinear,
            (false, false) => Filter::Nearest,
        },
        mipmaps: attributes.get_or("UseMipMaps", true)?,
        anisotropy: anisotropy.clamp(1, 16) as u8,
        wrap_u: wrap("TextureWrapU").unwrap_or_default(),
        wrap_v: wrap("TextureWrapV").unwrap_or_default(),
    })
}

fn color_material(number: i32) -> ColorMaterial {
    use ColorMaterial::{Ambient, Diffuse, DiffuseAndAmbient, Emissive, None, Specular};
    nth(&[None, Diffuse, Ambient, Emissive, Specular, DiffuseAndAmbient], number)
}

fn depth_test(number: i32) -> DepthTest {
    use DepthTest::{Always, Equal, Greater, GreaterEqual, Less, LessEqual, NotEqual, Off};
    nth(&[Off, LessEqual, Equal, Less, NotEqual, GreaterEqual, Greater, Always], number)
}

fn nth<T: Copy + Default>(choices: &[T], number: i32) -> T {
    usize::try_from(number).ok().and_then(|index| choices.get(index)).copied().unwrap_or_default()
}

pub(super) const FOG_TYPES: [(&str, FogType); 3] =
    [("FogLinear", FogType::Linear), ("FogExp", FogType::Exp), ("FogExp2", FogType::Exp2)];

/// What the file does not say stays as it is in `present`.
pub(super) fn fog(attributes: &Attributes, present: Fog) -> Result<Fog> {
    Ok(Fog {
        fog_type: attributes.choice("FogType", &FOG_TYPES).unwrap_or(present.fog_type),
        color: attributes.get_or("FogColor", present.color)?,
        start: attributes.get_or("FogStart", present.start)?,
        end: attributes.get_or("FogEnd", present.end)?,
        density: attributes.get_or("FogDensity", present.density)?,
        by_range: attributes.get_or("FogRange", present.by_range)?,
    })
}
