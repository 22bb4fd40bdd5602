//! [`Hit`]: the result of a ray cast, or a contact of a sliding ellipsoid.

use crate::base::Vec3;
use crate::scene::SceneNode;

/// Where a ray or an ellipsoid hits a triangle. It is in world space for a query on a scene, and in the mesh's space
/// for a query on a mesh.
#[doc(alias = "SCollisionHit")]
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The contact point, on the triangle.
    pub point: Vec3,
    /// The distance from the ray's start. For an ellipsoid, the distance that it moved since it last changed direction.
    pub distance: f32,
    /// The unit normal of the triangle's front face, whichever side was hit.
    pub normal: Vec3,
    /// The triangle's corners, clockwise as seen from the front. For a mirrored node the last two are swapped.
    pub corners: [Vec3; 3],
    /// The index of the mesh buffer that holds the triangle.
    pub buffer: usize,
    /// The index of the triangle within that buffer.
    pub triangle: usize,
    /// The node that was hit, or `None` for a query on a mesh. The hit holds a counted handle, which keeps the node
    /// alive.
    pub node: Option<SceneNode>,
}
