//! The taps with which `prefilter.frag` blurs a cube map: rings around the direction of the texel.
//!
//! Random taps would hit a small sun in some texels and miss it in others. Here each ring reads a copy of the map that
//! is already blurred over the distance between its taps, so nothing falls between them. Rings lie farther apart as the
//! lobe flattens, which covers GGX's long tail with few taps.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use bytemuck::{Pod, Zeroable};

/// The most blurred level of the Gaussian pyramid.
pub(super) const COARSEST_LEVEL: u32 = 2;

/// How blurred a ring's source may be for its angle. More makes the filter quicker, and follows the lobe less closely.
const MAX_DEVIATION_PER_RADIAN: f32 = 0.25;

/// One texel of `u_rings`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Ring {
    /// From the middle of the lobe, in radians.
    angle: f32,
    tap_count: f32,
    tap_weight: f32,
    /// The level of the Gaussian pyramid that the taps read.
    level: f32,
}

/// The standard deviation, in radians, of the blur in a level of the Gaussian pyramid.
fn deviation_of(level: u32) -> f32 {
    0.64 / (1 << level) as f32
}

/// The rings that make `level` of the Gaussian pyramid from the next sharper one.
pub(super) fn gaussian(level: u32, mirror_level: u32) -> Vec<Ring> {
    let variance = deviation_of(level).powi(2) - deviation_of(level + 1).powi(2);
    let lobe = |angle: f32| (-angle * angle / (2.0 * variance)).exp();
    rings(lobe, 2.4 * variance.sqrt(), 1.0, mirror_level, |_| level + 1)
}

/// The rings that make `level` of the prefiltered map from the Gaussian pyramid. As usual for the split sum, the lobe is
/// that of a surface seen head on.
pub(super) fn ggx(level: u32, mirror_level: u32) -> Vec<Ring> {
    let alpha = 1.0 / (1 << level) as f32;
    let lobe = |angle: f32| {
        let cos_squared_half = (1.0 + angle.cos()) / 2.0;
        angle.cos().max(0.0) / (1.0 + cos_squared_half * (alpha * alpha - 1.0)).powi(2)
    };
    // The smallest levels can afford to read sharper sources, which keeps the edge of diffuse light crisp.
    let coarsest = if level <= 2 { COARSEST_LEVEL + 1 } else { COARSEST_LEVEL };
    // GGX's tail falls so steeply that rings as far apart as their taps would show in it.
    let ring_spacing = 0.65;
    let mut rings = rings(lobe, FRAC_PI_2, ring_spacing, mirror_level, |angle| {
        let max_deviation = MAX_DEVIATION_PER_RADIAN * angle.max(1.3 * alpha);
        (coarsest..mirror_level).find(|&source| deviation_of(source) <= max_deviation).unwrap_or(mirror_level)
    });
    fit_weights(&mut rings, lobe);
    rings
}

impl Ring {
    /// The density, at `angle` from the middle of the lobe, of a unit of light that is spread over the ring's taps and
    /// blurred as their source is.
    fn density_at(&self, angle: f32) -> f32 {
        /// Each bilinear read on the way adds a little to a level's blur.
        const WIDENING: f32 = 1.1;
        let variance = (WIDENING * deviation_of(self.level as u32)).powi(2);
        let radial = (angle - self.angle).powi(2);
        if radial > 30.0 * variance {
            return 0.0;
        }
        let around = 4.0 * angle.sin() * self.angle.sin();
        let mut sum = 0.0;
        for tap in 0..self.tap_count as u32 {
            let half_turn = PI * (tap as f32 + 0.25) / self.tap_count;
            sum += (-(radial + around * half_turn.sin().powi(2)) / (2.0 * variance)).exp();
        }
        sum / (self.tap_count * TAU * variance)
    }
}

/// Adjusts the weights until the blurred rings together have the shape of `lobe`, by Richardson-Lucy deconvolution.
/// Without this, the lobe comes out wider than it is, with a dimple in the middle and steps in its tail.
fn fit_weights(rings: &mut [Ring], lobe: impl Fn(f32) -> f32) {
    const ITERATIONS: usize = 24;
    /// The angles at which the fit is compared lie this many to a deviation.
    const STEPS_PER_DEVIATION: f32 = 1.5;
    /// One angle: the light that the lobe has around it, and the share of each ring's light that falls there.
    struct Band {
        wanted: f32,
        shares: Vec<f32>,
    }
    let mut bands = Vec::new();
    let mut inner = 0.0;
    while inner < FRAC_PI_2 + 2.0 * deviation_of(COARSEST_LEVEL) {
        let Some(ring) = rings.iter().find(|ring| ring.angle >= inner).or(rings.last()) else { return };
        let width = deviation_of(ring.level as u32) / STEPS_PER_DEVIATION;
        let angle = inner + width / 2.0;
        let area = TAU * angle.sin() * width;
        let shares = rings.iter().map(|ring| ring.density_at(angle) * area).collect();
        bands.push(Band { wanted: lobe(angle) * area, shares });
        inner += width;
    }
    let mut weights: Vec<f32> = rings.iter().map(|ring| ring.tap_weight * ring.tap_count).collect();
    for _ in 0..ITERATIONS {
        let mut next = vec![0.0; weights.len()];
        for Band { wanted, shares } in &bands {
            let present: f32 = shares.iter().zip(&weights).map(|(share, weight)| share * weight).sum();
            for ((next, share), weight) in next.iter_mut().zip(shares).zip(&weights) {
                *next += wanted * (share * weight / present.max(f32::MIN_POSITIVE));
            }
        }
        weights = next;
    }
    let total: f32 = weights.iter().sum();
    for (ring, weight) in rings.iter_mut().zip(weights) {
        ring.tap_weight = weight / (total * ring.tap_count);
    }
}

/// Covers `lobe` out to the angle `reach`, with weights that add up to 1. `ring_spacing` is the distance between
/// rings as a share of that between taps. `source_at` chooses the level for an angle.
fn rings(
    lobe: impl Fn(f32) -> f32,
    reach: f32,
    ring_spacing: f32,
    mirror_level: u32,
    source_at: impl Fn(f32) -> u32,
) -> Vec<Ring> {
    const STEPS_PER_RING: u16 = 16;
    let mut rings = Vec::new();
    let mut total = 0.0;
    let mut inner = 0.0;
    while inner < reach {
        let level = source_at(inner);
        // The mirror level has no Gaussian blur, so its taps must lie closer.
        let spacing = deviation_of(level) * if level == mirror_level { 1.4 } else { 2.0 };
        let is_middle = rings.is_empty();
        let width = spacing * ring_spacing * if is_middle { 0.5 } else { 1.0 };
        let mut weight = 0.0;
        let mut moment = 0.0;
        for step in 0..STEPS_PER_RING {
            let angle = inner + width * (f32::from(step) + 0.5) / f32::from(STEPS_PER_RING);
            let share = lobe(angle) * angle.sin() * width;
            weight += share;
            moment += share * angle;
        }
        if weight > 0.0 {
            let angle = if is_middle { 0.0 } else { moment / weight };
            let tap_count = (TAU * angle.sin() / spacing).ceil().max(1.0);
            rings.push(Ring { angle, tap_count, tap_weight: weight / tap_count, level: level as f32 });
            total += weight;
        }
        inner += width;
    }
    for ring in &mut rings {
        ring.tap_weight /= total;
    }
    rings
}
