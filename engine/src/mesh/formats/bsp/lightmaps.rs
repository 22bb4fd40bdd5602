//! A level's lightmaps, packed side by side into pages so that a texture's faces are drawn together.

use super::Table;
use crate::base::{Result, Vec2, vec2};
use crate::io::Limits;
use crate::video::Image;

const SIDE: usize = 128;
pub(super) const BYTES: usize = SIDE * SIDE * 3;
/// Every GPU takes a picture of this size.
const PAGE_SIDE: u32 = 2048;

pub(super) struct Lightmaps<'a> {
    table: Table<'a>,
    /// Of each page, in lightmaps.
    columns: usize,
    rows: usize,
}

impl<'a> Lightmaps<'a> {
    pub(super) fn new(table: Table<'a>, limits: &Limits) -> Self {
        let (count, most) = (table.len().max(1), (PAGE_SIDE.min(limits.image_side) as usize / SIDE).max(1));
        let columns = ((count - 1).isqrt() + 1).min(most);
        Self { table, columns, rows: count.div_ceil(columns).min(most) }
    }

    /// `None` for one that the file lacks, as in a level that was compiled for vertex light.
    pub(super) fn page_of(&self, lightmap: usize) -> Option<usize> {
        (lightmap < self.table.len()).then_some(lightmap / self.per_page())
    }

    /// It stays half a texel inside its lightmap, so that filtering never reads a neighbour.
    pub(super) fn place_on_page(&self, lightmap: Option<usize>, uv: Vec2) -> Vec2 {
        let Some(lightmap) = lightmap.filter(|&lightmap| lightmap < self.table.len()) else { return vec2(0.0, 0.0) };
        let (margin, (column, row)) = (0.5 / SIDE as f32, self.cell_of(lightmap));
        let uv = uv.map(|coordinate| coordinate.clamp(margin, 1.0 - margin));
        vec2((column as f32 + uv.x) / self.columns as f32, (row as f32 + uv.y) / self.rows as f32)
    }

    /// Each with its name.
    pub(super) fn pages(&self) -> Result<Vec<(String, Image)>> {
        let (width, height) = (self.columns * SIDE, self.rows * SIDE);
        let lightmaps = self.table.all(|mut record| record.bytes(BYTES))?;
        let pages = lightmaps.chunks(self.per_page()).enumerate().map(|(page, lightmaps)| {
            let mut pixels = vec![[0, 0, 0, u8::MAX]; width * height];
            for (lightmap, bytes) in lightmaps.iter().enumerate() {
                let (column, row) = self.cell_of(lightmap);
                for (texel, &[r, g, b]) in bytes.as_chunks().0.iter().enumerate() {
                    pixels[(row * SIDE + texel / SIDE) * width + column * SIDE + texel % SIDE] = [r, g, b, u8::MAX];
                }
            }
            Ok((format!("$lightmap{page}"), Image::from_rgba(width as u32, height as u32, pixels.into_flattened())?))
        });
        pages.collect()
    }

    fn per_page(&self) -> usize {
        self.columns * self.rows
    }

    fn cell_of(&self, lightmap: usize) -> (usize, usize) {
        (lightmap % self.columns, lightmap / self.columns % self.rows)
    }
}
