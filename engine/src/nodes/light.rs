//! The light node kind.

use crate::base::{Color, IntoVec3, check_finite, vec3};
use crate::scene::{ISceneNode, Node, SceneNode, forward_to_root};
use crate::video::{LightData, LightType};

/// Keeps the attenuation finite.
const MIN_RADIUS: f32 = 1e-6;

/// A handle to a [`Light`].
#[doc(alias = "ILightSceneNode")]
pub type LightNode = Node<Light>;

/// The node kind that lights a scene while the node is visible. The light is at the node's absolute position, and
/// points along the node's +Z.
///
/// Up to 4,096 lights shine at once, on any surface. Where there are many, give each a
/// [range](LightNode::set_range), so that a pixel pays only for those that reach it.
#[derive(Clone, Debug)]
pub struct Light(pub(super) LightData);

impl ISceneNode for Light {
    fn as_light(&self) -> Option<LightData> {
        Some(self.0)
    }

    fn renders_itself(&self) -> bool {
        false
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

    /// Adds a spot light that points at `target`, with a cone of 45 degrees from axis to edge. `radius` is as for
    /// [`add_light`](Self::add_light).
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

forward_to_root!(add_light(position: impl IntoVec3, color: Color, radius: f32) -> LightNode);
forward_to_root!(add_spot_light(position: impl IntoVec3, target: impl IntoVec3, color: Color, radius: f32) -> LightNode);
forward_to_root!(add_directional_light(direction: impl IntoVec3, color: Color) -> LightNode);

impl LightNode {
    /// A copy of the light's settings.
    pub fn light_data(&self) -> LightData {
        self.get_or(LightData::default(), |light| light.0)
    }

    /// Lets `edit` change the light's settings.
    #[doc(alias = "setLightData")]
    pub fn edit_light_data(&self, edit: impl FnOnce(&mut LightData)) {
        let mut data = self.light_data();
        edit(&mut data);
        if check_finite("LightNode::edit_light_data", &data) {
            self.set(|light| light.0 = data);
        }
    }

    /// Sets the light's diffuse and specular colours.
    pub fn set_color(&self, color: Color) {
        self.edit_light_data(|data| {
            data.diffuse = color;
            data.specular = color;
        });
    }

    /// Multiplies the light's colours by `intensity`, which starts at 1.
    pub fn set_intensity(&self, intensity: f32) {
        self.edit_light_data(|data| data.intensity = intensity);
    }

    /// Fades a point or a spot light smoothly to nothing at this distance. With `None` it has no end.
    pub fn set_range(&self, range: impl Into<Option<f32>>) {
        self.edit_light_data(|data| data.range = range.into());
    }

    /// Softens a spot's edge: the light fades from this many degrees off its axis out to
    /// [`LightData::outer_cone`]. With `None` the edge is hard.
    pub fn set_inner_cone(&self, degrees: impl Into<Option<f32>>) {
        self.edit_light_data(|data| data.inner_cone = degrees.into());
    }

    /// Makes the light cast soft shadows, from opaque surfaces onto lit ones. Only the four such point lights nearest to
    /// the camera get them, and four other lights. [`LightData::shadows`] has finer settings.
    #[doc(alias = "enableCastShadow", alias = "addShadowVolumeSceneNode")]
    pub fn set_casts_shadows(&self, casts: bool) {
        self.edit_light_data(|data| data.shadows = if casts { Some(data.shadows.unwrap_or_default()) } else { None });
    }

    /// Sets the attenuation so that the light is at full strength `radius` away. The light is not cut off there.
    pub fn set_radius(&self, radius: f32) {
        if check_finite("LightNode::set_radius", &radius) {
            self.edit_light_data(|data| data.attenuation = vec3(0.0, radius.max(MIN_RADIUS).recip(), 0.0));
        }
    }
}
