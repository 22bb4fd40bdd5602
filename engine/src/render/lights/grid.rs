//! The clusters of a view: tiles of the screen, each cut into slices by depth. All positions here are in view space.
//!
//! The slices span the lights and not the clip planes, so a tiny near plane or a huge far plane wastes none. The first
//! and the last slice have no outer end.

use std::ops::Range;

use cgmath::{InnerSpace, Matrix, Vector4};

use crate::base::{Mat4, Vec3, vec3};
use crate::graphics::View;

/// Finer clusters shorten the shader's loop, and cost the processor more. `marshlight bench lights` measures both.
const TILE_PIXELS: u32 = 16;
const MAX_TILES_A_SIDE: u32 = 32;
const MAX_SLICES: usize = 16;
const SLICES_PER_RADIUS: f32 = 4.0;

/// The tiles reach this far past each side of the viewport, since pixels are shaded in blocks that may overhang it.
const MARGIN_PIXELS: f32 = 4.0;

/// Keeps divisions by a depth, or by a span of depths, finite.
const MIN_DEPTH: f32 = 1e-9;

/// The space that a light shines into.
#[derive(Clone, Copy)]
pub(super) struct LightVolume {
    /// The centre and the radius of a sphere round the volume.
    center: Vec3,
    radius: f32,
    cone: Option<Cone>,
}

#[derive(Clone, Copy)]
struct Cone {
    apex: Vec3,
    axis: Vec3,
    /// Of the angle from the axis to the edge, which is less than a right angle.
    sin: f32,
    cos: f32,
}

impl LightVolume {
    pub(super) fn sphere(center: Vec3, radius: f32) -> Self {
        Self { center, radius, cone: None }
    }

    /// The part of a sphere within an angle of `axis`. `cos` is that angle's cosine.
    pub(super) fn cone(apex: Vec3, axis: Vec3, reach: f32, cos: f32) -> Self {
        if cos <= 0.0 {
            return Self::sphere(apex, reach);
        }
        let sin = (1.0 - cos * cos).max(0.0).sqrt();
        // The smallest sphere round a narrow cone passes through its apex. That round a wide one is centred in its rim.
        let (offset, radius) = if cos > sin { (0.5 / cos, 0.5 / cos) } else { (cos, sin) };
        Self { center: apex + axis * offset * reach, radius: radius * reach, cone: Some(Cone { apex, axis, sin, cos }) }
    }

    /// Whether the volume may meet the box from `min` to `max`.
    fn may_meet(&self, min: Vec3, max: Vec3) -> bool {
        let nearest = self.center.zip(min, f32::max).zip(max, f32::min);
        if (nearest - self.center).magnitude2() > self.radius * self.radius {
            return false;
        }
        let Some(Cone { apex, axis, sin, cos }) = self.cone else { return true };
        let to_box = (min + max) / 2.0 - apex;
        let distance_from_edge = to_box.cross(axis).magnitude() * cos - to_box.dot(axis) * sin;
        distance_from_edge <= (max - min).magnitude() / 2.0
    }
}

/// The tiles across the screen, or those up it.
#[derive(Clone, Copy, Default)]
struct Tiles {
    count: usize,
    /// Half the extent of all the tiles. In a perspective view, that is at depth 1.
    half_extent: f32,
}

impl Tiles {
    fn new(pixels: u32, projection_scale: f32) -> Self {
        let count = pixels.div_ceil(TILE_PIXELS).clamp(1, MAX_TILES_A_SIDE) as usize;
        Self { count, half_extent: (1.0 + 2.0 * MARGIN_PIXELS / pixels.max(1) as f32) / projection_scale }
    }

    /// The tiles that `center` ± `radius` overlaps, at any depth between those that have the two `scales`.
    fn overlapping(self, center: f32, radius: f32, scales: [f32; 2]) -> Range<usize> {
        let tile_at = |offset: f32, scale: f32| (offset / scale / self.half_extent + 1.0) / 2.0 * self.count as f32;
        let low = tile_at(center - radius, scales[0]).min(tile_at(center - radius, scales[1]));
        let high = tile_at(center + radius, scales[0]).max(tile_at(center + radius, scales[1]));
        low as usize..(high.ceil() as usize).min(self.count)
    }

    /// The least and the greatest coordinate of a tile, between the depths that have the two `scales`.
    fn bounds(self, tile: usize, scales: [f32; 2]) -> (f32, f32) {
        let [low, high] = [tile, tile + 1].map(|edge| (2.0 * edge as f32 / self.count as f32 - 1.0) * self.half_extent);
        ((low * scales[0]).min(low * scales[1]), (high * scales[0]).max(high * scales[1]))
    }
}

/// The clusters of one slice that a volume's sphere may meet.
struct Block {
    slice: usize,
    columns: Range<usize>,
    rows: Range<usize>,
    /// The part of the slice's depth that the sphere covers.
    depths: [f32; 2],
}

/// A depth z is in slice log2(1 + (z − `start`) / `depth_scale`) × `slices_per_octave`, as in `lights.glsl`.
#[derive(Default)]
pub(super) struct Grid {
    is_perspective: bool,
    columns: Tiles,
    rows: Tiles,
    slices: usize,
    start: f32,
    depth_scale: f32,
    slices_per_octave: f32,
}

