//! Fonts as labels use them.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::SpriteFrame;
use super::frame_cache::texture_beside;
use crate::base::{Handle, Result, accept};
use crate::io::{File, Location, extension_of};
use crate::scene::SceneManager;
use crate::text::{BitmapFont, Face, Typesetter};

const DEFAULT_SIZE: f32 = 24.0;

/// A typeface at a size. The default is DejaVu Sans at 24 points, which is built in and needs no file.
///
/// A glyph that a TrueType font lacks is taken from any other that has been loaded, then from the system's, and
/// failing those shows as a box.
#[derive(Clone, Debug, PartialEq)]
pub struct Font(pub(super) Kind);

#[derive(Clone, Debug)]
pub(super) enum Kind {
    Outline { face: Face, size: f32 },
    Bitmap { font: Rc<PagedFont>, scale: f32 },
}

#[derive(Debug)]
pub(super) struct PagedFont {
    pub(super) metrics: BitmapFont,
    pub(super) pages: Vec<Handle<SpriteFrame>>,
}

impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Outline { face, size }, Self::Outline { face: other, size: other_size }) => {
                face == other && size == other_size
            }
            (Self::Bitmap { font, scale }, Self::Bitmap { font: other, scale: other_scale }) => {
                Rc::ptr_eq(font, other) && scale == other_scale
            }
            _ => false,
        }
    }
}

impl PagedFont {
    fn own_size(&self) -> f32 {
        if self.metrics.size > 0.0 { self.metrics.size } else { self.metrics.line_height.max(1.0) }
    }
}

impl Default for Font {
    fn default() -> Self {
        Self(Kind::Outline { face: Face::default(), size: DEFAULT_SIZE })
    }
}

impl Font {
    /// The same typeface at a size from 1 to 4096 points. A bitmap font is scaled from the size that its file names.
    #[must_use]
    pub fn with_size(&self, points: f32) -> Self {
        let size = points.clamp(1.0, 4096.0);
        match self.0.clone() {
            _ if !accept("Font::with_size", &points) => self.clone(),
            Kind::Outline { face, .. } => Self(Kind::Outline { face, size }),
            Kind::Bitmap { font, .. } => Self(Kind::Bitmap { scale: size / font.own_size(), font }),
        }
    }

    /// At its own size. Glyphs are measured from the top left corner of their page's untrimmed picture.
    pub(crate) fn bitmap(metrics: BitmapFont, pages: Vec<Handle<SpriteFrame>>) -> Self {
        Self(Kind::Bitmap { font: Rc::new(PagedFont { metrics, pages }), scale: 1.0 })
    }

    /// In points.
    pub(super) fn size(&self) -> f32 {
        match &self.0 {
            Kind::Outline { size, .. } => *size,
            Kind::Bitmap { font, scale } => font.own_size() * scale,
        }
    }
}

/// Outline fonts stay loaded, as each other's fallbacks.
#[derive(Default)]
struct LoadedFaces(RefCell<HashMap<PathBuf, Face>>);

impl SceneManager {
    /// The font in a BMFont `.fnt` file, at its own size, or in a TrueType or OpenType file, at 24 points.
    ///
    /// # Errors
    /// The file, or a page of it, is missing or malformed. The caches are then as they were.
    #[doc(alias = "createWithTTF", alias = "createWithBMFont")]
    pub fn font(&self, path: impl AsRef<Path>) -> Result<Font> {
        let files = &self.services.files;
        let location = files.locate(path.as_ref())?;
        if matches!(&*extension_of(&location.path), "fnt" | "xml") {
            return self.bitmap_font(&location.read(&files.limits())?);
        }
        self.outline_font(&location)
    }

    /// The font in a TrueType or OpenType file, whatever its name.
    pub(crate) fn outline_font(&self, location: &Location) -> Result<Font> {
        let (files, faces) = (&self.services.files, self.services.extension::<LoadedFaces>());
        let known = faces.0.borrow().get(&location.identity()).cloned();
        let load =
            || self.services.extension::<Typesetter>().add_font(location.read(&files.limits())?.bytes().to_vec());
        let face = known.map_or_else(load, Ok).map_err(|error| error.in_file(&location.path))?;
        faces.0.borrow_mut().insert(location.identity(), face.clone());
        Ok(Font(Kind::Outline { face, size: DEFAULT_SIZE }))
    }

    /// Keeps the system's fonts from standing in for missing glyphs, so that text looks the same on every machine.
    /// Call it before making any label.
    pub fn disable_system_fonts(&self) {
        self.services.extension::<Typesetter>().may_load_system_fonts.set(false);
    }

    fn bitmap_font(&self, file: &File) -> Result<Font> {
        let (driver, files) = (&self.services.driver, &self.services.files);
        let metrics = BitmapFont::parse(file, &files.limits())?;
        let textures: Vec<_> = self.sprite_frames().all_or_nothing(|| {
            metrics.pages.iter().map(|page| texture_beside(driver, files, file.path(), page)).collect()
        })?;
        let pages = textures.iter().map(SpriteFrame::whole).collect();
        Ok(Font(Kind::Bitmap {
            font: Rc::new(PagedFont { metrics, pages }),
            scale: self.content_scale_factor().recip(),
        }))
    }
}
