//! The running cost of loading one scene file, checked against the [`Limits`]. Saving keeps the same totals, so that it
//! never writes a file that loading would reject.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;

use crate::base::Result;
use crate::io::Limits;

/// The triangles of the sphere that `add_sphere` makes.
const SMALL_SHAPE_TRIANGLES: u64 = 2 * 48 * 24;

/// The triangles of a small shape are divided by this if an earlier shape has the same columns and rows, so that a
/// field of thousands of spheres loads. Such shapes share vertices between triangles, so at the default limit they
/// still take less than a gigabyte.
const SMALL_SHAPE_DISCOUNT: u64 = 4;

#[derive(Debug, Default)]
pub(crate) struct Budget {
    limits: Limits,
    triangles: Cell<u64>,
    unpacked_bytes: Cell<u64>,
    image_bytes: Cell<u64>,
    model_nodes: Cell<u64>,
    /// The descriptions of the shapes counted so far. Equal shapes share a mesh, and count once.
    shapes: RefCell<HashSet<String>>,
    /// The columns and rows of those shapes.
    grids: RefCell<HashSet<[u32; 2]>>,
}

impl Budget {
    pub(crate) fn new(limits: Limits) -> Self {
        Self { limits, ..Self::default() }
    }

    pub(crate) fn add_shape(&self, description: String, columns: u32, rows: u32) -> Result<()> {
        if !self.shapes.borrow_mut().insert(description) {
            return Ok(());
        }
        let triangles = (u64::from(columns) * u64::from(rows)).saturating_mul(2);
        let is_known_grid = !self.grids.borrow_mut().insert([columns, rows]);
        let is_discounted = is_known_grid && triangles <= SMALL_SHAPE_TRIANGLES;
        self.add_triangles(if is_discounted { triangles / SMALL_SHAPE_DISCOUNT } else { triangles })
    }

    /// Counts triangles that are shared with no other node.
    pub(crate) fn add_triangles(&self, triangles: u64) -> Result<()> {
        self.limits.check_generated_triangles(add(&self.triangles, triangles))
    }

    pub(crate) fn add_unpacked_bytes(&self, bytes: usize) -> Result<()> {
        self.limits.check_unpacked_bytes(add(&self.unpacked_bytes, bytes as u64))
    }

    /// Counts the nodes of one copy of a model.
    pub(crate) fn add_model_nodes(&self, nodes: usize) -> Result<()> {
        self.limits.check_nodes(usize::try_from(add(&self.model_nodes, nodes as u64)).unwrap_or(usize::MAX))
    }

    /// Counts an image that is stored in the file.
    pub(crate) fn add_image(&self, (width, height): (u32, u32)) -> Result<()> {
        self.limits.check_image_size((width, height))?;
        self.limits.check_image_bytes(add(&self.image_bytes, u64::from(width) * u64::from(height) * 4))
    }
}

fn add(total: &Cell<u64>, amount: u64) -> u64 {
    total.set(total.get().saturating_add(amount));
    total.get()
}
