//! Makes the textures of a map, from image files or embedded images. It applies colour keys and pre-tiles repeating
//! images.

use std::cell::Cell;
use std::path::Path;

use super::parse::{ImageDocument, ImageSource};
use super::read::locate_reference;
use crate::base::{Error, Handle, Result};
use crate::io::FileSystem;
use crate::video::{Alpha, Decoding, Image, Texture, TextureFile, VideoDriver};

/// A repeating image is tiled inside its texture up to at least this many pixels. Otherwise a tiny image would cost a
/// quad for every few pixels of the screen.
pub(super) const MIN_REPEATED_SIDE: u32 = 256;

/// The `repeats` of an image that repeats along neither axis.
pub(super) const NO_REPEAT: [bool; 2] = [false; 2];

pub(super) struct TextureLoader<'a> {
    driver: &'a VideoDriver,
    files: &'a FileSystem,
    /// The total size of the embedded, colour-keyed and pre-tiled images. It counts against the limit for one image,
    /// because a few bytes of a map can ask for many of them.
    processed_bytes: Cell<u64>,
}

impl<'a> TextureLoader<'a> {
    pub(super) fn new(driver: &'a VideoDriver, files: &'a FileSystem) -> Self {
        Self { driver, files, processed_bytes: Cell::new(0) }
    }

    /// Loads an `image` of the file `referrer`. `repeats` says whether the image repeats along x and along y.
    pub(super) fn load(&self, image: &ImageDocument, repeats: [bool; 2], referrer: &Path) -> Result<Handle<Texture>> {
        match &image.source {
            ImageSource::File(name) if image.color_key.is_none() && repeats == NO_REPEAT => {
                self.driver.texture_at(&locate_reference(self.files, referrer, "texture", name)?, Alpha::Premultiply)
            }
            ImageSource::File(name) => {
                let location = locate_reference(self.files, referrer, "texture", name)?;
                let variant = format!("colour key {:?}, repeats {repeats:?}", image.color_key);
                self.driver.cached_texture_variant(&location, &variant, || {
                    self.process(TextureFile::read(self.files, &location)?, image.color_key, repeats)
                })
            }
            ImageSource::Embedded { bytes, format } => {
                let name = format!("embedded.{format}");
                let decoded = TextureFile::decode(bytes, name.as_ref(), Decoding::of(self.files)).map_err(|error| {
                    Error::new(error.kind(), format!("an embedded picture cannot be read: {}", error.cause()))
                });
                let processed = decoded.and_then(|decoded| self.process(decoded, image.color_key, repeats));
                let uploaded =
                    processed.and_then(|processed| self.driver.create_texture(&name, &processed.image, true));
                uploaded.map_err(|error| error.in_file(referrer))
            }
        }
    }

    /// Applies the colour key, tiles the image along the axes that repeat, and premultiplies it.
    fn process(&self, mut file: TextureFile, color_key: Option<[u8; 3]>, repeats: [bool; 2]) -> Result<TextureFile> {
        let (width, height) = file.image.size();
        let copies = |side: u32, repeats: bool| if repeats { MIN_REPEATED_SIDE.div_ceil(side.max(1)) } else { 1 };
        let columns = copies(width, repeats[0]);
        let rows = copies(height, repeats[1]);
        let bytes = file.image.rgba().len() as u64 * u64::from(columns * rows);
        self.processed_bytes.set(self.processed_bytes.get() + bytes);
        self.files.limits().check_image_bytes(self.processed_bytes.get())?;

        let mut rgba = file.image.into_pixels().into_raw();
        if let Some([red, green, blue]) = color_key {
            for pixel in rgba.as_chunks_mut().0.iter_mut().filter(|pixel| **pixel == [red, green, blue, u8::MAX]) {
                *pixel = [0; 4];
            }
        }
        if columns > 1 {
            rgba = rgba.chunks((width as usize * 4).max(1)).flat_map(|row| row.repeat(columns as usize)).collect();
        }
        if rows > 1 {
            rgba = rgba.repeat(rows as usize);
        }
        file.image = Image::from_rgba(width * columns, height * rows, rgba)?;
        Ok(file.into_premultiplied())
    }
}
