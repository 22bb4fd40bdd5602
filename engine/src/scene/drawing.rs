//! Drawing a scene: [`extract`](super::extract) fills in a frame, and `render` runs its passes over that.
//!
//! The frame goes down once. Nothing below calls back into the scene.

use super::extract::ExtractScratch;
use super::graph::Store;
use super::{Camera, FrameStage, Node, SceneManager};
use crate::base::{Result, StepTimer, StepTimes};
use crate::render::{self, Frame};
use crate::video::{Hdr, View};

/// The work of a scene's last `animate` and `draw`. Two values are equal if their counts are, whatever their times.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct SceneStats {
    /// The number of calls of `animate_node` and of pure animators.
    pub animators_run: usize,
    /// The number of nodes that had moved, or whose ancestors had, when the scene was drawn.
    pub transforms_updated: usize,
    /// The number of nodes that passed the camera's culling. It includes cameras, lights and other nodes that are never
    /// culled.
    pub nodes_in_view: usize,
    /// The time of each step of [`animate`](SceneManager::animate).
    pub update_times: StepTimes,
    /// The time of each step of extracting the scene, and then of each pass. A pass's time is what it took to give the
    /// driver its work, and not what the GPU then took.
    pub draw_times: StepTimes,
}

impl PartialEq for SceneStats {
    fn eq(&self, other: &Self) -> bool {
        let Self { animators_run, transforms_updated, nodes_in_view, update_times: _, draw_times: _ } = *self;
        (animators_run, transforms_updated, nodes_in_view)
            == (other.animators_run, other.transforms_updated, other.nodes_in_view)
    }
}

impl Eq for SceneStats {}

/// The memory of drawing, which is kept from frame to frame.
#[derive(Default)]
pub(super) struct Scratch {
    frame: Frame,
    extract: ExtractScratch,
}

/// What drawing takes from a camera.
struct CameraSnapshot {
    view: View,
    hdr: Option<Hdr>,
}

impl CameraSnapshot {
    fn of(camera: &Node<Camera>) -> Self {
        Self { view: camera.view(), hdr: camera.settings().hdr }
    }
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

    /// Draws the scene as it is, through the active camera into the driver's viewport. With no camera, only overlays
    /// are drawn.
    ///
    /// # Errors
    /// [`Busy`](crate::ErrorKind::Busy) inside a callback; no frame was begun; the device is closed; a material holds
    /// another device's texture; or OpenGL failed.
    pub fn draw(&self) -> Result<()> {
        self.draw_frame(self.active_camera().map(|camera| CameraSnapshot::of(&camera)), true)
    }

    /// Draws the 3D scene, without its overlays, through any camera: for a split screen, a mirror or a map. To cover
    /// what was drawn earlier in the frame, call [`clear_depth`](crate::video::VideoDriver::clear_depth) first.
    ///
    /// # Errors
    /// As for [`draw`](Self::draw).
    pub fn draw_through(&self, camera: &Node<Camera>) -> Result<()> {
        self.draw_frame(Some(CameraSnapshot::of(camera)), false)
    }

    /// Draws only the scene's overlays. Call it after [`draw_through`](Self::draw_through), which leaves them out.
    ///
    /// # Errors
    /// As for [`draw`](Self::draw).
    pub fn draw_overlays(&self) -> Result<()> {
        self.draw_frame(None, true)
    }

    /// The work of the last `animate` and `draw`.
    pub fn stats(&self) -> SceneStats {
        *self.stats.borrow()
    }

    fn draw_frame(&self, camera: Option<CameraSnapshot>, with_overlays: bool) -> Result<()> {
        self.services.run_frame_phase(|| {
            let renderer = self.services.driver.renderer();
            renderer.ensure_in_frame()?;
            renderer.flush_lines()?;
            let mut timer = StepTimer::start();
            self.prepare_systems_for_drawing();
            timer.end_step("late poses");

            let Scratch { mut frame, mut extract } = self.scratch.take();
            frame.hdr = camera.as_ref().and_then(|camera| camera.hdr);
            let view = camera.map(|camera| camera.view);
            let outcome = self.extract(view, with_overlays, &mut frame, &mut extract, &mut timer).and_then(|()| {
                let loan = Store::lend_instances(self.graph.store.borrow());
                render::draw_frame(renderer, &self.services.thread_pool, &mut frame, loan, &mut timer)
            });
            self.stats.borrow_mut().draw_times = timer.times;
            frame.clear();
            self.scratch.set(Scratch { frame, extract });
            outcome?;

            self.dispatcher.notify_stage(self, FrameStage::AfterDraw);
            Ok(())
        })
    }
}
