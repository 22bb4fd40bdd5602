//! Binary property lists. Objects refer to each other by number, so a small file can describe a cycle or a vast tree:
//! both depth and unpacked size are counted as it is read.

use super::{Plist, Value};
use crate::base::{Error, Place, Result};
use crate::io::Limits;

const TRAILER_BYTES: usize = 32;

struct Reader<'a> {
    bytes: &'a [u8],
    offset_size: usize,
    reference_size: usize,
    table: usize,
    limits: &'a Limits,
    unpacked_bytes: u64,
}

pub(super) fn parse(bytes: &[u8], limits: &Limits) -> Result<Plist> {
    let trailer = bytes.len().saturating_sub(TRAILER_BYTES);
    let mut reader = Reader { bytes, offset_size: 0, reference_size: 0, table: 0, limits, unpacked_bytes: 0 };
    reader.table = reader.whole(trailer + 24, 8)?;
    (reader.offset_size, reader.reference_size) = (reader.whole(trailer + 6, 1)?, reader.whole(trailer + 7, 1)?);
    if reader.table >= trailer || [reader.offset_size, reader.reference_size].iter().any(|size| !(1..=8).contains(size))
    {
        return Err(fault(trailer, "the property list is truncated or damaged: it does not end in a trailer"));
    }
    reader.object(reader.whole(trailer + 16, 8)?, 1)
}

impl<'a> Reader<'a> {
    fn object(&mut self, number: usize, depth: usize) -> Result<Plist> {
        let at = self.whole(self.table.saturating_add(number.saturating_mul(self.offset_size)), self.offset_size)?;
        let (marker, place) = (self.whole(at, 1)?, Place::Offset(at as u64));
        let (kind, low) = (marker >> 4, marker & 15);
        let (count, start) = match (kind, low) {
            (4.., 15) => self
                .whole(at + 1, 1)
                .map(|marker| 1 << (marker & 3))
                .and_then(|size| Ok((self.whole(at + 2, size)?, at + 2 + size)))?,
            _ => (low, at + 1),
        };
        self.unpacked_bytes =
            self.unpacked_bytes.saturating_add(size_of::<Plist>() as u64 + count.min(self.bytes.len()) as u64);
        self.limits
            .check_nesting(depth)
            .and(self.limits.check_unpacked_bytes(self.unpacked_bytes))
            .map_err(|error| error.at(place))?;
        let value = match (kind, low) {
            (0, 8 | 9) => Value::Bool(low == 9),
            (1, 0..=3) => Value::Number(self.bits(start, 1 << low)?.cast_signed() as f64),
            (2, 2) => Value::Number(f32::from_bits(self.bits(start, 4)? as u32).into()),
            (2 | 3, 3) => Value::Number(f64::from_bits(self.bits(start, 8)?)),
            (4, _) => Value::Data(self.slice(start, count)?.to_vec()),
            (5, _) => Value::Text(String::from_utf8_lossy(self.slice(start, count)?).into()),
            (6, _) => Value::Text(encoding_rs::UTF_16BE.decode(self.slice(start, count.saturating_mul(2))?).0.into()),
            (10, _) => Value::Array(self.objects(start, count, depth)?),
            (13, _) => {
                let mut keys = self.objects(start, count.saturating_mul(2), depth)?;
                let values = keys.split_off(count);
                Value::Dict(keys.iter().map(|key| key.text().to_owned()).zip(values).collect())
            }
            _ => return Err(fault(at, format!("{marker:#04x} starts no object of a property list"))),
        };
        Ok(Plist { value, place: Some(place) })
    }

    fn objects(&mut self, start: usize, count: usize, depth: usize) -> Result<Vec<Plist>> {
        let size = self.reference_size;
        self.slice(start, count.saturating_mul(size))?;
        (0..count).map(|index| self.object(self.whole(start + index * size, size)?, depth + 1)).collect()
    }

    fn whole(&self, at: usize, size: usize) -> Result<usize> {
        self.bits(at, size).map(|bits| bits.try_into().unwrap_or(usize::MAX))
    }

    fn bits(&self, at: usize, size: usize) -> Result<u64> {
        Ok(self.slice(at, size)?.iter().fold(0, |bits, &byte| bits << 8 | u64::from(byte)))
    }

    fn slice(&self, at: usize, size: usize) -> Result<&'a [u8]> {
        let slice = self.bytes.get(at..).and_then(|rest| rest.get(..size));
        slice.ok_or_else(|| {
            fault(at.min(self.bytes.len()), "the property list is truncated or damaged: it points past its end")
        })
    }
}

fn fault(at: usize, cause: impl std::fmt::Display) -> Error {
    Error::malformed(Place::Offset(at as u64), cause)
}
