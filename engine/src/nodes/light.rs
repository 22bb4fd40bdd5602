//! Lights.

use crate::base::{Color, IntoVec3, accept, vec3};
use crate::scene::{DrawContext, ISceneNode, Node, SceneNode, on_the_scene_too};
use crate::video::{LightData, LightType};

/// A handle to a [`Light`].
#[doc(alias = "ILightSceneNode")]
pub type LightNode = Node<Light>;

/// The node kind that lights a scene from the node's absolute position, along its +Z, while the node is shown.
///
/// A scene may have any number. Each object is lit by the eight that are strongest on it.
#[derive(Clone, Debug)]
pub struct Light(LightData);

impl ISceneNode for Light {
    fn render(&self, _: &SceneNode, context: &mut DrawContext<'_>) {
        context.add_light(self.0);
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

impl SceneNode {
    /// Adds a point light that is at full strength `radius` away, twice as bright at half that, and so on.
    #[doc(alias = "addLightSceneNode")]
    pub fn add_light(&self, position: impl IntoVec3, color: Color, radius: f32) -> LightNode {
        let light = self.add_node(Light(LightData::default()));
        light.set_position(position);
        light.set_color(color);
        light.set_radius(radius);
        light
    }

    /// Adds a light like [`add_light`](Self::add_light)'s that shines at `target`, in a cone of 45 degrees each way.
    pub fn add_spot_light(
        &self,
        position: impl IntoVec3,
        target: impl IntoVec3,
        color: Color,
        radius: f32,
    ) -> LightNode {
        let light = self.add_light(position, color, radius);
        light.edit_light_data(|data| data.light_type = LightType::Spot);
        light.point_at(target);
        light
    }

    /// Adds a light like the sun's, which shines along `direction` everywhere.
    pub fn add_directional_light(&self, direction: impl IntoVec3, color: Color) -> LightNode {
        let light = self.add_node(Light(LightData { light_type: LightType::Directional, ..LightData::default() }));
        light.set_color(color);
        light.point_at(light.absolute_position() + direction.into_vec3());
        light
    }
}

on_the_scene_too!(add_light(position: impl IntoVec3, color: Color, radius: f32) -> LightNode);
on_the_scene_too!(add_spot_light(position: impl IntoVec3, target: impl IntoVec3, color: Color, radius: f32) -> LightNode);
on_the_scene_too!(add_directional_light(direction: impl IntoVec3, color: Color) -> LightNode);

impl LightNode {
    /// A copy of its settings.
    pub fn light_data(&self) -> LightData {
        self.get_or(LightData::default(), |light| light.0)
    }

    /// Lets `edit` change its settings.
    #[doc(alias = "setLightData")]
    pub fn edit_light_data(&self, edit: impl FnOnce(&mut LightData)) {
        let mut data = self.light_data();
        edit(&mut data);
        if accept("LightNode::edit_light_data", &data) {
            self.set(|light| light.0 = data);
        }
    }

    /// Sets its diffuse and specular colours.
    pub fn set_color(&self, color: Color) {
        self.edit_light_data(|data| (data.diffuse, data.specular) = (color, color));
    }

    /// Has a spot or a directional light cast soft shadows, from all that is solid onto all that is lit. The four such
    /// lights nearest to the camera do. [`LightData::shadows`] has finer settings.
    #[doc(alias = "enableCastShadow", alias = "addShadowVolumeSceneNode")]
    pub fn set_casts_shadows(&self, casts: bool) {
        self.edit_light_data(|data| data.shadows = casts.then(|| data.shadows.unwrap_or_default()));
    }

    /// Sets its attenuation so that it is at full strength `radius` away. Nothing is cut off there.
    pub fn set_radius(&self, radius: f32) {
        if accept("LightNode::set_radius", &radius) {
            self.edit_light_data(|data| data.attenuation = vec3(0.0, radius.max(1e-6).recip(), 0.0));
        }
    }
}
