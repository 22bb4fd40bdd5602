//! Wrappers, which play one inner action with a changed time or on another node.

use super::Action;
use super::task::{Op, Task, TaskStack};
use super::time::ActionTime;
use super::tree::{Part, PartKind};
use crate::animators::Ease;
use crate::base::check_finite;
use crate::scene::{SceneNode, WeakNode};

/// Keeps the duration of a slowed action finite.
const MIN_SPEED: f64 = 1e-9;

impl Action {
    /// This action with its progress eased. An action that has no end is left as it is.
    #[must_use]
    pub fn eased(self, ease: Ease) -> Self {
        if self.duration_ms().is_finite() { self.wrapped(Wrapper::Ease(ease)) } else { self }
    }

    /// This action, `factor` times as fast. Unlike cocos2d-x's `Speed`, the result also works inside a sequence.
    #[must_use]
    pub fn with_speed(self, factor: f32) -> Self {
        if check_finite("Action::with_speed", &factor) {
            self.wrapped(Wrapper::Speed(f64::from(factor).max(MIN_SPEED)))
        } else {
            self
        }
    }

    /// This action played from its end to its start, with no callback fired. The node jumps to the end state first.
    #[doc(alias = "ReverseTime")]
    #[must_use]
    pub fn backwards(self) -> Self {
        if self.duration_ms().is_finite() { self.wrapped(Wrapper::Backwards) } else { self }
    }

    /// This action applied to `node`, whichever node runs it. The action does not keep `node` alive.
    #[doc(alias = "TargetedAction")]
    #[must_use]
    pub fn on(self, node: &SceneNode) -> Self {
        self.wrapped(Wrapper::Target(node.downgrade()))
    }

    pub(super) fn wrapped(self, wrapper: Wrapper) -> Self {
        let speed = if let Wrapper::Speed(factor) = wrapper { factor } else { 1.0 };
        Self::composite(PartKind::Wrapper(wrapper), self.duration_ms() / speed, vec![self])
    }
}

#[derive(Clone)]
pub(super) enum Wrapper {
    Ease(Ease),
    Speed(f64),
    Backwards,
    Target(WeakNode),
}

impl Wrapper {
    pub(super) fn perform(&self, task: Task, parts: &[Part], tasks: &mut TaskStack) {
        let inner = parts[task.part].children[0];
        let op = match task.op {
            Op::Update(time) => Op::Update(self.inner_time(time, parts[inner].duration_ms)),
            other => other,
        };
        let target = if matches!(self, Self::Target(_)) { Some(task.part) } else { task.target };
        tasks.push_front([Task { part: inner, op, target }]);
    }

    fn inner_time(&self, time: ActionTime, inner_ms: f64) -> ActionTime {
        let elapsed_ms = match *self {
            Self::Ease(ease) => f64::from(ease.apply(time.progress as f32)) * inner_ms,
            // Exactly, because rounding must not leave the inner action short of its end.
            Self::Speed(_) if time.progress == 1.0 => inner_ms,
            Self::Speed(factor) => time.elapsed_ms * factor,
            Self::Backwards => inner_ms - time.elapsed_ms,
            Self::Target(_) => time.elapsed_ms,
        };
        let is_replay = time.is_replay || matches!(self, Self::Backwards);
        ActionTime { is_replay, ..time }.at(elapsed_ms, inner_ms)
    }
}
