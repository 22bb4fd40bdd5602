//! An action again and again.

use super::{Action, IAction, Moment, cloned_action};
use crate::scene::SceneNode;

/// After a leap of the clock, the rounds past so many are left out of a repeat that has no end.
const MOST_ROUNDS_A_FRAME: u64 = 100_000;

impl Action {
    /// This, `times` times. Each round starts afresh, so relative actions add up.
    #[must_use]
    pub fn repeat(self, times: u32) -> Self {
        if times == 0 { Self::delay(0) } else { Repeat::action(self, Some(times)) }
    }

    /// This, without end. If it takes no time, it runs once a frame.
    #[doc(alias = "RepeatForever")]
    #[must_use]
    pub fn forever(self) -> Self {
        Repeat::action(self, None)
    }
}

#[derive(Clone)]
struct Repeat {
    inner: Action,
    times: Option<u32>,
    round: u64,
    /// An ease may take it back over rounds that it has played, whose calls must not be made again.
    furthest_ms: f64,
    is_behind: bool,
}

impl Repeat {
    fn action(inner: Action, times: Option<u32>) -> Action {
        Action::new(Self { inner, times, round: 0, furthest_ms: 0.0, is_behind: false })
    }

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

    fn play(&mut self, moment: &Moment<'_>) {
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
            let node = moment.node;
            let (transform, skew, size, tint) = (node.transform(), node.skew(), node.content_size(), node.tint());
            inner.update(&moment.undone().at_end(round_ms));
            node.set_transform(transform);
            node.set_skew(skew);
            node.set_content_size(size);
            node.set_tint(tint);
            self.round -= 1;
        }
        inner.update(&moment.at(into_round_ms, round_ms));
    }
}

impl IAction for Repeat {
    fn duration_ms(&self) -> f64 {
        self.times.map_or(f64::INFINITY, |times| f64::from(times) * self.inner.duration_ms())
    }

    fn start(&mut self, node: &SceneNode) {
        (self.round, self.furthest_ms, self.is_behind) = (0, 0.0, false);
        self.inner.kind.start(node);
    }

    fn update(&mut self, moment: &Moment<'_>) {
        let was_behind = std::mem::replace(&mut self.is_behind, moment.elapsed_ms < self.furthest_ms);
        if was_behind || self.is_behind {
            self.play(&Moment { elapsed_ms: moment.elapsed_ms.min(self.furthest_ms), is_replay: true, ..*moment });
        }
        if !self.is_behind {
            self.furthest_ms = moment.elapsed_ms;
            self.play(moment);
        }
    }

    fn stop(&mut self, node: &SceneNode) {
        self.inner.kind.stop(node);
    }

    fn reversed(&self) -> Option<Action> {
        Some(Self::action(self.inner.reversed()?, self.times))
    }

    cloned_action!();
}
