//! Parses BMFont's binary format, version 3: a header, then blocks that each block_start with a type and a size.

use super::bitmap_channels::ChannelContent;
use super::bitmap_charset::{Charset, RawFont};
use super::bitmap_font::{BitmapFont, BitmapFontFormat, Glyph, no_such_page};
use crate::base::{Rect, Result, vec2};
use crate::io::Reader;

pub(super) const MAGIC: &[u8] = b"BMF";

const INFO_BLOCK: u8 = 1;
const COMMON_BLOCK: u8 = 2;
const PAGES_BLOCK: u8 = 3;
const CHARS_BLOCK: u8 = 4;
const KERNING_BLOCK: u8 = 5;

const CHAR_RECORD_BYTES: usize = 20;
const KERNING_RECORD_BYTES: usize = 10;

// BMFont numbers the bits of a bit field from the highest, and other tools from the lowest. Either bit is accepted.
const UNICODE_FLAG: u8 = 0x40 | 0x02;
const PACKED_FLAG: u8 = 0x01 | 0x80;

pub(super) fn read(file: Reader<'_>) -> Result<RawFont> {
    let mut file = file.skipped(MAGIC.len())?;
    let at_version = file;
    if file.u8()? != 3 {
        return Err(at_version.error("only version 3 of binary BMFonts is read"));
    }
    let mut raw = RawFont::default();
    raw.font.format = BitmapFontFormat::Binary;
    while !file.is_empty() {
        let block_start = file;
        let block_type = file.u8()?;
        let length = file.u32()?;
        let mut block = file.take(length as usize).map_err(|_| block_start.error("the font is truncated"))?;
        let font = &mut raw.font;
        match block_type {
            INFO_BLOCK => raw.charset = read_info(block, font)?,
            COMMON_BLOCK => read_common(block, font)?,
            PAGES_BLOCK => {
                while !block.is_empty() {
                    font.pages.push(read_name(&mut block)?);
                }
            }
            CHARS_BLOCK => {
                let count = block.remaining() / CHAR_RECORD_BYTES;
                block.records(count, CHAR_RECORD_BYTES, |record| read_glyph(record, font))?;
            }
            KERNING_BLOCK => {
                let count = block.remaining() / KERNING_RECORD_BYTES;
                block.records(count, KERNING_RECORD_BYTES, |record| read_kerning_pair(record, font))?;
            }
            _ => return Err(block_start.error("this is no block of a BMFont")),
        }
    }
    if raw.font.glyphs.is_empty() { Err(file.error("the font is truncated: it has no glyphs")) } else { Ok(raw) }
}

/// Reads a string up to its null terminator, or to the end of the block if it has none.
fn read_name(block: &mut Reader<'_>) -> Result<String> {
    block.text().or_else(|_| block.fixed_text(block.remaining()))
}

fn read_info(mut block: Reader<'_>, font: &mut BitmapFont) -> Result<Charset> {
    font.size = f32::from(block.i16()?).abs();
    let [flags, charset, .., outline] = block.array::<12>()?;
    font.channels.has_outline = outline > 0;
    font.face = read_name(&mut block)?;
    Ok(if flags & UNICODE_FLAG == 0 { Charset::from_windows_id(charset) } else { Charset::Unicode })
}

fn read_common(mut block: Reader<'_>, font: &mut BitmapFont) -> Result<()> {
    font.line_height = block.u16()?.into();
    font.base = block.u16()?.into();
    if let Ok([.., flags, alpha, red, green, blue]) = block.array::<11>() {
        font.channels.is_packed = flags & PACKED_FLAG != 0;
        font.channels.contents = [red, green, blue, alpha].map(ChannelContent::from_number);
    }
    Ok(())
}

fn read_glyph(mut record: Reader<'_>, font: &mut BitmapFont) -> Result<()> {
    let record_start = record;
    let id = record.u32()?;
    let rect = Rect::new(record.u16()?.into(), record.u16()?.into(), record.u16()?.into(), record.u16()?.into());
    let offset = vec2(record.i16()?.into(), record.i16()?.into());
    let advance = record.i16()?.into();
    let page = record.u8()?.into();
    if page >= font.pages.len() {
        return Err(record_start.error(no_such_page(id, page, font.pages.len())));
    }
    font.glyphs.insert(id, Glyph { rect, offset, advance, page });
    if font.channels.is_packed {
        font.channels.glyph_masks.insert(id, record.u8()?);
    }
    Ok(())
}

fn read_kerning_pair(mut record: Reader<'_>, font: &mut BitmapFont) -> Result<()> {
    let first = record.u32()?;
    let second = record.u32()?;
    font.kerning.insert((first, second), record.i16()?.into());
    Ok(())
}
