//! One table of assets, whether they come from a project, a library or a build.
//!
//! Each source gives every asset the same two things, a document and perhaps a native file, so nothing after this
//! knows where an asset came from.

mod built;
mod compact;
mod info;
mod library;
mod problems;
mod stand_ins;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

pub use info::{AssetInfo, AssetType};
pub use problems::{Problem, Use};

pub(super) use built::FORMAT_VERSION;
pub(super) use info::{file_name, folder_of, under_resources, without_extension};
pub(super) use library::RECORD_FILE;
pub(super) use stand_ins::stand_ins;

use super::Uuid;
use super::document::class_of;
use super::project::{Project, Stamps, refuse_version_3};
use crate::base::{Error, ErrorKind, Result, Vec2, vec2};
use crate::io::{FileSystem, Limits};

/// Where a database was read from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// A folder with `project.json` and `assets/`.
    #[default]
    Project,
    /// The `library/` of one.
    Library,
    /// A folder that marshlight or Creator has built.
    Build,
}

/// What assets there are, and which need which. It needs no device, and can go to other threads.
/// [`Assets`](super::Assets) loads them.
#[derive(Default)]
pub struct AssetDatabase {
    folder: PathBuf,
    source: Source,
    assets: BTreeMap<Uuid, AssetInfo>,
    start_scene: Option<Uuid>,
    packs: BTreeMap<Uuid, Vec<Uuid>>,
    /// A build has no scripts, but may know what they were called.
    script_names: HashMap<Uuid, String>,
    /// For each uuid that was met again, the later files.
    doubles: BTreeMap<Uuid, Vec<String>>,
    by_resource_path: HashMap<(AssetType, String), Uuid>,
    /// When a project's files were changed, as of its first opening.
    stamps: Stamps,
    pub(super) limits: Limits,
    /// Builds leave out what has its default, and a few defaults changed with 2.0.
    pub(super) is_build_of_version_1: bool,
}

impl AssetDatabase {
    /// Reads a project, a library or a build. Nothing is written. Lesser faults are [`problems`](Self::problems).
    ///
    /// # Errors
    /// The folder is none of those, is of Creator 3.x, or has a damaged `.meta` or settings file.
    pub fn open(files: &FileSystem, folder: impl AsRef<Path>) -> Result<Self> {
        Self::read(files, folder.as_ref(), None)
    }

