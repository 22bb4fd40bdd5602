//! A Collada file's elements by their ids, its units, and its numbers.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::sources::Source;
use super::transforms::Space;
use crate::base::{Place, Result};
use crate::io::{Element, File, FileSystem};
use crate::mesh::formats::Omissions;
use crate::mesh::formats::budget::MemoryBudget;
use crate::mesh::formats::uri::percent_decoded;

/// Tells one element from another, as the key of a cache.
pub(super) type Identity = *const Element;

pub(super) struct Document<'a> {
    pub(super) root: &'a Element,
    pub(super) file: &'a File,
    pub(super) files: &'a FileSystem,
    pub(super) omissions: &'a Omissions,
    pub(super) budget: MemoryBudget,
    pub(super) space: Space,
    /// The program that wrote the file, or "".
    pub(super) tool: &'a str,
    /// Keyed by tag and id, because exporters give one id to elements of different kinds.
    by_id: HashMap<(String, &'a str), &'a Element>,
    sources: RefCell<HashMap<Identity, Rc<Source<'a>>>>,
}

impl<'a> Document<'a> {
    pub(super) fn new(
        root: &'a Element,
        file: &'a File,
        files: &'a FileSystem,
        omissions: &'a Omissions,
    ) -> Result<Self> {
        let mut by_id = HashMap::new();
        for element in descendants(root) {
            if let Some(id) = element.attribute("id") {
                by_id.entry((element.name.to_ascii_lowercase(), id)).or_insert(element);
            }
        }
        Ok(Self {
            root,
            file,
            files,
            omissions,
            budget: MemoryBudget::new(file.bytes().len(), files.limits()),
            space: Space::read(root)?,
            tool: at_path(root, &["asset", "contributor", "authoring_tool"]).map_or("", |tool| &tool.text),
            by_id,
            sources: RefCell::default(),
        })
    }

    /// The element with this `tag`, in lower case, that `url` names. Exporters often leave out the `#`.
    pub(super) fn find(&self, tag: &str, url: &str) -> Option<&'a Element> {
        let id = url.trim().strip_prefix('#').unwrap_or(url.trim());
        let with_id = |id: &str| {
            let by_id: &HashMap<(String, &str), &'a Element> = &self.by_id;
            by_id.get(&(tag.to_owned(), id)).copied()
        };
        with_id(id).or_else(|| with_id(&String::from_utf8_lossy(&percent_decoded(id))))
    }

    /// The element with this `tag` that an attribute of `from` names.
    pub(super) fn follow(&self, from: &Element, attribute: &str, tag: &str) -> Result<&'a Element> {
        let url = from.attribute(attribute).unwrap_or_default();
        let missing = || from.error(format!("<{}> names \"{url:.60}\", but no <{tag}> has that id", from.name));
        self.find(tag, url).ok_or_else(missing)
    }

    /// What an `instance_` element names. One that is missing, or is in another file, is reported as an omission.
    pub(super) fn instantiated(&self, instance: &Element, tag: &str) -> Option<&'a Element> {
        let url = instance.attribute("url").unwrap_or_default();
        let found = self.find(tag, url);
        if found.is_none() {
            self.omissions.add(&format!("the {tag} \"{url:.60}\", which is not in this file"));
        }
        found
    }

    /// The source that an `<input>` names. It is parsed at its first use.
    pub(super) fn source(&self, input: &Element) -> Result<Rc<Source<'a>>> {
        let element = self.follow(input, "source", "source")?;
        let identity: Identity = element;
        if let Some(source) = self.sources.borrow().get(&identity) {
            return Ok(Rc::clone(source));
        }
        let source = Rc::new(Source::read(self, element)?);
        self.sources.borrow_mut().insert(identity, Rc::clone(&source));
        Ok(source)
    }

    /// The source of the input of `parent` that has this `semantic`.
    pub(super) fn required_source(&self, parent: &Element, semantic: &str) -> Result<Rc<Source<'a>>> {
        let missing = || parent.error(format!("<{}> has no {semantic} input", parent.name));
        self.source(input(parent, semantic).ok_or_else(missing)?)
    }

    /// Charges the budget for `count` values of `T` that `element` gives rise to.
    pub(super) fn spend<T>(&self, count: usize, element: &Element) -> Result<()> {
        self.budget.spend::<T>(count).map_err(|error| error.at(Place::Line(element.line)))
    }

    /// Charges for reading `element` and all below it, which a small file can ask for any number of times.
    pub(super) fn spend_on_reading(&self, element: &Element) -> Result<()> {
        self.spend::<u8>(descendants(element).map(|it| own_size(it) + it.text.len()).sum(), element)
    }
}

