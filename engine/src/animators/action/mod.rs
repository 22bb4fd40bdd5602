//! cocos2d-x's actions: small timed changes that compose into larger ones, and run as animators.
//!
//! An action is a function of the time since its start. It reads its start values when it is reached, and a long frame
//! skips nothing: each part that is passed over is started, finished and stopped, in order.

mod composite;
mod instant;
mod paths;
mod repeat;
mod tweens;
mod wrappers;

pub use tweens::Tweenable;

pub(crate) use tweens::Channel;

use crate::base::accept;
use crate::scene::{Animator, ISceneNodeAnimator, PerNode, SceneNode};

/// One kind of action. Wrap yours in [`Action::new`], and it composes with the built-in ones.
#[doc(alias = "ActionInterval")]
#[expect(unused_variables, reason = "the names are for implementers")]
pub trait IAction: 'static {
    /// How long it takes. This must not change; it may be 0, or infinite.
    fn duration_ms(&self) -> f64;

    /// Called when it is reached, and again for each round of a repeat. Read start values here.
    #[doc(alias = "startWithTarget")]
    fn start(&mut self, node: &SceneNode) {}

    /// Poses the node. The last call of a round has a progress of exactly 1. If the clock is set back, progress falls.
    fn update(&mut self, moment: &Moment<'_>);

    /// Called when it has ended or is stopped.
    fn stop(&mut self, node: &SceneNode) {}

    /// The action that undoes it, if there is one.
    fn reversed(&self) -> Option<Action> {
        None
    }

    /// An independent copy. Usually `Box::new(self.clone())`.
    fn create_clone(&self) -> Box<dyn IAction>;
}

/// Where an action has got to.
#[derive(Clone, Copy, Debug)]
pub struct Moment<'a> {
    node: &'a SceneNode,
    /// The node that holds the whole action, and its footing as this frame began.
    holder: (&'a SceneNode, (bool, bool)),
    elapsed_ms: f64,
    progress: f64,
    is_replay: bool,
    /// The clock has gone back to before its start, which for an instant is not the same as its start.
    is_undone: bool,
}

impl Moment<'_> {
    /// The node to pose.
    pub fn node(&self) -> &SceneNode {
        self.node
    }

    /// From 0 at its start to 1 at its end. Some eases leave that range.
    pub fn progress(&self) -> f32 {
        self.progress as f32
    }

    /// The time since its start.
    pub fn elapsed_ms(&self) -> f64 {
        self.elapsed_ms
    }

    /// Whether this time has been passed before, since when the clock was set back. Side effects should not recur.
    pub fn is_replay(&self) -> bool {
        self.is_replay
    }

    /// For a part that takes `duration_ms`, and is `elapsed_ms` in.
    fn at(self, elapsed_ms: f64, duration_ms: f64) -> Self {
        let progress = if duration_ms == 0.0 { 1.0 } else { elapsed_ms / duration_ms };
        if self.is_undone { self } else { Self { elapsed_ms, progress, ..self } }
    }

    fn at_end(self, duration_ms: f64) -> Self {
        Self { elapsed_ms: duration_ms, progress: 1.0, is_undone: false, ..self }
    }

    fn undone(self) -> Self {
        Self { elapsed_ms: 0.0, progress: 0.0, is_undone: true, is_replay: true, ..self }
    }

    /// Whether a callback has just taken the action from its node, or the node from the scene.
    fn is_stopped(&self) -> bool {
        let (before, now) = (self.holder.1, self.holder.0.footing());
        (before.0 && !now.0) || (before.1 && !now.1)
    }
}

/// A timed change of a node, 2D or 3D. It is an animator: run it with `node.add_animator(action)`.
///
/// ```
/// # use marshlight::prelude::*;
/// let hop = Action::jump_by(600, [80.0, 0.0], 40.0, 1).alongside(Action::rotate_by(600, -360.0));
/// let there_and_back = hop.clone().then(hop.reversed().unwrap()).eased(Ease::InOut(Curve::Sine));
/// SceneNode::new().add_animator(there_and_back.forever());
/// ```
///
/// Relative actions stack: each adds its own change to whatever else has changed the node. So do all that move it.
pub struct Action {
    kind: Box<dyn IAction>,
    speed: f64,
    runs: PerNode<Run>,
}

