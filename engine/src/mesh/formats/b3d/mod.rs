//! The Blitz3D (B3D) parser. A file is a tree of chunks whose `NODE`s hold meshes, bone weights and keyframes.
//!
//! Every node becomes a joint. The format's space is the engine's.

mod brush;
mod node_mesh;

use std::collections::HashSet;

use cgmath::{InnerSpace, One};

use super::Omissions;
use super::assembly::{Keyframe, SkeletonBuilder};
use super::binary::{expect_signature, expect_version, read_i32_index, read_rgba, require_finite};
use super::budget::MemoryBudget;
use super::derived_images::DerivedImages;
use crate::base::{Mat4, Place, Quat, Result, Vec3};
use crate::io::{File, FileSystem, Reader};
use crate::mesh::rig_data::DEFAULT_FRAMES_PER_SECOND;
use crate::mesh::{Influence, JointData, Keys, MaterialData, MeshData};
use brush::{Brush, Layer};
use node_mesh::{JointWeight, NodeMesh, Surface};

/// The longest texture path. Many brushes may copy one path, so an unlimited length could exhaust memory.
const MAX_PATH_BYTES: usize = 1024;
const INDEX_BYTES: usize = 4;

pub(super) fn load(file: &File, files: &FileSystem, omissions: &Omissions) -> Result<MeshData> {
    let mut reader = file.reader();
    expect_signature(&mut { reader }, "BB3D", "a B3D model")?;
    let mut root = Chunk::read(&mut reader)?.data;
    // The version is major × 100 + minor. A new major version has changes that an older reader cannot skip.
    expect_version(&mut root, 0..=99)?;

    let mut model = Model::default();
    let mut stack = vec![OpenChunk { unread: root, node: None }];
    while let Some(OpenChunk { mut unread, node }) = stack.pop() {
        if unread.is_empty() {
            continue;
        }
        let Chunk { tag, mut data } = Chunk::read(&mut unread)?;
        stack.push(OpenChunk { unread, node });
        match (&tag, node) {
            (b"TEXS", _) => model.read_textures(data)?,
            (b"BRUS", _) => model.read_brushes(data)?,
            (b"NODE", _) => {
                let child = model.read_node(&mut data, node)?;
                stack.push(OpenChunk { unread: data, node: Some(child) });
            }
            (b"MESH", Some(node)) => model.read_mesh(data, node)?,
            (b"BONE", Some(node)) => model.read_weights(data, node)?,
            (b"KEYS", Some(node)) => model.keys[node].read(data)?,
            (b"ANIM", _) => model.read_animation(data)?,
            _ => {}
        }
    }
    let mut derived = DerivedImages::new(file.path(), files, omissions);
    let materials = model.materials(&mut derived, omissions);
    let budget = MemoryBudget::new(file.bytes().len(), files.limits());
    let mesh = model.finish(materials, &budget)?;
    Ok(MeshData { images: derived.into_images(), ..mesh })
}

struct Chunk<'a> {
    tag: [u8; 4],
    data: Reader<'a>,
}

impl<'a> Chunk<'a> {
    fn read(reader: &mut Reader<'a>) -> Result<Self> {
        let tag = reader.array()?;
        let size = reader.count()?;
        Ok(Self { tag, data: reader.take(size)? })
    }
}

/// A chunk whose children are being read. They are kept on an explicit stack, because nodes may nest to any depth.
struct OpenChunk<'a> {
    unread: Reader<'a>,
    /// The joint of the `NODE` chunk, or `None` for the root chunk.
    node: Option<usize>,
}

/// Reads an `i32` index into a list of `length` items, in which -1 means none.
fn optional_index(reader: &mut Reader<'_>, length: usize, what: &str) -> Result<Option<usize>> {
    if { *reader }.i32()? == -1 { reader.i32().map(|_| None) } else { read_i32_index(reader, length, what).map(Some) }
}

/// Reads a quaternion. The file stores w first, and holds the inverse of the engine's rotation.
fn read_rotation(reader: &mut Reader<'_>) -> Result<Quat> {
    let start = *reader;
    let stored = Quat::from_sv(reader.f32()?, -reader.vec3()?);
    Ok(if require_finite(start, stored.magnitude2())?.is_normal() { stored.normalize() } else { Quat::one() })
}

