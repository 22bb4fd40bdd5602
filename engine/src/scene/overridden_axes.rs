//! Which numbers of a transform an animator has set, as opposed to added to.
//!
//! A weighted animator's transform follows the movement of the transform below it. A number that a part of an action has
//! set must not follow once that part has ended, or the result would depend on the frame in which it ended.

use crate::base::{Transform, Vec3};

/// A nudge is this fraction of the number, and at least this much: well above `f32` rounding, and too little to see.
const NUDGE: f32 = 1e-4;

/// A flag for each axis of the position, the rotation and the scale.
#[derive(Clone, Copy, Default)]
pub(crate) struct OverriddenAxes([[bool; 3]; 3]);

fn parts_of(transform: Transform) -> [Vec3; 3] {
    [transform.position, transform.rotation, transform.scale]
}

/// `transform` with each of its numbers a little further from 0.
pub(super) fn nudged(transform: Transform) -> Transform {
    let nudge = |number: f32| number + (number.abs().max(1.0) * NUDGE).copysign(number);
    let [position, rotation, scale] = parts_of(transform).map(|part| part.map(nudge));
    Transform { position, rotation, scale }
}

impl OverriddenAxes {
    /// Adds the axes on which two transforms are exactly equal.
    pub(super) fn add_equal(&mut self, first: Transform, second: Transform) {
        for ((flags, first), second) in self.0.iter_mut().zip(parts_of(first)).zip(parts_of(second)) {
            for (axis, flag) in flags.iter_mut().enumerate() {
                *flag |= first[axis] == second[axis];
            }
        }
    }

    /// The numbers of `overridden` on these axes, and those of `otherwise` on the rest.
    pub(crate) fn select(self, overridden: Transform, otherwise: Transform) -> Transform {
        let [position, rotation, scale] = [0, 1, 2].map(|part| {
            let source = |axis: usize| if self.0[part][axis] { overridden } else { otherwise };
            Vec3::from([0, 1, 2].map(|axis| parts_of(source(axis))[part][axis]))
        });
        Transform { position, rotation, scale }
    }
}
