//! Sliders: constraints that apply an animation at a time chosen by a bone or by a keyed value.

use super::transform::SourceBone;
use crate::spine::apply::{ApplyParams, MixRole, PoseWriter, TimelineState};
use crate::spine::data::{ConstraintPose, Slider};
use crate::spine::pose::Pose;
use crate::spine::skins::SkinState;
use crate::spine::solver_bones::SolverBones;

impl Slider {
    /// Applies the animation to `bones.applied` and to `slider_pose`, both of which last only for this frame.
    pub(in crate::spine) fn solve(
        &self,
        bones: &mut SolverBones<'_>,
        pose: &ConstraintPose,
        slider_pose: &mut Pose,
        skin_state: &SkinState,
    ) {
        let [weight, keyed_time, ..] = pose.values;
        if weight == 0.0 {
            return;
        }
        let animation = &bones.data.animations[self.animation];
        let time = match &self.bone_input {
            Some(input) => {
                let value = SourceBone::of(bones, input.bone, input.is_local).read(input.channel, &[0.0; 6]);
                input.to + (value - input.from) * input.scale
            }
            None => keyed_time,
        };
        let time =
            if self.loops && animation.duration > 0.0 { time.rem_euclid(animation.duration) } else { time.max(0.0) };
        let params = ApplyParams {
            time,
            weight,
            role: MixRole::Slider,
            is_additive: self.is_additive,
            from_setup: false,
            restores_setup: false,
        };
        // Timelines write into a pose, so the applied transforms are lent to one.
        std::mem::swap(&mut slider_pose.bones, bones.applied);
        let mut writer = PoseWriter { data: bones.data, skin_state, pose: slider_pose };
        for timeline in &animation.timelines {
            writer.apply(timeline, &params, &mut TimelineState::default());
        }
        std::mem::swap(&mut slider_pose.bones, bones.applied);
    }
}
