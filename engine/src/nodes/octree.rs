//! The node kind for large static meshes, which are frustum-culled in parts.
//!
//! The name is Irrlicht's. The structure is a binary bounding volume hierarchy, split at the median.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::base::{Aabb, Handle, Vec3};
use crate::mesh::Mesh;
use crate::scene::{DrawContext, ISceneNode, Node, SceneNode, forward_to_root};
use crate::video::{Geometry, Topology};

/// Assumes that a draw call costs about as much as this many triangles, so smaller leaves would save nothing.
const MAX_LEAF_TRIANGLES: usize = 1024;

/// A handle to an [`Octree`].
pub type OctreeNode = Node<Octree>;

/// The node kind that draws only the parts of a mesh that may be in view. Use it for levels.
#[derive(Clone, Debug)]
pub struct Octree {
    mesh: Handle<Mesh>,
    /// The hierarchy in depth-first order: each cell comes before its descendants.
    cells: Rc<[Cell]>,
}

#[derive(Debug)]
struct Cell {
    bounds: Aabb,
    /// The index of the first cell after this one's descendants, where traversal resumes if this cell is culled.
    subtree_end: usize,
    /// Empty unless the cell is a leaf.
    parts: Vec<Part>,
}

/// The triangles of one mesh buffer that lie in one leaf.
#[derive(Debug)]
struct Part {
    buffer: usize,
    geometry: Handle<Geometry>,
}

#[derive(Clone, Copy)]
struct Triangle {
    buffer: usize,
    index: usize,
    bounds: Aabb,
}

impl SceneNode {
    /// Adds a node that grabs `mesh`, splits it into parts, and culls each part separately. Duplicates share the parts.
    #[doc(alias = "addOctreeSceneNode")]
    pub fn add_octree(&self, mesh: &Handle<Mesh>) -> OctreeNode {
        let mut triangles = Vec::new();
        for (buffer, source) in mesh.buffers().iter().enumerate() {
            for (index, corners) in source.geometry().triangles().enumerate() {
                if let Some(bounds) = Aabb::around(corners.map(|corner| corner.position)) {
                    triangles.push(Triangle { buffer, index, bounds });
                }
            }
        }
        let mut cells = Vec::new();
        build_subtree(mesh, &mut triangles, &mut cells);
        self.add_node(Octree { mesh: mesh.grab(), cells: cells.into() })
    }
}

forward_to_root!(add_octree(mesh: &Handle<Mesh>) -> OctreeNode);

impl OctreeNode {
    /// The mesh that the node shows.
    pub fn mesh(&self) -> Handle<Mesh> {
        self.get_or(None, |octree| Some(octree.mesh.grab())).unwrap_or_else(|| Mesh::new([]))
    }
}

/// Appends the cells for `triangles`. Each split halves their number, so the recursion is logarithmic.
fn build_subtree(mesh: &Mesh, triangles: &mut [Triangle], cells: &mut Vec<Cell>) {
    let Some(bounds) = triangles.iter().map(|triangle| triangle.bounds).reduce(Aabb::union) else { return };
    let root = cells.len();
    cells.push(Cell { bounds, subtree_end: 0, parts: Vec::new() });
    if triangles.len() <= MAX_LEAF_TRIANGLES {
        triangles.sort_unstable_by_key(|triangle| (triangle.buffer, triangle.index));
        cells[root].parts = triangles.chunk_by(|a, b| a.buffer == b.buffer).map(|run| build_part(mesh, run)).collect();
    } else {
        let centers = Aabb::around(triangles.iter().map(|triangle| triangle.bounds.center()));
        let extent: Vec3 = centers.unwrap_or(bounds).size();
        let axis = (0..3).max_by(|&a, &b| extent[a].total_cmp(&extent[b])).unwrap_or(0);
        let median = triangles.len() / 2;
        triangles.select_nth_unstable_by(median, |a, b| a.bounds.center()[axis].total_cmp(&b.bounds.center()[axis]));
        build_subtree(mesh, &mut triangles[..median], cells);
        build_subtree(mesh, &mut triangles[median..], cells);
    }
    cells[root].subtree_end = cells.len();
}

/// Copies `triangles`, which are all from one mesh buffer, with only the vertices that they use.
fn build_part(mesh: &Mesh, triangles: &[Triangle]) -> Part {
    let buffer = triangles[0].buffer;
    let source = mesh.buffers()[buffer].geometry();
    let mut vertices = Vec::new();
    let mut indices = Vec::with_capacity(3 * triangles.len());
    let mut remap = FxHashMap::default();
    for triangle in triangles {
        for &old_index in &source.indices()[3 * triangle.index..][..3] {
            let new_index = *remap.entry(old_index).or_insert_with(|| {
                vertices.push(source.vertices()[old_index as usize]);
                vertices.len() as u32 - 1
            });
            indices.push(new_index);
        }
    }
    Part { buffer, geometry: Geometry::from_valid(vertices, indices) }
}

impl ISceneNode for Octree {
    fn mesh(&self) -> Option<&Handle<Mesh>> {
        Some(&self.mesh)
    }

    fn renders_itself(&self) -> bool {
        self.cells.len() > 1
    }

    fn render(&self, node: &SceneNode, context: &mut DrawContext<'_>) {
        let is_in_view = context.view().sees_in_space(node.absolute_transform());
        // The cells hold only triangles, so a buffer of lines or points is culled as a whole.
        for (index, buffer) in self.mesh.buffers().iter().enumerate() {
            let geometry = buffer.geometry();
            if geometry.topology() != Topology::Triangles && is_in_view(geometry.bounds()) {
                context.draw(geometry, &node.material_at(index));
            }
        }
        let mut index = 0;
        while let Some(cell) = self.cells.get(index) {
            if !is_in_view(cell.bounds) {
                index = cell.subtree_end;
                continue;
            }
            for part in &cell.parts {
                if is_in_view(part.geometry.bounds()) {
                    context.draw(&part.geometry, &node.material_at(part.buffer));
                }
            }
            index += 1;
        }
    }

    fn outlives_device(&mut self) -> bool {
        true
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}
