//! An action again and again.

use super::{Action, IAction, Moment, cloned_action};
use crate::scene::SceneNode;

/// After a leap of the clock, the rounds past so many are left out of a repeat that has no end.
const MOST_ROUNDS_A_FRAME: u64 = 1_000_000;

impl Action {
    /// This, `times` times. Each round starts afresh, so relative actions add up.
    #[must_use]
    pub fn repeat(self, times: u32) -> Self {
        if times == 0 { Self::delay(0) } else { Self::new(Repeat { inner: self, times: Some(times), round: 0 }) }
    }

    /// This, without end. If it takes no time, it runs once a frame.
    #[doc(alias = "RepeatForever")]
    #[must_use]
    pub fn forever(self) -> Self {
        Self::new(Repeat { inner: self, times: None, round: 0 })
    }
}

#[derive(Clone)]
struct Repeat {
    inner: Action,
    times: Option<u32>,
    round: u64,
}

impl Repeat {
    /// The round that `moment` falls in, and how far into that.
    fn place_of(&self, moment: &Moment<'_>) -> (u64, f64) {
        let round_ms = self.inner.duration_ms();
        match self.times {
            _ if moment.is_undone => (0, 0.0),
            Some(times) if moment.elapsed_ms >= self.duration_ms() => (u64::from(times) - 1, round_ms),
            _ if moment.elapsed_ms < round_ms => (0, moment.elapsed_ms),
            _ => (moment.elapsed_ms.div_euclid(round_ms) as u64, moment.elapsed_ms.rem_euclid(round_ms)),
        }
    }
}

impl IAction for Repeat {
    fn duration_ms(&self) -> f64 {
        self.times.map_or(f64::INFINITY, |times| f64::from(times) * self.inner.duration_ms())
    }

    fn start(&mut self, node: &SceneNode) {
        self.round = 0;
        self.inner.kind.start(node);
    }

    fn update(&mut self, moment: &Moment<'_>) {
        let round_ms = self.inner.duration_ms();
        if round_ms == 0.0 && self.times.is_none() {
            self.inner.kind.start(moment.node);
            return self.inner.kind.update(&moment.at(0.0, 0.0));
        }
        let ((wanted, into_round_ms), inner) = (self.place_of(moment), &mut self.inner.kind);
        if self.times.is_none() {
            self.round = self
                .round
                .clamp(wanted.saturating_sub(MOST_ROUNDS_A_FRAME), wanted.saturating_add(MOST_ROUNDS_A_FRAME));
        }
        while self.round < wanted {
            inner.update(&moment.at_end(round_ms));
            if moment.is_stopped() {
                return;
            }
            inner.stop(moment.node);
            inner.start(moment.node);
            self.round += 1;
        }
        while self.round > wanted {
            // This round's start is the last one's end. Played to its end and put back, the action takes that for a
            // move made by someone else, and goes on from there.
            inner.update(&moment.undone());
            let transform = moment.node.transform();
            inner.update(&moment.undone().at_end(round_ms));
            moment.node.set_transform(transform);
            self.round -= 1;
        }
        inner.update(&moment.at(into_round_ms, round_ms));
    }

    fn stop(&mut self, node: &SceneNode) {
        self.inner.kind.stop(node);
    }

    fn reversed(&self) -> Option<Action> {
        Some(Action::new(Self { inner: self.inner.reversed()?, times: self.times, round: 0 }))
    }

    cloned_action!();
}
