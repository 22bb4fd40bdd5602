//! Measuring the size and the trim bounds of a project's images.
//!
//! Metrics are cached under a checksum of the file's bytes, never under its name, size or time. So a cached entry
//! cannot be out of date, and the cache only saves decoding.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde::{Deserialize, Serialize};

use crate::base::{Rect, Result, Vec2, vec2};
use crate::creator::database::checksum;
use crate::io::Location;
use crate::video::{Decoding, Image, TextureFile};

/// Each thread holds one decoded image, so this bounds the memory that measuring takes.
const MAX_THREADS: usize = 8;

/// Keyed by the file's checksum and the trim threshold.
pub(in crate::creator) type ImageMetricsCache = BTreeMap<String, ImageMetrics>;

/// Bounds are left, top, right and bottom, and `None` if no pixel is opaque enough. The manifest stores this.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(in crate::creator) struct ImageMetrics {
    size: [u32; 2],
    /// The bounds of the pixels whose alpha is at least the threshold.
    #[serde(rename = "reaching")]
    outer_bounds: Option<[u32; 4]>,
    /// The bounds of the pixels whose alpha is above the threshold. Creator 1.0 trims each edge to one of the two
    /// bounds.
    #[serde(rename = "passing")]
    inner_bounds: Option<[u32; 4]>,
}

pub(super) struct MeasureRequest<'a> {
    pub(super) file: &'a Location,
    pub(super) threshold: u8,
}

pub(super) struct MeasureResult {
    /// The key for the [`ImageMetricsCache`].
    pub(super) key: String,
    pub(super) metrics: ImageMetrics,
}

impl ImageMetrics {
    pub(super) fn size(&self) -> Vec2 {
        vec2(self.size[0] as f32, self.size[1] as f32)
    }

    /// The trimmed rectangle, or `None` for a fully transparent image.
    pub(super) fn trimmed(&self) -> Option<Rect> {
        self.outer_bounds.map(rect_of)
    }

    /// Whether some version of the editor would have trimmed this image to `rect`.
    pub(super) fn is_trimmed_to(&self, rect: Rect) -> bool {
        let contains = |outer: Rect, inner: Rect| outer.intersection(inner) == Some(inner);
        match (self.trimmed(), self.inner_bounds.map(rect_of)) {
            (Some(outer_bounds), Some(inner_bounds)) => contains(outer_bounds, rect) && contains(rect, inner_bounds),
            (Some(outer_bounds), None) => rect == outer_bounds,
            // Editors trim a fully transparent image to nothing, or to one pixel.
            (None, _) => rect.width * rect.height <= 1.0,
        }
    }
}

/// Measures images on several threads. The results are in the order of `requests`.
pub(super) fn measure_all(
    requests: &[MeasureRequest<'_>],
    known: &ImageMetricsCache,
    decoding: Decoding,
) -> Vec<Result<MeasureResult>> {
    let next = AtomicUsize::new(0);
    let work = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let taken = indices.take_while(|&index| index < requests.len());
        taken.map(|index| (index, measure(&requests[index], known, decoding))).collect::<Vec<_>>()
    };
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS).min(requests.len());
    let mut results = std::thread::scope(|scope| {
        // If no other thread can be started, this one does all the work.
        let others = (1..threads).filter_map(|_| std::thread::Builder::new().spawn_scoped(scope, work).ok());
        let others: Vec<_> = others.collect();
        let mut results = work();
        for other in others {
            results.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, measured)| measured).collect()
}

fn measure(request: &MeasureRequest<'_>, known: &ImageMetricsCache, decoding: Decoding) -> Result<MeasureResult> {
    let file = request.file.read(&decoding.limits)?;
    let key = format!("{:016x}/{}", checksum(file.bytes()), request.threshold);
    if let Some(&metrics) = known.get(&key) {
        return Ok(MeasureResult { key, metrics });
    }
    // A JPEG has no alpha, so its header is enough.
    if let Some((width, height)) = TextureFile::jpeg_size(file.bytes(), file.path(), &decoding.limits) {
        let whole = Some([0, 0, width, height]);
        return Ok(MeasureResult {
            key,
            metrics: ImageMetrics { size: [width, height], outer_bounds: whole, inner_bounds: whole },
        });
    }
    let image = TextureFile::decode(file.bytes(), file.path(), decoding)?.image;
    let metrics = ImageMetrics {
        size: image.size().into(),
        outer_bounds: opaque_bounds(&image, request.threshold),
        inner_bounds: opaque_bounds(&image, request.threshold.saturating_add(1)),
    };
    Ok(MeasureResult { key, metrics })
}

fn opaque_bounds(image: &Image, min_alpha: u8) -> Option<[u32; 4]> {
    let is_opaque = |pixel: &[u8; 4]| pixel[3] >= min_alpha;
    let rows: Vec<_> = image.rgba().as_chunks::<4>().0.chunks_exact((image.size().0 as usize).max(1)).collect();
    let top = rows.iter().position(|row| row.iter().any(is_opaque))?;
    let bottom = rows.iter().rposition(|row| row.iter().any(is_opaque))? + 1;
    let mut left = rows[top].len();
    let mut right = 0;
    // Only the pixels outside the bounds so far can widen them.
    for row in &rows[top..bottom] {
        left = row[..left].iter().position(is_opaque).unwrap_or(left);
        right += row[right..].iter().rposition(is_opaque).map_or(0, |last| last + 1);
    }
    Some([left, top, right, bottom].map(|edge| edge as u32))
}

fn rect_of(bounds: [u32; 4]) -> Rect {
    let [left, top, right, bottom] = bounds.map(|edge| edge as f32);
    Rect::new(left, top, right - left, bottom - top)
}
