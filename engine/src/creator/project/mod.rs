//! A project's `assets/` folder: its source files and their metas.

mod documents;
mod frame_keys;
mod frames;
mod image_metrics;
mod metas;

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

pub(super) use documents::class_by_extension;
pub(super) use frames::{frame_document, frame_shape};
pub(super) use image_metrics::ImageMetricsCache;

use super::Uuid;
use super::database::{file_name, folder_of, without_extension};
use super::document::referenced_uuid;
use super::lenient::Lenient;
use super::warnings::Warnings;
use crate::base::{Error, ErrorKind, Result};
use crate::io::{
    File, FileSystem, Json, Limits, Listing, ListingEntry, Location, NOT_UTF_8_ADVICE, fold_name, has_undecoded_bytes,
    parse_json,
};
use crate::video::Decoding;
use frames::SourceFrame;
use image_metrics::ImageMetrics;

pub(super) struct Project {
    pub(super) folder: PathBuf,
    /// Keyed by path under `assets/`. Folders are included.
    pub(super) files: BTreeMap<String, SourceFile>,
    pub(super) settings: BuilderSettings,
    pub(super) limits: Limits,
    /// The metrics of all the images, once the metas have been refreshed.
    pub(super) image_metrics: ImageMetricsCache,
    pub(super) decoding: Decoding,
    /// Maps a folded path to the real one. Files refer to each other in any letter case and Unicode normalization.
    by_folded_path: HashMap<String, String>,
    by_uuid: HashMap<Uuid, String>,
}

/// A source file that a look-up has found, with its path under `assets/`.
#[derive(Clone, Copy)]
struct FoundFile<'a> {
    path: &'a str,
    file: &'a SourceFile,
}

pub(super) struct SourceFile {
    /// `None` for a script or an effect of which only the meta exists.
    listed: Option<ListingEntry>,
    /// The class of the file's asset. Until the metas are refreshed, it depends on the extension alone.
    class: &'static str,
    /// `Null` for a file with no meta, until the metas are refreshed.
    pub(super) meta: Value,
    pub(super) meta_path: PathBuf,
    /// Whether `meta` differs from what is on disk.
    pub(super) is_meta_edited: bool,
    /// The real meta may be on a drive that is not mounted, so a broken link is never overwritten.
    pub(super) is_meta_a_broken_link: bool,
    /// The warnings about the meta.
    warnings: Warnings,
    /// `None` unless the file is an image.
    metrics: Option<ImageMetrics>,
    /// The sprite frames that the file contains, keyed as their subMetas are.
    frames: BTreeMap<String, SourceFrame>,
    /// A description of the first trimming or font size in the meta that did not match the file, and was replaced.
    pub(super) replaced_value: Option<String>,
    /// The error that kept the meta from being refreshed.
    refresh_error: Option<Error>,
}

/// The project's build settings, from `settings/builder.json`.
#[derive(Default)]
pub(super) struct BuilderSettings {
    pub(super) start_scene: Option<Uuid>,
    pub(super) excluded_scenes: Vec<Uuid>,
    pub(super) inlines_sprite_frames: bool,
    pub(super) merges_start_scene: bool,
}

impl SourceFile {
    fn read(path: &str, listing: &Listing, limits: &Limits) -> Result<Self> {
        let listed = listing.get(path).cloned();
        let meta_file = listing.get(&format!("{path}.meta")).map(|meta| &meta.location);
        let meta_path = meta_file.map(|file| file.path.clone()).unwrap_or_else(|| {
            let mut name =
                listed.as_ref().map(|entry| entry.location.path.clone()).unwrap_or_default().into_os_string();
            name.push(".meta");
            name.into()
        });
        Ok(Self {
            class: if listed.as_ref().is_some_and(|entry| entry.is_folder) {
                "folder"
            } else {
                class_by_extension(path)
            },
            listed,
            meta: meta_file.map(|file| read_meta(file, limits)).transpose()?.unwrap_or_default(),
            is_meta_edited: false,
            is_meta_a_broken_link: meta_file.is_none() && meta_path.is_symlink(),
            warnings: Warnings::for_file(&meta_path),
            meta_path,
            metrics: None,
            frames: BTreeMap::new(),
            replaced_value: None,
            refresh_error: None,
        })
    }

