//! Callbacks at set times and in every frame.

mod table;
mod timing;

use std::cell::{Cell, RefCell};
use std::ops::Bound;
use std::rc::Rc;
use std::sync::mpsc;

pub use timing::{Target, Timing};

use super::{SceneManager, SceneNode};
use crate::base::{Clock, accept};
use table::{Callback, Owner, Schedule, Table};

/// A timer that has no end drops the firings past so many in one frame, so that a leap of the clock cannot hang it.
const MOST_CATCH_UPS: u32 = 100_000;

type Errand = Box<dyn FnOnce(&SceneManager) + Send>;

/// A scene's timers and per-frame updates. It runs at the start of [`SceneManager::animate`]: first the updates, then
/// the timers, then what other threads have posted.
///
/// ```
/// # use marshlight::prelude::*;
/// # let device = Device::builder().driver(DriverType::Null).build()?;
/// # let (scene, bomb) = (device.scene_manager(), device.scene_manager().add_empty());
/// scene.scheduler().schedule(&bomb, "fuse", Timing::once(3000), |tick| {
///     tick.node().inspect(|bomb| bomb.remove());
/// });
/// # Ok::<(), marshlight::Error>(())
/// ```
///
/// A node's schedules do not own it. They get no time while it is paused or outside the scene, and end with it.
/// A callback may change any schedule: what it removes does not run again, and what it adds first runs in the next frame.
pub struct Scheduler {
    table: Rc<RefCell<Table>>,
    clock: Clock,
    time_scale: Cell<f32>,
    pub(crate) is_suspended: Cell<bool>,
    errands: (mpsc::Sender<Errand>, mpsc::Receiver<Errand>),
}

/// What a scheduled callback is told.
#[derive(Debug)]
pub struct Tick<'a> {
    scene: &'a SceneManager,
    node: Option<&'a SceneNode>,
    elapsed_ms: f64,
}

impl Tick<'_> {
    /// The time that this call stands for: the interval, the delay, or the length of the frame.
    #[doc(alias = "dt")]
    pub fn seconds(&self) -> f32 {
        (self.elapsed_ms / 1000.0) as f32
    }

    /// The target, if that is a node.
    pub fn node(&self) -> Option<&SceneNode> {
        self.node
    }

    /// The scene.
    pub fn scene(&self) -> &SceneManager {
        self.scene
    }
}

/// Posts work to a [`Scheduler`] from any thread.
#[derive(Clone, Debug)]
pub struct Poster(mpsc::Sender<Errand>);

impl Poster {
    /// Has `work` run on the scene's thread, in its next `animate`. Returns `false` if the scene has gone.
    #[doc(alias = "performFunctionInCocosThread")]
    pub fn post(&self, work: impl FnOnce(&SceneManager) + Send + 'static) -> bool {
        self.0.send(Box::new(work)).is_ok()
    }
}

