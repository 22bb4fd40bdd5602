//! A grid of heights, and the surface through them.

use std::path::{Path, PathBuf};

use super::patch::{PATCH_CELLS, Patch, SampleRect};
use crate::base::{Aabb, Error, ErrorKind, Handle, Result, Vec3, try_normalize, vec3};
use crate::io::{AssetFile, FileSystem, Location};
use crate::video::{Image, TextureFile};

/// Widens the map by this many cells, so that rounding cannot put a point of the border outside.
const BORDER_MARGIN: f32 = 1e-3;

/// 16,384 by 16,384 samples, which take 1 GiB.
const MAX_SAMPLES: u64 = 1 << 28;

/// Heights on a grid, one unit apart along X and Z. A height map is immutable, and any number of terrains can share
/// one.
pub struct HeightMap {
    size: [u32; 2],
    heights: Vec<f32>,
    /// The range of heights in each patch, by level and then row by row. Empty if the map has no cells.
    ranges: Vec<Vec<HeightRange>>,
    file: Option<PathBuf>,
    pub(crate) asset_file: Option<AssetFile>,
}

#[derive(Clone, Copy)]
struct HeightRange {
    min: f32,
    max: f32,
}

impl HeightRange {
    const EMPTY: Self = Self { min: f32::MAX, max: f32::MIN };

    fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }
}

/// The full-detail surface at one x and z.
pub(super) struct GroundSample {
    height: f32,
    /// Points upwards, and is not normalised.
    pub(super) normal: Vec3,
}

impl HeightMap {
    /// A map from `depth` rows along Z, each of `width` heights along X.
    ///
    /// # Errors
    /// The number of heights is not `width` times `depth`, it is more than 2²⁸, or a height is not finite.
    pub fn new(width: u32, depth: u32, heights: Vec<f32>) -> Result<Handle<Self>> {
        let invalid = |cause: String| Err(Error::new(ErrorKind::InvalidCall, cause));
        if heights.len() as u64 != u64::from(width) * u64::from(depth) {
            return invalid(format!("{} heights are not {depth} rows of {width}", heights.len()));
        }
        sample_count(width, depth)?;
        if let Some(index) = heights.iter().position(|height| !height.is_finite()) {
            return invalid(format!(
                "the height at {}, {} is not finite",
                index % width as usize,
                index / width as usize
            ));
        }
        Ok(Handle::new(Self::build([width, depth], heights)))
    }

    /// A map with `height_at(x, z)` at each sample.
    ///
    /// # Errors
    /// The samples are more than 2²⁸ or than memory holds, or a height is not finite.
    pub fn from_fn(width: u32, depth: u32, mut height_at: impl FnMut(u32, u32) -> f32) -> Result<Handle<Self>> {
        let count = sample_count(width, depth)?;
        let mut heights = Vec::new();
        heights.try_reserve_exact(count as usize).map_err(|error| Error::new(ErrorKind::LimitExceeded, error))?;
        heights.extend((0..count).map(|index| height_at(index % width, index / width)));
        Self::new(width, depth, heights)
    }

    /// A map from the pixels' lightness, 0 to 255. As in Irrlicht, the rows run along +Z and the columns along −X.
    pub fn from_image(image: &Image) -> Handle<Self> {
        Handle::new(Self::of_lightness(image))
    }

    /// As [`from_image`](Self::from_image), from an image file. The map keeps the file's path.
    ///
    /// # Errors
    /// As for [`Image::load`].
    pub fn load(files: &FileSystem, path: impl AsRef<Path>) -> Result<Handle<Self>> {
        Self::read(files, &files.locate(path.as_ref())?)
    }

    pub(crate) fn read(files: &FileSystem, file: &Location) -> Result<Handle<Self>> {
        let map = Self::of_lightness(&TextureFile::read(files, file)?.image);
        Ok(Handle::new(Self { file: Some(file.path.clone()), asset_file: Some(AssetFile::found(file)), ..map }))
    }

    pub(crate) fn empty() -> Handle<Self> {
        Handle::new(Self::build([0, 0], Vec::new()))
    }

