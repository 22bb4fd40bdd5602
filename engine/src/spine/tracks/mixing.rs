//! Mixing: the weight of each timeline, and whether it starts from the setup pose.
//!
//! Tracks are applied by ascending number, and each track from its oldest entry to its current one. The first timeline
//! that is applied for a property owns that property, and starts from its setup value. Later timelines start from the
//! result so far.

use rustc_hash::FxHashSet;

use super::entry::TrackEntry;
use super::{Track, Tracks};
use crate::spine::apply::{ApplyParams, MixRole, PoseWriter, TimelineState};
use crate::spine::constraints::PhysicsState;
use crate::spine::data::{AnimationData, SkeletonContent, Timeline};
use crate::spine::version::MixMode;

/// How one timeline of a track entry mixes with the other entries' timelines.
#[derive(Clone, Copy, Default)]
pub(super) struct TimelineMix {
    pub(super) state: TimelineState,
    /// Whether this is the first timeline to be applied for its property.
    owns_property: bool,
    /// Whether the timeline keeps its weight while its entry mixes out, so that the pose does not dip towards the setup
    /// pose.
    holds: bool,
    /// The index in the chain of the later entry whose mix ends the hold, or 0 if there is none.
    released_by: u8,
}

/// Which entries have keyed a slot's attachment in this frame.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SlotKeyedBy {
    NoEntry,
    /// The slot returns to its setup attachment once all tracks have been applied.
    OutgoingOnly,
    Current,
}

impl Tracks {
    /// Applies every track to the pose, and fires events. Does nothing if nothing has changed since the last call.
    pub(in crate::spine) fn apply(&mut self, writer: &mut PoseWriter<'_>, physics: &mut [PhysicsState]) {
        if self.are_applied && self.are_mixes_current {
            return;
        }
        self.are_applied = true;
        let data = writer.data;
        if !self.are_mixes_current {
            self.update_timeline_mixes(data);
            self.are_mixes_current = true;
        }
        let marks_slots =
            data.rules.outgoing_attachment_keys_apply && self.tracks.iter().any(|track| track.chain.len() > 1);
        self.keyed_slots.clear();
        self.keyed_slots.resize(if marks_slots { data.slots.len() } else { 0 }, SlotKeyedBy::NoEntry);
        for track in &mut self.tracks {
            for index in 0..track.chain.len() {
                if let Some(animation) = track.chain[index].data(data) {
                    if data.rules.mix_mode == MixMode::Overlay {
                        track.apply_overlay(index, animation, writer);
                    } else if index + 1 < track.chain.len() {
                        track.apply_outgoing(index, animation, writer, &mut self.keyed_slots);
                    } else {
                        track.apply_current(index, animation, writer, &mut self.keyed_slots);
                    }
                    if track.chain.get(index + 1).is_some_and(|next| next.mix_ms > 0.0) {
                        track.chain[index].fire_outgoing_events(animation, &mut self.events);
                    }
                }
                let entry = &mut track.chain[index];
                entry.was_applied = true;
                entry.is_mix_done = entry.mix_elapsed_ms > 0.0 && entry.mix_elapsed_ms >= entry.mix_ms;
                entry.has_weight &= entry.animation.is_some();
            }
            if let Some(entry) = track.chain.last_mut()
                && let Some(animation) = entry.data(data)
            {
                entry.fire_events(animation, &mut self.events, physics);
            }
        }
        for (slot, &keyed_by) in self.keyed_slots.iter().enumerate() {
            if keyed_by == SlotKeyedBy::OutgoingOnly {
                writer.pose.set_placeholder(slot, data.slots[slot].setup_placeholder, data, writer.skin_state);
            }
        }
    }

    /// Decides which timelines own their properties and which hold. This changes only when an entry starts or ends.
    fn update_timeline_mixes(&mut self, data: &SkeletonContent) {
        let mut owned_properties = FxHashSet::default();
        for Track { chain, .. } in &mut self.tracks {
            for index in 0..chain.len() {
                let (earlier, later) = chain.split_at_mut(index + 1);
                let entry = &mut earlier[index];
                let Some(animation) = entry.data(data) else { continue };
                for (timeline, mix) in animation.timelines.iter().zip(&mut entry.timeline_mixes) {
                    let property = timeline.property();
                    let keys_property = |entry: &TrackEntry| {
                        entry.data(data).is_some_and(|animation| animation.properties.contains(&property))
                    };
                    let can_hold =
                        later.first().is_some_and(keys_property) && timeline.is_interpolated() && !entry.is_additive;
                    mix.owns_property = owned_properties.insert(property);
                    mix.holds = match data.rules.mix_mode {
                        MixMode::Hold => can_hold && mix.owns_property,
                        MixMode::Balance => can_hold && !later[0].is_additive,
                        MixMode::Overlay | MixMode::Dip => false,
                    };
                    // The first later entry that does not key the property may end the hold.
                    mix.released_by = 0;
                    if let Some(offset) = later.iter().position(|entry| !keys_property(entry)) {
                        let is_released = match data.rules.mix_mode {
                            MixMode::Hold => entry.mix_ms > 0.0,
                            MixMode::Balance => later[offset].mix_ms > 0.0,
                            MixMode::Overlay | MixMode::Dip => false,
                        };
                        if is_released {
                            mix.released_by = (index + 1 + offset) as u8;
                        }
                    }
                }
            }
        }
    }
}

