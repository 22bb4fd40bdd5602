//! The built-in animators, actions and camera controls.
//!
//! The animators are functions of the time since they started on a node: they give the same pose at any frame rate,
//! after a long hitch, and after months of uptime. If the clock is set back they follow it, as far as their start.
//! One of them may serve many nodes, and keeps each node's start apart.

mod action;
mod camera_rig;
mod collision_response;
mod deletion;
mod easing;
mod fly_circle;
mod fly_straight;
mod follow_spline;
mod fps_camera;
mod orbit_camera;
mod playback;
mod rotation;
mod stopwatches;
mod texture;

pub use action::{Action, IAction, Moment, Tweenable};
pub use collision_response::CollisionResponse;
pub use deletion::Deletion;
pub use easing::{Curve, Ease};
pub use fly_circle::FlyCircle;
pub use fly_straight::FlyStraight;
pub use follow_spline::FollowSpline;
pub use fps_camera::{FpsAction, FpsCamera};
pub use orbit_camera::OrbitCamera;
pub use playback::Playback;
pub use rotation::Rotation;
pub use texture::TextureAnimation;

pub(crate) use action::{Channel, cloned_action};
