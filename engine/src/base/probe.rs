//! What a search of a bounding volume hierarchy (BVH) tests boxes with, four at a time.
//!
//! A mesh's triangles, a terrain's cells and a scene's nodes are all searched this way. A test is conservative: it may
//! accept a box that the query misses, but must never reject one that it hits.

use smallvec::SmallVec;
use wide::{CmpEq, CmpLe, f32x4};

use super::{Aabb, Finite, Vec3, vec3};

/// Relative padding that covers rounding in a probe's own numbers and in its tests.
const RELATIVE_PADDING: f32 = 4.0 * f32::EPSILON;

/// Four boxes, one in each SIMD lane.
#[derive(Clone, Copy)]
pub(crate) struct FourBoxes {
    /// Indexed by axis, and then by minimum (0) or maximum (1).
    planes: [[f32x4; 2]; 3],
}

impl FourBoxes {
    /// Every lane has an inverted box, which adds nothing to a union.
    pub(crate) const EMPTY: Self =
        Self { planes: [[f32x4::new([f32::INFINITY; 4]), f32x4::new([f32::NEG_INFINITY; 4])]; 3] };

    /// The box in `lane`, which must not be empty.
    #[inline]
    pub(crate) fn get(&self, lane: usize) -> Aabb {
        let corner = |side: usize| Vec3::from(self.planes.map(|planes| planes[side].as_array_ref()[lane]));
        Aabb::from_min_max(corner(0), corner(1))
    }

    #[inline]
    pub(crate) fn set(&mut self, lane: usize, bounds: Aabb) {
        self.set_corners(lane, bounds.min(), bounds.max());
    }

    pub(crate) fn clear(&mut self, lane: usize) {
        self.set_corners(lane, Vec3::from([f32::INFINITY; 3]), Vec3::from([f32::NEG_INFINITY; 3]));
    }

    #[inline]
    fn set_corners(&mut self, lane: usize, min: Vec3, max: Vec3) {
        // Whole vectors are stored, because `union` soon loads them, and would stall after a store of one lane.
        let is_lane = f32x4::new([0.0, 1.0, 2.0, 3.0]).cmp_eq(f32x4::splat(lane as u8 as f32));
        for (axis, [low, high]) in self.planes.iter_mut().enumerate() {
            *low = is_lane.blend(f32x4::splat(min[axis]), *low);
            *high = is_lane.blend(f32x4::splat(max[axis]), *high);
        }
    }

    /// The box around all the lanes, of which at least one must not be empty.
    #[inline]
    pub(crate) fn union(&self) -> Aabb {
        let [x, y, z] = self.planes;
        let [a, b, c, d] = f32x4::transpose([x[0], y[0], z[0], z[0]]);
        let [min_x, min_y, min_z, _] = a.fast_min(b).fast_min(c.fast_min(d)).to_array();
        let [a, b, c, d] = f32x4::transpose([x[1], y[1], z[1], z[1]]);
        let [max_x, max_y, max_z, _] = a.fast_max(b).fast_max(c.fast_max(d)).to_array();
        Aabb::from_min_max(vec3(min_x, min_y, min_z), vec3(max_x, max_y, max_z))
    }
}

/// The shape of a query. It gives each box a *key*, which is no greater than that of anything inside the box. A search
/// looks for the least key, and skips the boxes whose keys exceed its *limit*.
#[derive(Clone, Copy)]
pub(crate) enum Probe {
    /// A moving box. A key is the fraction of the move at which it first touches.
    Sweep([SlabAxis; 3]),
    /// A point. A key is the distance from it, with each axis multiplied by its weight.
    Point { position: Vec3, weights: Vec3 },
}

/// What the slab test needs of a sweep along one axis, repeated in all four lanes.
#[derive(Clone, Copy)]
pub(crate) struct SlabAxis {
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
    /// Padding for a ray that starts at a coordinate of 0, where the relative padding vanishes.
    const MIN_PADDING: f32 = 1e-20;

    #[inline]
    fn new(start: f32, displacement: f32, half_extent: f32) -> Self {
        let inverse = displacement.recip().clamp(-Self::MAX_INVERSE, Self::MAX_INVERSE);
        let padded = half_extent + (half_extent + start.abs()) * RELATIVE_PADDING + Self::MIN_PADDING;
        let forwards = padded.copysign(inverse);
        Self {
            near_plane: usize::from(inverse < 0.0),
            leading_side: f32x4::splat(start + forwards),
            trailing_side: f32x4::splat(start - forwards),
            inverse_displacement: f32x4::splat(inverse),
        }
    }
}

/// The result of [`Probe::test`].
#[derive(Clone, Copy)]
pub(crate) struct ProbedBoxes {
    keys: [f32; 4],
    /// A bit for each lane whose key is within the limit.
    mask: u32,
}

impl ProbedBoxes {
    /// The lanes whose keys are within the limit.
    #[inline(always)]
    pub(crate) fn lanes(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let lane = (self.mask != 0).then(|| self.mask.trailing_zeros() as usize % 4);
            self.mask &= self.mask.wrapping_sub(1);
            lane
        })
    }
}

