//! The physically based part of a material: the section `ml:Pbr`, and a section such as `ml:PbrNormal` for each map.

use super::model_textures;
use super::reading::read_sampler;
use super::writing::set_sampler;
use crate::base::{Color, Handle, Result};
use crate::io::AssetFile;
use crate::irr::{Attributes, LoadContext, SaveContext};
use crate::mesh::Mesh;
use crate::video::{MapKind, Pbr, Texture, TextureMap, TextureMatrix, TextureOrigin, UvSet};

pub(super) const SECTION: &str = "ml:Pbr";

/// These two say which map of the node's own mesh a map's texture is, if it is embedded in that mesh's file.
const MESH_BUFFER: &str = "MeshBuffer";
const MESH_MAP: &str = "MeshMap";

/// For a texture that is embedded elsewhere in the node's model.
const MODEL_TEXTURE: &str = "ModelTexture";

const UV_SETS: [(&str, UvSet); 2] = [("First", UvSet::First), ("Second", UvSet::Second)];

/// An attribute's name, and the field that it holds.
type Field<T> = (&'static str, fn(&mut Pbr) -> &mut T);

const SCALARS: [Field<f32>; 20] = [
    ("Metallic", |pbr| &mut pbr.metallic),
    ("Roughness", |pbr| &mut pbr.roughness),
    ("NormalScale", |pbr| &mut pbr.normal_scale),
    ("OcclusionStrength", |pbr| &mut pbr.occlusion_strength),
    ("EmissiveStrength", |pbr| &mut pbr.emissive_strength),
    ("Ior", |pbr| &mut pbr.ior),
    ("Specular", |pbr| &mut pbr.specular),
    ("Clearcoat", |pbr| &mut pbr.clearcoat),
    ("ClearcoatRoughness", |pbr| &mut pbr.clearcoat_roughness),
    ("ClearcoatNormalScale", |pbr| &mut pbr.clearcoat_normal_scale),
    ("SheenRoughness", |pbr| &mut pbr.sheen_roughness),
    ("Anisotropy", |pbr| &mut pbr.anisotropy),
    ("AnisotropyDegrees", |pbr| &mut pbr.anisotropy_degrees),
    ("Iridescence", |pbr| &mut pbr.iridescence),
    ("IridescenceIor", |pbr| &mut pbr.iridescence_ior),
    ("IridescenceMinNm", |pbr| &mut pbr.iridescence_min_nm),
    ("IridescenceMaxNm", |pbr| &mut pbr.iridescence_max_nm),
    ("Transmission", |pbr| &mut pbr.transmission),
    ("Thickness", |pbr| &mut pbr.thickness),
    ("AttenuationDistance", |pbr| &mut pbr.attenuation_distance),
];

const COLORS: [Field<Color>; 3] = [
    ("SpecularColor", |pbr| &mut pbr.specular_color),
    ("SheenColor", |pbr| &mut pbr.sheen_color),
    ("AttenuationColor", |pbr| &mut pbr.attenuation_color),
];

/// The spelling in files, which must stay when a variant is renamed.
pub(super) fn name_of(kind: MapKind) -> &'static str {
    match kind {
        MapKind::Normal => "Normal",
        MapKind::MetallicRoughness => "MetallicRoughness",
        MapKind::Emissive => "Emissive",
        MapKind::Occlusion => "Occlusion",
        MapKind::Transmission => "Transmission",
        MapKind::Thickness => "Thickness",
        MapKind::Clearcoat => "Clearcoat",
        MapKind::ClearcoatRoughness => "ClearcoatRoughness",
        MapKind::ClearcoatNormal => "ClearcoatNormal",
        MapKind::SheenColor => "SheenColor",
        MapKind::SheenRoughness => "SheenRoughness",
        MapKind::Specular => "Specular",
        MapKind::SpecularColor => "SpecularColor",
        MapKind::Anisotropy => "Anisotropy",
        MapKind::Iridescence => "Iridescence",
        MapKind::IridescenceThickness => "IridescenceThickness",
    }
}

pub(super) fn section_of(kind: MapKind) -> String {
    [SECTION, name_of(kind)].concat()
}

