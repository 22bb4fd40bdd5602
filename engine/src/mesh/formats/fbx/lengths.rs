//! Checks the lengths that a file states against the bytes that it has, before ufbx trusts them.

use super::parsing::FREE_BYTES_PER_FILE_BYTE;
use crate::base::{Error, Place, Result};
use crate::io::{Limits, LineCounter};

/// No deflate stream unpacks to more than this many times its size.
const MAX_DEFLATE_RATIO: u64 = 1032;

/// Refuses a text file that has lost its end or part of an array. ufbx takes the end of the file for the end of every
/// open block and does not read an array's count, so it would give part of the model.
pub(super) fn check_text(text: &str) -> Result<()> {
    let error_at = |offset: usize, cause: &str| {
        Error::malformed(Place::Line(LineCounter::new(text).line_at(offset as u64)), cause.to_owned())
    };
    let mut depth = 0_usize;
    // The byte that ends the present string or comment.
    let mut closing = None;
    for (offset, byte) in text.bytes().enumerate() {
        match (closing, byte) {
            (Some(b'"'), b'"') | (Some(b'\n'), b'\n' | b'\r') => closing = None,
            (None, b'"') => closing = Some(b'"'),
            (None, b';') => closing = Some(b'\n'),
            (None, b'{') => depth += 1,
            (None, b'}') => depth = depth.saturating_sub(1),
            (None, b'*') => {
                let rest = &text[offset + 1..];
                let count = &rest[..rest.bytes().take_while(u8::is_ascii_digit).count()];
                if !count.is_empty() && !count.parse::<usize>().is_ok_and(|count| count <= rest.len()) {
                    let cause = format!("the file ends early: this array is to have {count:.20} numbers");
                    return Err(error_at(offset, &cause));
                }
            }
            _ => {}
        }
    }
    if depth > 0 {
        return Err(error_at(text.len(), "the file ends early: a `{` is never closed"));
    }
    Ok(())
}

/// Refuses a binary file with a list, a string or an array that is longer than its data. ufbx would allocate the whole
/// stated length first. Any other damage is left for ufbx to find.
pub(super) fn check_binary(bytes: &[u8], limits: Limits) -> Result<()> {
    const BYTE_ORDER_OFFSET: u64 = 22;
    const FIRST_RECORD_OFFSET: u64 = 27;
    let file = BinaryFile { bytes, is_big_endian: bytes.get(BYTE_ORDER_OFFSET as usize).is_some_and(|&it| it != 0) };
    let width = if file.number(BYTE_ORDER_OFFSET + 1, 4) >= Some(7500) { 8 } else { 4 };
    let mut offset = FIRST_RECORD_OFFSET;
    let mut top_level_end = 0;
    // A record has the offset of its end, the count and the length of its values, its name, its values and its children.
    while let Some(name_length) = file.number(offset + 3 * width, 1) {
        let [end, count, length] = [0, 1, 2].map(|field| file.number(offset + field * width, width).unwrap_or(0));
        // These bytes may be no record at all, in a file that ufbx can read or explain better.
        if end > bytes.len() as u64 {
            break;
        }
        if offset >= top_level_end {
            if end == 0 {
                break;
            }
            top_level_end = end;
        }
        if count > bytes.len() as u64 {
            return Err(Error::malformed(Place::Offset(offset), format!("the file is too short for {count} values")));
        }
        offset += 3 * width + 1 + name_length;
        let values_end = offset.saturating_add(length).min(bytes.len() as u64);
        for _ in 0..count {
            let Some(size) = file.value_size(offset, limits)? else { break };
            offset += size;
        }
        offset = offset.max(values_end);
    }
    Ok(())
}

struct BinaryFile<'a> {
    bytes: &'a [u8],
    is_big_endian: bool,
}

impl BinaryFile<'_> {
    /// The unsigned number of `width` bytes at `offset`.
    fn number(&self, offset: u64, width: u64) -> Option<u64> {
        let bytes = self.bytes.get(usize::try_from(offset).ok()?..)?.get(..width as usize)?.iter();
        let shift_in = |number: u64, &byte: &u8| (number << 8) | u64::from(byte);
        Some(if self.is_big_endian { bytes.fold(0, shift_in) } else { bytes.rev().fold(0, shift_in) })
    }

    /// The bytes that the value at `offset` takes. `None` if no value starts there.
    fn value_size(&self, offset: u64, limits: Limits) -> Result<Option<u64>> {
        let Some(code) = self.number(offset, 1).map(|code| code as u8) else { return Ok(None) };
        let field = |index: u64| self.number(offset + 1 + 4 * index, 4).unwrap_or(0);
        let place = Place::Offset(offset);
        let item_size = match code.to_ascii_uppercase() {
            b'B' | b'C' | b'Z' | b'S' | b'R' => 1,
            b'Y' => 2,
            b'I' | b'F' => 4,
            b'L' | b'D' => 8,
            _ => return Ok(None),
        };
        let size = if code.is_ascii_lowercase() {
            let [count, encoding, stored] = [0, 1, 2].map(field);
            let unpacked = count * item_size;
            let is_deflated = encoding == 1;
            if is_deflated {
                let free = self.bytes.len().saturating_mul(FREE_BYTES_PER_FILE_BYTE) as u64;
                limits.check_unpacked_bytes(unpacked.saturating_sub(free)).map_err(|error| error.at(place))?;
            }
            if unpacked > stored * if is_deflated { MAX_DEFLATE_RATIO } else { 1 } {
                return Err(Error::malformed(place, format!("an array of {count} numbers has only {stored} bytes")));
            }
            13 + stored
        } else if matches!(code, b'S' | b'R') {
            5 + field(0)
        } else {
            1 + item_size
        };
        if offset + size > self.bytes.len() as u64 {
            return Err(Error::malformed(place, format!("the file ends within a value of {size} bytes")));
        }
        Ok(Some(size))
    }
}
