//! Loading skeleton data from files, and caching it.
//!
//! The readers give plain data. Textures are loaded afterwards, and only by `SceneManager`'s methods.

use std::path::{Path, PathBuf};

use super::atlas::Atlas;
use super::data::SkeletonContent;
use super::detection::{atlas_paths, is_binary};
use super::{SkeletonData, binary, json, pages};
use crate::base::{Error, ErrorKind, Handle, Result};
use crate::io::{Cache, File, FileSystem, Limits, Location, parse_json};
use crate::scene::SceneManager;
use crate::video::Texture;

/// How [`SceneManager::skeleton_data_with`] loads a skeleton.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LoadOptions {
    /// The atlas file. With `None`, the atlas beside the skeleton that has the skeleton's name is used.
    pub atlas: Option<PathBuf>,
    /// Whether the pages have premultiplied alpha. With `None` the atlas decides. For an export before 4.0 each page's
    /// image decides instead: it is premultiplied if no texel has a colour above its alpha.
    pub premultiplied: Option<bool>,
    /// Multiplies every length in the file, as for art that was made for another resolution. `None` for 1.
    pub scale: Option<f32>,
}

impl LoadOptions {
    /// Uses this atlas file.
    #[must_use]
    pub fn with_atlas(self, atlas: impl AsRef<Path>) -> Self {
        Self { atlas: Some(atlas.as_ref().to_owned()), ..self }
    }

    /// Treats the pages as premultiplied or as straight, whatever the atlas and the images say.
    #[doc(alias = "premultipliedAlpha")]
    #[must_use]
    pub fn with_premultiplied(self, premultiplied: bool) -> Self {
        Self { premultiplied: Some(premultiplied), ..self }
    }

    /// Multiplies every length in the file by `scale`. Unlike a node's scale, this does not resize what is attached to
    /// bone followers.
    #[must_use]
    pub fn with_scale(self, scale: f32) -> Self {
        Self { scale: Some(scale), ..self }
    }
}

impl SkeletonData {
    /// Reads a JSON or `.skel` export and its atlas, but not the pages' images, so it needs no device. Such a skeleton
    /// is drawn white. With no `atlas`, the atlas beside the skeleton that has the skeleton's name is used.
    ///
    /// # Errors
    /// A file is missing, damaged or of an unknown version, or the skeleton names something that is not there.
    pub fn load(files: &FileSystem, path: impl AsRef<Path>, atlas: Option<&Path>) -> Result<Self> {
        let file = files.locate(path.as_ref())?;
        Self::read(files, &file, || locate_atlas(files, &file, atlas))
    }

    /// The version is read before the atlas is located, so that a newer export is refused for its version.
    fn read(files: &FileSystem, file: &Location, atlas: impl FnOnce() -> Result<Location>) -> Result<Self> {
        let limits = files.limits();
        let read_atlas = || Atlas::read(&atlas()?.read(&limits)?);
        let content = file.read(&limits)?;
        let path = &file.path;
        let data = if is_binary(&content) {
            binary::open(content.bytes(), limits).and_then(|skel| skel.read(path, read_atlas()?, limits))
        } else {
            parse_json(&content.unicode_text())
                .and_then(|root| json::read(&root, path, json::version_of(&root, path)?, read_atlas()?, limits))
        };
        data.map(SkeletonContent::into_data).map_err(|error| error.in_file(path))
    }
}

/// Loading exports that are embedded in other files, as in Creator's assets. `file` is only for messages.
impl SkeletonData {
    pub(crate) fn from_json(root: &serde_json::Value, atlas: &str, file: &Path, limits: Limits) -> Result<Self> {
        json::read(root, file, json::version_of(root, file)?, Atlas::parse(atlas)?, limits)
            .map(SkeletonContent::into_data)
    }

    pub(crate) fn from_binary(bytes: &[u8], atlas: &str, file: &Path, limits: Limits) -> Result<Self> {
        binary::open(bytes, limits)?.read(file, Atlas::parse(atlas)?, limits).map(SkeletonContent::into_data)
    }