impl Probe {
    /// Gives every box the key 0. It stands in for a query whose numbers are too large for an `f32`.
    pub(crate) const EVERYTHING: Self = Self::Point { position: vec3(0.0, 0.0, 0.0), weights: vec3(0.0, 0.0, 0.0) };

    /// A box whose centre moves from `start` to `start + displacement`. A ray has zero `half_extents`.
    #[inline]
    pub(crate) fn sweep(start: Vec3, displacement: Vec3, half_extents: Vec3) -> Self {
        if !(start + displacement + half_extents).is_all_finite() {
            return Self::EVERYTHING;
        }
        let axis = |axis: usize| SlabAxis::new(start[axis], displacement[axis], half_extents[axis]);
        Self::Sweep([axis(0), axis(1), axis(2)])
    }

    pub(crate) fn point(position: Vec3, weights: Vec3) -> Self {
        if position.is_all_finite() && weights.is_all_finite() {
            Self::Point { position, weights }
        } else {
            Self::EVERYTHING
        }
    }

    /// This probe, made so long that where a box lies along `axis` makes no difference.
    pub(crate) fn spanning(mut self, axis: usize) -> Self {
        match &mut self {
            Self::Sweep(slabs) => slabs[axis] = SlabAxis::new(0.0, 0.0, f32::MAX / 2.0),
            Self::Point { weights, .. } => weights[axis] = 0.0,
        }
        self
    }

    /// Tests the first `count` of `boxes`.
    #[inline(always)]
    pub(crate) fn test(&self, boxes: &FourBoxes, count: usize, limit: f32) -> ProbedBoxes {
        let mut keys = f32x4::ZERO;
        let mut limits = f32x4::splat(limit);
        match self {
            Self::Sweep(slabs) => {
                for (planes, slab) in boxes.planes.iter().zip(slabs) {
                    let near = planes[slab.near_plane & 1];
                    let far = planes[!slab.near_plane & 1];
                    keys = keys.fast_max((near - slab.leading_side) * slab.inverse_displacement);
                    limits = limits.fast_min((far - slab.trailing_side) * slab.inverse_displacement);
                }
            }
            Self::Point { position, weights } => {
                for (axis, &[min, max]) in boxes.planes.iter().enumerate() {
                    let padding = position[axis].abs() * RELATIVE_PADDING;
                    let gap = (min - position[axis]).fast_max(position[axis] - max) - padding;
                    // The cap keeps the square finite.
                    let gap = (gap.fast_max(f32x4::ZERO) * weights[axis]).fast_min(f32x4::splat(1e18));
                    keys += gap * gap;
                }
                keys = keys.sqrt();
            }
        }
        keys *= f32x4::splat(1.0 - 2.0 * RELATIVE_PADDING);
        ProbedBoxes { keys: keys.to_array(), mask: keys.cmp_le(limits).move_mask() as u32 & ((1 << count) - 1) }
    }

    /// The key of one box, unless that exceeds `limit`.
    #[inline]
    pub(crate) fn key_of(&self, bounds: Aabb, limit: f32) -> Option<f32> {
        let planes = [0, 1, 2].map(|axis| [bounds.min()[axis], bounds.max()[axis]].map(f32x4::splat));
        let ProbedBoxes { keys, mask } = self.test(&FourBoxes { planes }, 1, limit);
        if mask == 0 { None } else { Some(keys[0]) }
    }
}

/// The children that a depth-first search has yet to visit. Of siblings, the one with the least key comes first.
pub(crate) struct SearchStack<Child>(SmallVec<[Pending<Child>; 48]>);

#[derive(Clone, Copy)]
struct Pending<Child> {
    key: f32,
    child: Child,
}

impl<Child: Copy> SearchStack<Child> {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self(SmallVec::new())
    }

    /// Returns the child to visit next: the nearest of the `children` that passed the test, whose siblings are kept for
    /// later. If none passed, it is the same as [`pop`](Self::pop).
    #[inline(always)]
    pub(crate) fn descend(&mut self, probed: ProbedBoxes, children: &[Child; 4], limit: f32) -> Option<Child> {
        let ProbedBoxes { keys, mut mask } = probed;
        if mask == 0 {
            return self.pop(limit);
        }
        let pending = |mask: u32| {
            let lane = mask.trailing_zeros() as usize % 4;
            Pending { key: keys[lane], child: children[lane] }
        };
        let mut nearest = pending(mask);
        let first_sibling = self.0.len();
        mask &= mask - 1;
        while mask != 0 {
            let mut other = pending(mask);
            mask &= mask - 1;
            if other.key < nearest.key {
                std::mem::swap(&mut other, &mut nearest);
            }
            self.0.push(other);
            // An insertion sort, which leaves the least key on top.
            let siblings = &mut self.0[first_sibling..];
            let mut index = siblings.len() - 1;
            while index > 0 && siblings[index - 1].key < siblings[index].key {
                siblings.swap(index - 1, index);
                index -= 1;
            }
        }
        Some(nearest.child)
    }

    /// The next child whose key is still within `limit`.
    #[inline(always)]
    pub(crate) fn pop(&mut self, limit: f32) -> Option<Child> {
        std::iter::from_fn(|| self.0.pop()).find(|pending| pending.key <= limit).map(|pending| pending.child)
    }
}
