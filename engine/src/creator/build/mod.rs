//! Building a project: writing a folder that holds only what the game needs.

mod auto_atlas;
mod export;
mod max_rects;
mod merging;
mod output;
mod page_image;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::database::{BUILD_FORMAT_VERSION, Manifest};
use super::document::{Document, referenced_uuid};
use super::project::Project;
use super::{AssetDatabase, AssetInfo, AssetType, Problem, Uuid};
use crate::base::{Error, Result};
use crate::io::{FileSystem, Json};
use crate::video::{Alpha, Decoding};
use auto_atlas::{PackedFrame, Page};
use export::Export;
use output::OutputFolder;

/// How JSON files are merged. Where an option is `None`, the project's `settings/builder.json` decides.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct BuildOptions {
    /// Whether each scene and prefab gets its own copy of the sprite frames that it uses. That means fewer files to
    /// read, and more bytes.
    pub inline_sprite_frames: Option<bool>,
    /// Whether all the JSON that the start scene needs is merged into one file.
    pub merge_start_scene: Option<bool>,
}

/// A build that has been planned but not written. The same project and options always give the same bytes.
pub struct BuildPlan {
    database: AssetDatabase,
    assets: BTreeMap<Uuid, AssetInfo>,
    pages: BTreeMap<Uuid, Page>,
    /// The assets of each JSON file.
    files: Vec<Vec<Uuid>>,
    problems: Vec<Problem>,
    assets_folder: PathBuf,
    decoding: Decoding,
}

/// What [`BuildPlan::write`] wrote.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BuildSummary {
    /// How many files were written.
    pub files: usize,
    /// The total size of the files.
    pub bytes: u64,
    /// For each AutoAtlas page, the fraction of its area that frames cover.
    pub page_fills: Vec<f32>,
}

impl BuildPlan {
    /// Plans the build of a project from its source files. The project needs no import first, and is not changed.
    ///
    /// # Errors
    /// The folder is no 1.x or 2.x project, two files have one uuid, or something that is to be exported is damaged.
    pub fn new(files: &FileSystem, project: impl AsRef<Path>, options: BuildOptions) -> Result<Self> {
        let mut project = Project::read(files, project.as_ref())?;
        let manifest = Manifest::read(files, &project.folder.join("library"));
        project.refresh_metas(Uuid::derived, &manifest.image_metrics);
        let database = AssetDatabase::of_project(&project);
        let Export { mut assets, pages, .. } = Export::new(&project, &database)?;
        let problems =
            super::import::fail_unless_missing(database.problems_of(|asset| assets.contains_key(&asset.uuid)))?;
        assets.retain(|_, asset| asset.text.is_ok());
        let inlines_frames = options.inline_sprite_frames.unwrap_or(project.settings.inlines_sprite_frames);
        let merges_start = options.merge_start_scene.unwrap_or(project.settings.merges_start_scene);
        let merged_scene = if merges_start { start_scene(&database, &assets).map(AssetInfo::uuid) } else { None };
        let json_files = merging::merge(&assets, inlines_frames, merged_scene);
        let assets_folder = files.locate(&project.folder.join("project.json"))?.path.with_file_name("assets");
        Ok(Self { database, assets, pages, files: json_files, problems, assets_folder, decoding: Decoding::of(files) })
    }

    /// The exported assets by ascending uuid, including the AutoAtlas pages and the editor's internal assets.
    pub fn assets(&self) -> impl Iterator<Item = &AssetInfo> {
        self.assets.values()
    }

    /// The assets of each JSON file.
    pub fn files(&self) -> impl Iterator<Item = Vec<&AssetInfo>> {
        self.files.iter().map(|members| members.iter().map(|uuid| &self.assets[uuid]).collect())
    }

    /// The needed assets that are missing, or that lack their image or their atlas. The build goes on without them.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// Writes the build to a new folder, or in place of an earlier build, which stays intact until the new one is
    /// complete. `on_progress` is called with the number of finished files and the total.
    ///
    /// # Errors
    /// `folder` holds a file that no build wrote, an image is damaged, or something cannot be written.
    pub fn write(&self, folder: impl AsRef<Path>, mut on_progress: impl FnMut(usize, usize)) -> Result<BuildSummary> {
        let mut output = OutputFolder::create(folder.as_ref(), &self.assets_folder)?;
        let natives = self.assets().map(|asset| Ok(native_name(asset)?.map(|name| (asset, name))));
        let natives: Vec<_> = natives.filter_map(Result::transpose).collect::<Result<_>>()?;
        // The last file is `settings.js`.
        let total = natives.len() + self.files.len() + 1;
        let mut write = |name: String, bytes: &[u8]| -> Result<()> {
            output.write(name, bytes)?;
            on_progress(output.file_count(), total);
            Ok(())
        };
        for (asset, name) in natives {
            if let Some(page) = self.pages.get(&asset.uuid) {
                write(name, &page.encode(|frame| self.load_source_image(frame))?)?;
            } else if let Some(file) = &asset.native {
                write(name, file.read(&self.database.limits)?.bytes())?;
            }
        }
        let mut packs = BTreeMap::new();
        for members in &self.files {
            let mut documents =
                members.iter().map(|uuid| exported_document(&self.assets[uuid])).collect::<Result<Vec<_>>>()?;
            let mut pack_ids = (0..).map(|attempt| Uuid::short(0, &format!("{members:?} {attempt}")));
            let (id, content) = if members.len() > 1
                && let Some(id) = pack_ids.find(|id| !packs.contains_key(id))
            {
                packs.insert(id, members.iter().map(Uuid::to_build_spelling).collect());
                (id, pack_of(documents))
            } else {
                (members[0], documents.swap_remove(0))
            };
            write(format!("res/import/{}.json", id.sharded_path()), content.to_string().as_bytes())?;
        }
        write("src/settings.js".into(), format!("window._CCSettings = {};\n", self.settings(&packs)).as_bytes())?;
        let summary = BuildSummary { files: output.file_count(), bytes: output.bytes, page_fills: self.page_fills() };
        output.commit()?;
        Ok(summary)
    }

