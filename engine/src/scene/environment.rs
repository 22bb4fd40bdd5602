//! The scene's image-based light.

use super::SceneManager;
use crate::base::{Handle, IntoVec3, Result, Vec3, check_finite};
use crate::video::Environment;

impl SceneManager {
    /// The environment that lights the scene's physically based materials; none unless set.
    pub fn environment(&self) -> Option<Handle<Environment>> {
        self.environment.borrow().environment.clone()
    }

    /// Lights physically based materials with `environment`, or with `None` no longer. Its light is added to the ambient
    /// light. The scene grabs the environment. It is not drawn unless the scene has an environment sky.
    ///
    /// # Errors
    /// The environment is another device's.
    pub fn set_environment<'a>(&self, environment: impl Into<Option<&'a Handle<Environment>>>) -> Result<()> {
        let environment = environment.into();
        if let Some(environment) = environment {
            self.services.driver.renderer().ensure_owns_environment(environment)?;
        }
        self.environment.borrow_mut().environment = environment.cloned();
        Ok(())
    }

    /// What the environment's light is multiplied by; 1 unless set.
    pub fn environment_intensity(&self) -> f32 {
        self.environment.borrow().intensity
    }

    /// Multiplies the environment's light, and the sky that shows it. A negative intensity is taken as 0.
    pub fn set_environment_intensity(&self, intensity: f32) {
        if check_finite("SceneManager::set_environment_intensity", &intensity) {
            self.environment.borrow_mut().intensity = intensity.max(0.0);
        }
    }

    /// The environment's rotation, as Euler angles in degrees.
    pub fn environment_rotation(&self) -> Vec3 {
        self.environment.borrow().rotation
    }

    /// Turns the environment, and the sky that shows it, as [`SceneNode::set_rotation`](super::SceneNode::set_rotation)
    /// turns a node.
    pub fn set_environment_rotation(&self, degrees: impl IntoVec3) {
        let degrees = degrees.into_vec3();
        if check_finite("SceneManager::set_environment_rotation", &degrees) {
            self.environment.borrow_mut().rotation = degrees;
        }
    }
}
