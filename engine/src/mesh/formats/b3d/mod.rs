//! Blitz3D models: a tree of nodes, which all become joints, with meshes, weights and keys.

mod brush;

use cgmath::{InnerSpace, One};
use rustc_hash::FxHashMap;

use super::assembly::{Skeleton, fill_in_normals};
use super::records::{NO_NORMAL, counts, finite, long_index, normal, rgba, signature, uv, version};
use crate::base::{Color, Mat4, Quat, Result, Vec3, unit};
use crate::io::{File, FileSystem, Reader};
use crate::mesh::{Influence, JointData, Keys, MaterialData, MeshData, MeshPart};
use crate::video::Vertex;
use brush::{Brush, Layer};

// Many brushes may copy one path, and many parts one vertex's weights, so neither may be of any length.
const MOST_PATH_BYTES: usize = 1024;
const MOST_WEIGHTS: usize = 16;

pub(super) fn load(file: &File, _: &FileSystem) -> Result<MeshData> {
    let mut reader = Reader::new(file.bytes());
    signature(&mut { reader }, "BB3D", "a B3D model")?;
    let (_, mut root) = chunk(&mut reader)?;
    // The hundreds count changes that an older reader cannot skip.
    version(&mut root, 0..=99)?;

    let mut model = Model::default();
    let mut open: Vec<(Reader<'_>, Option<usize>)> = vec![(root, None)];
    while let Some((mut rest, node)) = open.pop() {
        if rest.is_empty() {
            continue;
        }
        let (kind, mut data) = chunk(&mut rest)?;
        open.push((rest, node));
        match (&kind, node) {
            (b"TEXS", _) => model.read_textures(data)?,
            (b"BRUS", _) => model.read_brushes(data)?,
            (b"NODE", _) => {
                let child = model.read_node(&mut data, node)?;
                open.push((data, Some(child)));
            }
            (b"MESH", Some(node)) => model.read_mesh(data, node)?,
            (b"BONE", Some(node)) => model.read_weights(data, node)?,
            (b"KEYS", Some(node)) => model.keys[node].read(data)?,
            (b"ANIM", _) => model.rate = Some(data.skipped(8)?.f32()?).filter(|&rate| rate > 0.0).or(model.rate),
            _ => {}
        }
    }
    Ok(model.finish())
}

fn chunk<'a>(reader: &mut Reader<'a>) -> Result<([u8; 4], Reader<'a>)> {
    let (kind, size) = (reader.array()?, reader.count()?);
    Ok((kind, reader.take(size)?))
}

/// An index, or -1 for none.
fn optional_index(reader: &mut Reader<'_>, length: usize, what: &str) -> Result<Option<usize>> {
    if { *reader }.i32()? == -1 { reader.i32().map(|_| None) } else { long_index(reader, length, what).map(Some) }
}

/// The file has w first, and the inverse rotation.
fn rotation(reader: &mut Reader<'_>) -> Result<Quat> {
    let (start, stored) = (*reader, Quat::from_sv(reader.f32()?, -reader.vec3()?));
    Ok(if finite(start, stored.magnitude2())?.is_normal() { stored.normalize() } else { Quat::one() })
}

#[derive(Default)]
struct Model {
    textures: Vec<Layer>,
    materials: Vec<MaterialData>,
    skeleton: Skeleton,
    /// For each joint.
    keys: Vec<NodeKeys>,
    meshes: Vec<NodeMesh>,
    rate: Option<f32>,
}

impl Model {
    fn read_textures(&mut self, mut data: Reader<'_>) -> Result<()> {
        while !data.is_empty() {
            let (start, path) = (data, data.text()?);
            if path.len() > MOST_PATH_BYTES {
                return Err(start.error(format!("a texture's path is longer than {MOST_PATH_BYTES} bytes")));
            }
            self.textures.push(Layer { path, flags: data.i32()?, blend: data.i32()? });
            data.take(20)?;
        }
        Ok(())
    }

