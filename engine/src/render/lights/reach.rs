//! How far a light shines, and how much it matters to a view.

use cgmath::{InnerSpace, MetricSpace};

use crate::base::{Aabb, Vec3, vec3};
use crate::graphics::lighting::WorldLight;
use crate::graphics::{LightData, LightType, View};

/// The most light that a point may lose because lights are given a reach: one level of an 8-bit channel.
const MAX_LOST_LIGHT: f32 = 1.0 / 255.0;

/// The strength below which one of `lights` may be faded out. Faint light adds up, so the lights that have no range of
/// their own share [`MAX_LOST_LIGHT`] between them.
pub(super) fn negligible_strength(lights: &[WorldLight]) -> f32 {
    let needs_reach =
        |light: &&WorldLight| light.data.light_type != LightType::Directional && light.data.range.is_none();
    MAX_LOST_LIGHT / lights.iter().filter(needs_reach).count().max(1) as f32
}

/// The light's range, or else the distance at which its strength falls to `negligible`. It may be 0, or infinite.
///
/// The shader fades a light out towards its reach as towards a range, which takes at most `negligible` from it anywhere.
pub(super) fn reach(data: &LightData, negligible: f32) -> f32 {
    if data.light_type == LightType::Directional {
        return f32::INFINITY;
    }
    if let Some(range) = data.range {
        return range.max(0.0);
    }
    let Vec3 { x: constant, y: linear, z: quadratic } = data.attenuation;
    let can_grow = linear < 0.0 || quadratic < 0.0 || (data.light_type == LightType::Spot && data.falloff < 0.0);
    if can_grow {
        return f32::INFINITY;
    }
    // Solves linear d + quadratic d² = rest, in the form that allows either coefficient to be 0.
    let [linear, quadratic] = [linear, quadratic].map(f64::from);
    let rest = f64::from(brightness(data)) / f64::from(negligible) - f64::from(constant.max(0.0));
    if rest <= 0.0 {
        return 0.0;
    }
    let distance = 2.0 * rest / (linear + (linear * linear + 4.0 * quadratic * rest).sqrt());
    if distance.is_nan() { f32::INFINITY } else { distance as f32 }
}

/// Ranks a light for a frame that has too many: by its strength at the eye, if it can reach anything in view.
pub(super) fn importance(light: &WorldLight, reach: f32, view: &View) -> f32 {
    const MIN_DIVISOR: f32 = 1e-6;
    if light.data.light_type == LightType::Directional {
        return f32::INFINITY;
    }
    let extent = vec3(reach, reach, reach);
    if reach.is_finite() && !view.sees(Aabb::new(light.position - extent, light.position + extent)) {
        return 0.0;
    }
    let distance = light.position.distance(view.eye());
    let divisor = light.data.attenuation.dot(vec3(1.0, distance, distance * distance));
    brightness(&light.data) / divisor.max(MIN_DIVISOR)
}

/// The most that a light adds to one channel before attenuation. A negative light, which darkens, counts by its size.
fn brightness(data: &LightData) -> f32 {
    let [diffuse, specular, ambient] = [data.diffuse, data.specular, data.ambient]
        .map(|color| color.to_rgb().into_iter().map(f32::abs).fold(0.0, f32::max));
    (diffuse.max(specular) + ambient) * data.intensity.abs()
}
