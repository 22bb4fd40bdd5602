//! The constraints of a `.skel` file.

use super::input::{Flags, Input};
use super::layout::Layout;
use crate::base::Result;
use crate::spine::bone::Channel;
use crate::spine::data::{
    BoneInput, Builder, Constraint, ConstraintKind, ConstraintPose, ConstraintSettings, IkFlags, Mapping, MixChannels,
    PathConstraint, PhysicsConstraint, RotateMode, ScaleYMode, SkeletonContent, Slider, SpacingMode,
    TransformConstraint,
};
use crate::spine::version::Version::{V3_5, V3_6, V3_7, V3_8, V4_0, V4_3};

/// The types of constraint, in the order in which 4.3 numbers them.
const KINDS: [(&str, ConstraintKind); 5] = [
    ("ik", ConstraintKind::Ik),
    ("path", ConstraintKind::Path),
    ("transform", ConstraintKind::Transform),
    ("physics", ConstraintKind::Physics),
    ("slider", ConstraintKind::Slider),
];

/// The part of a constraint that depends on its type.
struct TypeFields {
    setup: ConstraintPose,
    settings: ConstraintSettings,
    /// `false` in the layouts that store the skin flag before these fields, rather than among their flags.
    skin_required: bool,
}

pub(super) fn read_all(input: &mut Input<'_>, layout: &mut Layout, builder: &mut Builder) -> Result<()> {
    if layout.since(V4_3) {
        return input.read_each(|input| builder.add_constraint(read(input, *layout, None, &builder.data)?));
    }
    for &kind in layout.constraint_kinds() {
        input.read_each(|input| builder.add_constraint(read(input, *layout, Some(kind), &builder.data)?))?;
        layout.constraint_starts[kind as usize + 1] = builder.data.constraints.len();
    }
    Ok(())
}

/// Reads each slider's animation index. These come after the animations, at the end of the file.
pub(super) fn read_slider_animations(input: &mut Input<'_>, data: &mut SkeletonContent) -> Result<()> {
    for constraint in &mut data.constraints {
        if let ConstraintSettings::Slider(slider) = &mut constraint.settings {
            slider.animation = input.index("animation", data.animations.len())?;
        }
    }
    Ok(())
}

/// Reads one constraint. `kind` is `None` from 4.3 on, where each constraint stores its type.
fn read(
    input: &mut Input<'_>,
    layout: Layout,
    kind: Option<ConstraintKind>,
    data: &SkeletonContent,
) -> Result<Constraint> {
    let read_bone = |input: &mut Input<'_>| input.index("bone", data.bones.len());
    let name = input.text()?.into_owned();
    let kind = match kind {
        Some(kind) => kind,
        None => input.choice("kind of constraint", &KINDS)?,
    };
    let order = if layout.since(V3_5) && !layout.since(V4_3) { input.varint()? } else { 0 };
    let skin_is_packed = layout.since(V4_3) || (layout.packs_flags() && kind != ConstraintKind::Path);
    let skin_required = layout.since(V3_8) && !skin_is_packed && input.flag()?;
    let bones = match kind {
        ConstraintKind::Slider => Vec::new(),
        ConstraintKind::Physics => vec![read_bone(input)?],
        _ => input.list(read_bone)?,
    };
    let fields = match kind {
        ConstraintKind::Ik => read_bone(input).and_then(|target| read_ik(input, layout, target)),
        ConstraintKind::Transform if layout.since(V4_3) => {
            read_bone(input).and_then(|source| read_mapped_transform(input, source))
        }
        ConstraintKind::Transform => read_bone(input).and_then(|source| read_transform(input, layout, source)),
        ConstraintKind::Path => input.index("slot", data.slots.len()).and_then(|slot| read_path(input, layout, slot)),
        ConstraintKind::Physics => read_physics(input, layout),
        ConstraintKind::Slider => read_slider(input, layout, data.bones.len()),
    }?;
    let skin_required = skin_required || fields.skin_required;
    Ok(Constraint { name, order, skin_required, bones, setup: fields.setup, settings: fields.settings })
}

/// An IK constraint's mix and softness, as versions before 4.2 store them.
pub(super) fn read_ik_values(input: &mut Input<'_>, layout: Layout) -> Result<[f32; 2]> {
    Ok([input.float()?, input.float_if(layout.since(V3_8), 0.0)?])
}

/// An IK constraint's flags, as versions before 4.2 store them.
pub(super) fn read_ik_flags(input: &mut Input<'_>, layout: Layout) -> Result<IkFlags> {
    Ok(IkFlags {
        bend_positive: input.byte()?.cast_signed() >= 0,
        compress: layout.since(V3_7) && input.flag()?,
        stretch: layout.since(V3_7) && input.flag()?,
    })
}

/// An IK constraint's flags from 4.2 on, which are three consecutive bits.
pub(super) fn packed_ik_flags(flags: Flags, first_bit: usize) -> IkFlags {
    IkFlags {
        bend_positive: flags.has(first_bit),
        compress: flags.has(first_bit + 1),
        stretch: flags.has(first_bit + 2),
    }
}

