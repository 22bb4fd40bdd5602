//! What several binary formats read in the same way.

use crate::base::{Color, Finite, Result, Vec2, Vec3, unit, vec2, vec3};
use crate::io::Reader;

/// From a space in which Z is up to the engine's.
pub(super) fn y_up(vector: Vec3) -> Vec3 {
    vec3(vector.x, vector.z, vector.y)
}

pub(super) fn signature(reader: &mut Reader<'_>, expected: &str, format: &str) -> Result<()> {
    let start = *reader;
    match reader.bytes(expected.len()) {
        Ok(found) if found == expected.as_bytes() => Ok(()),
        _ => Err(start.error(format!("this is not {format}, which starts with {expected:?}"))),
    }
}

pub(super) fn version(reader: &mut Reader<'_>, known: std::ops::RangeInclusive<i32>) -> Result<()> {
    let (start, version) = (*reader, reader.i32()?);
    if known.contains(&version) { Ok(()) } else { Err(start.error(format!("version {version} is not known"))) }
}

pub(super) fn counts<const COUNT: usize>(reader: &mut Reader<'_>) -> Result<[usize; COUNT]> {
    let mut counts = [0; COUNT];
    for count in &mut counts {
        *count = reader.count()?;
    }
    Ok(counts)
}

/// A `u16` count, and that many records of `size` bytes.
pub(super) fn list<'a, T>(
    reader: &mut Reader<'a>,
    size: usize,
    read: impl FnMut(Reader<'a>) -> Result<T>,
) -> Result<Vec<T>> {
    let count = reader.u16()?;
    reader.records(count.into(), size, read)
}

/// A `u16` index into a list of `length` of `what`.
pub(super) fn short_index(reader: &mut Reader<'_>, length: usize, what: &str) -> Result<usize> {
    let start = *reader;
    in_range(start, reader.u16()?.into(), length, what)
}

/// Likewise, an `i32`.
pub(super) fn long_index(reader: &mut Reader<'_>, length: usize, what: &str) -> Result<usize> {
    let start = *reader;
    in_range(start, reader.count()?, length, what)
}

fn in_range(place: Reader<'_>, index: usize, length: usize, what: &str) -> Result<usize> {
    if index < length {
        return Ok(index);
    }
    Err(place.error(format!("{what} {index} is used, but there are only {length}")))
}

pub(super) fn three<T>(mut read: impl FnMut() -> Result<T>) -> Result<[T; 3]> {
    Ok([read()?, read()?, read()?])
}

/// Exporters write NaN for the normals and texture coordinates of triangles that have no area. It is read as 0.
pub(super) fn lenient_f32(reader: &mut Reader<'_>) -> Result<f32> {
    Ok(Some(f32::from_le_bytes(reader.array()?)).filter(|number| number.is_finite()).unwrap_or(0.0))
}

pub(super) fn uv(reader: &mut Reader<'_>) -> Result<Vec2> {
    Ok(vec2(lenient_f32(reader)?, lenient_f32(reader)?))
}

/// A unit vector, or zero for one that has no direction.
pub(super) fn normal(reader: &mut Reader<'_>) -> Result<Vec3> {
    Ok(unit(three(|| lenient_f32(reader))?.into()).unwrap_or(NO_NORMAL))
}

pub(super) const NO_NORMAL: Vec3 = vec3(0.0, 0.0, 0.0);

pub(super) fn rgb(reader: &mut Reader<'_>) -> Result<Color> {
    three(|| Ok(reader.f32()?.clamp(0.0, 1.0))).map(|[r, g, b]| Color::rgb(r, g, b))
}

pub(super) fn rgba(reader: &mut Reader<'_>) -> Result<Color> {
    Ok(rgb(reader)?.with_alpha(reader.f32()?.clamp(0.0, 1.0)))
}

/// `value`, unless working it out from the numbers at `place` has overflowed.
pub(super) fn finite<T: Finite>(place: Reader<'_>, value: T) -> Result<T> {
    if value.is_all_finite() { Ok(value) } else { Err(place.error("these numbers are too large to work with")) }
}
