//! Writing a node's materials as attributes.

use super::conversions::{
    PackedBlend, WRAPS, color_material_to_number, depth_test_to_number, embedded_textures, material_type_name,
};
use super::model_textures;
use super::pbr::write_pbr;
use crate::base::{Color, Handle, Result};
use crate::io::AssetFile;
use crate::irr::assets::save_context::SaveContext;
use crate::irr::assets::stored;
use crate::irr::format::attributes::Attributes;
use crate::irr::format::values::{Enum, TexturePath};
use crate::irr::metadata::SaveMetadata;
use crate::mesh::Mesh;
use crate::scene::SceneNode;
use crate::video::{Culling, Filter, Material, MaterialType, Relief, Sampler, Texture, TextureMatrix, TextureOrigin};

/// The materials to list in the node's record. A node that uses its mesh's own materials lists none, so that it follows
/// later changes to the mesh's file.
pub(crate) fn write_node_materials(
    context: &SaveContext<'_>,
    node: &SceneNode,
    metadata: &SaveMetadata,
    node_attributes: &mut Attributes,
) -> Result<Vec<Attributes>> {
    let mesh = node.kind_mesh();
    let loads_with_materials = |mesh: &Handle<Mesh>| mesh.has_file_materials() || context.stored.has(mesh);
    let is_untouched = !node.has_material_overrides() && mesh.as_ref().is_none_or(loads_with_materials);
    let was_read_only =
        !node.has_material_overrides() && metadata.materials.is_empty() && !metadata.unassigned_materials.is_empty();
    if was_read_only && is_untouched {
        node_attributes.set("ReadOnlyMaterials", true);
        return Ok(write_unassigned_materials(context, metadata, 0));
    } else if is_untouched {
        return Ok(Vec::new());
    }
    write_all_materials(context, node, metadata)
}

/// All of the node's materials, even if they are those of its mesh.
pub(crate) fn write_all_materials(
    context: &SaveContext<'_>,
    node: &SceneNode,
    metadata: &SaveMetadata,
) -> Result<Vec<Attributes>> {
    let mesh = node.kind_mesh();
    let model = mesh.as_deref().filter(|mesh| mesh.has_file_materials());
    let mut list = Vec::new();
    for (index, material) in node.materials().iter().enumerate() {
        let mut attributes = write_material(context, material, model)?;
        if let Some(unused) = metadata.materials.get(index) {
            context.restore(metadata, unused, &mut attributes);
        }
        list.push(attributes);
    }
    let newly_assigned = list.len().saturating_sub(metadata.materials.len());
    list.extend(write_unassigned_materials(context, metadata, newly_assigned));
    Ok(list)
}

/// The materials of a loaded file that could not be assigned to their node, starting at index `first`.
pub(crate) fn write_unassigned_materials(
    context: &SaveContext<'_>,
    metadata: &SaveMetadata,
    first: usize,
) -> Vec<Attributes> {
    let restored = metadata.unassigned_materials.iter().skip(first).map(|material| {
        let mut attributes = Attributes::new();
        context.restore(metadata, material, &mut attributes);
        attributes
    });
    restored.collect()
}

/// The attributes of `material`. `mesh` is the model that the material's node shows: textures that are embedded in its
/// file need not be stored.
pub(crate) fn write_material(
    context: &SaveContext<'_>,
    material: &Material,
    mesh: Option<&Mesh>,
) -> Result<Attributes> {
    // Every field is named, with no `..`: a new one does not compile until it is saved. Read it in `reading.rs`.
    let &Material {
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
    } = material;
    let mut attributes = Attributes::new();
    set_type(material_type, relief, alpha_cutoff, &mut attributes);
    attributes.set_color("Ambient", ambient);
    attributes.set_color("Diffuse", diffuse);
    attributes.set_color("Emissive", emissive);
    attributes.set_color("Specular", specular);
    attributes.set("Shininess", shininess);
    attributes.set("Wireframe", wireframe);
    attributes.set("GouraudShading", !flat_shading);
    attributes.set("Lighting", lighting);
    attributes.set("ZWriteEnable", depth_write);
    attributes.set("ZBuffer", depth_test_to_number(depth_test));
    attributes.set("BackfaceCulling", matches!(culling, Culling::Back | Culling::Both));
    attributes.set("FrontfaceCulling", matches!(culling, Culling::Front | Culling::Both));
    attributes.set("FogEnable", fog);
    attributes.set("UseMipMaps", sampler.mipmaps);
    attributes.set("ColorMaterial", color_material_to_number(color_material));
    attributes.set_for_irrlicht("NormalizeNormals", true);
    attributes.set_for_irrlicht("AntiAliasing", 1);
    attributes.set_for_irrlicht("ColorMask", 0b1111);
    set_texture(context, 1, texture.as_ref(), mesh, &mut attributes);
    set_sampler(1, sampler, &mut attributes);
    set_texture(context, 2, second_texture.as_ref(), mesh, &mut attributes);
    set_sampler(2, second_sampler, &mut attributes);

    attributes.set_unless_default("ml:Color", color, Color::WHITE);
    attributes.set_unless_default("ml:CastsShadows", casts_shadows, true);
    attributes.set_unless_default("ml:UseMipMaps2", second_sampler.mipmaps, sampler.mipmaps);
    attributes.set_unless_default("ml:TextureMatrix1", texture_matrix, TextureMatrix::IDENTITY);
    attributes.set_unless_default("ml:TextureMatrix2", second_texture_matrix, TextureMatrix::IDENTITY);
    attributes.set_unless_default("ml:Mask", material_type == MaterialType::Mask, false);
    if let Some(pbr) = pbr {
        write_pbr(context, pbr, mesh, &mut attributes);
    }
    if let Some(shader) = shader {
        attributes.set("ml:Shader", stored::save_shader(context, shader)?);
    }
    Ok(attributes)
}

