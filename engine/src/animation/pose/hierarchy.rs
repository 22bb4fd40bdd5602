//! [`JointHierarchy`]: a skeleton's parents and rest pose, and the local-to-model pass over them.

use std::iter::successors;

use super::wide_math::{LANES, lane_matrices};
use super::{JointTransform, LocalPose};
use crate::base::{Affine, Mat4};

#[derive(Clone, Copy, Debug)]
pub(crate) struct HierarchyJoint {
    /// The index of the parent, which must be below the joint's own.
    pub(crate) parent: Option<usize>,
    /// From the joint's space to its parent's, in the rest pose.
    pub(crate) rest: Affine,
}

/// What all the poses of one skeleton share.
#[derive(Debug)]
pub(crate) struct JointHierarchy {
    joints: Vec<HierarchyJoint>,
    rest: LocalPose,
}

impl JointHierarchy {
    /// `morph_weights` has the value of each morph weight in the rest pose.
    pub(crate) fn new(joints: Vec<HierarchyJoint>, morph_weights: Vec<f32>) -> Self {
        let transforms = joints.iter().map(|joint| JointTransform::from_matrix(joint.rest.into()));
        let rest = LocalPose::at_rest(transforms, morph_weights);
        Self { joints, rest }
    }

    pub(crate) fn hierarchy_joints(&self) -> &[HierarchyJoint] {
        &self.joints
    }

    pub(crate) fn rest_locals(&self) -> &LocalPose {
        &self.rest
    }

    /// Fills `model_matrices` with the matrix from each joint's space to the model's.
    pub(crate) fn local_to_model(&self, pose: &LocalPose, model_matrices: &mut Vec<Affine>) {
        model_matrices.resize(self.joints.len(), Affine::IDENTITY);
        let model_matrices = model_matrices.as_mut_slice();
        for (block_index, (block, joints)) in pose.blocks.iter().zip(self.joints.chunks(LANES)).enumerate() {
            let matrices = lane_matrices(&block.position, &block.rotation, &block.scale);
            for (lane, (joint, animated)) in joints.iter().zip(&matrices).enumerate() {
                let to_parent = if block.animated_lanes & (1 << lane) != 0 { animated } else { &joint.rest };
                model_matrices[block_index * LANES + lane] = match joint.parent {
                    Some(parent) => model_matrices[parent].times(to_parent),
                    None => *to_parent,
                };
            }
        }
    }

    /// The matrix from one joint's space to the model's, at a cost in proportion to the joint's depth.
    pub(crate) fn joint_to_model(&self, pose: &LocalPose, joint: usize) -> Mat4 {
        let mut to_model = Affine::IDENTITY;
        for joint in successors(Some(joint), |&joint| self.joints[joint].parent) {
            let to_parent = if pose.is_joint_animated(joint) {
                pose.joint_transform(joint).to_matrix().into()
            } else {
                self.joints[joint].rest
            };
            to_model = to_parent.times(&to_model);
        }
        to_model.into()
    }
}
