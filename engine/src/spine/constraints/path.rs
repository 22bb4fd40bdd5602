//! Path constraints, which position and rotate bones along a path attachment.

use cgmath::InnerSpace;

use super::path_curve::{PathCurve, PathSample, measure_cubics};
use super::transform::handedness;
use crate::base::{Vec2, vec2};
use crate::spine::bone::{angle, lerp, rotation, wrap_degrees};
use crate::spine::data::{AttachmentContent, ConstraintPose, PathConstraint, RotateMode, SpacingMode};
use crate::spine::pose::SlotPose;
use crate::spine::solver_bones::SolverBones;
use crate::spine::version::Rules;

/// A bone that is shorter than this counts as having zero length.
const MIN_BONE_LENGTH: f32 = 1e-5;

/// What a curve parameter of 0 becomes under `Rules::path_avoids_parameter_zero`.
const MIN_PARAMETER: f32 = 1e-4;

/// Buffers that are reused, so that a steady frame allocates nothing.
#[derive(Clone, Default)]
pub(in crate::spine) struct PathScratch {
    vertices: Vec<Vec2>,
    cumulative_lengths: Vec<f32>,
}

#[derive(Clone, Copy)]
struct BoneLength {
    setup: f32,
    /// The setup length times the bone's world scale.
    world: f32,
}

impl BoneLength {
    fn of(bones: &SolverBones<'_>, bone: usize) -> Self {
        let setup = bones.data.bones[bone].length;
        let world = if setup < MIN_BONE_LENGTH { 0.0 } else { setup * bones.world[bone].axes.x.magnitude() };
        Self { setup, world }
    }
}

impl PathConstraint {
    /// `slot` is the pose of the constraint's slot. Nothing happens unless that shows a path attachment.
    pub(in crate::spine) fn solve(
        &self,
        bones: &mut SolverBones<'_>,
        constrained: &[usize],
        pose: &ConstraintPose,
        slot: &SlotPose,
        scratch: &mut PathScratch,
    ) {
        let [mix_rotate, mix_x, mix_y, position, spacing, ..] = pose.values;
        let SolverBones { data, rules, .. } = *bones;
        let content = slot.attachment.map(|index| &data.attachments[index as usize].content);
        let Some(&AttachmentContent::Path { ref vertices, ref lengths, is_closed, has_constant_speed }) = content
        else {
            return;
        };
        let slot_bone = data.slots[self.slot].bone;
        let cubic_count = (vertices.len() / 3).saturating_sub(usize::from(!is_closed));
        if cubic_count == 0 || [mix_rotate, mix_x, mix_y] == [0.0; 3] {
            return;
        }
        vertices.compute_world(bones.world, slot_bone, &slot.deform, &mut scratch.vertices);
        scratch.cumulative_lengths.clear();
        if has_constant_speed {
            measure_cubics(&scratch.vertices, cubic_count, &mut scratch.cumulative_lengths)
        } else {
            scratch.cumulative_lengths.extend(&lengths[..cubic_count])
        }
        let curve = PathCurve {
            points: &scratch.vertices,
            cumulative_lengths: &scratch.cumulative_lengths,
            is_closed,
            has_constant_speed,
            min_parameter: if rules.path_avoids_parameter_zero { MIN_PARAMETER } else { 0.0 },
        };

        let setup_length = lengths[cubic_count - 1];
        let mut distance = if self.position_is_percent {
            position * curve.length()
        } else if rules.fixed_path_positions_stretch && has_constant_speed && setup_length > 0.0 {
            position * curve.length() / setup_length
        } else {
            position
        };
        // In tangent mode the last bone has no gap after it.
        let gap_count = constrained.len().saturating_sub(usize::from(self.rotate_mode == RotateMode::Tangent));
        let chain_length = if self.spacing_mode == SpacingMode::Proportional {
            constrained[..gap_count].iter().map(|&bone| BoneLength::of(bones, bone).world).sum()
        } else {
            0.0
        };
        let offset_degrees = self.offset_degrees * handedness(&bones.world[slot_bone]);

        let mut sample = curve.sample_at(distance);
        for &bone in constrained {
            let mut world = bones.world[bone];
            let length = BoneLength::of(bones, bone);
            let gap = self.gap_after(length, spacing, curve.length(), chain_length, rules);
            distance += gap;
            let mut next = curve.sample_at(distance);
            let chord = next.point - sample.point;
            world.origin =
                vec2(lerp(world.origin.x, sample.point.x, mix_x), lerp(world.origin.y, sample.point.y, mix_y));
            if self.rotate_mode == RotateMode::ChainScale && length.world != 0.0 {
                world.axes.x *= lerp(1.0, chord.magnitude() / length.world, mix_rotate);
            }
            if mix_rotate > 0.0 {
                let delta = self.bone_angle(sample, next, gap) - world.angle();
                if self.rotate_mode == RotateMode::Chain && self.offset_degrees == 0.0 {
                    // The next bone starts at this one's tip, so that the chain stays joined.
                    next.point += (rotation(delta) * world.axes.x * length.setup - chord) * mix_rotate;
                }
                world.rotate(mix_rotate * wrap_degrees(delta + offset_degrees));
            }
            bones.set_world(bone, world);
            sample = next;
        }
    }

    /// The world angle for a bone that lies between two samples of the path, which are `gap` apart.
    fn bone_angle(&self, from: PathSample, to: PathSample, gap: f32) -> f32 {
        match self.rotate_mode {
            RotateMode::Tangent => from.degrees,
            _ if gap == 0.0 => to.degrees,
            _ => angle(to.point - from.point),
        }
    }

    /// The distance along the path from a bone to the next. `chain_length` is the world length of all the bones that
    /// have a gap after them.
    fn gap_after(&self, length: BoneLength, spacing: f32, path_length: f32, chain_length: f32, rules: &Rules) -> f32 {
        let scaled = |gap: f32| match (length.setup < MIN_BONE_LENGTH, rules.zero_length_bones_keep_spacing) {
            (false, _) => gap * length.world / length.setup,
            (true, true) => spacing,
            (true, false) => 0.0,
        };
        let scales_with_chain = rules.path_spacing_scales_with_chain && self.rotate_mode == RotateMode::ChainScale;
        match self.spacing_mode {
            SpacingMode::Length if rules.path_spacing_ignores_scale => (length.world + spacing).max(0.0),
            SpacingMode::Length if rules.path_spacing_stays_positive => scaled((length.setup + spacing).max(0.0)),
            SpacingMode::Length => scaled(length.setup + spacing),
            SpacingMode::Fixed if rules.path_spacing_ignores_scale => spacing,
            SpacingMode::Fixed if rules.path_spacing_scales_with_chain && !scales_with_chain => spacing,
            SpacingMode::Fixed => scaled(spacing),
            SpacingMode::Percent if scales_with_chain => scaled(spacing) * path_length,
            SpacingMode::Percent => spacing * path_length,
            SpacingMode::Proportional if chain_length > 0.0 => spacing * path_length * length.world / chain_length,
            SpacingMode::Proportional => 0.0,
        }
    }
}
