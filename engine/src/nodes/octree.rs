//! Nodes for large still meshes, which are culled in parts.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::base::{Aabb, Handle, Vec3};
use crate::mesh::Mesh;
use crate::scene::{DrawContext, ISceneNode, Node, SceneNode, on_the_scene_too};
use crate::video::Geometry;

/// Smaller parts would cost more in draw calls than they save in triangles.
const TRIANGLES_A_PART: usize = 1024;

/// A handle to an [`Octree`].
pub type OctreeNode = Node<Octree>;

/// The node kind that draws only those parts of a mesh which may be seen. For levels.
#[derive(Clone, Debug)]
pub struct Octree {
    mesh: Handle<Mesh>,
    /// Each before those inside it.
    cells: Rc<[Cell]>,
}

#[derive(Debug)]
struct Cell {
    bounds: Aabb,
    /// The first cell that is not inside it.
    next: usize,
    /// With the mesh buffer that each is from. Only the smallest cells have any.
    parts: Vec<(usize, Handle<Geometry>)>,
}

#[derive(Clone, Copy)]
struct Triangle {
    buffer: usize,
    index: usize,
    bounds: Aabb,
}

impl SceneNode {
    /// Adds a node that grabs `mesh`, cuts it into parts, and culls each by itself. Duplicates share the parts.
    #[doc(alias = "addOctreeSceneNode")]
    pub fn add_octree(&self, mesh: &Handle<Mesh>) -> OctreeNode {
        let buffers = mesh.buffers().iter().enumerate();
        let triangles = buffers.flat_map(|(buffer, own)| {
            let boxes =
                own.geometry().triangles().filter_map(|corners| Aabb::around(corners.map(|corner| corner.position)));
            boxes.enumerate().map(move |(index, bounds)| Triangle { buffer, index, bounds })
        });
        let mut cells = Vec::new();
        divide(mesh, &mut triangles.collect::<Vec<_>>(), &mut cells);
        self.add_node(Octree { mesh: mesh.grab(), cells: cells.into() })
    }
}

on_the_scene_too!(add_octree(mesh: &Handle<Mesh>) -> OctreeNode);

impl OctreeNode {
    /// The mesh that it shows.
    pub fn mesh(&self) -> Handle<Mesh> {
        self.get_or(None, |own| Some(own.mesh.grab())).unwrap_or_else(|| Mesh::new([]))
    }
}

/// In halves of equal number, so the depth is the count's logarithm.
fn divide(mesh: &Mesh, triangles: &mut [Triangle], cells: &mut Vec<Cell>) {
    let Some(bounds) = triangles.iter().map(|triangle| triangle.bounds).reduce(Aabb::union) else { return };
    let own = cells.len();
    cells.push(Cell { bounds, next: 0, parts: Vec::new() });
    if triangles.len() <= TRIANGLES_A_PART {
        triangles.sort_unstable_by_key(|triangle| (triangle.buffer, triangle.index));
        cells[own].parts =
            triangles.chunk_by(|a, b| a.buffer == b.buffer).map(|run| (run[0].buffer, cut_out(mesh, run))).collect();
    } else {
        let spread: Vec3 =
            Aabb::around(triangles.iter().map(|triangle| triangle.bounds.center())).unwrap_or(bounds).size();
        let (axis, half) = ((0..3).max_by(|&a, &b| spread[a].total_cmp(&spread[b])).unwrap_or(0), triangles.len() / 2);
        triangles.select_nth_unstable_by(half, |a, b| a.bounds.center()[axis].total_cmp(&b.bounds.center()[axis]));
        divide(mesh, &mut triangles[..half], cells);
        divide(mesh, &mut triangles[half..], cells);
    }
    cells[own].next = cells.len();
}

fn cut_out(mesh: &Mesh, triangles: &[Triangle]) -> Handle<Geometry> {
    let (whole, mut vertices, mut places) =
        (mesh.buffers()[triangles[0].buffer].geometry(), Vec::new(), FxHashMap::default());
    let corners = triangles.iter().flat_map(|triangle| &whole.indices()[3 * triangle.index..][..3]);
    let indices = corners.map(|&corner| {
        *places.entry(corner).or_insert_with(|| {
            vertices.push(whole.vertices()[corner as usize]);
            vertices.len() as u32 - 1
        })
    });
    let indices = indices.collect();
    Geometry::from_valid(vertices, indices)
}

impl ISceneNode for Octree {
    fn mesh(&self) -> Option<&Handle<Mesh>> {
        Some(&self.mesh)
    }

    fn renders_itself(&self) -> bool {
        self.cells.len() > 1
    }

    fn render(&self, node: &SceneNode, context: &mut DrawContext<'_>) {
        let (view, mut next) = (context.view().frustum_in(node.absolute_transform()), 0);
        while let Some(cell) = self.cells.get(next) {
            next = if view.sees(cell.bounds) { next + 1 } else { cell.next };
            for (buffer, part) in cell.parts.iter().filter(|(_, part)| view.sees(part.bounds())) {
                context.draw(part, &node.material_at(*buffer));
            }
        }
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}
