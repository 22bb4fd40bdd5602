//! Reading JSON exports. Where versions differ only in spelling, every spelling is taken.

mod animations;
mod constraints;
mod skins;

use std::collections::HashMap;
use std::path::Path;

use serde_json::Value;

use super::atlas::Atlas;
use super::bone::{Channel, Inherit, Local};
use super::data::{BlendMode, BoneData, Builder, ConstraintKind, EventData, SkeletonData, SlotData, none_named};
use super::version::{Version, numbers_of, unsupported};
use crate::base::Result;
use crate::io::{Json, Limits};

/// The places of what has been read so far.
#[derive(Default)]
struct Names<'a> {
    bones: Table<'a>,
    slots: Table<'a>,
    skins: Table<'a>,
    events: Table<'a>,
    animations: Table<'a>,
    /// One for each `ConstraintKind`.
    constraints: [Table<'a>; 5],
}

type Table<'a> = HashMap<&'a str, usize>;

fn look_up(table: &Table<'_>, what: &str, name: &str, at: Json<'_>) -> Result<usize> {
    table.get(name).copied().ok_or_else(|| at.locate(none_named(what, name)))
}

impl Names<'_> {
    fn bone(&self, name: Json<'_>) -> Result<usize> {
        look_up(&self.bones, "bone", name.text()?, name)
    }

    fn slot(&self, name: Json<'_>) -> Result<usize> {
        look_up(&self.slots, "slot", name.text()?, name)
    }

    fn constraint(&self, kind: ConstraintKind, name: &str, at: Json<'_>) -> Result<usize> {
        look_up(&self.constraints[kind as usize], "constraint of this kind", name, at)
    }
}

pub(super) fn version_of(root: &Value, file: &Path) -> Result<Version> {
    let root = Json::new(root);
    if !root.get("bones").value().is_array() {
        return Err(root.error("this is not a Spine skeleton: it has no list of `bones`"));
    }
    let text = root.get("skeleton").get("spine").optional_text()?.unwrap_or_default();
    let Some(numbers) = numbers_of(text) else { return Ok(Version::V2_1) };
    let version = Version::nearest(numbers).ok_or_else(|| unsupported(text))?;
    if Version::exactly(numbers).is_none() {
        log::warn!("{}: this export of Spine {text} is played by the rules of {}", file.display(), version.name());
    }
    Ok(version)
}

pub(super) fn read(root: &Value, version: Version, atlas: Atlas, limits: Limits) -> Result<SkeletonData> {
    let (root, mut names) = (Json::new(root), Names::default());
    let mut builder = Builder::new(version, root.get("skeleton").get("spine").optional_text()?, atlas, limits);
    builder.data.reference_scale = root.get("skeleton").get("referenceScale").float_or(100.0)?;
    for (bone, index) in root.get("bones").items()?.zip(0..) {
        builder.data.bones.push(read_bone(bone, &names)?);
        names.bones.entry(bone.get("name").text()?).or_insert(index);
    }
    for (slot, index) in root.get("slots").items()?.zip(0..) {
        builder.data.slots.push(read_slot(slot, &names)?);
        builder.data.slots[index].key = slot.get("attachment").optional_text()?.map(|key| builder.key(index, key));
        names.slots.entry(slot.get("name").text()?).or_insert(index);
    }
    for ((name, event), index) in root.get("events").entries()?.zip(0..) {
        let audio = event.get("audio").optional_text()?.map(str::to_owned);
        let plain = EventData { name: name.to_owned(), audio, volume: 1.0, ..EventData::default() };
        builder.data.events.push(read_event(event, plain)?);
        names.events.insert(name, index);
    }
    names.animations = root.get("animations").entries()?.map(|entry| entry.0).zip(0..).collect();
    constraints::read_all(root, &mut names, &mut builder)?;
    skins::read_all(root.get("skins"), &mut names, &mut builder)?;
    for (name, animation) in root.get("animations").entries()? {
        animations::read(name, animation, &names, &mut builder)?;
    }
    Ok(builder.finish())
}

fn read_bone(json: Json<'_>, names: &Names<'_>) -> Result<BoneData> {
    use Channel::*;
    let mut setup = Local::REST;
    for (key, channel) in ["rotation", "x", "y", "scaleX", "scaleY", "shearX", "shearY"]
        .into_iter()
        .zip([Rotation, X, Y, ScaleX, ScaleY, ShearX, ShearY])
    {
        setup[channel] = json.get(key).float_or(setup[channel])?;
    }
    setup.flips = [json.get("flipX").flag()?, json.get("flipY").flag()?];
    setup.inherit = match (json.get("inheritRotation").flag_or(true)?, json.get("inheritScale").flag_or(true)?) {
        (true, true) => json.any_of(&["inherit", "transform"]).choice(&Inherit::NAMES)?,
        (true, false) => Inherit::NoScale,
        (false, true) => Inherit::NoRotationOrReflection,
        (false, false) => Inherit::OnlyTranslation,
    };
    Ok(BoneData {
        name: json.get("name").text()?.to_owned(),
        parent: json.get("parent").present().map(|parent| names.bone(parent)).transpose()?,
        length: json.get("length").float()?,
        needs_skin: json.get("skin").flag()?,
        setup,
    })
}

fn read_slot(json: Json<'_>, names: &Names<'_>) -> Result<SlotData> {
    let ([r, g, b, a], dark) =
        (read_color(json.get("color"))?, json.get("dark").present().map(read_color).transpose()?);
    let [dark_r, dark_g, dark_b, _] = dark.unwrap_or_default();
    Ok(SlotData {
        name: json.get("name").text()?.to_owned(),
        bone: names.bone(json.get("bone"))?,
        colors: [r, g, b, a, dark_r, dark_g, dark_b],
        has_dark: dark.is_some(),
        blend: if json.get("additive").flag()? {
            BlendMode::Additive
        } else {
            json.get("blend").choice(&BlendMode::NAMES)?
        },
        key: None,
        keys: HashMap::default(),
    })
}

fn read_event(json: Json<'_>, defaults: EventData) -> Result<EventData> {
    Ok(EventData {
        int: json.get("int").integer_or(defaults.int)?,
        float: json.get("float").float_or(defaults.float)?,
        string: json.get("string").optional_text()?.map_or(defaults.string, str::to_owned),
        volume: json.get("volume").float_or(defaults.volume)?,
        balance: json.get("balance").float_or(defaults.balance)?,
        ..defaults
    })
}

/// White if it is absent.
fn read_color(json: Json<'_>) -> Result<[f32; 4]> {
    let digits = json.optional_text()?.unwrap_or("ffffff").trim_start_matches('#');
    let rgba = match (digits.len(), u32::from_str_radix(digits, 16)) {
        (6, Ok(rgb)) => rgb << 8 | 255,
        (8, Ok(rgba)) => rgba,
        _ => return Err(json.error(format!("{digits:?} is not a colour of six or eight hexadecimal digits"))),
    };
    Ok(rgba.to_be_bytes().map(|byte| f32::from(byte) / 255.0))
}

/// Numbers under their keys, with their defaults.
fn read_floats<'a, const COUNT: usize>(json: Json<'a>, fields: [(&'a str, f32); COUNT]) -> Result<[f32; COUNT]> {
    let mut numbers = [0.0; COUNT];
    for (number, (key, default)) in numbers.iter_mut().zip(fields) {
        *number = json.get(key).float_or(default)?;
    }
    Ok(numbers)
}
