//! The driver's calls that load and create environments.

use std::path::Path;

use super::driver::VideoDriver;
use crate::base::{Handle, Result};
use crate::graphics::{Decoding, Environment, EnvironmentOrigin, HdrImage, Panorama};
use crate::io::{AssetFile, Cache, Location};

/// The neutral environment's name, and its key in the cache. A file's key is never a relative path.
const NEUTRAL: &str = "neutral";

impl VideoDriver {
    /// The environment in an equirectangular `.hdr`, `.exr` or other image file.
    ///
    /// A file is loaded once, however its path is spelled. A new environment has a count of 2: the handle and the cache.
    ///
    /// # Errors
    /// As for [`HdrImage::load`], or the device is closed.
    pub fn environment(&self, path: impl AsRef<Path>) -> Result<Handle<Environment>> {
        self.environment_at(&self.files.locate(path.as_ref())?)
    }

    /// A grey photographic studio with soft lights on all sides, which shows any model well. It is made once, and cached.
    ///
    /// # Errors
    /// The device is closed, or OpenGL failed.
    pub fn neutral_environment(&self) -> Result<Handle<Environment>> {
        if let Some(cached) = self.environment_cache.get(NEUTRAL.as_ref()) {
            return Ok(cached);
        }
        self.ensure_open()?;
        let environment =
            self.renderer().create_environment(NEUTRAL, Panorama::neutral(), EnvironmentOrigin::Neutral)?;
        self.environment_cache.insert(NEUTRAL.into(), &environment);
        Ok(environment)
    }

    /// Creates an environment that no cache holds, from an equirectangular panorama.
    ///
    /// # Errors
    /// The image is empty or too large, or the device is closed.
    pub fn create_environment(&self, name: &str, panorama: HdrImage) -> Result<Handle<Environment>> {
        let checked = self.files.limits().check_image_size(panorama.size());
        checked
            .and_then(|()| self.renderer().create_environment(name, Panorama::new(panorama), EnvironmentOrigin::Pixels))
            .map_err(|error| error.in_file(name))
    }

    /// The cache of environments, for removing them.
    pub fn environment_cache(&self) -> Handle<Cache<Environment>> {
        self.environment_cache.grab()
    }

    pub(crate) fn environment_at(&self, file: &Location) -> Result<Handle<Environment>> {
        self.environment_cache.get_or_load(file, || {
            let origin = EnvironmentOrigin::File(AssetFile::found(file));
            let panorama = Panorama::new(HdrImage::read(file, Decoding::of(&self.files))?);
            self.renderer().create_environment(&file.path.to_string_lossy(), panorama, origin)
        })
    }
}
