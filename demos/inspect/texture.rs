//! The `inspect` report on an image or texture file.

use std::path::Path;

use marshlight::prelude::*;
use marshlight::video::{TextureFile, Wrapper};
use serde::Serialize;

use super::name_of;

#[derive(Serialize)]
#[serde(tag = "kind", rename = "texture")]
pub struct Report {
    #[serde(flatten)]
    header: Header,
    mean: [f64; 4],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pixels: Vec<Option<[u8; 4]>>,
}

#[derive(Serialize)]
pub struct Header {
    container: String,
    wrapper: String,
    pixel_format: String,
    size: (u32, u32),
    mip_levels: u32,
    premultiplied: bool,
}

impl Header {
    pub fn of(file: &TextureFile) -> Self {
        Self {
            container: name_of(file.container),
            wrapper: if file.wrapper == Wrapper::EncryptedCcz {
                "ccz-encrypted".to_owned()
            } else {
                name_of(file.wrapper)
            },
            pixel_format: name_of(file.pixel_format).to_uppercase(),
            size: file.image.size(),
            mip_levels: file.mip_levels,
            premultiplied: file.premultiplied,
        }
    }
}

pub fn report(files: &FileSystem, path: &Path, pixels: &[[u32; 2]]) -> marshlight::Result<Report> {
    let file = TextureFile::load(files, path)?;
    Ok(Report {
        header: Header::of(&file),
        mean: mean_of(&file.image),
        pixels: pixels.iter().map(|&[x, y]| file.image.pixel(x, y)).collect(),
    })
}

/// The mean red, green, blue and alpha of `image`, each from 0 to 255.
pub fn mean_of(image: &Image) -> [f64; 4] {
    let sum = |channel: usize| image.rgba().iter().skip(channel).step_by(4).map(|&level| f64::from(level)).sum::<f64>();
    [0, 1, 2, 3].map(|channel| sum(channel) * 4.0 / image.rgba().len().max(1) as f64)
}
