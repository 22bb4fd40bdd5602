//! A `<source>`: an array of numbers or names, which its accessor divides into items.

use super::document::{Document, at_path, parse_number};
use crate::base::Result;
use crate::io::Element;

pub(super) struct Source<'a> {
    pub(super) element: &'a Element,
    /// Exporters write NaN for normals and texture coordinates that they lack, so these need not be finite.
    numbers: Vec<f64>,
    pub(super) names: Vec<&'a str>,
    offset: usize,
    pub(super) stride: usize,
}

impl<'a> Source<'a> {
    pub(super) fn read(document: &Document<'a>, element: &'a Element) -> Result<Self> {
        let mut source = Self { element, numbers: Vec::new(), names: Vec::new(), offset: 0, stride: 1 };
        let accessor = at_path(element, &["technique_common", "accessor"]);
        if let Some(accessor) = accessor {
            source.offset = accessor.number_or("offset", 0)?;
            source.stride = accessor.number_or("stride", 1)?.max(1);
        }
        let shared = || document.find("float_array", accessor?.attribute("source")?);
        if let Some(array) = ["Name_array", "IDREF_array", "SIDREF_array"].iter().find_map(|tag| element.child(tag)) {
            source.names = array.text.split_ascii_whitespace().collect();
        } else if let Some(array) = element.child("float_array").or(element.child("int_array")).or_else(shared) {
            document.spend::<[u8; 4]>(array.text.len(), element)?;
            let words = array.text.split_ascii_whitespace();
            source.numbers = words.map(|word| parse_number(word, array)).collect::<Result<_>>()?;
        }
        Ok(source)
    }

    /// The number of items of numbers. The counts that a file states are often wrong, so they are not read.
    pub(super) fn count(&self) -> usize {
        self.all().len() / self.stride
    }

    /// The numbers of all the items.
    pub(super) fn all(&self) -> &[f64] {
        self.numbers.get(self.offset..).unwrap_or_default()
    }

    /// The numbers of an item that `user` refers to.
    pub(super) fn item(&self, index: usize, user: &Element) -> Result<&[f64]> {
        self.all().chunks_exact(self.stride).nth(index).ok_or_else(|| {
            let (id, count) = (self.element.string("id"), self.count());
            user.error(format!("<{}> uses item {index} of \"{id:.60}\", which has {count}", user.name))
        })
    }

    /// Fails if any number is not finite as an `f32`.
    pub(super) fn require_finite(&self) -> Result<()> {
        match self.numbers.iter().position(|&number| !(number as f32).is_finite()) {
            Some(index) => Err(self.element.error(format!("number {index} of this <source> is not finite"))),
            None => Ok(()),
        }
    }
}
