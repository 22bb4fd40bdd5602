//! Binary property lists. Objects refer to each other by number, so a small file can describe a cycle or a vast tree:
//! both depth and unpacked size are measured before it is read.

use std::collections::HashMap;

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
    /// What the objects at these offsets unpack to, with all that is in them.
    sizes: HashMap<usize, u64>,
}

struct Header {
    at: usize,
    marker: usize,
    /// Of bytes, letters, items or pairs, which begin at `start`.
    count: usize,
    start: usize,
}

pub(super) fn parse(bytes: &[u8], limits: &Limits) -> Result<Plist> {
    let trailer = bytes.len().saturating_sub(TRAILER_BYTES);
    let mut reader = Reader { bytes, offset_size: 0, reference_size: 0, table: 0, limits, sizes: HashMap::new() };
    reader.table = reader.whole(trailer + 24, 8)?;
    (reader.offset_size, reader.reference_size) = (reader.whole(trailer + 6, 1)?, reader.whole(trailer + 7, 1)?);
    if reader.table >= trailer || [reader.offset_size, reader.reference_size].iter().any(|size| !(1..=8).contains(size))
    {
        return Err(fault(trailer, "the property list is truncated or damaged: it does not end in a trailer"));
    }
    let root = reader.whole(trailer + 16, 8)?;
    reader.measure(root, 1)?;
    reader.object(root, 1)
}

impl<'a> Reader<'a> {
    fn header(&self, number: usize, depth: usize) -> Result<Header> {
        let at = self.whole(self.table.saturating_add(number.saturating_mul(self.offset_size)), self.offset_size)?;
        let marker = self.whole(at, 1)?;
        self.limits.check_nesting(depth).map_err(|error| error.at(Place::Offset(at as u64)))?;
        if marker >> 4 < 4 || marker & 15 < 15 {
            return Ok(Header { at, marker, count: marker & 15, start: at + 1 });
        }
        let size = 1 << (self.whole(at + 1, 1)? & 3);
        Ok(Header { at, marker, count: self.whole(at + 2, size)?, start: at + 2 + size })
    }

    /// An array's items, or a dictionary's keys and then its values.
    fn references(&self, header: &Header) -> Result<Vec<usize>> {
        let count = match header.marker >> 4 {
            10 => header.count,
            13 => header.count.saturating_mul(2),
            _ => return Ok(Vec::new()),
        };
        let size = self.reference_size;
        self.slice(header.start, count.saturating_mul(size))?;
        (0..count).map(|index| self.whole(header.start + index * size, size)).collect()
    }

    fn measure(&mut self, number: usize, depth: usize) -> Result<u64> {
        let header = self.header(number, depth)?;
        if let Some(&size) = self.sizes.get(&header.at) {
            return Ok(size);
        }
        let mut size = (size_of::<Plist>() + header.count.min(self.bytes.len())) as u64;
        for inner in self.references(&header)? {
            size = size.saturating_add(self.measure(inner, depth + 1)?);
            self.limits.check_unpacked_bytes(size).map_err(|error| error.at(Place::Offset(header.at as u64)))?;
        }
        self.sizes.insert(header.at, size);
        Ok(size)
    }

    fn object(&self, number: usize, depth: usize) -> Result<Plist> {
        let header @ Header { at, marker, count, start } = self.header(number, depth)?;
        let (kind, low, place) = (marker >> 4, marker & 15, Place::Offset(at as u64));
        let value = match (kind, low) {
            (0, 8 | 9) => Value::Bool(low == 9),
            (1, 0..=3) => Value::Number(self.bits(start, 1 << low)?.cast_signed() as f64),
            (2, 2) => Value::Number(f32::from_bits(self.bits(start, 4)? as u32).into()),
            (2 | 3, 3) => Value::Number(f64::from_bits(self.bits(start, 8)?)),
            (4, _) => Value::Data(self.slice(start, count)?.to_vec()),
            (5, _) => Value::Text(String::from_utf8_lossy(self.slice(start, count)?).into()),
            (6, _) => Value::Text(encoding_rs::UTF_16BE.decode(self.slice(start, count.saturating_mul(2))?).0.into()),
            (10, _) => Value::Array(self.objects(&header, depth)?),
            (13, _) => {
                let mut keys = self.objects(&header, depth)?;
                let values = keys.split_off(count);
                Value::Dict(keys.iter().map(|key| key.text().to_owned()).zip(values).collect())
            }
            _ => return Err(fault(at, format!("{marker:#04x} starts no object of a property list"))),
        };
        Ok(Plist { value, place: Some(place) })
    }

    fn objects(&self, header: &Header, depth: usize) -> Result<Vec<Plist>> {
        let references = self.references(header)?;
        let mut objects = Vec::with_capacity(references.len());
        for number in references {
            objects.push(self.object(number, depth + 1)?);
        }
        Ok(objects)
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