    /// Gives the atlas pages their textures. `texture_of` is called with each page's index and name.
    pub(crate) fn with_textures(self, texture_of: impl Fn(usize, &str) -> Result<Handle<Texture>>) -> Result<Self> {
        let textures = self.content.atlas.pages.iter().enumerate().map(|(index, page)| texture_of(index, &page.name));
        let data = Self { textures: textures.collect::<Result<_>>()?, ..self };
        pages::warn_of_page_problems(&data);
        Ok(data)
    }
}

/// The names of the image files that an atlas uses.
pub(crate) fn page_names(atlas: &File) -> Result<Vec<String>> {
    Ok(Atlas::read(atlas)?.pages.into_iter().map(|page| page.name).collect())
}

fn locate_atlas(files: &FileSystem, skeleton: &Location, given: Option<&Path>) -> Result<Location> {
    if let Some(given) = given {
        return files.locate(given);
    }
    let paths = atlas_paths(&skeleton.path);
    let mut found = paths.iter().filter_map(|path| files.locate(path).ok());
    let cause = "there is no such file; an atlas that does not have its skeleton's name must be given";
    found
        .find(|atlas| atlas.path != skeleton.path)
        .ok_or_else(|| Error::new(ErrorKind::NotFound, cause).in_file(&paths[0]))
}

struct SkeletonCache(Handle<Cache<SkeletonData>>);

impl Default for SkeletonCache {
    fn default() -> Self {
        Self(Handle::new(Cache::new()))
    }
}

impl SceneManager {
    /// Loads a JSON or `.skel` export, with the atlas of the same name beside it and that atlas's images. The result is
    /// cached.
    ///
    /// # Errors
    /// As for [`SkeletonData::load`], or an image cannot be loaded. The caches are then unchanged.
    pub fn skeleton_data(&self, path: impl AsRef<Path>) -> Result<Handle<SkeletonData>> {
        self.load_skeleton(path.as_ref(), &LoadOptions::default())
    }

    /// As [`skeleton_data`](Self::skeleton_data), with an atlas of any name.
    ///
    /// # Errors
    /// As for [`skeleton_data`](Self::skeleton_data).
    pub fn skeleton_data_with_atlas(
        &self,
        path: impl AsRef<Path>,
        atlas: impl AsRef<Path>,
    ) -> Result<Handle<SkeletonData>> {
        self.load_skeleton(path.as_ref(), &LoadOptions::default().with_atlas(atlas))
    }

    /// As [`skeleton_data`](Self::skeleton_data), with options. Each set of options is cached separately.
    ///
    /// # Errors
    /// As for [`skeleton_data`](Self::skeleton_data), or the scale is not between 0.000001 and 1,000,000.
    pub fn skeleton_data_with(&self, path: impl AsRef<Path>, options: &LoadOptions) -> Result<Handle<SkeletonData>> {
        self.load_skeleton(path.as_ref(), options)
    }

    /// The cache of skeleton data, from which entries can be removed. Each entry is an owner of its textures.
    pub fn skeleton_cache(&self) -> Handle<Cache<SkeletonData>> {
        self.services.extension::<SkeletonCache>().0.grab()
    }

    fn load_skeleton(&self, path: &Path, options: &LoadOptions) -> Result<Handle<SkeletonData>> {
        let files = &self.services.files;
        let driver = &self.services.driver;
        let cache = self.skeleton_cache();
        let file = files.locate(path)?;
        let atlas = locate_atlas(files, &file, options.atlas.as_deref());
        let mut file_identities = file.identity().into_os_string();
        if let Ok(atlas) = &atlas {
            file_identities.push(atlas.identity());
        }
        let cache_key = PathBuf::from(file_identities).join(format!("{:?} {:?}", options.premultiplied, options.scale));
        if let Some(data) = cache.get(&cache_key) {
            return Ok(data);
        }
        let mut data = SkeletonData::read(files, &file, || atlas.clone())?.with_scale(options.scale.unwrap_or(1.0))?;
        let atlas = atlas?;
        let checkpoint = driver.texture_cache().checkpoint();
        let textures = pages::load_textures(&data, &atlas.path, options.premultiplied, files, driver);
        data.textures = textures.map_err(|error| {
            driver.texture_cache().roll_back(checkpoint);
            error.in_file(&atlas.path)
        })?;
        pages::warn_of_page_problems(&data);
        let data = Handle::new(data);
        data.set_debug_name(&file.path.to_string_lossy());
        cache.insert(cache_key, &data);
        Ok(data)
    }
}
