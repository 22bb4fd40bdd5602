//! The [`Keyframes`] of a clip's track. Their values are in Creator's units, such as opacities from 0 to 255.

use super::node_property::NodeProperty;
use crate::animation::{KeyInterpolation, Keyframe, Keyframes, Segment, Tweenable};
use crate::creator::Value;
use crate::scene::PropertyValue;

#[derive(Debug)]
pub(super) enum Channel {
    /// A property of the engine's table.
    Node { property: NodeProperty, keyframes: Keyframes<PropertyValue> },
    /// Any other property. A component's may hold what the table has no type for: an asset, a text or an `f64`.
    Other(Keyframes<Value>),
}

impl Channel {
    /// `property` must accept the value of every key.
    pub(super) fn new(property: Option<NodeProperty>, keys: Vec<Keyframe<Value>>) -> Self {
        match property {
            Some(property) => {
                let keys = keys.iter().filter_map(to_property_key);
                Self::Node { property, keyframes: Keyframes::new(keys) }
            }
            None => Self::Other(Keyframes::new(keys)),
        }
    }

    /// The segment at `time_ms`, and the value there. A key counts as reached `tolerance_ms` early.
    pub(super) fn sample(&self, time_ms: f64, tolerance_ms: f64) -> Option<(Segment, Value)> {
        match self {
            Self::Node { keyframes, .. } => {
                let segment = keyframes.eased_segment_at(time_ms, tolerance_ms)?;
                Some((segment, from_property_value(&keyframes.value_in(segment))))
            }
            Self::Other(keyframes) => {
                let segment = keyframes.eased_segment_at(time_ms, tolerance_ms)?;
                Some((segment, keyframes.value_in(segment)))
            }
        }
    }
}

/// Numbers, vectors and colours are interpolated. Any other value holds until the amount reaches 1.
impl Tweenable for Value {
    fn tween(&self, other: &Self, amount: f32) -> Self {
        match (self, other) {
            (Self::Number(from), Self::Number(to)) => Self::Number(from + (to - from) * f64::from(amount)),
            (Self::Vector(from), Self::Vector(to)) => Self::Vector(from.tween(to, amount)),
            (Self::Color(from), Self::Color(to)) => Self::Color(from.tween(to, amount)),
            _ => Self::clone(if amount < 1.0 { self } else { other }),
        }
    }
}

/// A clip's keys are step, linear or eased.
fn to_property_key(key: &Keyframe<Value>) -> Option<Keyframe<PropertyValue>> {
    let value = match key.value {
        Value::Flag(flag) => PropertyValue::Bool(flag),
        Value::Number(number) => PropertyValue::Number(number as f32),
        Value::Vector(vector) => PropertyValue::Vec3(vector),
        Value::Color(color) => PropertyValue::Color(color),
        _ => return None,
    };
    let interpolation = match key.interpolation {
        KeyInterpolation::Step => KeyInterpolation::Step,
        KeyInterpolation::Eased(ease) => KeyInterpolation::Eased(ease),
        _ => KeyInterpolation::Linear,
    };
    Some(Keyframe::new(key.time_ms, value, interpolation))
}

fn from_property_value(value: &PropertyValue) -> Value {
    match *value {
        PropertyValue::Bool(flag) => Value::Flag(flag),
        PropertyValue::Number(number) => Value::Number(number.into()),
        PropertyValue::Vec3(vector) => Value::Vector(vector),
        PropertyValue::Color(color) => Value::Color(color),
        _ => Value::Null,
    }
}
