//! Text decoding. The encoding is the one that the file declares or the caller names, and is never guessed.

use std::borrow::Cow;
use std::fmt::Write;

use encoding_rs::UTF_8;
use quick_xml::events::Event;

use crate::base::{Error, ErrorKind, Place, Result};

/// The advice to add to a message about a name for which [`has_undecoded_bytes`] is true.
pub(crate) const NOT_UTF_8_ADVICE: &str = "it was written in another encoding than UTF-8. Save the file that has it \
    as UTF-8 or, if that is not JSON and declares no encoding, name its code page with FileSystem::set_encoding or \
    --encoding";

/// The encoding of text that does not declare its own. UTF-8 by default.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Encoding(&'static encoding_rs::Encoding);

impl Default for Encoding {
    fn default() -> Self {
        Self(UTF_8)
    }
}

impl Encoding {
    /// Looks up an encoding by its label in the WHATWG Encoding Standard.
    pub(crate) fn for_label(label: &str) -> Result<Self> {
        let cause = || format!("{label:.40} is not the name of an encoding, as gbk, shift_jis and windows-1252 are");
        let encoding = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        encoding.map(Self).ok_or_else(|| Error::new(ErrorKind::Unsupported, cause()))
    }

    /// Decodes `bytes`. A byte order mark overrides this encoding.
    pub(crate) fn decode(self, bytes: &[u8]) -> Cow<'_, str> {
        match self.0.decode(bytes) {
            (_, used, true) if used == UTF_8 => escape_invalid_bytes(bytes).into(),
            (text, ..) => text,
        }
    }

    /// Decodes an XML document. A byte order mark or the XML declaration overrides this encoding.
    pub(crate) fn decode_xml(self, bytes: &[u8]) -> Result<Cow<'_, str>> {
        if let Ok(Event::Decl(declaration)) = quick_xml::Reader::from_reader(bytes.trim_ascii_start()).read_event()
            && let Some(Ok(label)) = declaration.encoding()
        {
            let declared =
                Self::for_label(&String::from_utf8_lossy(&label)).map_err(|error| error.at(Place::Line(1)))?;
            // The declaration was readable as ASCII, so a claim of UTF-16 is stale. `output_encoding` turns UTF-16 into
            // UTF-8.
            return Ok(Self(declared.0.output_encoding()).decode(bytes));
        }
        Ok(self.decode(bytes))
    }
}

/// Whether `text` came from bytes that were not valid in the encoding that they were read in.
pub(crate) fn has_undecoded_bytes(text: &str) -> bool {
    text.contains(char::REPLACEMENT_CHARACTER)
}

/// Decodes UTF-8, writing each invalid byte as U+FFFD and two hexadecimal digits, so that distinct names stay distinct.
fn escape_invalid_bytes(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes).utf8_chunks() {
        text.push_str(chunk.valid());
        for byte in chunk.invalid() {
            _ = write!(text, "{}{byte:02X}", char::REPLACEMENT_CHARACTER);
        }
    }
    text
}