/// What has been read of a file so far.
#[derive(Default)]
struct Model {
    textures: Vec<Layer>,
    brushes: Vec<Brush>,
    skeleton: SkeletonBuilder,
    /// The keyframes of each joint.
    keys: Vec<NodeKeys>,
    meshes: Vec<NodeMesh>,
    frames_per_second: Option<f32>,
}

impl Model {
    fn read_textures(&mut self, mut data: Reader<'_>) -> Result<()> {
        while !data.is_empty() {
            let start = data;
            let path = data.text()?;
            if path.len() > MAX_PATH_BYTES {
                return Err(start.error(format!("a texture's path is longer than {MAX_PATH_BYTES} bytes")));
            }
            self.textures.push(Layer::read(path, &mut data)?);
        }
        Ok(())
    }

    fn read_brushes(&mut self, mut data: Reader<'_>) -> Result<()> {
        let layer_count = data.count()?;
        while !data.is_empty() {
            let name = data.text()?;
            let color = read_rgba(&mut data)?;
            let shine = data.f32()?.clamp(0.0, 1.0);
            let blend = data.i32()?;
            let effects = data.i32()?;
            let layers = data.records(layer_count, INDEX_BYTES, |mut record| {
                optional_index(&mut record, self.textures.len(), "texture")
            })?;
            self.brushes.push(Brush {
                name,
                color,
                shine,
                blend,
                effects,
                layers: layers.into_iter().flatten().collect(),
            });
        }
        Ok(())
    }

    fn read_animation(&mut self, mut data: Reader<'_>) -> Result<()> {
        let _flags_and_frame_count = data.take(8)?;
        let frames_per_second = data.f32()?;
        if frames_per_second > 0.0 {
            self.frames_per_second = Some(frames_per_second);
        }
        Ok(())
    }

    /// Reads the fields of a `NODE` chunk, up to its child chunks. Returns the index of the node's joint.
    fn read_node(&mut self, data: &mut Reader<'_>, parent: Option<usize>) -> Result<usize> {
        let name = data.text()?;
        let start = *data;
        let position = data.vec3()?;
        let scale = data.vec3()?;
        let rotation = read_rotation(data)?;
        let scaling = Mat4::from_nonuniform_scale(scale.x, scale.y, scale.z);
        let rest = Mat4::from_translation(position) * Mat4::from(rotation) * scaling;
        let is_ambiguous = scale.x.min(scale.y).min(scale.z) <= 0.0;
        let ambiguous_rest = is_ambiguous.then_some(RestPose { rotation, scale });
        self.keys.push(NodeKeys { ambiguous_rest, ..NodeKeys::default() });
        self.skeleton.add_joint(start, JointData::new(name, parent, rest))
    }

    fn read_mesh(&mut self, mut data: Reader<'_>, node: usize) -> Result<()> {
        let mut mesh = NodeMesh { node, offset: data.offset(), ..NodeMesh::default() };
        let brush = optional_index(&mut data, self.brushes.len(), "brush")?;
        while !data.is_empty() {
            let Chunk { tag, data: mut content } = Chunk::read(&mut data)?;
            match &tag {
                b"VRTS" => mesh.read_vertices(content, self.skeleton.global(node))?,
                b"TRIS" => {
                    let brush = optional_index(&mut content, self.brushes.len(), "brush")?.or(brush);
                    // Rounded up, so that an incomplete last triangle is an error.
                    let triangle_count = content.remaining().div_ceil(3 * INDEX_BYTES);
                    let read_index = |mut record| read_i32_index(&mut record, mesh.vertices.len(), "vertex");
                    let indices = content.records(triangle_count * 3, INDEX_BYTES, read_index)?;
                    if !indices.is_empty() {
                        mesh.surfaces.push(Surface { brush, indices });
                    }
                }
                _ => {}
            }
        }
        mesh.weights.resize(mesh.vertices.len(), Vec::new());
        self.meshes.push(mesh);
        Ok(())
    }

    /// Reads a `BONE` chunk, whose weights apply to the most recent mesh.
    fn read_weights(&mut self, mut data: Reader<'_>, node: usize) -> Result<()> {
        // An animation-only file has bones and no mesh.
        let Some(mesh) = self.meshes.last_mut() else { return Ok(()) };
        while !data.is_empty() {
            let vertex = read_i32_index(&mut data, mesh.vertices.len(), "vertex")?;
            let weight = data.f32()?;
            if weight > 0.0 {
                mesh.weights[vertex].push(JointWeight { joint: node as u32, weight });
            }
        }
        Ok(())
    }

