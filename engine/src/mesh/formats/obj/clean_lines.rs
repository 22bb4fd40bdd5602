//! The fast path of the OBJ sanitiser: recognises, in one pass over their bytes, the vertex data that tobj can
//! read unchanged, and the faces that need no mending.
//!
//! A line that is not recognised here takes the slow path in `sanitize.rs`, which also words the errors, so rejecting a
//! valid line is always safe. The fast path assumes that nearly all lines of a real file are clean. To measure its
//! worth again, make `clean_line` return `None` and run `marshlight bench obj`.

use super::corners::Corner;

/// One of the three lists of vertex data that a face's corners index.
#[derive(Clone, Copy)]
pub(super) enum Attribute {
    Position,
    Uv,
    Normal,
}

impl Attribute {
    /// In the order of a corner's indices, `v/vt/vn`.
    pub(super) const ALL: [Self; 3] = [Self::Position, Self::Uv, Self::Normal];
}

/// How many items of each [`Attribute`] a file has defined so far, indexed by `attribute as usize`.
pub(super) type AttributeCounts = [usize; 3];

/// Which optional indices a face's corners have: `v`, `v/vt`, `v//vn` or `v/vt/vn`.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct CornerFormat {
    pub(super) has_uv: bool,
    pub(super) has_normal: bool,
}

impl CornerFormat {
    #[inline]
    pub(super) fn of([_, uv, normal]: Corner) -> Self {
        Self { has_uv: uv != 0, has_normal: normal != 0 }
    }
}

/// A line that needs no mending.
pub(super) enum CleanLine {
    /// A `v`, `vt` or `vn` statement.
    VertexData(Attribute),
    /// An `f` statement whose indices are all in range, and whose corners all have the same format.
    Face(CornerFormat),
}

/// If `text` starts with a clean line, returns that line's type and the text after it. If `has_colors`, a position is
/// clean only with a colour after it. A face's corners replace the contents of `corners`.
#[inline]
pub(super) fn clean_line<'a>(
    text: &'a [u8],
    counts: &AttributeCounts,
    has_colors: bool,
    corners: &mut Vec<Corner>,
) -> Option<(CleanLine, &'a [u8])> {
    let (line, rest) = match text {
        [b'v', b' ', ..] => {
            (CleanLine::VertexData(Attribute::Position), skip_decimals(&text[1..], if has_colors { 6 } else { 3 })?)
        }
        [b'v', b't', b' ', ..] => (CleanLine::VertexData(Attribute::Uv), skip_decimals(&text[2..], 2)?),
        [b'v', b'n', b' ', ..] => (CleanLine::VertexData(Attribute::Normal), skip_decimals(&text[2..], 3)?),
        [b'f', b' ', ..] => {
            read_corners(&text[1..], counts, corners).map(|(format, rest)| (CleanLine::Face(format), rest))?
        }
        _ => return None,
    };
    match skip_spaces(rest) {
        [b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..] => Some((line, rest)),
        _ => None,
    }
}

/// Skips `count` plain decimals such as ` -12.5`. They have no exponent and few digits, so they are finite.
fn skip_decimals(mut text: &[u8], count: usize) -> Option<&[u8]> {
    for _ in 0..count {
        text = skip_spaces(text.strip_prefix(b" ")?);
        text = skip_digits(text.strip_prefix(b"-").unwrap_or(text))?;
        if let [b'.', fraction @ ..] = text {
            text = skip_digits(fraction)?;
        }
    }
    Some(text)
}

/// Reads the corners of a face into `corners`, and returns their common format and the text after them.
#[inline]
fn read_corners<'a>(
    mut text: &'a [u8],
    counts: &AttributeCounts,
    corners: &mut Vec<Corner>,
) -> Option<(CornerFormat, &'a [u8])> {
    corners.clear();
    let mut face_format = CornerFormat::default();
    while let [b' ', b'0'..=b'9' | b'-', ..] = text {
        let mut corner = Corner::default();
        (corner[0], text) = read_index(&text[1..], counts[Attribute::Position as usize])?;
        if let [b'/', b'0'..=b'9' | b'-', ..] = text {
            (corner[1], text) = read_index(&text[1..], counts[Attribute::Uv as usize])?;
        } else if let [b'/', b'/', ..] = text {
            text = &text[1..];
        }
        if let [b'/', normal @ ..] = text {
            (corner[2], text) = read_index(normal, counts[Attribute::Normal as usize])?;
        }
        let format = CornerFormat::of(corner);
        if !corners.is_empty() && format != face_format {
            return None;
        }
        corners.push(corner);
        face_format = format;
    }
    (corners.len() >= 3).then_some((face_format, text))
}

/// Reads an index into a list of `count` items, and returns it with the text after it. `None` if it is out of range.
#[inline(always)]
fn read_index(text: &[u8], count: usize) -> Option<(u32, &[u8])> {
    let digits = text.strip_prefix(b"-");
    let is_negative = digits.is_some();
    let digits = digits.unwrap_or(text);
    // An index that is longer, or that ends the file, is left to the slow path.
    let word = u64::from_le_bytes(*digits.first_chunk()?);
    let length = leading_digits(word);
    if length == 0 || digits.get(length)?.is_ascii_digit() {
        return None;
    }
    // Neighbouring digits are joined into twos, fours and then all eight, after padding with zeros in front.
    let ones = (word << (64 - 8 * length)) & 0x0F0F_0F0F_0F0F_0F0F;
    let twos = (ones.wrapping_mul(1 + (10 << 8)) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (twos.wrapping_mul(1 + (100 << 16)) >> 16) & 0x0000_FFFF_0000_FFFF;
    let magnitude = (fours.wrapping_mul(1 + (10_000 << 32)) >> 32) as usize;
    Some((absolute_index(magnitude, is_negative, count)?, &digits[length..]))
}

/// How many of the bytes of a little-endian `word` are ASCII digits, before the first that is not.
#[inline(always)]
fn leading_digits(word: u64) -> usize {
    let values = word ^ 0x3030_3030_3030_3030;
    // A byte's top bit is set if its value is above 9. A carry can only spoil bytes after such a one.
    let others = (values.wrapping_add(0x7676_7676_7676_7676) | values) & 0x8080_8080_8080_8080;
    others.trailing_zeros() as usize / 8
}

/// An index into a list of `count` items, counted from 1. OBJ counts from 1, or backwards from -1. `None` if it is out
/// of range.
#[inline(always)]
pub(super) fn absolute_index(magnitude: usize, is_negative: bool, count: usize) -> Option<u32> {
    if !(1..=count).contains(&magnitude) {
        return None;
    }
    u32::try_from(if is_negative { count + 1 - magnitude } else { magnitude }).ok()
}

#[inline]
fn skip_digits(text: &[u8]) -> Option<&[u8]> {
    /// A number with no more digits than this before its point cannot overflow an `f32`.
    const MAX_DIGITS: usize = 29;
    let length = text.iter().position(|byte| !byte.is_ascii_digit())?;
    (1..=MAX_DIGITS).contains(&length).then(|| &text[length..])
}

#[inline]
fn skip_spaces(mut text: &[u8]) -> &[u8] {
    while let [b' ', rest @ ..] = text {
        text = rest;
    }
    text
}