/// An IK constraint's mix and softness from 4.2 on. Three consecutive bits say which of them are stored.
pub(super) fn read_packed_ik_values(input: &mut Input<'_>, flags: Flags, first_bit: usize) -> Result<[f32; 2]> {
    Ok([read_packed_mix(input, flags, first_bit)?, input.float_if(flags.has(first_bit + 2), 0.0)?])
}

/// The first bit says that the mix is not 0, and the next that it is not 1. Only then is it stored.
fn read_packed_mix(input: &mut Input<'_>, flags: Flags, first_bit: usize) -> Result<f32> {
    if flags.has(first_bit) { input.float_if(flags.has(first_bit + 1), 1.0) } else { Ok(0.0) }
}

fn read_ik(input: &mut Input<'_>, layout: Layout, target: usize) -> Result<TypeFields> {
    let scale_y_mode_of = |is_uniform| if is_uniform { ScaleYMode::Uniform } else { ScaleYMode::Unchanged };
    if !layout.packs_flags() {
        let values = read_ik_values(input, layout)?;
        let setup = ConstraintPose { ik: read_ik_flags(input, layout)?, ..ConstraintPose::new(values) };
        let scale_y_mode = scale_y_mode_of(layout.since(V3_7) && input.flag()?);
        return Ok(TypeFields {
            setup,
            settings: ConstraintSettings::Ik { target, scale_y_mode },
            skin_required: false,
        });
    }
    let flags = input.flags()?;
    let (ik, scale_y_mode);
    if layout.since(V4_3) {
        ik = IkFlags { bend_positive: !flags.has(2), ..packed_ik_flags(flags, 2) };
        scale_y_mode =
            if flags.has(1) { input.choice("scaleY mode", &ScaleYMode::NAMES)? } else { ScaleYMode::Unchanged };
    } else {
        ik = packed_ik_flags(flags, 1);
        scale_y_mode = scale_y_mode_of(flags.has(4));
    }
    let setup = ConstraintPose { ik, ..ConstraintPose::new(read_packed_ik_values(input, flags, 5)?) };
    Ok(TypeFields { setup, settings: ConstraintSettings::Ik { target, scale_y_mode }, skin_required: flags.has(0) })
}

fn read_mixes(input: &mut Input<'_>, mixes: MixChannels) -> Result<Vec<f32>> {
    let stored = input.repeat(mixes.channel_count(), Input::float)?;
    Ok(mixes.0.iter().map(|&channel| stored[channel]).collect())
}

/// Reads floats that each have a bit of `flags`, from `first_bit` up. One whose bit is clear is not stored, and is 0.
fn read_flagged<const COUNT: usize>(input: &mut Input<'_>, flags: Flags, first_bit: usize) -> Result<[f32; COUNT]> {
    let mut numbers = [0.0; COUNT];
    for (number, bit) in numbers.iter_mut().zip(first_bit..) {
        *number = input.float_if(flags.has(bit), 0.0)?;
    }
    Ok(numbers)
}

/// A transform constraint before 4.3.
fn read_transform(input: &mut Input<'_>, layout: Layout, source: usize) -> Result<TypeFields> {
    let (skin_required, is_local, is_additive, offsets, setup);
    if layout.packs_flags() {
        let flags = input.flags()?;
        [skin_required, is_local, is_additive] = [0, 1, 2].map(|bit| flags.has(bit));
        let [rotation, x, y, scale_x, scale_y] = read_flagged(input, flags, 3)?;
        let more_flags = input.flags()?;
        let [shear, mixes @ ..] = read_flagged::<7>(input, more_flags, 0)?;
        offsets = [rotation, x, y, scale_x, scale_y, shear];
        setup = ConstraintPose::new(mixes);
    } else {
        skin_required = false;
        is_local = layout.since(V3_6) && input.flag()?;
        is_additive = layout.since(V3_6) && input.flag()?;
        offsets = input.floats()?;
        setup = ConstraintPose::new(read_mixes(input, MixChannels::of_transform(layout.since(V4_0)))?);
    }
    let transform = TransformConstraint {
        source,
        offsets,
        reads_local: is_local,
        writes_local: is_local,
        is_additive,
        mappings: None,
    };
    Ok(TypeFields { setup, settings: ConstraintSettings::Transform(transform), skin_required })
}

