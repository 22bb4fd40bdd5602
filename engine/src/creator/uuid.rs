//! The uuids by which assets refer to each other, and Creator's compressed spellings of them.

use std::fmt;
use std::str::FromStr;

use crate::base::{Error, ErrorKind};

const BASE64: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
/// The longest text of a uuid together with its suffix.
const MAX_BYTES: usize = 80;
const HEX: &[u8; 16] = b"0123456789abcdef";
/// A compressed spelling keeps this many hexadecimal digits, and packs each further three into two base64 letters.
const BUILD_HEX_PREFIX: usize = 2;
const SCRIPT_HEX_PREFIX: usize = 5;

/// An asset's identity. It parses from any of Creator's spellings: 36, 32, 23 or 22 characters, or the 8 or 9 digits
/// of a pack or an atlas page. It prints with 36 characters, or as those digits, so it is always safe in a file's name.
///
/// In some 2.4 builds a uuid has a suffix, as in `UUID@6c48a`. That is kept, and names another asset than `UUID` does.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Uuid([u8; MAX_BYTES]);

impl Uuid {
    /// The text that `Display` prints.
    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0[..memchr::memchr(0, &self.0).unwrap_or(MAX_BYTES)]).unwrap_or_default()
    }

    /// The compressed spelling of 22 characters, which builds use.
    pub fn to_build_spelling(&self) -> String {
        self.compress(BUILD_HEX_PREFIX)
    }

    /// The compressed spelling of 23 characters, which scenes use as the class of a script's component.
    pub fn to_script_spelling(&self) -> String {
        self.compress(SCRIPT_HEX_PREFIX)
    }

    pub(super) fn parse(text: &str) -> Option<Self> {
        let (base, suffix) = text.split_at(text.find('@').unwrap_or(text.len()));
        let mut uuid = Self::parse_without_suffix(base)?;
        if suffix.contains(|letter: char| letter.is_control() || r#"/\:*?"<>|"#.contains(letter)) {
            return None;
        }
        let start = uuid.as_str().len();
        uuid.0.get_mut(start..start + suffix.len())?.copy_from_slice(suffix.as_bytes());
        Some(uuid)
    }

    fn parse_without_suffix(text: &str) -> Option<Self> {
        match text.len() {
            8 | 9 | 32 => Self::from_digits(text.as_bytes()),
            22 => Self::decompress(text.as_bytes(), BUILD_HEX_PREFIX),
            23 => Self::decompress(text.as_bytes(), SCRIPT_HEX_PREFIX),
            36 => Self::from_digits(text.replace('-', "").as_bytes()).filter(|uuid| uuid.0[35] != 0),
            _ => None,
        }
    }

    pub(super) fn random() -> Self {
        Self::of(uuid::Uuid::new_v4())
    }

    /// A deterministic uuid: the same `name` always gives the same one.
    pub(super) fn derived(name: &str) -> Self {
        Self::of(uuid::Uuid::new_v5(&uuid::Uuid::NAMESPACE_URL, name.as_bytes()))
    }

    /// A deterministic id of nine digits. `first_digit` is 0 for a pack and 1 for an atlas page.
    pub(super) fn short(first_digit: u8, name: &str) -> Self {
        let mut text = [0; MAX_BYTES];
        text[0] = HEX[usize::from(first_digit)];
        text[1..9].copy_from_slice(&Self::derived(name).0[..8]);
        Self(text)
    }

    /// `UU/UUID`, where `UU` is the first two digits. Libraries and builds store an asset's files under this path.
    pub(super) fn sharded_path(&self) -> String {
        format!("{}/{self}", &self.as_str()[..2])
    }

    fn of(uuid: uuid::Uuid) -> Self {
        let mut text = [0; MAX_BYTES];
        uuid.hyphenated().encode_lower(&mut text);
        Self(text)
    }

    fn from_digits(digits: &[u8]) -> Option<Self> {
        if digits.len() == 32 {
            return uuid::Uuid::try_parse_ascii(digits).ok().map(Self::of);
        }
        let mut text = [0; MAX_BYTES];
        text.get_mut(..digits.len())?.copy_from_slice(&digits.to_ascii_lowercase());
        digits.iter().all(u8::is_ascii_hexdigit).then_some(Self(text))
    }

    fn decompress(text: &[u8], hex_prefix: usize) -> Option<Self> {
        let mut digits = text[..hex_prefix].to_vec();
        for pair in text[hex_prefix..].chunks_exact(2) {
            let [high, low] = [pair[0], pair[1]].map(|letter| BASE64.iter().position(|&candidate| candidate == letter));
            let bits = high? << 6 | low?;
            digits.extend([8, 4, 0].map(|shift| HEX[bits >> shift & 15]));
        }
        Self::from_digits(&digits)
    }

    fn compress(&self, hex_prefix: usize) -> String {
        if self.as_str().len() != 36 || self.as_str().contains('@') {
            return self.to_string();
        }
        let digits = self.as_str().replace('-', "");
        let triples = (hex_prefix..digits.len())
            .step_by(3)
            .filter_map(|start| usize::from_str_radix(digits.get(start..start + 3)?, 16).ok());
        let letters = triples.flat_map(|bits| [BASE64[bits >> 6], BASE64[bits & 63]]).map(char::from);
        digits[..hex_prefix].chars().chain(letters).collect()
    }
}

impl FromStr for Uuid {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse(text)
            .ok_or_else(|| Error::new(ErrorKind::Malformed, format!("{text:?} is not a uuid in any spelling")))
    }
}

impl fmt::Display for Uuid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Uuid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl serde::Serialize for Uuid {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}
