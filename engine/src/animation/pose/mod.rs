//! The arithmetic of skeletal poses: sampling, blending, local-to-model and inverse kinematics.
//!
//! Everything here is a pure function over plain `Send` buffers, and knows no mesh and no node. A pose therefore has
//! the same bits on whichever thread it is computed.
//!
//! A mixer writes a [`PoseRecipe`]. The recipe samples [`BakedAnimation`]s into a [`LocalPose`], and a
//! [`JointHierarchy`] turns that pose into matrices.

mod baked;
mod baking;
mod hierarchy;
mod ik;
mod joint_transform;
mod local_pose;
mod recipe;
mod track;
mod wide_math;

pub use joint_transform::JointTransform;

pub(crate) use baked::BakedAnimation;
pub(crate) use hierarchy::{HierarchyJoint, JointHierarchy};
pub(crate) use ik::IkSolver;
pub(crate) use joint_transform::unit_rotation;
pub(crate) use local_pose::{JointMask, LocalPose};
pub(crate) use recipe::{ClipSample, PinnedJoint, PoseRecipe, RecipeLayer};
pub(crate) use track::{PoseKeys, PoseTrack};
