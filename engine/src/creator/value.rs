//! Saved properties, with their references followed.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Asset;
use crate::base::{Color, Error, ErrorKind, Handle, Result, Vec2, Vec3};
use crate::scene::WeakNode;

/// What a property holds.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Value {
    /// Nothing, or a reference that leads nowhere.
    #[default]
    Null,
    /// True or false.
    Flag(bool),
    /// A number, or an enum's.
    Number(f64),
    /// A string.
    Text(Rc<str>),
    /// A `Vec2`, a `Vec3` or a `Size`.
    Vector(Vec3),
    /// A colour.
    Color(Color),
    /// A node, or the node of a component. It is weak, since a script's nodes are often above its own.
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
/// The getters fail if a property is absent or of another type. Creator's builds leave out what has its default, so
/// give that with `unwrap_or`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Properties(pub(super) Rc<BTreeMap<Box<str>, Value>>);

macro_rules! getters {
    ($($(#[$doc:meta])* $name:ident, $wanted:literal, $type:ty, $pattern:pat => $result:expr;)*) => {
        impl Properties {$(
            $(#[$doc])*
            ///
            /// # Errors
            /// It is absent or of another type.
            pub fn $name(&self, name: &str) -> Result<$type> {
                if let $pattern = self.get(name) { Ok($result) } else { Err(self.unfit(name, $wanted)) }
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
    /// `Null` if it is absent. A name may be written with or without its leading underscore.
    pub fn get(&self, name: &str) -> &Value {
        const NULL: &Value = &Value::Null;
        self.0.get(name.trim_start_matches('_')).unwrap_or(NULL)
    }

    /// All of them, by name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().map(|(name, value)| (&**name, value))
    }

    /// The objects of an array; none if it is absent.
    pub fn objects(&self, name: &str) -> impl Iterator<Item = &Self> {
        self.list(name)
            .into_iter()
            .flatten()
            .filter_map(|item| if let Value::Object(object) = item { Some(object) } else { None })
    }

    pub(super) fn has(&self, name: &str) -> bool {
        !matches!(self.get(name), Value::Null)
    }

    /// A default is only for what is absent.
    fn or<T>(&self, name: &str, default: T, read: Result<T>) -> Result<T> {
        if self.has(name) { read } else { Ok(default) }
    }

    pub(super) fn number_or(&self, name: &str, default: f32) -> Result<f32> {
        if self.has(name) { self.number(name) } else { Ok(default) }
    }

    pub(super) fn flag_or(&self, name: &str, default: bool) -> Result<bool> {
        match self.get(name) {
            Value::Number(number) => Ok(*number != 0.0),
            Value::Null => Ok(default),
            _ => self.flag(name),
        }
    }

    pub(super) fn vector_or(&self, name: &str, default: impl Into<Vec2>) -> Result<Vec2> {
        self.or(name, default.into(), self.vector(name))
    }

    pub(super) fn color_or(&self, name: &str, default: Color) -> Result<Color> {
        self.or(name, default, self.color(name))
    }

    /// The choice that an enum's number stands for.
    pub(super) fn choice<T: Copy>(&self, name: &str, default: u8, choices: &[T]) -> Result<T> {
        let chosen = choices.get(self.number_or(name, default.into())? as usize).copied();
        chosen.ok_or_else(|| self.unfit(name, &format!("from 0 to {}", choices.len() - 1)))
    }

    pub(super) fn optional_asset(&self, name: &str) -> Option<&Handle<Asset>> {
        if let Value::Asset(asset) = self.get(name) { Some(asset) } else { None }
    }

    fn unfit(&self, name: &str, wanted: &str) -> Error {
        let found = if self.has(name) { "something else" } else { "not set" };
        Error::new(ErrorKind::Malformed, format!("the property `{name}` should be {wanted}, and is {found}"))
    }
}

/// Nodes and assets are equal when they are the same.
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
