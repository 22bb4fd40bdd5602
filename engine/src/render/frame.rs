//! Everything that one drawing of a scene needs, as plain data. The scene fills a frame in, and the passes read it.
//!
//! A frame is reused, and keeps its memory. It keeps no handle past `clear`, so drawing leaves every count unchanged.

use std::cell::Cell;

use super::encoder::EncoderScratch;
use super::lights::{LightClusters, MAX_UNIFORM_LIGHTS};
use super::shadows::ShadowPlan;
use super::{DrawList, PassContext, PassTarget, Queue, Surface};
use crate::base::Color;
use crate::gpu::Region;
use crate::graphics::lighting::WorldLight;
use crate::graphics::{EnvironmentLight, Fog, Hdr, View};

/// The views, lights and draw lists of one drawing of a scene.
pub(crate) struct Frame {
    /// The camera's view, then those that `plan_views` adds. Empty if there is no camera, so that only overlays are drawn.
    pub(crate) views: Vec<FrameView>,
    /// The draw list of each view, by the same index. Spare lists from earlier frames may follow.
    pub(crate) lists: Vec<DrawList>,
    /// After `plan_views`: the directional lights, then the others from near the camera to far.
    pub(crate) lights: Vec<WorldLight>,
    /// How many more lights the scene has, whose ranges are out of view. They count towards the need for clusters, so that
    /// the shaders stay the same as the camera moves.
    pub(crate) unseen_light_count: usize,
    pub(super) shadows: ShadowPlan,
    /// Filled by `cluster_lights`, and only if there are too many lights for uniforms.
    clusters: LightClusters,
    pub(crate) ambient: Color,
    pub(crate) environment: Option<EnvironmentLight>,
    pub(crate) fog: Fog,
    /// The settings of an HDR camera.
    pub(crate) hdr: Option<Hdr>,
    /// The 2D layers, in tree order until `sort`.
    pub(crate) layers: Vec<LayerDraw>,
    pub(super) scratch: EncoderScratch,
}

/// One of the views that the scene extracts a draw list for.
pub(crate) struct FrameView {
    pub(crate) view: View,
    pub(crate) purpose: ViewPurpose,
    /// For a shadow map: whether an instance of its scene batches may have moved since shadow maps were last drawn.
    pub(crate) has_changed_caster: bool,
}

/// What a view's draw list is drawn into.
#[derive(Clone, Copy)]
pub(crate) enum ViewPurpose {
    /// The picture. A frame has one such view, at [`Frame::CAMERA`].
    Camera,
    /// This tile of the shadow atlas.
    ShadowMap { tile: Region },
}

/// The painted commands of one 2D layer.
pub(crate) struct LayerDraw {
    /// Taken out by the pass that draws the layer.
    pub(super) queue: Cell<Option<Queue>>,
    pub(super) surface: Surface,
    /// The camera's [`View::sort_depth`] of a layer in the 3D scene. `None` for an overlay.
    pub(super) sort_depth: Option<f32>,
}

impl Default for Frame {
    fn default() -> Self {
        Self {
            views: Vec::new(),
            lists: Vec::new(),
            lights: Vec::new(),
            unseen_light_count: 0,
            shadows: ShadowPlan::default(),
            clusters: LightClusters::default(),
            ambient: Color::BLACK,
            environment: None,
            fog: Fog::default(),
            hdr: None,
            layers: Vec::new(),
            scratch: EncoderScratch::default(),
        }
    }
}

impl Frame {
    /// The index of the camera in `views` and `lists`.
    pub(crate) const CAMERA: usize = 0;

    /// Adds a view with an empty draw list. The camera's must be the first.
    pub(crate) fn add_view(&mut self, view: View, purpose: ViewPurpose) {
        self.views.push(FrameView { view, purpose, has_changed_caster: true });
        if self.lists.len() < self.views.len() {
            self.lists.push(DrawList::default());
        }
    }

    /// An empty queue to paint a layer into, with the memory of an earlier frame's if there is one.
    pub(crate) fn take_spare_queue(&mut self) -> Queue {
        self.scratch.spare_queues.pop_front().unwrap_or_default()
    }

    /// Adds a painted layer. `sort_depth` is `None` for an overlay.
    pub(crate) fn add_layer(&mut self, queue: Queue, surface: Surface, sort_depth: Option<f32>) {
        self.layers.push(LayerDraw { queue: Cell::new(Some(queue)), surface, sort_depth });
    }

    /// Empties the frame for reuse. This may drop the last handle to a shader or a callback, which runs user code.
    pub(crate) fn clear(&mut self) {
        let Self {
            views,
            lists,
            lights,
            unseen_light_count,
            shadows,
            clusters: _,
            ambient: _,
            environment,
            fog: _,
            hdr: _,
            layers,
            scratch: _,
        } = self;
        for list in &mut lists[..views.len()] {
            list.clear();
        }
        views.clear();
        lights.clear();
        *unseen_light_count = 0;
        shadows.clear();
        *environment = None;
        layers.clear();
    }

    /// Puts the draw lists and the layers into drawing order. Overlays keep their order, after the other layers.
    pub(super) fn sort(&mut self) {
        for list in &mut self.lists[..self.views.len()] {
            list.sort();
        }
        let depth = |layer: &LayerDraw| layer.sort_depth.unwrap_or(f32::MIN);
        self.layers.sort_by(|a, b| depth(b).total_cmp(&depth(a)));
    }

    /// Assigns the lights to the clusters of the camera's view, if they need that.
    pub(super) fn cluster_lights(&mut self) {
        if self.needs_clusters()
            && let Some(camera) = self.views.get(Self::CAMERA)
        {
            self.clusters.assign(&self.lights, &camera.view);
        }
    }

    fn needs_clusters(&self) -> bool {
        self.lights.len() + self.unseen_light_count > MAX_UNIFORM_LIGHTS
    }

    /// The pass context for drawing through the camera, and the camera's draw list. `None` if there is no camera.
    pub(super) fn camera(&self) -> Option<(PassContext<'_>, &DrawList)> {
        let view = &self.views.get(Self::CAMERA)?.view;
        let target = PassTarget::Color { shadows: &self.shadows.lights };
        let clusters = self.needs_clusters().then_some(&self.clusters);
        let context = PassContext {
            view,
            ambient: self.ambient,
            environment: self.environment.as_ref(),
            fog: self.fog,
            lights: &self.lights,
            clusters,
            target,
        };
        Some((context, &self.lists[Self::CAMERA]))
    }

    /// The tile, the view and the draw list of each shadow map.
    pub(super) fn shadow_maps(&self) -> impl Iterator<Item = (Region, &FrameView, &DrawList)> {
        self.views.iter().zip(&self.lists).filter_map(|(view, list)| match view.purpose {
            ViewPurpose::ShadowMap { tile } => Some((tile, view, list)),
            ViewPurpose::Camera => None,
        })
    }
}
