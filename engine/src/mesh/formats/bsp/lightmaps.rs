//! Packs a level's lightmaps into atlas pages, so that all the faces of one texture can be drawn together.

use super::lumps::{LIGHTMAP_BYTES, LIGHTMAP_SIDE, Table};
use crate::base::{Result, Vec2, vec2};
use crate::io::Limits;
use crate::video::Image;

/// The largest side of an atlas page, in texels. Every supported GPU can hold a texture of this size.
const MAX_PAGE_SIDE: u32 = 2048;

/// A level's lightmaps, laid out in a grid on each atlas page.
pub(super) struct Lightmaps<'a> {
    table: Table<'a>,
    /// The width of a page, in lightmaps.
    columns: usize,
    /// The height of a page, in lightmaps.
    rows: usize,
}

/// A lightmap's position in the grid of its page.
struct Cell {
    column: usize,
    row: usize,
}

/// The name of an atlas page among the mesh's images.
pub(super) fn page_name(page: usize) -> String {
    format!("$lightmap{page}")
}

impl<'a> Lightmaps<'a> {
    pub(super) fn new(table: Table<'a>, limits: &Limits) -> Self {
        let count = table.len().max(1);
        let max_per_side = (MAX_PAGE_SIDE.min(limits.image_side) as usize / LIGHTMAP_SIDE).max(1);
        let columns = ((count - 1).isqrt() + 1).min(max_per_side);
        Self { table, columns, rows: count.div_ceil(columns).min(max_per_side) }
    }

    /// The page that holds `lightmap`. `None` if the file lacks it, as in a level that was compiled for vertex
    /// lighting.
    pub(super) fn page_of(&self, lightmap: usize) -> Option<usize> {
        (lightmap < self.table.len()).then_some(lightmap / self.per_page())
    }

    /// Maps `uv` in `lightmap` to its page. The result stays half a texel inside the lightmap, so that bilinear
    /// filtering never reads a neighbour.
    pub(super) fn atlas_uv(&self, lightmap: Option<usize>, uv: Vec2) -> Vec2 {
        let Some(lightmap) = lightmap.filter(|&lightmap| lightmap < self.table.len()) else { return vec2(0.0, 0.0) };
        let Cell { column, row } = self.cell_of(lightmap);
        let margin = 0.5 / LIGHTMAP_SIDE as f32;
        let uv = uv.map(|coordinate| coordinate.clamp(margin, 1.0 - margin));
        vec2((column as f32 + uv.x) / self.columns as f32, (row as f32 + uv.y) / self.rows as f32)
    }

    /// The atlas pages and their names, for `MeshData::images`.
    pub(super) fn pages(&self) -> Result<Vec<(String, Image)>> {
        let width = self.columns * LIGHTMAP_SIDE;
        let height = self.rows * LIGHTMAP_SIDE;
        let lightmaps = self.table.read_all(|mut record| record.bytes(LIGHTMAP_BYTES))?;
        let pages = lightmaps.chunks(self.per_page()).enumerate().map(|(page, lightmaps)| {
            let mut pixels = vec![[0, 0, 0, u8::MAX]; width * height];
            for (lightmap, bytes) in lightmaps.iter().enumerate() {
                let Cell { column, row } = self.cell_of(lightmap);
                for (texel, &[r, g, b]) in bytes.as_chunks().0.iter().enumerate() {
                    pixels[(row * LIGHTMAP_SIDE + texel / LIGHTMAP_SIDE) * width
                        + column * LIGHTMAP_SIDE
                        + texel % LIGHTMAP_SIDE] = [r, g, b, u8::MAX];
                }
            }
            Ok((page_name(page), Image::from_rgba(width as u32, height as u32, pixels.into_flattened())?))
        });
        pages.collect()
    }

    fn per_page(&self) -> usize {
        self.columns * self.rows
    }

    fn cell_of(&self, lightmap: usize) -> Cell {
        Cell { column: lightmap % self.columns, row: lightmap / self.columns % self.rows }
    }
}
