//! What a kind of node draws with: the public way into one view's draw list.

use cgmath::{Matrix, Matrix3};

use crate::base::{Affine, Color, Handle, IntoVec3, Mat4, Quat, check_finite, normalize_quat, vec3};
use crate::graphics::lighting::WorldLight;
use crate::graphics::{EnvironmentLight, SkyDraw};
use crate::mesh::Pose;
use crate::render::{DrawList, Instance};
use crate::video::{Environment, Geometry, LightData, Material, Quads, VideoDriver, View};

/// What [`ISceneNode::render`](super::ISceneNode::render) draws with. Nothing is drawn at once: the engine sorts and
/// batches the draws, and applies the node's tint and opacity.
pub struct DrawContext<'a> {
    pub(super) list: &'a mut DrawList,
    pub(super) lights: &'a mut Vec<WorldLight>,
    pub(super) driver: &'a VideoDriver,
    pub(super) view: &'a View,
    pub(super) camera: &'a View,
    pub(super) is_for_shadows: bool,
    /// The node's absolute transform, tint and sort order.
    pub(super) instance: Instance,
}

impl DrawContext<'_> {
    /// The view that is being drawn: the camera's, or a light's for a shadow map. Cull against this view.
    pub fn view(&self) -> &View {
        self.view
    }

    /// The camera's view, even while a shadow map is drawn. Choose a level of detail by this view.
    pub fn camera_view(&self) -> &View {
        self.camera
    }

    /// Whether this call is for a shadow map, and so is not the frame's only one. Blended draws cast no shadow.
    pub fn is_for_shadows(&self) -> bool {
        self.is_for_shadows
    }

    /// Draws `geometry` in the node's own space.
    #[doc(alias = "drawMeshBuffer")]
    pub fn draw(&mut self, geometry: &Handle<Geometry>, material: &Material) {
        self.list.add(self.view, geometry, material, self.instance);
    }

    /// Draws `geometry` with the transform `to_world` in place of the node's.
    pub fn draw_at(&mut self, geometry: &Handle<Geometry>, material: &Material, to_world: Mat4) {
        self.list.add(self.view, geometry, material, Instance { transform: to_world.into(), ..self.instance });
    }

    /// As [`draw_at`](Self::draw_at), but before everything else, in the order of these calls. Use it for skies.
    #[doc(alias = "ESNRP_SKY_BOX")]
    pub fn draw_first(&mut self, geometry: &Handle<Geometry>, material: &Material, to_world: Mat4) {
        if !self.is_for_shadows {
            self.list.add_background(geometry, material, Instance { transform: to_world.into(), ..self.instance });
        }
    }

    /// Draws `quads`, which are in world space, in their own order and in one draw call. They cast no shadows.
    #[doc(alias = "particles", alias = "billboards")]
    pub fn draw_quads(&mut self, quads: &Quads, material: &Material) {
        if !self.is_for_shadows && !quads.is_empty() {
            self.list.add_quads(self.view, quads, material, Instance { transform: Affine::IDENTITY, ..self.instance });
        }
    }

    /// Fills the view with `environment`, even before what [`draw_first`](Self::draw_first) draws. It is turned by
    /// `orientation`, multiplied by `intensity`, and blurred as by a surface whose roughness is `blur`.
    pub fn draw_environment(
        &mut self,
        environment: &Handle<Environment>,
        orientation: Quat,
        intensity: f32,
        blur: f32,
    ) {
        const CALLER: &str = "DrawContext::draw_environment";
        if !self.is_for_shadows
            && check_finite(CALLER, &orientation.v)
            && check_finite(CALLER, &vec3(orientation.s, intensity, blur))
        {
            let from_world = Matrix3::from(normalize_quat(orientation)).transpose();
            let light = EnvironmentLight { environment: environment.grab(), intensity: intensity.max(0.0), from_world };
            let Instance { tint, sequence, .. } = self.instance;
            self.list.environment_skies.push(SkyDraw { light, blur: blur.clamp(0.0, 1.0), tint, sequence });
        }
    }

    /// Draws the mesh that `pose` was made from, morphed and skinned, in the node's own space.
    ///
    /// `material_of` is given the index of each mesh buffer. The pose should have been [solved](Pose::solve). The
    /// driver's [`Skinning`](crate::video::Skinning) decides where the vertices are moved. [`Pose`] has an example.
    pub fn draw_skinned(&mut self, pose: &Pose, material_of: impl FnMut(usize) -> Material) {
        self.draw_skinned_at(pose, material_of, self.instance.transform.into());
    }

    /// As [`draw_skinned`](Self::draw_skinned), with the transform `to_world` in place of the node's.
    pub fn draw_skinned_at(&mut self, pose: &Pose, mut material_of: impl FnMut(usize) -> Material, to_world: Mat4) {
        let instance = Instance { transform: to_world.into(), ..self.instance };
        let buffers = pose.morphed_geometries().enumerate().map(|(index, geometry)| (geometry, material_of(index)));
        self.list.add_skinned(self.view, buffers, pose.skinning_matrices(), pose.bounds().center(), instance);
    }

    /// Draws a debug line between two points in the node's own space. The node's tint and opacity do not apply.
    pub fn draw_line(&mut self, from: impl IntoVec3, to: impl IntoVec3, color: Color) {
        if !self.is_for_shadows {
            let to_world = &self.instance.transform;
            self.driver.draw_line(to_world.apply(from.into_vec3()), to_world.apply(to.into_vec3()), color);
        }
    }

    /// Lights this frame from the node's position, along its +Z. The light may cast shadows.
    ///
    /// The light is lost whenever the node is culled, so a kind that calls this should have no bounds.
    /// [`ISceneNode::as_light`](super::ISceneNode::as_light) has no such limit, and costs no call in each frame.
    pub fn add_light(&mut self, light: LightData) {
        if check_finite("DrawContext::add_light", &light) && !self.is_for_shadows {
            self.lights.push(WorldLight::new(light, &self.instance.transform));
        }
    }
}

impl std::fmt::Debug for DrawContext<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("DrawContext").field("view", self.view).finish_non_exhaustive()
    }
}
