//! The Quake 3 BSP parser: a level's world geometry, lightmaps and entities.
//!
//! The format has Z up, so y and z are swapped. The BSP tree and the potentially visible sets are not read.

mod entities;
mod faces;
mod lightmaps;
mod lumps;
mod patches;
mod shaders;
mod surfaces;

use std::collections::BTreeMap;

use super::Omissions;
use crate::base::{Place, Result};
use crate::io::{File, FileSystem, Limits};
use crate::mesh::{MeshData, MeshPart};
use faces::Face;
use lightmaps::Lightmaps;
use lumps::Lumps;
use surfaces::{ShaderLibrary, Surface, SurfaceMaterial};

/// What the faces of one mesh part have in common.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct PartKey {
    texture: usize,
    lightmap_page: Option<usize>,
}

pub(super) fn load(file: &File, files: &FileSystem, omissions: &Omissions) -> Result<MeshData> {
    let lumps = Lumps::read(file.reader())?;
    let limits = files.limits();
    let markers = entities::read(lumps.entities)?;
    let textures = lumps.textures.read_all(Surface::read)?;
    let faces = world_faces(&lumps, &textures, &limits, omissions)?;
    let lightmaps = Lightmaps::new(lumps.lightmaps, &limits);
    let library = ShaderLibrary::new(file.path(), files, &textures);

    let mut groups: BTreeMap<PartKey, Vec<&Face<'_>>> = BTreeMap::new();
    for face in &faces {
        let lightmap_page = face.lightmap.and_then(|lightmap| lightmaps.page_of(lightmap));
        groups.entry(PartKey { texture: face.texture, lightmap_page }).or_default().push(face);
    }
    let mut data = MeshData { markers, images: lightmaps.pages()?, ..MeshData::default() };
    for (PartKey { texture, lightmap_page }, faces) in groups {
        let lightmap_name = lightmap_page.map(lightmaps::page_name);
        let SurfaceMaterial { material, vertex_color } = library.material(&textures[texture], lightmap_name);
        library.report_unsupported(&textures[texture], omissions);
        let name = textures[texture].name.clone();
        let mut part = MeshPart { name, material: Some(data.materials.len()), ..MeshPart::default() };
        for face in faces {
            let first = part.vertices.len();
            face.add_to(&mut part)?;
            for vertex in &mut part.vertices[first..] {
                vertex.color = vertex_color.unwrap_or(vertex.color);
                vertex.second_uv = lightmaps.atlas_uv(face.lightmap, vertex.second_uv);
            }
        }
        data.parts.push(part);
        data.materials.push(material);
    }
    Ok(data)
}

/// The faces of model 0, the world, except the sky and faces with no triangles. The other models are doors, lifts and
/// triggers.
fn world_faces<'a>(
    lumps: &Lumps<'a>,
    textures: &[Surface],
    limits: &Limits,
    omissions: &Omissions,
) -> Result<Vec<Face<'a>>> {
    // A model's record has a bounding box, then the index of its first face, then its count of faces.
    const BOUNDS_BYTES: usize = 24;
    const FACE_COUNT_OFFSET: usize = BOUNDS_BYTES + 4;
    let mut world = lumps.models.records.skipped(BOUNDS_BYTES)?;
    let records = lumps.faces.range(&mut world)?;
    let face_counts = lumps.models.read_all(|model| model.skipped(FACE_COUNT_OFFSET)?.i32())?;
    if face_counts.iter().skip(1).any(|&count| count > 0) {
        omissions.add("doors, lifts and other moving parts");
    }
    let mut faces = Vec::new();
    let mut total_cost = 0_u64;
    for face in records.read_all(|record| Face::read(record, lumps, omissions))?.into_iter().flatten() {
        if textures[face.texture].is_sky() {
            omissions.add("the sky");
        } else {
            // Faces may share vertices and indices, so the file's size does not bound the geometry that they produce.
            total_cost = total_cost.saturating_add(face.cost());
            limits
                .check_generated_triangles(total_cost)
                .map_err(|error| error.at(Place::Offset(face.offset as u64)))?;
            faces.push(face);
        }
    }
    Ok(faces)
}
