//! What the commands share for Cocos Creator folders.

use std::path::PathBuf;

use clap::Args;
use marshlight::creator::{AssetDatabase, AssetInfo, Problem};
use marshlight::prelude::*;
use marshlight::{Error, ErrorKind, Result};

#[derive(Args)]
#[command(next_help_heading = "Cocos Creator folders")]
pub struct CreatorOptions {
    /// This scene [default for view: the start scene]
    #[arg(long, value_name = "NAME", group = "part")]
    pub scene: Option<String>,
    /// This prefab, alone in an empty scene
    #[arg(long, value_name = "NAME", group = "part")]
    pub prefab: Option<String>,
    /// This animation clip (inspect only)
    #[arg(long, value_name = "NAME", group = "part")]
    pub clip: Option<String>,
    /// This asset, by any spelling of its uuid (inspect only)
    #[arg(long, value_name = "UUID", group = "part")]
    pub asset: Option<String>,
    /// The font of labels that ask for the system's, for letters that the built-in one lacks
    #[arg(long, value_name = "FILE")]
    pub system_font: Option<PathBuf>,
    /// Fail if an asset is missing or damaged, or a uuid is used twice
    #[arg(long)]
    pub strict: bool,
}

impl CreatorOptions {
    pub fn names_a_part(&self) -> bool {
        [&self.scene, &self.prefab, &self.clip, &self.asset].into_iter().any(Option::is_some)
    }

    /// The design resolution of the chosen scene, if it has a Canvas.
    pub fn design_size(&self, database: &AssetDatabase) -> Result<Option<(u32, u32)>> {
        if self.prefab.is_some() || self.clip.is_some() {
            return Ok(None);
        }
        let size = database.design_resolution(self.chosen_scene(database)?.uuid())?;
        Ok(size.map(|size| size.map(|side| (side.round() as u32).clamp(1, 16_384)).into()))
    }

    pub fn add_to(&self, scene: &SceneManager, assets: &Assets) -> Result<SpriteLayerNode> {
        if let Some(file) = &self.system_font {
            assets.set_system_font(&scene.font(file)?);
        }
        let Some(prefab) = &self.prefab else {
            return assets.add_scene(self.chosen_scene(assets.database())?.path().unwrap_or_default());
        };
        let prefab = assets.load(assets.database().find(AssetType::Prefab, prefab)?.uuid())?;
        let layer = scene.add_sprite_layer();
        if let Err(error) = layer.add_prefab(&prefab) {
            layer.remove();
            return Err(error);
        }
        Ok(layer)
    }

    fn chosen_scene<'a>(&self, database: &'a AssetDatabase) -> Result<&'a AssetInfo> {
        if let Some(name) = &self.scene {
            return database.find(AssetType::Scene, name);
        }
        let scenes = database.assets().filter(|asset| asset.asset_type() == AssetType::Scene);
        database
            .start_scene()
            .or_else(|| scenes.min_by_key(|scene| scene.path()))
            .ok_or_else(|| Error::new(ErrorKind::NotFound, "there is no scene; give --prefab"))
    }
}

/// Logs a project's problems as warnings or, if `is_strict`, returns them as one error.
pub fn report(problems: &[Problem], is_strict: bool) -> Result<()> {
    if is_strict && !problems.is_empty() {
        return Err(Error::new(
            ErrorKind::Malformed,
            problems.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n       "),
        ));
    }
    for problem in problems {
        log::warn!("{problem}");
    }
    Ok(())
}
