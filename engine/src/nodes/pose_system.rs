//! Poses all the animated meshes that are stale together, on all cores.
//!
//! The poses are taken out of their nodes for the threads, and put back. No user code may run in between, because it
//! would find a node with no pose.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::AnimatedMeshNode;
use super::animated_mesh_posing::LentPose;
use super::pose_job::PoseJob;
use crate::mesh::Rig;
use crate::scene::{SceneManager, UpdateStep, UpdateSystem, WeakNode};

/// The work of a pose apart from its joints, as a number of joints.
const JOB_OVERHEAD_IN_JOINTS: usize = 32;
/// Less work than this, counted in joints, takes about 100 microseconds, and is not worth waking the threads for. To
/// check the number, run `marshlight bench crowd --nodes 100` with and without `--threads 1`.
const MIN_JOINTS_FOR_THREADS: usize = 8192;
/// How many jobs a thread takes at a time.
const JOBS_PER_BATCH: usize = 16;

/// The animated meshes of one device that are waiting to be posed.
#[derive(Default)]
pub(super) struct PoseSystem {
    /// A node may be listed twice, or have been posed on demand since it was queued.
    queue: RefCell<Vec<WeakNode<AnimatedMeshNode>>>,
    scratch: RefCell<Scratch>,
    step_count: Cell<u64>,
}

/// The lists of one run. They are empty between runs, and kept for their memory.
#[derive(Default)]
struct Scratch {
    queue: Vec<WeakNode<AnimatedMeshNode>>,
    nodes: Vec<AnimatedMeshNode>,
    /// The owner of each of `jobs`.
    lenders: Vec<Lender>,
    jobs: Vec<PoseJob>,
    posed: Vec<AnimatedMeshNode>,
}

struct Lender {
    node: AnimatedMeshNode,
    rig: Rc<Rig>,
}

impl PoseSystem {
    /// How many pose steps have run. The count tells two frames apart even while the timer is stopped.
    pub(super) fn step_count(&self) -> u64 {
        self.step_count.get()
    }

    pub(super) fn enqueue_node(&self, node: &AnimatedMeshNode) {
        let mut queue = self.queue.borrow_mut();
        if queue.len() == queue.capacity() {
            // A program that never animates or draws must not collect the nodes that it has destroyed.
            queue.retain(|queued| queued.upgrade().is_some());
            let kept = queue.len();
            queue.reserve(kept);
        }
        queue.push(node.downgrade());
    }

    fn pose_queued_nodes(&self, scene: &SceneManager) {
        if self.queue.borrow().is_empty() {
            return;
        }
        let mut scratch = self.scratch.take();
        let Scratch { queue, nodes, lenders, jobs, posed } = &mut scratch;
        queue.append(&mut self.queue.borrow_mut());
        nodes.extend(queue.drain(..).filter_map(|queued| queued.upgrade()));

        // Reading an absolute transform may run user code, so it comes before any pose is lent.
        for node in nodes.iter() {
            node.note_absolute_transform();
        }
        for node in nodes.drain(..) {
            let lent = node.with_mut_untracked(|kind| {
                kind.posing.is_queued = false;
                kind.lend_pose()
            });
            match lent {
                Ok(Some(LentPose { rig, job })) => {
                    lenders.push(Lender { node, rig });
                    jobs.push(job);
                }
                Ok(None) => posed.push(node),
                Err(_) => {
                    // The node is in use further up, and keeps its place in the queue.
                    self.enqueue_node(&node);
                    posed.push(node);
                }
            }
        }
        let unchanged_count = posed.len();

        run_jobs(jobs, scene);
        for (Lender { node, rig }, job) in lenders.drain(..).zip(jobs.drain(..)) {
            _ = node.with_mut_untracked(|kind| kind.return_pose(LentPose { rig, job }));
            posed.push(node);
        }
        for node in &posed[unchanged_count..] {
            node.publish_pose();
        }
        // A handle may be a node's last, so none is dropped until every pose is back.
        posed.clear();
        self.scratch.replace(scratch);
    }
}

fn run_jobs(jobs: &mut [PoseJob], scene: &SceneManager) {
    let run_batch = |batch: &mut [PoseJob]| {
        for job in batch {
            job.run_job();
        }
    };
    let joints: usize = jobs.iter().map(|job| job.buffers.model_matrices.len() + JOB_OVERHEAD_IN_JOINTS).sum();
    if joints < MIN_JOINTS_FOR_THREADS || jobs.len() <= JOBS_PER_BATCH {
        run_batch(jobs);
    } else {
        scene.thread_pool().for_each(jobs.chunks_mut(JOBS_PER_BATCH), run_batch);
    }
}

impl UpdateSystem for PoseSystem {
    fn step(&self) -> UpdateStep {
        UpdateStep::Poses
    }

    fn run(&self, scene: &SceneManager) {
        self.step_count.set(self.step_count.get() + 1);
        self.pose_queued_nodes(scene);
    }

    fn before_draw(&self, scene: &SceneManager) {
        self.pose_queued_nodes(scene);
    }
}
