//! Reading a material from its attributes.

use std::rc::Rc;

use super::conversions::{
    BlendFields, DEFAULT_PARALLAX, FALLBACK_BLEND, PackedBlend, RELIEF_TYPES, TYPES, WRAPS, color_material_from_number,
    depth_test_from_number, embedded_textures, unpack_blend_func,
};
use super::model_textures;
use super::pbr::read_pbr;
use crate::base::Result;
use crate::irr::assets::load_context::LoadContext;
use crate::irr::assets::stored;
use crate::irr::format::attributes::Attributes;
use crate::irr::format::values::ToAttribute;
use crate::mesh::{MaterialData, Mesh};
use crate::video::{BlendFunc, Culling, Filter, Material, MaterialType, Relief, Sampler};

/// Reads a material with its extensions, and loads its textures and shader. `mesh` is the mesh of the material's node,
/// whose embedded textures the material may refer to.
pub(crate) fn read_material(
    context: &LoadContext<'_>,
    attributes: &Attributes,
    mesh: Option<&Mesh>,
) -> Result<Material> {
    let data = read_material_data(attributes, |message| context.warn(message))?;
    let mut material = data.to_material(|path| context.texture(path))?;
    read_extensions(context, attributes, mesh, &mut material)?;
    Ok(material)
}

/// Reads the attributes that Irrlicht defines into plain data. No texture is loaded.
pub(crate) fn read_material_data(attributes: &Attributes, mut warn: impl FnMut(String)) -> Result<MaterialData> {
    let default = MaterialData::default();
    let TypeSettings { material_type, relief, alpha_cutoff } = read_type(attributes, &mut warn)?;
    warn_of_unsupported(attributes, &mut warn);
    // Irrlicht 1.8.5 writes 0 for no texture.
    let texture = |name| attributes.text(name).filter(|path| !matches!(*path, "" | "0")).map(str::to_owned);
    Ok(MaterialData {
        material_type,
        relief,
        texture: texture("Texture1"),
        sampler: read_sampler(attributes, 1, &mut warn)?,
        second_texture: texture("Texture2"),
        second_sampler: read_sampler(attributes, 2, &mut warn)?,
        lighting: attributes.get_or("Lighting", true)?,
        ambient: attributes.get_or("Ambient", default.ambient)?,
        diffuse: attributes.get_or("Diffuse", default.diffuse)?,
        specular: attributes.get_or("Specular", default.specular)?,
        emissive: attributes.get_or("Emissive", default.emissive)?,
        shininess: attributes.get_or("Shininess", 0.0)?,
        color_material: color_material_from_number(attributes.get_or("ColorMaterial", 1)?),
        alpha_cutoff,
        wireframe: attributes.get_or("Wireframe", false)?,
        flat_shading: !attributes.get_or("GouraudShading", true)?,
        culling: match (attributes.get_or("BackfaceCulling", true)?, attributes.get_or("FrontfaceCulling", false)?) {
            (true, false) => Culling::Back,
            (false, true) => Culling::Front,
            (false, false) => Culling::None,
            (true, true) => Culling::Both,
        },
        depth_test: depth_test_from_number(attributes.get_or("ZBuffer", 1)?),
        depth_write: attributes.get_or("ZWriteEnable", true)?,
        fog: attributes.get_or("FogEnable", false)?,
        ..default
    })
}

/// Warns about Irrlicht's settings that would change how the material looks, and that the engine only preserves.
fn warn_of_unsupported(attributes: &Attributes, warn: &mut impl FnMut(String)) {
    let has_texture = |name| attributes.peek::<String>(name).is_some_and(|path| !matches!(&*path, "" | "0"));
    if has_texture("Texture3") || has_texture("Texture4") {
        warn("the third and fourth textures of materials are not drawn".to_owned());
    }
    // Each setting is listed with the values at which it has no effect.
    let settings: [(&str, &[f32]); 8] = [
        ("ColorMask", &[15.0]),
        ("PolygonOffsetFactor", &[0.0]),
        ("PolygonOffsetDepthBias", &[0.0]),
        ("BlendOperation", &[0.0, 1.0]),
        ("LODBias1", &[0.0]),
        ("LODBias2", &[0.0]),
        ("PointCloud", &[0.0]),
        ("Thickness", &[1.0]),
    ];
    for (name, neutral) in settings {
        if attributes.peek(name).is_some_and(|value| !neutral.contains(&value)) {
            warn(format!("the {name} of materials has no effect"));
        }
    }
}

/// What the attributes `Type` and `Param1` say together. The type decides what `Param1` means.
struct TypeSettings {
    material_type: MaterialType,
    relief: Relief,
    alpha_cutoff: f32,
}

