//! The solver of each type of constraint. `spine::solver` calls them in the update order.

mod ik;
mod one_bone_ik;
mod path;
mod path_curve;
mod physics;
mod slider;
mod transform;
mod two_bone_ik;

pub(super) use ik::solve_ik;
pub(super) use path::PathScratch;
pub(super) use physics::PhysicsState;
