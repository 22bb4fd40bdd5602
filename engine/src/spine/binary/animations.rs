//! The animations of a `.skel` file.

use smallvec::{SmallVec, smallvec};

use super::Layout;
use super::constraints::{packed_ik_flags, read_ik_flags, read_packed_ik_values};
use super::input::Input;
use crate::base::Result;
use crate::spine::bone::{Channel, Inherit};
use crate::spine::data::{
    Builder, ConstraintKind, Displacements, Key, Keyed, Mixes, PATH_POSITION, PATH_SPACING, Playback, SequenceKey,
    Span, TimelineBuilder,
};
use crate::spine::version::Version;

type Values = SmallVec<[f32; 7]>;

struct Reader<'a> {
    layout: Layout,
    timelines: TimelineBuilder<'a>,
}

pub(super) fn read(input: &mut Input<'_>, layout: Layout, builder: &mut Builder) -> Result<()> {
    let (bones, slots, skins) = (builder.data.bones.len(), builder.data.slots.len(), builder.data.skins.len());
    let mut reader = Reader { layout, timelines: TimelineBuilder::new(builder, input.text()?) };
    if reader.is_4() {
        input.count()?;
    }
    input.each(|input| input.index("slot", slots).and_then(|slot| input.each(|input| reader.slot(input, slot))))?;
    input.each(|input| input.index("bone", bones).and_then(|bone| input.each(|input| reader.bone(input, bone))))?;
    input.each(|input| reader.ik(input))?;
    input.each(|input| {
        let constraint = layout.read_constraint(input, ConstraintKind::Transform)?;
        reader.mixes(input, constraint, Mixes::of_transform(reader.is_4()))
    })?;
    input.each(|input| {
        let constraint = layout.read_constraint(input, ConstraintKind::Path)?;
        input.each(|input| reader.path(input, constraint))
    })?;
    if layout.packs_flags() {
        input.each(|input| {
            let index = input.count()?.checked_sub(1);
            let constraint = index.map(|index| layout.constraint(input, ConstraintKind::Physics, index)).transpose()?;
            input.each(|input| reader.physics(input, constraint))
        })?;
    }
    input.each(|input| {
        let skin = input.index("skin", skins)?;
        input.each(|input| {
            input.index("slot", slots).and_then(|slot| input.each(|input| reader.attachment(input, skin, slot)))
        })
    })?;
    let orders = timed(input, |input| input.list(|input| Ok((input.index("slot", slots)?, input.varint()?))))?;
    reader.timelines.add_draw_order(None, orders)?;
    reader.events(input)?;
    reader.timelines.finish();
    Ok(())
}

