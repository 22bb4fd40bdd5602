//! Sequences, which play actions one after another, and spawns, which play them in parallel.

use super::Action;
use super::task::{Op, Task, TaskStack};
use super::time::ActionTime;
use super::tree::{Part, PartKind};

impl Action {
    /// Plays `parts` one after another. If a callback stops the sequence, the later parts do not run.
    pub fn sequence(parts: impl IntoIterator<Item = Self>) -> Self {
        let parts: Vec<Self> = parts.into_iter().collect();
        let mut sequence = Sequence::default();
        for part in &parts {
            sequence.push_child(part.duration_ms());
        }
        let duration_ms = sequence.duration_ms();
        Self::composite(PartKind::Sequence(sequence), duration_ms, parts)
    }

    /// Plays `parts` in parallel, for as long as the longest takes.
    pub fn spawn(parts: impl IntoIterator<Item = Self>) -> Self {
        let parts: Vec<Self> = parts.into_iter().collect();
        let duration_ms = parts.iter().map(Self::duration_ms).fold(0.0, f64::max);
        Self::composite(PartKind::Spawn(Spawn { has_ended: vec![false; parts.len()] }), duration_ms, parts)
    }

    /// This action, and then `next`.
    #[must_use]
    pub fn then(mut self, next: Self) -> Self {
        // A chain of `then` becomes one flat sequence, which finds its current part at once.
        let is_next_smaller = next.tree.parts.len() <= self.tree.parts.len();
        let root = &mut self.tree.parts[self.tree.root];
        let sequence = match &mut root.kind {
            PartKind::Sequence(sequence) if is_next_smaller => sequence,
            _ => return Self::sequence([self, next]),
        };
        sequence.push_child(next.duration_ms());
        root.duration_ms = sequence.duration_ms();
        root.cost = root.cost.saturating_add(next.tree.root_part().cost);
        let child = self.tree.append(next.tree);
        self.tree.parts[self.tree.root].children.push(child);
        Self::from_tree(self.tree)
    }

    /// This action and `other` in parallel.
    #[must_use]
    pub fn alongside(self, other: Self) -> Self {
        Self::spawn([self, other])
    }
}

#[derive(Clone, Default)]
pub(super) struct Sequence {
    /// When each child ends, from the start of the sequence.
    ends_ms: Vec<f64>,
    /// The first child that has not ended.
    current: usize,
    /// How many children have been started. They keep their start values if the clock goes back.
    started: usize,
}

impl Sequence {
    fn push_child(&mut self, child_ms: f64) {
        self.ends_ms.push(self.duration_ms() + child_ms);
    }

    fn duration_ms(&self) -> f64 {
        self.ends_ms.last().copied().unwrap_or(0.0)
    }

    fn current_start_ms(&self) -> f64 {
        self.current.checked_sub(1).map_or(0.0, |previous| self.ends_ms[previous])
    }

    pub(super) fn perform(&mut self, task: Task, parts: &[Part], tasks: &mut TaskStack) {
        let children = &parts[task.part].children;
        let time = match task.op {
            Op::Update(time) => time,
            Op::Next(time) => {
                self.current += 1;
                time
            }
            Op::Previous(time) if self.current > 0 => {
                self.current -= 1;
                time
            }
            Op::Start => {
                self.current = 0;
                self.started = 0;
                return;
            }
            Op::Stop if self.current < self.started => {
                return tasks.push_front([task.for_child(children[self.current], Op::Stop)]);
            }
            _ => return,
        };
        if time.is_before_start || (self.current > 0 && time.elapsed_ms < self.current_start_ms()) {
            tasks.push_front([task.with(Op::Previous(time))]);
            if self.current < self.started {
                tasks.push_front([task.for_child(children[self.current], Op::Update(ActionTime::BEFORE_START))]);
            }
            return;
        }
        let Some(&child) = children.get(self.current) else { return };
        let child_ms = parts[child].duration_ms;
        if time.elapsed_ms < self.ends_ms[self.current] {
            let child_time = time.at(time.elapsed_ms - self.current_start_ms(), child_ms);
            tasks.push_front([task.for_child(child, Op::Update(child_time))]);
        } else {
            let finish = task.for_child(child, Op::Update(time.at_end(child_ms)));
            tasks.push_front([finish, task.for_child(child, Op::Stop), task.with(Op::Next(time))]);
        }
        // Pushed last, so that it runs before the update above.
        if self.started == self.current {
            self.started += 1;
            tasks.push_front([task.for_child(child, Op::Start)]);
        }
    }
}

#[derive(Clone)]
pub(super) struct Spawn {
    /// Whether each child has ended and been stopped.
    has_ended: Vec<bool>,
}

impl Spawn {
    pub(super) fn perform(&mut self, task: Task, parts: &[Part], tasks: &mut TaskStack) {
        if let Op::ChildEnded(index) = task.op {
            self.has_ended[index] = true;
            return;
        }
        let Part { children, duration_ms, .. } = &parts[task.part];
        // The last child is pushed first, so that the children run in order.
        for (index, &child) in children.iter().enumerate().rev() {
            let child_ms = parts[child].duration_ms;
            // An ease may overshoot the spawn's end. The longest children follow it there, and do not end early.
            let is_longest = child_ms == *duration_ms && child_ms > 0.0;
            match task.op {
                Op::Start => {
                    self.has_ended[index] = false;
                    tasks.push_front([task.for_child(child, Op::Start)]);
                }
                Op::Update(time) if time.is_before_start || time.elapsed_ms < child_ms || is_longest => {
                    self.has_ended[index] = false;
                    tasks.push_front([task.for_child(child, Op::Update(time.at(time.elapsed_ms, child_ms)))]);
                }
                _ if self.has_ended[index] => {}
                Op::Update(time) => {
                    let finish = task.for_child(child, Op::Update(time.at_end(child_ms)));
                    tasks.push_front([finish, task.for_child(child, Op::Stop), task.with(Op::ChildEnded(index))]);
                }
                _ => tasks.push_front([task.for_child(child, Op::Stop)]),
            }
        }
    }
}