    fn read_brushes(&mut self, mut data: Reader<'_>) -> Result<()> {
        let layer_count = data.count()?;
        while !data.is_empty() {
            let (name, color, shine) = (data.text()?, rgba(&mut data)?, data.f32()?.clamp(0.0, 1.0));
            let (blend, effects) = (data.i32()?, data.i32()?);
            let layers =
                data.records(layer_count, 4, |mut it| optional_index(&mut it, self.textures.len(), "texture"))?;
            let layers = layers.into_iter().flatten().map(|index| &self.textures[index]);
            let material = Brush { color, shine, blend, effects }.material(layers.filter(|it| !it.path.is_empty()));
            self.materials.push(MaterialData { name: Some(name), ..material });
        }
        Ok(())
    }

    fn read_node(&mut self, data: &mut Reader<'_>, parent: Option<usize>) -> Result<usize> {
        let (name, start, position, scale) = (data.text()?, *data, data.vec3()?, data.vec3()?);
        let rotation = rotation(data)?;
        let stretch = Mat4::from_nonuniform_scale(scale.x, scale.y, scale.z);
        let rest = Mat4::from_translation(position) * Mat4::from(rotation) * stretch;
        let held = (scale.x.min(scale.y).min(scale.z) <= 0.0).then_some((rotation, scale));
        self.keys.push(NodeKeys { held, ..NodeKeys::default() });
        self.skeleton.add_joint(start, JointData::new(name, parent, rest))
    }

    fn read_mesh(&mut self, mut data: Reader<'_>, node: usize) -> Result<()> {
        let mut mesh = NodeMesh { node, ..NodeMesh::default() };
        let brush = optional_index(&mut data, self.materials.len(), "brush")?;
        while !data.is_empty() {
            match chunk(&mut data)? {
                (kind, vertices) if &kind == b"VRTS" => mesh.read_vertices(vertices, self.skeleton.global(node))?,
                (kind, mut triangles) if &kind == b"TRIS" => {
                    let brush = optional_index(&mut triangles, self.materials.len(), "brush")?.or(brush);
                    let corner = |mut record| long_index(&mut record, mesh.vertices.len(), "vertex");
                    let corners = triangles.records(triangles.remaining().div_ceil(12) * 3, 4, corner)?;
                    mesh.surfaces.extend((!corners.is_empty()).then_some((brush, corners)));
                }
                _ => {}
            }
        }
        mesh.weights.resize(mesh.vertices.len(), Vec::new());
        self.meshes.push(mesh);
        Ok(())
    }

    fn read_weights(&mut self, mut data: Reader<'_>, node: usize) -> Result<()> {
        // A file of animation alone has bones and no mesh.
        let Some(mesh) = self.meshes.last_mut() else { return Ok(()) };
        while !data.is_empty() {
            let (vertex, weight) = (long_index(&mut data, mesh.vertices.len(), "vertex")?, data.f32()?);
            if weight > 0.0 {
                let strongest = &mut mesh.weights[vertex];
                strongest.insert(strongest.partition_point(|other| other.1 >= weight), (node as u32, weight));
                strongest.truncate(MOST_WEIGHTS);
            }
        }
        Ok(())
    }

    fn finish(self) -> MeshData {
        let Self { materials, mut skeleton, keys, meshes, rate, .. } = self;
        for (joint, mut keys) in keys.into_iter().enumerate() {
            keys.hold_the_rest();
            skeleton.add_track(joint, keys.positions, Keys::Position);
            skeleton.add_track(joint, keys.rotations, Keys::Rotation);
            skeleton.add_track(joint, keys.scales, Keys::Scale);
        }
        let (moves, mut parts) = (skeleton.moving_joints(), Vec::new());
        for mut mesh in meshes {
            // A mesh that has no bones is carried by its node.
            if moves[mesh.node] && mesh.weights.iter().all(Vec::is_empty) {
                mesh.weights.fill(vec![(mesh.node as u32, 1.0)]);
            }
            parts.extend(mesh.surfaces.iter().map(|(brush, corners)| mesh.part(corners, *brush, &materials)));
        }
        MeshData { parts, materials, rig: skeleton.into_rig(rate.unwrap_or(25.0)), ..MeshData::default() }
    }
}

