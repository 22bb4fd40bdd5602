//! A bounding volume hierarchy (BVH) over a mesh's triangles: the broad phase of ray casts and shape sweeps.
//!
//! Nodes have four children, whose boxes are tested together with SIMD. Splits use the binned surface area heuristic
//! (SAH). `base/probe.rs` has the tests and the order of a search.

use std::cell::{Cell, OnceCell};
use std::ops::Range;

use super::Mesh;
use crate::base::{Aabb, FourBoxes, Probe, SearchStack, Vec3};

/// The most triangles in a leaf.
///
/// This assumes that a query on a large mesh waits on memory. A leaf's triangles are contiguous and are fetched
/// together, so testing a few more of them costs less than fetching another node. To measure it again, change it and
/// compare `ray_ns` in `marshlight bench rays`.
const MAX_LEAF_TRIANGLES: usize = 8;

/// The number of SAH bins along the split axis.
///
/// This assumes that more candidate planes would slow the build without finding much better splits. To measure it
/// again, change it and compare `build_ms` and `ray_ns` in `marshlight bench rays`.
const SAH_BINS: usize = 16;

/// Nodes at this depth or deeper split at the median, which bounds the tree's depth for any mesh.
const MAX_SAH_DEPTH: usize = 24;

/// A mesh with at most this many triangles gets leaves of `MAX_SMALL_LEAF_TRIANGLES`.
///
/// This assumes that such a mesh stays in the cache, so that testing a box is far cheaper than testing a triangle.
/// `marshlight bench pick` measures it.
const MAX_SMALL_MESH_TRIANGLES: usize = 1024;
const MAX_SMALL_LEAF_TRIANGLES: usize = 2;

/// The BVH is built once a mesh has been searched linearly this many times.
///
/// This assumes that a build costs some tens of linear searches, so that the posed mesh of an animated node, which
/// lasts one frame, seldom pays for one. To measure it again, compare `build_ms` with `brute_force_ns`, the time of a
/// plain search of every triangle, in `marshlight bench rays`.
const LINEAR_SEARCHES_BEFORE_BUILD: u32 = 24;

/// A triangle of a mesh, in the mesh's space.
#[derive(Clone, Copy)]
pub(crate) struct Face {
    pub(crate) corners: [Vec3; 3],
    /// The triangle's index, counted through all the buffers of its mesh. See [`Mesh::locate_face`].
    pub(crate) index: u32,
}

impl Face {
    fn bounds(&self) -> Aabb {
        let [a, b, c] = self.corners;
        Aabb::new(a, b).union(Aabb::new(c, c))
    }

    /// The centre of the triangle's bounding box, by which the build sorts triangles.
    fn centroid(&self) -> Vec3 {
        self.bounds().center()
    }
}

/// Where a [`Face`] is in its mesh.
#[derive(Clone, Copy)]
pub(crate) struct FaceLocation {
    pub(crate) buffer: usize,
    /// The triangle's index within that buffer.
    pub(crate) triangle: usize,
}

/// A leaf of `count` faces from the index `first`. If `count` is `INNER_NODE`, `first` is the index of a node instead.
#[derive(Clone, Copy, Default)]
struct Child {
    first: u32,
    count: u32,
}

const INNER_NODE: u32 = u32::MAX;

/// An inner node: four children and their boxes, one to a SIMD lane.
///
/// The alignment assumes cache lines of 64 bytes, of which a node then fills exactly two. To measure it again, remove
/// it and compare the large mesh's `ray_ns` in `marshlight bench rays`.
#[repr(align(128))]
struct Node {
    boxes: FourBoxes,
    /// Those in use come first. The others are leaves with no faces.
    children: [Child; 4],
}

impl Node {
    const EMPTY: Self = Self { boxes: FourBoxes::EMPTY, children: [Child { first: 0, count: 0 }; 4] };
}

/// A node whose faces the build has yet to split among its children.
struct BuildTask {
    node: usize,
    faces: Range<usize>,
    depth: usize,
}

struct Bvh {
    /// The root is first.
    nodes: Vec<Node>,
    /// Ordered so that each leaf's faces are contiguous.
    faces: Vec<Face>,
}

