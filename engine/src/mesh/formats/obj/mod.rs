//! Wavefront OBJ and MTL files, through tobj.
//!
//! tobj needs clean text and its errors carry no line. So each file is first checked and tidied, line by line, into
//! text that tobj cannot fail on. Mesh buffers come out in Irrlicht's order, which `.irr` files rely on.

mod clean;
mod materials;
mod statements;
mod tidy;

use std::collections::HashMap;

use crate::base::{Color, Error, Place, Result, vec2, vec3};
use crate::io::{File, FileSystem};
use crate::mesh::normals::{SmoothNormals, make_flat};
use crate::mesh::{MeshData, MeshPart};
use crate::video::Vertex;
use materials::Library;
use tidy::{Outline, Run};

pub(super) fn load(file: &File, files: &FileSystem) -> Result<MeshData> {
    let (models, Outline { libraries, runs }) = tidy::parse_geometry(&file.text())?;
    if runs.is_empty() {
        return Err(Error::malformed(Place::Line(1), "there is no face in it: no line starts with `f`"));
    }
    let mut library = Library::load(&libraries, file.path(), files)?;
    let mut pieces: Vec<Piece> = runs
        .into_iter()
        .zip(models)
        .map(|(run, model)| {
            let material = library.find(&run.material, file.path());
            Piece::new(run, model.mesh, material, library.vertex_color(material))
        })
        .collect();
    add_missing_normals(&mut pieces);
    Ok(MeshData { parts: join(pieces), materials: library.into_materials(), ..MeshData::default() })
}

/// A run of faces, in the engine's space.
struct Piece {
    part: MeshPart,
    /// The smoothing group, where 0 is none, if normals have to be computed.
    lacks_normals: Option<u32>,
}

impl Piece {
    /// OBJ is right-handed, with v upwards: x is negated, v flipped and each triangle reversed.
    fn new(run: Run, mesh: tobj::Mesh, material: usize, color: Color) -> Self {
        let mirrored = |&[x, y, z]: &[f32; 3]| vec3(-x, y, z);
        let (normals, uvs) = (mesh.normals.as_chunks().0, mesh.texcoords.as_chunks().0);
        let vertices = mesh.positions.as_chunks().0.iter().enumerate().map(|(index, position)| Vertex {
            normal: normals.get(index).map_or(vec3(0.0, 1.0, 0.0), mirrored),
            uv: uvs.get(index).map_or(vec2(0.0, 0.0), |&[u, v]| vec2(u, 1.0 - v)),
            color,
            ..Vertex::new(mirrored(position))
        });
        let (vertices, mut indices) = (vertices.collect(), mesh.indices);
        indices.chunks_exact_mut(3).for_each(<[u32]>::reverse);
        let part = MeshPart {
            name: run.group.to_string(),
            vertices,
            indices,
            material: Some(material),
            ..MeshPart::default()
        };
        Self { part, lacks_normals: normals.is_empty().then_some(run.smoothing) }
    }
}

fn add_missing_normals(pieces: &mut [Piece]) {
    let mut groups: HashMap<u32, SmoothNormals> = HashMap::new();
    for Piece { part, lacks_normals } in &mut *pieces {
        match *lacks_normals {
            Some(0) => make_flat(&mut part.vertices, &mut part.indices),
            Some(group) => groups.entry(group).or_default().add(&part.vertices, &part.indices),
            None => {}
        }
    }
    for Piece { part, lacks_normals } in pieces {
        if let Some(normals) = lacks_normals.and_then(|group| groups.get(&group)) {
            normals.apply(&mut part.vertices);
        }
    }
}

/// One part for each pair of group and material: those outside any group by material, then the rest as they come.
fn join(pieces: Vec<Piece>) -> Vec<MeshPart> {
    let mut parts: Vec<MeshPart> = Vec::new();
    let mut index_of = HashMap::new();
    for Piece { part: piece, .. } in pieces {
        let index = *index_of.entry((piece.name.clone(), piece.material)).or_insert(parts.len());
        if let Some(part) = parts.get_mut(index) {
            let first = part.vertices.len() as u32;
            part.vertices.extend(piece.vertices);
            part.indices.extend(piece.indices.iter().map(|index| first + index));
        } else {
            parts.push(piece);
        }
    }
    parts.sort_by_key(|part| if part.name.is_empty() { part.material } else { Some(usize::MAX) });
    parts
}
