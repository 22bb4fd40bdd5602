//! Buffer views that are compressed with `EXT_meshopt_compression` or `KHR_meshopt_compression`.
//!
//! The decoders assert their preconditions, so every size is checked here first.

use std::panic::{AssertUnwindSafe, catch_unwind};

use bytemuck::{cast_slice, cast_slice_mut};
use optimesh::{indexcodec, vertexcodec, vertexfilter};

use super::document::Document;
use super::json::required;
use crate::base::Result;
use crate::io::Json;

pub(super) const EXTENSIONS: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

/// The extension's object on a buffer or a buffer view.
pub(super) fn extension_of(owner: Json<'_>) -> Option<Json<'_>> {
    owner.get("extensions").any_of(&EXTENSIONS).present()
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Clone, Copy, PartialEq)]
enum Filter {
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

const MODES: [(&str, Mode); 3] =
    [("ATTRIBUTES", Mode::Attributes), ("TRIANGLES", Mode::Triangles), ("INDICES", Mode::Indices)];

const FILTERS: [(&str, Filter); 5] = [
    ("NONE", Filter::None),
    ("OCTAHEDRAL", Filter::Octahedral),
    ("QUATERNION", Filter::Quaternion),
    ("EXPONENTIAL", Filter::Exponential),
    ("COLOR", Filter::Color),
];

/// Decodes the view whose extension object is `json`.
pub(super) fn decode(document: &Document<'_>, json: Json<'_>) -> Result<Vec<u8>> {
    let mode = required(json.get("mode"))?.choice(&MODES)?;
    let filter = json.get("filter").choice(&FILTERS)?;
    let count = required(json.get("count"))?.count()?;
    let stride = required(json.get("byteStride"))?.count()?;
    let is_valid_stride = match (mode, filter) {
        (Mode::Attributes, Filter::None | Filter::Exponential) => {
            (4..=256).contains(&stride) && stride.is_multiple_of(4)
        }
        (Mode::Attributes, Filter::Octahedral | Filter::Color) => matches!(stride, 4 | 8),
        (Mode::Attributes, Filter::Quaternion) => stride == 8,
        (Mode::Triangles | Mode::Indices, Filter::None) => matches!(stride, 2 | 4),
        (Mode::Triangles | Mode::Indices, _) => return Err(json.get("filter").error("indices cannot have a filter")),
    };
    if !is_valid_stride {
        return Err(json.get("byteStride").error(format!("this mode and filter have no elements of {stride} bytes")));
    }
    if mode == Mode::Triangles && !count.is_multiple_of(3) {
        return Err(json.get("count").error(format!("{count} indices are not whole triangles")));
    }
    let mut source = document.buffer_range(json)?;
    let source = source.bytes(source.remaining())?;
    // Once for the decoder's words, and once for the bytes that are kept.
    document.spend::<[u8; 2]>(count.saturating_mul(stride.max(4)), json)?;
    document.count_decompressed(count * stride);

    // Third-party decoders can panic on damaged input, by indexing out of bounds or by overflow.
    let decoded = catch_unwind(AssertUnwindSafe(|| match mode {
        Mode::Attributes => decode_attributes(source, count, stride, filter),
        Mode::Triangles | Mode::Indices => decode_indices(source, count, stride, mode),
    }));
    decoded.ok().flatten().ok_or_else(|| json.error("the meshopt data is damaged or cut short"))
}

fn decode_attributes(source: &[u8], count: usize, stride: usize, filter: Filter) -> Option<Vec<u8>> {
    // Words, so that the filters find their numbers aligned.
    let mut words = vec![0_u32; count * stride / 4];
    vertexcodec::decode_vertex_buffer(cast_slice_mut(&mut words), count, stride, source).ok()?;
    match (filter, stride) {
        (Filter::None, _) => {}
        (Filter::Octahedral, 4) => vertexfilter::decode_filter_oct8(cast_slice_mut(&mut words)),
        (Filter::Octahedral, _) => vertexfilter::decode_filter_oct16(cast_slice_mut(&mut words)),
        (Filter::Quaternion, _) => vertexfilter::decode_filter_quat(cast_slice_mut(&mut words)),
        (Filter::Exponential, _) => vertexfilter::decode_filter_exp(&mut words),
        (Filter::Color, 4) => vertexfilter::decode_filter_color8(cast_slice_mut(&mut words)),
        (Filter::Color, _) => vertexfilter::decode_filter_color16(cast_slice_mut(&mut words)),
    }
    Some(cast_slice(&words).to_vec())
}

fn decode_indices(source: &[u8], count: usize, stride: usize, mode: Mode) -> Option<Vec<u8>> {
    let mut indices = vec![0_u32; count];
    if mode == Mode::Triangles {
        indexcodec::decode_index_buffer(&mut indices, source).ok()?;
    } else {
        indexcodec::decode_index_sequence(&mut indices, source).ok()?;
    }
    Some(indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect())
}
