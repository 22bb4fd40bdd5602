//! MilkShape 3D models. As in Irrlicht there is one part for each material, which `.irr` files rely on.

use std::collections::HashMap;

use cgmath::{Rad, Rotation3};

use super::assembly::{Skeleton, fill_in_normals};
use super::records::{finite, lenient_f32, list, normal, rgba, short_index, signature, three, version};
use crate::base::{Color, Mat4, Quat, Result, Vec3, vec3};
use crate::io::{File, FileSystem, Reader};
use crate::mesh::{Influence, JointData, Keys, MaterialData, MeshData, MeshPart};
use crate::video::{MaterialType, Vertex};

const NAME_BYTES: usize = 32;
const PATH_BYTES: usize = 128;

/// A position, which the corners of several triangles share.
struct Point {
    position: Vec3,
    /// Joints in the file's order, and their weights. A number past the last joint is none.
    weights: [(Option<u8>, f32); 4],
}

struct Triangle {
    /// Each has its point's index, and a vertex that lacks only a colour.
    corners: [(usize, Vertex); 3],
    material: Option<u8>,
}

pub(super) fn load(file: &File, _: &FileSystem) -> Result<MeshData> {
    let mut reader = Reader::new(file.bytes());
    signature(&mut reader, "MS3D000000", "a MilkShape model")?;
    version(&mut reader, 3..=4)?;
    let mut points = list(&mut reader, 15, |record| {
        let mut record = record.skipped(1)?;
        let (position, joint) = (mirrored(record.vec3()?), optional_index(&mut record)?);
        Ok(Point { position, weights: [(joint, 1.0), (None, 0.0), (None, 0.0), (None, 0.0)] })
    })?;
    let mut triangles = list(&mut reader, 70, |record| read_triangle(record, &points))?;
    for _ in 0..reader.u16()? {
        reader.take(1 + NAME_BYTES)?;
        let members = list(&mut reader, 2, |mut record| short_index(&mut record, triangles.len(), "triangle"))?;
        let material = optional_index(&mut reader)?;
        members.into_iter().for_each(|member| triangles[member].material = material);
    }
    let materials = list(&mut reader, 361, read_material)?;
    let frames_per_second = reader.f32()?.max(1.0);
    reader.take(8)?;
    let joints = (0..reader.u16()?).map(|_| Joint::read(&mut reader, frames_per_second)).collect::<Result<Vec<_>>>()?;
    // Exporters disagree about what follows, and the model is whole without it.
    if !joints.is_empty()
        && let Err(error) = read_extra_weights(reader, &mut points)
    {
        log::warn!("each vertex follows only one joint: {}", error.in_file(file.path()));
    }

    let (skeleton, bindings) = build_skeleton(&joints)?;
    let parts = build_parts(&triangles, &points, &materials, &bindings);
    Ok(MeshData { parts, materials, rig: skeleton.into_rig(frames_per_second), ..MeshData::default() })
}

/// The byte is unsigned in models that have more than 127 joints, so only -1 is none.
fn optional_index(reader: &mut Reader<'_>) -> Result<Option<u8>> {
    Ok(Some(reader.u8()?).filter(|&index| index != u8::MAX))
}

fn mirrored(vector: Vec3) -> Vec3 {
    vec3(vector.x, vector.y, -vector.z)
}

/// Euler angles of the file, as a rotation in the engine's space.
fn rotation(angles: Vec3) -> Quat {
    Quat::from_angle_z(Rad(angles.z)) * Quat::from_angle_y(Rad(-angles.y)) * Quat::from_angle_x(Rad(-angles.x))
}

fn read_triangle(mut record: Reader<'_>, points: &[Point]) -> Result<Triangle> {
    record.take(2)?;
    let indices = three(|| short_index(&mut record, points.len(), "vertex"))?;
    let normals = three(|| normal(&mut record).map(mirrored))?;
    let (u, v) = (three(|| lenient_f32(&mut record))?, three(|| lenient_f32(&mut record))?);
    let corners = [2, 1, 0].map(|corner| {
        let vertex = Vertex::new(points[indices[corner]].position);
        (indices[corner], vertex.with_normal(normals[corner]).with_uv([u[corner], v[corner]]))
    });
    Ok(Triangle { corners, material: None })
}

fn read_material(mut record: Reader<'_>) -> Result<MaterialData> {
    let name = Some(record.fixed_text(NAME_BYTES)?);
    let ([ambient, diffuse, specular], emissive) = (three(|| rgba(&mut record))?, rgba(&mut record)?);
    let (shininess, opacity) = (record.f32()?.clamp(0.0, 128.0), record.f32()?.clamp(0.0, 1.0));
    record.take(1)?;
    let (texture, alpha_map) = (record.fixed_text(PATH_BYTES)?, record.fixed_text(PATH_BYTES)?);
    let texture = Some(texture.trim().to_owned()).filter(|path| !path.is_empty());
    let material_type = match &texture {
        Some(texture) if texture.eq_ignore_ascii_case(alpha_map.trim()) => MaterialType::Alpha,
        _ if opacity < 1.0 => MaterialType::VertexAlpha,
        _ => MaterialType::Solid,
    };
    let (diffuse, rest) = (diffuse.with_alpha(opacity), MaterialData::default());
    Ok(MaterialData { name, texture, material_type, ambient, diffuse, specular, emissive, shininess, ..rest })
}

/// In the engine's space, with keys that no longer depend on the rest pose.
struct Joint<'a> {
    place: Reader<'a>,
    name: String,
    parent: String,
    rest: Mat4,
    rotations: Vec<(f32, Quat)>,
    positions: Vec<(f32, Vec3)>,
}

