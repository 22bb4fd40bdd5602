//! A glTF document with its buffers, and the lookups by which its objects refer to each other.

use super::buffers::Buffers;
use super::json::required;
use crate::base::Result;
use crate::io::{File, FileSystem, Json, Reader};
use crate::mesh::formats::Omissions;
use crate::mesh::formats::budget::MemoryBudget;

/// A glTF document, with the binary data that it refers to.
pub(super) struct Document<'a> {
    pub(super) root: Json<'a>,
    pub(super) buffers: Buffers<'a>,
    pub(super) budget: MemoryBudget,
    pub(super) file: &'a File,
    pub(super) files: &'a FileSystem,
    pub(super) omissions: &'a Omissions,
}

/// An element of one of the document's top-level arrays, such as `nodes` or `accessors`.
#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    pub(super) index: usize,
    pub(super) json: Json<'a>,
}

pub(super) struct BufferView<'a> {
    pub(super) bytes: Reader<'a>,
    /// The view's `byteStride`, or 0 if its elements are tightly packed.
    pub(super) stride: usize,
}

impl<'a> Document<'a> {
    /// Follows an index property: the element of the top-level `array` whose index is the value of `reference`.
    pub(super) fn find(&self, array: &'static str, reference: Json<'_>) -> Result<Element<'a>> {
        let index = required(reference)?.count()?;
        match self.root.get(array).item(index) {
            Some(json) => Ok(Element { index, json }),
            None => Err(reference.error(format!("there is no {array}[{index}]"))),
        }
    }

    /// The buffer view whose index is the value of `reference`.
    pub(super) fn buffer_view(&self, reference: Json<'_>) -> Result<BufferView<'_>> {
        let view = self.find("bufferViews", reference)?.json;
        let buffer = Reader::new(self.buffers.bytes(self.find("buffers", view.get("buffer"))?.index));
        let offset = view.get("byteOffset").count()?;
        let length = required(view.get("byteLength"))?.count()?;
        let bytes =
            buffer.skipped(offset).and_then(|mut rest| rest.take(length)).map_err(|error| view.locate(error))?;
        Ok(BufferView { bytes, stride: view.get("byteStride").count()? })
    }

    /// Charges the memory budget for `count` values of `T`. Call it before allocating them. An error names `json`.
    pub(super) fn spend<T>(&self, count: usize, json: Json<'_>) -> Result<()> {
        self.budget.spend::<T>(count).map_err(|error| json.locate(error))
    }
}
