//! Applying one timeline to a pose, with a weight. `tracks::mixing` decides the weights.

use super::bone::{Channel, lerp, wrap_degrees};
use super::data::{
    Attachment, DeformKey, ScalarProperty, SkeletonContent, SlotFolder, StepKey, StepKeys, Timeline, Vertices,
};
use super::pose::Pose;
use super::skins::SkinState;
use super::version::Rules;

/// A pose that timelines are being applied to. Properties of inactive bones and constraints are left alone.
pub(super) struct PoseWriter<'a> {
    pub(super) data: &'a SkeletonContent,
    pub(super) skin_state: &'a SkinState,
    pub(super) pose: &'a mut Pose,
}

/// How a timeline is applied. The property goes `weight` of the way from a base value to the timeline's value.
#[derive(Clone, Copy)]
pub(super) struct ApplyParams {
    /// In seconds.
    pub(super) time: f32,
    pub(super) weight: f32,
    pub(super) role: MixRole,
    /// Whether the base is the setup value, rather than the pose's current value.
    pub(super) from_setup: bool,
    /// Whether the timeline gives the setup value before its first key, rather than leaving the property alone.
    pub(super) restores_setup: bool,
    pub(super) is_additive: bool,
}

/// Who is applying a timeline. The rules for rotation, scale and discrete properties depend on that.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum MixRole {
    /// The current entry of a track, which may be mixing in.
    Current,
    /// An entry that is mixing out.
    Outgoing,
    /// Any entry, under `MixMode::Overlay`.
    Overlay,
    Slider,
}

/// What a track entry remembers of one timeline from frame to frame.
#[derive(Clone, Copy, Default)]
pub(super) struct TimelineState {
    /// The cursor of `Curve::sample`.
    cursor: u32,
    /// The last angle from the base to the timeline's value, in degrees. It is kept continuous from frame to frame, so
    /// that a mix never changes direction when the angle passes 180.
    pub(super) rotation_delta: f32,
}

impl PoseWriter<'_> {
    /// The fast path for a scalar timeline at full weight, which needs no mixing. Returns `false`, having changed
    /// nothing, for any other timeline and before the first key.
    ///
    /// It assumes that most skeletons play one animation at a time. To check its worth, make it return `false` and run
    /// `marshlight bench spine --file FILE`.
    #[inline]
    pub(super) fn try_assign(&mut self, timeline: &Timeline, time: f32, state: &mut TimelineState) -> bool {
        let Timeline::Scalar { property, curve, .. } = timeline else { return false };
        let Some(value) = curve.sample(time, &mut state.cursor) else { return false };
        self.update_scalar(*property, |_| value);
        true
    }

    pub(super) fn apply(&mut self, timeline: &Timeline, params: &ApplyParams, state: &mut TimelineState) {
        let data = self.data;
        match *timeline {
            Timeline::Scalar { property, setup, ref curve } => {
                let sampled = curve.sample(params.time, &mut state.cursor);
                self.update_scalar(property, |current| params.mix_scalar(property, setup, current, sampled, state));
            }
            Timeline::Attachment { slot, ref keys } => {
                if let Some(&placeholder) = params.discrete_value(keys, &data.slots[slot].setup_placeholder) {
                    self.pose.set_placeholder(slot, placeholder, data, self.skin_state);
                }
            }
            Timeline::Inherit { bone, ref keys } => {
                if let Some(&inherit) = params.discrete_value(keys, &data.bones[bone].setup.inherit) {
                    self.pose.bones[bone].inherit = inherit;
                }
            }
            Timeline::Flip { bone, axis, ref keys } => {
                if let Some(&flip) = params.discrete_value(keys, &data.bones[bone].setup.flips[axis]) {
                    self.pose.bones[bone].flips[axis] = flip;
                }
            }
            Timeline::IkFlags { constraint, ref keys } => {
                if let Some(&flags) = params.discrete_value(keys, &data.constraints[constraint].setup.ik) {
                    self.pose.constraints[constraint].ik = flags;
                }
            }
            Timeline::DrawOrder { ref folder, ref keys } => {
                if let Some(slots) = params.discrete_value(keys, &Vec::new()) {
                    self.set_draw_order(folder.as_deref(), slots);
                }
            }
            Timeline::Deform { attachment, ref keys, ref progress } => {
                let length = data.attachments[attachment].content.vertices().map_or(0, Vertices::deform_len);
                for &slot in &data.attachments[attachment].timeline_slots {
                    if self.attachment_in(slot).is_some_and(|shown| shown.timeline_source == attachment) {
                        let progress = progress.sample(params.time, &mut state.cursor);
                        params.mix_deform(&mut self.pose.slots[slot].deform, length, keys, progress, &data.rules);
                    }
                }
            }
            Timeline::Sequence { attachment, ref keys } => {
                let key = params.discrete_key(keys);
                if key.is_none() && !params.discrete_returns_to_setup() {
                    return;
                }
                for &slot in &data.attachments[attachment].timeline_slots {
                    if let Some(shown) = self.attachment_in(slot)
                        && shown.timeline_source == attachment
                        && let Some(appearance) = shown.content.appearance()
                    {
                        let frame_count = appearance.frames.len();
                        self.pose.slots[slot].frame =
                            key.map(|key| key.value.frame_after(params.time - key.time, frame_count) as u32);
                    }
                }
            }
        }
    }

    fn attachment_in(&self, slot: usize) -> Option<&Attachment> {
        self.pose.slots[slot].attachment.map(|index| &self.data.attachments[index as usize])
    }

    /// Replaces a property's value by `update` of it, unless its bone or constraint is inactive.
    #[inline(always)]
    fn update_scalar(&mut self, property: ScalarProperty, update: impl FnOnce(f32) -> f32) {
        let (value, is_active) = match property {
            ScalarProperty::Bone { bone, channel } => {
                (&mut self.pose.bones[bone as usize][channel], self.skin_state.active_bones[bone as usize])
            }
            ScalarProperty::SlotColor { slot, channel } => (
                &mut self.pose.slots[slot as usize].colors[usize::from(channel)],
                self.skin_state.is_slot_active(self.data, slot as usize),
            ),
            ScalarProperty::Constraint { constraint, value_index } => (
                &mut self.pose.constraints[constraint as usize].values[usize::from(value_index)],
                self.skin_state.active_constraints[constraint as usize],
            ),
        };
        if is_active {
            *value = update(*value);
        }
    }

    /// Writes `slots` into the draw order: into all of it, or into the positions that the slots of `folder` hold. Empty
    /// `slots` stand for the setup order.
    fn set_draw_order(&mut self, folder: Option<&SlotFolder>, slots: &[usize]) {
        let positions =
            self.pose.draw_order.iter_mut().filter(|slot| folder.is_none_or(|folder| folder.members.contains(slot)));
        for (position, index) in positions.zip(0..) {
            let setup_slot = folder.and_then(|folder| folder.slots.get(index));
            *position = slots.get(index).or(setup_slot).copied().unwrap_or(index);
        }
    }
}

