//! Choosing a build's assets: all that its scenes and resources reach, with the frames under `.pac` files moved onto
//! AutoAtlas pages.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde_json::{Value, json};

use super::auto_atlas::{AtlasOptions, PackedFrame, Page};
use crate::base::Result;
use crate::creator::assets::has_channel_page;
use crate::creator::database::{folder_of, without_extension};
use crate::creator::document::{GL_CLAMP_TO_EDGE, GL_NEAREST, IMAGE_EXTENSIONS};
use crate::creator::lenient::Lenient;
use crate::creator::project::{Project, frame_document, frame_shape};
use crate::creator::warnings::Warnings;
use crate::creator::{AssetDatabase, AssetInfo, AssetType, Uuid};
use crate::io::extension_of;

pub(super) struct Export<'a> {
    database: &'a AssetDatabase,
    /// The exported assets, with their documents as they are to be written.
    pub(super) assets: BTreeMap<Uuid, AssetInfo>,
    /// The AutoAtlas pages, keyed by the id of their texture.
    pub(super) pages: BTreeMap<Uuid, Page>,
    /// The frames that may go on a page. Exporting one of these does not export its own texture.
    packable: HashSet<Uuid>,
}

struct AutoAtlas<'a> {
    info: &'a AssetInfo,
    options: AtlasOptions,
    frames: Vec<&'a AssetInfo>,
}

impl<'a> Export<'a> {
    pub(super) fn new(project: &Project, database: &'a AssetDatabase) -> Result<Self> {
        let atlases = auto_atlases(project, database);
        let frames = || atlases.iter().flat_map(|atlas| &atlas.frames);
        let packable = frames().map(|frame| frame.uuid).collect();
        let sources: HashSet<_> = frames().filter_map(|frame| frame.parent_asset).collect();
        let mut export = Self { database, assets: BTreeMap::new(), pages: BTreeMap::new(), packable };
        let is_root = |asset: &&AssetInfo| match asset.asset_type() {
            AssetType::Scene => !project.settings.excluded_scenes.contains(&asset.uuid),
            _ => asset.resource_path.is_some() && !sources.contains(&asset.uuid),
        };
        export.add_reachable(database.assets().filter(is_root).map(AssetInfo::uuid).collect());
        for atlas in &atlases {
            export.pack(atlas)?;
        }
        Ok(export)
    }

    /// Exports the assets in `pending` and everything that they depend on, except scripts.
    fn add_reachable(&mut self, mut pending: Vec<Uuid>) {
        while let Some(uuid) = pending.pop() {
            let Some(asset) = self.database.get(uuid) else { continue };
            if asset.is(AssetType::Script) || self.assets.contains_key(&uuid) {
                continue;
            }
            if !self.packable.contains(&uuid) {
                pending.extend(&asset.dependencies);
            }
            self.assets.insert(uuid, asset.clone());
        }
    }

