//! The constraints of a `.skel` file.

use super::Layout;
use super::input::{Flags, Input};
use crate::base::Result;
use crate::spine::data::{
    Action, Builder, Constraint, ConstraintKind, Dials, Girth, Heading, IkFlags, Mixes, Path, Physics, SkeletonData,
    Spacing, Transform,
};
use crate::spine::version::Version;

/// With whether it needs a skin, if that is among its flags.
type Rest = (Dials, Action, bool);

pub(super) fn read_all(input: &mut Input<'_>, layout: &mut Layout, builder: &mut Builder) -> Result<()> {
    use ConstraintKind::*;
    for kind in [Ik, Transform, Path, Physics] {
        if kind != Physics || layout.packs_flags() {
            input.each(|input| builder.add_constraint(read(input, *layout, kind, &builder.data)?))?;
        }
        layout.constraint_starts[kind as usize + 1] = builder.data.constraints.len();
    }
    Ok(())
}

fn read(input: &mut Input<'_>, layout: Layout, kind: ConstraintKind, data: &SkeletonData) -> Result<Constraint> {
    let bone = |input: &mut Input<'_>| input.index("bone", data.bones.len());
    let (name, order) = (input.text()?.to_owned(), input.varint()?);
    let needs_skin = (!layout.packs_flags() || kind == ConstraintKind::Path) && input.flag()?;
    let bones = if kind == ConstraintKind::Physics { vec![bone(input)?] } else { input.list(bone)? };
    let (setup, action, flags_skin) = match kind {
        ConstraintKind::Ik => bone(input).and_then(|target| read_ik(input, layout, target)),
        ConstraintKind::Transform => bone(input).and_then(|source| read_transform(input, layout, source)),
        ConstraintKind::Path => input.index("slot", data.slots.len()).and_then(|slot| read_path(input, layout, slot)),
        _ => read_physics(input),
    }?;
    Ok(Constraint { name, order, needs_skin: needs_skin || flags_skin, bones, setup, action })
}

pub(super) fn read_ik_flags(input: &mut Input<'_>) -> Result<IkFlags> {
    Ok(IkFlags { bends_positively: input.byte()? < 128, compresses: input.flag()?, stretches: input.flag()? })
}

pub(super) fn packed_ik_flags(flags: Flags, first: usize) -> IkFlags {
    IkFlags { bends_positively: flags.has(first), compresses: flags.has(first + 1), stretches: flags.has(first + 2) }
}

/// The mix and the softness.
pub(super) fn read_packed_ik_values(input: &mut Input<'_>, flags: Flags, first: usize) -> Result<[f32; 2]> {
    let mix = if flags.has(first) { input.float_if(flags.has(first + 1), 1.0)? } else { 0.0 };
    Ok([mix, input.float_if(flags.has(first + 2), 0.0)?])
}

fn read_ik(input: &mut Input<'_>, layout: Layout, target: usize) -> Result<Rest> {
    let (values, ik, is_uniform, needs_skin) = if layout.packs_flags() {
        let flags = input.flags()?;
        (read_packed_ik_values(input, flags, 5)?, packed_ik_flags(flags, 1), flags.has(4), flags.has(0))
    } else {
        (input.floats()?, read_ik_flags(input)?, input.flag()?, false)
    };
    let girth = if is_uniform { Girth::Uniform } else { Girth::Kept };
    Ok((Dials { ik, ..Dials::new(values) }, Action::Ik { target, girth }, needs_skin))
}

fn read_mixes(input: &mut Input<'_>, mixes: Mixes) -> Result<Vec<f32>> {
    input.repeat(mixes.channels(), Input::float).map(|read| mixes.0.iter().map(|&channel| read[channel]).collect())
}

/// Each is in the file if its bit is set, and is otherwise 0.
fn read_flagged<const COUNT: usize>(input: &mut Input<'_>, flags: Flags, first: usize) -> Result<[f32; COUNT]> {
    let mut numbers = [0.0; COUNT];
    for (number, bit) in numbers.iter_mut().zip(first..) {
        *number = input.float_if(flags.has(bit), 0.0)?;
    }
    Ok(numbers)
}

fn read_transform(input: &mut Input<'_>, layout: Layout, source: usize) -> Result<Rest> {
    let ([needs_skin, is_local, is_additive], offsets, mixes) = if layout.packs_flags() {
        let flags = input.flags()?;
        let ([rotation, x, y, scale_x, scale_y], more) = (read_flagged(input, flags, 3)?, input.flags()?);
        let [shear, mixes @ ..] = read_flagged::<7>(input, more, 0)?;
        ([0, 1, 2].map(|bit| flags.has(bit)), [rotation, x, y, scale_x, scale_y, shear], mixes.to_vec())
    } else {
        (
            [false, input.flag()?, input.flag()?],
            input.floats()?,
            read_mixes(input, Mixes::of_transform(layout.version >= Version::V4_0))?,
        )
    };
    let transform =
        Transform { source, offsets, reads_local: is_local, writes_local: is_local, is_additive, mappings: None };
    Ok((Dials::new(mixes), Action::Transform(transform), needs_skin))
}

fn read_path(input: &mut Input<'_>, layout: Layout, slot: usize) -> Result<Rest> {
    let ([position, spacing, heading], degrees) = if layout.packs_flags() {
        let flags = input.flags()?;
        ([flags.0 & 1, flags.0 >> 1 & 3, flags.0 >> 3 & 3].map(usize::from), input.float_if(flags.has(7), 0.0)?)
    } else {
        ([input.count()?, input.count()?, input.count()?], input.float()?)
    };
    let (spacing, heading) =
        (input.pick("spacing mode", &Spacing::NAMES, spacing)?, input.pick("rotate mode", &Heading::NAMES, heading)?);
    let (place, mixes) = (input.floats::<2>()?, read_mixes(input, Mixes::of_path(layout.version >= Version::V4_0))?);
    let path = Path { slot, position_is_fraction: position == 1, spacing, heading, degrees };
    Ok((Dials::new(mixes.into_iter().chain(place)), Action::Path(path), false))
}

fn read_physics(input: &mut Input<'_>) -> Result<Rest> {
    let flags = input.flags()?;
    let (amounts, limit, steps_a_second) =
        (read_flagged(input, flags, 1)?, input.float_if(flags.has(6), 5000.0)?, input.byte()?);
    let ([inertia, strength, damping], mass) = (input.floats()?, input.float_if(flags.has(7), 1.0)?.recip());
    let ([wind, gravity], more) = (input.floats()?, input.flags()?);
    let dials = Dials::new([inertia, strength, damping, mass, wind, gravity, input.float_if(more.has(7), 1.0)?]);
    let physics = Physics {
        amounts,
        limit,
        steps_a_second,
        is_global: std::array::from_fn(|bit| more.has(bit)),
        girth: Girth::Kept,
    };
    Ok((dials, Action::Physics(physics), flags.has(0)))
}
