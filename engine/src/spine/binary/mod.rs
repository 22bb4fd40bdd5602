//! The reader of binary `.skel` exports, from 3.4 to 4.3.

mod animations;
mod constraints;
mod header;
mod input;
mod layout;
mod skins;

use std::path::Path;

use super::atlas::Atlas;
use super::bone::{Inherit, LocalTransform};
use super::data::{BlendMode, BoneData, Builder, EventData, SkeletonContent, SlotData};
use super::version::Version::{V3_5, V3_6, V3_7, V3_8, V4_2, V4_3};
use crate::base::Result;
use crate::io::Limits;
use input::Input;
use layout::Layout;

pub(super) use header::{SkelFile, has_version_header, open};

impl SkelFile<'_> {
    pub(super) fn read(mut self, file: &Path, atlas: Atlas, limits: Limits) -> Result<SkeletonContent> {
        let mut builder = Builder::new(file, self.version, Some(&self.editor_version), atlas, limits);
        let data = self.read_parts(&mut builder).and_then(|()| builder.finish());
        data.map_err(|error| self.with_beta_hint(error).at(self.input.place()))
    }

    fn read_parts(&mut self, builder: &mut Builder) -> Result<()> {
        let mut layout = self.read_rest_of_header(builder)?;
        let input = &mut self.input;
        input.read_each(|input| read_bone(input, layout, builder))?;
        input.read_each(|input| read_slot(input, layout, builder))?;
        constraints::read_all(input, &mut layout, builder)?;
        skins::read_all(input, layout, builder)?;
        builder.data.events = input.list(|input| read_event(input, layout))?;
        input.read_each(|input| animations::read(input, layout, builder))?;
        constraints::read_slider_animations(input, &mut builder.data)?;
        self.check_layout(&builder.data.file)
    }
}

fn read_bone(input: &mut Input<'_>, layout: Layout, builder: &mut Builder) -> Result<()> {
    let name = input.text()?.into_owned();
    let index = builder.data.bones.len();
    let parent = if index > 0 { Some(input.index("bone", index)?) } else { None };
    let [rotation, x, y, scale_x, scale_y, shear_x, shear_y] = input.floats()?;
    let (length, inherit);
    if layout.since(V4_3) {
        inherit = read_inherit(input, layout)?;
        length = input.float()?;
    } else {
        length = input.float()?;
        inherit = read_inherit(input, layout)?;
    }
    let skin_required = layout.since(V3_8) && input.flag()?;
    if layout.has_nonessential {
        let _color = input.take(4)?;
        if layout.since(V4_2) {
            let _icon = input.text()?;
            let _icon_size_and_rotation = input.take(if layout.since(V4_3) { 8 } else { 0 })?;
            let _is_visible = input.flag()?;
        }
    }
    let setup = LocalTransform {
        values: [rotation, x, y, scale_x, scale_y, shear_y, shear_x],
        inherit,
        ..LocalTransform::IDENTITY
    };
    builder.data.bones.push(BoneData { name, parent, length, setup, skin_required });
    Ok(())
}

fn read_inherit(input: &mut Input<'_>, layout: Layout) -> Result<Inherit> {
    if layout.since(V3_5) {
        input.choice("inherit mode", &Inherit::NAMES)
    } else {
        Ok(Inherit::from_flags(input.flag()?, input.flag()?))
    }
}

fn read_slot(input: &mut Input<'_>, layout: Layout, builder: &mut Builder) -> Result<()> {
    /// The file's -1, read as a colour.
    const NO_DARK: [f32; 4] = [1.0; 4];
    let name = input.text()?.into_owned();
    let bone = input.index("bone", builder.data.bones.len())?;
    let [r, g, b, a] = input.color()?;
    let dark = if layout.since(V3_6) { input.color()? } else { NO_DARK };
    let placeholder = input.string_ref()?;
    let blend = input.choice("blend mode", &BlendMode::NAMES)?;
    if layout.has_nonessential && layout.since(V4_2) {
        let _is_visible = input.flag()?;
    }
    let has_dark = dark != NO_DARK;
    let [_, dark_r, dark_g, dark_b] = if has_dark { dark } else { [0.0; 4] };
    let colors = [r, g, b, a, dark_r, dark_g, dark_b];
    let index = builder.data.slots.len();
    builder.data.slots.push(SlotData {
        name,
        bone,
        colors,
        has_dark,
        blend,
        setup_placeholder: None,
        placeholders: Default::default(),
    });
    if let Some(placeholder) = placeholder {
        builder.data.slots[index].setup_placeholder = Some(builder.intern_placeholder(index, &placeholder));
    }
    Ok(())
}

fn read_event(input: &mut Input<'_>, layout: Layout) -> Result<EventData> {
    let name = layout.read_name(input)?;
    let int = input.zigzag()?;
    let float = input.float()?;
    let string = input.text()?.into_owned();
    let audio = if layout.since(V3_7) { input.optional_text()?.map(String::from) } else { None };
    let [volume, balance] = if audio.is_some() { input.floats()? } else { [1.0, 0.0] };
    Ok(EventData { name, int, float, string, audio, volume, balance })
}
