//! Primitives that are compressed with `KHR_draco_mesh_compression`.

use std::panic::{AssertUnwindSafe, catch_unwind};

use draco_core::{DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder, PointIndex};

use super::accessors::ComponentType;
use super::document::Document;
use super::json::{extension, required};
use crate::base::Result;
use crate::io::{Json, Reader};

/// The most memory that the decoder is allowed for one point: 32 floats, and their indices.
const MAX_BYTES_PER_POINT: usize = 160;
/// About what the decoder needs for one triangle, with its tables of corners.
const BYTES_PER_TRIANGLE: usize = 64;

pub(super) struct DracoMesh<'a> {
    mesh: Mesh,
    /// The extension's `attributes`: the Draco id of each glTF attribute.
    ids: Json<'a>,
}

impl<'a> DracoMesh<'a> {
    /// `None` if `primitive` is not compressed, or also has its data in plain form.
    pub(super) fn decode(document: &Document<'_>, primitive: Json<'a>) -> Result<Option<Self>> {
        let Some(json) = extension(primitive, "KHR_draco_mesh_compression").present() else { return Ok(None) };
        let positions = document.find("accessors", primitive.get("attributes").get("POSITION"))?.json;
        if positions.get("bufferView").present().is_some() {
            return Ok(None);
        }

        // The stream may hold no more than the accessors declare, and that is charged before it is decoded. Draco
        // splits points at seams, so there may be more of them than declared, but hardly more than there are corners.
        let declared_points = required(positions.get("count"))?.count()?;
        let corners = match primitive.get("indices").present() {
            Some(reference) => required(document.find("accessors", reference)?.json.get("count"))?.count()?,
            None => declared_points,
        };
        let is_list = primitive.get("mode").integer_or(4)? == 4;
        let triangles = if is_list { corners / 3 } else { corners };
        let max_points = declared_points.max(triangles.saturating_mul(3));
        document.spend::<[u8; BYTES_PER_TRIANGLE]>(triangles, json)?;
        document.spend::<[f32; 3]>(declared_points, json)?;
        let limits = DecodeLimits::default()
            .with_max_faces(triangles as u64)
            .with_max_points(max_points as u64)
            .with_max_decoded_bytes(document.budget.remaining().min(max_points as u64 * MAX_BYTES_PER_POINT as u64));

        let mut view = document.buffer_view(json.get("bufferView"))?.bytes;
        let bytes = view.bytes(view.remaining())?;
        // Many primitives may name one stream, and each takes the time to decode it.
        document.spend::<u8>(bytes.len(), json)?;
        let mut mesh = Mesh::new();
        // Third-party decoders can panic on damaged input, by indexing out of bounds or by overflow.
        let decode = || MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh);
        catch_unwind(AssertUnwindSafe(decode))
            .map_err(|_| json.error("the Draco data is too damaged to decode"))?
            .map_err(|error| json.error(format!("the Draco data cannot be decoded: {error}")))?;
        if mesh.num_points() > max_points {
            return Err(json.error(format!("{} points are more than the accessors declare", mesh.num_points())));
        }
        document.count_decompressed(mesh.num_points());
        Ok(Some(Self { mesh, ids: json.get("attributes") }))
    }

    /// Whether the glTF attribute of this name is among the compressed ones.
    pub(super) fn has(&self, attribute: &str) -> bool {
        self.ids.get(attribute).present().is_some()
    }

    /// Three indices for each triangle.
    pub(super) fn indices(&self) -> Vec<u32> {
        self.mesh.faces().iter().flatten().map(|point| point.0).collect()
    }

    /// An attribute's value at each point.
    pub(super) fn elements<T: Copy + Default, const N: usize>(
        &self,
        document: &Document<'_>,
        attribute: &str,
        is_normalized: bool,
        convert: impl Fn(f64) -> T,
    ) -> Result<Vec<[T; N]>> {
        let json = self.ids.get(attribute);
        let id = json.count()?;
        let values = self.mesh.attribute_by_unique_id(id as u32);
        let values = values.ok_or_else(|| json.error(format!("the Draco data has no attribute {id}")))?;
        if usize::from(values.num_components()) != N {
            return Err(json.error(format!("this has {} components instead of {N}", values.num_components())));
        }
        let component_type = match values.data_type() {
            DataType::Int8 => ComponentType::I8,
            DataType::Uint8 => ComponentType::U8,
            DataType::Int16 => ComponentType::I16,
            DataType::Uint16 => ComponentType::U16,
            DataType::Uint32 => ComponentType::U32,
            DataType::Float32 => ComponentType::F32,
            other => return Err(json.error(format!("glTF has no components of Draco's type {other:?}"))),
        };
        document.spend::<[T; N]>(self.mesh.num_points(), json)?;
        let bytes = Reader::new(values.buffer().data());
        let stride = usize::try_from(values.byte_stride()).unwrap_or(usize::MAX);
        let read = |point: usize| -> Result<[T; N]> {
            let index = values.mapped_index(PointIndex(point as u32)).0 as usize;
            let mut reader = bytes.skipped(index.saturating_mul(stride))?;
            let mut element = [T::default(); N];
            for component in &mut element {
                let number = component_type.read(&mut reader)?;
                *component = convert(if is_normalized { component_type.normalize(number) } else { number });
            }
            Ok(element)
        };
        (0..self.mesh.num_points())
            .map(|point| read(point).map_err(|error| json.error(format!("element {point}: {}", error.cause()))))
            .collect()
    }
}
