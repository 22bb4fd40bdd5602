//! BMFont files: text, XML and binary.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use crate::base::{Error, Place, Rect, Result, Vec2, vec2};
use crate::io::{Element, File, FileSystem, Limits};

/// The way in which a BMFont file was written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names explain themselves")]
pub enum BitmapFontFormat {
    #[default]
    Text,
    Xml,
    Binary,
}

/// One character of a [`BitmapFont`], in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Glyph {
    /// Its place on its page, from the top left corner.
    pub rect: Rect,
    /// From the pen at the top of the line to its top left corner, with y down.
    pub offset: Vec2,
    /// How far it moves the pen.
    pub advance: f32,
    /// An index into [`BitmapFont::pages`].
    pub page: usize,
}

/// What a BMFont file says. To draw with one, see `SceneManager::font`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BitmapFont {
    /// How the file was written.
    pub format: BitmapFontFormat,
    /// The name of the typeface.
    pub face: String,
    /// Its nominal size.
    pub size: f32,
    /// From one line to the next.
    pub line_height: f32,
    /// From the top of a line to its baseline.
    pub base: f32,
    /// The pictures, as the file names them.
    pub pages: Vec<String>,
    /// By code point.
    pub glyphs: HashMap<u32, Glyph>,
    /// What is added to the pen between two code points.
    pub kerning: HashMap<(u32, u32), f32>,
}

impl BitmapFont {
    /// Reads a `.fnt` file, but not its pages.
    ///
    /// # Errors
    /// The file is missing or malformed.
    pub fn load(files: &FileSystem, path: impl AsRef<Path>) -> Result<Self> {
        Self::parse(&files.read(path)?, &files.limits())
    }

    pub(crate) fn parse(file: &File, limits: &Limits) -> Result<Self> {
        let font = match file.bytes().strip_prefix(b"BMF") {
            Some(_) => Self::from_binary(file.bytes()),
            None if file.text().trim_start().starts_with('<') => {
                Element::parse(&file.text(), limits).and_then(|root| {
                    Self::from_tags(
                        root.children.iter().flat_map(|child| std::iter::once(child).chain(&child.children)),
                        BitmapFontFormat::Xml,
                    )
                })
            }
            None => Self::from_text(&file.text()),
        };
        font.map_err(|error| error.in_file(file.path()))
    }

    /// Reads the text format.
    pub(crate) fn from_text(text: &str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let tags: Vec<_> = text.split(['\n', '\r']).zip(1..).map(tag_of_line).collect();
        Self::from_tags(tags.iter(), BitmapFontFormat::Text)
    }

