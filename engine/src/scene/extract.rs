//! Extraction: turns the scene into the plain [`Frame`] that `render` draws. Nothing here knows of a pass.
//!
//! The `paint` and `render` methods of node kinds are user code, and may edit the scene, panic or close the device. So the
//! store is never borrowed across one, and mesh nodes are batched only after the last has returned.

use super::graph::{BatchBuckets, LightScratch, PaintOrder, VisibleSet};
use super::{DrawContext, FrameStage, SceneManager, WeakNode};
use crate::base::{Result, StepTimer};
use crate::render::{self, Frame, FrameView, Instance, ViewPurpose};
use crate::video::View;

/// The memory of extraction, which is kept from frame to frame.
#[derive(Default)]
pub(super) struct ExtractScratch {
    /// One for each of the frame's views, by the same index. Spare sets from earlier frames may follow.
    visible_sets: Vec<VisibleSet>,
    self_drawn: Vec<WeakNode>,
    buckets: BatchBuckets,
    lights: LightScratch,
    paint_order: PaintOrder,
}

impl SceneManager {
    /// Fills the empty `frame` with the layers and, if there is a camera, with lights, views and their draw lists.
    pub(super) fn extract(
        &self,
        camera: Option<View>,
        with_overlays: bool,
        frame: &mut Frame,
        scratch: &mut ExtractScratch,
        timer: &mut StepTimer,
    ) -> Result<()> {
        let store = &self.graph.store;
        let transforms_updated = store.borrow_mut().refresh_transforms_with(&self.services.thread_pool);
        self.stats.borrow_mut().transforms_updated = transforms_updated;
        self.stats.borrow_mut().nodes_in_view = 0;
        timer.end_step("transforms");
        self.paint_layers(camera.as_ref(), with_overlays, frame, &mut scratch.paint_order);
        self.dispatcher.notify_stage(self, FrameStage::AfterVisit);
        timer.end_step("painting");
        let Some(camera) = camera else { return Ok(()) };

        // The camera's view comes before the planning, because a `render` call may add a light that casts shadows.
        frame.add_view(camera, ViewPurpose::Camera);
        store.borrow_mut().refresh_transforms();
        self.extract_view(Frame::CAMERA, frame, scratch)?;
        self.stats.borrow_mut().nodes_in_view = scratch.visible_sets[Frame::CAMERA].len();
        timer.end_step("culling");

        self.extract_lights(frame, &mut scratch.lights);
        render::plan_views(frame, self.services.driver.renderer().max_shadow_atlas_side());
        timer.end_step("lights");
        for index in Frame::CAMERA + 1..frame.views.len() {
            self.extract_view(index, frame, scratch)?;
        }
        timer.end_step("culling");

        let mut store = store.borrow_mut();
        for ((FrameView { view, .. }, list), visible) in
            frame.views.iter().zip(&mut frame.lists).zip(&scratch.visible_sets)
        {
            store.extract_meshes(visible, view, list, &mut scratch.buckets);
        }
        if frame.views.len() > Frame::CAMERA + 1 {
            store.read_journal();
            for (view, visible) in frame.views.iter_mut().zip(&scratch.visible_sets) {
                view.has_changed_caster = store.has_changed_caster(visible);
            }
            store.forget_changes_to_casters();
        }
        drop(store);
        self.background.add_warm_up_draw(frame);
        frame.ambient = self.ambient_light();
        frame.environment = self.environment.borrow().light();
        frame.fog = self.fog();
        Ok(())
    }

    /// Adds the lights that the camera may see by, and finds what each one's shadows have to cover.
    fn extract_lights(&self, frame: &mut Frame, scratch: &mut LightScratch) {
        let mut store = self.graph.store.borrow_mut();
        let camera = &frame.views[Frame::CAMERA].view;
        // A custom shader may ask for the light at a point that is out of view, such as a vertex.
        let frustum = (!self.services.driver.renderer().has_lit_custom_shader()).then_some(&camera.frustum);
        frame.unseen_light_count = store.extract_lights(frustum, &mut frame.lights, scratch);
        let mut scene_bounds = None;
        for light in frame.lights.iter_mut().filter(|light| light.data.shadows.is_some()) {
            light.shadow_bounds = match light.range_bounds() {
                Some(range) if camera.sees(range) => store.drawn_bounds(Some(range)),
                Some(_) => None,
                None => *scene_bounds.get_or_insert_with(|| store.drawn_bounds(None)),
            };
        }
    }

    /// Culls the scene into the visible set of one view, and calls `render` on the nodes in it that draw themselves.
    /// Transforms must be up to date, and are so again afterwards.
    fn extract_view(&self, index: usize, frame: &mut Frame, scratch: &mut ExtractScratch) -> Result<()> {
        let ExtractScratch { visible_sets, self_drawn, .. } = scratch;
        let Frame { views, lists, lights, .. } = frame;
        let driver = &*self.services.driver;
        if visible_sets.len() == index {
            visible_sets.push(VisibleSet::default());
        }
        let FrameView { view, purpose, .. } = &views[index];
        self.graph.store.borrow_mut().cull(
            &view.frustum,
            &self.services.thread_pool,
            &mut visible_sets[index],
            self_drawn,
        );

        for node in self_drawn.drain(..) {
            // An earlier `render` may have destroyed or hidden this node.
            let Some(node) = node.upgrade().filter(|node| node.is_truly_visible()) else { continue };
            let Ok(kind) = node.0.kind.try_borrow() else { continue };
            let Some(kind) = kind.as_deref() else { continue };
            let transform = node.affine();
            let instance = node.with_store(|store, slot| Instance {
                transform,
                tint: store.tint(slot),
                sequence: store.sequence(slot),
            });
            let mut context = DrawContext {
                list: &mut lists[index],
                lights,
                driver,
                view,
                camera: &views[Frame::CAMERA].view,
                is_for_shadows: matches!(purpose, ViewPurpose::ShadowMap { .. }),
                instance,
            };
            kind.render(&node, &mut context);
        }
        self.graph.store.borrow_mut().refresh_transforms();
        driver.ensure_in_frame()
    }
}
