//! Reading `.skel` exports, of 3.8 to 4.2.

mod animations;
mod constraints;
mod input;
mod skins;

use super::atlas::Atlas;
use super::bone::{Inherit, Local};
use super::data::{BlendMode, BoneData, Builder, ConstraintKind, EventData, SkeletonData, SlotData};
use super::version::{Version, numbers_of, unsupported};
use crate::base::{Error, Place, Result};
use crate::io::Limits;
use input::Input;

/// What decides how the rest of a file is laid out.
#[derive(Clone, Copy, Default)]
struct Layout {
    version: Version,
    /// Whether it has what only the editor needs.
    has_extras: bool,
    /// Where each kind starts among the constraints, and where the last ends.
    constraint_starts: [usize; 5],
}

impl Layout {
    fn packs_flags(self) -> bool {
        self.version >= Version::V4_2
    }

    fn skip_extras(self, input: &mut Input<'_>, bytes: usize) -> Result<()> {
        input.take(if self.has_extras { bytes } else { 0 }).map(drop)
    }

    fn constraint(self, input: &Input<'_>, kind: ConstraintKind, index: usize) -> Result<usize> {
        let mut all = self.constraint_starts[kind as usize]..self.constraint_starts[kind as usize + 1];
        all.nth(index).ok_or_else(|| input.error(format!("there is no {kind:?} constraint {index}")))
    }

    fn read_constraint(self, input: &mut Input<'_>, kind: ConstraintKind) -> Result<usize> {
        input.count().and_then(|index| self.constraint(input, kind, index))
    }

    fn name<'a>(self, input: &mut Input<'a>) -> Result<&'a str> {
        if self.packs_flags() { input.text() } else { input.shared_text().map(Option::unwrap_or_default) }
    }
}

/// A file whose version has been read.
pub(super) struct Opened<'a> {
    input: Input<'a>,
    version: Version,
    written_by: &'a str,
}

pub(super) fn open(bytes: &[u8], limits: Limits) -> Result<Opened<'_>> {
    // From 4.0 on the hash is eight bytes; before, it was a string.
    let found = [true, false].into_iter().find_map(|has_fixed_hash| {
        let mut input = Input::new(bytes, limits);
        if has_fixed_hash { input.take(8).map(drop) } else { input.text().map(drop) }.ok()?;
        let written_by = input.text().ok()?;
        Some((numbers_of(written_by)?, input, written_by))
    });
    let (numbers, input, written_by) =
        found.ok_or_else(|| Error::malformed(Place::Offset(0), "this is not a Spine skeleton: it names no version"))?;
    let version = Version::exactly(numbers).filter(|version| (Version::V3_8..=Version::V4_2).contains(version));
    Ok(Opened { input, written_by, version: version.ok_or_else(|| unsupported(written_by))? })
}

impl Opened<'_> {
    pub(super) fn read(mut self, atlas: Atlas, limits: Limits) -> Result<SkeletonData> {
        let mut builder = Builder::new(self.version, Some(self.written_by), atlas, limits);
        read_parts(&mut self.input, &mut builder).map_err(|error| error.at(self.input.place()))?;
        Ok(builder.finish())
    }
}

fn read_parts(input: &mut Input<'_>, builder: &mut Builder) -> Result<()> {
    let mut layout = Layout { version: builder.data.version, ..Layout::default() };
    input.take(16)?;
    builder.data.reference_scale = input.float_if(layout.packs_flags(), 100.0)?;
    layout.has_extras = input.flag()?;
    if layout.has_extras {
        _ = (input.take(4)?, input.text()?, input.text()?);
    }
    input.strings = input.list(Input::text)?;
    input.each(|input| read_bone(input, layout, builder.data.bones.len()).map(|bone| builder.data.bones.push(bone)))?;
    input.each(|input| read_slot(input, layout, builder))?;
    constraints::read_all(input, &mut layout, builder)?;
    skins::read_all(input, layout, builder)?;
    builder.data.events = input.list(|input| read_event(input, layout))?;
    input.each(|input| animations::read(input, layout, builder))
}

fn read_bone(input: &mut Input<'_>, layout: Layout, index: usize) -> Result<BoneData> {
    let (name, parent) = (input.text()?.to_owned(), (index > 0).then(|| input.index("bone", index)).transpose()?);
    let [rotation, x, y, scale_x, scale_y, shear_x, shear_y, length] = input.floats()?;
    let (values, inherit) =
        ([rotation, x, y, scale_x, scale_y, shear_y, shear_x], input.choice("inherit mode", &Inherit::NAMES)?);
    let needs_skin = input.flag()?;
    layout.skip_extras(input, 4)?;
    if layout.has_extras && layout.packs_flags() {
        _ = (input.text()?, input.flag()?);
    }
    Ok(BoneData { name, parent, length, setup: Local { values, inherit, ..Local::REST }, needs_skin })
}

fn read_slot(input: &mut Input<'_>, layout: Layout, builder: &mut Builder) -> Result<()> {
    let (name, bone) = (input.text()?.to_owned(), input.index("bone", builder.data.bones.len())?);
    let ([r, g, b, a], dark) = (input.color()?, Some(input.color()?).filter(|dark| *dark != [1.0; 4]));
    let (key, blend) = (input.shared_text()?, input.choice("blend mode", &BlendMode::NAMES)?);
    layout.skip_extras(input, layout.packs_flags().into())?;
    let ([_, dark_r, dark_g, dark_b], index) = (dark.unwrap_or_default(), builder.data.slots.len());
    let (colors, has_dark) = ([r, g, b, a, dark_r, dark_g, dark_b], dark.is_some());
    builder.data.slots.push(SlotData { name, bone, colors, has_dark, blend, key: None, keys: Default::default() });
    builder.data.slots[index].key = key.map(|key| builder.key(index, key));
    Ok(())
}

fn read_event(input: &mut Input<'_>, layout: Layout) -> Result<EventData> {
    let (name, int, float, string) =
        (layout.name(input)?.to_owned(), input.zigzag()?, input.float()?, input.text()?.to_owned());
    let audio = input.optional_text()?.map(str::to_owned);
    let [volume, balance] = if audio.is_some() { input.floats()? } else { [1.0, 0.0] };
    Ok(EventData { name, int, float, string, audio, volume, balance })
}
