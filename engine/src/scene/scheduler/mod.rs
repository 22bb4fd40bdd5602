//! The scheduler: timers, per-frame updates, and work that other threads post.

mod table;
mod tick;
mod timing;

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::mpsc;

pub use tick::Tick;
pub use timing::{Target, Timing};

use super::{SceneManager, SceneNode};
use crate::base::{Clock, check_finite, for_each_despite_panics};
use table::{Schedule, Table, TargetState};
use tick::Callback;

/// Bounds the firings of one timer in one frame, so that a jump of the clock cannot hang the program. An endless timer
/// drops the rest, and any other makes them up in the next frames.
const MAX_FIRINGS_PER_FRAME: u32 = 100_000;

type PostedTask = Box<dyn FnOnce(&SceneManager) + Send>;

/// A scene's timers and per-frame updates. They run at the start of [`SceneManager::animate`]: first the updates, then
/// the timers, then the work that other threads have posted.
///
/// ```
/// # use marshlight::prelude::*;
/// # let device = Device::builder().driver(DriverType::Null).build()?;
/// # let (scene, bomb) = (device.scene_manager(), device.scene_manager().add_empty());
/// scene.scheduler().schedule(&bomb, "fuse", Timing::once(3000), |tick| {
///     if let Some(bomb) = tick.node() {
///         bomb.remove();
///     }
/// });
/// # Ok::<(), marshlight::Error>(())
/// ```
///
/// A node's schedules do not keep it alive, and are dropped with it. Their time stands still while the node is paused
/// or outside the scene.
///
/// A callback may change any schedule. A removed schedule does not run again, and a new one first runs in the next
/// frame.
pub struct Scheduler {
    table: Rc<RefCell<Table>>,
    clock: Clock,
    time_scale: Cell<f32>,
    /// Set while the director is paused. Time then stands still for every schedule.
    pub(crate) is_suspended: Cell<bool>,
    task_sender: mpsc::Sender<PostedTask>,
    task_receiver: mpsc::Receiver<PostedTask>,
    /// Tasks that have been received and have not run. If one panics, the rest stay here for the next frame.
    due_tasks: RefCell<VecDeque<PostedTask>>,
}

/// Posts work to a [`Scheduler`] from any thread.
#[derive(Clone, Debug)]
pub struct Poster(mpsc::Sender<PostedTask>);

impl Poster {
    /// Queues `work` to run on the scene's thread, in its next `animate`. Returns `false` if the scene is gone.
    #[doc(alias = "performFunctionInCocosThread")]
    pub fn post(&self, work: impl FnOnce(&SceneManager) + Send + 'static) -> bool {
        self.0.send(Box::new(work)).is_ok()
    }
}

