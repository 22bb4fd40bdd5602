//! The numbers and strings of a `.skel` file.

use crate::base::{Error, Place, Result, Vec2, vec2};
use crate::io::Limits;

pub(super) struct Input<'a> {
    bytes: &'a [u8],
    offset: usize,
    pub(super) strings: Vec<&'a str>,
    /// One byte can stand for a long string of the table.
    referred_bytes: u64,
    limits: Limits,
}

/// Eight switches.
#[derive(Clone, Copy)]
pub(super) struct Flags(pub(super) u8);

impl Flags {
    pub(super) fn has(self, bit: usize) -> bool {
        self.0 >> bit & 1 == 1
    }
}

impl<'a> Input<'a> {
    pub(super) fn new(bytes: &'a [u8], limits: Limits) -> Self {
        Self { bytes, offset: 0, strings: Vec::new(), referred_bytes: 0, limits }
    }

    pub(super) fn place(&self) -> Place {
        Place::Offset(self.offset as u64)
    }

    pub(super) fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::malformed(self.place(), cause)
    }

    pub(super) fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        let bytes = self.bytes[self.offset..].get(..count).ok_or_else(|| self.error("the file is cut short"))?;
        self.offset += count;
        Ok(bytes)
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

    pub(super) fn word(&mut self, bytes: usize) -> Result<u32> {
        Ok(self.take(bytes)?.iter().fold(0, |word, &byte| word << 8 | u32::from(byte)))
    }

    pub(super) fn float(&mut self) -> Result<f32> {
        Some(f32::from_bits(self.word(4)?))
            .filter(|it| it.is_finite())
            .ok_or_else(|| self.error("a number is not finite"))
    }

    pub(super) fn float_if(&mut self, is_present: bool, default: f32) -> Result<f32> {
        if is_present { self.float() } else { Ok(default) }
    }

    pub(super) fn floats<const COUNT: usize>(&mut self) -> Result<[f32; COUNT]> {
        let mut numbers = [0.0; COUNT];
        numbers.iter_mut().try_for_each(|number| self.float().map(|read| *number = read)).map(|()| numbers)
    }

    pub(super) fn point(&mut self) -> Result<Vec2> {
        Ok(vec2(self.float()?, self.float()?))
    }

    pub(super) fn fraction(&mut self) -> Result<f32> {
        Ok(f32::from(self.byte()?) / 255.0)
    }

    pub(super) fn color(&mut self) -> Result<[f32; 4]> {
        Ok([self.fraction()?, self.fraction()?, self.fraction()?, self.fraction()?])
    }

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

    pub(super) fn zigzag(&mut self) -> Result<i32> {
        self.varint().map(|number| (number.cast_unsigned() >> 1).cast_signed() ^ -(number & 1))
    }

    pub(super) fn count(&mut self) -> Result<usize> {
        usize::try_from(self.varint()?).map_err(|_| self.error("a count is negative"))
    }

    pub(super) fn index(&mut self, what: &str, count: usize) -> Result<usize> {
        let index = self.count()?;
        if index < count { Ok(index) } else { Err(self.error(format!("there is no {what} {index}"))) }
    }

    pub(super) fn pick<T: Copy>(&self, what: &str, choices: &[(&str, T)], index: usize) -> Result<T> {
        choices.get(index).map(|choice| choice.1).ok_or_else(|| self.error(format!("there is no {what} {index}")))
    }

    pub(super) fn choice<T: Copy>(&mut self, what: &str, choices: &[(&str, T)]) -> Result<T> {
        self.count().and_then(|index| self.pick(what, choices, index))
    }

    pub(super) fn optional_text(&mut self) -> Result<Option<&'a str>> {
        let Some(length) = self.count()?.checked_sub(1) else { return Ok(None) };
        str::from_utf8(self.take(length)?).map(Some).map_err(|_| self.error("a name is not UTF-8"))
    }

    pub(super) fn text(&mut self) -> Result<&'a str> {
        self.optional_text().map(Option::unwrap_or_default)
    }

    /// A string of the table.
    pub(super) fn shared_text(&mut self) -> Result<Option<&'a str>> {
        let text = self.index("string", self.strings.len() + 1)?.checked_sub(1).map(|index| self.strings[index]);
        self.referred_bytes += text.map_or(0, str::len) as u64;
        self.limits.check_unpacked_bytes(self.referred_bytes).map(|()| text)
    }

    /// Memory grows only as items are really read, so a count that lies costs nothing.
    pub(super) fn repeat<T>(&mut self, count: usize, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..count).map(|_| read(self)).collect()
    }

    /// A count, and that many items.
    pub(super) fn list<T>(&mut self, read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.count().and_then(|count| self.repeat(count, read))
    }

    pub(super) fn each(&mut self, read: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.list(read).map(drop)
    }
}
