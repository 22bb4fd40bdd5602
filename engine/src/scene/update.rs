//! The update half of a frame: the one ordered list of steps that [`SceneManager::animate`] runs.
//!
//! To add a step:
//!
//! 1. Add a variant to [`UpdateStep`], at the position where the step is to run.
//! 2. Give it a name, and an arm in `run_built_in_work`. The arm is empty unless the work belongs to `scene`.
//! 3. For work of a higher module, implement [`UpdateSystem`] there. Call [`SceneManager::system`] wherever that module
//!    is first used, as `sprite/director.rs` does. A system does not run before that call.
//! 4. Add the step to the lists in the docs of `animate` and in `docs/animators.md`.
//!
//! A step that visits nodes must do so in tree order, so that a frame never depends on which memory slot was free or on
//! what was used first: see [`SceneNode::cmp_tree_order`], or `graph/ordered_set.rs` for a set that stays sorted.

use std::any::{Any, type_name};
use std::cell::RefCell;
use std::cmp::Ordering;
use std::rc::Rc;

use smallvec::SmallVec;

use super::{FrameStage, SceneManager, SceneNode, UpdateStage};
use crate::base::{Handle, Result, StepTimer, ThreadPool};

/// Declares the enum together with its `ALL`, so that no variant can be left out of that list.
macro_rules! with_all_variants {
    ($(#[$attribute:meta])* $visibility:vis enum $name:ident { $($(#[$doc:meta])* $variant:ident,)* }) => {
        $(#[$attribute])*
        $visibility enum $name { $($(#[$doc])* $variant,)* }

        impl $name {
            const ALL: &[Self] = &[$(Self::$variant),*];
        }
    };
}

with_all_variants! {
    /// The steps of [`SceneManager::animate`], in the order in which they run.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) enum UpdateStep {
        /// The scheduler's per-frame updates and timers.
        Timers,
        /// The uploads of background loads, and the callbacks of those that have finished.
        Loads,
        /// The animators of [`UpdateStage::Early`].
        EarlyAnimators,
        /// The animators that [`Animator::pure`](super::Animator::pure) made.
        PureAnimators,
        /// The animators of [`UpdateStage::Main`], and actions.
        Animators,
        /// Bodies that collide, once the animators have steered them and have moved what they stand on.
        Physics,
        /// The [updaters](super::ISceneNode::updater) of node kinds: skeletons, particles, followers and users' kinds.
        Poses,
        /// The animators of [`UpdateStage::AfterPose`].
        AfterPoseAnimators,
        /// The animators of [`UpdateStage::Late`].
        LateAnimators,
        /// The removals that [`SceneNode::remove_later`] queued.
        Removals,
        /// The listeners for [`FrameStage::AfterUpdate`].
        AfterUpdate,
        /// Scripts, such as Creator's.
        Scripts,
        /// The layout of user interfaces, after everything that may add or resize a node.
        Layout,
        /// The director's scene changes and transitions.
        SceneChanges,
    }
}

impl UpdateStep {
    /// What the frame's statistics call the step.
    fn name(self) -> &'static str {
        match self {
            Self::Timers => "timers",
            Self::Loads => "loads",
            Self::EarlyAnimators => "early animators",
            Self::PureAnimators => "pure animators",
            Self::Animators => "animators",
            Self::Physics => "physics",
            Self::Poses => "poses",
            Self::AfterPoseAnimators => "after-pose animators",
            Self::LateAnimators => "late animators",
            Self::Removals => "removals",
            Self::AfterUpdate => "listeners",
            Self::Scripts => "scripts",
            Self::Layout => "layout",
            Self::SceneChanges => "scene changes",
        }
    }
}

/// Work that a higher module does in each frame. [`SceneManager::system`] registers it for one scene manager, and
/// [`SceneManager::device_system`] for all those of a device.
pub(crate) trait UpdateSystem: Any {
    /// The step at which the system runs, after the scene's own work for that step. Asked once, at registration.
    fn step(&self) -> UpdateStep;

    fn run(&self, scene: &SceneManager);

    /// Called before each drawing of the scene, to finish work that the system has put off since its step.
    fn before_draw(&self, _scene: &SceneManager) {}
}

/// The systems of one scene manager or of one device, at most one of each type.
#[derive(Default)]
pub(super) struct UpdateSystems {
    /// Sorted by type name, so that the order within a step does not depend on the order of registration. Work that
    /// needs a particular order needs a step of its own.
    entries: RefCell<Vec<Entry>>,
}

struct Entry {
    step: UpdateStep,
    type_name: &'static str,
    system: Rc<dyn UpdateSystem>,
}

impl UpdateSystems {
    fn get_or_insert_with<T: UpdateSystem>(&self, make: impl FnOnce() -> T) -> Rc<T> {
        self.get().unwrap_or_else(|| {
            let system = Rc::new(make());
            self.insert(Rc::clone(&system));
            system
        })
    }

    fn get<T: UpdateSystem>(&self) -> Option<Rc<T>> {
        self.entries.borrow().iter().find_map(|entry| (Rc::clone(&entry.system) as Rc<dyn Any>).downcast().ok())
    }

    fn insert<T: UpdateSystem>(&self, system: Rc<T>) {
        let new = Entry { step: system.step(), type_name: type_name::<T>(), system };
        let mut entries = self.entries.borrow_mut();
        let index = entries.partition_point(|entry| entry.type_name < new.type_name);
        entries.insert(index, new);
    }

    fn run(&self, step: UpdateStep, scene: &SceneManager) {
        for system in self.copy_list(|entry| entry.step == step) {
            system.run(scene);
        }
    }

    fn before_draw(&self, scene: &SceneManager) {
        for system in self.copy_list(|_| true) {
            system.before_draw(scene);
        }
    }

    /// A copy is needed to call the systems, because a system may register another, or close the device.
    fn copy_list(&self, is_wanted: impl Fn(&Entry) -> bool) -> SmallVec<[Rc<dyn UpdateSystem>; 8]> {
        self.entries.borrow().iter().filter(|entry| is_wanted(entry)).map(|entry| Rc::clone(&entry.system)).collect()
    }

    pub(super) fn clear(&self) {
        drop(self.entries.take());
    }
}

impl SceneManager {
    /// Updates the scene for the timer's present time. The steps run in this order:
    ///
    /// 1. The [scheduler](Self::scheduler)'s updates and timers.
    /// 2. The uploads of background loads, and the callbacks of those that have finished.
    /// 3. The animators of [`UpdateStage::Early`].
    /// 4. [Pure animators](super::Animator::pure), on all cores.
    /// 5. The animators of [`UpdateStage::Main`], which is the default.
    /// 6. Physics: bodies that collide.
    /// 7. The [updaters](super::ISceneNode::updater) of node kinds, such as skeletons and particles.
    /// 8. The animators of [`UpdateStage::AfterPose`].
    /// 9. The animators of [`UpdateStage::Late`].
    /// 10. The removals that [`SceneNode::remove_later`] queued.
    /// 11. The listeners for [`FrameStage::AfterUpdate`].
    /// 12. Creator's scripts.
    /// 13. Creator's layout.
    /// 14. The director's scene changes.
    ///
    /// Each stage's animators, updaters, scripts and layout run in tree order: a parent before its children, and
    /// siblings in the order in which they were added. Within a stage, a node's animators run in the order in which
    /// they were added.
    ///
    /// # Errors
    /// [`Busy`](crate::ErrorKind::Busy) inside a callback, or the device is closed.
    pub fn animate(&self) -> Result<()> {
        self.services.run_frame_phase(|| {
            self.services.timer.begin_animating();
            let mut timer = StepTimer::start();
            for &step in UpdateStep::ALL {
                self.run_built_in_work(step);
                self.systems.run(step, self);
                self.services.systems.run(step, self);
                timer.end_step(step.name());
            }
            self.stats.borrow_mut().update_times = timer.times;
            Ok(())
        })
    }

    fn run_built_in_work(&self, step: UpdateStep) {
        match step {
            UpdateStep::Timers => self.scheduler.tick(self),
            UpdateStep::Loads => self.finish_background_loads(),
            UpdateStep::EarlyAnimators => {
                self.graph.store.borrow_mut().animators.begin_frame();
                self.stats.borrow_mut().animators_run = 0;
                self.run_stage(UpdateStage::Early);
            }
            UpdateStep::PureAnimators => {
                let now_ms = self.services.timer.time_ms();
                let run = || self.graph.run_pure_animators(&self.services.thread_pool, now_ms);
                self.count_animators_run(self.graph.without_blends_on_pure_nodes(run));
            }
            UpdateStep::Animators => self.run_stage(UpdateStage::Main),
            UpdateStep::Poses => self.graph.run_updaters(),
            UpdateStep::AfterPoseAnimators => self.run_stage(UpdateStage::AfterPose),
            UpdateStep::LateAnimators => self.run_stage(UpdateStage::Late),
            UpdateStep::Removals => self.remove_queued_nodes(),
            UpdateStep::AfterUpdate => self.dispatcher.notify_stage(self, FrameStage::AfterUpdate),
            UpdateStep::Physics | UpdateStep::Scripts | UpdateStep::Layout | UpdateStep::SceneChanges => {}
        }
    }

    fn run_stage(&self, stage: UpdateStage) {
        self.count_animators_run(self.graph.run_animators(stage, self.services.timer.time_ms()));
    }

    fn count_animators_run(&self, count: usize) {
        self.stats.borrow_mut().animators_run += count;
    }

    /// The device's worker threads, on which large scenes are updated. A program may give them work of its own.
    pub fn thread_pool(&self) -> Handle<ThreadPool> {
        self.services.thread_pool.grab()
    }

    pub(super) fn prepare_systems_for_drawing(&self) {
        self.systems.before_draw(self);
        self.services.systems.before_draw(self);
        self.graph.run_draw_updaters();
    }

    /// The scene's one system of type `T`. The first call makes it with `make` and registers it.
    pub(crate) fn system<T: UpdateSystem>(&self, make: impl FnOnce() -> T) -> Rc<T> {
        self.systems.get_or_insert_with(make)
    }

    /// As [`system`](Self::system), but every scene manager of the device runs it, after its own systems of that step.
    /// This suits work that follows a node from one scene manager to another.
    pub(crate) fn device_system<T: UpdateSystem>(&self, make: impl FnOnce() -> T) -> Rc<T> {
        self.services.systems.get_or_insert_with(make)
    }

    /// A number that changes whenever the tree order of the scene's nodes may have. A system that keeps a list in tree
    /// order need not sort it again while this stays the same.
    pub(crate) fn structure_version(&self) -> u64 {
        self.graph.store.borrow().structure_version
    }

    /// Nodes leave the queue one at a time, so the rest stay queued if a destructor panics. Nodes that a destructor
    /// queues wait for the next frame.
    fn remove_queued_nodes(&self) {
        let count = self.graph.deletion_queue.borrow().len();
        for _ in 0..count {
            let queued = self.graph.deletion_queue.borrow_mut().pop_front();
            if let Some(node) = queued.and_then(|node| node.upgrade()) {
                node.remove();
            }
        }
    }
}

impl SceneNode {
    /// Compares two nodes by tree order, in O(log depth).
    ///
    /// The order is total, so it is safe to sort by. Between nodes of separate trees it has no meaning.
    pub(crate) fn cmp_tree_order(&self, other: &Self) -> Ordering {
        let by_graph = Rc::as_ptr(&self.0.graph.borrow()).cmp(&Rc::as_ptr(&other.0.graph.borrow()));
        by_graph.then_with(|| self.with_store(|store, slot| store.cmp_tree_order(slot, other.slot())))
    }
}
