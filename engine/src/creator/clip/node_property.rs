//! The names and units in which clips animate a `cc.Node`, mapped onto the engine's table of properties.

use crate::base::{Color, Vec3};
use crate::creator::Value;
use crate::scene::{Property, SceneNode};

#[derive(Debug)]
pub(super) enum NodeProperty {
    /// A clip's number is divided by `divisor` to give the engine's.
    Number {
        property: Property<f32>,
        divisor: f32,
    },
    /// A clip gives x and y, and `z` completes the vector.
    Vector {
        property: Property<Vec3>,
        z: f32,
    },
    Color(Property<Color>),
    Flag(Property<bool>),
}

impl NodeProperty {
    /// `None` if nodes have no property of this name.
    pub(super) fn named(name: &str) -> Option<Self> {
        let number = |property| Self::Number { property, divisor: 1.0 };
        Some(match name {
            "position" => Self::Vector { property: Property::POSITION, z: 0.0 },
            "x" => number(Property::POSITION.x()),
            "y" => number(Property::POSITION.y()),
            "scale" => Self::Vector { property: Property::SCALE, z: 1.0 },
            "scaleX" => number(Property::SCALE.x()),
            "scaleY" => number(Property::SCALE.y()),
            "width" => number(Property::CONTENT_SIZE.x()),
            "height" => number(Property::CONTENT_SIZE.y()),
            "anchorX" => number(Property::ANCHOR.x()),
            "anchorY" => number(Property::ANCHOR.y()),
            "skewX" => number(Property::SKEW.x()),
            "skewY" => number(Property::SKEW.y()),
            "angle" => number(Property::ANGLE),
            // Creator's rotation is clockwise.
            "rotation" => Self::Number { property: Property::ANGLE, divisor: -1.0 },
            "opacity" => Self::Number { property: Property::OPACITY, divisor: 255.0 },
            "zIndex" => number(Property::LOCAL_Z),
            "color" => Self::Color(Property::TINT),
            "active" => Self::Flag(Property::VISIBLE),
            _ => return None,
        })
    }

    pub(super) fn accepts(&self, value: &Value) -> bool {
        matches!(
            (self, value),
            (Self::Number { .. }, Value::Number(_))
                | (Self::Vector { .. }, Value::Vector(_))
                | (Self::Color(_), Value::Color(_))
                | (Self::Flag(_), Value::Flag(_))
        )
    }

    /// Sets the property on `node`. A value that the property does not accept is ignored.
    pub(super) fn set(&self, node: &SceneNode, value: &Value) {
        match (self, value) {
            (Self::Number { property, divisor }, Value::Number(number)) => property.set(node, *number as f32 / divisor),
            (Self::Vector { property, z }, Value::Vector(vector)) => property.set(node, vector.truncate().extend(*z)),
            (Self::Color(property), Value::Color(color)) => property.set(node, *color),
            (Self::Flag(property), Value::Flag(flag)) => property.set(node, *flag),
            _ => false,
        };
    }
}
