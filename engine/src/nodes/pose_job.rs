//! [`PoseJob`]: all the work of posing one animated mesh, as plain data that any thread can run.
//!
//! A job reads and writes only what it owns, so the result does not depend on the thread or on the other jobs.

use super::{JointOverride, MorphOverride};
use crate::animation::{LocalPose, PoseRecipe};
use crate::base::{Affine, Mat4};
use crate::mesh::PoseBuffers;

/// What has to be computed before a pose may be read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum PoseStatus {
    /// The time or the playback has changed, so the local pose is stale, and all that follows from it.
    #[default]
    NeedsSampling,
    /// The local pose has been edited, so the matrices and the bounds are stale.
    NeedsSolving,
    Solved,
}

/// The matrix from each joint's space to the world's.
#[derive(Clone, Debug)]
pub(super) struct AbsoluteJoints {
    /// The node's absolute transform when the pose system last looked.
    node_to_world: Mat4,
    /// Whether `matrices` was computed with this `node_to_world`.
    pub(super) are_current: bool,
    matrices: Vec<Affine>,
}

impl AbsoluteJoints {
    pub(super) fn new(node_to_world: Mat4) -> Self {
        Self { node_to_world, are_current: false, matrices: Vec::new() }
    }

    pub(super) fn set_node_to_world(&mut self, node_to_world: Mat4) {
        if self.node_to_world != node_to_world {
            self.node_to_world = node_to_world;
            self.are_current = false;
        }
    }

    /// `None` if there is no such joint, or the node has moved since the matrices were computed.
    pub(super) fn cached_matrix(&self, joint: usize, node_to_world: Mat4) -> Option<Affine> {
        if self.are_current && self.node_to_world == node_to_world { self.matrices.get(joint).copied() } else { None }
    }
}

pub(super) struct PoseJob {
    pub(super) status: PoseStatus,
    pub(super) recipe: PoseRecipe,
    /// For a model, what the clips play on top of. `None` is the rest pose.
    pub(super) base: Option<LocalPose>,
    pub(super) joint_overrides: Vec<JointOverride>,
    pub(super) morph_overrides: Vec<MorphOverride>,
    pub(super) buffers: PoseBuffers,
    pub(super) absolute_joints: Option<AbsoluteJoints>,
}

impl PoseJob {
    pub(super) fn run_job(&mut self) {
        let Self { status, recipe, base, joint_overrides, morph_overrides, buffers, absolute_joints } = self;
        if *status == PoseStatus::NeedsSampling {
            buffers.evaluate_recipe(recipe, base.as_ref());
            for &mut JointOverride { joint, drive } in joint_overrides {
                buffers.apply_drive(joint, drive);
            }
            for &mut MorphOverride { index, weight } in morph_overrides {
                buffers.override_morph_weight(index, weight);
            }
        }
        if *status != PoseStatus::Solved {
            buffers.solve_matrices();
            *status = PoseStatus::Solved;
        }
        if let Some(AbsoluteJoints { node_to_world, are_current, matrices }) = absolute_joints {
            let node_to_world = Affine::from(*node_to_world);
            matrices.clear();
            matrices.extend(buffers.model_matrices.iter().map(|to_model| node_to_world.times(to_model)));
            *are_current = true;
        }
    }
}
