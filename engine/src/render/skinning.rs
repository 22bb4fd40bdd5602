//! Skins meshes on all cores, a group at a time and just ahead of their draws, for a renderer that does not skin in the
//! vertex shader.

use bytemuck::Zeroable;
use smallvec::SmallVec;

use super::Batch;
use super::submit::skin_vertex;
use crate::base::{Affine, ThreadPool};
use crate::graphics::{PackedVertex, SkinVertex, Vertex};

/// Fewer vertices than this take about as long to skin as waking the worker threads does. To check the number, run
/// `marshlight bench characters --nodes 10` with and without `--threads 1`.
const MIN_PARALLEL_VERTICES: usize = 8192;
/// A group ends with the mesh that takes it past this, so that its vertices are still in the cache when they are sent.
const VERTICES_PER_GROUP: usize = 65_536;
const VERTICES_PER_JOB: usize = 4096;
/// A group also ends at this many meshes, so that its jobs fit on the stack.
const MESHES_PER_GROUP: usize = 192;

/// The skinned vertices of a group of batches, which are handed out in the order of those batches.
#[derive(Default)]
pub(super) struct SkinnedGroup {
    vertices: Vec<PackedVertex>,
    /// Where the next batch's vertices start. `None` if the group is too small for the threads, and was not skinned.
    next_vertex: Option<usize>,
    batches_left: usize,
}

struct Job<'a> {
    vertices: &'a [Vertex],
    skin: &'a [SkinVertex],
    joint_matrices: &'a [Affine],
    skinned: &'a mut [PackedVertex],
}

impl SkinnedGroup {
    pub(super) fn clear(&mut self) {
        self.batches_left = 0;
    }

    /// The skinned vertices of the first of `upcoming`, which are all the batches that this will be called for from now on.
    /// `None` if the draw should skin them itself.
    pub(super) fn take_next<'a>(
        &mut self,
        pool: &ThreadPool,
        upcoming: impl Iterator<Item = Batch<'a>> + Clone,
    ) -> Option<&[PackedVertex]> {
        if self.batches_left == 0 {
            self.skin_group(pool, upcoming.clone());
        }
        self.batches_left -= 1;
        let start = self.next_vertex?;
        let end = start + { upcoming }.next()?.geometry.vertices().len();
        self.next_vertex = Some(end);
        self.vertices.get(start..end)
    }

    fn skin_group<'a>(&mut self, pool: &ThreadPool, upcoming: impl Iterator<Item = Batch<'a>> + Clone) {
        let mut vertex_count = 0;
        for batch in upcoming.clone().take(MESHES_PER_GROUP) {
            vertex_count += batch.geometry.vertices().len();
            self.batches_left += 1;
            if vertex_count >= VERTICES_PER_GROUP {
                break;
            }
        }
        self.next_vertex = None;
        if vertex_count < MIN_PARALLEL_VERTICES || pool.thread_count() == 1 {
            return;
        }
        if self.vertices.len() < vertex_count {
            self.vertices.resize(vertex_count, PackedVertex::zeroed());
        }

        // A geometry cannot leave its thread, so the jobs are listed first, as plain slices.
        let mut jobs = SmallVec::<[Job<'_>; 256]>::new();
        let mut unassigned = &mut self.vertices[..];
        for Batch { geometry, joint_matrices, .. } in upcoming.take(self.batches_left) {
            for (vertices, skin) in
                geometry.vertices().chunks(VERTICES_PER_JOB).zip(geometry.skin().chunks(VERTICES_PER_JOB))
            {
                let (skinned, rest) = unassigned.split_at_mut(vertices.len());
                unassigned = rest;
                jobs.push(Job { vertices, skin, joint_matrices, skinned });
            }
        }
        pool.for_each(jobs.iter_mut(), |Job { vertices, skin, joint_matrices, skinned }| {
            for ((skinned, vertex), skin) in skinned.iter_mut().zip(*vertices).zip(*skin) {
                *skinned = skin_vertex(vertex, skin, joint_matrices);
            }
        });
        self.next_vertex = Some(0);
    }
}
