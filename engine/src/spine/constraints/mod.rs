//! What each kind of constraint does to bones.

mod ik;
mod path;
mod path_measure;
mod physics;
mod slider;
mod transform;
mod two_bones;

pub(super) use ik::reach;
pub(super) use path::PathScratch;
pub(super) use physics::Springs;
