//! Which of a scene's many lights shine on each object.

use cgmath::{InnerSpace, MetricSpace};
use smallvec::SmallVec;

use super::lighting::{MAX_LIGHTS, PlacedLight};
use super::pass::Environment;
use super::{Batch, LightType, Members};
use crate::base::{Aabb, Result, vec3};

type Choice = SmallVec<[u32; MAX_LIGHTS]>;

impl PlacedLight {
    /// The most that it can give to any point of a box.
    fn strength_on(&self, bounds: Aabb) -> f32 {
        let nearest = self.position.zip(bounds.min(), f32::max).zip(bounds.max(), f32::min);
        let (radius, offset) = (bounds.size().magnitude() / 2.0, bounds.center() - self.position);
        let is_outside_cone = || {
            let off_axis = (offset.dot(self.direction) / offset.magnitude()).acos();
            offset.magnitude() > radius
                && off_axis - (radius / offset.magnitude()).asin() > self.data.outer_cone.to_radians()
        };
        // Among lights that are inside it, those nearer its middle win.
        let range = nearest.distance(self.position) + offset.magnitude() / 100.0;
        let fade = match self.data.light_type {
            LightType::Directional => 1e12,
            LightType::Spot if is_outside_cone() => 0.0,
            _ => self.data.attenuation.dot(vec3(1.0, range, range * range)).max(1e-6).recip(),
        };
        [self.data.diffuse, self.data.ambient].iter().flat_map(|color| color.to_rgb()).fold(1e-6, f32::max) * fade
    }
}

/// In the lights' own order.
fn strongest(lights: &[PlacedLight], bounds: Aabb) -> Choice {
    let mut best = SmallVec::<[(f32, u32); MAX_LIGHTS + 1]>::new();
    for (light, index) in lights.iter().zip(0..) {
        let strength = light.strength_on(bounds);
        if best.get(MAX_LIGHTS - 1).is_none_or(|weakest| strength > weakest.0) {
            best.insert(best.partition_point(|other| other.0 >= strength), (strength, index));
            best.truncate(MAX_LIGHTS);
        }
    }
    let mut choice: Choice = best.iter().map(|entry| entry.1).collect();
    choice.sort_unstable();
    choice
}

/// Cuts a batch into runs of neighbours that the same lights matter to.
pub(super) fn for_each_lit_run(
    environment: &Environment<'_>,
    batch: Batch<'_>,
    mut draw: impl FnMut(&Environment<'_>, Batch<'_>) -> Result<()>,
) -> Result<()> {
    let own = batch.geometry.bounds();
    let own = batch.palette.first().filter(|_| batch.is_skinned()).map_or(own, |&root| own.transformed(root.into()));
    let choice_of =
        |index: u32| strongest(environment.lights, own.transformed(batch.placements.transforms[index as usize].into()));
    let mut choices =
        batch.members.iter().flat_map(|members| members.indices()).map(|index| (index, choice_of(index))).peekable();
    while let Some((first, choice)) = choices.next() {
        let others = std::iter::from_fn(|| choices.next_if(|next| next.1 == choice)).map(|next| next.0);
        let members: SmallVec<[Members; 64]> =
            std::iter::once(first).chain(others).map(|index| Members::new(index, 1)).collect();
        let lights: SmallVec<[PlacedLight; MAX_LIGHTS]> =
            choice.iter().map(|&index| environment.lights[index as usize]).collect();
        draw(&Environment { lights: &lights, ..*environment }, Batch { members: &members, ..batch })?;
    }
    Ok(())
}
