//! Image-based light: the handle to an environment, its pixels, and how a scene is lit by one.

mod neutral;
mod panorama;

use std::cell::OnceCell;

use cgmath::{Matrix, Matrix3, Zero};

pub(crate) use panorama::Panorama;

use super::texture::TextureStorage;
use crate::base::{Color, Handle, Vec3, euler_to_quat};
use crate::io::AssetFile;

/// The light that arrives from every direction, prepared for lighting physically based materials and for drawing as a
/// sky. An environment belongs to one device, and is freed with its last handle.
///
/// It is made from an equirectangular panorama. The middle of that is +Z, three quarters across is +X, and the top row
/// is +Y.
///
/// ```
/// # use marshlight::prelude::*;
/// # let device = Device::builder().driver(DriverType::Null).build()?;
/// # let (driver, scene) = (device.video_driver(), device.scene_manager());
/// let dusk = HdrImage::from_directions(256, |towards| if towards.y > 0.0 { [0.9, 0.5, 0.4] } else { [0.05; 3] });
/// scene.set_environment(&driver.create_environment("dusk", dusk)?)?;
/// # Ok::<(), marshlight::Error>(())
/// ```
#[doc(alias = "IBL", alias = "EnvironmentMap")]
pub struct Environment {
    pub(crate) name: String,
    pub(crate) origin: EnvironmentOrigin,
    pub(crate) panorama: Panorama,
    /// The prefiltered cube map, laid out as `shaders/include/cube_atlas.glsl` describes.
    pub(crate) cube_atlas: TextureStorage,
    /// The level of `cube_atlas` that is not blurred. It is the last.
    pub(crate) mirror_level: u32,
    /// One for each of the panorama's levels, uploaded when a sky first shows that level.
    pub(crate) sky_textures: Vec<OnceCell<TextureStorage>>,
}

/// Where an environment's pixels came from, which decides how a scene file saves it.
pub(crate) enum EnvironmentOrigin {
    File(AssetFile),
    Neutral,
    Pixels,
}

impl Environment {
    /// The path that the environment was loaded from, or the name that it was created with.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The panorama's width and height in pixels.
    pub fn size(&self) -> (u32, u32) {
        self.panorama.image().size()
    }
}

impl std::fmt::Debug for Environment {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (width, height) = self.size();
        write!(f, "Environment({:?}, {width}x{height})", self.name)
    }
}

/// A scene's environment, and how it is applied.
#[derive(Clone)]
pub(crate) struct EnvironmentSettings {
    pub(crate) environment: Option<Handle<Environment>>,
    pub(crate) intensity: f32,
    /// Euler angles in degrees, as for a node.
    pub(crate) rotation: Vec3,
}

impl Default for EnvironmentSettings {
    fn default() -> Self {
        Self { environment: None, intensity: 1.0, rotation: Vec3::zero() }
    }
}

impl EnvironmentSettings {
    pub(crate) fn light(&self) -> Option<EnvironmentLight> {
        Some(EnvironmentLight {
            environment: self.environment.clone()?,
            intensity: self.intensity,
            from_world: Matrix3::from(euler_to_quat(self.rotation)).transpose(),
        })
    }
}

/// An environment as a frame holds it.
pub(crate) struct EnvironmentLight {
    pub(crate) environment: Handle<Environment>,
    pub(crate) intensity: f32,
    /// Turns a direction in the world into one in the panorama.
    pub(crate) from_world: Matrix3<f32>,
}

/// One drawing of an environment as the sky.
pub(crate) struct SkyDraw {
    pub(crate) light: EnvironmentLight,
    /// A roughness, from 0 to 1.
    pub(crate) blur: f32,
    /// Alpha is the opacity.
    pub(crate) tint: Color,
    /// Skies are drawn in the order of this.
    pub(crate) sequence: u64,
}
