//! The animations of a `.skel` file.

use smallvec::{SmallVec, smallvec};

use super::constraints::{packed_ik_flags, read_ik_flags, read_ik_values, read_packed_ik_values};
use super::input::Input;
use super::layout::Layout;
use crate::base::Result;
use crate::spine::bone::{Channel, Inherit};
use crate::spine::data::{
    Builder, ConstraintKind, DeformKey, DrawOrderOffset, Interpolation, Keyframe, MixChannels, PATH_POSITION,
    PATH_SPACING, SLIDER_MIX, SLIDER_TIME, SequenceKey, SequenceMode, StepKey, Timeline, TimelineBuilder,
};
use crate::spine::version::Version;

const CURVE_LINEAR: u8 = 0;
const CURVE_STEPPED: u8 = 1;
const CURVE_BEZIER: u8 = 2;

type Values = SmallVec<[f32; 7]>;

struct Reader<'a> {
    layout: Layout,
    timelines: TimelineBuilder<'a>,
}

/// Reads one animation. Its sections have no tags, so they must be read in exactly this order.
pub(super) fn read(input: &mut Input<'_>, layout: Layout, builder: &mut Builder) -> Result<()> {
    let bone_count = builder.data.bones.len();
    let slot_count = builder.data.slots.len();
    let skin_count = builder.data.skins.len();
    let mut reader = Reader { layout, timelines: TimelineBuilder::new(builder, &input.text()?) };
    if reader.is_version_4() {
        let _timeline_count = input.count()?;
    }
    input.read_each(|input| {
        let slot = input.index("slot", slot_count)?;
        input.read_each(|input| reader.slot_timeline(input, slot))
    })?;
    input.read_each(|input| {
        let bone = input.index("bone", bone_count)?;
        input.read_each(|input| reader.bone_timeline(input, bone))
    })?;
    input.read_each(|input| reader.ik_timeline(input))?;
    input.read_each(|input| {
        let constraint = reader.constraint(input, ConstraintKind::Transform)?;
        reader.mixes_timeline(input, constraint, MixChannels::of_transform(reader.is_version_4()))
    })?;
    input.read_each(|input| {
        let constraint = reader.constraint(input, ConstraintKind::Path)?;
        input.read_each(|input| reader.path_timeline(input, constraint))
    })?;
    if layout.packs_flags() {
        input.read_each(|input| {
            let data = &reader.timelines.builder.data;
            // Indices count from 1, and 0 marks a global timeline.
            let constraint = match input.count()?.checked_sub(1) {
                Some(index) => Some(layout.constraint(input, data, ConstraintKind::Physics, index)?),
                None => None,
            };
            input.read_each(|input| reader.physics_timeline(input, constraint))
        })?;
    }
    if layout.since(Version::V4_3) {
        input.read_each(|input| {
            let constraint = reader.constraint(input, ConstraintKind::Slider)?;
            input.read_each(|input| reader.slider_timeline(input, constraint))
        })?;
    }
    input.read_each(|input| {
        let skin = input.index("skin", skin_count)?;
        input.read_each(|input| {
            let slot = input.index("slot", slot_count)?;
            input.read_each(|input| reader.attachment_timeline(input, skin, slot))
        })
    })?;
    reader.draw_order(input, None)?;
    if layout.since(Version::V4_3) {
        input.read_each(|input| {
            let folder = input.list(|input| input.index("slot", slot_count))?;
            reader.draw_order(input, Some(folder))
        })?;
    }
    reader.events(input)?;
    if layout.since(Version::V4_3) {
        // The animation's colour in the editor.
        layout.skip_nonessential(input, 4)?;
    }
    reader.timelines.finish();
    Ok(())
}

