//! Applying one timeline to a pose.

use super::bone::{Channel, lerp, wrap};
use super::data::{Displacements, Keyed, Points, SkeletonData, Steps, Subject};
use super::outfit::Outfit;
use super::pose::Pose;

pub(super) struct Stage<'a> {
    pub(super) data: &'a SkeletonData,
    pub(super) outfit: &'a Outfit,
    pub(super) pose: &'a mut Pose,
}

/// How a timeline is applied: the value goes `weight` of the way from a base to what the timeline asks for.
#[derive(Clone, Copy)]
pub(super) struct Keying {
    pub(super) time: f32,
    pub(super) weight: f32,
    pub(super) role: Role,
    /// Whether the base is the setup value, and not the present one.
    pub(super) from_setup: bool,
    /// Whether before its first key it asks for the setup value, and not for nothing.
    pub(super) restores: bool,
    pub(super) is_additive: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Current,
    Outgoing,
    /// Under `Fading::Overlay`.
    Overlay,
    Slider,
}

/// What one playing of a timeline remembers.
#[derive(Clone, Copy, Default)]
pub(super) struct Memo {
    /// For `Curve::sample`.
    passed: u32,
    /// The last angle from the base to what was asked. It is kept continuous, so that a fade never swaps sides.
    pub(super) turn: f32,
}

impl Stage<'_> {
    /// The usual case, where an animation has a number to itself. `false` if this is not a number, or has no key yet.
    #[inline]
    pub(super) fn assign(&mut self, timeline: &Keyed, time: f32, memo: &mut Memo) -> bool {
        let Keyed::Number { subject, curve, .. } = timeline else { return false };
        curve.sample(time, &mut memo.passed).inspect(|&asked| self.change(*subject, |_| asked)).is_some()
    }

    pub(super) fn apply(&mut self, timeline: &Keyed, keying: &Keying, memo: &mut Memo) {
        let (data, outfit) = (self.data, self.outfit);
        match *timeline {
            Keyed::Number { subject, setup, ref curve } => {
                let asked = curve.sample(keying.time, &mut memo.passed);
                self.change(subject, |present| keying.blend(subject, [setup, present], asked, memo));
            }
            Keyed::Attachment { slot, ref keys } => {
                keying.choose(keys, &data.slots[slot].key).inspect(|&&key| self.pose.set_key(slot, key, data, outfit));
            }
            Keyed::Inherit { bone, ref keys } => {
                keying
                    .choose(keys, &data.bones[bone].setup.inherit)
                    .inspect(|&&mode| self.pose.bones[bone].inherit = mode);
            }
            Keyed::Flip { bone, axis, ref keys } => {
                keying
                    .choose(keys, &data.bones[bone].setup.flips[axis])
                    .inspect(|&&flip| self.pose.bones[bone].flips[axis] = flip);
            }
            Keyed::IkFlags { constraint, ref keys } => {
                keying
                    .choose(keys, &data.constraints[constraint].setup.ik)
                    .inspect(|&&flags| self.pose.dials[constraint].ik = flags);
            }
            Keyed::DrawOrder { ref folder, ref keys } => {
                keying.choose(keys, &Vec::new()).inspect(|slots| self.reorder(folder.as_deref(), slots));
            }
            Keyed::Deform { attachment, ref keys, ref progress } => {
                let length = data.attachments[attachment].body.points().map_or(0, Points::deform_len);
                for &slot in &data.attachments[attachment].led_slots {
                    if self.leader_in(slot) == Some(attachment) {
                        let keyed = progress.sample(keying.time, &mut memo.passed).map(|progress| (keys, progress));
                        keying.deform(
                            &mut self.pose.slots[slot].deform,
                            length,
                            keyed,
                            data.rules.first_deform_is_whole,
                        );
                    }
                }
            }
            Keyed::Sequence { attachment, ref keys } => {
                let key = keys.key_at(keying.time).filter(|_| keying.role != Role::Outgoing);
                for &slot in
                    data.attachments[attachment].led_slots.iter().filter(|_| key.is_some() || keying.goes_to_setup())
                {
                    let shown = self.pose.slots[slot].attachment.map(|index| &data.attachments[index as usize]);
                    if let Some(look) =
                        shown.filter(|shown| shown.leader == attachment).and_then(|shown| shown.body.look())
                    {
                        self.pose.slots[slot].frame =
                            key.map(|(time, key)| key.frame_after(keying.time - time, look.frames.len()) as u32);
                    }
                }
            }
        }
    }

    fn leader_in(&self, slot: usize) -> Option<usize> {
        self.pose.slots[slot].attachment.map(|index| self.data.attachments[index as usize].leader)
    }

    #[inline(always)]
    fn change(&mut self, subject: Subject, change: impl FnOnce(f32) -> f32) {
        let (value, is_active) = match subject {
            Subject::Bone(bone, channel) => {
                (&mut self.pose.bones[bone as usize][channel], self.outfit.active_bones[bone as usize])
            }
            Subject::Color(slot, place) => (
                &mut self.pose.slots[slot as usize].colors[usize::from(place)],
                self.outfit.shows_slot(self.data, slot as usize),
            ),
            Subject::Dial(index, dial) => (
                &mut self.pose.dials[index as usize].values[usize::from(dial)],
                self.outfit.active_constraints[index as usize],
            ),
        };
        if is_active {
            *value = change(*value);
        }
    }

    /// No `slots` stands for the setup order.
    fn reorder(&mut self, folder: Option<&[usize]>, slots: &[usize]) {
        let places = self.pose.order.iter_mut().filter(|slot| folder.is_none_or(|folder| folder.contains(slot)));
        for (place, index) in places.zip(0..) {
            *place = slots.get(index).or(folder.and_then(|folder| folder.get(index))).copied().unwrap_or(index);
        }
    }
}

