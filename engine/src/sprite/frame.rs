//! Sprite frames: a region of a texture, with the trimming and rotation that an atlas packer applied.
//!
//! The *untrimmed image* is the artist's original. The *trimmed image* is what was packed, without the transparent
//! border.

use std::cell::{Cell, OnceCell};
use std::path::PathBuf;

use crate::base::{Error, ErrorKind, Handle, Rect, Result, Vec2, vec2};
use crate::video::{Texture, VideoDriver};

/// Where a frame's image lies in its texture, and how it was trimmed. Lengths are in pixels.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FrameShape {
    /// The top left corner of the trimmed image in the texture, and the image's size before rotation.
    pub rect: Rect,
    /// Whether the packer rotated the image by 90 degrees clockwise.
    pub rotated: bool,
    /// The offset from the centre of the untrimmed image to the centre of the trimmed image, with y up.
    pub offset: Vec2,
    /// The size of the untrimmed image.
    pub source_size: Vec2,
    /// The anchor, or pivot, that a sprite takes when it shows this frame.
    pub anchor: Option<Vec2>,
    /// How long an animation shows this frame.
    pub duration_ms: Option<f32>,
    /// The polygon mesh that is drawn in place of a quad.
    pub mesh: Option<FrameMesh>,
    /// The left, bottom, right and top nine-slice borders, for [`SpriteMode::Sliced`](super::SpriteMode::Sliced). A
    /// sprite does not apply them automatically.
    pub borders: [f32; 4],
}

/// The triangles of a polygon sprite frame.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FrameMesh {
    /// The positions in the untrimmed image, with y up.
    pub vertices: Vec<Vec2>,
    /// The texture coordinates in pixels, one for each vertex.
    pub texels: Vec<Vec2>,
    /// The vertex indices, three for each triangle.
    pub triangles: Vec<u32>,
}

impl FrameShape {
    /// The shape of an image at `rect` that is neither trimmed nor rotated.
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

    /// The rectangle of the trimmed image inside the untrimmed image, with y up.
    #[inline]
    pub fn trimmed_box(&self) -> Rect {
        Rect::at(self.offset + (self.source_size - self.rect.size()) / 2.0, self.rect.size())
    }

    /// The texture coordinates, in pixels, of a `point` of the untrimmed image.
    #[inline]
    pub fn texel_at(&self, point: Vec2) -> Vec2 {
        let Vec2 { x, y } = point - self.trimmed_box().min();
        self.rect.min() + if self.rotated { vec2(y, x) } else { vec2(x, self.rect.height - y) }
    }

    /// The rectangle of the texture that the frame covers: `rect`, with its sides swapped if the frame is rotated.
    #[inline]
    pub fn region(&self) -> Rect {
        if self.rotated { Rect::at(self.rect.min(), [self.rect.height, self.rect.width]) } else { self.rect }
    }
}

/// A region of a texture that sprites can show. The frame is an owner of its texture, once that is loaded.
#[derive(Debug)]
pub struct SpriteFrame {
    name: String,
    shape: FrameShape,
    texture: OnceCell<Handle<Texture>>,
    /// The image file of a frame that loads its texture on first use.
    file: Option<PathBuf>,
    has_tried_loading: Cell<bool>,
}

impl SpriteFrame {
    /// A frame that shows the part of `texture` that `shape` describes.
    pub fn new(texture: &Handle<Texture>, shape: FrameShape) -> Handle<Self> {
        Self::named(texture.name(), texture, shape)
    }

    /// A frame that shows all of `texture`.
    pub fn whole(texture: &Handle<Texture>) -> Handle<Self> {
        let (width, height) = texture.size();
        Self::new(texture, FrameShape::new(Rect::new(0.0, 0.0, width as f32, height as f32)))
    }

    /// A frame that shows `rect` of an image file. The file is loaded when the frame is first drawn, and a failure is
    /// then a warning.
    pub fn from_file(path: impl Into<PathBuf>, rect: Rect) -> Handle<Self> {
        let file = path.into();
        Self::from_parts(file.to_string_lossy().into(), OnceCell::new(), Some(file), FrameShape::new(rect))
    }

    pub(crate) fn named(name: &str, texture: &Handle<Texture>, shape: FrameShape) -> Handle<Self> {
        Self::from_parts(name.to_owned(), texture.grab().into(), None, shape)
    }

    /// A frame that draws nothing until [`resolve_texture`](Self::resolve_texture) gives it a texture.
    pub(crate) fn pending(name: &str, shape: FrameShape) -> Handle<Self> {
        Self::from_parts(name.to_owned(), OnceCell::new(), None, shape)
    }

    /// Gives a pending frame its texture. A frame that already has a texture is not changed.
    pub(crate) fn resolve_texture(&self, texture: &Handle<Texture>) {
        self.texture.get_or_init(|| texture.grab());
    }

    /// Whether the frame is waiting for a loader to supply its texture. A pending frame should not be drawn.
    pub fn is_pending(&self) -> bool {
        self.file.is_none() && self.texture().is_none()
    }

    fn from_parts(
        name: String,
        texture: OnceCell<Handle<Texture>>,
        file: Option<PathBuf>,
        shape: FrameShape,
    ) -> Handle<Self> {
        let frame = Handle::new(Self { name, shape, texture, file, has_tried_loading: Cell::new(false) });
        frame.set_debug_name(&frame.name);
        frame
    }

    /// The frame's name in its atlas, or else the name of its texture.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where the frame lies in its texture.
    #[inline]
    pub fn shape(&self) -> &FrameShape {
        &self.shape
    }

    /// The frame's texture, if it is loaded.
    pub fn texture(&self) -> Option<&Handle<Texture>> {
        self.texture.get()
    }

    /// The frame's texture, which is loaded first if necessary.
    ///
    /// # Errors
    /// As for [`VideoDriver::texture`], or the frame [is pending](Self::is_pending).
    pub fn load_texture(&self, driver: &VideoDriver) -> Result<&Handle<Texture>> {
        match (self.texture(), &self.file) {
            (Some(texture), _) => Ok(texture),
            (None, Some(file)) => driver.texture(file).map(|texture| self.texture.get_or_init(|| texture)),
            (None, None) => {
                Err(Error::new(ErrorKind::InvalidCall, format!("the frame {:?} has no texture yet", self.name)))
            }
        }
    }

    /// The texture to paint this frame with. A frame [from a file](Self::from_file) loads it on the first call, and logs
    /// one warning if that fails. `None` if loading has failed, or if the frame [is pending](Self::is_pending).
    #[inline]
    pub fn texture_to_draw(&self, driver: &VideoDriver) -> Option<&Handle<Texture>> {
        self.texture().or_else(|| self.try_loading_once(driver))
    }

    fn try_loading_once(&self, driver: &VideoDriver) -> Option<&Handle<Texture>> {
        if self.file.is_none() || self.has_tried_loading.get() {
            return None;
        }
        self.has_tried_loading.set(true);
        self.load_texture(driver).inspect_err(|error| log::warn!("a sprite is drawn white instead: {error}")).ok()
    }
}
