//! The 3DS keyframer section, whose nodes instantiate each object once or many times. Only the first key of each track
//! is used.
//!
//! Matrices here are in the file's axes, with Z up. Only the result of `instance_transforms` is in the engine's.

use std::collections::HashMap;

use cgmath::{InnerSpace, One, Rad, SquareMatrix, Vector4};

use super::chunks::{Chunk, Chunks};
use super::id;
use super::objects::Object;
use crate::base::{Mat4, Result, Vec3, try_normalize, vec3};
use crate::io::Reader;
use crate::mesh::formats::Omissions;
use crate::mesh::formats::binary::{read_f32_or_zero, read_three};

/// The parent id of a root node.
const NO_PARENT: u16 = u16::MAX;

struct Node {
    /// The name of the object that the node instantiates. `None` for a light or a camera.
    object: Option<String>,
    id: u16,
    parent_id: Option<u16>,
    pivot: Vec3,
    local: Mat4,
    has_keys: bool,
}

/// For each object, the transform of each of its instances. A transform applies to the object's stored vertices, in the
/// engine's axes.
pub(super) fn instance_transforms(
    keyframer: &Chunks<'_>,
    objects: &[Object<'_>],
    omissions: &Omissions,
) -> Result<Vec<Vec<Mat4>>> {
    let mut nodes = Vec::new();
    for &Chunk { id, data } in &keyframer.0 {
        if (id::AMBIENT_NODE..=id::SPOTLIGHT_NODE).contains(&id) {
            nodes.push(Node::read(id, &Chunks::read(data)?, nodes.len() as u16, omissions)?);
        }
    }
    // For each object's name, the transforms from its local space to the world.
    let mut world_transforms_by_name: HashMap<&str, Vec<Mat4>> = HashMap::new();
    for (node, global) in nodes.iter().zip(global_matrices(&nodes)) {
        if let Some(name) = &node.object
            && (node.has_keys || node.parent_id.is_some())
        {
            world_transforms_by_name.entry(name).or_default().push(global * Mat4::from_translation(-node.pivot));
        }
    }
    let mut name_counts: HashMap<&str, usize> = HashMap::new();
    for object in objects {
        *name_counts.entry(&object.name).or_default() += 1;
    }
    let of_object = |object: &Object<'_>| {
        // Exporters truncate names to ten characters, and nothing says which of two objects of one name a node means.
        let is_unique = name_counts[object.name.as_str()] == 1;
        if is_unique
            && let Some(world_transforms) = world_transforms_by_name.get(object.name.as_str())
            && let Some(transforms) = stored_to_world(object.matrix, world_transforms)
        {
            transforms
        } else {
            vec![Mat4::one()]
        }
    };
    Ok(objects.iter().map(of_object).collect())
}

/// Converts an object's `world_transforms`, which apply to its local space, into transforms of its stored vertices.
/// `None` if the object has a single instance, where it is stored.
fn stored_to_world(mesh_matrix: Mat4, world_transforms: &[Mat4]) -> Option<Vec<Mat4>> {
    // An exporter that writes a mesh matrix has already applied it to the vertices, including shear that no node can
    // express.
    if world_transforms.len() == 1 && mesh_matrix != Mat4::one() {
        return None;
    }
    let mut to_local = mesh_matrix.invert()?;
    // 3D Studio records an object's mirroring only in its mesh matrix, and not in its node.
    if mesh_matrix.determinant() < 0.0 && !world_transforms.iter().any(|&world| is_near(world, mesh_matrix)) {
        to_local = Mat4::from_nonuniform_scale(-1.0, 1.0, 1.0) * to_local;
    }
    let swap_y_and_z = Mat4::from_cols(Vector4::unit_x(), Vector4::unit_z(), Vector4::unit_y(), Vector4::unit_w());
    let convert = |&world: &Mat4| {
        // Where the node only repeats the mesh matrix, the stored vertices are more exact than any product.
        if is_near(world, mesh_matrix) { Mat4::one() } else { swap_y_and_z * world * to_local * swap_y_and_z }
    };
    Some(world_transforms.iter().map(convert).collect())
}

fn is_near(a: Mat4, b: Mat4) -> bool {
    (0..4).all(|column| (a[column] - b[column]).magnitude() <= 1e-5 * b[column].magnitude())
}

