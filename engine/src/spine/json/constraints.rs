//! The constraints of a JSON export.

use super::{Names, look_up, read_floats};
use crate::base::Result;
use crate::io::Json;
use crate::spine::bone::Channel;
use crate::spine::data::{
    BoneInput, Builder, Constraint, ConstraintKind, ConstraintPose, ConstraintSettings, IkFlags, Mapping,
    PHYSICS_VALUE_NAMES, PathConstraint, PhysicsConstraint, RotateMode, ScaleYMode, Slider, SpacingMode,
    TransformConstraint,
};
use crate::spine::version::Version;

pub(super) const KINDS: [(&str, ConstraintKind); 5] = [
    ("ik", ConstraintKind::Ik),
    ("transform", ConstraintKind::Transform),
    ("path", ConstraintKind::Path),
    ("physics", ConstraintKind::Physics),
    ("slider", ConstraintKind::Slider),
];

/// The part of a constraint that depends on its type.
struct TypeFields {
    setup: ConstraintPose,
    settings: ConstraintSettings,
}

/// 4.3 has one array of all constraints, and earlier versions have an array for each type.
pub(super) fn read_all<'a>(root: Json<'a>, names: &mut Names<'a>, builder: &mut Builder) -> Result<()> {
    let mut listed = root.get("constraints").list(|json| Ok((json.get("type").choice(&KINDS)?, json)))?;
    for (key, kind) in KINDS {
        listed.extend(root.get(key).items()?.map(|json| (kind, json)));
    }
    for ((kind, json), index) in listed.into_iter().zip(0..) {
        let name = json.get("name").text()?;
        let version = builder.data.version;
        let TypeFields { setup, settings } = match kind {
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
        let order = json.get("order").integer_or(0)?;
        let skin_required = json.get("skin").flag()?;
        let constraint = Constraint { name: name.to_owned(), order, skin_required, bones, setup, settings };
        builder.add_constraint(constraint).map_err(|error| json.locate(error))?;
        names.constraints[kind as usize].insert(name, index);
    }
    Ok(())
}

pub(super) fn read_ik_pose(json: Json<'_>) -> Result<ConstraintPose> {
    let ik = IkFlags {
        bend_positive: json.get("bendPositive").flag_or(true)?,
        compress: json.get("compress").flag()?,
        stretch: json.get("stretch").flag()?,
    };
    Ok(ConstraintPose { ik, ..ConstraintPose::new(read_floats(json, [("mix", 1.0), ("softness", 0.0)])?) })
}

/// The mixes of a transform or path constraint, in the order of `Channel`. `y_default` gives the default of a y mix,
/// from the matching x channel and that channel's mix.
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

fn read_scale_y_mode(json: Json<'_>) -> Result<ScaleYMode> {
    if json.get("uniform").flag()? { Ok(ScaleYMode::Uniform) } else { json.get("scaleY").choice(&ScaleYMode::NAMES) }
}

fn read_ik(json: Json<'_>, names: &Names<'_>) -> Result<TypeFields> {
    let setup = read_ik_pose(json)?;
    let target = names.bone(json.get("target"))?;
    Ok(TypeFields { setup, settings: ConstraintSettings::Ik { target, scale_y_mode: read_scale_y_mode(json)? } })
}

fn read_transform(json: Json<'_>, names: &Names<'_>, version: Version) -> Result<TypeFields> {
    let mappings = if version >= Version::V4_3 { Some(read_mappings(json)?) } else { None };
    let is_written =
        |channel| mappings.as_ref().is_none_or(|mappings| mappings.iter().any(|mapping| mapping.to == channel));
    let mixes = read_mixes(json, version, |channel, mix| if is_written(channel) { mix } else { 0.0 })?;
    let transform = TransformConstraint {
        source: names.bone(json.any_of(&["target", "source"]))?,
        offsets: read_floats(json, ["rotation", "x", "y", "scaleX", "scaleY", "shearY"].map(|key| (key, 0.0)))?,
        reads_local: json.any_of(&["local", "localSource"]).flag()?,
        writes_local: json.any_of(&["local", "localTarget"]).flag()?,
        is_additive: json.any_of(&["relative", "additive"]).flag()?,
        mappings,
    };
    Ok(TypeFields { setup: ConstraintPose::new(mixes), settings: ConstraintSettings::Transform(transform) })
}

