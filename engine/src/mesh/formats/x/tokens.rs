//! The tokenizer for X files. The text format and the binary format give the same stream of words, numbers and braces.

use crate::base::{Error, Place, Result};
use crate::io::Reader;

/// The header has four fields of four bytes: `xof `, the version, the format and the size of a float.
pub(super) const HEADER_BYTES: usize = 16;

// The token ids of the binary format that matter here. The others have no payload, and are skipped.
const TOKEN_NAME: u16 = 1;
const TOKEN_STRING: u16 = 2;
const TOKEN_INTEGER: u16 = 3;
const TOKEN_GUID: u16 = 5;
const TOKEN_INTEGER_LIST: u16 = 6;
const TOKEN_FLOAT_LIST: u16 = 7;
const TOKEN_OBRACE: u16 = 10;
const TOKEN_CBRACE: u16 = 11;
const TOKEN_TEMPLATE: u16 = 31;

const GUID_BYTES: usize = 16;

#[derive(Clone, Copy)]
pub(super) enum Token<'a> {
    /// A name. In the text format a number is a word too, because a name may look like one.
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
                // Exporters print the normal of a degenerate face as `-1.#IND00` or `1.#QNAN0`, which are read as 0.
                word.parse().ok().or_else(|| (word.contains(".#IND") || word.contains(".#QNAN")).then_some(0.0))
            }
            _ => None,
        }
    }
}

/// The separator after a number in the text format.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Separator {
    Semicolon,
    /// A comma between two digits, where neither side has a point. It may be a decimal comma.
    BareComma,
    Other,
}

pub(super) enum Tokens<'a> {
    Text(Text<'a>),
    Binary(Binary<'a>),
}

impl<'a> Tokens<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        let header: [u8; HEADER_BYTES] = reader.array()?.map(|byte| byte.to_ascii_lowercase());
        let malformed = |offset, cause: &str| Err(Error::malformed(Place::Offset(offset), cause));
        match (&header[..4], &header[8..12], &header[12..]) {
            (b"xof ", b"txt ", _) => Ok(Self::Text(Text { rest: &bytes[HEADER_BYTES..], line: 1 })),
            (b"xof ", b"bin ", bits @ (b"0032" | b"0064")) => {
                let has_doubles = bits == b"0064";
                let start = reader.offset();
                Ok(Self::Binary(Binary { reader, has_doubles, start, list_remaining: 0, is_float_list: false }))
            }
            (b"xof ", b"bin ", _) => malformed(12, "a float should have 32 or 64 bits"),
            (b"xof ", ..) => malformed(8, "the form should be `txt`, `bin`, `tzip` or `bzip`"),
            _ => malformed(0, "a .x file starts with `xof`, and this does not"),
        }
    }

    pub(super) fn next(&mut self) -> Result<Token<'a>> {
        match self {
            Self::Text(text) => text.next(),
            Self::Binary(binary) => binary.next(),
        }
    }

    /// The separator after `latest`, which must be the last token that was read.
    pub(super) fn separator_after(&self, latest: Token<'_>) -> Separator {
        let (Self::Text(text), Token::Word(word)) = (self, latest) else { return Separator::Other };
        match text.rest {
            [b';', ..] => Separator::Semicolon,
            [b',', next @ ..] if next.first().is_some_and(u8::is_ascii_digit) && !word.contains(&b'.') => {
                let has_point = next.iter().find(|byte| !byte.is_ascii_digit()) == Some(&b'.');
                if has_point { Separator::Other } else { Separator::BareComma }
            }
            _ => Separator::Other,
        }
    }

    /// The position in the file of the last token that was read.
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
                [brace @ (b'{' | b'}'), ..] => {
                    self.advance(1);
                    return Ok(if *brace == b'{' { Token::Open } else { Token::Close });
                }
                [b'"', ..] => return self.enclosed(b'"', "string").map(Token::Quoted),
                [b'<', ..] => _ = self.enclosed(b'>', "GUID")?,
                [b'#', ..] | [b'/', b'/', ..] => {
                    self.advance(memchr::memchr2(b'\n', b'\r', self.rest).unwrap_or(self.rest.len()));
                }
                [..=b' ' | b',' | b';', ..] => _ = self.advance(1),
                _ => {
                    let ends_word = |&at: &usize| match self.rest[at..] {
                        [..=b' ' | b',' | b';' | b'{' | b'}' | b'"' | b'<', ..] | [b'/', b'/', ..] => true,
                        [b'#', ..] => self.rest[at - 1] != b'.',
                        _ => false,
                    };
                    return Ok(Token::Word(
                        self.advance((1..self.rest.len()).find(ends_word).unwrap_or(self.rest.len())),
                    ));
                }
            }
        }
    }

    /// Consumes and returns `length` bytes, counting their lines.
    fn advance(&mut self, length: usize) -> &'a [u8] {
        let (consumed, rest) = self.rest.split_at(length);
        self.line += consumed.iter().filter(|&&byte| byte == b'\n').count();
        self.rest = rest;
        consumed
    }

    /// Consumes a delimited token up to its `last` byte, and returns the text between the delimiters.
    fn enclosed(&mut self, last: u8, what: &str) -> Result<&'a [u8]> {
        let unclosed = || Error::malformed(Place::Line(self.line), format!("this {what} has no end"));
        let length = memchr::memchr(last, &self.rest[1..]).ok_or_else(unclosed)?;
        Ok(&self.advance(length + 2)[1..=length])
    }
}

pub(super) struct Binary<'a> {
    reader: Reader<'a>,
    has_doubles: bool,
    /// The offset of the last token that was read.
    start: usize,
    /// How many numbers of the current list have yet to be read.
    list_remaining: u32,
    is_float_list: bool,
}

impl<'a> Binary<'a> {
    fn next(&mut self) -> Result<Token<'a>> {
        loop {
            self.start = self.reader.offset();
            if self.list_remaining > 0 {
                self.list_remaining -= 1;
                return Ok(Token::Number(match (self.is_float_list, self.has_doubles) {
                    (false, _) => self.reader.u32()?.into(),
                    (true, false) => f32::from_le_bytes(self.reader.array()?).into(),
                    (true, true) => f64::from_le_bytes(self.reader.array()?),
                }));
            }
            if self.reader.is_empty() {
                return Ok(Token::End);
            }
            match self.reader.u16()? {
                TOKEN_NAME => return self.counted_bytes().map(Token::Word),
                TOKEN_STRING => {
                    let text = self.counted_bytes()?;
                    let _terminator = self.reader.u16()?;
                    return Ok(Token::Quoted(text));
                }
                TOKEN_INTEGER => {
                    self.list_remaining = 1;
                    self.is_float_list = false;
                }
                TOKEN_GUID => _ = self.reader.take(GUID_BYTES)?,
                list @ (TOKEN_INTEGER_LIST | TOKEN_FLOAT_LIST) => {
                    self.list_remaining = self.reader.u32()?;
                    self.is_float_list = list == TOKEN_FLOAT_LIST;
                }
                TOKEN_OBRACE => return Ok(Token::Open),
                TOKEN_CBRACE => return Ok(Token::Close),
                TOKEN_TEMPLATE => return Ok(Token::Word(b"template")),
                _ => {}
            }
        }
    }

    /// Reads a length and that many bytes. Some exporters include a terminating zero, which is removed.
    fn counted_bytes(&mut self) -> Result<&'a [u8]> {
        let length = self.reader.u32()? as usize;
        self.reader.bytes(length).map(|bytes| bytes.strip_suffix(&[0]).unwrap_or(bytes))
    }
}
