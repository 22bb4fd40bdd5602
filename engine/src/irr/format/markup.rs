//! Markup: XML that means nothing to the engine. That is comments, processing instructions, unknown elements and
//! unknown XML attributes.
//!
//! Markup is preserved verbatim, with a note of its position, so that the next save can put it back.

use std::collections::HashMap;
use std::sync::Arc;

/// The parts of a `<node>` or of the `<irr_scene>`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Section {
    /// The `<attributes>` of the node itself.
    NodeAttributes,
    Materials,
    Animators,
    UserData,
    /// Only `<irr_scene>` has this section.
    StoredAssets,
}

/// Markup of a node, or of the scene. It stays with that node whatever becomes of the node's children.
#[derive(Clone, Debug)]
pub(crate) struct NodeMarkup {
    pub(crate) position: NodePosition,
    pub(crate) xml: Arc<str>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum NodePosition {
    /// Before `<irr_scene>`.
    Prolog,
    /// After `</irr_scene>`.
    Epilog,
    /// Unknown XML attributes of the node's start tag.
    XmlAttributes,
    /// Unknown XML attributes of a list's start tag, such as `<materials>`.
    ListXmlAttributes(Section),
    BeforeSection(Section),
    /// Before the list's item of index `before`, or at the list's end if there is no such item.
    InList {
        section: Section,
        before: usize,
    },
    /// Before the first child whose `Record::sequence` is at least this number.
    BeforeChild(u64),
    /// After the node's last child.
    End,
}

/// Markup of an `<attributes>` element.
#[derive(Clone, Debug)]
pub(crate) struct EntryMarkup {
    pub(crate) side: EntrySide,
    /// The attribute that the markup is beside. `None` means the `<attributes>` element itself: its start tag, or its
    /// end.
    pub(crate) anchor: Option<Anchor>,
    pub(crate) xml: Arc<str>,
}

/// Where markup is, relative to the attribute that it is anchored to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum EntrySide {
    Before,
    /// After the attribute, on the same line.
    After,
    /// Unknown XML attributes in the start tag.
    XmlAttributes,
    /// Between the start tag and the end tag.
    Inside,
}

/// Identifies an attribute by name, so that markup finds it again when the attributes are written in another order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Anchor {
    lower_case_name: String,
    /// How many attributes of that name come before it. A particle system repeats names.
    occurrence: usize,
}

impl Anchor {
    /// The anchor of each attribute, given the attributes' names in order.
    pub(crate) fn for_names<'a>(names: impl Iterator<Item = &'a str>) -> Vec<Self> {
        let mut counts = HashMap::<String, usize>::new();
        let anchors = names.map(|name| {
            let lower_case_name = name.to_ascii_lowercase();
            let count = counts.entry(lower_case_name.clone()).or_default();
            *count += 1;
            Self { lower_case_name, occurrence: *count - 1 }
        });
        anchors.collect()
    }
}

/// Combines the scene-level markup of two files that were loaded into one scene.
pub(crate) fn merge_scene_markup(earlier: &[NodeMarkup], later: Vec<NodeMarkup>) -> Vec<NodeMarkup> {
    // XML allows one DOCTYPE in a document, and each XML attribute once in a tag. For those, the later file wins.
    let is_doctype = |markup: &NodeMarkup| markup.xml.starts_with("<!DOCTYPE");
    let is_replaced = |old: &NodeMarkup| match old.position {
        NodePosition::XmlAttributes | NodePosition::ListXmlAttributes(_) => {
            later.iter().any(|new| new.position == old.position)
        }
        _ => is_doctype(old) && later.iter().any(is_doctype),
    };
    let mut merged: Vec<_> = earlier.iter().filter(|old| !is_replaced(old)).cloned().collect();
    merged.extend(later);
    merged
}
