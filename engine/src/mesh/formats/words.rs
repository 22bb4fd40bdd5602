//! The blank-separated words of PLY and STL files, with every fault at its line.

use crate::base::{Error, Place, Result};

/// It reads bytes, because binary data may follow the text.
#[derive(Clone, Copy)]
pub(super) struct Words<'a> {
    rest: &'a [u8],
    line: usize,
}

impl<'a> Words<'a> {
    pub(super) fn new(text: &'a [u8]) -> Self {
        Self { rest: text.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(text), line: 1 }
    }

    /// How many bytes have not been read.
    pub(super) fn remaining(&self) -> usize {
        self.rest.len()
    }

    /// At the line of the latest word.
    pub(super) fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::malformed(Place::Line(self.line), cause)
    }

    pub(super) fn unexpected(&self, word: &[u8], wanted: &str) -> Error {
        match word {
            [] => self.error(format!("{wanted} is missing")),
            _ => self.error(format!("{:?} is not {wanted}", String::from_utf8_lossy(&word[..word.len().min(40)]))),
        }
    }

    /// Passes the rest of this line, and returns a reader of it alone.
    pub(super) fn take_line(&mut self) -> Self {
        let (line, rest) = self.rest.split_at(memchr::memchr2(b'\n', b'\r', self.rest).unwrap_or(self.rest.len()));
        let taken = Self { rest: line, line: self.line };
        self.rest = rest.strip_prefix(b"\r\n").or(rest.get(1..)).unwrap_or_default();
        self.line += usize::from(!rest.is_empty());
        taken
    }

    /// The next word, which is empty at the end.
    pub(super) fn word(&mut self) -> &'a [u8] {
        while let [blank, rest @ ..] = self.rest
            && blank.is_ascii_whitespace()
        {
            self.line += usize::from(*blank == b'\n' || (*blank == b'\r' && !rest.starts_with(b"\n")));
            self.rest = rest;
        }
        let word;
        (word, self.rest) = self.rest.split_at(self.rest.iter().take_while(|byte| !byte.is_ascii_whitespace()).count());
        word
    }

    /// Passes the next word if it is `keyword`, in any letter case.
    pub(super) fn accept(&mut self, keyword: &str) -> bool {
        let mut after = *self;
        let found = after.word().eq_ignore_ascii_case(keyword.as_bytes());
        if found {
            *self = after;
        }
        found
    }

    pub(super) fn expect(&mut self, keyword: &str) -> Result<()> {
        let word = self.word();
        if word.eq_ignore_ascii_case(keyword.as_bytes()) {
            Ok(())
        } else {
            Err(self.unexpected(word, &format!("`{keyword}`")))
        }
    }

    pub(super) fn parse<T: std::str::FromStr>(&mut self, wanted: &str) -> Result<T> {
        let word = self.word();
        str::from_utf8(word).ok().and_then(|text| text.parse().ok()).ok_or_else(|| self.unexpected(word, wanted))
    }
}

pub(super) fn is_utf16(bytes: &[u8]) -> bool {
    matches!(bytes, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..])
}
