//! Parses BMFont's text and XML formats, which have the same tags and attributes.

use std::collections::BTreeMap;

use super::bitmap_channels::{ChannelContent, DistanceField};
use super::bitmap_charset::{Charset, RawFont};
use super::bitmap_font::{BitmapFontFormat, Glyph, no_such_page};
use crate::base::{Error, Place, Rect, Result, vec2};
use crate::io::Element;

/// The `distanceRange` of a distance field font that gives none, in pixels.
const DEFAULT_DISTANCE_RANGE: u8 = 4;

pub(super) fn from_text(text: &str) -> Result<RawFont> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let tags: Vec<_> = text.split(['\n', '\r']).zip(1..).map(|(text, line)| parse_line(text, line)).collect();
    from_tags(tags.iter(), BitmapFontFormat::Text)
}

pub(super) fn from_xml(root: &Element) -> Result<RawFont> {
    let tags = root.children.iter().flat_map(|child| std::iter::once(child).chain(&child.children));
    from_tags(tags, BitmapFontFormat::Xml)
}

fn from_tags<'a>(tags: impl Iterator<Item = &'a Element> + Clone, format: BitmapFontFormat) -> Result<RawFont> {
    let named = |name: &'static str| tags.clone().filter(move |tag| tag.is(name));
    let no_common = || Error::malformed(Place::Line(1), "this is not a BMFont: it has no `common`");
    let common = named("common").next().ok_or_else(no_common)?;
    let mut raw = RawFont::default();
    let font = &mut raw.font;
    font.format = format;
    font.line_height = common.number("lineHeight")?;
    font.base = common.number_or("base", 0.0)?;
    // Tools other than BMFont write the channel and charset fields carelessly, so a bad value there is no error.
    let is_set = |tag: &Element, key| tag.number::<f32>(key).is_ok_and(|number| number != 0.0);
    font.channels.is_packed = is_set(common, "packed");
    font.channels.contents = ["redChnl", "greenChnl", "blueChnl", "alphaChnl"]
        .map(|key| common.number(key).map_or(ChannelContent::Unknown, ChannelContent::from_number));
    for info in named("info") {
        font.face = info.string("face");
        font.size = info.number_or::<f32>("size", 0.0)?.abs();
        font.channels.has_outline = is_set(info, "outline");
        if !is_set(info, "unicode") {
            raw.charset = Charset::from_name(&info.string("charset"));
        }
    }
    font.channels.distance_field = named("distanceField").next().map(|field| DistanceField {
        is_multi_channel: matches!(field.attribute("fieldType"), Some("msdf" | "mtsdf")),
        range: field
            .number::<f32>("distanceRange")
            .map_or(DEFAULT_DISTANCE_RANGE, |range| range.round().max(1.0) as u8),
    });
    let mut pages = BTreeMap::new();
    for page in named("page") {
        pages.insert(page.number_or("id", 0u32)?, page.string("file"));
    }
    // Page ids may have gaps, so a glyph's page becomes an index into this list.
    let page_ids: Vec<u32> = pages.keys().copied().collect();
    font.pages = pages.into_values().collect();

    // The id -1 is BMFont's glyph for invalid characters, which a Rust string cannot hold.
    let is_invalid = |tag: &Element, key| tag.attribute(key) == Some("-1");
    for tag in named("char").filter(|tag| !is_invalid(tag, "id")) {
        let id = tag.number("id")?;
        let page = tag.number_or("page", 0)?;
        let glyph = Glyph {
            rect: Rect::new(tag.number("x")?, tag.number("y")?, tag.number("width")?, tag.number("height")?),
            offset: vec2(tag.number("xoffset")?, tag.number("yoffset")?),
            advance: tag.number("xadvance")?,
            page: page_ids
                .binary_search(&page)
                .map_err(|_| tag.error(no_such_page(id, page as usize, page_ids.len())))?,
        };
        font.glyphs.insert(id, glyph);
        if font.channels.is_packed {
            font.channels.glyph_masks.insert(id, tag.number_or("chnl", 0)?);
        }
    }
    for tag in named("kerning").filter(|tag| !is_invalid(tag, "first") && !is_invalid(tag, "second")) {
        font.kerning.insert((tag.number("first")?, tag.number("second")?), tag.number("amount")?);
    }

    let declared_count = named("chars").next().and_then(|tag| tag.number("count").ok()).unwrap_or(0);
    let found = named("char").count();
    // Some tools declare one glyph too many.
    if found + 1 < declared_count {
        raw.warnings.push(format!("it has {found} of its {declared_count} glyphs; it may have been cut short"));
    }
    Ok(raw)
}

/// Parses a line of the text format, such as `char id=34 letter=""" x=5`, into the XML element that it stands for.
fn parse_line(text: &str, line: usize) -> Element {
    let (name, mut rest) = text.trim().split_once([' ', '\t']).unwrap_or((text.trim(), ""));
    let mut tag = Element { name: name.to_owned(), line, ..Element::default() };
    while let Some((before, after)) = rest.split_once('=') {
        let value;
        (value, rest) = match after.strip_prefix('"') {
            Some(quoted) => quoted.split_at(quoted_length(quoted)),
            None => after.split_at(unquoted_length(after)),
        };
        tag.attributes.push((before.split_whitespace().last().unwrap_or_default().to_owned(), value.to_owned()));
    }
    tag
}

/// The length of a quoted value. The format has no escapes, so the value ends at the first quote that ends a word.
fn quoted_length(text: &str) -> usize {
    let ends_word = |&at: &usize| text[at + 1..].chars().next().is_none_or(char::is_whitespace);
    text.match_indices('"').map(|(at, _)| at).find(ends_word).unwrap_or(text.len())
}

/// The length of an unquoted value. Hiero pads numbers to a fixed width, and leaves no space after a number that fills
/// it: `id=128512x=2`.
fn unquoted_length(text: &str) -> usize {
    let end = text.find([' ', '\t', '=']).unwrap_or(text.len());
    if text[end..].starts_with('=') {
        text[..end].trim_end_matches(|letter: char| letter.is_ascii_alphabetic()).len()
    } else {
        end
    }
}
