//! From the bytes of an `.irr` file to flat records. Nothing recurses, so nodes may be nested to any depth.

use std::borrow::Cow;

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::attributes::Attribute;
use quick_xml::events::{BytesStart, Event};

use super::Attributes;
use super::attributes::Array;
use crate::base::{Error, Place, Result};
use crate::io::{LineCounter, decode_text};

/// The scene's own record, and then its nodes' in the file's order.
pub(super) struct Document {
    pub(super) records: Vec<Record>,
}

#[derive(Default)]
pub(super) struct Record {
    pub(super) type_name: String,
    pub(super) line: usize,
    /// The index of an earlier record.
    pub(super) parent: usize,
    pub(super) attributes: Attributes,
    pub(super) materials: Vec<Attributes>,
    pub(super) animators: Vec<Attributes>,
    pub(super) user_data: Attributes,
}

/// An element that is open, with the index of the record that it belongs to.
#[derive(Clone, Copy)]
enum Element {
    Node(usize),
    List(usize, Section),
    Attributes(usize, Section),
    /// An attribute, or something unknown: what is inside is ignored.
    Other,
}

#[derive(Clone, Copy)]
enum Section {
    Own,
    Materials,
    Animators,
    UserData,
}

impl Document {
    pub(super) fn parse(bytes: &[u8]) -> Result<Self> {
        let text = decode(bytes);
        let (mut reader, mut document, mut open) = (Reader::from_str(&text), Self { records: Vec::new() }, Vec::new());
        reader.config_mut().expand_empty_elements = true;
        let mut lines = LineCounter::new(&text);
        loop {
            let line = lines.line_at(reader.buffer_position());
            let fault = |cause: &dyn std::fmt::Display| Error::malformed(Place::Line(line), cause);
            match reader.read_event().map_err(|error| fault(&error))? {
                Event::Start(tag) => {
                    open.push(document.enter(open.last().copied(), &tag, line).map_err(|cause| fault(&cause))?)
                }
                Event::End(_) => _ = open.pop(),
                Event::Eof if open.is_empty() && !document.records.is_empty() => return Ok(document),
                Event::Eof if open.is_empty() => {
                    return Err(fault(&"this is not an Irrlicht scene: it has no <irr_scene>"));
                }
                Event::Eof => return Err(fault(&"the file ends early: <irr_scene> is never closed")),
                _ => {}
            }
        }
    }

    fn enter(&mut self, parent: Option<Element>, tag: &BytesStart<'_>, line: usize) -> Result<Element, String> {
        let is = |name: &str| tag.name().as_ref().eq_ignore_ascii_case(name.as_bytes());
        Ok(match parent {
            None if !self.records.is_empty() => return Err("there is another element after </irr_scene>".to_owned()),
            None if is("irr_scene") => self.add_record(Record { line, ..Record::default() }),
            None => return Err("this is not an Irrlicht scene: it does not start with <irr_scene>".to_owned()),
            Some(Element::Node(parent)) if is("node") => {
                let type_name = value_of(tag, "type")?.unwrap_or_default();
                self.add_record(Record { type_name, line, parent, ..Record::default() })
            }
            Some(Element::Node(record)) if is("attributes") => self.start_attributes(record, Section::Own, line),
            Some(Element::Node(record)) if is("materials") => Element::List(record, Section::Materials),
            Some(Element::Node(record)) if is("animators") => Element::List(record, Section::Animators),
            Some(Element::Node(record)) if is("userData") => Element::List(record, Section::UserData),
            Some(Element::List(record, section)) if is("attributes") => self.start_attributes(record, section, line),
            Some(Element::Attributes(record, section)) => {
                self.records[record].latest(section).map(|all| add_attribute(all, tag, line)).transpose()?;
                Element::Other
            }
            Some(_) => Element::Other,
        })
    }

    fn add_record(&mut self, record: Record) -> Element {
        self.records.push(record);
        Element::Node(self.records.len() - 1)
    }

    fn start_attributes(&mut self, index: usize, section: Section, line: usize) -> Element {
        let record = &mut self.records[index];
        match section {
            Section::Materials => record.materials.push(Attributes::default()),
            Section::Animators => record.animators.push(Attributes::default()),
            Section::Own | Section::UserData => {}
        }
        record.latest(section).into_iter().for_each(|attributes| attributes.line = line);
        Element::Attributes(index, section)
    }
}

impl Record {
    fn latest(&mut self, section: Section) -> Option<&mut Attributes> {
        match section {
            Section::Own => Some(&mut self.attributes),
            Section::Materials => self.materials.last_mut(),
            Section::Animators => self.animators.last_mut(),
            Section::UserData => Some(&mut self.user_data),
        }
    }
}

fn add_attribute(attributes: &mut Attributes, tag: &BytesStart<'_>, line: usize) -> Result<(), String> {
    let kind = String::from_utf8_lossy(tag.name().into_inner());
    match (value_of(tag, "name")?, value_of(tag, "value")?) {
        (Some(name), Some(value)) => attributes.push(&kind, &name, &value, line),
        (Some(_), None) => {
            let mut fields = tag.attributes();
            let fields = fields.with_checks(false).map(|field| {
                let field = field.map_err(|error| error.to_string())?;
                Ok((String::from_utf8_lossy(field.key.as_ref()).into_owned(), text_of(&field)?))
            });
            attributes.arrays.push(Array { kind: kind.into_owned(), fields: fields.collect::<Result<_, String>>()? });
        }
        (None, _) => {}
    }
    Ok(())
}

fn value_of(tag: &BytesStart<'_>, name: &str) -> Result<Option<String>, String> {
    for field in tag.attributes().with_checks(false) {
        let field = field.map_err(|error| error.to_string())?;
        if field.key.as_ref().eq_ignore_ascii_case(name.as_bytes()) {
            return text_of(&field).map(Some);
        }
    }
    Ok(None)
}

/// As in Irrlicht, and unlike in other XML, line breaks and tabs do not become spaces.
fn text_of(field: &Attribute<'_>) -> Result<String, String> {
    unescape(&String::from_utf8_lossy(&field.value).replace("\r\n", "\n")).map(Cow::into_owned).map_err(|error| {
        format!("the {} of an element is not valid XML: {error}", String::from_utf8_lossy(field.key.as_ref()))
    })
}

/// Irrlicht writes its platform's wide characters, so besides the usual encodings there is UTF-32.
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (units, read): (_, fn([u8; 4]) -> u32) = match bytes {
        [0xFF, 0xFE, 0, 0, units @ ..] => (units, u32::from_le_bytes),
        [0, 0, 0xFE, 0xFF, units @ ..] => (units, u32::from_be_bytes),
        _ => return decode_text(bytes),
    };
    units.as_chunks().0.iter().map(|&unit| char::from_u32(read(unit)).unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}
