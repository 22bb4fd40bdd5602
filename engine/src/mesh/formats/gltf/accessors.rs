//! glTF accessors: typed arrays in the buffers, which may be strided, normalised or sparse.

use super::document::{BufferView, Document};
use super::json::required;
use crate::base::Result;
use crate::io::{Json, Reader};

/// An accessor's `componentType`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ComponentType {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl ComponentType {
    /// Reads the `componentType` of `owner`. Its values are OpenGL's enumerants.
    fn of(owner: Json<'_>) -> Result<Self> {
        let json = required(owner.get("componentType"))?;
        Ok(match json.count()? {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            other => return Err(json.error(format!("{other} is not a type of component"))),
        })
    }

    /// Reads a `componentType` that must be an unsigned integer type, as that of indices is.
    fn unsigned(owner: Json<'_>) -> Result<Self> {
        match Self::of(owner)? {
            component_type @ (Self::U8 | Self::U16 | Self::U32) => Ok(component_type),
            _ => Err(owner.get("componentType").error("indices should be unsigned integers")),
        }
    }

    fn byte_size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// What a stored `number` stands for in a normalised accessor.
    pub(super) fn normalize(self, number: f64) -> f64 {
        let max: f64 = match self {
            Self::I8 => i8::MAX.into(),
            Self::U8 => u8::MAX.into(),
            Self::I16 => i16::MAX.into(),
            Self::U16 => u16::MAX.into(),
            Self::U32 => u32::MAX.into(),
            Self::F32 => return number,
        };
        (number / max).max(-1.0)
    }

    pub(super) fn read(self, reader: &mut Reader<'_>) -> Result<f64> {
        match self {
            Self::I8 => reader.i8().map(f64::from),
            Self::U8 => reader.u8().map(f64::from),
            Self::I16 => reader.i16().map(f64::from),
            Self::U16 => reader.u16().map(f64::from),
            Self::U32 => reader.u32().map(f64::from),
            Self::F32 => reader.f32().map(f64::from),
        }
    }
}

impl Document<'_> {
    /// Reads the accessor whose index is the value of `reference`, as elements of `N` floats.
    pub(super) fn floats<const N: usize>(&self, reference: Json<'_>) -> Result<Vec<[f32; N]>> {
        let accessor = self.find("accessors", reference)?.json;
        let component_type = ComponentType::of(accessor)?;
        if accessor.get("normalized").flag()? {
            return self.elements(accessor, component_type, |number| component_type.normalize(number) as f32);
        }
        self.elements(accessor, component_type, |number| number as f32)
    }

    /// Reads the accessor whose index is the value of `reference`, as elements of `N` vertex or joint indices.
    pub(super) fn indices<const N: usize>(&self, reference: Json<'_>) -> Result<Vec<[u32; N]>> {
        let accessor = self.find("accessors", reference)?.json;
        self.elements(accessor, ComponentType::unsigned(accessor)?, |number| number as u32)
    }

    /// Reads an accessor's elements, and applies its sparse substitutions. With no `bufferView` they start as zeros.
    fn elements<T: Copy + Default, const N: usize>(
        &self,
        accessor: Json<'_>,
        component_type: ComponentType,
        convert: impl Fn(f64) -> T,
    ) -> Result<Vec<[T; N]>> {
        let expected_type = const { ["SCALAR", "VEC2", "VEC3", "VEC4", "MAT4"][if N == 16 { 4 } else { N - 1 }] };
        if accessor.get("type").text()? != expected_type {
            return Err(accessor.get("type").error(format!("this should be {expected_type}")));
        }
        let count = required(accessor.get("count"))?.count()?;
        let mut elements = if accessor.get("bufferView").present().is_some() {
            self.read_elements(accessor, count, component_type, &convert)?
        } else if count <= self.data_bytes() {
            self.spend::<[T; N]>(count, accessor)?;
            vec![[T::default(); N]; count]
        } else {
            return Err(accessor.get("count").error(format!("{count} elements are more than the file has a use for")));
        };
        if let Some(sparse) = accessor.get("sparse").present() {
            let sparse_count = required(sparse.get("count"))?.count()?;
            let indices = required(sparse.get("indices"))?;
            let targets =
                self.read_elements(indices, sparse_count, ComponentType::unsigned(indices)?, |number| number as usize)?;
            let values = self.read_elements(required(sparse.get("values"))?, sparse_count, component_type, &convert)?;
            for ([target], value) in targets.into_iter().zip(values) {
                let missing = || indices.error(format!("element {target} is changed, but there are only {count}"));
                *elements.get_mut(target).ok_or_else(missing)? = value;
            }
        }
        Ok(elements)
    }

    /// Reads `count` elements from the `bufferView` and `byteOffset` of `owner`, which is an accessor or a part of a
    /// sparse one.
    fn read_elements<T: Copy + Default, const N: usize>(
        &self,
        owner: Json<'_>,
        count: usize,
        component_type: ComponentType,
        convert: impl Fn(f64) -> T,
    ) -> Result<Vec<[T; N]>> {
        let BufferView { bytes: view, stride } = self.buffer_view(owner.get("bufferView"))?;
        let size = N * component_type.byte_size();
        if (1..size).contains(&stride) {
            return Err(owner.error(format!("elements of {size} bytes cannot be {stride} apart")));
        }
        let offset = owner.get("byteOffset").count()?;
        let stride = stride.max(size);
        let length = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        let bytes = view.skipped(offset).and_then(|mut rest| rest.take(length)).map_err(|error| owner.locate(error))?;
        self.spend::<[T; N]>(count, owner)?;
        let mut elements = vec![[T::default(); N]; count];
        for (index, element) in elements.iter_mut().enumerate() {
            let mut reader = bytes.skipped(index * stride)?;
            for number in element {
                let read = component_type.read(&mut reader);
                *number = convert(read.map_err(|error| owner.error(format!("element {index}: {}", error.cause())))?);
            }
        }
        Ok(elements)
    }
}
