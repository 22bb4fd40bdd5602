//! The text and the binary form as one stream of words, numbers and braces.

use std::borrow::Cow;

use crate::base::{Error, ErrorKind, Place, Result};
use crate::io::Reader;

const HEADER_BYTES: usize = 16;

#[derive(Clone, Copy)]
pub(super) enum Token<'a> {
    /// In text, a number is a word too, since a name may look like one.
    Word(&'a [u8]),
    Quoted(&'a [u8]),
    Number(f64),
    Open,
    Close,
    End,
}

impl Token<'_> {
    pub(super) fn number(self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(number),
            Self::Word(word @ [b'0'..=b'9' | b'-' | b'+' | b'.', ..]) => {
                let word = std::str::from_utf8(word).ok()?;
                // Exporters print the normal of a face that has no area as `-1.#IND00` or `1.#QNAN0`.
                word.parse().ok().or_else(|| (word.contains(".#IND") || word.contains(".#QNAN")).then_some(0.0))
            }
            _ => None,
        }
    }
}

/// Old files are in a Windows code page. Reading those as Western keeps different names different.
pub(super) fn decoded(bytes: &[u8]) -> Cow<'_, str> {
    std::str::from_utf8(bytes)
        .map_or_else(|_| encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes).0, Cow::from)
}

pub(super) enum Tokens<'a> {
    Text(Text<'a>),
    Binary(Binary<'a>),
}

impl<'a> Tokens<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        let header: [u8; HEADER_BYTES] = reader.array()?.map(|byte| byte.to_ascii_lowercase());
        let fault = |offset, cause: &str| Err(Error::malformed(Place::Offset(offset), cause));
        match (&header[..4], &header[8..12], &header[12..]) {
            (b"xof ", b"txt ", _) => Ok(Self::Text(Text { rest: &bytes[HEADER_BYTES..], line: 1 })),
            (b"xof ", b"bin ", bits @ (b"0032" | b"0064")) => {
                let (has_doubles, start) = (bits == b"0064", reader.offset());
                Ok(Self::Binary(Binary { reader, has_doubles, start, listed: 0, lists_floats: false }))
            }
            (b"xof ", b"bin ", _) => fault(12, "a float should have 32 or 64 bits"),
            (b"xof ", b"tzip" | b"bzip", _) => {
                Err(Error::new(ErrorKind::Unsupported, "compressed .x files are not read").at(Place::Offset(8)))
            }
            (b"xof ", ..) => fault(8, "the form should be `txt` or `bin`"),
            _ => fault(0, "a .x file starts with `xof`, and this does not"),
        }
    }

    pub(super) fn next(&mut self) -> Result<Token<'a>> {
        match self {
            Self::Text(text) => text.next(),
            Self::Binary(binary) => binary.next(),
        }
    }

    /// Where the latest token is.
    pub(super) fn place(&self) -> Place {
        match self {
            Self::Text(text) => Place::Line(text.line),
            Self::Binary(binary) => Place::Offset(binary.start as u64),
        }
    }
}

pub(super) struct Text<'a> {
    rest: &'a [u8],
    line: usize,
}

impl<'a> Text<'a> {
    fn next(&mut self) -> Result<Token<'a>> {
        loop {
            match self.rest {
                [] => return Ok(Token::End),
                [b'{', ..] => return Ok((self.pass(1), Token::Open).1),
                [b'}', ..] => return Ok((self.pass(1), Token::Close).1),
                [b'"', ..] => return self.enclosed(b'"', "string").map(Token::Quoted),
                [b'<', ..] => _ = self.enclosed(b'>', "GUID")?,
                [b'#', ..] | [b'/', b'/', ..] => {
                    self.pass(memchr::memchr2(b'\n', b'\r', self.rest).unwrap_or(self.rest.len()));
                }
                [..=b' ' | b',' | b';', ..] => _ = self.pass(1),
                _ => {
                    let ends_word = |&at: &usize| match self.rest[at..] {
                        [..=b' ' | b',' | b';' | b'{' | b'}' | b'"' | b'<', ..] | [b'/', b'/', ..] => true,
                        [b'#', ..] => self.rest[at - 1] != b'.',
                        _ => false,
                    };
                    return Ok(Token::Word(self.pass((1..self.rest.len()).find(ends_word).unwrap_or(self.rest.len()))));
                }
            }
        }
    }

    fn pass(&mut self, length: usize) -> &'a [u8] {
        let (passed, rest) = self.rest.split_at(length);
        self.line += passed.iter().filter(|&&byte| byte == b'\n').count();
        self.rest = rest;
        passed
    }

    fn enclosed(&mut self, last: u8, what: &str) -> Result<&'a [u8]> {
        let unclosed = || Error::malformed(Place::Line(self.line), format!("this {what} has no end"));
        let length = memchr::memchr(last, &self.rest[1..]).ok_or_else(unclosed)?;
        Ok(&self.pass(length + 2)[1..=length])
    }
}

pub(super) struct Binary<'a> {
    reader: Reader<'a>,
    has_doubles: bool,
    start: usize,
    /// How many numbers are left of a list.
    listed: u32,
    lists_floats: bool,
}

impl<'a> Binary<'a> {
    fn next(&mut self) -> Result<Token<'a>> {
        loop {
            self.start = self.reader.offset();
            if self.listed > 0 {
                self.listed -= 1;
                return Ok(Token::Number(match (self.lists_floats, self.has_doubles) {
                    (false, _) => self.reader.u32()?.into(),
                    (true, false) => f32::from_le_bytes(self.reader.array()?).into(),
                    (true, true) => f64::from_le_bytes(self.reader.array()?),
                }));
            }
            if self.reader.is_empty() {
                return Ok(Token::End);
            }
            match self.reader.u16()? {
                1 => return self.counted_bytes().map(Token::Word),
                2 => return self.counted_bytes().and_then(|bytes| self.reader.u16().map(|_| Token::Quoted(bytes))),
                3 => (self.listed, self.lists_floats) = (1, false),
                5 => _ = self.reader.take(16)?,
                list @ (6 | 7) => (self.listed, self.lists_floats) = (self.reader.u32()?, list == 7),
                10 => return Ok(Token::Open),
                11 => return Ok(Token::Close),
                31 => return Ok(Token::Word(b"template")),
                _ => {}
            }
        }
    }

    /// Some exporters count a zero at the end.
    fn counted_bytes(&mut self) -> Result<&'a [u8]> {
        let length = self.reader.u32()? as usize;
        self.reader.bytes(length).map(|bytes| bytes.strip_suffix(&[0]).unwrap_or(bytes))
    }
}
