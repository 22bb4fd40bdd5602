//! Reading a project's `library/`.

use std::collections::HashMap;

use serde_json::Value;

use super::built::Shelves;
use super::{AssetDatabase, AssetInfo, AssetType, Source, stand_ins};
use crate::base::Result;
use crate::creator::Uuid;
use crate::creator::project::{BuilderSettings, class_by_extension, read_json};
use crate::io::{FileSystem, Json};

pub(in crate::creator) const RECORD_FILE: &str = "uuid-to-mtime.json";

impl AssetDatabase {
    pub(super) fn read_library(&mut self, files: &FileSystem) -> Result<()> {
        let record_file = files.locate(&self.folder.join(RECORD_FILE))?;
        let record = read_json(&record_file, &self.limits)?;
        let paths: HashMap<Uuid, String> = Json::new(&record)
            .entries()
            .map_err(|error| error.in_file(&record_file.path))?
            .filter_map(|(uuid, row)| Uuid::parse(uuid).zip(row.get("relativePath").value().as_str()))
            .map(|(uuid, path)| (uuid, path.replace('\\', "/")))
            .collect();
        let mut shelves = Shelves::default();
        shelves.add(&files.list(&self.folder.join("imports"))?, "", true);
        for (&uuid, file) in &shelves.documents {
            let mut asset = AssetInfo::new(uuid, "", file.path.clone(), read_json(file, &self.limits));
            asset.native = shelves.natives.get(&uuid).cloned();
            asset.is_stand_in = stand_ins().iter().any(|own| own.uuid == uuid);
            self.insert(asset);
        }
        for (&uuid, path) in &paths {
            let class = class_by_extension(path);
            if class == "script" {
                self.assets.insert(uuid, AssetInfo::new(uuid, class, path.into(), Ok(Value::Null)));
            }
            if let Some(asset) = self.assets.get_mut(&uuid) {
                asset.place_at(path);
                asset.class = if asset.class.is_empty() { class.into() } else { std::mem::take(&mut asset.class) };
            }
        }
        self.place_frames();
        self.start_scene = BuilderSettings::read(files, &self.folder.join("..")).ok().and_then(|it| it.start_scene);
        self.source = Source::Library;
        Ok(())
    }

    /// A frame is part of the atlas that lists it, or else of its texture.
    fn place_frames(&mut self) {
        let of_type = |wanted| self.assets().filter(move |asset| asset.is(wanted));
        let in_pictures = of_type(AssetType::SpriteFrame).filter_map(|it| Some((it.uuid, *it.dependencies.first()?)));
        let in_atlases =
            of_type(AssetType::SpriteAtlas).flat_map(|it| it.dependencies.iter().map(|&frame| (frame, it.uuid)));
        for (frame, holder) in in_pictures.chain(in_atlases).collect::<HashMap<_, _>>() {
            if let Some((mut frame, holder)) = self.get(frame).cloned().zip(self.get(holder)) {
                frame.place_in(holder);
                self.assets.insert(frame.uuid, frame);
            }
        }
    }
}
