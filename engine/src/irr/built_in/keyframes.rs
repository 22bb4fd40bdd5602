//! Loading and saving a `KeyframeAnimation`. Each track is a section, and so is each of its keys.

use super::animator_factories::PLAYBACKS;
use crate::animation::{Curve, Ease, KeyInterpolation, Keyframe, Keyframes};
use crate::animators::{KeyframeAnimation, Playback, TrackTarget};
use crate::base::{Color, Quat, Result, vec2, vec3};
use crate::irr::format::values::{format_numbers, parse_numbers};
use crate::irr::{Attributes, FromAttribute, LoadContext, SaveContext};
use crate::scene::{Property, PropertyValue};
use crate::video::TextureMatrix;

/// Tracks and keys cost only what they take in the file, so the limit on its size is enough.
const UNLIMITED: usize = usize::MAX;

/// The curves that have no parameter.
const PLAIN_CURVES: [(&str, Curve); 9] = [
    ("Quadratic", Curve::Quadratic),
    ("Cubic", Curve::Cubic),
    ("Quartic", Curve::Quartic),
    ("Quintic", Curve::Quintic),
    ("Sine", Curve::Sine),
    ("Circle", Curve::Circle),
    ("Exponential", Curve::Exponential),
    ("Back", Curve::Back),
    ("Bounce", Curve::Bounce),
];

pub(super) fn save(
    context: &SaveContext<'_>,
    animation: &KeyframeAnimation,
    attributes: &mut Attributes,
) -> Result<()> {
    let stored = animation.stored();
    if stored.has_events {
        context.warn("the event callbacks of a keyframe animation are left out");
    }
    if stored.has_custom_tracks {
        context.warn("a keyframe track of a custom property is left out");
    }
    attributes.set("ml:Duration", animation.duration_ms());
    attributes.set_choice("ml:Playback", &PLAYBACKS, stored.playback);
    attributes.set("ml:Speed", stored.speed);
    attributes.set_unless_default("ml:Reversed", stored.is_reversed, false);
    attributes.append_sections("ml:Track", &stored.tracks, |track, section| {
        section.set("Property", &*track.property);
        match &track.target {
            TrackTarget::Owner => {}
            TrackTarget::Descendant(path) => section.set("Descendant", &**path),
            TrackTarget::Node(node) => {
                section.set("OnOtherNode", true);
                context.set_node_reference(section, "Node", node)?;
            }
        }
        section.append_sections("Key", &track.keys, |key, section| save_key(context, key, section))
    })
}

pub(super) fn load(context: &LoadContext<'_>, attributes: &Attributes) -> Result<KeyframeAnimation> {
    let mut animation = KeyframeAnimation::new()
        .with_stored_duration_ms(attributes.get_or("ml:Duration", 0.0)?)
        .with_playback(attributes.known_choice("ml:Playback", &PLAYBACKS)?.unwrap_or(Playback::Once))
        .with_speed(if attributes.get_or("ml:Reversed", false)? { -1.0 } else { 1.0 });
    animation.set_speed(attributes.get_or("ml:Speed", 1.0)?);
    for track in attributes.sections("ml:Track", UNLIMITED)? {
        let name: String = track.require("Property")?;
        let property = Property::from_name(&name).map_err(|error| track.error(error.cause()))?;
        let target = match track.text("Descendant") {
            Some(path) => path.into(),
            None if track.get_or("OnOtherNode", false)? => TrackTarget::Node(context.node_reference(&track, "Node")?),
            None => TrackTarget::Owner,
        };
        let keys = track.sections("Key", UNLIMITED)?;
        let keys = keys.iter().map(|key| load_key(context, key)).collect::<Result<Vec<_>>>()?;
        animation = animation.with_track_on(target, property, Keyframes::new(keys));
    }
    Ok(animation)
}

fn save_key(context: &SaveContext<'_>, key: &Keyframe<PropertyValue>, section: &mut Attributes) -> Result<()> {
    section.set("Time", key.time_ms);
    section.set("Value", format_value(context, &key.value)?);
    match &key.interpolation {
        KeyInterpolation::Linear => {}
        KeyInterpolation::Step => section.set("Step", true),
        KeyInterpolation::Smooth => section.set("Smooth", true),
        KeyInterpolation::Eased(ease) => {
            let text = format_ease(*ease);
            if Easing::parse(&text).is_none() {
                return Err(context.cannot_save(format!("the easing of a keyframe is {text}")));
            }
            section.set("Ease", text);
        }
        KeyInterpolation::Cubic { in_tangent, out_tangent } => {
            section.set("InTangent", format_value(context, in_tangent)?);
            section.set("OutTangent", format_value(context, out_tangent)?);
        }
    }
    Ok(())
}

fn load_key(context: &LoadContext<'_>, key: &Attributes) -> Result<Keyframe<PropertyValue>> {
    let value = |name: &str| -> Result<PropertyValue> {
        Ok(match key.require(name)? {
            KeyValue::Ready(value) => value,
            KeyValue::Texture(path) => PropertyValue::Texture(Some(context.texture(&path)?)),
        })
    };
    let interpolation = if let Some(Easing(ease)) = key.get("Ease")? {
        KeyInterpolation::Eased(ease)
    } else if key.find("InTangent").or(key.find("OutTangent")).is_some() {
        KeyInterpolation::Cubic { in_tangent: value("InTangent")?, out_tangent: value("OutTangent")? }
    } else if key.get_or("Step", false)? {
        KeyInterpolation::Step
    } else if key.get_or("Smooth", false)? {
        KeyInterpolation::Smooth
    } else {
        KeyInterpolation::Linear
    };
    Ok(Keyframe::new(key.require("Time")?, value("Value")?, interpolation))
}

