//! Untyped JSON access, for formats whose shape varies too much for derived types. An error names the value's path,
//! such as `bones[3].parent`. A line number would not help, because tools write such files as one line.

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::base::{Error, ErrorKind, Place, Result};

pub(crate) fn parse_json<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| json_error(&error).at(Place::Line(error.line())))
}

/// Converts serde's error, leaving out its line and column.
pub(crate) fn json_error(error: &serde_json::Error) -> Error {
    match error.to_string().split(" at line ").next().unwrap_or_default() {
        "recursion limit exceeded" => {
            Error::new(ErrorKind::LimitExceeded, "there are more than the 127 levels of nesting that JSON may have")
        }
        cause => Error::new(ErrorKind::Malformed, cause),
    }
}

/// A cursor to a value in a JSON document. The value may be absent, which reads the same as `null`.
#[derive(Clone, Copy)]
pub(crate) struct Json<'a> {
    root: &'a Value,
    /// The value itself or, if it is absent, its nearest ancestor that exists.
    nearest: &'a Value,
    missing_key: Option<&'a str>,
}

impl<'a> Json<'a> {
    pub(crate) fn new(root: &'a Value) -> Self {
        Self { root, nearest: root, missing_key: None }
    }

    pub(crate) fn value(self) -> &'a Value {
        if self.missing_key.is_some() { &Value::Null } else { self.nearest }
    }

    pub(crate) fn get(self, key: &'a str) -> Self {
        self.value().get(key).map_or(Self { missing_key: Some(key), ..self }, |value| self.child(value))
    }

    pub(crate) fn item(self, index: usize) -> Option<Self> {
        self.value().get(index).map(|item| self.child(item))
    }

    /// The value of the first of `keys` that is present, for a field that has several names.
    pub(crate) fn any_of(self, keys: &[&'a str]) -> Self {
        keys.iter().find_map(|key| self.get(key).present()).unwrap_or_else(|| self.get(keys[0]))
    }

    /// `None` if the value is absent or `null`.
    pub(crate) fn present(self) -> Option<Self> {
        (!self.value().is_null()).then_some(self)
    }

    /// The items of an array. An absent value has no items.
    pub(crate) fn items(self) -> Result<impl ExactSizeIterator<Item = Self> + Clone> {
        let items = self.convert_or(&[][..], "a list", |value| value.as_array().map(Vec::as_slice))?;
        Ok(items.iter().map(move |item| self.child(item)))
    }

    /// The keys and values of an object, in the file's order. An absent value has no entries.
    pub(crate) fn entries(self) -> Result<impl Iterator<Item = (&'a str, Self)>> {
        let entries = self.convert_or(None, "an object", |value| value.as_object().map(Some))?;
        Ok(entries.into_iter().flatten().map(move |(key, value)| (&**key, self.child(value))))
    }

    pub(crate) fn list<T>(self, read: impl FnMut(Self) -> Result<T>) -> Result<Vec<T>> {
        self.items()?.map(read).collect()
    }

    pub(crate) fn float_or(self, default: f32) -> Result<f32> {
        self.convert_or(default, "a number", |value| Some(value.as_f64()? as f32).filter(|number| number.is_finite()))
    }

    /// The value as a finite number, or 0 if it is absent.
    pub(crate) fn float(self) -> Result<f32> {
        self.float_or(0.0)
    }

    pub(crate) fn integer_or(self, default: i32) -> Result<i32> {
        self.convert_or(default, "a whole number", |value| {
            value.as_f64().filter(|number| number.fract() == 0.0).map(|number| number as i32)
        })
    }

    /// The value as a non-negative integer, or 0 if it is absent.
    pub(crate) fn count(self) -> Result<usize> {
        usize::try_from(self.integer_or(0)?).map_err(|_| self.error("this must not be negative"))
    }

    /// The value as a boolean. A number counts as true unless it is 0.
    pub(crate) fn flag_or(self, default: bool) -> Result<bool> {
        self.convert_or(default, "true or false", |value| value.as_bool().or_else(|| Some(value.as_f64()? != 0.0)))
    }

    pub(crate) fn flag(self) -> Result<bool> {
        self.flag_or(false)
    }

    pub(crate) fn optional_text(self) -> Result<Option<&'a str>> {
        self.convert_or(None, "text", |value| value.as_str().map(Some))
    }

    pub(crate) fn text(self) -> Result<&'a str> {
        self.optional_text()?.ok_or_else(|| self.error("this is missing"))
    }

    /// Looks up a string value among `choices`, ignoring letter case. An absent value selects the first choice.
    pub(crate) fn choice<T: Copy>(self, choices: &[(&str, T)]) -> Result<T> {
        let (default_name, _) = choices[0];
        let name = self.optional_text()?.unwrap_or(default_name);
        match choices.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
            Some(&(_, value)) => Ok(value),
            None => {
                let known: Vec<_> = choices.iter().map(|&(known, _)| known).collect();
                Err(self.error(format!("{name:?} is none of {}", known.join(", "))))
            }
        }
    }

    pub(crate) fn error(self, cause: impl std::fmt::Display) -> Error {
        self.locate(Error::new(ErrorKind::Malformed, cause))
    }

    /// Prefixes the error's cause with this value's path. Finding the path searches the whole document, so do not build
    /// errors in a loop only to discard them.
    pub(crate) fn locate(self, error: Error) -> Error {
        let path = path_to(self.root, self.nearest).unwrap_or_default();
        let path = self.missing_key.map_or(path.clone(), |key| format!("{path}.{key}"));
        if path.is_empty() {
            return error;
        }
        Error::new(error.kind(), format!("{}: {}", path.trim_start_matches('.'), error.cause()))
    }

    fn child(self, nearest: &'a Value) -> Self {
        Self { nearest, missing_key: None, ..self }
    }

    fn convert_or<T>(self, default: T, expected: &str, convert: impl FnOnce(&'a Value) -> Option<T>) -> Result<T> {
        let converted = self.present().map_or(Some(default), |json| convert(json.value()));
        converted.ok_or_else(|| self.error(format!("this should be {expected}")))
    }
}

/// The path from `from` down to `to`, such as `.bones[3]`. The recursion is bounded by serde_json's nesting limit.
fn path_to(from: &Value, to: &Value) -> Option<String> {
    match from {
        _ if std::ptr::eq(from, to) => Some(String::new()),
        Value::Array(items) => {
            items.iter().zip(0..).find_map(|(item, index)| path_to(item, to).map(|rest| format!("[{index}]{rest}")))
        }
        Value::Object(fields) => {
            fields.iter().find_map(|(key, item)| path_to(item, to).map(|rest| format!(".{key}{rest}")))
        }
        _ => None,
    }
}
