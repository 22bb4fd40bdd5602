//! A bounding-volume hierarchy: finds the triangles of a mesh that a moving point or box may meet.

use std::cell::{Cell, OnceCell};
use std::ops::Range;

use wide::{CmpLe, f32x4};

use super::Mesh;
use crate::base::{Aabb, Vec3};

/// A leaf's triangles lie side by side and arrive from memory together, so large leaves cost less than more nodes.
const LEAF_SIZE: usize = 8;
const BINS: usize = 16;
/// From this depth on, runs are halved, which bounds the depth whatever the mesh is like.
const MOST_SAH_DEPTH: usize = 24;
/// Each level leaves three siblings waiting, and 16 levels of quartering use up any `u32`.
const STACK_SIZE: usize = 3 * (MOST_SAH_DEPTH + 16) + 1;

/// A mesh of no more triangles never gets a tree.
const SMALL_MESH: usize = 32;
/// A tree costs about as much as this many scans. A pose that lasts one frame seldom earns one.
const SCANS_BEFORE_TREE: u32 = 24;

/// A triangle, and its number counted through all the buffers of its mesh.
#[derive(Clone, Copy)]
pub(crate) struct Face {
    pub(crate) corners: [Vec3; 3],
    pub(crate) number: u32,
}

impl Face {
    fn bounds(&self) -> Aabb {
        let [a, b, c] = self.corners;
        Aabb::new(a, b).union(Aabb::new(c, c))
    }

    fn middle(&self) -> Vec3 {
        self.bounds().center()
    }
}

/// A box whose middle goes from `start` to `start + way` as a fraction goes from 0 to 1.
#[derive(Clone, Copy)]
pub(crate) struct Sweep {
    pub(crate) start: Vec3,
    pub(crate) way: Vec3,
    /// Half the box's size.
    pub(crate) reach: Vec3,
}

impl Sweep {
    /// Covers the rounding of its own numbers and of the tests, so that no box is missed.
    const SLACK: f32 = 4.0 * f32::EPSILON;

    fn padded_reach(&self) -> Vec3 {
        self.reach.zip(self.start, |reach, start| reach + (reach + start.abs()) * Self::SLACK + 1e-20)
    }

    fn bounds(&self) -> Aabb {
        let (line, reach) = (Aabb::new(self.start, self.start + self.way * (1.0 + Self::SLACK)), self.padded_reach());
        Aabb::new(line.min() - reach, line.max() + reach)
    }
}

/// A run of faces, or with a count of `BRANCH` the index of a node.
#[derive(Clone, Copy, Default)]
struct Child {
    first: u32,
    count: u32,
}

const BRANCH: u32 = u32::MAX;

/// Four children, whose boxes are tested at once. It fills two cache lines.
#[repr(align(128))]
struct Node {
    /// The low and the high side on each axis. An unused lane is inside out.
    sides: [[[f32; 4]; 2]; 3],
    children: [Child; 4],
}

impl Node {
    const EMPTY: Self =
        Self { sides: [[[f32::INFINITY; 4], [f32::NEG_INFINITY; 4]]; 3], children: [Child { first: 0, count: 0 }; 4] };
}

struct Bvh {
    nodes: Vec<Node>,
    faces: Vec<Face>,
}

impl Bvh {
    fn new(mut faces: Vec<Face>) -> Self {
        let (mut nodes, mut waiting) = (vec![Node::EMPTY], vec![(0, 0..faces.len(), 0)]);
        while let Some((index, run, depth)) = waiting.pop() {
            for (lane, run) in quarter(&mut faces, run, depth < MOST_SAH_DEPTH).into_iter().enumerate() {
                let Some(bounds) = faces[run.clone()].iter().map(Face::bounds).reduce(Aabb::union) else { continue };
                for (axis, [low, high]) in nodes[index].sides.iter_mut().enumerate() {
                    (low[lane], high[lane]) = (bounds.min()[axis], bounds.max()[axis]);
                }
                nodes[index].children[lane] = if run.len() <= LEAF_SIZE {
                    Child { first: run.start as u32, count: run.len() as u32 }
                } else {
                    waiting.push((nodes.len(), run, depth + 1));
                    nodes.push(Node::EMPTY);
                    Child { first: nodes.len() as u32 - 1, count: BRANCH }
                };
            }
        }
        nodes.shrink_to_fit();
        Self { nodes, faces }
    }

