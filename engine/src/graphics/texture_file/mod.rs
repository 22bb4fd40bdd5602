//! Decoding image files and GPU texture containers to 8-bit RGBA. The format is detected from the content.
//!
//! Each container's file parses its header into a `source::Header`. `pixel_format` then decodes the base mip level.
//! Nothing here touches the GPU, so decoding can run on any thread.

mod astc;
mod basis;
mod block_compression;
mod ccz;
mod dds;
mod float_formats;
mod image_formats;
mod ktx1;
mod ktx2;
mod pixel_format;
mod pkm;
mod png_chunks;
mod pvr;
mod source;
mod uncompressed;

use std::borrow::Cow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

pub use pixel_format::PixelFormat;

use super::{HdrImage, Image};
use crate::base::{Error, Place, Result};
use crate::io::{FileSystem, Limits, Location, inflate, is_gzip};
use source::Source;

/// The file extensions of each format. Only TGA, which has no signature, is detected by its extension.
const EXTENSIONS: [(Container, &[&str]); 16] = [
    (Container::Png, &["png", "apng"]),
    (Container::Jpeg, &["jpg", "jpeg", "jfif"]),
    (Container::Bmp, &["bmp"]),
    (Container::Tga, &["tga"]),
    (Container::Gif, &["gif"]),
    (Container::Tiff, &["tif", "tiff"]),
    (Container::WebP, &["webp"]),
    (Container::Pvr3, &["pvr", "ccz", "gz"]),
    (Container::Pkm, &["pkm"]),
    (Container::Dds, &["dds"]),
    (Container::Ktx1, &["ktx"]),
    (Container::Ktx2, &["ktx2"]),
    (Container::Basis, &["basis"]),
    (Container::Astc, &["astc"]),
    (Container::Hdr, &["hdr"]),
    (Container::Exr, &["exr"]),
];

/// Whether `extension`, in lower case, is that of an image or texture format.
pub(crate) fn is_texture_extension(extension: &str) -> bool {
    container_for_extension(extension).is_some()
}

fn container_for_extension(extension: &str) -> Option<Container> {
    EXTENSIONS.iter().find(|(_, extensions)| extensions.contains(&extension)).map(|(container, _)| *container)
}

/// A decoded image or texture file: its base mip level, and the metadata of its header.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TextureFile {
    /// The pixels, from the top row down. Nothing has been multiplied or divided by alpha.
    pub image: Image,
    /// The file's format.
    pub container: Container,
    /// The compression or encryption around the file.
    pub wrapper: Wrapper,
    /// How the pixels were stored. For PNG, JPEG and similar formats this is `I8` if they are grey, and otherwise
    /// `Rgba8888`.
    pub pixel_format: PixelFormat,
    /// How many mip levels the file has. Only the base level is read, and the driver generates the rest.
    pub mip_levels: u32,
    /// Whether the colours have been multiplied by alpha.
    pub premultiplied: bool,
}

/// The format of an image or texture file.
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
    Dds,
    Ktx1,
    Ktx2,
    Basis,
    Astc,
    Hdr,
    Exr,
}

/// The compression or encryption around an image or texture file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names explain themselves")]
pub enum Wrapper {
    None,
    Gzip,
    Ccz,
    EncryptedCcz,
}

/// The settings of a [`FileSystem`] that decoding needs. Unlike the file system, they can be sent to another thread.
#[derive(Clone, Copy)]
pub(crate) struct Decoding {
    pub(crate) limits: Limits,
    /// The key of encrypted CCZ files.
    key: Option<u128>,
}

impl Decoding {
    pub(crate) fn of(files: &FileSystem) -> Self {
        Self { limits: files.limits(), key: files.texture_key() }
    }
}

impl TextureFile {
    /// Reads a file of any [`Container`], which may be wrapped in gzip or CCZ. An ETC1 texture takes its alpha from the
    /// file `NAME@alpha`, if that is beside it.
    ///
    /// # Errors
    /// The file is missing, damaged, of another format, past the [`Limits`], or encrypted with another key than
    /// [the file system's](FileSystem::set_texture_key).
    pub fn load(files: &FileSystem, path: impl AsRef<Path>) -> Result<Self> {
        Self::read(files, &files.locate(path.as_ref())?)
    }

    /// Like [`load`](Self::load), for a file that has already been located.
    pub(crate) fn read(files: &FileSystem, file: &Location) -> Result<Self> {
        Self::read_with_alpha(file, || Self::alpha_file_of(files, file), Decoding::of(files))
    }

    /// Finds the alpha file of `file`. ETC1 has no alpha, so cocos2d-x keeps it in the red channel of a second texture,
    /// `NAME@alpha`.
    pub(crate) fn alpha_file_of(files: &FileSystem, file: &Location) -> Option<Location> {
        let mut name = file.path.clone().into_os_string();
        name.push("@alpha");
        files.locate(name.as_ref()).ok()
    }