fn read_mappings(json: Json<'_>) -> Result<Vec<Mapping>> {
    let channel = |name: &str, json: Json<'_>| match Channel::PROPERTIES.iter().find(|(known, _)| *known == name) {
        Some(&(_, channel)) => Ok(channel),
        None => Err(json.error("this is no property of a bone")),
    };
    let clamps = json.get("clamp").flag()?;
    let mut mappings = Vec::new();
    for (from_name, from) in json.get("properties").entries()? {
        for (to_name, to) in from.get("to").entries()? {
            let [to_offset, scale, limit] = read_floats(to, [("offset", 0.0), ("scale", 1.0), ("max", 1.0)])?;
            let from_offset = from.get("offset").float()?;
            mappings.push(Mapping {
                from: channel(from_name, from)?,
                from_offset,
                to: channel(to_name, to)?,
                to_offset,
                scale,
                limit: clamps.then_some(limit),
            });
        }
    }
    Ok(mappings)
}

fn read_path(json: Json<'_>, names: &Names<'_>, version: Version) -> Result<TypeFields> {
    let [rotation, x, y, ..] = read_mixes(json, version, |_, mix| mix)?;
    let path = PathConstraint {
        slot: names.slot(json.any_of(&["target", "slot"]))?,
        position_is_percent: json.get("positionMode").choice(&[("percent", true), ("fixed", false)])?,
        spacing_mode: json.get("spacingMode").choice(&SpacingMode::NAMES)?,
        rotate_mode: json.get("rotateMode").choice(&RotateMode::NAMES)?,
        offset_degrees: json.get("rotation").float()?,
    };
    let setup = ConstraintPose::new([rotation, x, y, json.get("position").float()?, json.get("spacing").float()?]);
    Ok(TypeFields { setup, settings: ConstraintSettings::Path(path) })
}

fn read_physics(json: Json<'_>, version: Version) -> Result<TypeFields> {
    let (inertia, damping) = if version >= Version::V4_3 { (0.5, 0.85) } else { (1.0, 1.0) };
    // The defaults, in the order of `PHYSICS_VALUE_NAMES`.
    let mut values = [inertia, 100.0, damping, 1.0, 0.0, 0.0, 1.0];
    let mut is_global = [false; 7];
    for (value_index, name) in PHYSICS_VALUE_NAMES.into_iter().enumerate() {
        values[value_index] = json.get(name).float_or(values[value_index])?;
        is_global[value_index] = json.get(&format!("{name}Global")).flag()?;
    }
    let physics = PhysicsConstraint {
        amounts: read_floats(json, ["x", "y", "rotate", "scaleX", "shearX"].map(|key| (key, 0.0)))?,
        limit: json.get("limit").float_or(5000.0)?,
        steps_per_second: json.get("fps").float_or(60.0)? as u8,
        is_global,
        scale_y_mode: read_scale_y_mode(json)?,
    };
    Ok(TypeFields { setup: ConstraintPose::new(values), settings: ConstraintSettings::Physics(physics) })
}

fn read_slider(json: Json<'_>, names: &Names<'_>) -> Result<TypeFields> {
    let bone_input = |bone| {
        let [from, to, scale] = read_floats(json, [("from", 0.0), ("to", 0.0), ("scale", 1.0)])?;
        let channel = json.get("property").choice(&Channel::PROPERTIES)?;
        let is_local = json.get("local").flag()?;
        names.bone(bone).map(|bone| BoneInput { bone, channel, is_local, from, to, scale })
    };
    let slider = Slider {
        animation: look_up(&names.animations, "animation", json.get("animation").text()?, json)?,
        is_additive: json.get("additive").flag()?,
        loops: json.get("loop").flag()?,
        bone_input: json.get("bone").present().map(bone_input).transpose()?,
    };
    let setup = ConstraintPose::new(read_floats(json, [("mix", 1.0), ("time", 0.0)])?);
    Ok(TypeFields { setup, settings: ConstraintSettings::Slider(slider) })
}
