//! Actions one after another, and side by side.

use super::{Action, IAction, Moment, cloned_action};
use crate::scene::SceneNode;

impl Action {
    /// Each in turn. A callback that stops the sequence stops it there.
    pub fn sequence(parts: impl IntoIterator<Item = Self>) -> Self {
        let parts: Vec<Self> = parts.into_iter().collect();
        let ends =
            parts.iter().scan(0.0, |end_ms, part| Some(*end_ms + part.duration_ms()).inspect(|sum| *end_ms = *sum));
        Self::new(Sequence { ends_ms: ends.collect(), parts, current: 0, started: 0 })
    }

    /// All at once, for as long as the longest takes.
    pub fn spawn(parts: impl IntoIterator<Item = Self>) -> Self {
        let parts: Vec<(Self, bool)> = parts.into_iter().map(|part| (part, false)).collect();
        Self::new(Spawn { duration_ms: parts.iter().map(|part| part.0.duration_ms()).fold(0.0, f64::max), parts })
    }

    /// This, and then `next`.
    #[must_use]
    pub fn then(self, next: Self) -> Self {
        Self::sequence([self, next])
    }

    /// This and `other` at once.
    #[must_use]
    pub fn alongside(self, other: Self) -> Self {
        Self::spawn([self, other])
    }
}

#[derive(Clone)]
struct Sequence {
    parts: Vec<Action>,
    ends_ms: Vec<f64>,
    /// The first part that has not ended.
    current: usize,
    /// How many parts have been started. They keep their start values if the clock goes back.
    started: usize,
}

impl Sequence {
    fn start_ms(&self) -> f64 {
        self.current.checked_sub(1).map_or(0.0, |previous| self.ends_ms[previous])
    }
}

impl IAction for Sequence {
    fn duration_ms(&self) -> f64 {
        self.ends_ms.last().copied().unwrap_or(0.0)
    }

    fn start(&mut self, _: &SceneNode) {
        (self.current, self.started) = (0, 0);
    }

    fn update(&mut self, moment: &Moment<'_>) {
        while moment.is_undone || (self.current > 0 && moment.elapsed_ms < self.start_ms()) {
            self.parts[..self.started]
                .get_mut(self.current)
                .into_iter()
                .for_each(|part| part.kind.update(&moment.undone()));
            let Some(previous) = self.current.checked_sub(1) else { return };
            self.current = previous;
        }
        while self.current < self.parts.len() {
            let (start_ms, part) = (self.start_ms(), &mut self.parts[self.current].kind);
            if self.started == self.current {
                self.started += 1;
                part.start(moment.node);
            }
            if moment.elapsed_ms < self.ends_ms[self.current] {
                return part.update(&moment.at(moment.elapsed_ms - start_ms, part.duration_ms()));
            }
            part.update(&moment.at_end(part.duration_ms()));
            if moment.is_stopped() {
                return;
            }
            part.stop(moment.node);
            self.current += 1;
        }
    }

    fn stop(&mut self, node: &SceneNode) {
        self.parts[..self.started].get_mut(self.current).into_iter().for_each(|part| part.kind.stop(node));
    }

    fn reversed(&self) -> Option<Action> {
        self.parts.iter().rev().map(Action::reversed).collect::<Option<Vec<_>>>().map(Action::sequence)
    }

    cloned_action!();
}

#[derive(Clone)]
struct Spawn {
    /// Each with whether it has ended.
    parts: Vec<(Action, bool)>,
    duration_ms: f64,
}

impl IAction for Spawn {
    fn duration_ms(&self) -> f64 {
        self.duration_ms
    }

    fn start(&mut self, node: &SceneNode) {
        for (part, has_ended) in &mut self.parts {
            *has_ended = false;
            part.kind.start(node);
        }
    }

    fn update(&mut self, moment: &Moment<'_>) {
        for (Action { kind: part, .. }, has_ended) in &mut self.parts {
            let duration_ms = part.duration_ms();
            // The longest parts follow an ease that overshoots.
            if moment.is_undone
                || moment.elapsed_ms < duration_ms
                || (duration_ms == self.duration_ms && duration_ms > 0.0)
            {
                *has_ended = false;
                part.update(&moment.at(moment.elapsed_ms, duration_ms));
            } else if !std::mem::replace(has_ended, true) {
                part.update(&moment.at_end(duration_ms));
                part.stop(moment.node);
            }
            if moment.is_stopped() {
                return;
            }
        }
    }

    fn stop(&mut self, node: &SceneNode) {
        self.parts.iter_mut().filter(|part| !part.1).for_each(|part| part.0.kind.stop(node));
    }

    fn reversed(&self) -> Option<Action> {
        let padded = |part: &Action| Some(Action::wait(self.duration_ms - part.duration_ms()).then(part.reversed()?));
        self.parts
            .iter()
            .map(|part| padded(&part.0))
            .collect::<Option<Vec<_>>>()
            .filter(|_| self.duration_ms.is_finite())
            .map(Action::spawn)
    }

    cloned_action!();
}
