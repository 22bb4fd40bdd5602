//! A BSP file's directory of lumps, and the lumps that are tables of fixed-size records.

use crate::base::Result;
use crate::io::Reader;

/// The versions of Quake 3, and of Quake Live and Wolfenstein, whose files have the same layout.
const VERSIONS: [i32; 2] = [46, 47];
const LUMP_COUNT: usize = 17;
const DIRECTORY_ENTRY_BYTES: usize = 8;

/// The width and height of a lightmap, in texels.
pub(super) const LIGHTMAP_SIDE: usize = 128;
pub(super) const LIGHTMAP_BYTES: usize = LIGHTMAP_SIDE * LIGHTMAP_SIDE * 3;

/// The lumps that the parser uses.
pub(super) struct Lumps<'a> {
    pub(super) entities: Reader<'a>,
    pub(super) textures: Table<'a>,
    pub(super) models: Table<'a>,
    pub(super) vertices: Table<'a>,
    pub(super) indices: Table<'a>,
    pub(super) faces: Table<'a>,
    pub(super) lightmaps: Table<'a>,
}

impl<'a> Lumps<'a> {
    pub(super) fn read(file: Reader<'a>) -> Result<Self> {
        let mut header = file;
        if header.array()? != *b"IBSP" {
            return Err(file.error("this is not a Quake 3 level: it does not start with IBSP"));
        }
        let start = header;
        let version = header.i32()?;
        if !VERSIONS.contains(&version) {
            return Err(start.error(format!("this is not a Quake 3 level: its version is {version}, not 46")));
        }
        let file_bytes = file.remaining();
        let lumps = header.records(LUMP_COUNT, DIRECTORY_ENTRY_BYTES, |mut entry| {
            let start = entry;
            let offset = entry.count()?;
            let size = entry.count()?;
            // Some map compilers point an empty lump past the end of the file.
            let offset = if size == 0 { offset.min(file_bytes) } else { offset };
            file.skipped(offset).and_then(|mut rest| rest.take(size)).map_err(|_| {
                start.error(format!("a lump has {size} bytes from byte {offset}, but the file ends at {file_bytes}"))
            })
        })?;
        // Each table's index in the directory, its name in errors, and the size of its records in bytes.
        Ok(Self {
            entities: lumps[0],
            textures: Table::new(lumps[1], "textures", 72)?,
            models: Table::new(lumps[7], "models", 40)?,
            vertices: Table::new(lumps[10], "vertices", 44)?,
            indices: Table::new(lumps[11], "indices", 4)?,
            faces: Table::new(lumps[13], "faces", 104)?,
            lightmaps: Table::new(lumps[14], "lightmaps", LIGHTMAP_BYTES)?,
        })
    }
}

/// A lump of fixed-size records, or a range of one.
#[derive(Clone, Copy)]
pub(super) struct Table<'a> {
    pub(super) records: Reader<'a>,
    /// What errors call the records, in the plural.
    name: &'static str,
    record_bytes: usize,
}

impl<'a> Table<'a> {
    fn new(records: Reader<'a>, name: &'static str, record_bytes: usize) -> Result<Self> {
        if !records.remaining().is_multiple_of(record_bytes) {
            let size = records.remaining();
            return Err(records.error(format!("{size} bytes are not a whole number of {name} of {record_bytes}")));
        }
        Ok(Self { records, name, record_bytes })
    }

    pub(super) fn len(&self) -> usize {
        self.records.remaining() / self.record_bytes
    }

    /// Reads a first index and a count from `referrer`, and returns that range of this table.
    pub(super) fn range(mut self, referrer: &mut Reader<'_>) -> Result<Self> {
        let start = *referrer;
        let first = referrer.count()?;
        let count = referrer.count()?;
        let first = if count == 0 { 0 } else { first };
        let present = self.len();
        if first.saturating_add(count) > present {
            let name = self.name;
            return Err(start.error(format!("{count} {name} from number {first} are used, but there are {present}")));
        }
        self.records = self.records.skipped(first * self.record_bytes)?.take(count * self.record_bytes)?;
        Ok(self)
    }

    /// Parses every record with `read`.
    pub(super) fn read_all<T>(mut self, read: impl FnMut(Reader<'a>) -> Result<T>) -> Result<Vec<T>> {
        self.records.records(self.len(), self.record_bytes, read)
    }
}
