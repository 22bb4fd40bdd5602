//! Picture files of every format that is read, told apart by their content.

mod ccz;
mod common;
mod pixels;
mod pvr;

use std::borrow::Cow;
use std::path::Path;

pub use pixels::PixelFormat;

use super::Image;
use crate::base::{Place, Result};
use crate::io::{FileSystem, Limits, inflate, is_gzip};

/// A picture file's largest level as it is stored, and what the file says of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TextureFile {
    /// The pixels. Nothing has been multiplied or divided by alpha.
    pub image: Image,
    /// The file's format.
    pub container: Container,
    /// What that was packed in.
    pub wrapper: Wrapper,
    /// How the pixels were stored; `Rgba8888` for all but PVR and PKM files.
    pub pixel_format: PixelFormat,
    /// How many mipmap levels the file has. The driver makes its own.
    pub mip_levels: u32,
    /// Whether the colours have been multiplied by alpha.
    pub premultiplied: bool,
}

/// The format of a picture file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names explain themselves")]
pub enum Container {
    Png,
    Jpeg,
    Bmp,
    Tga,
    Gif,
    Tiff,
    WebP,
    Pvr2,
    Pvr3,
    Pkm,
}

/// The compression around a picture file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names explain themselves")]
pub enum Wrapper {
    None,
    Gzip,
    Ccz,
    EncryptedCcz,
}

/// All that decoding needs of a file system, in a form that can go to another thread.
#[derive(Clone, Copy)]
pub(crate) struct Decoding {
    pub(crate) limits: Limits,
    key: Option<u128>,
}

impl Decoding {
    pub(crate) fn of(files: &FileSystem) -> Self {
        Self { limits: files.limits(), key: files.texture_key() }
    }
}

impl TextureFile {
    /// Reads a PNG, JPEG, BMP, TGA, GIF, TIFF, WebP, PVR or PKM file, which may be packed as gzip or CCZ.
    ///
    /// # Errors
    /// The file is missing, damaged, of another format, past the [`Limits`], or encrypted with another key than
    /// [the file system's](FileSystem::set_texture_key).
    pub fn load(files: &FileSystem, path: impl AsRef<Path>) -> Result<Self> {
        let file = files.read(path)?;
        Self::decode(file.bytes(), file.path(), Decoding::of(files))
    }

    pub(crate) fn decode(bytes: &[u8], path: &Path, decoding: Decoding) -> Result<Self> {
        let limits = &decoding.limits;
        let unpacked = match bytes {
            [b'C', b'C', b'Z', b'!', ..] => ccz::unpack(bytes, limits).map(|bytes| (Wrapper::Ccz, Cow::Owned(bytes))),
            [b'C', b'C', b'Z', b'p', ..] => ccz::decrypt(bytes, decoding.key)
                .and_then(|plain| ccz::unpack(&plain, limits))
                .map(|bytes| (Wrapper::EncryptedCcz, bytes.into())),
            _ if is_gzip(bytes) => inflate(bytes, limits).map(|bytes| (Wrapper::Gzip, bytes.into())),
            _ => Ok((Wrapper::None, bytes.into())),
        };
        let decoded = unpacked.map_err(|error| error.at(Place::Offset(0))).and_then(|(wrapper, bytes)| {
            let file = pvr::decode(&bytes, limits).unwrap_or_else(|| common::decode(&bytes, path, limits));
            file.map(|file| Self { wrapper, ..file })
        });
        decoded.map_err(|error| error.in_file(path))
    }

    fn plain(image: Image, container: Container) -> Self {
        let (wrapper, pixel_format) = (Wrapper::None, PixelFormat::Rgba8888);
        Self { image, container, wrapper, pixel_format, mip_levels: 1, premultiplied: false }
    }

    /// Multiplies the colours by alpha, unless that has been done.
    pub(crate) fn into_premultiplied(mut self) -> Self {
        if !std::mem::replace(&mut self.premultiplied, true) {
            self.image.premultiply();
        }
        self
    }
}