impl<'a> Joint<'a> {
    fn read(reader: &mut Reader<'a>, frames_per_second: f32) -> Result<Self> {
        let place = reader.take(1)?;
        let (name, parent) = (reader.fixed_text(NAME_BYTES)?, reader.fixed_text(NAME_BYTES)?);
        let (turn, position) = (rotation(reader.vec3()?), mirrored(reader.vec3()?));
        let frame = |key: &mut Reader<'_>| -> Result<f32> {
            let frame = finite(*key, key.f32()? * frames_per_second - 1.0)?;
            // Keys are set on whole frames, which seconds do not hold exactly.
            Ok(if (frame - frame.round()).abs() < 1e-3 { frame.round() } else { frame })
        };
        let (rotation_count, position_count) = (reader.u16()?.into(), reader.u16()?.into());
        let rotations =
            reader.records(rotation_count, 16, |mut key| Ok((frame(&mut key)?, turn * rotation(key.vec3()?))))?;
        let positions = reader.records(position_count, 16, |mut key| {
            Ok((frame(&mut key)?, finite(key, position + turn * mirrored(key.vec3()?))?))
        })?;
        Ok(Self {
            place,
            name,
            parent,
            rest: Mat4::from_translation(position) * Mat4::from(turn),
            rotations,
            positions,
        })
    }
}

/// Puts parents first, and also returns the number that each joint then has.
fn build_skeleton(joints: &[Joint<'_>]) -> Result<(Skeleton, Vec<Option<usize>>)> {
    let named = joints.iter().enumerate().rev().filter(|(_, joint)| !joint.name.is_empty());
    let by_name: HashMap<&str, usize> = named.map(|(index, joint)| (joint.name.as_str(), index)).collect();
    let parent_of = |index: usize| by_name.get(joints[index].parent.as_str()).copied();
    let (mut skeleton, mut numbers) = (Skeleton::default(), vec![None; joints.len()]);
    for (first, joint) in joints.iter().enumerate() {
        let ancestry = std::iter::successors(Some(first), |&index| parent_of(index));
        let waiting: Vec<usize> =
            ancestry.take_while(|&index| numbers[index].is_none()).take(joints.len() + 1).collect();
        if waiting.len() > joints.len() {
            return Err(joint.place.error(format!("the parents of the joint {:?} form a loop", joint.name)));
        }
        for index in waiting.into_iter().rev() {
            let (joint, parent) = (&joints[index], parent_of(index).and_then(|parent| numbers[parent]));
            let number = skeleton.add_joint(joint.place, JointData::new(joint.name.clone(), parent, joint.rest))?;
            skeleton.add_track(number, joint.positions.clone(), Keys::Position);
            skeleton.add_track(number, joint.rotations.clone(), Keys::Rotation);
            numbers[index] = Some(number);
        }
    }
    Ok((skeleton, numbers))
}

/// Reads past the comments to the section that gives each point three more joints, if the file goes that far.
fn read_extra_weights(mut reader: Reader<'_>, points: &mut [Point]) -> Result<()> {
    if reader.is_empty() {
        return Ok(());
    }
    version(&mut reader, 1..=1)?;
    // Those on groups, materials and joints start with an index, and that on the model does not.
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
    version(&mut { reader }, 1..=3)?;
    let edition = reader.count()?;
    let whole = if edition == 1 { 255.0 } else { 100.0 };
    let extras = reader.records(points.len(), 2 + 4 * edition, |mut record| {
        Ok((three(|| optional_index(&mut record))?, record.array::<3>()?))
    })?;
    for (point, (joints, shares)) in points.iter_mut().zip(extras).filter(|(_, extra)| extra.1 != [0; 3]) {
        // The shares are those of the point's own joint and the next two. The last joint has what is left.
        let [a, b, c] = shares.map(f32::from);
        let shares = [(point.weights[0].0, a), (joints[0], b), (joints[1], c), (joints[2], whole - a - b - c)];
        point.weights = shares.map(|(joint, share)| (joint, share / whole));
    }
    Ok(())
}

fn build_parts(
    triangles: &[Triangle],
    points: &[Point],
    materials: &[MaterialData],
    bindings: &[Option<usize>],
) -> Vec<MeshPart> {
    let choices = (0..materials.len()).map(Some).chain([None]);
    let mut parts: Vec<MeshPart> = choices.map(|material| MeshPart { material, ..MeshPart::default() }).collect();
    let mut vertex_of = HashMap::new();
    for triangle in triangles {
        let slot = triangle.material.map_or(materials.len(), |index| materials.len().min(index.into()));
        let (part, color) = (&mut parts[slot], materials.get(slot).map_or(Color::WHITE, |material| material.diffuse));
        for (point, vertex @ Vertex { normal, uv, .. }) in triangle.corners {
            let key = (slot, point, [normal.x, normal.y, normal.z, uv.x, uv.y].map(f32::to_bits));
            part.indices.push(*vertex_of.entry(key).or_insert_with(|| {
                let index = part.vertices.len() as u32;
                part.vertices.push(vertex.with_color(color));
                part.influences.extend(points[point].weights.into_iter().filter_map(|(joint, weight)| {
                    let binding = (*bindings.get(usize::from(joint?))?)?;
                    (weight > 0.0).then(|| Influence::new(index, binding as u32, weight))
                }));
                index
            }));
        }
    }
    parts.retain(|part| !part.indices.is_empty());
    parts.iter_mut().for_each(fill_in_normals);
    parts
}
