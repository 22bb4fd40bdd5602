//! Putting together the parts of a file that is a tree of nodes.

use std::cell::Cell;

use cgmath::{InnerSpace, Matrix3};

use crate::base::{Affine, Error, ErrorKind, Finite, Mat4, Result};
use crate::io::Limits;
use crate::mesh::{Influence, MeshPart};

/// Counts the memory that a file comes to, since one that refers to the same data many times can be small.
pub(super) struct Budget {
    limits: Limits,
    justified: usize,
    spent: Cell<usize>,
}

impl Budget {
    /// Enough for an index of one byte to become three whole vertices.
    const GROWTH: usize = 256;

    /// What `file_bytes` do not justify counts as unpacked.
    pub(super) fn new(file_bytes: usize, limits: Limits) -> Self {
        Self { limits, justified: file_bytes.saturating_mul(Self::GROWTH), spent: Cell::new(0) }
    }

    /// Call it before making `count` values of `T`.
    pub(super) fn spend<T>(&self, count: usize) -> Result<()> {
        self.spent.set(self.spent.get().saturating_add(count.saturating_mul(size_of::<T>())));
        self.limits.check_unpacked_bytes(self.spent.get().saturating_sub(self.justified) as u64)
    }
}

/// Moves a part and its morph targets for good. The order of the corners stays.
pub(super) fn bake(part: &mut MeshPart, matrix: Mat4) -> Result<()> {
    let affine = Affine::from(matrix);
    if affine.is_identity() {
        return Ok(());
    }
    let matrix_of = |[x, y, z]: [_; 3]| Matrix3::from_cols(x, y, z);
    let (linear, for_normals) = (matrix_of([0, 1, 2].map(|it| affine.column(it))), matrix_of(affine.normal_columns()));
    for (index, vertex) in part.vertices.iter_mut().enumerate() {
        vertex.position = affine.apply(vertex.position);
        if !vertex.position.is_all_finite() {
            return Err(Error::new(
                ErrorKind::Malformed,
                format!("vertex {index} is moved out of the range of numbers"),
            ));
        }
        let length = (for_normals * vertex.normal).magnitude();
        if length.is_normal() {
            let offsets = part.morph_targets.iter_mut().filter_map(|target| target.normals.get_mut(index));
            offsets.chain([&mut vertex.normal]).for_each(|normal| *normal = for_normals * *normal / length);
        }
    }
    let offsets = part.morph_targets.iter_mut().flat_map(|target| &mut target.positions);
    offsets.for_each(|offset| *offset = linear * *offset);
    Ok(())
}

/// Makes all of a part follow one binding.
pub(super) fn attach(part: &mut MeshPart, binding: usize) {
    part.influences = (0..part.vertices.len() as u32).map(|it| Influence::new(it, binding as u32, 1.0)).collect();
}