impl ApplyParams {
    /// Whether a discrete property returns to its setup value when no key applies.
    fn discrete_returns_to_setup(&self) -> bool {
        if self.role == MixRole::Outgoing { self.from_setup } else { self.restores_setup }
    }

    /// The key of a discrete timeline that applies. An outgoing entry's keys never do.
    fn discrete_key<'a, T>(&self, keys: &'a StepKeys<T>) -> Option<&'a StepKey<T>> {
        if self.role == MixRole::Outgoing { None } else { keys.key_at(self.time) }
    }

    /// The value for a discrete property, or `None` to leave the property alone.
    fn discrete_value<'a, T>(&self, keys: &'a StepKeys<T>, setup: &'a T) -> Option<&'a T> {
        match self.discrete_key(keys) {
            Some(key) => Some(&key.value),
            None if self.discrete_returns_to_setup() => Some(setup),
            None => None,
        }
    }

    /// The new value of a scalar property. `sampled` is `None` before the timeline's first key.
    fn mix_scalar(
        &self,
        property: ScalarProperty,
        setup: f32,
        current: f32,
        sampled: Option<f32>,
        state: &mut TimelineState,
    ) -> f32 {
        let base = if self.from_setup { setup } else { current };
        let channel = if let ScalarProperty::Bone { channel, .. } = property { Some(channel) } else { None };
        if self.is_additive && channel.is_some() {
            return base + self.weight * (sampled.unwrap_or(setup) - setup);
        }
        let target = match sampled {
            Some(value) => value,
            None if self.restores_setup => setup,
            None => return current,
        };
        match (channel, self.role) {
            (Some(Channel::Rotation), MixRole::Overlay) => base + self.weight * wrap_degrees(target - base),
            _ if self.weight == 1.0 => target,
            (Some(Channel::Rotation), MixRole::Current | MixRole::Outgoing) => {
                let last_delta = state.rotation_delta;
                state.rotation_delta =
                    if target == base { 0.0 } else { last_delta + wrap_degrees(target - base - last_delta) };
                base + self.weight * state.rotation_delta
            }
            // Both ends get the same sign, so that a scale does not pass through 0 during a mix.
            (Some(Channel::ScaleX | Channel::ScaleY), MixRole::Current | MixRole::Slider) if sampled.is_some() => {
                lerp(with_sign_of(base, target), target, self.weight)
            }
            (Some(Channel::ScaleX | Channel::ScaleY), MixRole::Outgoing) if sampled.is_some() => {
                lerp(base, with_sign_of(target, base), self.weight)
            }
            _ => lerp(base, target, self.weight),
        }
    }

    /// Mixes a deform timeline into a slot's `deform`, whose full size is `length`. `progress` is the fraction of the
    /// way between the two keys around the time, or `None` before the first key.
    fn mix_deform(
        &self,
        deform: &mut Vec<f32>,
        length: usize,
        keys: &StepKeys<DeformKey>,
        progress: Option<f32>,
        rules: &Rules,
    ) {
        if progress.is_none() && !self.restores_setup {
            return;
        }
        let weight = if rules.first_deform_ignores_weight && deform.is_empty() { 1.0 } else { self.weight };
        let current_weight = match (self.from_setup, self.is_additive) {
            (true, _) => 0.0,
            (false, true) => 1.0,
            (false, false) => 1.0 - weight,
        };
        if current_weight == 0.0 {
            deform.clear();
        }
        for offset in deform.iter_mut() {
            *offset *= current_weight;
        }
        let Some(progress) = progress else { return };
        deform.resize(length, 0.0);
        let surrounding_keys = keys.0.iter().skip(keys.count_until(self.time).saturating_sub(1));
        for (StepKey { value: key, .. }, key_weight) in surrounding_keys.zip([1.0 - progress, progress]) {
            for (offset, key_offset) in deform[key.start..].iter_mut().zip(&key.offsets) {
                *offset += key_offset * (key_weight * weight);
            }
        }
    }
}

/// `magnitude` with the sign of `sign`, or 0 if `sign` is 0.
fn with_sign_of(magnitude: f32, sign: f32) -> f32 {
    if sign == 0.0 { 0.0 } else { magnitude.copysign(sign) }
}
