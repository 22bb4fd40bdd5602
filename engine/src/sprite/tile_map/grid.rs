//! The geometry of a map's grid in each orientation: where cells lie, and the order in which they are drawn.
//!
//! Two coordinate spaces are used. *Pixels* are Tiled's, with y down. They are `f64`, because an infinite map may lie
//! far from their origin. *Points* are the map node's, with y up from the map's bottom left corner.

use cgmath::{ElementWise, Vector2};

use super::cells::{Cell, CellArea};
use crate::base::{Rect, Vec2, vec2};

/// A position or an offset in Tiled's pixels, with y down.
pub(super) type PixelVec = Vector2<f64>;

/// The layout of a map's grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names are Tiled's")]
pub enum MapOrientation {
    #[default]
    Orthogonal,
    Isometric,
    Staggered,
    Hexagonal,
}

/// How every other row or column of a staggered or hexagonal map is shifted by half a cell.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stagger {
    /// Tiled's `staggeraxis`, as an index into a vector: 0 (x) if columns are shifted, and 1 (y) if rows are.
    pub(super) axis: usize,
    /// Tiled's `staggerindex`: 1 if the odd rows or columns are shifted, and 0 if the even ones are.
    pub(super) parity: i64,
    /// Tiled's `hexsidelength`: the length of a hexagon's two sides along `axis`. It is 0 on a staggered map.
    pub(super) side_length: f64,
}

/// Tiled's `renderorder`: the order in which an orthogonal map's cells are drawn.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct RenderOrder {
    pub(super) leftwards: bool,
    pub(super) upwards: bool,
}

/// The attributes of a map that define its grid.
#[derive(Clone, Copy, Debug)]
pub(super) struct GridSettings {
    pub(super) orientation: MapOrientation,
    pub(super) stagger: Stagger,
    pub(super) render_order: RenderOrder,
    pub(super) tile_size: PixelVec,
    pub(super) columns: u32,
    pub(super) rows: u32,
}

impl GridSettings {
    /// The settings of a grid that has one cell of `tile_size`.
    pub(super) fn single_cell(orientation: MapOrientation, tile_size: PixelVec) -> Self {
        Self {
            orientation,
            stagger: Stagger::default(),
            render_order: RenderOrder::default(),
            tile_size,
            columns: 1,
            rows: 1,
        }
    }

    /// The cells of a map that is not infinite.
    pub(super) fn area(&self) -> CellArea {
        CellArea::new(Cell { row: 0, column: 0 }, self.columns, self.rows)
    }

    fn is_staggered(&self) -> bool {
        matches!(self.orientation, MapOrientation::Staggered | MapOrientation::Hexagonal)
    }
}

/// Converts between cells, pixels and points for one map.
#[derive(Clone, Debug)]
pub(super) struct Grid {
    pub(super) settings: GridSettings,
    /// The cells that belong to the map.
    pub(super) area: CellArea,
    pub(super) points_per_pixel: f32,
    /// The size of a cell's bounding box. Staggered and hexagonal cells are rounded down to an even size.
    cell_size: PixelVec,
    /// The distance between neighbouring columns (x) and rows (y). An isometric map does not use it.
    stride: PixelVec,
    /// The top left corner of the bounding box of `area`.
    top_left: PixelVec,
    /// The size of the bounding box of `area`.
    size: PixelVec,
}

impl Grid {
    pub(super) fn new(settings: GridSettings, area: CellArea, points_per_pixel: f32) -> Self {
        let first = PixelVec::new(area.columns.start as f64, area.rows.start as f64);
        let counts = PixelVec::new(area.column_count() as f64, area.row_count() as f64);
        let Stagger { axis, side_length, .. } = settings.stagger;
        let mut cell_size = settings.tile_size;
        let mut stride = cell_size;
        let mut size = counts.mul_element_wise(stride);
        if settings.is_staggered() {
            // Tiled steps by to_index pixels.
            cell_size = cell_size.map(|side| (side - side % 2.0).max(2.0));
            let slope_length = ((cell_size[axis] - side_length) / 2.0).trunc();
            stride = cell_size;
            stride[axis] = (slope_length + side_length).max(1.0);
            size = counts.mul_element_wise(stride);
            size[axis] += slope_length;
            if counts[axis] > 1.0 {
                size[1 - axis] += cell_size[1 - axis] / 2.0;
            }
        }
        let mut top_left = first.mul_element_wise(stride);
        if settings.orientation == MapOrientation::Isometric {
            let half = cell_size / 2.0;
            size = (half * (counts.x + counts.y)).map(f64::floor);
            let left = (f64::from(settings.rows) + first.x - first.y - counts.y) * half.x;
            top_left = PixelVec::new(left, (first.x + first.y) * half.y).map(f64::floor);
        }
        Self { settings, area, points_per_pixel, cell_size, stride, top_left, size }
    }

