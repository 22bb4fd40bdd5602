//! An animation's `<sampler>`: a curve of one or more numbers, with step, linear, Bézier or Hermite segments.

use std::ops::RangeInclusive;
use std::rc::Rc;

use super::document::{Document, input};
use super::sources::Source;
use crate::base::Result;
use crate::io::Element;

/// A segment that does not map to linear keys is sampled this often.
const SAMPLES_PER_SECOND: f64 = 30.0;
const SAMPLES_PER_SEGMENT: RangeInclusive<usize> = 4..=256;

/// A step becomes a ramp that lasts this long.
const STEP_SECONDS: f64 = 1e-4;

#[derive(Clone, Copy, PartialEq)]
enum Segment {
    Step,
    Linear,
    Bezier,
    Hermite,
}

pub(super) struct Curve<'a> {
    /// There is at least one, and they do not decrease.
    times: Rc<Source<'a>>,
    values: Rc<Source<'a>>,
    /// The numbers in each key.
    pub(super) width: usize,
    interpolations: Option<Rc<Source<'a>>>,
    /// The tangents into and out of each key.
    tangents: Option<[Rc<Source<'a>>; 2]>,
}

impl<'a> Curve<'a> {
    /// `None` if the sampler has no keys.
    pub(super) fn read(document: &Document<'a>, sampler: &Element) -> Result<Option<Self>> {
        document.spend_on_reading(sampler)?;
        let optional = |semantic| input(sampler, semantic).map(|input| document.source(input)).transpose();
        let times = document.required_source(sampler, "INPUT")?;
        let values = document.required_source(sampler, "OUTPUT")?;
        let tangents = optional("IN_TANGENT")?.zip(optional("OUT_TANGENT")?).map(<[_; 2]>::from);
        let count = times.all().len();
        if count == 0 || !values.names.is_empty() || values.element.child("bool_array").is_some() {
            return Ok(None);
        }
        for source in [&times, &values].into_iter().chain(tangents.iter().flatten()) {
            document.spend::<u8>(source.all().len(), sampler)?;
            source.require_finite()?;
        }
        if !times.all().is_sorted() {
            return Err(times.element.error("the times of these keys go backwards"));
        }
        // Some exporters give no stride for a matrix.
        let width = if values.stride > 1 { values.stride } else { values.all().len() / count };
        if width == 0 || values.all().len() / width < count {
            return Err(sampler.error(format!("<sampler> has {count} times, but fewer values")));
        }
        let tangents = tangents.filter(|both| both.iter().all(|source| source.all().len() >= count * width));
        Ok(Some(Self { times, values, width, interpolations: optional("INTERPOLATION")?, tangents }))
    }

    pub(super) fn end(&self) -> f64 {
        self.times.all().last().copied().unwrap_or_default()
    }

    /// The kind of the segment that starts at `key`.
    fn segment(&self, key: usize) -> Segment {
        let name = self.interpolations.as_ref().and_then(|source| source.names.get(key).or(source.names.last()));
        match name.copied() {
            Some("STEP") => Segment::Step,
            Some("BEZIER") if self.tangents.is_some() => Segment::Bezier,
            Some("HERMITE") if self.tangents.is_some() => Segment::Hermite,
            _ => Segment::Linear,
        }
    }

    /// Adds the times at which linear keys follow the curve. If it holds angles, no two keys are far enough apart for
    /// a rotation to take the short way round.
    pub(super) fn add_sample_times(
        &self,
        has_angles: bool,
        samples: &mut Vec<f64>,
        document: &Document<'_>,
    ) -> Result<()> {
        const MAX_DEGREES: f64 = 15.0;
        let times = self.times.all();
        for (key, span) in times.windows(2).enumerate() {
            let length = span[1] - span[0];
            let last = self.width - 1;
            let degrees = if has_angles { (self.value(key + 1, last) - self.value(key, last)).abs() } else { 0.0 };
            let for_angle = (degrees / MAX_DEGREES).ceil() as usize;
            let count = match self.segment(key) {
                Segment::Step => 1,
                Segment::Linear => for_angle,
                _ if length * SAMPLES_PER_SECOND < 1.5 => for_angle,
                _ => ((length * SAMPLES_PER_SECOND) as usize).max(for_angle).max(*SAMPLES_PER_SEGMENT.start()),
            };
            let count = count.clamp(1, *SAMPLES_PER_SEGMENT.end());
            document.spend::<f64>(count + 1, self.times.element)?;
            samples.extend((0..count).map(|step| span[0] + length * step as f64 / count as f64));
            if self.segment(key) == Segment::Step || length == 0.0 {
                samples.push(span[1] - STEP_SECONDS);
            }
        }
        samples.push(self.end());
        Ok(())
    }

    fn value(&self, key: usize, component: usize) -> f64 {
        self.values.all()[key * self.width + component]
    }

    /// One of the curve's numbers at `time`. Before the first key and after the last, that key's value holds.
    pub(super) fn at(&self, time: f64, component: usize) -> f64 {
        let times = self.times.all();
        let next = times.partition_point(|&key_time| key_time <= time);
        if next == 0 || next == times.len() {
            return self.value(next.saturating_sub(1), component);
        }
        let key = next - 1;
        let (from, to) = (self.value(key, component), self.value(next, component));
        let length = times[next] - times[key];
        let progress = (time - times[key]) / length;
        // A tangent is a value, or a time and a value.
        let tangent = |source: &Source<'_>, key: usize| {
            let (numbers, index) = (source.all(), key * self.width + component);
            if numbers.len() >= 2 * times.len() * self.width {
                (Some(numbers[2 * index]), numbers[2 * index + 1])
            } else {
                (None, numbers[index])
            }
        };
        match (self.segment(key), &self.tangents) {
            (Segment::Step, _) => from,
            (Segment::Linear, _) | (_, None) => from + (to - from) * progress,
            (Segment::Hermite, Some([into, out_of])) => {
                bezier([from, from + tangent(out_of, key).1 / 3.0, to - tangent(into, next).1 / 3.0, to], progress)
            }
            (Segment::Bezier, Some([into, out_of])) => {
                let (leaving_time, leaving) = tangent(out_of, key);
                let (arriving_time, arriving) = tangent(into, next);
                let share = |time: f64| ((time - times[key]) / length).clamp(0.0, 1.0);
                let shares = [0.0, leaving_time.map_or(1.0 / 3.0, share), arriving_time.map_or(2.0 / 3.0, share), 1.0];
                bezier([from, leaving, arriving, to], parameter_at(shares, progress))
            }
        }
    }
}

fn bezier([a, b, c, d]: [f64; 4], t: f64) -> f64 {
    let s = 1.0 - t;
    s * s * s * a + 3.0 * s * t * (s * b + t * c) + t * t * t * d
}

/// Where a Bézier curve that rises from 0 to 1 reaches `value`, by bisection.
fn parameter_at(controls: [f64; 4], value: f64) -> f64 {
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..24 {
        let middle = (low + high) / 2.0;
        if bezier(controls, middle) < value { low = middle } else { high = middle }
    }
    low
}