/// Each node's world transform. A parent may come after its child in the file. A cycle of parents is broken where it
/// closes.
fn global_matrices(nodes: &[Node]) -> Vec<Mat4> {
    let by_id: HashMap<u16, usize> = nodes.iter().enumerate().rev().map(|(index, node)| (node.id, index)).collect();
    let parent_of = |index: usize| by_id.get(&nodes[index].parent_id?).copied();
    let mut globals = vec![Mat4::one(); nodes.len()];
    let mut is_reached = vec![false; nodes.len()];
    for first in 0..nodes.len() {
        let ancestry = std::iter::successors(Some(first), |&index| parent_of(index));
        let pending: Vec<usize> =
            ancestry.take_while(|&index| !std::mem::replace(&mut is_reached[index], true)).collect();
        for index in pending.into_iter().rev() {
            globals[index] = parent_of(index).map_or(Mat4::one(), |parent| globals[parent]) * nodes[index].local;
        }
    }
    globals
}

impl Node {
    /// Reads a node chunk of the type `kind`. In old files a node has no id, and its `index` in the file serves as one.
    fn read(kind: u16, chunks: &Chunks<'_>, index: u16, omissions: &Omissions) -> Result<Self> {
        let (name, parent_id) = match chunks.first(id::NODE_HEADER) {
            Some(mut header) => (Some(header.text()?), header.skipped(4)?.u16()?),
            None => (None, NO_PARENT),
        };
        let position = Track::read(chunks, id::POSITION_TRACK, read_vector)?;
        let scale = Track::read(chunks, id::SCALE_TRACK, read_vector)?;
        let rotation = Track::read(chunks, id::ROTATION_TRACK, read_rotation)?;
        let has_morph_or_hide_keys = [id::MORPH_TRACK, id::HIDE_TRACK]
            .into_iter()
            .any(|id| chunks.first(id).is_some_and(|mut data| key_count(&mut data).is_ok_and(|count| count > 0)));
        if kind == id::OBJECT_NODE
            && (position.is_animated || scale.is_animated || rotation.is_animated || has_morph_or_hide_keys)
        {
            omissions.add("animation");
        }
        let rest_scale = scale.first.unwrap_or(vec3(1.0, 1.0, 1.0));
        let local = position.first.map_or(Mat4::one(), Mat4::from_translation)
            * rotation.first.unwrap_or(Mat4::one())
            * Mat4::from_nonuniform_scale(rest_scale.x, rest_scale.y, rest_scale.z);
        Ok(Self {
            object: if kind == id::OBJECT_NODE { name } else { None },
            id: chunks.first(id::NODE_ID).map_or(Ok(index), |mut data| data.u16())?,
            parent_id: (parent_id != NO_PARENT).then_some(parent_id),
            pivot: chunks.first(id::PIVOT).map_or(Ok(vec3(0.0, 0.0, 0.0)), |mut data| read_vector(&mut data))?,
            local,
            has_keys: position.first.is_some() || rotation.first.is_some() || scale.first.is_some(),
        })
    }
}

/// What is kept of a keyframe track.
struct Track<T> {
    /// The value of the first key.
    first: Option<T>,
    /// Whether the track has more than one key.
    is_animated: bool,
}

impl<T> Track<T> {
    fn read(node: &Chunks<'_>, id: u16, read_value: fn(&mut Reader<'_>) -> Result<T>) -> Result<Self> {
        let Some(mut data) = node.first(id) else { return Ok(Self { first: None, is_animated: false }) };
        let count = key_count(&mut data)?;
        if count == 0 {
            return Ok(Self { first: None, is_animated: false });
        }
        let _frame = data.u32()?;
        // Five flag bits say which of tension, continuity, bias, ease to and ease from follow, each as an `f32`.
        let spline_numbers = (data.u16()? & 0x1F).count_ones() as usize;
        data.take(4 * spline_numbers)?;
        Ok(Self { first: Some(read_value(&mut data)?), is_animated: count > 1 })
    }
}

/// Reads a track's header, and returns its number of keys.
fn key_count(track: &mut Reader<'_>) -> Result<u32> {
    let _flags_and_reserved = track.take(10)?;
    track.u32()
}

fn read_vector(data: &mut Reader<'_>) -> Result<Vec3> {
    read_three(|| read_f32_or_zero(data)).map(Vec3::from)
}

/// Reads a rotation key: a clockwise angle in radians, and an axis.
fn read_rotation(data: &mut Reader<'_>) -> Result<Mat4> {
    let angle = read_f32_or_zero(data)?;
    Ok(try_normalize(read_vector(data)?).map_or(Mat4::one(), |axis| Mat4::from_axis_angle(axis, Rad(-angle))))
}