impl Reader<'_> {
    fn is_4(&self) -> bool {
        self.layout.version >= Version::V4_0
    }

    fn slot(&mut self, input: &mut Input<'_>, slot: usize) -> Result<()> {
        let places: &[u8] = match (input.byte()?, self.is_4()) {
            (0, _) => {
                let keys =
                    timed(input, |input| Ok(input.shared_text()?.map(|key| self.timelines.builder.key(slot, key))))?;
                return self.timelines.steps(keys).map(|keys| self.timelines.add(Keyed::Attachment { slot, keys }));
            }
            (1, _) => &[0, 1, 2, 3],
            (2, false) | (3, true) => &[0, 1, 2, 3, 4, 5, 6],
            (2, true) => &[0, 1, 2],
            (4, true) => &[0, 1, 2, 4, 5, 6],
            (5, true) => &[3],
            (other, _) => return Err(unknown(input, other)),
        };
        // In 3.8 a byte of padding comes before the dark colour.
        let read = |input: &mut Input<'_>, place| {
            input.take(usize::from(place == 4 && !self.is_4())).and_then(|_| input.fraction())
        };
        let keys = self.curved(
            input,
            places.len(),
            |input| places.iter().map(|&place| read(input, place)).collect(),
            |_| Ok(()),
        )?;
        self.timelines.add_colors(slot, places, &keys)
    }

    fn bone(&mut self, input: &mut Input<'_>, bone: usize) -> Result<()> {
        use Channel::*;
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
        let channels = match (input.byte()?, self.is_4()) {
            (10, true) => {
                let keys = timed(input, |input| input.choice("inherit mode", &Inherit::NAMES))?;
                return self.timelines.steps(keys).map(|keys| self.timelines.add(Keyed::Inherit { bone, keys }));
            }
            (kind @ ..10, true) => KINDS[usize::from(kind)],
            (kind @ ..4, false) => KINDS[[0, 1, 4, 7][usize::from(kind)]],
            (other, _) => return Err(unknown(input, other)),
        };
        let keys = self.floats(input, channels.len())?;
        self.timelines.add_bone(bone, channels, &keys)
    }

    fn ik(&mut self, input: &mut Input<'_>) -> Result<()> {
        let (constraint, mut switches) = (self.layout.read_constraint(input, ConstraintKind::Ik)?, Vec::new());
        let keys = if self.layout.packs_flags() {
            let (count, _beziers, mut keys) = (input.count()?, input.count()?, Vec::<Key>::new());
            for _ in 0..count {
                let (flags, time) = (input.flags()?, input.float()?);
                let values = Values::from_slice(&read_packed_ik_values(input, flags, 0)?);
                if let Some(last) = keys.last_mut() {
                    last.span = self.span_of(input, if flags.has(6) { 1 } else { 2 * u8::from(flags.has(7)) }, 2)?;
                }
                keys.push(Key { time, values, span: Span::Linear });
                switches.push(packed_ik_flags(flags, 3));
            }
            keys
        } else {
            self.curved(
                input,
                2,
                |input| read_values(input, 2),
                |input| read_ik_flags(input).map(|flags| switches.push(flags)),
            )?
        };
        let switches = self.timelines.steps(keys.iter().map(|key| key.time).zip(switches).collect())?;
        self.timelines.add(Keyed::IkFlags { constraint, keys: switches });
        self.timelines.add_mixes(constraint, &Mixes(&[0, 1]), &keys)
    }

    fn mixes(&mut self, input: &mut Input<'_>, constraint: usize, mixes: Mixes) -> Result<()> {
        self.floats(input, mixes.channels()).and_then(|keys| self.timelines.add_mixes(constraint, &mixes, &keys))
    }

    fn path(&mut self, input: &mut Input<'_>, constraint: usize) -> Result<()> {
        match input.byte()? {
            0 => self.dial(input, Some(constraint), PATH_POSITION),
            1 => self.dial(input, Some(constraint), PATH_SPACING),
            2 => self.mixes(input, constraint, Mixes::of_path(self.is_4())),
            other => Err(unknown(input, other)),
        }
    }

    fn physics(&mut self, input: &mut Input<'_>, constraint: Option<usize>) -> Result<()> {
        match input.byte()? {
            kind @ 0..=2 => self.dial(input, constraint, kind.into()),
            kind @ 4..=7 => self.dial(input, constraint, usize::from(kind) - 1),
            8 => self.timelines.add_resets(constraint, input.list(Input::float)?),
            other => Err(unknown(input, other)),
        }
    }

    fn dial(&mut self, input: &mut Input<'_>, constraint: Option<usize>, dial: usize) -> Result<()> {
        self.floats(input, 1).and_then(|keys| self.timelines.add_dial(constraint, dial, &keys))
    }

    fn attachment(&mut self, input: &mut Input<'_>, skin: usize, slot: usize) -> Result<()> {
        let attachment =
            self.timelines.builder.attachment(Some(skin), slot, input.shared_text()?.unwrap_or_default())?;
        match if self.layout.version >= Version::V4_1 { input.byte()? } else { 0 } {
            0 => {
                let mut shifts = Vec::new();
                let read_shifts = |input: &mut Input<'_>| {
                    let length = input.count()?;
                    let offset = if length > 0 { input.count()? } else { 0 };
                    input.repeat(length, Input::float).map(|values| shifts.push(Displacements { offset, values }))
                };
                let spans = self.curved(input, 1, |_| Ok(smallvec![0.0]), read_shifts)?;
                self.timelines.add_deform(attachment, &spans, shifts)
            }
            1 => {
                let keys = timed(input, |input| {
                    let word = input.word(4)? as usize;
                    Ok(SequenceKey {
                        playback: input.pick("sequence mode", &Playback::NAMES, word % 16)?,
                        index: word / 16,
                        delay: input.float()?,
                    })
                })?;
                self.timelines.steps(keys).map(|keys| self.timelines.add(Keyed::Sequence { attachment, keys }))
            }
            other => Err(unknown(input, other)),
        }
    }

    fn events(&mut self, input: &mut Input<'_>) -> Result<()> {
        let keys = timed(input, |input| {
            let mut event = self.timelines.event(input.index("event", self.timelines.builder.data.events.len())?)?;
            (event.int, event.float) = (input.zigzag()?, input.float()?);
            if (self.layout.packs_flags() || input.flag()?)
                && let Some(text) = input.optional_text()?
            {
                text.clone_into(&mut event.string);
            }
            if event.audio.is_some() {
                [event.volume, event.balance] = input.floats()?;
            }
            Ok(event)
        })?;
        self.timelines.set_events(keys)
    }

    fn floats(&self, input: &mut Input<'_>, channels: usize) -> Result<Vec<Key>> {
        self.curved(input, channels, |input| read_values(input, channels), |_| Ok(()))
    }

    /// Each key is a time, its `values` and its `rest`. In 3.8 the span that leaves it follows; later, the span that
    /// arrives at it comes before the rest.
    fn curved(
        &self,
        input: &mut Input<'_>,
        channels: usize,
        values: impl Fn(&mut Input<'_>) -> Result<Values>,
        mut rest: impl FnMut(&mut Input<'_>) -> Result<()>,
    ) -> Result<Vec<Key>> {
        let (count, mut keys) = (input.count()?, Vec::<Key>::new());
        let span = |input: &mut Input<'_>| input.byte().and_then(|kind| self.span_of(input, kind, channels));
        if self.is_4() {
            input.count()?;
        }
        for index in 0..count {
            let (time, values) = (input.float()?, values(input)?);
            if let Some(last) = keys.last_mut().filter(|_| self.is_4()) {
                last.span = span(input)?;
            }
            rest(input)?;
            keys.push(Key {
                time,
                values,
                span: if !self.is_4() && index + 1 < count { span(input)? } else { Span::Linear },
            });
        }
        Ok(keys)
    }

    fn span_of(&self, input: &mut Input<'_>, kind: u8, channels: usize) -> Result<Span> {
        match kind {
            0 => Ok(Span::Linear),
            1 => Ok(Span::Stepped),
            2 if self.is_4() => input.repeat(channels, Input::floats).map(Span::Absolute),
            2 => input.floats().map(Span::Relative),
            other => Err(input.error(format!("there is no curve type {other}"))),
        }
    }
}

fn read_values(input: &mut Input<'_>, count: usize) -> Result<Values> {
    (0..count).map(|_| input.float()).collect()
}

fn timed<'a, T>(input: &mut Input<'a>, mut read: impl FnMut(&mut Input<'a>) -> Result<T>) -> Result<Vec<(f32, T)>> {
    input.list(|input| Ok((input.float()?, read(input)?)))
}

fn unknown(input: &Input<'_>, kind: u8) -> crate::base::Error {
    input.error(format!("there is no timeline type {kind} here"))
}
