//! The MilkShape 3D (MS3D) parser. The format is right-handed, so z is negated and the winding order reversed.
//!
//! As in Irrlicht there is one part for each material. `.irr` files rely on that order.

use std::collections::HashMap;

use cgmath::{Rad, Rotation3};

use super::Omissions;
use super::assembly::{Keyframe, SkeletonBuilder, fill_in_normals};
use super::binary::{
    expect_signature, expect_version, read_f32_or_zero, read_list, read_normal, read_rgba, read_three, read_u16_index,
    require_finite,
};
use super::derived_images::{DerivedImages, OpacityChannel};
use crate::base::{Color, Mat4, Quat, Result, Vec3, vec3};
use crate::io::{File, FileSystem, Reader};
use crate::mesh::{Influence, JointData, Keys, MaterialData, MeshData, MeshPart};
use crate::video::{MaterialType, Vertex};

const NAME_BYTES: usize = 32;
const PATH_BYTES: usize = 128;
const VERTEX_BYTES: usize = 15;
const TRIANGLE_BYTES: usize = 70;
const MATERIAL_BYTES: usize = 361;
const KEYFRAME_BYTES: usize = 16;
/// The bit of a material's mode that turns on sphere mapping.
const SPHERE_MAP: u8 = 0x80;

/// An MS3D vertex: a position and its skin weights. Normals and texture coordinates belong to the triangles' corners.
struct SharedVertex {
    position: Vec3,
    weights: [JointWeight; 4],
}

#[derive(Clone, Copy)]
struct JointWeight {
    /// An index into the file's joints. One that is out of range counts as no joint.
    joint: Option<u8>,
    weight: f32,
}

#[derive(Clone, Copy)]
struct Corner {
    /// An index into the shared vertices.
    shared_index: usize,
    /// Complete except for the colour, which comes from the material.
    vertex: Vertex,
}

struct Triangle {
    corners: [Corner; 3],
    material: Option<u8>,
}

struct Material {
    data: MaterialData,
    /// The path of the material's alpha map.
    alpha_map: Option<String>,
}

pub(super) fn load(file: &File, files: &FileSystem, omissions: &Omissions) -> Result<MeshData> {
    let mut reader = file.reader();
    expect_signature(&mut reader, "MS3D000000", "a MilkShape model")?;
    expect_version(&mut reader, 3..=4)?;
    let mut vertices = read_list(&mut reader, VERTEX_BYTES, read_vertex)?;
    let mut triangles = read_list(&mut reader, TRIANGLE_BYTES, |record| read_triangle(record, &vertices))?;
    read_groups(&mut reader, &mut triangles)?;
    let materials = read_list(&mut reader, MATERIAL_BYTES, |record| read_material(record, omissions))?;
    let (mut materials, alpha_maps): (Vec<_>, Vec<_>) =
        materials.into_iter().map(|material| (material.data, material.alpha_map)).unzip();
    let frames_per_second = reader.f32()?.max(1.0);
    let _current_time_and_total_frames = reader.take(8)?;
    let joints = (0..reader.u16()?).map(|_| Joint::read(&mut reader, frames_per_second)).collect::<Result<Vec<_>>>()?;
    // Exporters disagree about the optional sections that follow, and the model is usable without them.
    if !joints.is_empty()
        && let Err(error) = read_extra_weights(reader, &mut vertices)
    {
        log::warn!("each vertex follows only one joint: {}", error.in_file(file.path()));
    }

    let mut skeleton = SkeletonBuilder::default();
    let bindings = add_joints(&joints, &mut skeleton)?;
    let parts = build_parts(&triangles, &vertices, &materials, &bindings);
    let mut derived = DerivedImages::new(file.path(), files, omissions);
    for index in parts.iter().filter_map(|part| part.material) {
        if let Some(alpha_map) = &alpha_maps[index] {
            derived.apply_opacity(&mut materials[index], alpha_map, OpacityChannel::Automatic);
        }
    }
    let rig = skeleton.into_rig(frames_per_second);
    Ok(MeshData { parts, materials, images: derived.into_images(), rig, ..MeshData::default() })
}

