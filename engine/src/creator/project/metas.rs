//! Refreshing each meta from its source file, in memory.
//!
//! What is derived from a file (trimming, an atlas's frames, a font's texture) is computed again each time, because
//! nothing in a meta says which version of the file it describes. What the user chose is kept. Keys are only added or
//! updated, and a meta that the editor would leave alone is not touched.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::frame_keys::{FrameKeys, key_for};
use super::frames::{
    SourceFrame, describe_trimming, json_number, matches_packed_frame, measured_keys, new_sub_meta, shape_in_sub_meta,
};
use super::image_metrics::{ImageMetrics, ImageMetricsCache, MeasureRequest, measure_all};
use super::{Project, SourceFile, read_json};
use crate::base::{Error, ErrorKind, Rect, Result, vec2};
use crate::creator::Uuid;
use crate::creator::database::{file_name, without_extension};
use crate::creator::lenient::Lenient;
use crate::io::{NOT_UTF_8_ADVICE, Plist, extension_of, has_undecoded_bytes};
use crate::sprite::{Atlas, FrameShape};
use crate::text::BitmapFont;

/// Makes the uuid of a new asset, from a name that is unique to that asset.
type NewUuid = fn(&str) -> Uuid;

/// The refresh of one file's meta. The fields from `meta` on are its results, which `SourceFile` describes.
struct MetaRefresh<'a> {
    project: &'a Project,
    path: &'a str,
    file: &'a SourceFile,
    new_uuid: NewUuid,
    meta: Value,
    class: &'static str,
    frames: BTreeMap<String, SourceFrame>,
    replaced_value: Option<String>,
}

#[derive(Clone, Copy)]
enum Trim {
    None,
    Auto,
    Custom,
}

impl Project {
    /// Creates the missing metas and updates the others. The images in `known` are not decoded again.
    pub(in crate::creator) fn refresh_metas(&mut self, new_uuid: NewUuid, known: &ImageMetricsCache) {
        // A meta that cannot be written must give the same uuids each time.
        let uuid_source_for = |file: &SourceFile| if file.is_meta_a_broken_link { Uuid::derived } else { new_uuid };
        // Every uuid and image size comes first, because metas refer to other files.
        for (path, file) in &mut self.files {
            if file.meta.is_null() {
                file.meta = json!({ "ver": "1.0.0", "uuid": uuid_source_for(file)(path), "subMetas": {} });
                merge_into(&mut file.meta, default_keys(file.class, path));
                file.is_meta_edited = true;
            }
            if let Some(uuid) = file.uuid() {
                self.by_uuid.insert(uuid, path.clone());
            }
        }
        self.measure_images(known);
        for path in self.files.keys().cloned().collect::<Vec<_>>() {
            let file = &self.files[&path];
            let mut refresh = MetaRefresh {
                project: self,
                path: &path,
                file,
                new_uuid: uuid_source_for(file),
                meta: file.meta.clone(),
                class: file.class,
                frames: BTreeMap::new(),
                replaced_value: None,
            };
            let refresh_error = refresh.run().err().map(|error| error.in_file(self.disk_path(&path)));
            let MetaRefresh { meta, class, frames, replaced_value, .. } = refresh;
            if let Some(file) = self.files.get_mut(&path) {
                file.is_meta_edited |= meta != file.meta;
                file.meta = meta;
                file.class = class;
                file.frames = frames;
                file.replaced_value = replaced_value;
                file.refresh_error = file.refresh_error.take().or(refresh_error);
            }
        }
    }

    fn measure_images(&mut self, known: &ImageMetricsCache) {
        let is_image = |file: &&mut SourceFile| file.class == "cc.Texture2D";
        let images: Vec<_> = self.files.values_mut().filter(is_image).collect();
        let requests = images.iter().filter_map(|image| {
            let threshold = image.first_sub_meta().map_or(1.0, |frame| frame.get("trimThreshold").number_or(1.0));
            Some(MeasureRequest { file: image.location().ok()?, threshold: threshold.ceil() as u8 })
        });
        let results = measure_all(&requests.collect::<Vec<_>>(), known, self.decoding);
        for (image, result) in images.into_iter().zip(results) {
            match result {
                Ok(measured) => {
                    image.metrics = Some(measured.metrics);
                    self.image_metrics.insert(measured.key, measured.metrics);
                }
                Err(refresh_error) => image.refresh_error = Some(refresh_error),
            }
        }
    }
}

