//! What a build holds: all that its scenes and resources reach, with the pictures under `.pac` files moved onto pages.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde_json::{Value, json};

use super::auto_atlas::{AtlasOptions, Page, Picture};
use crate::base::Result;
use crate::creator::database::{folder_of, without_extension};
use crate::creator::document::PICTURE_EXTENSIONS;
use crate::creator::project::{Project, frame_document, frame_shape};
use crate::creator::{AssetDatabase, AssetInfo, AssetType, Uuid};
use crate::io::extension_of;

pub(super) struct Export<'a> {
    database: &'a AssetDatabase,
    /// With their documents as they are to be written.
    pub(super) assets: BTreeMap<Uuid, AssetInfo>,
    pub(super) pages: BTreeMap<Uuid, (Page, AtlasOptions)>,
    /// Frames whose own textures are not reached through them, since they may get a page.
    packable: HashSet<Uuid>,
}

struct AutoAtlas<'a> {
    info: &'a AssetInfo,
    options: AtlasOptions,
    frames: Vec<&'a AssetInfo>,
}

impl<'a> Export<'a> {
    pub(super) fn new(project: &Project, database: &'a AssetDatabase) -> Result<Self> {
        let atlases = auto_atlases(project, database)?;
        let frames = || atlases.iter().flat_map(|atlas| &atlas.frames);
        let packable = frames().map(|frame| frame.uuid).collect();
        let sources: HashSet<_> = frames().filter_map(|frame| frame.holder).collect();
        let mut export = Self { database, assets: BTreeMap::new(), pages: BTreeMap::new(), packable };
        let is_root = |asset: &&AssetInfo| match asset.asset_type() {
            AssetType::Scene => !project.settings.excluded_scenes.contains(&asset.uuid),
            _ => asset.resource_path.is_some() && !sources.contains(&asset.uuid),
        };
        export.reach(database.assets().filter(is_root).map(AssetInfo::uuid).collect());
        atlases.iter().try_for_each(|atlas| export.pack(atlas))?;
        Ok(export)
    }

    fn reach(&mut self, mut pending: Vec<Uuid>) {
        while let Some(uuid) = pending.pop() {
            let Some(asset) =
                self.database.get(uuid).filter(|it| !it.is(AssetType::Script) && !self.assets.contains_key(&uuid))
            else {
                continue;
            };
            pending.extend(asset.dependencies.iter().filter(|_| !self.packable.contains(&uuid)));
            self.assets.insert(uuid, asset.clone());
        }
    }

    fn pack(&mut self, AutoAtlas { info, options, frames }: &AutoAtlas<'_>) -> Result<()> {
        let used: BTreeSet<Uuid> =
            frames.iter().map(|frame| frame.uuid).filter(|uuid| self.assets.contains_key(uuid)).collect();
        if used.is_empty() && !self.assets.contains_key(&info.uuid) {
            return Ok(());
        }
        let pictures =
            frames.iter().filter(|frame| !options.filters_unused || used.contains(&frame.uuid)).map(|frame| {
                let source = frame_shape(&frame.document()?).map_err(|error| error.in_file(&frame.file))?;
                Ok(Picture { frame: frame.uuid, packed: source.clone(), source })
            });
        let mut listed = BTreeMap::new();
        for (page, number) in options.pack(pictures.collect::<Result<_>>()?).into_iter().zip(1..) {
            let candidates = (0..).map(|attempt| Uuid::short(1, &format!("{} {number} {attempt}", info.uuid)));
            let id = candidates.into_iter().find(|id| !self.assets.contains_key(id)).unwrap_or(info.uuid);
            let sampling = if options.is_pixel_art { ",9728,9728,33071,33071,0" } else { "" };
            let texture =
                json!({ "__type__": "cc.Texture2D", "content": format!("{}{sampling}", options.format.index()) });
            let stem = without_extension(info.path().unwrap_or_default());
            let path = Some(format!("{stem}-{number}.{}", PICTURE_EXTENSIONS[options.format.index()]));
            self.assets.insert(id, AssetInfo { path, ..AssetInfo::new(id, "", info.file.clone(), Ok(texture)) });
            for picture in &page.pictures {
                let frame = self.database.require(picture.frame)?;
                self.replace(frame, frame_document(&frame.name, id, &picture.packed));
                // Pictures of different folders may share a name.
                let name = Some(frame.name.clone()).filter(|name| !listed.contains_key(name));
                listed.insert(name.unwrap_or_else(|| frame.label()), json!({ "__uuid__": frame.uuid }));
            }
            self.pages.insert(id, (page, *options));
        }
        self.replace(info, json!({ "__type__": "cc.SpriteAtlas", "_name": info.name, "_spriteFrames": listed }));
        // Those that were too large still lead to their own textures.
        self.reach(used.iter().flat_map(|uuid| self.assets[uuid].dependencies.clone()).collect());
        Ok(())
    }

    fn replace(&mut self, asset: &AssetInfo, document: Value) {
        let AssetInfo { text, dependencies, .. } = AssetInfo::new(asset.uuid, "", asset.file.clone(), Ok(document));
        self.assets.insert(asset.uuid, AssetInfo { text, dependencies, ..asset.clone() });
    }
}

/// A picture belongs to the nearest `.pac` above it, unless it is the sheet of a plist.
fn auto_atlases<'a>(project: &Project, database: &'a AssetDatabase) -> Result<Vec<AutoAtlas<'a>>> {
    let mut by_folder = BTreeMap::new();
    for (info, path) in database.assets().filter_map(|asset| Some((asset, asset.path()?))) {
        if info.is(AssetType::SpriteAtlas) && extension_of(path.as_ref()) == "pac" {
            let options = AtlasOptions::read(project.files[path].json(), &project.limits);
            let options = options.map_err(|error| error.in_file(format!("{}.meta", info.file.display())))?;
            by_folder.entry(folder_of(path)).or_insert(AutoAtlas { info, options, frames: Vec::new() });
        }
    }
    let frames = database.assets().filter_map(|frame| Some((frame, database.get(frame.holder?)?)));
    let (singles, sheeted): (Vec<_>, Vec<_>) = frames.partition(|(_, holder)| holder.is(AssetType::Texture));
    let sheets: HashSet<_> = sheeted.iter().flat_map(|(frame, _)| &frame.dependencies).collect();
    for (frame, texture) in singles.into_iter().filter(|(_, texture)| !sheets.contains(&texture.uuid)) {
        let start = texture.path().map(folder_of);
        let mut folders = std::iter::successors(start, |folder| folder.strip_suffix('/').map(folder_of));
        if let Some(folder) = folders.find(|folder| by_folder.contains_key(folder)) {
            by_folder.entry(folder).and_modify(|atlas| atlas.frames.push(frame));
        }
    }
    Ok(by_folder.into_values().collect())
}
