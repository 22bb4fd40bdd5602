//! A node's own properties, as each version saves them and as clips name them.

use crate::base::{Color, Result, Vec2, vec2};
use crate::creator::{Properties, Value};
use crate::scene::SceneNode;

pub(super) fn place(node: &SceneNode, saved: &Properties) -> Result<()> {
    place_stub(node, saved)?;
    let scale = match trs(saved, 7) {
        Some(scale) => scale,
        None => saved.vector_or("scale", [saved.number_or("scaleX", 1.0)?, saved.number_or("scaleY", 1.0)?])?,
    };
    node.set_scale(scale);
    node.set_skew([saved.number_or("skewX", 0.0)?, saved.number_or("skewY", 0.0)?]);
    node.set_content_size(saved.vector_or("contentSize", [0.0; 2])?);
    node.set_anchor(saved.vector_or("anchorPoint", [0.5; 2])?);
    node.set_tint(saved.color_or("color", Color::WHITE)?);
    node.set_opacity(saved.number_or("opacity", 255.0)? / 255.0);
    node.set_cascades_opacity(saved.flag_or("cascadeOpacityEnabled", true)?);
    node.set_group((saved.number_or("groupIndex", 0.0)? as u8).min(31));
    node.set_id(saved.number_or("tag", -1.0)? as i32);
    Ok(())
}

/// What stays a node's own when the rest comes from a prefab.
pub(super) fn place_stub(node: &SceneNode, saved: &Properties) -> Result<()> {
    node.set_name(saved.text("name").unwrap_or("New Node"));
    node.set_visible(saved.flag_or("active", true)?);
    node.set_position(trs(saved, 0).map_or_else(|| saved.vector_or("position", [0.0; 2]), Ok)?);
    let (clockwise_x, clockwise_y) = (saved.number_or("rotationX", 0.0)?, saved.number_or("rotationY", 0.0)?);
    let quaternion = match saved.get("quat") {
        Value::Object(quat) => vec2(quat.number_or("z", 0.0)?, quat.number_or("w", 1.0)?),
        _ => trs(saved, 5).unwrap_or(vec2(0.0, 1.0)),
    };
    node.set_angle(match saved.get("eulerAngles") {
        Value::Vector(angles) if angles.z != 0.0 => angles.z,
        _ if clockwise_x != 0.0 || clockwise_y != 0.0 => -clockwise_x,
        _ => 2.0 * quaternion.x.atan2(quaternion.y).to_degrees(),
    });
    node.set_axis_angles([clockwise_x - clockwise_y, 0.0]);
    Ok(())
}

/// Two numbers from there.
fn trs(saved: &Properties, first: usize) -> Option<Vec2> {
    let Value::List(numbers) = saved.get("trs") else { return None };
    if let [Value::Number(x), Value::Number(y), ..] = *numbers.get(first..)? {
        Some(vec2(x as f32, y as f32))
    } else {
        None
    }
}

/// One that a node does not have, or of another type, is left out.
pub(in crate::creator) fn set_node_property(node: &SceneNode, name: &str, value: &Value) {
    match (name, value) {
        ("position", Value::Vector(position)) => node.set_position(position.truncate()),
        ("scale", Value::Vector(scale)) => node.set_scale(scale.truncate()),
        ("color", Value::Color(color)) => node.set_tint(*color),
        ("active", Value::Flag(is_active)) => node.set_visible_by_action(*is_active),
        (_, Value::Number(number)) => set_number(node, name, *number as f32),
        _ => {}
    }
}

fn set_number(node: &SceneNode, name: &str, number: f32) {
    let with = |mut pair: Vec2| {
        pair[usize::from(name.ends_with(['y', 'Y']) || name == "height")] = number;
        pair
    };
    match name {
        "x" | "y" => node.set_position(with(node.position().truncate())),
        "scaleX" | "scaleY" => node.set_scale(with(node.scale().truncate())),
        "width" | "height" => node.set_content_size(with(node.content_size())),
        "anchorX" | "anchorY" => node.set_anchor(with(node.anchor())),
        "skewX" | "skewY" => node.set_skew(with(node.skew())),
        "angle" => node.set_angle(number),
        "rotation" => node.set_angle(-number),
        "opacity" => node.set_opacity(number / 255.0),
        "zIndex" => node.set_local_z(number as i32),
        _ => {}
    }
}
