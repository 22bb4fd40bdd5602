//! The lines of an OBJ or MTL file.

use std::borrow::Cow;

use crate::base::{Error, Place};

/// A line that says something, with its continuations joined on.
pub(super) struct Statement<'a> {
    text: Cow<'a, str>,
    line: usize,
}

impl Statement<'_> {
    /// The first word, and all that follows it. A name there may hold a `#`, as 3ds Max's "Material #25" does.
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

    /// What has not been read.
    pub(super) fn rest(&self) -> &'a str {
        self.rest
    }

    /// Passes over lines that the caller has read for itself, and returns them.
    pub(super) fn skip_lines(&mut self, lines: usize, bytes: usize) -> &'a str {
        let (skipped, rest) = self.rest.split_at(bytes);
        (self.rest, self.lines_read) = (rest, self.lines_read + lines);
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
        // A backslash that ends a comment is part of a Windows path.
        while last.ends_with('\\') && !last.contains('#') {
            last = self.next_line().unwrap_or_default();
            let text = statement.text.to_mut();
            text.pop();
            text.extend([" ", last]);
        }
        Some(statement)
    }
}