impl Scheduler {
    /// Starts a timer. It replaces any timer that `target` has under `key`.
    pub fn schedule(
        &self,
        target: impl Into<Target>,
        key: &str,
        timing: Timing,
        callback: impl FnMut(&Tick<'_>) + 'static,
    ) {
        self.add(target.into(), Some(key), 0, timing, Box::new(callback));
    }

    /// Makes `callback` run in every frame. It replaces any other update of `target`. Lower priorities run first.
    pub fn schedule_update(&self, target: impl Into<Target>, priority: i32, callback: impl FnMut(&Tick<'_>) + 'static) {
        self.add(target.into(), None, priority, Timing::every(0), Box::new(callback));
    }

    /// Whether `target` has a timer under `key` that will fire again.
    pub fn is_scheduled(&self, target: impl Into<Target>, key: &str) -> bool {
        self.table.borrow().find(target.into().id, Some(key)).is_some()
    }

    /// Removes the timer that `target` has under `key`.
    pub fn unschedule(&self, target: impl Into<Target>, key: &str) {
        self.edit(|table| table.remove(target.into().id, Some(key)));
    }

    /// Removes the per-frame update of `target`.
    pub fn unschedule_update(&self, target: impl Into<Target>) {
        self.edit(|table| table.remove(target.into().id, None));
    }

    /// Removes the update and all the timers of `target`.
    #[doc(alias = "unscheduleAllForTarget")]
    pub fn unschedule_target(&self, target: impl Into<Target>) {
        let id = target.into().id;
        for_each_despite_panics(self.edit(|table| table.remove_schedules_of(id)), drop);
    }

    /// Removes every schedule.
    pub fn unschedule_all(&self) {
        for_each_despite_panics(self.edit(Table::clear), drop);
    }

    /// Stops time for the schedules of `target`, present and future, until it is resumed.
    #[doc(alias = "pauseTarget")]
    pub fn pause(&self, target: impl Into<Target>) {
        let target = self.state_of(target.into());
        target.paused_at_ms.set(Some(self.time_of(&target)));
    }

    /// Lets the schedules of `target` continue from where they were paused.
    #[doc(alias = "resumeTarget")]
    pub fn resume(&self, target: impl Into<Target>) {
        let table = self.table.borrow();
        let Some(target) = table.target(target.into().id) else { return };
        let Some(paused_at_ms) = target.paused_at_ms.take() else { return };
        let pause_ms = self.time_of(target).wrapping_sub(paused_at_ms);
        for schedule in table.schedules_of(target.id) {
            schedule.last_time_ms.set(schedule.last_time_ms.get().wrapping_add(pause_ms));
        }
    }

    /// Whether `target` has been [paused](Self::pause).
    pub fn is_paused(&self, target: impl Into<Target>) -> bool {
        self.table.borrow().target(target.into().id).is_some_and(|target| target.is_paused())
    }

    /// How fast the schedules' time runs, relative to the timer's.
    pub fn time_scale(&self) -> f32 {
        self.time_scale.get()
    }

    /// Slows down or speeds up the schedules. To affect actions and animators too, set the timer's speed instead.
    pub fn set_time_scale(&self, scale: f32) {
        if check_finite("Scheduler::set_time_scale", &scale) {
            self.time_scale.set(scale.max(0.0));
        }
    }

    /// A handle through which other threads can post work.
    pub fn poster(&self) -> Poster {
        Poster(self.task_sender.clone())
    }
}

impl Scheduler {
    pub(super) fn new(clock: Clock) -> Self {
        let (task_sender, task_receiver) = mpsc::channel();
        Self {
            table: Rc::default(),
            clock,
            time_scale: Cell::new(1.0),
            is_suspended: Cell::new(false),
            task_sender,
            task_receiver,
            due_tasks: RefCell::default(),
        }
    }

    /// Runs everything that is due in this frame.
    pub(super) fn tick(&self, scene: &SceneManager) {
        // Callbacks may change the table, so it is searched afresh for each schedule. Those that they add are skipped.
        let newest = self.table.borrow().last_sequence;
        let mut cursor = None;
        let mut next_schedule = || self.table.borrow().next_after(&mut cursor);
        while let Some(schedule) = next_schedule() {
            if schedule.sequence <= newest {
                self.run(&schedule, scene);
            }
        }
        // The tasks are collected first, so that any which they post wait for the next frame.
        self.due_tasks.borrow_mut().extend(self.task_receiver.try_iter());
        let next_task = || self.due_tasks.borrow_mut().pop_front();
        while let Some(task) = next_task() {
            task(scene);
        }
    }

    /// Adds the frame's time to `schedule`, and fires it as many times as are due.
    fn run(&self, schedule: &Schedule, scene: &SceneManager) {
        let Schedule { target, accumulated_ms, .. } = schedule;
        let node = target.node();
        // While it is paused, the target's own clock stops. While it is inactive, the time that passes is discarded.
        let is_paused = || target.is_paused() || node.as_ref().is_some_and(SceneNode::is_paused_in_tree);
        let is_inactive = || self.is_suspended.get() || node.as_ref().is_some_and(|node| !node.is_in_scene());
        if is_paused() {
            return;
        }
        let now_ms = self.time_of(target);
        let delta_ms = now_ms.saturating_sub(schedule.last_time_ms.replace(now_ms));
        if is_inactive() {
            return;
        }
        accumulated_ms.set(accumulated_ms.get() + delta_ms as f64 * f64::from(self.time_scale()));

        for firings in 0.. {
            let timing = schedule.timing.get();
            let due_ms = timing.delay_ms.unwrap_or(timing.interval_ms) as f64;
            let is_once_a_frame = timing.interval_ms == 0;
            if (is_once_a_frame && firings > 0) || accumulated_ms.get() < due_ms {
                break;
            }
            // The previous firing may have stopped the schedule.
            if schedule.is_removed.get() || is_paused() || is_inactive() {
                break;
            }
            if firings == MAX_FIRINGS_PER_FRAME {
                if timing.times.is_none() {
                    accumulated_ms.set(accumulated_ms.get() % due_ms);
                }
                break;
            }
            let elapsed_ms = if is_once_a_frame && due_ms == 0.0 { accumulated_ms.get() } else { due_ms };
            accumulated_ms.set(accumulated_ms.get() - elapsed_ms);
            schedule.timing.set(Timing { delay_ms: None, times: timing.times.map(|times| times - 1), ..timing });
            // The key is free during the last firing, so that the callback can use it again.
            if timing.times == Some(1) {
                self.edit(|table| table.remove(target.id, schedule.key.as_deref()));
            }
            (schedule.callback.borrow_mut())(&Tick { scene, node: node.as_ref(), elapsed_ms });
        }
    }

    /// Adds a timer under `key`, or with `None` an update that has `priority`.
    fn add(&self, target: Target, key: Option<&str>, priority: i32, timing: Timing, callback: Callback) {
        if timing.paused {
            self.pause(&target);
        }
        let target = self.state_of(target);
        if timing.times == Some(0) {
            self.edit(|table| table.remove(target.id, key));
            return;
        }
        let schedule = Schedule {
            key: key.map(str::to_owned),
            sequence: self.edit(Table::next_sequence),
            timing: timing.into(),
            last_time_ms: self.time_of(&target).into(),
            accumulated_ms: Cell::new(0.0),
            is_removed: Cell::new(false),
            callback: callback.into(),
            target,
        };
        self.edit(|table| table.add(schedule, priority));
    }

    /// The state of `target`, which is added to the table if it is new.
    fn state_of(&self, target: Target) -> Rc<TargetState> {
        let id = target.id;
        if let Some(state) = self.table.borrow().target(id) {
            return Rc::clone(state);
        }
        let state = self.edit(|table| table.add_target(target));
        if let Some(node) = state.node() {
            let table = Rc::downgrade(&self.table);
            node.on_destroy(move || {
                let Some(table) = table.upgrade() else { return };
                let _removed = table.borrow_mut().remove_target(id);
            });
        }
        state
    }

    /// The time on the target's own clock, which stops while the target or its node is paused.
    fn time_of(&self, target: &TargetState) -> u64 {
        let running_ms = || target.node().map_or(self.clock.get(), |node| node.own_time_ms());
        target.paused_at_ms.get().unwrap_or_else(running_ms)
    }

    /// Borrows the table only during `edit`, so that the schedules which `edit` returns can be dropped safely.
    fn edit<R>(&self, edit: impl FnOnce(&mut Table) -> R) -> R {
        edit(&mut self.table.borrow_mut())
    }
}

impl std::fmt::Debug for Scheduler {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Scheduler({} schedules)", self.table.borrow().len())
    }
}