    /// One material for each brush. A brush that no triangle uses keeps only its name, so its images are never read.
    fn materials(&self, derived: &mut DerivedImages<'_>, omissions: &Omissions) -> Vec<MaterialData> {
        let surfaces = self.meshes.iter().flat_map(|mesh| &mesh.surfaces);
        let used: HashSet<usize> = surfaces.filter_map(|surface| surface.brush).collect();
        let convert = |(index, brush): (usize, &Brush)| {
            if used.contains(&index) {
                brush.material(&self.textures, derived, omissions)
            } else {
                MaterialData { name: Some(brush.name.clone()), ..MaterialData::default() }
            }
        };
        self.brushes.iter().enumerate().map(convert).collect()
    }

    fn finish(self, materials: Vec<MaterialData>, budget: &MemoryBudget) -> Result<MeshData> {
        let Self { mut skeleton, keys, meshes, frames_per_second, textures: _, brushes: _ } = self;
        for (joint, mut keys) in keys.into_iter().enumerate() {
            keys.key_ambiguous_rest();
            skeleton.add_track(joint, keys.positions, Keys::Position);
            skeleton.add_track(joint, keys.rotations, Keys::Rotation);
            skeleton.add_track(joint, keys.scales, Keys::Scale);
        }
        let is_animated = skeleton.animated_joints();
        let mut parts = Vec::new();
        for mut mesh in meshes {
            // A mesh that has no bone weights is bound rigidly to its node, if that node moves.
            if is_animated[mesh.node] && mesh.weights.iter().all(Vec::is_empty) {
                mesh.weights.fill(vec![JointWeight { joint: mesh.node as u32, weight: 1.0 }]);
            }
            for surface in &mesh.surfaces {
                let part = mesh.part(surface, &materials);
                // Many parts may copy one vertex, with any number of weights.
                let spent = budget.spend::<Influence>(part.influences.len());
                spent.map_err(|error| error.at(Place::Offset(mesh.offset as u64)))?;
                parts.push(part);
            }
        }
        Ok(MeshData {
            parts,
            materials,
            rig: skeleton.into_rig(frames_per_second.unwrap_or(DEFAULT_FRAMES_PER_SECOND)),
            ..MeshData::default()
        })
    }
}

#[derive(Default)]
struct NodeKeys {
    positions: Vec<Keyframe<Vec3>>,
    scales: Vec<Keyframe<Vec3>>,
    rotations: Vec<Keyframe<Quat>>,
    /// The node's rest pose, if a component of its scale is zero or negative. The rest matrix of such a node cannot be
    /// decomposed into the same rotation and scale again.
    ambiguous_rest: Option<RestPose>,
}

#[derive(Clone, Copy)]
struct RestPose {
    rotation: Quat,
    scale: Vec3,
}

impl NodeKeys {
    // The bits of a `KEYS` chunk's flags, which say what each key holds.
    const HAS_POSITION: i32 = 1;
    const HAS_SCALE: i32 = 2;
    const HAS_ROTATION: i32 = 4;

    /// If only one of rotation and scale is animated and the rest matrix is ambiguous, keys the other at its rest
    /// value.
    fn key_ambiguous_rest(&mut self) {
        let Some(RestPose { rotation, scale }) = self.ambiguous_rest else { return };
        if self.rotations.is_empty() && !self.scales.is_empty() {
            self.rotations.push(Keyframe { frame: 0.0, value: rotation });
        } else if self.scales.is_empty() && !self.rotations.is_empty() {
            self.scales.push(Keyframe { frame: 0.0, value: scale });
        }
    }

    fn read(&mut self, mut data: Reader<'_>) -> Result<()> {
        let flags = data.i32()?;
        while !data.is_empty() {
            // The file counts frames from 1.
            let frame = data.i32()? as f32 - 1.0;
            if flags & Self::HAS_POSITION != 0 {
                self.positions.push(Keyframe { frame, value: data.vec3()? });
            }
            if flags & Self::HAS_SCALE != 0 {
                self.scales.push(Keyframe { frame, value: data.vec3()? });
            }
            if flags & Self::HAS_ROTATION != 0 {
                self.rotations.push(Keyframe { frame, value: read_rotation(&mut data)? });
            }
        }
        Ok(())
    }
}
