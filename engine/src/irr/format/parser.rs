//! Parses the text of an `.irr` file into a [`Document`]. The XML is read as a stream of events and nothing recurses,
//! so nodes may be nested to any depth.

use std::ops::Range;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::attributes::Attributes;
use super::document::{Document, Record};
use super::markup::{Anchor, EntryMarkup, EntrySide, NodeMarkup, NodePosition, Section};
use super::xml_attributes::{unknown_xml_attributes, xml_attribute};
use crate::base::{Error, Place, Result};
use crate::io::LineCounter;

/// An element whose end tag is still to come. `record` is the index of the record that the element belongs to.
#[derive(Clone, Copy)]
enum OpenElement {
    Node {
        record: usize,
    },
    List {
        record: usize,
        section: Section,
    },
    Attributes {
        record: usize,
        section: Section,
    },
    /// One attribute, such as `<float>`. Its content starts at the byte offset `content_start`.
    Entry {
        content_start: usize,
    },
    /// An unknown element, whose start tag is at the byte offset `start`.
    Unknown {
        start: usize,
    },
    /// Anything inside an attribute or an unknown element.
    Nested,
}

/// Markup inside the current `<attributes>` element. It gets its [`Anchor`] when that element ends.
struct PendingMarkup {
    side: EntrySide,
    entry_index: Option<usize>,
    xml: Box<str>,
}

#[derive(Default)]
struct Parser<'a> {
    text: &'a str,
    document: Document,
    stack: Vec<OpenElement>,
    prolog: Vec<NodeMarkup>,
    pending_markup: Vec<PendingMarkup>,
    /// How many attributes the current `<attributes>` element has so far.
    entry_count: usize,
    /// The offset at which the last attribute ended, or the last markup that followed it on its line.
    entry_end: Option<usize>,
}

impl Document {
    /// Parses `text`. Each record's sequence number is its index, until the document is [renumbered](Self::renumber).
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let text = text.trim_start_matches('\u{FEFF}');
        let mut parser = Parser { text, ..Parser::default() };
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        let mut lines = LineCounter::new(text);
        // Entity references split a run of text into several events, so remember where the run began.
        let mut text_start = None;
        loop {
            let start = reader.buffer_position() as usize;
            let line = lines.line_at(start as u64);
            let malformed = |cause: &dyn std::fmt::Display| Error::malformed(Place::Line(line), cause);
            let event = reader.read_event().map_err(|error| malformed(&error))?;
            let span = start..reader.buffer_position() as usize;
            if matches!(event, Event::Text(_) | Event::GeneralRef(_)) {
                text_start.get_or_insert(start);
                continue;
            }
            if let Some(text_start) = text_start.take()
                && !parser.stack.is_empty()
            {
                parser.preserve(text_start..start);
            }
            match event {
                Event::Start(tag) => {
                    let element = parser.start_element(&tag, span, line).map_err(|cause| malformed(&cause))?;
                    parser.stack.push(element);
                }
                Event::End(_) => parser.end_element(span),
                Event::Comment(_) | Event::PI(_) | Event::CData(_) | Event::DocType(_) => parser.preserve(span),
                Event::Eof if !parser.stack.is_empty() => {
                    return Err(malformed(&"the file ends early: <irr_scene> is never closed"));
                }
                Event::Eof if parser.document.records.is_empty() => {
                    return Err(malformed(&"this is not an Irrlicht scene: it has no <irr_scene>"));
                }
                Event::Eof => return Ok(parser.document),
                _ => {}
            }
        }
    }
}

