//! From a project to a folder that holds only what the game needs.

mod auto_atlas;
mod export;
mod max_rects;
mod merging;
mod output;
mod page_pictures;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::database::FORMAT_VERSION;
use super::document::uuid_in;
use super::project::Project;
use super::{AssetDatabase, AssetInfo, AssetType, Problem, Uuid};
use crate::base::{Error, Result};
use crate::io::{FileSystem, Json};
use crate::video::{Alpha, Decoding};
use auto_atlas::{AtlasOptions, Page, Picture};
use export::Export;
use output::OutputFolder;

/// How JSON files are merged. Where an option is `None`, the project's `settings/builder.json` decides.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct BuildOptions {
    /// Each scene and prefab gets its own copy of the frames that it shows: fewer files to read, and more bytes.
    pub inline_sprite_frames: Option<bool>,
    /// All the JSON that the start scene needs is moved into one file.
    pub merge_start_scene: Option<bool>,
}

/// A build that has been worked out, and not yet written. The same project and options give the same bytes.
pub struct BuildPlan {
    database: AssetDatabase,
    assets: BTreeMap<Uuid, AssetInfo>,
    pages: BTreeMap<Uuid, (Page, AtlasOptions)>,
    files: Vec<Vec<Uuid>>,
    problems: Vec<Problem>,
    assets_folder: PathBuf,
    decoding: Decoding,
}

/// What [`BuildPlan::write`] wrote.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BuildSummary {
    /// How many files.
    pub files: usize,
    /// Their size together.
    pub bytes: u64,
    /// For each AutoAtlas page, the part of it that pictures cover.
    pub page_fills: Vec<f32>,
}

impl BuildPlan {
    /// Reads a project, which needs no import first and is not changed.
    ///
    /// # Errors
    /// The folder is no 1.x or 2.x project, two files have one uuid, or something that is to be exported is damaged.
    pub fn new(files: &FileSystem, project: impl AsRef<Path>, options: BuildOptions) -> Result<Self> {
        let mut project = Project::read(files, project.as_ref())?;
        project.complete_metas(Uuid::derived, |_, file| file.has_other_size());
        let database = AssetDatabase::of_project(&project);
        let Export { assets, pages, .. } = Export::new(&project, &database)?;
        let problems = super::import::only_missing(database.problems_of(|asset| assets.contains_key(&asset.uuid)))?;
        let inlines_frames = options.inline_sprite_frames.unwrap_or(project.settings.inlines_sprite_frames);
        let merges_start = options.merge_start_scene.unwrap_or(project.settings.merges_start_scene);
        let files_of_json = merging::merge(
            &assets,
            inlines_frames,
            start_scene(&database, &assets).filter(|_| merges_start).map(AssetInfo::uuid),
        );
        let assets_folder = files.locate(&project.folder.join("project.json"))?.path.with_file_name("assets");
        Ok(Self {
            database,
            assets,
            pages,
            files: files_of_json,
            problems,
            assets_folder,
            decoding: Decoding::of(files),
        })
    }

    /// All that is exported, by rising uuid, with the AutoAtlas pages and the editor's own assets.
    pub fn assets(&self) -> impl Iterator<Item = &AssetInfo> {
        self.assets.values()
    }

    /// The assets of each JSON file.
    pub fn files(&self) -> impl Iterator<Item = Vec<&AssetInfo>> {
        self.files.iter().map(|members| members.iter().map(|uuid| &self.assets[uuid]).collect())
    }

    /// The assets that are needed and missing. The build goes on without them.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// Writes it to a new folder, or in place of an earlier build, which stays whole until the new one is.
    /// `on_progress` is told how many files are done, and of how many.
    ///
    /// # Errors
    /// `folder` holds a file that no build wrote, a picture is damaged, or something cannot be written.
    pub fn write(&self, folder: impl AsRef<Path>, mut on_progress: impl FnMut(usize, usize)) -> Result<BuildSummary> {
        let mut output = OutputFolder::create(folder.as_ref(), &self.assets_folder)?;
        let natives = self.assets().map(|asset| Ok(native_name(asset)?.map(|name| (asset, name))));
        let natives: Vec<_> = natives.filter_map(Result::transpose).collect::<Result<_>>()?;
        let (total, mut packs) = (natives.len() + self.files.len() + 1, BTreeMap::new());
        let mut write =
            |name: String, bytes: &[u8]| output.write(name, bytes).map(|()| on_progress(output.file_count(), total));
        for (asset, name) in natives {
            match (self.pages.get(&asset.uuid), &asset.native) {
                (Some((page, options)), _) => write(name, &page.encode(options, |picture| self.load(picture))?),
                (None, Some(file)) => write(name, file.read(&self.database.limits)?.bytes()),
                (None, None) => Ok(()),
            }?;
        }
        for members in &self.files {
            let mut documents = members.iter().map(|uuid| exported(&self.assets[uuid])).collect::<Result<Vec<_>>>()?;
            let mut ids = (0..).map(|attempt| Uuid::short(0, &format!("{members:?} {attempt}")));
            let (id, content) = match (&**members, ids.find(|id| !packs.contains_key(id))) {
                ([_, _, ..], Some(id)) => (id, pack_of(documents)),
                _ => (members[0], documents.swap_remove(0)),
            };
            packs.extend((members.len() > 1).then(|| (id, members.iter().map(Uuid::to_build_spelling).collect())));
            write(format!("res/import/{}.json", id.shelf()), content.to_string().as_bytes())?;
        }
        write("src/settings.js".into(), format!("window._CCSettings = {};\n", self.settings(&packs)).as_bytes())?;
        let summary = BuildSummary { files: output.file_count(), bytes: output.bytes, page_fills: self.page_fills() };
        output.commit().map(|()| summary)
    }

