//! Recognises, in one pass over their bytes, the lines that need no tidying. In a real file that is nearly all.
//!
//! Whatever is refused here goes the thorough way, which also words the errors.

/// A line that tobj reads correctly as it stands.
pub(super) enum CleanLine {
    /// Of the positions (0), the texture coordinates (1) or the normals (2).
    Vector { list: usize },
    /// With indices that are all in range, and whether every corner has texture coordinates, and normals.
    Face { form: [bool; 2] },
}

/// The line that `text` starts with and what follows it, if it is clean. `counts` are the lengths of the three lists.
#[inline]
pub(super) fn clean_line<'a>(text: &'a [u8], counts: &[usize; 3]) -> Option<(CleanLine, &'a [u8])> {
    let (line, rest) = match text {
        [b'v', b' ', ..] => (CleanLine::Vector { list: 0 }, decimals(&text[1..], 3)?),
        [b'v', b't', b' ', ..] => (CleanLine::Vector { list: 1 }, decimals(&text[2..], 2)?),
        [b'v', b'n', b' ', ..] => (CleanLine::Vector { list: 2 }, decimals(&text[2..], 3)?),
        [b'f', b' ', ..] => corners(&text[1..], counts).map(|(form, rest)| (CleanLine::Face { form }, rest))?,
        _ => return None,
    };
    match after_spaces(rest) {
        [b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..] => Some((line, rest)),
        _ => None,
    }
}

/// Passes `count` numbers like ` -12.5`, which are too short to be infinite.
fn decimals(mut text: &[u8], count: usize) -> Option<&[u8]> {
    for _ in 0..count {
        text = after_spaces(text.strip_prefix(b" ")?);
        text = after_digits(text.strip_prefix(b"-").unwrap_or(text))?;
        if let [b'.', fraction @ ..] = text {
            text = after_digits(fraction)?;
        }
    }
    Some(text)
}

fn corners<'a>(mut text: &'a [u8], counts: &[usize; 3]) -> Option<([bool; 2], &'a [u8])> {
    let (mut count, mut form) = (0, [false; 2]);
    while let [b' ', b'0'..=b'9' | b'-', ..] = text {
        let mut own_form = [false; 2];
        text = after_index(&text[1..], counts[0])?;
        if let [b'/', b'0'..=b'9' | b'-', ..] = text {
            (text, own_form[0]) = (after_index(&text[1..], counts[1])?, true);
        } else if let [b'/', b'/', ..] = text {
            text = &text[1..];
        }
        if let [b'/', normal @ ..] = text {
            (text, own_form[1]) = (after_index(normal, counts[2])?, true);
        }
        if count > 0 && own_form != form {
            return None;
        }
        (count, form) = (count + 1, own_form);
    }
    (count >= 3).then_some((form, text))
}

#[inline]
fn after_index(text: &[u8], count: usize) -> Option<&[u8]> {
    let (mut text, mut distance) = (text.strip_prefix(b"-").unwrap_or(text), 0);
    while let [digit @ b'0'..=b'9', rest @ ..] = text
        && distance <= count
    {
        (text, distance) = (rest, distance.saturating_mul(10) + usize::from(digit - b'0'));
    }
    (1..=count).contains(&distance).then_some(text)
}

#[inline]
fn after_digits(text: &[u8]) -> Option<&[u8]> {
    let length = text.iter().position(|byte| !byte.is_ascii_digit())?;
    (1..30).contains(&length).then(|| &text[length..])
}

#[inline]
fn after_spaces(mut text: &[u8]) -> &[u8] {
    while let [b' ', rest @ ..] = text {
        text = rest;
    }
    text
}
