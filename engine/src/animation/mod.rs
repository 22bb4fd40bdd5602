//! The maths of animation: keyframes, easing, interpolation and skeletal poses.
//!
//! Nothing here knows a node or a clock. A value is a pure function of its keys and a time, so any thread may sample.

mod easing;
mod event_timeline;
mod keyframes;
mod packed;
mod pose;
mod segment;
mod tweenable;

pub use easing::{Curve, Ease};
pub use keyframes::{KeyInterpolation, Keyframe, Keyframes};
pub use packed::Interpolation;
pub use pose::JointTransform;
pub use segment::Segment;
pub use tweenable::Tweenable;

pub(crate) use event_timeline::{EventCursor, EventTimeline, LoopBoundary};
pub(crate) use packed::{FrameRate, PackedKeys};
pub(crate) use pose::{
    BakedAnimation, ClipSample, HierarchyJoint, IkSolver, JointHierarchy, JointMask, LocalPose, PinnedJoint, PoseKeys,
    PoseRecipe, PoseTrack, RecipeLayer, unit_rotation,
};
