//! What a pass calls to draw: batches of meshes, 2D queues and debug lines.
//!
//! These calls check that every texture and shader is this device's, run users' callbacks, and count the statistics.

use super::state::{DebugLines, Renderer};
use crate::base::{Color, Error, ErrorKind, Handle, Result, Vec3};
use crate::gpu::{Extent, Region, TextureId};
use crate::graphics::{Shader, ShaderDraw, ShaderState, SkyDraw, Uniform, View, Viewport};
use crate::render::batch::{Batch, BatchData, InstanceMask, PassContext};
use crate::render::canvas::{CanvasBatch, CommandKind, Queue, Surface};
use crate::render::stats::FrameStats;
use crate::render::submit::{InstanceCache, LineVertex, Submitter};

impl Renderer {
    /// The most texels along a side of the shadow atlas.
    pub(crate) fn max_shadow_atlas_side(&self) -> u32 {
        self.capabilities().max_shadow_atlas_size.min(self.gpu.info().max_texture_size)
    }

    /// Makes the shadow atlas at least this large, and returns the revision of its texels. `None` in a discarded frame.
    pub(crate) fn reserve_shadow_atlas(&self, atlas_size: Extent) -> Result<Option<u64>> {
        self.submit(|submitter| submitter.targets.reserve_shadow_atlas(atlas_size).map(Some))
    }

    /// Clears one tile of the shadow atlas, or with `None` all of it.
    pub(crate) fn clear_shadow_atlas(&self, tile: Option<Region>) -> Result<()> {
        self.submit(|submitter| submitter.targets.clear_shadow_atlas(tile))
    }

    /// The revision that the next `reserve_shadow_atlas` returns if the texels are still the same.
    pub(crate) fn finish_shadow_atlas(&self) -> Result<Option<u64>> {
        self.submit(|submitter| Ok(Some(submitter.targets.next_shadow_atlas_revision())))
    }

    pub(crate) fn count_shadow_map(&self) {
        self.count(0, |stats| stats.shadow_maps += 1);
    }

