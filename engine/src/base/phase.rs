//! Angles as whole numbers, for things that go round at a steady rate.
//!
//! A full turn is 2⁶⁴, so an overflow drops whole turns and nothing else. A rate times a time is then as exact after
//! years as in the first second, and takes one multiplication.

use std::f64::consts::TAU;

use wide::{f32x4, i32x4};

const FULL_TURN: f64 = (1u128 << 64) as f64;
const TABLE_BITS: u32 = 9;

/// Sine and cosine at even steps round the circle.
static TABLE: [[f32; 2]; 1 << TABLE_BITS] = {
    let mut table = [[0.0; 2]; 1 << TABLE_BITS];
    let (quarter, mut index) = (table.len() / 4, 0);
    while index < quarter {
        let step = TAU / table.len() as f64;
        let (sin, cos) = (sine_by_series(index as f64 * step), sine_by_series((quarter - index) as f64 * step));
        (table[index], table[index + quarter]) = ([sin, cos], [cos, -sin]);
        (table[index + 2 * quarter], table[index + 3 * quarter]) = ([-sin, -cos], [-cos, sin]);
        index += 1;
    }
    table
};

/// `f64::sin` cannot run at compile time.
const fn sine_by_series(radians: f64) -> f32 {
    let (mut sum, mut term, mut power) = (0.0, radians, 1.0);
    while power < 20.0 {
        sum += term;
        term *= -radians * radians / ((power + 1.0) * (power + 2.0));
        power += 2.0;
    }
    sum as f32
}

/// The part of a turn that is left of `turns`. Anything that is not finite gives 0.
pub(crate) fn phase_of(turns: f64) -> u64 {
    (turns.fract() * FULL_TURN) as i128 as u64
}

/// The way back from [`phase_of`], from half a turn backwards to half a turn forwards.
pub(crate) fn turns_of(phase: u64) -> f64 {
    phase.cast_signed() as f64 / FULL_TURN
}

/// `center + across · cos + along · sin`, within 2e-7, and exact at every quarter turn.
///
/// It starts from the table's nearest point, and goes on along the tangent and a little inwards. That takes a third
/// of the steps, one after another, that a polynomial does.
#[inline(always)]
pub(crate) fn point_on_ellipse(center: f32x4, across: f32x4, along: f32x4, phase: u64) -> f32x4 {
    const RADIANS_A_UNIT: f32 = (TAU / (1u64 << (32 + TABLE_BITS)) as f64) as f32;
    let [sin, cos] = TABLE[(phase.wrapping_add(1 << (63 - TABLE_BITS)) >> (64 - TABLE_BITS)) as usize];
    let rest = i32x4::splat((phase >> (32 - TABLE_BITS)) as i32).round_float() * RADIANS_A_UNIT;
    let (nearest, tangent) = (across * cos + along * sin, along * cos - across * sin);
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
