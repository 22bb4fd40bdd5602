//! Readers for the values that several binary formats share. Each reports an error at the offset of the bad value.

use crate::base::{Color, Finite, Result, Vec2, Vec3, try_normalize, vec2, vec3};
use crate::io::Reader;

/// Converts from a right-handed space with Z up to the engine's, by swapping y and z.
pub(super) fn z_up_to_y_up(vector: Vec3) -> Vec3 {
    vec3(vector.x, vector.z, vector.y)
}

/// Reads a magic number. `format` names the format in the error, as in "an MD2 model".
pub(super) fn expect_signature(reader: &mut Reader<'_>, expected: &str, format: &str) -> Result<()> {
    let start = *reader;
    match reader.bytes(expected.len()) {
        Ok(found) if found == expected.as_bytes() => Ok(()),
        _ => Err(start.error(format!("this is not {format}, which starts with {expected:?}"))),
    }
}

/// Reads an `i32` version, which must be in the range `known`.
pub(super) fn expect_version(reader: &mut Reader<'_>, known: std::ops::RangeInclusive<i32>) -> Result<()> {
    let start = *reader;
    let version = reader.i32()?;
    if known.contains(&version) { Ok(()) } else { Err(start.error(format!("version {version} is not known"))) }
}

/// Reads `COUNT` counts or offsets: `i32`s that must not be negative.
pub(super) fn read_counts<const COUNT: usize>(reader: &mut Reader<'_>) -> Result<[usize; COUNT]> {
    let mut counts = [0; COUNT];
    for count in &mut counts {
        *count = reader.count()?;
    }
    Ok(counts)
}

/// Reads a `u16` count, and then that many records of `size` bytes each.
pub(super) fn read_list<'a, T>(
    reader: &mut Reader<'a>,
    size: usize,
    read: impl FnMut(Reader<'a>) -> Result<T>,
) -> Result<Vec<T>> {
    let count = reader.u16()?;
    reader.records(count.into(), size, read)
}

/// Reads a `u16` index into a list of `length` items. `what` names an item in the error.
pub(super) fn read_u16_index(reader: &mut Reader<'_>, length: usize, what: &str) -> Result<usize> {
    let start = *reader;
    in_range(start, reader.u16()?.into(), length, what)
}

/// Reads an `i32` index into a list of `length` items. `what` names an item in the error.
pub(super) fn read_i32_index(reader: &mut Reader<'_>, length: usize, what: &str) -> Result<usize> {
    let start = *reader;
    in_range(start, reader.count()?, length, what)
}

fn in_range(start: Reader<'_>, index: usize, length: usize, what: &str) -> Result<usize> {
    if index < length {
        return Ok(index);
    }
    Err(start.error(format!("{what} {index} is used, but there are only {length}")))
}

/// Calls `read` three times, in order.
pub(super) fn read_three<T>(mut read: impl FnMut() -> Result<T>) -> Result<[T; 3]> {
    Ok([read()?, read()?, read()?])
}

/// Reads an `f32`, and gives 0 for one that is not finite. Exporters write NaN for the normals and texture coordinates
/// of degenerate triangles.
pub(super) fn read_f32_or_zero(reader: &mut Reader<'_>) -> Result<f32> {
    let number = f32::from_le_bytes(reader.array()?);
    Ok(if number.is_finite() { number } else { 0.0 })
}

pub(super) fn read_uv(reader: &mut Reader<'_>) -> Result<Vec2> {
    Ok(vec2(read_f32_or_zero(reader)?, read_f32_or_zero(reader)?))
}

/// Reads three `f32`s and normalises them. Gives `NO_NORMAL` if they have no direction.
pub(super) fn read_normal(reader: &mut Reader<'_>) -> Result<Vec3> {
    Ok(try_normalize(read_three(|| read_f32_or_zero(reader))?.into()).unwrap_or(NO_NORMAL))
}

/// Marks a vertex whose normal has yet to be computed.
pub(super) const NO_NORMAL: Vec3 = vec3(0.0, 0.0, 0.0);

/// Reads three `f32`s, each clamped between 0 and 1.
pub(super) fn read_rgb(reader: &mut Reader<'_>) -> Result<Color> {
    read_three(|| Ok(reader.f32()?.clamp(0.0, 1.0))).map(|[r, g, b]| Color::rgb(r, g, b))
}

/// Reads four `f32`s, each clamped between 0 and 1.
pub(super) fn read_rgba(reader: &mut Reader<'_>) -> Result<Color> {
    Ok(read_rgb(reader)?.with_alpha(reader.f32()?.clamp(0.0, 1.0)))
}

/// Checks that `value`, which was computed from the numbers at `start`, has not overflowed.
pub(super) fn require_finite<T: Finite>(start: Reader<'_>, value: T) -> Result<T> {
    if value.is_all_finite() { Ok(value) } else { Err(start.error("these numbers are too large to work with")) }
}