impl Track {
    /// Whether a timeline of the entry at `index` starts from the setup value. An additive timeline builds on the pose
    /// even if it owns its property, except under `MixMode::Balance`.
    #[inline]
    fn starts_from_setup(&self, index: usize, timeline: &Timeline, mix: &TimelineMix, mix_mode: MixMode) -> bool {
        let can_add =
            || timeline.is_interpolated() && (timeline.bone().is_some() || matches!(timeline, Timeline::Deform { .. }));
        let adds = self.chain[index].is_additive && can_add();
        mix.owns_property && (!adds || mix_mode == MixMode::Balance)
    }

    /// Applies the track's current entry, which is at `index` in the chain.
    fn apply_current(
        &mut self,
        index: usize,
        animation: &AnimationData,
        writer: &mut PoseWriter<'_>,
        keyed_slots: &mut [SlotKeyedBy],
    ) {
        let entry = &self.chain[index];
        let time = entry.time(animation);
        let weight = entry.alpha * self.mix_progress(index);
        let is_additive = entry.is_additive;
        let is_unmixed = weight == 1.0 && !is_additive;
        let mut mixes = std::mem::take(&mut self.chain[index].timeline_mixes);
        for (timeline, mix) in animation.timelines.iter().zip(&mut mixes) {
            if is_unmixed && writer.try_assign(timeline, time, &mut mix.state) {
                continue;
            }
            let from_setup = self.starts_from_setup(index, timeline, mix, writer.data.rules.mix_mode);
            let restores_setup = from_setup || self.number == 0;
            let params = ApplyParams { time, weight, role: MixRole::Current, from_setup, restores_setup, is_additive };
            writer.apply(timeline, &params, &mut mix.state);
            if let Timeline::Attachment { slot, keys } = timeline
                && let Some(keyed_by) = keyed_slots.get_mut(*slot)
                && (restores_setup || keys.count_until(time) > 0)
            {
                *keyed_by = SlotKeyedBy::Current;
            }
        }
        self.chain[index].timeline_mixes = mixes;
    }

    /// Applies the entry at `index`, which is mixing out under the entry after it.
    fn apply_outgoing(
        &mut self,
        index: usize,
        animation: &AnimationData,
        writer: &mut PoseWriter<'_>,
        keyed_slots: &mut [SlotKeyedBy],
    ) {
        let entry = &self.chain[index];
        let mix_mode = writer.data.rules.mix_mode;
        let is_balanced = mix_mode == MixMode::Balance;
        let next_progress = self.mix_progress(index + 1);
        let full_weight = entry.alpha * if is_balanced { self.mix_progress(index) } else { entry.interrupted_progress };
        // The part of this entry's result that survives when the next entry is applied over it.
        let surviving = 1.0 - next_progress * self.chain[index + 1].alpha;
        let held_weight =
            if is_balanced && surviving != 0.0 { full_weight * (1.0 - next_progress) / surviving } else { full_weight };
        let time = entry.time(animation);
        let is_additive = entry.is_additive;
        let mut has_weight = false;
        let mut mixes = std::mem::take(&mut self.chain[index].timeline_mixes);
        for (timeline, mix) in animation.timelines.iter().zip(&mut mixes) {
            let weight = match (mix.holds, mix.released_by) {
                (false, _) => full_weight * (1.0 - next_progress),
                (true, 0) => held_weight,
                (true, released_by) => held_weight * (1.0 - self.mix_progress(released_by.into())),
            };
            has_weight |= weight != 0.0;
            let mut role = MixRole::Outgoing;
            // Attachment keys apply for as long as the entry does, so that its deform timelines find their attachments.
            if let Timeline::Attachment { slot, .. } = timeline
                && let Some(keyed_by) = keyed_slots.get_mut(*slot)
            {
                role = MixRole::Current;
                if *keyed_by == SlotKeyedBy::NoEntry {
                    *keyed_by = SlotKeyedBy::OutgoingOnly;
                }
            }
            let from_setup = self.starts_from_setup(index, timeline, mix, mix_mode);
            let restores_setup = from_setup || self.number == 0;
            let params = ApplyParams { time, weight, role, from_setup, restores_setup, is_additive };
            writer.apply(timeline, &params, &mut mix.state);
        }
        self.chain[index].timeline_mixes = mixes;
        self.chain[index].has_weight = has_weight;
    }

    /// Applies the entry at `index` under `MixMode::Overlay`, where an outgoing entry keeps its full weight.
    fn apply_overlay(&mut self, index: usize, animation: &AnimationData, writer: &mut PoseWriter<'_>) {
        let is_current = index + 1 == self.chain.len();
        let progress = self.mix_progress(index);
        let entry = &mut self.chain[index];
        let before = entry.last_fired_time(animation);
        let now = entry.time(animation);
        let has_wrapped = now < before;
        let weight = if is_current { entry.alpha * progress } else { 1.0 };
        for (timeline, mix) in animation.timelines.iter().zip(&mut entry.timeline_mixes) {
            // Attachment and flip keys act like events: they apply only in the frame that passes them.
            let keys_until = |time: f32| match timeline {
                Timeline::Attachment { keys, .. } => Some(keys.count_until(time)),
                Timeline::Flip { keys, .. } => Some(keys.count_until(time)),
                _ => None,
            };
            let time = match keys_until(now) {
                None => now,
                Some(_) if !is_current => continue,
                // The loop wrapped past its last key, and has reached no key since.
                Some(0) if has_wrapped && keys_until(before) != keys_until(f32::MAX) => f32::MAX,
                count if has_wrapped || count != keys_until(before) => now,
                Some(_) => continue,
            };
            let params = ApplyParams {
                time,
                weight,
                role: MixRole::Overlay,
                from_setup: false,
                restores_setup: false,
                is_additive: false,
            };
            writer.apply(timeline, &params, &mut mix.state);
        }
    }
}