    /// The map's size in points.
    pub(super) fn size(&self) -> Vec2 {
        self.size.map(|side| side as f32) * self.points_per_pixel
    }

    /// The map's `tilewidth` and `tileheight`, in points.
    pub(super) fn tile_size(&self) -> Vec2 {
        self.settings.tile_size.map(|side| side as f32) * self.points_per_pixel
    }

    /// The cell at `column` and `row`, counted from the map's top left cell.
    pub(super) fn cell(&self, column: u32, row: u32) -> Cell {
        Cell { column: self.area.columns.start + i64::from(column), row: self.area.rows.start + i64::from(row) }
    }

    /// The inverse of [`Self::cell`], for a cell that is on the map.
    pub(super) fn column_and_row(&self, cell: Cell) -> (u32, u32) {
        ((cell.column - self.area.columns.start) as u32, (cell.row - self.area.rows.start) as u32)
    }

    /// Converts a position from pixels to points.
    pub(super) fn to_point(&self, pixel: PixelVec) -> Vec2 {
        let from_top_left = pixel - self.top_left;
        vec2(from_top_left.x as f32, (self.size.y - from_top_left.y) as f32) * self.points_per_pixel
    }

    /// Converts an offset from pixels to points.
    pub(super) fn to_point_offset(&self, pixels: PixelVec) -> Vec2 {
        vec2(pixels.x as f32, 0.0 - pixels.y as f32) * self.points_per_pixel
    }

    fn to_pixel(&self, point: Vec2) -> PixelVec {
        let point = (point / self.points_per_pixel).map(f64::from);
        self.top_left + PixelVec::new(point.x, self.size.y - point.y)
    }

    /// Projects an object's `x` and `y` to pixels. Only an isometric map changes them.
    pub(super) fn project(&self, position: PixelVec) -> PixelVec {
        if self.settings.orientation == MapOrientation::Isometric {
            self.project_offset(position) + PixelVec::new(self.isometric_origin_x(), 0.0)
        } else {
            position
        }
    }

    /// Projects an offset in object coordinates to pixels. On an isometric map those run along the grid's axes, and one
    /// cell is `tileheight` long on both.
    pub(super) fn project_offset(&self, offset: PixelVec) -> PixelVec {
        if self.settings.orientation == MapOrientation::Isometric {
            PixelVec::new((offset.x - offset.y) * self.cell_size.x / self.cell_size.y, offset.x + offset.y) / 2.0
        } else {
            offset
        }
    }

    /// The x of the top corner of the cell (0, 0).
    fn isometric_origin_x(&self) -> f64 {
        (f64::from(self.settings.rows) * self.cell_size.x / 2.0).floor()
    }

    /// The bottom left corner of a cell's bounding box, in points. Tiles are aligned to that corner.
    pub(super) fn cell_origin(&self, cell: Cell) -> Vec2 {
        let index = PixelVec::new(cell.column as f64, cell.row as f64);
        if self.settings.orientation == MapOrientation::Isometric {
            // Cells of an odd size lie on half pixels. This rounds their tiles the way that Tiled does.
            let half = self.cell_size / 2.0;
            let left = self.isometric_origin_x() - half.x.floor() + ((index.x - index.y) * half.x).ceil();
            let bottom = ((index.x + index.y + 2.0) * half.y).floor() + self.cell_size.y % 2.0;
            return self.to_point(PixelVec::new(left, bottom));
        }
        let mut top_left = index.mul_element_wise(self.stride);
        if self.is_staggered_cell(cell) {
            let cross_axis = 1 - self.settings.stagger.axis;
            top_left[cross_axis] += self.cell_size[cross_axis] / 2.0;
        }
        self.to_point(top_left + PixelVec::new(0.0, self.cell_size.y))
    }

