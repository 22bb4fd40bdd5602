//! From records to the text of an `.irr` file.
//!
//! It is UTF-8. Irrlicht takes that byte for byte into its narrow names and paths, where it would cut wider characters.

use super::document::Record;
use super::{Attributes, SaveContext};

/// Deeper elements are indented no further, or the text would grow with the square of the depth.
const MOST_INDENTS: usize = 24;

pub(super) struct Writer<'a> {
    context: &'a SaveContext<'a>,
    text: String,
    open: Vec<&'static str>,
}

impl<'a> Writer<'a> {
    pub(super) fn new(context: &'a SaveContext<'a>) -> Self {
        Self { context, text: "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n".to_owned(), open: Vec::new() }
    }

    /// Records come in tree order. The one at `depth` 0 is the scene's own.
    pub(super) fn add(&mut self, depth: usize, record: &Record) {
        self.close_to(depth);
        if depth == 0 {
            self.start("irr_scene", &[]);
        } else {
            self.start("node", &[("type", &record.type_name)]);
        }
        self.attributes(&record.attributes);
        self.list("materials", &record.materials);
        self.list("animators", &record.animators);
        if !record.user_data.is_empty() {
            self.list("userData", std::slice::from_ref(&record.user_data));
        }
    }

    pub(super) fn finish(mut self) -> String {
        self.close_to(0);
        self.text
    }

    fn list(&mut self, name: &'static str, items: &[Attributes]) {
        if !items.is_empty() {
            self.start(name, &[]);
            items.iter().for_each(|attributes| self.attributes(attributes));
            self.close_to(self.open.len() - 1);
        }
    }

    fn attributes(&mut self, attributes: &Attributes) {
        self.start("attributes", &[]);
        for entry in &attributes.entries {
            if matches!(&*entry.kind, "float" | "vector3d" | "colorf") && entry.text.contains("NaN") {
                self.context.warn(format!("{} is left out, because it is not a number", entry.name));
            } else {
                self.tag(&entry.kind, &[("name", &entry.name), ("value", &entry.text)], " />\n");
            }
        }
        for array in &attributes.arrays {
            let fields: Vec<_> = array.fields.iter().map(|(name, value)| (&**name, &**value)).collect();
            self.tag(&array.kind, &fields, " />\n");
        }
        self.close_to(self.open.len() - 1);
    }

    fn start(&mut self, name: &'static str, fields: &[(&str, &str)]) {
        self.tag(name, fields, ">\n");
        self.open.push(name);
    }

    fn close_to(&mut self, depth: usize) {
        while let Some(name) = self.open.get(depth..).and_then(<[_]>::last).copied() {
            self.open.pop();
            self.indent();
            self.text.extend(["</", name, ">\n"]);
        }
    }

    fn tag(&mut self, name: &str, fields: &[(&str, &str)], end: &str) {
        self.indent();
        self.text.extend(["<", name]);
        for (name, value) in fields {
            self.text.extend([" ", name, "=\""]);
            self.escape(value);
            self.text.push('"');
        }
        self.text.push_str(end);
    }

    /// Line feeds and tabs stay as they are, because Irrlicht knows no numbered references.
    fn escape(&mut self, value: &str) {
        for character in value.chars() {
            match character {
                '&' => self.text.push_str("&amp;"),
                '<' => self.text.push_str("&lt;"),
                '"' => self.text.push_str("&quot;"),
                '\r' => self.text.push_str("&#13;"),
                '\0'..='\u{8}' | '\u{B}' | '\u{C}' | '\u{E}'..='\u{1F}' | '\u{FFFE}' | '\u{FFFF}' => {
                    self.context
                        .warn(format!("U+{:04X} is left out, because XML cannot hold it", u32::from(character)));
                }
                _ => self.text.push(character),
            }
        }
    }

    fn indent(&mut self) {
        self.text.extend(std::iter::repeat_n('\t', self.open.len().min(MOST_INDENTS)));
    }
}
