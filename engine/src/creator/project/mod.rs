//! A project's `assets/` folder: its files and their metas.

mod documents;
mod metas;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

pub(super) use documents::{class_by_extension, frame_document, frame_shape};

use super::Uuid;
use super::database::{file_name, folder_of};
use super::document::uuid_in;
use crate::base::{Error, ErrorKind, Result};
use crate::io::{FileSystem, Json, Limits, Listed, Listing, Location, parse_json};
use crate::video::Decoding;

/// When each file was changed, by its path.
pub(super) type Stamps = HashMap<String, u64>;

pub(super) struct Project {
    pub(super) folder: PathBuf,
    /// By their paths under `assets/`. Folders too.
    pub(super) files: BTreeMap<String, SourceFile>,
    pub(super) settings: BuilderSettings,
    pub(super) limits: Limits,
    decoding: Decoding,
    /// Files name each other in any letter case.
    by_lower_case: HashMap<String, String>,
    by_uuid: HashMap<Uuid, String>,
}

pub(super) struct SourceFile {
    /// `None` for a script or an effect of which only the meta is there.
    pub(super) listed: Option<Listed>,
    /// `Null` until it has one.
    pub(super) meta: Value,
    /// Whether `meta` differs from what is on disk.
    pub(super) is_meta_edited: bool,
    /// What kept its meta from being completed.
    pub(super) fault: Option<Error>,
}

/// From `settings/builder.json`.
#[derive(Default)]
pub(super) struct BuilderSettings {
    pub(super) start_scene: Option<Uuid>,
    pub(super) excluded_scenes: Vec<Uuid>,
    pub(super) inlines_sprite_frames: bool,
    pub(super) merges_start_scene: bool,
}

impl SourceFile {
    pub(super) fn uuid(&self) -> Option<Uuid> {
        uuid_in(self.json().get("uuid"))
    }

    pub(super) fn json(&self) -> Json<'_> {
        Json::new(&self.meta)
    }

    pub(super) fn is_folder(&self) -> bool {
        self.listed.as_ref().is_some_and(|listed| listed.is_folder)
    }

    pub(super) fn modified_ms(&self) -> u64 {
        self.listed.as_ref().map_or(0, |listed| listed.modified_ms)
    }

    /// With no record of a picture, only its size can tell that its meta is out of date.
    pub(super) fn has_other_size(&self) -> bool {
        let frame = self.json().get("subMetas").entries().ok().and_then(|mut all| all.next()).map(|entry| entry.1);
        let saved = frame.and_then(|frame| frame.get("rawWidth").count().ok().zip(frame.get("rawHeight").count().ok()));
        let size = saved.and(self.location().ok()).and_then(|file| image::image_dimensions(&file.path).ok());
        size.is_some_and(|(width, height)| saved != Some((width as usize, height as usize)))
    }

    /// Whether its meta has the uuids of other files.
    pub(super) fn refers_to_others(&self) -> bool {
        self.json().any_of(&["rawTextureUuid", "textureUuid", "textures"]).present().is_some()
    }

    fn location(&self) -> Result<&Location> {
        self.listed
            .as_ref()
            .map(|listed| &listed.location)
            .ok_or_else(|| Error::new(ErrorKind::NotFound, "there is no such file"))
    }
}

impl Project {
    pub(super) fn read(files: &FileSystem, folder: &Path) -> Result<Self> {
        Self::from_listing(files, folder, &Self::list(files, folder)?)
    }

    pub(super) fn list(files: &FileSystem, folder: &Path) -> Result<Listing> {
        refuse_version_3(files, folder)?;
        if !files.exists(folder.join("project.json")) {
            return Err(Error::new(ErrorKind::NotFound, "this is not a Creator project: it has no project.json")
                .in_file(folder));
        }
        let mut listing = files.list(&folder.join("assets"))?;
        listing.retain(|path, _| !["thumbs.db", "desktop.ini"].contains(&&*file_name(path).to_lowercase()));
        Ok(listing)
    }

