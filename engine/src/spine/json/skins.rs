//! The skins and attachments of a JSON export.

use std::rc::Rc;

use super::constraints::KINDS;
use super::{Names, look_up, read_color, read_floats};
use crate::base::{Color, Result, Vec2, vec2};
use crate::io::Json;
use crate::spine::data::{AttachmentKind, Body, Builder, Influence, Link, Look, Mesh, Points, Quad, Sequence, Skin};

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

pub(super) fn read_all<'a>(json: Json<'a>, names: &mut Names<'a>, builder: &mut Builder) -> Result<()> {
    let skins = if json.value().is_array() {
        json.list(|skin| Ok((read_skin(skin, names)?, skin.get("name").text()?, skin.get("attachments"))))?
    } else {
        json.entries()?.map(|(name, slots)| (Skin::default(), name, slots)).collect()
    };
    names.skins = skins.iter().map(|skin| skin.1).zip(0..).collect();
    for (skin, name, slots) in skins {
        let skin = builder.add_skin(Skin { name: name.to_owned(), ..skin });
        for (slot, attachments) in slots.entries()? {
            let slot = look_up(&names.slots, "slot", slot, attachments)?;
            for (key, json) in attachments.entries()? {
                let (name, link) = (json.get("name").optional_text()?.unwrap_or(key), read_link(json, slot, names)?);
                let body = read_body(json, name, names, builder.data.bones.len())?;
                builder.add_attachment((skin, slot, key), name, body, link).map_err(|error| json.locate(error))?;
            }
        }
    }
    builder.finish_attachments().map_err(|error| json.locate(error))
}

fn read_skin(json: Json<'_>, names: &Names<'_>) -> Result<Skin> {
    let mut skin = Skin { bones: json.get("bones").list(|bone| names.bone(bone))?, ..Skin::default() };
    for (key, kind) in KINDS {
        skin.constraints.extend(json.get(key).list(|name| names.constraint(kind, name.text()?, name))?);
    }
    Ok(skin)
}

fn read_link(json: Json<'_>, own_slot: usize, names: &Names<'_>) -> Result<Option<Link>> {
    let Some(key) = json.any_of(&["parent", "source"]).optional_text()? else { return Ok(None) };
    Ok(Some(Link {
        skin: json.get("skin").optional_text()?.map(|skin| look_up(&names.skins, "skin", skin, json)).transpose()?,
        slot: json.get("slot").present().map_or(Ok(own_slot), |slot| names.slot(slot))?,
        key: key.to_owned(),
        follows_timelines: json.any_of(&["timelines", "deform", "ffd"]).flag_or(true)?,
    }))
}

fn read_body(json: Json<'_>, name: &str, names: &Names<'_>, bones: usize) -> Result<Body> {
    let counted_points =
        || read_points(json.get("vertices"), json.get("vertexCount").present().map(Json::count).transpose()?, bones);
    let position = || read_floats(json, [("x", 0.0), ("y", 0.0)]).map(Vec2::from);
    Ok(match json.get("type").choice(&TYPES)? {
        AttachmentKind::Region => {
            let fields = [("rotation", 0.0), ("width", 0.0), ("height", 0.0), ("scaleX", 1.0), ("scaleY", 1.0)];
            let [degrees, width, height, scale_x, scale_y] = read_floats(json, fields)?;
            let quad = Quad { center: position()?, degrees, size: vec2(width * scale_x, height * scale_y) };
            Body::Region(quad, read_look(json, name)?)
        }
        AttachmentKind::Mesh => {
            let uvs = pairs(&json.get("uvs").list(Json::float)?);
            let points = read_points(json.get("vertices"), Some(uvs.len()), bones)?;
            let triangles = json.get("triangles").list(|index| Ok(index.count()? as u32))?;
            Body::Mesh(Rc::new(Mesh { points, uvs, triangles }), read_look(json, name)?)
        }
        AttachmentKind::BoundingBox => Body::BoundingBox(counted_points()?),
        AttachmentKind::Path => Body::Path {
            points: counted_points()?,
            lengths: json.get("lengths").list(Json::float)?,
            is_closed: json.get("closed").flag()?,
            has_constant_speed: json.get("constantSpeed").flag_or(true)?,
        },
        AttachmentKind::Point => Body::Point { position: position()?, degrees: json.get("rotation").float()? },
        AttachmentKind::Clipping => Body::Clipping {
            points: counted_points()?,
            end: json.get("end").present().map(|end| names.slot(end)).transpose()?,
            is_convex: json.get("convex").flag()?,
            is_inverse: json.get("inverse").flag()?,
        },
    })
}

fn read_look(json: Json<'_>, name: &str) -> Result<Look> {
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
    Ok(Look {
        path: json.get("path").optional_text()?.unwrap_or(name).to_owned(),
        color: Color::rgba(r, g, b, a),
        sequence: json.get("sequence").present().map(sequence).transpose()?,
        frames: Vec::new(),
    })
}

fn read_points(json: Json<'_>, count: Option<usize>, bones: usize) -> Result<Points> {
    let numbers = json.list(Json::float)?;
    if count.is_none_or(|count| numbers.len() == 2 * count) {
        return Ok(Points::Plain(pairs(&numbers)));
    }
    let (mut rest, mut counts, mut influences) = (&numbers[..], Vec::new(), Vec::new());
    while let Some((&pulls, after)) = rest.split_first() {
        let split = after.split_at_checked((pulls as usize).saturating_mul(4));
        let (own, after) = split.ok_or_else(|| json.error("these weighted vertices are cut short"))?;
        for &[bone, x, y, weight] in own.as_chunks().0 {
            if !(0.0..bones as f32).contains(&bone) {
                return Err(json.error(format!("a vertex is weighted to bone {bone}, but there are {bones}")));
            }
            influences.push(Influence::new(bone as usize, vec2(x, y), weight));
        }
        counts.push(pulls as u32);
        rest = after;
    }
    Ok(Points::Weighted { counts, influences })
}

fn pairs(numbers: &[f32]) -> Vec<Vec2> {
    numbers.as_chunks().0.iter().map(|&[x, y]| vec2(x, y)).collect()
}
