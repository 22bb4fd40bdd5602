//! Loading a mesh from a folder of files, and measuring it.

use crate::support::*;

/// The mesh in a new file of `folder`, and the warnings that loading it gave.
pub fn load_in(folder: &Folder, name: &str, bytes: impl AsRef<[u8]>) -> (Handle<Mesh>, Vec<String>) {
    with_warnings(|| null_device().1.mesh(folder.write(name, bytes)).unwrap())
}

pub fn load(name: &str, bytes: impl AsRef<[u8]>) -> Handle<Mesh> {
    load_in(&Folder::new(), name, bytes).0
}

pub fn load_error(name: &str, bytes: impl AsRef<[u8]>) -> marshlight::Error {
    null_device().1.mesh(Folder::new().write(name, bytes)).unwrap_err()
}

pub fn first_material(mesh: &Mesh) -> &Material {
    mesh.buffers()[0].material()
}

/// The file name of the material's first texture, or "" if it has none.
pub fn texture_name(material: &Material) -> &str {
    material.texture.as_ref().map_or("", |texture| texture.name().rsplit(['/', '\\']).next().unwrap())
}

/// For each triangle, a vector that points out of its front and is as long as its area is large.
pub fn areas(mesh: &Mesh) -> Vec<Vec3> {
    let area = |it: &[Vertex]| (it[1].position - it[0].position).cross(it[2].position - it[0].position) / 2.0;
    corners(mesh).chunks(3).map(area).collect()
}

/// The unsupported features that the only warning lists for the file `name`.
#[track_caller]
pub fn left_out<'a>(warnings: &'a [String], name: &str) -> &'a str {
    let [warning] = warnings else { panic!("{warnings:?}") };
    warning.split_once(&format!("{name}: these are left out: ")).unwrap_or_else(|| panic!("{warning}")).1
}

/// `bytes` with the first `old` replaced.
pub fn replaced(bytes: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let start = bytes.windows(old.len()).position(|window| window == old).unwrap();
    [&bytes[..start], new, &bytes[start + old.len()..]].concat()
}
