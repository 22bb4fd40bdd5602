//! The constraints of a JSON export.

use super::{Names, look_up, read_floats};
use crate::base::Result;
use crate::io::Json;
use crate::spine::bone::Channel;
use crate::spine::data::{
    Action, Builder, Constraint, ConstraintKind, Dials, Girth, Heading, IkFlags, Knob, Mapping, PHYSICS_DIALS, Path,
    Physics, Slider, Spacing, Transform,
};
use crate::spine::version::Version;

pub(super) const KINDS: [(&str, ConstraintKind); 5] = [
    ("ik", ConstraintKind::Ik),
    ("transform", ConstraintKind::Transform),
    ("path", ConstraintKind::Path),
    ("physics", ConstraintKind::Physics),
    ("slider", ConstraintKind::Slider),
];

const CHANNELS: [(&str, Channel); 6] = [
    ("rotate", Channel::Rotation),
    ("x", Channel::X),
    ("y", Channel::Y),
    ("scaleX", Channel::ScaleX),
    ("scaleY", Channel::ScaleY),
    ("shearY", Channel::ShearY),
];

pub(super) fn read_all<'a>(root: Json<'a>, names: &mut Names<'a>, builder: &mut Builder) -> Result<()> {
    let mut listed = root.get("constraints").list(|json| Ok((json.get("type").choice(&KINDS)?, json)))?;
    for (key, kind) in KINDS {
        listed.extend(root.get(key).items()?.map(|json| (kind, json)));
    }
    for ((kind, json), index) in listed.into_iter().zip(0..) {
        let (name, version) = (json.get("name").text()?, builder.data.version);
        let (setup, action) = match kind {
            ConstraintKind::Ik => read_ik(json, names),
            ConstraintKind::Transform => read_transform(json, names, version),
            ConstraintKind::Path => read_path(json, names, version),
            ConstraintKind::Physics => read_physics(json, version),
            ConstraintKind::Slider => read_slider(json, names),
        }?;
        let bones = match (kind, json.get("bones").present()) {
            (ConstraintKind::Slider, _) => Vec::new(),
            (ConstraintKind::Physics, _) | (_, None) => vec![names.bone(json.get("bone"))?],
            (_, Some(bones)) => bones.list(|bone| names.bone(bone))?,
        };
        let (order, needs_skin) = (json.get("order").integer_or(0)?, json.get("skin").flag()?);
        let constraint = Constraint { name: name.to_owned(), order, needs_skin, bones, setup, action };
        builder.add_constraint(constraint).map_err(|error| json.locate(error))?;
        names.constraints[kind as usize].insert(name, index);
    }
    Ok(())
}

pub(super) fn read_ik_dials(json: Json<'_>) -> Result<Dials> {
    let ik = IkFlags {
        bends_positively: json.get("bendPositive").flag_or(true)?,
        compresses: json.get("compress").flag()?,
        stretches: json.get("stretch").flag()?,
    };
    Ok(Dials { ik, ..Dials::new(read_floats(json, [("mix", 1.0), ("softness", 0.0)])?) })
}

/// In the order of `Channel`. `y_default` is given an x channel and its mix.
pub(super) fn read_mixes(
    json: Json<'_>,
    version: Version,
    y_default: impl Fn(Channel, f32) -> f32,
) -> Result<[f32; 6]> {
    if version < Version::V4_0 {
        let keys = ["rotateMix", "translateMix", "translateMix", "scaleMix", "scaleMix", "shearMix"];
        return read_floats(json, keys.map(|key| (key, 1.0)));
    }
    let [rotation, x, scale_x, shear] =
        read_floats(json, ["mixRotate", "mixX", "mixScaleX", "mixShearY"].map(|key| (key, 1.0)))?;
    let [y, scale_y] =
        read_floats(json, [("mixY", y_default(Channel::X, x)), ("mixScaleY", y_default(Channel::ScaleX, scale_x))])?;
    Ok([rotation, x, y, scale_x, scale_y, shear])
}

fn read_girth(json: Json<'_>) -> Result<Girth> {
    let girths = [("none", Girth::Kept), ("uniform", Girth::Uniform), ("volume", Girth::Volume)];
    if json.get("uniform").flag()? { Ok(Girth::Uniform) } else { json.get("scaleY").choice(&girths) }
}

fn read_ik(json: Json<'_>, names: &Names<'_>) -> Result<(Dials, Action)> {
    Ok((read_ik_dials(json)?, Action::Ik { target: names.bone(json.get("target"))?, girth: read_girth(json)? }))
}