impl Bvh {
    fn new(mut faces: Vec<Face>) -> Self {
        let leaf_size =
            if faces.len() <= MAX_SMALL_MESH_TRIANGLES { MAX_SMALL_LEAF_TRIANGLES } else { MAX_LEAF_TRIANGLES };
        let mut nodes = vec![Node::EMPTY];
        let mut tasks = vec![BuildTask { node: 0, faces: 0..faces.len(), depth: 0 }];
        while let Some(task) = tasks.pop() {
            let ranges = split_in_four(&mut faces, task.faces, leaf_size, task.depth < MAX_SAH_DEPTH);
            for (lane, range) in ranges.into_iter().enumerate() {
                let Some(bounds) = faces[range.clone()].iter().map(Face::bounds).reduce(Aabb::union) else { continue };
                nodes[task.node].boxes.set(lane, bounds);
                nodes[task.node].children[lane] = if range.len() <= leaf_size {
                    Child { first: range.start as u32, count: range.len() as u32 }
                } else {
                    tasks.push(BuildTask { node: nodes.len(), faces: range, depth: task.depth + 1 });
                    nodes.push(Node::EMPTY);
                    Child { first: nodes.len() as u32 - 1, count: INNER_NODE }
                };
            }
        }
        nodes.shrink_to_fit();
        Self { nodes, faces }
    }

    /// Traverses the tree nearest child first. The arguments are those of [`Mesh::search`].
    #[inline]
    fn search(&self, probe: &Probe, mut limit: f32, mut visit: impl FnMut(&Face) -> f32) {
        let mut stack = SearchStack::new();
        let mut next = Some(Child { first: 0, count: INNER_NODE });
        while let Some(Child { first, count }) = next {
            if count == INNER_NODE {
                let Node { boxes, children } = &self.nodes[first as usize];
                next = stack.descend(probe.test(boxes, children.len(), limit), children, limit);
            } else {
                for face in &self.faces[first as usize..][..count as usize] {
                    limit = visit(face);
                }
                next = stack.pop(limit);
            }
        }
    }
}

/// Splits the longest range in two until there are four ranges, or all fit in leaves. Unused ranges are empty.
fn split_in_four(faces: &mut [Face], whole: Range<usize>, leaf_size: usize, use_sah: bool) -> [Range<usize>; 4] {
    let mut ranges = [whole, 0..0, 0..0, 0..0];
    for next in 1..4 {
        let longest = (0..next).max_by_key(|&index| ranges[index].len()).unwrap_or(0);
        let Range { start, end } = ranges[longest];
        if end - start > leaf_size {
            let middle = start + partition(&mut faces[start..end], use_sah);
            ranges[longest] = start..middle;
            ranges[next] = middle..end;
        }
    }
    ranges
}

/// Partitions `faces` into two non-empty groups along the axis on which their centroids spread most. Returns the
/// length of the first group. Without `use_sah`, or if the SAH finds no split, it splits at the median.
fn partition(faces: &mut [Face], use_sah: bool) -> usize {
    let centroid_bounds = Aabb::around(faces.iter().map(Face::centroid)).unwrap_or_default();
    let size = centroid_bounds.size();
    let axis = (0..3).max_by(|&a, &b| size[a].total_cmp(&size[b])).unwrap_or(0);
    let min = centroid_bounds.min()[axis];
    let bins_per_unit = SAH_BINS as f32 / size[axis];
    let bin_of = |face: &Face| (((face.centroid()[axis] - min) * bins_per_unit) as usize).min(SAH_BINS - 1);

    let split_bin = if use_sah { best_sah_split(faces, bin_of) } else { None };
    let Some(split_bin) = split_bin else {
        let median = faces.len() / 2;
        faces.select_nth_unstable_by(median, |a, b| a.centroid()[axis].total_cmp(&b.centroid()[axis]));
        return median;
    };
    let mut first_len = 0;
    for index in 0..faces.len() {
        if bin_of(&faces[index]) < split_bin {
            faces.swap(first_len, index);
            first_len += 1;
        }
    }
    first_len
}

/// The faces in one or more SAH bins. An empty bin is `None`.
#[derive(Clone, Copy)]
struct Bin {
    bounds: Aabb,
    face_count: usize,
}

