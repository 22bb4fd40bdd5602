//! Bitmap fonts, from their documents and their images.

use std::collections::{HashMap, HashSet};

use serde::Deserialize;

use super::Loader;
use super::contents::native_file;
use crate::base::{Rect, Result, vec2};
use crate::creator::lenient::Lenient;
use crate::creator::warnings::Warnings;
use crate::creator::{Asset, AssetInfo, AssetType};
use crate::sprite::{Font, SpriteFrame};
use crate::text::{BitmapFont, Glyph, PageChannels};
use crate::video::{Alpha, Decoding};

impl Loader {
    /// `page` is a sprite frame or a texture. If its glyphs are grey levels or are packed into single channels, the
    /// font gets converted textures of its own.
    pub(super) fn bitmap_font(&self, mut metrics: BitmapFont, page: &Asset) -> Result<Font> {
        let frame = page.frame_or_whole_texture()?;
        let mut pages = vec![frame.grab(); metrics.pages.len().max(1)];
        let texture = match page.info().dependencies().first() {
            Some(&texture) if page.info().is(AssetType::SpriteFrame) => self.database.get(texture),
            _ => Some(page.info()),
        };
        let size = frame.texture().map(|texture| vec2(texture.size().0 as f32, texture.size().1 as f32));
        // A frame that is only a part of its texture lies on an AutoAtlas page, and needs no conversion.
        if size != Some(frame.shape().source_size) {
            return Ok(Font::bitmap(metrics, pages));
        }
        let Some(texture) = texture else { return Ok(Font::bitmap(metrics, pages)) };
        let file = Alpha::AsStored.read(native_file(texture)?, self.decoding)?;
        let mut page_by_conversion = HashMap::new();
        for (&code, glyph) in &mut metrics.glyphs {
            let conversion = metrics.channels.conversion_for(code);
            if let Some(&page) = page_by_conversion.get(&conversion) {
                glyph.page = page;
                continue;
            }
            glyph.page = 0;
            if let Some(image) = conversion.convert(&file)? {
                glyph.page = pages.len();
                let converted = self.scene()?.services.driver.create_texture(&texture.display_name(), &image, true)?;
                pages.push(SpriteFrame::whole(&converted));
            }
            page_by_conversion.insert(conversion, glyph.page);
        }
        Ok(Font::bitmap(metrics, pages))
    }
}

/// Whether `texture`, the page of `font`, holds its glyphs in single channels. An AutoAtlas would spoil those.
pub(in crate::creator) fn has_channel_page(font: &AssetInfo, texture: &AssetInfo, decoding: Decoding) -> Result<bool> {
    let metrics = font_metrics(Lenient::new(font.document()?.asset(), &Warnings::default()))?;
    let file = Alpha::AsStored.read(native_file(texture)?, decoding)?;
    let conversions: HashSet<_> = metrics.glyphs.keys().map(|&code| metrics.channels.conversion_for(code)).collect();
    Ok(conversions.into_iter().any(|conversion| matches!(conversion.convert(&file), Ok(Some(_)))))
}

pub(super) fn font_metrics(json: Lenient<'_>) -> Result<BitmapFont> {
    let config = json.get("_fntConfig");
    let font_file = json.get("fntDataStr").text();
    let mut font = if !config.is_present()
        && let Some(text) = font_file
    {
        BitmapFont::from_text(text)?
    } else {
        BitmapFont {
            line_height: config.get("commonHeight").number(),
            size: config.get("fontSize").number(),
            // Only marshlight's import writes `channels`.
            channels: PageChannels::deserialize(config.get("channels").value()).unwrap_or_default(),
            ..BitmapFont::default()
        }
    };
    let size = json.get("fontSize").number();
    if size > 0.0 {
        font.size = size;
    }
    for (code, glyph) in config.get("fontDefDictionary").entries() {
        let [x, y, width, height] = ["x", "y", "width", "height"].map(|key| glyph.get("rect").get(key).number());
        let [left, top, advance] = ["xOffset", "yOffset", "xAdvance"].map(|key| glyph.get(key).number());
        let glyph = Glyph { rect: Rect::new(x, y, width, height), offset: vec2(left, top), advance, page: 0 };
        if let Ok(code) = code.parse::<u32>() {
            font.glyphs.insert(code, glyph);
        }
    }
    for (pair, amount) in config.get("kerningDict").entries() {
        // A key holds the first character in its high 16 bits, and the second in its low 16.
        if let Ok(pair) = pair.parse::<i64>() {
            font.kerning.insert((pair as u32 >> 16, pair as u32 & 0xFFFF), amount.number());
        }
    }
    Ok(font)
}
