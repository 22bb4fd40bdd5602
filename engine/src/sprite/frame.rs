//! A picture within a texture.

use std::cell::{Cell, OnceCell};
use std::path::PathBuf;

use crate::base::{Error, ErrorKind, Handle, Rect, Result, Vec2, vec2};
use crate::video::{Texture, VideoDriver};

/// Where a picture lies in its texture, and what was trimmed from it. All is in pixels.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FrameShape {
    /// Its top left corner in the texture, and its upright size.
    pub rect: Rect,
    /// Whether it was turned a quarter clockwise for packing.
    pub rotated: bool,
    /// From the middle of the untrimmed picture to the middle of the trimmed one, with y up.
    pub offset: Vec2,
    /// Its size before it was trimmed.
    pub source_size: Vec2,
    /// The anchor that a sprite takes with it.
    pub anchor: Option<Vec2>,
    /// How long an animation shows it.
    pub duration_ms: Option<f32>,
    /// The triangles that are drawn instead of its box.
    pub mesh: Option<FrameMesh>,
    /// The left, bottom, right and top borders to give [`SpriteMode::Sliced`](super::SpriteMode::Sliced). A sprite does
    /// not apply them by itself.
    pub borders: [f32; 4],
}

/// The outline of a frame, as triangles.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FrameMesh {
    /// In the untrimmed picture, with y up.
    pub vertices: Vec<Vec2>,
    /// In the texture, one for each vertex.
    pub texels: Vec<Vec2>,
    /// Three indices each.
    pub triangles: Vec<u32>,
}

impl FrameShape {
    /// An upright picture that has not been trimmed.
    pub fn new(rect: Rect) -> Self {
        Self {
            rect,
            rotated: false,
            offset: vec2(0.0, 0.0),
            source_size: rect.size(),
            anchor: None,
            duration_ms: None,
            mesh: None,
            borders: [0.0; 4],
        }
    }

    /// The trimmed picture within the untrimmed one, with y up.
    #[inline]
    pub fn trimmed_box(&self) -> Rect {
        Rect::at(self.offset + (self.source_size - self.rect.size()) / 2.0, self.rect.size())
    }

    /// The point of the texture that holds a point of the untrimmed picture.
    #[inline]
    pub fn texel_at(&self, point: Vec2) -> Vec2 {
        let Vec2 { x, y } = point - self.trimmed_box().min();
        self.rect.min() + if self.rotated { vec2(y, x) } else { vec2(x, self.rect.height - y) }
    }

    /// The pixels of the texture that it covers.
    #[inline]
    pub(crate) fn region(&self) -> Rect {
        if self.rotated { Rect::at(self.rect.min(), [self.rect.height, self.rect.width]) } else { self.rect }
    }
}

/// A picture that sprites can show. It is an owner of its texture, once that has been loaded.
#[derive(Debug)]
pub struct SpriteFrame {
    name: String,
    shape: FrameShape,
    texture: OnceCell<Handle<Texture>>,
    /// For a texture that is loaded on first use.
    file: Option<PathBuf>,
    has_failed: Cell<bool>,
}

impl SpriteFrame {
    /// A part of a texture.
    pub fn new(texture: &Handle<Texture>, shape: FrameShape) -> Handle<Self> {
        Self::named(texture.name(), texture, shape)
    }

    /// All of a texture.
    pub fn whole(texture: &Handle<Texture>) -> Handle<Self> {
        Self::new(texture, FrameShape::new(Rect::new(0.0, 0.0, texture.size().0 as f32, texture.size().1 as f32)))
    }

    /// A part of a picture file, which is loaded when the frame is first drawn. If that fails, it is a warning.
    pub fn from_file(path: impl Into<PathBuf>, rect: Rect) -> Handle<Self> {
        let file = path.into();
        Self::make(file.to_string_lossy().into(), OnceCell::new(), Some(file), FrameShape::new(rect))
    }

    pub(crate) fn named(name: &str, texture: &Handle<Texture>, shape: FrameShape) -> Handle<Self> {
        Self::make(name.to_owned(), texture.grab().into(), None, shape)
    }

    /// A frame of which nothing is drawn until it is [provided](Self::provide) with its texture.
    pub(crate) fn awaiting(name: &str, shape: FrameShape) -> Handle<Self> {
        Self::make(name.to_owned(), OnceCell::new(), None, shape)
    }

    /// A frame that already has a texture keeps that.
    pub(crate) fn provide(&self, texture: &Handle<Texture>) {
        self.texture.get_or_init(|| texture.grab());
    }

    pub(crate) fn is_awaiting(&self) -> bool {
        self.file.is_none() && self.texture().is_none()
    }

    fn make(
        name: String,
        texture: OnceCell<Handle<Texture>>,
        file: Option<PathBuf>,
        shape: FrameShape,
    ) -> Handle<Self> {
        let frame = Handle::new(Self { name, shape, texture, file, has_failed: Cell::new(false) });
        frame.set_debug_name(&frame.name);
        frame
    }

    /// Its name in its atlas, or else its texture's.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where it lies in its texture.
    #[inline]
    pub fn shape(&self) -> &FrameShape {
        &self.shape
    }

    /// Its texture, if that has been loaded.
    pub fn texture(&self) -> Option<&Handle<Texture>> {
        self.texture.get()
    }

    /// Its texture, which is loaded now if it has not been.
    ///
    /// # Errors
    /// As for [`VideoDriver::texture`], or a loader has yet to give it its texture.
    pub fn load_texture(&self, driver: &VideoDriver) -> Result<&Handle<Texture>> {
        match (self.texture(), &self.file) {
            (Some(texture), _) => Ok(texture),
            (None, Some(file)) => driver.texture(file).map(|texture| self.texture.get_or_init(|| texture)),
            (None, None) => {
                Err(Error::new(ErrorKind::InvalidCall, format!("the frame {:?} has no texture yet", self.name)))
            }
        }
    }

    /// Tries to load it only once.
    #[inline]
    pub(crate) fn texture_to_draw(&self, driver: &VideoDriver) -> Option<&Handle<Texture>> {
        self.texture().or_else(|| {
            let loaded = (self.file.is_some() && !self.has_failed.replace(true)).then(|| self.load_texture(driver))?;
            loaded.inspect_err(|error| log::warn!("a sprite is drawn white instead: {error}")).ok()
        })
    }
}
