//! Rectangle packing with Jylänki's MaxRects algorithm, which keeps a list of the maximal free rectangles of a bin.

/// How the free rectangle for a new cell is chosen.
#[derive(Clone, Copy, Debug)]
pub(super) enum Heuristic {
    Area,
    ShortSide,
    LongSide,
    BottomLeft,
    ContactPoint,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Cell {
    pub(super) min: [u32; 2],
    pub(super) max: [u32; 2],
}

pub(super) struct Bin {
    size: [u32; 2],
    heuristic: Heuristic,
    allows_rotation: bool,
    free: Vec<Cell>,
    used: Vec<Cell>,
    /// Sizes that did not fit. No larger size will fit either, which saves most of the searches in a full bin.
    refused: Vec<[u32; 2]>,
}

impl Cell {
    pub(super) fn size(self) -> [u32; 2] {
        [0, 1].map(|axis| self.max[axis] - self.min[axis])
    }

    fn contains(self, other: Self) -> bool {
        (0..2).all(|axis| self.min[axis] <= other.min[axis] && other.max[axis] <= self.max[axis])
    }

    fn overlap(self, other: Self, axis: usize) -> u32 {
        self.max[axis].min(other.max[axis]).saturating_sub(self.min[axis].max(other.min[axis]))
    }

    /// The maximal rectangles within this one that lie wholly to one side of `hole`.
    fn around(self, hole: Self) -> impl Iterator<Item = Self> {
        let sides = (0..2).flat_map(move |axis| {
            let mut before = self;
            before.max[axis] = hole.min[axis];
            let mut after = self;
            after.min[axis] = hole.max[axis];
            [before, after]
        });
        sides.filter(|side| side.min[0] < side.max[0] && side.min[1] < side.max[1])
    }
}

impl Bin {
    pub(super) fn new(size: [u32; 2], heuristic: Heuristic, allows_rotation: bool) -> Self {
        Self {
            size,
            heuristic,
            allows_rotation,
            free: vec![Cell { min: [0; 2], max: size }],
            used: Vec::new(),
            refused: Vec::new(),
        }
    }

    /// Finds room for a rectangle. The cell has the size that was asked for, perhaps rotated. `None` if there is no
    /// room.
    pub(super) fn insert(&mut self, [width, height]: [u32; 2]) -> Option<Cell> {
        let key = if self.allows_rotation { [width.min(height), width.max(height)] } else { [width, height] };
        if self.refused.iter().any(|other| other[0] <= key[0] && other[1] <= key[1]) {
            return None;
        }
        let sizes = &[[width, height], [height, width]][..if self.allows_rotation { 2 } else { 1 }];
        let candidates = sizes.iter().flat_map(|size| {
            let cells = self.free.iter().map(|&free_rect| {
                (free_rect, Cell { max: [0, 1].map(|axis| free_rect.min[axis] + size[axis]), ..free_rect })
            });
            cells.filter(|(free_rect, cell)| free_rect.contains(*cell))
        });
        let Some((_, cell)) = candidates.min_by_key(|&(free_rect, cell)| self.cost(free_rect, cell)) else {
            self.refused.retain(|other| other[0] < key[0] || other[1] < key[1]);
            self.refused.push(key);
            return None;
        };
        self.occupy(cell);
        Some(cell)
    }

    /// The score of putting `cell` into `free_rect`, followed by a tie-breaker. Lower is better.
    fn cost(&self, free_rect: Cell, cell: Cell) -> [i64; 2] {
        let [spare_x, spare_y] = [0, 1].map(|axis| i64::from(free_rect.max[axis] - cell.max[axis]));
        let short = spare_x.min(spare_y);
        let long = spare_x.max(spare_y);
        match self.heuristic {
            Heuristic::Area => [free_rect.size().map(i64::from).iter().product(), short],
            Heuristic::ShortSide => [short, long],
            Heuristic::LongSide => [long, short],
            Heuristic::BottomLeft => [cell.max[1].into(), cell.min[0].into()],
            Heuristic::ContactPoint => [-i64::from(self.contact(cell)), short],
        }
    }

    /// The length of the outline of `cell` that would touch the bin's edges or other cells.
    fn contact(&self, cell: Cell) -> u32 {
        let along = |axis: usize| {
            let walls = u32::from(cell.min[axis] == 0) + u32::from(cell.max[axis] == self.size[axis]);
            let neighbours =
                self.used.iter().filter(|other| other.min[axis] == cell.max[axis] || other.max[axis] == cell.min[axis]);
            walls * cell.size()[1 - axis] + neighbours.map(|other| other.overlap(cell, 1 - axis)).sum::<u32>()
        };
        along(0) + along(1)
    }

    /// Splits the free rectangles that `cell` overlaps, and drops the pieces that are not maximal.
    fn occupy(&mut self, cell: Cell) {
        let is_hit = |free_rect: &mut Cell| free_rect.overlap(cell, 0) > 0 && free_rect.overlap(cell, 1) > 0;
        let mut pieces: Vec<Cell> =
            self.free.extract_if(.., is_hit).flat_map(|free_rect| free_rect.around(cell)).collect();
        // Largest first, so that a piece can only lie inside one that has been kept.
        pieces.sort_by_key(|piece| std::cmp::Reverse(piece.size().map(u64::from).iter().product::<u64>()));
        for piece in pieces {
            if !self.free.iter().any(|free_rect| free_rect.contains(piece)) {
                self.free.push(piece);
            }
        }
        self.used.push(cell);
    }
}
