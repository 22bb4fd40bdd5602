//! Cutting a convex polygon with a line or a plane.

use smallvec::SmallVec;

pub(crate) type Polygon<V> = SmallVec<[V; 8]>;

/// One step of Sutherland and Hodgman's method: keeps the part whose `depth` is above 0.
#[inline]
pub(crate) fn cut<V: Copy>(polygon: &[V], depth: impl Fn(&V) -> f32, between: impl Fn(&V, &V, f32) -> V) -> Polygon<V> {
    let mut kept = Polygon::new();
    for (from, to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        // Always from the inside, so that the two triangles on a side cut it at the very same point.
        let crossing = |inner, outer| between(inner, outer, depth(inner) / (depth(inner) - depth(outer)));
        match (depth(from) > 0.0, depth(to) > 0.0) {
            (true, true) => kept.push(*from),
            (true, false) => kept.extend([*from, crossing(from, to)]),
            (false, true) => kept.push(crossing(to, from)),
            (false, false) => {}
        }
    }
    kept
}

/// The triangles of a convex polygon whose corners are numbered from `first`.
pub(crate) fn fan(first: u32, corners: usize) -> impl Iterator<Item = u32> {
    (2..corners as u32).flat_map(move |corner| [first, first + corner - 1, first + corner])
}
