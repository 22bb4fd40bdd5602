//! The named values of an `<attributes>` element.

use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use super::entries::Entries;
use super::markup::EntryMarkup;
use super::values::{Color8, Enum, FromAttribute, ToAttribute};
use crate::base::{Color, Error, Place, Result};

/// The named values that describe one node, material or animator.
///
/// A value is converted to whichever type is asked for, whatever its tag in the file, because versions of Irrlicht
/// disagree on the tags.
#[doc(alias = "IAttributes")]
#[derive(Clone, Debug, Default)]
pub struct Attributes {
    pub(crate) entries: Entries,
    pub(crate) markup: Vec<EntryMarkup>,
    /// The line of the start tag, or 0 if the attributes are not from a file.
    pub(crate) line: usize,
}

/// One attribute: `<tag name="…" value="…" />`.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    /// The element's name, which gives the value's type, such as `vector3d`.
    pub(crate) tag: Box<str>,
    pub(crate) name: Box<str>,
    pub(crate) text: Box<str>,
    /// 0 for an attribute that was set in code.
    pub(crate) line: usize,
    /// For a loaded attribute: whether a factory has read it. An unread one is preserved for the next save.
    ///
    /// For an attribute that a saver set: false if it is only a filler for Irrlicht, which a preserved value may
    /// replace.
    pub(crate) is_used: Flag,
    /// What a saver writes for this value, if that differs from `text`. See [`Attributes::preserve_spelling`].
    pub(crate) canonical_text: OnceLock<Box<str>>,
}

/// A `Cell<bool>` that is `Sync`, so that attributes which share their entries can still be sent to another thread.
#[derive(Debug)]
pub(crate) struct Flag(AtomicBool);

impl Flag {
    pub(crate) fn get(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub(crate) fn set(&self, value: bool) {
        self.0.store(value, Ordering::Relaxed);
    }
}

impl From<bool> for Flag {
    fn from(value: bool) -> Self {
        Self(value.into())
    }
}

impl Clone for Flag {
    fn clone(&self) -> Self {
        self.get().into()
    }
}

impl Entry {
    pub(crate) fn new(tag: &str, name: &str, text: &str) -> Self {
        let is_tag_name = tag.starts_with(|first: char| first.is_alphabetic() || first == '_')
            && !tag.contains(|character: char| character <= ' ' || "<>&\"'/=".contains(character));
        let tag = if is_tag_name { tag } else { "string" };
        Self {
            tag: tag.into(),
            name: name.into(),
            text: text.into(),
            line: 0,
            is_used: true.into(),
            canonical_text: OnceLock::new(),
        }
    }

    pub(super) fn is_named(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    /// The text, marking the attribute as used.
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
            if start.eq_ignore_ascii_case(prefix) { digits.parse::<usize>().ok() } else { None }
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
        self.entries.is_empty() && self.markup.is_empty()
    }

    /// Adds an attribute that was parsed from a file, and so is not used yet.
    pub(crate) fn push(&mut self, tag: &str, name: &str, text: &str, line: usize) {
        self.entries.push(Entry { line, is_used: false.into(), ..Entry::new(tag, name, text) });
    }

    /// Calls `set` with the value of `name`, if there is one.
    pub(crate) fn apply<T: FromAttribute>(&self, name: &str, set: impl FnOnce(T)) -> Result<()> {
        if let Some(value) = self.get(name)? {
            set(value);
        }
        Ok(())
    }

    /// The value of the first of `names` that is present. List a setting's current name first, and then its older
    /// names.
    pub(crate) fn first_of<T: FromAttribute>(&self, names: &[&str], default: T) -> Result<T> {
        names.iter().find_map(|name| self.find(name)).map_or(Ok(default), Entry::value)
    }

    /// Looks the value of `name` up in `choices`, ignoring letter case. If several spellings have the same value, the
    /// first is the canonical one.
    pub(crate) fn choice<T: Copy + PartialEq>(&self, name: &str, choices: &[(&str, T)]) -> Option<T> {
        let text = self.text(name)?.trim();
        let &(_, value) = choices.iter().find(|(spelling, _)| spelling.eq_ignore_ascii_case(text))?;
        self.preserve_spelling(name, canonical_spelling(choices, &value)?);
        Some(value)
    }

    /// Like [`choice`](Self::choice), but an unknown spelling is passed to `warn` and reads as the first of `choices`.
    pub(crate) fn choice_or_first<T: Copy + PartialEq>(
        &self,
        name: &str,
        choices: &[(&str, T)],
        warn: impl FnOnce(&str),
    ) -> Option<T> {
        let text = self.text(name)?;
        self.choice(name, choices).or_else(|| {
            warn(text);
            let (canonical, value) = choices[0];
            self.preserve_spelling(name, canonical);
            Some(value)
        })
    }

    /// Preserves the file's spelling of `name`. The next save uses that spelling if its saver writes `canonical`, which
    /// shows that the value is unchanged.
    pub(crate) fn preserve_spelling(&self, name: &str, canonical: &str) {
        if let Some(entry) = self.find(name).filter(|entry| *entry.text != *canonical) {
            _ = entry.canonical_text.set(canonical.into());
        }
    }

    /// The value of `name`, without marking it as used. This is for a setting that the engine lacks and only warns
    /// about. Returns `None` unless the value is a `T`.
    pub(crate) fn peek<T: FromAttribute>(&self, name: &str) -> Option<T> {
        T::parse(&self.find(name)?.text)
    }

    pub(crate) fn find(&self, name: &str) -> Option<&Entry> {
        self.entries.find(name)
    }