impl<'a> Parser<'a> {
    fn start_element(&mut self, tag: &BytesStart<'_>, span: Range<usize>, line: usize) -> Result<OpenElement, String> {
        let is = |name: &str| tag.name().as_ref().eq_ignore_ascii_case(name.as_bytes());
        let item_name = |section| if section == Section::StoredAssets { "asset" } else { "attributes" };
        Ok(match self.stack.last().copied() {
            None if !self.document.records.is_empty() => {
                return Err("there is another element after </irr_scene>".to_owned());
            }
            None if is("irr_scene") => {
                let markup = std::mem::take(&mut self.prolog);
                self.add_record(Record { line, markup, ..Record::default() }, unknown_xml_attributes(tag, &[]))
            }
            None => return Err("this is not an Irrlicht scene: it does not start with <irr_scene>".to_owned()),
            Some(OpenElement::Node { record: parent }) if is("node") => {
                let type_name = xml_attribute(tag, "type")?.unwrap_or_default();
                let sequence = self.document.records.len() as u64;
                self.anchor_trailing_markup(parent, NodePosition::BeforeChild(sequence));
                let record = Record { type_name, line, parent, sequence, ..Record::default() };
                self.add_record(record, unknown_xml_attributes(tag, &["type"]))
            }
            Some(OpenElement::Node { record }) if is("attributes") => {
                self.anchor_trailing_markup(record, NodePosition::BeforeSection(Section::NodeAttributes));
                self.start_attributes(record, Section::NodeAttributes, tag, line)
            }
            Some(OpenElement::Node { record }) if is("materials") => self.start_list(record, Section::Materials, tag),
            Some(OpenElement::Node { record }) if is("animators") => self.start_list(record, Section::Animators, tag),
            Some(OpenElement::Node { record }) if is("userData") => self.start_list(record, Section::UserData, tag),
            Some(OpenElement::Node { record: 0 }) if is("storedAssets") => {
                OpenElement::List { record: 0, section: Section::StoredAssets }
            }
            Some(OpenElement::List { record, section }) if is(item_name(section)) => {
                self.start_attributes(record, section, tag, line)
            }
            Some(OpenElement::Attributes { record, section }) => {
                match (xml_attribute(tag, "name")?, xml_attribute(tag, "value")?) {
                    (Some(name), Some(value)) => {
                        let entry_tag = String::from_utf8_lossy(tag.name().into_inner());
                        self.current_attributes(record, section).push(&entry_tag, &name, &value, line);
                        self.preserve_in_attributes(
                            EntrySide::XmlAttributes,
                            Some(self.entry_count),
                            &unknown_xml_attributes(tag, &["name", "value"]),
                        );
                        self.entry_count += 1;
                        OpenElement::Entry { content_start: span.end }
                    }
                    _ => OpenElement::Unknown { start: span.start },
                }
            }
            Some(OpenElement::Node { .. } | OpenElement::List { .. }) => OpenElement::Unknown { start: span.start },
            Some(OpenElement::Entry { .. } | OpenElement::Unknown { .. } | OpenElement::Nested) => OpenElement::Nested,
        })
    }

    fn end_element(&mut self, end_tag: Range<usize>) {
        match self.stack.pop() {
            Some(OpenElement::Unknown { start }) => self.preserve(start..end_tag.end),
            Some(OpenElement::Entry { content_start }) => {
                let content = self.slice(content_start..end_tag.start).trim();
                self.preserve_in_attributes(EntrySide::Inside, Some(self.entry_count - 1), content);
                self.entry_end = Some(end_tag.end);
            }
            Some(OpenElement::Attributes { record, section }) if !self.pending_markup.is_empty() => {
                let markup = std::mem::take(&mut self.pending_markup);
                let attributes = self.current_attributes(record, section);
                let anchors = Anchor::for_names(attributes.names());
                attributes.markup.extend(markup.into_iter().map(|PendingMarkup { side, entry_index, xml }| {
                    let anchor = entry_index.and_then(|index| anchors.get(index)).cloned();
                    EntryMarkup { side, anchor, xml: xml.into() }
                }));
            }
            _ => {}
        }
    }

