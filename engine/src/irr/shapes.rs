//! Generated meshes in a scene file: the name of the function that makes one, and its arguments.

use super::setting::listed;
use super::{FromAttribute, LoadContext};
use crate::base::{Error, ErrorKind, Handle, Result};
use crate::mesh::{Mesh, Origin};

pub(super) const ATTRIBUTE: &str = "ml:Shape";

/// Such as "cylinder 1.5, 10, 24".
pub(super) fn description(mesh: &Mesh) -> Option<String> {
    let Origin::Shape(name, numbers) = &mesh.origin else { return None };
    Some(format!("{name} {}", listed(numbers)))
}

pub(super) fn create(context: &LoadContext<'_>, description: &str) -> Result<Handle<Mesh>> {
    let (name, numbers) = description.trim().split_once(' ').unwrap_or_default();
    let numbers: Option<Vec<f32>> = numbers.split(',').take(7).map(f32::parse).collect();
    let admit = |columns: f32, rows: f32| context.admit_triangles((2.0 * columns.max(3.0) * rows.max(2.0)) as u64);
    match (&*name.to_lowercase(), &*numbers.unwrap_or_default()) {
        ("cube", &[size]) => Ok(Mesh::cube(size)),
        ("sphere", &[radius, columns, rows]) => {
            admit(columns, rows).map(|()| Mesh::sphere(radius, columns as u32, rows as u32))
        }
        ("plane", &[width, depth, columns, rows, across, along]) => {
            admit(columns, rows).map(|()| Mesh::plane([width, depth], [columns as u32, rows as u32], [across, along]))
        }
        ("cylinder", &[radius, height, sides]) => {
            admit(sides, 2.0).map(|()| Mesh::cylinder(radius, height, sides as u32))
        }
        ("cone", &[radius, height, sides]) => admit(sides, 2.0).map(|()| Mesh::cone(radius, height, sides as u32)),
        _ => {
            Err(Error::new(ErrorKind::Malformed, format!("{ATTRIBUTE} is \"{description:.60}\", which is not a shape")))
        }
    }
}
