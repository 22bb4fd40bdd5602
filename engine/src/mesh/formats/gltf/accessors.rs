//! Accessors: lists of numbers in the buffers, with strides and sparse changes.

use super::{Document, required};
use crate::base::Result;
use crate::io::{Json, Reader};

/// How one number is stored.
#[derive(Clone, Copy, PartialEq)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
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

    fn unsigned(owner: Json<'_>) -> Result<Self> {
        let component = Some(Self::of(owner)?).filter(|it| matches!(it, Self::U8 | Self::U16 | Self::U32));
        component.ok_or_else(|| owner.get("componentType").error("indices should be unsigned integers"))
    }

    /// Its size, and the number that stands for 1 if it is normalised.
    fn size_and_one(self) -> (usize, f64) {
        match self {
            Self::I8 => (1, i8::MAX.into()),
            Self::U8 => (1, u8::MAX.into()),
            Self::I16 => (2, i16::MAX.into()),
            Self::U16 => (2, u16::MAX.into()),
            Self::U32 => (4, u32::MAX.into()),
            Self::F32 => (4, 1.0),
        }
    }

    fn read(self, reader: &mut Reader<'_>) -> Result<f64> {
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
    /// The elements, of `N` numbers each, of the accessor whose number is `reference`.
    pub(super) fn floats<const N: usize>(&self, reference: Json<'_>) -> Result<Vec<[f32; N]>> {
        let accessor = self.find("accessors", reference)?.1;
        let component = Component::of(accessor)?;
        if accessor.get("normalized").flag()? && component != Component::F32 {
            let one = component.size_and_one().1;
            return self.elements(accessor, component, |number| (number / one).max(-1.0) as f32);
        }
        self.elements(accessor, component, |number| number as f32)
    }

    /// Likewise, for numbers of vertices or of joints.
    pub(super) fn indices<const N: usize>(&self, reference: Json<'_>) -> Result<Vec<[u32; N]>> {
        let accessor = self.find("accessors", reference)?.1;
        self.elements(accessor, Component::unsigned(accessor)?, |number| number as u32)
    }

    fn elements<T: Copy + Default, const N: usize>(
        &self,
        accessor: Json<'_>,
        component: Component,
        convert: impl Fn(f64) -> T,
    ) -> Result<Vec<[T; N]>> {
        let wanted = const { ["SCALAR", "VEC2", "VEC3", "VEC4", "MAT4"][if N == 16 { 4 } else { N - 1 }] };
        if accessor.get("type").text()? != wanted {
            return Err(accessor.get("type").error(format!("this should be {wanted}")));
        }
        let count = required(accessor.get("count"))?.count()?;
        let mut elements = if accessor.get("bufferView").present().is_some() {
            self.stored(accessor, count, component, &convert)?
        } else if count <= self.buffers.file_bytes() {
            self.spend::<[T; N]>(count, accessor)?;
            vec![[T::default(); N]; count]
        } else {
            return Err(accessor.get("count").error(format!("{count} elements are more than the file has a use for")));
        };
        if let Some(sparse) = accessor.get("sparse").present() {
            let (changes, indices) = (required(sparse.get("count"))?.count()?, required(sparse.get("indices"))?);
            let places = self.stored(indices, changes, Component::unsigned(indices)?, |number| number as usize)?;
            let values = self.stored(required(sparse.get("values"))?, changes, component, &convert)?;
            for ([place], value) in places.into_iter().zip(values) {
                let missing = || indices.error(format!("element {place} is changed, but there are only {count}"));
                *elements.get_mut(place).ok_or_else(missing)? = value;
            }
        }
        Ok(elements)
    }

    /// Reads from the `bufferView` and `byteOffset` of `owner`.
    fn stored<T: Copy + Default, const N: usize>(
        &self,
        owner: Json<'_>,
        count: usize,
        component: Component,
        convert: impl Fn(f64) -> T,
    ) -> Result<Vec<[T; N]>> {
        let (view, stride) = self.view(owner.get("bufferView"))?;
        let size = N * component.size_and_one().0;
        if (1..size).contains(&stride) {
            return Err(owner.error(format!("elements of {size} bytes cannot be {stride} apart")));
        }
        let (offset, stride) = (owner.get("byteOffset").count()?, stride.max(size));
        let length = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        let bytes = view.skipped(offset).and_then(|mut rest| rest.take(length)).map_err(|error| owner.locate(error))?;
        self.spend::<[T; N]>(count, owner)?;
        let mut elements = vec![[T::default(); N]; count];
        for (index, element) in elements.iter_mut().enumerate() {
            let mut reader = bytes.skipped(index * stride)?;
            for number in element {
                let read = component.read(&mut reader);
                *number = convert(read.map_err(|error| owner.error(format!("element {index}: {}", error.cause())))?);
            }
        }
        Ok(elements)
    }
}
