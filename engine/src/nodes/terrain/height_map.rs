//! A grid of heights, and the surface through them.

use std::path::{Path, PathBuf};

use super::patch::{CELLS, Patch};
use crate::base::{Aabb, Error, ErrorKind, Handle, Result, Vec3, unit, vec3};
use crate::io::{File, FileSystem};
use crate::video::{Decoding, Image, TextureFile};

/// So that rounding cannot put a point of the border outside. In cells.
const MARGIN: f32 = 1e-3;

/// Heights on a grid of any size, one unit apart along X and Z. It never changes, and any number of terrains share it.
pub struct HeightMap {
    size: [u32; 2],
    heights: Vec<f32>,
    /// The lowest and highest of each patch, by level and then row by row. Empty if there are no cells.
    ranges: Vec<Vec<(f32, f32)>>,
    file: Option<PathBuf>,
}

impl HeightMap {
    /// From `width` heights along X for each of `depth` rows along Z.
    ///
    /// # Errors
    /// The heights are not that many, or one is not finite.
    pub fn new(width: u32, depth: u32, heights: Vec<f32>) -> Result<Handle<Self>> {
        let invalid = |cause: String| Err(Error::new(ErrorKind::InvalidCall, cause));
        if heights.len() as u64 != u64::from(width) * u64::from(depth) {
            return invalid(format!("{} heights are not {depth} rows of {width}", heights.len()));
        }
        if let Some(index) = heights.iter().position(|height| !height.is_finite()) {
            return invalid(format!(
                "the height at {}, {} is not finite",
                index % width as usize,
                index / width as usize
            ));
        }
        Ok(Self::of([width, depth], heights, None))
    }

    /// With `height_at(x, z)` at each sample.
    ///
    /// # Errors
    /// A height is not finite.
    pub fn from_fn(width: u32, depth: u32, mut height_at: impl FnMut(u32, u32) -> f32) -> Result<Handle<Self>> {
        let places = (0..depth).flat_map(|z| (0..width).map(move |x| (x, z)));
        Self::new(width, depth, places.map(|(x, z)| height_at(x, z)).collect())
    }

    /// From the pixels' lightness, 0 to 255. As in Irrlicht, the rows run along +Z and the columns along −X.
    pub fn from_image(image: &Image) -> Handle<Self> {
        Self::of_image(image, None)
    }

    /// The same from a picture file, whose path it keeps.
    ///
    /// # Errors
    /// As for [`Image::load`].
    pub fn load(files: &FileSystem, path: impl AsRef<Path>) -> Result<Handle<Self>> {
        Self::decode(&files.read(path)?, files)
    }

    pub(crate) fn decode(file: &File, files: &FileSystem) -> Result<Handle<Self>> {
        let picture = TextureFile::decode(file.bytes(), file.path(), Decoding::of(files))?;
        Ok(Self::of_image(&picture.image, Some(file.path().to_owned())))
    }

    /// Stands in for a file that is not there.
    pub(crate) fn empty(file: Option<PathBuf>) -> Handle<Self> {
        Self::of([0, 0], Vec::new(), file)
    }

    fn of_image(image: &Image, file: Option<PathBuf>) -> Handle<Self> {
        let lightness = |&[r, g, b, _]: &[u8; 4]| f32::from(r.max(g).max(b)).midpoint(r.min(g).min(b).into());
        let rows = image.rgba().as_chunks().0.chunks(image.size().0.max(1) as usize);
        Self::of(image.size().into(), rows.flat_map(|row| row.iter().rev().map(lightness)).collect(), file)
    }

    fn of(size: [u32; 2], heights: Vec<f32>, file: Option<PathBuf>) -> Handle<Self> {
        let mut map = Self { size, heights, ranges: Vec::new(), file };
        while !map.cells().contains(&0) && map.ranges.last().is_none_or(|coarsest| coarsest.len() > 1) {
            let level = map.ranges.len() as u32;
            let [columns, rows] = map.patches_at(level);
            let patches = (0..rows).flat_map(|z| (0..columns).map(move |x| Patch { level, place: [x, z] }));
            let ranges = patches.map(|patch| map.measure(patch)).collect();
            map.ranges.push(ranges);
        }
        Handle::new(map)
    }

    fn measure(&self, patch: Patch) -> (f32, f32) {
        let widen = |all: (f32, f32), one: (f32, f32)| (all.0.min(one.0), all.1.max(one.1));
        if patch.level > 0 {
            let quarters = patch.quarters().into_iter().filter(|&quarter| self.has(quarter));
            return quarters.map(|quarter| self.range_of(quarter)).fold((f32::MAX, f32::MIN), widen);
        }
        let [[left, near], [right, far]] = patch.corners(self.cells());
        let heights = (near..=far).flat_map(|z| &self.heights[self.index([left, z])..=self.index([right, z])]);
        heights.map(|&height| (height, height)).fold((f32::MAX, f32::MIN), widen)
    }

    /// Its samples along X and along Z.
    pub fn size(&self) -> (u32, u32) {
        self.size.into()
    }

