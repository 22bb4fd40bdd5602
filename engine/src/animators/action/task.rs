//! The tasks by which a composed action is played, and the stack that holds them in place of the call stack.

use super::time::ActionTime;

/// The index of a part in its action's tree.
pub(super) type PartId = usize;

/// What a task does. A leaf only gets `Start`, `Update` and `Stop`; a composite sends the others to itself.
#[derive(Clone, Copy)]
pub(super) enum Op {
    Start,
    Update(ActionTime),
    Stop,
    /// A sequence goes to its next child, or a repeat to its next iteration, and plays on towards this time.
    Next(ActionTime),
    /// A sequence goes to its previous child, or a repeat to its previous iteration, and rewinds on towards this time.
    Previous(ActionTime),
    /// A spawn notes that its child with this index has been stopped.
    ChildEnded(usize),
    /// A repeat plays or rewinds iterations until it is at this time.
    Seek(ActionTime),
    /// The player pushes the node's properties onto its stack of saved ones.
    SaveProperties,
    /// The player pops that stack, and puts the node's properties back.
    RestoreProperties,
}

/// One operation on one part of an action.
#[derive(Clone, Copy)]
pub(super) struct Task {
    pub(super) part: PartId,
    pub(super) op: Op,
    /// The nearest `Wrapper::Target` above the part. Without one, the part acts on the node that holds the action.
    pub(super) target: Option<PartId>,
}

impl Task {
    /// Another task for the same part.
    pub(super) fn with(self, op: Op) -> Self {
        Self { op, ..self }
    }

    /// A task for a child of this task's part, with the same target.
    pub(super) fn for_child(self, part: PartId, op: Op) -> Self {
        Self { part, op, ..self }
    }
}

#[derive(Default)]
pub(super) struct TaskStack(Vec<Task>);

impl TaskStack {
    /// Queues `tasks` to run in the order given, before all that were pushed earlier.
    pub(super) fn push_front<const N: usize>(&mut self, tasks: [Task; N]) {
        self.0.extend(tasks.into_iter().rev());
    }

    pub(super) fn pop_front(&mut self) -> Option<Task> {
        self.0.pop()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }
}
