//! The meshes that a query can hit, and the search for the closest of their triangles.
//!
//! The broad phase searches the scene's spatial index, and then each node's triangles in the node's own space. The narrow
//! phase is the caller's test, which gets each candidate triangle in world space and double precision.

use cgmath::InnerSpace;
use smallvec::SmallVec;

use super::shape::{NodeSpace, QueryShape};
use super::triangle::{Intersection, Triangle};
use super::{DVec3, Hit, NodeFilter, to_f32, to_f64};
use crate::mesh::{FaceLocation, FoundTriangle, Mesh, TriangleSearch};
use crate::scene::{Candidate, SceneNode};

/// Everything that a query or a [`CharacterController`](super::CharacterController) can hit.
///
/// The set only names its nodes, so it costs nothing to make. Each query sees them as they are at that moment. The
/// default is an empty set.
#[derive(Default)]
pub struct Colliders<'a> {
    /// For a query on one mesh, in that mesh's own space. There is then no `root`.
    mesh: Option<&'a Mesh>,
    /// The subtree that is searched, unless `filter` names others.
    root: Option<&'a SceneNode>,
    /// The subtrees that are skipped, if there is no `filter`.
    excluded: SmallVec<[&'a SceneNode; 2]>,
    filter: Option<&'a NodeFilter<'a>>,
}

/// The triangle that a query hit.
#[derive(Clone)]
pub(super) struct TriangleHit<Detail> {
    /// The narrow-phase test's [`Intersection::fraction`].
    pub(super) fraction: f64,
    /// The narrow-phase test's [`Intersection::detail`].
    pub(super) detail: Detail,
    /// The triangle, in the query's space.
    pub(super) triangle: Triangle,
    pub(super) node: Option<SceneNode>,
    sequence: u64,
    location: FaceLocation,
}

impl<Detail> TriangleHit<Detail> {
    pub(super) fn normal(&self) -> DVec3 {
        self.triangle.normal().unwrap_or(DVec3::unit_y())
    }

    /// The [`Hit`] to report to the user, for a contact at `point` on a sweep by `displacement`.
    pub(super) fn into_public(self, point: DVec3, displacement: DVec3) -> Hit {
        Hit {
            point: to_f32(point),
            distance: (displacement.magnitude() * self.fraction) as f32,
            normal: to_f32(self.normal()),
            corners: self.triangle.0.map(to_f32),
            buffer: self.location.buffer,
            triangle: self.location.triangle,
            node: self.node,
        }
    }

    /// Of two hits at one fraction, that of the later node counts, and then the later triangle. So a result never depends
    /// on the order of the search.
    fn beats(&self, other: &Self) -> bool {
        let rank = |hit: &Self| (hit.sequence, hit.location.buffer, hit.location.triangle);
        self.fraction < other.fraction || (self.fraction == other.fraction && rank(self) > rank(other))
    }
}

impl std::fmt::Debug for Colliders<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Colliders").field("root", &self.root).field("filter", &self.filter).finish_non_exhaustive()
    }
}

impl<'a> Colliders<'a> {
    pub(super) fn of_mesh(mesh: &'a Mesh) -> Self {
        Self { mesh: Some(mesh), ..Self::default() }
    }

    /// The nodes that `filter` accepts. `root` is searched if it names no subtree.
    #[inline]
    pub fn of_nodes(root: &'a SceneNode, filter: &'a NodeFilter<'a>) -> Self {
        Self { root: Some(root), filter: Some(filter), ..Self::default() }
    }

    /// `root` and its descendants, without the subtrees of `excluded`. With up to two of those it allocates nothing.
    pub fn under(root: &'a SceneNode, excluded: &[&'a SceneNode]) -> Self {
        Self { root: Some(root), excluded: excluded.into(), ..Self::default() }
    }

    /// Calls `visit` with each node whose box has a key within `limit`, and with that limit. It returns the new one.
    #[inline]
    pub(super) fn search_nodes(
        &self,
        shape: &QueryShape,
        mut limit: f32,
        mut visit: impl FnMut(&Candidate, f32) -> f32,
    ) {
        let probe = shape.probe();
        let roots = self.filter.and_then(|filter| filter.roots.as_deref()).unwrap_or(self.root.as_slice());
        let excluded = self.filter.map_or(&self.excluded[..], |filter| &filter.excluded);
        for root in roots {
            limit = root.search_solid_nodes(excluded, &probe, limit, |candidate, limit| {
                let is_accepted = self.filter.is_none_or(|filter| filter.accepts(&candidate.node));
                if is_accepted { visit(candidate, limit) } else { limit }
            });
        }
    }

    /// Runs the narrow-phase `test` on the triangles near `shape`, and returns the intersection that has the smallest
    /// fraction. Fractions above `max_fraction` are ignored.
    #[inline]
    pub(super) fn closest_hit<Detail>(
        &self,
        shape: &QueryShape,
        max_fraction: f64,
        test: impl Fn(&Triangle) -> Option<Intersection<Detail>>,
    ) -> Option<TriangleHit<Detail>> {
        let mut closest: Option<TriangleHit<Detail>> = None;
        // Returns the new limit, with which the search prunes its traversal.
        let mut consider = |triangle: Triangle, found: &FoundTriangle<'_>, candidate: Option<&Candidate>| {
            let limit = closest.as_ref().map_or(max_fraction, |hit| hit.fraction);
            let Some(Intersection { fraction, detail }) = test(&triangle).filter(|hit| hit.fraction <= limit) else {
                return limit as f32;
            };
            let node = candidate.map(|candidate| candidate.node.grab());
            let sequence = candidate.map_or(0, |candidate| candidate.sequence);
            let hit = TriangleHit { fraction, detail, triangle, node, sequence, location: found.id.locate() };
            if closest.as_ref().is_none_or(|closest| hit.beats(closest)) {
                closest = Some(hit);
            }
            fraction as f32
        };
        if let Some(mesh) = self.mesh {
            let mut visit = |found: &FoundTriangle<'_>| consider(Triangle(found.corners.map(to_f64)), found, None);
            TriangleSearch::new(shape.probe(), max_fraction as f32, &mut visit).test_mesh(mesh);
        }
        self.search_nodes(shape, max_fraction as f32, |candidate, limit| {
            search_triangles_of(candidate, shape, limit, |triangle, found| consider(triangle, found, Some(candidate)))
        });
        closest
    }
}

/// Calls `visit` with the node's triangles near `shape`, in world space. `visit` returns the new limit, and so does this.
#[inline]
pub(super) fn search_triangles_of(
    candidate: &Candidate,
    shape: &QueryShape,
    limit: f32,
    mut visit: impl FnMut(Triangle, &FoundTriangle<'_>) -> f32,
) -> f32 {
    let space = NodeSpace::new(&candidate.to_world);
    let mut new_limit = limit;
    let mut visit_local = |found: &FoundTriangle<'_>| {
        new_limit = visit(space.triangle_to_world(found.corners), found);
        new_limit
    };
    candidate.node.search_triangles(&mut TriangleSearch::new(space.local_probe(shape), limit, &mut visit_local));
    new_limit
}
