//! The value of a property whose type is known only as the program runs.

use crate::animation::Tweenable;
use crate::base::{Color, Error, ErrorKind, Handle, Quat, Vec2, Vec3};
use crate::video::{Texture, TextureMatrix};

/// Defines the enum, its conversions from and to each variant's type, and its interpolation.
macro_rules! property_values {
    ($($(#[$doc:meta])* $variant:ident($type:ty),)*) => {
        /// The value of an untyped [`Property`](super::Property). Each variant's type converts with `into` and back with
        /// `try_into`.
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum PropertyValue {
            $($(#[$doc])* $variant($type),)*
        }

        $(
            impl From<$type> for PropertyValue {
                fn from(value: $type) -> Self {
                    Self::$variant(value)
                }
            }

            impl TryFrom<PropertyValue> for $type {
                type Error = Error;

                fn try_from(value: PropertyValue) -> Result<Self, Error> {
                    match value {
                        PropertyValue::$variant(value) => Ok(value),
                        other => {
                            let cause = format!("expected a {}, but the value is {other:?}", stringify!($variant));
                            Err(Error::new(ErrorKind::InvalidCall, cause))
                        }
                    }
                }
            }
        )*

        /// Between values of two types, the first holds until the amount reaches 1.
        impl Tweenable for PropertyValue {
            fn tween(&self, other: &Self, amount: f32) -> Self {
                match (self, other) {
                    $((Self::$variant(from), Self::$variant(to)) => Self::$variant(from.tween(to, amount)),)*
                    _ => Self::clone(if amount < 1.0 { self } else { other }),
                }
            }

            fn weighted_sum(values: [&Self; 4], weights: [f32; 4]) -> Option<Self> {
                match values {
                    $([Self::$variant(a), Self::$variant(b), Self::$variant(c), Self::$variant(d)] => {
                        Tweenable::weighted_sum([a, b, c, d], weights).map(Self::$variant)
                    })*
                    _ => None,
                }
            }
        }
    };
}

property_values! {
    /// A switch, such as visibility.
    Bool(bool),
    /// A number.
    Number(f32),
    /// A 2D vector.
    Vec2(Vec2),
    /// A 3D vector, or three Euler angles.
    Vec3(Vec3),
    /// A rotation.
    Quat(Quat),
    /// A colour.
    Color(Color),
    /// A transform of texture coordinates.
    TextureMatrix(TextureMatrix),
    /// A texture, or none.
    Texture(Option<Handle<Texture>>),
}

impl PropertyValue {
    /// The numbers that make up the value, to compare within a tolerance. A `Bool` is 0 or 1, and a texture has none.
    pub fn numbers(&self) -> Vec<f32> {
        match *self {
            Self::Bool(flag) => vec![f32::from(flag)],
            Self::Number(number) => vec![number],
            Self::Vec2(Vec2 { x, y }) => vec![x, y],
            Self::Vec3(Vec3 { x, y, z }) => vec![x, y, z],
            Self::Quat(Quat { v, s }) => vec![v.x, v.y, v.z, s],
            Self::Color(color) => color.to_array().to_vec(),
            Self::TextureMatrix(matrix) => matrix.columns().iter().flat_map(|column| [column.x, column.y]).collect(),
            Self::Texture(_) => Vec::new(),
        }
    }

    /// A vector's coordinate along `axis`, where x is 0.
    pub(super) fn coordinate_mut(&mut self, axis: usize) -> Option<&mut f32> {
        match self {
            Self::Vec2(vector) if axis < 2 => Some(&mut vector[axis]),
            Self::Vec3(vector) if axis < 3 => Some(&mut vector[axis]),
            _ => None,
        }
    }
}
