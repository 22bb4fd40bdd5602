//! Animation tracks: which animations are playing, mixing out and queued.

mod entry;
mod mixing;
mod play;

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

pub use entry::{TrackEvent, TrackEventKind};
pub use play::Play;

pub(super) use entry::EventRecord;

use super::data::SkeletonContent;
use super::version::MixMode;
use entry::{RecordKind, TrackEntry};
use mixing::SlotKeyedBy;

/// The most entries on a track at once. They pile up when animations are replaced faster than they mix out.
const MAX_CHAIN_LENGTH: usize = 32;

#[derive(Clone, Default)]
pub(super) struct Tracks {
    /// Sorted by number.
    tracks: Vec<Track>,
    /// The events since the last pose.
    pub(super) events: Vec<EventRecord>,
    default_mix_ms: f64,
    mix_durations_ms: FxHashMap<AnimationPair, f64>,
    /// Whether every entry's `timeline_mixes` are up to date.
    are_mixes_current: bool,
    /// Whether the tracks have been applied since their clocks moved or the skeleton was edited. Applying them twice is
    /// not harmless, because an additive track may build on the last pose.
    pub(super) are_applied: bool,
    /// Indexed by slot. Empty unless an entry is mixing out and `Rules::outgoing_attachment_keys_apply`.
    keyed_slots: Vec<SlotKeyedBy>,
}

/// The two ends of a mix, as indices of animations.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct AnimationPair {
    from: usize,
    to: usize,
}

#[derive(Clone)]
struct Track {
    number: usize,
    /// The entries that are mixing out, oldest first, followed by the current entry.
    chain: Vec<TrackEntry>,
    queue: VecDeque<TrackEntry>,
}

impl Tracks {
    pub(super) fn advance(&mut self, data: &SkeletonContent, elapsed_ms: f64) {
        let mix_mode = data.rules.mix_mode;
        let event_count = self.events.len();
        for track in &mut self.tracks {
            track.drop_mixed_out(&mut self.events);
            track.advance(elapsed_ms, mix_mode, &mut self.events);
        }
        self.tracks.retain(|track| match &*track.chain {
            [only] if track.queue.is_empty() && only.is_over(data) => {
                self.events.push(only.record(RecordKind::End));
                false
            }
            _ => true,
        });
        // Every entry that starts or ends adds an event, so no new event means that the chains are unchanged.
        self.are_mixes_current &= self.events.len() == event_count;
        self.are_applied &= self.are_mixes_current && elapsed_ms == 0.0;
    }

    /// Where the track with this number is, or else where it belongs.
    fn index_of(&self, number: usize) -> Result<usize, usize> {
        self.tracks.binary_search_by_key(&number, |track| track.number)
    }

    fn track(&self, number: usize) -> Option<&Track> {
        Some(&self.tracks[self.index_of(number).ok()?])
    }

    /// The track with this number, which is created if there is none.
    fn track_mut(&mut self, number: usize) -> &mut Track {
        let index = self.index_of(number).unwrap_or_else(|index| {
            self.tracks.insert(index, Track { number, chain: Vec::new(), queue: VecDeque::new() });
            index
        });
        &mut self.tracks[index]
    }
}

impl Track {
    /// Removes the outgoing entries whose mix is over. One that still holds a weight stays until every mix is over.
    fn drop_mixed_out(&mut self, events: &mut Vec<EventRecord>) {
        let are_all_done = self.chain.iter().skip(1).all(|entry| entry.is_mix_done);
        for index in (1..self.chain.len()).rev() {
            let old = &self.chain[index - 1];
            let new = &self.chain[index];
            if new.is_mix_done && (are_all_done || !old.has_weight || new.mix_ms == 0.0) {
                events.push(self.chain.remove(index - 1).record(RecordKind::End));
            }
        }
    }

    fn advance(&mut self, elapsed_ms: f64, mix_mode: MixMode, events: &mut Vec<EventRecord>) {
        let overdue_ms = self.queue_overdue_ms();
        for index in 0..self.chain.len() {
            // The clock stops for an entry that has mixed out and stays only for the timelines that it holds.
            let is_only_holding = self.chain.get(index + 1).is_some_and(|next| next.is_mix_done);
            self.chain[index].advance(elapsed_ms, !is_only_holding);
        }
        if elapsed_ms > 0.0
            && let Some(overdue_ms) = overdue_ms
            && let Some(mut next) = self.queue.pop_front()
        {
            next.move_clock(overdue_ms);
            next.advance(if mix_mode == MixMode::Overlay { 0.0 } else { elapsed_ms }, true);
            self.start(next, mix_mode, events);
        }
    }

    /// How long ago the first queued entry should have started. `None` if there is none, or it is not due yet.
    fn queue_overdue_ms(&self) -> Option<f64> {
        let next = self.queue.front()?;
        let current = self.chain.last()?;
        let excess_ms = current.clock_ms - next.delay_ms;
        let overdue_ms = if current.speed > 0.0 { excess_ms / current.speed } else { 0.0 };
        (excess_ms >= 0.0).then_some(overdue_ms)
    }

    /// Makes `entry` the current one.
    fn start(&mut self, entry: TrackEntry, mix_mode: MixMode, events: &mut Vec<EventRecord>) {
        let progress = self.chain.len().checked_sub(1).map_or(1.0, |last| self.mix_progress(last));
        if let Some(old) = self.chain.last_mut() {
            old.start_mixing_out(progress);
            if !old.was_interrupted {
                old.was_interrupted = true;
                events.push(old.record(RecordKind::Interrupt));
            }
        }
        // `Overlay` keeps one outgoing entry at most: whichever of the two had more weight.
        let dropped = match (mix_mode, self.chain.len()) {
            (MixMode::Overlay, count) if entry.mix_ms == 0.0 => 0..count,
            (MixMode::Overlay, 2) if progress < 0.5 => 1..2,
            (MixMode::Overlay, 2) | (_, MAX_CHAIN_LENGTH) => 0..1,
            _ => 0..0,
        };
        events.extend(self.chain.drain(dropped).map(|old| old.record(RecordKind::End)));
        events.push(entry.record(RecordKind::Start));
        self.chain.push(entry);
    }

    /// How far the entry at `index` in the chain has mixed in, from 0 to 1.
    fn mix_progress(&self, index: usize) -> f32 {
        let TrackEntry { mix_elapsed_ms, mix_ms, .. } = self.chain[index];
        if index == 0 || mix_ms == 0.0 { 1.0 } else { (mix_elapsed_ms / mix_ms).min(1.0) as f32 }
    }
}
