//! Adapts the chunks of sanitised OBJ text to the `BufRead` that tobj reads.

use std::borrow::Cow;
use std::io::{self, BufRead, Read};

/// A reader over chunks of text. Each chunk must hold whole lines, and none may be empty, since that means the end.
pub(super) struct ChunkReader<'a, I> {
    rest: I,
    chunk: Cow<'a, str>,
    bytes_read: usize,
}

impl<I> ChunkReader<'_, I> {
    pub(super) fn new(chunks: I) -> Self {
        Self { rest: chunks, chunk: Cow::default(), bytes_read: 0 }
    }
}

impl<'a, I: Iterator<Item = Cow<'a, str>>> Read for ChunkReader<'a, I> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let amount = self.fill_buf()?.read(buffer)?;
        self.consume(amount);
        Ok(amount)
    }
}

impl<'a, I: Iterator<Item = Cow<'a, str>>> BufRead for ChunkReader<'a, I> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.bytes_read == self.chunk.len() {
            self.chunk = self.rest.next().unwrap_or_default();
            self.bytes_read = 0;
        }
        Ok(&self.chunk.as_bytes()[self.bytes_read..])
    }

    /// Overrides the default, which validates each line as UTF-8 again, although a chunk is already a `str` of whole
    /// lines.
    ///
    /// This assumes that tobj reads by `read_line`, and has saved about a tenth of the load time. To measure it again,
    /// delete this method and run `marshlight bench obj`.
    fn read_line(&mut self, line: &mut String) -> io::Result<usize> {
        let rest = self.fill_buf()?;
        let length = memchr::memchr(b'\n', rest).map_or(rest.len(), |end| end + 1);
        line.push_str(&self.chunk[self.bytes_read..][..length]);
        self.consume(length);
        Ok(length)
    }

    fn consume(&mut self, amount: usize) {
        self.bytes_read += amount;
    }
}