/// A value as its type and its numbers, such as "Vec3 1, 2, 3". A quaternion is written as x, y, z and w.
fn format_value(context: &SaveContext<'_>, value: &PropertyValue) -> Result<String> {
    let type_name = match value {
        PropertyValue::Texture(None) => return Ok("NoTexture".to_owned()),
        PropertyValue::Texture(Some(texture)) => return Ok(format!("Texture {}", context.texture_path(texture))),
        PropertyValue::Bool(_) => "Bool",
        PropertyValue::Number(_) => "Number",
        PropertyValue::Vec2(_) => "Vec2",
        PropertyValue::Vec3(_) => "Vec3",
        PropertyValue::Quat(_) => "Quat",
        PropertyValue::Color(_) => "Color",
        PropertyValue::TextureMatrix(_) => "TextureMatrix",
    };
    let numbers = value.numbers();
    if numbers.iter().any(|number| number.is_nan()) {
        return Err(context.cannot_save("the value of a keyframe is not a number"));
    }
    Ok(format!("{type_name} {}", format_numbers(&numbers)))
}

/// What [`format_value`] writes.
enum KeyValue {
    Ready(PropertyValue),
    /// The path of a texture that has yet to be loaded.
    Texture(String),
}

impl FromAttribute for KeyValue {
    const EXPECTED: &'static str = "a type with its value, such as \"Vec3 1, 2, 3\"";

    fn parse(text: &str) -> Option<Self> {
        let (type_name, rest) = text.split_once(' ').unwrap_or((text, ""));
        if type_name == "Texture" {
            return Some(Self::Texture(rest.to_owned()));
        }
        Some(Self::Ready(match (type_name, &*parse_numbers(rest, 0..=6)?) {
            ("NoTexture", []) => PropertyValue::Texture(None),
            ("Bool", &[number]) => PropertyValue::Bool(number != 0.0),
            ("Number", &[number]) => PropertyValue::Number(number),
            ("Vec2", &[x, y]) => PropertyValue::Vec2(vec2(x, y)),
            ("Vec3", &[x, y, z]) => PropertyValue::Vec3(vec3(x, y, z)),
            ("Quat", &[x, y, z, w]) => PropertyValue::Quat(Quat::new(w, x, y, z)),
            ("Color", &[r, g, b, a]) => PropertyValue::Color(Color::rgba(r, g, b, a)),
            ("TextureMatrix", &[a, b, c, d, u, v]) => {
                PropertyValue::TextureMatrix(TextureMatrix::from_columns([vec2(a, b), vec2(c, d), vec2(u, v)]))
            }
            _ => return None,
        }))
    }
}

/// An easing as text, such as "InOut Sine", "Out Elastic 0.3" or "CubicBezier 0.25, 0.1, 0.25, 1".
fn format_ease(ease: Ease) -> String {
    match ease {
        Ease::In(curve) => format!("In {}", format_curve(curve)),
        Ease::Out(curve) => format!("Out {}", format_curve(curve)),
        Ease::InOut(curve) => format!("InOut {}", format_curve(curve)),
        Ease::OutIn(curve) => format!("OutIn {}", format_curve(curve)),
        Ease::Bezier(numbers) => format!("Bezier {}", format_numbers(&numbers)),
        Ease::CubicBezier(numbers) => format!("CubicBezier {}", format_numbers(&numbers)),
        Ease::Smoothstep => "Smoothstep".to_owned(),
        Ease::Smootherstep => "Smootherstep".to_owned(),
    }
}

fn format_curve(curve: Curve) -> String {
    match curve {
        Curve::Rate(rate) => format!("Rate {}", format_numbers(&[rate])),
        Curve::Elastic(period) => format!("Elastic {}", format_numbers(&[period])),
        _ => PLAIN_CURVES.iter().find(|&&(_, plain)| plain == curve).map_or("", |&(name, _)| name).to_owned(),
    }
}

/// What [`format_ease`] writes.
struct Easing(Ease);

impl FromAttribute for Easing {
    const EXPECTED: &'static str = "an easing, such as \"InOut Sine\"";

    fn parse(text: &str) -> Option<Self> {
        let (name, rest) = text.split_once(' ').unwrap_or((text, ""));
        let control_points = || <[f32; 4]>::try_from(parse_numbers(rest, 4..=4)?).ok();
        Some(Self(match name {
            "In" => Ease::In(parse_curve(rest)?),
            "Out" => Ease::Out(parse_curve(rest)?),
            "InOut" => Ease::InOut(parse_curve(rest)?),
            "OutIn" => Ease::OutIn(parse_curve(rest)?),
            "Bezier" => Ease::Bezier(control_points()?),
            "CubicBezier" => Ease::CubicBezier(control_points()?),
            "Smoothstep" => Ease::Smoothstep,
            "Smootherstep" => Ease::Smootherstep,
            _ => return None,
        }))
    }
}

fn parse_curve(text: &str) -> Option<Curve> {
    match text.split_once(' ') {
        Some(("Rate", rate)) => f32::parse(rate).map(Curve::Rate),
        Some(("Elastic", period)) => f32::parse(period).map(Curve::Elastic),
        _ => PLAIN_CURVES.iter().find(|&&(name, _)| name == text).map(|&(_, curve)| curve),
    }
}
