//! Property lists, XML and binary, with the loose types that cocos2d-x gives them: a number may be a string, and a
//! missing key is 0, false or empty.

mod binary;

use super::{Element, File, from_base64};
use crate::base::{Error, ErrorKind, Place, Rect, Result, Vec2, vec2};
use crate::io::Limits;

/// A value of a property list, with its position in the file for error messages.
pub(crate) struct Plist {
    pub(crate) value: Value,
    place: Option<Place>,
}

pub(crate) enum Value {
    Missing,
    Bool(bool),
    Number(f64),
    Text(String),
    Data(Vec<u8>),
    Array(Vec<Plist>),
    Dict(Vec<(String, Plist)>),
}

/// How many characters of a number are read. It bounds the quadratic search in [`leading_number`].
const MAX_NUMBER_LENGTH: usize = 64;

static MISSING: Plist = Plist { value: Value::Missing, place: None };

impl Plist {
    pub(crate) fn parse(file: &File, limits: &Limits) -> Result<Self> {
        if file.bytes().starts_with(b"bplist") {
            return binary::parse(file.bytes(), limits);
        }
        let root = Element::read(file, limits)?;
        match root.children.first() {
            Some(value) if root.is("plist") => Self::from_xml(value),
            _ => Err(root.error("this is not a property list: it has no <plist> with a value")),
        }
    }

    fn from_xml(element: &Element) -> Result<Self> {
        let place = Place::Line(element.line);
        let value = match &*element.name.to_ascii_lowercase() {
            "true" => Value::Bool(true),
            "false" => Value::Bool(false),
            "integer" | "real" if has_ambiguous_comma(element) => {
                let cause =
                    format!("the commas in {:.40} may group its digits; write it without them", element.text.trim());
                return Err(element.error(cause));
            }
            "integer" | "real" => Value::Number(leading_number(&element.text)),
            "string" | "date" => Value::Text(element.text.clone()),
            "data" => Value::Data(from_base64(&element.text).map_err(|error| error.at(place))?),
            "array" => Value::Array(element.children.iter().map(Self::from_xml).collect::<Result<_>>()?),
            "dict" => {
                let entry = |pair: &[Element]| match pair {
                    [key, value] if key.is("key") => Ok((key.text.clone(), Self::from_xml(value)?)),
                    _ => Err(pair[0].error("a <dict> must hold a <key> and then its value")),
                };
                Value::Dict(element.children.chunks(2).map(entry).collect::<Result<_>>()?)
            }
            other => return Err(element.error(format!("<{other}> is not a value of a property list"))),
        };
        Ok(Self { value, place: Some(place) })
    }

    /// The value of `key` in a dictionary, or a missing value. If the key occurs twice, the later value wins.
    pub(crate) fn get(&self, key: &str) -> &Self {
        self.entries().iter().rfind(|(name, _)| name == key).map_or(&MISSING, |(_, value)| value)
    }

    pub(crate) fn present(&self) -> Option<&Self> {
        (!matches!(self.value, Value::Missing)).then_some(self)
    }

    pub(crate) fn entries(&self) -> &[(String, Self)] {
        if let Value::Dict(entries) = &self.value { entries } else { &[] }
    }

    pub(crate) fn items(&self) -> &[Self] {
        if let Value::Array(items) = &self.value { items } else { &[] }
    }

    pub(crate) fn text(&self) -> &str {
        if let Value::Text(text) = &self.value { text } else { "" }
    }

    /// The value as a number. The result is 0 unless it is finite, also as an `f32`.
    pub(crate) fn number(&self) -> f64 {
        let number = match &self.value {
            Value::Bool(value) => f64::from(*value),
            Value::Number(number) => *number,
            _ => leading_number(self.text()),
        };
        if (number as f32).is_finite() { number } else { 0.0 }
    }

    pub(crate) fn float(&self) -> f32 {
        self.number() as f32
    }

    pub(crate) fn is_true(&self) -> bool {
        if let Value::Text(text) = &self.value { text != "0" && text != "false" } else { self.number() != 0.0 }
    }

    /// Parses a string of the form `{x,y}`.
    pub(crate) fn point(&self) -> Result<Vec2> {
        self.numbers_in_braces().map(|[x, y]| vec2(x, y))
    }

    /// Parses a string of the form `{{x,y},{w,h}}`.
    pub(crate) fn rect(&self) -> Result<Rect> {
        self.numbers_in_braces().map(|[x, y, width, height]| Rect::new(x, y, width, height))
    }

    /// Parses a string of numbers separated by white space, commas or braces.
    pub(crate) fn numbers(&self) -> Result<Vec<f32>> {
        let words = self
            .text()
            .split(|character: char| character.is_whitespace() || "{,}".contains(character))
            .filter(|word| !word.is_empty());
        let numbers = words.map(|word| word.parse().ok().filter(|number: &f32| number.is_finite()));
        numbers
            .collect::<Option<_>>()
            .ok_or_else(|| self.error(format!("\"{:.60}\" is not a list of numbers", self.text())))
    }

    fn numbers_in_braces<const COUNT: usize>(&self) -> Result<[f32; COUNT]> {
        match self.numbers()?.try_into() {
            Ok(numbers) => Ok(numbers),
            Err(_) if self.text().is_empty() => Ok([0.0; COUNT]),
            Err(_) => Err(self.error(format!("\"{:.60}\" is not {COUNT} numbers in braces", self.text()))),
        }
    }

    pub(crate) fn error(&self, cause: impl std::fmt::Display) -> Error {
        self.locate(Error::new(ErrorKind::Malformed, cause))
    }

    /// Adds this value's position in the file to `error`.
    pub(crate) fn locate(&self, error: Error) -> Error {
        match self.place {
            Some(place) => error.at(place),
            None => error,
        }
    }
}

/// Whether a number has a comma that cannot be a decimal comma.
fn has_ambiguous_comma(number: &Element) -> bool {
    let separators = number.text.matches([',', '.']).count();
    number.text.contains(',') && (number.is("integer") || separators > 1)
}

/// The number that `text` starts with, or 0, as C's `atof` gives. A comma is a decimal point, as editors write it under
/// a German or Russian locale.
fn leading_number(text: &str) -> f64 {
    let text = text.trim_start();
    let length = text.bytes().take(MAX_NUMBER_LENGTH).take_while(|byte| b"+-.,eE0123456789".contains(byte)).count();
    let number = text[..length].replace(',', ".");
    (1..=length).rev().find_map(|end| number[..end].parse().ok()).unwrap_or(0.0)
}
