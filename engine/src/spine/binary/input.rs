//! Reading the primitive values of a `.skel` file: big-endian numbers, varints and strings.

use std::borrow::Cow;

use crate::base::{Error, Place, Result, Vec2, vec2};
use crate::io::{Encoding, Limits};

/// A cursor over a file's bytes. Every read checks its bounds.
pub(super) struct Input<'a> {
    bytes: &'a [u8],
    offset: usize,
    /// The string table. `None` before 3.8, where each string is stored where it is used.
    pub(super) strings: Option<Vec<Cow<'a, str>>>,
    /// The total length of the table's strings that have been referred to. It is limited, because one byte can stand
    /// for a long string.
    referenced_bytes: u64,
    limits: Limits,
}

/// A byte of packed flags. Bit 0 is the lowest.
#[derive(Clone, Copy)]
pub(super) struct Flags(pub(super) u8);

impl Flags {
    pub(super) fn has(self, bit: usize) -> bool {
        self.0 >> bit & 1 == 1
    }

    /// The number that `bits` consecutive bits hold, from `first_bit` up.
    pub(super) fn field(self, first_bit: usize, bits: usize) -> usize {
        usize::from(self.0) >> first_bit & ((1 << bits) - 1)
    }
}

impl<'a> Input<'a> {
    pub(super) fn new(bytes: &'a [u8], limits: Limits) -> Self {
        Self { bytes, offset: 0, strings: None, referenced_bytes: 0, limits }
    }

    pub(super) fn offset(&self) -> usize {
        self.offset
    }

    pub(super) fn place(&self) -> Place {
        Place::Offset(self.offset as u64)
    }

    pub(super) fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::malformed(self.place(), cause)
    }

    pub(super) fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        let bytes = self.rest().get(..count).ok_or_else(|| self.error("the file is cut short"))?;
        self.offset += count;
        Ok(bytes)
    }

    pub(super) fn rest(&self) -> &'a [u8] {
        &self.bytes[self.offset..]
    }

    pub(super) fn byte(&mut self) -> Result<u8> {
        Ok(self.take(1)?[0])
    }

    pub(super) fn flag(&mut self) -> Result<bool> {
        Ok(self.byte()? != 0)
    }

    pub(super) fn flags(&mut self) -> Result<Flags> {
        self.byte().map(Flags)
    }

    /// An unsigned integer of up to four bytes.
    pub(super) fn big_endian(&mut self, bytes: usize) -> Result<u32> {
        Ok(self.take(bytes)?.iter().fold(0, |number, &byte| number << 8 | u32::from(byte)))
    }

    pub(super) fn float(&mut self) -> Result<f32> {
        let number = f32::from_bits(self.big_endian(4)?);
        if number.is_finite() { Ok(number) } else { Err(self.error("a number is not finite")) }
    }

    pub(super) fn float_if(&mut self, is_present: bool, default: f32) -> Result<f32> {
        if is_present { self.float() } else { Ok(default) }
    }

    pub(super) fn floats<const COUNT: usize>(&mut self) -> Result<[f32; COUNT]> {
        let mut numbers = [0.0; COUNT];
        for number in &mut numbers {
            *number = self.float()?;
        }
        Ok(numbers)
    }

    pub(super) fn point(&mut self) -> Result<Vec2> {
        Ok(vec2(self.float()?, self.float()?))
    }

    /// A byte, scaled to the range from 0 to 1.
    pub(super) fn unorm8(&mut self) -> Result<f32> {
        Ok(f32::from(self.byte()?) / 255.0)
    }

    pub(super) fn color(&mut self) -> Result<[f32; 4]> {
        Ok([self.unorm8()?, self.unorm8()?, self.unorm8()?, self.unorm8()?])
    }

    /// Up to five bytes of seven bits each, lowest first. The top bit of a byte says that another follows.
    pub(super) fn varint(&mut self) -> Result<i32> {
        let mut number = 0;
        for shift in [0, 7, 14, 21, 28] {
            let byte = self.byte()?;
            number |= i32::from(byte & 127) << shift;
            if byte < 128 {
                break;
            }
        }
        Ok(number)
    }

    /// A varint in zigzag encoding, which counts 0, -1, 1, -2 and so on.
    pub(super) fn zigzag(&mut self) -> Result<i32> {
        self.varint().map(|number| (number.cast_unsigned() >> 1).cast_signed() ^ -(number & 1))
    }

    pub(super) fn count(&mut self) -> Result<usize> {
        usize::try_from(self.varint()?).map_err(|_| self.error("a count is negative"))
    }

    /// An index that must be below `count`. An error calls the item a `what`.
    pub(super) fn index(&mut self, what: &str, count: usize) -> Result<usize> {
        let index = self.count()?;
        if index < count { Ok(index) } else { Err(self.error(format!("there is no {what} {index}"))) }
    }

    /// The choice at an `index` that the caller has already read.
    pub(super) fn pick<T: Copy>(&self, what: &str, choices: &[(&str, T)], index: usize) -> Result<T> {
        choices.get(index).map(|choice| choice.1).ok_or_else(|| self.error(format!("there is no {what} {index}")))
    }

    /// Reads an index, and gives the choice there.
    pub(super) fn choice<T: Copy>(&mut self, what: &str, choices: &[(&str, T)]) -> Result<T> {
        self.count().and_then(|index| self.pick(what, choices, index))
    }

    /// A string, or `None` for null. The format's strings are UTF-8, so no code page applies to them.
    pub(super) fn optional_text(&mut self) -> Result<Option<Cow<'a, str>>> {
        let Some(length) = self.count()?.checked_sub(1) else { return Ok(None) };
        Ok(Some(Encoding::default().decode(self.take(length)?)))
    }

    pub(super) fn text(&mut self) -> Result<Cow<'a, str>> {
        self.optional_text().map(Option::unwrap_or_default)
    }

    /// A reference into the string table or, if the file has no table, a string.
    pub(super) fn string_ref(&mut self) -> Result<Option<Cow<'a, str>>> {
        let Some(count) = self.strings.as_ref().map(Vec::len) else { return self.optional_text() };
        let index = self.index("string", count + 1)?.checked_sub(1);
        let text = self.strings.as_ref().zip(index).map(|(strings, index)| strings[index].clone());
        self.referenced_bytes += text.as_deref().map_or(0, str::len) as u64;
        self.limits.check_unpacked_bytes(self.referenced_bytes)?;
        Ok(text)
    }

    /// Reads `count` items. Memory grows only as items are really read, so a damaged count cannot exhaust it.
    pub(super) fn repeat<T>(&mut self, count: usize, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..count).map(|_| read(self)).collect()
    }

    /// Reads a count, and that many items.
    pub(super) fn list<T>(&mut self, read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.count().and_then(|count| self.repeat(count, read))
    }

    /// As `list`, for a `read` that stores the item itself.
    pub(super) fn read_each(&mut self, read: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.list(read).map(drop)
    }
}