fn read_type(attributes: &Attributes, warn: &mut impl FnMut(String)) -> Result<TypeSettings> {
    let plain = attributes.choice("Type", &TYPES).map(|material_type| (material_type, Relief::None));
    let known = plain.or(attributes.choice("Type", &RELIEF_TYPES));
    let parameter = attributes.get_or("Param1", 0.0)?;
    if known.is_none()
        && let Some(name) = attributes.text("Type")
    {
        warn(format!("materials of type {name:?} are drawn as solid ones, with their first texture"));
        attributes.preserve_spelling("Type", "solid");
    }
    Ok(match known.unwrap_or_default() {
        (MaterialType::Blend(_), relief) => {
            let function = read_blend_func(parameter, warn);
            attributes.preserve_spelling("Param1", &PackedBlend(function).to_text());
            TypeSettings { material_type: MaterialType::Blend(function), relief, alpha_cutoff: 0.0 }
        }
        (material_type, DEFAULT_PARALLAX) if parameter != 0.0 => {
            TypeSettings { material_type, relief: Relief::Parallax { depth: parameter }, alpha_cutoff: 0.0 }
        }
        (material_type, relief) => TypeSettings { material_type, relief, alpha_cutoff: parameter },
    })
}

fn read_blend_func(packed: f32, warn: &mut impl FnMut(String)) -> BlendFunc {
    let gain = BlendFields::unpack(packed).gain;
    if gain > 1 {
        warn(format!("onetexture_blend materials are not brightened {gain} times"));
    }
    unpack_blend_func(packed).unwrap_or_else(|| {
        warn("onetexture_blend materials whose Param1 holds no blend function are drawn as glows".into());
        FALLBACK_BLEND
    })
}

pub(super) fn read_sampler(attributes: &Attributes, layer: u8, warn: &mut impl FnMut(String)) -> Result<Sampler> {
    let for_layer = |name: &str| format!("{name}{layer}");
    let bilinear = attributes.first_of(&[&for_layer("BilinearFilter"), "BilinearFilter"], true)?;
    let trilinear = attributes.first_of(&[&for_layer("TrilinearFilter"), "TrilinearFilter"], false)?;
    let anisotropy: i32 = attributes.first_of(&[&for_layer("AnisotropicFilter"), "AnisotropicFilter"], 0)?;
    let mut wrap = |name| {
        [name, "TextureWrap"].iter().find_map(|name| {
            attributes.choice_or_first(&for_layer(name), &WRAPS, |mode| {
                warn(format!("textures that wrap as {mode:?} repeat"))
            })
        })
    };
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

/// Applies the `ml:` attributes to a `material` that was read from Irrlicht's.
fn read_extensions(
    context: &LoadContext<'_>,
    attributes: &Attributes,
    mesh: Option<&Mesh>,
    material: &mut Material,
) -> Result<()> {
    if let Some(name) = attributes.text("ml:Shader") {
        material.shader = Some(stored::load_shader(context, name)?);
    }
    if attributes.get_or("ml:Mask", false)? && material.material_type == MaterialType::AlphaTest {
        material.material_type = MaterialType::Mask;
    }
    material.pbr = read_pbr(context, attributes, mesh)?.map(Rc::new);
    material.alpha_cutoff = attributes.get_or("ml:AlphaCutoff", material.alpha_cutoff)?;
    material.color = attributes.get_or("ml:Color", material.color)?;
    material.casts_shadows = attributes.get_or("ml:CastsShadows", material.casts_shadows)?;
    material.second_sampler.mipmaps = attributes.get_or("ml:UseMipMaps2", material.second_sampler.mipmaps)?;
    material.texture_matrix = attributes.get_or("ml:TextureMatrix1", material.texture_matrix)?;
    material.second_texture_matrix = attributes.get_or("ml:TextureMatrix2", material.second_texture_matrix)?;
    if let MaterialType::Lightmap { gain, .. } = &mut material.material_type {
        *gain = attributes.get_or("ml:LightmapGain", f64::from(*gain))? as u8;
    }
    if attributes.get_or("ml:NormalMap", false)? {
        let depth = attributes.get("ml:ParallaxDepth")?;
        material.relief = depth.map_or(Relief::NormalMap, |depth| Relief::Parallax { depth });
    }
    for (in_mesh, in_model, texture) in [
        ("ml:MeshTexture1", "ml:ModelTexture1", &mut material.texture),
        ("ml:MeshTexture2", "ml:ModelTexture2", &mut material.second_texture),
    ] {
        let (name, embedded) = if let Some(number) = attributes.get::<f64>(in_mesh)? {
            (in_mesh, mesh.and_then(|mesh| embedded_textures(mesh).nth(number as usize)?).cloned())
        } else if let Some(reference) = attributes.text(in_model) {
            (in_model, mesh.and_then(|mesh| model_textures::resolve(context, mesh, reference)))
        } else {
            continue;
        };
        if embedded.is_some() {
            *texture = embedded;
            continue;
        }
        if mesh.is_some_and(|mesh| !mesh.buffers().is_empty()) {
            context.warn("a material is drawn without a picture that is no longer in its model".to_owned());
        }
        attributes.leave_unused(name);
    }
    Ok(())
}
