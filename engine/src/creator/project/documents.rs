//! From a file and its meta to the documents that a library holds.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::metas::number;
use super::{Project, SourceFile, read_json};
use crate::base::{Error, ErrorKind, Rect, Result, vec2};
use crate::creator::database::{file_name, without_extension};
use crate::creator::document::{Document, PICTURE_EXTENSIONS, uuid_in};
use crate::creator::{AssetInfo, Uuid};
use crate::io::{Json, Plist, extension_of};
use crate::sprite::FrameShape;
use crate::text::{BitmapFont, Glyph};

/// What the metas of a `.fnt` and of a `.labelatlas` call their picture.
const FONT_PICTURE: [&str; 2] = ["textureUuid", "rawTextureUuid"];
/// Of a label atlas, so that a few numbers in a meta cannot ask for any amount of memory.
const MOST_CELLS: u32 = 4096;

/// A plist may yet turn out to be an atlas, and JSON a skeleton.
pub(in crate::creator) fn class_by_extension(path: &str) -> &'static str {
    match &*extension_of(path.as_ref()) {
        extension if PICTURE_EXTENSIONS.contains(&extension) => "cc.Texture2D",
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

impl Project {
    /// The file's own asset, and then its frames. None for a folder.
    pub(in crate::creator) fn assets_in(&self, path: &str) -> Vec<AssetInfo> {
        let (file, disk_path) = (&self.files[path], self.disk_path(path));
        let Some(uuid) = file.uuid().filter(|_| !file.is_folder()) else { return Vec::new() };
        let has = |key| file.json().get(key).present().is_some();
        let class = match class_by_extension(path) {
            "cc.ParticleAsset" if has("rawTextureUuid") => "cc.SpriteAtlas",
            "cc.JsonAsset" | "cc.Asset" if has("textures") => "sp.SkeletonData",
            class => class,
        };
        let frames = frames_of(class, file).map_err(|error| error.in_file(format!("{}.meta", disk_path.display())));
        let document = match (&file.fault, &frames) {
            (Some(fault), _) | (_, Err(fault)) => Err(fault.clone()),
            (None, Ok(frames)) => self.document(path, class, frames),
        };
        let document = document.map(Document);
        let native = document.as_ref().ok().and_then(Document::native_suffix).and(file.location().ok().cloned());
        let mut asset = AssetInfo { native, ..AssetInfo::new(uuid, class, disk_path.clone(), document.map(|it| it.0)) };
        asset.place_at(path);
        let frames = frames.into_iter().flatten().map(|(uuid, document)| {
            let mut frame = AssetInfo::new(uuid, "", disk_path.clone(), Ok(document));
            frame.place_in(&asset);
            frame
        });
        std::iter::once(asset.clone()).chain(frames).collect()
    }

    fn document(&self, path: &str, class: &str, frames: &[(Uuid, Value)]) -> Result<Value> {
        let (file, extension) = (&self.files[path], extension_of(path.as_ref()));
        let (meta, content) = (file.json(), || file.location()?.read(&self.limits));
        let mut document = match class {
            "cc.Texture2D" => return Ok(json!({ "__type__": class, "content": texture_content(&extension, meta)? })),
            "cc.SceneAsset" | "cc.Prefab" | "cc.AnimationClip" => return self.copied(path, class),
            "cc.SpriteAtlas" if extension == "plist" => {
                let named = frames.iter().map(|(uuid, frame)| {
                    (frame["content"]["name"].as_str().unwrap_or_default(), json!({ "__uuid__": uuid }))
                });
                json!({ "_name": file_name(path), "_spriteFrames": Value::from_iter(named) })
            }
            "cc.ParticleAsset" => {
                let plist = Plist::parse(&content()?, &self.limits)?;
                let texture = self.beside(path, plist.get("textureFileName").text()).and_then(SourceFile::uuid);
                json!({ "_native": ".plist", "texture": texture.map(|uuid| json!({ "__uuid__": uuid })) })
            }
            "cc.BitmapFont" => self.font_document(&BitmapFont::parse(&content()?, &self.limits)?, meta)?,
            "cc.LabelAtlas" => self.font_document(&self.grid_font(meta)?, meta)?,
            "sp.SkeletonData" => self.skeleton_document(path, extension == "json")?,
            "cc.TTFFont" => json!({ "_native": file_name(path).replace(':', "-") }),
            "cc.AudioClip" => {
                json!({ "_native": format!(".{extension}"), "loadMode": meta.get("downloadMode").count()? })
            }
            "cc.JsonAsset" => json!({ "json": read_json(file.location()?, &self.limits)? }),
            "cc.TextAsset" => json!({ "text": content()?.text() }),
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

    /// With its file's name and its meta's options.
    fn copied(&self, path: &str, class: &str) -> Result<Value> {
        let file = &self.files[path];
        let mut document = read_json(file.location()?, &self.limits)?;
        let asset = if document.is_array() { document.get_mut(0) } else { Some(&mut document) };
        let asset =
            asset.and_then(Value::as_object_mut).filter(|asset| asset.get("__type__").is_some_and(|own| own == class));
        let asset =
            asset.ok_or_else(|| Error::new(ErrorKind::Malformed, format!("this does not start with a {class}")))?;
        asset.insert("_name".into(), without_extension(file_name(path)).into());
        let options = ["asyncLoadAssets", "autoReleaseAssets"].into_iter();
        asset.extend(options.filter_map(|key| Some((key.to_owned(), file.meta.get(key)?.clone()))));
        Ok(document)
    }

    /// The subMeta of a font's picture.
    fn page_of(&self, font: Json<'_>) -> Option<Json<'_>> {
        let picture = self.with_uuid(font.any_of(&FONT_PICTURE))?.1;
        picture.json().get("subMetas").entries().ok()?.next().map(|entry| entry.1)
    }

    /// A label atlas cuts its picture into equal cells, row by row, for the characters from `startChar` on.
    fn grid_font(&self, meta: Json<'_>) -> Result<BitmapFont> {
        let cell = vec2(meta.get("itemWidth").float_or(2.0)?, meta.get("itemHeight").float_or(2.0)?);
        let first = meta.get("startChar").optional_text()?.and_then(|text| text.chars().next());
        let mut font = BitmapFont { size: cell.y, line_height: cell.y, ..BitmapFont::default() };
        if let Some((first, page)) = first.zip(self.page_of(meta)).filter(|_| cell.x >= 1.0 && cell.y >= 1.0) {
            let count = |key, side: f32| page.get(key).float().map(|length| (length / side) as u32);
            let (columns, rows) = (count("rawWidth", cell.x)?, count("rawHeight", cell.y)?);
            font.glyphs.extend((0..columns.saturating_mul(rows).min(MOST_CELLS)).map(|index| {
                let rect = Rect::at([(index % columns) as f32 * cell.x, (index / columns) as f32 * cell.y], cell);
                (u32::from(first) + index, Glyph { rect, offset: vec2(0.0, 0.0), advance: cell.x, page: 0 })
            }));
        }
        Ok(font)
    }

    fn font_document(&self, font: &BitmapFont, meta: Json<'_>) -> Result<Value> {
        let frame = self.page_of(meta).and_then(|frame| uuid_in(frame.get("uuid")));
        let glyphs = font.glyphs.iter().filter(|(_, glyph)| glyph.page == 0).map(|(code, glyph)| {
            let [x, y, width, height] = <[f32; 4]>::from(glyph.rect).map(number);
            let [left, top, advance] = [glyph.offset.x, glyph.offset.y, glyph.advance].map(number);
            let rect = json!({ "x": x, "y": y, "width": width, "height": height });
            (code, json!({ "rect": rect, "xOffset": left, "yOffset": top, "xAdvance": advance }))
        });
        let pairs =
            font.kerning.iter().map(|(&(first, second), &amount)| (first << 16 | second & 0xFFFF, number(amount)));
        Ok(json!({
            "spriteFrame": frame.or(uuid_in(meta.any_of(&FONT_PICTURE))).map(|uuid| json!({ "__uuid__": uuid })),
            "fontSize": number(meta.get("fontSize").float_or(font.size)?),
            "_fntConfig": {
                "commonHeight": number(font.line_height),
                "fontSize": number(font.size),
                "atlasName": font.pages.first(),
                "fontDefDictionary": glyphs.collect::<BTreeMap<_, _>>(),
                "kerningDict": pairs.collect::<BTreeMap<_, _>>(),
            },
        }))
    }

    fn skeleton_document(&self, path: &str, is_json: bool) -> Result<Value> {
        let (file, meta) = (&self.files[path], self.files[path].json());
        let atlas = self.with_uuid(meta.get("atlas")).map(|found| found.1).or_else(|| self.atlas_beside(path));
        let atlas = atlas.ok_or_else(|| Error::new(ErrorKind::NotFound, "its .atlas file is missing"))?;
        let textures = meta.get("textures");
        Ok(json!({
            "_native": if is_json { "raw-skeleton.json" } else { ".bin" },
            "_skeletonJson": is_json.then(|| read_json(file.location()?, &self.limits)).transpose()?,
            "_atlasText": atlas.location()?.read(&self.limits)?.text(),
            "textures": textures.list(|uuid| Ok(json!({ "__uuid__": uuid.text()? })))?,
            "textureNames": textures.list(|uuid| Ok(self.with_uuid(uuid).map_or("", |found| file_name(found.0))))?,
        }))
    }
}

fn frames_of(class: &str, file: &SourceFile) -> Result<Vec<(Uuid, Value)>> {
    let is_atlas = class == "cc.SpriteAtlas";
    if !is_atlas && (class != "cc.Texture2D" || file.json().get("type").optional_text()? == Some("raw")) {
        return Ok(Vec::new());
    }
    let frames = file.json().get("subMetas").entries()?.map(|(key, frame)| {
        let uuid = |json: Json<'_>| uuid_in(json).ok_or_else(|| json.error("this should be a uuid"));
        let pair = |x, y| Ok::<_, Error>(vec2(frame.get(x).float()?, frame.get(y).float()?));
        let [left, bottom, right, top] =
            ["borderLeft", "borderBottom", "borderRight", "borderTop"].map(|key| frame.get(key).float());
        let shape = FrameShape {
            rotated: frame.get("rotated").flag()?,
            offset: pair("offsetX", "offsetY")?,
            source_size: pair("rawWidth", "rawHeight")?,
            borders: [left?, bottom?, right?, top?],
            ..FrameShape::new(Rect::at(pair("trimX", "trimY")?, pair("width", "height")?))
        };
        let texture = if is_atlas { frame.get("rawTextureUuid") } else { file.json().get("uuid") };
        let mut document = frame_document(if is_atlas { without_extension(key) } else { key }, uuid(texture)?, &shape);
        document["content"]["atlas"] =
            file.uuid().filter(|_| is_atlas).map(|it| it.to_string()).unwrap_or_default().into();
        Ok((uuid(frame.get("uuid"))?, document))
    });
    frames.collect()
}

/// The picture's format, and how it is read unless that is as usual.
fn texture_content(extension: &str, meta: Json<'_>) -> Result<String> {
    let format = PICTURE_EXTENSIONS.iter().position(|known| *known == extension).unwrap_or_default();
    let filter = meta.get("filterMode").choice(&[("bilinear", 9729), ("trilinear", 9729), ("point", 9728)])?;
    let wrap = meta.get("wrapMode").choice(&[("clamp", 33071), ("repeat", 10497)])?;
    Ok(match (filter, wrap, meta.get("premultiplyAlpha").flag()?) {
        (9729, 33071, false) => format.to_string(),
        (.., premultiplies) => format!("{format},{filter},{filter},{wrap},{wrap},{}", u8::from(premultiplies)),
    })
}

pub(in crate::creator) fn frame_document(name: &str, texture: Uuid, shape: &FrameShape) -> Value {
    let [offset, size] = [shape.offset, shape.source_size].map(|pair| [pair.x, pair.y].map(number));
    let rect = <[f32; 4]>::from(shape.rect).map(number);
    let mut content =
        json!({ "name": name, "texture": texture, "atlas": "", "rect": rect, "offset": offset, "originalSize": size });
    if shape.rotated {
        content["rotated"] = 1.into();
    }
    if shape.borders != [0.0; 4] {
        content["capInsets"] = json!([0, 3, 2, 1].map(|side| number(shape.borders[side])));
    }
    json!({ "__type__": "cc.SpriteFrame", "content": content })
}

pub(in crate::creator) fn frame_shape(document: &Document) -> Result<FrameShape> {
    let content = document.asset().get("content");
    let numbers = |key| {
        let numbers = content.get(key).list(Json::float)?;
        Ok::<[f32; 4], Error>(std::array::from_fn(|index| numbers.get(index).copied().unwrap_or_default()))
    };
    let ([x, y, width, height], [left, top, right, bottom]) = (numbers("rect")?, numbers("capInsets")?);
    let [offset, size] = [numbers("offset")?, numbers("originalSize")?].map(|pair| vec2(pair[0], pair[1]));
    Ok(FrameShape {
        rotated: content.get("rotated").flag()?,
        offset,
        source_size: if size.x > 0.0 { size } else { vec2(width, height) },
        borders: [left, bottom, right, top],
        ..FrameShape::new(Rect::new(x, y, width, height))
    })
}
