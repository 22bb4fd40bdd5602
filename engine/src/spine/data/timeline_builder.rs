//! Building an animation's timelines from the keyframes that the JSON or binary reader found.

use rustc_hash::FxHashSet;

use super::builder::malformed;
use super::timeline::PhysicsReset;
use super::{
    AnimationData, Builder, ConstraintSettings, Curve, DeformKey, EventData, Keyframe, ScalarProperty, SlotFolder,
    StepKey, StepKeys, Timeline, Vertices,
};
use crate::base::Result;
use crate::spine::bone::{Channel, wrap_degrees};

pub(in crate::spine) struct TimelineBuilder<'a> {
    pub(in crate::spine) builder: &'a mut Builder,
    animation: AnimationData,
}

/// One slot's move in a draw order key.
pub(in crate::spine) struct DrawOrderOffset {
    /// The slot's index in the folder or, with no folder, in the setup draw order.
    pub(in crate::spine) setup_index: usize,
    /// How many positions the slot moves towards the front.
    pub(in crate::spine) offset: i32,
}

/// For each mix of a constraint, the channel of a keyframe that holds it. Before 4.0, x and y share one channel.
pub(in crate::spine) struct MixChannels(pub(in crate::spine) &'static [usize]);

impl MixChannels {
    /// The mix and the softness.
    pub(in crate::spine) const IK: Self = Self(&[0, 1]);

    pub(in crate::spine) fn of_transform(has_separate_axes: bool) -> Self {
        Self(if has_separate_axes { &[0, 1, 2, 3, 4, 5] } else { &[0, 1, 1, 2, 2, 3] })
    }

    pub(in crate::spine) fn of_path(has_separate_axes: bool) -> Self {
        Self(&Self::of_transform(has_separate_axes).0[..3])
    }

    pub(in crate::spine) fn channel_count(&self) -> usize {
        self.0.last().map_or(0, |last| last + 1)
    }
}

impl<'a> TimelineBuilder<'a> {
    pub(in crate::spine) fn new(builder: &'a mut Builder, name: &str) -> Self {
        Self { builder, animation: AnimationData { name: name.to_owned(), ..AnimationData::default() } }
    }

    pub(in crate::spine) fn finish(mut self) {
        self.animation.timelines.shrink_to_fit();
        self.builder.data.animations.push(self.animation);
    }

    pub(in crate::spine) fn add(&mut self, timeline: Timeline) {
        self.animation.properties.insert(timeline.property());
        self.animation.timelines.push(timeline);
    }

    /// Checks the keys' order, and extends the animation's duration to cover them.
    pub(in crate::spine) fn step_keys<T>(&mut self, keys: Vec<StepKey<T>>) -> Result<StepKeys<T>> {
        self.register_times(keys.iter().map(|key| key.time))?;
        Ok(StepKeys(keys))
    }

    /// `channels` says which channel of the bone each value of a keyframe is for.
    pub(in crate::spine) fn add_bone(&mut self, bone: usize, channels: &[Channel], keys: &[Keyframe]) -> Result<()> {
        for (key_channel, &channel) in channels.iter().enumerate() {
            self.add_scalar(ScalarProperty::Bone { bone: bone as u32, channel }, keys, key_channel)?;
        }
        Ok(())
    }

    /// `channels` says which index of `SlotData::colors` each value of a keyframe is for.
    pub(in crate::spine) fn add_colors(&mut self, slot: usize, channels: &[u8], keys: &[Keyframe]) -> Result<()> {
        for (key_channel, &channel) in channels.iter().enumerate() {
            self.add_scalar(ScalarProperty::SlotColor { slot: slot as u32, channel }, keys, key_channel)?;
        }
        Ok(())
    }

    pub(in crate::spine) fn add_mixes(
        &mut self,
        constraint: usize,
        channels: &MixChannels,
        keys: &[Keyframe],
    ) -> Result<()> {
        for (&key_channel, value_index) in channels.0.iter().zip(0..) {
            let property = ScalarProperty::Constraint { constraint: constraint as u32, value_index };
            self.add_scalar(property, keys, key_channel)?;
        }
        Ok(())
    }

    /// Keys one value of a constraint. With no `constraint` the timeline is global, and keys every physics constraint
    /// that has the global flag for that value.
    pub(in crate::spine) fn add_constraint_value(
        &mut self,
        constraint: Option<usize>,
        value_index: usize,
        keys: &[Keyframe],
    ) -> Result<()> {
        self.register_times(keys.iter().map(|key| key.time))?;
        let all = &self.builder.data.constraints;
        let is_global = |&index: &usize| match &all[index].settings {
            ConstraintSettings::Physics(physics) => physics.is_global[value_index],
            _ => false,
        };
        let constraints = match constraint {
            Some(index) => vec![index],
            None => (0..all.len()).filter(is_global).collect(),
        };
        for index in constraints {
            let property = ScalarProperty::Constraint { constraint: index as u32, value_index: value_index as u8 };
            self.add_scalar(property, keys, 0)?;
        }
        Ok(())
    }

    /// `keyframes` gives the time and the interpolation of each of `deform_keys`. Each keyframe must have one value,
    /// which is ignored.
    pub(in crate::spine) fn add_deform(
        &mut self,
        attachment: usize,
        keyframes: &[Keyframe],
        deform_keys: Vec<DeformKey>,
    ) -> Result<()> {
        let length = self.builder.data.attachments[attachment].content.vertices().map_or(0, Vertices::deform_len);
        if deform_keys.iter().any(|key| key.start + key.offsets.len() > length) {
            return Err(malformed(format!("a deform key goes past its attachment's {length} numbers")));
        }
        let keys = self.step_keys_at(keyframes, deform_keys)?;
        self.add(Timeline::Deform { attachment, keys, progress: Curve::new(keyframes, 0, |_, _| [0.0, 1.0]) });
        Ok(())
    }

    /// As `step_keys`, for one value at the time of each keyframe.
    pub(in crate::spine) fn step_keys_at<T>(&mut self, keyframes: &[Keyframe], values: Vec<T>) -> Result<StepKeys<T>> {
        self.step_keys(keyframes.iter().zip(values).map(|(key, value)| StepKey { time: key.time, value }).collect())
    }

    /// Each key lists only the slots that move. `folder` limits the timeline to those slots.
    pub(in crate::spine) fn add_draw_order(
        &mut self,
        folder: Option<Vec<usize>>,
        keys: Vec<StepKey<Vec<DrawOrderOffset>>>,
    ) -> Result<()> {
        if keys.is_empty() {
            return Ok(());
        }
        let slots = folder.clone().unwrap_or_else(|| (0..self.builder.data.slots.len()).collect());
        self.builder.charge_bytes(keys.len().saturating_mul(size_of_val(&*slots)))?;
        if folder.is_some() && slots.iter().collect::<FxHashSet<_>>().len() < slots.len() {
            return Err(malformed("a draw order folder lists a slot twice"));
        }
        let keys = keys.iter().map(|key| Some(StepKey { time: key.time, value: reordered(&slots, &key.value)? }));
        let keys =
            keys.collect::<Option<_>>().ok_or_else(|| malformed("a draw order key moves a slot to no free place"))?;
        let keys = self.step_keys(keys)?;
        let folder = folder.map(|slots| Box::new(SlotFolder { members: slots.iter().copied().collect(), slots }));
        self.add(Timeline::DrawOrder { folder, keys });
        Ok(())
    }

    /// A copy of an event's setup values, for an event key to override.
    pub(in crate::spine) fn clone_event(&mut self, index: usize) -> Result<EventData> {
        let event = self.builder.data.events[index].clone();
        self.builder
            .charge_bytes(event.name.len() + event.string.len() + event.audio.as_ref().map_or(0, String::len))?;
        Ok(event)
    }

    pub(in crate::spine) fn set_events(&mut self, keys: Vec<StepKey<EventData>>) -> Result<()> {
        self.animation.events = self.step_keys(keys)?;
        Ok(())
    }

    /// With no `constraint`, the keys reset all physics constraints.
    pub(in crate::spine) fn add_physics_resets(&mut self, constraint: Option<usize>, times: Vec<f32>) -> Result<()> {
        self.animation.physics_resets.extend(times.iter().map(|&time| PhysicsReset { time, constraint }));
        self.register_times(times.into_iter())
    }

    fn add_scalar(&mut self, property: ScalarProperty, keys: &[Keyframe], key_channel: usize) -> Result<()> {
        self.register_times(keys.iter().map(|key| key.time))?;
        let data = &self.builder.data;
        let is_rotation = matches!(property, ScalarProperty::Bone { channel: Channel::Rotation, .. });
        let takes_shortest_path = is_rotation && data.rules.rotation_keys_take_shortest_path;
        let mut curve = Curve::new(keys, key_channel, |from, to| {
            if takes_shortest_path { [from, from + wrap_degrees(to - from)] } else { [from, to] }
        });
        let setup = match property {
            ScalarProperty::Bone { bone, channel } => {
                // A file's bone keys are relative to the setup pose: scales multiply it, and the others add to it.
                let setup = data.bones[bone as usize].setup[channel];
                curve = if channel.is_scale() { curve.scaled(setup, 0.0) } else { curve.scaled(1.0, setup) };
                setup
            }
            ScalarProperty::SlotColor { slot, channel } => data.slots[slot as usize].colors[usize::from(channel)],
            ScalarProperty::Constraint { constraint, value_index } => {
                data.constraints[constraint as usize].setup.values[usize::from(value_index)]
            }
        };
        self.builder.charge_bytes(curve.heap_bytes())?;
        if !keys.is_empty() {
            self.add(Timeline::Scalar { property, setup, curve });
        }
        Ok(())
    }

    /// Extends the animation's duration to cover `times`, and fails unless they are sorted.
    fn register_times(&mut self, times: impl Iterator<Item = f32> + Clone) -> Result<()> {
        self.animation.duration = times.clone().fold(self.animation.duration, f32::max);
        if times.is_sorted() { Ok(()) } else { Err(malformed("the keys of a timeline are not in order of time")) }
    }
}

/// Moves some of `slots` by their offsets. The others fill the free positions in their setup order. `None` if a slot
/// moves twice, out of range, or to a position that is taken.
fn reordered(slots: &[usize], offsets: &[DrawOrderOffset]) -> Option<Vec<usize>> {
    let mut order = vec![None; slots.len()];
    let mut unmoved: Vec<_> = slots.iter().copied().map(Some).collect();
    for &DrawOrderOffset { setup_index, offset } in offsets {
        let destination = order.get_mut(setup_index.checked_add_signed(offset as isize)?)?;
        if destination.is_some() {
            return None;
        }
        *destination = Some(unmoved.get_mut(setup_index)?.take()?);
    }
    let mut unmoved = unmoved.into_iter().flatten();
    Some(order.into_iter().filter_map(|slot| slot.or_else(|| unmoved.next())).collect())
}
