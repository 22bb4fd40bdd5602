//! Making the documents that a library holds, from a source file and its meta.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::frames::{frame_document, json_number, shape_in_sub_meta};
use super::{Project, SourceFile};
use crate::base::{Error, ErrorKind, Rect, Result, vec2};
use crate::creator::database::{file_name, without_extension};
use crate::creator::document::{Document, GL_CLAMP_TO_EDGE, GL_LINEAR, GL_NEAREST, GL_REPEAT, IMAGE_EXTENSIONS};
use crate::creator::lenient::Lenient;
use crate::creator::{AssetInfo, Uuid};
use crate::io::{Plist, extension_of, parse_json};
use crate::sprite::FrameShape;
use crate::text::{BitmapFont, Glyph};

/// The keys under which the metas of a `.fnt` and of a `.labelatlas` refer to their texture.
const FONT_TEXTURE_KEYS: [&str; 2] = ["textureUuid", "rawTextureUuid"];
/// The most glyphs of a label atlas, so that a few numbers in a meta cannot ask for unlimited memory.
const MAX_LABEL_ATLAS_CELLS: u32 = 4096;

/// The class that a file's extension suggests. Its content may yet show a plist to be an atlas, or JSON to be a
/// skeleton.
pub(in crate::creator) fn class_by_extension(path: &str) -> &'static str {
    match &*extension_of(path.as_ref()) {
        extension if IMAGE_EXTENSIONS.contains(&extension) => "cc.Texture2D",
        "plist" => "cc.ParticleAsset",
        "pac" => "cc.SpriteAtlas",
        "fnt" => "cc.BitmapFont",
        "labelatlas" => "cc.LabelAtlas",
        "ttf" => "cc.TTFFont",
        "mp3" | "wav" | "ogg" => "cc.AudioClip",
        "fire" => "cc.SceneAsset",
        "prefab" => "cc.Prefab",
        "anim" => "cc.AnimationClip",
        "js" | "ts" | "coffee" => "script",
        "json" => "cc.JsonAsset",
        "txt" | "md" => "cc.TextAsset",
        "mtl" => "cc.Material",
        "effect" => "cc.EffectAsset",
        _ => "cc.Asset",
    }
}

/// A sprite frame that is a sub-asset of an image or a plist.
struct SubAsset {
    uuid: Uuid,
    document: Value,
}

impl Project {
    /// The asset of the file at `path`, followed by its sub-assets. Empty for a folder.
    pub(in crate::creator) fn assets_in(&self, path: &str) -> Vec<AssetInfo> {
        let file = &self.files[path];
        if file.is_folder() {
            return Vec::new();
        }
        let Some(uuid) = file.uuid() else { return Vec::new() };
        let disk_path = self.disk_path(path);
        let frames = frames_of(path, file);
        let document = match &file.refresh_error {
            Some(error) => Err(error.clone()),
            None => self.document(path, file.class, &frames).map(Document),
        };
        let has_native = document.as_ref().is_ok_and(|document| document.native_suffix().is_some());
        let native = if has_native { file.location().ok().cloned() } else { None };
        let document = document.map(|document| document.0);
        let mut asset = AssetInfo { native, ..AssetInfo::new(uuid, file.class, disk_path.clone(), document) };
        asset.set_path(path);
        let frames = frames.into_iter().map(|SubAsset { uuid, document }| {
            let mut frame = AssetInfo::new(uuid, "", disk_path.clone(), Ok(document));
            frame.set_parent_asset(&asset);
            frame
        });
        std::iter::once(asset.clone()).chain(frames).collect()
    }