    /// All the heights, in rows along X.
    pub fn heights(&self) -> &[f32] {
        &self.heights
    }

    /// The picture that it was loaded from, if it was.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    pub(super) fn cells(&self) -> [u32; 2] {
        self.size.map(|samples| samples.saturating_sub(1))
    }

    /// The one patch that covers it, unless it has no cells.
    pub(super) fn whole(&self) -> Option<Patch> {
        Some(Patch { level: self.ranges.len().checked_sub(1)? as u32, place: [0, 0] })
    }

    pub(super) fn has(&self, patch: Patch) -> bool {
        let [columns, rows] = self.patches_at(patch.level);
        patch.place[0] < columns && patch.place[1] < rows
    }

    pub(super) fn bounds_of(&self, patch: Patch) -> Aabb {
        let ([[left, near], [right, far]], (low, high)) = (patch.corners(self.cells()), self.range_of(patch));
        Aabb::new([left as f32, low, near as f32], [right as f32, high, far as f32])
    }

    pub(super) fn point(&self, place: [u32; 2]) -> Vec3 {
        vec3(place[0] as f32, self.heights[self.index(place)], place[1] as f32)
    }

    /// From the samples next to it, whatever the level of detail, so that shading has no seams.
    pub(super) fn smooth_normal(&self, [x, z]: [u32; 2]) -> Vec3 {
        let [last_x, last_z] = self.cells();
        let along_x = self.point([last_x.min(x + 1), z]) - self.point([x.saturating_sub(1), z]);
        let along_z = self.point([x, last_z.min(z + 1)]) - self.point([x, z.saturating_sub(1)]);
        unit(along_z.cross(along_x)).unwrap_or(Vec3::unit_y())
    }

    /// The height and the upward normal, of any length, of the triangle that is nearest to being under `point`.
    pub(super) fn facet_under(&self, point: Vec3) -> (f32, Vec3) {
        let [columns, rows] = self.cells();
        let (x, z) = ((point.x as u32).min(columns - 1), (point.z as u32).min(rows - 1));
        let (across, along) = (point.x - x as f32, point.z - z as f32);
        let height = |right, ahead| self.point([x + right, z + ahead]).y;
        let (slope_x, slope_z) = if across > along {
            (height(1, 0) - height(0, 0), height(1, 1) - height(1, 0))
        } else {
            (height(1, 1) - height(0, 1), height(0, 1) - height(0, 0))
        };
        (height(0, 0) + slope_x * across + slope_z * along, vec3(-slope_x, 1.0, -slope_z))
    }

    /// The greatest t at which the line `origin + t · direction` meets the surface.
    pub(super) fn last_crossing(&self, origin: Vec3, direction: Vec3) -> Option<f32> {
        let (bounds, margin) = (self.bounds_of(self.whole()?), vec3(MARGIN, 1.0, MARGIN));
        let (low, high, mut start, mut end) = (bounds.min() - margin, bounds.max() + margin, f32::MIN, f32::MAX);
        for axis in 0..3 {
            if direction[axis] != 0.0 {
                let [a, b] = [low, high].map(|side| (side[axis] - origin[axis]) / direction[axis]);
                (start, end) = (start.max(a.min(b)), end.min(a.max(b)));
            } else if !(low[axis]..=high[axis]).contains(&origin[axis]) {
                return None;
            }
        }
        if start > end {
            return None;
        }
        // Between the triangles' edges, where x, z or their difference is whole, the gap to the surface is linear.
        let (mut stops, most_edges) = (vec![start, end], (self.size[0] as usize) + self.size[1] as usize);
        for (at, rate) in
            [(origin.x, direction.x), (origin.z, direction.z), (origin.x - origin.z, direction.x - direction.z)]
        {
            let [a, b] = [start, end].map(|t| at + t * rate);
            let edges = (a.min(b).floor() as i64..a.max(b).floor() as i64).take(most_edges);
            stops.extend(edges.map(|before| ((before + 1) as f32 - at) / rate));
        }
        stops.sort_by(|a, b| b.total_cmp(a));
        stops.windows(2).find_map(|pair| {
            let [first, second] =
                [pair[0], pair[1]].map(|t| origin + direction * t).map(|point| point.y - self.facet_under(point).0);
            let share = if first == second { 0.0 } else { first / (first - second) };
            (first * second <= 0.0).then(|| pair[0] + (pair[1] - pair[0]) * share)
        })
    }

    fn index(&self, [x, z]: [u32; 2]) -> usize {
        z as usize * self.size[0] as usize + x as usize
    }

    fn patches_at(&self, level: u32) -> [u32; 2] {
        self.cells().map(|cells| cells.div_ceil(CELLS << level))
    }

    fn range_of(&self, Patch { level, place: [x, z] }: Patch) -> (f32, f32) {
        self.ranges[level as usize][z as usize * self.patches_at(level)[0] as usize + x as usize]
    }
}

impl std::fmt::Debug for HeightMap {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "HeightMap({}x{})", self.size[0], self.size[1])
    }
}
