//! The animations of a JSON export.

use super::constraints::{read_ik_dials, read_mixes};
use super::{Names, look_up, read_color, read_event, read_floats};
use crate::base::Result;
use crate::io::Json;
use crate::spine::bone::{Channel, Inherit};
use crate::spine::data::{
    Builder, ConstraintKind, Displacements, Key, Keyed, Mixes, PATH_POSITION, PATH_SPACING, PHYSICS_DIALS, Playback,
    SequenceKey, Span, Steps, TimelineBuilder,
};
use crate::spine::version::Version;

struct Reader<'a> {
    names: &'a Names<'a>,
    timelines: TimelineBuilder<'a>,
    version: Version,
}

pub(super) fn read<'a>(name: &str, json: Json<'_>, names: &'a Names<'a>, builder: &'a mut Builder) -> Result<()> {
    let mut reader = Reader { names, version: builder.data.version, timelines: TimelineBuilder::new(builder, name) };
    for (slot, timelines) in json.get("slots").entries()? {
        let slot = look_up(&names.slots, "slot", slot, timelines)?;
        timelines.entries()?.try_for_each(|(kind, keys)| reader.slot(slot, kind, keys))?;
    }
    for (bone, timelines) in json.get("bones").entries()? {
        let bone = look_up(&names.bones, "bone", bone, timelines)?;
        timelines.entries()?.try_for_each(|(kind, keys)| reader.bone(bone, kind, keys))?;
    }
    json.get("ik").entries()?.try_for_each(|(name, keys)| reader.ik(name, keys))?;
    json.get("transform").entries()?.try_for_each(|(name, keys)| reader.transform(name, keys))?;
    let sections = [
        (ConstraintKind::Path, json.any_of(&["path", "paths"])),
        (ConstraintKind::Physics, json.get("physics")),
        (ConstraintKind::Slider, json.get("slider")),
    ];
    for (kind, section) in sections {
        for (name, timelines) in section.entries()? {
            let is_global = kind == ConstraintKind::Physics && name.is_empty();
            let constraint = (!is_global).then(|| names.constraint(kind, name, timelines)).transpose()?;
            timelines.entries()?.try_for_each(|(dial, keys)| reader.dial((kind, constraint), dial, keys))?;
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
    fn slot(&mut self, slot: usize, kind: &str, json: Json<'_>) -> Result<()> {
        let places: &[u8] = match kind {
            "attachment" => {
                let builder = &mut *self.timelines.builder;
                let keys = timed(json, |key| Ok(key.get("name").optional_text()?.map(|name| builder.key(slot, name))))?;
                return self
                    .timelines
                    .steps(keys)
                    .map(|keys| self.timelines.add(Keyed::Attachment { slot, keys }))
                    .map_err(|error| json.locate(error));
            }
            "color" | "rgba" => &[0, 1, 2, 3],
            "rgb" => &[0, 1, 2],
            "twoColor" | "rgba2" => &[0, 1, 2, 3, 4, 5, 6],
            "rgb2" => &[0, 1, 2, 4, 5, 6],
            "alpha" => &[3],
            _ => return Err(unknown(json)),
        };
        let keys = self.keys(json, |key| {
            let ([r, g, b, a], dark) = (read_color(key.any_of(&["color", "light"]))?, read_color(key.get("dark"))?);
            let colors =
                [r, g, b, if kind == "alpha" { key.get("value").float()? } else { a }, dark[0], dark[1], dark[2]];
            Ok(places.iter().map(move |&place| colors[usize::from(place)]))
        })?;
        self.timelines.add_colors(slot, places, &keys).map_err(|error| json.locate(error))
    }

    fn bone(&mut self, bone: usize, kind: &str, json: Json<'_>) -> Result<()> {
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
                let keys = self.steps(json, |key| key.get("inherit").choice(&Inherit::NAMES));
                return keys.map(|keys| self.timelines.add(Keyed::Inherit { bone, keys }));
            }
            flip @ ("flipx" | "flipy") => {
                let axis = usize::from(flip == "flipy");
                let keys = self.steps(json, |key| key.get(["x", "y"][axis]).flag());
                return keys.map(|keys| self.timelines.add(Keyed::Flip { bone, axis, keys }));
            }
            _ => return Err(unknown(json)),
        };
        let default = if channels[0].is_scale() { 1.0 } else { 0.0 };
        let keys = self.keys(json, |key| match channels {
            [_] => key.any_of(&["value", "angle"]).float_or(default).map(|value| [value; 2]),
            _ => read_floats(key, [("x", default), ("y", default)]),
        })?;
        self.timelines.add_bone(bone, channels, &keys).map_err(|error| json.locate(error))
    }

    fn ik(&mut self, name: &str, json: Json<'_>) -> Result<()> {
        let constraint = self.names.constraint(ConstraintKind::Ik, name, json)?;
        let keys = self.steps(json, |key| Ok(read_ik_dials(key)?.ik))?;
        self.timelines.add(Keyed::IkFlags { constraint, keys });
        let keys = self.keys(json, |key| Ok(read_ik_dials(key)?.values))?;
        self.timelines.add_mixes(constraint, &Mixes(&[0, 1]), &keys)
    }

    fn transform(&mut self, name: &str, json: Json<'_>) -> Result<()> {
        let constraint = self.names.constraint(ConstraintKind::Transform, name, json)?;
        let y_default =
            |channel, mix| if channel == Channel::ScaleX && self.version >= Version::V4_3 { 1.0 } else { mix };
        let keys = self.keys(json, |key| read_mixes(key, self.version, y_default))?;
        self.timelines.add_mixes(constraint, &Mixes::of_transform(true), &keys).map_err(|error| json.locate(error))
    }

    fn dial(&mut self, (kind, constraint): (ConstraintKind, Option<usize>), name: &str, json: Json<'_>) -> Result<()> {
        let (dial, default) = match (kind, name, constraint) {
            (ConstraintKind::Path, "mix", Some(constraint)) => {
                let keys = self.keys(json, |key| read_mixes(key, self.version, |_, mix| mix))?;
                return self
                    .timelines
                    .add_mixes(constraint, &Mixes::of_path(true), &keys)
                    .map_err(|error| json.locate(error));
            }
            (ConstraintKind::Path, "position", _) => (PATH_POSITION, 0.0),
            (ConstraintKind::Path, "spacing", _) => (PATH_SPACING, 0.0),
            (ConstraintKind::Slider, "mix", _) => (0, 1.0),
            (ConstraintKind::Slider, "time", _) => (1, 1.0),
            (ConstraintKind::Physics, "reset", _) => {
                let times = json.list(|key| key.get("time").float())?;
                return self.timelines.add_resets(constraint, times).map_err(|error| json.locate(error));
            }
            (ConstraintKind::Physics, ..) => (
                PHYSICS_DIALS.iter().position(|&dial| dial == name).ok_or_else(|| unknown(json))?,
                if name == "mix" && self.version >= Version::V4_3 { 1.0 } else { 0.0 },
            ),
            _ => return Err(unknown(json)),
        };
        let keys = self.keys(json, |key| key.any_of(&["value", name]).float_or(default).map(Some))?;
        self.timelines.add_dial(constraint, dial, &keys).map_err(|error| json.locate(error))
    }

    fn attachments(&mut self, skins: Json<'_>) -> Result<()> {
        for (skin, slots) in skins.entries()? {
            let skin = look_up(&self.names.skins, "skin", skin, slots)?;
            for (slot, attachments) in slots.entries()? {
                let slot = look_up(&self.names.slots, "slot", slot, attachments)?;
                for (key, json) in attachments.entries()? {
                    let attachment =
                        self.timelines.builder.attachment(Some(skin), slot, key).map_err(|error| json.locate(error))?;
                    let deform = if json.value().is_array() { Some(json) } else { json.get("deform").present() };
                    deform.into_iter().try_for_each(|keys| self.deform(attachment, keys))?;
                    json.get("sequence").present().into_iter().try_for_each(|keys| self.sequence(attachment, keys))?;
                }
            }
        }
        Ok(())
    }

    fn deform(&mut self, attachment: usize, json: Json<'_>) -> Result<()> {
        let shifts = json.list(|key| {
            Ok(Displacements { offset: key.get("offset").count()?, values: key.get("vertices").list(Json::float)? })
        })?;
        let spans = self.keys(json, |_| Ok([0.0]))?;
        self.timelines.add_deform(attachment, &spans, shifts).map_err(|error| json.locate(error))
    }

    fn sequence(&mut self, attachment: usize, json: Json<'_>) -> Result<()> {
        let mut delay = 0.0;
        let keys = self.steps(json, |key| {
            delay = key.get("delay").float_or(delay)?;
            Ok(SequenceKey {
                playback: key.get("mode").choice(&Playback::NAMES)?,
                index: key.get("index").count()?,
                delay,
            })
        });
        keys.map(|keys| self.timelines.add(Keyed::Sequence { attachment, keys }))
    }

    fn draw_order(&mut self, folder: Option<Vec<usize>>, json: Json<'_>) -> Result<()> {
        let read_move = |json: Json<'_>| {
            let slot = self.names.slot(json.get("slot"))?;
            let place = folder.as_ref().map_or(Some(slot), |folder| folder.iter().position(|&own| own == slot));
            Ok((place.ok_or_else(|| json.error("this slot is not in the folder"))?, json.get("offset").integer_or(0)?))
        };
        let keys = timed(json, |key| key.get("offsets").list(read_move))?;
        self.timelines.add_draw_order(folder, keys).map_err(|error| json.locate(error))
    }

    fn events(&mut self, json: Json<'_>) -> Result<()> {
        let keys = timed(json, |key| {
            read_event(key, self.timelines.event(look_up(&self.names.events, "event", key.get("name").text()?, key)?)?)
        })?;
        self.timelines.set_events(keys).map_err(|error| json.locate(error))
    }

    fn steps<'j, T>(&mut self, json: Json<'j>, read: impl FnMut(Json<'j>) -> Result<T>) -> Result<Steps<T>> {
        self.timelines.steps(timed(json, read)?).map_err(|error| json.locate(error))
    }

    fn keys<'j, V: IntoIterator<Item = f32>>(
        &self,
        json: Json<'j>,
        read: impl Fn(Json<'j>) -> Result<V>,
    ) -> Result<Vec<Key>> {
        json.list(|key| {
            Ok(Key { time: key.get("time").float()?, values: read(key)?.into_iter().collect(), span: self.span(key)? })
        })
    }

    fn span(&self, key: Json<'_>) -> Result<Span> {
        let curve = key.get("curve");
        if curve.value().is_number() {
            return read_floats(key, [("curve", 0.0), ("c2", 0.0), ("c3", 1.0), ("c4", 1.0)]).map(Span::Relative);
        }
        if !curve.value().is_array() {
            return Ok(if curve.choice(&[("linear", false), ("stepped", true)])? {
                Span::Stepped
            } else {
                Span::Linear
            });
        }
        match curve.list(Json::float)?.as_chunks() {
            (handles, []) if self.version >= Version::V4_0 => Ok(Span::Absolute(handles.to_vec())),
            (&[handles], []) => Ok(Span::Relative(handles)),
            _ => Err(curve.error("a curve has four numbers")),
        }
    }
}

fn timed<'j, T>(json: Json<'j>, mut read: impl FnMut(Json<'j>) -> Result<T>) -> Result<Vec<(f32, T)>> {
    json.list(|key| Ok((key.get("time").float()?, read(key)?)))
}

fn unknown(json: Json<'_>) -> crate::base::Error {
    json.error("this is no kind of timeline")
}
