//! The keyframes of one property in a clip.

use cgmath::VectorSpace;

use super::easing::read_interpolation;
use super::motion_path::MotionPath;
use super::node_property::NodeProperty;
use crate::animation::{Keyframe, Keyframes};
use crate::base::{Color, Result, vec3};
use crate::creator::Value;
use crate::creator::lenient::Lenient;
use crate::creator::resolver::Resolver;

const MS_PER_SECOND: f64 = 1000.0;

/// The keyframes of one property of one node, or of one of its components.
#[derive(Debug)]
pub struct Track {
    pub(super) path: String,
    pub(super) component: Option<String>,
    pub(super) property: String,
    /// `None` for a component's track, and for a property that nodes do not have.
    pub(super) node_property: Option<NodeProperty>,
    keyframes: Keyframes<KeyValue>,
}

#[derive(Debug)]
struct KeyValue {
    value: Value,
    /// The path from this keyframe to the next. `None` for a straight line.
    motion_path: Option<MotionPath>,
}

/// A keyframe whose motion path has not been read yet, since that needs the keyframe after it.
struct PendingKeyframe<'a> {
    key: Keyframe<KeyValue>,
    motion_path: Lenient<'a>,
}

impl Track {
    pub(super) fn read<'a>(
        path: &str,
        component: Option<&str>,
        property: &str,
        json: Lenient<'a>,
        resolver: &mut Resolver<'a>,
    ) -> Result<Self> {
        // Only the types of a node's properties are known. A component's property may be anything, or null.
        let node_property = if component.is_none() { NodeProperty::named(property) } else { None };
        let mut pending = Vec::new();
        for key in json.items().filter(|key| key.get("value").is_present() || component.is_some()) {
            let value = match (resolver.value(key.get("value").json())?, &node_property) {
                (Value::List(_), Some(NodeProperty::Vector { .. })) => {
                    let numbers = key.get("value").numbers();
                    Value::Vector([0, 1, 2].map(|axis| numbers.get(axis).copied().unwrap_or_default()).into())
                }
                (Value::Number(scale), Some(_)) if property == "scale" => {
                    Value::Vector(vec3(scale as f32, scale as f32, 1.0))
                }
                (Value::Number(number), Some(NodeProperty::Flag(_))) => Value::Flag(number != 0.0),
                (value, Some(node_property)) if !node_property.accepts(&value) => {
                    key.get("value").warn_expected(&format!("a value for a node's `{property}`"));
                    continue;
                }
                (value, _) => value,
            };
            let time_ms = key.get("frame").f64_or(0.0) * MS_PER_SECOND;
            let interpolation = read_interpolation(key.get("curve"));
            pending.push(PendingKeyframe {
                key: Keyframe::new(time_ms, KeyValue { value, motion_path: None }, interpolation),
                motion_path: key.get("motionPath"),
            });
        }
        pending.sort_by(|a, b| a.key.time_ms.total_cmp(&b.key.time_ms));
        for next in 1..pending.len() {
            let index = next - 1;
            if let Value::Vector(from) = pending[index].key.value.value
                && let Value::Vector(to) = pending[next].key.value.value
            {
                pending[index].key.value.motion_path =
                    MotionPath::read(from.truncate(), pending[index].motion_path, to.truncate());
            }
        }
        Ok(Self {
            path: path.to_owned(),
            component: component.map(str::to_owned),
            property: property.to_owned(),
            node_property,
            keyframes: Keyframes::new(pending.into_iter().map(|pending| pending.key)),
        })
    }

    /// The names from the animated node down to the track's, separated by `/`. Empty for the animated node itself.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The class of the component that has the property, or `None` for a property of the node.
    pub fn component(&self) -> Option<&str> {
        self.component.as_deref()
    }

    /// The property's name.
    pub fn property(&self) -> &str {
        &self.property
    }

    pub(super) fn is_empty(&self) -> bool {
        self.keyframes.keys().is_empty()
    }

    /// The property's value at `seconds` into the clip.
    ///
    /// A keyframe counts as reached `tolerance` seconds early. A value that cannot be interpolated, such as a sprite
    /// frame, is then never a frame late through rounding.
    pub(super) fn sample(&self, seconds: f64, tolerance: f64) -> Value {
        let Some(segment) = self.keyframes.eased_segment_at(seconds * MS_PER_SECOND, tolerance * MS_PER_SECOND) else {
            return Value::Null;
        };
        let from = &self.keyframes.keys()[segment.from].value;
        let to = &self.keyframes.keys()[segment.to].value;
        if segment.from == segment.to {
            return from.value.clone();
        }
        // Creator's values do not go through `Tweenable`: numbers are `f64`s, and opacities and colours are bytes.
        let ratio = segment.amount;
        match (&from.value, &to.value) {
            (Value::Number(a), Value::Number(b)) => {
                let number = a + (b - a) * ratio;
                Value::Number(if self.property == "opacity" { floor_to_byte(number) } else { number })
            }
            (Value::Vector(a), Value::Vector(b)) => {
                let straight = a.lerp(*b, ratio as f32);
                match &from.motion_path {
                    Some(path) => Value::Vector(path.point_at(ratio as f32).extend(straight.z)),
                    None => Value::Vector(straight),
                }
            }
            (Value::Color(a), Value::Color(b)) => {
                let channels = a.lerp(*b, ratio as f32).to_array();
                let [r, g, b, a] = channels.map(|channel| floor_to_byte(f64::from(channel) * 255.0) as u8);
                Value::Color(Color::rgba8(r, g, b, a))
            }
            (value, _) => value.clone(),
        }
    }
}

/// Rounds down to a whole number from 0 to 255, as opacity and colours are stored.
fn floor_to_byte(level: f64) -> f64 {
    /// Keeps a level that is whole but for a rounding error from dropping by one.
    const ROUNDING_MARGIN: f64 = 1e-4;
    (level + ROUNDING_MARGIN).floor().clamp(0.0, 255.0)
}