    pub(super) fn uuid(&self) -> Option<Uuid> {
        referenced_uuid(Json::new(&self.meta).get("uuid"))
    }

    /// The meta, for reading with warnings and defaults.
    pub(super) fn lenient_meta(&self) -> Lenient<'_> {
        Lenient::new(Json::new(&self.meta), &self.warnings)
    }

    pub(super) fn is_folder(&self) -> bool {
        self.class == "folder"
    }

    /// The file's modification time. 0 for a folder, whose time changes whenever a meta is written into it.
    pub(super) fn modified_ms(&self) -> u64 {
        self.listed.as_ref().filter(|listed| !listed.is_folder).map_or(0, |listed| listed.modified_ms)
    }

    /// Whether the meta holds the uuids of other files.
    pub(super) fn refers_to_others(&self) -> bool {
        self.lenient_meta().any_of(&["rawTextureUuid", "textureUuid", "textures"]).is_present()
    }

    /// Warns that `part` of the file has bytes that are not valid in the file system's encoding.
    fn warn_of_undecoded(&self, part: &str) {
        let file = self.meta_path.with_extension("");
        log::warn!("{}: {part} cannot be read: {NOT_UTF_8_ADVICE}", file.display());
    }

    /// Returns `text`, which was decoded from `content`, with a warning if some bytes could not be.
    fn checked_text<'a>(&self, content: &File, text: Cow<'a, str>) -> Cow<'a, str> {
        // A U+FFFD that the file really contains is not a decoding error.
        if has_undecoded_bytes(&text) && str::from_utf8(content.bytes()).is_err() {
            self.warn_of_undecoded("some of its text");
        }
        text
    }

    fn first_sub_meta(&self) -> Option<Lenient<'_>> {
        self.lenient_meta().get("subMetas").entries().next().map(|(_, frame)| frame)
    }

    fn location(&self) -> Result<&Location> {
        self.listed
            .as_ref()
            .map(|listed| &listed.location)
            .ok_or_else(|| Error::new(ErrorKind::NotFound, "there is no such file"))
    }
}

impl Project {
    /// Reads the metas as they are on disk. Call [`refresh_metas`](Self::refresh_metas) before using them.
    pub(super) fn read(file_system: &FileSystem, folder: &Path) -> Result<Self> {
        reject_creator_3(file_system, folder)?;
        if !file_system.exists(folder.join("project.json")) {
            let cause = "this is not a Creator project: it has no project.json";
            return Err(Error::new(ErrorKind::NotFound, cause).in_file(folder));
        }
        let mut listing = file_system.list(&folder.join("assets"))?;
        listing.retain(|path, _| !["thumbs.db", "desktop.ini"].contains(&&*file_name(path).to_lowercase()));
        let limits = file_system.limits();
        let files =
            source_paths(&listing).map(|path| Ok((path.to_owned(), SourceFile::read(path, &listing, &limits)?)));
        let files: BTreeMap<_, _> = files.collect::<Result<_>>()?;
        Ok(Self {
            folder: folder.to_owned(),
            by_folded_path: files.keys().map(|path| (fold_name(path.as_ref()), path.clone())).collect(),
            by_uuid: HashMap::new(),
            files,
            settings: BuilderSettings::read(file_system, folder)?,
            limits,
            image_metrics: ImageMetricsCache::new(),
            decoding: Decoding::of(file_system),
        })
    }

    pub(super) fn disk_path(&self, path: &str) -> PathBuf {
        let listed = self.files.get(path).and_then(|file| file.listed.as_ref());
        listed.map_or_else(|| self.folder.join("assets").join(path), |listed| listed.location.path.clone())
    }

