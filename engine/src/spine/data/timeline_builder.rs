//! Turning the keys that a reader found into an animation.

use super::builder::malformed;
use super::{Action, AnimationData, Builder, Curve, Displacements, EventData, Key, Keyed, Points, Steps, Subject};
use crate::base::Result;
use crate::spine::bone::{Channel, wrap};

pub(in crate::spine) struct TimelineBuilder<'a> {
    pub(in crate::spine) builder: &'a mut Builder,
    animation: AnimationData,
}

/// For each mix of a constraint, the channel of a key that holds it. Before 4.0, x and y share one.
pub(in crate::spine) struct Mixes(pub(in crate::spine) &'static [usize]);

impl Mixes {
    pub(in crate::spine) fn of_transform(axes_are_apart: bool) -> Self {
        Self(if axes_are_apart { &[0, 1, 2, 3, 4, 5] } else { &[0, 1, 1, 2, 2, 3] })
    }

    pub(in crate::spine) fn of_path(axes_are_apart: bool) -> Self {
        Self(&Self::of_transform(axes_are_apart).0[..3])
    }

    pub(in crate::spine) fn channels(&self) -> usize {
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

    pub(in crate::spine) fn add(&mut self, timeline: Keyed) {
        self.animation.properties.insert(timeline.property());
        self.animation.timelines.push(timeline);
    }

    pub(in crate::spine) fn steps<T>(&mut self, keys: Vec<(f32, T)>) -> Result<Steps<T>> {
        self.note_times(keys.iter().map(|key| key.0)).map(|()| Steps(keys))
    }

    pub(in crate::spine) fn add_bone(&mut self, bone: usize, channels: &[Channel], keys: &[Key]) -> Result<()> {
        channels
            .iter()
            .enumerate()
            .try_for_each(|(at, &channel)| self.add_number(Subject::Bone(bone as u32, channel), keys, at))
    }

    pub(in crate::spine) fn add_colors(&mut self, slot: usize, places: &[u8], keys: &[Key]) -> Result<()> {
        places
            .iter()
            .enumerate()
            .try_for_each(|(at, &place)| self.add_number(Subject::Color(slot as u32, place), keys, at))
    }

    pub(in crate::spine) fn add_mixes(
        &mut self,
        constraint: usize,
        Mixes(channels): &Mixes,
        keys: &[Key],
    ) -> Result<()> {
        channels
            .iter()
            .zip(0..)
            .try_for_each(|(&at, dial)| self.add_number(Subject::Dial(constraint as u32, dial), keys, at))
    }

    /// With no constraint, for all the physics constraints that take that dial globally.
    pub(in crate::spine) fn add_dial(&mut self, constraint: Option<usize>, dial: usize, keys: &[Key]) -> Result<()> {
        self.note_times(keys.iter().map(|key| key.time))?;
        let is_global = |action: &Action| matches!(action, Action::Physics(physics) if physics.is_global[dial]);
        let all = self.builder.data.constraints.iter().enumerate().filter(|(_, it)| is_global(&it.action));
        let constraints = constraint.map_or_else(|| all.map(|(index, _)| index).collect(), |index| vec![index]);
        constraints.into_iter().try_for_each(|index| self.add_number(Subject::Dial(index as u32, dial as u8), keys, 0))
    }

    /// Each of `spans` has one value, which does not matter.
    pub(in crate::spine) fn add_deform(
        &mut self,
        attachment: usize,
        spans: &[Key],
        shifts: Vec<Displacements>,
    ) -> Result<()> {
        let length = self.builder.data.attachments[attachment].body.points().map_or(0, Points::deform_len);
        if shifts.iter().any(|shifts| shifts.offset + shifts.values.len() > length) {
            return Err(malformed(format!("a deform key goes past its attachment's {length} numbers")));
        }
        let keys = self.steps(spans.iter().map(|key| key.time).zip(shifts).collect())?;
        self.add(Keyed::Deform { attachment, keys, progress: Curve::new(spans, 0, |_, _| [0.0, 1.0]) });
        Ok(())
    }

    /// A key lists the slots that move, each as its place in the folder or among all slots, and by how much.
    pub(in crate::spine) fn add_draw_order(
        &mut self,
        folder: Option<Vec<usize>>,
        keys: Vec<(f32, Vec<(usize, i32)>)>,
    ) -> Result<()> {
        if keys.is_empty() {
            return Ok(());
        }
        let slots = folder.clone().unwrap_or_else(|| (0..self.builder.data.slots.len()).collect());
        self.builder.spend(keys.len().saturating_mul(size_of_val(&*slots)))?;
        let arrange = |(time, moves): (f32, Vec<(usize, i32)>)| {
            let (mut order, mut unmoved) =
                (vec![None; slots.len()], slots.iter().copied().map(Some).collect::<Vec<_>>());
            for (from, offset) in moves {
                let place = order.get_mut(from.checked_add_signed(offset as isize)?).filter(|place| place.is_none())?;
                *place = Some(unmoved.get_mut(from)?.take()?);
            }
            let mut unmoved = unmoved.into_iter().flatten();
            Some((time, order.into_iter().filter_map(|slot| slot.or_else(|| unmoved.next())).collect()))
        };
        let keys = keys.into_iter().map(arrange).collect::<Option<_>>();
        let keys = self.steps(keys.ok_or_else(|| malformed("a draw order key moves a slot to no free place"))?)?;
        self.add(Keyed::DrawOrder { folder: folder.map(Vec::into_boxed_slice), keys });
        Ok(())
    }

    /// A copy of an event, for a key to change.
    pub(in crate::spine) fn event(&mut self, index: usize) -> Result<EventData> {
        let event = self.builder.data.events[index].clone();
        self.builder
            .spend(event.name.len() + event.string.len() + event.audio.as_ref().map_or(0, String::len))
            .map(|()| event)
    }

    pub(in crate::spine) fn set_events(&mut self, keys: Vec<(f32, EventData)>) -> Result<()> {
        self.steps(keys).map(|keys| self.animation.events = keys)
    }

    pub(in crate::spine) fn add_resets(&mut self, constraint: Option<usize>, times: Vec<f32>) -> Result<()> {
        self.animation.resets.extend(times.iter().map(|&time| (time, constraint)));
        self.note_times(times.into_iter())
    }

    fn add_number(&mut self, subject: Subject, keys: &[Key], channel: usize) -> Result<()> {
        self.note_times(keys.iter().map(|key| key.time))?;
        let data = &self.builder.data;
        let is_short =
            data.rules.rotation_keys_go_the_short_way && matches!(subject, Subject::Bone(_, Channel::Rotation));
        let curve = Curve::new(keys, channel, |from, to| [from, if is_short { from + wrap(to - from) } else { to }]);
        let (setup, curve) = match subject {
            Subject::Bone(bone, channel) => {
                let setup = data.bones[bone as usize].setup[channel];
                (setup, if channel.is_scale() { curve.scaled(setup, 0.0) } else { curve.scaled(1.0, setup) })
            }
            Subject::Color(slot, place) => (data.slots[slot as usize].colors[usize::from(place)], curve),
            Subject::Dial(constraint, dial) => {
                (data.constraints[constraint as usize].setup.values[usize::from(dial)], curve)
            }
        };
        self.builder.spend(curve.bytes())?;
        if !keys.is_empty() {
            self.add(Keyed::Number { subject, setup, curve });
        }
        Ok(())
    }

    fn note_times(&mut self, times: impl Iterator<Item = f32> + Clone) -> Result<()> {
        self.animation.duration = times.clone().fold(self.animation.duration, f32::max);
        if times.is_sorted() { Ok(()) } else { Err(malformed("the keys of a timeline are not in order of time")) }
    }
}
