//! One interface over an XML element and a JSON object, so that each rule of Tiled's format is written once.

use std::borrow::Cow;
use std::num::NonZeroU32;

use serde_json::Value;

use crate::base::{Error, ErrorKind, Place, Result};
use crate::io::{Element, Json};
use crate::sprite::tile_map::grid::PixelVec;

/// An XML element or a JSON object of a Tiled file. The members of a JSON object count as its attributes.
#[derive(Clone, Copy)]
pub(super) enum MapElement<'a> {
    Xml(&'a Element),
    Json(Json<'a>),
}

impl<'a> MapElement<'a> {
    /// The child element or the JSON member that is called `name`.
    pub(super) fn child(self, name: &'a str) -> Option<Self> {
        match self {
            Self::Xml(element) => element.child(name).map(Self::Xml),
            Self::Json(json) => json.get(name).present().map(Self::Json),
        }
    }

    /// The child elements that are called `tag`, or the items of the JSON member `key`.
    pub(super) fn list(self, tag: &'a str, key: &'a str) -> Result<Vec<Self>> {
        match self {
            Self::Xml(element) => Ok(element.all(tag).map(Self::Xml).collect()),
            Self::Json(json) => Ok(json.get(key).items()?.map(Self::Json).collect()),
        }
    }

    /// An attribute as text. `None` if the attribute is absent or empty.
    pub(super) fn text(self, name: &'a str) -> Result<Option<Cow<'a, str>>> {
        let text = match self {
            Self::Xml(element) => element.attribute(name).map(Cow::Borrowed),
            Self::Json(json) => scalar_text(json.get(name))?,
        };
        Ok(text.filter(|text| !text.is_empty()))
    }

    pub(super) fn optional_string(self, name: &'a str) -> Result<Option<String>> {
        Ok(self.text(name)?.map(Cow::into_owned))
    }

    /// An attribute as text, which is empty if the attribute is absent.
    pub(super) fn string(self, name: &'a str) -> Result<String> {
        Ok(self.optional_string(name)?.unwrap_or_default())
    }

    /// An attribute as trimmed lower-case text, which is empty if the attribute is absent.
    pub(super) fn keyword(self, name: &'a str) -> Result<String> {
        Ok(self.string(name)?.trim().to_lowercase())
    }

    /// The class of a tile or an object. Tiled 1.9 writes it as `class`, and all other versions as `type`.
    pub(super) fn type_or_class(self) -> Result<Option<String>> {
        Ok(self.optional_string("type")?.or(self.optional_string("class")?))
    }

    pub(super) fn number(self, name: &'a str) -> Result<Option<f64>> {
        self.parsed(name, "no number that fits", parse_number)
    }

    pub(super) fn number_or(self, name: &'a str, default: f64) -> Result<f64> {
        Ok(self.number(name)?.unwrap_or(default))
    }

    /// The vector in the two attributes `x` and `y`. An absent attribute counts as `default`.
    pub(super) fn vector(self, [x, y]: [&'a str; 2], default: f64) -> Result<PixelVec> {
        Ok(PixelVec::new(self.number_or(x, default)?, self.number_or(y, default)?))
    }

    /// The `tilewidth` and `tileheight` of a map, or of a tile set that is cut from one image. Neither may be 0.
    pub(super) fn tile_size(self) -> Result<PixelVec> {
        let side = |name| match NonZeroU32::new(self.required_integer(name)?) {
            Some(side) => Ok(f64::from(side.get())),
            None => Err(self.field_error(name, "is 0")),
        };
        Ok(PixelVec::new(side("tilewidth")?, side("tileheight")?))
    }

    pub(super) fn integer<T: TryFrom<i64>>(self, name: &'a str) -> Result<Option<T>> {
        self.parsed(name, "no whole number that fits", |text| T::try_from(parse_integer(text)?).ok())
    }

    pub(super) fn required_integer<T: TryFrom<i64>>(self, name: &'a str) -> Result<T> {
        self.integer(name)?.ok_or_else(|| self.field_error(name, "is missing"))
    }

    pub(super) fn flag(self, name: &'a str) -> Result<Option<bool>> {
        self.parsed(name, "neither true nor false", parse_flag)
    }

    /// Whether a boolean attribute is present and true.
    pub(super) fn is_set(self, name: &'a str) -> Result<bool> {
        Ok(self.flag(name)?.unwrap_or(false))
    }

    /// The `gid` attribute with its flip flags, or 0 if it is absent.
    pub(super) fn gid(self) -> Result<u32> {
        Ok(self.parsed("gid", "not a tile's number", parse_gid)?.unwrap_or(0))
    }

    /// An attribute converted by `parse`. If that fails, the error says that the value is `problem`.
    fn parsed<T>(self, name: &'a str, problem: &str, parse: impl FnOnce(&str) -> Option<T>) -> Result<Option<T>> {
        let Some(text) = self.text(name)? else { return Ok(None) };
        let text = text.trim();
        parse(text).map(Some).ok_or_else(|| self.field_error(name, &format!("is {text:.40}, which is {problem}")))
    }

    /// An error about the attribute `name`. `problem` completes the sentence, such as "is missing".
    pub(super) fn field_error(self, name: &'a str, problem: &str) -> Error {
        match self {
            Self::Xml(element) => element.error(format!("the {name} of `{}` {problem}", element.name)),
            Self::Json(json) => json.get(name).error(format!("this {problem}")),
        }
    }

    pub(super) fn error(self, cause: impl std::fmt::Display) -> Error {
        self.locate(Error::new(ErrorKind::Malformed, cause))
    }

    /// Adds this element's line number, or its JSON path, to `error`.
    pub(super) fn locate(self, error: Error) -> Error {
        match self {
            Self::Xml(element) => error.at(Place::Line(element.line)),
            Self::Json(json) => json.locate(error),
        }
    }
}

/// A JSON string, number or boolean as XML would spell it. `None` if the value is absent.
pub(super) fn scalar_text(json: Json<'_>) -> Result<Option<Cow<'_, str>>> {
    match json.value() {
        Value::Null => Ok(None),
        Value::String(text) => Ok(Some(Cow::Borrowed(text))),
        value @ (Value::Number(_) | Value::Bool(_)) => Ok(Some(Cow::Owned(value.to_string()))),
        Value::Array(_) | Value::Object(_) => Err(json.error("this should be text or a number")),
    }
}

/// Parses a number that is also finite as an `f32`.
pub(super) fn parse_number(text: &str) -> Option<f64> {
    // Adding zero turns -0, which would sort before 0, into 0.
    text.parse::<f64>().ok().filter(|&number| (number as f32).is_finite()).map(|number| number + 0.0)
}

/// Parses an integer, which some exporters write as `16.0`.
pub(super) fn parse_integer(text: &str) -> Option<i64> {
    text.parse().ok().or_else(|| whole_number(parse_number(text)?))
}

pub(super) fn whole_number(number: f64) -> Option<i64> {
    Some(number as i64).filter(|&whole| whole as f64 == number)
}

pub(super) fn parse_flag(text: &str) -> Option<bool> {
    match &*text.to_ascii_lowercase() {
        "true" => Some(true),
        "false" => Some(false),
        number => parse_integer(number).map(|number| number != 0),
    }
}

pub(super) fn parse_gid(text: &str) -> Option<u32> {
    gid_from(parse_integer(text)?)
}

/// Converts a number to a raw gid. Tools that only have signed integers write a horizontally flipped tile as negative.
pub(super) fn gid_from(number: i64) -> Option<u32> {
    u32::try_from(number).ok().or_else(|| i32::try_from(number).ok().map(i32::cast_unsigned))
}
