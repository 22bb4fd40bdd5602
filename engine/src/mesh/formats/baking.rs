//! Flattening a file's node hierarchy into mesh parts, for models, X and 3DS.
//!
//! A static node's transform is baked into the vertices. A part below an animated node is bound rigidly to that node's
//! joint.

use cgmath::{InnerSpace, Matrix3, One};

use crate::base::{Affine, Error, ErrorKind, Finite, Mat4, Result, try_normalize};
use crate::mesh::{Influence, MeshPart};

/// Where a node is, relative to the nearest animated joint at or above it.
#[derive(Clone, Copy)]
pub(in crate::mesh) struct Anchor {
    /// `None` if neither the node nor any of its ancestors is animated.
    pub(in crate::mesh) joint: Option<usize>,
    /// From the node's space to that joint's space, or with no joint to the mesh's space.
    pub(in crate::mesh) offset: Mat4,
}

impl Anchor {
    /// The anchor of the mesh's own space, which is the parent of every root node.
    pub(in crate::mesh) fn mesh_space() -> Self {
        Self { joint: None, offset: Mat4::one() }
    }

    /// The anchor of a node that is an animated joint itself.
    pub(in crate::mesh) fn at_joint(joint: usize) -> Self {
        Self { joint: Some(joint), offset: Mat4::one() }
    }

    /// The anchor of a static child that has the transform `local`.
    pub(in crate::mesh) fn child(self, local: Mat4) -> Self {
        Self { joint: self.joint, offset: self.offset * local }
    }
}

/// Applies `matrix` to a part's vertices and morph targets. The winding order is unchanged, even if `matrix` mirrors.
pub(in crate::mesh) fn bake_transform(part: &mut MeshPart, matrix: Mat4) -> Result<()> {
    let affine = Affine::from(matrix);
    if affine.is_identity() {
        return Ok(());
    }
    let matrix_of = |[x, y, z]: [_; 3]| Matrix3::from_cols(x, y, z);
    let linear = matrix_of([0, 1, 2].map(|axis| affine.column(axis)));
    let normal_matrix = matrix_of(affine.normal_matrix());
    let handedness = if affine.mirrors() { -1.0 } else { 1.0 };
    for (index, vertex) in part.vertices.iter_mut().enumerate() {
        vertex.position = affine.apply(vertex.position);
        if !vertex.position.is_all_finite() {
            return Err(Error::new(
                ErrorKind::Malformed,
                format!("vertex {index} is moved out of the range of numbers"),
            ));
        }
        let stretched_tangent = linear * vertex.tangent.truncate();
        if let Some(tangent) = try_normalize(stretched_tangent) {
            vertex.tangent = tangent.extend(vertex.tangent.w * handedness);
            for offset in part.morph_targets.iter_mut().filter_map(|target| target.tangents.get_mut(index)) {
                *offset = linear * *offset / stretched_tangent.dot(tangent);
            }
        }
        let length = (normal_matrix * vertex.normal).magnitude();
        if length.is_normal() {
            let offsets = part.morph_targets.iter_mut().filter_map(|target| target.normals.get_mut(index));
            for normal in offsets.chain([&mut vertex.normal]) {
                *normal = normal_matrix * *normal / length;
            }
        }
    }
    for offset in part.morph_targets.iter_mut().flat_map(|target| &mut target.positions) {
        *offset = linear * *offset;
    }
    Ok(())
}

/// Binds every vertex of `part` to `binding`, with a weight of 1.
pub(in crate::mesh) fn bind_rigidly(part: &mut MeshPart, binding: usize) {
    part.influences =
        (0..part.vertices.len() as u32).map(|vertex| Influence::new(vertex, binding as u32, 1.0)).collect();
}