    fn from_tags<'a>(tags: impl Iterator<Item = &'a Element> + Clone, format: BitmapFontFormat) -> Result<Self> {
        let named = |name: &'static str| tags.clone().filter(move |tag| tag.is(name));
        let common = named("common")
            .next()
            .ok_or_else(|| Error::malformed(Place::Line(1), "this is not a BMFont: it has no `common`"))?;
        let mut font = Self {
            format,
            line_height: common.number("lineHeight")?,
            base: common.number_or("base", 0.0)?,
            ..Self::default()
        };
        for info in named("info") {
            (font.face, font.size) = (info.string("face"), info.number_or::<f32>("size", 0.0)?.abs());
        }
        let pages = named("page")
            .map(|page| Ok((page.number_or("id", 0u32)?, page.string("file"))))
            .collect::<Result<BTreeMap<_, _>>>()?;
        let ids: Vec<u32> = pages.keys().copied().collect();
        font.pages = pages.into_values().collect();
        // Some tools count one too many.
        if let Some(tag) = named("chars").next() {
            let (promised, found) = (tag.number_or("count", 0)?, named("char").count());
            if found + 1 < promised {
                log::warn!("the font {:?} has {found} of its {promised} glyphs; it may have been cut short", font.face);
            }
        }
        // -1 is the glyph for invalid characters, which no text holds.
        for tag in named("char").filter(|tag| tag.attribute("id") != Some("-1")) {
            let (id, page) = (tag.number("id")?, tag.number_or("page", 0)?);
            let glyph = Glyph {
                rect: Rect::new(tag.number("x")?, tag.number("y")?, tag.number("width")?, tag.number("height")?),
                offset: vec2(tag.number("xoffset")?, tag.number("yoffset")?),
                advance: tag.number("xadvance")?,
                page: ids.binary_search(&page).map_err(|_| tag.error(no_such_page(id, page as usize, ids.len())))?,
            };
            font.glyphs.insert(id, glyph);
        }
        for tag in named("kerning") {
            font.kerning.insert((tag.number("first")?, tag.number("second")?), tag.number("amount")?);
        }
        Ok(font)
    }

    fn from_binary(bytes: &[u8]) -> Result<Self> {
        let fault = |at: usize, cause: &str| Error::malformed(Place::Offset(at as u64), cause);
        if bytes.get(3) != Some(&3) {
            return Err(fault(3, "only version 3 of binary BMFonts is read"));
        }
        let (mut font, mut at) = (Self { format: BitmapFontFormat::Binary, ..Self::default() }, 4);
        let word =
            |record: &[u8], at: usize| u32::from_le_bytes([record[at], record[at + 1], record[at + 2], record[at + 3]]);
        let unsigned = |record: &[u8], at: usize| f32::from(u16::from_le_bytes([record[at], record[at + 1]]));
        let signed = |record: &[u8], at: usize| f32::from(i16::from_le_bytes([record[at], record[at + 1]]));
        let names =
            |block: &[u8]| String::from_utf8_lossy(block).split_terminator('\0').map(str::to_owned).collect::<Vec<_>>();
        while at < bytes.len() {
            let block = bytes.get(at + 5..).and_then(|rest| rest.get(..word(bytes, at + 1) as usize));
            let block = block.ok_or_else(|| fault(at, "the font is truncated"))?;
            match bytes[at] {
                1 if block.len() >= 14 => {
                    (font.size, font.face) = (signed(block, 0).abs(), names(&block[14..]).concat())
                }
                2 if block.len() >= 4 => (font.line_height, font.base) = (unsigned(block, 0), unsigned(block, 2)),
                3 => font.pages = names(block),
                4 => {
                    for record in block.chunks_exact(20) {
                        let ([x, y, width, height], page) =
                            ([4, 6, 8, 10].map(|at| unsigned(record, at)), record[18].into());
                        if page >= font.pages.len() {
                            return Err(fault(at, &no_such_page(word(record, 0), page, font.pages.len())));
                        }
                        let (offset, advance) = (vec2(signed(record, 12), signed(record, 14)), signed(record, 16));
                        font.glyphs.insert(
                            word(record, 0),
                            Glyph { rect: Rect::new(x, y, width, height), offset, advance, page },
                        );
                    }
                }
                5 => font
                    .kerning
                    .extend(block.chunks_exact(10).map(|pair| ((word(pair, 0), word(pair, 4)), signed(pair, 8)))),
                _ => return Err(fault(at, "this is no block of a BMFont")),
            }
            at += 5 + block.len();
        }
        if font.glyphs.is_empty() { Err(fault(at, "the font is truncated: it has no glyphs")) } else { Ok(font) }
    }
}

fn no_such_page(id: u32, page: usize, count: usize) -> String {
    format!("glyph {id} is on page {page}, but the font has {count} pages")
}

/// `char id=34 letter=""" x=5` as if it were XML. A quoted value ends at a quote that ends a word.
fn tag_of_line((text, line): (&str, usize)) -> Element {
    let (name, mut rest) = text.trim().split_once([' ', '\t']).unwrap_or((text, ""));
    let mut tag = Element { name: name.to_owned(), line, ..Element::default() };
    while let Some((before, after)) = rest.split_once('=') {
        let end_of_quote = |quoted: &str| {
            quoted
                .match_indices('"')
                .map(|found| found.0)
                .find(|&at| quoted[at + 1..].chars().next().is_none_or(char::is_whitespace))
        };
        let value;
        (value, rest) = match after.strip_prefix('"') {
            Some(quoted) => quoted.split_at(end_of_quote(quoted).unwrap_or(quoted.len())),
            None => after.split_once([' ', '\t']).unwrap_or((after, "")),
        };
        tag.attributes.push((before.split_whitespace().last().unwrap_or_default().to_owned(), value.to_owned()));
    }
    tag
}