    /// Brings `cache` up to date for those of `batches` that it [suits](InstanceCache::suits), and returns its texture.
    /// `None` if the batches have to send their instances themselves.
    pub(crate) fn update_instance_cache<'a>(
        &self,
        cache: &mut InstanceCache,
        batches: impl Iterator<Item = Batch<'a>>,
    ) -> Result<Option<TextureId>> {
        let capabilities = self.capabilities();
        if !capabilities.keep_instances || !self.gpu.info().wants_draws {
            return Ok(None);
        }
        let batches = batches.filter(|batch| InstanceCache::suits(batch, &capabilities));
        let update = self.submit(|submitter| cache.update(&submitter.gpu, batches))?;
        self.count(0, |stats| stats.instances_sent += update.sent_count);
        Ok(update.texture)
    }

    /// A test of whether drawing a batch would skin its vertices on the processor, as the settings are now.
    pub(crate) fn processor_skinning_test(&self, context: &PassContext<'_>) -> impl Fn(&Batch<'_>) -> bool + use<> {
        let prefers_shader = self.submit(|submitter| Ok(Some(submitter.prefers_shader_skinning()))).ok().flatten();
        let prefers_shader = prefers_shader.filter(|_| self.gpu.info().wants_draws);
        let uses_custom_shaders = !context.is_shadow_pass();
        move |batch| {
            let has_custom_shader = uses_custom_shaders && batch.material.shader.is_some();
            batch.is_skinned() && prefers_shader.is_some_and(|prefers_shader| has_custom_shader || !prefers_shader)
        }
    }

    /// Draws `batch` into `context.target`. Outside shadow passes, this runs the callback of a custom shader.
    pub(crate) fn draw_batch(&self, context: &PassContext<'_>, batch: Batch<'_>) -> Result<()> {
        for texture in batch.material.textures() {
            self.ensure_owns(texture)?;
        }
        match &batch.material.shader {
            Some(shader) if !context.is_shadow_pass() => self.draw_with_custom_shader(context, batch, shader),
            _ => self.submit_batch(context, &batch, None),
        }
    }

    /// Copies what `viewport` shows, and has the transmissive surfaces that `draw` draws show that copy.
    pub(crate) fn with_backdrop(
        &self,
        viewport: Viewport,
        is_blurred: bool,
        draw: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        let draw_calls = self.submit_draws(|submitter| submitter.capture_backdrop(viewport, is_blurred))?;
        self.count(draw_calls, |_| ());
        let drawn = draw();
        self.submit(|submitter| {
            submitter.backdrops.expire();
            Ok(())
        })?;
        drawn
    }

    /// Draws one instance at a time, each after the shader's callback.
    fn draw_with_custom_shader(
        &self,
        context: &PassContext<'_>,
        batch: Batch<'_>,
        shader: &Handle<Shader>,
    ) -> Result<()> {
        if !self.shaders.contains(&shader.state) {
            let error = Error::new(ErrorKind::WrongDevice, "this shader belongs to another device");
            return Err(error.in_file(shader.debug_name()));
        }
        for index in batch.indices() {
            let instance = batch.arrays.get(index);
            let to_world = (*instance.transform).into();
            shader.run_callback(&ShaderDraw { to_world, tint: instance.tint, view: context.view })?;
            // The callback may have ended the frame, closed the device, or set another device's texture.
            self.ensure_in_frame()?;
            let state = shader.state.get().ok_or_else(Error::closed)?;
            for uniform in state.uniforms.borrow().iter() {
                if let Uniform::Texture(texture) = &uniform.value {
                    self.ensure_owns(texture)?;
                }
            }
            self.submit_batch(context, &Batch { masks: &[InstanceMask::new(index, 1)], ..batch }, Some(&state))?;
        }
        Ok(())
    }

    fn submit_batch(&self, context: &PassContext<'_>, batch: &Batch<'_>, shader: Option<&ShaderState>) -> Result<()> {
        let instance_count = batch.len();
        let draw_calls =
            self.submit_draws(|submitter| submitter.draw_mesh_batch(context, batch, instance_count, shader))?;
        self.count(draw_calls, |stats| {
            stats.batches += 1;
            stats.triangles += batch.triangles_per_instance() * instance_count;
            if draw_calls > 0 && !matches!(batch.data, BatchData::CachedInstances(_)) {
                stats.instances_sent += instance_count;
            }
            if batch.is_skinned() {
                stats.skinned_vertices += batch.geometry.vertices().len();
            }
        });
        Ok(())
    }

    /// Covers the viewport with an environment. This runs no user code.
    pub(crate) fn draw_sky(&self, view: &View, sky: &SkyDraw) -> Result<()> {
        self.ensure_owns_environment(&sky.light.environment)?;
        let draw_calls = self.submit_draws(|submitter| submitter.draw_sky(view, sky))?;
        self.count(draw_calls, |stats| {
            stats.batches += 1;
            stats.triangles += 1;
        });
        Ok(())
    }

    /// Sorts and draws the commands of a 2D queue, and empties it. This runs user code.
    pub(crate) fn draw_canvas(&self, queue: &mut Queue, surface: &Surface) -> Result<()> {
        queue.sort();
        let outcome = self.run_canvas_commands(queue, surface);
        queue.clear();
        outcome
    }

    fn run_canvas_commands(&self, queue: &mut Queue, surface: &Surface) -> Result<()> {
        let mut next = 0;
        while let Some(command) = queue.commands.get(next) {
            self.ensure_in_frame()?;
            self.flush_lines()?;
            match &command.kind {
                CommandKind::Triangles(first) => {
                    let max_textures = self.capabilities().textures_per_2d_batch;
                    let batch = CanvasBatch::new(queue, surface, next, first.state, max_textures);
                    self.draw_canvas_batch(&batch)?;
                    next += batch.command_count();
                }
                // `Queue::run_jobs` has replaced these.
                CommandKind::Job { .. } => next += 1,
                &CommandKind::Callback { index } => {
                    queue.run_callback(index)?;
                    next += 1;
                }
            }
        }
        Ok(())
    }

    fn draw_canvas_batch(&self, batch: &CanvasBatch<'_>) -> Result<()> {
        for texture in batch.textures().filter_map(|sampled| sampled.texture.as_ref()) {
            self.ensure_owns(texture)?;
        }
        let draw_calls = self.submit_draws(|submitter| submitter.draw_canvas_batch(batch))?;
        self.count(draw_calls, |stats| {
            stats.batches += 1;
            stats.triangles += batch.index_count / 3;
        });
        Ok(())
    }

    /// Queues a debug line in world space. Outside a frame it is ignored.
    pub(crate) fn queue_line(&self, from: Vec3, to: Vec3, color: Color) {
        if self.ensure_in_frame().is_ok() {
            self.lines.borrow_mut().vertices.extend([from, to].map(|position| LineVertex { position, color }));
        }
    }

    /// Draws the queued debug lines through `view`, which later lines of this frame and viewport use too.
    pub(crate) fn draw_lines(&self, view: &View) -> Result<()> {
        self.lines.borrow_mut().view = Some(view.clone());
        self.flush_lines()
    }

    /// Draws the queued debug lines, unless they are still waiting for a view.
    pub(crate) fn flush_lines(&self) -> Result<()> {
        let DebugLines { vertices, view } = &mut *self.lines.borrow_mut();
        if let Some(view) = view
            && !vertices.is_empty()
        {
            let draw_calls = self.submit_draws(|submitter| submitter.draw_lines(view, vertices))?;
            self.count(draw_calls, |stats| stats.lines += vertices.len() / 2);
            vertices.clear();
        }
        Ok(())
    }

    /// Forgets the queued debug lines and their view.
    pub(super) fn discard_lines(&self) {
        let DebugLines { vertices, view } = &mut *self.lines.borrow_mut();
        vertices.clear();
        *view = None;
    }

    /// Runs `draw` unless the back end has no use for draws. Returns the number of draw calls that it made.
    fn submit_draws(&self, draw: impl FnOnce(&mut Submitter) -> Result<usize>) -> Result<usize> {
        if self.gpu.info().wants_draws { self.submit(draw) } else { Ok(0) }
    }

    /// Adds to the frame's statistics. The calls that the Null back end is given do not count as draw calls.
    pub(super) fn count(&self, draw_calls: usize, add: impl FnOnce(&mut FrameStats)) {
        let mut stats = self.stats.get();
        if self.gpu.info().rasterizes {
            stats.draw_calls += draw_calls;
        }
        add(&mut stats);
        self.stats.set(stats);
    }
}