/// Reads a one-byte index. Models with more than 127 joints use the byte as unsigned, so only -1 means none.
fn optional_index(reader: &mut Reader<'_>) -> Result<Option<u8>> {
    let index = reader.u8()?;
    Ok((index != u8::MAX).then_some(index))
}

fn to_left_handed(vector: Vec3) -> Vec3 {
    vec3(vector.x, vector.y, -vector.z)
}

/// Converts the file's Euler angles, in radians, to a rotation in the engine's space.
fn rotation_from_euler(angles: Vec3) -> Quat {
    Quat::from_angle_z(Rad(angles.z)) * Quat::from_angle_y(Rad(-angles.y)) * Quat::from_angle_x(Rad(-angles.x))
}

fn read_vertex(mut record: Reader<'_>) -> Result<SharedVertex> {
    let _flags = record.take(1)?;
    let position = to_left_handed(record.vec3()?);
    let mut weights = [JointWeight { joint: None, weight: 0.0 }; 4];
    weights[0] = JointWeight { joint: optional_index(&mut record)?, weight: 1.0 };
    Ok(SharedVertex { position, weights })
}

fn read_triangle(mut record: Reader<'_>, vertices: &[SharedVertex]) -> Result<Triangle> {
    let _flags = record.take(2)?;
    let indices = read_three(|| read_u16_index(&mut record, vertices.len(), "vertex"))?;
    let normals = read_three(|| read_normal(&mut record).map(to_left_handed))?;
    let u = read_three(|| read_f32_or_zero(&mut record))?;
    let v = read_three(|| read_f32_or_zero(&mut record))?;
    let corners = [2, 1, 0].map(|corner| {
        let shared_index = indices[corner];
        let vertex = Vertex::new(vertices[shared_index].position);
        Corner { shared_index, vertex: vertex.with_normal(normals[corner]).with_uv([u[corner], v[corner]]) }
    });
    Ok(Triangle { corners, material: None })
}

/// Reads the groups, each of which assigns a material to its triangles.
fn read_groups(reader: &mut Reader<'_>, triangles: &mut [Triangle]) -> Result<()> {
    for _ in 0..reader.u16()? {
        let _flags_and_name = reader.take(1 + NAME_BYTES)?;
        let members =
            read_list(reader, size_of::<u16>(), |mut record| read_u16_index(&mut record, triangles.len(), "triangle"))?;
        let material = optional_index(reader)?;
        for member in members {
            triangles[member].material = material;
        }
    }
    Ok(())
}

fn read_material(mut record: Reader<'_>, omissions: &Omissions) -> Result<Material> {
    let name = Some(record.fixed_text(NAME_BYTES)?);
    let [ambient, diffuse, specular] = read_three(|| read_rgba(&mut record))?;
    let emissive = read_rgba(&mut record)?;
    let shininess = record.f32()?.clamp(0.0, 128.0);
    let opacity = record.f32()?.clamp(0.0, 1.0);
    let is_sphere_map = record.u8()? & SPHERE_MAP != 0;
    let texture = read_path(&mut record)?;
    let alpha_map = read_path(&mut record)?;
    let material_type = if opacity < 1.0 {
        MaterialType::VertexAlpha
    } else if is_sphere_map && alpha_map.is_none() {
        MaterialType::SphereMap
    } else {
        MaterialType::Solid
    };
    if is_sphere_map && material_type != MaterialType::SphereMap {
        omissions.add("the sphere mapping of transparent materials");
    }
    let data = MaterialData {
        name,
        texture,
        material_type,
        ambient,
        diffuse: diffuse.with_alpha(opacity),
        specular,
        emissive,
        shininess,
        ..MaterialData::default()
    };
    Ok(Material { data, alpha_map })
}

