//! Placing rectangles in a bin by keeping a list of the largest empty ones (Jylänki's MaxRects).

/// Which empty rectangle a new one goes into.
#[derive(Clone, Copy, Debug)]
pub(super) enum Rule {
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
    rule: Rule,
    may_turn: bool,
    free: Vec<Cell>,
    used: Vec<Cell>,
    /// Sizes that did not fit. No larger one will, and most of what is offered to a full bin is larger.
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

    /// The largest rectangles of it that lie wholly to one side of `hole`.
    fn around(self, hole: Self) -> impl Iterator<Item = Self> {
        let sides = (0..2).flat_map(move |axis| {
            let (mut before, mut after) = (self, self);
            (before.max[axis], after.min[axis]) = (hole.min[axis], hole.max[axis]);
            [before, after]
        });
        sides.filter(|side| side.min[0] < side.max[0] && side.min[1] < side.max[1])
    }
}

impl Bin {
    pub(super) fn new(size: [u32; 2], rule: Rule, may_turn: bool) -> Self {
        Self {
            size,
            rule,
            may_turn,
            free: vec![Cell { min: [0; 2], max: size }],
            used: Vec::new(),
            refused: Vec::new(),
        }
    }

    /// The cell has the size asked for, or that turned.
    pub(super) fn place(&mut self, [width, height]: [u32; 2]) -> Option<Cell> {
        let key = if self.may_turn { [width.min(height), width.max(height)] } else { [width, height] };
        if self.refused.iter().any(|other| other[0] <= key[0] && other[1] <= key[1]) {
            return None;
        }
        let sizes = &[[width, height], [height, width]][..if self.may_turn { 2 } else { 1 }];
        let candidates = sizes.iter().flat_map(|size| {
            let cells = self
                .free
                .iter()
                .map(|&room| (room, Cell { max: [0, 1].map(|axis| room.min[axis] + size[axis]), ..room }));
            cells.filter(|(room, cell)| room.contains(*cell))
        });
        let Some((_, cell)) = candidates.min_by_key(|&(room, cell)| self.cost(room, cell)) else {
            self.refused.retain(|other| other[0] < key[0] || other[1] < key[1]);
            self.refused.push(key);
            return None;
        };
        self.occupy(cell);
        Some(cell)
    }

    fn cost(&self, room: Cell, cell: Cell) -> (i64, i64) {
        let [spare_x, spare_y] = [0, 1].map(|axis| i64::from(room.max[axis] - cell.max[axis]));
        let (short, long) = (spare_x.min(spare_y), spare_x.max(spare_y));
        match self.rule {
            Rule::Area => (room.size().map(i64::from).iter().product(), short),
            Rule::ShortSide => (short, long),
            Rule::LongSide => (long, short),
            Rule::BottomLeft => (cell.max[1].into(), cell.min[0].into()),
            Rule::ContactPoint => (-i64::from(self.contact(cell)), short),
        }
    }

    /// How much of its outline would touch the bin's or another cell's.
    fn contact(&self, cell: Cell) -> u32 {
        let along = |axis: usize| {
            let walls = u32::from(cell.min[axis] == 0) + u32::from(cell.max[axis] == self.size[axis]);
            let neighbours =
                self.used.iter().filter(|other| other.min[axis] == cell.max[axis] || other.max[axis] == cell.min[axis]);
            walls * cell.size()[1 - axis] + neighbours.map(|other| other.overlap(cell, 1 - axis)).sum::<u32>()
        };
        along(0) + along(1)
    }

    fn occupy(&mut self, cell: Cell) {
        let is_hit = |room: &mut Cell| room.overlap(cell, 0) > 0 && room.overlap(cell, 1) > 0;
        let mut pieces: Vec<Cell> = self.free.extract_if(.., is_hit).flat_map(|room| room.around(cell)).collect();
        // Largest first, so that a piece can only lie inside one that has been kept.
        pieces.sort_by_key(|piece| std::cmp::Reverse(piece.size().map(u64::from).iter().product::<u64>()));
        for piece in pieces {
            if !self.free.iter().any(|room| room.contains(piece)) {
                self.free.push(piece);
            }
        }
        self.used.push(cell);
    }
}
