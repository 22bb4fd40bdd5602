//! The schedules, in the order in which they run and by target.
//!
//! A schedule's callback is user code, and so is its `Drop`. So the methods that remove schedules return them, and the
//! caller drops them after it has stopped borrowing the table.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::ops::Bound;
use std::rc::Rc;

use super::tick::Callback;
use super::timing::{Target, TargetId, Timing};
use crate::scene::{SceneNode, WeakNode};

/// Sorts schedules into the order in which they run.
///
/// Updates come first, by priority. Timers follow, grouped by target, in the order in which the targets got their first
/// timer. Ties go to the older schedule.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum RunOrder {
    Update { priority: i32, sequence: u64 },
    Timer { target_sequence: u64, sequence: u64 },
}

/// A timer, or a target's per-frame update.
pub(super) struct Schedule {
    pub(super) target: Rc<TargetState>,
    /// `None` for an update.
    pub(super) key: Option<String>,
    /// Rises with each schedule that is added.
    pub(super) sequence: u64,
    /// The firings that remain.
    pub(super) timing: Cell<Timing>,
    /// The target's time when `accumulated_ms` was last added to.
    pub(super) last_time_ms: Cell<u64>,
    /// The scaled time that has passed and has not been spent on firings.
    pub(super) accumulated_ms: Cell<f64>,
    /// The scheduler may still hold a removed schedule, if it was running, and must not fire it again.
    pub(super) is_removed: Cell<bool>,
    pub(super) callback: RefCell<Callback>,
}

/// What the schedules of one target share.
pub(super) struct TargetState {
    pub(super) id: TargetId,
    node: Option<WeakNode>,
    /// The target's time when it was paused, or `None` if it is not paused.
    pub(super) paused_at_ms: Cell<Option<u64>>,
}

impl TargetState {
    pub(super) fn node(&self) -> Option<SceneNode> {
        self.node.as_ref()?.upgrade()
    }

    pub(super) fn is_paused(&self) -> bool {
        self.paused_at_ms.get().is_some()
    }
}

struct TargetEntry {
    state: Rc<TargetState>,
    first_timer_sequence: Option<u64>,
    /// Where each of the target's schedules is in `Table::schedules`, by key.
    schedules: HashMap<Option<String>, RunOrder>,
}

#[derive(Default)]
pub(super) struct Table {
    schedules: BTreeMap<RunOrder, Rc<Schedule>>,
    targets: HashMap<TargetId, TargetEntry>,
    pub(super) last_sequence: u64,
}

impl Table {
    pub(super) fn len(&self) -> usize {
        self.schedules.len()
    }

    pub(super) fn target(&self, id: TargetId) -> Option<&Rc<TargetState>> {
        self.targets.get(&id).map(|entry| &entry.state)
    }

    /// Adds a target that is not in the table.
    pub(super) fn add_target(&mut self, Target { id, node }: Target) -> Rc<TargetState> {
        let state = Rc::new(TargetState { id, node, paused_at_ms: Cell::new(None) });
        let entry = TargetEntry { state: Rc::clone(&state), first_timer_sequence: None, schedules: HashMap::new() };
        self.targets.insert(id, entry);
        state
    }

    pub(super) fn next_sequence(&mut self) -> u64 {
        self.last_sequence += 1;
        self.last_sequence
    }

    /// Adds `schedule`, and returns the one that it replaces. `priority` only matters for an update.
    #[must_use]
    pub(super) fn add(&mut self, schedule: Schedule, priority: i32) -> Option<Rc<Schedule>> {
        let Some(target) = self.targets.get_mut(&schedule.target.id) else { return Some(schedule.into()) };
        let sequence = schedule.sequence;
        let order = match schedule.key {
            None => RunOrder::Update { priority, sequence },
            Some(_) => {
                RunOrder::Timer { target_sequence: *target.first_timer_sequence.get_or_insert(sequence), sequence }
            }
        };
        let replaced = target.schedules.insert(schedule.key.clone(), order);
        self.schedules.insert(order, schedule.into());
        self.remove_at(replaced?)
    }

    pub(super) fn find(&self, target: TargetId, key: Option<&str>) -> Option<&Rc<Schedule>> {
        self.schedules.get(self.targets.get(&target)?.schedules.get(&key.map(str::to_owned))?)
    }

    /// The first schedule that runs after `cursor`, or with `None` the first of all. Moves `cursor` to it.
    pub(super) fn next_after(&self, cursor: &mut Option<RunOrder>) -> Option<Rc<Schedule>> {
        let start = cursor.map_or(Bound::Unbounded, Bound::Excluded);
        let (&order, schedule) = self.schedules.range((start, Bound::Unbounded)).next()?;
        *cursor = Some(order);
        Some(Rc::clone(schedule))
    }

    pub(super) fn schedules_of(&self, target: TargetId) -> impl Iterator<Item = &Rc<Schedule>> {
        let orders = self.targets.get(&target).into_iter().flat_map(|entry| entry.schedules.values());
        orders.filter_map(|order| self.schedules.get(order))
    }

    #[must_use]
    pub(super) fn remove(&mut self, target: TargetId, key: Option<&str>) -> Option<Rc<Schedule>> {
        let entry = self.targets.get_mut(&target)?;
        let order = entry.schedules.remove(&key.map(str::to_owned))?;
        // A node stays in the table as long as it lives, so that it gets only one destroy callback.
        if entry.schedules.is_empty() && entry.state.node.is_none() && !entry.state.is_paused() {
            self.targets.remove(&target);
        }
        self.remove_at(order)
    }

    #[must_use]
    pub(super) fn remove_schedules_of(&mut self, target: TargetId) -> Vec<Rc<Schedule>> {
        let keys: Vec<_> = self.schedules_of(target).map(|schedule| schedule.key.clone()).collect();
        keys.iter().filter_map(|key| self.remove(target, key.as_deref())).collect()
    }

    /// Removes the schedules of a node that is being destroyed, and the node's own entry.
    #[must_use]
    pub(super) fn remove_target(&mut self, target: TargetId) -> Vec<Rc<Schedule>> {
        let schedules = self.remove_schedules_of(target);
        self.targets.remove(&target);
        schedules
    }

    #[must_use]
    pub(super) fn clear(&mut self) -> Vec<Rc<Schedule>> {
        let targets: Vec<_> = self.targets.keys().copied().collect();
        targets.into_iter().flat_map(|target| self.remove_schedules_of(target)).collect()
    }

    fn remove_at(&mut self, order: RunOrder) -> Option<Rc<Schedule>> {
        let schedule = self.schedules.remove(&order)?;
        schedule.is_removed.set(true);
        Some(schedule)
    }
}
