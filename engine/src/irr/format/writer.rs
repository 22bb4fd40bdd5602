//! Writes records as the text of an `.irr` file, without the XML declaration.
//!
//! The text is saved as UTF-8. Irrlicht copies UTF-8 byte for byte into its narrow names and paths, whereas it would
//! truncate the characters of a wide encoding.

use std::collections::{HashMap, VecDeque};

use super::attributes::Attributes;
use super::document::Record;
use super::markup::{Anchor, EntryMarkup, EntrySide, NodeMarkup, NodePosition, Section};
use super::xml_attributes::write_xml_attribute;

/// Deeper elements are indented no further, or the text would grow with the square of the depth.
const MAX_INDENT: usize = 24;

#[derive(Default)]
pub(crate) struct Writer {
    text: String,
    stack: Vec<OpenElement>,
    epilog: Vec<NodeMarkup>,
}

struct OpenElement {
    name: &'static str,
    /// The markup that is still to be written between this element's children and after them, in order.
    markup: VecDeque<NodeMarkup>,
}

impl Writer {
    /// Writes the next record. Records must come in tree order, starting with the scene's at `depth` 0.
    pub(crate) fn add(&mut self, depth: usize, record: &Record) {
        self.close_to(depth);
        let at = |position| record.markup.iter().filter(move |markup| markup.position == position);
        if depth == 0 {
            self.write_markup(at(NodePosition::Prolog));
            self.epilog = at(NodePosition::Epilog).cloned().collect();
            self.start_element("irr_scene", None, extra_xml_attributes(at(NodePosition::XmlAttributes)));
        } else {
            self.write_markup_while(
                |position| matches!(position, NodePosition::BeforeChild(sequence) if sequence <= record.sequence),
            );
            self.start_element("node", Some(&record.type_name), extra_xml_attributes(at(NodePosition::XmlAttributes)));
        }
        self.write_markup(at(NodePosition::BeforeSection(Section::NodeAttributes)));
        self.write_attributes("attributes", &record.attributes);
        self.write_list("materials", Section::Materials, &record.materials, &record.markup);
        self.write_list("animators", Section::Animators, &record.animators, &record.markup);
        let user_data = if record.user_data.is_empty() { &[] } else { std::slice::from_ref(&record.user_data) };
        self.write_list("userData", Section::UserData, user_data, &record.markup);

        let is_among_children = |markup: &&NodeMarkup| matches!(markup.position, NodePosition::BeforeChild(_));
        let later = record.markup.iter().filter(is_among_children).chain(at(NodePosition::End));
        self.stack[depth].markup = later.cloned().collect();
    }

    /// Writes the stored assets, closes the document and returns its text. Irrlicht looks inside unknown elements, so
    /// no element in `<storedAssets>` may be called `attributes` or `node`.
    pub(crate) fn finish(mut self, stored_assets: &[Attributes]) -> String {
        self.close_to(1);
        self.write_markup_while(|_| true);
        if !stored_assets.is_empty() {
            self.start_element("storedAssets", None, "");
            for asset in stored_assets {
                self.write_attributes("asset", asset);
            }
        }
        self.close_to(0);
        let epilog = std::mem::take(&mut self.epilog);
        self.write_markup(epilog.iter());
        self.text
    }

    fn write_list(&mut self, name: &'static str, section: Section, items: &[Attributes], markup: &[NodeMarkup]) {
        let at = |position| markup.iter().filter(move |markup| markup.position == position);
        self.write_markup(at(NodePosition::BeforeSection(section)));
        let is_inside = |position| matches!(position, NodePosition::InList { section: list, .. } if list == section);
        let inside: VecDeque<_> = markup.iter().filter(|markup| is_inside(markup.position)).cloned().collect();
        let extra_xml_attributes = extra_xml_attributes(at(NodePosition::ListXmlAttributes(section)));
        if items.is_empty() && inside.is_empty() && extra_xml_attributes.is_empty() {
            return;
        }
        let depth = self.stack.len();
        self.start_element(name, None, extra_xml_attributes);
        self.stack[depth].markup = inside;
        for (index, attributes) in items.iter().enumerate() {
            self.write_markup_while(
                |position| matches!(position, NodePosition::InList { before, .. } if before <= index),
            );
            self.write_attributes("attributes", attributes);
        }
        self.close_to(depth);
    }

