//! The 3DS chunk tree, and readers for the colour, percentage and text values that many chunks hold.

use super::id;
use crate::base::{Color, Result};
use crate::io::Reader;
use crate::mesh::formats::binary::{read_f32_or_zero, read_list, read_rgb};

const HEADER_BYTES: usize = 6;

#[derive(Clone, Copy)]
pub(super) struct Chunk<'a> {
    /// One of the constants in [`id`].
    pub(super) id: u16,
    pub(super) data: Reader<'a>,
}

impl<'a> Chunk<'a> {
    pub(super) fn read(reader: &mut Reader<'a>) -> Result<Self> {
        let start = *reader;
        let id = reader.u16()?;
        let size = reader.u32()? as usize;
        let Some(data_bytes) = size.checked_sub(HEADER_BYTES) else {
            return Err(start.error(format!("a chunk of {size} bytes is smaller than its header")));
        };
        Ok(Self { id, data: reader.take(data_bytes)? })
    }
}

/// The child chunks of one chunk. The methods that take an `id` look at the first child that has it, except for `all`.
pub(super) struct Chunks<'a>(pub(super) Vec<Chunk<'a>>);

impl<'a> Chunks<'a> {
    /// Splits `reader` into chunks. Trailing bytes that are too few for a header are ignored.
    pub(super) fn read(mut reader: Reader<'a>) -> Result<Self> {
        let mut children = Vec::new();
        while reader.remaining() >= HEADER_BYTES {
            children.push(Chunk::read(&mut reader)?);
        }
        Ok(Self(children))
    }

    /// The data of every child that has this `id`.
    pub(super) fn all(&self, id: u16) -> impl Iterator<Item = Reader<'a>> {
        self.0.iter().filter(move |child| child.id == id).map(|child| child.data)
    }

    pub(super) fn first(&self, id: u16) -> Option<Reader<'a>> {
        self.all(id).next()
    }

    /// The children of the child `id`. There are none if that child is absent.
    pub(super) fn children_of(&self, id: u16) -> Result<Self> {
        self.first(id).map_or(Ok(Self(Vec::new())), Self::read)
    }

    /// The records of the child `id`, which has a `u16` count and records of `size` bytes.
    pub(super) fn list<T>(&self, id: u16, size: usize, read: impl FnMut(Reader<'a>) -> Result<T>) -> Result<Vec<T>> {
        self.first(id).map_or(Ok(Vec::new()), |mut data| read_list(&mut data, size, read))
    }

    /// The string in the child `id`. `None` if it is absent or empty.
    pub(super) fn text(&self, id: u16) -> Result<Option<String>> {
        Ok(self.first(id).map(|mut data| data.text()).transpose()?.filter(|text| !text.is_empty()))
    }

    /// The first colour among the children of the child `id`.
    pub(super) fn color(&self, id: u16) -> Result<Option<Color>> {
        let color = self.children_of(id)?.0.into_iter().find_map(|Chunk { id, mut data }| match id {
            id::BYTE_COLOR | id::LINEAR_BYTE_COLOR => Some(data.array().map(|[r, g, b]| Color::rgb8(r, g, b))),
            id::FLOAT_COLOR | id::LINEAR_FLOAT_COLOR => Some(read_rgb(&mut data)),
            _ => None,
        });
        color.transpose()
    }

    /// The `f32` in the child `id`.
    pub(super) fn number(&self, id: u16) -> Result<Option<f32>> {
        self.first(id).map(|mut data| read_f32_or_zero(&mut data)).transpose()
    }

    /// The percentage among the children of the child `id`, as a fraction from 0 to 1.
    pub(super) fn fraction(&self, id: u16) -> Result<Option<f32>> {
        self.children_of(id)?.direct_fraction()
    }

    /// The first percentage among these chunks, as a fraction from 0 to 1.
    pub(super) fn direct_fraction(&self) -> Result<Option<f32>> {
        let fraction = self.0.iter().find_map(|&Chunk { id, mut data }| match id {
            id::INT_PERCENTAGE => Some(data.i16().map(|percent| f32::from(percent) / 100.0)),
            // Exporters write either a fraction or a percentage here.
            id::FLOAT_PERCENTAGE => Some(data.f32().map(|amount| if amount > 1.0 { amount / 100.0 } else { amount })),
            _ => None,
        });
        Ok(fraction.transpose()?.map(|fraction| fraction.clamp(0.0, 1.0)))
    }
}
