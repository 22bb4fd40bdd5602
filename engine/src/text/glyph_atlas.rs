//! The glyph cache: rasterised glyphs, packed into texture pages when they are first used.
//!
//! Each [`GlyphQuad`] is an owner of its glyph's [`GlyphSlot`]. When the pages are full, the slots that only the atlas
//! owns are evicted. So text that is still drawn must keep its quads or their slots, and then never loses a glyph.

use std::rc::Rc;

use cosmic_text::fontdb::ID;
use cosmic_text::{CacheKey, CacheKeyFlags, Command, FontSystem, SwashCache, SwashContent, SwashImage};
use etagere::{AllocId, AtlasAllocator, size2};
use rustc_hash::FxHashMap;

use super::glyph_dilation::dilate;
use crate::base::{Handle, Rect, Result, vec2};
use crate::video::{Image, Texture, VideoDriver};

/// The width and height of a page, in texels.
const PAGE_SIDE: u32 = 1024;
/// The longest side of a rasterised glyph. With the widest dilation and the padding, such a glyph fills a page.
pub(super) const MAX_GLYPH_PIXELS: f32 = 880.0;
/// The widest outline that a glyph can have.
pub(super) const MAX_DILATION_PIXELS: f32 = 64.0;
/// The transparent texels on each side of a glyph. The inner one gives a rotated or scaled glyph a soft edge. The outer
/// one keeps filtering from reading what an evicted glyph left on the page.
const PADDING: u32 = 2;
/// Dilation is rounded up to these steps, so that animating an outline's width rasterises few glyphs.
const DILATION_STEPS_PER_PIXEL: f32 = 4.0;
/// If the pages are fuller than this after an eviction, a page is added. Otherwise nearly every new glyph would cause
/// another eviction.
const MAX_OCCUPANCY: f32 = 0.75;
/// Blank glyphs, such as spaces, never fill a page. This many of them cause an eviction, which bounds the cache.
const MAX_BLANK_GLYPHS: usize = 4096;

/// A rasterised glyph, and the rectangle that it is drawn into.
#[derive(Clone, Debug)]
pub(crate) struct GlyphQuad {
    pub(crate) slot: Rc<GlyphSlot>,
    /// The rectangle to draw, with y up.
    pub(crate) rect: Rect,
}

/// A glyph's region of a page. The glyph is not evicted while its slot has an owner outside the atlas.
#[derive(Debug)]
pub(crate) struct GlyphSlot {
    pub(crate) page: Handle<Texture>,
    pub(crate) region: Rect,
    allocation: AllocId,
}

struct Page {
    texture: Handle<Texture>,
    allocator: AtlasAllocator,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct GlyphKey {
    glyph: CacheKey,
    /// The dilation radius, in steps of 1 / [`DILATION_STEPS_PER_PIXEL`] pixels.
    dilation: u8,
}

pub(super) struct GlyphAtlas {
    rasterizer: SwashCache,
    /// The oldest page is filled first, so that newer pages can become empty and be freed.
    pages: Vec<Page>,
    /// Each glyph's quad, in pixels from the glyph's origin. `None` for a blank glyph.
    quads: FxHashMap<GlyphKey, Option<GlyphQuad>>,
    blank_count: usize,
    /// The longer side of each glyph's outline in ems, by font and glyph id.
    extents: FxHashMap<(ID, u16), f32>,
}

impl Default for GlyphAtlas {
    fn default() -> Self {
        Self {
            rasterizer: SwashCache::new(),
            pages: Vec::new(),
            quads: FxHashMap::default(),
            blank_count: 0,
            extents: FxHashMap::default(),
        }
    }
}

impl GlyphAtlas {
    /// The longer side of a glyph in ems, measured without rasterising it. A ligature may be many ems long.
    pub(super) fn extent(&mut self, glyph: CacheKey, fonts: &mut FontSystem) -> f32 {
        const MEASURING_SIZE: f32 = 64.0;
        *self.extents.entry((glyph.font_id, glyph.glyph_id)).or_insert_with(|| {
            let key =
                CacheKey { font_size_bits: MEASURING_SIZE.to_bits(), flags: CacheKeyFlags::DISABLE_HINTING, ..glyph };
            let outline = self.rasterizer.get_outline_commands_uncached(fonts, key).unwrap_or_default();
            let points = outline.iter().filter_map(|command| match *command {
                Command::MoveTo(to) | Command::LineTo(to) => Some([to; 3]),
                Command::QuadTo(control, to) => Some([control, to, to]),
                Command::CurveTo(first, second, to) => Some([first, second, to]),
                Command::Close => None,
            });
            let bounds = Rect::around(points.flatten().map(|point| vec2(point.x, point.y)));
            bounds.map_or(0.0, |bounds| bounds.width.max(bounds.height) / MEASURING_SIZE)
        })
    }

    /// The cached quad of a glyph that is dilated by `dilation` pixels, up to [`MAX_DILATION_PIXELS`]. The glyph is
    /// rasterised on first use. `None` if it is blank or too large for a page.
    pub(super) fn quad(
        &mut self,
        glyph: CacheKey,
        dilation: f32,
        fonts: &mut FontSystem,
        driver: &VideoDriver,
    ) -> Result<Option<GlyphQuad>> {
        let key =
            GlyphKey { glyph, dilation: (dilation.min(MAX_DILATION_PIXELS) * DILATION_STEPS_PER_PIXEL).ceil() as u8 };
        if let Some(cached) = self.quads.get(&key) {
            return Ok(cached.clone());
        }
        let quad = self.rasterize(key, fonts, driver)?;
        if quad.is_none() {
            if self.blank_count >= MAX_BLANK_GLYPHS {
                self.evict_unused();
            }
            self.blank_count += 1;
        }
        self.quads.insert(key, quad.clone());
        Ok(quad)
    }

