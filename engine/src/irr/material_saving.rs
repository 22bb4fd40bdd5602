//! Writing materials, and reading back those parts of them that Irrlicht has no attribute for.

use super::kept::Kept;
use super::setting::{Enum, TexturePath, listed};
use super::{Attributes, FromAttribute, SaveContext, ToAttribute};
use crate::base::{Color, Handle, Result, vec2};
use crate::mesh::Mesh;
use crate::scene::SceneNode;
use crate::video::{
    BlendFactor, BlendFunc, ColorMaterial, Culling, DepthTest, Filter, Material, MaterialType, Relief, Sampler,
    Texture, TextureMatrix, Wrap,
};

/// A node that shows a mesh file as it is has none in the scene file, so that it follows changes to the mesh.
pub(super) fn of_node(
    context: &SaveContext<'_>,
    node: &SceneNode,
    kept: &Kept,
    nodes_attributes: &mut Attributes,
) -> Vec<Attributes> {
    let mesh = node.kinds_mesh();
    let is_untouched = !node.has_own_materials() && mesh.as_ref().is_none_or(|mesh| mesh.is_as_in_file());
    let was_read_only = !node.has_own_materials() && kept.materials.is_empty() && !kept.spare_materials.is_empty();
    let spare = |kept_material| {
        let mut attributes = Attributes::new();
        kept.restore(context, kept_material, &mut attributes);
        attributes
    };
    nodes_attributes.set_unless("ReadOnlyMaterials", was_read_only, false);
    if was_read_only {
        return kept.spare_materials.iter().map(spare).collect();
    } else if is_untouched {
        return Vec::new();
    }
    let (materials, mesh) = (node.materials(), mesh.as_deref().filter(|mesh| mesh.is_as_in_file()));
    let own = materials.iter().enumerate().map(|(index, material)| {
        let mut attributes = attributes_of(context, material, mesh);
        kept.materials.get(index).inspect(|unused| kept.restore(context, unused, &mut attributes));
        attributes
    });
    let taken_since = materials.len().saturating_sub(kept.materials.len());
    own.chain(kept.spare_materials.iter().skip(taken_since).map(spare)).collect()
}

fn attributes_of(context: &SaveContext<'_>, material: &Material, mesh: Option<&Mesh>) -> Attributes {
    let mut attributes = Attributes::new();
    set_type(material, &mut attributes);
    attributes.set_color("Ambient", material.ambient);
    attributes.set_color("Diffuse", material.diffuse);
    attributes.set_color("Emissive", material.emissive);
    attributes.set_color("Specular", material.specular);
    attributes.set("Shininess", material.shininess);
    attributes.set("Wireframe", material.wireframe);
    attributes.set("GouraudShading", !material.flat_shading);
    attributes.set("Lighting", material.lighting);
    attributes.set("ZWriteEnable", material.depth_write);
    attributes.set("ZBuffer", depth_test_number(material.depth_test));
    attributes.set("BackfaceCulling", matches!(material.culling, Culling::Back | Culling::Both));
    attributes.set("FrontfaceCulling", matches!(material.culling, Culling::Front | Culling::Both));
    attributes.set("FogEnable", material.fog);
    attributes.set("UseMipMaps", material.sampler.mipmaps);
    attributes.set("ColorMaterial", color_material_number(material.color_material));
    attributes.set_for_irrlicht("NormalizeNormals", true);
    attributes.set_for_irrlicht("AntiAliasing", 1);
    attributes.set_for_irrlicht("ColorMask", 15);
    set_texture(context, 1, material.texture.as_ref(), mesh, &mut attributes);
    set_sampler(1, material.sampler, &mut attributes);
    set_texture(context, 2, material.second_texture.as_ref(), mesh, &mut attributes);
    set_sampler(2, material.second_sampler, &mut attributes);

    attributes.set_unless("ml:Color", material.color, Color::WHITE);
    attributes.set_unless("ml:CastsShadows", material.casts_shadows, true);
    attributes.set_unless("ml:UseMipMaps2", material.second_sampler.mipmaps, material.sampler.mipmaps);
    attributes.set_unless("ml:TextureMatrix1", material.texture_matrix, TextureMatrix::IDENTITY);
    attributes.set_unless("ml:TextureMatrix2", material.second_texture_matrix, TextureMatrix::IDENTITY);
    if material.shader.is_some() {
        context.warn("a material's shader is left out");
    }
    attributes
}

/// Adds our own attributes to a `material` that has Irrlicht's. `mesh` is its node's.
pub(super) fn read_extras(attributes: &Attributes, mesh: Option<&Mesh>, material: &mut Material) -> Result<()> {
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
    for (name, texture) in
        [("ml:MeshTexture1", &mut material.texture), ("ml:MeshTexture2", &mut material.second_texture)]
    {
        let number = attributes.get::<f64>(name)?;
        match number.zip(mesh).and_then(|(number, mesh)| textures_of(mesh).nth(number as usize)?) {
            Some(inner) => *texture = Some(inner.grab()),
            None => attributes.leave_unused(name),
        }
    }
    if material.material_type == MaterialType::Solid && material.relief == Relief::None {
        // It is `solid`, or else a type that only its author's program knows.
        attributes.leave_unused("Type");
    }
    Ok(())
}

