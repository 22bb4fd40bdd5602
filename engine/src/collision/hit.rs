//! What a query finds.

use crate::base::Vec3;
use crate::scene::SceneNode;

/// Where a ray or an ellipsoid meets a triangle: in the world for a scene's query, else in the mesh's space.
#[doc(alias = "SCollisionHit")]
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The point on the triangle.
    pub point: Vec3,
    /// How far the ray went, or the ellipsoid since it last changed direction.
    pub distance: f32,
    /// The unit normal of the triangle's front, whichever side was met.
    pub normal: Vec3,
    /// The triangle, clockwise as seen from the front. For a mirrored node the last two have changed places.
    pub corners: [Vec3; 3],
    /// Which of the mesh's buffers has the triangle.
    pub buffer: usize,
    /// Which of that buffer's triangles it is.
    pub triangle: usize,
    /// The node that shows the mesh, unless a mesh was asked directly. The hit is one of its owners.
    pub node: Option<SceneNode>,
}
