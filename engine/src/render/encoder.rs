//! What a pass draws with: turns the parts of a draw list into batches for the renderer.
//!
//! The encoder holds the scene's instance arrays on loan. User code may edit the scene, so it must not run during the
//! loan. Each method here that can reach user code ends the loan first, so a pass need not think about it.

use std::cell::Ref;
use std::collections::VecDeque;

use super::draw_list::DrawItem;
use super::frame::LayerDraw;
use super::renderer::HdrDrawing;
use super::shadows::ShadowCache;
use super::skinning::SkinnedGroup;
use super::submit::InstanceCache;
use super::{Batch, BatchData, DrawList, InstanceArrays, InstanceMask, PassContext, PassTarget, Queue, Renderer};
use crate::base::{Affine, Color, Error, ErrorKind, Result, ThreadPool};

/// The scene's own arrays, borrowed and indexed by slot. The scene cannot be edited until this is dropped.
pub(crate) struct InstanceLoan<'a> {
    pub(crate) transforms: Ref<'a, [Affine]>,
    pub(crate) tints: Ref<'a, [Color]>,
}

/// Where the instances of scene batches are.
enum SceneInstances<'a> {
    Lent(InstanceLoan<'a>),
    /// In `EncoderScratch`, because user code had to run before the last scene batch was drawn.
    Copied,
    Returned,
}

/// The encoder's memory, which is kept from frame to frame.
#[derive(Default)]
pub(super) struct EncoderScratch {
    masks: Vec<InstanceMask>,
    copied_transforms: Vec<Affine>,
    copied_tints: Vec<Color>,
    instance_cache: InstanceCache,
    shadow_cache: ShadowCache,
    skinned: SkinnedGroup,
    /// First in, first out, so that a layer gets the queue that grew to fit it in the last frame.
    pub(super) spare_queues: VecDeque<Queue>,
}

/// The state that the passes of one frame share.
pub(super) struct Encoder<'a> {
    pub(super) renderer: &'a Renderer,
    /// `Some` between the passes that begin and finish an HDR camera's drawing.
    pub(super) hdr: Option<HdrDrawing<'a>>,
    pool: &'a ThreadPool,
    scene_instances: SceneInstances<'a>,
    scratch: &'a mut EncoderScratch,
}

impl<'a> Encoder<'a> {
    pub(super) fn new(
        renderer: &'a Renderer,
        pool: &'a ThreadPool,
        loan: InstanceLoan<'a>,
        scratch: &'a mut EncoderScratch,
    ) -> Self {
        Self { renderer, hdr: None, pool, scene_instances: SceneInstances::Lent(loan), scratch }
    }

    pub(super) fn shadow_cache(&mut self) -> &mut ShadowCache {
        &mut self.scratch.shadow_cache
    }

    /// Draws the batches of `list` that index the scene's arrays. Those have no custom shader, so no user code runs.
    pub(super) fn draw_scene_batches(&mut self, context: &PassContext<'_>, list: &DrawList) -> Result<()> {
        let arrays = match &self.scene_instances {
            SceneInstances::Lent(loan) => InstanceArrays { transforms: &loan.transforms, tints: &loan.tints },
            SceneInstances::Copied => {
                InstanceArrays { transforms: &self.scratch.copied_transforms, tints: &self.scratch.copied_tints }
            }
            SceneInstances::Returned => {
                return Err(Error::new(
                    ErrorKind::InvalidCall,
                    "a pass drew scene batches after `return_scene_arrays`",
                ));
            }
        };
        let batches = || list.scene_batches(arrays).filter(|batch| is_drawn(context, batch));
        let cache = self.renderer.update_instance_cache(&mut self.scratch.instance_cache, batches())?;
        for mut batch in batches() {
            if let Some(texture) = cache
                && InstanceCache::suits(&batch, &self.renderer.capabilities())
            {
                batch.data = BatchData::CachedInstances(texture);
            }
            self.renderer.draw_batch(context, batch)?;
        }
        Ok(())
    }

    /// Draws `items` of `list` in order, with equal neighbours in one batch. Shader callbacks run here.
    pub(super) fn draw_items(&mut self, context: &PassContext<'_>, list: &DrawList, items: &[DrawItem]) -> Result<()> {
        let EncoderScratch { masks, copied_transforms, copied_tints, skinned, .. } = &mut *self.scratch;
        // A callback may change the driver's skinning, but must not change which batches `skinned` is asked for.
        let skins_on_processor = self.renderer.processor_skinning_test(context);
        skinned.clear();
        let mut rest = items;
        for run in items.chunk_by(|a, b| list.can_share_batch(a, b)) {
            let upcoming = rest.iter().map(|item| list.batch_without_instances(item));
            rest = &rest[run.len()..];
            let mut batch = list.batch_of(run, masks);
            if !is_drawn(context, &batch) {
                continue;
            }
            if skins_on_processor(&batch) {
                let upcoming = upcoming.filter(|batch| is_drawn(context, batch) && skins_on_processor(batch));
                if let Some(vertices) = skinned.take_next(self.pool, upcoming) {
                    batch.data = BatchData::SkinnedVertices(vertices);
                }
            }
            if runs_user_code(context, &batch) {
                self.scene_instances.end_loan_by_copying(copied_transforms, copied_tints);
            }
            self.renderer.draw_batch(context, batch)?;
        }
        Ok(())
    }

    /// Draws a 2D layer, unless an earlier pass has. The canvas's custom commands run here.
    pub(super) fn draw_layer(&mut self, layer: &LayerDraw) -> Result<()> {
        let Some(mut queue) = layer.queue.take() else { return Ok(()) };
        self.scene_instances.end_loan_by_copying(&mut self.scratch.copied_transforms, &mut self.scratch.copied_tints);
        self.renderer.draw_canvas(&mut queue, &layer.surface)?;
        self.scratch.spare_queues.push_back(queue);
        Ok(())
    }

    /// Ends the loan with no copy. No scene batch can be drawn afterwards.
    pub(super) fn return_scene_arrays(&mut self) {
        self.scene_instances = SceneInstances::Returned;
    }
}

impl SceneInstances<'_> {
    /// Makes it safe to run user code while scene batches may still be drawn. With the built-in passes, only a sky whose
    /// shader has a callback causes this copy.
    fn end_loan_by_copying(&mut self, transforms: &mut Vec<Affine>, tints: &mut Vec<Color>) {
        if let Self::Lent(loan) = self {
            loan.transforms[..].clone_into(transforms);
            loan.tints[..].clone_into(tints);
            *self = Self::Copied;
        }
    }
}

/// A shadow map is drawn with the built-in depth shader, whatever the material's.
fn runs_user_code(context: &PassContext<'_>, batch: &Batch<'_>) -> bool {
    matches!(context.target, PassTarget::Color { .. })
        && batch.material.shader.as_ref().is_some_and(|shader| shader.has_callback())
}

/// Leaves out of shadow maps what casts no shadow.
fn is_drawn(context: &PassContext<'_>, batch: &Batch<'_>) -> bool {
    !context.is_shadow_pass() || batch.casts_shadows()
}
