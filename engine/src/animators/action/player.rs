//! Plays an [`ActionTree`] from a stack of tasks, where a recursive player would use the call stack.
//!
//! A composite part does its work by pushing tasks for its children, and one for itself that runs after theirs. Tasks
//! that are left over, because the frame's budget ran out or a callback panicked, run first in the next frame.

use super::leaf::Moment;
use super::task::{Op, Task, TaskStack};
use super::time::ActionTime;
use super::tree::{ActionTree, Leaf, PartKind};
use super::wrappers::Wrapper;
use crate::base::{Color, DeferredPanic, Event, Transform, Vec2};
use crate::scene::{RunState, SceneNode};

/// Bounds the work of one action in one frame. An iteration of a repeat takes five tasks or more.
const MAX_TASKS_PER_FRAME: u64 = 1_500_000;

/// One node's copy of an action's parts, with the tasks that are under way.
pub(super) struct Player {
    tree: ActionTree,
    tasks: TaskStack,
    /// An entry is `None` if the target node was gone when it was to be saved.
    saved_properties: Vec<Option<SavedProperties>>,
}

/// The state of one call of the action's `animate_node` or `on_attach`.
pub(super) struct FrameContext<'a> {
    /// The node that holds the action.
    owner: &'a SceneNode,
    state_at_frame_start: RunState,
    tasks_left: u64,
}

impl<'a> FrameContext<'a> {
    pub(super) fn new(owner: &'a SceneNode) -> Self {
        Self { owner, state_at_frame_start: owner.run_state(), tasks_left: MAX_TASKS_PER_FRAME }
    }

    /// Whether a callback of this frame has taken the action from its node, or the node from the scene.
    pub(super) fn is_stopped(&self) -> bool {
        self.owner.run_state().has_stopped_since(self.state_at_frame_start)
    }
}

impl Player {
    pub(super) fn new(tree: ActionTree) -> Self {
        Self { tree, tasks: TaskStack::default(), saved_properties: Vec::new() }
    }

    pub(super) fn duration_ms(&self) -> f64 {
        self.tree.root_part().duration_ms
    }

    pub(super) fn is_idle(&self) -> bool {
        self.tasks.is_empty()
    }

    /// Offers `event` to the animators that are playing, until one consumes it, and returns whether one did.
    pub(super) fn offer_event(&self, event: &Event) -> bool {
        self.tree.animator_leaves().any(|leaf| leaf.offer_event(event))
    }

    /// Queues `op` for the whole action, before any task that is waiting.
    pub(super) fn push_front(&mut self, op: Op) {
        self.tasks.push_front([Task { part: self.tree.root, op, target: None }]);
    }

    /// Runs tasks until none is left or the frame's budget is spent.
    pub(super) fn run(&mut self, frame: &mut FrameContext<'_>) {
        while frame.tasks_left > 0
            && let Some(task) = self.tasks.pop_front()
        {
            let part = &self.tree.parts[task.part];
            let updates_leaf = matches!((&part.kind, task.op), (PartKind::Leaf(_), Op::Update(_)));
            frame.tasks_left = frame.tasks_left.saturating_sub(if updates_leaf { part.cost } else { 1 });
            self.perform(task, frame.owner);
            if updates_leaf {
                self.probe_at_either_end(task, frame);
            }
            if updates_leaf && !self.is_idle() && frame.is_stopped() {
                self.cancel_tasks();
            }
        }
    }

    /// Lets a weighted animator around the action learn what a leaf has set, if `update` may have been the leaf's last.
    /// A leaf that plays backwards ends at its start.
    fn probe_at_either_end(&mut self, update: Task, frame: &FrameContext<'_>) {
        if let Op::Update(time) = update.op
            && (time.progress <= 0.0 || time.progress >= 1.0)
            && update.target.is_none()
        {
            frame.owner.find_overridden_axes(|| {
                if !frame.is_stopped() {
                    self.perform(update.with(Op::Update(ActionTime { is_replay: true, ..time })), frame.owner);
                }
            });
        }
    }

    /// Calls `stop` on every leaf that has started and not ended, and on no other.
    pub(super) fn stop(&mut self, owner: &SceneNode) {
        self.cancel_tasks();
        self.push_front(Op::Stop);
        let mut panic = DeferredPanic::default();
        while let Some(task) = self.tasks.pop_front() {
            panic.catch(|| self.perform(task, owner));
        }
        panic.resume();
    }

    fn cancel_tasks(&mut self) {
        self.tasks.clear();
        self.saved_properties.clear();
    }

    fn perform(&mut self, task: Task, owner: &SceneNode) {
        let Some(PartKind::Wrapper(Wrapper::Target(target))) = task.target.map(|part| &self.tree.parts[part].kind)
        else {
            return self.perform_on_target(task, Some(owner));
        };
        match target.upgrade() {
            // Like the target's own animators, the action must not build on what blend layers have added.
            Some(target) => target.without_blends(|| self.perform_on_target(task, Some(&target))),
            None => self.perform_on_target(task, None),
        }
    }

    /// `node` is `None` if the task's target is gone.
    fn perform_on_target(&mut self, task: Task, node: Option<&SceneNode>) {
        match (task.op, node) {
            (Op::SaveProperties, _) => self.saved_properties.push(node.map(SavedProperties::of)),
            (Op::RestoreProperties, _) => {
                if let Some(saved) = self.saved_properties.pop().flatten()
                    && let Some(node) = node
                {
                    saved.restore(node);
                }
            }
            (_, Some(node)) => self.perform_on(task, node),
            (_, None) => {}
        }
    }

    fn perform_on(&mut self, task: Task, node: &SceneNode) {
        const PLACEHOLDER: PartKind = PartKind::Wrapper(Wrapper::Backwards);
        let Self { tree: ActionTree { parts, .. }, tasks, .. } = self;
        // A composite changes its own state while it reads the other parts, so that state is taken out meanwhile.
        let mut kind = match (&mut parts[task.part].kind, task.op) {
            (PartKind::Leaf(Leaf(action)), Op::Start) => return action.start(node),
            (PartKind::Leaf(Leaf(action)), Op::Update(time)) => return action.update(&Moment::new(node, time)),
            (PartKind::Leaf(Leaf(action)), _) => return action.stop(node),
            (composite, _) => std::mem::replace(composite, PLACEHOLDER),
        };
        match &mut kind {
            PartKind::Sequence(sequence) => sequence.perform(task, parts, tasks),
            PartKind::Spawn(spawn) => spawn.perform(task, parts, tasks),
            PartKind::Repeat(repeat) => repeat.perform(task, parts, tasks),
            PartKind::Wrapper(wrapper) => wrapper.perform(task, parts, tasks),
            PartKind::Leaf(_) => {}
        }
        parts[task.part].kind = kind;
    }
}

/// Every property of a node that a built-in relative action changes. A repeat saves them while it rewinds.
struct SavedProperties {
    transform: Transform,
    skew: Vec2,
    content_size: Vec2,
    tint: Color,
}

impl SavedProperties {
    fn of(node: &SceneNode) -> Self {
        Self { transform: node.transform(), skew: node.skew(), content_size: node.content_size(), tint: node.tint() }
    }

    fn restore(self, node: &SceneNode) {
        let Self { transform, skew, content_size, tint } = self;
        node.set_transform(transform);
        node.set_skew(skew);
        node.set_content_size(content_size);
        node.set_tint(tint);
    }
}
