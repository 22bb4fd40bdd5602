//! Runs the paint jobs of a 2D queue on all cores, and puts what they drew in their places among its commands.

use std::ops::Range;
use std::sync::Arc;

use super::clipping::ClipPlane;
use super::command::{Command, CommandKind, DrawState, Source, StencilState, Triangles};
use super::job::{IPaintJob, JobCanvas, JobOutput};
use super::queue::Queue;
use super::surface::Surface;
use super::triangles::Pen;
use crate::base::{Handle, ThreadPool, Vec2, for_each_despite_panics, vec2};
use crate::graphics::Texture;

/// Jobs are added to a batch until it has this many vertices. A thread takes a batch at a time.
const VERTICES_PER_BATCH: usize = 4096;
/// Fewer batches than this take under 200 microseconds, and are not worth waking the threads for. To check the number,
/// run `marshlight bench spine --file FILE --nodes 50` with and without `--threads 1`.
const MIN_BATCHES_FOR_THREADS: usize = 6;
/// The work of a job apart from its vertices, as a number of vertices.
const JOB_OVERHEAD_IN_VERTICES: usize = 16;

/// The jobs of one queue, and what they have drawn.
#[derive(Default)]
pub(super) struct JobQueue {
    jobs: Vec<QueuedJob>,
    /// The textures of all the jobs, one job after another.
    textures: Vec<Option<Handle<Texture>>>,
    /// Parallel to `textures`, which cannot go to another thread.
    texture_sizes: Vec<Option<Vec2>>,
    /// The clip planes of all the jobs, one job after another.
    clip_planes: Vec<ClipPlane>,
    /// The jobs of each batch.
    batches: Vec<Range<usize>>,
    vertices_in_last_batch: usize,
    /// One for each batch. Those past the last batch are empty, and kept for their memory.
    pub(super) outputs: Vec<JobOutput>,
    /// Empty, and kept for its memory.
    spare_commands: Vec<Command>,
}

struct QueuedJob {
    job: Arc<dyn IPaintJob>,
    pen: Pen,
    clip_planes: Range<usize>,
    textures: Range<usize>,
    batch: usize,
}

impl JobQueue {
    fn run(&mut self, surface: &Surface, pool: Option<&ThreadPool>) {
        let Self { jobs, texture_sizes, clip_planes: all_planes, batches, outputs, .. } = self;
        if outputs.len() < batches.len() {
            outputs.resize_with(batches.len(), JobOutput::default);
        }
        let run_batch = |(batch, output): (&Range<usize>, &mut JobOutput)| {
            for QueuedJob { job, pen, clip_planes, textures, .. } in &jobs[batch.clone()] {
                let texture_sizes = &texture_sizes[textures.clone()];
                let clip_planes = &all_planes[clip_planes.clone()];
                job.paint(&mut JobCanvas { output, surface, pen, clip_planes, texture_sizes });
                output.run_ends.push(output.runs.len());
            }
        };
        match pool {
            Some(pool) if batches.len() >= MIN_BATCHES_FOR_THREADS => {
                pool.for_each(batches.iter().zip(outputs), run_batch);
            }
            _ => for_each_despite_panics(batches.iter().zip(outputs), run_batch),
        }
    }

    /// Drops users' jobs, so no scene may be borrowed.
    pub(super) fn clear(&mut self) {
        let Self {
            jobs,
            textures,
            texture_sizes,
            clip_planes,
            batches,
            vertices_in_last_batch,
            outputs,
            spare_commands: _,
        } = self;
        textures.clear();
        texture_sizes.clear();
        clip_planes.clear();
        batches.clear();
        *vertices_in_last_batch = 0;
        for output in outputs {
            output.clear();
        }
        jobs.clear();
    }
}

impl Queue {
    /// Queues a job that will draw about `vertex_count` vertices.
    pub(crate) fn push_job<'t>(
        &mut self,
        pen: &Pen,
        job: Arc<dyn IPaintJob>,
        vertex_count: usize,
        textures: impl Iterator<Item = Option<&'t Handle<Texture>>>,
    ) {
        let queue = &mut self.jobs;
        let first_texture = queue.textures.len();
        for texture in textures {
            let size = texture.map(|texture| texture.size()).map(|(width, height)| vec2(width as f32, height as f32));
            queue.texture_sizes.push(size);
            queue.textures.push(texture.cloned());
        }
        let first_plane = queue.clip_planes.len();
        queue.clip_planes.extend(self.clip_planes.as_slice());
        let index = queue.jobs.len();
        match queue.batches.last_mut() {
            Some(batch) if queue.vertices_in_last_batch < VERTICES_PER_BATCH => batch.end += 1,
            _ => {
                queue.batches.push(index..index + 1);
                queue.vertices_in_last_batch = 0;
            }
        }
        queue.vertices_in_last_batch += vertex_count.min(VERTICES_PER_BATCH) + JOB_OVERHEAD_IN_VERTICES;
        queue.jobs.push(QueuedJob {
            job,
            pen: *pen,
            clip_planes: first_plane..queue.clip_planes.len(),
            textures: first_texture..queue.textures.len(),
            batch: queue.batches.len() - 1,
        });
        self.commands.push(Command { global_z: pen.global_z, kind: CommandKind::Job { index, stencil: self.stencil } });
    }

    /// Runs user code: the jobs, whose commands are then replaced by triangles. Call it once, when painting has ended.
    pub(crate) fn run_jobs(&mut self, surface: &Surface, pool: Option<&ThreadPool>) {
        if self.jobs.jobs.is_empty() {
            return;
        }
        let mut jobs = std::mem::take(&mut self.jobs);
        jobs.run(surface, pool);
        for output in &jobs.outputs {
            self.shader_needs.include(output.shader_needs);
        }
        let mut queued = std::mem::take(&mut jobs.spare_commands);
        queued.append(&mut self.commands);
        self.first_mergeable = 0;
        for command in queued.drain(..) {
            match command.kind {
                CommandKind::Job { index, stencil } => self.push_job_triangles(&jobs, index, command.global_z, stencil),
                _ => self.commands.push(command),
            }
        }
        jobs.spare_commands = queued;
        // A node that changes what it shares with its job would otherwise have to copy that first.
        jobs.jobs.clear();
        self.jobs = jobs;
    }

    fn push_job_triangles(&mut self, jobs: &JobQueue, index: usize, global_z: f32, stencil: StencilState) {
        let QueuedJob { textures, batch, .. } = &jobs.jobs[index];
        let JobOutput { runs, run_ends, .. } = &jobs.outputs[*batch];
        let index_in_batch = index - jobs.batches[*batch].start;
        let first_run = index_in_batch.checked_sub(1).map_or(0, |previous| run_ends[previous]);
        for run_index in first_run..run_ends[index_in_batch] {
            let run = &runs[run_index];
            let previous = runs[..run_index].last();
            let texture = run.style.texture.and_then(|texture| jobs.textures[textures.start + texture].as_ref());
            let triangles = Triangles {
                state: DrawState { blend: run.style.blend.for_premultiplied(), stencil },
                texture: self.texture_index(texture, run.style.filter),
                source: Source::JobOutput(*batch as u32),
                vertices: previous.map_or(0, |previous| previous.vertex_end)..run.vertex_end,
                indices: previous.map_or(0, |previous| previous.index_end)..run.index_end,
            };
            self.push_or_merge(global_z, triangles);
        }
    }
}
