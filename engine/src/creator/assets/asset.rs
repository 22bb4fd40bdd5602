//! An asset that has been loaded.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use super::Loader;
use crate::audio::Sound;
use crate::base::{Error, ErrorKind, Handle, Result};
use crate::creator::components::instantiate;
use crate::creator::document::Document;
use crate::creator::{AssetInfo, AssetType, Clip, Uuid};
use crate::scene::SceneNode;
use crate::spine::SkeletonData;
use crate::sprite::{Font, ParticleSettings, SpriteFrame};
use crate::video::Texture;

/// A loaded asset, which owns those that it depends on. Each getter fails for an asset of another type.
pub struct Asset {
    pub(in crate::creator) loader: Rc<Loader>,
    pub(in crate::creator) content: Content,
    uuid: Uuid,
    dependencies: RefCell<Vec<Handle<Asset>>>,
}

/// A picture does not say whether its colours have been multiplied by alpha; what draws it does. So there may be one
/// value for a straight picture and one for a premultiplied, each made when it is first needed.
pub(in crate::creator) type ByAlpha<T> = [OnceCell<Handle<T>>; 2];

pub(in crate::creator) enum Content {
    Texture {
        variants: ByAlpha<Texture>,
        premultiplies: bool,
    },
    Frame {
        straight: Handle<SpriteFrame>,
        premultiplied: OnceCell<Handle<SpriteFrame>>,
        is_in_sheet: bool,
        is_pixel_art: bool,
    },
    Atlas(BTreeMap<String, Handle<Asset>>),
    Font(Font),
    Particles(Box<ParticleSettings>, Option<Handle<SpriteFrame>>),
    Sound(Handle<Sound>),
    Skeleton(ByAlpha<SkeletonData>),
    Clip(Rc<Clip>),
    Tree(Document),
    Text(String),
    Bytes(Vec<u8>),
}

impl Asset {
    pub(super) fn new(
        loader: &Rc<Loader>,
        info: &AssetInfo,
        content: Content,
        dependencies: Vec<Handle<Self>>,
    ) -> Handle<Self> {
        let asset = Handle::new(Self {
            loader: Rc::clone(loader),
            content,
            uuid: info.uuid,
            dependencies: dependencies.into(),
        });
        asset.set_debug_name(&info.label());
        asset
    }

    /// Its row in the database.
    pub fn info(&self) -> &AssetInfo {
        self.loader.database.row(self.uuid)
    }

    /// A texture's.
    pub fn texture(&self) -> Result<Handle<Texture>> {
        self.texture_as(false)
    }

    /// A sprite frame's. While a deferred load has yet to bring its texture, it draws nothing.
    pub fn frame(&self) -> Result<Handle<SpriteFrame>> {
        self.frame_as(false)
    }

    /// The frame of this name in an atlas.
    #[doc(alias = "getSpriteFrame")]
    pub fn atlas_frame(&self, name: &str) -> Result<Handle<Self>> {
        let Content::Atlas(frames) = &self.content else { return Err(self.is_no("sprite atlas")) };
        let missing =
            || Error::new(ErrorKind::NotFound, format!("it has no frame {name:?}")).in_file(self.info().label());
        frames.get(name).cloned().ok_or_else(missing)
    }

    /// A bitmap or TrueType font's.
    pub fn font(&self) -> Result<Font> {
        if let Content::Font(font) = &self.content { Ok(font.clone()) } else { Err(self.is_no("font")) }
    }

    /// A particle plist's settings, and its picture if it has one.
    pub fn particles(&self) -> Result<(&ParticleSettings, Option<&Handle<SpriteFrame>>)> {
        let Content::Particles(settings, frame) = &self.content else { return Err(self.is_no("particle system")) };
        Ok((settings, frame.as_ref()))
    }

    /// An audio clip's.
    pub fn sound(&self) -> Result<Handle<Sound>> {
        if let Content::Sound(sound) = &self.content { Ok(sound.grab()) } else { Err(self.is_no("audio clip")) }
    }

    /// An animation clip's.
    pub fn clip(&self) -> Result<&Clip> {
        if let Content::Clip(clip) = &self.content { Ok(clip) } else { Err(self.is_no("animation clip")) }
    }

