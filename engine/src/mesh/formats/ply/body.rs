//! Reads the values that follow a PLY file's header, in ASCII or binary.

use super::header::{Format, Property, ScalarType};
use crate::base::{Error, Result};
use crate::io::Reader;
use crate::mesh::formats::tokenizer::Tokenizer;

/// A cursor over the values of a PLY file's elements.
pub(super) enum Body<'a> {
    Text(Tokenizer<'a>),
    Binary { reader: Reader<'a>, big_endian: bool },
}

impl<'a> Body<'a> {
    /// `words` has read the header of `file`, and stands at the start of the body.
    pub(super) fn new(file: &'a [u8], words: Tokenizer<'a>, format: Format) -> Result<Self> {
        let reader = Reader::new(file).skipped(file.len() - words.remaining())?;
        Ok(match format {
            Format::Ascii => Self::Text(words),
            Format::Binary { big_endian } => Self::Binary { reader, big_endian },
        })
    }

    pub(super) fn error(&self, cause: impl std::fmt::Display) -> Error {
        match self {
            Self::Text(words) => words.error(cause),
            Self::Binary { reader, .. } => reader.error(cause),
        }
    }

    /// Reads one value of the type `scalar_type`.
    pub(super) fn number(&mut self, scalar_type: ScalarType) -> Result<f64> {
        let (reader, big_endian) = match self {
            Self::Text(words) => return words.parse("a number"),
            Self::Binary { reader, big_endian } => (reader, *big_endian),
        };
        macro_rules! read {
            ($type:ty) => {
                reader.array().map(if big_endian { <$type>::from_be_bytes } else { <$type>::from_le_bytes })
            };
        }
        match scalar_type {
            ScalarType::I8 => read!(i8).map(f64::from),
            ScalarType::U8 => read!(u8).map(f64::from),
            ScalarType::I16 => read!(i16).map(f64::from),
            ScalarType::U16 => read!(u16).map(f64::from),
            ScalarType::I32 => read!(i32).map(f64::from),
            ScalarType::U32 => read!(u32).map(f64::from),
            ScalarType::F32 => read!(f32).map(f64::from),
            ScalarType::F64 => read!(f64),
        }
    }

    /// Reads one value that must be a count or an index.
    pub(super) fn whole_number(&mut self, scalar_type: ScalarType) -> Result<u32> {
        let number = self.number(scalar_type)?;
        let whole = number as u32;
        if f64::from(whole) != number {
            return Err(self.error(format!("{number:?} is neither a count nor an index")));
        }
        Ok(whole)
    }

    /// How many values of `property` come next: a list's length, which this reads, or 1 for a scalar.
    pub(super) fn length(&mut self, property: &Property) -> Result<u32> {
        property.length_type.map_or(Ok(1), |scalar_type| self.whole_number(scalar_type))
    }

    pub(super) fn skip(&mut self, property: &Property) -> Result<()> {
        for _ in 0..self.length(property)? {
            self.number(property.value_type)?;
        }
        Ok(())
    }
}
