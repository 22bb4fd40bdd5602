//! Loading a scene in the background: parse the file, load the files that it names, and then build its nodes.

use std::collections::HashSet;
use std::iter::once;
use std::path::Path;

use super::ParsedScene;
use super::loaded_scene::LoadedScene;
use crate::base::Result;
use crate::io::{FileSystem, Location};
use crate::irr::Attributes;
use crate::irr::built_in::environment::ENVIRONMENT;
use crate::irr::format::document::Document;
use crate::irr::models::root::TYPE_NAME as MODEL_TYPE_NAME;
use crate::scene::{AssetKind, Loading, SceneAsset, SceneManager, Share, Task};

impl SceneManager {
    /// Loads an `.irr` file and its meshes, models, textures and environments over the next frames. Then it adds all the
    /// nodes in one frame. `callback` is given what [`load_scene`](Self::load_scene) would return. It runs in a later
    /// [`animate`](Self::animate), never at once.
    pub fn load_scene_in_background(
        &self,
        path: impl AsRef<Path>,
        callback: impl FnOnce(Result<LoadedScene>) + 'static,
    ) -> Loading {
        let load = async |task: &Task, file: Location, mut share: Share| {
            let (parsed, assets) = task.on_worker(&file, parse_and_locate_assets).await?;
            drop(share.split(1, 10));
            let _reserved = task.prefetch(assets, share).await?;
            task.take_whole_frame().await;
            task.scene()?.build_scene(parsed)
        };
        self.start_background_load(path.as_ref(), load, callback)
    }
}

fn parse_and_locate_assets(file: &Location, files: &FileSystem) -> Result<(ParsedScene, Vec<SceneAsset>)> {
    let parsed = ParsedScene::read(file, &files.limits())?;
    let mut listed = HashSet::new();
    let names = named_assets(&parsed.document).filter(|&name| listed.insert(name));
    let locate = |(kind, name): (AssetKind, &str)| {
        let file = files.locate_beside(&file.path, name.as_ref()).ok()?;
        Some(SceneAsset { kind, file, space: parsed.color_maps.space_of(name) })
    };
    let assets = names.filter_map(locate).collect();
    Ok((parsed, assets))
}

/// The paths that the nodes are likely to ask for. One that is missed here is loaded when its node is built.
fn named_assets(document: &Document) -> impl Iterator<Item = (AssetKind, &str)> {
    let in_records = document.records.iter().flat_map(|record| {
        let mesh_kind = if record.type_name == MODEL_TYPE_NAME { AssetKind::Model } else { AssetKind::Mesh };
        let lists = once(&record.attributes).chain(&record.materials).chain(&record.animators);
        lists.flat_map(move |attributes| paths_in(attributes, mesh_kind))
    });
    // A stored mesh that names a file is one of a model's.
    in_records.chain(document.stored_assets.iter().flat_map(|asset| paths_in(asset, AssetKind::Model)))
}

/// This marks no attribute as used.
fn paths_in(attributes: &Attributes, mesh_kind: AssetKind) -> impl Iterator<Item = (AssetKind, &str)> {
    attributes.entries.iter().filter(|entry| !entry.text.is_empty()).filter_map(move |entry| {
        let kind = if entry.tag.eq_ignore_ascii_case("texture") {
            AssetKind::Texture
        } else if entry.name.eq_ignore_ascii_case("Mesh") {
            mesh_kind
        } else if entry.name.eq_ignore_ascii_case(ENVIRONMENT) {
            AssetKind::Environment
        } else {
            return None;
        };
        Some((kind, &*entry.text))
    })
}
