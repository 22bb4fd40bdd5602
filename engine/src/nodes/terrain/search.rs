//! Collision with a terrain: finds the triangles near a query straight from the heights, with no mesh.

use super::HeightMap;
use super::patch::{Patch, SampleRect};
use crate::base::Aabb;
use crate::mesh::TriangleSearch;

/// Gives `search` the triangles under `patch` that it can reach. Each level halves the patch, so the recursion is shallow.
pub(super) fn search_patch(map: &HeightMap, patch: Patch, search: &mut TriangleSearch<'_>) {
    if patch.level == 0 {
        return search_cells(map, patch.samples(map.cells()), map.bounds_of(patch), search);
    }
    let children = patch.children().map(|child| map.contains(child).then(|| (child, map.bounds_of(child))));
    visit_nearest_first(children, search, |child, search| search_patch(map, child, search));
}

/// As `search_patch`, inside one patch. No range of heights is stored for its parts, so they have `patch_bounds`'.
fn search_cells(map: &HeightMap, rect: SampleRect, patch_bounds: Aabb, search: &mut TriangleSearch<'_>) {
    let SampleRect { first, last } = rect;
    if last == first.map(|coord| coord + 1) {
        return search_cell(map, first, search);
    }
    let middle = [0, 1].map(|axis| first[axis].midpoint(last[axis]));
    let quarters = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|half: [usize; 2]| {
        let first = [0, 1].map(|axis| [first, middle][half[axis]][axis]);
        let last = [0, 1].map(|axis| [middle, last][half[axis]][axis]);
        let corner = |[x, z]: [u32; 2], height: f32| [x as f32, height, z as f32];
        let bounds = Aabb::new(corner(first, patch_bounds.min().y), corner(last, patch_bounds.max().y));
        (first[0] < last[0] && first[1] < last[1]).then_some((SampleRect { first, last }, bounds))
    });
    visit_nearest_first(quarters, search, |quarter, search| search_cells(map, quarter, patch_bounds, search));
}

/// The triangles are those of `triangulate`, and are numbered as in the terrain's solid mesh.
fn search_cell(map: &HeightMap, [x, z]: [u32; 2], search: &mut TriangleSearch<'_>) {
    let [a, b, c, d] = [[x, z], [x, z + 1], [x + 1, z + 1], [x + 1, z]].map(|sample| map.point(sample));
    if search.reaches(Aabb::new(a, c).union(Aabb::new(b, d))).is_some() {
        let first_index = 2 * (z as usize * map.cells()[0] as usize + x as usize);
        search.test_triangle([a, b, c], first_index);
        search.test_triangle([a, c, d], first_index + 1);
    }
}

fn visit_nearest_first<'a, Part: Copy>(
    parts: [Option<(Part, Aabb)>; 4],
    search: &mut TriangleSearch<'a>,
    mut visit: impl FnMut(Part, &mut TriangleSearch<'a>),
) {
    let mut keyed = parts.map(|part| (part.and_then(|(_, bounds)| search.reaches(bounds)), part));
    keyed.sort_unstable_by(|(a, _), (b, _)| a.unwrap_or(f32::MAX).total_cmp(&b.unwrap_or(f32::MAX)));
    for (part, bounds) in keyed.into_iter().filter_map(|(key, part)| key.and(part)) {
        // A hit in an earlier part may have ruled this one out.
        if search.reaches(bounds).is_some() {
            visit(part, search);
        }
    }
}
