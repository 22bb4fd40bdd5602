//! Turning an asset's files into its content, in two halves. Reading and decoding need no device, so they can run on
//! another thread. Making textures and resolving dependencies run on the device's thread.

use std::rc::Rc;

use super::asset::VariantCache;
use super::fonts::font_metrics;
use super::{Content, Loader, TextureVariant};
use crate::audio::Sound;
use crate::base::{Error, ErrorKind, Handle, Result};
use crate::creator::document::{Document, TextureSettings};
use crate::creator::lenient::Lenient;
use crate::creator::project::frame_shape;
use crate::creator::resolver::Resolver;
use crate::creator::warnings::Warnings;
use crate::creator::{Asset, AssetDatabase, AssetInfo, AssetType, Clip, Uuid};
use crate::io::Location;
use crate::spine::SkeletonData;
use crate::sprite::{ParticleSettings, ParticleTexture, SpriteFrame};
use crate::video::{Alpha, Decoding, Image, Texture, TextureFile};

/// The weights of red, green and blue in a grey level, by Rec. 709.
const LUMA: [f32; 3] = [0.2126, 0.7152, 0.0722];

/// An asset whose files have been read and decoded.
pub(super) struct DecodedAsset {
    document: Document,
    native: NativeContent,
}

/// The decoded native file of an asset.
enum NativeContent {
    Nothing,
    /// `was_premultiplied` is whether the file was taken to have premultiplied alpha already.
    Image {
        file: TextureFile,
        was_premultiplied: bool,
    },
    Sound(Sound),
    Particles(Box<ParticleSettings>),
    Bytes(Vec<u8>),
}

impl DecodedAsset {
    pub(super) fn read(database: &AssetDatabase, uuid: Uuid, decoding: Decoding) -> Result<Self> {
        let info = database.require(uuid)?;
        let limits = &decoding.limits;
        let document = info.document()?;
        let native = match info.asset_type() {
            AssetType::Texture => {
                // A skeleton takes its pages as premultiplied by default, so that variant is the one to decode ahead.
                let is_page = info.users.iter().any(|&user| database.row(user).is(AssetType::SkeletonData));
                let was_premultiplied = is_page && !TextureSettings::of(&document).premultiply_alpha;
                let file = alpha_of(was_premultiplied).read(native_file(info)?, decoding)?;
                NativeContent::Image { file, was_premultiplied }
            }
            AssetType::AudioClip => {
                let is_streamed = document.asset().get("loadMode").flag().unwrap_or_default();
                NativeContent::Sound(Sound::read(native_file(info)?, limits, is_streamed)?)
            }
            AssetType::Particles => {
                NativeContent::Particles(ParticleSettings::parse(&native_file(info)?.read(limits)?, decoding)?.into())
            }
            AssetType::Other if info.native.is_some() => {
                NativeContent::Bytes(native_file(info)?.read(limits)?.bytes().to_vec())
            }
            _ => NativeContent::Nothing,
        };
        Ok(Self { document, native })
    }

    /// Whether this is a scene or a prefab with `asyncLoadAssets` set.
    pub(super) fn defers_textures(&self) -> bool {
        self.document.asset().get("asyncLoadAssets").flag().unwrap_or_default()
    }

    /// The asset's dependencies must already have been loaded, or have failed to load.
    pub(super) fn into_content(self, loader: &Rc<Loader>, info: &AssetInfo, warnings: &Warnings) -> Result<Content> {
        let Self { document, native } = self;
        let scene = loader.scene()?;
        let driver = &scene.services.driver;
        let json = Lenient::new(document.asset(), warnings);
        let linked = |link: Lenient<'_>, types: &[AssetType]| {
            let asset = loader.get(link.uuid()?)?;
            if !types.contains(&asset.info().asset_type()) {
                link.warn_expected(&format!("the uuid of a {:?}", types[0]));
                return None;
            }
            Some(asset)
        };
        let image = || linked(json.any_of(&["spriteFrame", "texture"]), &[AssetType::SpriteFrame, AssetType::Texture]);
        Ok(match (info.asset_type(), native) {
            (_, NativeContent::Image { file, was_premultiplied }) => {
                let texture = driver.create_texture(&info.display_name(), &file.image, true)?;
                let variants = VariantCache::default();
                _ = variants[TextureVariant::with_alpha(was_premultiplied).index()].set(texture);
                let TextureSettings { premultiply_alpha, is_pixel_art } = TextureSettings::of(&document);
                Content::Texture { variants, premultiply_alpha, is_pixel_art }
            }
            (_, NativeContent::Sound(sound)) => Content::Sound(Handle::new(sound)),
            (_, NativeContent::Bytes(bytes)) => Content::Bytes(bytes),
            (_, NativeContent::Particles(mut settings)) => {
                let frame = match (image(), settings.texture.take()) {
                    (Some(image), _) => Some(image.frame_or_whole_texture()?),
                    (None, Some(ParticleTexture::Embedded(file))) => {
                        let texture =
                            driver.create_texture(&info.display_name(), &file.into_premultiplied().image, true)?;
                        Some(SpriteFrame::whole(&texture))
                    }
                    _ => None,
                };
                Content::Particles { settings, frame }
            }
            (AssetType::SpriteFrame, _) => {
                let default_frame = SpriteFrame::pending(&info.name, frame_shape(json));
                if let Some(texture) = linked(json.get("content").get("texture"), &[AssetType::Texture]) {
                    default_frame.resolve_texture(&texture.texture()?);
                }
                let is_in_atlas = json.get("content").get("atlas").uuid().is_some();
                // The filter is read from the database, because the texture's load may have been deferred.
                let texture = info.dependencies.first().and_then(|&uuid| loader.database.get(uuid)?.document().ok());
                let is_pixel_art = texture.is_some_and(|texture| TextureSettings::of(&texture).is_pixel_art);
                Content::Frame { default_frame, variants: VariantCache::default(), is_in_atlas, is_pixel_art }
            }
            (AssetType::SpriteAtlas, _) => {
                let frames = json.get("_spriteFrames").entries();
                let frames =
                    frames.filter_map(|(name, link)| Some((name.into(), linked(link, &[AssetType::SpriteFrame])?)));
                Content::Atlas(frames.collect())
            }
            (AssetType::BitmapFont, _) => {
                let page = image().ok_or_else(|| Error::new(ErrorKind::NotFound, "its picture is missing"))?;
                Content::Font(loader.bitmap_font(font_metrics(json)?, &page)?)
            }
            (AssetType::TrueTypeFont, _) => Content::Font(scene.outline_font(native_file(info)?)?),
            (AssetType::SkeletonData, _) => Content::Skeleton(Default::default()),
            (AssetType::AnimationClip, _) => {
                let load = |uuid| loader.get(uuid);
                let mut resolver = Resolver::new(&document, &load, loader.decoding.limits, warnings);
                Content::Clip(Rc::new(Clip::read(json, &mut resolver, warnings)?))
            }
            (AssetType::Scene | AssetType::Prefab, _) => Content::NodeTree(document),
            (AssetType::Json, _) => Content::Text(json.get("json").value().to_string()),
            (AssetType::Text, _) => Content::Text(json.get("text").text().unwrap_or_default().to_owned()),
            _ => Content::Bytes(Vec::new()),
        })
    }
}