    /// Reads the same folder again. Pictures and atlases that have changed meanwhile are measured anew, as
    /// [`import`](super::import) would, but nothing is written.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn reopen(&self, files: &FileSystem) -> Result<Self> {
        Self::read(files, &self.folder, Some(&self.stamps))
    }

    fn read(files: &FileSystem, folder: &Path, stamps: Option<&Stamps>) -> Result<Self> {
        refuse_version_3(files, folder)?;
        if files.exists(folder.join("project.json")) {
            let mut project = Project::read(files, folder)?;
            let stamps = stamps.cloned().unwrap_or_else(|| project.stamps());
            project.complete_metas(Uuid::derived, |path, file| {
                stamps.get(path).is_some_and(|&ms| ms != file.modified_ms()) || file.has_other_size()
            });
            return Ok(Self { stamps, ..Self::of_project(&project) });
        }
        let mut database = Self { folder: folder.to_owned(), limits: files.limits(), ..Self::default() };
        if files.exists(folder.join(RECORD_FILE)) { database.read_library(files) } else { database.read_build(files) }?;
        Ok(database.linked())
    }

    pub(super) fn of_project(project: &Project) -> Self {
        let (folder, start_scene) = (project.folder.clone(), project.settings.start_scene);
        let mut database = Self { folder, start_scene, limits: project.limits, ..Self::default() };
        project.files.keys().flat_map(|path| project.assets_in(path)).for_each(|asset| database.insert(asset));
        database.linked()
    }

    fn insert(&mut self, asset: AssetInfo) {
        if self.assets.contains_key(&asset.uuid) {
            return self.doubles.entry(asset.uuid).or_default().push(asset.label());
        }
        self.assets.insert(asset.uuid, asset);
    }

    fn linked(mut self) -> Self {
        stand_ins().iter().for_each(|asset| _ = self.assets.entry(asset.uuid).or_insert_with(|| asset.clone()));
        let scripts = self.assets.values().filter(|asset| asset.is(AssetType::Script));
        self.script_names.extend(scripts.map(|script| (script.uuid, script.name.clone())));
        let mut uses = Vec::new();
        for asset in self.assets.values_mut() {
            uses.extend(asset.dependencies.iter().chain(&asset.scripts).map(|&used| (used, asset.uuid)));
            asset.dependencies.retain(|uuid| !self.script_names.contains_key(uuid));
            let resource = asset.resource_path().map(|path| ((asset.asset_type(), path.to_lowercase()), asset.uuid));
            self.by_resource_path.extend(resource);
        }
        for (used, user) in uses {
            self.assets.entry(used).and_modify(|used| used.users.push(user));
        }
        self.start_scene = self.start_scene.filter(|uuid| self.get(*uuid).is_some_and(|it| it.is(AssetType::Scene)));
        self
    }

    /// What it was read from.
    pub fn source(&self) -> Source {
        self.source
    }

    /// All its assets by rising uuid, without the stand-ins for the editor's own.
    pub fn assets(&self) -> impl Iterator<Item = &AssetInfo> {
        self.assets.values().filter(|asset| !asset.is_stand_in)
    }

    /// The asset that has this uuid.
    pub fn get(&self, uuid: Uuid) -> Option<&AssetInfo> {
        self.assets.get(&uuid)
    }

    /// The asset of this type that has this name, or this [path](AssetInfo::path) with or without its extension.
    ///
    /// # Errors
    /// There is none, or there are several.
    pub fn find(&self, asset_type: AssetType, name: &str) -> Result<&AssetInfo> {
        let (name, of_type) = (name.replace('\\', "/"), || self.assets().filter(|asset| asset.is(asset_type)));
        let named = |is_same: fn(&str, &str) -> bool| {
            let has_name = |asset: &&AssetInfo| {
                let spellings = [Some(asset.name()), asset.path(), asset.path().map(without_extension)];
                spellings.into_iter().flatten().any(|own| is_same(own, &name))
            };
            Some(of_type().filter(has_name).collect::<Vec<_>>()).filter(|found| !found.is_empty())
        };
        let cause = match named(|a, b| a == b).or_else(|| named(str::eq_ignore_ascii_case)).as_deref() {
            Some([only]) => return Ok(only),
            Some(several) => {
                format!("{name:?} could be any of {}; give its path", listed(several.iter().map(|it| it.label())))
            }
            None => format!(
                "no {asset_type:?} is named {name:?}; there are: {}",
                listed(of_type().map(|it| it.name.clone()))
            ),
        };
        Err(Error::new(ErrorKind::NotFound, cause).in_file(&self.folder))
    }

    /// The asset of this type at a [path under `resources/`](AssetInfo::resource_path). A picture's texture and frame
    /// share a path, and the frames of an atlas are under the atlas's.
    ///
    /// # Errors
    /// There is none.
    pub fn resource(&self, asset_type: AssetType, path: &str) -> Result<&AssetInfo> {
        let key = path.replace('\\', "/").to_lowercase();
        let found = [&*key, without_extension(&key)]
            .into_iter()
            .find_map(|key| self.by_resource_path.get(&(asset_type, key.into())));
        let cause = || format!("there is no {asset_type:?} at {path:?} under resources/");
        found
            .and_then(|&uuid| self.get(uuid))
            .ok_or_else(|| Error::new(ErrorKind::NotFound, cause()).in_file(&self.folder))
    }

    /// The scene that a build starts with.
    pub fn start_scene(&self) -> Option<&AssetInfo> {
        self.get(self.start_scene?)
    }

    /// A build's merged JSON files, each with its assets in order.
    pub fn packs(&self) -> impl Iterator<Item = (Uuid, &[Uuid])> {
        self.packs.iter().map(|(&id, members)| (id, &**members))
    }

    /// The size that a scene's Canvas was designed for, to open a window of. `None` if it has no Canvas.
    ///
    /// # Errors
    /// The scene is missing or damaged.
    pub fn design_resolution(&self, scene: Uuid) -> Result<Option<Vec2>> {
        let info = self.require(scene)?;
        let document = info.document()?;
        let size = document.nodes().and_then(|nodes| {
            let mut components = nodes.iter().flat_map(|node| &node.components);
            let Some(canvas) = components.find(|&&it| class_of(it) == "cc.Canvas") else { return Ok(None) };
            let Some(size) = canvas.get("_designResolution").present() else { return Ok(Some(DEFAULT_DESIGN)) };
            Ok(Some(vec2(size.get("width").float()?, size.get("height").float()?)))
        });
        size.map_err(|error| error.in_file(&info.file))
    }

    pub(super) fn require(&self, uuid: Uuid) -> Result<&AssetInfo> {
        self.get(uuid).ok_or_else(|| {
            Error::new(ErrorKind::NotFound, format!("no asset has the uuid {uuid}")).in_file(&self.folder)
        })
    }

    /// For a uuid that came from this database.
    pub(super) fn row(&self, uuid: Uuid) -> &AssetInfo {
        &self.assets[&uuid]
    }

    pub(super) fn script_name(&self, uuid: Uuid) -> Option<&str> {
        self.script_names.get(&uuid).map(String::as_str)
    }
}

/// A Canvas's, unless it says otherwise.
pub(super) const DEFAULT_DESIGN: Vec2 = vec2(960.0, 640.0);

impl std::fmt::Debug for AssetDatabase {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "AssetDatabase({:?}, {} assets)", self.folder, self.assets().count())
    }
}

/// The first few.
fn listed(names: impl Iterator<Item = String>) -> String {
    let mut names: Vec<_> = names.collect();
    names.sort();
    let more = names.len().checked_sub(20).filter(|&more| more > 0).map(|more| format!("{more} more"));
    let shown: Vec<_> = names.into_iter().take(20).chain(more).collect();
    if shown.is_empty() { "none".into() } else { shown.join(", ") }
}
