//! A scene's frame: animating, and then turning what is in view into a draw list.

use smallvec::SmallVec;

use super::painting::{Easel, PaintedLayer};
use super::{FrameStage, SceneManager, SceneNode, WeakNode};
use crate::base::{Affine, Color, Handle, IntoVec3, Mat4, Result, Vec3, accept};
use crate::video::{DrawList, Geometry, LightData, Material, VideoDriver, View};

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

/// What [`ISceneNode::render`](super::ISceneNode::render) draws with. The engine sorts and batches what is put in,
/// and applies the node's tint and opacity.
pub struct DrawContext<'a> {
    list: &'a mut DrawList,
    driver: &'a VideoDriver,
    view: &'a View,
    transform: Affine,
    tint: Color,
    arrival: u64,
}

impl DrawContext<'_> {
    /// What the camera sees.
    pub fn view(&self) -> &View {
        self.view
    }

    /// Draws `geometry` in the node's own space.
    #[doc(alias = "drawMeshBuffer")]
    pub fn draw(&mut self, geometry: &Handle<Geometry>, material: &Material) {
        self.list.add(self.view, (geometry, material), (self.transform, self.tint), self.arrival);
    }

    /// Draws `geometry` where `to_world` puts it, whatever the node's transform.
    pub fn draw_at(&mut self, geometry: &Handle<Geometry>, material: &Material, to_world: Mat4) {
        self.list.add(self.view, (geometry, material), (to_world.into(), self.tint), self.arrival);
    }

    pub(crate) fn draw_skinned(
        &mut self,
        looks: impl Iterator<Item = (Handle<Geometry>, Material)>,
        palette: &[Affine],
        center: Vec3,
    ) {
        self.list.add_skinned(self.view, looks, (palette, center), ((self.transform, self.tint), self.arrival));
    }

    /// Draws a line for debugging, between two points of the node's own space. It is neither tinted nor faded.
    pub fn draw_line(&mut self, from: impl IntoVec3, to: impl IntoVec3, color: Color) {
        self.driver.draw_line(self.transform.apply(from.into_vec3()), self.transform.apply(to.into_vec3()), color);
    }

    /// Lights the scene from the node's position, along its +Z. A kind that does this should have no bounds, or its
    /// light goes out when it leaves the picture.
    pub fn add_light(&mut self, light: LightData) {
        if accept("DrawContext::add_light", &light) {
            self.list.add_light(light, &self.transform);
        }
    }
}

impl std::fmt::Debug for DrawContext<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("DrawContext").field("view", self.view).finish_non_exhaustive()
    }
}

/// Memory that is kept from frame to frame.
#[derive(Default)]
pub(super) struct Scratch {
    list: DrawList,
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
        self.services.run_frame_step(|| {
            let driver = &self.services.driver;
            driver.ensure_in_frame()?;
            driver.flush_lines()?;
            let mut scratch = self.scratch.take();
            let drawn = self.draw_with(&mut scratch);
            scratch.list.clear();
            self.scratch.set(scratch);
            drawn.inspect(|()| self.dispatcher.announce(self, FrameStage::AfterDraw))
        })
    }

    /// The work of the last `animate` and `draw`.
    pub fn stats(&self) -> SceneStats {
        self.stats.get()
    }

    fn draw_with(&self, scratch: &mut Scratch) -> Result<()> {
        let (driver, view) = (&*self.services.driver, self.active_camera().map(|camera| camera.view()));
        let transforms_updated = self.graph.store.borrow_mut().refresh_transforms();
        self.stats.set(SceneStats { transforms_updated, nodes_in_view: 0, ..self.stats.get() });
        let layers = self.paint_layers(view.as_ref(), &mut scratch.easel);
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
    fn draw_opaque(&self, view: &View, Scratch { list, self_drawn, .. }: &mut Scratch) -> Result<()> {
        let (store, driver) = (&self.graph.store, &*self.services.driver);
        store.borrow_mut().refresh_transforms();
        let nodes_in_view = store.borrow_mut().cull(&view.frustum, self_drawn);
        self.stats.set(SceneStats { nodes_in_view, ..self.stats.get() });

        for node in self_drawn.drain(..).filter_map(|node| node.upgrade()).filter(SceneNode::is_truly_visible) {
            let Ok(kind) = node.0.kind.try_borrow() else { continue };
            let Some(kind) = kind.as_deref() else { continue };
            let (tint, arrival) = node.with_store(|store, slot| (store.tint(slot), store.arrival(slot)));
            kind.render(&node, &mut DrawContext { list, driver, view, transform: node.affine(), tint, arrival });
        }
        // Those calls may have done anything, even closed the device.
        driver.ensure_in_frame()?;
        let mut store = store.borrow_mut();
        store.refresh_transforms();
        store.gather(view, list);
        list.draw_opaque(driver, (view, self.ambient_light(), self.fog()), |draw| store.for_each_opaque_batch(draw))
    }
}
