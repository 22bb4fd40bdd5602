//! Meshes as they stand in the world, and the search for the first of their triangles along a way.

use std::cell::OnceCell;

use cgmath::{InnerSpace, Matrix3, SquareMatrix, Zero};

use super::triangle::Triangle;
use super::{Hit, NodeFilter, Wide, narrow, widen};
use crate::base::{Aabb, Handle};
use crate::mesh::{Face, Mesh, Sweep};
use crate::scene::SceneNode;

/// A box whose middle goes from `start` to `start + way`, and whose sides are `reach` from it.
#[derive(Clone, Copy)]
pub(super) struct Path {
    pub(super) start: Wide,
    pub(super) way: Wide,
    pub(super) reach: Wide,
}

impl Path {
    fn narrowed(&self) -> Sweep {
        Sweep { start: narrow(self.start), way: narrow(self.way), reach: narrow(self.reach) }
    }
}

/// Where a node is, and the box in the world around it.
pub(super) struct Placement {
    axes: Matrix3<f64>,
    origin: Wide,
    center: Wide,
    extent: Wide,
}

impl Placement {
    pub(super) fn new(node: &SceneNode, bounds: Aabb) -> Self {
        let matrix = node.absolute_transform();
        let [x, y, z, origin] = [matrix.x, matrix.y, matrix.z, matrix.w].map(|column| widen(column.truncate()));
        let (axes, low, high) = (Matrix3::from_cols(x, y, z), widen(bounds.min()), widen(bounds.max()));
        let center = axes * (low + high) / 2.0 + origin;
        // A little large, since a pose's box and its corners are rounded apart.
        let extent = spread(axes, (high - low) / 2.0 + low.zip(high, |low, high| (low.abs() + high.abs()) * 1e-6));
        Self { axes, origin, center, extent: extent.zip(center, |extent, center| extent + center.abs() * 1e-12) }
    }

    pub(super) fn apply(&self, point: Wide) -> Wide {
        self.axes * point + self.origin
    }

    /// Whether `path` meets the box up to the fraction `limit`.
    pub(super) fn is_on(&self, path: &Path, limit: f64) -> bool {
        let (mut entry, mut exit) = (0.0, limit);
        (0..3).all(|axis| {
            let (gap, reach) = (self.center[axis] - path.start[axis], self.extent[axis] + path.reach[axis]);
            if path.way[axis] == 0.0 {
                return gap.abs() <= reach;
            }
            let [a, b] = [gap - reach, gap + reach].map(|side| side / path.way[axis]);
            (entry, exit) = (a.min(b).max(entry), a.max(b).min(exit));
            entry <= exit
        })
    }

    /// `None` for a node that is scaled flat.
    fn inward(&self, path: &Path) -> Option<Path> {
        let back = self.axes.invert()?;
        Some(Path { start: back * (path.start - self.origin), way: back * path.way, reach: spread(back, path.reach) })
    }
}

/// Half the size of the box around a box of half size `extent` that `axes` has turned.
fn spread(axes: Matrix3<f64>, extent: Wide) -> Wide {
    (0..3).map(|axis| axes[axis].map(f64::abs) * extent[axis]).sum()
}

struct Solid {
    node: SceneNode,
    placement: Placement,
    /// Asked for only once the box is met, because an animated node has to be posed for it.
    mesh: OnceCell<Option<Handle<Mesh>>>,
}

impl Solid {
    fn new(node: SceneNode) -> Option<Self> {
        let (mut bounds, mut mesh) = (node.bounds(), OnceCell::new());
        if bounds.size().is_zero() {
            // Its kind may give triangles and no box.
            let solid = node.solid_mesh()?;
            (bounds, mesh) = (solid.bounds(), Some(solid).into());
        }
        Some(Self { placement: Placement::new(&node, bounds), node, mesh })
    }
}

/// All that a query can meet.
pub(crate) struct Solids<'a> {
    mesh: Option<&'a Mesh>,
    nodes: Vec<Solid>,
}

/// A triangle that was met.
#[derive(Clone, Copy)]
pub(super) struct Found<'a> {
    pub(super) fraction: f64,
    pub(super) triangle: Triangle,
    pub(super) node: Option<&'a SceneNode>,
    mesh: &'a Mesh,
    number: u32,
}

impl Found<'_> {
    pub(super) fn normal(&self) -> Wide {
        self.triangle.normal().unwrap_or(Wide::unit_y())
    }

    pub(super) fn hit(&self, point: Wide, way: Wide) -> Hit {
        let (buffer, triangle) = self.mesh.locate_face(self.number);
        Hit {
            point: narrow(point),
            distance: (way.magnitude() * self.fraction) as f32,
            normal: narrow(self.normal()),
            corners: self.triangle.0.map(narrow),
            buffer,
            triangle,
            node: self.node.cloned(),
        }
    }
}

impl<'a> Solids<'a> {
    pub(super) fn of_mesh(mesh: &'a Mesh) -> Self {
        Self { mesh: Some(mesh), nodes: Vec::new() }
    }

    pub(crate) fn of_nodes(root: &SceneNode, filter: &NodeFilter<'_>) -> Self {
        Self { mesh: None, nodes: filter.nodes(root).into_iter().filter_map(Solid::new).collect() }
    }

    /// Of the triangles near `path`, the one to which `test` gives the least fraction up to 1, and what else it gave.
    pub(super) fn first<T>(&self, path: &Path, test: impl Fn(&Triangle) -> Option<(f64, T)>) -> Option<(Found<'_>, T)> {
        let (mut first, mut limit) = (None, 1.0);
        let mut offer = |limit: &mut f64, triangle, number, mesh, node| {
            if let Some((fraction, more)) = test(&triangle).filter(|(fraction, _)| fraction <= limit) {
                (first, *limit) = (Some((Found { fraction, triangle, node, mesh, number }, more)), fraction);
            }
            *limit as f32
        };
        if let Some(mesh) = self.mesh {
            let visit = |face: &Face| offer(&mut limit, Triangle(face.corners.map(widen)), face.number, mesh, None);
            mesh.sweep(&path.narrowed(), 1.0, visit);
        }
        for Solid { node, placement, mesh } in &self.nodes {
            if !placement.is_on(path, limit) {
                continue;
            }
            let Some(mesh) = mesh.get_or_init(|| node.solid_mesh()).as_deref() else { continue };
            let (order, so_far) =
                (if placement.axes.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] }, limit as f32);
            let mut visit = |face: &Face| {
                let triangle = Triangle(order.map(|corner| placement.apply(widen(face.corners[corner]))));
                offer(&mut limit, triangle, face.number, mesh, Some(node))
            };
            match placement.inward(path) {
                Some(path) => mesh.sweep(&path.narrowed(), so_far, visit),
                None => mesh.faces().for_each(|face| _ = visit(&face)),
            }
        }
        first
    }
}