/// Reads a texture's path. `None` if the field is blank.
fn read_path(record: &mut Reader<'_>) -> Result<Option<String>> {
    let path = record.fixed_text(PATH_BYTES)?.trim().to_owned();
    Ok((!path.is_empty()).then_some(path))
}

/// A joint in the engine's space. The file's keys are relative to the rest pose; these are relative to the parent.
struct Joint<'a> {
    /// Where the joint starts in the file, for errors.
    start: Reader<'a>,
    name: String,
    parent_name: String,
    rest: Mat4,
    rotations: Vec<Keyframe<Quat>>,
    positions: Vec<Keyframe<Vec3>>,
}

impl<'a> Joint<'a> {
    fn read(reader: &mut Reader<'a>, frames_per_second: f32) -> Result<Self> {
        // The first byte holds the editor's flags.
        let start = reader.take(1)?;
        let name = reader.fixed_text(NAME_BYTES)?;
        let parent_name = reader.fixed_text(NAME_BYTES)?;
        let rest_rotation = rotation_from_euler(reader.vec3()?);
        let rest_position = to_left_handed(reader.vec3()?);
        let rotation_count = reader.u16()?.into();
        let position_count = reader.u16()?.into();
        let rotations = reader.records(rotation_count, KEYFRAME_BYTES, |mut key| {
            let frame = read_frame(&mut key, frames_per_second)?;
            Ok(Keyframe { frame, value: rest_rotation * rotation_from_euler(key.vec3()?) })
        })?;
        let positions = reader.records(position_count, KEYFRAME_BYTES, |mut key| {
            let frame = read_frame(&mut key, frames_per_second)?;
            Ok(Keyframe {
                frame,
                value: require_finite(key, rest_position + rest_rotation * to_left_handed(key.vec3()?))?,
            })
        })?;
        let rest = Mat4::from_translation(rest_position) * Mat4::from(rest_rotation);
        Ok(Self { start, name, parent_name, rest, rotations, positions })
    }
}

/// Reads a key's time in seconds, and converts it to a frame. The file counts frames from 1, and the engine from 0.
fn read_frame(key: &mut Reader<'_>, frames_per_second: f32) -> Result<f32> {
    /// Keys are set on whole frames, which a time in seconds does not hold exactly.
    const SNAP_FRAMES: f32 = 1e-3;
    let frame = require_finite(*key, key.f32()? * frames_per_second - 1.0)?;
    Ok(if (frame - frame.round()).abs() < SNAP_FRAMES { frame.round() } else { frame })
}

