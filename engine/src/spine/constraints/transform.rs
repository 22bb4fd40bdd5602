//! Transform constraints, which copy or map one bone's transform to other bones.

use cgmath::InnerSpace;

use crate::base::vec2;
use crate::spine::bone::Channel::{self, *};
use crate::spine::bone::{BoneTransform, LocalTransform, angle, lerp, rotation, wrap_degrees};
use crate::spine::data::{ConstraintPose, Mapping, TransformConstraint};
use crate::spine::solver_bones::SolverBones;
use crate::spine::version::Rules;

const CHANNELS: [Channel; 6] = [Rotation, X, Y, ScaleX, ScaleY, ShearY];

/// One channel's new value, and how much of it is mixed in.
#[derive(Clone, Copy)]
struct ChannelWrite {
    channel: Channel,
    value: f32,
    mix: f32,
}

impl TransformConstraint {
    pub(in crate::spine) fn solve(&self, bones: &mut SolverBones<'_>, constrained: &[usize], pose: &ConstraintPose) {
        let is_idle = pose.values.iter().all(|&mix| mix == 0.0);
        // In these versions the bones have no step of their own, so even an idle constraint must update them.
        let must_update_bones = self.writes_local && bones.rules.bone_steps_reset_applied;
        if is_idle && !must_update_bones {
            return;
        }
        let mix_of = |channel: Channel| Some(pose.values[channel as usize]).filter(|&mix| mix != 0.0);
        for &bone in constrained {
            let source = SourceBone::of(bones, self.source, self.reads_local);
            let copied = |channel: Channel| {
                Some(ChannelWrite { mix: mix_of(channel)?, channel, value: source.read(channel, &self.offsets) })
            };
            let mapped = |mapping: &Mapping| {
                let mix = mix_of(mapping.to)?;
                Some(ChannelWrite {
                    channel: mapping.to,
                    value: mapping.apply(source.read(mapping.from, &self.offsets)),
                    mix,
                })
            };
            if self.writes_local {
                let mut local = bones.local(bone);
                if let Some(mappings) = &self.mappings {
                    for write in mappings.iter().filter_map(mapped) {
                        self.mix_value(&mut local[write.channel], write);
                    }
                } else {
                    for write in CHANNELS.into_iter().filter_map(copied) {
                        self.copy_local(&mut local[write.channel], write, bones.rules);
                    }
                }
                bones.set_local(bone, local);
            } else {
                let mut world = bones.world[bone];
                if let Some(mappings) = &self.mappings {
                    for write in mappings.iter().filter_map(mapped) {
                        self.mix_world(&mut world, write);
                    }
                } else {
                    for write in CHANNELS.into_iter().filter_map(copied) {
                        self.copy_world(&mut world, write, &bones.world[self.source], bones.rules);
                    }
                }
                bones.set_world(bone, world);
            }
        }
    }

    /// As `mix_value`, with the special cases of the versions before 4.3, which have no mappings.
    fn copy_local(&self, current: &mut f32, write: ChannelWrite, rules: &Rules) {
        let ChannelWrite { channel, value, mix } = write;
        match channel {
            ScaleX | ScaleY if mix < 0.0 && !rules.negative_scale_mixes_apply => {}
            _ if self.is_additive => self.mix_value(current, write),
            ShearY if !rules.local_transforms_shear => {}
            Rotation | ShearY if rules.local_transforms_wrap => *current += mix * wrap_degrees(value - *current),
            // The division looks wrong, but these exports were animated against it.
            ScaleX | ScaleY if *current != 0.0 => *current = lerp(*current, value, mix) / *current,
            ScaleX | ScaleY => {}
            _ => self.mix_value(current, write),
        }
    }

    /// Mixes a write into one number: a local value, a world coordinate, or the length of a world axis.
    fn mix_value(&self, current: &mut f32, ChannelWrite { channel, value, mix }: ChannelWrite) {
        *current = match (self.is_additive, channel.is_scale()) {
            (false, _) => lerp(*current, value, mix),
            (true, false) => *current + mix * value,
            (true, true) => *current * lerp(1.0, value, mix),
        };
    }

