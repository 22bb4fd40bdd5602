//! The properties of a `cc.Node`, as each version of Creator saves them.

use super::property_reader::{PropertyReader, finite_number};
use crate::base::{Color, Vec2, Vec3, vec2, vec3};
use crate::creator::Value;
use crate::scene::SceneNode;

/// The highest group index that a camera's culling mask has a bit for.
const MAX_GROUP: u8 = 31;

/// A node's `_trs`: its translation, rotation and scale in one list, as Creator 2.2 and later save them.
struct Trs {
    position: Vec2,
    quaternion: [f32; 4],
    scale: Vec2,
}

/// Gives a new node everything that it was saved with.
pub(super) fn apply_node_properties(node: &SceneNode, properties: PropertyReader<'_>) {
    apply_stub_properties(node, properties);
    node.set_scale(match Trs::read(properties) {
        Some(trs) => trs.scale,
        None => {
            properties.vector_or("scale", [properties.number_or("scaleX", 1.0), properties.number_or("scaleY", 1.0)])
        }
    });
    node.set_skew([properties.number_or("skewX", 0.0), properties.number_or("skewY", 0.0)]);
    node.set_content_size(properties.vector_or("contentSize", [0.0; 2]));
    node.set_anchor(properties.vector_or("anchorPoint", [0.5; 2]));
    node.set_tint(properties.color_or("color", Color::WHITE));
    node.set_opacity(properties.number_or("opacity", 255.0) / 255.0);
    node.set_cascades_opacity(properties.flag_or("cascadeOpacityEnabled", true));
    node.set_camera_group((properties.number_or("groupIndex", 0.0) as u8).min(MAX_GROUP));
    node.set_id(properties.number_or("tag", -1.0) as i32);
}

/// Sets the name, visibility, position and rotation. A stub has only these, and the rest comes from its prefab.
pub(super) fn apply_stub_properties(node: &SceneNode, properties: PropertyReader<'_>) {
    node.set_name(properties.text("name").unwrap_or("New Node"));
    node.set_visible(properties.flag_or("active", true));
    let trs = Trs::read(properties);
    node.set_position(trs.as_ref().map_or_else(|| properties.vector_or("position", [0.0; 2]), |trs| trs.position));
    let [clockwise_x, clockwise_y] = ["rotationX", "rotationY"].map(|name| properties.number_or(name, 0.0));
    let [x, y, z, w] = match properties.object("quat") {
        Some(quat) => {
            [quat.number_or("x", 0.0), quat.number_or("y", 0.0), quat.number_or("z", 0.0), quat.number_or("w", 1.0)]
        }
        None => trs.map_or([0.0, 0.0, 0.0, 1.0], |trs| trs.quaternion),
    };
    let angles: Vec3 = properties.vector3("eulerAngles").unwrap_or(vec3(0.0, 0.0, 0.0));
    node.set_angle(if angles.z != 0.0 {
        angles.z
    } else if clockwise_x != 0.0 || clockwise_y != 0.0 {
        -clockwise_x
    } else {
        2.0 * z.atan2(w).to_degrees()
    });
    node.set_axis_angles([clockwise_x - clockwise_y, 0.0]);
    if properties.flag_or("is3DNode", false) && [x, y, angles.x, angles.y] != [0.0; 4] {
        properties.warn("3D is not supported, so its turn about x and y is left out");
    }
}

impl Trs {
    fn read(properties: PropertyReader<'_>) -> Option<Self> {
        properties.read("trs", "a list of ten numbers", |value| {
            let Value::List(items) = value else { return None };
            let numbers: Vec<_> = items.iter().map(finite_number).collect::<Option<_>>()?;
            let [position_x, position_y, _, x, y, z, w, scale_x, scale_y, ..] = *numbers else { return None };
            Some(Self {
                position: vec2(position_x, position_y),
                quaternion: [x, y, z, w],
                scale: vec2(scale_x, scale_y),
            })
        })
    }
}
