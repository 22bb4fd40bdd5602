//! An asset that has been loaded.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use super::Loader;
use crate::audio::Sound;
use crate::base::{Error, ErrorKind, Handle, Result};
use crate::creator::components::instantiate;
use crate::creator::document::Document;
use crate::creator::lenient::Lenient;
use crate::creator::warnings::Warnings;
use crate::creator::{AssetInfo, AssetType, Clip, Uuid};
use crate::scene::SceneNode;
use crate::spine::SkeletonData;
use crate::sprite::{Font, ParticleSettings, SpriteFrame};
use crate::video::Texture;

/// A loaded asset, which is an owner of its dependencies. Each getter fails for an asset of another type.
pub struct Asset {
    pub(in crate::creator) loader: Rc<Loader>,
    pub(in crate::creator) content: Content,
    /// The warnings about the asset's file. Each is given once for as long as the asset is loaded.
    pub(in crate::creator) warnings: Rc<Warnings>,
    uuid: Uuid,
    dependencies: RefCell<Vec<Handle<Asset>>>,
}

/// One way of preparing an image for drawing. Each variant has its own texture, which is made when it is first needed.
#[derive(Clone, Copy, Default, PartialEq)]
pub(in crate::creator) struct TextureVariant {
    /// Whether the file has premultiplied alpha. The image does not say so; the component that draws it does.
    pub(in crate::creator) is_premultiplied: bool,
    pub(in crate::creator) is_grey: bool,
}

/// One cell for each variant, indexed by [`TextureVariant::index`].
pub(in crate::creator) type VariantCache<T> = [OnceCell<Handle<T>>; 4];

impl TextureVariant {
    pub(super) fn with_alpha(is_premultiplied: bool) -> Self {
        Self { is_premultiplied, ..Self::default() }
    }

    pub(super) fn index(self) -> usize {
        usize::from(self.is_premultiplied) + 2 * usize::from(self.is_grey)
    }
}

/// What an asset has been loaded as.
pub(in crate::creator) enum Content {
    Texture {
        variants: VariantCache<Texture>,
        /// The meta's `premultiplyAlpha`, which asks Creator to premultiply a file that has straight alpha.
        premultiply_alpha: bool,
        is_pixel_art: bool,
    },
    Frame {
        /// The frame of the default variant.
        default_frame: Handle<SpriteFrame>,
        variants: VariantCache<SpriteFrame>,
        /// Whether the frame comes from a plist atlas.
        is_in_atlas: bool,
        is_pixel_art: bool,
    },
    Atlas(BTreeMap<String, Handle<Asset>>),
    Font(Font),
    Particles {
        settings: Box<ParticleSettings>,
        frame: Option<Handle<SpriteFrame>>,
    },
    Sound(Handle<Sound>),
    /// The data with straight pages, and the data with premultiplied ones. Each is read when it is first needed.
    Skeleton([OnceCell<Handle<SkeletonData>>; 2]),
    Clip(Rc<Clip>),
    /// A scene or a prefab.
    NodeTree(Document),
    Text(String),
    Bytes(Vec<u8>),
}

impl Asset {
    pub(super) fn new(
        loader: &Rc<Loader>,
        info: &AssetInfo,
        content: Content,
        warnings: Warnings,
        dependencies: Vec<Handle<Self>>,
    ) -> Handle<Self> {
        let asset = Handle::new(Self {
            loader: Rc::clone(loader),
            content,
            warnings: Rc::new(warnings),
            uuid: info.uuid,
            dependencies: dependencies.into(),
        });
        asset.set_debug_name(&info.display_name());
        asset
    }

    /// The asset's entry in the database.
    pub fn info(&self) -> &AssetInfo {
        self.loader.database.row(self.uuid)
    }

    /// The texture of a texture asset.
    pub fn texture(&self) -> Result<Handle<Texture>> {
        self.texture_variant(TextureVariant::default())
    }

    /// The frame of a sprite frame asset. It draws nothing while its texture's load is deferred.
    pub fn frame(&self) -> Result<Handle<SpriteFrame>> {
        self.frame_variant(TextureVariant::default())
    }

    /// The frame of this name in an atlas.
    #[doc(alias = "getSpriteFrame")]
    pub fn atlas_frame(&self, name: &str) -> Result<Handle<Self>> {
        let Content::Atlas(frames) = &self.content else { return Err(self.type_mismatch("sprite atlas")) };
        let missing =
            || Error::new(ErrorKind::NotFound, format!("it has no frame {name:?}")).in_file(self.info().display_name());
        frames.get(name).cloned().ok_or_else(missing)
    }

    /// The font of a bitmap or TrueType font asset.
    pub fn font(&self) -> Result<Font> {
        if let Content::Font(font) = &self.content { Ok(font.clone()) } else { Err(self.type_mismatch("font")) }
    }

    /// The settings of a particle asset, and its sprite frame if it has one.
    pub fn particles(&self) -> Result<(&ParticleSettings, Option<&Handle<SpriteFrame>>)> {
        let Content::Particles { settings, frame } = &self.content else {
            return Err(self.type_mismatch("particle system"));
        };
        Ok((settings, frame.as_ref()))
    }

    /// The sound of an audio clip.
    pub fn sound(&self) -> Result<Handle<Sound>> {
        if let Content::Sound(sound) = &self.content { Ok(sound.grab()) } else { Err(self.type_mismatch("audio clip")) }
    }

