//! The animations of a JSON export.

use rustc_hash::FxHashMap;

use super::constraints::{read_ik_pose, read_mixes};
use super::{Names, look_up, read_color, read_event, read_floats};
use crate::base::Result;
use crate::io::Json;
use crate::spine::bone::{Channel, Inherit};
use crate::spine::data::{
    Builder, ConstraintKind, DeformKey, DrawOrderOffset, Interpolation, Keyframe, MixChannels, PATH_POSITION,
    PATH_SPACING, PHYSICS_VALUE_NAMES, SLIDER_MIX, SLIDER_TIME, SequenceKey, SequenceMode, StepKey, StepKeys, Timeline,
    TimelineBuilder,
};
use crate::spine::version::Version;

/// The sections of an animation that are read, or that only the editor needs. Any other section gives a warning.
pub(super) const SECTIONS: [&str; 16] = [
    "slots",
    "bones",
    "ik",
    "transform",
    "path",
    "paths",
    "physics",
    "slider",
    "attachments",
    "deform",
    "ffd",
    "drawOrder",
    "draworder",
    "drawOrderFolder",
    "events",
    "color",
];

struct Reader<'a> {
    names: &'a Names<'a>,
    timelines: TimelineBuilder<'a>,
    version: Version,
}

pub(super) fn read<'a>(name: &str, json: Json<'_>, names: &'a Names<'a>, builder: &'a mut Builder) -> Result<()> {
    let mut reader = Reader { names, version: builder.data.version, timelines: TimelineBuilder::new(builder, name) };
    for (slot, timelines) in json.get("slots").entries()? {
        let slot = look_up(&names.slots, "slot", slot, timelines)?;
        for (kind, keys) in timelines.entries()? {
            reader.slot_timeline(slot, kind, keys)?;
        }
    }
    for (bone, timelines) in json.get("bones").entries()? {
        let bone = look_up(&names.bones, "bone", bone, timelines)?;
        for (kind, keys) in timelines.entries()? {
            reader.bone_timeline(bone, kind, keys)?;
        }
    }
    for (name, keys) in json.get("ik").entries()? {
        reader.ik_timeline(name, keys)?;
    }
    for (name, keys) in json.get("transform").entries()? {
        reader.transform_timeline(name, keys)?;
    }
    let sections = [
        (ConstraintKind::Path, json.any_of(&["path", "paths"])),
        (ConstraintKind::Physics, json.get("physics")),
        (ConstraintKind::Slider, json.get("slider")),
    ];
    for (kind, section) in sections {
        for (name, timelines) in section.entries()? {
            let is_global = kind == ConstraintKind::Physics && name.is_empty();
            let constraint = if is_global { None } else { Some(names.constraint(kind, name, timelines)?) };
            for (value_name, keys) in timelines.entries()? {
                reader.constraint_timeline(kind, constraint, value_name, keys)?;
            }
        }
    }
    reader.attachments(json.any_of(&["attachments", "deform", "ffd"]))?;
    reader.draw_order(None, json.any_of(&["drawOrder", "draworder"]))?;
    for folder in json.get("drawOrderFolder").items()? {
        reader.draw_order(Some(folder.get("slots").list(|slot| names.slot(slot))?), folder.get("keys"))?;
    }
    reader.events(json.get("events"))?;
    reader.timelines.finish();
    Ok(())
}