    fn load_source_image(&self, frame: &PackedFrame) -> Result<crate::video::Image> {
        let frame = self.database.require(frame.uuid)?;
        let file = frame.parent_asset.and_then(|texture| self.database.get(texture)?.native.as_ref());
        let file = file
            .ok_or_else(|| Error::new(crate::base::ErrorKind::NotFound, "this has no picture").in_file(&frame.file))?;
        Ok(Alpha::AsStored.read(file, self.decoding)?.image)
    }

    /// The covered fraction of each page, in the order of the pages' names.
    fn page_fills(&self) -> Vec<f32> {
        let mut pages: Vec<_> = self.pages.iter().map(|(id, page)| (self.assets[id].display_name(), page)).collect();
        // Shorter names come first, so that page 10 follows page 9.
        pages.sort_by(|(a, _), (b, _)| a.len().cmp(&b.len()).then_with(|| a.cmp(b)));
        let area = |frame: &PackedFrame| frame.packed.rect.width * frame.packed.rect.height;
        let covered = |page: &Page| page.frames.iter().map(area).sum::<f32>();
        pages.into_iter().map(|(_, page)| covered(page) / (page.size[0] as f32 * page.size[1] as f32)).collect()
    }

    /// The object that `settings.js` assigns.
    fn settings(&self, packs: &BTreeMap<Uuid, Vec<String>>) -> Value {
        let url_of = |scene: &AssetInfo| format!("db://assets/{}", scene.display_name());
        let scenes = self.assets().filter(|asset| asset.is(AssetType::Scene));
        let scenes = scenes.map(|scene| json!({ "url": url_of(scene), "uuid": scene.uuid.to_build_spelling() }));
        let resources = self.assets().filter_map(|asset| {
            let path = asset.resource_path()?;
            let source_path = asset.path()?;
            let extension = &source_path[super::database::without_extension(source_path).len()..];
            let row = if asset.parent_asset.is_some() {
                json!([path, asset.class, 1])
            } else {
                json!([format!("{path}{extension}"), asset.class])
            };
            Some((asset.uuid.to_build_spelling(), row))
        });
        let scripts = self
            .assets()
            .flat_map(|asset| &asset.scripts)
            .filter_map(|&uuid| Some((uuid, self.database.script_name(uuid)?)));
        json!({
            "platform": "marshlight",
            "launchScene": start_scene(&self.database, &self.assets).map(url_of),
            "scenes": scenes.collect::<Value>(),
            "rawAssets": { "assets": Value::from_iter(resources) },
            "packedAssets": packs,
            "marshlight": { "version": BUILD_FORMAT_VERSION, "scripts": scripts.collect::<BTreeMap<_, _>>() },
        })
    }
}

impl std::fmt::Debug for BuildPlan {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "BuildPlan({} assets in {} JSON files)", self.assets.len(), self.files.len())
    }
}

/// The exported scene that the project's settings name, or else the first scene by path.
fn start_scene<'a>(database: &AssetDatabase, assets: &'a BTreeMap<Uuid, AssetInfo>) -> Option<&'a AssetInfo> {
    let named = database.start_scene().and_then(|scene| assets.get(&scene.uuid));
    named.or_else(|| assets.values().filter(|asset| asset.is(AssetType::Scene)).min_by_key(|scene| scene.path()))
}

/// The path in the build of an asset's native file, if it has one.
fn native_name(asset: &AssetInfo) -> Result<Option<String>> {
    // An AutoAtlas page is a texture that has no source file.
    if asset.native.is_none() && !asset.is(AssetType::Texture) {
        return Ok(None);
    }
    let suffix = Document(exported_document(asset)?).native_suffix();
    Ok(suffix.map(|suffix| format!("res/raw-assets/{}{suffix}", asset.uuid.sharded_path())))
}

/// An asset's document with compressed uuids, and without what only the editor needs.
fn exported_document(asset: &AssetInfo) -> Result<Value> {
    let mut document = asset.document()?.0;
    if let Some(fields) =
        document.as_object_mut().filter(|fields| fields.get("_skeletonJson").is_some_and(Value::is_object))
    {
        fields.shift_remove("_native");
    }
    let mut pending = if asset.is(AssetType::Json) { Vec::new() } else { vec![&mut document] };
    while let Some(value) = pending.pop() {
        if let Some(uuid) = value.get("__uuid__").and_then(|uuid| referenced_uuid(Json::new(uuid))) {
            value["__uuid__"] = uuid.to_build_spelling().into();
        }
        match value {
            Value::Array(items) => pending.extend(items),
            Value::Object(fields) => {
                fields.shift_remove("_objFlags");
                pending.extend(fields.values_mut());
            }
            _ => {}
        }
    }
    Ok(document)
}

/// Merges documents into a pack. A pack of textures holds only their `content` strings, joined by `|`.
fn pack_of(documents: Vec<Value>) -> Value {
    let contents = documents
        .iter()
        .map(|document| if document["__type__"] == "cc.Texture2D" { document["content"].as_str() } else { None });
    match contents.collect::<Option<Vec<_>>>() {
        Some(contents) => json!({ "type": "cc.Texture2D", "data": contents.join("|") }),
        None => documents.into(),
    }
}
