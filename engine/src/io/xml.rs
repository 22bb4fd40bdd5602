//! A DOM for small XML files, with a line number on each element. A DOCTYPE is skipped: nothing is fetched, and no
//! entity is defined.

use std::str::FromStr;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::{File, Limits};
use crate::base::{Error, Place, Result};

/// An XML element. Lookups by tag or attribute name ignore letter case.
#[derive(Clone, Default)]
pub(crate) struct Element {
    pub(crate) name: String,
    pub(crate) attributes: Vec<(String, String)>,
    pub(crate) text: String,
    pub(crate) children: Vec<Element>,
    pub(crate) line: usize,
}

impl Element {
    /// Parses `file` in the encoding that it declares, and returns the root element.
    pub(crate) fn read(file: &File, limits: &Limits) -> Result<Self> {
        Self::parse(&file.xml_text()?, limits)
    }

    /// Parses `text`, and returns the root element.
    pub(crate) fn parse(text: &str, limits: &Limits) -> Result<Self> {
        let mut reader = Reader::from_str(text);
        let mut lines = LineCounter::new(text);
        // The elements whose end tags are still to come, outermost first.
        let mut stack = Vec::<Self>::new();
        reader.config_mut().expand_empty_elements = true;
        loop {
            let line = lines.line_at(reader.buffer_position());
            let malformed = |cause: &dyn std::fmt::Display| Error::malformed(Place::Line(line), cause);
            let mut add_text = |text: &str| {
                if let Some(element) = stack.last_mut() {
                    element.text.push_str(text);
                }
            };
            match reader.read_event().map_err(|error| malformed(&error))? {
                Event::Text(text) => add_text(&text.xml10_content().map_err(|error| malformed(&error))?),
                Event::CData(text) => add_text(&text.xml10_content().map_err(|error| malformed(&error))?),
                Event::GeneralRef(name) => {
                    let reference = format!("&{};", name.decode().map_err(|error| malformed(&error))?);
                    add_text(&quick_xml::escape::unescape(&reference).map_err(|error| malformed(&error))?);
                }
                Event::Start(tag) => {
                    limits.check_nesting(stack.len() + 1).map_err(|error| error.at(Place::Line(line)))?;
                    stack.push(Self::from_start_tag(&tag, line).map_err(|error| malformed(&error))?);
                }
                Event::End(_) => match (stack.pop().unwrap_or_default(), stack.last_mut()) {
                    (element, Some(parent)) => parent.children.push(element),
                    (root, None) => return Ok(root),
                },
                Event::Eof if stack.is_empty() => return Err(malformed(&"this is not XML: it has no element")),
                Event::Eof => {
                    return Err(malformed(&format!("the file ends early: <{}> is never closed", stack[0].name)));
                }
                _ => {}
            }
        }
    }

    fn from_start_tag(tag: &BytesStart<'_>, line: usize) -> quick_xml::Result<Self> {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let mut element = Self { name: text(tag.name().as_ref()), line, ..Self::default() };
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0)?.into_owned();
            element.attributes.push((text(attribute.key.as_ref()), value));
        }
        Ok(element)
    }

    pub(crate) fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    /// The child elements with the tag `name`.
    pub(crate) fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.is(name))
    }

    pub(crate) fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.is(name))
    }

    pub(crate) fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// The value of the attribute `name`, or "" if it is absent.
    pub(crate) fn string(&self, name: &str) -> String {
        self.attribute(name).unwrap_or_default().to_owned()
    }

    pub(crate) fn number_or<T: FromStr>(&self, name: &str, default: T) -> Result<T> {
        if self.attribute(name).is_some() { self.number(name) } else { Ok(default) }
    }

    /// The attribute `name` as a number. It must be present, fit in `T`, and be finite as an `f32`.
    pub(crate) fn number<T: FromStr>(&self, name: &str) -> Result<T> {
        let text = self.attribute(name).ok_or_else(|| self.error(format!("`{}` has no {name}", self.name)))?.trim();
        match text.parse() {
            Ok(number) if text.parse().is_ok_and(f32::is_finite) => Ok(number),
            _ => Err(self.error(format!("the {name} of `{}` is {text:.40}, which is no number that fits", self.name))),
        }
    }

    pub(crate) fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::malformed(Place::Line(self.line), cause)
    }
}

/// Converts byte offsets in a text to line numbers. The offsets must be asked for in increasing order.
pub(crate) struct LineCounter<'a> {
    rest: &'a [u8],
    offset: u64,
    line: usize,
}

impl<'a> LineCounter<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { rest: text.as_bytes(), offset: 0, line: 1 }
    }

    /// The line that `offset` is on, counted from 1. A lone CR ends a line too, because Irrlicht on macOS writes those.
    pub(crate) fn line_at(&mut self, offset: u64) -> usize {
        let passed = ((offset - self.offset) as usize).min(self.rest.len());
        let ends_line = |&at: &usize| !self.rest[at..].starts_with(b"\r\n");
        self.line += memchr::memchr2_iter(b'\n', b'\r', &self.rest[..passed]).filter(ends_line).count();
        self.rest = &self.rest[passed..];
        self.offset = offset;
        self.line
    }
}
