//! The quadtree of patches that a terrain is drawn in: choosing their levels of detail, and triangulating them.
//!
//! Every patch has the same number of cells, so each doubling of a terrain's side adds only one ring of coarser
//! patches. Neighbours differ by one level at most, and the finer leaves out every other vertex of their common edge.
//!
//! A `[u32; 2]` in this folder is an x and a z, so that one loop can serve both axes.

use cgmath::InnerSpace;

use super::HeightMap;
use crate::base::{Handle, Vec3, vec3};
use crate::video::{Geometry, Vertex};

/// The number of cells along the side of a patch.
pub(super) const PATCH_CELLS: u32 = 16;

/// The lowest LOD distance. Any value above √2 keeps neighbouring patches within one level of each other.
pub(super) const MIN_DETAIL: f32 = 1.5;

/// A square of the height map, drawn with every 2^`level`th sample. Patches at the far borders are cut short.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Patch {
    pub(super) level: u32,
    /// The position in the grid of all patches of this level.
    pub(super) coords: [u32; 2],
}

/// For each axis, whether the neighbour on that side of a patch is coarser, so that the edge must be stitched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Seams {
    low: [bool; 2],
    high: [bool; 2],
}

/// A rectangle of samples, with both ends included.
#[derive(Clone, Copy)]
pub(super) struct SampleRect {
    pub(super) first: [u32; 2],
    pub(super) last: [u32; 2],
}

impl Patch {
    pub(super) fn children(self) -> [Self; 4] {
        let [x, z] = self.coords.map(|coord| 2 * coord);
        [[x, z], [x + 1, z], [x, z + 1], [x + 1, z + 1]].map(|coords| Self { level: self.level - 1, coords })
    }

    fn parent(self) -> Self {
        Self { level: self.level + 1, coords: self.coords.map(|coord| coord / 2) }
    }

    /// The samples that the patch covers, in a map of `map_cells` cells.
    pub(super) fn samples(self, map_cells: [u32; 2]) -> SampleRect {
        let corner = |offset: u32| [0, 1].map(|axis| map_cells[axis].min((self.coords[axis] + offset) * self.side()));
        SampleRect { first: corner(0), last: corner(1) }
    }

    /// The length of the patch's side, in cells of the map.
    pub(super) fn side(self) -> u32 {
        PATCH_CELLS << self.level
    }
}

/// Selects the patches to draw for one eye position.
pub(super) struct LodSelector<'a> {
    pub(super) map: &'a HeightMap,
    /// In cells: x and z are the eye's position on the map, and y is its distance from the range of all heights.
    pub(super) eye: Vec3,
    /// A patch is split while the eye is within this many of its side lengths.
    pub(super) detail: f32,
}

impl LodSelector<'_> {
    /// Calls `emit` for each selected patch under `patch`, skipping the subtrees for which `is_in_view` is false.
    pub(super) fn select(
        &self,
        patch: Patch,
        is_in_view: &impl Fn(Patch) -> bool,
        emit: &mut impl FnMut(Patch, Seams),
    ) {
        if !self.map.contains(patch) || !is_in_view(patch) {
            return;
        }
        if self.should_split(patch) {
            for child in patch.children() {
                self.select(child, is_in_view, emit);
            }
        } else {
            let coarser_towards = |step| [0, 1].map(|axis| self.has_coarser_neighbor(patch, axis, step));
            emit(patch, Seams { low: coarser_towards(-1), high: coarser_towards(1) });
        }
    }

    fn should_split(&self, patch: Patch) -> bool {
        let side = patch.side() as f32;
        let gap = |eye: f32, coord: u32| ((eye - (coord as f32 + 0.5) * side).abs() - side / 2.0).max(0.0);
        let offset = vec3(gap(self.eye.x, patch.coords[0]), self.eye.y, gap(self.eye.z, patch.coords[1]));
        patch.level > 0 && offset.magnitude() < self.detail * side
    }

    /// Inlined, so that `axis` and `step` are constants. `marshlight bench terrain` shows the gain.
    #[inline(always)]
    fn has_coarser_neighbor(&self, patch: Patch, axis: usize, step: i32) -> bool {
        let mut neighbor = patch;
        neighbor.coords[axis] = patch.coords[axis].wrapping_add_signed(step);
        self.map.contains(neighbor) && !self.should_split(neighbor.parent())
    }
}

/// The triangles over `rect`, through every `stride`th sample and the last one.
pub(super) fn triangulate(
    map: &HeightMap,
    rect: SampleRect,
    stride: u32,
    seams: Seams,
    texture_repeats: [f32; 2],
) -> Handle<Geometry> {
    let SampleRect { first, last } = rect;
    let map_cells = map.cells();
    let quads = [0, 1].map(|axis| (last[axis] - first[axis]).div_ceil(stride));
    let vertex_at = |point: [u32; 2]| {
        let sample = [0, 1].map(|axis| last[axis].min(first[axis] + point[axis] * stride));
        let [u, v] = [0, 1].map(|axis| sample[axis] as f32 / map_cells[axis] as f32);
        let [uv, second_uv] = texture_repeats.map(|repeats| [1.0 - repeats * u, repeats * v]);
        Vertex::new(map.point(sample)).with_normal(map.smooth_normal(sample)).with_uv(uv).with_second_uv(second_uv)
    };
    // On a seam, each odd vertex, which the coarser neighbour lacks, collapses onto the even one before it.
    let index_of = |mut point: [u32; 2]| {
        for (axis, along) in [(0, 1), (1, 0)] {
            let on_seam = (seams.low[axis] && point[axis] == 0) || (seams.high[axis] && point[axis] == quads[axis]);
            if on_seam && point[along] != quads[along] {
                point[along] &= !1;
            }
        }
        point[1] * (quads[0] + 1) + point[0]
    };
    let grid = |[columns, rows]: [u32; 2]| (0..rows).flat_map(move |z| (0..columns).map(move |x| [x, z]));
    let vertices = grid(quads.map(|count| count + 1)).map(vertex_at);
    let triangles = grid(quads).flat_map(|[x, z]| {
        let [a, b, c, d] = [[x, z], [x, z + 1], [x + 1, z + 1], [x + 1, z]].map(index_of);
        [[a, b, c], [a, c, d]]
    });
    let has_area = |[a, b, c]: &[u32; 3]| a != b && b != c && c != a;
    Geometry::from_valid(vertices.collect(), triangles.filter(has_area).flatten().collect())
}
