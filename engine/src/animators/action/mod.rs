//! cocos2d-x's actions: small timed changes that compose into larger ones, and run as animators.
//!
//! An action is a function of the time since its start. It reads its start values when playback reaches it, and a long
//! frame skips nothing: each part that is passed over is started, finished and stopped, in order. Actions may be nested
//! to any depth: `tree.rs` keeps the parts in a flat list, and `player.rs` plays them without recursion.

mod composite;
mod from_animator;
mod instant;
mod leaf;
mod paths;
mod player;
mod repeat;
mod task;
mod time;
mod tree;
mod tweens;
mod wrappers;

pub use leaf::{IAction, Moment};

pub(crate) use leaf::cloned_action;

use crate::base::{Event, check_finite};
use crate::scene::{Animator, CloneMap, ISceneNodeAnimator, PerNode, SceneNode, UpdateStage};
use from_animator::AnimatorLeaf;
use player::{FrameContext, Player};
use task::Op;
use time::ActionTime;
use tree::{ActionTree, PartKind};

/// A timed change of a node, 2D or 3D. An action is an animator: run it with `node.add_animator(action)`.
///
/// ```
/// # use marshlight::prelude::*;
/// let hop = Action::jump_by(600, [80.0, 0.0], 40.0, 1).alongside(Action::rotate_by(600, -360.0));
/// let there_and_back = hop.clone().then(hop.reversed().unwrap()).eased(Ease::InOut(Curve::Sine));
/// SceneNode::new().add_animator(there_and_back.forever());
/// ```
///
/// Relative actions stack: each adds its own change to whatever else has changed the node. All actions that move a node
/// stack too, including those that move it *to* a position.
pub struct Action {
    tree: ActionTree,
    speed: f64,
    runs: PerNode<Run>,
}

/// The state of an action that is running on one node.
struct Run {
    player: Player,
    /// Whether the action has a part from [`Action::from_animator`]. Only those want events, or add blend layers.
    has_animators: bool,
    epoch: Epoch,
    /// The animator's time in the latest frame.
    last_time_ms: u64,
    /// The playhead in the latest frame.
    elapsed_ms: f64,
    /// The furthest that the playhead has been; negative before the first frame.
    furthest_ms: f64,
}

/// The moment since which an action has had its present speed. The playhead is extrapolated from here.
struct Epoch {
    time_ms: u64,
    elapsed_ms: f64,
    speed: f64,
}

impl Action {
    /// An action of a custom kind.
    pub fn new(kind: impl IAction) -> Self {
        Self::from_tree(ActionTree::leaf(Box::new(kind)))
    }

    fn from_tree(tree: ActionTree) -> Self {
        Self { tree, speed: 1.0, runs: PerNode::new() }
    }

    fn composite(kind: PartKind, duration_ms: f64, children: Vec<Self>) -> Self {
        Self::from_tree(ActionTree::composite(
            kind,
            duration_ms,
            children.into_iter().map(|child| child.tree).collect(),
        ))
    }

    /// How long the action takes; infinite if it has no end.
    pub fn duration_ms(&self) -> f64 {
        self.tree.root_part().duration_ms
    }

    /// The action that undoes this one. An action that goes *to* a value has none, since its start is not known.
    #[doc(alias = "reverse")]
    pub fn reversed(&self) -> Option<Self> {
        self.tree.reversed()
    }

    /// The action as an animator that has `tag`, for [`SceneNode::remove_animators_by_tag`].
    pub fn tagged(self, tag: i32) -> Animator {
        let animator = Animator::new(self);
        animator.set_tag(tag);
        animator
    }

    /// Changes the speed of a running action, with no jump. Reach the action through [`Animator::with_mut`].
    pub fn set_speed(&mut self, speed: f32) {
        if check_finite("Action::set_speed", &speed) {
            self.speed = speed.max(0.0).into();
        }
    }
}

impl Clone for Action {
    fn clone(&self) -> Self {
        let Self { tree, speed, runs: _ } = self;
        Self { tree: tree.clone(), speed: *speed, runs: PerNode::new() }
    }
}