/// The nearest of Irrlicht's types, and what that leaves unsaid.
fn set_type(material: &Material, attributes: &mut Attributes) {
    let with_relief = match material.material_type {
        MaterialType::Solid => Some("solid"),
        MaterialType::Additive => Some("trans_add"),
        MaterialType::VertexAlpha => Some("trans_vertexalpha"),
        _ => None,
    };
    let name = match (material.relief, with_relief) {
        (Relief::NormalMap, Some(ending)) => format!("normalmap_{ending}"),
        // To Irrlicht a depth of 0 means its usual one.
        (Relief::Parallax { depth }, Some(ending)) if depth > 0.0 => format!("parallaxmap_{ending}"),
        _ => type_name(material.material_type),
    };
    if name == "solid" && material.relief == Relief::None {
        attributes.set_for_irrlicht("Type", Enum(&name));
    } else {
        attributes.set("Type", Enum(&name));
    }
    match (material.material_type, material.relief) {
        (MaterialType::Blend(function), _) => attributes.set("Param1", PackedBlend(function)),
        (_, Relief::Parallax { depth }) if name.starts_with("parallaxmap") => attributes.set("Param1", depth),
        _ => attributes.set("Param1", material.alpha_cutoff),
    }
    if material.relief != Relief::None && name == type_name(material.material_type) {
        attributes.set("ml:NormalMap", true);
        if let Relief::Parallax { depth } = material.relief {
            attributes.set("ml:ParallaxDepth", depth);
        }
    }
    match material.material_type {
        MaterialType::Lightmap { gain, .. } if !matches!(gain, 1 | 2 | 4) => {
            attributes.set("ml:LightmapGain", u32::from(gain));
        }
        _ => {}
    }
}

fn type_name(material_type: MaterialType) -> String {
    match material_type {
        MaterialType::Lightmap { gain, shaded } => {
            let ending = ["", "", "_m2", "_m4"][usize::from(gain.min(3))];
            return ["lightmap", if shaded { "_light" } else { "" }, ending].concat();
        }
        MaterialType::Solid => "solid",
        MaterialType::Additive => "trans_add",
        MaterialType::Alpha => "trans_alphach",
        MaterialType::AlphaTest => "trans_alphach_ref",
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

/// A picture that is inside the mesh's file goes by its place there.
fn set_texture(
    context: &SaveContext<'_>,
    layer: u8,
    texture: Option<&Handle<Texture>>,
    mesh: Option<&Mesh>,
    attributes: &mut Attributes,
) {
    let fileless = texture.filter(|texture| context.path_beside("".as_ref(), texture.name()).is_none());
    let place = fileless.and(mesh).and_then(|mesh| textures_of(mesh).position(|inner| inner == texture));
    let path = if place.is_some() { TexturePath(String::new()) } else { context.texture(texture) };
    attributes.set(&format!("Texture{layer}"), path);
    place.inspect(|&place| attributes.set(&format!("ml:MeshTexture{layer}"), place as u64));
}

fn textures_of(mesh: &Mesh) -> impl Iterator<Item = Option<&Handle<Texture>>> {
    let materials = mesh.buffers().iter().map(|buffer| buffer.material());
    materials.flat_map(|material| [material.texture.as_ref(), material.second_texture.as_ref()])
}

fn set_sampler(layer: u8, sampler: Sampler, attributes: &mut Attributes) {
    attributes.set(&format!("BilinearFilter{layer}"), sampler.filter != Filter::Nearest);
    attributes.set(&format!("TrilinearFilter{layer}"), sampler.filter == Filter::Trilinear);
    let anisotropy = if sampler.anisotropy > 1 { u32::from(sampler.anisotropy) } else { 0 };
    attributes.set(&format!("AnisotropicFilter{layer}"), anisotropy);
    for (axis, wrap) in [('U', sampler.wrap_u), ('V', sampler.wrap_v)] {
        let name = match wrap {
            Wrap::Repeat => "texture_clamp_repeat",
            Wrap::Clamp => "texture_clamp_clamp_to_edge",
            Wrap::ClampToBorder => "texture_clamp_clamp_to_border",
            Wrap::Mirror => "texture_clamp_mirror",
            Wrap::MirrorClamp => "texture_clamp_mirror_clamp_to_edge",
        };
        attributes.set(&format!("TextureWrap{axis}{layer}"), Enum(name));
    }
}

fn depth_test_number(test: DepthTest) -> i32 {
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

fn color_material_number(replaced: ColorMaterial) -> i32 {
    match replaced {
        ColorMaterial::None => 0,
        ColorMaterial::Diffuse => 1,
        ColorMaterial::Ambient => 2,
        ColorMaterial::Emissive => 3,
        ColorMaterial::Specular => 4,
        ColorMaterial::DiffuseAndAmbient => 5,
    }
}

/// Irrlicht packs a blend function into the bits of a float, which is then a tiny one.
struct PackedBlend(BlendFunc);

impl ToAttribute for PackedBlend {
    const KIND: &'static str = "float";

    fn to_text(&self) -> String {
        const BOTH_ALPHAS_AND_NO_GAIN: u32 = 0x3100;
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
        let packed = f32::from_bits(BOTH_ALPHAS_AND_NO_GAIN | number(self.0.source) << 4 | number(self.0.destination));
        // With a lower exponent Irrlicht's own power of ten would be too coarse to give every bit back.
        format!("{:.12}e-36", f64::from(packed) * 1e36)
    }
}

impl ToAttribute for TextureMatrix {
    const KIND: &'static str = "string";

    fn to_text(&self) -> String {
        listed(self.columns().map(Into::<[f32; 2]>::into).as_flattened())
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
