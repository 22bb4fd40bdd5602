//! Playing an animation at a moment that a bone or a dial chooses.

use super::transform::Source;
use crate::spine::data::{Dials, Slider};
use crate::spine::keying::{Keying, Memo, Role, Stage};
use crate::spine::outfit::Outfit;
use crate::spine::pose::Pose;
use crate::spine::rig::Bones;

impl Slider {
    /// `pose` lasts only for this frame.
    pub(in crate::spine) fn run(&self, bones: &mut Bones<'_>, dials: &Dials, pose: &mut Pose, outfit: &Outfit) {
        let ([weight, own_time, ..], animation) = (dials.values, &bones.data.animations[self.animation]);
        if weight == 0.0 {
            return;
        }
        let time = self.knob.as_ref().map_or(own_time, |knob| {
            let source = if knob.is_local {
                Source::Local(bones.local(knob.bone))
            } else {
                Source::World(bones.world[knob.bone])
            };
            knob.to + (source.read(knob.channel, &[0.0; 6]) - knob.from) * knob.scale
        });
        let time =
            if self.loops && animation.duration > 0.0 { time.rem_euclid(animation.duration) } else { time.max(0.0) };
        let keying = Keying {
            time,
            weight,
            role: Role::Slider,
            is_additive: self.is_additive,
            from_setup: false,
            restores: false,
        };
        std::mem::swap(&mut pose.bones, bones.applied);
        let mut stage = Stage { data: bones.data, outfit, pose };
        animation.timelines.iter().for_each(|timeline| stage.apply(timeline, &keying, &mut Memo::default()));
        std::mem::swap(&mut pose.bones, bones.applied);
    }
}