impl<'a> MetaRefresh<'a> {
    fn run(&mut self) -> Result<()> {
        match (self.class, &*extension_of(self.path.as_ref())) {
            ("cc.Texture2D", _) => self.refresh_image(),
            ("cc.ParticleAsset", _) => self.refresh_plist()?,
            ("cc.BitmapFont", _) => self.refresh_font()?,
            ("cc.JsonAsset", _) | ("cc.Asset", "skel") => self.refresh_skeleton()?,
            _ => {}
        }
        Ok(())
    }

    fn refresh_image(&mut self) {
        let saved = self.file.lenient_meta();
        if saved.get("width").is_present()
            && let Some(metrics) = self.file.metrics
        {
            let size = metrics.size();
            merge_into(&mut self.meta, json!({ "width": json_number(size.x), "height": json_number(size.y) }));
        }
        let is_raw = saved.get("type").choice(&[("sprite", false), ("raw", true)]);
        if is_raw {
            return;
        }
        let mut keys: Vec<_> = saved.get("subMetas").entries().map(|(key, _)| key).collect();
        if keys.is_empty() {
            keys.push(without_extension(file_name(self.path)));
        }
        for key in keys {
            let shape = self.file.metrics.map(|metrics| trimmed_shape(&metrics, saved.get("subMetas").get(key)));
            self.set_frame(key, self.file.uuid(), shape.as_ref());
        }
    }

    /// A frame that has left the plist is not an asset, but keeps its subMeta, so that it has the same uuid if it
    /// returns.
    fn refresh_plist(&mut self) -> Result<()> {
        let saved = self.file.lenient_meta();
        let limits = &self.project.limits;
        let content = self.file.location()?.read(limits)?;
        // The class is set before parsing, so that a damaged atlas is still reported as an atlas.
        if saved.get("rawTextureUuid").is_present() {
            self.class = "cc.SpriteAtlas";
        }
        if Plist::parse(&content, limits)?.get("frames").present().is_none() {
            self.class = "cc.ParticleAsset";
            return Ok(());
        }
        self.class = "cc.SpriteAtlas";
        let atlas = Atlas::parse(&content, limits)?;
        let image = self.find_image(&atlas.texture, saved.get("rawTextureUuid").uuid())?;
        merge_into(&mut self.meta, json!({ "rawTextureUuid": image }));
        if let Some(metrics) = self.project.file_with_uuid(image).and_then(|found| found.file.metrics) {
            let size = metrics.size();
            merge_into(
                &mut self.meta,
                json!({ "size": { "width": json_number(size.x), "height": json_number(size.y) } }),
            );
        }
        if !saved.get("rawTextureUuid").is_present() {
            merge_into(&mut self.meta, json!({ "type": "Texture Packer" }));
        }
        let mut keys = FrameKeys::new(saved.get("subMetas"), atlas.frames.iter().map(|(name, _)| name.as_str()));
        for (name, shape) in &atlas.frames {
            let key = keys.claim(name, shape);
            let is_current = matches_packed_frame(saved.get("subMetas").get(&key), shape);
            self.set_frame(&key, Some(image), (!is_current).then_some(shape));
            let name = if has_undecoded_bytes(&key) { key_for(name) } else { key.clone() };
            self.frames.insert(key, SourceFrame { name, mesh: shape.mesh.clone() });
        }
        if let Some(frame) = self.frames.values().find(|frame| has_undecoded_bytes(&frame.name)) {
            self.file.warn_of_undecoded(&format!("the name {:?}", frame.name));
        }
        Ok(())
    }

