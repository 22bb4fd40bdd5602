//! Reading little-endian binary files, with every fault at its offset.

use crate::base::{Error, Place, Result, Vec2, Vec3};

/// A stretch of a file, and a place in it. Nothing is read, and no count is believed, past its end.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    file: &'a [u8],
    at: usize,
    end: usize,
}

macro_rules! numbers {
    ($($name:ident)*) => {$(
        pub(crate) fn $name(&mut self) -> Result<$name> {
            self.array().map($name::from_le_bytes)
        }
    )*};
}

impl<'a> Reader<'a> {
    pub(crate) fn new(file: &'a [u8]) -> Self {
        Self { file, at: 0, end: file.len() }
    }

    /// From the start of the file.
    pub(crate) fn offset(&self) -> usize {
        self.at
    }

    pub(crate) fn remaining(&self) -> usize {
        self.end - self.at
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.at == self.end
    }

    pub(crate) fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::malformed(Place::Offset(self.at as u64), cause)
    }

    /// Passes the next `length` bytes, and returns a reader of them alone.
    pub(crate) fn take(&mut self, length: usize) -> Result<Self> {
        if length > self.remaining() {
            return Err(
                self.error(format!("{length} bytes should follow, but the data ends after {}", self.remaining()))
            );
        }
        self.at += length;
        Ok(Self { at: self.at - length, end: self.at, ..*self })
    }

    /// A reader that starts `offset` bytes further on.
    pub(crate) fn skipped(mut self, offset: usize) -> Result<Self> {
        self.take(offset).map(|_| self)
    }

    pub(crate) fn bytes(&mut self, length: usize) -> Result<&'a [u8]> {
        self.take(length).map(|part| &part.file[part.at..part.end])
    }

    pub(crate) fn array<const LENGTH: usize>(&mut self) -> Result<[u8; LENGTH]> {
        self.bytes(LENGTH).map(|bytes| std::array::from_fn(|index| bytes[index]))
    }

    /// Reads `count` records of `size` bytes each, once it is sure that they are there.
    pub(crate) fn records<T>(
        &mut self,
        count: usize,
        size: usize,
        mut read: impl FnMut(Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut all = self.take(count.saturating_mul(size.max(1)))?;
        (0..count).map(|_| all.take(size).and_then(&mut read)).collect()
    }

    numbers!(u8 i8 u16 i16 u32 i32);

    /// It must be finite.
    pub(crate) fn f32(&mut self) -> Result<f32> {
        let start = *self;
        Some(f32::from_le_bytes(self.array()?))
            .filter(|it| it.is_finite())
            .ok_or_else(|| start.error("this number is not finite"))
    }

    pub(crate) fn vec2(&mut self) -> Result<Vec2> {
        Ok(Vec2::new(self.f32()?, self.f32()?))
    }

    pub(crate) fn vec3(&mut self) -> Result<Vec3> {
        Ok(Vec3::new(self.f32()?, self.f32()?, self.f32()?))
    }

    /// A count or an offset that is stored as an `i32`.
    pub(crate) fn count(&mut self) -> Result<usize> {
        let start = *self;
        self.i32().and_then(|count| {
            usize::try_from(count).map_err(|_| start.error(format!("{count} should not be negative")))
        })
    }

    /// `length` bytes of text that ends at the first zero.
    pub(crate) fn fixed_text(&mut self, length: usize) -> Result<String> {
        self.bytes(length)
            .map(|bytes| String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or(bytes)).into())
    }

    /// Text up to a zero.
    pub(crate) fn text(&mut self) -> Result<String> {
        let length =
            memchr::memchr(0, &self.file[self.at..self.end]).ok_or_else(|| self.error("this text has no end"))?;
        self.fixed_text(length + 1)
    }
}