    fn write_attributes(&mut self, name: &'static str, attributes: &Attributes) {
        let GroupedMarkup { by_entry, element_markup } = group_markup(attributes);
        let tag_markup =
            element_markup.iter().rfind(|markup| markup.side == EntrySide::XmlAttributes && markup.anchor.is_none());
        self.start_element(name, None, tag_markup.map_or("", |markup| &markup.xml));
        for (index, entry) in attributes.entries.iter().enumerate() {
            let markup = by_entry.get(index).map_or(&[][..], Vec::as_slice);
            let on = |side| markup.iter().filter(move |markup| markup.side == side).map(|markup| &*markup.xml);
            for xml in on(EntrySide::Before) {
                self.write_line(xml);
            }
            self.indent();
            self.text.extend(["<", &entry.tag]);
            write_xml_attribute(&mut self.text, "name", &entry.name);
            write_xml_attribute(&mut self.text, "value", &entry.text);
            self.text.extend(on(EntrySide::XmlAttributes).take(1));
            match on(EntrySide::Inside).next() {
                Some(content) => self.text.extend([">", content, "</", &entry.tag, ">"]),
                None => self.text.push_str(" />"),
            }
            self.text.extend(on(EntrySide::After).flat_map(|xml| [" ", xml]));
            self.text.push('\n');
        }
        for markup in element_markup.iter().filter(|markup| markup.side != EntrySide::XmlAttributes) {
            self.write_line(&markup.xml);
        }
        self.close_to(self.stack.len() - 1);
    }

    fn start_element(&mut self, name: &'static str, type_name: Option<&str>, xml_attributes: &str) {
        self.indent();
        self.text.extend(["<", name]);
        if let Some(type_name) = type_name {
            write_xml_attribute(&mut self.text, "type", type_name);
        }
        self.text.extend([xml_attributes, ">\n"]);
        self.stack.push(OpenElement { name, markup: VecDeque::new() });
    }

    /// Closes elements until only `depth` are open.
    fn close_to(&mut self, depth: usize) {
        while self.stack.len() > depth {
            self.write_markup_while(|_| true);
            if let Some(OpenElement { name, .. }) = self.stack.pop() {
                self.indent();
                self.text.extend(["</", name, ">\n"]);
            }
        }
    }

    /// Writes the pending markup of the innermost open element, for as long as `is_due` accepts its position.
    fn write_markup_while(&mut self, is_due: impl Fn(NodePosition) -> bool) {
        while let Some(element) = self.stack.last_mut()
            && element.markup.front().is_some_and(|markup| is_due(markup.position))
            && let Some(markup) = element.markup.pop_front()
        {
            self.write_line(&markup.xml);
        }
    }

    fn write_markup<'a>(&mut self, markup: impl Iterator<Item = &'a NodeMarkup>) {
        for markup in markup {
            self.write_line(&markup.xml);
        }
    }

    fn write_line(&mut self, xml: &str) {
        self.indent();
        self.text.extend([xml, "\n"]);
    }

    fn indent(&mut self) {
        self.text.extend(std::iter::repeat_n('\t', self.stack.len().min(MAX_INDENT)));
    }
}

/// The unknown XML attributes to put in a start tag. If several tags of the loaded file were merged into one, the last
/// tag's are used.
fn extra_xml_attributes<'a>(mut markup: impl DoubleEndedIterator<Item = &'a NodeMarkup>) -> &'a str {
    markup.next_back().map_or("", |markup| &markup.xml)
}

#[derive(Default)]
struct GroupedMarkup<'a> {
    /// The markup of each attribute, by index. Empty if there is no markup at all.
    by_entry: Vec<Vec<&'a EntryMarkup>>,
    /// The markup of the `<attributes>` element itself, and of attributes that have been removed.
    element_markup: Vec<&'a EntryMarkup>,
}

fn group_markup(attributes: &Attributes) -> GroupedMarkup<'_> {
    if attributes.markup.is_empty() {
        return GroupedMarkup::default();
    }
    let indices: HashMap<Anchor, usize> = Anchor::for_names(attributes.names()).into_iter().zip(0..).collect();
    let mut by_entry = vec![Vec::new(); attributes.entries.len()];
    let mut rest = Vec::new();
    for markup in &attributes.markup {
        match markup.anchor.as_ref().and_then(|anchor| indices.get(anchor)) {
            Some(&index) => by_entry[index].push(markup),
            None => rest.push(markup),
        }
    }
    GroupedMarkup { by_entry, element_markup: rest }
}
