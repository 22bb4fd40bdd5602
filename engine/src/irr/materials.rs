//! Materials and fog as an `.irr` file gives them.

use super::{Attributes, LoadContext};
use crate::base::Result;
use crate::mesh::MaterialData;
use crate::video::{ColorMaterial, Culling, DepthTest, Filter, Fog, FogType, Material, MaterialType, Sampler, Wrap};

const TYPES: [(&str, MaterialType); 12] = [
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

pub(super) fn material_data(attributes: &Attributes, warn: impl FnOnce(String)) -> Result<MaterialData> {
    let default = MaterialData::default();
    let material_type = attributes.choice("Type", &TYPES);
    if let Some(name) = attributes.text("Type").filter(|_| material_type.is_none()) {
        warn(format!("materials of type {name:?} are drawn as solid ones, with their first texture"));
    }
    let texture = |name| attributes.text(name).filter(|path| !path.is_empty()).map(str::to_owned);
    Ok(MaterialData {
        material_type: material_type.unwrap_or_default(),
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
        alpha_cutoff: attributes.get_or("Param1", 0.0)?,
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

/// What the file does not say stays as it is in `present`.
pub(super) fn fog(attributes: &Attributes, present: Fog) -> Result<Fog> {
    let types = [("FogLinear", FogType::Linear), ("FogExp", FogType::Exp), ("FogExp2", FogType::Exp2)];
    Ok(Fog {
        fog_type: attributes.choice("FogType", &types).unwrap_or(present.fog_type),
        color: attributes.get_or("FogColor", present.color)?,
        start: attributes.get_or("FogStart", present.start)?,
        end: attributes.get_or("FogEnd", present.end)?,
        density: attributes.get_or("FogDensity", present.density)?,
        by_range: attributes.get_or("FogRange", present.by_range)?,
    })
}