impl Reader<'_> {
    fn slot_timeline(&mut self, slot: usize, kind: &str, json: Json<'_>) -> Result<()> {
        // Indices into `SlotData::colors`.
        let channels: &[u8] = match kind {
            "attachment" => {
                let builder = &mut *self.timelines.builder;
                let keys = read_step_keys(json, |key| {
                    Ok(key.get("name").optional_text()?.map(|name| builder.intern_placeholder(slot, name)))
                })?;
                let keys = self.timelines.step_keys(keys).map_err(|error| json.locate(error))?;
                self.timelines.add(Timeline::Attachment { slot, keys });
                return Ok(());
            }
            "color" | "rgba" => &[0, 1, 2, 3],
            "rgb" => &[0, 1, 2],
            "twoColor" | "rgba2" => &[0, 1, 2, 3, 4, 5, 6],
            "rgb2" => &[0, 1, 2, 4, 5, 6],
            "alpha" => &[3],
            _ => return Err(unknown_timeline(json)),
        };
        let keys = self.keyframes(json, |key| {
            let [r, g, b, a] = read_color(key.any_of(&["color", "light"]))?;
            let [dark_r, dark_g, dark_b, _] = read_color(key.get("dark"))?;
            let a = if kind == "alpha" { key.get("value").float()? } else { a };
            let colors = [r, g, b, a, dark_r, dark_g, dark_b];
            Ok(channels.iter().map(move |&channel| colors[usize::from(channel)]))
        })?;
        self.timelines.add_colors(slot, channels, &keys).map_err(|error| json.locate(error))
    }

    fn bone_timeline(&mut self, bone: usize, kind: &str, json: Json<'_>) -> Result<()> {
        use Channel::*;
        let channels: &[Channel] = match &*kind.to_lowercase() {
            "rotate" => &[Rotation],
            "translate" => &[X, Y],
            "translatex" => &[X],
            "translatey" => &[Y],
            "scale" => &[ScaleX, ScaleY],
            "scalex" => &[ScaleX],
            "scaley" => &[ScaleY],
            "shear" => &[ShearX, ShearY],
            "shearx" => &[ShearX],
            "sheary" => &[ShearY],
            "inherit" => {
                let keys = self.step_keys(json, |key| key.get("inherit").choice(&Inherit::NAMES))?;
                self.timelines.add(Timeline::Inherit { bone, keys });
                return Ok(());
            }
            flip @ ("flipx" | "flipy") => {
                let axis = usize::from(flip == "flipy");
                let keys = self.step_keys(json, |key| key.get(["x", "y"][axis]).flag())?;
                self.timelines.add(Timeline::Flip { bone, axis, keys });
                return Ok(());
            }
            _ => return Err(unknown_timeline(json)),
        };
        let default = if channels[0].is_scale() { 1.0 } else { 0.0 };
        let keys = self.keyframes(json, |key| match channels {
            [_] => key.any_of(&["value", "angle"]).float_or(default).map(|value| [value; 2]),
            _ => read_floats(key, [("x", default), ("y", default)]),
        })?;
        self.timelines.add_bone(bone, channels, &keys).map_err(|error| json.locate(error))
    }

    fn ik_timeline(&mut self, name: &str, json: Json<'_>) -> Result<()> {
        let constraint = self.names.constraint(ConstraintKind::Ik, name, json)?;
        let keys = self.step_keys(json, |key| Ok(read_ik_pose(key)?.ik))?;
        self.timelines.add(Timeline::IkFlags { constraint, keys });
        let keys = self.keyframes(json, |key| Ok(read_ik_pose(key)?.values))?;
        self.timelines.add_mixes(constraint, &MixChannels::IK, &keys)
    }

    fn transform_timeline(&mut self, name: &str, json: Json<'_>) -> Result<()> {
        let constraint = self.names.constraint(ConstraintKind::Transform, name, json)?;
        let y_default =
            |channel, mix| if channel == Channel::ScaleX && self.version >= Version::V4_3 { 1.0 } else { mix };
        let keys = self.keyframes(json, |key| read_mixes(key, self.version, y_default))?;
        self.timelines
            .add_mixes(constraint, &MixChannels::of_transform(true), &keys)
            .map_err(|error| json.locate(error))
    }

    /// A timeline of a path, physics or slider constraint. `constraint` is `None` for a global physics timeline.
    fn constraint_timeline(
        &mut self,
        kind: ConstraintKind,
        constraint: Option<usize>,
        name: &str,
        json: Json<'_>,
    ) -> Result<()> {
        let (value_index, default) = match (kind, name, constraint) {
            (ConstraintKind::Path, "mix", Some(constraint)) => {
                let keys = self.keyframes(json, |key| read_mixes(key, self.version, |_, mix| mix))?;
                return self
                    .timelines
                    .add_mixes(constraint, &MixChannels::of_path(true), &keys)
                    .map_err(|error| json.locate(error));
            }
            (ConstraintKind::Path, "position", _) => (PATH_POSITION, 0.0),
            (ConstraintKind::Path, "spacing", _) => (PATH_SPACING, 0.0),
            (ConstraintKind::Slider, "mix", _) => (SLIDER_MIX, 1.0),
            (ConstraintKind::Slider, "time", _) => (SLIDER_TIME, 1.0),
            (ConstraintKind::Physics, "reset", _) => {
                let times = json.list(|key| key.get("time").float())?;
                return self.timelines.add_physics_resets(constraint, times).map_err(|error| json.locate(error));
            }
            (ConstraintKind::Physics, ..) => (
                PHYSICS_VALUE_NAMES.iter().position(|&known| known == name).ok_or_else(|| unknown_timeline(json))?,
                if name == "mix" && self.version >= Version::V4_3 { 1.0 } else { 0.0 },
            ),
            _ => return Err(unknown_timeline(json)),
        };
        let keys = self.keyframes(json, |key| key.any_of(&["value", name]).float_or(default).map(Some))?;
        self.timelines.add_constraint_value(constraint, value_index, &keys).map_err(|error| json.locate(error))
    }

    /// The deform and sequence timelines, which are grouped by skin, slot and placeholder.
    fn attachments(&mut self, skins: Json<'_>) -> Result<()> {
        for (skin, slots) in skins.entries()? {
            let skin = look_up(&self.names.skins, "skin", skin, slots)?;
            for (slot, attachments) in slots.entries()? {
                let slot = look_up(&self.names.slots, "slot", slot, attachments)?;
                for (placeholder, json) in attachments.entries()? {
                    let attachment = self.timelines.builder.find_attachment(Some(skin), slot, placeholder);
                    let attachment = attachment.map_err(|error| json.locate(error))?;
                    // Before 4.1 the deform's keys stand here directly.
                    let deform = if json.value().is_array() { Some(json) } else { json.get("deform").present() };
                    if let Some(keys) = deform {
                        self.deform(attachment, keys)?;
                    }
                    if let Some(keys) = json.get("sequence").present() {
                        self.sequence(attachment, keys)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn deform(&mut self, attachment: usize, json: Json<'_>) -> Result<()> {
        let deform_keys = json.list(|key| {
            Ok(DeformKey { start: key.get("offset").count()?, offsets: key.get("vertices").list(Json::float)? })
        })?;
        let keyframes = self.keyframes(json, |_| Ok([0.0]))?;
        self.timelines.add_deform(attachment, &keyframes, deform_keys).map_err(|error| json.locate(error))
    }

    fn sequence(&mut self, attachment: usize, json: Json<'_>) -> Result<()> {
        // A key with no delay keeps that of the key before it.
        let mut delay = 0.0;
        let keys = self.step_keys(json, |key| {
            delay = key.get("delay").float_or(delay)?;
            Ok(SequenceKey {
                mode: key.get("mode").choice(&SequenceMode::NAMES)?,
                index: key.get("index").count()?,
                delay,
            })
        })?;
        self.timelines.add(Timeline::Sequence { attachment, keys });
        Ok(())
    }

    fn draw_order(&mut self, folder: Option<Vec<usize>>, json: Json<'_>) -> Result<()> {
        let index_in_folder: Option<FxHashMap<usize, usize>> =
            folder.as_ref().map(|slots| slots.iter().copied().zip(0..).collect());
        let read_offset = |json: Json<'_>| {
            let slot = self.names.slot(json.get("slot"))?;
            let setup_index = match &index_in_folder {
                Some(indices) => *indices.get(&slot).ok_or_else(|| json.error("this slot is not in the folder"))?,
                None => slot,
            };
            Ok(DrawOrderOffset { setup_index, offset: json.get("offset").integer_or(0)? })
        };
        let keys = read_step_keys(json, |key| key.get("offsets").list(read_offset))?;
        self.timelines.add_draw_order(folder, keys).map_err(|error| json.locate(error))
    }

    fn events(&mut self, json: Json<'_>) -> Result<()> {
        let keys = read_step_keys(json, |key| {
            let event = look_up(&self.names.events, "event", key.get("name").text()?, key)?;
            read_event(key, self.timelines.clone_event(event)?)
        })?;
        self.timelines.set_events(keys).map_err(|error| json.locate(error))
    }

    fn step_keys<'j, T>(&mut self, json: Json<'j>, read: impl FnMut(Json<'j>) -> Result<T>) -> Result<StepKeys<T>> {
        self.timelines.step_keys(read_step_keys(json, read)?).map_err(|error| json.locate(error))
    }

    /// The keyframes of an interpolated timeline. `read` gives the values of one.
    fn keyframes<'j, V: IntoIterator<Item = f32>>(
        &self,
        json: Json<'j>,
        read: impl Fn(Json<'j>) -> Result<V>,
    ) -> Result<Vec<Keyframe>> {
        json.list(|key| {
            Ok(Keyframe {
                time: key.get("time").float()?,
                values: read(key)?.into_iter().collect(),
                interpolation: self.interpolation(key)?,
            })
        })
    }

    /// A key's `curve`. 3.8 spreads a Bézier over four fields, and the other versions write an array.
    fn interpolation(&self, key: Json<'_>) -> Result<Interpolation> {
        let curve = key.get("curve");
        if curve.value().is_number() {
            return read_floats(key, [("curve", 0.0), ("c2", 0.0), ("c3", 1.0), ("c4", 1.0)])
                .map(Interpolation::RelativeBezier);
        }
        if !curve.value().is_array() {
            let is_stepped = curve.choice(&[("linear", false), ("stepped", true)])?;
            return Ok(if is_stepped { Interpolation::Stepped } else { Interpolation::Linear });
        }
        match curve.list(Json::float)?.as_chunks() {
            (handles, []) if self.version >= Version::V4_0 => Ok(Interpolation::AbsoluteBezier(handles.to_vec())),
            (&[handles], []) => Ok(Interpolation::RelativeBezier(handles)),
            _ => Err(curve.error("a curve has four numbers")),
        }
    }
}

fn read_step_keys<'j, T>(json: Json<'j>, mut read: impl FnMut(Json<'j>) -> Result<T>) -> Result<Vec<StepKey<T>>> {
    json.list(|key| Ok(StepKey { time: key.get("time").float()?, value: read(key)? }))
}

fn unknown_timeline(json: Json<'_>) -> crate::base::Error {
    json.error("this is no kind of timeline")
}
