//! The asset database: one table of assets, whether they come from a project, a library or a build.
//!
//! Each source gives every asset the same two things, a document and perhaps a native file. So no code that loads
//! assets needs to know the source.

mod build_reader;
mod compact;
mod info;
mod internal_assets;
mod library_reader;
mod manifest;
mod problems;

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub use info::{AssetInfo, AssetType};
pub use problems::{Problem, Use};

pub(super) use build_reader::BUILD_FORMAT_VERSION;
pub(super) use info::{file_name, folder_of, under_resources, without_extension};
pub(super) use internal_assets::internal_assets;
pub(super) use library_reader::MTIME_FILE;
pub(super) use manifest::{LIBRARY_VERSION, MANIFEST_FILE, Manifest, ManifestEntry, checksum};

use super::Uuid;
use super::document::class_of;
use super::lenient::Lenient;
use super::project::{ImageMetricsCache, Project, reject_creator_3};
use super::warnings::Warnings;
use crate::base::{Error, ErrorKind, Result, Vec2, vec2};
use crate::io::{FileSystem, Limits, fold_name};

/// Where a database was read from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// A folder with `project.json` and `assets/`.
    #[default]
    Project,
    /// The `library/` folder of a project.
    Library,
    /// A folder that marshlight or Creator has built.
    Build,
}

/// The assets of a project, a library or a build, and their dependencies. It needs no device, and can be sent to other
/// threads.
/// [`Assets`](super::Assets) loads the assets.
#[derive(Default)]
pub struct AssetDatabase {
    folder: PathBuf,
    source: Source,
    assets: BTreeMap<Uuid, AssetInfo>,
    start_scene: Option<Uuid>,
    /// The members of each of a build's merged JSON files.
    packs: BTreeMap<Uuid, Vec<Uuid>>,
    /// A build has no script assets, but may know the scripts' names.
    script_names: HashMap<Uuid, String>,
    /// For each uuid that several files have, the files after the first.
    duplicates: BTreeMap<Uuid, Vec<String>>,
    by_resource_path: HashMap<(AssetType, String), Uuid>,
    /// The assets that have each [spelling](spellings_of), folded, by ascending uuid. Made on the first search by name.
    by_spelling: OnceLock<HashMap<(AssetType, String), Vec<Uuid>>>,
    /// The sizes and trimming of a project's images, so that reopening decodes only the images that have changed.
    image_metrics: ImageMetricsCache,
    pub(super) limits: Limits,
    /// Builds leave out properties that have their default, and a few defaults changed with Creator 2.0.
    pub(super) is_creator_1_build: bool,
}

impl AssetDatabase {
    /// Reads a project, a library or a build. A project is read from its files, even if its metas are out of date, and
    /// nothing is written. Lesser faults are listed by [`problems`](Self::problems).
    ///
    /// # Errors
    /// The folder is not a project, a library or a build; is of Creator 3.x; or has a damaged `.meta` or settings file.
    pub fn open(files: &FileSystem, folder: impl AsRef<Path>) -> Result<Self> {
        Self::read(files, folder.as_ref(), None)
    }

