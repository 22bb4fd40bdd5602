//! Fonts as labels use them.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::frame_cache::texture_beside;
use crate::base::{Handle, Result, accept};
use crate::io::{File, extension_of};
use crate::scene::SceneManager;
use crate::text::{BitmapFont, Face, Typesetter};
use crate::video::Texture;

const DEFAULT_SIZE: f32 = 24.0;

/// A typeface at a size. The default is DejaVu Sans at 24 points, which is built in and needs no file.
///
/// A glyph that a TrueType font lacks is taken from any other that has been loaded, then from the system's, and
/// failing those shows as a box.
#[derive(Clone, Debug)]
pub struct Font(pub(super) Kind);

#[derive(Clone, Debug)]
pub(super) enum Kind {
    Outline { face: Face, size: f32 },
    Bitmap { font: Rc<PagedFont>, scale: f32 },
}

#[derive(Debug)]
pub(super) struct PagedFont {
    pub(super) metrics: BitmapFont,
    pub(super) pages: Vec<Handle<Texture>>,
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
            Kind::Bitmap { font, .. } => {
                let own_size =
                    if font.metrics.size > 0.0 { font.metrics.size } else { font.metrics.line_height.max(1.0) };
                Self(Kind::Bitmap { font, scale: size / own_size })
            }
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
        let (files, faces) = (&self.services.files, self.services.extension::<LoadedFaces>());
        let location = files.locate(path.as_ref())?;
        if matches!(&*extension_of(&location.path), "fnt" | "xml") {
            return self.bitmap_font(&location.read(&files.limits())?);
        }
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
        let pages = self.sprite_frames().all_or_nothing(|| {
            metrics.pages.iter().map(|page| texture_beside(driver, files, file.path(), page)).collect()
        })?;
        Ok(Font(Kind::Bitmap {
            font: Rc::new(PagedFont { metrics, pages }),
            scale: self.content_scale_factor().recip(),
        }))
    }
}