    fn document(&self, path: &str, class: &str, frames: &[SubAsset]) -> Result<Value> {
        let file = &self.files[path];
        let extension = extension_of(path.as_ref());
        let meta = file.lenient_meta();
        let content = || file.location()?.read(&self.limits);
        let mut document = match class {
            "cc.Texture2D" => return Ok(json!({ "__type__": class, "content": texture_content(&extension, meta) })),
            "cc.SceneAsset" | "cc.Prefab" | "cc.AnimationClip" => return self.serialized_document(path, class),
            "cc.SpriteAtlas" if extension == "plist" => {
                let named = frames.iter().map(|SubAsset { uuid, document }| {
                    (document["content"]["name"].as_str().unwrap_or_default(), json!({ "__uuid__": uuid }))
                });
                json!({ "_name": file_name(path), "_spriteFrames": Value::from_iter(named) })
            }
            "cc.ParticleAsset" => {
                let plist = Plist::parse(&content()?, &self.limits)?;
                let texture = self
                    .resolve_relative(path, plist.get("textureFileName").text())
                    .and_then(|found| found.file.uuid());
                json!({ "_native": ".plist", "texture": texture.map(|uuid| json!({ "__uuid__": uuid })) })
            }
            "cc.BitmapFont" => self.font_document(&BitmapFont::parse(&content()?, &self.limits)?, file),
            "cc.LabelAtlas" => self.font_document(&self.label_atlas_font(meta), file),
            "sp.SkeletonData" => self.skeleton_document(path, extension == "json")?,
            "cc.TTFFont" => json!({ "_native": file_name(path).replace(':', "-") }),
            "cc.AudioClip" => {
                json!({ "_native": format!(".{extension}"), "loadMode": meta.get("downloadMode").integer_or(0, 0..=1) })
            }
            "cc.JsonAsset" => json!({ "json": self.json_of(file)? }),
            "cc.TextAsset" => {
                let content = content()?;
                json!({ "text": file.checked_text(&content, content.text()) })
            }
            "cc.Asset" => json!({ "_native": format!(".{}", if extension.is_empty() { "bin" } else { &extension }) }),
            _ => json!({}),
        };
        let mut whole = Map::from_iter([
            ("__type__".into(), class.into()),
            ("_name".into(), without_extension(file_name(path)).into()),
        ]);
        whole.extend(document.as_object_mut().map(std::mem::take).unwrap_or_default());
        Ok(whole.into())
    }

    fn json_of(&self, file: &SourceFile) -> Result<Value> {
        let content = file.location()?.read(&self.limits)?;
        parse_json(&file.checked_text(&content, content.unicode_text())).map_err(|error| error.in_file(content.path()))
    }

    /// The document of a file that is serialized already, such as a scene, with the file's name and its meta's options
    /// added.
    fn serialized_document(&self, path: &str, class: &str) -> Result<Value> {
        let file = &self.files[path];
        let mut document = self.json_of(file)?;
        let asset = if document.is_array() { document.get_mut(0) } else { Some(&mut document) };
        let asset = asset
            .and_then(Value::as_object_mut)
            .filter(|asset| asset.get("__type__").is_some_and(|found| found == class));
        let asset =
            asset.ok_or_else(|| Error::new(ErrorKind::Malformed, format!("this does not start with a {class}")))?;
        asset.insert("_name".into(), without_extension(file_name(path)).into());
        for key in ["asyncLoadAssets", "autoReleaseAssets"] {
            let option = file.lenient_meta().get(key);
            if option.is_present() {
                asset.insert(key.to_owned(), option.flag().into());
            }
        }
        Ok(document)
    }

    /// The image file of the font that has this meta.
    fn page_of(&self, font: Lenient<'_>) -> Option<&SourceFile> {
        self.file_with_uuid(font.any_of(&FONT_TEXTURE_KEYS).uuid()?).map(|found| found.file)
    }

    /// A label atlas cuts its image into equal cells, row by row, for the characters from `startChar` on.
    fn label_atlas_font(&self, meta: Lenient<'_>) -> BitmapFont {
        let cell = vec2(meta.get("itemWidth").number_or(2.0), meta.get("itemHeight").number_or(2.0));
        let first = meta.get("startChar").text().and_then(|text| text.chars().next());
        let page = self.page_of(meta).and_then(|page| page.metrics);
        let mut font = BitmapFont { size: cell.y, line_height: cell.y, ..BitmapFont::default() };
        if cell.x >= 1.0
            && cell.y >= 1.0
            && let (Some(first), Some(page)) = (first, page)
        {
            let [columns, rows] = [0, 1].map(|axis| (page.size()[axis] / cell[axis]) as u32);
            font.glyphs.extend((0..columns.saturating_mul(rows).min(MAX_LABEL_ATLAS_CELLS)).map(|index| {
                let rect = Rect::at([(index % columns) as f32 * cell.x, (index / columns) as f32 * cell.y], cell);
                (u32::from(first) + index, Glyph { rect, offset: vec2(0.0, 0.0), advance: cell.x, page: 0 })
            }));
        }
        font
    }

