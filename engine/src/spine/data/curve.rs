//! Keyframes of one value, baked into a piecewise linear curve.
//!
//! Spine plays a Bézier as ten line segments, and solving the cubic exactly would give other poses. So every curve is
//! stored as segments alone, and sampling is one search and one multiplication.

use smallvec::SmallVec;

use crate::base::{Vec2, vec2};

const SEGMENTS_PER_BEZIER: u8 = 10;

/// A keyframe of a timeline, as a reader finds it.
pub(in crate::spine) struct Keyframe {
    pub(in crate::spine) time: f32,
    /// One for each channel of the timeline.
    pub(in crate::spine) values: SmallVec<[f32; 7]>,
    /// How the values get from this keyframe to the next.
    pub(in crate::spine) interpolation: Interpolation,
}

#[derive(Clone)]
pub(in crate::spine) enum Interpolation {
    Linear,
    Stepped,
    /// A Bézier's two handles as `[x1, y1, x2, y2]`, in fractions of the interval's duration and change of value.
    RelativeBezier([f32; 4]),
    /// A Bézier's two handles for each channel, as `[time1, value1, time2, value2]`.
    AbsoluteBezier(Vec<[f32; 4]>),
}

#[derive(Debug, Default)]
pub(in crate::spine) struct Curve {
    segments: Vec<Segment>,
}

/// A straight piece of a curve. It starts at `time` with `value`, and lasts until the next segment starts.
#[derive(Clone, Copy, Debug)]
struct Segment {
    time: f32,
    value: f32,
    slope: f32,
}

impl Curve {
    /// Bakes one channel of `keys`. `end_values` turns the values of two neighbouring keys into the values at which the
    /// interval between them starts and ends.
    pub(super) fn new(keys: &[Keyframe], channel: usize, end_values: impl Fn(f32, f32) -> [f32; 2]) -> Self {
        let mut curve = Self::default();
        for (index, key) in keys.iter().enumerate() {
            let next = keys.get(index + 1).unwrap_or(key);
            let [start_value, end_value] = end_values(key.values[channel], next.values[channel]);
            // In these points, x is the time and y is the value.
            let start = vec2(key.time, start_value);
            let end = vec2(next.time, end_value);
            let absolute = |x: f32, y: f32| start + vec2((end.x - start.x) * x, (end.y - start.y) * y);
            match &key.interpolation {
                _ if end.x <= start.x => curve.add_constant(start),
                Interpolation::Stepped => curve.add_constant(start),
                &Interpolation::RelativeBezier([x1, y1, x2, y2]) => {
                    curve.add_bezier([start, absolute(x1, y1), absolute(x2, y2), end])
                }
                Interpolation::AbsoluteBezier(handles) if channel < handles.len() => {
                    let [x1, y1, x2, y2] = handles[channel];
                    curve.add_bezier([start, vec2(x1, y1), vec2(x2, y2), end]);
                }
                _ => curve.add_segment(start, end, start.x),
            }
        }
        curve
            .segments
            .dedup_by(|next, segment| segment.slope == 0.0 && next.slope == 0.0 && segment.value == next.value);
        curve.segments.shrink_to_fit();
        curve
    }

    /// The curve whose values are `value * factor + offset`.
    pub(super) fn scaled(mut self, factor: f32, offset: f32) -> Self {
        for segment in &mut self.segments {
            segment.value = segment.value * factor + offset;
            segment.slope *= factor;
        }
        self
    }

    pub(super) fn is_constant(&self, value: f32) -> bool {
        self.segments.iter().all(|segment| segment.value == value && segment.slope == 0.0)
    }

    pub(super) fn heap_bytes(&self) -> usize {
        size_of_val(&*self.segments)
    }

    /// The value at `time`, or `None` before the first key.
    ///
    /// `cursor` caches how many segments had started at the last call; any value is safe. The cache assumes that a
    /// frame seldom passes more than one segment. To check its worth, always search, and run
    /// `marshlight bench spine --file FILE`.
    #[inline]
    pub(in crate::spine) fn sample(&self, time: f32, cursor: &mut u32) -> Option<f32> {
        let has_started = |index: usize| self.segments.get(index).is_some_and(|segment| segment.time <= time);
        let mut started = *cursor as usize;
        started += usize::from(has_started(started));
        if has_started(started) || !has_started(started.wrapping_sub(1)) {
            started = self.segments.partition_point(|segment| segment.time <= time);
        }
        *cursor = started as u32;
        self.segments.get(started.wrapping_sub(1)).map(|segment| segment.value + (time - segment.time) * segment.slope)
    }

    fn add_constant(&mut self, start: Vec2) {
        self.segments.push(Segment { time: start.x, value: start.y, slope: 0.0 });
    }

    /// Adds the part of the line through `start` and `end` that begins at `time`.
    fn add_segment(&mut self, start: Vec2, end: Vec2, time: f32) {
        let slope = (end.y - start.y) / (end.x - start.x);
        self.segments.push(Segment { time, value: start.y + (time - start.x) * slope, slope });
    }

    fn add_bezier(&mut self, [p0, p1, p2, p3]: [Vec2; 4]) {
        let mut from = p0;
        let mut covered_until = p0.x;
        for step in 1..=SEGMENTS_PER_BEZIER {
            let t = f32::from(step) / f32::from(SEGMENTS_PER_BEZIER);
            let u = 1.0 - t;
            let to = p0 + ((p1 - p0) * u + (p2 - p0) * t) * (3.0 * t * u) + (p3 - p0) * (t * t * t);
            // Handles can make the curve run back in time. The first segment that reaches a time then gives its value.
            if to.x > covered_until && covered_until < p3.x {
                self.add_segment(from, to, covered_until);
                covered_until = to.x;
            }
            from = to;
        }
    }
}
