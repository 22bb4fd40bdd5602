//! A bounding volume hierarchy (BVH) over a mesh's triangles: the broad phase of ray casts and shape sweeps.
//!
//! Nodes have four children, whose boxes are tested together with SIMD. Splits use the binned surface area heuristic
//! (SAH). Traversal is conservative: it may visit a triangle that the query misses, but must never skip one that it
//! hits.

use std::cell::{Cell, OnceCell};
use std::ops::Range;

use wide::{CmpLe, f32x4};

use super::Mesh;
use crate::base::{Aabb, Vec3};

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

/// The capacity of the traversal stack. Each level leaves at most three siblings on it, and 16 levels of four-way
/// median splits exhaust any `u32` count of triangles.
const STACK_SIZE: usize = 3 * (MAX_SAH_DEPTH + 16) + 1;

/// A mesh with at most this many triangles never gets a BVH, and is always searched linearly.
///
/// This assumes that a single node with four full leaves saves too little to be worth its memory. To measure it again,
/// run `marshlight bench rays` with so few triangles that its small mesh falls on either side of this count.
const MAX_TRIANGLES_WITHOUT_BVH: usize = 32;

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
pub(crate) struct FaceLocation {
    pub(crate) buffer: usize,
    /// The triangle's index within that buffer.
    pub(crate) triangle: usize,
}

/// An axis-aligned box whose centre moves from `start` to `start + displacement` as a fraction goes from 0 to 1.
/// A ray is a sweep with zero `half_extents`.
#[derive(Clone, Copy)]
pub(crate) struct Sweep {
    pub(crate) start: Vec3,
    pub(crate) displacement: Vec3,
    pub(crate) half_extents: Vec3,
}

impl Sweep {
    /// Relative padding that covers rounding in the sweep's own numbers and in the slab tests.
    const RELATIVE_PADDING: f32 = 4.0 * f32::EPSILON;
    /// Padding for a ray that starts at a coordinate of 0, where the relative padding vanishes.
    const MIN_PADDING: f32 = 1e-20;

    fn padded_half_extents(&self) -> Vec3 {
        let pad = |half: f32, start: f32| half + (half + start.abs()) * Self::RELATIVE_PADDING + Self::MIN_PADDING;
        self.half_extents.zip(self.start, pad)
    }

    /// The box around the whole sweep.
    fn bounds(&self) -> Aabb {
        let segment = Aabb::new(self.start, self.start + self.displacement * (1.0 + Self::RELATIVE_PADDING));
        let half_extents = self.padded_half_extents();
        Aabb::new(segment.min() - half_extents, segment.max() + half_extents)
    }
}

/// What the slab test needs of a [`Sweep`] along one axis, repeated in all four lanes.
struct SlabAxis {
    /// Which plane of a box the sweep reaches first: 0 for the minimum and 1 for the maximum.
    near_plane: usize,
    /// The starting coordinate of the side of the swept box that faces forwards.
    leading_side: f32x4,
    /// The starting coordinate of the side that faces backwards.
    trailing_side: f32x4,
    inverse_displacement: f32x4,
}

impl SlabAxis {
    /// The inverse displacement must be finite, or a sweep that starts on a plane would give 0 × ∞, which is NaN.
    const MAX_INVERSE: f32 = 1e30;

    fn new(start: f32, displacement: f32, half_extent: f32) -> Self {
        let inverse = displacement.recip().clamp(-Self::MAX_INVERSE, Self::MAX_INVERSE);
        let forwards = half_extent.copysign(inverse);
        Self {
            near_plane: usize::from(inverse < 0.0),
            leading_side: f32x4::splat(start + forwards),
            trailing_side: f32x4::splat(start - forwards),
            inverse_displacement: f32x4::splat(inverse),
        }
    }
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
    /// Indexed by axis, then by minimum (0) or maximum (1), then by lane.
    planes: [[[f32; 4]; 2]; 3],
    children: [Child; 4],
}

impl Node {
    /// Every lane has an inverted box, which no sweep hits.
    const EMPTY: Self =
        Self { planes: [[[f32::INFINITY; 4], [f32::NEG_INFINITY; 4]]; 3], children: [Child { first: 0, count: 0 }; 4] };
}

/// A node whose faces the build has yet to split among its children.
struct BuildTask {
    node: usize,
    faces: Range<usize>,
    depth: usize,
}

/// A child that the traversal has yet to visit.
#[derive(Clone, Copy, Default)]
struct StackEntry {
    /// The fraction of the sweep at which it enters the child's box.
    entry_fraction: f32,
    child: Child,
}

struct Bvh {
    /// The root is first.
    nodes: Vec<Node>,
    /// Ordered so that each leaf's faces are contiguous.
    faces: Vec<Face>,
}