impl Scheduler {
    /// Starts a timer, in place of any that `target` has under `key`.
    pub fn schedule(
        &self,
        target: impl Into<Target>,
        key: &str,
        timing: Timing,
        callback: impl FnMut(&Tick<'_>) + 'static,
    ) {
        self.add(target.into(), (Some(key), 0), timing, Box::new(callback));
    }

    /// Has `callback` run in every frame, in place of any other update of `target`. Lower priorities run first.
    pub fn schedule_update(&self, target: impl Into<Target>, priority: i32, callback: impl FnMut(&Tick<'_>) + 'static) {
        self.add(target.into(), (None, priority), Timing::every(0), Box::new(callback));
    }

    /// Whether `target` has a timer under `key` that will fire again.
    pub fn is_scheduled(&self, target: impl Into<Target>, key: &str) -> bool {
        self.table.borrow().find(target.into().id, Some(key)).is_some()
    }

    /// Ends one timer.
    pub fn unschedule(&self, target: impl Into<Target>, key: &str) {
        self.edit(|table| table.remove(target.into().id, Some(key)));
    }

    /// Ends the update of `target`.
    pub fn unschedule_update(&self, target: impl Into<Target>) {
        self.edit(|table| table.remove(target.into().id, None));
    }

    /// Ends the update and all the timers of `target`.
    #[doc(alias = "unscheduleAllForTarget")]
    pub fn unschedule_target(&self, target: impl Into<Target>) {
        self.edit(|table| table.remove_all(target.into().id));
    }

    /// Ends every schedule.
    pub fn unschedule_all(&self) {
        self.edit(Table::clear);
    }

    /// Gives the schedules of `target`, present and future, no time until it is resumed.
    #[doc(alias = "pauseTarget")]
    pub fn pause(&self, target: impl Into<Target>) {
        let owner = self.open(target.into());
        owner.paused_at_ms.set(Some(self.time_of(&owner)));
    }

    /// Lets the schedules of `target` go on from where they were.
    #[doc(alias = "resumeTarget")]
    pub fn resume(&self, target: impl Into<Target>) {
        let (table, id) = (self.table.borrow(), target.into().id);
        let Some((owner, paused_at_ms)) = table.owner(id).and_then(|owner| Some((owner, owner.paused_at_ms.take()?)))
        else {
            return;
        };
        let pause_ms = self.time_of(owner).wrapping_sub(paused_at_ms);
        table.schedules_of(id).for_each(|schedule| schedule.seen_ms.set(schedule.seen_ms.get().wrapping_add(pause_ms)));
    }

    /// Whether [`pause`](Self::pause) holds `target`.
    pub fn is_paused(&self, target: impl Into<Target>) -> bool {
        self.table.borrow().owner(target.into().id).is_some_and(|owner| owner.paused_at_ms.get().is_some())
    }

    /// The schedules' milliseconds for each of the timer's.
    pub fn time_scale(&self) -> f32 {
        self.time_scale.get()
    }

    /// Slows or hurries the schedules. To do so with actions and animators too, set the timer's speed instead.
    pub fn set_time_scale(&self, scale: f32) {
        if accept("Scheduler::set_time_scale", &scale) {
            self.time_scale.set(scale.max(0.0));
        }
    }

    /// A way in for other threads.
    pub fn poster(&self) -> Poster {
        Poster(self.errands.0.clone())
    }
}

impl Scheduler {
    pub(super) fn new(clock: Clock) -> Self {
        Self {
            table: Rc::default(),
            clock,
            time_scale: Cell::new(1.0),
            is_suspended: Cell::new(false),
            errands: mpsc::channel(),
        }
    }

    pub(super) fn tick(&self, scene: &SceneManager) {
        let (newest, mut after) = (self.table.borrow().age, Bound::Unbounded);
        let next = |after| {
            self.table
                .borrow()
                .schedules
                .range((after, Bound::Unbounded))
                .next()
                .map(|(turn, it)| (*turn, Rc::clone(it)))
        };
        while let Some((turn, schedule)) = next(after) {
            after = Bound::Excluded(turn);
            if schedule.age <= newest {
                self.run(&schedule, scene);
            }
        }
        // Collecting first leaves what these post for the next frame.
        self.errands.1.try_iter().collect::<Vec<_>>().into_iter().for_each(|errand| errand(scene));
    }

    fn run(&self, schedule: &Schedule, scene: &SceneManager) {
        let (owner, elapsed) = (&schedule.owner, &schedule.elapsed_ms);
        let node = owner.node.as_ref().and_then(|node| node.upgrade());
        let is_held = || owner.paused_at_ms.get().is_some() || node.as_ref().is_some_and(SceneNode::is_frozen);
        let is_away = || self.is_suspended.get() || node.as_ref().is_some_and(|node| !node.is_in_scene());
        if is_held() {
            return;
        }
        let now_ms = self.time_of(owner);
        let passed_ms = now_ms.saturating_sub(schedule.seen_ms.replace(now_ms));
        if is_away() {
            return;
        }
        elapsed.set(elapsed.get() + passed_ms as f64 * f64::from(self.time_scale()));
        for firings in 0.. {
            let timing = schedule.timing.get();
            let due_ms = timing.delay_ms.unwrap_or(timing.interval_ms) as f64;
            if firings > 0 && timing.interval_ms == 0
                || elapsed.get() < due_ms
                || schedule.is_struck_off.get()
                || is_held()
                || is_away()
            {
                break;
            }
            if firings == MOST_CATCH_UPS && timing.times.is_none() {
                return elapsed.set(elapsed.get() % due_ms);
            }
            let elapsed_ms = if due_ms == 0.0 && timing.interval_ms == 0 { elapsed.get() } else { due_ms };
            elapsed.set(elapsed.get() - elapsed_ms);
            schedule.timing.set(Timing { delay_ms: None, times: timing.times.map(|times| times - 1), ..timing });
            // The key is free during the last firing, so that the callback can use it again.
            if timing.times == Some(1) {
                self.edit(|table| table.remove(owner.id, schedule.key.as_deref()));
            }
            (schedule.callback.borrow_mut())(&Tick { scene, node: node.as_ref(), elapsed_ms });
        }
    }

    fn add(&self, target: Target, (key, priority): (Option<&str>, i32), timing: Timing, callback: Callback) {
        if timing.paused {
            self.pause(&target);
        }
        let owner = self.open(target);
        if timing.times == Some(0) {
            return drop(self.edit(|table| table.remove(owner.id, key)));
        }
        let age = self.edit(|table| {
            table.age += 1;
            table.age
        });
        let (seen_ms, key, (elapsed_ms, is_struck_off)) =
            (self.time_of(&owner).into(), key.map(str::to_owned), Default::default());
        let schedule = Schedule {
            owner,
            key,
            age,
            timing: timing.into(),
            seen_ms,
            elapsed_ms,
            is_struck_off,
            callback: callback.into(),
        };
        self.edit(|table| table.add(schedule, priority));
    }

    fn open(&self, target: Target) -> Rc<Owner> {
        let (owner, is_new) = self.edit(|table| table.open(target));
        if let Some(node) = owner.node.as_ref().filter(|_| is_new).and_then(|node| node.upgrade()) {
            let (table, id) = (Rc::downgrade(&self.table), owner.id);
            node.on_destroy(move || drop(table.upgrade().map(|table| table.borrow_mut().close(id))));
        }
        owner
    }

    fn time_of(&self, owner: &Owner) -> u64 {
        let own_ms =
            || owner.node.as_ref().and_then(|node| node.upgrade()).map_or(self.clock.get(), |node| node.own_time_ms());
        owner.paused_at_ms.get().unwrap_or_else(own_ms)
    }

    /// What `edit` returns is dropped after the books have been closed.
    fn edit<R>(&self, edit: impl FnOnce(&mut Table) -> R) -> R {
        edit(&mut self.table.borrow_mut())
    }
}

impl std::fmt::Debug for Scheduler {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Scheduler({} schedules)", self.table.borrow().schedules.len())
    }
}
