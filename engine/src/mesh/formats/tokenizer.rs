//! A tokenizer for the whitespace-separated text of PLY and STL files. Each error carries its line number.

use std::str::FromStr;

use crate::base::{Error, Place, Result};

/// A cursor over whitespace-separated words. It works on bytes, because in a PLY file binary data may follow the text.
/// Copy it to look ahead.
#[derive(Clone, Copy)]
pub(super) struct Tokenizer<'a> {
    rest: &'a [u8],
    line: usize,
}

impl<'a> Tokenizer<'a> {
    pub(super) fn new(text: &'a [u8]) -> Self {
        Self { rest: text.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(text), line: 1 }
    }

    /// How many bytes have not been read.
    pub(super) fn remaining(&self) -> usize {
        self.rest.len()
    }

    /// An error at the line of the last word that was read.
    pub(super) fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::malformed(Place::Line(self.line), cause)
    }

    /// An error that says that `word` was found where `wanted`, such as "a number", was expected.
    pub(super) fn unexpected(&self, word: &[u8], wanted: &str) -> Error {
        match word {
            [] => self.error(format!("{wanted} is missing")),
            _ => self.error(format!("{:?} is not {wanted}", String::from_utf8_lossy(&word[..word.len().min(40)]))),
        }
    }

    /// Consumes the rest of the current line, and returns a tokenizer for that text alone.
    pub(super) fn take_line(&mut self) -> Self {
        let (line, rest) = self.rest.split_at(memchr::memchr2(b'\n', b'\r', self.rest).unwrap_or(self.rest.len()));
        let taken = Self { rest: line, line: self.line };
        self.rest = rest.strip_prefix(b"\r\n").or(rest.get(1..)).unwrap_or_default();
        self.line += usize::from(!rest.is_empty());
        taken
    }

    /// Consumes the next word. It is empty at the end of the text.
    pub(super) fn word(&mut self) -> &'a [u8] {
        while let [space, rest @ ..] = self.rest
            && space.is_ascii_whitespace()
        {
            self.line += usize::from(*space == b'\n' || (*space == b'\r' && !rest.starts_with(b"\n")));
            self.rest = rest;
        }
        let word;
        (word, self.rest) = self.rest.split_at(self.rest.iter().take_while(|byte| !byte.is_ascii_whitespace()).count());
        word
    }

    /// The text that has not been read, trimmed of whitespace.
    pub(super) fn rest(&self) -> &'a [u8] {
        self.rest.trim_ascii()
    }

    /// Consumes the next word if it is `keyword`, in any letter case, and returns whether it was.
    pub(super) fn accept(&mut self, keyword: &str) -> bool {
        let mut after = *self;
        let found = after.word().eq_ignore_ascii_case(keyword.as_bytes());
        if found {
            *self = after;
        }
        found
    }

    /// Consumes the next word, which must be `keyword` in any letter case.
    pub(super) fn expect(&mut self, keyword: &str) -> Result<()> {
        let word = self.word();
        if word.eq_ignore_ascii_case(keyword.as_bytes()) {
            Ok(())
        } else {
            Err(self.unexpected(word, &format!("`{keyword}`")))
        }
    }

    /// Consumes the next word as a number. `wanted` describes the number in the error.
    pub(super) fn parse<T: FromStr>(&mut self, wanted: &str) -> Result<T> {
        let word = self.word();
        str::from_utf8(word).ok().and_then(parse_decimal).ok_or_else(|| self.unexpected(word, wanted))
    }
}

/// Parses a number that may have a decimal comma, as exporters write it under many locales. The comma must stand
/// between digits, so that `1,` in a comma-separated list is rejected.
pub(super) fn parse_decimal<T: FromStr>(word: &str) -> Option<T> {
    if let Ok(number) = word.parse() {
        return Some(number);
    }
    let (whole, fraction) = word.split_once(',')?;
    let is_digit = |letter: char| letter.is_ascii_digit();
    if whole.ends_with(is_digit) && fraction.starts_with(is_digit) { word.replace(',', ".").parse().ok() } else { None }
}

/// Whether `bytes` start with a UTF-16 byte order mark.
pub(super) fn is_utf16(bytes: &[u8]) -> bool {
    matches!(bytes, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..])
}
