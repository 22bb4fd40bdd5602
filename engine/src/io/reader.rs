//! A bounds-checked reader of little-endian binary files. Its errors carry the byte offset.

use super::Encoding;
use crate::base::{Error, Place, Result, Vec2, Vec3};

/// A cursor over a byte range of a file. It never reads past the range's end, and never allocates for a count that
/// would not fit in the range.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    file: &'a [u8],
    position: usize,
    end: usize,
    encoding: Encoding,
}

macro_rules! integer_readers {
    ($($name:ident)*) => {$(
        pub(crate) fn $name(&mut self) -> Result<$name> {
            self.array().map($name::from_le_bytes)
        }
    )*};
}

impl<'a> Reader<'a> {
    pub(crate) fn new(file: &'a [u8]) -> Self {
        Self { file, position: 0, end: file.len(), encoding: Encoding::default() }
    }

    /// Sets the encoding that `text` and `fixed_text` decode.
    pub(crate) fn with_encoding(self, encoding: Encoding) -> Self {
        Self { encoding, ..self }
    }

    /// The cursor's byte offset from the start of the file.
    pub(crate) fn offset(&self) -> usize {
        self.position
    }

    pub(crate) fn remaining(&self) -> usize {
        self.end - self.position
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.position == self.end
    }

    pub(crate) fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::malformed(Place::Offset(self.position as u64), cause)
    }

    /// Advances past the next `length` bytes, and returns a reader limited to them.
    pub(crate) fn take(&mut self, length: usize) -> Result<Self> {
        if length > self.remaining() {
            return Err(
                self.error(format!("{length} bytes should follow, but the data ends after {}", self.remaining()))
            );
        }
        self.position += length;
        Ok(Self { position: self.position - length, end: self.position, ..*self })
    }

    /// A reader that starts `offset` bytes further on.
    pub(crate) fn skipped(mut self, offset: usize) -> Result<Self> {
        self.take(offset)?;
        Ok(self)
    }

    pub(crate) fn bytes(&mut self, length: usize) -> Result<&'a [u8]> {
        self.take(length).map(|part| &part.file[part.position..part.end])
    }

    pub(crate) fn array<const LENGTH: usize>(&mut self) -> Result<[u8; LENGTH]> {
        self.bytes(LENGTH).map(|bytes| std::array::from_fn(|index| bytes[index]))
    }

    /// Reads `count` records of `size` bytes each. Checks first that the data is long enough for all of them.
    pub(crate) fn records<T>(
        &mut self,
        count: usize,
        size: usize,
        mut read: impl FnMut(Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut table = self.take(count.saturating_mul(size.max(1)))?;
        (0..count).map(|_| table.take(size).and_then(&mut read)).collect()
    }

    integer_readers!(u8 i8 u16 i16 u32 i32);

    /// Reads a float. NaN and infinity are errors.
    pub(crate) fn f32(&mut self) -> Result<f32> {
        let start = *self;
        let number = f32::from_le_bytes(self.array()?);
        if number.is_finite() { Ok(number) } else { Err(start.error("this number is not finite")) }
    }

    pub(crate) fn vec2(&mut self) -> Result<Vec2> {
        Ok(Vec2::new(self.f32()?, self.f32()?))
    }

    pub(crate) fn vec3(&mut self) -> Result<Vec3> {
        Ok(Vec3::new(self.f32()?, self.f32()?, self.f32()?))
    }

    /// Reads a count or an offset that is stored as an `i32`. A negative one is an error.
    pub(crate) fn count(&mut self) -> Result<usize> {
        let start = *self;
        let count = self.i32()?;
        usize::try_from(count).map_err(|_| start.error(format!("{count} should not be negative")))
    }

    /// Reads a string from a NUL-padded field of `length` bytes.
    pub(crate) fn fixed_text(&mut self, length: usize) -> Result<String> {
        let bytes = self.bytes(length)?;
        let end = memchr::memchr(0, bytes).unwrap_or(length);
        Ok(self.encoding.decode(&bytes[..end]).into_owned())
    }

    /// Reads a NUL-terminated string.
    pub(crate) fn text(&mut self) -> Result<String> {
        let length =
            memchr::memchr(0, &self.file[self.position..self.end]).ok_or_else(|| self.error("this text has no end"))?;
        self.fixed_text(length + 1)
    }
}