impl Keying {
    /// For what does not blend, when it has no key to go by.
    fn goes_to_setup(&self) -> bool {
        if self.role == Role::Outgoing { self.from_setup } else { self.restores }
    }

    fn choose<'a, T>(&self, keys: &'a Steps<T>, setup: &'a T) -> Option<&'a T> {
        let key = keys.key_at(self.time).filter(|_| self.role != Role::Outgoing);
        key.map(|key| &key.1).or(self.goes_to_setup().then_some(setup))
    }

    fn blend(&self, subject: Subject, [setup, present]: [f32; 2], asked: Option<f32>, memo: &mut Memo) -> f32 {
        let (base, channel) = (
            if self.from_setup { setup } else { present },
            if let Subject::Bone(_, channel) = subject { Some(channel) } else { None },
        );
        if self.is_additive && channel.is_some() {
            return base + self.weight * (asked.unwrap_or(setup) - setup);
        }
        let Some(wanted) = asked.or(self.restores.then_some(setup)) else { return present };
        match (channel, self.role) {
            (Some(Channel::Rotation), Role::Overlay) => base + self.weight * wrap(wanted - base),
            _ if self.weight == 1.0 => wanted,
            (Some(Channel::Rotation), Role::Current | Role::Outgoing) => {
                memo.turn = if wanted == base { 0.0 } else { memo.turn + wrap(wanted - base - memo.turn) };
                base + self.weight * memo.turn
            }
            // A scale does not pass through 0 on its way.
            (Some(Channel::ScaleX | Channel::ScaleY), Role::Current | Role::Slider) if asked.is_some() => {
                lerp(signed_as(base, wanted), wanted, self.weight)
            }
            (Some(Channel::ScaleX | Channel::ScaleY), Role::Outgoing) if asked.is_some() => {
                lerp(base, signed_as(wanted, base), self.weight)
            }
            _ => lerp(base, wanted, self.weight),
        }
    }

    fn deform(
        &self,
        deform: &mut Vec<f32>,
        length: usize,
        keyed: Option<(&Steps<Displacements>, f32)>,
        first_is_whole: bool,
    ) {
        let weight = if first_is_whole && deform.is_empty() { 1.0 } else { self.weight };
        let kept = match (self.from_setup, self.is_additive) {
            _ if keyed.is_none() && !self.restores => return,
            (true, _) => 0.0,
            (false, true) => 1.0,
            (false, false) => 1.0 - weight,
        };
        if kept == 0.0 {
            deform.clear();
        }
        deform.iter_mut().for_each(|shift| *shift *= kept);
        let Some((keys, progress)) = keyed else { return };
        deform.resize(length, 0.0);
        for ((_, key), share) in
            keys.0.iter().skip(keys.passed(self.time).saturating_sub(1)).zip([1.0 - progress, progress])
        {
            deform[key.offset..]
                .iter_mut()
                .zip(&key.values)
                .for_each(|(shift, value)| *shift += value * (share * weight));
        }
    }
}

fn signed_as(size: f32, sign: f32) -> f32 {
    if sign == 0.0 { 0.0 } else { size.copysign(sign) }
}
