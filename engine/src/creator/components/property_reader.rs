//! How a node or a built-in component reads its properties.
//!
//! No getter here can fail: a property of an unexpected type gives a warning, and has its default. Only
//! [`Component::set`](super::Component::set) gets an error, for the one property that the program is changing.

use std::cell::Cell;
use std::rc::Rc;

use crate::base::{Color, Error, ErrorKind, Handle, Vec2, Vec3};
use crate::creator::warnings::Warnings;
use crate::creator::{Asset, AssetType, Properties, Value};
use crate::scene::{SceneNode, WeakNode};

/// Typed access to the properties of one node or component, with what a warning needs to name it.
#[derive(Clone, Copy)]
pub(super) struct PropertyReader<'a> {
    properties: &'a Properties,
    class: &'a str,
    node: &'a SceneNode,
    /// The warnings of the scene or prefab that the properties are from.
    warnings: &'a Warnings,
    change: Option<&'a PropertyChange<'a>>,
}

/// A property that is being set. If its new value has the wrong type, its old value is read, so that nothing changes.
pub(super) struct PropertyChange<'a> {
    pub(super) name: &'a str,
    pub(super) old_value: &'a Value,
    /// Set by the reader if the new value has the wrong type.
    pub(super) type_error: Cell<Option<Error>>,
}

impl<'a> PropertyReader<'a> {
    pub(super) fn new(properties: &'a Properties, class: &'a str, node: &'a SceneNode, warnings: &'a Warnings) -> Self {
        Self { properties, class, node, warnings, change: None }
    }

    pub(super) fn with_change(self, change: Option<&'a PropertyChange<'a>>) -> Self {
        Self { change, ..self }
    }

    pub(super) fn has(self, name: &str) -> bool {
        !matches!(self.properties.get(name), Value::Null)
    }

    /// `None` if the property is absent, or if `convert` refuses it. `expected` names the right type, for the warning.
    pub(super) fn read<T>(self, name: &str, expected: &str, convert: impl Fn(&'a Value) -> Option<T>) -> Option<T> {
        let converted = convert(self.properties.get(name));
        if converted.is_some() || !self.has(name) {
            return converted;
        }
        let problem = || format!("the property `{name}` should be {expected}");
        match self.change.filter(|change| change.name == name) {
            Some(change) => {
                change.type_error.set(Some(Error::new(ErrorKind::Malformed, problem())));
                convert(change.old_value)
            }
            None => {
                self.warn(&format!("{}, so the default is used", problem()));
                None
            }
        }
    }

    pub(super) fn number(self, name: &str) -> Option<f32> {
        self.read(name, "a number", finite_number)
    }

    pub(super) fn number_or(self, name: &str, default: f32) -> f32 {
        self.number(name).unwrap_or(default)
    }

    pub(super) fn flag_or(self, name: &str, default: bool) -> bool {
        let flag = self.read(name, "true or false", |value| match value {
            Value::Flag(flag) => Some(*flag),
            Value::Number(number) => Some(*number != 0.0),
            _ => None,
        });
        flag.unwrap_or(default)
    }

    pub(super) fn text(self, name: &str) -> Option<&'a str> {
        self.read(name, "text", |value| if let Value::Text(text) = value { Some(&**text) } else { None })
    }

    pub(super) fn vector3(self, name: &str) -> Option<Vec3> {
        self.read(name, "a vector", |value| if let Value::Vector(vector) = value { Some(*vector) } else { None })
    }

    pub(super) fn vector_or(self, name: &str, default: impl Into<Vec2>) -> Vec2 {
        self.vector3(name).map_or(default.into(), Vec3::truncate)
    }

    pub(super) fn color_or(self, name: &str, default: Color) -> Color {
        let color =
            self.read(name, "a colour", |value| if let Value::Color(color) = value { Some(*color) } else { None });
        color.unwrap_or(default)
    }

    /// Reads an enum, which is saved as an index into `choices`. `default` is such an index too.
    pub(super) fn choice<T: Copy>(self, name: &str, default: usize, choices: &[T]) -> T {
        let expected = format!("a number from 0 to {}", choices.len() - 1);
        let chosen = self.read(name, &expected, |value| {
            choices.get(finite_number(value).filter(|&number| number >= 0.0)? as usize).copied()
        });
        chosen.unwrap_or(choices[default])
    }

    /// Reads an asset of one of these types. Early versions write "" for no asset.
    pub(super) fn asset(self, name: &str, types: &[AssetType]) -> Option<&'a Handle<Asset>> {
        let asset = self.read(name, &format!("an asset of the type {:?}", types[0]), |value| match value {
            Value::Asset(asset) if types.contains(&asset.info().asset_type()) => Some(Some(asset)),
            Value::Text(text) if text.is_empty() => Some(None),
            _ => None,
        });
        asset.flatten()
    }

    pub(super) fn node(self, name: &str) -> Option<WeakNode> {
        self.read(name, "a node", |value| if let Value::Node(node) = value { Some(node.clone()) } else { None })
    }

    /// An absent list is empty.
    pub(super) fn list(self, name: &str) -> &'a [Value] {
        let items = self.read(name, "a list", |value| if let Value::List(items) = value { Some(items) } else { None });
        items.map_or(&[], Rc::as_ref)
    }

    pub(super) fn object(self, name: &str) -> Option<Self> {
        self.read(name, "an object", |value| self.nested_object(value))
    }

    /// The objects of a list. The editor leaves `null` for an object that it has lost.
    pub(super) fn objects(self, name: &str) -> Vec<Self> {
        let items = self.list(name).iter().filter(|item| !matches!(item, Value::Null));
        let objects: Vec<_> = items.clone().filter_map(|item| self.nested_object(item)).collect();
        if objects.len() < items.count() {
            self.warn(&format!("the items of `{name}` should be objects, so some are left out"));
        }
        objects
    }

    /// Warns once for each file and class, and names the first node that has the problem.
    pub(super) fn warn(self, problem: &str) {
        let class = self.class;
        let message = || format!("the {class} of the node {:?}: {problem}", self.node.name());
        self.warnings.warn_once(&format!("{class} {problem}"), message);
    }

    fn nested_object(self, value: &'a Value) -> Option<Self> {
        if let Value::Object(properties) = value { Some(Self { properties, change: None, ..self }) } else { None }
    }
}

pub(super) fn finite_number(value: &Value) -> Option<f32> {
    if let Value::Number(number) = value { Some(*number as f32).filter(|number| number.is_finite()) } else { None }
}
