//! Rays: from the screen, against a mesh, and against a scene.

use cgmath::{InnerSpace, Zero};

use super::solids::{Found, Path, Placement};
use super::triangle::{Line, Triangle};
use super::{Hit, NodeFilter, Solids, Wide, widen};
use crate::base::{Finite, IntoVec2, IntoVec3, Vec3};
use crate::mesh::Mesh;
use crate::scene::{SceneManager, SceneNode};
use crate::video::View;

/// The sides of a box, as indices into [`Aabb::corners`](crate::base::Aabb::corners).
const BOX_SIDES: [[usize; 4]; 6] = [[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5]];

/// A segment of a line. One that has no length, or is not finite, meets nothing.
#[doc(alias = "line3df")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    start: Vec3,
    end: Vec3,
}

impl Ray {
    /// The segment from `start` to `end`.
    pub fn new(start: impl IntoVec3, end: impl IntoVec3) -> Self {
        Self { start: start.into_vec3(), end: end.into_vec3() }
    }

    /// Where it starts.
    pub fn start(self) -> Vec3 {
        self.start
    }

    /// Where it ends.
    pub fn end(self) -> Vec3 {
        self.end
    }

    fn path(self) -> Option<Path> {
        let (start, way) = (widen(self.start), widen(self.end) - widen(self.start));
        let is_sound = self.start.is_all_finite() && self.end.is_all_finite() && !way.is_zero();
        is_sound.then_some(Path { start, way, reach: Wide::zero() })
    }
}

impl Solids<'_> {
    pub(super) fn cross(&self, start: Wide, way: Wide) -> Option<Found<'_>> {
        let (line, path) = (Line::new(start, way), Path { start, way, reach: Wide::zero() });
        self.first(&path, |triangle| Some((line.crossing(triangle)?, ()))).map(|(found, ())| found)
    }

    fn cast_ray(&self, ray: Ray) -> Option<Hit> {
        let Path { start, way, .. } = ray.path()?;
        self.cross(start, way).map(|found| found.hit(start + way * found.fraction, way))
    }
}

impl Mesh {
    /// Where `ray` first meets a triangle, from either side.
    #[doc(alias = "getCollisionPoint")]
    pub fn cast_ray(&self, ray: Ray) -> Option<Hit> {
        Solids::of_mesh(self).cast_ray(ray)
    }
}

impl SceneManager {
    /// Where `ray` first meets a triangle of a node's [solid mesh](SceneNode::solid_mesh), from either side.
    #[doc(alias = "getSceneNodeAndCollisionPointFromRay")]
    pub fn cast_ray(&self, ray: Ray, filter: &NodeFilter<'_>) -> Option<Hit> {
        Solids::of_nodes(self.root(), filter).cast_ray(ray)
    }

    /// The node whose [box](SceneNode::bounds), turned as the node is, `ray` meets first, and the distance to there.
    /// A box that the ray starts in is met where the ray leaves it, so a room does not hide what is in it.
    #[doc(alias = "getSceneNodeFromRayBB", alias = "getSceneNodeFromScreenCoordinatesBB")]
    pub fn pick_by_box(&self, ray: Ray, filter: &NodeFilter<'_>) -> Option<(SceneNode, f32)> {
        let path = ray.path()?;
        let line = Line::new(path.start, path.way);
        let crossing = |node: SceneNode| {
            let placement = Some(Placement::new(&node, node.bounds())).filter(|placed| placed.is_on(&path, 1.0))?;
            let corners = node.bounds().corners().map(|corner| placement.apply(widen(corner)));
            let halves = BOX_SIDES.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]);
            let fractions = halves.filter_map(|half| line.crossing(&Triangle(half.map(|index| corners[index]))));
            Some((node, fractions.reduce(f64::min).filter(|&fraction| fraction <= 1.0)?))
        };
        let nearest = filter.nodes(self.root()).into_iter().filter_map(crossing).min_by(|a, b| a.1.total_cmp(&b.1));
        nearest.map(|(node, fraction)| (node, (fraction * path.way.magnitude()) as f32))
    }
}

impl View {
    /// The ray through all that is drawn at a point of the picture, given in the mouse's coordinates. It goes from the
    /// eye, or in an orthographic view from the near plane, to the far plane.
    #[doc(alias = "getRayFromScreenCoordinates")]
    pub fn ray_through(&self, pixel: impl IntoVec2) -> Ray {
        let (pixel, viewport, projection) = (pixel.into_vec2(), self.viewport(), self.projection_matrix());
        let x = 2.0 * (pixel.x - viewport.x as f32) / viewport.width.max(1) as f32 - 1.0;
        let y = 1.0 - 2.0 * (pixel.y - viewport.y as f32) / viewport.height.max(1) as f32;
        let aside = self.right() * (x / projection.x.x) + self.up() * (y / projection.y.y);
        let depth_at = |clip: f32| (clip * projection.w.w - projection.w.z) / (projection.z.z - clip * projection.z.w);
        if projection.w.w == 0.0 {
            // A far plane that is very far rounds to infinity in the matrix.
            let far = depth_at(1.0).min(projection.w.z.abs() / f32::EPSILON);
            Ray::new(self.eye(), self.eye() + (self.forward() + aside) * far)
        } else {
            let [near, far] = [-1.0, 1.0].map(|clip| self.eye() + aside + self.forward() * depth_at(clip));
            Ray::new(near, far)
        }
    }
}
