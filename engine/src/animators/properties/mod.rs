//! Finding and listing animatable properties: those of the table, those of a node's kind, and those added to a node.

mod accessors;
mod table;

use crate::base::{Error, ErrorKind, Result};
use crate::scene::{IComponent, Property, PropertyValue, SceneNode};

/// What [`SceneNode::add_animatable_property`] has added to a node.
#[derive(Clone)]
struct AddedProperties(Vec<Property>);

impl IComponent for AddedProperties {}

impl Property {
    /// The built-in property that has this name. `.x`, `.y` or `.z` after a vector's name picks one coordinate, and an
    /// index in brackets picks one material or morph target, as in `material.texture_offset[1].x`.
    ///
    /// [`SceneNode::animatable_property`] also finds the properties of a node's kind, and your own.
    ///
    /// # Errors
    /// [`NotFound`](ErrorKind::NotFound), with the names that there are.
    pub fn from_name(name: &str) -> Result<Self> {
        let candidates = Self::built_in();
        find_by_name(&candidates, name).ok_or_else(|| not_found(name, &candidates))
    }

    /// The table of built-in properties.
    pub fn built_in() -> Vec<Self> {
        [stored_properties(), table::derived()].concat()
    }
}

impl SceneNode {
    /// Each property that this node has, with one entry for each material and each morph target.
    ///
    /// No value is listed twice. So properties that are derived from another, such as `orientation` and `position.x`,
    /// are left out, though [`animatable_property`](Self::animatable_property) finds them.
    pub fn animatable_properties(&self) -> Vec<Property> {
        let mut listed = Vec::new();
        for property in stored_properties().into_iter().chain(self.custom_properties()) {
            // Of a node's materials, only some may be physically based, so the indices can have gaps.
            let has_index = |index: &usize| property.at(*index).get(self).is_some();
            let count = self.material_count();
            if property.is_indexed() && (1..count.max(2)).any(|index| has_index(&index)) {
                let indices = (0..count).filter(has_index).chain((count..).take_while(has_index));
                listed.extend(indices.map(|index| property.at(index)));
            } else if property.get(self).is_some() {
                listed.push(property);
            }
        }
        listed
    }

    /// This node's property of that [name](Property::from_name): a built-in one, one of its kind's, or an added one.
    ///
    /// # Errors
    /// [`NotFound`](ErrorKind::NotFound), with the names that the node has.
    pub fn animatable_property(&self, name: &str) -> Result<Property> {
        let candidates = [self.custom_properties(), Property::built_in()].concat();
        match find_by_name(&candidates, name) {
            Some(property) if property.get(self).is_some() => Ok(property),
            _ => Err(not_found(name, &self.animatable_properties())),
        }
    }

    /// Lets a [custom](Property::custom) property be found by name on this node and its duplicates, and be compared by
    /// the test kit. An added property of the same name is replaced. Keyframes and tweens need no such call.
    ///
    /// A property is code, which a scene file does not store.
    pub fn add_animatable_property<T>(&self, property: &Property<T>)
    where
        T: Into<PropertyValue> + TryFrom<PropertyValue> + 'static,
    {
        let mut added = self.added_properties();
        added.retain(|old| old.name() != property.name());
        added.push(property.untyped());
        self.insert_component(AddedProperties(added));
    }

    fn added_properties(&self) -> Vec<Property> {
        self.with_component(|added: &AddedProperties| added.0.clone()).unwrap_or_default()
    }

    fn custom_properties(&self) -> Vec<Property> {
        [self.added_properties(), self.kind_properties()].concat()
    }
}

fn stored_properties() -> Vec<Property> {
    [table::stored(), table::physically_based(), table::map_matrices()].concat()
}

fn find_by_name(candidates: &[Property], name: &str) -> Option<Property> {
    let named = |name: &str| candidates.iter().find(|property| property.name() == name).cloned();
    let named_or_coordinate = |name: &str| {
        named(name).or_else(|| {
            let (vector_name, axis_name) = name.rsplit_once('.')?;
            named(vector_name)?.named_coordinate(axis_name)
        })
    };
    named_or_coordinate(name).or_else(|| {
        let (before, rest) = name.split_once('[')?;
        let (index, after) = rest.split_once(']')?;
        let property = named_or_coordinate(&format!("{before}{after}")).filter(Property::is_indexed)?;
        Some(property.at(index.parse().ok()?))
    })
}

fn not_found(name: &str, known: &[Property]) -> Error {
    let names: Vec<_> = known.iter().map(Property::name).collect();
    Error::new(ErrorKind::NotFound, format!("there is no property {name:?}; there are {}", names.join(", ")))
}
