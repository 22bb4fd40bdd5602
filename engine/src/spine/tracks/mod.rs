//! Which animations play, fade and wait.

mod entry;
mod fading;
mod orders;

use std::collections::VecDeque;

pub use entry::{TrackEvent, TrackEventKind};
pub use orders::Play;

pub(super) use entry::Notice;

use super::data::SkeletonData;
use super::version::Fading;
use entry::{Entry, What};

/// Animations that are replaced faster than they fade pile up, to this many on a track.
const LONGEST_CHAIN: usize = 32;

#[derive(Clone, Default)]
pub(super) struct Tracks {
    /// By rising number.
    tracks: Vec<Track>,
    /// What has happened and not been told yet.
    pub(super) notices: Vec<Notice>,
    default_mix_ms: f64,
    /// From one animation to another.
    mixes_ms: Vec<([usize; 2], f64)>,
    /// Whether each timeline's claim on its property is up to date.
    has_claims: bool,
    /// Whether they have been applied since their clocks moved or the skeleton was changed. Applying them again would
    /// not be harmless: an additive track may build on the last pose.
    pub(super) are_applied: bool,
    /// The slots whose attachments have been keyed in this frame, and whether by a current entry.
    keyed_slots: Vec<Option<bool>>,
}

#[derive(Clone)]
struct Track {
    number: usize,
    /// Those that are fading out, oldest first, and last the current one.
    chain: Vec<Entry>,
    queue: VecDeque<Entry>,
}

impl Tracks {
    pub(super) fn advance(&mut self, data: &SkeletonData, elapsed_ms: f64) {
        let (fading, told) = (data.rules.fading, self.notices.len());
        for track in &mut self.tracks {
            track.drop_faded(&mut self.notices);
            track.advance(elapsed_ms, fading, &mut self.notices);
        }
        self.tracks.retain(|track| {
            let is_over = track.queue.is_empty() && matches!(&*track.chain, [only] if only.is_over(data));
            self.notices.extend(track.chain.last().filter(|_| is_over).map(|entry| entry.notice(What::End)));
            !is_over
        });
        // Each entry that comes or goes gives notice.
        self.has_claims &= self.notices.len() == told;
        self.are_applied &= self.has_claims && elapsed_ms == 0.0;
    }

    fn track(&self, number: usize) -> Option<&Track> {
        self.tracks.iter().find(|track| track.number == number)
    }

    fn track_mut(&mut self, number: usize) -> &mut Track {
        let place = self.tracks.partition_point(|track| track.number < number);
        if self.track(number).is_none() {
            self.tracks.insert(place, Track { number, chain: Vec::new(), queue: VecDeque::new() });
        }
        &mut self.tracks[place]
    }
}

impl Track {
    fn drop_faded(&mut self, notices: &mut Vec<Notice>) {
        let (before, are_all_done) = (self.chain.len(), self.chain.iter().skip(1).all(|entry| entry.has_faded_in));
        for index in (1..before).rev() {
            let (old, new) = (&self.chain[index - 1], &self.chain[index]);
            if new.has_faded_in && (are_all_done || !old.has_weight || new.mix_ms == 0.0) {
                notices.push(self.chain.remove(index - 1).notice(What::End));
            }
        }
    }

    fn advance(&mut self, elapsed_ms: f64, fading: Fading, notices: &mut Vec<Notice>) {
        let due = self.chain.last().zip(self.queue.front()).and_then(|(current, next)| {
            let excess_ms = current.clock_ms - next.delay_ms;
            (excess_ms >= 0.0).then(|| if current.speed > 0.0 { excess_ms / current.speed } else { 0.0 })
        });
        for index in 0..self.chain.len() {
            // One that only lingers, for what it holds, stands still.
            let lingers = self.chain.get(index + 1).is_some_and(|next| next.has_faded_in);
            self.chain[index].advance(elapsed_ms, !lingers);
        }
        if let Some(excess_ms) = due.filter(|_| elapsed_ms > 0.0)
            && let Some(mut next) = self.queue.pop_front()
        {
            next.clock_ms += excess_ms * next.speed;
            next.advance(if fading == Fading::Overlay { 0.0 } else { elapsed_ms }, true);
            self.start(next, fading, notices);
        }
    }

    fn start(&mut self, entry: Entry, fading: Fading, notices: &mut Vec<Notice>) {
        let progress = self.chain.len().checked_sub(1).map_or(1.0, |last| self.progress_of(last));
        if let Some(old) = self.chain.last_mut() {
            old.start_fading_out(progress);
            if !std::mem::replace(&mut old.was_interrupted, true) {
                notices.push(old.notice(What::Interrupt));
            }
        }
        let doomed = match (fading, self.chain.len()) {
            (Fading::Overlay, count) if entry.mix_ms == 0.0 => 0..count,
            (Fading::Overlay, 2) if progress < 0.5 => 1..2,
            (Fading::Overlay, 2) | (_, LONGEST_CHAIN) => 0..1,
            _ => 0..0,
        };
        notices.extend(self.chain.drain(doomed).map(|old| old.notice(What::End)));
        notices.push(entry.notice(What::Start));
        self.chain.push(entry);
    }

    /// How far an entry of the chain has faded in.
    fn progress_of(&self, index: usize) -> f32 {
        let Entry { fade_ms, mix_ms, .. } = self.chain[index];
        if index == 0 || mix_ms == 0.0 { 1.0 } else { (fade_ms / mix_ms).min(1.0) as f32 }
    }
}