    fn load(&self, picture: &Picture) -> Result<crate::video::Image> {
        let frame = self.database.require(picture.frame)?;
        let file = frame.holder.and_then(|texture| self.database.get(texture)?.native.as_ref());
        let file = file
            .ok_or_else(|| Error::new(crate::base::ErrorKind::NotFound, "this has no picture").in_file(&frame.file))?;
        Ok(Alpha::AsStored.read(file, self.decoding)?.image)
    }

    /// In the order of the pages' names.
    fn page_fills(&self) -> Vec<f32> {
        let mut pages: Vec<_> = self.pages.iter().map(|(id, (page, _))| (self.assets[id].label(), page)).collect();
        pages.sort_by(|a, b| (a.0.len(), &a.0).cmp(&(b.0.len(), &b.0)));
        let covered =
            |page: &Page| page.pictures.iter().map(|it| it.packed.rect.width * it.packed.rect.height).sum::<f32>();
        pages.into_iter().map(|(_, page)| covered(page) / (page.size[0] as f32 * page.size[1] as f32)).collect()
    }

    fn settings(&self, packs: &BTreeMap<Uuid, Vec<String>>) -> Value {
        let url_of = |scene: &AssetInfo| format!("db://assets/{}", scene.label());
        let scenes = self.assets().filter(|asset| asset.is(AssetType::Scene));
        let scenes = scenes.map(|scene| json!({ "url": url_of(scene), "uuid": scene.uuid.to_build_spelling() }));
        let resources = self.assets().filter_map(|asset| {
            let (path, own) = (asset.resource_path()?, asset.path()?);
            let extension = &own[super::database::without_extension(own).len()..];
            let row = if asset.holder.is_some() {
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
            "marshlight": { "version": FORMAT_VERSION, "scripts": scripts.collect::<BTreeMap<_, _>>() },
        })
    }
}

impl std::fmt::Debug for BuildPlan {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "BuildPlan({} assets in {} JSON files)", self.assets.len(), self.files.len())
    }
}

/// The one that the settings name, or else the first by path.
fn start_scene<'a>(database: &AssetDatabase, assets: &'a BTreeMap<Uuid, AssetInfo>) -> Option<&'a AssetInfo> {
    let named = database.start_scene().and_then(|scene| assets.get(&scene.uuid));
    named.or_else(|| assets.values().filter(|asset| asset.is(AssetType::Scene)).min_by_key(|scene| scene.path()))
}

fn native_name(asset: &AssetInfo) -> Result<Option<String>> {
    let has_one = asset.native.is_some() || asset.is(AssetType::Texture);
    let suffix =
        has_one.then(|| exported(asset)).transpose()?.and_then(|it| super::document::Document(it).native_suffix());
    Ok(suffix.map(|suffix| format!("res/raw-assets/{}{suffix}", asset.uuid.shelf())))
}

/// With short uuids, and without what only the editor needs.
fn exported(asset: &AssetInfo) -> Result<Value> {
    let mut document = asset.document()?.0;
    if let Some(fields) =
        document.as_object_mut().filter(|fields| fields.get("_skeletonJson").is_some_and(Value::is_object))
    {
        fields.shift_remove("_native");
    }
    let mut pending = if asset.is(AssetType::Json) { Vec::new() } else { vec![&mut document] };
    while let Some(value) = pending.pop() {
        if let Some(uuid) = value.get("__uuid__").and_then(|uuid| uuid_in(Json::new(uuid))) {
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

fn pack_of(documents: Vec<Value>) -> Value {
    let contents = documents.iter().map(|it| it.get("content")?.as_str().filter(|_| it["__type__"] == "cc.Texture2D"));
    match contents.collect::<Option<Vec<_>>>() {
        Some(contents) => json!({ "type": "cc.Texture2D", "data": contents.join("|") }),
        None => documents.into(),
    }
}
