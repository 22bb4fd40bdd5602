//! Reading and writing a node's transform as it is stored, for code that is itself posing nodes.
//!
//! Nothing here starts an update on demand, calls a blend layer or logs. So no user code runs.

use cgmath::{InnerSpace, Matrix3, Zero};

use super::SceneNode;
use super::graph::{Shear, TransformPart};
use crate::animation::JointTransform;
use crate::base::{Affine, Finite, Mat4, Quat, Transform, Vec2, Vec3, rotation_of, vec2, vec3};

/// A lean of one axis along another that is smaller than this is the rounding error of a file's matrix, and no shear.
const MIN_SHEAR: f32 = 1e-4;

/// The parts of a transform that are to be replaced. They must be finite, and the rotation of unit length.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct TransformChanges {
    pub(crate) position: Option<Vec3>,
    pub(crate) rotation: Option<Quat>,
    pub(crate) scale: Option<Vec3>,
}

/// A choice among the three parts of a transform.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct TransformParts {
    pub(crate) position: bool,
    pub(crate) rotation: bool,
    pub(crate) scale: bool,
}

impl TransformParts {
    /// The changes that give a node these parts of `transform`.
    pub(crate) fn taken_from(self, transform: JointTransform) -> TransformChanges {
        TransformChanges {
            position: self.position.then_some(transform.position),
            rotation: self.rotation.then_some(transform.rotation),
            scale: self.scale.then_some(transform.scale),
        }
    }
}

impl SceneNode {
    /// The node's [base transform](Self::without_blends), with its rotation as a quaternion.
    pub(crate) fn stored_transform(&self) -> JointTransform {
        let shown = || self.with_store(|store, slot| store.transforms.relative(slot));
        if self.has_blend_layers()
            && let Some(base) = self.base_under_blends(shown)
        {
            return JointTransform::new(base.position, base.orientation(), base.scale);
        }
        self.with_store(|store, slot| {
            let part = |part| store.transforms.get(slot, part);
            let rotation = store.transforms.orientation(slot);
            JointTransform::new(part(TransformPart::Position), rotation, part(TransformPart::Scale))
        })
    }

    /// For a node that has blend layers, call this inside [`without_blends`](Self::without_blends).
    pub(crate) fn store_transform(&self, changes: TransformChanges) {
        self.with_store(|store, slot| {
            if let Some(position) = changes.position {
                store.transforms.set(&store.tree, slot, TransformPart::Position, position);
            }
            if let Some(rotation) = changes.rotation {
                store.transforms.set_orientation(&store.tree, slot, rotation);
            }
            if let Some(scale) = changes.scale {
                store.transforms.set(&store.tree, slot, TransformPart::Scale, scale);
            }
        });
    }

    pub(crate) fn stored_absolute_transform(&self) -> Affine {
        self.with_store(|store, slot| store.transforms.absolute(&store.tree, slot))
    }

    /// How much of the node's scaled x and y axes is added to its z axis. Only a model's sheared node has any.
    pub(crate) fn z_lean(&self) -> Vec2 {
        self.with_store(|store, slot| store.transforms.shear(slot).z_lean)
    }

    /// `z_lean` must be finite.
    pub(crate) fn set_z_lean(&self, z_lean: Vec2) {
        self.with_store(|store, slot| {
            store.transforms.set_shear(&store.tree, slot, Shear { z_lean, ..store.transforms.shear(slot) });
        });
    }

    /// Makes `matrix` the transform of a new node, with its shear. A matrix too large to take apart is ignored.
    pub(crate) fn store_matrix(&self, matrix: Mat4) {
        let Transform { position, rotation: _, scale } = Transform::from_matrix(matrix);
        let rotation = rotation_of(matrix);
        // In the rotated frame the matrix is upper triangular: the scale, times a shear with ones on its diagonal.
        let axes = Matrix3::from(rotation);
        let along = |axis: usize, column: usize| axes[axis].dot(matrix[column].truncate());
        let lean = |axis: usize, column: usize| {
            let is_sheared = along(axis, column).abs() > MIN_SHEAR * scale[column].abs();
            let lean = along(axis, column) / along(axis, axis);
            if is_sheared && lean.is_finite() { lean } else { 0.0 }
        };
        let shear = Shear {
            skew: vec2(lean(0, 1).atan().to_degrees(), 0.0),
            axis_angles: Vec2::zero(),
            z_lean: vec2(lean(0, 2), lean(1, 2)),
        };
        let has_shear = !shear.skew.is_zero() || !shear.z_lean.is_zero();
        let scale = if has_shear { vec3(along(0, 0), along(1, 1), along(2, 2)) } else { scale };
        if JointTransform::new(position, rotation, scale).is_all_finite() {
            self.store_transform(TransformChanges {
                position: Some(position),
                rotation: Some(rotation),
                scale: Some(scale),
            });
            self.with_store(|store, slot| store.transforms.set_shear(&store.tree, slot, shear));
        }
    }
}

/// Two of these are equal only if no node of one graph has been moved or linked in between.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct GraphVersion {
    graph_address: usize,
    structure: u64,
    transforms: u64,
}

impl SceneNode {
    pub(crate) fn graph_version(&self) -> GraphVersion {
        self.with_store(|store, _| GraphVersion {
            graph_address: std::ptr::from_mut(store).addr(),
            structure: store.structure_version,
            transforms: store.transforms.edit_count,
        })
    }
}
