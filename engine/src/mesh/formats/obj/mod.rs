//! The Wavefront OBJ and MTL parser. The tobj crate parses the geometry.
//!
//! tobj misreads some common spellings, and its errors carry no line number. Each file is therefore validated and
//! sanitised first, line by line, into text that tobj cannot fail on.
//!
//! The parts come out in Irrlicht's order, which `.irr` files rely on.

mod chunks;
mod clean_lines;
mod corners;
mod materials;
mod mtl_material;
mod nodes;
mod sanitize;
mod statements;
mod texture_map;

use std::collections::HashMap;
use std::sync::Arc;

use super::Omissions;
use super::derived_images::DerivedImages;
use super::triangulation::Triangulator;
use crate::base::{Color, Error, Place, Result, vec2, vec3};
use crate::io::{File, FileSystem};
use crate::mesh::model_data::ModelData;
use crate::mesh::normals::{SmoothNormals, make_flat};
use crate::mesh::{MaterialData, MeshData, MeshPart};
use crate::video::{Topology, Vertex};
use corners::Faces;
use materials::MaterialLibrary;
use sanitize::{NO_COLOR, Objects, ParsedObj};

pub(super) fn load(file: &File, files: &FileSystem, omissions: &Omissions) -> Result<MeshData> {
    Ok(parse(file, files, omissions, Objects::Ignored)?.mesh)
}

pub(super) fn load_model(file: &File, files: &FileSystem, omissions: &Omissions) -> Result<ModelData> {
    parse(file, files, omissions, Objects::Kept).map(nodes::model_of)
}

struct ObjContents {
    /// Each part has the name of its group.
    mesh: MeshData,
    /// The name of each part's object.
    objects: Vec<Arc<str>>,
}

fn parse(file: &File, files: &FileSystem, omissions: &Omissions, objects: Objects) -> Result<ObjContents> {
    let text = file.text();
    let ParsedObj { models, structure } = sanitize::parse_geometry(&text, objects)?;
    if structure.runs.is_empty() {
        return Err(Error::malformed(Place::Line(1), "there is no face in it: no line starts with `f`, `l` or `p`"));
    }
    for feature in &structure.unsupported {
        omissions.add(feature);
    }
    if memchr::memmem::find(text.as_bytes(), b"\n#MRGB ").is_some() {
        omissions.add("ZBrush's colours in #MRGB lines");
    }
    let mut library = MaterialLibrary::load(&structure.libraries, file.path(), files)?;
    let mut triangulator = Triangulator::new(omissions);
    let channel_max = color_channel_max(&models);
    let mut run_meshes = Vec::new();
    for ((run, faces), model) in structure.runs.into_iter().zip(structure.faces).zip(models) {
        let material = library.find(&run.material);
        let vertices = vertices_of(&model.mesh, library.vertex_color(material), channel_max);
        let normals = match run.smoothing {
            _ if !model.mesh.normals.is_empty() || run.topology != Topology::Triangles => NormalSource::File,
            0 => NormalSource::Flat,
            group => NormalSource::Smooth { group },
        };
        let indices = match run.topology {
            Topology::Triangles => triangles_of(faces, &vertices, &mut triangulator),
            Topology::Lines => faces.vertices.chunks_exact(3).flat_map(|corners| [corners[0], corners[1]]).collect(),
            Topology::Points => faces.vertices.into_iter().step_by(3).collect(),
        };
        let part = MeshPart {
            name: run.group.to_string(),
            material: Some(material),
            topology: run.topology,
            ..MeshPart::new(vertices, indices)
        };
        run_meshes.push(RunMesh { part, object: run.object, normals });
    }
    library.warn_of_names(file.path());
    add_missing_normals(&mut run_meshes);
    let (objects, mut parts): (Vec<_>, Vec<_>) =
        merge_runs(run_meshes).into_iter().map(|merged| (merged.object, merged.part)).unzip();
    let mut derived = DerivedImages::new(file.path(), files, omissions);
    let mut materials = library.materials(&parts, &mut derived, omissions);
    unlight_lines_and_points(&mut parts, &mut materials);
    let mesh = MeshData { parts, materials, images: derived.into_images(), ..MeshData::default() };
    Ok(ObjContents { mesh, objects })
}

/// Lines and points have no normals to be lit by, so they get one plain unlit material. Their vertices have the colours.
fn unlight_lines_and_points(parts: &mut [MeshPart], materials: &mut Vec<MaterialData>) {
    let unlit = materials.len();
    for part in parts.iter_mut().filter(|part| part.topology != Topology::Triangles) {
        materials.resize(unlit + 1, MaterialData { lighting: false, ..MaterialData::default() });
        part.material = Some(unlit);
    }
}

/// The geometry of one run of faces, in the engine's space.
struct RunMesh {
    part: MeshPart,
    object: Arc<str>,
    normals: NormalSource,
}

