//! A scene's frame: animating, and then turning what is in view into a draw list.

use smallvec::SmallVec;

use super::painting::{Easel, PaintedLayer};
use super::{Camera, DrawContext, FrameStage, Node, SceneManager, SceneNode, WeakNode};
use crate::base::Result;
use crate::video::{DrawList, View};

/// The work of a scene's last `animate` and `draw`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SceneStats {
    /// Calls of `animate_node`.
    pub animators_run: usize,
    /// Nodes that had moved, or whose ancestors had, when the scene was drawn.
    pub transforms_updated: usize,
    /// Nodes that passed culling, with the cameras, lights and others that are never culled.
    pub nodes_in_view: usize,
}

/// Memory that is kept from frame to frame.
#[derive(Default)]
pub(super) struct Scratch {
    list: DrawList,
    shadow_list: DrawList,
    self_drawn: Vec<WeakNode>,
    easel: Easel,
}

impl SceneManager {
    /// [`animate`](Self::animate), then [`draw`](Self::draw).
    ///
    /// # Errors
    /// As for those two.
    #[doc(alias = "drawAll")]
    pub fn draw_all(&self) -> Result<()> {
        self.animate()?;
        self.draw()
    }

    /// Runs the schedules and the animators for the timer's present time, and then removes the nodes that were queued for it.
    ///
    /// Parents go before their children; siblings, and a node's animators, go in the order in which they were added.
    ///
    /// # Errors
    /// [`Busy`](crate::ErrorKind::Busy) inside a callback, or the device is closed.
    pub fn animate(&self) -> Result<()> {
        self.services.run_frame_step(|| {
            self.scheduler.tick(self);
            self.finish_background_loads();
            let animators_run = self.graph.animate(self.services.timer.time_ms());
            self.stats.set(SceneStats { animators_run, ..self.stats.get() });
            self.update_kinds();
            self.graph.deletion_queue.take().iter().filter_map(WeakNode::upgrade).for_each(|node| node.remove());
            self.dispatcher.announce(self, FrameStage::AfterUpdate);
            let parts: SmallVec<[_; 4]> = self.parts.borrow().iter().cloned().collect();
            parts.iter().for_each(|part| part.after_update(self));
            Ok(())
        })
    }

    /// Draws the scene as it is, through the active camera into the driver's viewport. With no camera it draws only overlays.
    ///
    /// # Errors
    /// [`Busy`](crate::ErrorKind::Busy) inside a callback; no frame was begun; the device is closed; a material holds
    /// another device's texture; or OpenGL failed.
    pub fn draw(&self) -> Result<()> {
        self.draw_view(|| self.active_camera().map(|camera| camera.view()), true)
    }

    /// Draws the 3D scene, without its overlays, through any camera: for a split screen, a mirror or a map.
    /// Where it is to cover an earlier picture, [`clear_depth`](crate::video::VideoDriver::clear_depth) first.
    ///
    /// # Errors
    /// As for [`draw`](Self::draw).
    pub fn draw_through(&self, camera: &Node<Camera>) -> Result<()> {
        self.draw_view(|| Some(camera.view()), false)
    }

    /// Draws only its overlays, as after [`draw_through`](Self::draw_through).
    ///
    /// # Errors
    /// As for [`draw`](Self::draw).
    pub fn draw_overlays(&self) -> Result<()> {
        self.draw_view(|| None, true)
    }

    /// The work of the last `animate` and `draw`.
    pub fn stats(&self) -> SceneStats {
        self.stats.get()
    }

    fn draw_view(&self, view: impl FnOnce() -> Option<View>, has_overlays: bool) -> Result<()> {
        self.services.run_frame_step(|| {
            let driver = &self.services.driver;
            driver.ensure_in_frame()?;
            driver.flush_lines()?;
            let mut scratch = self.scratch.take();
            let drawn = self.draw_with(view(), has_overlays, &mut scratch);
            scratch.list.clear();
            scratch.shadow_list.clear();
            self.scratch.set(scratch);
            drawn.inspect(|()| self.dispatcher.announce(self, FrameStage::AfterDraw))
        })
    }

    fn draw_with(&self, view: Option<View>, has_overlays: bool, scratch: &mut Scratch) -> Result<()> {
        let driver = &*self.services.driver;
        let transforms_updated = self.graph.store.borrow_mut().refresh_transforms();
        self.stats.set(SceneStats { transforms_updated, nodes_in_view: 0, ..self.stats.get() });
        let layers = self.paint_layers(view.as_ref(), has_overlays, &mut scratch.easel);
        self.dispatcher.announce(self, FrameStage::AfterVisit);
        view.iter().try_for_each(|view| self.draw_opaque(view, scratch))?;

        // Layers run users' drawing, so from here on the scene is not borrowed.
        let setting = view.as_ref().map(|view| (view, self.ambient_light(), self.fog()));
        let mut blend_beyond = |remoteness: Option<f32>| {
            setting.map_or(Ok(()), |setting| {
                scratch.list.draw_blended_beyond(remoteness.unwrap_or(f32::MIN), driver, setting)
            })
        };
        for PaintedLayer { mut queue, surface, remoteness } in layers {
            blend_beyond(remoteness)?;
            driver.submit(&mut queue, &surface)?;
            scratch.easel.spare_queues.insert(0, queue);
        }
        blend_beyond(None)
    }

    /// Also puts what is blended into the list.
    fn draw_opaque(&self, view: &View, Scratch { list, shadow_list, self_drawn, .. }: &mut Scratch) -> Result<()> {
        let (store, driver) = (&self.graph.store, &*self.services.driver);
        let nodes_in_view = self.collect(view, view, list, self_drawn)?;
        self.stats.set(SceneStats { nodes_in_view, ..self.stats.get() });
        let shadows = list.plan_lights(view, || store.borrow().bounds_of_all());
        for (index, light) in shadows.iter().enumerate() {
            self.collect(light, view, shadow_list, self_drawn)?;
            store.borrow_mut().gather(light, shadow_list);
            shadow_list.draw_shadow_map(driver, (index, light), |draw| store.borrow().for_each_opaque_batch(draw))?;
            shadow_list.clear();
        }
        if !shadows.is_empty() {
            store.borrow_mut().cull(&view.frustum, self_drawn);
            self_drawn.clear();
        }
        store.borrow_mut().gather(view, list);
        list.draw_opaque(driver, (view, self.ambient_light(), self.fog()), |draw| {
            store.borrow().for_each_opaque_batch(draw)
        })
    }

    /// Culls, and has the nodes that draw themselves do so. Returns how many are in view.
    fn collect(
        &self,
        view: &View,
        camera: &View,
        list: &mut DrawList,
        self_drawn: &mut Vec<WeakNode>,
    ) -> Result<usize> {
        let (store, driver) = (&self.graph.store, &*self.services.driver);
        store.borrow_mut().refresh_transforms();
        let nodes_in_view = store.borrow_mut().cull(&view.frustum, self_drawn);
        for node in self_drawn.drain(..).filter_map(|node| node.upgrade()).filter(SceneNode::is_truly_visible) {
            let Ok(kind) = node.0.kind.try_borrow() else { continue };
            let Some(kind) = kind.as_deref() else { continue };
            let (tint, arrival) = node.with_store(|store, slot| (store.tint(slot), store.arrival(slot)));
            kind.render(
                &node,
                &mut DrawContext { list, driver, view, camera, transform: node.affine(), tint, arrival },
            );
        }
        // Those calls may have done anything, even closed the device.
        store.borrow_mut().refresh_transforms();
        driver.ensure_in_frame().map(|()| nodes_in_view)
    }
}
