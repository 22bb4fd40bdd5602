//! [`Font`], which is an outline font or a bitmap font at a size, and the loading and caching of font files.

use std::cell::RefCell;
use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::SpriteFrame;
use super::atlas::locate_texture;
use crate::base::{Error, ErrorKind, Handle, Result, check_finite};
use crate::io::{File, Location, extension_of};
use crate::scene::SceneManager;
use crate::text::{BitmapFont, Face, PageConversion, Typesetter, is_bitmap_font};
use crate::video::{Alpha, Texture, TextureFile};

// Font sizes, in points.
const DEFAULT_SIZE: f32 = 24.0;
const MIN_SIZE: f32 = 1.0;
const MAX_SIZE: f32 = 4096.0;

/// A typeface at a size. The default is DejaVu Sans at 24 points, which is built in and needs no file.
///
/// A glyph that a TrueType font lacks falls back to any other loaded font, and then to the system's fonts. A glyph that
/// no font has is drawn as a box.
#[derive(Clone, Debug, PartialEq)]
pub struct Font {
    pub(super) source: FontSource,
}

/// The glyphs of a [`Font`]. `size` is in points, and `scale` is in points per pixel of the bitmap font.
#[derive(Clone, Debug)]
pub(super) enum FontSource {
    Outline { face: Face, size: f32 },
    Bitmap { font: Rc<LoadedBitmapFont>, scale: f32 },
}

/// A bitmap font with the textures of its pages.
pub(super) struct LoadedBitmapFont {
    pub(super) metrics: BitmapFont,
    /// Indexed by each glyph's `page`.
    pub(super) pages: Vec<Handle<SpriteFrame>>,
    /// The font's file, if it has one.
    file: Option<Location>,
}

impl std::fmt::Debug for LoadedBitmapFont {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "LoadedBitmapFont({:?}, {} pages)", self.metrics.face, self.pages.len())
    }
}

impl PartialEq for FontSource {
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

impl LoadedBitmapFont {
    /// The size in pixels that the font was made at. A font that states no size has its line height.
    fn native_size(&self) -> f32 {
        if self.metrics.size > 0.0 { self.metrics.size } else { self.metrics.line_height.max(1.0) }
    }
}

impl Default for Font {
    fn default() -> Self {
        Self::outline(Face::default())
    }
}

impl Font {
    /// The same typeface at a size from 1 to 4096 points. A bitmap font is scaled from the size that its file states.
    #[must_use]
    pub fn with_size(&self, points: f32) -> Self {
        if !check_finite("Font::with_size", &points) {
            return self.clone();
        }
        let size = points.clamp(MIN_SIZE, MAX_SIZE);
        let source = match self.source.clone() {
            FontSource::Outline { face, .. } => FontSource::Outline { face, size },
            FontSource::Bitmap { font, .. } => FontSource::Bitmap { scale: size / font.native_size(), font },
        };
        Self { source }
    }

    fn outline(face: Face) -> Self {
        Self { source: FontSource::Outline { face, size: DEFAULT_SIZE } }
    }

    /// A bitmap font at its native size. Glyphs are measured from the top left corner of their page's untrimmed image.
    pub(crate) fn bitmap(metrics: BitmapFont, pages: Vec<Handle<SpriteFrame>>) -> Self {
        let font = Rc::new(LoadedBitmapFont { metrics, pages, file: None });
        Self { source: FontSource::Bitmap { font, scale: 1.0 } }
    }

    /// The font size, in points.
    pub fn size(&self) -> f32 {
        match &self.source {
            FontSource::Outline { size, .. } => *size,
            FontSource::Bitmap { font, scale } => font.native_size() * scale,
        }
    }
}

/// A device's outline font files, by identity. They are never unloaded, because they are each other's fallbacks.
#[derive(Default)]
struct OutlineFontCache {
    files: RefCell<HashMap<PathBuf, FontFile>>,
}

struct FontFile {
    location: Location,
    faces: Vec<Face>,
}

/// The bitmap font pages that are known to need no conversion, so that they are not decoded again to find that out.
#[derive(Default)]
struct PlainPageCache {
    pages: RefCell<HashSet<PageKey>>,
}

#[derive(PartialEq, Eq, Hash)]
struct PageKey {
    /// The identity of the page's image file.
    file: PathBuf,
    conversion: PageConversion,
}

impl SceneManager {
    /// Loads a BMFont file at its native size, or a TrueType or OpenType file at 24 points. A collection gives its
    /// first font.
    ///
    /// # Errors
    /// The file, or a page of it, is missing or malformed. The caches are then unchanged.
    #[doc(alias = "createWithTTF", alias = "createWithBMFont")]
    pub fn font(&self, path: impl AsRef<Path>) -> Result<Font> {
        self.font_at(&self.services.files.locate(path.as_ref())?)
    }

    /// As [`font`](Self::font), for a file that has already been located.
    pub(crate) fn font_at(&self, location: &Location) -> Result<Font> {
        if !self.services.extension::<OutlineFontCache>().files.borrow().contains_key(&location.identity()) {
            let file = location.read(&self.services.files.limits())?;
            if is_bitmap_font(&file) || extension_of(file.path()) == "xml" {
                return self.bitmap_font(&file, location);
            }
        }
        self.outline_font(location)
    }