impl Grid {
    /// A grid over `view`, whose slices suit those of `volumes` that are in view.
    pub(super) fn new(view: &View, volumes: impl Iterator<Item = LightVolume> + Clone) -> Self {
        let projection = view.projection_matrix();
        let unsliced = Self {
            is_perspective: view.is_perspective(),
            columns: Tiles::new(view.viewport().width, projection.x.x),
            rows: Tiles::new(view.viewport().height, projection.y.y),
            slices: 1,
            start: 0.0,
            depth_scale: 1.0,
            slices_per_octave: 1.0,
        };
        let in_view = volumes.filter(|volume| unsliced.blocks(*volume).next().is_some());
        let (count, log_sum) =
            in_view.clone().fold((0.0, 0.0), |(count, sum), volume| (count + 1.0, sum + volume.radius.ln()));
        // A geometric mean, so that one huge light does not stretch the slices of many small ones.
        let typical_radius = f32::exp(log_sum / count);
        let mut start = f32::INFINITY;
        let mut end = f32::NEG_INFINITY;
        for LightVolume { center, radius, .. } in in_view {
            start = start.min(center.z - radius.min(typical_radius));
            end = end.max(center.z + radius.min(typical_radius));
        }
        let start = start.max(unsliced.least_depth());
        let span = end - start;
        if !(span.is_finite() && span > MIN_DEPTH) {
            return unsliced;
        }
        let slices = ((span / typical_radius * SLICES_PER_RADIUS) as usize).clamp(1, MAX_SLICES);
        // In perspective, slices thicken with the distance as the tiles widen. Otherwise they are nearly even.
        let depth_scale = if unsliced.is_perspective { start + typical_radius } else { 4.0 * span };
        let slices_per_octave = slices as f32 / (1.0 + span / depth_scale).log2().max(f32::EPSILON);
        Self { slices, start, depth_scale, slices_per_octave, ..unsliced }
    }

    pub(super) fn cluster_count(&self) -> usize {
        self.columns.count * self.rows.count * self.slices
    }

    /// The matrix from view space to x and y, which are within ±w inside the grid, and (z − `start`) / `depth_scale`.
    pub(super) fn view_to_grid(&self) -> Mat4 {
        let x = Vector4::unit_x() / self.columns.half_extent;
        let y = Vector4::unit_y() / self.rows.half_extent;
        let z = Vector4::new(0.0, 0.0, 1.0, -self.start) / self.depth_scale;
        let w = if self.is_perspective { Vector4::unit_z() } else { Vector4::unit_w() };
        Mat4::from_cols(x, y, z, w).transpose()
    }

    /// The numbers of columns, rows and slices, and the slices in an octave.
    pub(super) fn dimensions(&self) -> [f32; 4] {
        [self.columns.count as f32, self.rows.count as f32, self.slices as f32, self.slices_per_octave]
    }

    /// Whether `volume` is a sphere that spans most of the grid, which is much quicker to tell than its clusters.
    pub(super) fn is_mostly_inside(&self, volume: LightVolume) -> bool {
        let spanned = || self.blocks(volume).map(|block| block.columns.len() * block.rows.len()).sum::<usize>();
        volume.cone.is_none() && spanned() * 4 > self.cluster_count() * 3
    }

    /// Calls `visit` with the index of each cluster that `volume` may meet.
    pub(super) fn for_each_cluster(&self, volume: LightVolume, mut visit: impl FnMut(usize)) {
        for Block { slice, columns, rows, depths } in self.blocks(volume) {
            let scales = self.scales_at(depths);
            for row in rows {
                let (bottom, top) = self.rows.bounds(row, scales);
                for column in columns.clone() {
                    let (left, right) = self.columns.bounds(column, scales);
                    if volume.may_meet(vec3(left, bottom, depths[0]), vec3(right, top, depths[1])) {
                        visit((slice * self.rows.count + row) * self.columns.count + column);
                    }
                }
            }
        }
    }

    fn blocks(&self, LightVolume { center, radius, .. }: LightVolume) -> impl Iterator<Item = Block> {
        let nearest = (center.z - radius).max(self.least_depth());
        let farthest = center.z + radius;
        (self.slice_at(nearest)..=self.slice_at(farthest)).filter_map(move |slice| {
            let depths = [self.slice_start(slice).max(nearest), self.slice_start(slice + 1).min(farthest)];
            let gap = (depths[0] - center.z).max(center.z - depths[1]).max(0.0);
            let section_radius = ((radius - gap) * (radius + gap)).max(0.0).sqrt();
            let columns = self.columns.overlapping(center.x, section_radius, self.scales_at(depths));
            let rows = self.rows.overlapping(center.y, section_radius, self.scales_at(depths));
            let is_empty = depths[0] > depths[1] || columns.is_empty() || rows.is_empty();
            if is_empty { None } else { Some(Block { slice, columns, rows, depths }) }
        })
    }

    /// An orthographic view may see behind its eye.
    fn least_depth(&self) -> f32 {
        if self.is_perspective { MIN_DEPTH } else { f32::NEG_INFINITY }
    }

    /// By how much the tiles are enlarged at each of two depths.
    fn scales_at(&self, depths: [f32; 2]) -> [f32; 2] {
        if self.is_perspective { depths } else { [1.0; 2] }
    }

    fn slice_at(&self, depth: f32) -> usize {
        let octaves = (1.0 + ((depth - self.start) / self.depth_scale).max(0.0)).log2();
        ((octaves * self.slices_per_octave) as usize).min(self.slices - 1)
    }

    fn slice_start(&self, slice: usize) -> f32 {
        match slice {
            0 => f32::NEG_INFINITY,
            _ if slice == self.slices => f32::INFINITY,
            _ => self.start + self.depth_scale * ((slice as f32 / self.slices_per_octave).exp2() - 1.0),
        }
    }
}
