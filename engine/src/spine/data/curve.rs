//! A number that changes over time.
//!
//! Spine plays a Bézier as ten straight lines. So every curve, whatever its keys, is stored as nothing but lines, and
//! sampling it is one search and one multiplication.

use smallvec::SmallVec;

use crate::base::{Vec2, vec2};

const LINES_A_BEZIER: u8 = 10;

/// A key of a timeline, as a file has it.
pub(in crate::spine) struct Key {
    pub(in crate::spine) time: f32,
    pub(in crate::spine) values: SmallVec<[f32; 7]>,
    /// The way to the next key.
    pub(in crate::spine) span: Span,
}

#[derive(Clone)]
pub(in crate::spine) enum Span {
    Linear,
    Stepped,
    /// Two handles, in fractions of the span's time and change.
    Relative([f32; 4]),
    /// Two handles for each channel, as times and values.
    Absolute(Vec<[f32; 4]>),
}

#[derive(Debug, Default)]
pub(in crate::spine) struct Curve {
    lines: Vec<Line>,
}

#[derive(Clone, Copy, Debug)]
struct Line {
    time: f32,
    value: f32,
    slope: f32,
}

impl Curve {
    /// `ends` gives the values at which a span starts and ends, from those of its two keys.
    pub(super) fn new(keys: &[Key], channel: usize, ends: impl Fn(f32, f32) -> [f32; 2]) -> Self {
        let mut curve = Self::default();
        for (key, next) in keys.iter().zip(keys.iter().skip(1).map(Some).chain([None])) {
            let [from, to] = ends(key.values[channel], next.unwrap_or(key).values[channel]);
            let (start, end) = (vec2(key.time, from), vec2(next.unwrap_or(key).time, to));
            let within = |x: f32, y: f32| start + vec2((end.x - start.x) * x, (end.y - start.y) * y);
            match &key.span {
                _ if end.x <= start.x => curve.hold(start),
                Span::Stepped => curve.hold(start),
                &Span::Relative([a, b, c, d]) => curve.add_bezier([start, within(a, b), within(c, d), end]),
                Span::Absolute(handles) if channel < handles.len() => {
                    let [a, b, c, d] = handles[channel];
                    curve.add_bezier([start, vec2(a, b), vec2(c, d), end]);
                }
                _ => curve.add_line(start, end, start.x),
            }
        }
        curve.lines.dedup_by(|next, line| (line.slope, next.slope, line.value) == (0.0, 0.0, next.value));
        curve.lines.shrink_to_fit();
        curve
    }

    pub(super) fn scaled(mut self, factor: f32, offset: f32) -> Self {
        self.lines
            .iter_mut()
            .for_each(|line| (line.value, line.slope) = (line.value * factor + offset, line.slope * factor));
        self
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.lines)
    }

    /// `None` before the first key. `passed` is how many lines had begun at the last call, which is usually still so.
    #[inline]
    pub(in crate::spine) fn sample(&self, time: f32, passed: &mut u32) -> Option<f32> {
        let has_begun = |index: usize| self.lines.get(index).is_some_and(|line| line.time <= time);
        let mut count = *passed as usize;
        count += usize::from(has_begun(count));
        if has_begun(count) || !has_begun(count.wrapping_sub(1)) {
            count = self.lines.partition_point(|line| line.time <= time);
        }
        *passed = count as u32;
        self.lines.get(count.wrapping_sub(1)).map(|line| line.value + (time - line.time) * line.slope)
    }

    fn hold(&mut self, start: Vec2) {
        self.lines.push(Line { time: start.x, value: start.y, slope: 0.0 });
    }

    fn add_line(&mut self, start: Vec2, end: Vec2, time: f32) {
        let slope = (end.y - start.y) / (end.x - start.x);
        self.lines.push(Line { time, value: start.y + (time - start.x) * slope, slope });
    }

    fn add_bezier(&mut self, [a, b, c, d]: [Vec2; 4]) {
        let (mut from, mut reached) = (a, a.x);
        for t in (1..=LINES_A_BEZIER).map(|step| f32::from(step) / f32::from(LINES_A_BEZIER)) {
            let u = 1.0 - t;
            let to = a + ((b - a) * u + (c - a) * t) * (3.0 * t * u) + (d - a) * (t * t * t);
            // Where handles make it run back in time, the first line to reach a time counts.
            if to.x > reached && reached < d.x {
                self.add_line(from, to, reached);
                reached = to.x;
            }
            from = to;
        }
    }
}
