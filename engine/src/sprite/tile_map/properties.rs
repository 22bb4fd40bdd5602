//! Tiled's custom properties, and how objects inherit them from templates and tiles.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::base::Color;

/// Custom properties as text, the way that Tiled writes them. A class's members are named `outer.inner`, and a list's
/// items `outer.0`.
pub type MapProperties = BTreeMap<String, String>;

/// Custom properties with the types that they have in Tiled.
pub type TypedProperties = BTreeMap<String, PropertyValue>;

/// The value of a custom property. A value of a custom enum is a `String` or an `Int`, as Tiled saves it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum PropertyValue {
    /// A `string` property.
    String(String),
    /// An `int` property.
    Int(i64),
    /// A `float` property.
    Float(f64),
    /// A `bool` property.
    Bool(bool),
    /// A `color` property. It is transparent if no colour was chosen.
    Color(Color),
    /// A `file` property, joined to the folder of the file that has the property. It is empty if no file was chosen.
    File(PathBuf),
    /// An `object` property: an id for [`object_by_id`](super::TileMapNode::object_by_id), or 0 if no object was
    /// chosen.
    Object(u32),
    /// The members of a custom class that were set. The map does not store the defaults of the other members.
    Class(TypedProperties),
    /// A `list` property, whose items may have different types.
    List(Vec<PropertyValue>),
}

/// One set of custom properties, both as text and with types.
#[derive(Clone, Debug, Default)]
pub(super) struct Properties {
    pub(super) text: MapProperties,
    pub(super) typed: TypedProperties,
}

impl Properties {
    /// Adds the properties of `defaults` that are not set here.
    pub(super) fn inherit(&mut self, defaults: &Self) {
        for (name, value) in &defaults.text {
            if !self.text.contains_key(name) && !self.is_inside_list(name) {
                self.text.insert(name.clone(), value.clone());
            }
        }
        inherit_members(&mut self.typed, &defaults.typed);
    }

    /// Whether `dotted_name` is an item of a list that is set here. Such a list replaces an inherited list entirely.
    fn is_inside_list(&self, dotted_name: &str) -> bool {
        let mut members = &self.typed;
        for name in dotted_name.split('.') {
            match members.get(name) {
                Some(PropertyValue::Class(inner)) => members = inner,
                other => return matches!(other, Some(PropertyValue::List(_))),
            }
        }
        false
    }

    /// Roughly how much memory a copy of these properties takes.
    pub(super) fn byte_count(&self) -> usize {
        self.text.iter().map(|(name, value)| name.len() + value.len() + size_of::<(String, String)>()).sum()
    }
}

fn inherit_members(members: &mut TypedProperties, defaults: &TypedProperties) {
    for (name, default) in defaults {
        match (members.get_mut(name), default) {
            (None, _) => {
                members.insert(name.clone(), default.clone());
            }
            (Some(PropertyValue::Class(members)), PropertyValue::Class(defaults)) => inherit_members(members, defaults),
            (Some(_), _) => {}
        }
    }
}
