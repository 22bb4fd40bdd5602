//! The keyframes of one property in a clip.

use super::channel::Channel;
use super::easing::read_interpolation;
use super::motion_path::MotionPath;
use super::node_property::NodeProperty;
use crate::animation::{KeyInterpolation, Keyframe};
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
    channel: Channel,
    /// For each keyframe, what happens on the way to the next, beyond interpolation.
    transitions: Vec<Transition>,
}

/// What Creator does to an interpolated value.
#[derive(Debug)]
enum Transition {
    Plain,
    /// A position follows a curve instead of the straight line.
    AlongPath(MotionPath),
    /// An opacity or a colour is rounded down to the bytes in which it is stored.
    InBytes,
}

/// A keyframe whose motion path has not been read yet, since that needs the keyframe after it.
struct PendingKeyframe<'a> {
    key: Keyframe<Value>,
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
                key: Keyframe::new(time_ms, value, interpolation),
                motion_path: key.get("motionPath"),
            });
        }
        pending.sort_by(|a, b| a.key.time_ms.total_cmp(&b.key.time_ms));
        let mut transitions: Vec<_> = pending.iter().map(|_| Transition::Plain).collect();
        for next in 1..pending.len() {
            let index = next - 1;
            match (&pending[index].key.value, &pending[next].key.value) {
                (Value::Vector(from), Value::Vector(to)) => {
                    if let Some(path) = MotionPath::read(from.truncate(), pending[index].motion_path, to.truncate()) {
                        transitions[index] = Transition::AlongPath(path);
                    }
                }
                (Value::Number(_), Value::Number(_)) if property != "opacity" => {}
                (Value::Number(_), Value::Number(_)) | (Value::Color(_), Value::Color(_)) => {
                    transitions[index] = Transition::InBytes;
                }
                // An ease that overshoots must not bring the next sprite frame or flag early.
                _ => pending[index].key.interpolation = KeyInterpolation::Step,
            }
        }
        Ok(Self {
            path: path.to_owned(),
            component: component.map(str::to_owned),
            property: property.to_owned(),
            channel: Channel::new(node_property, pending.into_iter().map(|pending| pending.key).collect()),
            transitions,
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

    /// `None` for a component's track, and for a property that nodes do not have.
    pub(super) fn node_property(&self) -> Option<&NodeProperty> {
        match &self.channel {
            Channel::Node { property, .. } => Some(property),
            Channel::Other(_) => None,
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.transitions.is_empty()
    }

    /// The property's value at `seconds` into the clip.
    ///
    /// A keyframe counts as reached `tolerance` seconds early. A value that cannot be interpolated, such as a sprite
    /// frame, is then never a frame late through rounding.
    pub(super) fn sample(&self, seconds: f64, tolerance: f64) -> Value {
        let Some((segment, value)) = self.channel.sample(seconds * MS_PER_SECOND, tolerance * MS_PER_SECOND) else {
            return Value::Null;
        };
        if segment.from == segment.to {
            return value;
        }
        match (&self.transitions[segment.from], value) {
            (Transition::AlongPath(path), Value::Vector(straight)) => {
                Value::Vector(path.point_at(segment.amount as f32).extend(straight.z))
            }
            (Transition::InBytes, Value::Number(opacity)) => Value::Number(floor_to_byte(opacity)),
            (Transition::InBytes, Value::Color(color)) => {
                let [r, g, b, a] = color.to_array().map(|channel| floor_to_byte(f64::from(channel) * 255.0) as u8);
                Value::Color(Color::rgba8(r, g, b, a))
            }
            (_, value) => value,
        }
    }
}

/// Rounds down to a whole number from 0 to 255, as opacity and colours are stored.
fn floor_to_byte(level: f64) -> f64 {
    /// Keeps a level that is whole but for a rounding error from dropping by one.
    const ROUNDING_MARGIN: f64 = 1e-4;
    (level + ROUNDING_MARGIN).floor().clamp(0.0, 255.0)
}