    /// As `mix_world`, with the special cases of the versions before 4.3, which have no mappings.
    fn copy_world(&self, world: &mut BoneTransform, write: ChannelWrite, source: &BoneTransform, rules: &Rules) {
        match write.channel {
            ScaleX | ScaleY if write.mix < 0.0 && !rules.negative_scale_mixes_apply => {}
            ShearY if write.mix < 0.0 => {}
            ShearY => {
                let delta = if self.is_additive {
                    wrap_degrees(angle_between_axes(source)) - 90.0
                } else {
                    wrap_degrees(angle_between_axes(source) - angle_between_axes(world))
                };
                let offset = self.offsets[ShearY as usize] * handedness(source);
                world.axes.y = rotation(write.mix * (delta + offset)) * world.axes.y;
            }
            _ => self.mix_world(world, write),
        }
    }

    fn mix_world(&self, world: &mut BoneTransform, write: ChannelWrite) {
        let ChannelWrite { channel, value, mix } = write;
        match channel {
            Rotation => world.rotate(mix * wrap_degrees(if self.is_additive { value } else { value - world.angle() })),
            X => self.mix_value(&mut world.origin.x, write),
            Y => self.mix_value(&mut world.origin.y, write),
            ScaleX | ScaleY => {
                let axis = if channel == ScaleX { &mut world.axes.x } else { &mut world.axes.y };
                let old_length = axis.magnitude();
                let mut length = old_length;
                self.mix_value(&mut length, write);
                *axis *= if old_length > 0.0 { length / old_length } else { 1.0 };
            }
            ShearX | ShearY => {
                let delta =
                    if self.is_additive { value } else { wrap_degrees(value + 90.0 - angle_between_axes(world)) };
                world.axes.y = rotation(mix * delta) * world.axes.y;
            }
        }
    }
}

/// The transform of the bone that a transform constraint or a slider reads.
pub(super) enum SourceBone {
    Local(LocalTransform),
    World(BoneTransform),
}

impl SourceBone {
    pub(super) fn of(bones: &mut SolverBones<'_>, bone: usize, is_local: bool) -> Self {
        if is_local { Self::Local(bones.local(bone)) } else { Self::World(bones.world[bone]) }
    }

    /// One channel's value, plus its offset. `offsets` are in the order of `Channel`.
    pub(super) fn read(&self, channel: Channel, offsets: &[f32; 6]) -> f32 {
        let offset = offsets[channel as usize];
        let position_offset = vec2(offsets[X as usize], offsets[Y as usize]);
        match (self, channel) {
            (Self::Local(local), _) => local[channel] + offset,
            (Self::World(world), Rotation) => {
                let degrees = world.angle() + offset * handedness(world);
                if degrees < 0.0 { degrees + 360.0 } else { degrees }
            }
            (Self::World(world), X) => world.apply(position_offset).x,
            (Self::World(world), Y) => world.apply(position_offset).y,
            (Self::World(world), ScaleX) => world.axes.x.magnitude() + offset,
            (Self::World(world), ScaleY) => world.axes.y.magnitude() + offset,
            (Self::World(world), ShearX | ShearY) => angle_between_axes(world) - 90.0 + offset,
        }
    }
}

impl Mapping {
    fn apply(&self, source_value: f32) -> f32 {
        let value = self.to_offset + (source_value - self.from_offset) * self.scale;
        self.limit.map_or(value, |limit| value.clamp(limit.min(self.to_offset), limit.max(self.to_offset)))
    }
}

/// The angle from a bone's x axis to its y axis, which is 90 degrees without shear.
fn angle_between_axes(world: &BoneTransform) -> f32 {
    angle(world.axes.y) - angle(world.axes.x)
}

/// -1 for a bone that is reflected or has collapsed, and otherwise 1. Rotation offsets are multiplied by this.
pub(super) fn handedness(world: &BoneTransform) -> f32 {
    if world.determinant() > 0.0 { 1.0 } else { -1.0 }
}
