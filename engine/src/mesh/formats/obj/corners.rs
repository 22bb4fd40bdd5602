//! Welds the corners of a run of faces, so that tobj is given each distinct corner only once.
//!
//! A closed triangle mesh uses each corner about six times, and parsing them all would be most of tobj's work.
//! tobj makes a vertex of each corner that it is given, in order, so the faces can index those vertices.

use rustc_hash::FxHashMap;

/// The indices of a position, a texture coordinate and a normal. They count from 1, and 0 stands for none.
pub(super) type Corner = [u32; 3];

/// How many corners tobj is given on one line. It allocates for each line.
const CORNERS_PER_LINE: usize = 256;

/// The faces of one run.
#[derive(Default)]
pub(super) struct Faces {
    /// The vertex of each corner, one face after another.
    pub(super) vertices: Vec<u32>,
    /// How many corners each face has. Empty if all are triangles.
    pub(super) sizes: Vec<u32>,
}

#[derive(Default)]
pub(super) struct CornerWelder {
    faces: Faces,
    /// The corner of each vertex of the run.
    corners: Vec<Corner>,
    /// How many of `corners` have been written for tobj.
    written: usize,
    /// For each position, the first vertex that has it. An entry is from an earlier run unless that vertex agrees.
    first_vertex_at: Vec<u32>,
    /// The vertices that are not the first at their position.
    other_vertices: FxHashMap<Corner, u32>,
}

impl CornerWelder {
    /// Adds a face whose indices are in range. Text for tobj may be appended to `output`.
    #[inline]
    pub(super) fn add_face(&mut self, corners: &[Corner], output: &mut String) {
        if corners.len() != 3 || !self.faces.sizes.is_empty() {
            if self.faces.sizes.is_empty() {
                self.faces.sizes.resize(self.faces.vertices.len() / 3, 3);
            }
            self.faces.sizes.push(corners.len() as u32);
        }
        for &corner in corners {
            let vertex = self.vertex_of(corner);
            self.faces.vertices.push(vertex);
        }
        if self.corners.len() - self.written >= CORNERS_PER_LINE {
            self.write_new_corners(output);
        }
    }

    /// Ends the run, and appends the rest of its text for tobj to `output`.
    pub(super) fn finish_run(&mut self, output: &mut String) -> Faces {
        self.write_new_corners(output);
        self.corners.clear();
        self.written = 0;
        // Clearing the map would cost its capacity, for each of many small runs after a large one.
        self.other_vertices = FxHashMap::default();
        let mut faces = std::mem::take(&mut self.faces);
        faces.vertices.shrink_to_fit();
        faces
    }

    #[inline]
    fn vertex_of(&mut self, corner: Corner) -> u32 {
        let position = corner[0] as usize;
        if position >= self.first_vertex_at.len() {
            self.first_vertex_at.resize(position + 1, 0);
        }
        let first = &mut self.first_vertex_at[position];
        let new_vertex = self.corners.len() as u32;
        let vertex = match self.corners.get(*first as usize) {
            Some(known) if *known == corner => return *first,
            Some(known) if known[0] == corner[0] => *self.other_vertices.entry(corner).or_insert(new_vertex),
            _ => {
                *first = new_vertex;
                new_vertex
            }
        };
        if vertex == new_vertex {
            self.corners.push(corner);
        }
        vertex
    }

    /// Writes the corners that tobj has not been given, as one face.
    fn write_new_corners(&mut self, output: &mut String) {
        if self.written == self.corners.len() {
            return;
        }
        output.push('f');
        for &[position, uv, normal] in &self.corners[self.written..] {
            write_index(output, ' ', position);
            if uv != 0 || normal != 0 {
                write_index(output, '/', uv);
            }
            if normal != 0 {
                write_index(output, '/', normal);
            }
        }
        output.push('\n');
        self.written = self.corners.len();
    }
}

/// Writes `separator`, and then `index` unless it is 0. It avoids `write!`, which is slow for so many short numbers.
#[inline]
fn write_index(output: &mut String, separator: char, mut index: u32) {
    let mut digits = [0; 10];
    let mut start = digits.len();
    while index > 0 {
        start -= 1;
        digits[start] = b'0' + (index % 10) as u8;
        index /= 10;
    }
    output.push(separator);
    // The mask tells the compiler that the character is one byte long.
    output.extend(digits[start..].iter().map(|&digit| char::from(digit & 0x7F)));
}