    fn sweep(&self, sweep: &Sweep, mut limit: f32, mut visit: impl FnMut(&Face) -> f32) {
        let reach = sweep.padded_reach();
        let slabs = [0, 1, 2].map(|axis| {
            // Finite, or a start on a side would give NaN.
            let pace = sweep.way[axis].recip().clamp(-1e30, 1e30);
            let (start, lead) = (sweep.start[axis], reach[axis].copysign(pace));
            (usize::from(pace < 0.0), f32x4::splat(start + lead), f32x4::splat(start - lead), f32x4::splat(pace))
        });
        let (mut stack, mut height) = ([(0.0, Child::default()); STACK_SIZE], 1);
        stack[0].1.count = BRANCH;
        while height > 0 {
            height -= 1;
            let (entry, Child { first, count }) = stack[height];
            if entry > limit {
                continue;
            }
            if count != BRANCH {
                self.faces[first as usize..][..count as usize].iter().for_each(|face| limit = visit(face));
                continue;
            }
            let (node, mut entries, mut exits) = (&self.nodes[first as usize], f32x4::ZERO, f32x4::splat(limit));
            for (sides, &(near, front, back, pace)) in node.sides.iter().zip(&slabs) {
                entries = entries.fast_max((f32x4::new(sides[near]) - front) * pace);
                exits = exits.fast_min((f32x4::new(sides[1 - near]) - back) * pace);
            }
            entries *= f32x4::splat(1.0 - 2.0 * Sweep::SLACK);
            let (mut met, floor) = (entries.cmp_le(exits).move_mask(), height);
            while met != 0 {
                let lane = met.trailing_zeros() as usize;
                met &= met - 1;
                // The nearest goes on top.
                let (entry, mut place) = (entries.as_array_ref()[lane], height);
                while place > floor && stack[place - 1].0 < entry {
                    stack[place] = stack[place - 1];
                    place -= 1;
                }
                stack[place] = (entry, node.children[lane]);
                height += 1;
            }
        }
    }
}

/// Splits the longest run until there are four, or all are leaves. Runs that are not needed are empty.
fn quarter(faces: &mut [Face], whole: Range<usize>, by_area: bool) -> [Range<usize>; 4] {
    let mut runs = [whole, 0..0, 0..0, 0..0];
    for next in 1..4 {
        let longest = (0..next).max_by_key(|&index| runs[index].len()).unwrap_or(0);
        let Range { start, end } = runs[longest];
        if end - start > LEAF_SIZE {
            let cut = start + split(&mut faces[start..end], by_area);
            (runs[longest], runs[next]) = (start..cut, cut..end);
        }
    }
    runs
}

/// Orders the faces into two runs, neither empty, along their widest axis. Returns the length of the first.
fn split(faces: &mut [Face], by_area: bool) -> usize {
    let middles = Aabb::around(faces.iter().map(Face::middle)).unwrap_or_default();
    let size = middles.size();
    let axis = (0..3).max_by(|&a, &b| size[a].total_cmp(&size[b])).unwrap_or(0);
    let (low, scale) = (middles.min()[axis], BINS as f32 / size[axis]);
    let bin_of = |face: &Face| (((face.middle()[axis] - low) * scale) as usize).min(BINS - 1);
    let Some(cut) = by_area.then(|| cheapest_cut(faces, bin_of)).flatten() else {
        let half = faces.len() / 2;
        faces.select_nth_unstable_by(half, |a, b| a.middle()[axis].total_cmp(&b.middle()[axis]));
        return half;
    };
    let mut count = 0;
    for index in 0..faces.len() {
        if bin_of(&faces[index]) < cut {
            faces.swap(count, index);
            count += 1;
        }
    }
    count
}