    /// Whether `cell` is in one of the rows or columns that are shifted.
    fn is_staggered_cell(&self, cell: Cell) -> bool {
        let Stagger { axis, parity, .. } = self.settings.stagger;
        self.settings.is_staggered() && [cell.column, cell.row][axis].rem_euclid(2) == parity
    }

    /// The key that sorts cells into drawing order, from back to front.
    pub(super) fn sort_key(&self, cell: Cell) -> [i64; 2] {
        let Cell { column, row } = cell;
        let RenderOrder { leftwards, upwards } = self.settings.render_order;
        match self.settings.orientation {
            MapOrientation::Orthogonal => [if upwards { -row } else { row }, if leftwards { -column } else { column }],
            MapOrientation::Isometric => [column + row, column],
            MapOrientation::Staggered | MapOrientation::Hexagonal => {
                let is_lowered = self.settings.stagger.axis == 0 && self.is_staggered_cell(cell);
                [2 * row + i64::from(is_lowered), column]
            }
        }
    }

    /// The cell that contains `point`. On a staggered or hexagonal map the true cell may be one column or row earlier.
    fn approximate_cell_at(&self, point: Vec2) -> Cell {
        let pixel = self.to_pixel(point);
        let index = if self.settings.orientation == MapOrientation::Isometric {
            let PixelVec { x, y } =
                (pixel - PixelVec::new(self.isometric_origin_x(), 0.0)).div_element_wise(self.cell_size);
            PixelVec::new(y + x, y - x)
        } else {
            pixel.div_element_wise(self.stride)
        };
        let to_index = |index: f64| (index.floor() as i64).clamp(CellArea::ALL.rows.start, CellArea::ALL.rows.end);
        Cell { column: to_index(index.x), row: to_index(index.y) }
    }

    /// An area that contains every cell that `rect` touches.
    pub(super) fn cells_in(&self, rect: Rect) -> CellArea {
        let around = |corner| {
            let Cell { column, row } = self.approximate_cell_at(corner);
            CellArea { columns: column - 1..column + 1, rows: row - 1..row + 1 }
        };
        let [first, others @ ..] = rect.corners().map(around);
        others.into_iter().fold(first, CellArea::union)
    }

    /// The cell that contains `point`, or `None` if the point is off the map.
    pub(super) fn cell_at(&self, point: Vec2) -> Option<Cell> {
        if !(point.x.is_finite() && point.y.is_finite()) {
            return None;
        }
        let approximate = self.approximate_cell_at(point);
        if !self.settings.is_staggered() {
            return if self.area.contains(approximate) { Some(approximate) } else { None };
        }
        let candidates = [[0, 0], [1, 0], [0, 1], [1, 1]]
            .map(|[left, up]| Cell { column: approximate.column - left, row: approximate.row - up });
        candidates.into_iter().find(|&cell| self.area.contains(cell) && self.is_in_hexagon(cell, point))
    }

    /// Whether `point` is inside `cell`. A staggered map's diamond is a hexagon whose side length is 0.
    fn is_in_hexagon(&self, cell: Cell, point: Vec2) -> bool {
        /// Keeps rounding from leaving a crack between two cells.
        const TOLERANCE_PIXELS: f64 = 0.01;
        let Stagger { axis, side_length, .. } = self.settings.stagger;
        let from_corner = ((point - self.cell_origin(cell)) / self.points_per_pixel).map(f64::from);
        let from_center = (from_corner - self.cell_size / 2.0).map(f64::abs);
        let half_width = self.cell_size[1 - axis] / 2.0;
        let slope_length = self.stride[axis] - side_length;
        let half_length = side_length / 2.0 + slope_length * (1.0 - from_center[1 - axis] / half_width);
        from_center[1 - axis] <= half_width + TOLERANCE_PIXELS && from_center[axis] <= half_length + TOLERANCE_PIXELS
    }
}
