//! The quadtree of patches that a terrain is drawn in, and their triangles.
//!
//! Every patch has the same number of cells, so each doubling of a terrain's side adds only one ring of coarser
//! patches. Neighbours differ by one level at most, and the finer leaves out every other vertex of their common edge.

use cgmath::InnerSpace;

use super::HeightMap;
use crate::base::{Handle, Vec3, vec3};
use crate::video::{Geometry, Vertex};

/// Along a patch's side.
pub(super) const CELLS: u32 = 16;

/// Above √2, which is what keeps neighbours within one level of each other.
pub(super) const LEAST_DETAIL: f32 = 1.5;

/// A square of the map, drawn with every 2^`level`th sample. Those at the far borders are cut short.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Patch {
    pub(super) level: u32,
    /// In patches of its level.
    pub(super) place: [u32; 2],
}

/// Whether the neighbour is coarser: along X and then Z, on the low and the high side.
pub(super) type Seams = [[bool; 2]; 2];

impl Patch {
    pub(super) fn quarters(self) -> [Self; 4] {
        let [x, z] = self.place.map(|place| 2 * place);
        [[x, z], [x + 1, z], [x, z + 1], [x + 1, z + 1]].map(|place| Self { level: self.level - 1, place })
    }

    /// Its first and last samples, in a map of so many cells.
    pub(super) fn corners(self, cells: [u32; 2]) -> [[u32; 2]; 2] {
        [0, 1].map(|end| [0, 1].map(|axis| cells[axis].min((self.place[axis] + end) * self.side())))
    }

    fn side(self) -> u32 {
        CELLS << self.level
    }
}

/// Chooses the patches for one eye.
pub(super) struct Chooser<'a> {
    pub(super) map: &'a HeightMap,
    /// Its x and z on the map, and in y its distance from the range of all heights, also in cells.
    pub(super) eye: Vec3,
    /// A patch is split while the eye is within this many of its sides.
    pub(super) detail: f32,
}

impl Chooser<'_> {
    /// The chosen patches within `patch`, but for those inside one that is not `wanted`.
    pub(super) fn visit(&self, patch: Patch, wanted: &impl Fn(Patch) -> bool, take: &mut impl FnMut(Patch, Seams)) {
        if !self.map.has(patch) || !wanted(patch) {
            return;
        }
        if self.splits(patch) {
            patch.quarters().into_iter().for_each(|quarter| self.visit(quarter, wanted, take));
        } else {
            take(patch, [0, 1].map(|axis| [-1, 1].map(|step| self.is_coarser_beside(patch, axis, step))));
        }
    }

    fn splits(&self, patch: Patch) -> bool {
        let side = patch.side() as f32;
        let gap = |eye: f32, place: u32| ((eye - (place as f32 + 0.5) * side).abs() - side / 2.0).max(0.0);
        let offset = vec3(gap(self.eye.x, patch.place[0]), self.eye.y, gap(self.eye.z, patch.place[1]));
        patch.level > 0 && offset.magnitude() < self.detail * side
    }

    fn is_coarser_beside(&self, mut patch: Patch, axis: usize, step: i32) -> bool {
        patch.place[axis] = patch.place[axis].wrapping_add_signed(step);
        self.map.has(patch) && !self.splits(Patch { level: patch.level + 1, place: patch.place.map(|place| place / 2) })
    }
}

/// The triangles between two corners, through every `stride`th sample and the last.
pub(super) fn triangulate(
    map: &HeightMap,
    [first, last]: [[u32; 2]; 2],
    (stride, seams): (u32, Seams),
    repeats: [f32; 2],
) -> Handle<Geometry> {
    let (cells, ends) = (map.cells(), [0, 1].map(|axis| (last[axis] - first[axis]).div_ceil(stride)));
    let vertex = |steps: [u32; 2]| {
        let sample = [0, 1].map(|axis| last[axis].min(first[axis] + steps[axis] * stride));
        let [u, v] = [0, 1].map(|axis| sample[axis] as f32 / cells[axis] as f32);
        let [uv, second_uv] = repeats.map(|repeats| [1.0 - repeats * u, repeats * v]);
        Vertex::new(map.point(sample)).with_normal(map.smooth_normal(sample)).with_uv(uv).with_second_uv(second_uv)
    };
    // On a seam, a vertex that the neighbour lacks gives way to the one before it.
    let index = |mut steps: [u32; 2]| {
        for (axis, along) in [(0, 1), (1, 0)] {
            let on_seam = (seams[axis][0] && steps[axis] == 0) || (seams[axis][1] && steps[axis] == ends[axis]);
            if on_seam && steps[along] != ends[along] {
                steps[along] &= !1;
            }
        }
        steps[1] * (ends[0] + 1) + steps[0]
    };
    let grid = |extra| (0..ends[1] + extra).flat_map(move |z| (0..ends[0] + extra).map(move |x| [x, z]));
    let triangles = grid(0).flat_map(|[x, z]| {
        let [a, b, c, d] = [[x, z], [x, z + 1], [x + 1, z + 1], [x + 1, z]].map(index);
        [[a, b, c], [a, c, d]]
    });
    let indices = triangles.filter(|[a, b, c]| a != b && b != c && c != a).flatten();
    Geometry::from_valid(grid(1).map(vertex).collect(), indices.collect())
}