fn read_transform(json: Json<'_>, names: &Names<'_>, version: Version) -> Result<(Dials, Action)> {
    let mappings = (version >= Version::V4_3).then(|| read_mappings(json)).transpose()?;
    let is_written = |channel| mappings.as_ref().is_none_or(|mappings| mappings.iter().any(|it| it.to == channel));
    let mixes = read_mixes(json, version, |channel, mix| if is_written(channel) { mix } else { 0.0 })?;
    let transform = Transform {
        source: names.bone(json.any_of(&["target", "source"]))?,
        offsets: read_floats(json, ["rotation", "x", "y", "scaleX", "scaleY", "shearY"].map(|key| (key, 0.0)))?,
        reads_local: json.any_of(&["local", "localSource"]).flag()?,
        writes_local: json.any_of(&["local", "localTarget"]).flag()?,
        is_additive: json.any_of(&["relative", "additive"]).flag()?,
        mappings,
    };
    Ok((Dials::new(mixes), Action::Transform(transform)))
}

fn read_mappings(json: Json<'_>) -> Result<Vec<Mapping>> {
    let channel = |name: &str, at: Json<'_>| {
        CHANNELS.iter().find(|it| it.0 == name).map(|it| it.1).ok_or_else(|| at.error("this is no property of a bone"))
    };
    let (mut mappings, clamps) = (Vec::new(), json.get("clamp").flag()?);
    for (from_name, from) in json.get("properties").entries()? {
        for (to_name, to) in from.get("to").entries()? {
            let [to_offset, scale, limit] = read_floats(to, [("offset", 0.0), ("scale", 1.0), ("max", 1.0)])?;
            let (from_offset, limit) = (from.get("offset").float()?, clamps.then_some(limit));
            mappings.push(Mapping {
                from: channel(from_name, from)?,
                from_offset,
                to: channel(to_name, to)?,
                to_offset,
                scale,
                limit,
            });
        }
    }
    Ok(mappings)
}

fn read_path(json: Json<'_>, names: &Names<'_>, version: Version) -> Result<(Dials, Action)> {
    let [rotation, x, y, ..] = read_mixes(json, version, |_, mix| mix)?;
    let path = Path {
        slot: names.slot(json.any_of(&["target", "slot"]))?,
        position_is_fraction: json.get("positionMode").choice(&[("percent", true), ("fixed", false)])?,
        spacing: json.get("spacingMode").choice(&Spacing::NAMES)?,
        heading: json.get("rotateMode").choice(&Heading::NAMES)?,
        degrees: json.get("rotation").float()?,
    };
    Ok((Dials::new([rotation, x, y, json.get("position").float()?, json.get("spacing").float()?]), Action::Path(path)))
}

fn read_physics(json: Json<'_>, version: Version) -> Result<(Dials, Action)> {
    let (inertia, damping) = if version >= Version::V4_3 { (0.5, 0.85) } else { (1.0, 1.0) };
    let (mut values, mut is_global) = ([inertia, 100.0, damping, 1.0, 0.0, 0.0, 1.0], [false; 7]);
    for (dial, name) in PHYSICS_DIALS.into_iter().enumerate() {
        values[dial] = json.get(name).float_or(values[dial])?;
        is_global[dial] = json.get(&format!("{name}Global")).flag()?;
    }
    let physics = Physics {
        amounts: read_floats(json, ["x", "y", "rotate", "scaleX", "shearX"].map(|key| (key, 0.0)))?,
        limit: json.get("limit").float_or(5000.0)?,
        steps_a_second: json.get("fps").float_or(60.0)? as u8,
        is_global,
        girth: read_girth(json)?,
    };
    Ok((Dials::new(values), Action::Physics(physics)))
}

fn read_slider(json: Json<'_>, names: &Names<'_>) -> Result<(Dials, Action)> {
    let knob = |bone| {
        let [from, to, scale] = read_floats(json, [("from", 0.0), ("to", 0.0), ("scale", 1.0)])?;
        let (channel, is_local) = (json.get("property").choice(&CHANNELS)?, json.get("local").flag()?);
        names.bone(bone).map(|bone| Knob { bone, channel, is_local, from, to, scale })
    };
    let slider = Slider {
        animation: look_up(&names.animations, "animation", json.get("animation").text()?, json)?,
        is_additive: json.get("additive").flag()?,
        loops: json.get("loop").flag()?,
        knob: json.get("bone").present().map(knob).transpose()?,
    };
    Ok((Dials::new(read_floats(json, [("mix", 1.0), ("time", 0.0)])?), Action::Slider(slider)))
}
