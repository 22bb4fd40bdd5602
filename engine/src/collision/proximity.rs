//! Overlap and nearest-point queries on a scene.

use cgmath::InnerSpace;

use super::colliders::search_triangles_of;
use super::shape::{QueryShape, SweptBox};
use super::triangle::{Intersection, Triangle};
use super::{Colliders, DVec3, Hit, NodeFilter, to_f64};
use crate::base::{Aabb, Finite, IntoVec3};
use crate::scene::{SceneManager, SceneNode};

/// Below every key, so it ends a search.
const STOP: f32 = -1.0;

/// A mesh counts as its triangles and not as a volume, so a shape that lies wholly inside a mesh does not overlap it. A
/// query that is not finite finds nothing.
impl SceneManager {
    /// The nodes that have a triangle in or touching the sphere, in tree order.
    #[doc(alias = "OverlapSphere", alias = "intersect_shape")]
    pub fn overlap_sphere(&self, center: impl IntoVec3, radius: f32, filter: &NodeFilter<'_>) -> Vec<SceneNode> {
        let center = center.into_vec3();
        if !center.is_all_finite() || radius.is_nan() {
            return Vec::new();
        }
        let center = to_f64(center);
        Colliders::of_nodes(self.root(), filter).nodes_touching(&QueryShape::Point(center), radius, |triangle| {
            offset_to_closest_point(center, triangle).is_some_and(|offset| offset.magnitude() <= radius.into())
        })
    }

    /// The nodes that have a triangle in or touching `bounds`, which is in world space, in tree order.
    #[doc(alias = "OverlapBox")]
    pub fn overlap_box(&self, bounds: Aabb, filter: &NodeFilter<'_>) -> Vec<SceneNode> {
        if !bounds.is_all_finite() {
            return Vec::new();
        }
        let [min, max] = [bounds.min(), bounds.max()].map(to_f64);
        let (center, half_extents) = ((min + max) / 2.0, (max - min) / 2.0);
        let shape = QueryShape::Sweep(SweptBox::at_rest(center, half_extents));
        Colliders::of_nodes(self.root(), filter).nodes_touching(&shape, 1.0, |triangle| {
            Triangle(triangle.0.map(|corner| corner - center)).touches_box(half_extents)
        })
    }

    /// The closest point to `point` on any triangle, unless it is further than `max_distance`, which may be infinite.
    #[doc(alias = "ClosestPoint", alias = "project_point")]
    pub fn nearest(&self, point: impl IntoVec3, max_distance: f32, filter: &NodeFilter<'_>) -> Option<Hit> {
        let point = point.into_vec3();
        if !point.is_all_finite() || max_distance.is_nan() {
            return None;
        }
        let point = to_f64(point);
        let colliders = Colliders::of_nodes(self.root(), filter);
        let hit = colliders.closest_hit(&QueryShape::Point(point), max_distance.min(f32::MAX).into(), |triangle| {
            let offset = offset_to_closest_point(point, triangle)?;
            Some(Intersection { fraction: offset.magnitude(), detail: offset })
        })?;
        let closest = point + hit.detail;
        // The fraction is a distance already, so it is one of a unit length.
        Some(hit.into_public(closest, DVec3::unit_x()))
    }
}

/// `None` for a degenerate triangle.
fn offset_to_closest_point(point: DVec3, triangle: &Triangle) -> Option<DVec3> {
    let triangle = Triangle(triangle.0.map(|corner| corner - point));
    Some(triangle.closest_point_to_origin(triangle.normal()?))
}

impl Colliders<'_> {
    fn nodes_touching(&self, shape: &QueryShape, limit: f32, touches: impl Fn(&Triangle) -> bool) -> Vec<SceneNode> {
        let mut nodes = Vec::new();
        self.search_nodes(shape, limit, |candidate, limit| {
            let mut is_touched = false;
            search_triangles_of(candidate, shape, limit, |triangle, _| {
                is_touched = is_touched || touches(&triangle);
                if is_touched { STOP } else { limit }
            });
            if is_touched {
                nodes.push(candidate.node.grab());
            }
            limit
        });
        nodes.sort_by(SceneNode::cmp_tree_order);
        // One of a filter's subtrees may lie inside another.
        nodes.dedup();
        nodes
    }
}