/// A transform constraint from 4.3 on, which has mappings.
fn read_mapped_transform(input: &mut Input<'_>, source: usize) -> Result<TypeFields> {
    let flags = input.flags()?;
    let mut mappings = Vec::new();
    for _ in 0..flags.field(5, 3) {
        let from = input.choice("property", &Channel::PROPERTIES)?;
        let from_offset = input.float()?;
        for _ in 0..input.byte()? {
            let to = input.choice("property", &Channel::PROPERTIES)?;
            let [to_offset, max, scale] = input.floats()?;
            mappings.push(Mapping { from, from_offset, to, to_offset, scale, limit: flags.has(4).then_some(max) });
        }
    }
    let offsets = input.flags().and_then(|present| read_flagged(input, present, 0))?;
    let mixes = input.flags().and_then(|present| read_flagged::<6>(input, present, 0))?;
    let [skin_required, reads_local, writes_local, is_additive] = [0, 1, 2, 3].map(|bit| flags.has(bit));
    let transform =
        TransformConstraint { source, offsets, reads_local, writes_local, is_additive, mappings: Some(mappings) };
    Ok(TypeFields {
        setup: ConstraintPose::new(mixes),
        settings: ConstraintSettings::Transform(transform),
        skin_required,
    })
}

fn read_path(input: &mut Input<'_>, layout: Layout, slot: usize) -> Result<TypeFields> {
    let (skin_required, position_mode, spacing_mode, rotate_mode, offset_degrees);
    if layout.packs_flags() {
        let flags = input.flags()?;
        // From 4.3 on, bit 0 is the skin flag.
        let first_bit = usize::from(layout.since(V4_3));
        skin_required = layout.since(V4_3) && flags.has(0);
        position_mode = flags.field(first_bit, 1);
        spacing_mode = flags.field(first_bit + 1, 2);
        rotate_mode = flags.field(first_bit + 3, 2);
        offset_degrees = input.float_if(flags.has(7), 0.0)?;
    } else {
        skin_required = false;
        position_mode = input.count()?;
        spacing_mode = input.count()?;
        rotate_mode = input.count()?;
        offset_degrees = input.float()?;
    }
    let path = PathConstraint {
        slot,
        position_is_percent: input.pick("position mode", &[("fixed", false), ("percent", true)], position_mode)?,
        spacing_mode: input.pick("spacing mode", &SpacingMode::NAMES, spacing_mode)?,
        rotate_mode: input.pick("rotate mode", &RotateMode::NAMES, rotate_mode)?,
        offset_degrees,
    };
    let position_and_spacing = input.floats::<2>()?;
    let mixes = read_mixes(input, MixChannels::of_path(layout.since(V4_0)))?;
    let setup = ConstraintPose::new(mixes.into_iter().chain(position_and_spacing));
    Ok(TypeFields { setup, settings: ConstraintSettings::Path(path), skin_required })
}

fn read_physics(input: &mut Input<'_>, layout: Layout) -> Result<TypeFields> {
    let flags = input.flags()?;
    let [x, y, rotate, stored_scale, shear] = read_flagged(input, flags, 1)?;
    // From 4.3 on, the range in which the x scale is stored also encodes the `ScaleYMode`.
    let (scale, scale_y_mode) = match stored_scale {
        stored if !layout.since(V4_3) || stored >= 0.0 => (stored, ScaleYMode::Unchanged),
        stored if stored >= -2.0 => (-1.0 - stored, ScaleYMode::Uniform),
        stored => (-2.0 - stored, ScaleYMode::Volume),
    };
    let limit = input.float_if(flags.has(6), 5000.0)?;
    let steps_per_second = input.byte()?;
    let [inertia, strength, damping] = input.floats()?;
    // The file stores the inverse mass.
    let mass = input.float_if(flags.has(7), 1.0)?.recip();
    let [wind, gravity] = input.floats()?;
    let more_flags = input.flags()?;
    let mix = input.float_if(more_flags.has(7), 1.0)?;
    let is_global = std::array::from_fn(|bit| more_flags.has(bit));
    let physics =
        PhysicsConstraint { amounts: [x, y, rotate, scale, shear], limit, steps_per_second, is_global, scale_y_mode };
    let setup = ConstraintPose::new([inertia, strength, damping, mass, wind, gravity, mix]);
    Ok(TypeFields { setup, settings: ConstraintSettings::Physics(physics), skin_required: flags.has(0) })
}

/// The slider's animation is left at 0, for `read_slider_animations` to fill in.
fn read_slider(input: &mut Input<'_>, layout: Layout, bone_count: usize) -> Result<TypeFields> {
    let flags = input.flags()?;
    let stored_time = input.float_if(flags.has(3), 0.0)?;
    // A slider that a bone drives may store a time that is meant only for the editor.
    let is_editors_time = flags.has(6) && layout.has_nonessential;
    let setup =
        ConstraintPose::new([read_packed_mix(input, flags, 4)?, if is_editors_time { 0.0 } else { stored_time }]);
    let mut slider = Slider { animation: 0, loops: flags.has(1), is_additive: flags.has(2), bone_input: None };
    if flags.has(6) {
        slider.bone_input = Some(BoneInput {
            bone: input.index("bone", bone_count)?,
            from: input.float()?,
            channel: input.choice("property", &Channel::PROPERTIES)?,
            to: input.float()?,
            scale: input.float()?,
            is_local: flags.has(7),
        });
    }
    Ok(TypeFields { setup, settings: ConstraintSettings::Slider(slider), skin_required: flags.has(0) })
}