/// The first bin of the second run, by the surface-area heuristic. `None` if all faces share a bin.
fn cheapest_cut(faces: &[Face], bin_of: impl Fn(&Face) -> usize) -> Option<usize> {
    type Bin = Option<(Aabb, usize)>;
    let merged = |a: Bin, b: Bin| a.zip(b).map(|(a, b)| (a.0.union(b.0), a.1 + b.1)).or(a).or(b);
    let cost = |(bounds, count): (Aabb, usize)| {
        let size = bounds.size();
        (size.x * size.y + size.y * size.z + size.z * size.x) * count as f32
    };
    let mut bins = [None; BINS];
    for face in faces {
        let bin = &mut bins[bin_of(face)];
        *bin = merged(*bin, Some((face.bounds(), 1)));
    }
    let (mut before, mut from) = (None, bins);
    (1..BINS).rev().for_each(|bin| from[bin - 1] = merged(from[bin - 1], from[bin]));
    let costs = (1..BINS).filter_map(|cut| {
        before = merged(before, bins[cut - 1]);
        Some((cut, cost(before?) + cost(from[cut]?)))
    });
    costs.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(cut, _)| cut)
}

/// A mesh's tree, once it has been searched often enough to earn one.
#[derive(Default)]
pub(super) struct LazyBvh {
    tree: OnceCell<Bvh>,
    scans: Cell<u32>,
}

impl std::fmt::Debug for LazyBvh {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "LazyBvh({} nodes)", self.tree.get().map_or(0, |tree| tree.nodes.len()))
    }
}

impl Mesh {
    /// Builds the tree that speeds up rays and slides now, such as while a level loads. Otherwise the first few
    /// queries look at every triangle, and a later one builds it.
    #[doc(alias = "createOctreeTriangleSelector")]
    pub fn prepare_for_collision(&self) {
        if self.triangle_count() > SMALL_MESH {
            self.bvh.tree.get_or_init(|| {
                let mut faces = Vec::with_capacity(self.triangle_count());
                faces.extend(self.faces());
                Bvh::new(faces)
            });
        }
    }

    /// Visits at least the faces that `sweep` meets up to the fraction `limit`. `visit` returns the new limit.
    pub(crate) fn sweep(&self, sweep: &Sweep, limit: f32, mut visit: impl FnMut(&Face) -> f32) {
        if self.bvh.scans.get() == SCANS_BEFORE_TREE {
            self.prepare_for_collision();
        }
        self.bvh.scans.set(self.bvh.scans.get().saturating_add(1));
        if let Some(tree) = self.bvh.tree.get() {
            return tree.sweep(sweep, limit, visit);
        }
        let bounds = sweep.bounds();
        self.faces().filter(|face| face.bounds().intersects(bounds)).for_each(|face| _ = visit(&face));
    }

    pub(crate) fn faces(&self) -> impl Iterator<Item = Face> {
        let triangles = self.buffers().iter().flat_map(|buffer| buffer.geometry().triangles());
        triangles.zip(0..).map(|(corners, number)| Face { corners: corners.map(|corner| corner.position), number })
    }

    /// The buffer of the face with this number, and its index there.
    pub(crate) fn locate_face(&self, number: u32) -> (usize, usize) {
        let (mut buffer, mut index) = (0, number as usize);
        for count in self.buffers().iter().map(|buffer| buffer.geometry().triangles().len()) {
            let Some(rest) = index.checked_sub(count) else { break };
            (buffer, index) = (buffer + 1, rest);
        }
        (buffer, index)
    }
}
