//! Sparse storage for the cells of a tile layer. Cells are kept in chunks, and an empty chunk takes no memory.

use std::collections::BTreeMap;
use std::ops::Range;

use smallvec::SmallVec;

/// The side of a chunk, in cells. It equals Tiled's chunk size, which an infinite map's size is rounded to.
const CHUNK_SIDE: i64 = 16;

type Chunk = [u32; (CHUNK_SIDE * CHUNK_SIDE) as usize];

/// A view that touches no more chunks than this is walked without allocating.
const INLINE_CHUNKS: usize = 128;

struct ChunkRef<'a> {
    /// The chunk's top left cell.
    origin: Cell,
    cells: &'a Chunk,
}

/// A cell's coordinates in Tiled, which may be negative on an infinite map. Cells sort in row-major order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cell {
    pub(super) row: i64,
    pub(super) column: i64,
}

/// A rectangle of cells.
#[derive(Clone, Debug)]
pub(super) struct CellArea {
    pub(super) columns: Range<i64>,
    pub(super) rows: Range<i64>,
}

impl CellArea {
    /// An area that contains every cell that a file can address.
    pub(super) const ALL: Self = Self { columns: -(1 << 34)..1 << 34, rows: -(1 << 34)..1 << 34 };

    pub(super) fn new(first: Cell, columns: u32, rows: u32) -> Self {
        Self { columns: first.column..first.column + i64::from(columns), rows: first.row..first.row + i64::from(rows) }
    }

    pub(super) fn column_count(&self) -> i64 {
        self.columns.end - self.columns.start
    }

    pub(super) fn row_count(&self) -> i64 {
        self.rows.end - self.rows.start
    }

    pub(super) fn contains(&self, cell: Cell) -> bool {
        self.columns.contains(&cell.column) && self.rows.contains(&cell.row)
    }

    pub(super) fn union(self, other: Self) -> Self {
        let span = |a: Range<i64>, b: Range<i64>| a.start.min(b.start)..a.end.max(b.end);
        Self { columns: span(self.columns, other.columns), rows: span(self.rows, other.rows) }
    }
}

/// The raw gid of each cell: the gid with its flip flags, or 0 for an empty cell.
#[derive(Clone, Debug, Default)]
pub(super) struct Cells {
    /// Keyed by each chunk's top left cell.
    chunks: BTreeMap<Cell, Box<Chunk>>,
}

impl Cells {
    pub(super) const CHUNK_BYTES: usize = size_of::<Chunk>();

    pub(super) fn get(&self, cell: Cell) -> u32 {
        self.chunks.get(&chunk_of(cell)).map_or(0, |chunk| chunk[index_in_chunk(cell)])
    }

    pub(super) fn set(&mut self, cell: Cell, raw_gid: u32) {
        if let Some(chunk) = self.chunks.get_mut(&chunk_of(cell)) {
            chunk[index_in_chunk(cell)] = raw_gid;
        } else if raw_gid != 0 {
            let mut chunk: Box<Chunk> = Box::new([0; (CHUNK_SIDE * CHUNK_SIDE) as usize]);
            chunk[index_in_chunk(cell)] = raw_gid;
            self.chunks.insert(chunk_of(cell), chunk);
        }
    }

    pub(super) fn chunk_count(&self) -> usize {
        self.chunks.len()
    }

    /// The bounding area of all chunks, or `None` if there are none.
    pub(super) fn bounds(&self) -> Option<CellArea> {
        let areas = self.chunks.keys().map(|&first| CellArea::new(first, CHUNK_SIDE as u32, CHUNK_SIDE as u32));
        areas.reduce(CellArea::union)
    }

    /// Visits the non-empty cells of `area` in row-major order. The cost grows with the chunks, not with the area.
    pub(super) fn for_each_in(&self, area: &CellArea, mut visit: impl FnMut(Cell, u32)) {
        let first_chunk = chunk_of(Cell { row: area.rows.start, column: area.columns.start });
        let chunks: SmallVec<[ChunkRef<'_>; INLINE_CHUNKS]> = self
            .chunks
            .range(first_chunk..)
            .map(|(&origin, cells)| ChunkRef { origin, cells })
            .take_while(|chunk| chunk.origin.row < area.rows.end)
            .filter(|chunk| (first_chunk.column..area.columns.end).contains(&chunk.origin.column))
            .collect();
        let overlap = |first: i64, wanted: &Range<i64>| first.max(wanted.start)..(first + CHUNK_SIDE).min(wanted.end);
        for chunk_row in chunks.chunk_by(|a, b| a.origin.row == b.origin.row) {
            for row in overlap(chunk_row[0].origin.row, &area.rows) {
                for chunk in chunk_row {
                    for column in overlap(chunk.origin.column, &area.columns) {
                        let cell = Cell { row, column };
                        let raw_gid = chunk.cells[index_in_chunk(cell)];
                        if raw_gid != 0 {
                            visit(cell, raw_gid);
                        }
                    }
                }
            }
        }
    }
}

/// The top left cell of the chunk that contains `cell`.
fn chunk_of(cell: Cell) -> Cell {
    Cell { row: cell.row - cell.row.rem_euclid(CHUNK_SIDE), column: cell.column - cell.column.rem_euclid(CHUNK_SIDE) }
}

fn index_in_chunk(cell: Cell) -> usize {
    (cell.row.rem_euclid(CHUNK_SIDE) * CHUNK_SIDE + cell.column.rem_euclid(CHUNK_SIDE)) as usize
}
