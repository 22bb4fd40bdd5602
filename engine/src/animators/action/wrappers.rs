//! Actions that change another's time, or its node.

use super::{Action, IAction, Moment, cloned_action};
use crate::animators::Ease;
use crate::base::accept;
use crate::scene::{SceneNode, WeakNode};

impl Action {
    /// This, with its progress eased. An action that has no end is left as it is.
    #[must_use]
    pub fn eased(self, ease: Ease) -> Self {
        if self.duration_ms().is_finite() { self.wrapped(Change::Ease(ease)) } else { self }
    }

    /// This, so many times as fast. Unlike cocos2d-x's `Speed`, it also works inside a sequence.
    #[must_use]
    pub fn with_speed(self, factor: f32) -> Self {
        if accept("Action::with_speed", &factor) {
            self.wrapped(Change::Speed(f64::from(factor).max(1e-9)))
        } else {
            self
        }
    }

    /// This, played from its end to its start, with no callback fired. It jumps to the end first.
    #[doc(alias = "ReverseTime")]
    #[must_use]
    pub fn backwards(self) -> Self {
        if self.duration_ms().is_finite() { self.wrapped(Change::Backwards) } else { self }
    }

    /// This, done to `node` whichever node runs it. It does not own that node.
    #[doc(alias = "TargetedAction")]
    #[must_use]
    pub fn on(self, node: &SceneNode) -> Self {
        self.wrapped(Change::Node(node.downgrade()))
    }

    fn wrapped(self, change: Change) -> Self {
        Self::new(Wrapper { inner: self, change })
    }
}

#[derive(Clone)]
enum Change {
    Ease(Ease),
    Speed(f64),
    Backwards,
    Node(WeakNode),
}

#[derive(Clone)]
struct Wrapper {
    inner: Action,
    change: Change,
}

impl Wrapper {
    fn subject(&self, node: &SceneNode) -> Option<SceneNode> {
        if let Change::Node(other) = &self.change { other.upgrade() } else { Some(node.grab()) }
    }
}

impl IAction for Wrapper {
    fn duration_ms(&self) -> f64 {
        self.inner.duration_ms() / if let Change::Speed(factor) = self.change { factor } else { 1.0 }
    }

    fn start(&mut self, node: &SceneNode) {
        self.subject(node).into_iter().for_each(|node| self.inner.kind.start(&node));
    }

    fn update(&mut self, moment: &Moment<'_>) {
        let (Some(node), inner_ms) = (self.subject(moment.node), self.inner.duration_ms()) else { return };
        let elapsed_ms = match self.change {
            Change::Ease(ease) => f64::from(ease.apply(moment.progress())) * inner_ms,
            Change::Speed(_) if moment.progress == 1.0 => inner_ms,
            Change::Speed(factor) => moment.elapsed_ms * factor,
            Change::Backwards => inner_ms - moment.elapsed_ms,
            Change::Node(_) => moment.elapsed_ms,
        };
        let is_replay = moment.is_replay || matches!(self.change, Change::Backwards);
        self.inner.kind.update(&Moment { node: &node, is_replay, ..*moment }.at(elapsed_ms, inner_ms));
    }

    fn stop(&mut self, node: &SceneNode) {
        self.subject(node).into_iter().for_each(|node| self.inner.kind.stop(&node));
    }

    fn reversed(&self) -> Option<Action> {
        match &self.change {
            Change::Backwards => Some(self.inner.clone()),
            Change::Ease(ease) => Some(self.inner.reversed()?.eased(ease.reversed())),
            change => Some(self.inner.reversed()?.wrapped(change.clone())),
        }
    }

    cloned_action!();
}
