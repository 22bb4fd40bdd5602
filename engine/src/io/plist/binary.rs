//! Apple's binary property lists (`bplist00`).
//!
//! Objects refer to each other by index, so a small file can describe a cycle or an exponentially large tree. The
//! depth and the expanded size are therefore checked against the limits before any object is built.

use std::collections::HashMap;

use super::{Plist, Value};
use crate::base::{Error, Place, Result};
use crate::io::{Encoding, Limits};

const TRAILER_BYTES: usize = 32;

// Where the trailer's fields are, from its start.
const TRAILER_OFFSET_SIZE: usize = 6;
const TRAILER_REFERENCE_SIZE: usize = 7;
const TRAILER_ROOT_OBJECT: usize = 16;
const TRAILER_OFFSET_TABLE: usize = 24;

// Object types: the high nibble of an object's marker byte.
const SINGLETON: usize = 0x0;
const INTEGER: usize = 0x1;
const REAL: usize = 0x2;
const DATE: usize = 0x3;
const DATA: usize = 0x4;
const ASCII_STRING: usize = 0x5;
const UTF_16_STRING: usize = 0x6;
const ARRAY: usize = 0xA;
const DICTIONARY: usize = 0xD;

// The low nibble of a singleton's marker.
const FALSE: usize = 0x8;
const TRUE: usize = 0x9;

/// The low nibble of a marker whose count follows as an integer object.
const EXTENDED_COUNT: usize = 0xF;

struct Parser<'a> {
    bytes: &'a [u8],
    /// Where the table of object offsets starts.
    offset_table: usize,
    /// Bytes in an entry of the offset table.
    offset_size: usize,
    /// Bytes in a reference to an object.
    reference_size: usize,
    limits: &'a Limits,
    /// The memory that each object takes with all its descendants, by the object's offset.
    expanded_sizes: HashMap<usize, u64>,
}

struct ObjectHeader {
    offset: usize,
    marker: usize,
    /// How many bytes, characters, items or key-value pairs the object has.
    count: usize,
    /// The offset of the first of them.
    data_offset: usize,
}

pub(super) fn parse(bytes: &[u8], limits: &Limits) -> Result<Plist> {
    let trailer = bytes.len().saturating_sub(TRAILER_BYTES);
    let mut parser =
        Parser { bytes, offset_table: 0, offset_size: 0, reference_size: 0, limits, expanded_sizes: HashMap::new() };
    parser.offset_table = parser.read_usize(trailer + TRAILER_OFFSET_TABLE, 8)?;
    parser.offset_size = parser.read_usize(trailer + TRAILER_OFFSET_SIZE, 1)?;
    parser.reference_size = parser.read_usize(trailer + TRAILER_REFERENCE_SIZE, 1)?;
    let sizes_are_valid = (1..=8).contains(&parser.offset_size) && (1..=8).contains(&parser.reference_size);
    if parser.offset_table >= trailer || !sizes_are_valid {
        return Err(malformed(trailer, "the property list is truncated or damaged: it does not end in a trailer"));
    }
    let root = parser.read_usize(trailer + TRAILER_ROOT_OBJECT, 8)?;
    parser.check_expanded_size(root, 1)?;
    parser.read_object(root, 1)
}

impl<'a> Parser<'a> {
    fn read_header(&self, index: usize, depth: usize) -> Result<ObjectHeader> {
        let table_entry = self.offset_table.saturating_add(index.saturating_mul(self.offset_size));
        let offset = self.read_usize(table_entry, self.offset_size)?;
        let marker = self.read_usize(offset, 1)?;
        self.limits.check_nesting(depth).map_err(|error| error.at(Place::Offset(offset as u64)))?;
        if marker >> 4 < DATA || marker & 0xF != EXTENDED_COUNT {
            return Ok(ObjectHeader { offset, marker, count: marker & 0xF, data_offset: offset + 1 });
        }
        let count_size = 1 << (self.read_usize(offset + 1, 1)? & 3);
        let count = self.read_usize(offset + 2, count_size)?;
        Ok(ObjectHeader { offset, marker, count, data_offset: offset + 2 + count_size })
    }

