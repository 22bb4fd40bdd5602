//! Ray and sphere casts against a mesh or a scene, picking by bounding box, and rays through screen positions.

use cgmath::{InnerSpace, Zero};

use super::colliders::TriangleHit;
use super::shape::{NodeSpace, QueryShape, SweptBox};
use super::triangle::{Intersection, ShearedRay, Triangle};
use super::{Colliders, DVec3, Ellipsoid, Hit, NodeFilter, to_f64};
use crate::base::{Finite, IntoVec2, IntoVec3, Vec3};
use crate::mesh::Mesh;
use crate::scene::{SceneManager, SceneNode};
use crate::video::View;

/// The six faces of a box, as indices into [`Aabb::corners`](crate::base::Aabb::corners).
const BOX_FACES: [[usize; 4]; 6] = [[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5]];

/// A line segment to cast. A ray that has zero length, or is not finite, hits nothing.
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

    /// The point where the ray starts.
    pub fn start(self) -> Vec3 {
        self.start
    }

    /// The point where the ray ends.
    pub fn end(self) -> Vec3 {
        self.end
    }

    /// The ray as a sweep of a box of zero size. `None` if it has zero length or is not finite.
    fn to_sweep(self) -> Option<SweptBox> {
        let start = to_f64(self.start);
        let displacement = to_f64(self.end) - start;
        let is_valid = self.start.is_all_finite() && self.end.is_all_finite() && !displacement.is_zero();
        is_valid.then_some(SweptBox { start, displacement, half_extents: DVec3::zero() })
    }
}

impl Colliders<'_> {
    /// The first triangle that the segment from `start` to `start + displacement` hits, from either side.
    pub(super) fn cast_segment(&self, start: DVec3, displacement: DVec3) -> Option<TriangleHit<()>> {
        let ray = ShearedRay::new(start, displacement);
        let shape = QueryShape::Sweep(SweptBox { start, displacement, half_extents: DVec3::zero() });
        self.closest_hit(&shape, 1.0, |triangle| Some(Intersection { fraction: ray.intersect(triangle)?, detail: () }))
    }

    /// The first triangle that a sphere touches as its centre moves along `ray`. See [`SceneManager::cast_sphere`].
    pub fn cast_sphere(&self, ray: Ray, radius: f32) -> Option<Hit> {
        let SweptBox { start, displacement, .. } = ray.to_sweep()?;
        let radii = Ellipsoid::new(ray.start, [radius; 3]).radius();
        Some(self.sweep_ellipsoid(start, to_f64(radii), displacement)?.to_hit())
    }

    /// The first triangle that `ray` hits, from either side.
    pub fn cast_ray(&self, ray: Ray) -> Option<Hit> {
        let SweptBox { start, displacement, .. } = ray.to_sweep()?;
        let hit = self.cast_segment(start, displacement)?;
        let point = start + displacement * hit.fraction;
        Some(hit.into_public(point, displacement))
    }
}

impl Mesh {
    /// The first triangle that `ray` hits, from either side. The ray and the hit are in the mesh's space.
    #[doc(alias = "getCollisionPoint")]
    pub fn cast_ray(&self, ray: Ray) -> Option<Hit> {
        Colliders::of_mesh(self).cast_ray(ray)
    }
}

impl SceneManager {
    /// The first triangle of any node's [solid mesh](SceneNode::solid_mesh) that `ray` hits, from either side. Only the
    /// nodes that `filter` accepts are tested.
    #[doc(alias = "getSceneNodeAndCollisionPointFromRay")]
    pub fn cast_ray(&self, ray: Ray, filter: &NodeFilter<'_>) -> Option<Hit> {
        Colliders::of_nodes(self.root(), filter).cast_ray(ray)
    }

    /// The first triangle that a sphere touches as its centre moves along `ray`. The hit's distance is how far the
    /// centre got.
    ///
    /// Unlike a ray, a sphere hits a triangle only from the front. If it starts in contact with a triangle, it hits that
    /// only by moving deeper. A radius that is under a millionth, or is not finite, counts as a millionth.
    #[doc(alias = "SphereCast", alias = "shape_cast")]
    pub fn cast_sphere(&self, ray: Ray, radius: f32, filter: &NodeFilter<'_>) -> Option<Hit> {
        Colliders::of_nodes(self.root(), filter).cast_sphere(ray, radius)
    }

    /// The node whose oriented [bounding box](SceneNode::bounds) `ray` hits first, and the distance to that hit.
    ///
    /// If the ray starts inside a box, the hit is where the ray leaves it, so a room does not hide its contents.
    #[doc(alias = "getSceneNodeFromRayBB", alias = "getSceneNodeFromScreenCoordinatesBB")]
    pub fn pick_by_box(&self, ray: Ray, filter: &NodeFilter<'_>) -> Option<(SceneNode, f32)> {
        let sweep = ray.to_sweep()?;
        let sheared = ShearedRay::new(sweep.start, sweep.displacement);
        let mut closest: Option<(f64, u64, SceneNode)> = None;
        Colliders::of_nodes(self.root(), filter).search_nodes(&QueryShape::Sweep(sweep), 1.0, |candidate, limit| {
            let space = NodeSpace::new(&candidate.to_world);
            let corners = candidate.node.bounds().corners().map(|corner| space.point_to_world(corner));
            let triangles = BOX_FACES.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]);
            let fractions =
                triangles.filter_map(|triangle| sheared.intersect(&Triangle(triangle.map(|index| corners[index]))));
            let Some(fraction) = fractions.reduce(f64::min).filter(|&fraction| fraction <= 1.0) else { return limit };
            // Of two boxes at one distance, that of the older node counts.
            if closest.as_ref().is_none_or(|&(best, sequence, _)| (fraction, candidate.sequence) < (best, sequence)) {
                closest = Some((fraction, candidate.sequence, candidate.node.grab()));
            }
            limit.min(fraction as f32)
        });
        let (fraction, _, node) = closest?;
        Some((node, (fraction * sweep.displacement.magnitude()) as f32))
    }
}

impl View {
    /// The picking ray through `pixel`, which is in the same coordinates as the mouse.
    ///
    /// In a perspective view the ray starts at the eye, and in an orthographic view on the near plane. It ends on the
    /// far plane.
    #[doc(alias = "getRayFromScreenCoordinates")]
    pub fn ray_through(&self, pixel: impl IntoVec2) -> Ray {
        let pixel = pixel.into_vec2();
        let viewport = self.viewport();
        let projection = self.projection_matrix();
        // Normalised device coordinates, from -1 to 1 with y up.
        let x = 2.0 * (pixel.x - viewport.x as f32) / viewport.width.max(1) as f32 - 1.0;
        let y = 1.0 - 2.0 * (pixel.y - viewport.y as f32) / viewport.height.max(1) as f32;
        let lateral = self.right() * (x / projection.x.x) + self.up() * (y / projection.y.y);
        // The view-space depth of a depth in normalised device coordinates.
        let depth_at =
            |ndc_z: f32| (ndc_z * projection.w.w - projection.w.z) / (projection.z.z - ndc_z * projection.z.w);
        let is_perspective = projection.w.w == 0.0;
        if is_perspective {
            // A far plane that is very far rounds to infinity in the matrix.
            let far = depth_at(1.0).min(projection.w.z.abs() / f32::EPSILON);
            Ray::new(self.eye(), self.eye() + (self.forward() + lateral) * far)
        } else {
            let [near, far] = [-1.0, 1.0].map(|ndc_z| self.eye() + lateral + self.forward() * depth_at(ndc_z));
            Ray::new(near, far)
        }
    }
}
