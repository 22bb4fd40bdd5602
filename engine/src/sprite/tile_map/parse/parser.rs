//! The parser's state, and the helpers that all parts of the format share. The other files add its methods.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use super::element::MapElement;
use crate::base::{Color, Result};
use crate::io::{Element, File, Json, Limits, NOT_UTF_8_ADVICE, has_undecoded_bytes, parse_json};

/// The state that a map shares with all the files that it refers to: their use of the limits, and their warnings.
pub(crate) struct ParseContext {
    pub(crate) limits: Limits,
    unpacked_bytes: Cell<u64>,
    /// The memory of the cells' chunks. It has a total of its own, since scattered cells take more than they unpack to.
    chunk_bytes: Cell<u64>,
    /// The first warning of each topic, by topic.
    warnings: RefCell<BTreeMap<String, String>>,
}

impl ParseContext {
    pub(crate) fn new(limits: Limits) -> Self {
        Self { limits, unpacked_bytes: Cell::new(0), chunk_bytes: Cell::new(0), warnings: RefCell::default() }
    }

    /// Counts `bytes` of decompressed or copied data against the limit, which stops a small file from filling the
    /// memory.
    pub(crate) fn count_unpacked(&self, bytes: u64) -> Result<()> {
        self.add_to(&self.unpacked_bytes, bytes)
    }

    /// Counts the memory of newly allocated chunks of cells against the limit.
    pub(super) fn count_chunk_bytes(&self, bytes: u64) -> Result<()> {
        self.add_to(&self.chunk_bytes, bytes)
    }

    fn add_to(&self, total: &Cell<u64>, bytes: u64) -> Result<()> {
        total.set(total.get().saturating_add(bytes));
        self.limits.check_unpacked_bytes(total.get())
    }

    /// Records a warning, unless `topic` has one already.
    pub(crate) fn warn(&self, topic: &str, message: impl FnOnce() -> String) {
        let mut warnings = self.warnings.borrow_mut();
        if !warnings.contains_key(topic) {
            warnings.insert(topic.to_owned(), message());
        }
    }

    pub(crate) fn into_warnings(self) -> impl Iterator<Item = String> {
        self.warnings.into_inner().into_values()
    }
}

/// The parser of one file.
pub(crate) struct Parser<'a> {
    pub(super) file: &'a File,
    pub(super) context: &'a ParseContext,
}

impl<'a> Parser<'a> {
    pub(crate) fn new(file: &'a File, context: &'a ParseContext) -> Self {
        Self { file, context }
    }

    /// Parses the file and calls `read` with its root, which must be a `root_type`. The content decides between XML and
    /// JSON, whatever the extension is.
    pub(super) fn with_root<T>(&self, root_type: &str, read: impl FnOnce(MapElement<'_>) -> Result<T>) -> Result<T> {
        let parse = || {
            let json_text = self.file.unicode_text();
            if json_text.trim_start().starts_with('{') {
                let document = parse_json(&json_text)?;
                let root = MapElement::Json(Json::new(&document));
                let declared_type = root.keyword("type")?;
                if !declared_type.is_empty() && declared_type != root_type {
                    return Err(root.field_error("type", &format!("is {declared_type:.40}, but should be {root_type}")));
                }
                self.warn_of_undecoded_bytes(&json_text);
                return read(root);
            }
            let xml_text = self.file.xml_text()?;
            let root = Element::parse(&xml_text, &self.context.limits)?;
            if !root.is(root_type) {
                return Err(root.error(format!("this does not start with <{root_type}>")));
            }
            self.warn_of_undecoded_bytes(&xml_text);
            read(MapElement::Xml(&root))
        };
        parse().map_err(|error| error.in_file(self.file.path()))
    }

    /// Warns of text in the wrong encoding. A program would not find a layer, an object or a property by such a name.
    fn warn_of_undecoded_bytes(&self, text: &str) {
        if has_undecoded_bytes(text) {
            let path = self.file.path().display();
            self.context.warn("encoding", || format!("some text of {path} cannot be read: {NOT_UTF_8_ADVICE}"));
        }
    }

    /// The value in `choices` for the keyword in the attribute `name`. The first choice is the default. An unknown
    /// keyword gives the default and a warning.
    pub(super) fn choice<T: Copy>(
        &self,
        owner: MapElement<'_>,
        name: &'static str,
        choices: &[(&str, T)],
    ) -> Result<T> {
        let keyword = owner.keyword(name)?;
        if let Some(&(_, choice)) = choices.iter().find(|(known, _)| *known == keyword) {
            return Ok(choice);
        }
        let (default_keyword, default) = choices[0];
        if !keyword.is_empty() {
            self.context.warn(name, || format!("the {name} \"{keyword:.40}\" is drawn as \"{default_keyword}\""));
        }
        Ok(default)
    }

    /// The colour in the attribute `name`. An invalid colour gives `None` and a warning.
    pub(super) fn color(&self, owner: MapElement<'_>, name: &'static str) -> Result<Option<Color>> {
        let Some(text) = owner.text(name)? else { return Ok(None) };
        let color = parse_color(&text);
        if color.is_none() {
            self.context.warn(name, || format!("the {name} \"{text:.40}\" is no colour, and is left out"));
        }
        Ok(color)
    }
}

/// Parses `#RGB`, `#RRGGBB` or `#AARRGGBB`, with or without the `#`.
pub(super) fn parse_color(text: &str) -> Option<Color> {
    let digits = text.trim().trim_start_matches('#');
    let number = u32::from_str_radix(digits, 16).ok()?;
    let [alpha, red, green, blue] = match digits.len() {
        3 => [0xF, number >> 8, number >> 4, number].map(|digit| (digit & 0xF) as u8 * 0x11),
        6 => (number | 0xFF00_0000).to_be_bytes(),
        8 => number.to_be_bytes(),
        _ => return None,
    };
    Some(Color::rgba8(red, green, blue, alpha))
}
