//! Applying the tracks: which timeline starts from the setup pose, and with what weight.
//!
//! Tracks are applied by rising number, and each from its oldest entry to its current one. The first timeline that is met
//! for a property owns it, and starts from its setup value; later ones go on from there.

use rustc_hash::FxHashSet;

use super::entry::Entry;
use super::{Track, Tracks};
use crate::spine::constraints::Springs;
use crate::spine::data::{AnimationData, Keyed, SkeletonData};
use crate::spine::keying::{Keying, Memo, Role, Stage};
use crate::spine::version::Fading;

#[derive(Clone, Copy, Default)]
pub(super) struct Claim {
    pub(super) memo: Memo,
    owns: bool,
    /// Whether it keeps its weight while its entry fades out, so that the pose does not dip towards the setup pose.
    holds: bool,
    /// The place in the chain of the entry whose fade ends the hold, or 0.
    released_by: u8,
}

impl Tracks {
    pub(in crate::spine) fn apply(&mut self, stage: &mut Stage<'_>, springs: &mut [Springs]) {
        let data = stage.data;
        if std::mem::replace(&mut self.are_applied, true) && self.has_claims {
            return;
        }
        if !std::mem::replace(&mut self.has_claims, true) {
            self.settle_claims(data);
        }
        let is_fading = data.rules.outgoing_attachments_act && self.tracks.iter().any(|track| track.chain.len() > 1);
        self.keyed_slots.clear();
        self.keyed_slots.resize(if is_fading { data.slots.len() } else { 0 }, None);
        for track in &mut self.tracks {
            for index in 0..track.chain.len() {
                if let Some(animation) = track.chain[index].data(data) {
                    match data.rules.fading {
                        Fading::Overlay => track.overlay(index, animation, stage),
                        _ if index + 1 < track.chain.len() => {
                            track.fade_out(index, animation, stage, &mut self.keyed_slots)
                        }
                        _ => track.fade_in(index, animation, stage, &mut self.keyed_slots),
                    }
                    if track.chain.get(index + 1).is_some_and(|next| next.mix_ms > 0.0) {
                        track.chain[index].fire_outgoing(animation, &mut self.notices);
                    }
                }
                let entry = &mut track.chain[index];
                (entry.was_applied, entry.has_faded_in) = (true, entry.fade_ms > 0.0 && entry.fade_ms >= entry.mix_ms);
                entry.has_weight &= entry.animation.is_some();
            }
            if let Some((animation, entry)) = track.chain.last_mut().and_then(|entry| Some((entry.data(data)?, entry)))
            {
                entry.fire(animation, &mut self.notices, springs);
            }
        }
        for (slot, _) in self.keyed_slots.iter().enumerate().filter(|(_, by_current)| **by_current == Some(false)) {
            stage.pose.set_key(slot, data.slots[slot].key, data, stage.outfit);
        }
    }

    fn settle_claims(&mut self, data: &SkeletonData) {
        let mut claimed = FxHashSet::default();
        for Track { chain, .. } in &mut self.tracks {
            for index in 0..chain.len() {
                let (earlier, later) = chain.split_at_mut(index + 1);
                let Entry { claims, animation, mix_ms, is_additive, .. } = &mut earlier[index];
                for (timeline, claim) in
                    animation.iter().flat_map(|&index| &data.animations[index].timelines).zip(claims)
                {
                    let keys_it =
                        |entry: &Entry| entry.data(data).is_some_and(|it| it.properties.contains(&timeline.property()));
                    let release = later.iter().position(|entry| !keys_it(entry));
                    claim.owns = claimed.insert(timeline.property());
                    let is_handed_on = later.first().is_some_and(keys_it) && timeline.blends() && !*is_additive;
                    let (holds, is_released) = match data.rules.fading {
                        Fading::Hold => (is_handed_on && claim.owns, *mix_ms > 0.0),
                        Fading::Balance => {
                            (is_handed_on && !later[0].is_additive, release.is_some_and(|at| later[at].mix_ms > 0.0))
                        }
                        Fading::Overlay | Fading::Dip => (false, false),
                    };
                    (claim.holds, claim.released_by) =
                        (holds, release.filter(|_| is_released).map_or(0, |at| (index + 1 + at) as u8));
                }
            }
        }
    }
}