impl Bvh {
    fn new(mut faces: Vec<Face>) -> Self {
        let mut nodes = vec![Node::EMPTY];
        let mut tasks = vec![BuildTask { node: 0, faces: 0..faces.len(), depth: 0 }];
        while let Some(task) = tasks.pop() {
            let ranges = split_in_four(&mut faces, task.faces, task.depth < MAX_SAH_DEPTH);
            for (lane, range) in ranges.into_iter().enumerate() {
                let Some(bounds) = faces[range.clone()].iter().map(Face::bounds).reduce(Aabb::union) else { continue };
                for (axis, [min, max]) in nodes[task.node].planes.iter_mut().enumerate() {
                    min[lane] = bounds.min()[axis];
                    max[lane] = bounds.max()[axis];
                }
                nodes[task.node].children[lane] = if range.len() <= MAX_LEAF_TRIANGLES {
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

    /// Traverses the tree nearest child first. The arguments are those of [`Mesh::sweep`].
    fn sweep(&self, sweep: &Sweep, mut max_fraction: f32, mut visit: impl FnMut(&Face) -> f32) {
        let half_extents = sweep.padded_half_extents();
        let slabs =
            [0, 1, 2].map(|axis| SlabAxis::new(sweep.start[axis], sweep.displacement[axis], half_extents[axis]));
        let mut stack = [StackEntry::default(); STACK_SIZE];
        stack[0].child = Child { first: 0, count: INNER_NODE };
        let mut stack_len = 1;
        while stack_len > 0 {
            stack_len -= 1;
            let StackEntry { entry_fraction, child: Child { first, count } } = stack[stack_len];
            if entry_fraction > max_fraction {
                continue;
            }
            if count != INNER_NODE {
                for face in &self.faces[first as usize..][..count as usize] {
                    max_fraction = visit(face);
                }
                continue;
            }

            // The slab test, on four boxes at once.
            let node = &self.nodes[first as usize];
            let mut entries = f32x4::ZERO;
            let mut exits = f32x4::splat(max_fraction);
            for (planes, slab) in node.planes.iter().zip(&slabs) {
                let near = f32x4::new(planes[slab.near_plane]);
                let far = f32x4::new(planes[1 - slab.near_plane]);
                entries = entries.fast_max((near - slab.leading_side) * slab.inverse_displacement);
                exits = exits.fast_min((far - slab.trailing_side) * slab.inverse_displacement);
            }
            entries *= f32x4::splat(1.0 - 2.0 * Sweep::RELATIVE_PADDING);

            // An insertion sort pushes the children that were hit, so that the nearest ends on top.
            let mut hit_mask = entries.cmp_le(exits).move_mask();
            let first_sibling = stack_len;
            while hit_mask != 0 {
                let lane = hit_mask.trailing_zeros() as usize;
                hit_mask &= hit_mask - 1;
                let entry_fraction = entries.as_array_ref()[lane];
                let mut slot = stack_len;
                while slot > first_sibling && stack[slot - 1].entry_fraction < entry_fraction {
                    stack[slot] = stack[slot - 1];
                    slot -= 1;
                }
                stack[slot] = StackEntry { entry_fraction, child: node.children[lane] };
                stack_len += 1;
            }
        }
    }
}

/// Splits the longest range in two until there are four ranges, or all fit in leaves. Unused ranges are empty.
fn split_in_four(faces: &mut [Face], whole: Range<usize>, use_sah: bool) -> [Range<usize>; 4] {
    let mut ranges = [whole, 0..0, 0..0, 0..0];
    for next in 1..4 {
        let longest = (0..next).max_by_key(|&index| ranges[index].len()).unwrap_or(0);
        let Range { start, end } = ranges[longest];
        if end - start > MAX_LEAF_TRIANGLES {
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
        if self.triangle_count() > MAX_TRIANGLES_WITHOUT_BVH {
            self.bvh.tree.get_or_init(|| {
                let mut faces = Vec::with_capacity(self.triangle_count());
                faces.extend(self.faces());
                Bvh::new(faces)
            });
        }
    }

    /// Calls `visit` with every face that `sweep` may touch up to `max_fraction`, and perhaps with others.
    /// `visit` returns the new `max_fraction`, so that a hit prunes whatever lies behind it.
    pub(crate) fn sweep(&self, sweep: &Sweep, max_fraction: f32, mut visit: impl FnMut(&Face) -> f32) {
        if self.bvh.query_count.get() == LINEAR_SEARCHES_BEFORE_BUILD {
            self.prepare_for_collision();
        }
        self.bvh.query_count.set(self.bvh.query_count.get().saturating_add(1));
        if let Some(tree) = self.bvh.tree.get() {
            return tree.sweep(sweep, max_fraction, visit);
        }
        let bounds = sweep.bounds();
        for face in self.faces() {
            if face.bounds().intersects(bounds) {
                visit(&face);
            }
        }
    }

    /// The triangles of all buffers, in order.
    pub(crate) fn faces(&self) -> impl Iterator<Item = Face> {
        let triangles = self.buffers().iter().flat_map(|buffer| buffer.geometry().triangles());
        triangles.zip(0..).map(|(corners, index)| Face { corners: corners.map(|corner| corner.position), index })
    }

    /// Finds the buffer and triangle that a [`Face::index`] refers to.
    pub(crate) fn locate_face(&self, face_index: u32) -> FaceLocation {
        let mut location = FaceLocation { buffer: 0, triangle: face_index as usize };
        for buffer in self.buffers() {
            let Some(triangle) = location.triangle.checked_sub(buffer.geometry().triangles().len()) else { break };
            location = FaceLocation { buffer: location.buffer + 1, triangle };
        }
        location
    }
}