    /// The file that the file at `path` refers to as `name`: by that relative path, or else by its last part alone.
    fn resolve_relative(&self, path: &str, name: &str) -> Option<FoundFile<'_>> {
        [name, file_name(name)].into_iter().find_map(|name| {
            let path = join_within_assets(folder_of(path), name)?;
            let folded = || self.file_at(self.by_folded_path.get(&fold_name(path.as_ref()))?);
            self.file_at(&path).or_else(folded).filter(|found| !found.file.is_folder())
        })
    }

    fn file_at(&self, path: &str) -> Option<FoundFile<'_>> {
        self.files.get_key_value(path).map(|(path, file)| FoundFile { path, file })
    }

    fn file_with_uuid(&self, uuid: Uuid) -> Option<FoundFile<'_>> {
        self.file_at(self.by_uuid.get(&uuid)?)
    }

    /// The atlas of the skeleton at `path`. One that was moved or renamed is found by the uuid in the skeleton's meta.
    fn atlas_of(&self, path: &str) -> Option<FoundFile<'_>> {
        let stem = without_extension(file_name(path));
        let named = |ending: &str| self.resolve_relative(path, &format!("{stem}{ending}"));
        let linked = || self.file_with_uuid(self.files[path].lenient_meta().get("atlas").uuid()?);
        named(".atlas").or_else(linked).or_else(|| [".txt", ".atlas.txt", ""].into_iter().find_map(named))
    }
}

/// Joins and normalizes two paths under `assets/`. `None` if `name` leads out of that folder.
fn join_within_assets(folder: &str, name: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(name.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// The paths of the files and folders that have or need a meta. Scripts and effects are never read, so for those the
/// meta alone is enough.
fn source_paths(listing: &Listing) -> impl Iterator<Item = &str> {
    listing.keys().filter_map(|path| match path.strip_suffix(".meta") {
        Some(source) => {
            let is_unread = matches!(class_by_extension(source), "script" | "cc.EffectAsset");
            (is_unread && !listing.contains_key(source)).then_some(source)
        }
        None => Some(path),
    })
}

/// Fails unless the meta has a valid uuid.
fn read_meta(file: &Location, limits: &Limits) -> Result<Value> {
    let meta = read_json(file, limits)?;
    let uuid = Json::new(&meta).get("uuid");
    let checked = uuid.text().and_then(|text| text.parse::<Uuid>().map_err(|error| uuid.locate(error)));
    checked.map_err(|error| error.in_file(&file.path))?;
    Ok(meta)
}

pub(super) fn read_json(file: &Location, limits: &Limits) -> Result<Value> {
    parse_json(&file.read(limits)?.unicode_text()).map_err(|error| error.in_file(&file.path))
}

pub(super) fn reject_creator_3(files: &FileSystem, folder: &Path) -> Result<()> {
    let read =
        |name| files.locate(&folder.join(name)).and_then(|file| read_json(&file, &files.limits())).unwrap_or(json!({}));
    let package = read("package.json");
    let project = read("project.json");
    let versions = [Json::new(&package).get("creator").get("version"), Json::new(&project).get("version")];
    let Some(version) =
        versions.into_iter().filter_map(|json| json.value().as_str()).find(|text| text.starts_with("3."))
    else {
        return Ok(());
    };
    let cause = format!("this is a Cocos Creator 3.x project ({version}); only 1.x and 2.x are read");
    Err(Error::new(ErrorKind::Unsupported, cause).in_file(folder))
}

impl BuilderSettings {
    pub(super) fn read(files: &FileSystem, project: &Path) -> Result<Self> {
        let Ok(file) = files.locate(&project.join("settings/builder.json")) else { return Ok(Self::default()) };
        let content = read_json(&file, &files.limits())?;
        let warnings = Warnings::for_file(file.path);
        let saved = Lenient::new(Json::new(&content), &warnings);
        Ok(Self {
            start_scene: saved.get("startScene").text().and_then(Uuid::parse),
            excluded_scenes: saved.get("excludeScenes").items().filter_map(Lenient::uuid).collect(),
            inlines_sprite_frames: saved.get("inlineSpriteFrames").flag(),
            merges_start_scene: saved.get("mergeStartScene").flag(),
        })
    }
}