impl Bin {
    fn merged(a: Option<Self>, b: Option<Self>) -> Option<Self> {
        match (a, b) {
            (Some(a), Some(b)) => {
                Some(Self { bounds: a.bounds.union(b.bounds), face_count: a.face_count + b.face_count })
            }
            _ => a.or(b),
        }
    }

    /// Half the surface area, which is proportional to the chance that a ray hits the box, times the faces to test.
    fn sah_cost(self) -> f32 {
        let size = self.bounds.size();
        (size.x * size.y + size.y * size.z + size.z * size.x) * self.face_count as f32
    }
}

/// The first bin of the second group, in the split with the lowest SAH cost. `None` if all faces share a bin.
fn best_sah_split(faces: &[Face], bin_of: impl Fn(&Face) -> usize) -> Option<usize> {
    let mut bins = [None; SAH_BINS];
    for face in faces {
        let bin = &mut bins[bin_of(face)];
        *bin = Bin::merged(*bin, Some(Bin { bounds: face.bounds(), face_count: 1 }));
    }
    // `suffixes[n]` merges bin n with all later bins.
    let mut suffixes = bins;
    for bin in (1..SAH_BINS).rev() {
        suffixes[bin - 1] = Bin::merged(suffixes[bin - 1], suffixes[bin]);
    }
    let mut prefix = None;
    let costs = (1..SAH_BINS).filter_map(|split| {
        prefix = Bin::merged(prefix, bins[split - 1]);
        Some((split, prefix?.sah_cost() + suffixes[split]?.sah_cost()))
    });
    costs.min_by(|(_, a), (_, b)| a.total_cmp(b)).map(|(split, _)| split)
}

/// A mesh's BVH, which is built on request or after `LINEAR_SEARCHES_BEFORE_BUILD` queries.
#[derive(Default)]
pub(super) struct LazyBvh {
    tree: OnceCell<Bvh>,
    query_count: Cell<u32>,
}

impl std::fmt::Debug for LazyBvh {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "LazyBvh({} nodes)", self.tree.get().map_or(0, |tree| tree.nodes.len()))
    }
}

impl Mesh {
    /// Builds the bounding volume hierarchy (BVH) that speeds up ray casts and slides against this mesh.
    ///
    /// Call it while a level loads, to avoid a hitch during play. Otherwise the first few queries test every triangle,
    /// and a later query builds the hierarchy.
    #[doc(alias = "createOctreeTriangleSelector")]
    pub fn prepare_for_collision(&self) {
        self.bvh.tree.get_or_init(|| {
            let mut faces = Vec::with_capacity(self.triangle_count());
            faces.extend(self.faces());
            Bvh::new(faces)
        });
    }

    /// Calls `visit` with every face whose key for `probe` may be within `limit`, and perhaps with others. `visit`
    /// returns the new limit, so that a hit prunes whatever lies behind it.
    #[inline]
    pub(super) fn search(&self, probe: &Probe, mut limit: f32, mut visit: impl FnMut(&Face) -> f32) {
        if self.bvh.query_count.get() == LINEAR_SEARCHES_BEFORE_BUILD {
            self.prepare_for_collision();
        }
        self.bvh.query_count.set(self.bvh.query_count.get().saturating_add(1));
        if let Some(tree) = self.bvh.tree.get() {
            return tree.search(probe, limit, visit);
        }
        for face in self.faces() {
            if probe.key_of(face.bounds(), limit).is_some() {
                limit = visit(&face);
            }
        }
    }

    /// The triangles of all buffers, in order.
    pub(crate) fn faces(&self) -> impl Iterator<Item = Face> {
        let triangles = self.buffers().iter().flat_map(|buffer| buffer.geometry().triangles());
        triangles.zip(0..).map(|(corners, index)| Face { corners: corners.map(|corner| corner.position), index })
    }

    /// Finds the buffer and triangle that a [`Face::index`] refers to.
    pub(super) fn locate_face(&self, face_index: u32) -> FaceLocation {
        let mut location = FaceLocation { buffer: 0, triangle: face_index as usize };
        for buffer in self.buffers() {
            let Some(triangle) = location.triangle.checked_sub(buffer.geometry().triangles().len()) else { break };
            location = FaceLocation { buffer: location.buffer + 1, triangle };
        }
        location
    }
}