    /// The file that `font` was loaded from, and the font's index in that file. `None` if the font has no file.
    pub(crate) fn font_file(&self, font: &Font) -> Option<(Location, usize)> {
        match &font.source {
            FontSource::Bitmap { font, .. } => Some((font.file.clone()?, 0)),
            FontSource::Outline { face, .. } => {
                let loaded = self.services.extension::<OutlineFontCache>();
                let files = loaded.files.borrow();
                files.values().find_map(|file| {
                    let index = file.faces.iter().position(|other| other == face)?;
                    Some((file.location.clone(), index))
                })
            }
        }
    }

    /// Loads the font at `index`, counted from 0, of a TrueType or OpenType collection (`.ttc`), at 24 points.
    /// [`OutlineFont::load_all`](crate::text::OutlineFont::load_all) lists a collection's fonts.
    ///
    /// # Errors
    /// The file is missing or malformed, or has fewer fonts.
    pub fn font_in_collection(&self, path: impl AsRef<Path>, index: usize) -> Result<Font> {
        self.nth_outline_font(&self.services.files.locate(path.as_ref())?, index)
    }

    /// Loads the first font of a TrueType or OpenType file, whatever the file's extension is.
    pub(crate) fn outline_font(&self, location: &Location) -> Result<Font> {
        self.nth_outline_font(location, 0)
    }

    pub(crate) fn nth_outline_font(&self, location: &Location, index: usize) -> Result<Font> {
        let loaded = self.services.extension::<OutlineFontCache>();
        let cached = loaded.files.borrow().get(&location.identity()).map(|file| file.faces.clone());
        let load = || {
            let file = location.read(&self.services.files.limits())?;
            self.services.extension::<Typesetter>().add_fonts(file.bytes().to_vec())
        };
        let faces = cached.map_or_else(load, Ok).map_err(|error| error.in_file(&location.path))?;
        let face = faces.get(index).cloned().ok_or_else(|| {
            let cause = format!("it has {} fonts, so none has the index {index}", faces.len());
            Error::new(ErrorKind::NotFound, cause).in_file(&location.path)
        });
        loaded.files.borrow_mut().insert(location.identity(), FontFile { location: location.to_absolute(), faces });
        face.map(Font::outline)
    }

    /// Stops missing glyphs from falling back to the system's fonts, so that text looks the same on every machine. Call
    /// this before creating any label.
    pub fn disable_system_fonts(&self) {
        self.services.extension::<Typesetter>().may_load_system_fonts.set(false);
    }

    fn bitmap_font(&self, file: &File, location: &Location) -> Result<Font> {
        let mut metrics = BitmapFont::parse(file, &self.services.files.limits())?;
        let pages = self.sprite_frames().roll_back_on_error(|| self.load_pages(&mut metrics, file.path()))?;
        let font = Rc::new(LoadedBitmapFont { metrics, pages, file: Some(location.to_absolute()) });
        Ok(Font { source: FontSource::Bitmap { font, scale: self.content_scale_factor().recip() } })
    }

    /// Loads the page textures. A packed page becomes one texture for each channel, so the glyphs' pages are
    /// renumbered.
    fn load_pages(&self, metrics: &mut BitmapFont, path: &Path) -> Result<Vec<Handle<SpriteFrame>>> {
        let locate = |name: &String| locate_texture(&self.services.files, path, name);
        let page_files = metrics.pages.iter().map(locate).collect::<Result<Vec<_>>>()?;
        let mut pages = Vec::new();
        let mut page_indices = HashMap::new();
        for (&id, glyph) in &mut metrics.glyphs {
            let conversion = metrics.channels.conversion_for(id);
            glyph.page = match page_indices.entry((glyph.page, conversion)) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(unknown) => {
                    pages.push(SpriteFrame::whole(&self.page_texture(&page_files[glyph.page], conversion)?));
                    *unknown.insert(pages.len() - 1)
                }
            };
        }
        Ok(pages)
    }

    /// The texture of one page. A page that needs no conversion shares the cached texture of its image file.
    fn page_texture(&self, file: &Location, conversion: PageConversion) -> Result<Handle<Texture>> {
        let driver = &self.services.driver;
        let files = &self.services.files;
        let plain_pages = self.services.extension::<PlainPageCache>();
        let key = PageKey { file: file.identity(), conversion };
        if plain_pages.pages.borrow().contains(&key) {
            return driver.texture_at(file, Alpha::Premultiply);
        }
        let variant = format!("{conversion:?}");
        if let Some(converted) = driver.texture_cache().get(&file.identity().join(&variant)) {
            return Ok(converted);
        }
        let mut page = TextureFile::read(files, file)?;
        let Some(glyphs) = conversion.convert(&page)? else {
            plain_pages.pages.borrow_mut().insert(key);
            return driver.cached_texture(file, || Ok(page.into_premultiplied()));
        };
        page.image = glyphs;
        page.premultiplied = true;
        driver.cached_texture_variant(file, &variant, || Ok(page))
    }
}