    /// Packs an AutoAtlas, adds a texture for each page, and points the frames' documents at those textures.
    fn pack(&mut self, AutoAtlas { info, options, frames }: &AutoAtlas<'_>) -> Result<()> {
        let used: BTreeSet<Uuid> =
            frames.iter().map(|frame| frame.uuid).filter(|uuid| self.assets.contains_key(uuid)).collect();
        if used.is_empty() && !self.assets.contains_key(&info.uuid) {
            return Ok(());
        }
        let mut to_pack = Vec::new();
        for frame in frames.iter().filter(|frame| !options.filters_unused || used.contains(&frame.uuid)) {
            // A page is made from the frame's image, so that must not be damaged.
            if let Some(texture) = frame.parent_asset.and_then(|parent| self.database.get(parent))
                && let Err(error) = &texture.text
            {
                return Err(error.clone());
            }
            let source = frame_shape(Lenient::new(frame.document()?.asset(), &Warnings::for_file(&frame.file)));
            to_pack.push(PackedFrame { uuid: frame.uuid, packed: source.clone(), source });
        }
        let mut frames_by_name = BTreeMap::new();
        for (page, number) in options.pack(to_pack).into_iter().zip(1..) {
            self.database.limits.check_image_size(page.size.into()).map_err(|error| error.in_file(&info.file))?;
            let mut candidates = (0..).map(|attempt| Uuid::short(1, &format!("{} {number} {attempt}", info.uuid)));
            let id = candidates.find(|id| !self.assets.contains_key(id)).unwrap_or(info.uuid);
            let mut content = options.format.index().to_string();
            if options.is_pixel_art {
                content += &format!(",{GL_NEAREST},{GL_NEAREST},{GL_CLAMP_TO_EDGE},{GL_CLAMP_TO_EDGE},0");
            }
            let texture = json!({ "__type__": "cc.Texture2D", "content": content });
            let stem = without_extension(info.path().unwrap_or_default());
            let path = Some(format!("{stem}-{number}.{}", IMAGE_EXTENSIONS[options.format.index()]));
            self.assets.insert(id, AssetInfo { path, ..AssetInfo::new(id, "", info.file.clone(), Ok(texture)) });
            for PackedFrame { uuid, packed, .. } in &page.frames {
                let frame = self.database.require(*uuid)?;
                self.replace_document(frame, frame_document(&frame.name, id, packed));
                // Frames in different folders may share a name. The later ones are then listed by path.
                let name =
                    if frames_by_name.contains_key(&frame.name) { frame.display_name() } else { frame.name.clone() };
                frames_by_name.insert(name, json!({ "__uuid__": frame.uuid }));
            }
            self.pages.insert(id, page);
        }
        let document = json!({ "__type__": "cc.SpriteAtlas", "_name": info.name, "_spriteFrames": frames_by_name });
        self.replace_document(info, document);
        // Frames that were too large for a page still depend on their own textures.
        self.add_reachable(used.iter().flat_map(|uuid| self.assets[uuid].dependencies.clone()).collect());
        Ok(())
    }

    fn replace_document(&mut self, asset: &AssetInfo, document: Value) {
        let AssetInfo { text, dependencies, .. } = AssetInfo::new(asset.uuid, "", asset.file.clone(), Ok(document));
        self.assets.insert(asset.uuid, AssetInfo { text, dependencies, ..asset.clone() });
    }
}

/// The project's AutoAtlases. An image belongs to the nearest `.pac` in its folder or above, unless it is the texture
/// of a plist atlas, or a font's page with glyphs in single channels.
fn auto_atlases<'a>(project: &Project, database: &'a AssetDatabase) -> Vec<AutoAtlas<'a>> {
    let mut by_folder = BTreeMap::new();
    for (info, path) in database.assets().filter_map(|asset| Some((asset, asset.path()?))) {
        if info.is(AssetType::SpriteAtlas) && extension_of(path.as_ref()) == "pac" {
            let options = AtlasOptions::read(project.files[path].lenient_meta(), &project.limits);
            by_folder.entry(folder_of(path)).or_insert(AutoAtlas { info, options, frames: Vec::new() });
        }
    }
    let frames = database.assets().filter_map(|frame| Some((frame, database.get(frame.parent_asset?)?)));
    let (image_frames, atlas_frames): (Vec<_>, Vec<_>) = frames.partition(|(_, parent)| parent.is(AssetType::Texture));
    let atlas_textures: HashSet<_> = atlas_frames.iter().flat_map(|(frame, _)| &frame.dependencies).collect();
    for (frame, texture) in image_frames.into_iter().filter(|(_, texture)| !atlas_textures.contains(&texture.uuid)) {
        let start = texture.path().map(folder_of);
        let mut folders = std::iter::successors(start, |folder| folder.strip_suffix('/').map(folder_of));
        let mut fonts =
            frame.users.iter().map(|&user| database.row(user)).filter(|user| user.is(AssetType::BitmapFont));
        if let Some(folder) = folders.find(|folder| by_folder.contains_key(folder))
            && !fonts.any(|font| has_channel_page(font, texture, project.decoding).unwrap_or_default())
        {
            by_folder.entry(folder).and_modify(|atlas| atlas.frames.push(frame));
        }
    }
    by_folder.into_values().collect()
}
