//! A glTF document with its buffers, and the lookups by which its objects refer to each other.

use std::cell::{Cell, OnceCell};

use super::buffers::Buffers;
use super::json::required;
use super::meshopt;
use crate::base::{ErrorKind, Result};
use crate::io::{File, FileSystem, Json, Reader};
use crate::mesh::formats::Omissions;
use crate::mesh::formats::budget::MemoryBudget;

/// The most faults that [`Document::unless_damaged`] lets pass. Naming a fault's path searches the whole document.
const MAX_TOLERATED_FAULTS: usize = 64;

/// A glTF document, with the binary data that it refers to.
pub(super) struct Document<'a> {
    pub(super) root: Json<'a>,
    pub(super) buffers: Buffers<'a>,
    pub(super) budget: MemoryBudget,
    pub(super) file: &'a File,
    pub(super) files: &'a FileSystem,
    pub(super) omissions: &'a Omissions,
    /// For each buffer view, its bytes if it is compressed and has been used.
    decoded_views: Vec<OnceCell<Vec<u8>>>,
    decompressed_bytes: Cell<usize>,
    tolerated_faults: Cell<usize>,
}

/// An element of one of the document's top-level arrays, such as `nodes` or `accessors`.
#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    pub(super) index: usize,
    pub(super) json: Json<'a>,
}

impl<'a> Element<'a> {
    /// Follows an index property: the element of the `array` in `owner` whose index is the value of `reference`.
    pub(super) fn find(owner: Json<'a>, array: &'static str, reference: Json<'_>) -> Result<Self> {
        let index = required(reference)?.count()?;
        match owner.get(array).item(index) {
            Some(json) => Ok(Self { index, json }),
            None => Err(reference.error(format!("there is no {array}[{index}]"))),
        }
    }
}

pub(super) struct BufferView<'a> {
    pub(super) bytes: Reader<'a>,
    /// The view's `byteStride`, or 0 if its elements are tightly packed.
    pub(super) stride: usize,
}

impl<'a> Document<'a> {
    pub(super) fn new(
        root: Json<'a>,
        buffers: Buffers<'a>,
        file: &'a File,
        files: &'a FileSystem,
        omissions: &'a Omissions,
    ) -> Result<Self> {
        let budget = MemoryBudget::new(buffers.file_bytes(), files.limits());
        let decoded_views = vec![OnceCell::new(); root.get("bufferViews").items()?.len()];
        Ok(Self {
            root,
            buffers,
            budget,
            file,
            files,
            omissions,
            decoded_views,
            decompressed_bytes: Cell::new(0),
            tolerated_faults: Cell::new(0),
        })
    }

    /// The element of the top-level `array` whose index is the value of `reference`.
    pub(super) fn find(&self, array: &'static str, reference: Json<'_>) -> Result<Element<'a>> {
        Element::find(self.root, array, reference)
    }

    /// The buffer view whose index is the value of `reference`. A compressed one is decoded at its first use.
    pub(super) fn buffer_view(&self, reference: Json<'_>) -> Result<BufferView<'_>> {
        let Element { index, json: view } = self.find("bufferViews", reference)?;
        let decoded = &self.decoded_views[index];
        let bytes = match (decoded.get(), meshopt::extension_of(view)) {
            (Some(bytes), _) => Reader::new(bytes),
            (None, Some(compression)) => {
                let bytes = meshopt::decode(self, compression)?;
                Reader::new(decoded.get_or_init(|| bytes))
            }
            (None, None) => self.buffer_range(view)?,
        };
        Ok(BufferView { bytes, stride: view.get("byteStride").count()? })
    }

    /// The bytes that the `buffer`, `byteOffset` and `byteLength` of `owner` select.
    pub(super) fn buffer_range(&self, owner: Json<'_>) -> Result<Reader<'_>> {
        let buffer = Reader::new(self.buffers.bytes(self.find("buffers", owner.get("buffer"))?.index));
        let offset = owner.get("byteOffset").count()?;
        let length = required(owner.get("byteLength"))?.count()?;
        buffer.skipped(offset).and_then(|mut rest| rest.take(length)).map_err(|error| owner.locate(error))
    }

    /// Adds to [`data_bytes`](Self::data_bytes).
    pub(super) fn count_decompressed(&self, bytes: usize) {
        self.decompressed_bytes.set(self.decompressed_bytes.get().saturating_add(bytes));
    }

    /// The size of the files, and of what has been decompressed so far. No mesh has more vertices than this.
    pub(super) fn data_bytes(&self) -> usize {
        self.buffers.file_bytes().saturating_add(self.decompressed_bytes.get())
    }

    /// For what a model is still of use without: a malformed `what` is reported as an omission, and gives `None`.
    pub(super) fn unless_damaged<T>(&self, what: &str, read: Result<T>) -> Result<Option<T>> {
        match read {
            Err(error)
                if error.kind() == ErrorKind::Malformed && self.tolerated_faults.get() < MAX_TOLERATED_FAULTS =>
            {
                self.tolerated_faults.set(self.tolerated_faults.get() + 1);
                self.omissions.add(&format!("{what} ({:.200})", error.cause()));
                Ok(None)
            }
            read => read.map(Some),
        }
    }

    /// Charges the memory budget for `count` values of `T`. Call it before allocating them. An error names `json`.
    pub(super) fn spend<T>(&self, count: usize, json: Json<'_>) -> Result<()> {
        self.budget.spend::<T>(count).map_err(|error| json.locate(error))
    }
}
