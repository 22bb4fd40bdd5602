//! From files to skeleton data.

use std::path::{Path, PathBuf};

use super::atlas::Atlas;
use super::{SkeletonData, binary, json};
use crate::base::{Error, ErrorKind, Handle, Result};
use crate::io::{Cache, File, FileSystem, Limits, Location, extension_of, parse_json};
use crate::scene::SceneManager;
use crate::video::{Alpha, Texture};

/// Unity wants `.txt` and `.bytes` added to the names.
const ATLAS_EXTENSIONS: [&str; 2] = ["atlas", "atlas.txt"];

impl SkeletonData {
    /// Reads a JSON or `.skel` export and its atlas, but not the atlas's pictures, so it needs no device. It is drawn
    /// white. With no `atlas`, that is the file of the same name beside it.
    ///
    /// # Errors
    /// A file is missing, damaged or of an unknown version, or the skeleton names something that is not there.
    pub fn load(files: &FileSystem, path: impl AsRef<Path>, atlas: Option<&Path>) -> Result<Self> {
        let file = files.locate(path.as_ref())?;
        Self::read(files, &file, || locate_atlas(files, &file, atlas))
    }

    /// The version is read first, so that it is what a newer export is refused for.
    fn read(files: &FileSystem, file: &Location, atlas: impl FnOnce() -> Result<Location>) -> Result<Self> {
        let limits = files.limits();
        let read_atlas = || {
            let atlas = atlas()?.read(&limits)?;
            let mut parsed = Atlas::parse(&atlas.text()).map_err(|error| error.in_file(atlas.path()))?;
            parsed.file = Some(atlas.path().to_owned());
            Ok::<_, Error>(parsed)
        };
        let content = file.read(&limits)?;
        let data = if matches!(&*extension_of(&file.path), "skel" | "bytes" | "bin") {
            binary::open(content.bytes(), limits).and_then(|opened| opened.read(read_atlas()?, limits))
        } else {
            parse_json(&content.text())
                .and_then(|root| json::read(&root, json::version_of(&root, &file.path)?, read_atlas()?, limits))
        };
        data.map(|data| Self { file: file.path.clone(), ..data }).map_err(|error| error.in_file(&file.path))
    }
}

/// For exports that are held inside other files.
impl SkeletonData {
    pub(crate) fn from_json(root: &serde_json::Value, atlas: &str, file: &Path, limits: Limits) -> Result<Self> {
        let data = json::read(root, json::version_of(root, file)?, Atlas::parse(atlas)?, limits)?;
        Ok(Self { file: file.to_owned(), ..data })
    }

    pub(crate) fn from_binary(bytes: &[u8], atlas: &str, file: &Path, limits: Limits) -> Result<Self> {
        Ok(Self { file: file.to_owned(), ..binary::open(bytes, limits)?.read(Atlas::parse(atlas)?, limits)? })
    }

    /// `texture_of` is given each page's index and name.
    pub(crate) fn with_textures(self, texture_of: impl Fn(usize, &str) -> Result<Handle<Texture>>) -> Result<Self> {
        let textures = self.atlas.pages.iter().enumerate().map(|(index, page)| texture_of(index, &page.name));
        Ok(Self { textures: textures.collect::<Result<_>>()?, ..self })
    }
}

pub(crate) fn page_names(atlas: &File) -> Result<Vec<String>> {
    let pages = Atlas::parse(&atlas.text()).map_err(|error| error.in_file(atlas.path()))?.pages;
    Ok(pages.into_iter().map(|page| page.name).collect())
}

fn locate_atlas(files: &FileSystem, skeleton: &Location, given: Option<&Path>) -> Result<Location> {
    let stem =
        if extension_of(&skeleton.path) == "bytes" { skeleton.path.with_extension("") } else { skeleton.path.clone() };
    let [usual, other] = ATLAS_EXTENSIONS.map(|extension| files.locate(&stem.with_extension(extension)));
    let cause = "there is no such file; an atlas that does not have its skeleton's name must be given";
    let missing = || Error::new(ErrorKind::NotFound, cause).in_file(stem.with_extension("atlas"));
    given.map_or(usual.or(other).map_err(|_| missing()), |given| files.locate(given))
}

struct SkeletonCache(Handle<Cache<SkeletonData>>);

impl Default for SkeletonCache {
    fn default() -> Self {
        Self(Handle::new(Cache::new()))
    }
}

impl SceneManager {
    /// A JSON or `.skel` export, with the atlas of the same name beside it and that one's pictures. It is loaded once.
    ///
    /// # Errors
    /// As for [`SkeletonData::load`], or a picture cannot be loaded. The caches are then as they were.
    pub fn skeleton_data(&self, path: impl AsRef<Path>) -> Result<Handle<SkeletonData>> {
        self.load_skeleton(path.as_ref(), None)
    }

    /// As [`skeleton_data`](Self::skeleton_data), with an atlas of any name.
    ///
    /// # Errors
    /// As there.
    pub fn skeleton_data_with_atlas(
        &self,
        path: impl AsRef<Path>,
        atlas: impl AsRef<Path>,
    ) -> Result<Handle<SkeletonData>> {
        self.load_skeleton(path.as_ref(), Some(atlas.as_ref()))
    }

    /// The cache, for removing skeleton data. Each is an owner of its textures.
    pub fn skeleton_cache(&self) -> Handle<Cache<SkeletonData>> {
        self.services.extension::<SkeletonCache>().0.grab()
    }

    fn load_skeleton(&self, path: &Path, atlas: Option<&Path>) -> Result<Handle<SkeletonData>> {
        let (files, driver, cache) = (&self.services.files, &self.services.driver, self.skeleton_cache());
        let file = files.locate(path)?;
        let atlas = locate_atlas(files, &file, atlas);
        let mut identity = file.identity().into_os_string();
        identity.extend(atlas.iter().map(|atlas| atlas.identity().into_os_string()));
        let identity = PathBuf::from(identity);
        if let Some(data) = cache.get(&identity) {
            return Ok(data);
        }
        let (mut data, atlas) = (SkeletonData::read(files, &file, || atlas.clone())?, atlas?);
        let textures = data.atlas.pages.iter().map(|page| {
            let missing = |_| Error::new(ErrorKind::NotFound, format!("its page {:?} cannot be found", page.name));
            let picture = files.locate_beside(&atlas.path, page.name.as_ref()).map_err(missing)?;
            driver.texture_at(&picture, if page.premultiplied { Alpha::IsPremultiplied } else { Alpha::Premultiply })
        });
        let checkpoint = driver.texture_cache().checkpoint();
        data.textures = textures.collect::<Result<_>>().map_err(|error| {
            driver.texture_cache().roll_back(checkpoint);
            error.in_file(&atlas.path)
        })?;
        let data = Handle::new(data);
        data.set_debug_name(&file.path.to_string_lossy());
        cache.insert(identity, &data);
        Ok(data)
    }
}