impl std::fmt::Debug for Action {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Action({} ms)", self.duration_ms())
    }
}

impl Run {
    /// Poses the node for the animator's time `time_ms`.
    fn play(&mut self, node: &SceneNode, time_ms: u64, speed: f64) {
        let mut frame = FrameContext::new(node);
        // Tasks that are left over from an earlier frame go first.
        if !self.player.is_idle() {
            self.player.run(&mut frame);
            if !self.player.is_idle() || frame.is_stopped() {
                return;
            }
        }
        self.seek(time_ms, speed);
        self.player.run(&mut frame);
    }

    /// Moves the playhead to the animator's time `time_ms`, and queues the updates that pose the node for it.
    fn seek(&mut self, time_ms: u64, speed: f64) {
        if self.epoch.speed != speed {
            self.epoch = Epoch { time_ms: self.last_time_ms, elapsed_ms: self.elapsed_ms, speed };
        }
        let duration_ms = self.player.duration_ms();
        let since_epoch_ms = (i128::from(time_ms) - i128::from(self.epoch.time_ms)) as f64;
        let elapsed_ms = (self.epoch.elapsed_ms + since_epoch_ms * speed).max(0.0).min(duration_ms);

        let is_replay = elapsed_ms <= self.furthest_ms;
        self.player.push_front(Op::Update(ActionTime::new(elapsed_ms, duration_ms, is_replay)));
        // After the clock was set back, the stretch that has been played before is first replayed without side effects.
        if self.elapsed_ms < self.furthest_ms && self.furthest_ms < elapsed_ms {
            self.player.push_front(Op::Update(ActionTime::new(self.furthest_ms, duration_ms, true)));
        }
        self.last_time_ms = time_ms;
        self.elapsed_ms = elapsed_ms;
        self.furthest_ms = self.furthest_ms.max(elapsed_ms);
    }
}

impl ISceneNodeAnimator for Action {
    fn on_attach(&mut self, node: &SceneNode, time_ms: u64) {
        let player = Player::new(self.tree.clone());
        let epoch = Epoch { time_ms, elapsed_ms: 0.0, speed: self.speed };
        let has_animators = self.tree.animator_leaves().next().is_some();
        let run = Run { player, has_animators, epoch, last_time_ms: time_ms, elapsed_ms: 0.0, furthest_ms: -1.0 };
        // The run is stored before any user code is called, so that `on_detach` can stop it even after a panic.
        self.runs.insert(node, run);
        if let Some(run) = self.runs.get_mut(node) {
            run.player.push_front(Op::Start);
            run.player.run(&mut FrameContext::new(node));
        }
    }

    fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
        let Some(run) = self.runs.get_mut(node) else { return };
        if run.has_animators {
            // A blend layer that one part adds in this frame must not show to the parts after it.
            node.without_blends(|| run.play(node, time_ms, self.speed));
        } else {
            run.play(node, time_ms, self.speed);
        }
    }

    fn on_event(&mut self, node: &SceneNode, event: &Event) -> bool {
        match self.runs.get(node) {
            Some(run) if run.has_animators => run.player.offer_event(event),
            _ => {
                node.skip_later_events::<Self>();
                false
            }
        }
    }

    fn stage(&self) -> UpdateStage {
        self.tree.animator_leaves().map(AnimatorLeaf::stage).max().unwrap_or(UpdateStage::Main)
    }

    fn has_finished(&self, node: &SceneNode) -> bool {
        self.runs.get(node).is_some_and(|run| run.player.is_idle() && run.elapsed_ms >= run.player.duration_ms())
    }

    fn on_detach(&mut self, node: &SceneNode) {
        if let Some(mut run) = self.runs.remove(node) {
            run.player.stop(node);
        }
    }

    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
        Box::new(self.clone())
    }

    fn remap_nodes(&mut self, map: &CloneMap) {
        self.tree.remap_nodes(map);
    }
}
