//! The built-in animators, actions and camera controls.
//!
//! Most animators are functions of the time since they started on a node: they give the same pose at any frame rate,
//! after a long hitch, and after months of uptime. If the clock is set back they follow it, as far as their start.
//! Those that track a target, collide or take input keep history instead, and stand still when the clock goes back.
//! One animator may serve many nodes, and keeps a start time for each.

mod action;
mod body;
mod camera_rig;
mod collision_response;
mod combinators;
mod damping;
mod deletion;
mod elapsed;
mod fly_circle;
mod fly_straight;
mod follow;
mod follow_camera;
mod follow_path;
mod follow_spline;
mod fps_camera;
mod ik;
mod keyframes;
mod look_at;
mod orbit_camera;
mod path_curve;
mod platform;
mod playback;
mod properties;
mod rotation;
mod shake;
mod spline;
mod spring;
mod texture;
mod tracking;

pub use action::{Action, IAction, Moment};
pub use collision_response::CollisionResponse;
pub use deletion::Deletion;
pub use fly_circle::FlyCircle;
pub use fly_straight::FlyStraight;
pub use follow::Follow;
pub use follow_camera::FollowCamera;
pub use follow_path::{FollowPath, PathFacing};
pub use follow_spline::FollowSpline;
pub use fps_camera::{FpsAction, FpsCamera};
pub use ik::{FootPlacement, IkTarget, JointLookAt, TwoBoneIk};
pub use keyframes::{KeyframeAnimation, TrackTarget};
pub use look_at::LookAt;
pub use orbit_camera::OrbitCamera;
pub use playback::Playback;
pub use rotation::Rotation;
pub use shake::Shake;
pub use spring::Spring;
pub use texture::TextureAnimation;
pub use tracking::TrackingTarget;

pub use crate::animation::{Curve, Ease, Tweenable};

pub(crate) use action::cloned_action;
pub(crate) use combinators::{MAX_COMBINATOR_DEPTH, StoredBlend};
pub(crate) use damping::Damping;
pub(crate) use follow_camera::Walls;
pub(crate) use look_at::AngleRange;
pub(crate) use tracking::Tracker;