    /// The object indices of an array's items, or of a dictionary's keys and then its values.
    fn read_references(&self, header: &ObjectHeader) -> Result<Vec<usize>> {
        let count = match header.marker >> 4 {
            ARRAY => header.count,
            DICTIONARY => header.count.saturating_mul(2),
            _ => return Ok(Vec::new()),
        };
        let size = self.reference_size;
        self.slice(header.data_offset, count.saturating_mul(size))?;
        (0..count).map(|index| self.read_usize(header.data_offset + index * size, size)).collect()
    }

    /// Returns the memory that object `index` would take with its descendants, or an error if that passes the limit.
    fn check_expanded_size(&mut self, index: usize, depth: usize) -> Result<u64> {
        let header = self.read_header(index, depth)?;
        if let Some(&size) = self.expanded_sizes.get(&header.offset) {
            return Ok(size);
        }
        let mut size = (size_of::<Plist>() + header.count.min(self.bytes.len())) as u64;
        for child in self.read_references(&header)? {
            size = size.saturating_add(self.check_expanded_size(child, depth + 1)?);
            self.limits.check_unpacked_bytes(size).map_err(|error| error.at(Place::Offset(header.offset as u64)))?;
        }
        self.expanded_sizes.insert(header.offset, size);
        Ok(size)
    }

    fn read_object(&self, index: usize, depth: usize) -> Result<Plist> {
        let header @ ObjectHeader { offset, marker, count, data_offset } = self.read_header(index, depth)?;
        // A number's low nibble is the base 2 logarithm of its size in bytes.
        let low_nibble = marker & 0xF;
        let value = match (marker >> 4, low_nibble) {
            (SINGLETON, FALSE | TRUE) => Value::Bool(low_nibble == TRUE),
            (INTEGER, 0..=3) => Value::Number(self.read_u64(data_offset, 1 << low_nibble)?.cast_signed() as f64),
            (REAL, 2) => Value::Number(f32::from_bits(self.read_u64(data_offset, 4)? as u32).into()),
            (REAL | DATE, 3) => Value::Number(f64::from_bits(self.read_u64(data_offset, 8)?)),
            (DATA, _) => Value::Data(self.slice(data_offset, count)?.to_vec()),
            (ASCII_STRING, _) => Value::Text(Encoding::default().decode(self.slice(data_offset, count)?).into()),
            (UTF_16_STRING, _) => {
                let (text, ..) = encoding_rs::UTF_16BE.decode(self.slice(data_offset, count.saturating_mul(2))?);
                Value::Text(text.into())
            }
            (ARRAY, _) => Value::Array(self.read_children(&header, depth)?),
            (DICTIONARY, _) => {
                let mut keys = self.read_children(&header, depth)?;
                let values = keys.split_off(count);
                Value::Dict(keys.iter().map(|key| key.text().to_owned()).zip(values).collect())
            }
            _ => return Err(malformed(offset, format!("{marker:#04x} starts no object of a property list"))),
        };
        Ok(Plist { value, place: Some(Place::Offset(offset as u64)) })
    }

    fn read_children(&self, header: &ObjectHeader, depth: usize) -> Result<Vec<Plist>> {
        let references = self.read_references(header)?;
        let mut children = Vec::with_capacity(references.len());
        for index in references {
            children.push(self.read_object(index, depth + 1)?);
        }
        Ok(children)
    }

    /// Like `read_u64`, saturating at `usize::MAX`.
    fn read_usize(&self, offset: usize, size: usize) -> Result<usize> {
        self.read_u64(offset, size).map(|value| value.try_into().unwrap_or(usize::MAX))
    }

    /// Reads a big-endian integer of `size` bytes.
    fn read_u64(&self, offset: usize, size: usize) -> Result<u64> {
        Ok(self.slice(offset, size)?.iter().fold(0, |value, &byte| value << 8 | u64::from(byte)))
    }

    fn slice(&self, offset: usize, size: usize) -> Result<&'a [u8]> {
        let slice = self.bytes.get(offset..).and_then(|rest| rest.get(..size));
        slice.ok_or_else(|| {
            let cause = "the property list is truncated or damaged: it points past its end";
            malformed(offset.min(self.bytes.len()), cause)
        })
    }
}

fn malformed(offset: usize, cause: impl std::fmt::Display) -> Error {
    Error::malformed(Place::Offset(offset as u64), cause)
}
