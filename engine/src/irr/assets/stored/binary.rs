//! The bytes of a stored asset: little-endian numbers, compressed with zlib and written in base64.

use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::ZlibEncoder;

use super::{AssetType, DATA, Sharing};
use crate::base::Result;
use crate::io::{Reader, from_base64, inflate};
use crate::irr::assets::load_context::LoadContext;
use crate::irr::assets::save_context::SaveContext;
use crate::irr::format::attributes::Attributes;

/// Builds the binary data of a stored asset. An optional value is written as a list of zero or one items.
#[derive(Default)]
pub(super) struct BinaryWriter(Vec<u8>);

impl BinaryWriter {
    pub(super) fn u32(&mut self, number: u32) {
        self.0.extend(number.to_le_bytes());
    }

    /// Writes a count or an index. A mesh that can be drawn never needs more than 32 bits for one.
    pub(super) fn index(&mut self, index: usize) {
        self.u32(index as u32);
    }

    pub(super) fn floats(&mut self, numbers: &[f32]) {
        for number in numbers {
            self.0.extend_from_slice(&number.to_le_bytes());
        }
    }

    pub(super) fn text(&mut self, text: &str) {
        self.index(text.len());
        self.0.extend(text.as_bytes());
    }

    /// Writes the number of `items`, and then each of them.
    pub(super) fn list<I: IntoIterator<IntoIter: ExactSizeIterator>>(
        &mut self,
        items: I,
        mut write: impl FnMut(&mut Self, I::Item),
    ) {
        let items = items.into_iter();
        self.index(items.len());
        for item in items {
            write(self, item);
        }
    }

    /// Stores an asset that has these bytes after its other `attributes`, and returns its name.
    pub(super) fn store(
        self,
        context: &SaveContext<'_>,
        asset_type: AssetType,
        mut attributes: Attributes,
    ) -> Result<String> {
        let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(&self.0)?;
        attributes.append(DATA, STANDARD.encode(encoder.finish()?));
        let added = context.stored.add(asset_type, Sharing::Merge, attributes);
        if added.is_new {
            context.charge(|budget| budget.add_unpacked_bytes(self.0.len()))?;
        }
        Ok(added.name)
    }
}

/// Decodes and decompresses the data of `asset`. This is the inverse of [`BinaryWriter::store`].
pub(super) fn decode_data(context: &LoadContext<'_>, asset: &Attributes) -> Result<Vec<u8>> {
    let compressed = from_base64(asset.text(DATA).unwrap_or_default())?;
    let bytes = inflate(&compressed, &context.scene().services.files.limits())?;
    context.budget.add_unpacked_bytes(bytes.len())?;
    Ok(bytes)
}

pub(super) fn read_index(reader: &mut Reader<'_>) -> Result<usize> {
    reader.u32().map(|index| index as usize)
}

/// Reads floats without checking that they are finite. A mesh made in code may have a NaN normal and still be drawn.
pub(super) fn read_floats<const COUNT: usize>(reader: &mut Reader<'_>) -> Result<[f32; COUNT]> {
    let bytes = reader.bytes(4 * COUNT)?.as_chunks::<4>().0;
    Ok(std::array::from_fn(|index| f32::from_le_bytes(bytes[index])))
}

pub(super) fn read_text(reader: &mut Reader<'_>) -> Result<String> {
    let length = read_index(reader)?;
    let bytes = reader.bytes(length)?;
    str::from_utf8(bytes).map(str::to_owned).map_err(|error| reader.error(error))
}

/// Reads a count and then that many items. `read` must consume at least one byte, so that a false count fails at the
/// end of the data.
pub(super) fn read_list<'a, T>(
    reader: &mut Reader<'a>,
    mut read: impl FnMut(&mut Reader<'a>) -> Result<T>,
) -> Result<Vec<T>> {
    (0..reader.u32()?).map(|_| read(reader)).collect()
}
