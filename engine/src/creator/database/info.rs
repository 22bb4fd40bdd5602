//! What is known of an asset before it is loaded.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde_json::Value;

use crate::base::Result;
use crate::creator::Uuid;
use crate::creator::document::Document;
use crate::io::Location;

/// What an asset is.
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
    /// Anything else, such as a material. [`AssetInfo::class`] says what.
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

/// One row of an [`AssetDatabase`](super::AssetDatabase).
#[derive(Clone)]
pub struct AssetInfo {
    pub(in crate::creator) uuid: Uuid,
    pub(in crate::creator) class: String,
    pub(in crate::creator) name: String,
    pub(in crate::creator) path: Option<String>,
    pub(in crate::creator) resource_path: Option<String>,
    pub(in crate::creator) dependencies: Vec<Uuid>,
    pub(in crate::creator) users: Vec<Uuid>,
    pub(in crate::creator) materials: BTreeSet<Uuid>,
    pub(in crate::creator) scripts: BTreeSet<Uuid>,
    /// The picture or the plist that a frame is part of.
    pub(in crate::creator) holder: Option<Uuid>,
    /// One of the editor's own assets, which we have made up.
    pub(in crate::creator) is_stand_in: bool,
    /// What errors name.
    pub(in crate::creator) file: PathBuf,
    pub(in crate::creator) native: Option<Location>,
    /// Kept as text, which is a tenth of the size. A damaged asset only fails when it is used.
    pub(in crate::creator) text: Result<Box<str>>,
}

impl AssetInfo {
    /// `class` is for an asset whose document is damaged or does not say.
    pub(in crate::creator) fn new(uuid: Uuid, class: &str, file: PathBuf, document: Result<Value>) -> Self {
        let document = document.map(Document);
        let (sound, blank) = (document.as_ref().ok(), Document(Value::Null));
        let mut references = sound.unwrap_or(&blank).references();
        references.assets.remove(&uuid);
        let asset = sound.unwrap_or(&blank).asset();
        let name =
            [asset.get("content").get("name"), asset.get("_name")].into_iter().find_map(|it| it.value().as_str());
        Self {
            uuid,
            class: sound
                .map(Document::class)
                .filter(|own| !own.is_empty() && class.is_empty())
                .unwrap_or(class)
                .to_owned(),
            name: name.unwrap_or_default().to_owned(),
            path: None,
            resource_path: None,
            dependencies: references.assets.into_iter().collect(),
            users: Vec::new(),
            materials: references.materials,
            scripts: references.scripts,
            holder: None,
            is_stand_in: false,
            text: document
                .and_then(|document| document.check_ids().map(|()| document.0.to_string().into()))
                .map_err(|error| error.in_file(&file)),
            file,
            native: None,
        }
    }

    /// Its identity.
    pub fn uuid(&self) -> Uuid {
        self.uuid
    }

    /// What it is.
    pub fn asset_type(&self) -> AssetType {
        AssetType::of(&self.class)
    }

    /// Creator's name for its type, such as `cc.Prefab`, or `script`.
    pub fn class(&self) -> &str {
        &self.class
    }

    /// Its file's name without the extension, or a frame's name. Creator's builds drop some.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where it is under `assets/`; a frame is under its file. Creator's builds keep this only for scenes.
    pub fn path(&self) -> Option<&str> {
        self.path.as_deref()
    }

    /// Where it is under `resources/`, without the extension, if it is there.
    pub fn resource_path(&self) -> Option<&str> {
        self.resource_path.as_deref()
    }

    /// The assets that it refers to directly, missing ones too, but no scripts. Sorted.
    pub fn dependencies(&self) -> &[Uuid] {
        &self.dependencies
    }

    /// The assets that refer to it directly, or for a script those that hold it. Sorted.
    pub fn users(&self) -> &[Uuid] {
        &self.users
    }

    pub(in crate::creator) fn is(&self, asset_type: AssetType) -> bool {
        self.asset_type() == asset_type
    }

    pub(in crate::creator) fn document(&self) -> Result<Document> {
        Document::parse(self.text.as_ref().map_err(Clone::clone)?).map_err(|error| error.in_file(&self.file))
    }

    /// The best that a message can call it.
    pub(in crate::creator) fn label(&self) -> String {
        let name =
            [self.path(), self.resource_path(), Some(self.name())].into_iter().flatten().find(|it| !it.is_empty());
        name.map_or_else(|| self.file.display().to_string(), str::to_owned)
    }

    /// Names it as the file at `path` under `assets/`.
    pub(in crate::creator) fn place_at(&mut self, path: &str) {
        self.name = without_extension(file_name(path)).to_owned();
        self.resource_path = under_resources(without_extension(path)).map(str::to_owned);
        self.path = Some(path.to_owned());
    }

    /// Names it as a frame of `holder`.
    pub(in crate::creator) fn place_in(&mut self, holder: &Self) {
        let suffix = if holder.is(AssetType::Texture) { String::new() } else { format!("/{}", self.name) };
        self.path = holder.path().map(|path| format!("{path}/{}", self.name));
        self.resource_path = holder.resource_path().map(|path| format!("{path}{suffix}"));
        self.holder = Some(holder.uuid);
    }
}

impl std::fmt::Debug for AssetInfo {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}({}, {})", self.class, self.label(), self.uuid)
    }
}

pub(in crate::creator) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// With its slash, or "".
pub(in crate::creator) fn folder_of(path: &str) -> &str {
    &path[..path.len() - file_name(path).len()]
}

pub(in crate::creator) fn without_extension(path: &str) -> &str {
    path.rsplit_once('.').filter(|(_, extension)| !extension.contains('/')).map_or(path, |parts| parts.0)
}

pub(in crate::creator) fn under_resources(path: &str) -> Option<&str> {
    path.split_once('/').filter(|(top, _)| top.eq_ignore_ascii_case("resources")).map(|parts| parts.1)
}