    /// The clip of an animation clip asset.
    pub fn clip(&self) -> Result<&Clip> {
        if let Content::Clip(clip) = &self.content { Ok(clip) } else { Err(self.type_mismatch("animation clip")) }
    }

    /// The data of a Spine skeleton asset. `premultiplied` says whether its pages have premultiplied alpha.
    pub fn skeleton_data(&self, premultiplied: bool) -> Result<Handle<SkeletonData>> {
        let Content::Skeleton(variants) = &self.content else { return Err(self.type_mismatch("skeleton")) };
        get_or_try_init(&variants[usize::from(premultiplied)], || self.loader.read_skeleton(self, premultiplied))
    }

    /// The text of a text asset, or the content of a JSON asset as JSON text.
    pub fn text(&self) -> Result<&str> {
        if let Content::Text(text) = &self.content { Ok(text) } else { Err(self.type_mismatch("text")) }
    }

    /// The content of the file of an asset whose type is [`Other`](AssetType::Other).
    pub fn bytes(&self) -> Result<&[u8]> {
        if let Content::Bytes(bytes) = &self.content { Ok(bytes) } else { Err(self.type_mismatch("plain file")) }
    }

    pub(in crate::creator) fn texture_variant(&self, variant: TextureVariant) -> Result<Handle<Texture>> {
        let Content::Texture { variants, premultiply_alpha, .. } = &self.content else {
            return Err(self.type_mismatch("texture"));
        };
        // A file that Creator is told to premultiply has straight alpha, whatever the component says.
        let variant = TextureVariant { is_premultiplied: variant.is_premultiplied && !premultiply_alpha, ..variant };
        get_or_try_init(&variants[variant.index()], || self.loader.read_texture(self.info(), variant))
    }

    pub(in crate::creator) fn frame_variant(&self, variant: TextureVariant) -> Result<Handle<SpriteFrame>> {
        let Content::Frame { default_frame, variants, .. } = &self.content else {
            return Err(self.type_mismatch("sprite frame"));
        };
        if variant == TextureVariant::default() {
            return Ok(default_frame.grab());
        }
        // Only the default frame can wait for a deferred texture, so this loads the texture at once.
        let Some(texture) = self.info().dependencies.first().and_then(|&uuid| self.loader.load_reference(uuid)) else {
            return Ok(default_frame.grab());
        };
        get_or_try_init(&variants[variant.index()], || {
            Ok(SpriteFrame::named(
                default_frame.name(),
                &texture.texture_variant(variant)?,
                default_frame.shape().clone(),
            ))
        })
    }

    /// Whether the meta of the asset's image asks for point filtering.
    pub(in crate::creator) fn is_pixel_art(&self) -> bool {
        match self.content {
            Content::Texture { is_pixel_art, .. } | Content::Frame { is_pixel_art, .. } => is_pixel_art,
            Content::Font(_) | Content::Particles { .. } => {
                let is_image = |asset: &&Handle<Self>| {
                    asset.info().is(AssetType::SpriteFrame) || asset.info().is(AssetType::Texture)
                };
                self.dependencies.borrow().iter().filter(is_image).any(|image| image.is_pixel_art())
            }
            _ => false,
        }
    }

    /// Whether this is a scene with `autoReleaseAssets` set.
    pub(super) fn auto_releases(&self) -> bool {
        let Content::NodeTree(document) = &self.content else { return false };
        // The flag may be on the asset or on its root node.
        let has_flag = |json| Lenient::new(json, &self.warnings).get("autoReleaseAssets").flag();
        has_flag(document.asset()) || document.resolve_id(document.asset().get("scene")).is_ok_and(has_flag)
    }

    /// Gives a sprite frame the texture that was loaded after it. Does nothing for other assets.
    pub(super) fn receive_texture(&self, texture: &Handle<Self>) {
        if let Content::Frame { default_frame, .. } = &self.content
            && let Ok(pixels) = texture.texture()
        {
            default_frame.resolve_texture(&pixels);
            self.dependencies.borrow_mut().push(texture.grab());
        }
    }

    /// The error for a getter that was called on an asset of another type.
    pub(in crate::creator) fn type_mismatch(&self, wanted: &str) -> Error {
        Error::new(ErrorKind::InvalidCall, format!("this is a {}, and no {wanted}", self.info().class))
            .in_file(self.info().display_name())
    }
}

impl std::fmt::Debug for Asset {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.info().fmt(f)
    }
}

impl SceneNode {
    /// Instantiates a prefab as a child, and returns the instance's root.
    ///
    /// # Errors
    /// The asset is not a prefab or is damaged, this node has no device, or a script fails. No node is then left.
    #[doc(alias = "instantiate")]
    pub fn add_prefab(&self, prefab: &Handle<Asset>) -> Result<SceneNode> {
        if prefab.info().is(AssetType::Prefab) {
            instantiate(prefab, self)
        } else {
            Err(prefab.type_mismatch("prefab"))
        }
    }
}

fn get_or_try_init<T>(cell: &OnceCell<Handle<T>>, make: impl FnOnce() -> Result<Handle<T>>) -> Result<Handle<T>> {
    if let Some(handle) = cell.get() {
        return Ok(handle.grab());
    }
    let made = make()?;
    Ok(cell.get_or_init(|| made).grab())
}
