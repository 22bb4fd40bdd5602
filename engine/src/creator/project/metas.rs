//! Making the metas that are missing, and measuring changed pictures again. Keys are only ever added or updated.

use serde_json::{Value, json};

use super::documents::class_by_extension;
use super::{Project, SourceFile};
use crate::base::{Error, ErrorKind, Rect, Result, vec2};
use crate::creator::Uuid;
use crate::creator::database::{file_name, without_extension};
use crate::io::{Json, Plist, extension_of};
use crate::sprite::{Atlas, FrameShape};
use crate::text::BitmapFont;
use crate::video::{Alpha, Image};

/// Is given a name that is the asset's alone.
type NewUuid = fn(&str) -> Uuid;

impl Project {
    /// In memory only.
    pub(in crate::creator) fn complete_metas(
        &mut self,
        new_uuid: NewUuid,
        has_changed: impl Fn(&str, &SourceFile) -> bool,
    ) {
        // All uuids first, since metas refer to other files'.
        let mut pending = Vec::new();
        for (path, file) in &mut self.files {
            if file.meta.is_null() {
                (file.meta, file.is_meta_edited) =
                    (json!({ "ver": "1.0.0", "uuid": new_uuid(path), "subMetas": {} }), true);
            }
            self.by_uuid.extend(file.uuid().map(|uuid| (uuid, path.clone())));
            pending
                .extend((!file.is_folder() && (file.is_meta_edited || has_changed(path, file))).then(|| path.clone()));
        }
        for path in pending {
            let meta = self.completed(&path, new_uuid).map_err(|error| error.in_file(self.disk_path(&path)));
            self.files.entry(path).and_modify(|file| match meta {
                Ok(meta) => (file.is_meta_edited, file.meta) = (file.is_meta_edited || meta != file.meta, meta),
                Err(fault) => file.fault = Some(fault),
            });
        }
    }

    fn completed(&self, path: &str, new_uuid: NewUuid) -> Result<Value> {
        let file = &self.files[path];
        let (mut meta, is_new) = (file.meta.clone(), file.is_meta_edited);
        let defaults = match (class_by_extension(path), &*extension_of(path.as_ref())) {
            ("cc.Texture2D", _) => {
                self.measure_picture(path, &mut meta, new_uuid)?;
                json!({ "type": "sprite", "wrapMode": "clamp", "filterMode": "bilinear" })
            }
            (_, "plist") => return self.measure_atlas(path, &mut meta, new_uuid).map(|()| meta),
            (_, "fnt" | "json" | "skel") if is_new || file.refers_to_others() => {
                return self.link_pages(path, &mut meta).map(|()| meta);
            }
            (_, "pac") => json!({
                "maxWidth": 1024, "maxHeight": 1024, "padding": 2, "allowRotation": true, "forceSquared": false,
                "powerOfTwo": true, "heuristices": "BestAreaFit", "format": "png", "quality": 80,
                "contourBleed": false, "paddingBleed": false, "filterUnused": false,
            }),
            ("cc.AudioClip", _) => json!({ "downloadMode": 0 }),
            ("cc.SceneAsset", _) => json!({ "asyncLoadAssets": false, "autoReleaseAssets": false }),
            ("cc.Prefab", _) => json!({ "optimizationPolicy": "AUTO", "asyncLoadAssets": false }),
            ("script", _) => json!({
                "isPlugin": false, "loadPluginInWeb": true, "loadPluginInNative": true, "loadPluginInEditor": false,
            }),
            _ => Value::Null,
        };
        if is_new {
            update(&mut meta, defaults);
        }
        Ok(meta)
    }

    fn measure_picture(&self, path: &str, meta: &mut Value, new_uuid: NewUuid) -> Result<()> {
        let (file, name) = (&self.files[path], without_extension(file_name(path)));
        let image = Alpha::AsStored.read(file.location()?, self.decoding)?.image;
        if meta.get("width").is_some() {
            update(meta, json!({ "width": image.size().0, "height": image.size().1 }));
        }
        if file.is_meta_edited {
            meta["subMetas"][name] = new_frame(new_uuid(&format!("{path}/{name}")), file.uuid());
        }
        for frame in meta["subMetas"].as_object_mut().into_iter().flat_map(|frames| frames.values_mut()) {
            let (saved, size) = (Json::new(frame), vec2(image.size().0 as f32, image.size().1 as f32));
            let has_same_size = vec2(saved.get("rawWidth").float()?, saved.get("rawHeight").float()?) == size;
            let rect = match saved.get("trimType").optional_text()? {
                Some("custom") if has_same_size => continue,
                Some("auto") => trimmed(&image, saved.get("trimThreshold").float_or(1.0)?),
                _ => None,
            };
            let rect = rect.unwrap_or(Rect::at([0.0; 2], size));
            let offset = vec2(rect.center().x - size.x / 2.0, size.y / 2.0 - rect.center().y);
            update(frame, measures(&FrameShape { offset, source_size: size, ..FrameShape::new(rect) }));
        }
        Ok(())
    }

