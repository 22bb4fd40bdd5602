//! Converting a sprite frame's shape to and from JSON, both in a subMeta and in a document.

use serde_json::{Value, json};

use crate::base::{Rect, Vec2, vec2};
use crate::creator::Uuid;
use crate::creator::lenient::Lenient;
use crate::sprite::{FrameMesh, FrameShape};

/// A frame that its source file contains, with the data that its subMeta does not hold.
pub(super) struct SourceFrame {
    /// The subMeta's key, unless that was written in the wrong encoding.
    pub(super) name: String,
    pub(super) mesh: Option<FrameMesh>,
}

/// A number as the editor writes it: a whole number has no decimal point.
pub(super) fn json_number(value: f32) -> Value {
    if value.fract() == 0.0 { (value as i64).into() } else { value.into() }
}

pub(super) fn new_sub_meta() -> Value {
    json!({
        "ver": "1.0.3", "uuid": null, "rawTextureUuid": null, "trimType": "auto", "trimThreshold": 1,
        "borderTop": 0, "borderBottom": 0, "borderLeft": 0, "borderRight": 0, "subMetas": {},
    })
}

pub(super) fn shape_in_sub_meta(frame: Lenient<'_>) -> FrameShape {
    let pair = |x, y| vec2(frame.get(x).number(), frame.get(y).number());
    FrameShape {
        rotated: frame.get("rotated").flag(),
        offset: pair("offsetX", "offsetY"),
        source_size: pair("rawWidth", "rawHeight"),
        borders: ["borderLeft", "borderBottom", "borderRight", "borderTop"].map(|key| frame.get(key).number()),
        ..FrameShape::new(Rect::at(pair("trimX", "trimY"), pair("width", "height")))
    }
}

/// Whether the subMeta `frame` is up to date with the shape that its plist gives, `packed`.
pub(super) fn matches_packed_frame(frame: Lenient<'_>, packed: &FrameShape) -> bool {
    let saved = shape_in_sub_meta(frame);
    if saved.rotated != packed.rotated || saved.source_size != packed.source_size {
        return false;
    }
    if frame.get("trimType").text() == Some("custom") {
        return packed.region().contains(saved.region().center());
    }
    // Creator 1.0 drops the fractions of an offset.
    saved.rect == packed.rect && [packed.offset, packed.offset.map(f32::trunc)].contains(&saved.offset)
}

/// A frame's trimming for a message, with all the numbers that the user needs to enter it again.
pub(super) fn describe_trimming(key: &str, FrameShape { rect, offset, .. }: &FrameShape) -> String {
    let Rect { x, y, width, height } = rect;
    format!("the trimming of {key:?} ({width}x{height} at {x},{y}, offset {},{})", offset.x, offset.y)
}

/// The keys of a subMeta that are derived from its image or its plist. The borders are left out: the user sets those.
pub(super) fn measured_keys(FrameShape { rect, rotated, offset, source_size, .. }: &FrameShape) -> Value {
    json!({
        "rotated": rotated, "offsetX": json_number(offset.x), "offsetY": json_number(offset.y),
        "trimX": json_number(rect.x), "trimY": json_number(rect.y), "width": json_number(rect.width), "height": json_number(rect.height),
        "rawWidth": json_number(source_size.x), "rawHeight": json_number(source_size.y),
    })
}

/// The document of a sprite frame asset.
pub(in crate::creator) fn frame_document(name: &str, texture: Uuid, shape: &FrameShape) -> Value {
    let [offset, size] = [shape.offset, shape.source_size].map(|pair| [pair.x, pair.y].map(json_number));
    let rect = <[f32; 4]>::from(shape.rect).map(json_number);
    let mut content =
        json!({ "name": name, "texture": texture, "atlas": "", "rect": rect, "offset": offset, "originalSize": size });
    if shape.rotated {
        content["rotated"] = 1.into();
    }
    if shape.borders != [0.0; 4] {
        content["capInsets"] = json!([0, 3, 2, 1].map(|side| json_number(shape.borders[side])));
    }
    if let Some(FrameMesh { vertices, texels, triangles }) = &shape.mesh {
        let column =
            |points: &[Vec2], axis: usize| points.iter().map(|point| json_number(point[axis])).collect::<Value>();
        let from_top: Vec<_> = vertices.iter().map(|vertex| vec2(vertex.x, shape.source_size.y - vertex.y)).collect();
        content["vertices"] = json!({
            "triangles": triangles, "x": column(&from_top, 0), "y": column(&from_top, 1),
            "u": column(texels, 0), "v": column(texels, 1),
        });
    }
    json!({ "__type__": "cc.SpriteFrame", "content": content })
}

/// The shape in a sprite frame's document. This is the inverse of `frame_document`.
pub(in crate::creator) fn frame_shape(frame: Lenient<'_>) -> FrameShape {
    let content = frame.get("content");
    let numbers = |key| -> [f32; 4] {
        let numbers = content.get(key).numbers();
        std::array::from_fn(|index| numbers.get(index).copied().unwrap_or_default())
    };
    let [x, y, width, height] = numbers("rect");
    let [left, top, right, bottom] = numbers("capInsets");
    let [offset, size] = [numbers("offset"), numbers("originalSize")].map(|pair| vec2(pair[0], pair[1]));
    let shape = FrameShape {
        rotated: content.get("rotated").flag(),
        offset,
        source_size: if size.x > 0.0 { size } else { vec2(width, height) },
        borders: [left, bottom, right, top],
        ..FrameShape::new(Rect::new(x, y, width, height))
    };
    FrameShape { mesh: polygon(content.get("vertices"), &shape), ..shape }
}

/// The mesh of a polygon frame. A packed polygon is never distorted, so its vertices follow from its texture
/// coordinates.
fn polygon(saved: Lenient<'_>, shape: &FrameShape) -> Option<FrameMesh> {
    let coordinates = saved.get("u").numbers().into_iter().zip(saved.get("v").numbers());
    let texels: Vec<_> = coordinates.map(Vec2::from).collect();
    let triangles: Vec<_> = saved.get("triangles").numbers().into_iter().map(|index| index as u32).collect();
    if triangles.is_empty() {
        return None;
    }
    if triangles.len() % 3 != 0 || triangles.iter().any(|&index| index as usize >= texels.len()) {
        saved.warn_expected("a list of triangles and their vertices");
        return None;
    }
    let vertex_of = |texel: &Vec2| {
        let Vec2 { x, y } = texel - shape.rect.min();
        shape.trimmed_box().min() + if shape.rotated { vec2(y, x) } else { vec2(x, shape.rect.height - y) }
    };
    Some(FrameMesh { vertices: texels.iter().map(vertex_of).collect(), texels, triangles })
}
