//! The fast path of the OBJ sanitiser: recognises, in one pass over their bytes, the lines that tobj can read
//! unchanged.
//!
//! A line that is not recognised here takes the slow path in `sanitize.rs`, which also words the errors, so rejecting a
//! valid line is always safe. The fast path assumes that nearly all lines of a real file are clean. To measure its
//! worth again, make `clean_line` return `None` and run `marshlight bench obj`.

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

/// A line that tobj reads correctly as it stands.
pub(super) enum CleanLine {
    /// A `v`, `vt` or `vn` statement.
    VertexData(Attribute),
    /// An `f` statement whose indices are all in range, and whose corners all have the same format.
    Face(CornerFormat),
}

/// If `text` starts with a clean line, returns that line's type and the text after it. If `has_colors`, a position is
/// clean only with a colour after it.
#[inline]
pub(super) fn clean_line<'a>(
    text: &'a [u8],
    counts: &AttributeCounts,
    has_colors: bool,
) -> Option<(CleanLine, &'a [u8])> {
    let (line, rest) = match text {
        [b'v', b' ', ..] => {
            (CleanLine::VertexData(Attribute::Position), skip_decimals(&text[1..], if has_colors { 6 } else { 3 })?)
        }
        [b'v', b't', b' ', ..] => (CleanLine::VertexData(Attribute::Uv), skip_decimals(&text[2..], 2)?),
        [b'v', b'n', b' ', ..] => (CleanLine::VertexData(Attribute::Normal), skip_decimals(&text[2..], 3)?),
        [b'f', b' ', ..] => skip_corners(&text[1..], counts).map(|(format, rest)| (CleanLine::Face(format), rest))?,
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

/// Skips the corners of a face, and returns their common format and the text after them.
fn skip_corners<'a>(mut text: &'a [u8], counts: &AttributeCounts) -> Option<(CornerFormat, &'a [u8])> {
    let mut corner_count = 0;
    let mut face_format = CornerFormat::default();
    while let [b' ', b'0'..=b'9' | b'-', ..] = text {
        let mut format = CornerFormat::default();
        text = skip_index(&text[1..], counts[Attribute::Position as usize])?;
        if let [b'/', b'0'..=b'9' | b'-', ..] = text {
            text = skip_index(&text[1..], counts[Attribute::Uv as usize])?;
            format.has_uv = true;
        } else if let [b'/', b'/', ..] = text {
            text = &text[1..];
        }
        if let [b'/', normal @ ..] = text {
            text = skip_index(normal, counts[Attribute::Normal as usize])?;
            format.has_normal = true;
        }
        if corner_count > 0 && format != face_format {
            return None;
        }
        corner_count += 1;
        face_format = format;
    }
    (corner_count >= 3).then_some((face_format, text))
}

/// Skips an index into a list of `count` items. OBJ counts from 1, or backwards from -1. `None` if it is out of range.
#[inline]
fn skip_index(text: &[u8], count: usize) -> Option<&[u8]> {
    let mut text = text.strip_prefix(b"-").unwrap_or(text);
    let mut magnitude = 0;
    while let [digit @ b'0'..=b'9', rest @ ..] = text
        && magnitude <= count
    {
        text = rest;
        magnitude = magnitude.saturating_mul(10) + usize::from(digit - b'0');
    }
    (1..=count).contains(&magnitude).then_some(text)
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