    /// An empty placeholder for a missing file. `path` is as the scene file `referrer` spells it.
    pub(crate) fn in_place_of(referrer: &Path, path: &str) -> Handle<Self> {
        Handle::new(Self {
            file: Some(referrer.with_file_name(path.replace('\\', "/"))),
            asset_file: Some(AssetFile::Missing(path.to_owned())),
            ..Self::build([0, 0], Vec::new())
        })
    }

    fn of_lightness(image: &Image) -> Self {
        let lightness = |&[r, g, b, _]: &[u8; 4]| f32::from(r.max(g).max(b)).midpoint(r.min(g).min(b).into());
        let rows = image.rgba().as_chunks().0.chunks(image.size().0.max(1) as usize);
        Self::build(image.size().into(), rows.flat_map(|row| row.iter().rev().map(lightness)).collect())
    }

    fn build(size: [u32; 2], heights: Vec<f32>) -> Self {
        let mut map = Self { size, heights, ranges: Vec::new(), file: None, asset_file: None };
        while !map.cells().contains(&0) && map.ranges.last().is_none_or(|coarsest| coarsest.len() > 1) {
            let level = map.ranges.len() as u32;
            let [columns, rows] = map.patches_at(level);
            let patches = (0..rows).flat_map(|z| (0..columns).map(move |x| Patch { level, coords: [x, z] }));
            let ranges = patches.map(|patch| map.measure_range(patch)).collect();
            map.ranges.push(ranges);
        }
        map
    }

    /// The lowest and highest sample of a patch. The ranges of all finer levels must be known.
    fn measure_range(&self, patch: Patch) -> HeightRange {
        if patch.level > 0 {
            let children = patch.children().into_iter().filter(|&child| self.contains(child));
            return children.map(|child| self.range_of(child)).fold(HeightRange::EMPTY, HeightRange::union);
        }
        let SampleRect { first, last } = patch.samples(self.cells());
        let heights =
            (first[1]..=last[1]).flat_map(|z| &self.heights[self.index([first[0], z])..=self.index([last[0], z])]);
        heights.map(|&height| HeightRange { min: height, max: height }).fold(HeightRange::EMPTY, HeightRange::union)
    }

    /// The number of samples along X and along Z.
    pub fn size(&self) -> (u32, u32) {
        self.size.into()
    }

    /// All the heights, in rows along X.
    pub fn heights(&self) -> &[f32] {
        &self.heights
    }

    /// The image file that the map was loaded from, if any.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// The number of cells along X and along Z, which is one less than the number of samples.
    pub(super) fn cells(&self) -> [u32; 2] {
        self.size.map(|samples| samples.saturating_sub(1))
    }

    /// The one patch that covers the whole map. `None` if the map has no cells.
    pub(super) fn root_patch(&self) -> Option<Patch> {
        Some(Patch { level: self.ranges.len().checked_sub(1)? as u32, coords: [0, 0] })
    }

    pub(super) fn contains(&self, patch: Patch) -> bool {
        let [columns, rows] = self.patches_at(patch.level);
        patch.coords[0] < columns && patch.coords[1] < rows
    }

    pub(super) fn bounds_of(&self, patch: Patch) -> Aabb {
        let SampleRect { first, last } = patch.samples(self.cells());
        let HeightRange { min, max } = self.range_of(patch);
        Aabb::new([first[0] as f32, min, first[1] as f32], [last[0] as f32, max, last[1] as f32])
    }

    pub(super) fn point(&self, coords: [u32; 2]) -> Vec3 {
        vec3(coords[0] as f32, self.heights[self.index(coords)], coords[1] as f32)
    }

    /// The normal from the adjacent samples, whatever the level of detail, so that shading has no seams.
    pub(super) fn smooth_normal(&self, [x, z]: [u32; 2]) -> Vec3 {
        let [last_x, last_z] = self.cells();
        let along_x = self.point([last_x.min(x + 1), z]) - self.point([x.saturating_sub(1), z]);
        let along_z = self.point([x, last_z.min(z + 1)]) - self.point([x, z.saturating_sub(1)]);
        try_normalize(along_z.cross(along_x)).unwrap_or(Vec3::unit_y())
    }

