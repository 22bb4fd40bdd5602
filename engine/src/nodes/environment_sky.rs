//! A sky that shows an [`Environment`].

use cgmath::One;

use crate::base::{Aabb, Handle, Quat, check_finite, euler_to_quat};
use crate::scene::{DrawContext, ISceneNode, Node, SceneNode, forward_to_root};
use crate::video::Environment;

/// A handle to an [`EnvironmentSky`].
pub type EnvironmentSkyNode = Node<EnvironmentSky>;

/// The node kind that draws an environment behind everything else, other skies included. It is tone mapped as
/// physically based materials are, and it rotates with its node.
#[derive(Clone, Debug)]
pub struct EnvironmentSky {
    /// `None` to show the scene's.
    environment: Option<Handle<Environment>>,
    blur: f32,
}

impl SceneNode {
    /// Adds a sky that shows the [scene's environment](crate::scene::SceneManager::set_environment), with the scene's
    /// intensity and rotation for it.
    pub fn add_environment_sky(&self) -> EnvironmentSkyNode {
        self.add_node(EnvironmentSky { environment: None, blur: 0.0 })
    }
}

forward_to_root!(add_environment_sky() -> EnvironmentSkyNode);

impl EnvironmentSkyNode {
    /// The environment that the sky shows in place of the scene's.
    pub fn environment(&self) -> Option<Handle<Environment>> {
        self.get_or(None, |sky| sky.environment.clone())
    }

    /// Shows `environment` in place of the scene's, or with `None` the scene's again. The scene's intensity and rotation
    /// do not apply to it. Drawing fails if it is another device's.
    pub fn set_environment<'a>(&self, environment: impl Into<Option<&'a Handle<Environment>>>) {
        let environment = environment.into().cloned();
        self.set(|sky| sky.environment = environment);
    }

    /// How blurred the sky is, from 0 to 1.
    pub fn blur(&self) -> f32 {
        self.get_or(0.0, |sky| sky.blur)
    }

    /// Blurs the sky as a surface of this roughness would, from 0, the default, to 1.
    pub fn set_blur(&self, blur: f32) {
        if check_finite("EnvironmentSkyNode::set_blur", &blur) {
            self.set(|sky| sky.blur = blur.clamp(0.0, 1.0));
        }
    }
}

impl ISceneNode for EnvironmentSky {
    fn renders_itself(&self) -> bool {
        true
    }

    fn bounds(&self) -> Option<Aabb> {
        None
    }

    fn render(&self, node: &SceneNode, context: &mut DrawContext<'_>) {
        let mut draw = |environment: &Handle<Environment>, rotation: Quat, intensity: f32| {
            context.draw_environment(environment, node.absolute_orientation() * rotation, intensity, self.blur);
        };
        if let Some(environment) = &self.environment {
            draw(environment, Quat::one(), 1.0);
        } else if let Some(scene) = node.scene_manager()
            && let Some(environment) = scene.environment()
        {
            draw(&environment, euler_to_quat(scene.environment_rotation()), scene.environment_intensity());
        }
    }

    fn outlives_device(&mut self) -> bool {
        true
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}
