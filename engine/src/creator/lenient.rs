//! Reading Creator's JSON, in which a value of an unexpected type is a warning and the default.
//!
//! Editors of many versions, plug-ins and merges have all left odd values in real files, and Creator opens those files.
//! So no getter here can fail. Only a file's structure (its syntax, its uuid, an `__id__`) is read strictly.

use std::ops::RangeInclusive;

use serde_json::Value;

use super::Uuid;
use super::document::referenced_uuid;
use super::warnings::Warnings;
use crate::io::Json;

/// A JSON value that may be absent, together with the warnings of its file.
#[derive(Clone, Copy)]
pub(super) struct Lenient<'a> {
    json: Json<'a>,
    /// The nearest key above the value. A file gets one warning for each key.
    key: &'a str,
    warnings: &'a Warnings,
}

impl<'a> Lenient<'a> {
    pub(super) fn new(json: Json<'a>, warnings: &'a Warnings) -> Self {
        Self { json, key: "", warnings }
    }

    pub(super) fn json(self) -> Json<'a> {
        self.json
    }

    pub(super) fn value(self) -> &'a Value {
        self.json.value()
    }

    pub(super) fn is_present(self) -> bool {
        !self.value().is_null()
    }

    pub(super) fn get(self, key: &'a str) -> Self {
        self.read("an object", Value::as_object);
        Self { json: self.json.get(key), key, ..self }
    }

    /// The value of the first of `keys` that is present.
    pub(super) fn any_of(self, keys: &[&'a str]) -> Self {
        keys.iter().map(|key| self.get(key)).find(|found| found.is_present()).unwrap_or_else(|| self.get(keys[0]))
    }

    pub(super) fn items(self) -> impl Iterator<Item = Self> {
        let count = self.read("a list", Value::as_array).map_or(0, Vec::len);
        (0..count).filter_map(move |index| Some(Self { json: self.json.item(index)?, ..self }))
    }

    /// An object's fields, in the file's order.
    pub(super) fn entries(self) -> impl Iterator<Item = (&'a str, Self)> {
        let keys = self.read("an object", Value::as_object).into_iter().flat_map(|fields| fields.keys());
        keys.map(move |key| (key.as_str(), self.get(key)))
    }

    /// A number at full precision. It must still be within the range of an `f32`.
    pub(super) fn f64_or(self, default: f64) -> f64 {
        self.read("a number", |value| value.as_f64().filter(|&number| (number as f32).is_finite())).unwrap_or(default)
    }

    pub(super) fn number_or(self, default: f32) -> f32 {
        self.f64_or(default.into()) as f32
    }

    /// A number, or 0 by default.
    pub(super) fn number(self) -> f32 {
        self.number_or(0.0)
    }

    pub(super) fn numbers(self) -> Vec<f32> {
        self.items().map(Self::number).collect()
    }

    /// A number within `range`, with any fraction dropped.
    pub(super) fn integer_or(self, default: u32, range: RangeInclusive<u32>) -> u32 {
        let is_allowed = |number: &f64| (f64::from(*range.start())..=f64::from(*range.end())).contains(number);
        let wanted = format!("a number from {} to {}", range.start(), range.end());
        self.read(&wanted, |value| value.as_f64().filter(is_allowed)).map_or(default, |number| number as u32)
    }

    /// A boolean. A number counts as true unless it is 0.
    pub(super) fn flag_or(self, default: bool) -> bool {
        self.read("true or false", |value| value.as_bool().or_else(|| Some(value.as_f64()? != 0.0))).unwrap_or(default)
    }

    /// A boolean, or false by default.
    pub(super) fn flag(self) -> bool {
        self.flag_or(false)
    }

    pub(super) fn text(self) -> Option<&'a str> {
        self.read("text", Value::as_str)
    }

    /// The uuid in a string or in a reference. The editor writes "" for none.
    pub(super) fn uuid(self) -> Option<Uuid> {
        if self.value() == "" { None } else { self.read("a uuid", |_| referenced_uuid(self.json)) }
    }

    /// The value of the choice that this string names, in any letter case. The first choice is the default.
    pub(super) fn choice<T: Copy>(self, choices: &[(&str, T)]) -> T {
        if let Some(text) = self.value().as_str()
            && let Some(&(_, chosen)) = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text))
        {
            return chosen;
        }
        if self.is_present() {
            let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
            self.warn_expected(&format!("one of {}", names.join(", ")));
        }
        let (_, default) = choices[0];
        default
    }

    /// Warns that the value should be `wanted`, such as "a number", and that the default is used instead.
    pub(super) fn warn_expected(self, wanted: &str) {
        self.warnings
            .warn_once(self.key, || self.json.error(format!("this should be {wanted}, so the default is used")));
    }

    /// `None` if the value is absent, or, with a warning, if `convert` refuses it.
    fn read<T>(self, wanted: &str, convert: impl FnOnce(&'a Value) -> Option<T>) -> Option<T> {
        if !self.is_present() {
            return None;
        }
        let converted = convert(self.value());
        if converted.is_none() {
            self.warn_expected(wanted);
        }
        converted
    }
}
