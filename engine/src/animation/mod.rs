//! The maths of animation: keyframes, easing, interpolation and skeletal poses.
//!
//! Nothing here knows a node or a clock. A value is a pure function of its keys and a time, so any thread may sample.

mod easing;
mod keyframes;
mod pose;
mod segment;
mod tweenable;

pub use easing::{Curve, Ease};
pub use keyframes::{KeyInterpolation, Keyframe, Keyframes};
pub use pose::JointTransform;
pub use segment::{Interpolation, Segment};
pub use tweenable::Tweenable;

pub(crate) use pose::{
    BakedAnimation, ClipSample, HierarchyJoint, IkSolver, JointHierarchy, JointMask, LocalPose, PinnedJoint,
    PoseRecipe, RecipeLayer, SourceTrack, SourceValues, unit_rotation,
};
