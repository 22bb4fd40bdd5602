//! The skins and attachments of a JSON export.

use std::sync::Arc;

use super::constraints::KINDS;
use super::{Names, look_up, read_color, read_floats};
use crate::base::{Color, Result, Vec2, vec2};
use crate::io::Json;
use crate::spine::data::{
    Appearance, AttachmentContent, AttachmentKind, Builder, Influence, Mesh, MeshLink, Quad, Sequence, Skin, Vertices,
};

const TYPES: [(&str, AttachmentKind); 10] = [
    ("region", AttachmentKind::Region),
    ("mesh", AttachmentKind::Mesh),
    ("linkedmesh", AttachmentKind::Mesh),
    ("skinnedmesh", AttachmentKind::Mesh),
    ("weightedmesh", AttachmentKind::Mesh),
    ("weightedlinkedmesh", AttachmentKind::Mesh),
    ("boundingbox", AttachmentKind::BoundingBox),
    ("path", AttachmentKind::Path),
    ("point", AttachmentKind::Point),
    ("clipping", AttachmentKind::Clipping),
];

/// A skin whose attachments have yet to be read, because a linked mesh may name a later skin.
struct PendingSkin<'a> {
    skin: Skin,
    name: &'a str,
    slots: Json<'a>,
}

/// From 3.8 on `json` is an array of skins. Before, it is an object that maps each skin's name to its slots.
pub(super) fn read_all<'a>(json: Json<'a>, names: &mut Names<'a>, builder: &mut Builder) -> Result<()> {
    let skins = if json.value().is_array() {
        json.list(|skin| {
            Ok(PendingSkin {
                skin: read_skin(skin, names)?,
                name: skin.get("name").text()?,
                slots: skin.get("attachments"),
            })
        })?
    } else {
        json.entries()?.map(|(name, slots)| PendingSkin { skin: Skin::default(), name, slots }).collect()
    };
    names.skins = skins.iter().map(|skin| skin.name).zip(0..).collect();
    for PendingSkin { skin, name, slots } in skins {
        let skin = builder.add_skin(Skin { name: name.to_owned(), ..skin });
        for (slot, attachments) in slots.entries()? {
            let slot = look_up(&names.slots, "slot", slot, attachments)?;
            for (placeholder, json) in attachments.entries()? {
                let name = json.get("name").optional_text()?.unwrap_or(placeholder);
                let link = read_link(json, slot, names)?;
                let content = read_content(json, name, names, builder.data.bones.len())?;
                builder
                    .add_attachment(skin, slot, placeholder, name, content, link)
                    .map_err(|error| json.locate(error))?;
            }
        }
    }
    builder.finish_attachments().map_err(|error| json.locate(error))
}

/// The bones and the constraints of a skin, without its name and its attachments.
fn read_skin(json: Json<'_>, names: &Names<'_>) -> Result<Skin> {
    let mut skin = Skin { bones: json.get("bones").list(|bone| names.bone(bone))?, ..Skin::default() };
    for (key, kind) in KINDS {
        skin.constraints.extend(json.get(key).list(|name| names.constraint(kind, name.text()?, name))?);
    }
    Ok(skin)
}

/// `None` unless the attachment is a linked mesh.
fn read_link(json: Json<'_>, own_slot: usize, names: &Names<'_>) -> Result<Option<MeshLink>> {
    let Some(placeholder) = json.any_of(&["parent", "source"]).optional_text()? else { return Ok(None) };
    Ok(Some(MeshLink {
        skin: json.get("skin").optional_text()?.map(|skin| look_up(&names.skins, "skin", skin, json)).transpose()?,
        slot: json.get("slot").present().map_or(Ok(own_slot), |slot| names.slot(slot))?,
        placeholder: placeholder.to_owned(),
        inherits_timelines: json.any_of(&["timelines", "deform", "ffd"]).flag_or(true)?,
    }))
}

