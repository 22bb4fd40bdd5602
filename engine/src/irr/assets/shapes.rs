//! Procedural meshes in a scene file, described by the name of the `Mesh` constructor and its arguments.

use super::budget::Budget;
use crate::base::{Error, ErrorKind, Handle, Result};
use crate::irr::format::values::{FromAttribute, format_numbers};
use crate::mesh::{Mesh, Origin};

pub(crate) const ATTRIBUTE: &str = "ml:Shape";

/// The most arguments that a shape has. Parsing stops one past this, so that a long list costs nothing.
const MAX_ARGUMENTS: usize = 6;

/// Describes `mesh`, as in "cylinder 1.5, 10, 24", and counts it against `budget`. `None` if it is not a procedural
/// shape.
pub(crate) fn describe(budget: &Budget, mesh: &Mesh) -> Result<Option<String>> {
    let Origin::Shape { name, arguments: numbers } = &mesh.origin else { return Ok(None) };
    let description = format!("{name} {}", format_numbers(numbers));
    charge(budget, &description, name, numbers)?;
    Ok(Some(description))
}

/// Builds the mesh of a `description` from [`describe`], after counting it against `budget`.
pub(crate) fn create(budget: &Budget, description: &str) -> Result<Handle<Mesh>> {
    let (name, numbers) = description.trim().split_once(' ').unwrap_or_default();
    let name = name.to_lowercase();
    let numbers =
        numbers.split(',').take(MAX_ARGUMENTS + 1).map(f32::parse).collect::<Option<Vec<_>>>().unwrap_or_default();
    charge(budget, description, &name, &numbers)?;
    Ok(match (&*name, &*numbers) {
        ("cube", &[size]) => Mesh::cube(size),
        ("sphere", &[radius, columns, rows]) => Mesh::sphere(radius, columns as u32, rows as u32),
        ("plane", &[width, depth, columns, rows, repeats_u, repeats_v]) => {
            Mesh::plane([width, depth], [columns as u32, rows as u32], [repeats_u, repeats_v])
        }
        ("cylinder", &[radius, height, sides]) => Mesh::cylinder(radius, height, sides as u32),
        ("cone", &[radius, height, sides]) => Mesh::cone(radius, height, sides as u32),
        _ => {
            let cause = format!("{ATTRIBUTE} is \"{description:.60}\", which is not a shape");
            return Err(Error::new(ErrorKind::Malformed, cause));
        }
    })
}

/// Counts the mesh of a `sphere` node against `budget`.
pub(crate) fn charge_sphere(budget: &Budget, radius: f32, columns: u32, rows: u32) -> Result<()> {
    budget.add_shape(format!("sphere node {radius} {columns} {rows}"), columns, rows)
}

fn charge(budget: &Budget, description: &str, name: &str, numbers: &[f32]) -> Result<()> {
    let (columns, rows) = match (name, numbers) {
        ("sphere", &[_, columns, rows]) | ("plane", &[_, _, columns, rows, _, _]) => (columns, rows),
        ("cylinder" | "cone", &[_, _, sides]) => (sides, 2.0),
        _ => return Ok(()),
    };
    budget.add_shape(description.to_owned(), (columns as u32).max(3), (rows as u32).max(2))
}