    /// A Spine skeleton's, given whether its pictures' colours have been multiplied by alpha.
    pub fn skeleton_data(&self, premultiplied: bool) -> Result<Handle<SkeletonData>> {
        let Content::Skeleton(variants) = &self.content else { return Err(self.is_no("skeleton")) };
        get_or_make(&variants[usize::from(premultiplied)], || self.loader.read_skeleton(self.info(), premultiplied))
    }

    /// A text's, or a JSON file's as JSON.
    pub fn text(&self) -> Result<&str> {
        if let Content::Text(text) = &self.content { Ok(text) } else { Err(self.is_no("text")) }
    }

    /// The file of an asset whose type is [`Other`](AssetType::Other).
    pub fn bytes(&self) -> Result<&[u8]> {
        if let Content::Bytes(bytes) = &self.content { Ok(bytes) } else { Err(self.is_no("plain file")) }
    }

    pub(in crate::creator) fn texture_as(&self, premultiplied: bool) -> Result<Handle<Texture>> {
        let Content::Texture { variants, premultiplies, .. } = &self.content else { return Err(self.is_no("texture")) };
        // If Creator is told to multiply it, the file is straight.
        let premultiplied = premultiplied && !premultiplies;
        get_or_make(&variants[usize::from(premultiplied)], || self.loader.read_texture(self.info(), premultiplied))
    }

    pub(in crate::creator) fn frame_as(&self, is_premultiplied: bool) -> Result<Handle<SpriteFrame>> {
        let Content::Frame { straight, premultiplied, .. } = &self.content else {
            return Err(self.is_no("sprite frame"));
        };
        // This one cannot wait for a deferred texture.
        let link = self.info().dependencies.first().filter(|_| is_premultiplied);
        let Some(texture) = link.and_then(|&texture| self.loader.follow(texture)) else {
            return Ok(straight.grab());
        };
        get_or_make(premultiplied, || {
            Ok(SpriteFrame::named(straight.name(), &texture.texture_as(true)?, straight.shape().clone()))
        })
    }

    /// Of a frame.
    pub(in crate::creator) fn is_pixel_art(&self) -> bool {
        matches!(self.content, Content::Frame { is_pixel_art: true, .. })
    }

    /// Of a scene.
    pub(super) fn releases_itself(&self) -> bool {
        let Content::Tree(document) = &self.content else { return false };
        let holders = [Ok(document.asset()), document.follow(document.asset().get("scene"))];
        holders.into_iter().flatten().any(|json| json.get("autoReleaseAssets").flag().unwrap_or_default())
    }

    /// For a frame that was loaded before its texture.
    pub(super) fn receive_texture(&self, texture: &Handle<Self>) {
        if let Content::Frame { straight, .. } = &self.content
            && let Ok(pixels) = texture.texture()
        {
            straight.provide(&pixels);
            self.dependencies.borrow_mut().push(texture.grab());
        }
    }

    pub(in crate::creator) fn is_no(&self, wanted: &str) -> Error {
        Error::new(ErrorKind::InvalidCall, format!("this is a {}, and no {wanted}", self.info().class))
            .in_file(self.info().label())
    }
}

impl std::fmt::Debug for Asset {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.info().fmt(f)
    }
}

impl SceneNode {
    /// Adds a new copy of a prefab as a child, and returns its root.
    ///
    /// # Errors
    /// The asset is no prefab or is damaged, this node has no device, or one of its scripts fails. No node is left.
    #[doc(alias = "instantiate")]
    pub fn add_prefab(&self, prefab: &Handle<Asset>) -> Result<SceneNode> {
        if prefab.info().is(AssetType::Prefab) { instantiate(prefab, self) } else { Err(prefab.is_no("prefab")) }
    }
}

fn get_or_make<T>(cell: &OnceCell<Handle<T>>, make: impl FnOnce() -> Result<Handle<T>>) -> Result<Handle<T>> {
    cell.get().map_or_else(|| make().map(|made| cell.get_or_init(|| made)), Ok).cloned()
}
