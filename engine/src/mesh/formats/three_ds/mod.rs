//! The 3D Studio (3DS) parser. The format has Z up, so y and z are swapped.
//!
//! As in Irrlicht, all objects are merged into one part for each material. `.irr` files rely on that order.

mod chunks;
mod id;
mod materials;
mod nodes;
mod objects;

use std::collections::HashMap;

use super::Omissions;
use super::baking::bake_transform;
use super::budget::MemoryBudget;
use super::derived_images::DerivedImages;
use crate::base::{Affine, Color, Error, Mat4, Place, Result};
use crate::io::{File, FileSystem};
use crate::mesh::{MaterialData, MeshData, MeshPart};
use crate::video::Vertex;
use chunks::{Chunk, Chunks};
use objects::Object;

pub(super) fn load(file: &File, files: &FileSystem, omissions: &Omissions) -> Result<MeshData> {
    let whole = file.reader();
    if { whole }.u16().ok() != Some(id::MAIN) {
        return Err(whole.error("this is not a 3DS file, which starts with \"MM\""));
    }
    let main = Chunk::read(&mut { whole })?.data;
    let sections = Chunks::read(main)?;
    let editor = sections.children_of(id::EDITOR)?;
    let material_chunks = editor.all(id::MATERIAL).map(Chunks::read).collect::<Result<Vec<_>>>()?;
    let mut materials = material_chunks.iter().map(materials::read).collect::<Result<Vec<_>>>()?;
    let objects = read_objects(&editor, &materials, omissions)?;
    let instances =
        sections.children_of(id::KEYFRAMER).and_then(|nodes| nodes::instance_transforms(&nodes, &objects, omissions));
    // Some exporters write a broken keyframer section. The objects are usable without it, each once where it is stored.
    let instances = instances.unwrap_or_else(|error| {
        omissions.add(&format!("instances and animation ({error})"));
        vec![vec![Mat4::from_scale(1.0)]; objects.len()]
    });

    let part_materials = (0..materials.len()).map(Some).chain([None]);
    let mut parts: Vec<MeshPart> =
        part_materials.map(|material| MeshPart { material, ..MeshPart::default() }).collect();
    let budget = MemoryBudget::new(file.bytes().len(), files.limits());
    for (object, instances) in objects.iter().zip(instances) {
        let at_object = |error: Error| error.at(Place::Offset(object.start.offset() as u64));
        budget.spend::<Vertex>(object.geometry.vertices.len().saturating_mul(instances.len())).map_err(at_object)?;
        for transform in instances {
            add_instance(object, transform, &materials, &mut parts).map_err(at_object)?;
        }
    }
    parts.retain(|part| !part.vertices.is_empty());
    if parts.is_empty() {
        return Err(main.error("there is no face in it"));
    }
    let mut derived = DerivedImages::new(file.path(), files, omissions);
    for part in &mut parts {
        part.indices = (0..part.vertices.len() as u32).collect();
        if let Some(index) = part.material {
            materials::add_maps(&mut materials[index], &material_chunks[index], &mut derived, omissions)?;
        }
    }
    Ok(MeshData { parts, materials, images: derived.into_images(), ..MeshData::default() })
}

fn read_objects<'a>(editor: &Chunks<'a>, materials: &[MaterialData], omissions: &Omissions) -> Result<Vec<Object<'a>>> {
    // Reversed, so that the first of several materials with one name wins.
    let named =
        materials.iter().enumerate().rev().filter_map(|(index, material)| Some((material.name.as_deref()?, index)));
    let by_name: HashMap<&str, usize> = named.collect();
    let mut objects = Vec::new();
    for mut data in editor.all(id::OBJECT) {
        let name = data.text()?;
        let content = Chunks::read(data)?;
        if let Some(mesh) = content.first(id::MESH) {
            if let Some(object) = Object::read(&name, mesh, &by_name)? {
                objects.push(object);
            }
        } else if content.first(id::LIGHT).is_some() {
            omissions.add("lights");
        }
    }
    Ok(objects)
}

/// Appends a copy of `object`, moved by `transform`, to `parts`. There is one part for each material, and a last one
/// for faces that have none.
fn add_instance(
    object: &Object<'_>,
    transform: Mat4,
    materials: &[MaterialData],
    parts: &mut [MeshPart],
) -> Result<()> {
    let mut geometry = MeshPart::new(object.geometry.vertices.clone(), Vec::new());
    bake_transform(&mut geometry, transform)?;
    let is_mirrored = Affine::from(transform).mirrors();
    for (face, &material) in geometry.vertices.chunks_mut(3).zip(&object.materials) {
        if is_mirrored {
            face.reverse();
        }
        let color = material.map_or(Color::WHITE, |index| materials[index].diffuse);
        parts[material.unwrap_or(materials.len())].vertices.extend(face.iter().map(|vertex| vertex.with_color(color)));
    }
    Ok(())
}