/// `mesh` is the mesh of the material's node, if loading its file gives its materials.
pub(super) fn write_pbr(context: &SaveContext<'_>, pbr: &Pbr, mesh: Option<&Mesh>, attributes: &mut Attributes) {
    let mut values: Pbr = pbr.without_maps();
    let mut defaults = Pbr::default();
    let mut section = Attributes::new();
    // An empty section would not be there at all.
    section.set("Metallic", pbr.metallic);
    for (name, field) in SCALARS {
        section.set_unless_default(name, *field(&mut values), *field(&mut defaults));
    }
    for (name, field) in COLORS {
        section.set_unless_default(name, *field(&mut values), *field(&mut defaults));
    }
    if pbr.base_color_uv_set != UvSet::First {
        section.set_choice("BaseColorUvSet", &UV_SETS, pbr.base_color_uv_set);
    }
    attributes.append_section(SECTION, section);
    for (kind, map) in pbr.maps() {
        attributes.append_section(&section_of(kind), write_map(context, map, mesh));
    }
}

fn write_map(context: &SaveContext<'_>, map: &TextureMap, mesh: Option<&Mesh>) -> Attributes {
    let &TextureMap { ref texture, sampler, uv_set, matrix } = map;
    let mut section = Attributes::new();
    let has_file = matches!(texture.origin, TextureOrigin::File { file: AssetFile::Found(_), .. });
    if let Some((buffer, kind)) = mesh.filter(|_| !has_file).and_then(|mesh| find_in_mesh(mesh, texture)) {
        section.set(MESH_BUFFER, buffer as u64);
        section.set(MESH_MAP, name_of(kind));
    } else if let Some(reference) = mesh.and_then(|mesh| model_textures::reference_to(context, mesh, texture)) {
        section.set(MODEL_TEXTURE, reference);
    } else {
        section.set("Texture", context.texture(Some(texture)));
    }
    set_sampler(1, sampler, &mut section);
    section.set("UseMipMaps", sampler.mipmaps);
    section.set_choice("UvSet", &UV_SETS, uv_set);
    section.set_unless_default("Matrix", matrix, TextureMatrix::IDENTITY);
    section
}

/// The index of the first mesh buffer that has `texture` as a map, and the kind of that map.
fn find_in_mesh(mesh: &Mesh, texture: &Handle<Texture>) -> Option<(usize, MapKind)> {
    mesh.buffers().iter().enumerate().find_map(|(index, buffer)| {
        let (kind, _) = buffer.material().pbr.as_ref()?.maps().find(|(_, map)| map.texture == *texture)?;
        Some((index, kind))
    })
}

/// `None` for one of Irrlicht's materials. A map whose texture is no longer in `mesh` is preserved for the next save.
pub(super) fn read_pbr(context: &LoadContext<'_>, attributes: &Attributes, mesh: Option<&Mesh>) -> Result<Option<Pbr>> {
    let Some(section) = attributes.section(SECTION) else { return Ok(None) };
    let mut pbr = Pbr::default();
    for (name, field) in SCALARS {
        section.apply(name, |value| *field(&mut pbr) = value)?;
    }
    for (name, field) in COLORS {
        section.apply(name, |value| *field(&mut pbr) = value)?;
    }
    pbr.base_color_uv_set = section.known_choice("BaseColorUvSet", &UV_SETS)?.unwrap_or_default();
    for &kind in MapKind::ALL {
        let Some(section) = attributes.section(&section_of(kind)) else { continue };
        let map = read_map(context, &section, mesh)?;
        if map.is_none() {
            if mesh.is_some_and(|mesh| !mesh.buffers().is_empty()) {
                context.warn("a material is drawn without a picture that is no longer in its model".to_owned());
            }
            attributes.leave_section_unused(&section_of(kind));
        }
        pbr.set_map(kind, map);
    }
    Ok(Some(pbr))
}

fn read_map(context: &LoadContext<'_>, section: &Attributes, mesh: Option<&Mesh>) -> Result<Option<TextureMap>> {
    let texture = if let Some(buffer) = section.index(MESH_BUFFER)? {
        mesh.and_then(|mesh| texture_in_mesh(mesh, buffer, section.text(MESH_MAP)?))
    } else if let Some(reference) = section.text(MODEL_TEXTURE) {
        mesh.and_then(|mesh| model_textures::resolve(context, mesh, reference))
    } else {
        Some(context.texture(&section.require::<String>("Texture")?)?)
    };
    let sampler = read_sampler(section, 1, &mut |message| context.warn(message))?;
    let uv_set = section.known_choice("UvSet", &UV_SETS)?.unwrap_or_default();
    let matrix = section.get_or("Matrix", TextureMatrix::IDENTITY)?;
    Ok(texture.map(|texture| TextureMap { texture, sampler, uv_set, matrix }))
}

fn texture_in_mesh(mesh: &Mesh, buffer: usize, map_name: &str) -> Option<Handle<Texture>> {
    let pbr = mesh.buffers().get(buffer)?.material().pbr.as_ref()?;
    pbr.maps().find(|&(kind, _)| name_of(kind) == map_name).map(|(_, map)| map.texture.grab())
}
