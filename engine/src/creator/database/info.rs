//! What the asset database knows of an asset before it is loaded.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde_json::Value;

use crate::base::Result;
use crate::creator::Uuid;
use crate::creator::document::Document;
use crate::io::Location;

/// The type of an asset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names explain themselves")]
pub enum AssetType {
    Texture,
    SpriteFrame,
    SpriteAtlas,
    Particles,
    BitmapFont,
    TrueTypeFont,
    AudioClip,
    SkeletonData,
    Scene,
    Prefab,
    AnimationClip,
    Json,
    Text,
    Script,
    /// Any other type, such as a material. [`AssetInfo::class`] gives its name.
    Other,
}

impl AssetType {
    fn of(class: &str) -> Self {
        match class {
            "cc.Texture2D" => Self::Texture,
            "cc.SpriteFrame" => Self::SpriteFrame,
            "cc.SpriteAtlas" => Self::SpriteAtlas,
            "cc.ParticleAsset" => Self::Particles,
            "cc.BitmapFont" | "cc.LabelAtlas" => Self::BitmapFont,
            "cc.TTFFont" => Self::TrueTypeFont,
            "cc.AudioClip" => Self::AudioClip,
            "sp.SkeletonData" => Self::SkeletonData,
            "cc.SceneAsset" => Self::Scene,
            "cc.Prefab" => Self::Prefab,
            "cc.AnimationClip" => Self::AnimationClip,
            "cc.JsonAsset" => Self::Json,
            "cc.TextAsset" => Self::Text,
            "script" => Self::Script,
            _ => Self::Other,
        }
    }
}

/// The entry of one asset in an [`AssetDatabase`](super::AssetDatabase).
#[derive(Clone)]
pub struct AssetInfo {
    pub(in crate::creator) uuid: Uuid,
    pub(in crate::creator) class: String,
    pub(in crate::creator) name: String,
    pub(in crate::creator) path: Option<String>,
    pub(in crate::creator) resource_path: Option<String>,
    pub(in crate::creator) dependencies: Vec<Uuid>,
    pub(in crate::creator) users: Vec<Uuid>,
    /// The subset of `dependencies` that is used as materials.
    pub(in crate::creator) materials: BTreeSet<Uuid>,
    /// The scripts that the asset's components are of.
    pub(in crate::creator) scripts: BTreeSet<Uuid>,
    /// For a sub-asset, which is a sprite frame: the texture or the plist atlas that it is part of.
    pub(in crate::creator) parent_asset: Option<Uuid>,
    /// Whether this is the engine's substitute for one of the editor's internal assets.
    pub(in crate::creator) is_internal: bool,
    /// The file that errors name.
    pub(in crate::creator) file: PathBuf,
    /// The file that goes with the document, such as an image or a sound.
    pub(in crate::creator) native: Option<Location>,
    /// The document as text, which takes a tenth of the memory of parsed JSON. A damaged asset keeps its error here,
    /// and fails only when it is used.
    pub(in crate::creator) text: Result<Box<str>>,
}

impl AssetInfo {
    /// If `class` is empty, the class is taken from the document.
    pub(in crate::creator) fn new(uuid: Uuid, class: &str, file: PathBuf, document: Result<Value>) -> Self {
        let document = document.map(Document);
        let blank = Document(Value::Null);
        let readable = document.as_ref().unwrap_or(&blank);
        let mut references = readable.references();
        references.assets.remove(&uuid);
        let asset = readable.asset();
        let name = asset.get("content").get("name").value().as_str().or(asset.get("_name").value().as_str());
        Self {
            uuid,
            class: if class.is_empty() { readable.class() } else { class }.to_owned(),
            name: name.unwrap_or_default().to_owned(),
            path: None,
            resource_path: None,
            dependencies: references.assets.into_iter().collect(),
            users: Vec::new(),
            materials: references.materials,
            scripts: references.scripts,
            parent_asset: None,
            is_internal: false,
            text: document
                .and_then(|document| document.check_ids().map(|()| document.0.to_string().into()))
                .map_err(|error| error.in_file(&file)),
            file,
            native: None,
        }
    }

    /// The asset's uuid.
    pub fn uuid(&self) -> Uuid {
        self.uuid
    }

    /// The asset's type.
    pub fn asset_type(&self) -> AssetType {
        AssetType::of(&self.class)
    }

    /// Creator's name for the asset's type, such as `cc.Prefab`. For a script it is `script`.
    pub fn class(&self) -> &str {
        &self.class
    }

    /// The name of the asset's file without the extension, or the name of a sprite frame. Creator's builds drop some
    /// names.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The asset's path under `assets/`. A sprite frame's path is under that of its file. Creator's builds keep the
    /// path only for scenes.
    pub fn path(&self) -> Option<&str> {
        self.path.as_deref()
    }

    /// The asset's path under `resources/`, without the extension. `None` if it is not in that folder.
    pub fn resource_path(&self) -> Option<&str> {
        self.resource_path.as_deref()
    }

    /// The assets that this one refers to directly, sorted. Missing assets are included, and scripts are not.
    pub fn dependencies(&self) -> &[Uuid] {
        &self.dependencies
    }

    /// The assets that refer to this one directly, sorted. For a script, the assets that have a component of it.
    pub fn users(&self) -> &[Uuid] {
        &self.users
    }

    pub(in crate::creator) fn is(&self, asset_type: AssetType) -> bool {
        self.asset_type() == asset_type
    }

    pub(in crate::creator) fn document(&self) -> Result<Document> {
        Document::parse(self.text.as_ref().map_err(Clone::clone)?).map_err(|error| error.in_file(&self.file))
    }

    /// The most specific name that is known for the asset, for messages.
    pub(in crate::creator) fn display_name(&self) -> String {
        let names = [self.path(), self.resource_path(), Some(self.name())];
        let name = names.into_iter().flatten().find(|name| !name.is_empty());
        name.map_or_else(|| self.file.display().to_string(), str::to_owned)
    }

    /// Sets the asset's name and paths from the `path` of its file under `assets/`.
    pub(in crate::creator) fn set_path(&mut self, path: &str) {
        self.name = without_extension(file_name(path)).to_owned();
        self.resource_path = under_resources(without_extension(path)).map(str::to_owned);
        self.path = Some(path.to_owned());
    }

    /// Makes this a sub-asset of `parent`, and derives its paths from the parent's.
    pub(in crate::creator) fn set_parent_asset(&mut self, parent: &Self) {
        let suffix = if parent.is(AssetType::Texture) { String::new() } else { format!("/{}", self.name) };
        self.path = parent.path().map(|path| format!("{path}/{}", self.name));
        self.resource_path = parent.resource_path().map(|path| format!("{path}{suffix}"));
        self.parent_asset = Some(parent.uuid);
    }
}

impl std::fmt::Debug for AssetInfo {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}({}, {})", self.class, self.display_name(), self.uuid)
    }
}

pub(in crate::creator) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// The folder part of `path`, with its trailing slash. Empty if there is none.
pub(in crate::creator) fn folder_of(path: &str) -> &str {
    &path[..path.len() - file_name(path).len()]
}

pub(in crate::creator) fn without_extension(path: &str) -> &str {
    path.rsplit_once('.').filter(|(_, extension)| !extension.contains('/')).map_or(path, |(stem, _)| stem)
}

/// The rest of a path that starts with `resources/`.
pub(in crate::creator) fn under_resources(path: &str) -> Option<&str> {
    path.split_once('/').filter(|(top, _)| top.eq_ignore_ascii_case("resources")).map(|(_, rest)| rest)
}