    /// A frame that has left the plist keeps its entry, so that it has its uuid if it comes back.
    fn measure_atlas(&self, path: &str, meta: &mut Value, new_uuid: NewUuid) -> Result<()> {
        let content = self.files[path].location()?.read(&self.limits)?;
        if Plist::parse(&content, &self.limits)?.get("frames").present().is_none() {
            return Ok(());
        }
        let atlas = Atlas::parse(&content, &self.limits)?;
        let moved = self.with_uuid(Json::new(meta).get("rawTextureUuid")).map(|found| found.1);
        let picture = self.picture_beside(path, &atlas.texture).or_else(|error| moved.ok_or(error))?;
        let (width, height) = Alpha::AsStored.read(picture.location()?, self.decoding)?.image.size();
        let size = json!({ "width": width, "height": height });
        update(meta, json!({ "rawTextureUuid": picture.uuid(), "size": size, "type": "Texture Packer" }));
        let mut frames = meta["subMetas"].as_object().cloned().unwrap_or_default();
        for (name, shape) in &atlas.frames {
            // As the editor names them.
            let name = name.replace(['/', '\\'], "-");
            let frame =
                frames.entry(&name).or_insert_with(|| new_frame(new_uuid(&format!("{path}/{name}")), picture.uuid()));
            update(frame, measures(shape));
            update(frame, json!({ "rawTextureUuid": picture.uuid() }));
        }
        meta["subMetas"] = frames.into();
        Ok(())
    }

    /// For a font or a skeleton. One whose pictures have been moved or renamed keeps the uuids that it has.
    fn link_pages(&self, path: &str, meta: &mut Value) -> Result<()> {
        let is_font = class_by_extension(path) == "cc.BitmapFont";
        match if is_font { self.font_keys(path) } else { self.skeleton_keys(path) } {
            Err(error) if error.kind() == ErrorKind::NotFound && self.files[path].refers_to_others() => Ok(()),
            keys => keys.map(|keys| update(meta, keys)),
        }
    }

    fn font_keys(&self, path: &str) -> Result<Value> {
        let font = BitmapFont::parse(&self.files[path].location()?.read(&self.limits)?, &self.limits)?;
        let page = self.picture_beside(path, font.pages.first().map_or("", String::as_str))?;
        Ok(json!({ "textureUuid": page.uuid(), "fontSize": number(font.size) }))
    }

    /// None for a file that has no `.atlas` beside it.
    fn skeleton_keys(&self, path: &str) -> Result<Value> {
        let Some(atlas) = self.atlas_beside(path) else { return Ok(Value::Null) };
        let pages = crate::spine::page_names(&atlas.location()?.read(&self.limits)?)?;
        let textures =
            pages.iter().map(|page| Ok(self.picture_beside(path, page)?.uuid())).collect::<Result<Vec<_>>>()?;
        let scale = self.files[path].meta.get("scale").cloned().unwrap_or(1.into());
        Ok(json!({ "textures": textures, "atlas": atlas.uuid(), "scale": scale }))
    }

    pub(super) fn atlas_beside(&self, path: &str) -> Option<&SourceFile> {
        let stem = without_extension(file_name(path));
        ["atlas", "atlas.txt"].into_iter().find_map(|extension| self.beside(path, &format!("{stem}.{extension}")))
    }

    fn picture_beside(&self, path: &str, name: &str) -> Result<&SourceFile> {
        self.beside(path, name)
            .ok_or_else(|| Error::new(ErrorKind::NotFound, format!("its picture {name:?} is not beside it")))
    }
}

fn new_frame(uuid: Uuid, texture: Option<Uuid>) -> Value {
    json!({
        "ver": "1.0.3", "uuid": uuid, "rawTextureUuid": texture, "trimType": "auto", "trimThreshold": 1,
        "borderTop": 0, "borderBottom": 0, "borderLeft": 0, "borderRight": 0, "subMetas": {},
    })
}

fn measures(FrameShape { rect, rotated, offset, source_size, .. }: &FrameShape) -> Value {
    json!({
        "rotated": rotated, "offsetX": number(offset.x), "offsetY": number(offset.y),
        "trimX": number(rect.x), "trimY": number(rect.y), "width": number(rect.width), "height": number(rect.height),
        "rawWidth": number(source_size.x), "rawHeight": number(source_size.y),
    })
}

/// Written as the editor would: a whole one has no decimal point.
pub(super) fn number(value: f32) -> Value {
    if value.fract() == 0.0 { (value as i64).into() } else { value.into() }
}

fn update(object: &mut Value, changes: Value) {
    if let (Value::Object(fields), Value::Object(changes)) = (object, changes) {
        fields.extend(changes);
    }
}

/// `None` if no pixel is solid enough.
fn trimmed(image: &Image, threshold: f32) -> Option<Rect> {
    let rows = image.rgba().chunks_exact((image.size().0 as usize * 4).max(4)).zip(0u32..);
    let ends = rows.filter_map(|(row, y)| {
        let (pixels, is_solid) = (row.as_chunks::<4>().0, |pixel: &[u8; 4]| f32::from(pixel[3]) >= threshold);
        let (left, right) = (pixels.iter().position(is_solid)?, pixels.iter().rposition(is_solid)?);
        Some([vec2(left as f32, y as f32), vec2(right as f32 + 1.0, y as f32 + 1.0)])
    });
    Rect::around(ends.flatten())
}
