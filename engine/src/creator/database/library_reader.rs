//! Reading a project's `library/` into the database.

use std::collections::HashMap;

use serde_json::Value;

use super::build_reader::AssetFiles;
use super::{AssetDatabase, AssetInfo, AssetType, Manifest, Source, checksum, internal_assets};
use crate::base::Result;
use crate::creator::Uuid;
use crate::creator::project::{BuilderSettings, class_by_extension, read_json};
use crate::io::{FileSystem, Json};

/// Creator's record of the source file of each asset in a library, with its modification times.
pub(in crate::creator) const MTIME_FILE: &str = "uuid-to-mtime.json";

impl AssetDatabase {
    pub(super) fn read_library(&mut self, files: &FileSystem) -> Result<()> {
        let record_file = files.locate(&self.folder.join(MTIME_FILE))?;
        let record = read_json(&record_file, &self.limits)?;
        let paths: HashMap<Uuid, String> = Json::new(&record)
            .entries()
            .map_err(|error| error.in_file(&record_file.path))?
            .filter_map(|(uuid, row)| Uuid::parse(uuid).zip(row.get("relativePath").value().as_str()))
            .map(|(uuid, path)| (uuid, path.replace('\\', "/")))
            .collect();
        let mut asset_files = AssetFiles::default();
        let mut listing = files.list(&self.folder.join("imports"))?;
        // An import leaves other programs' files where they are. Those are not assets, unless Creator has updated the
        // library since, which changes the record.
        let imported = Manifest::read(files, &self.folder).contents;
        let record_checksum = checksum(record_file.read(&self.limits)?.bytes());
        if imported.get(MTIME_FILE).is_some_and(|entry| entry.checksum == record_checksum) {
            listing.retain(|path, _| imported.contains_key(&format!("imports/{path}")));
        }
        asset_files.add(&listing, "", true);
        for (&uuid, file) in &asset_files.documents {
            let mut asset = AssetInfo::new(uuid, "", file.path.clone(), read_json(file, &self.limits));
            asset.native = asset_files.natives.get(&uuid).cloned();
            asset.is_internal = internal_assets().iter().any(|internal| internal.uuid == uuid);
            self.insert(asset);
        }
        for (&uuid, path) in &paths {
            let class = class_by_extension(path);
            if class == "script" {
                self.assets.insert(uuid, AssetInfo::new(uuid, class, path.into(), Ok(Value::Null)));
            }
            if let Some(asset) = self.assets.get_mut(&uuid) {
                asset.set_path(path);
                if asset.class.is_empty() {
                    asset.class = class.into();
                }
            }
        }
        self.assign_frame_parents();
        let settings = BuilderSettings::read(files, &self.folder.join(".."));
        self.start_scene = settings.ok().and_then(|settings| settings.start_scene);
        self.source = Source::Library;
        Ok(())
    }

    /// Makes each sprite frame a sub-asset of the atlas that lists it, or else of its texture.
    fn assign_frame_parents(&mut self) {
        let mut parents = HashMap::new();
        for frame in self.assets().filter(|asset| asset.is(AssetType::SpriteFrame)) {
            if let Some(&texture) = frame.dependencies.first() {
                parents.insert(frame.uuid, texture);
            }
        }
        for atlas in self.assets().filter(|asset| asset.is(AssetType::SpriteAtlas)) {
            parents.extend(atlas.dependencies.iter().map(|&frame| (frame, atlas.uuid)));
        }
        for (frame, parent) in parents {
            if let Some(mut frame) = self.get(frame).cloned()
                && let Some(parent) = self.get(parent)
            {
                frame.set_parent_asset(parent);
                self.assets.insert(frame.uuid, frame);
            }
        }
    }
}