#[derive(Default)]
struct NodeKeys {
    positions: Vec<(f32, Vec3)>,
    scales: Vec<(f32, Vec3)>,
    rotations: Vec<(f32, Quat)>,
    /// As at rest, if the scale is zero or negative, for then the matrix does not tell the two apart.
    held: Option<(Quat, Vec3)>,
}

impl NodeKeys {
    fn hold_the_rest(&mut self) {
        match self.held {
            Some((rotation, _)) if self.rotations.is_empty() && !self.scales.is_empty() => {
                self.rotations.push((0.0, rotation));
            }
            Some((_, scale)) if self.scales.is_empty() && !self.rotations.is_empty() => self.scales.push((0.0, scale)),
            _ => {}
        }
    }

    fn read(&mut self, mut data: Reader<'_>) -> Result<()> {
        let flags = data.i32()?;
        while !data.is_empty() {
            let frame = data.i32()? as f32 - 1.0;
            if flags & 1 != 0 {
                self.positions.push((frame, data.vec3()?));
            }
            if flags & 2 != 0 {
                self.scales.push((frame, data.vec3()?));
            }
            if flags & 4 != 0 {
                self.rotations.push((frame, rotation(&mut data)?));
            }
        }
        Ok(())
    }
}

#[derive(Default)]
struct NodeMesh {
    node: usize,
    vertices: Vec<Vertex>,
    has_colors: bool,
    /// Each vertex's joints and their weights, strongest first.
    weights: Vec<Vec<(u32, f32)>>,
    /// A brush, and the corners of its triangles.
    surfaces: Vec<(Option<usize>, Vec<usize>)>,
}

impl NodeMesh {
    fn read_vertices(&mut self, mut data: Reader<'_>, global: Mat4) -> Result<()> {
        let [flags, uv_sets, numbers_per_set] = counts(&mut data)?;
        self.has_colors = flags & 2 != 0;
        // The cofactors keep normals upright under uneven scale.
        let [x, y, z] = [global.x, global.y, global.z].map(|axis| axis.truncate());
        let for_normals = cgmath::Matrix3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * x.cross(y).dot(z).signum();
        let set_bytes = numbers_per_set.saturating_mul(4);
        while !data.is_empty() {
            let mut vertex = Vertex::new(finite(data, (global * data.vec3()?.extend(1.0)).truncate())?);
            let stored = if flags & 1 != 0 { normal(&mut data)? } else { NO_NORMAL };
            vertex.normal = unit(for_normals * stored).unwrap_or(NO_NORMAL);
            if self.has_colors {
                vertex.color = rgba(&mut data)?;
            }
            let mut sets = data.take(uv_sets.saturating_mul(set_bytes))?;
            for set in [&mut vertex.uv, &mut vertex.second_uv].into_iter().take(uv_sets).filter(|_| set_bytes >= 8) {
                *set = uv(&mut sets.take(set_bytes)?)?;
            }
            self.vertices.push(vertex);
        }
        Ok(())
    }

    /// With only the vertices that `corners` use.
    fn part(&self, corners: &[usize], material: Option<usize>, materials: &[MaterialData]) -> MeshPart {
        let diffuse = material.map_or(Color::WHITE, |index| materials[index].diffuse);
        let tint = if self.has_colors { Color::WHITE.with_alpha(diffuse.a) } else { diffuse };
        let (mut part, mut vertex_of) = (MeshPart { material, ..MeshPart::default() }, FxHashMap::default());
        for &corner in corners {
            part.indices.push(*vertex_of.entry(corner).or_insert_with(|| {
                let (index, vertex) = (part.vertices.len() as u32, self.vertices[corner]);
                part.vertices.push(vertex.with_color(vertex.color * tint));
                let weights = self.weights[corner].iter();
                part.influences.extend(weights.map(|&(joint, weight)| Influence::new(index, joint, weight)));
                index
            }));
        }
        fill_in_normals(&mut part);
        part
    }
}