    /// Creates or updates the subMeta at `key`. With no `shape`, the saved shape is kept.
    fn set_frame(&mut self, key: &str, texture: Option<Uuid>, shape: Option<&FrameShape>) {
        let saved = self.file.lenient_meta().get("subMetas").get(key);
        let uuid = saved.get("uuid").uuid();
        if !self.meta["subMetas"].is_object() {
            self.meta["subMetas"] = json!({});
        }
        let frame = &mut self.meta["subMetas"][key];
        if !frame.is_object() {
            *frame = new_sub_meta();
        }
        if uuid.is_none() {
            merge_into(frame, json!({ "uuid": (self.new_uuid)(&format!("{}/{key}", self.path)) }));
        }
        merge_into(frame, json!({ "rawTextureUuid": texture }));
        if let Some(shape) = shape {
            merge_into(frame, measured_keys(shape));
            let old = shape_in_sub_meta(saved);
            if old.source_size == shape.source_size && (old.rect != shape.rect || old.offset != shape.offset) {
                self.replaced_value.get_or_insert_with(|| describe_trimming(key, &old));
            }
        }
        self.frames.insert(key.to_owned(), SourceFrame { name: key.to_owned(), mesh: None });
    }

    fn refresh_font(&mut self) -> Result<()> {
        let saved = self.file.lenient_meta();
        let limits = &self.project.limits;
        let font = BitmapFont::parse(&self.file.location()?.read(limits)?, limits)?;
        let page = font.pages.first().map_or("", String::as_str);
        let image = self.find_image(page, saved.get("textureUuid").uuid())?;
        merge_into(&mut self.meta, json!({ "textureUuid": image }));
        if font.size != 0.0 && saved.get("fontSize").number().abs() != font.size.abs() {
            merge_into(&mut self.meta, json!({ "fontSize": json_number(font.size) }));
            let old = saved.get("fontSize");
            self.replaced_value = old.is_present().then(|| format!("the fontSize {}", old.value()));
        }
        Ok(())
    }

    /// A JSON file or a `.skel` is a skeleton if it has bones, and has an atlas or is a skeleton according to its meta.
    fn refresh_skeleton(&mut self) -> Result<()> {
        let saved = self.file.lenient_meta();
        let project = self.project;
        let was_skeleton = saved.get("textures").is_present();
        let atlas = project.atlas_of(self.path);
        if atlas.is_none() && !was_skeleton {
            return Ok(());
        }
        if self.class == "cc.JsonAsset" {
            let content = read_json(self.file.location()?, &project.limits)?;
            if !content["bones"].is_array() && !content["skeleton"].is_object() {
                return Ok(());
            }
        }
        self.class = "sp.SkeletonData";
        let atlas = atlas.ok_or_else(|| Error::new(ErrorKind::NotFound, "its .atlas file is missing"))?;
        let pages = crate::spine::page_names(&atlas.file.location()?.read(&project.limits)?)?;
        let by_name = |page| {
            project
                .resolve_relative(atlas.path, page)
                .or_else(|| project.resolve_relative(self.path, page))?
                .file
                .uuid()
        };
        let named: Vec<_> = pages.iter().map(|page| by_name(page)).collect();
        let mut linked = saved.get("textures").items().map(Lenient::uuid);
        let textures = pages.iter().zip(&named).map(|(page, &found)| {
            // The meta's link is no fallback if another page has that image by name.
            let linked = linked.next().flatten().filter(|&uuid| !named.contains(&Some(uuid)));
            match found {
                Some(image) => Ok(image),
                None if pages.len() == 1 => self.find_image(page, linked),
                None => linked.ok_or_else(|| image_not_found(page)),
            }
        });
        let textures = textures.collect::<Result<Vec<_>>>()?;
        merge_into(&mut self.meta, json!({ "textures": textures }));
        if !was_skeleton || saved.get("atlas").is_present() {
            merge_into(&mut self.meta, json!({ "atlas": atlas.file.uuid() }));
        }
        if !was_skeleton && !saved.get("scale").is_present() {
            merge_into(&mut self.meta, json!({ "scale": 1 }));
        }
        Ok(())
    }

