//! The file that a node was loaded from, and the conversion between its bytes and text.
//!
//! A file in an unknown code page must survive a round trip byte for byte, or else the save must fail.

use std::borrow::Cow;
use std::collections::HashSet;
use std::path::PathBuf;
use std::rc::Rc;

use crate::base::{Error, ErrorKind, Result};
use crate::io::{Encoding, File, Location, NOT_UTF_8_ADVICE, canonical_folder_of, has_undecoded_bytes};

const UTF_8_DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";

/// For a file that is still in its unknown code page.
const BARE_DECLARATION: &str = "<?xml version=\"1.0\"?>\n";

/// A loaded scene file. Saving needs it to rebase relative paths, and to restore bytes that could not be decoded.
#[derive(Debug)]
pub(crate) struct SourceFile {
    pub(crate) path: PathBuf,
    /// The file's canonical folder, or `None` for an embedded or archived file.
    pub(crate) folder: Option<PathBuf>,
    fidelity: TextFidelity,
}

/// Whether decoding a file's bytes to text lost anything.
#[derive(Debug)]
enum TextFidelity {
    Lossless,
    /// The file is in an undeclared code page. Its invalid bytes are escaped in the text, and can be restored.
    Escaped {
        /// The non-ASCII characters of the text. They come from bytes that happen to be valid UTF-8.
        non_ascii: HashSet<char>,
    },
    /// Bytes that are invalid in the file's declared or named encoding are lost.
    Lossy,
}

impl SourceFile {
    /// `text` must be the result of [`decode_scene_text`] for `file`.
    pub(crate) fn new(location: &Location, file: &File, text: &str) -> Self {
        let bytes = file.bytes().strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(file.bytes());
        let is_wide = matches!(bytes, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [0, 0, 0xFE, 0xFF, ..]);
        let fidelity = if is_wide || !has_undecoded_bytes(text) || text.as_bytes() == bytes {
            TextFidelity::Lossless
        } else if restore_undecoded_bytes(text) == bytes {
            TextFidelity::Escaped { non_ascii: text.chars().filter(|character| !character.is_ascii()).collect() }
        } else {
            TextFidelity::Lossy
        };
        let folder = if location.is_on_disk() { Some(canonical_folder_of(&location.path)) } else { None };
        Self { path: location.to_absolute().path, folder, fidelity }
    }

    pub(crate) fn is_lossless(&self) -> bool {
        matches!(self.fidelity, TextFidelity::Lossless)
    }
}

/// Decodes an `.irr` or `.irrmesh` file. Irrlicht writes its platform's `wchar_t`, so UTF-32 is accepted besides the
/// usual encodings.
pub(crate) fn decode_scene_text(file: &File) -> Result<Cow<'_, str>> {
    let (units, read): (_, fn([u8; 4]) -> u32) = match file.bytes() {
        [0xFF, 0xFE, 0, 0, units @ ..] => (units, u32::from_le_bytes),
        [0, 0, 0xFE, 0xFF, units @ ..] => (units, u32::from_be_bytes),
        _ => return file.xml_text(),
    };
    let characters = units.as_chunks().0.iter().map(|&unit| char::from_u32(read(unit)));
    Ok(characters.map(|character| character.unwrap_or(char::REPLACEMENT_CHARACTER)).collect())
}

/// Encodes `body` as a scene file, with an XML declaration in front. The result is UTF-8, unless the text has escaped
/// bytes from one of the `sources`. Those bytes are restored, and it is an error if that would mix two encodings.
pub(crate) fn encode_scene_text(body: &str, sources: &[Rc<SourceFile>], undeclared: Encoding) -> Result<Vec<u8>> {
    let source = match sources.iter().find(|source| !source.is_lossless()) {
        Some(source) if has_undecoded_bytes(body) => source,
        _ => return Ok([UTF_8_DECLARATION, body].concat().into_bytes()),
    };
    let is_from = |source: &Rc<SourceFile>, character: char| match &source.fidelity {
        TextFidelity::Escaped { non_ascii } => non_ascii.contains(&character),
        TextFidelity::Lossless | TextFidelity::Lossy => false,
    };
    let is_unmixed =
        body.chars().all(|character| character.is_ascii() || sources.iter().any(|source| is_from(source, character)));
    let is_lossy = sources.iter().any(|source| matches!(source.fidelity, TextFidelity::Lossy));
    let bytes = restore_undecoded_bytes(body);
    if is_unmixed && !is_lossy && undeclared.decode(&bytes) == body {
        return Ok([BARE_DECLARATION.as_bytes(), &bytes].concat());
    }
    let cause = format!("text from {} cannot be saved as it was: {NOT_UTF_8_ADVICE}", source.path.display());
    Err(Error::new(ErrorKind::Unsupported, cause))
}

/// The inverse of [`File::text`], which escapes an invalid byte as U+FFFD and two hexadecimal digits.
fn restore_undecoded_bytes(text: &str) -> Vec<u8> {
    let mut parts = text.split(char::REPLACEMENT_CHARACTER);
    let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
    for part in parts {
        let byte = part.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        match byte.filter(|byte| !byte.is_ascii()) {
            Some(byte) => bytes.extend([byte].iter().chain(&part.as_bytes()[2..])),
            None => bytes.extend("\u{FFFD}".bytes().chain(part.bytes())),
        }
    }
    bytes
}
