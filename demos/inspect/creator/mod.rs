//! `inspect` for a Cocos Creator project, library or build.

mod assets;
mod clip;
mod tree;

use std::path::Path;

use marshlight::creator::AssetDatabase;
use marshlight::prelude::*;

use super::outline::Outline;
use super::print;
use crate::creator::CreatorOptions;

pub fn run(
    files: &FileSystem,
    folder: &Path,
    options: &CreatorOptions,
    size: Option<(u32, u32)>,
    times: &[u64],
    as_json: bool,
) -> marshlight::Result<()> {
    let database = AssetDatabase::open(files, folder)?;
    let problems = database.problems();
    crate::creator::report(&problems, options.strict)?;
    if let Some(uuid) = &options.asset {
        return print(&Outline(assets::asset_report(&database, uuid.parse()?, folder)?), as_json);
    }
    if options.scene.is_none() && options.prefab.is_none() && options.clip.is_none() {
        return print(&Outline(assets::database_report(&database, &problems)), as_json);
    }
    let (width, height) = size.or(options.design_size(&database)?).unwrap_or((960, 640));
    let device = Device::builder().driver(DriverType::Null).size(width, height).build()?;
    let assets = Assets::new(&device.scene_manager(), database);
    match &options.clip {
        Some(name) => {
            let clip = assets.load(assets.database().find(AssetType::AnimationClip, name)?.uuid())?;
            print(&Outline(clip::report(clip.clip()?, if times.is_empty() { &[0] } else { times })), as_json)
        }
        None => print(&Outline(tree::report(&options.add_to(&device.scene_manager(), &assets)?)?), as_json),
    }
}