impl Reader<'_> {
    fn is_version_4(&self) -> bool {
        self.layout.since(Version::V4_0)
    }

    fn constraint(&self, input: &mut Input<'_>, kind: ConstraintKind) -> Result<usize> {
        self.layout.read_constraint(input, &self.timelines.builder.data, kind)
    }

    fn slot_timeline(&mut self, input: &mut Input<'_>, slot: usize) -> Result<()> {
        // The type is attachment, RGBA, RGB, RGBA and dark, RGB and dark, or alpha. `channels` index
        // `SlotData::colors`.
        let channels: &[u8] = match (input.byte()?, self.is_version_4()) {
            (0, _) => {
                let builder = &mut *self.timelines.builder;
                let keys = read_step_keys(input, |input| {
                    Ok(input.string_ref()?.map(|name| builder.intern_placeholder(slot, &name)))
                })?;
                let keys = self.timelines.step_keys(keys)?;
                self.timelines.add(Timeline::Attachment { slot, keys });
                return Ok(());
            }
            (1, _) => &[0, 1, 2, 3],
            (2, false) | (3, true) => &[0, 1, 2, 3, 4, 5, 6],
            (2, true) => &[0, 1, 2],
            (4, true) => &[0, 1, 2, 4, 5, 6],
            (5, true) => &[3],
            (other, _) => return Err(unknown_timeline(input, other)),
        };
        let read_channel = |input: &mut Input<'_>, channel: u8| {
            const DARK_RED: u8 = 4;
            if channel == DARK_RED && !self.is_version_4() {
                let _padding = input.byte()?;
            }
            input.unorm8()
        };
        let read_colors =
            |input: &mut Input<'_>| channels.iter().map(|&channel| read_channel(input, channel)).collect();
        let keys = self.keyframes(input, channels.len(), read_colors, |_| Ok(()))?;
        self.timelines.add_colors(slot, channels, &keys)
    }

    fn bone_timeline(&mut self, input: &mut Input<'_>, bone: usize) -> Result<()> {
        use Channel::*;
        /// The channels of each type of timeline from 4.0 on.
        const KINDS: [&[Channel]; 10] = [
            &[Rotation],
            &[X, Y],
            &[X],
            &[Y],
            &[ScaleX, ScaleY],
            &[ScaleX],
            &[ScaleY],
            &[ShearX, ShearY],
            &[ShearX],
            &[ShearY],
        ];
        /// Before 4.0 there are only rotate, translate, scale and shear. These are their indices in `KINDS`.
        const KINDS_BEFORE_4: [usize; 4] = [0, 1, 4, 7];
        let channels = match (input.byte()?, self.is_version_4()) {
            (10, true) => {
                let keys = read_step_keys(input, |input| input.choice("inherit mode", &Inherit::NAMES))?;
                let keys = self.timelines.step_keys(keys)?;
                self.timelines.add(Timeline::Inherit { bone, keys });
                return Ok(());
            }
            (kind @ ..10, true) => KINDS[usize::from(kind)],
            (kind @ ..4, false) => KINDS[KINDS_BEFORE_4[usize::from(kind)]],
            (other, _) => return Err(unknown_timeline(input, other)),
        };
        let keys = self.float_keyframes(input, channels.len())?;
        self.timelines.add_bone(bone, channels, &keys)
    }

    fn ik_timeline(&mut self, input: &mut Input<'_>) -> Result<()> {
        let constraint = self.constraint(input, ConstraintKind::Ik)?;
        let mut ik_flags = Vec::new();
        let keys = if self.layout.packs_flags() {
            let count = input.count()?;
            let _bezier_count = input.count()?;
            let mut keys = Vec::<Keyframe>::new();
            for _ in 0..count {
                let flags = input.flags()?;
                let time = input.float()?;
                let values = Values::from_slice(&read_packed_ik_values(input, flags, 0)?);
                if let Some(previous) = keys.last_mut() {
                    let curve_type = match (flags.has(6), flags.has(7)) {
                        (true, _) => CURVE_STEPPED,
                        (false, true) => CURVE_BEZIER,
                        (false, false) => CURVE_LINEAR,
                    };
                    previous.interpolation = self.read_interpolation(input, curve_type, 2)?;
                }
                keys.push(Keyframe { time, values, interpolation: Interpolation::Linear });
                ik_flags.push(packed_ik_flags(flags, 3));
            }
            keys
        } else {
            self.keyframes(
                input,
                2,
                |input| read_ik_values(input, self.layout).map(|values| Values::from_slice(&values)),
                |input| read_ik_flags(input, self.layout).map(|flags| ik_flags.push(flags)),
            )?
        };
        let ik_flags = self.timelines.step_keys_at(&keys, ik_flags)?;
        self.timelines.add(Timeline::IkFlags { constraint, keys: ik_flags });
        self.timelines.add_mixes(constraint, &MixChannels::IK, &keys)
    }

    fn mixes_timeline(&mut self, input: &mut Input<'_>, constraint: usize, mixes: MixChannels) -> Result<()> {
        let keys = self.float_keyframes(input, mixes.channel_count())?;
        self.timelines.add_mixes(constraint, &mixes, &keys)
    }

    fn path_timeline(&mut self, input: &mut Input<'_>, constraint: usize) -> Result<()> {
        match input.byte()? {
            0 => self.value_timeline(input, Some(constraint), PATH_POSITION),
            1 => self.value_timeline(input, Some(constraint), PATH_SPACING),
            2 => self.mixes_timeline(input, constraint, MixChannels::of_path(self.is_version_4())),
            other => Err(unknown_timeline(input, other)),
        }
    }

    fn physics_timeline(&mut self, input: &mut Input<'_>, constraint: Option<usize>) -> Result<()> {
        // The types follow `PHYSICS_VALUE_NAMES`, except that 3 is unused. 8 is a reset.
        match input.byte()? {
            kind @ 0..=2 => self.value_timeline(input, constraint, kind.into()),
            kind @ 4..=7 => self.value_timeline(input, constraint, usize::from(kind) - 1),
            8 => self.timelines.add_physics_resets(constraint, input.list(Input::float)?),
            other => Err(unknown_timeline(input, other)),
        }
    }

    fn slider_timeline(&mut self, input: &mut Input<'_>, constraint: usize) -> Result<()> {
        match input.byte()? {
            0 => self.value_timeline(input, Some(constraint), SLIDER_TIME),
            1 => self.value_timeline(input, Some(constraint), SLIDER_MIX),
            other => Err(unknown_timeline(input, other)),
        }
    }

    fn value_timeline(&mut self, input: &mut Input<'_>, constraint: Option<usize>, value_index: usize) -> Result<()> {
        let keys = self.float_keyframes(input, 1)?;
        self.timelines.add_constraint_value(constraint, value_index, &keys)
    }

    fn attachment_timeline(&mut self, input: &mut Input<'_>, skin: usize, slot: usize) -> Result<()> {
        let placeholder = input.string_ref()?.unwrap_or_default();
        let attachment = self.timelines.builder.find_attachment(Some(skin), slot, &placeholder)?;
        // Before 4.1 there are only deform timelines, and no type byte.
        let kind = if self.layout.since(Version::V4_1) { input.byte()? } else { 0 };
        match kind {
            0 => self.deform_timeline(input, attachment),
            1 => self.sequence_timeline(input, attachment),
            other => Err(unknown_timeline(input, other)),
        }
    }

    fn deform_timeline(&mut self, input: &mut Input<'_>, attachment: usize) -> Result<()> {
        let mut deform_keys = Vec::new();
        let read_deform_key = |input: &mut Input<'_>| {
            let length = input.count()?;
            let start = if length > 0 { input.count()? } else { 0 };
            deform_keys.push(DeformKey { start, offsets: input.repeat(length, Input::float)? });
            Ok(())
        };
        let keyframes = self.keyframes(input, 1, |_| Ok(smallvec![0.0]), read_deform_key)?;
        self.timelines.add_deform(attachment, &keyframes, deform_keys)
    }

    fn sequence_timeline(&mut self, input: &mut Input<'_>, attachment: usize) -> Result<()> {
        let keys = read_step_keys(input, |input| {
            // The low four bits are the mode, and the others are the frame.
            let packed = input.big_endian(4)? as usize;
            let mode = input.pick("sequence mode", &SequenceMode::NAMES, packed & 0xF)?;
            Ok(SequenceKey { mode, index: packed >> 4, delay: input.float()? })
        })?;
        let keys = self.timelines.step_keys(keys)?;
        self.timelines.add(Timeline::Sequence { attachment, keys });
        Ok(())
    }

    fn draw_order(&mut self, input: &mut Input<'_>, folder: Option<Vec<usize>>) -> Result<()> {
        let slot_count = folder.as_ref().map_or(self.timelines.builder.data.slots.len(), Vec::len);
        let read_offset = |input: &mut Input<'_>| {
            Ok(DrawOrderOffset { setup_index: input.index("slot", slot_count)?, offset: input.varint()? })
        };
        let keys = read_step_keys(input, |input| input.list(read_offset))?;
        self.timelines.add_draw_order(folder, keys)
    }

    fn events(&mut self, input: &mut Input<'_>) -> Result<()> {
        let keys = read_step_keys(input, |input| {
            let index = input.index("event", self.timelines.builder.data.events.len())?;
            let mut event = self.timelines.clone_event(index)?;
            event.int = input.zigzag()?;
            event.float = input.float()?;
            if (self.layout.packs_flags() || input.flag()?)
                && let Some(text) = input.optional_text()?
            {
                event.string = text.into_owned();
            }
            if event.audio.is_some() {
                [event.volume, event.balance] = input.floats()?;
            }
            Ok(event)
        })?;
        self.timelines.set_events(keys)
    }

    fn float_keyframes(&self, input: &mut Input<'_>, channels: usize) -> Result<Vec<Keyframe>> {
        self.keyframes(input, channels, |input| read_values(input, channels), |_| Ok(()))
    }

    /// The keyframes of an interpolated timeline. Each is a time, what `read_values` reads, and what `read_extra`
    /// reads. Before 4.0 the curve to the next key follows those. From 4.0 on, the curve from the previous key comes
    /// between the values and the extra part.
    fn keyframes(
        &self,
        input: &mut Input<'_>,
        channels: usize,
        read_values: impl Fn(&mut Input<'_>) -> Result<Values>,
        mut read_extra: impl FnMut(&mut Input<'_>) -> Result<()>,
    ) -> Result<Vec<Keyframe>> {
        let read_curve = |input: &mut Input<'_>| {
            let curve_type = input.byte()?;
            self.read_interpolation(input, curve_type, channels)
        };
        let count = input.count()?;
        if self.is_version_4() {
            let _bezier_count = input.count()?;
        }
        let mut keys = Vec::<Keyframe>::new();
        for index in 0..count {
            let time = input.float()?;
            let values = read_values(input)?;
            if self.is_version_4()
                && let Some(previous) = keys.last_mut()
            {
                previous.interpolation = read_curve(input)?;
            }
            read_extra(input)?;
            let curve_follows = !self.is_version_4() && index + 1 < count;
            let interpolation = if curve_follows { read_curve(input)? } else { Interpolation::Linear };
            keys.push(Keyframe { time, values, interpolation });
        }
        Ok(keys)
    }

    fn read_interpolation(&self, input: &mut Input<'_>, curve_type: u8, channels: usize) -> Result<Interpolation> {
        match curve_type {
            CURVE_LINEAR => Ok(Interpolation::Linear),
            CURVE_STEPPED => Ok(Interpolation::Stepped),
            CURVE_BEZIER if self.is_version_4() => {
                input.repeat(channels, Input::floats).map(Interpolation::AbsoluteBezier)
            }
            CURVE_BEZIER => input.floats().map(Interpolation::RelativeBezier),
            other => Err(input.error(format!("there is no curve type {other}"))),
        }
    }
}

fn read_values(input: &mut Input<'_>, count: usize) -> Result<Values> {
    (0..count).map(|_| input.float()).collect()
}

/// A count, and that many keys. Each is a time followed by what `read` reads.
fn read_step_keys<'a, T>(
    input: &mut Input<'a>,
    mut read: impl FnMut(&mut Input<'a>) -> Result<T>,
) -> Result<Vec<StepKey<T>>> {
    input.list(|input| Ok(StepKey { time: input.float()?, value: read(input)? }))
}

fn unknown_timeline(input: &Input<'_>, kind: u8) -> crate::base::Error {
    input.error(format!("there is no timeline type {kind} here"))
}
