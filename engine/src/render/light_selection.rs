//! Per-object light selection: which `MAX_LIGHTS` of a scene's lights shine on each instance of a batch.

use cgmath::{InnerSpace, MetricSpace};
use smallvec::{SmallVec, smallvec};

use super::{Batch, InstanceMask, PassContext};
use crate::base::{Aabb, Result, vec3};
use crate::graphics::LightType;
use crate::graphics::lighting::{MAX_LIGHTS, WorldLight};

/// Stands in for a directional light's attenuation factor, so that it outranks every other light.
const DIRECTIONAL_PRIORITY: f32 = 1e12;

/// Keeps the factors of an intensity above 0, so that dividing by one is safe and black lights still have an order.
const EPSILON: f32 = 1e-6;

/// Indices into a pass's lights, in rising order.
type LightSet = SmallVec<[u32; MAX_LIGHTS]>;

struct Candidate {
    intensity: f32,
    index: u32,
}

/// Splits `batch` into runs of neighbouring instances that select the same lights, and draws each with only those.
pub(super) fn for_each_lit_run(
    context: &PassContext<'_>,
    batch: Batch<'_>,
    mut draw: impl FnMut(&PassContext<'_>, Batch<'_>) -> Result<()>,
) -> Result<()> {
    let local_bounds = match batch.joint_matrices.first() {
        // The first joint's matrix stands for the whole pose.
        Some(&root) if batch.is_skinned() => batch.geometry.bounds().transformed(root.into()),
        _ => batch.geometry.bounds(),
    };
    let lights_of = |instance: u32| {
        strongest_lights(context.lights, local_bounds.transformed(batch.arrays.transforms[instance as usize].into()))
    };
    let instances = batch.masks.iter().flat_map(|mask| mask.indices());
    let mut selections = instances.map(|instance| (instance, lights_of(instance))).peekable();
    while let Some((first, selection)) = selections.next() {
        let mut masks: SmallVec<[InstanceMask; 64]> = smallvec![InstanceMask::new(first, 1)];
        while let Some((instance, _)) = selections.next_if(|(_, next)| *next == selection) {
            masks.push(InstanceMask::new(instance, 1));
        }
        let lights: SmallVec<[WorldLight; MAX_LIGHTS]> =
            selection.iter().map(|&index| context.lights[index as usize]).collect();
        draw(&PassContext { lights: &lights, ..*context }, Batch { masks: &masks, ..batch })?;
    }
    Ok(())
}

fn strongest_lights(lights: &[WorldLight], bounds: Aabb) -> LightSet {
    // Sorted by falling intensity.
    let mut best = SmallVec::<[Candidate; MAX_LIGHTS + 1]>::new();
    for (light, index) in lights.iter().zip(0..) {
        let intensity = max_intensity(light, bounds);
        if best.get(MAX_LIGHTS - 1).is_none_or(|weakest| intensity > weakest.intensity) {
            best.insert(best.partition_point(|other| other.intensity >= intensity), Candidate { intensity, index });
            best.truncate(MAX_LIGHTS);
        }
    }
    let mut selection: LightSet = best.iter().map(|candidate| candidate.index).collect();
    selection.sort_unstable();
    selection
}

/// An estimate of the most that `light` gives to any point of `bounds`, for ranking lights.
fn max_intensity(light: &WorldLight, bounds: Aabb) -> f32 {
    let data = &light.data;
    let nearest = light.position.zip(bounds.min(), f32::max).zip(bounds.max(), f32::min);
    let to_center = bounds.center() - light.position;
    // The second term breaks ties among lights inside the box, in favour of those nearer to its centre.
    let distance = nearest.distance(light.position) + to_center.magnitude() / 100.0;
    let attenuation = match data.light_type {
        LightType::Directional => DIRECTIONAL_PRIORITY,
        LightType::Spot if is_outside_cone(light, bounds) => 0.0,
        _ => data.attenuation.dot(vec3(1.0, distance, distance * distance)).max(EPSILON).recip(),
    };
    let brightest_channel =
        [data.diffuse, data.ambient].iter().flat_map(|color| color.to_rgb()).fold(EPSILON, f32::max);
    brightest_channel * attenuation
}

/// Whether the sphere around `bounds` is wholly outside a spot light's cone.
fn is_outside_cone(light: &WorldLight, bounds: Aabb) -> bool {
    let radius = bounds.size().magnitude() / 2.0;
    let to_center = bounds.center() - light.position;
    let distance = to_center.magnitude();
    let angle_off_axis = (to_center.dot(light.direction) / distance).acos();
    distance > radius && angle_off_axis - (radius / distance).asin() > light.data.outer_cone.to_radians()
}