/// A measure of the work of looking at an element's tag.
pub(super) fn own_size(element: &Element) -> usize {
    16 + element.attributes.iter().map(|(name, value)| name.len() + value.len()).sum::<usize>()
}

/// `element` and all below it, in the file's order.
pub(super) fn descendants(element: &Element) -> impl Iterator<Item = &Element> {
    let mut pending = vec![element];
    std::iter::from_fn(move || {
        let next = pending.pop()?;
        pending.extend(next.children.iter().rev());
        Some(next)
    })
}

pub(super) fn descendant<'a>(element: &'a Element, tag: &str) -> Option<&'a Element> {
    descendants(element).find(|it| it.is(tag))
}

pub(super) fn at_path<'a>(element: &'a Element, path: &[&str]) -> Option<&'a Element> {
    path.iter().try_fold(element, |parent, tag| parent.child(tag))
}

pub(super) fn has_semantic(input: &Element, semantic: &str) -> bool {
    input.attribute("semantic").is_some_and(|own| own.eq_ignore_ascii_case(semantic))
}

pub(super) fn input<'a>(parent: &'a Element, semantic: &str) -> Option<&'a Element> {
    parent.all("input").find(|input| has_semantic(input, semantic))
}

/// An element's name, or else its id, or "".
pub(super) fn name_of(element: &Element) -> &str {
    element.attribute("name").filter(|name| !name.is_empty()).or(element.attribute("id")).unwrap_or_default()
}

/// Reads a number, which may have a decimal comma. It is NaN if it is written as C libraries print one that is not
/// finite.
pub(super) fn parse_number(word: &str, element: &Element) -> Result<f64> {
    let number = word.parse().ok().or_else(|| word.replacen(',', ".", 1).parse().ok());
    let not_finite = || (word.contains(".#") || word.contains("nan(")).then_some(f64::NAN);
    number
        .or_else(not_finite)
        .ok_or_else(|| element.error(format!("\"{word:.40}\" in <{}> is no number", element.name)))
}

/// The numbers in an element's text, which must all be finite as `f32`s.
pub(super) fn numbers(element: &Element) -> Result<Vec<f64>> {
    let finite = |word| match parse_number(word, element)? {
        number if (number as f32).is_finite() => Ok(number),
        _ => Err(element.error(format!("\"{word:.40}\" in <{}> is not a finite number", element.name))),
    };
    element.text.split_ascii_whitespace().map(finite).collect()
}

/// The number in the child of `parent` with this `tag`, if it has one.
pub(super) fn number_in(parent: &Element, tag: &str) -> Result<Option<f32>> {
    Ok(parent.child(tag).map(numbers).transpose()?.and_then(|all| all.first().map(|&number| number as f32)))
}

pub(super) fn number_attribute(element: &Element, name: &str) -> Result<Option<f64>> {
    match element.attribute(name).map(|word| parse_number(word.trim(), element)).transpose()? {
        Some(number) if !(number as f32).is_finite() => {
            Err(element.error(format!("the {name} of <{}> is not a finite number", element.name)))
        }
        number => Ok(number),
    }
}

/// The index -1, which stands for no value.
pub(super) const NO_INDEX: u32 = u32::MAX;

/// The indices or counts in an element's text.
pub(super) fn indices(element: &Element) -> Result<Vec<u32>> {
    let index = |word: &str| match word {
        "-1" => Ok(NO_INDEX),
        _ => word.parse().map_err(|_| element.error(format!("\"{word:.40}\" in <{}> is no index", element.name))),
    };
    element.text.split_ascii_whitespace().map(index).collect()
}
