//! The names by which assets refer to each other.

use std::fmt;
use std::str::FromStr;

use crate::base::{Error, ErrorKind};

const BASE64: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const HEX: &[u8; 16] = b"0123456789abcdef";

/// An asset's identity. It parses from any of Creator's spellings: 36, 32, 23 or 22 characters, or the 8 or 9 digits
/// of a pack or an atlas page. It prints with 36 characters, or as those digits, so it is always safe in a file's name.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Uuid([u8; 36]);

impl Uuid {
    /// As it prints.
    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0).unwrap_or_default().trim_end_matches('\0')
    }

    /// With 22 characters, as builds spell it.
    pub fn to_build_spelling(&self) -> String {
        self.compressed(2)
    }

    /// With 23 characters, as a scene spells a script's.
    pub fn to_script_spelling(&self) -> String {
        self.compressed(5)
    }

    pub(super) fn parse(text: &str) -> Option<Self> {
        match text.len() {
            8 | 9 | 32 => Self::from_digits(text.as_bytes()),
            22 => Self::expanded(text.as_bytes(), 2),
            23 => Self::expanded(text.as_bytes(), 5),
            36 => Self::from_digits(text.replace('-', "").as_bytes()).filter(|uuid| uuid.0[35] != 0),
            _ => None,
        }
    }

    pub(super) fn random() -> Self {
        Self::of(uuid::Uuid::new_v4())
    }

    /// Always the same for one `name`.
    pub(super) fn derived(name: &str) -> Self {
        Self::of(uuid::Uuid::new_v5(&uuid::Uuid::NAMESPACE_URL, name.as_bytes()))
    }

    /// Nine digits, the first of which tells packs from atlas pages.
    pub(super) fn short(first_digit: u8, name: &str) -> Self {
        let mut text = [0; 36];
        text[0] = HEX[usize::from(first_digit)];
        text[1..9].copy_from_slice(&Self::derived(name).0[..8]);
        Self(text)
    }

    /// `UU/UUID`, as libraries and builds file it.
    pub(super) fn shelf(&self) -> String {
        format!("{}/{self}", &self.as_str()[..2])
    }

    fn of(uuid: uuid::Uuid) -> Self {
        let mut text = [0; 36];
        uuid.hyphenated().encode_lower(&mut text);
        Self(text)
    }

    fn from_digits(digits: &[u8]) -> Option<Self> {
        if digits.len() == 32 {
            return uuid::Uuid::try_parse_ascii(digits).ok().map(Self::of);
        }
        let mut text = [0; 36];
        text.get_mut(..digits.len())?.copy_from_slice(&digits.to_ascii_lowercase());
        digits.iter().all(u8::is_ascii_hexdigit).then_some(Self(text))
    }

    fn expanded(text: &[u8], kept: usize) -> Option<Self> {
        let mut digits = text[..kept].to_vec();
        for pair in text[kept..].chunks_exact(2) {
            let [high, low] = [pair[0], pair[1]].map(|letter| BASE64.iter().position(|&known| known == letter));
            let bits = high? << 6 | low?;
            digits.extend([8, 4, 0].map(|shift| HEX[bits >> shift & 15]));
        }
        Self::from_digits(&digits)
    }

    fn compressed(&self, kept: usize) -> String {
        let digits = self.as_str().replace('-', "");
        let triples =
            (kept..digits.len()).step_by(3).filter_map(|at| usize::from_str_radix(digits.get(at..at + 3)?, 16).ok());
        let letters = triples.flat_map(|bits| [BASE64[bits >> 6], BASE64[bits & 63]]).map(char::from);
        if digits.len() == 32 { digits[..kept].chars().chain(letters).collect() } else { digits }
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