    fn rasterize(&mut self, key: GlyphKey, fonts: &mut FontSystem, driver: &VideoDriver) -> Result<Option<GlyphQuad>> {
        let Some(mut glyph) = self.rasterizer.get_image_uncached(fonts, key.glyph) else { return Ok(None) };
        if glyph.data.is_empty() {
            return Ok(None);
        }
        if key.dilation > 0 {
            glyph = dilate(glyph, f32::from(key.dilation) / DILATION_STEPS_PER_PIXEL);
        }
        if glyph.placement.width.max(glyph.placement.height) > PAGE_SIDE - 2 * PADDING {
            return Ok(None);
        }
        let image = padded_image(&glyph)?;
        let Some(slot) = self.allocate_or_grow(&image, driver)? else { return Ok(None) };
        // The image reaches one texel past the slot's region on each side, and the region one texel past the glyph.
        driver.update_texture(&slot.page, slot.region.x as u32 - 1, slot.region.y as u32 - 1, &image)?;
        let corner = [glyph.placement.left as f32 - 1.0, glyph.placement.top as f32 + 1.0 - slot.region.height];
        Ok(Some(GlyphQuad { rect: Rect::at(corner, slot.region.size()), slot: Rc::new(slot) }))
    }

    /// Allocates a slot for `image`. If no page has room, it evicts unused glyphs, and then adds a page if it must.
    fn allocate_or_grow(&mut self, image: &Image, driver: &VideoDriver) -> Result<Option<GlyphSlot>> {
        if let Some(slot) = self.allocate(image) {
            return Ok(Some(slot));
        }
        self.evict_unused();
        let used: f32 = self.pages.iter().map(|page| page.allocator.allocated_space() as f32).sum();
        if used < MAX_OCCUPANCY * (PAGE_SIDE * PAGE_SIDE) as f32 * self.pages.len() as f32
            && let Some(slot) = self.allocate(image)
        {
            return Ok(Some(slot));
        }
        let clear = Image::from_rgba(PAGE_SIDE, PAGE_SIDE, vec![0; (PAGE_SIDE * PAGE_SIDE * 4) as usize])?;
        let texture = driver.create_dynamic_texture("glyphs", &clear)?;
        self.pages.push(Page { texture, allocator: AtlasAllocator::new(size2(PAGE_SIDE as i32, PAGE_SIDE as i32)) });
        Ok(self.allocate(image))
    }

    /// Allocates a slot for `image` on an existing page. The slot's region leaves out the outer texel of the padding.
    fn allocate(&mut self, image: &Image) -> Option<GlyphSlot> {
        let (width, height) = image.size();
        self.pages.iter_mut().find_map(|page| {
            let allocation = page.allocator.allocate(size2(width as i32, height as i32))?;
            let corner = allocation.rectangle.min;
            let region =
                Rect::new(corner.x as f32 + 1.0, corner.y as f32 + 1.0, width as f32 - 2.0, height as f32 - 2.0);
            Some(GlyphSlot { page: page.texture.grab(), region, allocation: allocation.id })
        })
    }

    /// Evicts the glyphs that no text owns, and frees all empty pages but one.
    fn evict_unused(&mut self) {
        self.blank_count = 0;
        self.quads.retain(|_, quad| {
            let Some(GlyphQuad { slot, .. }) = quad else { return false };
            let is_in_use = Rc::strong_count(slot) > 1;
            if !is_in_use && let Some(page) = self.pages.iter_mut().find(|page| page.texture == slot.page) {
                page.allocator.deallocate(slot.allocation);
            }
            is_in_use
        });
        let mut empty_pages = 0;
        self.pages.retain(|page| {
            if !page.allocator.is_empty() {
                return true;
            }
            empty_pages += 1;
            empty_pages == 1
        });
    }
}

/// The glyph as a premultiplied RGBA image, with [`PADDING`] on each side.
fn padded_image(glyph: &SwashImage) -> Result<Image> {
    let width = glyph.placement.width + 2 * PADDING;
    let height = glyph.placement.height + 2 * PADDING;
    let is_mask = glyph.content == SwashContent::Mask;
    let row_bytes = glyph.placement.width as usize * if is_mask { 1 } else { 4 };
    let mut rgba = vec![0; (width * height * 4) as usize];
    let rows = rgba.as_chunks_mut::<4>().0.chunks_mut(width as usize).skip(PADDING as usize);
    for (row, source_row) in rows.zip(glyph.data.chunks(row_bytes.max(1))) {
        let row = &mut row[PADDING as usize..];
        if is_mask {
            for (pixel, &coverage) in row.iter_mut().zip(source_row) {
                *pixel = [coverage; 4];
            }
        } else {
            row.as_flattened_mut()[..source_row.len()].copy_from_slice(source_row);
        }
    }
    let mut image = Image::from_rgba(width, height, rgba)?;
    if !is_mask {
        image.premultiply();
    }
    Ok(image)
}