/// Writes the nearest of Irrlicht's material types, and extension attributes for what that type cannot express.
fn set_type(material_type: MaterialType, relief: Relief, alpha_cutoff: f32, attributes: &mut Attributes) {
    // Irrlicht has normal and parallax mapping only for these three.
    let relief_suffix = match material_type {
        MaterialType::Solid => Some("solid"),
        MaterialType::Additive => Some("trans_add"),
        MaterialType::VertexAlpha => Some("trans_vertexalpha"),
        _ => None,
    };
    let name = match (relief, relief_suffix) {
        (Relief::NormalMap, Some(suffix)) => format!("normalmap_{suffix}"),
        // Irrlicht reads a depth of 0 as its default depth.
        (Relief::Parallax { depth }, Some(suffix)) if depth > 0.0 => format!("parallaxmap_{suffix}"),
        _ => material_type_name(material_type),
    };
    attributes.set("Type", Enum(&name));
    let is_parallax_type = name.starts_with("parallaxmap");
    match (material_type, relief) {
        (MaterialType::Blend(function), _) => attributes.set("Param1", PackedBlend(function)),
        (_, Relief::Parallax { depth }) if is_parallax_type => attributes.set("Param1", depth),
        _ => attributes.set("Param1", alpha_cutoff),
    }
    if matches!(material_type, MaterialType::Blend(_)) || is_parallax_type {
        attributes.set_unless_default("ml:AlphaCutoff", alpha_cutoff, 0.0);
    }
    if relief != Relief::None && name == material_type_name(material_type) {
        attributes.set("ml:NormalMap", true);
        if let Relief::Parallax { depth } = relief {
            attributes.set("ml:ParallaxDepth", depth);
        }
    }
    if let MaterialType::Lightmap { gain, .. } = material_type
        && !matches!(gain, 1 | 2 | 4)
    {
        attributes.set("ml:LightmapGain", u32::from(gain));
    }
}

/// Writes the texture of `layer`. A texture that is embedded in the file of `mesh` is written as its place there.
fn set_texture(
    context: &SaveContext<'_>,
    layer: u8,
    texture: Option<&Handle<Texture>>,
    mesh: Option<&Mesh>,
    attributes: &mut Attributes,
) {
    let name = format!("Texture{layer}");
    if let (Some(texture), Some(mesh)) = (texture, mesh)
        && !matches!(texture.origin, TextureOrigin::File { file: AssetFile::Found(_), .. })
        && let Some(index) = embedded_textures(mesh).position(|embedded| embedded == Some(texture))
    {
        attributes.set(&name, TexturePath(String::new()));
        attributes.set(&format!("ml:MeshTexture{layer}"), index as u64);
    } else if let (Some(texture), Some(mesh)) = (texture, mesh)
        && let Some(reference) = model_textures::reference_to(context, mesh, texture)
    {
        attributes.set(&name, TexturePath(String::new()));
        attributes.set(&format!("ml:ModelTexture{layer}"), reference);
    } else {
        attributes.set(&name, context.texture(texture));
    }
}

pub(super) fn set_sampler(layer: u8, sampler: Sampler, attributes: &mut Attributes) {
    // `mipmaps` is written by the caller, because Irrlicht has one such setting for the whole material.
    let Sampler { filter, anisotropy, wrap_u, wrap_v, mipmaps: _ } = sampler;
    attributes.set(&format!("BilinearFilter{layer}"), filter != Filter::Nearest);
    attributes.set(&format!("TrilinearFilter{layer}"), filter == Filter::Trilinear);
    attributes.set(&format!("AnisotropicFilter{layer}"), if anisotropy > 1 { u32::from(anisotropy) } else { 0 });
    attributes.set_choice(&format!("TextureWrapU{layer}"), &WRAPS, wrap_u);
    attributes.set_choice(&format!("TextureWrapV{layer}"), &WRAPS, wrap_v);
}
