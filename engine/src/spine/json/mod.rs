//! The reader of JSON exports. Where versions differ only in the name of a field, every name is accepted.

mod animations;
mod constraints;
mod skins;

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use serde_json::Value;

use super::atlas::Atlas;
use super::bone::{Channel, Inherit, LocalTransform};
use super::data::{BlendMode, BoneData, Builder, ConstraintKind, EventData, SkeletonContent, SlotData, not_found};
use super::version::{Version, VersionNumber, unsupported};
use crate::base::Result;
use crate::io::{Json, Limits};

/// The index of each named item that has been read so far. JSON exports refer to items by name.
#[derive(Default)]
struct Names<'a> {
    bones: NameTable<'a>,
    slots: NameTable<'a>,
    skins: NameTable<'a>,
    events: NameTable<'a>,
    animations: NameTable<'a>,
    /// Indexed by `ConstraintKind`.
    constraints: [NameTable<'a>; 5],
}

type NameTable<'a> = HashMap<&'a str, usize>;

/// The index for `name`. An error calls the item a `what`, and is located at the value `at`.
fn look_up(table: &NameTable<'_>, what: &str, name: &str, at: Json<'_>) -> Result<usize> {
    table.get(name).copied().ok_or_else(|| at.locate(not_found(what, name)))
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

/// A file with no version number is of 2.1. An unknown 2.x or 3.x is played as the nearest version, with a warning.
pub(super) fn version_of(root: &Value, file: &Path) -> Result<Version> {
    let root = Json::new(root);
    if !root.get("bones").value().is_array() {
        return Err(root.error("this is not a Spine skeleton: it has no list of `bones`"));
    }
    let text = root.get("skeleton").get("spine").optional_text()?.unwrap_or_default();
    let Some(number) = VersionNumber::parse(text) else { return Ok(Version::V2_1) };
    let version = Version::nearest(number).ok_or_else(|| unsupported(text))?;
    if Version::exactly(number).is_none() {
        log::warn!(
            "{}: this export of Spine {text} is played by the rules of {}",
            file.display(),
            version.rules_name()
        );
    }
    Ok(version)
}

pub(super) fn read(
    root: &Value,
    file: &Path,
    version: Version,
    atlas: Atlas,
    limits: Limits,
) -> Result<SkeletonContent> {
    let root = Json::new(root);
    let mut names = Names::default();
    let mut builder = Builder::new(file, version, root.get("skeleton").get("spine").optional_text()?, atlas, limits);
    builder.data.reference_scale = root.get("skeleton").get("referenceScale").float_or(100.0)?;
    for (bone, index) in root.get("bones").items()?.zip(0..) {
        builder.data.bones.push(read_bone(bone, &names)?);
        names.bones.entry(bone.get("name").text()?).or_insert(index);
    }
    for (slot, index) in root.get("slots").items()?.zip(0..) {
        builder.data.slots.push(read_slot(slot, &names)?);
        if let Some(placeholder) = slot.get("attachment").optional_text()? {
            builder.data.slots[index].setup_placeholder = Some(builder.intern_placeholder(index, placeholder));
        }
        names.slots.entry(slot.get("name").text()?).or_insert(index);
    }
    for ((name, event), index) in root.get("events").entries()?.zip(0..) {
        let audio = event.get("audio").optional_text()?.map(str::to_owned);
        let defaults = EventData { name: name.to_owned(), audio, volume: 1.0, ..EventData::default() };
        builder.data.events.push(read_event(event, defaults)?);
        names.events.insert(name, index);
    }
    names.animations = root.get("animations").entries()?.map(|(name, _)| name).zip(0..).collect();
    constraints::read_all(root, &mut names, &mut builder)?;
    skins::read_all(root.get("skins"), &mut names, &mut builder)?;
    let mut unknown_sections = BTreeSet::new();
    for (name, animation) in root.get("animations").entries()? {
        animations::read(name, animation, &names, &mut builder)?;
        let sections = animation.entries()?.map(|(section, _)| section);
        unknown_sections.extend(sections.filter(|section| !animations::SECTIONS.contains(section)));
    }
    if !unknown_sections.is_empty() {
        log::warn!("{}: these parts of its animations are not read: {unknown_sections:?}", file.display());
    }
    builder.finish()
}

fn read_bone(json: Json<'_>, names: &Names<'_>) -> Result<BoneData> {
    use Channel::*;
    let mut setup = LocalTransform::IDENTITY;
    let fields = [
        ("rotation", Rotation),
        ("x", X),
        ("y", Y),
        ("scaleX", ScaleX),
        ("scaleY", ScaleY),
        ("shearX", ShearX),
        ("shearY", ShearY),
    ];
    for (key, channel) in fields {
        setup[channel] = json.get(key).float_or(setup[channel])?;
    }
    setup.flips = [json.get("flipX").flag()?, json.get("flipY").flag()?];
    setup.inherit = match (json.get("inheritRotation").flag_or(true)?, json.get("inheritScale").flag_or(true)?) {
        (true, true) => json.any_of(&["inherit", "transform"]).choice(&Inherit::NAMES)?,
        (rotation, scale) => Inherit::from_flags(rotation, scale),
    };
    Ok(BoneData {
        name: json.get("name").text()?.to_owned(),
        parent: json.get("parent").present().map(|parent| names.bone(parent)).transpose()?,
        length: json.get("length").float()?,
        skin_required: json.get("skin").flag()?,
        setup,
    })
}

fn read_slot(json: Json<'_>, names: &Names<'_>) -> Result<SlotData> {
    let [r, g, b, a] = read_color(json.get("color"))?;
    let dark = json.get("dark").present().map(read_color).transpose()?;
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
        setup_placeholder: None,
        placeholders: HashMap::default(),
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

/// A colour written as `RRGGBB` or `RRGGBBAA`. White if it is absent.
fn read_color(json: Json<'_>) -> Result<[f32; 4]> {
    let digits = json.optional_text()?.unwrap_or("ffffff").trim_start_matches('#');
    let rgba = match (digits.len(), u32::from_str_radix(digits, 16)) {
        (6, Ok(rgb)) => rgb << 8 | 255,
        (8, Ok(rgba)) => rgba,
        _ => return Err(json.error(format!("{digits:?} is not a colour of six or eight hexadecimal digits"))),
    };
    Ok(rgba.to_be_bytes().map(|byte| f32::from(byte) / 255.0))
}

/// Reads several numbers. Each of `fields` is a key and its default.
fn read_floats<'a, const COUNT: usize>(json: Json<'a>, fields: [(&'a str, f32); COUNT]) -> Result<[f32; COUNT]> {
    let mut numbers = [0.0; COUNT];
    for (number, (key, default)) in numbers.iter_mut().zip(fields) {
        *number = json.get(key).float_or(default)?;
    }
    Ok(numbers)
}
