//! The meshes that a query can hit, and the search for the closest triangle along a sweep.
//!
//! The broad phase tests each node's world bounds, and then its mesh's BVH in the node's local space. The narrow phase
//! is the caller's test, which gets each candidate triangle in world space and double precision.

use std::cell::OnceCell;

use cgmath::{InnerSpace, Matrix3, SquareMatrix, Zero};

use super::filter::list_searchable_nodes;
use super::triangle::{Intersection, Triangle};
use super::{DVec3, Hit, NodeFilter, to_f32, to_f64};
use crate::base::{Aabb, Handle};
use crate::mesh::{Face, Mesh, Sweep};
use crate::scene::SceneNode;

/// An axis-aligned box whose centre moves from `start` to `start + displacement`: a [`Sweep`] in double precision.
#[derive(Clone, Copy)]
pub(super) struct SweptBox {
    pub(super) start: DVec3,
    pub(super) displacement: DVec3,
    pub(super) half_extents: DVec3,
}

impl SweptBox {
    fn single_precision(&self) -> Sweep {
        Sweep {
            start: to_f32(self.start),
            displacement: to_f32(self.displacement),
            half_extents: to_f32(self.half_extents),
        }
    }
}

/// A node's world transform, and the axis-aligned box around the node in world space.
pub(super) struct WorldBounds {
    /// The rotation and scale of the transform.
    linear: Matrix3<f64>,
    translation: DVec3,
    center: DVec3,
    half_extents: DVec3,
}

impl WorldBounds {
    /// Relative padding in local space. A pose's bounds and its vertices are rounded to `f32` separately.
    const LOCAL_PADDING: f64 = 1e-6;
    /// Relative padding for the `f64` rounding of the transform to world space.
    const WORLD_PADDING: f64 = 1e-12;

    pub(super) fn new(node: &SceneNode, local_bounds: Aabb) -> Self {
        let matrix = node.absolute_transform();
        let [x, y, z, translation] = [matrix.x, matrix.y, matrix.z, matrix.w].map(|column| to_f64(column.truncate()));
        let linear = Matrix3::from_cols(x, y, z);
        let [min, max] = [local_bounds.min(), local_bounds.max()].map(to_f64);
        let center = linear * (min + max) / 2.0 + translation;
        let padding = min.zip(max, |min, max| (min.abs() + max.abs()) * Self::LOCAL_PADDING);
        let half_extents = transform_half_extents(linear, (max - min) / 2.0 + padding)
            .zip(center, |half_extent, center| half_extent + center.abs() * Self::WORLD_PADDING);
        Self { linear, translation, center, half_extents }
    }

    /// Transforms a point from the node's local space to world space.
    pub(super) fn point_to_world(&self, point: DVec3) -> DVec3 {
        self.linear * point + self.translation
    }

    /// The slab test: whether `sweep` touches the world box before it has gone `max_fraction` of its displacement.
    pub(super) fn may_overlap(&self, sweep: &SweptBox, max_fraction: f64) -> bool {
        let mut entry = 0.0;
        let mut exit = max_fraction;
        (0..3).all(|axis| {
            let offset = self.center[axis] - sweep.start[axis];
            let half_extent = self.half_extents[axis] + sweep.half_extents[axis];
            if sweep.displacement[axis] == 0.0 {
                return offset.abs() <= half_extent;
            }
            let [a, b] = [offset - half_extent, offset + half_extent].map(|plane| plane / sweep.displacement[axis]);
            entry = a.min(b).max(entry);
            exit = a.max(b).min(exit);
            entry <= exit
        })
    }

    /// A sweep in the node's local space that encloses `sweep`. `None` if the transform is singular, as it is for a
    /// node that is scaled to 0 along an axis.
    fn sweep_to_local(&self, sweep: &SweptBox) -> Option<SweptBox> {
        let inverse = self.linear.invert()?;
        Some(SweptBox {
            start: inverse * (sweep.start - self.translation),
            displacement: inverse * sweep.displacement,
            half_extents: transform_half_extents(inverse, sweep.half_extents),
        })
    }
}

/// The half extents of the axis-aligned box around a box of `half_extents` that `linear` has transformed.
fn transform_half_extents(linear: Matrix3<f64>, half_extents: DVec3) -> DVec3 {
    (0..3).map(|axis| linear[axis].map(f64::abs) * half_extents[axis]).sum()
}

/// A node that a query can hit.
struct Collider {
    node: SceneNode,
    bounds: WorldBounds,
    /// The node's solid mesh. It is requested only once a query touches `bounds`, because an animated node has to skin
    /// its vertices to supply it.
    mesh: OnceCell<Option<Handle<Mesh>>>,
}

impl Collider {
    /// `None` for a node that has neither bounds nor a solid mesh.
    fn new(node: SceneNode) -> Option<Self> {
        let mut local_bounds = node.bounds();
        let mut mesh = OnceCell::new();
        if local_bounds.size().is_zero() {
            // A custom kind of node may supply triangles and no bounds.
            let solid_mesh = node.solid_mesh()?;
            local_bounds = solid_mesh.bounds();
            mesh = Some(solid_mesh).into();
        }
        Some(Self { bounds: WorldBounds::new(&node, local_bounds), node, mesh })
    }
}

