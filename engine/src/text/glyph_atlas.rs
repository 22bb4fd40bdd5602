//! Rasterised glyphs, packed into textures as they are first used.
//!
//! A page is only ever added to. When it is full a new one is begun, and the old one lives as long as a label shows it.

use cosmic_text::{CacheKey, FontSystem, SwashCache, SwashContent};
use etagere::{AtlasAllocator, size2};
use rustc_hash::FxHashMap;

use super::glyph_outline::thicken;
use crate::base::{Color, Handle, Rect, Result};
use crate::video::{Image, Texture, VideoDriver};

const PAGE_SIDE: u32 = 1024;
/// So that a width that is animated makes few pictures.
const SPREADS_A_PIXEL: f32 = 4.0;

#[derive(Clone, Debug)]
pub(crate) struct GlyphQuad {
    pub(crate) page: Handle<Texture>,
    pub(crate) region: Rect,
    /// With y up.
    pub(crate) rect: Rect,
}

pub(super) struct GlyphAtlas {
    rasterizer: SwashCache,
    page: Option<(Handle<Texture>, AtlasAllocator)>,
    /// By glyph and spread. In pixels from the glyph's origin; `None` for a glyph that has no ink.
    quads: FxHashMap<(CacheKey, u8), Option<GlyphQuad>>,
}

impl Default for GlyphAtlas {
    fn default() -> Self {
        Self { rasterizer: SwashCache::new(), page: None, quads: FxHashMap::default() }
    }
}

impl GlyphAtlas {
    /// The glyph, thickened by `spread` pixels, up to 64.
    pub(super) fn quad(
        &mut self,
        glyph: CacheKey,
        spread: f32,
        fonts: &mut FontSystem,
        driver: &VideoDriver,
    ) -> Result<Option<GlyphQuad>> {
        let key = (glyph, (spread * SPREADS_A_PIXEL).ceil() as u8);
        if !self.quads.contains_key(&key) {
            let quad = self.add(key, fonts, driver)?;
            self.quads.insert(key, quad);
        }
        Ok(self.quads[&key].clone())
    }

    fn add(
        &mut self,
        (key, spread): (CacheKey, u8),
        fonts: &mut FontSystem,
        driver: &VideoDriver,
    ) -> Result<Option<GlyphQuad>> {
        let Some(glyph) = self.rasterizer.get_image_uncached(fonts, key).filter(|glyph| !glyph.data.is_empty()) else {
            return Ok(None);
        };
        let glyph = if spread == 0 { glyph } else { thicken(glyph, f32::from(spread) / SPREADS_A_PIXEL) };
        let (width, height) = (glyph.placement.width, glyph.placement.height);
        let rgba = if glyph.content == SwashContent::Mask {
            glyph.data.iter().flat_map(|&ink| [255, 255, 255, ink]).collect()
        } else {
            glyph.data
        };
        let mut image = Image::from_rgba(width, height, rgba)?;
        image.premultiply();

        // A clear texel all round gives a turned or scaled glyph a soft edge.
        let Some((page, x, y)) = self.make_room(width + 2, height + 2, driver)? else { return Ok(None) };
        driver.update_texture(&page, (x + 1, y + 1), &image);
        let size = [width as f32 + 2.0, height as f32 + 2.0];
        let corner = [glyph.placement.left as f32 - 1.0, glyph.placement.top as f32 + 1.0 - size[1]];
        Ok(Some(GlyphQuad { page, region: Rect::at([x as f32, y as f32], size), rect: Rect::at(corner, size) }))
    }

    /// `None` for a glyph that no page could hold.
    fn make_room(
        &mut self,
        width: u32,
        height: u32,
        driver: &VideoDriver,
    ) -> Result<Option<(Handle<Texture>, u32, u32)>> {
        let allocate = |(page, allocator): &mut (Handle<Texture>, AtlasAllocator)| {
            let corner = allocator.allocate(size2(width as i32, height as i32))?.rectangle.min;
            Some((page.grab(), corner.x as u32, corner.y as u32))
        };
        let room = self.page.as_mut().and_then(allocate);
        if room.is_some() || width.max(height) > PAGE_SIDE {
            return Ok(room);
        }
        self.quads.clear();
        let page = driver.upload("glyphs", &Image::from_fn(PAGE_SIDE, PAGE_SIDE, |_, _| Color::TRANSPARENT), true)?;
        Ok(allocate(self.page.insert((page, AtlasAllocator::new(size2(PAGE_SIDE as i32, PAGE_SIDE as i32))))))
    }
}
