//! Structured data in a flat list of attributes, which is all that Irrlicht can parse.
//!
//! A *section* is the attributes whose names share a prefix and a dot: `ml:Track1.Property` is `Property` in the section
//! `ml:Track1`. A list of sections is split off in one pass, because looking for one section visits every attribute.

use std::collections::BTreeMap;

use super::attributes::{Attributes, Entry};
use super::values::FromAttribute;
use crate::base::{Error, Place, Result};

/// A count, an index or a duration. It is read exactly, which an `f64` would not do for a seed.
pub(crate) struct Unsigned(pub(crate) u64);

impl FromAttribute for Unsigned {
    const EXPECTED: &'static str = "a whole number from 0 up";

    fn parse(text: &str) -> Option<Self> {
        text.trim().parse().ok().map(Self)
    }
}

impl Attributes {
    /// The section `name`, or `None` if it has no attribute. Marks its attributes as used.
    pub(crate) fn section(&self, name: &str) -> Option<Self> {
        let mut section = Self::new();
        for entry in &self.entries {
            if let Some((prefix, rest)) = entry.name.split_once('.')
                && prefix.eq_ignore_ascii_case(name)
            {
                section.adopt(entry, rest);
            }
        }
        (!section.is_empty()).then_some(section)
    }

    /// The sections `Key1`, `Key2` and so on for the `name` "Key". Marks their attributes as used.
    ///
    /// # Errors
    /// A number is skipped, or there are more than `max_count` sections.
    pub(crate) fn sections(&self, name: &str, max_count: usize) -> Result<Vec<Self>> {
        let mut by_number = BTreeMap::<usize, Self>::new();
        for entry in &self.entries {
            if let Some((prefix, rest)) = entry.name.split_once('.')
                && let Some((start, digits)) = prefix.split_at_checked(name.len())
                && start.eq_ignore_ascii_case(name)
                && let Ok(number) = digits.parse()
            {
                if number > max_count {
                    let cause = format!("there is a {prefix}, but the limit is {max_count}");
                    return Err(Error::malformed(Place::Line(entry.line), cause));
                }
                by_number.entry(number).or_default().adopt(entry, rest);
            }
        }
        for ((&number, section), expected) in by_number.iter().zip(1..) {
            if number != expected {
                return Err(section.error(format!("there is a {name}{number}, but {name}{expected} was expected")));
            }
        }
        Ok(by_number.into_values().collect())
    }

    fn adopt(&mut self, entry: &Entry, name: &str) {
        if self.entries.is_empty() {
            self.line = entry.line;
        }
        entry.is_used.set(true);
        self.push(&entry.tag, name, &entry.text, entry.line);
    }

    /// Marks the section `name` as unread again, so that it is preserved.
    pub(crate) fn leave_section_unused(&self, name: &str) {
        for entry in &self.entries {
            if entry.section_name().is_some_and(|section| section.eq_ignore_ascii_case(name)) {
                entry.is_used.set(false);
            }
        }
    }

    pub(crate) fn append_section(&mut self, name: &str, section: Self) {
        let prefixed = |entry: Entry| Entry { name: format!("{name}.{}", entry.name).into(), ..entry };
        self.entries.extend(section.entries.into_iter().map(prefixed));
    }

    /// Appends a numbered section for each of `items`. `write` must set at least one attribute.
    pub(crate) fn append_sections<T>(
        &mut self,
        name: &str,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(T, &mut Self) -> Result<()>,
    ) -> Result<()> {
        for (item, number) in items.into_iter().zip(1_usize..) {
            let mut section = Self::new();
            write(item, &mut section)?;
            self.append_section(&format!("{name}{number}"), section);
        }
        Ok(())
    }

    /// The value of `name`, which has no default.
    pub(crate) fn require<T: FromAttribute>(&self, name: &str) -> Result<T> {
        self.get(name)?.ok_or_else(|| self.error(format!("the attribute {name} is missing")))
    }

    pub(crate) fn unsigned(&self, name: &str) -> Result<Option<u64>> {
        Ok(self.get(name)?.map(|Unsigned(number)| number))
    }

    /// The index in `name`. One that does not fit a `usize` reads as the greatest.
    pub(crate) fn index(&self, name: &str) -> Result<Option<usize>> {
        Ok(self.unsigned(name)?.map(|number| usize::try_from(number).unwrap_or(usize::MAX)))
    }

    /// Like [`choice`](Self::choice), but an unknown spelling is an error.
    pub(crate) fn known_choice<T: Copy + PartialEq>(&self, name: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        let Some(entry) = self.find(name) else { return Ok(None) };
        self.choice(name, choices).map(Some).ok_or_else(|| {
            let known: Vec<_> = choices.iter().map(|&(spelling, _)| spelling).collect();
            Error::malformed(Place::Line(entry.line), format!("{name} is none of {}", known.join(", ")))
        })
    }

    /// An error at the line where these attributes start.
    pub(crate) fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::malformed(Place::Line(self.line), cause)
    }
}

impl Entry {
    /// The outermost section that this attribute is in.
    pub(crate) fn section_name(&self) -> Option<&str> {
        self.name.split_once('.').map(|(section, _)| section)
    }
}
