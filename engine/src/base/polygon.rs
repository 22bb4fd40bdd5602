//! Clipping a convex polygon against a line or a plane, and triangulating the result.

use smallvec::SmallVec;

pub(crate) type Polygon<V> = SmallVec<[V; 8]>;

/// One step of Sutherland-Hodgman clipping: returns the part of `polygon` where `signed_distance` is above 0.
/// `interpolate` makes the new vertex on an edge that is cut.
#[inline]
pub(crate) fn clip_polygon<V: Copy>(
    polygon: &[V],
    signed_distance: impl Fn(&V) -> f32,
    interpolate: impl Fn(&V, &V, f32) -> V,
) -> Polygon<V> {
    let mut clipped = Polygon::new();
    for (from, to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        // Always interpolate from the inside vertex, so that two triangles that share an edge cut it at exactly the
        // same point.
        let intersection = |inside, outside| {
            interpolate(inside, outside, signed_distance(inside) / (signed_distance(inside) - signed_distance(outside)))
        };
        match (signed_distance(from) > 0.0, signed_distance(to) > 0.0) {
            (true, true) => clipped.push(*from),
            (true, false) => clipped.extend([*from, intersection(from, to)]),
            (false, true) => clipped.push(intersection(to, from)),
            (false, false) => {}
        }
    }
    clipped
}

/// The triangle indices of a convex polygon whose vertices are numbered from `first`.
pub(crate) fn triangle_fan(first: u32, vertex_count: usize) -> impl Iterator<Item = u32> {
    (2..vertex_count as u32).flat_map(move |vertex| [first, first + vertex - 1, first + vertex])
}