/// Adds `joints` to `skeleton`, parents first. Returns each joint's index in the skeleton, which is also its binding.
fn add_joints(joints: &[Joint<'_>], skeleton: &mut SkeletonBuilder) -> Result<Vec<Option<usize>>> {
    // Reversed, so that the first of several joints with one name wins.
    let named = joints.iter().enumerate().rev().filter(|(_, joint)| !joint.name.is_empty());
    let by_name: HashMap<&str, usize> = named.map(|(index, joint)| (joint.name.as_str(), index)).collect();
    let parent_of = |index: usize| by_name.get(joints[index].parent_name.as_str()).copied();
    let mut new_indices = vec![None; joints.len()];
    for (first, joint) in joints.iter().enumerate() {
        let ancestry = std::iter::successors(Some(first), |&index| parent_of(index));
        let pending: Vec<usize> =
            ancestry.take_while(|&index| new_indices[index].is_none()).take(joints.len() + 1).collect();
        if pending.len() > joints.len() {
            return Err(joint.start.error(format!("the parents of the joint {:?} form a loop", joint.name)));
        }
        for index in pending.into_iter().rev() {
            let joint = &joints[index];
            let parent = parent_of(index).and_then(|parent| new_indices[parent]);
            let new_index = skeleton.add_joint(joint.start, JointData::new(joint.name.clone(), parent, joint.rest))?;
            skeleton.add_track(new_index, joint.positions.clone(), Keys::Position);
            skeleton.add_track(new_index, joint.rotations.clone(), Keys::Rotation);
            new_indices[index] = Some(new_index);
        }
    }
    Ok(new_indices)
}

/// Reads the optional section that gives each vertex three more joints, after skipping the comments before it.
fn read_extra_weights(mut reader: Reader<'_>, vertices: &mut [SharedVertex]) -> Result<()> {
    struct ExtraWeights {
        joints: [Option<u8>; 3],
        /// The weights of the vertex's first joint and of the first two `joints`. The last joint has the remainder.
        weights: [u8; 3],
    }

    if reader.is_empty() {
        return Ok(());
    }
    expect_version(&mut reader, 1..=1)?;
    // Comments on groups, materials and joints start with an index. The comment on the model does not.
    for index_bytes in [4, 4, 4, 0] {
        for _ in 0..reader.count()? {
            reader.take(index_bytes)?;
            let length = reader.count()?;
            reader.take(length)?;
        }
    }
    if reader.is_empty() {
        return Ok(());
    }
    expect_version(&mut { reader }, 1..=3)?;
    let sub_version = reader.count()?;
    let full_weight = if sub_version == 1 { 255.0 } else { 100.0 };
    // A record has 6 bytes in sub-version 1, and 4 more in each later one.
    let extras = reader.records(vertices.len(), 2 + 4 * sub_version, |mut record| {
        Ok(ExtraWeights { joints: read_three(|| optional_index(&mut record))?, weights: record.array()? })
    })?;
    for (vertex, extra) in vertices.iter_mut().zip(extras).filter(|(_, extra)| extra.weights != [0; 3]) {
        let [a, b, c] = extra.weights.map(f32::from);
        let weights = [a, b, c, full_weight - a - b - c];
        let joints = [vertex.weights[0].joint, extra.joints[0], extra.joints[1], extra.joints[2]];
        vertex.weights =
            std::array::from_fn(|slot| JointWeight { joint: joints[slot], weight: weights[slot] / full_weight });
    }
    Ok(())
}

/// One part for each material that is in use, and then one for the triangles that have none.
fn build_parts(
    triangles: &[Triangle],
    vertices: &[SharedVertex],
    materials: &[MaterialData],
    bindings: &[Option<usize>],
) -> Vec<MeshPart> {
    let part_materials = (0..materials.len()).map(Some).chain([None]);
    let mut parts: Vec<MeshPart> =
        part_materials.map(|material| MeshPart { material, ..MeshPart::default() }).collect();
    let mut vertex_of = HashMap::new();
    for triangle in triangles {
        let part_index = triangle.material.map_or(materials.len(), |index| materials.len().min(index.into()));
        let part = &mut parts[part_index];
        let color = materials.get(part_index).map_or(Color::WHITE, |material| material.diffuse);
        for Corner { shared_index, vertex } in triangle.corners {
            let attributes = [vertex.normal.x, vertex.normal.y, vertex.normal.z, vertex.uv.x, vertex.uv.y];
            let index =
                *vertex_of.entry((part_index, shared_index, attributes.map(f32::to_bits))).or_insert_with(|| {
                    let index = part.vertices.len() as u32;
                    part.vertices.push(vertex.with_color(color));
                    for JointWeight { joint, weight } in vertices[shared_index].weights {
                        if let Some(&Some(binding)) = joint.and_then(|joint| bindings.get(usize::from(joint)))
                            && weight > 0.0
                        {
                            part.influences.push(Influence::new(index, binding as u32, weight));
                        }
                    }
                    index
                });
            part.indices.push(index);
        }
    }
    parts.retain(|part| !part.indices.is_empty());
    for part in &mut parts {
        fill_in_normals(part);
    }
    parts
}
