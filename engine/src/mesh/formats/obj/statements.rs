//! Splits an OBJ or MTL file into statements. Blank lines and comment lines are skipped, and continued lines are
//! joined.

use std::borrow::Cow;
use std::path::Path;

use crate::base::{Error, Place};
use crate::io::has_undecoded_bytes;

/// One logical line, with its continuation lines joined on.
pub(super) struct Statement<'a> {
    text: Cow<'a, str>,
    line: usize,
}

impl Statement<'_> {
    /// The statement's first word, and the text after it. A trailing comment is not removed, because a name may contain
    /// a `#`, as 3ds Max's "Material #25" does.
    pub(super) fn keyword_and_rest(&self) -> (&str, &str) {
        let end = self.text.bytes().position(|byte| byte.is_ascii_whitespace()).unwrap_or(self.text.len());
        (&self.text[..end], self.text[end..].trim_ascii_start())
    }

    pub(super) fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::malformed(Place::Line(self.line), cause)
    }
}

pub(super) fn without_comment(text: &str) -> &str {
    memchr::memchr(b'#', text.as_bytes()).map_or(text, |start| text[..start].trim_ascii_end())
}

/// The path in `text`, without quotes. A `#` starts a comment only if the text before it is a file name with an
/// extension.
pub(super) fn parse_path(text: &str) -> &str {
    let before_comment = without_comment(text);
    if Path::new(before_comment).extension().is_some() { before_comment } else { text }.trim_matches('"')
}

/// Whether `line` ends in a continuation backslash. A backslash at the end of a comment is part of a Windows path. One
/// at the end of a name that could not be decoded is the second byte of a character, as it often is in Shift JIS, GBK
/// and Big5.
fn is_continued(line: &str) -> bool {
    let Some(before) = line.strip_suffix('\\') else { return false };
    !line.contains('#') && (before.ends_with([' ', '\t']) || !has_undecoded_bytes(before))
}

/// The start of a word, short enough to quote in an error.
pub(super) fn excerpt(word: &str) -> String {
    format!("{:?}", word.chars().take(40).collect::<String>())
}

pub(super) struct Statements<'a> {
    rest: &'a str,
    lines_read: usize,
}

impl<'a> Statements<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { rest: text, lines_read: 0 }
    }

    /// The text that has not been read.
    pub(super) fn rest(&self) -> &'a str {
        self.rest
    }

    /// Skips `lines` lines, of `bytes` bytes in all, that the caller has scanned itself. Returns their text.
    pub(super) fn skip_lines(&mut self, lines: usize, bytes: usize) -> &'a str {
        let (skipped, rest) = self.rest.split_at(bytes);
        self.rest = rest;
        self.lines_read += lines;
        skipped
    }

    fn next_line(&mut self) -> Option<&'a str> {
        if self.rest.is_empty() {
            return None;
        }
        let end = memchr::memchr2(b'\n', b'\r', self.rest.as_bytes()).unwrap_or(self.rest.len());
        let (line, rest) = self.rest.split_at(end);
        self.rest = rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or_default();
        self.lines_read += 1;
        Some(line.trim_ascii())
    }
}

impl<'a> Iterator for Statements<'a> {
    type Item = Statement<'a>;

    fn next(&mut self) -> Option<Statement<'a>> {
        let first = std::iter::from_fn(|| self.next_line()).find(|line| !line.is_empty() && !line.starts_with('#'))?;
        let mut statement = Statement { text: Cow::Borrowed(first), line: self.lines_read };
        let mut last = first;
        while is_continued(last) {
            last = self.next_line().unwrap_or_default();
            let text = statement.text.to_mut();
            text.pop();
            text.extend([" ", last]);
        }
        Some(statement)
    }
}