    /// The surface of the triangle under `point`, or of the nearest one if `point` is outside the map.
    pub(super) fn ground_under(&self, point: Vec3) -> GroundSample {
        let [columns, rows] = self.cells();
        let x = (point.x as u32).min(columns - 1);
        let z = (point.z as u32).min(rows - 1);
        let fraction_x = point.x - x as f32;
        let fraction_z = point.z - z as f32;
        let corner = |step_x, step_z| self.point([x + step_x, z + step_z]).y;
        // A cell is split into two triangles along its diagonal from (0, 0) to (1, 1).
        let (slope_x, slope_z) = if fraction_x > fraction_z {
            (corner(1, 0) - corner(0, 0), corner(1, 1) - corner(1, 0))
        } else {
            (corner(1, 1) - corner(0, 1), corner(0, 1) - corner(0, 0))
        };
        GroundSample {
            height: corner(0, 0) + slope_x * fraction_x + slope_z * fraction_z,
            normal: vec3(-slope_x, 1.0, -slope_z),
        }
    }

    /// The greatest t at which the line `origin + t · direction` meets the surface.
    pub(super) fn last_intersection(&self, origin: Vec3, direction: Vec3) -> Option<f32> {
        let inside = self.clip_line(origin, direction)?;
        // Triangle edges lie where x, z or x - z is a whole number. Between two, the height above the surface is linear.
        let max_edges = self.size[0] as usize + self.size[1] as usize;
        let mut breakpoints = inside.to_vec();
        for (start, rate) in
            [(origin.x, direction.x), (origin.z, direction.z), (origin.x - origin.z, direction.x - direction.z)]
        {
            let [a, b] = inside.map(|t| start + t * rate);
            let edges = (a.min(b).floor() as i64..a.max(b).floor() as i64).take(max_edges);
            breakpoints.extend(edges.map(|below| ((below + 1) as f32 - start) / rate));
        }
        breakpoints.sort_by(|a, b| b.total_cmp(a));

        let clearance_at = |t: f32| {
            let point = origin + direction * t;
            point.y - self.ground_under(point).height
        };
        for segment in breakpoints.windows(2) {
            let first = clearance_at(segment[0]);
            let second = clearance_at(segment[1]);
            if first * second <= 0.0 {
                let fraction = if first == second { 0.0 } else { first / (first - second) };
                return Some(segment[0] + (segment[1] - segment[0]) * fraction);
            }
        }
        None
    }

    /// The least and the greatest t at which the line `origin + t · direction` is inside the map's bounds: a slab test.
    fn clip_line(&self, origin: Vec3, direction: Vec3) -> Option<[f32; 2]> {
        let bounds = self.bounds_of(self.root_patch()?);
        let margin = vec3(BORDER_MARGIN, 1.0, BORDER_MARGIN);
        let min = bounds.min() - margin;
        let max = bounds.max() + margin;
        let mut enter = f32::MIN;
        let mut exit = f32::MAX;
        for axis in 0..3 {
            if direction[axis] != 0.0 {
                let [a, b] = [min, max].map(|side| (side[axis] - origin[axis]) / direction[axis]);
                enter = enter.max(a.min(b));
                exit = exit.min(a.max(b));
            } else if !(min[axis]..=max[axis]).contains(&origin[axis]) {
                return None;
            }
        }
        if enter > exit { None } else { Some([enter, exit]) }
    }

    fn index(&self, [x, z]: [u32; 2]) -> usize {
        z as usize * self.size[0] as usize + x as usize
    }

    fn patches_at(&self, level: u32) -> [u32; 2] {
        self.cells().map(|cells| cells.div_ceil(PATCH_CELLS << level))
    }

    fn range_of(&self, Patch { level, coords: [x, z] }: Patch) -> HeightRange {
        self.ranges[level as usize][z as usize * self.patches_at(level)[0] as usize + x as usize]
    }
}

fn sample_count(width: u32, depth: u32) -> Result<u32> {
    let count = u64::from(width) * u64::from(depth);
    if count > MAX_SAMPLES {
        let cause = format!("{depth} rows of {width} heights are more than the {MAX_SAMPLES} that a height map holds");
        return Err(Error::new(ErrorKind::LimitExceeded, cause));
    }
    Ok(count as u32)
}

impl std::fmt::Debug for HeightMap {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "HeightMap({}x{})", self.size[0], self.size[1])
    }
}