impl Asset {
    /// A sprite frame, or a frame of all of a texture. Early versions of Creator refer to a texture where later ones
    /// refer to a frame.
    pub(in crate::creator) fn frame_or_whole_texture(&self) -> Result<Handle<SpriteFrame>> {
        if self.info().is(AssetType::Texture) {
            self.texture().map(|texture| SpriteFrame::whole(&texture))
        } else {
            self.frame()
        }
    }
}

impl Loader {
    pub(super) fn read_texture(&self, info: &AssetInfo, variant: TextureVariant) -> Result<Handle<Texture>> {
        let image = alpha_of(variant.is_premultiplied).read(native_file(info)?, self.decoding)?.image;
        let image = if variant.is_grey { to_greyscale(image)? } else { image };
        self.scene()?.services.driver.create_texture(&info.display_name(), &image, true)
    }

    pub(super) fn read_skeleton(&self, asset: &Asset, premultiplied: bool) -> Result<Handle<SkeletonData>> {
        let info = asset.info();
        let limits = self.decoding.limits;
        let document = info.document()?;
        let json = Lenient::new(document.asset(), &asset.warnings);
        let read = || {
            let atlas = match json.get("atlasUrl").uuid() {
                Some(atlas) => native_file(self.database.require(atlas)?)?.read(&limits)?.text().into_owned(),
                None => json.get("_atlasText").text().unwrap_or_default().to_owned(),
            };
            let textures: Vec<_> = json.get("textures").items().map(Lenient::uuid).collect();
            let names: Vec<_> = json.get("textureNames").items().map(|name| name.text().unwrap_or_default()).collect();
            let texture_of = |index: usize, page: &str| {
                let index = names.iter().position(|name| name.eq_ignore_ascii_case(page)).unwrap_or(index);
                let texture = textures.get(index).and_then(|&uuid| self.get(uuid?));
                let texture =
                    texture.ok_or_else(|| Error::new(ErrorKind::NotFound, format!("its page {page:?} is missing")))?;
                texture.texture_variant(TextureVariant::with_alpha(premultiplied))
            };
            let data = match json.get("_skeletonJson").json().present() {
                Some(skeleton) => SkeletonData::from_json(skeleton.value(), &atlas, &info.file, limits),
                None => {
                    SkeletonData::from_binary(native_file(info)?.read(&limits)?.bytes(), &atlas, &info.file, limits)
                }
            };
            let mut scale = json.get("scale").number_or(1.0);
            if !(1e-6..=1e6).contains(&scale) {
                json.get("scale").warn_expected("a number from 0.000001 to 1000000");
                scale = 1.0;
            }
            data?.with_scale(scale)?.with_textures(texture_of)
        };
        read().map(Handle::new).map_err(|error| error.in_file(&info.file))
    }
}

pub(super) fn native_file(info: &AssetInfo) -> Result<&Location> {
    let missing =
        || Error::new(ErrorKind::NotFound, format!("the file of the {} {} is missing", info.class, info.uuid));
    info.native.as_ref().ok_or_else(|| missing().in_file(&info.file))
}

fn alpha_of(is_premultiplied: bool) -> Alpha {
    if is_premultiplied { Alpha::IsPremultiplied } else { Alpha::Premultiply }
}

fn to_greyscale(image: Image) -> Result<Image> {
    let (width, height) = image.size();
    let mut rgba = image.into_pixels().into_raw();
    for pixel in rgba.as_chunks_mut::<4>().0 {
        let grey: f32 = pixel.iter().zip(LUMA).map(|(&level, weight)| f32::from(level) * weight).sum();
        pixel[..3].fill(grey.round() as u8);
    }
    Image::from_rgba(width, height, rgba)
}