/// Where the normals of a run of faces come from.
#[derive(Clone, Copy)]
enum NormalSource {
    File,
    /// Each face gets its own normal.
    Flat,
    /// Normals are averaged over all the faces of this smoothing group.
    Smooth {
        group: u32,
    },
}

/// The value of a vertex colour's channel at full intensity: normally 1, but some scanners write bytes. Rounding and
/// bright paint can exceed 1 a little, so only a value above 2 indicates bytes.
fn color_channel_max(models: &[tobj::Model]) -> f32 {
    let mut channels = models.iter().flat_map(|model| &model.mesh.vertex_color);
    if channels.any(|&channel| channel > 2.0) { 255.0 } else { 1.0 }
}

/// Converts tobj's vertices. OBJ is right-handed and its v axis points up, so x is negated and v is flipped.
fn vertices_of(mesh: &tobj::Mesh, material_color: Color, channel_max: f32) -> Vec<Vertex> {
    let mirrored = |&[x, y, z]: &[f32; 3]| vec3(-x, y, z);
    let normals = mesh.normals.as_chunks().0;
    let uvs = mesh.texcoords.as_chunks().0;
    let colors: &[[f32; 3]] = mesh.vertex_color.as_chunks().0;
    let color_of = |index: usize| match colors.get(index) {
        Some(channels) if channels[0] != NO_COLOR => {
            let [r, g, b] = channels.map(|channel| (channel / channel_max).clamp(0.0, 1.0));
            Color::rgba(r, g, b, material_color.a)
        }
        _ => material_color,
    };
    let vertices = mesh.positions.as_chunks().0.iter().enumerate().map(|(index, position)| Vertex {
        normal: normals.get(index).map_or(vec3(0.0, 1.0, 0.0), mirrored),
        uv: uvs.get(index).map_or(vec2(0.0, 0.0), |&[u, v]| vec2(u, 1.0 - v)),
        color: color_of(index),
        ..Vertex::new(mirrored(position))
    });
    vertices.collect()
}

/// Triangulates faces into a list of indices. The winding order is reversed, because x is negated.
fn triangles_of(faces: Faces, vertices: &[Vertex], triangulator: &mut Triangulator<'_>) -> Vec<u32> {
    let Faces { vertices: mut corners, sizes } = faces;
    if sizes.is_empty() {
        for triangle in corners.chunks_exact_mut(3) {
            triangle.reverse();
        }
        return corners;
    }
    let mut indices = Vec::with_capacity(3 * corners.len().saturating_sub(2 * sizes.len()));
    let mut rest = corners.as_slice();
    for size in sizes {
        let face;
        (face, rest) = rest.split_at(size as usize);
        for &[a, b, c] in triangulator.triangulate(face.iter().map(|&index| vertices[index as usize].position)) {
            indices.extend([face[c], face[b], face[a]]);
        }
    }
    indices
}

/// Computes the normals that the file lacks. A smoothing group may span several runs.
fn add_missing_normals(run_meshes: &mut [RunMesh]) {
    let mut groups: HashMap<u32, SmoothNormals> = HashMap::new();
    for RunMesh { part, normals, .. } in &mut *run_meshes {
        match *normals {
            NormalSource::File => {}
            NormalSource::Flat => make_flat(&mut part.vertices, &mut part.indices),
            NormalSource::Smooth { group } => groups.entry(group).or_default().add(&part.vertices, &part.indices),
        }
    }
    for RunMesh { part, normals, .. } in run_meshes {
        if let NormalSource::Smooth { group } = normals {
            groups[group].apply(&mut part.vertices);
        }
    }
}

/// Merges the runs that have the same object, group and material. As in Irrlicht, the parts that have no name come first,
/// ordered by material, and the others follow in the file's order. Irrlicht has no lines or points, so those go last.
fn merge_runs(run_meshes: Vec<RunMesh>) -> Vec<RunMesh> {
    let mut merged: Vec<RunMesh> = Vec::new();
    let mut index_of = HashMap::new();
    for run in run_meshes {
        let key = (Arc::clone(&run.object), run.part.name.clone(), run.part.material, run.part.topology);
        let index = *index_of.entry(key).or_insert(merged.len());
        if let Some(RunMesh { part, .. }) = merged.get_mut(index) {
            let first = part.vertices.len() as u32;
            part.vertices.extend(run.part.vertices);
            part.indices.extend(run.part.indices.iter().map(|index| first + index));
        } else {
            merged.push(run);
        }
    }
    merged.sort_by_key(|RunMesh { part, object, .. }| {
        let rank = if part.name.is_empty() && object.is_empty() { part.material } else { Some(usize::MAX) };
        (part.topology != Topology::Triangles, rank)
    });
    merged
}