/// Everything that a query or a [`CharacterController`](super::CharacterController) can hit.
///
/// The set owns its nodes, and keeps the transforms that they had when it was made. So make one for each frame, or
/// [`refill`](Self::refill) one. The default is an empty set.
#[derive(Default)]
pub struct Colliders<'a> {
    /// For a query on one mesh, in that mesh's own space. `nodes` is then empty.
    mesh: Option<&'a Mesh>,
    nodes: Vec<Collider>,
    /// The list that `refill` searches the tree with. It is empty between calls, and kept for its memory.
    search: Vec<SceneNode>,
}

/// The triangle that a query hit.
#[derive(Clone, Copy)]
pub(super) struct TriangleHit<'a, Detail> {
    /// The narrow-phase test's [`Intersection::fraction`].
    pub(super) fraction: f64,
    /// The narrow-phase test's [`Intersection::detail`].
    pub(super) detail: Detail,
    /// The triangle, in the query's space.
    pub(super) triangle: Triangle,
    pub(super) node: Option<&'a SceneNode>,
    mesh: &'a Mesh,
    face_index: u32,
}

impl<Detail> TriangleHit<'_, Detail> {
    pub(super) fn normal(&self) -> DVec3 {
        self.triangle.normal().unwrap_or(DVec3::unit_y())
    }

    /// The [`Hit`] to report to the user, for a contact at `point` on a sweep by `displacement`.
    pub(super) fn to_public(&self, point: DVec3, displacement: DVec3) -> Hit {
        let location = self.mesh.locate_face(self.face_index);
        Hit {
            point: to_f32(point),
            distance: (displacement.magnitude() * self.fraction) as f32,
            normal: to_f32(self.normal()),
            corners: self.triangle.0.map(to_f32),
            buffer: location.buffer,
            triangle: location.triangle,
            node: self.node.cloned(),
        }
    }
}

impl std::fmt::Debug for Colliders<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Colliders").field("node_count", &self.nodes.len()).finish_non_exhaustive()
    }
}

impl<'a> Colliders<'a> {
    pub(super) fn of_mesh(mesh: &'a Mesh) -> Self {
        Self { mesh: Some(mesh), ..Self::default() }
    }

    /// The nodes that `filter` accepts, with their present transforms. `root` is searched if it names no subtree.
    pub fn of_nodes(root: &SceneNode, filter: &NodeFilter<'_>) -> Self {
        Self { nodes: filter.nodes(root).into_iter().filter_map(Collider::new).collect(), ..Self::default() }
    }

    /// Replaces the set's nodes by `root` and its descendants, without the subtrees of `excluded`. This reuses the
    /// set's memory, so an animator that keeps one set allocates nothing in a steady frame.
    pub fn refill(&mut self, root: &SceneNode, excluded: &[&SceneNode]) {
        self.clear();
        list_searchable_nodes(&[root], excluded, &mut self.search);
        self.nodes.extend(self.search.drain(..).filter_map(Collider::new));
    }

    /// Drops the set's nodes and keeps its memory. Call this before storing the set, or it keeps those nodes alive.
    pub fn clear(&mut self) {
        self.nodes.clear();
    }

    /// Runs the narrow-phase `test` on the triangles near `sweep`, and returns the intersection that has the smallest
    /// fraction. Fractions above 1 are ignored.
    pub(super) fn closest_hit<Detail>(
        &self,
        sweep: &SweptBox,
        test: impl Fn(&Triangle) -> Option<Intersection<Detail>>,
    ) -> Option<TriangleHit<'_, Detail>> {
        let mut closest = None;
        let mut max_fraction = 1.0;
        // Returns the new `max_fraction`, with which the BVH prunes its traversal.
        let mut test_triangle = |max_fraction: &mut f64, triangle, face_index, mesh, node| {
            if let Some(Intersection { fraction, detail }) = test(&triangle)
                && fraction <= *max_fraction
            {
                closest = Some(TriangleHit { fraction, detail, triangle, node, mesh, face_index });
                *max_fraction = fraction;
            }
            *max_fraction as f32
        };
        if let Some(mesh) = self.mesh {
            mesh.sweep(&sweep.single_precision(), 1.0, |face| {
                test_triangle(&mut max_fraction, Triangle(face.corners.map(to_f64)), face.index, mesh, None)
            });
        }
        for Collider { node, bounds, mesh } in &self.nodes {
            if !bounds.may_overlap(sweep, max_fraction) {
                continue;
            }
            let Some(mesh) = mesh.get_or_init(|| node.solid_mesh()).as_deref() else { continue };
            // A mirroring transform reverses the winding order, so two corners are swapped to keep the front face.
            let corner_order = if bounds.linear.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
            let initial_max_fraction = max_fraction as f32;
            let mut visit = |face: &Face| {
                let corners = corner_order.map(|corner| bounds.point_to_world(to_f64(face.corners[corner])));
                test_triangle(&mut max_fraction, Triangle(corners), face.index, mesh, Some(node))
            };
            if let Some(local_sweep) = bounds.sweep_to_local(sweep) {
                mesh.sweep(&local_sweep.single_precision(), initial_max_fraction, visit);
            } else {
                for face in mesh.faces() {
                    visit(&face);
                }
            }
        }
        closest
    }
}