    /// Like [`read`](Self::read), for a thread that has no file system. `alpha_file` is called only for ETC1.
    pub(crate) fn read_with_alpha(
        file: &Location,
        alpha_file: impl FnOnce() -> Option<Location>,
        decoding: Decoding,
    ) -> Result<Self> {
        let read = |file: &Location| Self::decode(file.read(&decoding.limits)?.bytes(), &file.path, decoding);
        let mut texture = read(file)?;
        if texture.pixel_format == PixelFormat::Etc1
            && let Some(alpha_file) = alpha_file()
        {
            let (width, height) = texture.image.size();
            let mut alpha = read(&alpha_file)?.image;
            if alpha.size() != (width, height) {
                alpha = alpha.resized(width, height);
            }
            let mut rgba = texture.image.into_pixels().into_raw();
            for (pixel, [red, ..]) in rgba.as_chunks_mut::<4>().0.iter_mut().zip(alpha.rgba().as_chunks::<4>().0) {
                pixel[3] = *red;
            }
            texture.image = Image::from_rgba(width, height, rgba)?;
        }
        Ok(texture)
    }

    /// Decodes the content of a file. `path` is used in messages, and to recognise a TGA.
    pub(crate) fn decode(bytes: &[u8], path: &Path, decoding: Decoding) -> Result<Self> {
        decode_guarded(bytes, path, decoding, |source, wrapper| Ok(Self { wrapper, ..decode_container(source)? }))
    }

    /// The size of a JPEG, read from its header. Returns `None` for any other format, and for a JPEG that decoding
    /// would reject or warn about: one that is truncated, too large, or has an Exif orientation.
    pub(crate) fn jpeg_size(bytes: &[u8], path: &Path, limits: &Limits) -> Option<(u32, u32)> {
        catch_unwind(AssertUnwindSafe(|| image_formats::jpeg_size(Source { bytes, path, limits }))).ok()?
    }

    /// A file with one RGBA level, straight alpha and no wrapper.
    fn plain(image: Image, container: Container) -> Self {
        Self {
            image,
            container,
            wrapper: Wrapper::None,
            pixel_format: PixelFormat::Rgba8888,
            mip_levels: 1,
            premultiplied: false,
        }
    }

    /// Multiplies the colours by alpha, unless that has been done.
    pub(crate) fn into_premultiplied(mut self) -> Self {
        if !std::mem::replace(&mut self.premultiplied, true) {
            self.image.premultiply();
        }
        self
    }
}

/// Decodes the content of a file to linear light. Radiance and OpenEXR files keep their range.
pub(super) fn decode_hdr(bytes: &[u8], path: &Path, decoding: Decoding) -> Result<HdrImage> {
    decode_guarded(bytes, path, decoding, |source, _| match float_formats::detect(source.bytes) {
        Some(container) => {
            let pixels = float_formats::decode_floats(source, container)?;
            HdrImage::from_channels(pixels.size, pixels.channels, &pixels.values)
        }
        None => Ok(HdrImage::from(&decode_container(source)?.image)),
    })
}

/// Runs `decode` on what is inside the file's wrapper, and gives any error the file's name.
fn decode_guarded<T>(
    bytes: &[u8],
    path: &Path,
    decoding: Decoding,
    decode: impl FnOnce(Source<'_>, Wrapper) -> Result<T>,
) -> Result<T> {
    let (wrapper, bytes) = remove_wrapper(bytes, decoding).map_err(|error| error.at(Place::Offset(0)).in_file(path))?;
    let source = Source { bytes: &bytes, path, limits: &decoding.limits };
    // Third-party decoders can panic on damaged input, by indexing out of bounds or by overflow.
    catch_unwind(AssertUnwindSafe(|| decode(source, wrapper)))
        .unwrap_or_else(|_| Err(Error::malformed(Place::Offset(0), "the picture is too damaged to decode")))
        .map_err(|error| error.in_file(path))
}

/// Detects the wrapper around a file, and returns it with the decrypted and decompressed content.
fn remove_wrapper(bytes: &[u8], decoding: Decoding) -> Result<(Wrapper, Cow<'_, [u8]>)> {
    let limits = &decoding.limits;
    Ok(match bytes {
        [b'C', b'C', b'Z', b'!', ..] => (Wrapper::Ccz, ccz::decompress(bytes, limits)?.into()),
        [b'C', b'C', b'Z', b'p', ..] => {
            let decrypted = ccz::decrypt(bytes, decoding.key)?;
            (Wrapper::EncryptedCcz, ccz::decompress(&decrypted, limits)?.into())
        }
        _ if is_gzip(bytes) => (Wrapper::Gzip, inflate(bytes, limits)?.into()),
        _ => (Wrapper::None, bytes.into()),
    })
}

/// Chooses a container's decoder by the file's signature.
fn decode_container(source: Source<'_>) -> Result<TextureFile> {
    match source.bytes {
        [b'P', b'V', b'R', 3, ..] => pvr::decode_version_3(source),
        [b'P', b'K', b'M', b' ', ..] => pkm::decode(source),
        [b'D', b'D', b'S', b' ', ..] => dds::decode(source),
        [0x13, 0xAB, 0xA1, 0x5C, ..] => astc::decode(source),
        bytes if bytes.starts_with(ktx1::SIGNATURE) => ktx1::decode(source),
        bytes if bytes.starts_with(ktx2::SIGNATURE) => ktx2::decode(source),
        bytes if bytes.starts_with(basis::SIGNATURE) => basis::decode(source),
        bytes if bytes.get(44..48) == Some(b"PVR!") => pvr::decode_version_2(source),
        bytes => match float_formats::detect(bytes) {
            Some(container) => float_formats::decode(source, container),
            None => image_formats::decode(source),
        },
    }
}