/// An action's own copy on one node.
struct Run {
    kind: Box<dyn IAction>,
    /// A time, the action's own time then, and its speed since.
    epoch: (u64, f64, f64),
    last_ms: u64,
    elapsed_ms: f64,
    furthest_ms: f64,
}

impl Action {
    /// An action of your own kind.
    pub fn new(kind: impl IAction) -> Self {
        Self { kind: Box::new(kind), speed: 1.0, runs: PerNode::new() }
    }

    /// How long it takes; infinite if it has no end.
    pub fn duration_ms(&self) -> f64 {
        self.kind.duration_ms()
    }

    /// The action that undoes it. One that goes *to* somewhere has none, since it does not know from where.
    #[doc(alias = "reverse")]
    pub fn reversed(&self) -> Option<Self> {
        self.kind.reversed()
    }

    /// It as an animator that has `tag`, for [`SceneNode::remove_animators_by_tag`].
    pub fn tagged(self, tag: i32) -> Animator {
        let animator = Animator::new(self);
        animator.set_tag(tag);
        animator
    }

    /// Changes the speed of an action that is running, with no jump. Reach it through [`Animator::with_mut`].
    pub fn set_speed(&mut self, speed: f32) {
        if accept("Action::set_speed", &speed) {
            self.speed = speed.max(0.0).into();
        }
    }
}

impl Clone for Action {
    fn clone(&self) -> Self {
        Self { kind: self.kind.create_clone(), speed: self.speed, runs: PerNode::new() }
    }
}

impl std::fmt::Debug for Action {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Action({} ms)", self.duration_ms())
    }
}

impl ISceneNodeAnimator for Action {
    fn on_attach(&mut self, node: &SceneNode, time_ms: u64) {
        let mut kind = self.kind.create_clone();
        kind.start(node);
        self.runs.insert(
            node,
            Run { kind, epoch: (time_ms, 0.0, self.speed), last_ms: time_ms, elapsed_ms: 0.0, furthest_ms: -1.0 },
        );
    }

    fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
        let Some(run) = self.runs.get_mut(node) else { return };
        if run.epoch.2 != self.speed {
            run.epoch = (run.last_ms, run.elapsed_ms, self.speed);
        }
        let (duration_ms, since_epoch_ms) =
            (run.kind.duration_ms(), (i128::from(time_ms) - i128::from(run.epoch.0)) as f64);
        let elapsed_ms = (run.epoch.1 + since_epoch_ms * self.speed).max(0.0).min(duration_ms);
        let moment = Moment {
            node,
            holder: (node, node.footing()),
            elapsed_ms,
            progress: 0.0,
            is_replay: true,
            is_undone: false,
        };
        // After the clock was set back, what has been played once is played again in silence.
        if run.elapsed_ms < run.furthest_ms && run.furthest_ms < elapsed_ms {
            run.kind.update(&moment.at(run.furthest_ms, duration_ms));
        }
        run.kind.update(&Moment { is_replay: elapsed_ms <= run.furthest_ms, ..moment }.at(elapsed_ms, duration_ms));
        (run.last_ms, run.elapsed_ms, run.furthest_ms) = (time_ms, elapsed_ms, run.furthest_ms.max(elapsed_ms));
    }

    fn has_finished(&self, node: &SceneNode) -> bool {
        self.runs.get(node).is_some_and(|run| run.elapsed_ms >= run.kind.duration_ms())
    }

    fn on_detach(&mut self, node: &SceneNode) {
        self.runs.remove(node).into_iter().for_each(|mut run| run.kind.stop(node));
    }

    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
        Box::new(self.clone())
    }
}

/// The `create_clone` of an action that derives `Clone`.
macro_rules! cloned_action {
    () => {
        fn create_clone(&self) -> Box<dyn IAction> {
            Box::new(self.clone())
        }
    };
}
pub(crate) use cloned_action;