fn read_content(json: Json<'_>, name: &str, names: &Names<'_>, bone_count: usize) -> Result<AttachmentContent> {
    let counted_vertices = || {
        read_vertices(json.get("vertices"), json.get("vertexCount").present().map(Json::count).transpose()?, bone_count)
    };
    let position = || read_floats(json, [("x", 0.0), ("y", 0.0)]).map(Vec2::from);
    Ok(match json.get("type").choice(&TYPES)? {
        AttachmentKind::Region => {
            let fields = [("rotation", 0.0), ("width", 0.0), ("height", 0.0), ("scaleX", 1.0), ("scaleY", 1.0)];
            let [degrees, width, height, scale_x, scale_y] = read_floats(json, fields)?;
            let quad = Quad { center: position()?, degrees, size: vec2(width * scale_x, height * scale_y) };
            AttachmentContent::Region(quad, read_appearance(json, name)?)
        }
        AttachmentKind::Mesh => {
            let uvs = pairs(&json.get("uvs").list(Json::float)?);
            let vertices = read_vertices(json.get("vertices"), Some(uvs.len()), bone_count)?;
            let triangles = json.get("triangles").list(|index| Ok(index.count()? as u32))?;
            AttachmentContent::Mesh(Arc::new(Mesh::new(vertices, uvs, triangles)), read_appearance(json, name)?)
        }
        AttachmentKind::BoundingBox => AttachmentContent::BoundingBox(counted_vertices()?),
        AttachmentKind::Path => AttachmentContent::Path {
            vertices: counted_vertices()?,
            lengths: json.get("lengths").list(Json::float)?,
            is_closed: json.get("closed").flag()?,
            has_constant_speed: json.get("constantSpeed").flag_or(true)?,
        },
        AttachmentKind::Point => {
            AttachmentContent::Point { position: position()?, degrees: json.get("rotation").float()? }
        }
        AttachmentKind::Clipping => AttachmentContent::Clipping {
            vertices: counted_vertices()?,
            end: json.get("end").present().map(|end| names.slot(end)).transpose()?,
            is_convex: json.get("convex").flag()?,
            is_inverse: json.get("inverse").flag()?,
        },
    })
}

fn read_appearance(json: Json<'_>, name: &str) -> Result<Appearance> {
    let sequence = |json: Json<'_>| -> Result<_> {
        let start = json.get("start").present().map_or(Ok(1), Json::count)?;
        Ok(Sequence {
            count: json.get("count").count()?,
            start,
            digits: json.get("digits").count()?,
            setup: json.get("setup").count()?,
        })
    };
    let [r, g, b, a] = read_color(json.get("color"))?;
    Ok(Appearance {
        path: json.get("path").optional_text()?.unwrap_or(name).to_owned(),
        color: Color::rgba(r, g, b, a),
        sequence: json.get("sequence").present().map(sequence).transpose()?,
        frames: Vec::new(),
    })
}

/// Two numbers for each vertex are plain positions. Otherwise each vertex is a count of influences, followed by a bone
/// index, x, y and weight for each.
fn read_vertices(json: Json<'_>, count: Option<usize>, bone_count: usize) -> Result<Vertices> {
    let numbers = json.list(Json::float)?;
    if count.is_none_or(|count| numbers.len() == 2 * count) {
        return Ok(Vertices::Unweighted(pairs(&numbers)));
    }
    let mut rest = &numbers[..];
    let mut counts = Vec::new();
    let mut influences = Vec::new();
    while let Some((&influence_count, after)) = rest.split_first() {
        let split = after.split_at_checked((influence_count as usize).saturating_mul(4));
        let (vertex, after) = split.ok_or_else(|| json.error("these weighted vertices are cut short"))?;
        for &[bone, x, y, weight] in vertex.as_chunks().0 {
            if !(0.0..bone_count as f32).contains(&bone) {
                return Err(json.error(format!("a vertex is weighted to bone {bone}, but there are {bone_count}")));
            }
            influences.push(Influence::new(bone as usize, vec2(x, y), weight));
        }
        counts.push(influence_count as u32);
        rest = after;
    }
    Ok(Vertices::Weighted { counts, influences })
}

fn pairs(numbers: &[f32]) -> Vec<Vec2> {
    numbers.as_chunks().0.iter().map(|&[x, y]| vec2(x, y)).collect()
}
