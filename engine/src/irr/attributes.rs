//! The named values of an `<attributes>` element.

use std::cell::Cell;
use std::collections::HashMap;

use crate::base::{Color, Error, Place, Result, Vec3, vec3};

/// The named values that describe one node, material or animator.
///
/// A value is converted to whichever type is asked for, whatever kind the file gives it, because versions of
/// Irrlicht disagree on those.
#[doc(alias = "IAttributes")]
#[derive(Clone, Debug, Default)]
pub struct Attributes {
    pub(super) entries: Vec<Entry>,
    pub(super) arrays: Vec<Array>,
    /// Of the element's start.
    pub(super) line: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Entry {
    /// The name of its element, such as `vector3d`.
    pub(super) kind: Box<str>,
    pub(super) name: Box<str>,
    pub(super) text: Box<str>,
    pub(super) line: usize,
    /// Whether the engine has a use for it. What a loader never asks for is kept as it is, for the next save.
    pub(super) is_used: Cell<bool>,
}

/// An element that has other fields than a `value`, as Irrlicht's `stringwarray` does. It is only kept.
#[derive(Clone, Debug)]
pub(super) struct Array {
    pub(super) kind: String,
    pub(super) fields: Vec<(String, String)>,
}

impl Entry {
    pub(super) fn new(kind: &str, name: &str, text: &str) -> Self {
        Self { kind: kind.into(), name: name.into(), text: text.into(), line: 0, is_used: Cell::new(true) }
    }

    fn read(&self) -> &str {
        self.is_used.set(true);
        &self.text
    }

    fn value<T: FromAttribute>(&self) -> Result<T> {
        T::parse(self.read()).ok_or_else(|| {
            let excerpt: String = self.text.chars().take(60).collect();
            Error::malformed(
                Place::Line(self.line),
                format!("{} is {excerpt:?}, which is not {}", self.name, T::EXPECTED),
            )
        })
    }
}

impl Attributes {
    /// The value of `name`, or `None` if there is none.
    ///
    /// # Errors
    /// The value is not a `T`. The error has its line.
    pub fn get<T: FromAttribute>(&self, name: &str) -> Result<Option<T>> {
        self.find(name).map(Entry::value).transpose()
    }

    /// The value of `name`, or `default` if there is none.
    ///
    /// # Errors
    /// As for [`get`](Self::get).
    pub fn get_or<T: FromAttribute>(&self, name: &str, default: T) -> Result<T> {
        Ok(self.get(name)?.unwrap_or(default))
    }

    /// The values of `Point1`, `Point2` and so on for the `prefix` "Point", up to the first gap.
    ///
    /// # Errors
    /// As for [`get`](Self::get).
    pub fn numbered<T: FromAttribute>(&self, prefix: &str) -> Result<Vec<T>> {
        let number = |entry: &Entry| {
            let (start, digits) = entry.name.split_at_checked(prefix.len())?;
            digits.parse::<usize>().ok().filter(|_| start.eq_ignore_ascii_case(prefix))
        };
        let by_number: HashMap<_, _> =
            self.entries.iter().rev().filter_map(|entry| Some((number(entry)?, entry))).collect();
        (1..).map_while(|number| by_number.get(&number)).map(|entry| entry.value()).collect()
    }

    /// The value of `name` as the file spells it.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.find(name).map(Entry::read)
    }

    /// The names, in the file's order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| &*entry.name)
    }

    /// Whether there are no values.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty() && self.arrays.is_empty()
    }

    pub(super) fn push(&mut self, kind: &str, name: &str, text: &str, line: usize) {
        self.entries.push(Entry { line, is_used: false.into(), ..Entry::new(kind, name, text) });
    }

    /// The value of the first of `names` that is there: a setting's name, and then its older names.
    pub(super) fn first_of<T: FromAttribute>(&self, names: &[&str], default: T) -> Result<T> {
        names.iter().find_map(|name| self.find(name)).map_or(Ok(default), Entry::value)
    }

    /// The choice that `name` spells, in any letter case.
    pub(super) fn choice<T: Copy>(&self, name: &str, choices: &[(&str, T)]) -> Option<T> {
        let text = self.text(name)?.trim();
        choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(text)).map(|choice| choice.1)
    }

    pub(super) fn find(&self, name: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.name.eq_ignore_ascii_case(name))
    }
}

/// A type that [`Attributes`] can give.
pub trait FromAttribute: Sized {
    /// Ends the error's sentence "… which is not".
    const EXPECTED: &'static str;

    /// The value that `text` spells, if it spells one.
    fn parse(text: &str) -> Option<Self>;
}

impl FromAttribute for String {
    const EXPECTED: &'static str = "text";

    fn parse(text: &str) -> Option<Self> {
        Some(text.to_owned())
    }
}

impl FromAttribute for f64 {
    const EXPECTED: &'static str = "a finite number";

    fn parse(text: &str) -> Option<Self> {
        let truth = ["false", "true"].iter().position(|word| word.eq_ignore_ascii_case(text.trim()));
        truth.map(|truth| truth as Self).or(text.trim().parse().ok()).filter(|number| number.is_finite())
    }
}

impl FromAttribute for f32 {
    const EXPECTED: &'static str = f64::EXPECTED;

    fn parse(text: &str) -> Option<Self> {
        f64::parse(text).map(|number| number as Self).filter(|number| number.is_finite())
    }
}

impl FromAttribute for i32 {
    const EXPECTED: &'static str = "a whole number of 32 bits";

    fn parse(text: &str) -> Option<Self> {
        f64::parse(text).and_then(|number| (number as i64).try_into().ok())
    }
}

impl FromAttribute for bool {
    const EXPECTED: &'static str = "true or false";

    fn parse(text: &str) -> Option<Self> {
        f64::parse(text).map(|number| number != 0.0)
    }
}

impl FromAttribute for Vec3 {
    const EXPECTED: &'static str = "three finite numbers";

    fn parse(text: &str) -> Option<Self> {
        let [x, y, z] = *numbers(text)? else { return None };
        Some(vec3(x, y, z))
    }
}

impl FromAttribute for Color {
    const EXPECTED: &'static str = "a colour: aarrggbb in hexadecimal, or r, g, b, a";

    fn parse(text: &str) -> Option<Self> {
        if let Ok([a, r, g, b]) = u32::from_str_radix(text.trim(), 16).map(u32::to_be_bytes) {
            return Some(Self::rgba8(r, g, b, a));
        }
        match *numbers(text)? {
            [r, g, b] => Some(Self::rgb(r, g, b)),
            [r, g, b, a] => Some(Self::rgba(r, g, b, a)),
            _ => None,
        }
    }
}

/// At most five, which is one more than any value has.
fn numbers(text: &str) -> Option<Vec<f32>> {
    text.split([',', ' ']).filter(|word| !word.is_empty()).take(5).map(f32::parse).collect()
}
