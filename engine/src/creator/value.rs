//! The values of serialized properties, with their references resolved.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Asset;
use crate::base::{Color, Error, ErrorKind, Handle, Result, Vec2, Vec3};
use crate::scene::WeakNode;

/// The value of a property.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Value {
    /// No value, or a reference to something that is missing.
    #[default]
    Null,
    /// True or false.
    Flag(bool),
    /// A number, or the value of an enum.
    Number(f64),
    /// A string.
    Text(Rc<str>),
    /// A `Vec2`, a `Vec3` or a `Size`.
    Vector(Vec3),
    /// A colour.
    Color(Color),
    /// A node, or the node of a component. The reference is weak, because scripts often refer to their node's
    /// ancestors.
    Node(WeakNode),
    /// An asset, which has been loaded.
    Asset(Handle<Asset>),
    /// An array.
    List(Rc<[Value]>),
    /// Any other object.
    Object(Properties),
}

/// The properties of a component or another object, by name.
///
/// The getters fail if a property is absent or of another type. Creator's builds leave out a property that has its
/// default value, so supply that default with `unwrap_or`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Properties(pub(super) Rc<BTreeMap<Box<str>, Value>>);

macro_rules! getters {
    ($($(#[$doc:meta])* $name:ident, $wanted:literal, $type:ty, $pattern:pat => $result:expr;)*) => {
        impl Properties {$(
            $(#[$doc])*
            ///
            /// # Errors
            /// The property is absent or of another type.
            pub fn $name(&self, name: &str) -> Result<$type> {
                if let $pattern = self.get(name) { Ok($result) } else { Err(self.type_mismatch(name, $wanted)) }
            }
        )*}
    };
}

getters! {
    /// A boolean.
    flag, "true or false", bool, Value::Flag(flag) => *flag;
    /// A number.
    number, "a number", f32, Value::Number(number) => *number as f32;
    /// A string.
    text, "text", &str, Value::Text(text) => text;
    /// A point or a size, without any z.
    vector, "a vector", Vec2, Value::Vector(vector) => vector.truncate();
    /// A colour.
    color, "a colour", Color, Value::Color(color) => *color;
    /// A node.
    node, "a node", WeakNode, Value::Node(node) => node.clone();
    /// An asset.
    asset, "an asset", Handle<Asset>, Value::Asset(asset) => asset.grab();
    /// An array.
    list, "a list", &[Value], Value::List(items) => items;
}

impl Properties {
    /// A property's value, or `Null` if it is absent. The name may be written with or without its leading underscore.
    pub fn get(&self, name: &str) -> &Value {
        const NULL: &Value = &Value::Null;
        self.0.get(name.trim_start_matches('_')).unwrap_or(NULL)
    }

    /// All the properties, sorted by name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().map(|(name, value)| (&**name, value))
    }

    /// The objects in an array property. Other items are skipped, and an absent property gives none.
    pub fn objects(&self, name: &str) -> impl Iterator<Item = &Self> {
        self.list(name)
            .into_iter()
            .flatten()
            .filter_map(|item| if let Value::Object(object) = item { Some(object) } else { None })
    }

    fn type_mismatch(&self, name: &str, wanted: &str) -> Error {
        let found = if matches!(self.get(name), Value::Null) { "not set" } else { "something else" };
        Error::new(ErrorKind::Malformed, format!("the property `{name}` should be {wanted}, and is {found}"))
    }
}

/// Nodes and assets are compared by identity.
impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Flag(a), Self::Flag(b)) => a == b,
            (Self::Number(a), Self::Number(b)) => a == b,
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::Vector(a), Self::Vector(b)) => a == b,
            (Self::Color(a), Self::Color(b)) => a == b,
            (Self::Node(a), Self::Node(b)) => a.upgrade() == b.upgrade(),
            (Self::Asset(a), Self::Asset(b)) => a == b,
            (Self::List(a), Self::List(b)) => a == b,
            (Self::Object(a), Self::Object(b)) => a == b,
            _ => false,
        }
    }
}

macro_rules! conversions {
    ($($type:ty, $value:ident => $result:expr;)*) => {$(
        impl From<$type> for Value {
            fn from($value: $type) -> Self {
                $result
            }
        }
    )*};
}

conversions! {
    bool, flag => Self::Flag(flag);
    f32, number => Self::Number(number.into());
    f64, number => Self::Number(number);
    i32, number => Self::Number(number.into());
    &str, text => Self::Text(text.into());
    Vec2, vector => Self::Vector(vector.extend(0.0));
    Color, color => Self::Color(color);
    &Handle<Asset>, asset => Self::Asset(asset.grab());
}