    pub(super) fn from_listing(file_system: &FileSystem, folder: &Path, listing: &Listing) -> Result<Self> {
        let (mut files, limits) = (BTreeMap::new(), file_system.limits());
        for path in source_paths(listing) {
            let meta =
                listing.get(&format!("{path}.meta")).map(|meta| read_meta(&meta.location, &limits)).transpose()?;
            let listed = listing.get(path).cloned();
            files.insert(
                path.to_owned(),
                SourceFile { listed, meta: meta.unwrap_or_default(), is_meta_edited: false, fault: None },
            );
        }
        Ok(Self {
            folder: folder.to_owned(),
            by_lower_case: files.keys().map(|path| (path.to_lowercase(), path.clone())).collect(),
            by_uuid: HashMap::new(),
            files,
            settings: BuilderSettings::read(file_system, folder)?,
            limits,
            decoding: Decoding::of(file_system),
        })
    }

    pub(super) fn stamps(&self) -> Stamps {
        self.files.iter().map(|(path, file)| (path.clone(), file.modified_ms())).collect()
    }

    pub(super) fn disk_path(&self, path: &str) -> PathBuf {
        let listed = self.files.get(path).and_then(|file| file.listed.as_ref());
        listed.map_or_else(|| self.folder.join("assets").join(path), |listed| listed.location.path.clone())
    }

    /// The file that the one at `path` calls `name`.
    fn beside(&self, path: &str, name: &str) -> Option<&SourceFile> {
        [&*name.replace('\\', "/"), file_name(name)].into_iter().find_map(|name| {
            let path = format!("{}{name}", folder_of(path));
            self.files.get(&path).or_else(|| self.files.get(self.by_lower_case.get(&path.to_lowercase())?))
        })
    }

    fn with_uuid(&self, uuid: Json<'_>) -> Option<(&String, &SourceFile)> {
        self.files.get_key_value(self.by_uuid.get(&uuid_in(uuid)?)?)
    }
}

/// Whatever has or needs a meta. Scripts and effects are never read, so their metas are enough.
pub(super) fn source_paths(listing: &Listing) -> impl Iterator<Item = &str> {
    listing.keys().filter_map(|path| match path.strip_suffix(".meta") {
        Some(source) => {
            let is_unread = matches!(class_by_extension(source), "script" | "cc.EffectAsset");
            (is_unread && !listing.contains_key(source)).then_some(source)
        }
        None => Some(path),
    })
}

fn read_meta(file: &Location, limits: &Limits) -> Result<Value> {
    let meta = read_json(file, limits)?;
    let uuid = Json::new(&meta).get("uuid");
    let checked = uuid.text().and_then(|text| text.parse::<Uuid>().map_err(|error| uuid.locate(error)));
    checked.map_err(|error| error.in_file(&file.path)).map(|_| meta)
}

pub(super) fn read_json(file: &Location, limits: &Limits) -> Result<Value> {
    parse_json(&file.read(limits)?.text()).map_err(|error| error.in_file(&file.path))
}

pub(super) fn refuse_version_3(files: &FileSystem, folder: &Path) -> Result<()> {
    let read =
        |name| files.locate(&folder.join(name)).and_then(|file| read_json(&file, &files.limits())).unwrap_or(json!({}));
    let (package, project) = (read("package.json"), read("project.json"));
    let versions = [Json::new(&package).get("creator").get("version"), Json::new(&project).get("version")];
    let Some(version) = versions.into_iter().filter_map(|it| it.value().as_str()).find(|it| it.starts_with("3."))
    else {
        return Ok(());
    };
    let cause = format!("this is a Cocos Creator 3.x project ({version}); only 1.x and 2.x are read");
    Err(Error::new(ErrorKind::Unsupported, cause).in_file(folder))
}

impl BuilderSettings {
    pub(super) fn read(files: &FileSystem, project: &Path) -> Result<Self> {
        let Ok(file) = files.locate(&project.join("settings/builder.json")) else { return Ok(Self::default()) };
        let read = |json: Json<'_>| {
            Ok(Self {
                start_scene: uuid_in(json.get("startScene")),
                excluded_scenes: json.get("excludeScenes").items()?.filter_map(uuid_in).collect(),
                inlines_sprite_frames: json.get("inlineSpriteFrames").flag()?,
                merges_start_scene: json.get("mergeStartScene").flag()?,
            })
        };
        read(Json::new(&read_json(&file, &files.limits())?)).map_err(|error: Error| error.in_file(&file.path))
    }
}
