//! Converts a BMFont's character ids to code points. With `unicode=0` the ids belong to the Windows charset that the
//! font names.

use super::bitmap_font::BitmapFont;
use crate::io::{Encoding, has_undecoded_bytes};

/// The Windows ids of `DEFAULT_CHARSET` and `OEM_CHARSET`.
const SYSTEM_CHARSET_IDS: [u8; 2] = [1, 255];

/// A font as its file stores it, before its character ids are converted to code points.
#[derive(Default)]
pub(super) struct RawFont {
    pub(super) font: BitmapFont,
    pub(super) charset: Charset,
    pub(super) warnings: Vec<String>,
}

struct WindowsCharset {
    /// The name in BMFont's text and XML formats.
    name: &'static str,
    /// The Windows id, which the binary format stores.
    id: u8,
    /// The WHATWG label of the encoding.
    label: &'static str,
}

const CHARSETS: [WindowsCharset; 15] = [
    WindowsCharset { name: "ANSI", id: 0, label: "windows-1252" },
    WindowsCharset { name: "MAC", id: 77, label: "macintosh" },
    WindowsCharset { name: "SHIFTJIS", id: 128, label: "shift_jis" },
    WindowsCharset { name: "HANGUL", id: 129, label: "euc-kr" },
    WindowsCharset { name: "GB2312", id: 134, label: "gbk" },
    WindowsCharset { name: "CHINESEBIG5", id: 136, label: "big5" },
    WindowsCharset { name: "GREEK", id: 161, label: "windows-1253" },
    WindowsCharset { name: "TURKISH", id: 162, label: "windows-1254" },
    WindowsCharset { name: "VIETNAMESE", id: 163, label: "windows-1258" },
    WindowsCharset { name: "HEBREW", id: 177, label: "windows-1255" },
    WindowsCharset { name: "ARABIC", id: 178, label: "windows-1256" },
    WindowsCharset { name: "BALTIC", id: 186, label: "windows-1257" },
    WindowsCharset { name: "RUSSIAN", id: 204, label: "windows-1251" },
    WindowsCharset { name: "THAI", id: 222, label: "windows-874" },
    WindowsCharset { name: "EASTEUROPE", id: 238, label: "windows-1250" },
];

/// The character set of a font's ids.
#[derive(Clone, Copy, Default)]
pub(super) enum Charset {
    #[default]
    Unicode,
    CodePage(Encoding),
    /// `DEFAULT` or `OEM`: the code page of the computer that made the font, which the file does not name.
    System,
}

impl Charset {
    /// An unknown or empty name means Unicode: Hiero and other tools write `unicode=0` with no charset for that.
    pub(super) fn from_name(name: &str) -> Self {
        let name = name.trim().to_ascii_uppercase();
        if matches!(&*name, "DEFAULT" | "OEM") {
            return Self::System;
        }
        let known = CHARSETS.iter().find(|charset| charset.name == name).map(|charset| charset.id);
        known.or_else(|| name.parse().ok()).map_or(Self::Unicode, Self::from_windows_id)
    }

    pub(super) fn from_windows_id(id: u8) -> Self {
        match CHARSETS.iter().find(|charset| charset.id == id) {
            Some(charset) => Encoding::for_label(charset.label).map_or(Self::Unicode, Self::CodePage),
            None if SYSTEM_CHARSET_IDS.contains(&id) => Self::System,
            None => Self::Unicode,
        }
    }

    /// Converts the ids of `font` to code points. Returns a warning if their code page is unknown.
    pub(super) fn convert_ids(self, font: &mut BitmapFont, system_encoding: Encoding) -> Option<String> {
        let encoding = match self {
            Self::Unicode => return None,
            Self::CodePage(encoding) => encoding,
            Self::System if system_encoding != Encoding::default() => system_encoding,
            Self::System => {
                let warning = "its charset is that of its author's computer, so its glyphs past 127 may be the wrong \
                    letters; name that code page with FileSystem::set_encoding or --encoding";
                let is_ascii = font.glyphs.keys().all(|&id| id <= 127);
                return if is_ascii { None } else { Some(warning.to_owned()) };
            }
        };
        // An id that is invalid in the charset shows that the tool wrote code points, whatever charset it declared.
        if font.glyphs.keys().any(|&id| id > 0xFF && code_point(id, encoding).is_none()) {
            return None;
        }
        let convert = |id: u32| code_point(id, encoding).unwrap_or(id);
        font.glyphs = font.glyphs.iter().map(|(&id, &glyph)| (convert(id), glyph)).collect();
        font.channels.glyph_masks = font.channels.glyph_masks.iter().map(|(&id, &mask)| (convert(id), mask)).collect();
        let convert_pair = |(first, second)| (convert(first), convert(second));
        font.kerning = font.kerning.iter().map(|(&pair, &amount)| (convert_pair(pair), amount)).collect();
        None
    }
}

/// Decodes `id`, which is a single byte, or a lead byte and a trail byte.
fn code_point(id: u32, encoding: Encoding) -> Option<u32> {
    let bytes = u16::try_from(id).ok()?.to_be_bytes();
    let text = encoding.decode(if id > 0xFF { &bytes } else { &bytes[1..] });
    if has_undecoded_bytes(&text) { None } else { text.parse::<char>().ok().map(u32::from) }
}