    /// Reads the same folder again, and decodes only the images that have changed since.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn reopen(&self, files: &FileSystem) -> Result<Self> {
        Self::read(files, &self.folder, Some(&self.image_metrics))
    }

    fn read(files: &FileSystem, folder: &Path, known: Option<&ImageMetricsCache>) -> Result<Self> {
        reject_creator_3(files, folder)?;
        if files.exists(folder.join("project.json")) {
            let mut project = Project::read(files, folder)?;
            match known {
                Some(known) => project.refresh_metas(Uuid::derived, known),
                None => {
                    project.refresh_metas(Uuid::derived, &Manifest::read(files, &folder.join("library")).image_metrics)
                }
            }
            return Ok(Self { image_metrics: project.image_metrics.clone(), ..Self::of_project(&project) });
        }
        let mut database = Self { folder: folder.to_owned(), limits: files.limits(), ..Self::default() };
        if files.exists(folder.join(MTIME_FILE)) {
            database.read_library(files)?;
        } else {
            database.read_build(files)?;
        }
        Ok(database.with_references_indexed())
    }

    pub(super) fn of_project(project: &Project) -> Self {
        let mut database = Self {
            folder: project.folder.clone(),
            start_scene: project.settings.start_scene,
            limits: project.limits,
            ..Self::default()
        };
        for asset in project.files.keys().flat_map(|path| project.assets_in(path)) {
            database.insert(asset);
        }
        database.with_references_indexed()
    }

    fn insert(&mut self, asset: AssetInfo) {
        match self.assets.entry(asset.uuid) {
            Entry::Occupied(_) => self.duplicates.entry(asset.uuid).or_default().push(asset.display_name()),
            Entry::Vacant(entry) => _ = entry.insert(asset),
        }
    }

    /// Adds the internal assets, and fills in everything that depends on all the assets: their users and the look-up
    /// tables.
    fn with_references_indexed(mut self) -> Self {
        for asset in internal_assets() {
            self.assets.entry(asset.uuid).or_insert_with(|| asset.clone());
        }
        let scripts = self.assets.values().filter(|asset| asset.is(AssetType::Script));
        self.script_names.extend(scripts.map(|script| (script.uuid, script.name.clone())));
        let mut uses = Vec::new();
        for asset in self.assets.values_mut() {
            uses.extend(asset.dependencies.iter().chain(&asset.scripts).map(|&used| (used, asset.uuid)));
            asset.dependencies.retain(|uuid| !self.script_names.contains_key(uuid));
            if let Some(path) = asset.resource_path() {
                self.by_resource_path.insert((asset.asset_type(), fold_name(path.as_ref())), asset.uuid);
            }
        }
        for (used, user) in uses {
            if let Some(used) = self.assets.get_mut(&used) {
                used.users.push(user);
            }
        }
        self.start_scene = self.start_scene().filter(|scene| scene.is(AssetType::Scene)).map(AssetInfo::uuid);
        self
    }

    /// The kind of folder that the database was read from.
    pub fn source(&self) -> Source {
        self.source
    }

    /// All the assets by ascending uuid, without the substitutes for the editor's internal assets.
    pub fn assets(&self) -> impl Iterator<Item = &AssetInfo> {
        self.assets.values().filter(|asset| !asset.is_internal)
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
        let name = name.replace('\\', "/");
        let of_type = || self.assets().filter(|asset| asset.is(asset_type));
        let similar = self.by_spelling().get(&(asset_type, fold_name(name.as_ref())));
        let mut found: Vec<_> = similar.into_iter().flatten().filter_map(|&uuid| self.get(uuid)).collect();
        let is_exact = |asset: &&AssetInfo| spellings_of(asset).any(|spelling| spelling == name);
        if found.iter().any(is_exact) {
            found.retain(is_exact);
        }
        let cause = match *found {
            [only] => return Ok(only),
            [] => {
                let names = summarize_names(of_type().map(|asset| asset.name.clone()));
                format!("no {asset_type:?} is named {name:?}; there are: {names}")
            }
            _ => {
                let names = summarize_names(found.iter().map(|asset| asset.display_name()));
                format!("{name:?} could be any of {names}; give its path")
            }
        };
        Err(Error::new(ErrorKind::NotFound, cause).in_file(&self.folder))
    }

    fn by_spelling(&self) -> &HashMap<(AssetType, String), Vec<Uuid>> {
        self.by_spelling.get_or_init(|| {
            let mut index = HashMap::<_, Vec<_>>::new();
            for asset in self.assets() {
                for spelling in spellings_of(asset) {
                    let uuids = index.entry((asset.asset_type(), fold_name(spelling.as_ref()))).or_default();
                    if uuids.last() != Some(&asset.uuid) {
                        uuids.push(asset.uuid);
                    }
                }
            }
            index
        })
    }

    /// The asset of this type at a [path under `resources/`](AssetInfo::resource_path). An image's texture and sprite
    /// frame share a path, and the frames of an atlas are under the atlas's path.
    ///
    /// # Errors
    /// There is none.
    pub fn resource(&self, asset_type: AssetType, path: &str) -> Result<&AssetInfo> {
        let key = fold_name(path.replace('\\', "/").as_ref());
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

    /// The id of each of a build's merged JSON files, with its assets in order.
    pub fn packs(&self) -> impl Iterator<Item = (Uuid, &[Uuid])> {
        self.packs.iter().map(|(&id, members)| (id, &**members))
    }

    /// The size that a scene's Canvas was designed for, which suits a window for it. `None` if the scene has no Canvas.
    ///
    /// # Errors
    /// The scene is missing or damaged.
    pub fn design_resolution(&self, scene: Uuid) -> Result<Option<Vec2>> {
        let info = self.require(scene)?;
        let document = info.document()?;
        // The warnings are given when the scene is added.
        let silent = Warnings::default();
        let nodes = document.nodes(&silent).map_err(|error| error.in_file(&info.file))?;
        let canvas = nodes.iter().flat_map(|node| &node.components).find(|&&json| class_of(json) == "cc.Canvas");
        Ok(canvas.map(|&canvas| {
            let size = Lenient::new(canvas, &silent).get("_designResolution");
            let size = vec2(size.get("width").number(), size.get("height").number());
            if size.x > 0.0 && size.y > 0.0 { size } else { DEFAULT_DESIGN_RESOLUTION }
        }))
    }

    /// As `get`, with an error for an unknown uuid.
    pub(super) fn require(&self, uuid: Uuid) -> Result<&AssetInfo> {
        self.get(uuid).ok_or_else(|| {
            Error::new(ErrorKind::NotFound, format!("no asset has the uuid {uuid}")).in_file(&self.folder)
        })
    }

    /// As `get`, for a uuid that came from this database. Any other panics.
    pub(super) fn row(&self, uuid: Uuid) -> &AssetInfo {
        &self.assets[&uuid]
    }

    pub(super) fn script_name(&self, uuid: Uuid) -> Option<&str> {
        self.script_names.get(&uuid).map(String::as_str)
    }
}

/// The design resolution of a Canvas that gives none.
pub(super) const DEFAULT_DESIGN_RESOLUTION: Vec2 = vec2(960.0, 640.0);

/// The names by which [`AssetDatabase::find`] knows `asset`.
fn spellings_of(asset: &AssetInfo) -> impl Iterator<Item = &str> {
    [Some(asset.name()), asset.path(), asset.path().map(without_extension)].into_iter().flatten()
}

impl std::fmt::Debug for AssetDatabase {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "AssetDatabase({:?}, {} assets)", self.folder, self.assets().count())
    }
}

/// The first few names in sorted order, for a message.
fn summarize_names(names: impl Iterator<Item = String>) -> String {
    const MAX_SHOWN: usize = 20;
    let mut names: Vec<_> = names.collect();
    names.sort();
    if names.len() > MAX_SHOWN {
        let hidden = names.len() - MAX_SHOWN;
        names.truncate(MAX_SHOWN);
        names.push(format!("{hidden} more"));
    }
    if names.is_empty() { "none".into() } else { names.join(", ") }
}
