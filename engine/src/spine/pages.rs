//! Loading the textures of an atlas's pages, and deciding whether each has premultiplied alpha.

use std::path::Path;

use super::version::Version;
use super::{AtlasPage, SkeletonData};
use crate::base::{Error, ErrorKind, Handle, Result, Vec2, vec2};
use crate::io::{FileSystem, Location, NOT_UTF_8_ADVICE, has_undecoded_bytes};
use crate::video::{Image, Texture, TextureFile, VideoDriver};

/// How the alpha of a page's image is interpreted.
#[derive(Clone, Copy)]
enum PageAlpha {
    Premultiplied,
    Straight,
    /// Straight, unless the image's format has a flag for premultiplied alpha and that flag is set.
    AsFileSays,
    /// Premultiplied if no texel has a colour above its alpha.
    ByTexels,
}

impl PageAlpha {
    fn of(page: &AtlasPage, version: Version, forced: Option<bool>) -> Self {
        match forced {
            Some(true) => Self::Premultiplied,
            Some(false) => Self::Straight,
            None if page.premultiplied => Self::Premultiplied,
            None if page.has_pma_key || version >= Version::V4_0 => Self::AsFileSays,
            None => Self::ByTexels,
        }
    }

    /// Each interpretation is cached separately, so that a page does not depend on what else has loaded its file.
    fn cache_variant(self) -> &'static str {
        match self {
            Self::Premultiplied => "premultiplied Spine page",
            Self::Straight => "straight Spine page",
            Self::AsFileSays => "Spine page",
            Self::ByTexels => "old Spine page",
        }
    }
}

/// Loads one texture for each page. `premultiplied`, if given, overrides the atlas and the images.
pub(super) fn load_textures(
    data: &SkeletonData,
    atlas: &Path,
    premultiplied: Option<bool>,
    files: &FileSystem,
    driver: &VideoDriver,
) -> Result<Vec<Handle<Texture>>> {
    let load = |page: &AtlasPage| {
        let image_file = locate(page, atlas, files)?;
        if premultiplied != Some(false)
            && let Some(declared) = driver.declared_premultiplied_texture(&image_file)
        {
            return Ok(declared);
        }
        let alpha = PageAlpha::of(page, data.content.version, premultiplied);
        driver.cached_texture_variant(&image_file, alpha.cache_variant(), || {
            let mut file = TextureFile::read(files, &image_file)?;
            file.premultiplied = match alpha {
                PageAlpha::Premultiplied => true,
                PageAlpha::Straight => false,
                PageAlpha::AsFileSays => file.premultiplied,
                PageAlpha::ByTexels => file.premultiplied || has_no_color_above_alpha(&file.image),
            };
            Ok(file.into_premultiplied())
        })
    };
    data.content.atlas.pages.iter().map(load).collect()
}

fn locate(page: &AtlasPage, atlas: &Path, files: &FileSystem) -> Result<Location> {
    files.locate_beside(atlas, page.name.as_ref()).map_err(|_| {
        let mut cause = format!("its page {:?} cannot be found", page.name);
        if has_undecoded_bytes(&page.name) {
            cause += &format!(": {NOT_UTF_8_ADVICE}");
        }
        Error::new(ErrorKind::NotFound, cause)
    })
}

fn has_no_color_above_alpha(image: &Image) -> bool {
    image.rgba().as_chunks().0.iter().all(|&[r, g, b, a]| r <= a && g <= a && b <= a)
}

/// Warns of what makes the pages look different from the editor, once for each kind of problem.
pub(super) fn warn_of_page_problems(data: &SkeletonData) {
    let pages = &data.content.atlas.pages;
    let file = data.content.atlas.file.as_ref().unwrap_or(&data.content.file).display();
    let image_size = |page: usize| to_vector(data.textures[page].size());
    let page_size = |page: usize| pages[page].size.map_or_else(|| image_size(page), to_vector);

    if let Some(page) = (0..pages.len()).find(|&page| !has_same_aspect_ratio(page_size(page), image_size(page))) {
        let [declared, actual] = [page_size(page), image_size(page)].map(|size| format!("{}x{}", size.x, size.y));
        log::warn!(
            "{file}: the page {:?} should be {declared}, but is {actual}; it is stretched to fit",
            pages[page].name
        );
    }
    let outside_page = data.content.atlas.regions.iter().find(|region| {
        let footprint = region.packing.footprint();
        let size = page_size(region.page);
        let [repeats_x, repeats_y] = pages[region.page].repeats;
        (!repeats_x && footprint.max().x > size.x) || (!repeats_y && footprint.max().y > size.y)
    });
    if let Some(region) = outside_page {
        log::warn!("{file}: the region {:?} does not lie within its page {:?}", region.name, pages[region.page].name);
    }
    if let Some(page) = pages.iter().find(|page| page.is_alpha_only) {
        log::warn!("{file}: the format of the page {:?} is not read; it is drawn as its picture is", page.name);
    }
}

fn to_vector((width, height): (u32, u32)) -> Vec2 {
    vec2(width as f32, height as f32)
}

/// Allows for each side having been rounded to whole pixels.
fn has_same_aspect_ratio(size: Vec2, scaled: Vec2) -> bool {
    size.perp_dot(scaled).abs() <= size.x + size.y
}