    /// An empty set of attributes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets `name` to `value`, replacing any earlier value.
    #[doc(alias = "setAttribute", alias = "addFloat", alias = "addString")]
    pub fn set<T: ToAttribute>(&mut self, name: &str, value: T) {
        self.replace_or_push(Entry::new(T::KIND, name, &value.to_text()));
    }

    /// Removes `name`, and returns whether it was present.
    pub fn remove(&mut self, name: &str) -> bool {
        let count = self.entries.len();
        self.entries.remove(name);
        self.entries.len() < count
    }

    /// Adds a value even if the name is taken. Irrlicht reads a particle system's affectors by their order.
    pub(crate) fn append<T: ToAttribute>(&mut self, name: &str, value: T) {
        self.entries.push(Entry::new(T::KIND, name, &value.to_text()));
    }

    /// Sets a filler: a setting that only Irrlicht has, and would read as zero if it were absent. A value preserved
    /// from a loaded file replaces the filler.
    pub(crate) fn set_for_irrlicht<T: ToAttribute>(&mut self, name: &str, value: T) {
        self.replace_or_push(Entry { is_used: false.into(), ..Entry::new(T::KIND, name, &value.to_text()) });
    }

    /// Sets an extension attribute, unless `value` is the `default` and there is no earlier value to override.
    pub(crate) fn set_unless_default<T: ToAttribute + PartialEq>(&mut self, name: &str, value: T, default: T) {
        if value != default || self.find(name).is_some() {
            self.set(name, value);
        }
    }

    /// Sets a colour that Irrlicht holds in eight bits a channel. A more precise colour is written as floats, which
    /// Irrlicht converts.
    pub(crate) fn set_color(&mut self, name: &str, color: Color) {
        let [r, g, b, a] = color.to_rgba8();
        if Color::rgba8(r, g, b, a) == color { self.set(name, Color8(color)) } else { self.set(name, color) }
    }

    /// Sets `name` to the canonical spelling of `value`. This is the inverse of [`choice`](Self::choice).
    pub(crate) fn set_choice<T: PartialEq>(&mut self, name: &str, choices: &[(&str, T)], value: T) {
        if let Some(spelling) = canonical_spelling(choices, &value) {
            self.set(name, Enum(spelling));
        }
    }

    /// Each attribute's name and text, for comparing two sets.
    pub(crate) fn texts(&self) -> impl Iterator<Item = [&str; 2]> {
        self.entries.iter().map(|entry| [&*entry.name, &*entry.text])
    }

    /// Fails, with the cause, if a saver has set a NaN, which would not load. Values preserved from a file are not
    /// checked.
    pub(crate) fn ensure_readable(&self) -> Result<(), String> {
        for entry in self.entries.iter().filter(|entry| entry.line == 0) {
            if matches!(&*entry.tag, "float" | "vector3d" | "colorf") && entry.text.contains("NaN") {
                return Err(format!("its {} is not a number", entry.name));
            }
        }
        Ok(())
    }

    fn replace_or_push(&mut self, entry: Entry) {
        match self.entries.find_mut(&entry.name) {
            Some(other) => *other = entry,
            None => self.entries.push(entry),
        }
    }

    /// A copy that takes no longer for many values than for a few. Reading it may mark the original's values as used.
    pub(crate) fn share(&self) -> Self {
        let Self { entries, markup, line } = self;
        Self { entries: entries.share(), markup: markup.clone(), line: *line }
    }

    /// A copy of the attributes that have been read so far.
    pub(crate) fn used(&self) -> Self {
        Self { entries: self.entries.iter().filter(|entry| entry.is_used.get()).cloned().collect(), ..Self::new() }
    }

    /// Keeps only what the next save must restore: the unread attributes, and those whose spelling is preserved.
    pub(crate) fn into_unused(mut self) -> Self {
        // A repeat of a name that was read must go. A saver leaves a default value out, so the repeat would take over.
        let mut read_names = HashSet::new();
        let has_unread = self.entries.iter().any(|entry| !entry.is_used.get());
        let is_kept = |entry: &Entry| {
            if !entry.is_used.get() {
                return !read_names.contains(&entry.name.to_ascii_lowercase());
            }
            if has_unread {
                read_names.insert(entry.name.to_ascii_lowercase());
            }
            entry.canonical_text.get().is_some()
        };
        self.entries.edit(|entries| {
            entries.retain(is_kept);
            entries.shrink_to_fit();
        });
        self
    }

    /// Merges `newer` into these attributes, replacing any values of the same names.
    pub(crate) fn update(&mut self, newer: &Self) {
        let names: HashSet<_> = newer.names().map(str::to_ascii_lowercase).collect();
        self.entries.edit(|entries| entries.retain(|entry| !names.contains(&entry.name.to_ascii_lowercase())));
        self.entries.extend(newer.entries.iter().cloned());
        if !newer.markup.is_empty() {
            self.markup.clone_from(&newer.markup);
        }
    }

    /// Marks `name` as unread again, so that it is preserved. This is for a value that the engine could not apply.
    pub(crate) fn leave_unused(&self, name: &str) {
        if let Some(entry) = self.find(name) {
            entry.is_used.set(false);
        }
    }
}

/// The first spelling of `value` in `choices`.
fn canonical_spelling<'a, T: PartialEq>(choices: &[(&'a str, T)], value: &T) -> Option<&'a str> {
    choices.iter().find(|(_, choice)| choice == value).map(|&(spelling, _)| spelling)
}
