//! Copying one bone's values to others.

use cgmath::InnerSpace;

use crate::base::vec2;
use crate::spine::bone::Channel::{self, *};
use crate::spine::bone::{BoneTransform, Local, angle, lerp, rotation, wrap};
use crate::spine::data::{Dials, Mapping, Transform};
use crate::spine::rig::Bones;
use crate::spine::version::Rules;

const CHANNELS: [Channel; 6] = [Rotation, X, Y, ScaleX, ScaleY, ShearY];

impl Transform {
    pub(in crate::spine) fn run(&self, bones: &mut Bones<'_>, moved: &[usize], dials: &Dials) {
        let is_idle = dials.values.iter().all(|&mix| mix == 0.0);
        if is_idle && !(self.writes_local && bones.rules.steps_start_afresh) {
            return;
        }
        let mix_of = |channel: Channel| Some(dials.values[channel as usize]).filter(|&mix| mix != 0.0);
        let mixes = || CHANNELS.into_iter().filter_map(|channel| Some((channel, mix_of(channel)?)));
        for &bone in moved {
            let source = if self.reads_local {
                Source::Local(bones.local(self.source))
            } else {
                Source::World(bones.world[self.source])
            };
            let mapped = self
                .mappings
                .iter()
                .flatten()
                .filter_map(|it| Some((it.to, it.apply(source.read(it.from, &self.offsets)), mix_of(it.to)?)));
            if self.writes_local {
                let mut local = bones.local(bone);
                if self.mappings.is_none() {
                    mixes().for_each(|(channel, mix)| {
                        self.copy_local(
                            &mut local[channel],
                            (channel, source.read(channel, &self.offsets), mix),
                            bones.rules,
                        )
                    });
                }
                mapped.for_each(|change| self.write_local(&mut local[change.0], change));
                bones.set_local(bone, local);
            } else {
                let mut world = bones.world[bone];
                if self.mappings.is_none() {
                    mixes().for_each(|(channel, mix)| {
                        self.copy_world(
                            &mut world,
                            (channel, source.read(channel, &self.offsets), mix),
                            &bones.world[self.source],
                            bones.rules,
                        )
                    });
                }
                mapped.for_each(|change| self.write_world(&mut world, change));
                bones.set_world(bone, world);
            }
        }
    }

    /// As `write_local`, with the habits of the versions that have no mappings.
    fn copy_local(&self, own: &mut f32, change @ (channel, value, mix): Change, rules: &Rules) {
        match channel {
            ScaleX | ScaleY if mix < 0.0 && !rules.negative_scale_mixes_act => {}
            _ if self.is_additive => self.write_local(own, change),
            ShearY if !rules.local_transforms_shear => {}
            Rotation | ShearY if rules.local_transforms_wrap => *own += mix * wrap(value - *own),
            ScaleX | ScaleY if *own != 0.0 => *own = lerp(*own, value, mix) / *own,
            ScaleX | ScaleY => {}
            _ => self.write_local(own, change),
        }
    }

    fn write_local(&self, own: &mut f32, (channel, value, mix): Change) {
        *own = match (self.is_additive, channel.is_scale()) {
            (false, _) => lerp(*own, value, mix),
            (true, false) => *own + mix * value,
            (true, true) => *own * lerp(1.0, value, mix),
        };
    }

    /// Likewise for `write_world`.
    fn copy_world(
        &self,
        world: &mut BoneTransform,
        change @ (channel, _, mix): Change,
        source: &BoneTransform,
        rules: &Rules,
    ) {
        match channel {
            ScaleX | ScaleY if mix < 0.0 && !rules.negative_scale_mixes_act => {}
            ShearY if mix < 0.0 => {}
            ShearY => {
                let gap = if self.is_additive {
                    wrap(opening(source)) - 90.0
                } else {
                    wrap(opening(source) - opening(world))
                };
                world.axes.y =
                    rotation(mix * (gap + self.offsets[ShearY as usize] * handedness(source))) * world.axes.y;
            }
            _ => self.write_world(world, change),
        }
    }

    fn write_world(&self, world: &mut BoneTransform, change @ (channel, value, mix): Change) {
        match channel {
            Rotation => world.turn(mix * wrap(if self.is_additive { value } else { value - world.angle() })),
            X => self.write_local(&mut world.origin.x, change),
            Y => self.write_local(&mut world.origin.y, change),
            ScaleX | ScaleY => {
                let axis = if channel == ScaleX { &mut world.axes.x } else { &mut world.axes.y };
                let (before, mut length) = (axis.magnitude(), axis.magnitude());
                self.write_local(&mut length, change);
                *axis *= if before > 0.0 { length / before } else { 1.0 };
            }
            ShearX | ShearY => {
                let gap = if self.is_additive { value } else { wrap(value + 90.0 - opening(world)) };
                world.axes.y = rotation(mix * gap) * world.axes.y;
            }
        }
    }
}

/// What is written, its value, and how much of that.
type Change = (Channel, f32, f32);

pub(super) enum Source {
    Local(Local),
    World(BoneTransform),
}

impl Source {
    pub(super) fn read(&self, channel: Channel, offsets: &[f32; 6]) -> f32 {
        let (offset, shift) = (offsets[channel as usize], vec2(offsets[X as usize], offsets[Y as usize]));
        match (self, channel) {
            (Self::Local(local), _) => local[channel] + offset,
            (Self::World(world), Rotation) => {
                let degrees = world.angle() + offset * handedness(world);
                if degrees < 0.0 { degrees + 360.0 } else { degrees }
            }
            (Self::World(world), X) => world.apply(shift).x,
            (Self::World(world), Y) => world.apply(shift).y,
            (Self::World(world), ScaleX) => world.axes.x.magnitude() + offset,
            (Self::World(world), ScaleY) => world.axes.y.magnitude() + offset,
            (Self::World(world), ShearX | ShearY) => opening(world) - 90.0 + offset,
        }
    }
}

impl Mapping {
    fn apply(&self, reading: f32) -> f32 {
        let value = self.to_offset + (reading - self.from_offset) * self.scale;
        self.limit.map_or(value, |limit| value.clamp(limit.min(self.to_offset), limit.max(self.to_offset)))
    }
}

/// The angle from its x axis to its y axis.
fn opening(world: &BoneTransform) -> f32 {
    angle(world.axes.y) - angle(world.axes.x)
}

pub(super) fn handedness(world: &BoneTransform) -> f32 {
    if world.determinant() > 0.0 { 1.0 } else { -1.0 }
}
