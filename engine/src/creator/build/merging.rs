//! Deciding which assets' documents a build merges into one JSON file.

use std::collections::{BTreeMap, BTreeSet};

use crate::creator::{AssetInfo, AssetType, Uuid};

/// Identifies one JSON file of a build.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum FileKey {
    Textures,
    /// An asset, with the assets that are merged into its file.
    Asset(Uuid),
    /// The frames that exactly these prefabs use.
    SharedBy(Vec<Uuid>),
}

/// The assets of each JSON file. If `start_scene` is given, everything that it depends on is merged into its file.
pub(super) fn merge(
    assets: &BTreeMap<Uuid, AssetInfo>,
    inlines_frames: bool,
    start_scene: Option<Uuid>,
) -> Vec<Vec<Uuid>> {
    let has_type = |uuid: &Uuid, asset_type| assets.get(uuid).is_some_and(|asset| asset.is(asset_type));
    // For a frame: the plist atlas or the font whose file it always shares.
    let mut containers = BTreeMap::new();
    // For a frame: the prefabs, and with inlining the scenes, that use it.
    let mut frame_users = BTreeMap::<Uuid, Vec<Uuid>>::new();
    for asset in assets.values() {
        let frames = asset.dependencies.iter().filter(|uuid| has_type(uuid, AssetType::SpriteFrame));
        if asset.is(AssetType::Prefab) || (inlines_frames && asset.is(AssetType::Scene)) {
            for &frame in frames {
                frame_users.entry(frame).or_default().push(asset.uuid);
            }
        } else if asset.is(AssetType::BitmapFont) {
            for &frame in frames {
                containers.entry(frame).or_insert(asset.uuid);
            }
        } else if let Some(parent) = asset.parent_asset
            && has_type(&parent, AssetType::SpriteAtlas)
        {
            containers.insert(asset.uuid, parent);
        }
    }
    let in_start_file = reached_from(start_scene, assets, &containers);
    let file_of = |owner: Uuid| match start_scene {
        Some(scene) if in_start_file.contains(&owner) => FileKey::Asset(scene),
        _ => FileKey::Asset(owner),
    };

    let mut files = BTreeMap::<FileKey, BTreeSet<Uuid>>::new();
    for (&uuid, asset) in assets {
        let users = frame_users.get(&uuid).map_or(&[][..], Vec::as_slice);
        if inlines_frames {
            for &user in users {
                files.entry(file_of(user)).or_default().insert(uuid);
            }
        }
        let file = match (containers.get(&uuid), users) {
            _ if in_start_file.contains(&uuid) => file_of(uuid),
            _ if asset.is(AssetType::Texture) => FileKey::Textures,
            (Some(&container), _) => file_of(container),
            (None, []) => FileKey::Asset(uuid),
            (None, [first, ..]) if inlines_frames || users.len() == 1 => file_of(*first),
            (None, several) => FileKey::SharedBy(several.to_vec()),
        };
        files.entry(file).or_default().insert(uuid);
    }
    files.into_values().map(Vec::from_iter).collect()
}

/// `start` and everything that it depends on. A frame of a plist atlas brings the whole atlas with it.
fn reached_from(
    start: Option<Uuid>,
    assets: &BTreeMap<Uuid, AssetInfo>,
    containers: &BTreeMap<Uuid, Uuid>,
) -> BTreeSet<Uuid> {
    let mut reached = BTreeSet::new();
    let mut pending = Vec::from_iter(start);
    while let Some(uuid) = pending.pop() {
        let Some(asset) = assets.get(&uuid) else { continue };
        if !reached.insert(uuid) {
            continue;
        }
        pending.extend(&asset.dependencies);
        if let Some(&container) = containers.get(&uuid)
            && asset.parent_asset == Some(container)
        {
            pending.push(container);
        }
    }
    reached
}
