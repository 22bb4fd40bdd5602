//! Which assets' JSON shares a file.

use std::collections::{BTreeMap, BTreeSet};

use crate::creator::{AssetInfo, AssetType, Uuid};

/// What a file is for.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Home {
    Textures,
    /// An asset, with what it takes in.
    Of(Uuid),
    /// Frames that exactly these prefabs use.
    SharedBy(Vec<Uuid>),
}

/// `start_scene` is given if it is to take in all that it depends on.
pub(super) fn merge(
    assets: &BTreeMap<Uuid, AssetInfo>,
    inlines_frames: bool,
    start_scene: Option<Uuid>,
) -> Vec<Vec<Uuid>> {
    let frames_of = |asset: &AssetInfo| {
        let frames =
            asset.dependencies.iter().filter(|uuid| assets.get(uuid).is_some_and(|it| it.is(AssetType::SpriteFrame)));
        frames.copied().collect::<Vec<_>>()
    };
    // The plist atlas or the font that a frame is never parted from.
    let (mut masters, mut takers) = (BTreeMap::new(), BTreeMap::<Uuid, Vec<Uuid>>::new());
    for asset in assets.values() {
        if asset.is(AssetType::Prefab) || (inlines_frames && asset.is(AssetType::Scene)) {
            frames_of(asset).into_iter().for_each(|frame| takers.entry(frame).or_default().push(asset.uuid));
        } else if asset.is(AssetType::BitmapFont) {
            frames_of(asset).into_iter().for_each(|frame| _ = masters.entry(frame).or_insert(asset.uuid));
        } else if let Some(atlas) =
            asset.holder.filter(|holder| assets.get(holder).is_some_and(|it| it.is(AssetType::SpriteAtlas)))
        {
            masters.insert(asset.uuid, atlas);
        }
    }
    let moved = reached_from(start_scene, assets, &masters);

    let mut files = BTreeMap::<Home, BTreeSet<Uuid>>::new();
    for (&uuid, asset) in assets {
        let takers = takers.get(&uuid).map_or(&[][..], Vec::as_slice);
        let home_of = |owner: Uuid| Home::Of(start_scene.filter(|_| moved.contains(&owner)).unwrap_or(owner));
        for &taker in takers.iter().filter(|_| inlines_frames) {
            files.entry(home_of(taker)).or_default().insert(uuid);
        }
        let home = match (masters.get(&uuid), takers) {
            _ if moved.contains(&uuid) => home_of(uuid),
            _ if asset.is(AssetType::Texture) => Home::Textures,
            (Some(&master), _) => home_of(master),
            (None, []) => Home::Of(uuid),
            (None, [only, ..]) if inlines_frames || takers.len() == 1 => home_of(*only),
            (None, several) => Home::SharedBy(several.to_vec()),
        };
        files.entry(home).or_default().insert(uuid);
    }
    files.into_values().map(Vec::from_iter).collect()
}

/// A frame of a plist brings the whole plist.
fn reached_from(
    start: Option<Uuid>,
    assets: &BTreeMap<Uuid, AssetInfo>,
    masters: &BTreeMap<Uuid, Uuid>,
) -> BTreeSet<Uuid> {
    let (mut reached, mut pending) = (BTreeSet::new(), Vec::from_iter(start));
    while let Some(uuid) = pending.pop() {
        if let Some(asset) = assets.get(&uuid).filter(|_| reached.insert(uuid)) {
            pending.extend(
                asset.dependencies.iter().chain(masters.get(&uuid).filter(|&&master| asset.holder == Some(master))),
            );
        }
    }
    reached
}
