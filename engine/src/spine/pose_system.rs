//! Poses all the skeletons of a scene together, on all cores.
//!
//! The first skeleton to be updated in a frame poses all those that were updated in the frame before. Each skeleton's
//! own updater then only has its events to deliver, in tree order. It poses the skeleton itself if that is new, or has
//! been changed in between, as by another skeleton's callback.
//!
//! The states are taken out of their nodes for the threads, and put back. No user code may run in between, because it
//! would find a skeleton with no bones.

use std::cell::RefCell;
use std::sync::Arc;

use super::SkeletonNode;
use super::skeleton::SkeletonState;
use crate::scene::{SceneManager, UpdateStep, UpdateSystem, WeakNode};

/// The most time that physics simulates in one frame. After a longer hitch, the rest is dropped.
const MAX_CATCH_UP_MS: f64 = 250.0;
/// The work of a pose apart from its bones, as a number of bones.
const JOB_OVERHEAD_IN_BONES: usize = 8;
/// Less work than this, counted in bones, takes about 150 microseconds, and is not worth waking the threads for. To
/// check the number, run `marshlight bench spine --file FILE --nodes 50` with and without `--threads 1`.
const MIN_BONES_FOR_THREADS: usize = 3072;
/// About how much work a thread takes at a time, counted in bones.
const BONES_PER_BATCH: usize = 512;

#[derive(Default)]
pub(super) struct PoseSystem {
    /// The skeletons that have been updated in this frame.
    updated: RefCell<Vec<WeakNode<SkeletonNode>>>,
    /// The skeletons that were updated in the frame before, until they have been posed.
    expected: RefCell<Vec<WeakNode<SkeletonNode>>>,
    scratch: RefCell<Scratch>,
    /// What a skeleton holds while its state is with a job.
    placeholder: Arc<SkeletonState>,
}

/// The lists of one run. They are empty between runs, and kept for their memory.
#[derive(Default)]
struct Scratch {
    nodes: Vec<SkeletonNode>,
    /// The owner of each of `jobs`, as an index into `nodes`.
    lenders: Vec<usize>,
    jobs: Vec<PoseJob>,
}

pub(super) struct PoseJob {
    pub(super) state: Arc<SkeletonState>,
    /// The time to advance by first.
    pub(super) elapsed_ms: Option<f64>,
}

impl SkeletonState {
    pub(super) fn pose_in_scene(&mut self) {
        self.pending_physics_ms = self.pending_physics_ms.min(MAX_CATCH_UP_MS);
        self.pose();
    }
}

impl PoseSystem {
    /// Each skeleton's updater calls this first.
    pub(super) fn begin_update(&self, node: &SkeletonNode, scene: &SceneManager) {
        self.updated.borrow_mut().push(node.downgrade());
        if !self.expected.borrow().is_empty() {
            self.pose_expected_nodes(scene);
        }
    }

    fn pose_expected_nodes(&self, scene: &SceneManager) {
        let mut scratch = self.scratch.take();
        let Scratch { nodes, lenders, jobs } = &mut scratch;
        let will_be_updated = |node: &SkeletonNode| {
            node.is_truly_visible()
                && !node.is_paused_in_tree()
                && node.scene_manager().is_some_and(|own| std::ptr::eq(&*own, scene))
        };
        nodes.extend(self.expected.borrow_mut().drain(..).filter_map(|node| node.upgrade()).filter(will_be_updated));

        // Reading an absolute transform may run user code, so it comes before any state is lent.
        let mut bone_count = 0;
        for node in nodes.iter() {
            _ = node.with_mut_untracked(|skeleton| {
                node.pass_motion_to_physics(skeleton);
                bone_count += skeleton.data.bones().len() + JOB_OVERHEAD_IN_BONES;
            });
        }
        let timer_ms = scene.timer().time_ms();
        for (index, node) in nodes.iter().enumerate() {
            if let Some(job) = node.lend_state(timer_ms, &self.placeholder) {
                lenders.push(index);
                jobs.push(job);
            }
        }
        run_jobs(jobs, bone_count, scene);
        for (index, job) in lenders.drain(..).zip(jobs.drain(..)) {
            _ = nodes[index].with_mut_untracked(|skeleton| skeleton.state = job.state);
        }
        // A skeleton now counts as posed, so a follower that is read before the skeleton's update must be in place.
        for node in nodes.iter() {
            _ = node.with_mut_untracked(|skeleton| node.move_followers(skeleton));
        }
        nodes.clear();
        self.scratch.replace(scratch);
    }
}

fn run_jobs(jobs: &mut [PoseJob], bone_count: usize, scene: &SceneManager) {
    let run_batch = |batch: &mut [PoseJob]| {
        for job in batch {
            let state = Arc::make_mut(&mut job.state);
            if let Some(elapsed_ms) = job.elapsed_ms {
                state.advance(elapsed_ms);
            }
            state.pose_in_scene();
        }
    };
    if bone_count < MIN_BONES_FOR_THREADS || jobs.len() < 2 {
        run_batch(jobs);
    } else {
        let jobs_per_batch = jobs.len().div_ceil(bone_count / BONES_PER_BATCH);
        scene.thread_pool().for_each(jobs.chunks_mut(jobs_per_batch), run_batch);
    }
}

impl UpdateSystem for PoseSystem {
    fn step(&self) -> UpdateStep {
        UpdateStep::Timers
    }

    /// Begins a frame.
    fn run(&self, _: &SceneManager) {
        let mut expected = self.expected.borrow_mut();
        expected.clear();
        expected.append(&mut self.updated.borrow_mut());
    }
}
