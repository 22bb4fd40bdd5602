//! What a kind of node draws with.

use crate::base::{Affine, Color, Handle, IntoVec3, Mat4, Vec3, accept};
use crate::video::{DrawList, Geometry, LightData, Material, VideoDriver, View};

/// What [`ISceneNode::render`](super::ISceneNode::render) draws with. The engine sorts and batches what is put in,
/// and applies the node's tint and opacity.
pub struct DrawContext<'a> {
    pub(super) list: &'a mut DrawList,
    pub(super) driver: &'a VideoDriver,
    pub(super) view: &'a View,
    pub(super) camera: &'a View,
    pub(super) transform: Affine,
    pub(super) tint: Color,
    pub(super) arrival: u64,
}

impl DrawContext<'_> {
    /// What the camera sees, or for a shadow map what the light does. Cull by this.
    pub fn view(&self) -> &View {
        self.view
    }

    /// What the camera sees, also for a shadow map. Choose a level of detail by this.
    pub fn camera_view(&self) -> &View {
        self.camera
    }

    /// Whether this call is for a shadow map, and so not the frame's only one. What is blended casts no shadow.
    pub fn is_for_shadows(&self) -> bool {
        !std::ptr::eq(self.view, self.camera)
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

    /// As [`draw_at`](Self::draw_at), but before everything else, in the order of these calls. For skies.
    #[doc(alias = "ESNRP_SKY_BOX")]
    pub fn draw_first(&mut self, geometry: &Handle<Geometry>, material: &Material, to_world: Mat4) {
        if !self.is_for_shadows() {
            self.list.add_first((geometry, material), (to_world.into(), self.tint), self.arrival);
        }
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
        if !self.is_for_shadows() {
            self.driver.draw_line(self.transform.apply(from.into_vec3()), self.transform.apply(to.into_vec3()), color);
        }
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