    /// Preserves the bytes `span` as markup of the innermost open element.
    fn preserve(&mut self, span: Range<usize>) {
        let xml = self.slice(span.clone()).trim_matches(|character| character <= ' ');
        if xml.is_empty() {
            return;
        }
        match self.stack.last().copied() {
            None if self.document.records.is_empty() => {
                self.prolog.push(NodeMarkup { position: NodePosition::Prolog, xml: xml.into() });
            }
            None => self.preserve_in_node(0, NodePosition::Epilog, xml),
            // Stored assets are regenerated on saving, so markup among them moves out to the scene.
            Some(
                OpenElement::Node { record }
                | OpenElement::List { record, section: Section::StoredAssets }
                | OpenElement::Attributes { record, section: Section::StoredAssets },
            ) => self.preserve_in_node(record, NodePosition::End, xml),
            Some(OpenElement::List { record: index, section }) => {
                let record = &self.document.records[index];
                let items = match section {
                    Section::Materials => record.materials.len(),
                    Section::Animators => record.animators.len(),
                    _ => usize::from(record.user_data.line != 0),
                };
                self.preserve_in_node(index, NodePosition::InList { section, before: items }, xml);
            }
            Some(OpenElement::Attributes { .. }) => {
                let is_on_same_line = |end| !self.slice(end..span.start).contains(['\n', '\r']);
                if xml.starts_with("<!--") && self.entry_end.is_some_and(is_on_same_line) {
                    self.preserve_in_attributes(EntrySide::After, Some(self.entry_count - 1), xml);
                    self.entry_end = Some(span.end);
                } else {
                    self.preserve_in_attributes(EntrySide::Before, Some(self.entry_count), xml);
                    self.entry_end = None;
                }
            }
            Some(OpenElement::Entry { .. } | OpenElement::Unknown { .. } | OpenElement::Nested) => {}
        }
    }

    fn preserve_in_node(&mut self, record: usize, position: NodePosition, xml: &str) {
        if !xml.is_empty() {
            self.document.records[record].markup.push(NodeMarkup { position, xml: xml.into() });
        }
    }

    fn preserve_in_attributes(&mut self, side: EntrySide, entry_index: Option<usize>, xml: &str) {
        if !xml.is_empty() {
            self.pending_markup.push(PendingMarkup { side, entry_index, xml: xml.into() });
        }
    }

    /// Moves the markup at the end of `record` to `position`. Markup in a node is recorded as `End` until the element
    /// that follows it is known.
    fn anchor_trailing_markup(&mut self, record: usize, position: NodePosition) {
        let newest_first = self.document.records[record].markup.iter_mut().rev();
        for markup in newest_first.take_while(|markup| markup.position == NodePosition::End) {
            markup.position = position;
        }
    }

    fn add_record(&mut self, record: Record, unknown_xml_attributes: String) -> OpenElement {
        let index = self.document.records.len();
        self.document.records.push(record);
        self.preserve_in_node(index, NodePosition::XmlAttributes, &unknown_xml_attributes);
        OpenElement::Node { record: index }
    }

    fn start_list(&mut self, record: usize, section: Section, tag: &BytesStart<'_>) -> OpenElement {
        self.anchor_trailing_markup(record, NodePosition::BeforeSection(section));
        self.preserve_in_node(record, NodePosition::ListXmlAttributes(section), &unknown_xml_attributes(tag, &[]));
        OpenElement::List { record, section }
    }

    fn start_attributes(&mut self, record: usize, section: Section, tag: &BytesStart<'_>, line: usize) -> OpenElement {
        if let Some(list) = self.list(record, section) {
            list.push(Attributes::default());
        }
        let attributes = self.current_attributes(record, section);
        attributes.line = line;
        self.entry_count = attributes.entries.len();
        self.entry_end = None;
        self.preserve_in_attributes(EntrySide::XmlAttributes, None, &unknown_xml_attributes(tag, &[]));
        OpenElement::Attributes { record, section }
    }

    /// The list of a section, or `None` for a section that has a single set of attributes.
    fn list(&mut self, record: usize, section: Section) -> Option<&mut Vec<Attributes>> {
        match section {
            Section::Materials => Some(&mut self.document.records[record].materials),
            Section::Animators => Some(&mut self.document.records[record].animators),
            Section::StoredAssets => Some(&mut self.document.stored_assets),
            Section::NodeAttributes | Section::UserData => None,
        }
    }

    /// The attributes that `start_attributes` last began in this section.
    fn current_attributes(&mut self, record: usize, section: Section) -> &mut Attributes {
        let Document { records, stored_assets } = &mut self.document;
        let record = &mut records[record];
        let list = match section {
            Section::NodeAttributes => return &mut record.attributes,
            Section::UserData => return &mut record.user_data,
            Section::Materials => &mut record.materials,
            Section::Animators => &mut record.animators,
            Section::StoredAssets => stored_assets,
        };
        let last = list.len() - 1;
        &mut list[last]
    }

    fn slice(&self, span: Range<usize>) -> &'a str {
        self.text.get(span).unwrap_or_default()
    }
}