impl Track {
    fn keying(
        &self,
        index: usize,
        timeline: &Keyed,
        (time, weight, role): (f32, f32, Role),
        (claim, fading): (&Claim, Fading),
    ) -> Keying {
        let is_additive = self.chain[index].is_additive;
        let adds =
            is_additive && (timeline.bone().is_some() || matches!(timeline, Keyed::Deform { .. })) && timeline.blends();
        let from_setup = claim.owns && (!adds || fading == Fading::Balance);
        Keying { time, weight, role, from_setup, restores: from_setup || self.number == 0, is_additive }
    }

    fn fade_in(
        &mut self,
        index: usize,
        animation: &AnimationData,
        stage: &mut Stage<'_>,
        keyed_slots: &mut [Option<bool>],
    ) {
        let (time, weight) = (self.chain[index].time(animation), self.chain[index].alpha * self.progress_of(index));
        let (is_plain, mut claims) =
            (weight == 1.0 && !self.chain[index].is_additive, std::mem::take(&mut self.chain[index].claims));
        for (timeline, claim) in animation.timelines.iter().zip(&mut claims) {
            if is_plain && stage.assign(timeline, time, &mut claim.memo) {
                continue;
            }
            let keying = self.keying(index, timeline, (time, weight, Role::Current), (claim, stage.data.rules.fading));
            stage.apply(timeline, &keying, &mut claim.memo);
            if let Keyed::Attachment { slot, keys } = timeline
                && let Some(mark) = keyed_slots.get_mut(*slot).filter(|_| keying.restores || keys.passed(time) > 0)
            {
                *mark = Some(true);
            }
        }
        self.chain[index].claims = claims;
    }

    fn fade_out(
        &mut self,
        index: usize,
        animation: &AnimationData,
        stage: &mut Stage<'_>,
        keyed_slots: &mut [Option<bool>],
    ) {
        let (entry, fading, progress) = (&self.chain[index], stage.data.rules.fading, self.progress_of(index + 1));
        let full = entry.alpha * if fading == Fading::Balance { self.progress_of(index) } else { entry.share };
        let room = 1.0 - progress * self.chain[index + 1].alpha;
        let held = if fading == Fading::Balance && room != 0.0 { full * (1.0 - progress) / room } else { full };
        let (time, mut has_weight, mut claims) =
            (entry.time(animation), false, std::mem::take(&mut self.chain[index].claims));
        for (timeline, claim) in animation.timelines.iter().zip(&mut claims) {
            let weight = match (claim.holds, claim.released_by) {
                (false, _) => full * (1.0 - progress),
                (true, 0) => held,
                (true, later) => held * (1.0 - self.progress_of(later.into())),
            };
            has_weight |= weight != 0.0;
            let mut keying = self.keying(index, timeline, (time, weight, Role::Outgoing), (claim, fading));
            // Its attachments are put on for as long as it is applied, so that its deforms find them.
            if let Keyed::Attachment { slot, .. } = timeline
                && let Some(mark) = keyed_slots.get_mut(*slot)
            {
                (*mark, keying.role) = (mark.or(Some(false)), Role::Current);
            }
            stage.apply(timeline, &keying, &mut claim.memo);
        }
        (self.chain[index].claims, self.chain[index].has_weight) = (claims, has_weight);
    }

    fn overlay(&mut self, index: usize, animation: &AnimationData, stage: &mut Stage<'_>) {
        let (is_current, progress) = (index + 1 == self.chain.len(), self.progress_of(index));
        let entry = &mut self.chain[index];
        let (before, now, weight) =
            (entry.heard_time(animation), entry.time(animation), if is_current { entry.alpha * progress } else { 1.0 });
        for (timeline, claim) in animation.timelines.iter().zip(&mut entry.claims) {
            // Attachments and flips are set only in the frame that passes their key.
            let passed = |time: f32| match timeline {
                Keyed::Attachment { keys, .. } => Some(keys.passed(time)),
                Keyed::Flip { keys, .. } => Some(keys.passed(time)),
                _ => None,
            };
            let time = match passed(now) {
                None => now,
                Some(_) if !is_current => continue,
                Some(0) if now < before && passed(before) != passed(f32::MAX) => f32::MAX,
                keys if now < before || keys != passed(before) => now,
                Some(_) => continue,
            };
            let keying =
                Keying { time, weight, role: Role::Overlay, from_setup: false, restores: false, is_additive: false };
            stage.apply(timeline, &keying, &mut claim.memo);
        }
    }
}
