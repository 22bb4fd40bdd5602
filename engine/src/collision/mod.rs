//! Collision detection against triangle meshes: ray casts, picking, overlaps, and collide-and-slide for ellipsoids.
//!
//! Queries on a [`Mesh`](crate::mesh::Mesh) work in the mesh's space. Queries on a
//! [`SceneManager`](crate::scene::SceneManager) work in world space, and see each node as it is at the time of the
//! call.

mod character_controller;
mod colliders;
mod filter;
mod hit;
mod proximity;
mod ray;
mod shape;
mod slide;
mod triangle;

pub use character_controller::{CharacterController, ControllerSettings, Ground};
pub use colliders::Colliders;
pub use filter::NodeFilter;
pub use hit::Hit;
pub use ray::Ray;
pub use slide::{Ellipsoid, Slide};

use crate::base::Vec3;

/// A double-precision vector. Collision is computed in `f64`, which still resolves a gap of a thousandth of a unit at a
/// million units from the origin.
pub type DVec3 = cgmath::Vector3<f64>;

pub(crate) fn to_f64(vector: Vec3) -> DVec3 {
    vector.map(f64::from)
}

pub(crate) fn to_f32(vector: DVec3) -> Vec3 {
    vector.map(|component| component as f32)
}
