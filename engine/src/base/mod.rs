//! What every other module stands on: handles, errors, maths, colours, time, events and input.

mod aabb;
mod affine;
mod color;
mod cursor;
mod error;
mod event;
mod frustum;
mod handle;
mod input;
mod key;
mod live;
mod math;
mod phase;
mod polygon;
mod random;
mod rect;
mod stepping;
mod timer;
mod transform;

pub use aabb::Aabb;
pub use color::Color;
pub use cursor::{Cursor, CursorIcon};
pub use error::{Error, ErrorKind, Place, Result};
pub use event::{CustomEvent, Event, IEventReceiver, MouseButton, TouchPhase};
pub use handle::{Handle, WeakHandle};
pub use input::Input;
pub use key::Key;
pub use live::{LiveObject, LiveObjects};
pub use math::{IntoVec2, IntoVec3, Mat4, Quat, Vec2, Vec3, vec2, vec3};
pub use random::Randomizer;
pub use rect::Rect;
pub use timer::Timer;
pub use transform::Transform;

pub(crate) use affine::Affine;
pub(crate) use frustum::{Frustum, Overlap};
pub(crate) use handle::Counted;
pub(crate) use key::with_key_names;
pub(crate) use live::Ticket;
pub(crate) use math::{Finite, REFUSALS, accept, perpendicular_to, sin_cos_degrees, unit};
pub(crate) use phase::{phase_of, point_on_ellipse, turns_of};
pub(crate) use polygon::{Polygon, cut, fan};
pub(crate) use stepping::{EmissionBudget, StepClock, births_in_a_frame};
pub(crate) use timer::{Clock, FrameClock};
pub(crate) use transform::{euler_to_quat, quat_to_euler};
