//! From an asset's files to what it is. The slow half needs no device, so it can run on another thread.

use std::cell::OnceCell;
use std::rc::Rc;

use super::{Content, Loader};
use crate::audio::Sound;
use crate::base::{Error, ErrorKind, Handle, Rect, Result, vec2};
use crate::creator::document::{Document, uuid_in};
use crate::creator::project::frame_shape;
use crate::creator::resolver::Resolver;
use crate::creator::{Asset, AssetDatabase, AssetInfo, AssetType, Clip, Uuid};
use crate::io::{Json, Location};
use crate::spine::SkeletonData;
use crate::sprite::{Font, ParticleSettings, ParticleTexture, SpriteFrame};
use crate::text::{BitmapFont, Glyph};
use crate::video::{Alpha, Decoding, Texture, TextureFile};

const NEAREST: &str = "9728";

pub(super) struct Prepared {
    document: Document,
    decoded: Decoded,
}

enum Decoded {
    Nothing,
    /// And whether the file was taken as premultiplied.
    Picture(TextureFile, bool),
    Sound(Sound),
    Particles(Box<ParticleSettings>),
    Bytes(Vec<u8>),
}

impl Prepared {
    pub(super) fn read(database: &AssetDatabase, uuid: Uuid, decoding: Decoding) -> Result<Self> {
        let (info, limits) = (database.require(uuid)?, &decoding.limits);
        let document = info.document()?;
        let decoded = match info.asset_type() {
            AssetType::Texture => {
                // As a skeleton takes its pages unless it is told otherwise.
                let is_page = info.users.iter().any(|&user| database.row(user).is(AssetType::SkeletonData));
                let premultiplied = is_page && sampling(&document, 5) != Some("1");
                Decoded::Picture(alpha_of(premultiplied).read(native(info)?, decoding)?, premultiplied)
            }
            AssetType::AudioClip => {
                let is_streamed = document.asset().get("loadMode").flag().unwrap_or_default();
                Decoded::Sound(Sound::read(native(info)?, limits, is_streamed)?)
            }
            AssetType::Particles => {
                Decoded::Particles(ParticleSettings::parse(&native(info)?.read(limits)?, decoding)?.into())
            }
            AssetType::Other if info.native.is_some() => Decoded::Bytes(native(info)?.read(limits)?.bytes().to_vec()),
            _ => Decoded::Nothing,
        };
        Ok(Self { document, decoded })
    }

    pub(super) fn defers_textures(&self) -> bool {
        self.document.asset().get("asyncLoadAssets").flag().unwrap_or_default()
    }

    /// Its dependencies have been loaded, as far as they can be.
    pub(super) fn into_content(self, loader: &Rc<Loader>, info: &AssetInfo) -> Result<Content> {
        let (Self { document, decoded }, scene) = (self, loader.scene()?);
        let (json, driver) = (document.asset(), &scene.services.driver);
        let linked = |json: Json<'_>| loader.get(uuid_in(json)?);
        Ok(match (info.asset_type(), decoded) {
            (_, Decoded::Picture(file, premultiplied)) => {
                let variants = [OnceCell::new(), OnceCell::new()];
                _ = variants[usize::from(premultiplied)].set(driver.upload(&info.label(), &file.image, true)?);
                Content::Texture { variants, premultiplies: sampling(&document, 5) == Some("1") }
            }
            (_, Decoded::Sound(sound)) => Content::Sound(Handle::new(sound)),
            (_, Decoded::Bytes(bytes)) => Content::Bytes(bytes),
            (_, Decoded::Particles(mut settings)) => {
                let frame = match (linked(json.any_of(&["spriteFrame", "texture"])), settings.texture.take()) {
                    (Some(picture), _) => Some(picture.frame_or_whole()?),
                    (None, Some(ParticleTexture::Embedded(file))) => Some(SpriteFrame::whole(&driver.upload(
                        &info.label(),
                        &file.into_premultiplied().image,
                        true,
                    )?)),
                    _ => None,
                };
                Content::Particles(settings, frame)
            }
            (AssetType::SpriteFrame, _) => {
                let straight = SpriteFrame::awaiting(&info.name, frame_shape(&document)?);
                linked(json.get("content").get("texture"))
                    .map(|it| it.texture())
                    .transpose()?
                    .inspect(|it| straight.provide(it));
                let is_in_sheet = uuid_in(json.get("content").get("atlas")).is_some();
                // From the database, since the texture may have been deferred.
                let texture = info.dependencies.first().and_then(|&uuid| loader.database.get(uuid)?.document().ok());
                let is_pixel_art = texture.is_some_and(|texture| sampling(&texture, 2) == Some(NEAREST));
                Content::Frame { straight, premultiplied: OnceCell::new(), is_in_sheet, is_pixel_art }
            }
            (AssetType::SpriteAtlas, _) => {
                let frames = json.get("_spriteFrames").entries()?;
                Content::Atlas(frames.filter_map(|(name, frame)| Some((name.to_owned(), linked(frame)?))).collect())
            }
            (AssetType::BitmapFont, _) => {
                let page = linked(json.any_of(&["spriteFrame", "texture"]))
                    .ok_or_else(|| json.error("its picture is missing"))?;
                let metrics = font_metrics(json)?;
                Content::Font(Font::bitmap(metrics.clone(), vec![page.frame_or_whole()?; metrics.pages.len().max(1)]))
            }
            (AssetType::TrueTypeFont, _) => Content::Font(scene.outline_font(native(info)?)?),
            (AssetType::SkeletonData, _) => Content::Skeleton(Default::default()),
            (AssetType::AnimationClip, _) => {
                let load = |uuid| loader.get(uuid);
                Content::Clip(Rc::new(Clip::read(
                    &document,
                    &mut Resolver::new(&document, &load, loader.decoding.limits),
                )?))
            }
            (AssetType::Scene | AssetType::Prefab, _) => Content::Tree(document),
            (AssetType::Json, _) => Content::Text(json.get("json").value().to_string()),
            (AssetType::Text, _) => Content::Text(json.get("text").optional_text()?.unwrap_or_default().to_owned()),
            _ => Content::Bytes(Vec::new()),
        })
    }
}

