//! Repeating an action, a number of times or without end.

use super::Action;
use super::task::{Op, Task, TaskStack};
use super::time::ActionTime;
use super::tree::{Part, PartKind};

/// After a jump of the clock, an endless repeat plays only its latest iterations, up to about this total `Part::cost`.
const MAX_CATCH_UP_COST: u64 = 100_000;

impl Action {
    /// This action, `times` times. Each iteration starts afresh, so relative actions add up.
    ///
    /// No iteration is skipped. If several hundred thousand are due at once, they are spread over the next frames.
    #[must_use]
    pub fn repeat(self, times: u32) -> Self {
        if times == 0 { Self::delay(0) } else { self.repeated(Some(times)) }
    }

    /// This action, repeated without end. An action that takes no time runs once a frame.
    ///
    /// After a jump of the clock, only the latest iterations are played: 100,000 of a single action, and fewer of one
    /// that has many parts.
    #[doc(alias = "RepeatForever")]
    #[must_use]
    pub fn forever(self) -> Self {
        self.repeated(None)
    }

    pub(super) fn repeated(self, times: Option<u32>) -> Self {
        let duration_ms = times.map_or(f64::INFINITY, |times| f64::from(times) * self.duration_ms());
        let repeat = Repeat { times, iteration: 0, furthest_ms: 0.0, is_behind: false };
        Self::composite(PartKind::Repeat(repeat), duration_ms, vec![self])
    }
}

#[derive(Clone)]
pub(super) struct Repeat {
    /// `None` for no end.
    pub(super) times: Option<u32>,
    /// The iteration that the inner action is in, from 0.
    iteration: u64,
    /// The furthest time played. An ease may go back over iterations, whose callbacks must not fire again.
    furthest_ms: f64,
    /// Whether the latest update was for a time before `furthest_ms`.
    is_behind: bool,
}

impl Repeat {
    pub(super) fn perform(&mut self, task: Task, parts: &[Part], tasks: &mut TaskStack) {
        let inner = parts[task.part].children[0];
        match task.op {
            Op::Start => {
                *self = Self { times: self.times, iteration: 0, furthest_ms: 0.0, is_behind: false };
                tasks.push_front([task.for_child(inner, Op::Start)]);
            }
            Op::Update(time) => {
                let was_behind = std::mem::replace(&mut self.is_behind, time.elapsed_ms < self.furthest_ms);
                let replay = ActionTime { elapsed_ms: time.elapsed_ms.min(self.furthest_ms), is_replay: true, ..time };
                if !self.is_behind {
                    self.furthest_ms = time.elapsed_ms;
                    tasks.push_front([task.with(Op::Seek(time))]);
                }
                if was_behind || self.is_behind {
                    tasks.push_front([task.with(Op::Seek(replay))]);
                }
            }
            Op::Seek(time) => self.seek(time, task, parts, tasks),
            Op::Next(time) => {
                self.iteration += 1;
                self.seek(time, task, parts, tasks);
            }
            Op::Previous(time) => {
                self.iteration -= 1;
                self.seek(time, task, parts, tasks);
            }
            _ => tasks.push_front([task.for_child(inner, Op::Stop)]),
        }
    }

    /// Moves one iteration towards `time`, or updates the inner action if `time` is in the present iteration.
    fn seek(&mut self, time: ActionTime, task: Task, parts: &[Part], tasks: &mut TaskStack) {
        let part = &parts[task.part];
        let Part { duration_ms: inner_ms, cost, .. } = parts[part.children[0]];
        let inner = |op| task.for_child(part.children[0], op);
        let (wanted_iteration, into_iteration_ms) = match self.times {
            None if inner_ms == 0.0 => {
                return tasks.push_front([inner(Op::Start), inner(Op::Update(time.at(0.0, 0.0)))]);
            }
            _ if time.is_before_start => (0, 0.0),
            Some(times) if time.elapsed_ms >= part.duration_ms => (u64::from(times) - 1, inner_ms),
            _ if time.elapsed_ms < inner_ms => (0, time.elapsed_ms),
            _ => (time.elapsed_ms.div_euclid(inner_ms) as u64, time.elapsed_ms.rem_euclid(inner_ms)),
        };
        if self.times.is_none() {
            let limit = (MAX_CATCH_UP_COST / cost).max(1);
            self.iteration =
                self.iteration.clamp(wanted_iteration.saturating_sub(limit), wanted_iteration.saturating_add(limit));
        }
        if self.iteration < wanted_iteration {
            let finish = inner(Op::Update(time.at_end(inner_ms)));
            tasks.push_front([finish, inner(Op::Stop), inner(Op::Start), task.with(Op::Next(time))]);
        } else if self.iteration > wanted_iteration {
            // The start of this iteration is the end of the previous one. So the inner action is rewound, played to its
            // end, and the node is put back. A relative action takes that for an outside change and shifts its start
            // values by it, which makes them those of the previous iteration.
            tasks.push_front([
                inner(Op::Update(ActionTime::BEFORE_START)),
                task.with(Op::SaveProperties),
                inner(Op::Update(ActionTime::BEFORE_START.at_end(inner_ms))),
                task.with(Op::RestoreProperties),
                task.with(Op::Previous(time)),
            ]);
        } else {
            tasks.push_front([inner(Op::Update(time.at(into_iteration_ms, inner_ms)))]);
        }
    }
}
