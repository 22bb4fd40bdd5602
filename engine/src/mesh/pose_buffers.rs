//! The part of a pose that any thread can compute: plain buffers, and the shared data that they are computed from.
//!
//! Nothing here may hold a handle, or warn. The public [`Pose`](super::Pose) keeps the buffers with their rig.

use std::sync::Arc;

use super::JointDrive;
use super::deformation_bounds::DeformationBounds;
use crate::animation::{JointHierarchy, LocalPose, PoseRecipe};
use crate::base::{Aabb, Affine};

/// What is needed to go from a mesh's local pose to its matrices and its bounds.
#[derive(Debug)]
pub(super) struct SkinDefinition {
    pub(super) hierarchy: Arc<JointHierarchy>,
    pub(super) bindings: Vec<SkinBinding>,
    /// One for each mesh buffer that draws anything.
    pub(super) part_bounds: Vec<DeformationBounds>,
}

/// A [`Binding`](super::Binding), with its matrix in the form that is quick to multiply.
#[derive(Debug)]
pub(super) struct SkinBinding {
    pub(super) joint: usize,
    pub(super) inverse_bind: Affine,
}

/// The joint transforms and morph weights of one pose, and what `solve_matrices` has computed from them.
#[derive(Clone, Debug)]
pub(crate) struct PoseBuffers {
    pub(super) skin: Arc<SkinDefinition>,
    pub(crate) locals: LocalPose,
    /// From each joint's space to the mesh's.
    pub(crate) model_matrices: Vec<Affine>,
    /// One matrix for each skin binding, then an identity for unweighted vertices.
    pub(super) skinning_matrices: Vec<Affine>,
    /// Holds every posed vertex.
    pub(super) bounds: Aabb,
}

impl PoseBuffers {
    /// The solved rest pose.
    pub(super) fn new(skin: &Arc<SkinDefinition>) -> Self {
        let mut buffers = Self {
            skin: Arc::clone(skin),
            locals: skin.hierarchy.rest_locals().clone(),
            model_matrices: Vec::new(),
            skinning_matrices: vec![Affine::IDENTITY; skin.bindings.len() + 1],
            bounds: Aabb::default(),
        };
        buffers.solve_matrices();
        buffers
    }

    /// Overwrites the local pose. The recipe's animations must be baked for this pose's mesh. `base` stands in for
    /// the rest pose.
    pub(crate) fn evaluate_recipe(&mut self, recipe: &PoseRecipe, base: Option<&LocalPose>) {
        let hierarchy = &self.skin.hierarchy;
        recipe.evaluate_into(hierarchy, base.unwrap_or(hierarchy.rest_locals()), &mut self.locals);
    }

    /// A joint that the mesh lacks is ignored.
    pub(crate) fn apply_drive(&mut self, joint: usize, drive: JointDrive) {
        if joint < self.model_matrices.len() {
            self.locals.set_joint_transform(joint, drive.applied_to(self.locals.joint_transform(joint)));
        }
    }

    /// A morph weight that the mesh lacks is ignored.
    pub(crate) fn override_morph_weight(&mut self, index: usize, weight: f32) {
        if let Some(stored) = self.locals.morph_weights.get_mut(index) {
            *stored = weight;
        }
    }

    /// Computes the model matrices, the skinning matrices and the bounds from the local pose. No vertex is read.
    pub(crate) fn solve_matrices(&mut self) {
        let Self { skin, locals, model_matrices, skinning_matrices, bounds: _ } = self;
        skin.hierarchy.local_to_model(locals, model_matrices);
        for (matrix, binding) in skinning_matrices.iter_mut().zip(&skin.bindings) {
            *matrix = model_matrices[binding.joint].times(&binding.inverse_bind);
        }
        self.solve_bounds();
    }

    /// Sets the skinning matrices directly, for a skin whose bones are nodes. The last is for unweighted vertices.
    pub(crate) fn set_skinning_matrices(&mut self, matrices: impl Iterator<Item = Affine>) {
        for (stored, matrix) in self.skinning_matrices.iter_mut().zip(matrices) {
            *stored = matrix;
        }
    }

    /// Computes the bounds from the skinning matrices and the morph weights.
    pub(crate) fn solve_bounds(&mut self) {
        let Self { skin, locals, model_matrices: _, skinning_matrices, bounds } = self;
        let part_bounds = skin.part_bounds.iter().map(|part| part.in_pose(&locals.morph_weights, skinning_matrices));
        *bounds = part_bounds.reduce(Aabb::union).unwrap_or_default();
    }
}