    fn font_document(&self, font: &BitmapFont, file: &SourceFile) -> Value {
        let meta = file.lenient_meta();
        // An image of the type `raw` has no sprite frame, so the font refers to its texture.
        let page = self.page_of(meta).filter(|page| !page.frames.is_empty());
        let frame = page.and_then(|page| page.first_sub_meta()?.get("uuid").uuid());
        if font.glyphs.values().any(|glyph| glyph.page > 0) {
            file.warnings.warn("a font has one picture in Creator, so the glyphs of its other pages are left out");
        }
        let glyphs = font.glyphs.iter().filter(|(_, glyph)| glyph.page == 0).map(|(code, glyph)| {
            let [x, y, width, height] = <[f32; 4]>::from(glyph.rect).map(json_number);
            let [left, top, advance] = [glyph.offset.x, glyph.offset.y, glyph.advance].map(json_number);
            let rect = json!({ "x": x, "y": y, "width": width, "height": height });
            (code, json!({ "rect": rect, "xOffset": left, "yOffset": top, "xAdvance": advance }))
        });
        let pairs =
            font.kerning.iter().map(|(&(first, second), &amount)| (first << 16 | second & 0xFFFF, json_number(amount)));
        json!({
            "spriteFrame": frame.or(meta.any_of(&FONT_TEXTURE_KEYS).uuid()).map(|uuid| json!({ "__uuid__": uuid })),
            "fontSize": json_number(meta.get("fontSize").number_or(font.size)),
            "_fntConfig": {
                "commonHeight": json_number(font.line_height),
                "fontSize": json_number(font.size),
                "atlasName": font.pages.first(),
                "fontDefDictionary": glyphs.collect::<BTreeMap<_, _>>(),
                "kerningDict": pairs.collect::<BTreeMap<_, _>>(),
                "channels": font.channels,
            },
        })
    }

    fn skeleton_document(&self, path: &str, is_json: bool) -> Result<Value> {
        let file = &self.files[path];
        let meta = file.lenient_meta();
        let atlas = self.atlas_of(path).ok_or_else(|| Error::new(ErrorKind::NotFound, "it has no .atlas file"))?;
        let atlas = atlas.file.location()?.read(&self.limits)?;
        let skeleton_json = if is_json { Some(self.json_of(file)?) } else { None };
        let textures = meta.get("textures").items().filter_map(Lenient::uuid);
        let mut document = json!({
            "_native": if is_json { "raw-skeleton.json" } else { ".bin" },
                "_skeletonJson": skeleton_json,
            "_atlasText": atlas.text(),
            "textures": textures.map(|uuid| json!({ "__uuid__": uuid })).collect::<Value>(),
                // These are the atlas's names for its pages, even if the images have been renamed.
            "textureNames": crate::spine::page_names(&atlas)?,
        });
        let scale = meta.get("scale").number_or(1.0);
        if scale != 1.0 {
            document["scale"] = json_number(scale);
        }
        Ok(document)
    }
}

/// The sprite frames that an image or a plist contains, in the order of its meta.
fn frames_of(path: &str, file: &SourceFile) -> Vec<SubAsset> {
    if file.frames.is_empty() {
        return Vec::new();
    }
    let atlas = if file.class == "cc.SpriteAtlas" { file.uuid() } else { None };
    let frames = file.lenient_meta().get("subMetas").entries().filter_map(|(key, frame)| {
        let source_frame = file.frames.get(key)?;
        let shape = FrameShape { mesh: source_frame.mesh.clone(), ..shape_in_sub_meta(frame) };
        let name = match atlas {
            Some(_) => without_extension(&source_frame.name),
            // An image that was renamed together with its meta still has its old name as the key.
            None if file.frames.len() == 1 => without_extension(file_name(path)),
            None => key,
        };
        let mut document = frame_document(name, frame.get("rawTextureUuid").uuid()?, &shape);
        if let Some(atlas) = atlas {
            document["content"]["atlas"] = json!(atlas);
        }
        Some(SubAsset { uuid: frame.get("uuid").uuid()?, document })
    });
    frames.collect()
}

/// A texture's `content`, which `TextureSettings` describes. With the default settings it is just the format.
fn texture_content(extension: &str, meta: Lenient<'_>) -> String {
    let format = IMAGE_EXTENSIONS.iter().position(|known| *known == extension).unwrap_or_default();
    let filter =
        meta.get("filterMode").choice(&[("bilinear", GL_LINEAR), ("trilinear", GL_LINEAR), ("point", GL_NEAREST)]);
    let wrap = meta.get("wrapMode").choice(&[("clamp", GL_CLAMP_TO_EDGE), ("repeat", GL_REPEAT)]);
    match (filter, wrap, meta.get("premultiplyAlpha").flag()) {
        (GL_LINEAR, GL_CLAMP_TO_EDGE, false) => format.to_string(),
        (.., premultiply) => format!("{format},{filter},{filter},{wrap},{wrap},{}", u8::from(premultiply)),
    }
}