impl Asset {
    /// Early versions refer to a texture where later ones refer to a frame.
    pub(in crate::creator) fn frame_or_whole(&self) -> Result<Handle<SpriteFrame>> {
        if self.info().is(AssetType::Texture) {
            self.texture().map(|texture| SpriteFrame::whole(&texture))
        } else {
            self.frame()
        }
    }
}

impl Loader {
    pub(super) fn read_texture(&self, info: &AssetInfo, premultiplied: bool) -> Result<Handle<Texture>> {
        let file = alpha_of(premultiplied).read(native(info)?, self.decoding)?;
        self.scene()?.services.driver.upload(&info.label(), &file.image, true)
    }

    pub(super) fn read_skeleton(&self, info: &AssetInfo, premultiplied: bool) -> Result<Handle<SkeletonData>> {
        let (document, limits) = (info.document()?, self.decoding.limits);
        let json = document.asset();
        let read = || {
            let atlas = match uuid_in(json.get("atlasUrl")) {
                Some(atlas) => native(self.database.require(atlas)?)?.read(&limits)?.text().into_owned(),
                None => json.get("_atlasText").text()?.to_owned(),
            };
            let (textures, names) = (json.get("textures").list(Ok)?, json.get("textureNames").list(Json::text)?);
            let texture_of = |index: usize, page: &str| {
                let link = textures.get(names.iter().position(|name| name.eq_ignore_ascii_case(page)).unwrap_or(index));
                let texture = link.and_then(|&link| self.get(uuid_in(link)?));
                texture
                    .ok_or_else(|| Error::new(ErrorKind::NotFound, format!("its page {page:?} is missing")))?
                    .texture_as(premultiplied)
            };
            let data = match json.get("_skeletonJson").present() {
                Some(skeleton) => SkeletonData::from_json(skeleton.value(), &atlas, &info.file, limits),
                None => SkeletonData::from_binary(native(info)?.read(&limits)?.bytes(), &atlas, &info.file, limits),
            };
            data?.with_textures(texture_of)
        };
        read().map(Handle::new).map_err(|error| error.in_file(&info.file))
    }
}

fn native(info: &AssetInfo) -> Result<&Location> {
    let missing =
        || Error::new(ErrorKind::NotFound, format!("the file of the {} {} is missing", info.class, info.uuid));
    info.native.as_ref().ok_or_else(|| missing().in_file(&info.file))
}

fn alpha_of(is_premultiplied: bool) -> Alpha {
    if is_premultiplied { Alpha::IsPremultiplied } else { Alpha::Premultiply }
}

/// A field of a texture's `content`.
fn sampling(document: &Document, index: usize) -> Option<&str> {
    document.asset().get("content").value().as_str()?.split(',').nth(index)
}

fn font_metrics(json: Json<'_>) -> Result<BitmapFont> {
    let config = json.get("_fntConfig");
    let mut font = match config.present() {
        Some(_) => BitmapFont {
            line_height: config.get("commonHeight").float()?,
            size: config.get("fontSize").float()?,
            ..BitmapFont::default()
        },
        None => BitmapFont::from_text(json.get("fntDataStr").text()?)?,
    };
    font.size = Some(json.get("fontSize").float()?).filter(|&size| size > 0.0).unwrap_or(font.size);
    for (code, glyph) in config.get("fontDefDictionary").entries()? {
        let [x, y, width, height] = ["x", "y", "width", "height"].map(|key| glyph.get("rect").get(key).float());
        let (rect, offset) =
            (Rect::new(x?, y?, width?, height?), vec2(glyph.get("xOffset").float()?, glyph.get("yOffset").float()?));
        let glyph = Glyph { rect, offset, advance: glyph.get("xAdvance").float()?, page: 0 };
        font.glyphs.extend(code.parse::<u32>().ok().map(|code| (code, glyph)));
    }
    for (pair, amount) in config.get("kerningDict").entries()? {
        let pair = pair.parse::<i64>().map(|pair| (pair as u32 >> 16, pair as u32 & 0xFFFF));
        font.kerning.extend(pair.ok().zip(Some(amount.float()?)));
    }
    Ok(font)
}