    /// The uuid of the single image that this file calls `name`. `linked` is the uuid in the meta. In order, it tries:
    ///
    /// 1. The image of that name.
    /// 2. The linked image, which has been moved or renamed.
    /// 3. The image that is named like this file, in case both were renamed alike.
    /// 4. The linked uuid although no file has it, so that it is reported as missing.
    fn find_image(&self, name: &str, linked: Option<Uuid>) -> Result<Uuid> {
        let by_name = |name: &str| self.project.resolve_relative(self.path, name)?.file.uuid();
        let same_stem = format!("{}.{}", without_extension(file_name(self.path)), extension_of(name.as_ref()));
        let moved = linked.filter(|&uuid| self.project.file_with_uuid(uuid).is_some());
        by_name(name).or(moved).or_else(|| by_name(&same_stem)).or(linked).ok_or_else(|| image_not_found(name))
    }
}

fn image_not_found(name: &str) -> Error {
    let advice = if has_undecoded_bytes(name) { format!(": {NOT_UTF_8_ADVICE}") } else { String::new() };
    Error::new(ErrorKind::NotFound, format!("its picture {name:?} is not beside it{advice}"))
}

/// The keys that the editor puts in a new meta of this class.
fn default_keys(class: &str, path: &str) -> Value {
    match class {
        "cc.Texture2D" => json!({ "type": "sprite", "wrapMode": "clamp", "filterMode": "bilinear" }),
        "cc.SpriteAtlas" if extension_of(path.as_ref()) == "pac" => json!({
            "maxWidth": 1024, "maxHeight": 1024, "padding": 2, "allowRotation": true, "forceSquared": false,
            "powerOfTwo": true, "heuristices": "BestAreaFit", "format": "png", "quality": 80,
            "contourBleed": false, "paddingBleed": false, "filterUnused": false,
        }),
        "cc.AudioClip" => json!({ "downloadMode": 0 }),
        "cc.SceneAsset" => json!({ "asyncLoadAssets": false, "autoReleaseAssets": false }),
        "cc.Prefab" => json!({ "optimizationPolicy": "AUTO", "asyncLoadAssets": false }),
        "script" => json!({
            "isPlugin": false, "loadPluginInWeb": true, "loadPluginInNative": true, "loadPluginInEditor": false,
        }),
        _ => Value::Null,
    }
}

/// The sprite frame of a single image, trimmed as its subMeta `frame` asks.
fn trimmed_shape(image: &ImageMetrics, frame: Lenient<'_>) -> FrameShape {
    let saved = shape_in_sub_meta(frame);
    let size = image.size();
    let has_same_size = saved.source_size == size;
    let was_whole = saved.rect == Rect::at([0.0; 2], saved.source_size);
    let whole = Rect::at([0.0; 2], size);
    let trim = if frame.get("width").is_present() && !frame.get("trimType").is_present() {
        // The editor always writes a trim type, so this rectangle was written by the user.
        Trim::Custom
    } else {
        frame.get("trimType").choice(&[("auto", Trim::Auto), ("custom", Trim::Custom), ("none", Trim::None)])
    };
    let rect = match trim {
        Trim::Custom if has_same_size => return saved,
        Trim::Custom if !was_whole => saved.rect.intersection(whole),
        Trim::Auto if has_same_size && image.is_trimmed_to(saved.rect) => Some(saved.rect),
        Trim::Auto => image.trimmed(),
        Trim::Custom | Trim::None => None,
    };
    let rect = rect.unwrap_or(whole);
    let offset = vec2(rect.center().x - size.x / 2.0, size.y / 2.0 - rect.center().y);
    FrameShape { offset, source_size: size, ..FrameShape::new(rect) }
}

/// Merges the keys of `changes` into `object`, recursively. A number that is equal as an `f32` keeps its spelling.
fn merge_into(object: &mut Value, changes: Value) {
    let (Value::Object(fields), Value::Object(changes)) = (object, changes) else { return };
    let as_f32 = |value: &Value| value.as_f64().map(|number| number as f32);
    for (key, new) in changes {
        match fields.get_mut(&key) {
            Some(old) if old.is_object() && new.is_object() => merge_into(old, new),
            Some(old) if old.is_number() && as_f32(old) == as_f32(&new) => {}
            _ => _ = fields.insert(key, new),
        }
    }
}
