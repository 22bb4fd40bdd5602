//! Quake 3 levels: the faces of the world, its lightmaps and its entities.
//!
//! The file has Z up, so Y and Z are swapped. The tree and the visibility data are not read.

mod entities;
mod faces;
mod lightmaps;
mod patches;
mod scripts;
mod surfaces;

use std::collections::BTreeMap;

use crate::base::{Place, Result};
use crate::io::{File, FileSystem, Limits, Reader};
use crate::mesh::{MeshData, MeshPart};
use faces::Face;
use lightmaps::Lightmaps;
use surfaces::{Surface, Surfaces};

/// Quake 3's, and that of Quake Live and Wolfenstein, which is laid out alike.
const VERSIONS: [i32; 2] = [46, 47];

pub(super) fn load(file: &File, files: &FileSystem) -> Result<MeshData> {
    let (lumps, limits) = (Lumps::read(file.bytes())?, files.limits());
    let markers = entities::read(lumps.entities)?;
    let textures = lumps.textures.all(Surface::read)?;
    let faces = world_faces(&lumps, &textures, &limits)?;
    let lightmaps = Lightmaps::new(lumps.lightmaps, &limits);
    let surfaces = Surfaces::new(file.path(), files, &textures);

    let mut groups: BTreeMap<(usize, Option<usize>), Vec<&Face<'_>>> = BTreeMap::new();
    for face in &faces {
        let page = face.lightmap.and_then(|lightmap| lightmaps.page_of(lightmap));
        groups.entry((face.texture, page)).or_default().push(face);
    }
    let mut data = MeshData { markers, images: lightmaps.pages()?, ..MeshData::default() };
    for ((texture, page), faces) in groups {
        let look = surfaces.look(&textures[texture], page.map(|page| &*data.images[page].0));
        let name = textures[texture].name.clone();
        let mut part = MeshPart { name, material: Some(data.materials.len()), ..MeshPart::default() };
        for face in faces {
            let first = part.vertices.len();
            face.add_to(&mut part)?;
            for vertex in &mut part.vertices[first..] {
                vertex.color = look.color.unwrap_or(vertex.color);
                vertex.second_uv = lightmaps.place_on_page(face.lightmap, vertex.second_uv);
            }
        }
        data.parts.push(part);
        data.materials.push(look.material);
    }
    Ok(data)
}

/// The faces of model 0 that have triangles, without the sky. The other models are doors, lifts and triggers.
fn world_faces<'a>(lumps: &Lumps<'a>, textures: &[Surface], limits: &Limits) -> Result<Vec<Face<'a>>> {
    const BOX_BYTES: usize = 24;
    let mut world = lumps.models.records.skipped(BOX_BYTES)?;
    let (mut faces, mut size) = (Vec::new(), 0_u64);
    for face in lumps.faces.range(&mut world)?.all(|record| Face::read(record, lumps))?.into_iter().flatten() {
        if !textures[face.texture].is_sky() {
            // Faces may share vertices and indices, so the file's size does not bound what they come to.
            size = size.saturating_add(face.size());
            limits.check_generated_triangles(size).map_err(|error| error.at(Place::Offset(face.offset as u64)))?;
            faces.push(face);
        }
    }
    Ok(faces)
}

/// The parts of the file that are used.
struct Lumps<'a> {
    entities: Reader<'a>,
    textures: Table<'a>,
    models: Table<'a>,
    vertices: Table<'a>,
    indices: Table<'a>,
    faces: Table<'a>,
    lightmaps: Table<'a>,
}

impl<'a> Lumps<'a> {
    fn read(bytes: &'a [u8]) -> Result<Self> {
        let (file, mut header) = (Reader::new(bytes), Reader::new(bytes));
        if header.array()? != *b"IBSP" {
            return Err(file.error("this is not a Quake 3 level: it does not start with IBSP"));
        }
        let (start, version) = (header, header.i32()?);
        if !VERSIONS.contains(&version) {
            return Err(start.error(format!("this is not a Quake 3 level: its version is {version}, not 46")));
        }
        let lumps = header.records(17, 8, |mut entry| {
            let (start, offset, size) = (entry, entry.count()?, entry.count()?);
            // Some compilers point an empty lump past the end.
            let offset = if size == 0 { offset.min(bytes.len()) } else { offset };
            file.skipped(offset).and_then(|mut rest| rest.take(size)).map_err(|_| {
                start.error(format!("a lump has {size} bytes from byte {offset}, but the file ends at {}", bytes.len()))
            })
        })?;
        let table = |lump: usize, name, record_bytes| Table::new(lumps[lump], name, record_bytes);
        Ok(Self {
            entities: lumps[0],
            textures: table(1, "textures", 72)?,
            models: table(7, "models", 40)?,
            vertices: table(10, "vertices", 44)?,
            indices: table(11, "indices", 4)?,
            faces: table(13, "faces", 104)?,
            lightmaps: table(14, "lightmaps", lightmaps::BYTES)?,
        })
    }
}

/// Records of one size.
#[derive(Clone, Copy)]
struct Table<'a> {
    records: Reader<'a>,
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

    fn len(&self) -> usize {
        self.records.remaining() / self.record_bytes
    }

    /// The records that the next two numbers of `referrer` choose: the first one, and how many.
    fn range(mut self, referrer: &mut Reader<'_>) -> Result<Self> {
        let (start, first, count) = (*referrer, referrer.count()?, referrer.count()?);
        let first = if count == 0 { 0 } else { first };
        if first.saturating_add(count) > self.len() {
            let (name, present) = (self.name, self.len());
            return Err(start.error(format!("{count} {name} from number {first} are used, but there are {present}")));
        }
        self.records = self.records.skipped(first * self.record_bytes)?.take(count * self.record_bytes)?;
        Ok(self)
    }

    fn all<T>(mut self, read: impl FnMut(Reader<'a>) -> Result<T>) -> Result<Vec<T>> {
        self.records.records(self.len(), self.record_bytes, read)
    }
}
