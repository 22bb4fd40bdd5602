//! Rays, picking, and ellipsoids that slide along what they meet.
//!
//! Queries are methods of [`Mesh`](crate::mesh::Mesh), in the mesh's space, and of
//! [`SceneManager`](crate::scene::SceneManager), in the world's. They see nodes as they are at the moment of the call.

mod filter;
mod hit;
mod ray;
mod slide;
mod solids;
mod triangle;
mod walker;

pub use filter::NodeFilter;
pub use hit::Hit;
pub use ray::Ray;
pub use slide::{Ellipsoid, Slide};

pub(crate) use solids::Solids;
pub(crate) use walker::{Gait, Walker};

use crate::base::Vec3;

/// Collision is worked out in double precision, which keeps a gap of a thousandth open a million units out.
pub(crate) type Wide = cgmath::Vector3<f64>;

pub(crate) fn widen(vector: Vec3) -> Wide {
    vector.map(f64::from)
}

pub(crate) fn narrow(vector: Wide) -> Vec3 {
    vector.map(|part| part as f32)
}
