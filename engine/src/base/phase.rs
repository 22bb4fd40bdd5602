//! Phases: angles in 64-bit fixed point, for things that rotate at a constant rate.
//!
//! A full turn is 2⁶⁴, so an overflow drops whole turns and nothing else. A rate times a time is then as exact after
//! years as in the first second, and takes one multiplication.

use std::f64::consts::TAU;

use wide::{f32x4, i32x4};

const FULL_TURN: f64 = (1u128 << 64) as f64;
const TABLE_BITS: u32 = 9;

/// A rotating node's angles are whole numbers of these steps, which an `f32` below 2,048 degrees adds
/// without rounding. So the changes of a million frames sum to exactly the change of one long frame.
pub(crate) const STEPS_PER_DEGREE: u64 = 1 << 13;
const STEPS_PER_TURN: u64 = 360 * STEPS_PER_DEGREE;

/// The sine and the cosine at equal steps round the circle.
///
/// The table assumes that its 4 KiB stay in the cache, as they do when many nodes use it. With the polynomial of
/// `sin_cos_degrees` in its place, `marshlight bench animate` takes about 18% longer.
static TABLE: [[f32; 2]; 1 << TABLE_BITS] = {
    let mut table = [[0.0; 2]; 1 << TABLE_BITS];
    let quarter = table.len() / 4;
    let mut index = 0;
    while index < quarter {
        let step = TAU / table.len() as f64;
        let sin = sine_by_series(index as f64 * step);
        let cos = sine_by_series((quarter - index) as f64 * step);
        table[index] = [sin, cos];
        table[index + quarter] = [cos, -sin];
        table[index + 2 * quarter] = [-sin, -cos];
        table[index + 3 * quarter] = [-cos, sin];
        index += 1;
    }
    table
};

/// The sine by its Taylor series, because `f64::sin` cannot run at compile time.
const fn sine_by_series(radians: f64) -> f32 {
    let mut sum = 0.0;
    let mut term = radians;
    let mut power = 1.0;
    while power < 20.0 {
        sum += term;
        term *= -radians * radians / ((power + 1.0) * (power + 2.0));
        power += 2.0;
    }
    sum as f32
}

/// The phase of the fractional part of `turns`. A value that is not finite gives 0.
pub(crate) fn phase_of(turns: f64) -> u64 {
    (turns.fract() * FULL_TURN) as i128 as u64
}

/// The inverse of [`phase_of`], in turns from -0.5 up to 0.5.
pub(crate) fn turns_of(phase: u64) -> f64 {
    phase.cast_signed() as f64 / FULL_TURN
}

/// Converts a phase to the nearest whole step, so that a full turn is 0 degrees and never 360.
#[inline]
pub(crate) fn steps_in(phase: u64) -> i32 {
    const HALF_STEP: u64 = u64::MAX / STEPS_PER_TURN / 2;
    ((u128::from(phase.wrapping_add(HALF_STEP)) * u128::from(STEPS_PER_TURN)) >> 64) as i32
}

/// `center + cos_axis · cos + sin_axis · sin`, within 2e-7, and exact at every quarter turn.
///
/// This takes the nearest entry of the table, and adds a second-order Taylor step. The chain of dependent operations is
/// a third as long as that of a polynomial.
#[inline(always)]
pub(crate) fn point_on_ellipse(center: f32x4, cos_axis: f32x4, sin_axis: f32x4, phase: u64) -> f32x4 {
    const RADIANS_PER_UNIT: f32 = (TAU / (1u64 << (32 + TABLE_BITS)) as f64) as f32;
    const HALF_TABLE_STEP: u64 = 1 << (63 - TABLE_BITS);
    let [sin, cos] = TABLE[(phase.wrapping_add(HALF_TABLE_STEP) >> (64 - TABLE_BITS)) as usize];
    // The 32 bits below the table index, read as signed, are the angle from the nearest entry.
    let rest = i32x4::splat((phase >> (32 - TABLE_BITS)) as i32).round_float() * RADIANS_PER_UNIT;
    let nearest = cos_axis * cos + sin_axis * sin;
    let tangent = sin_axis * cos - cos_axis * sin;
    (center + nearest) + (tangent * rest + nearest * (rest * (rest * -0.5)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sin_cos_of_phase(phase: u64) -> (f32, f32) {
        let [cos, sin, ..] =
            point_on_ellipse(f32x4::ZERO, [1.0, 0.0, 0.0, 0.0].into(), [0.0, 1.0, 0.0, 0.0].into(), phase).to_array();
        (sin, cos)
    }

    #[test]
    fn the_table_agrees_with_the_exact_sine() {
        for turns in (-20_000..20_000).map(|step| f64::from(step) / 9973.0) {
            let ((sin, cos), exact) = (sin_cos_of_phase(phase_of(turns)), (turns * TAU).sin_cos());
            assert!((f64::from(sin) - exact.0).abs().max((f64::from(cos) - exact.1).abs()) < 2e-7, "{turns} turns");
        }
        let quarters = [0.25, 0.5, -0.25, 3.0].map(|turns| sin_cos_of_phase(phase_of(turns)));
        assert_eq!(quarters, [(1.0, 0.0), (0.0, -1.0), (-1.0, 0.0), (0.0, 1.0)]);
    }
}
