//! Blend spaces: clips placed on a line or a plane, and weighted by where the parameters point.
//!
//! The weights come from gradient band interpolation (Rune Skovbo Johansen, "Automated Semi-Procedural Animation for
//! Character Locomotion", 2009, section 6.3). It needs no triangulation, and on a line it is linear interpolation.

use cgmath::{InnerSpace, Vector2};

use super::clips::{Clip, ClipList};
use super::parameters::{ParameterId, Parameters};
use super::playhead::Playhead;
use crate::base::{Error, ErrorKind, IntoVec2, Result, Vec2, vec2};

/// Clips that are blended by one or two [parameters](crate::nodes::AnimatedMeshNode::set_parameter). Play it as any
/// other motion, with `hero.play(&space)`.
///
/// A clip has the whole weight where the parameters are at its position. The clips are kept in phase: all are at the same
/// fraction of their length, and a cycle takes the weighted mean of their durations.
///
/// ```
/// # use marshlight::prelude::*;
/// let gait = BlendSpace::new_1d("speed").with_clip("walk", 1.3).with_clip("run", 3.6);
/// let strafe = BlendSpace::new_2d("right", "forward")
///     .with_clip_2d("ahead", [0.0, 1.0])
///     .with_clip_2d("left", [-1.0, 0.0])
///     .with_clip_2d("right", [1.0, 0.0]);
/// ```
#[doc(alias = "BlendTree")]
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct BlendSpace {
    pub(crate) x_parameter: String,
    pub(crate) y_parameter: Option<String>,
    pub(crate) points: Vec<BlendPoint>,
    pub(crate) unsynced_clips: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BlendPoint {
    pub(crate) clip: String,
    pub(crate) position: Vec2,
}

impl BlendSpace {
    /// A line of clips. The two on either side of the parameter's value are blended. Beyond an end, that end plays.
    pub fn new_1d(parameter: &str) -> Self {
        Self { x_parameter: parameter.to_owned(), y_parameter: None, points: Vec::new(), unsynced_clips: Vec::new() }
    }

    /// A plane of clips, in any arrangement. Give both parameters a similar range, because distances decide the weights.
    pub fn new_2d(x_parameter: &str, y_parameter: &str) -> Self {
        Self { y_parameter: Some(y_parameter.to_owned()), ..Self::new_1d(x_parameter) }
    }

    /// Places a clip on the line, or on the plane's X axis.
    pub fn with_clip(self, clip: &str, position: f32) -> Self {
        self.with_clip_2d(clip, vec2(position, 0.0))
    }

    /// Places a clip on the plane.
    pub fn with_clip_2d(mut self, clip: &str, position: impl IntoVec2) -> Self {
        self.points.push(BlendPoint { clip: clip.to_owned(), position: position.into_vec2() });
        self
    }

    /// Lets one of the clips run at its own rate, out of phase with the others. A long idle clip then does not slow the
    /// steps of a walk that it is blended with.
    pub fn with_unsynced(mut self, clip: &str) -> Self {
        self.unsynced_clips.push(clip.to_owned());
        self
    }

    /// The clip of each point, in order.
    pub(super) fn resolve_clips(&self, clips: ClipList<'_>) -> Result<Vec<Clip>> {
        let invalid = |cause: String| Err(Error::new(ErrorKind::InvalidCall, cause));
        if self.points.is_empty() {
            return invalid("a blend space needs at least one clip".to_owned());
        }
        for BlendPoint { clip, position } in &self.points {
            if !(position.x.is_finite() && position.y.is_finite()) {
                return invalid(format!("the position of {clip:?} in a blend space is not finite"));
            }
            if self.y_parameter.is_none() && position.y != 0.0 {
                return invalid(format!("{clip:?} is off the line of a blend space that has one parameter"));
            }
        }
        for clip in &self.unsynced_clips {
            if !self.points.iter().any(|point| point.clip == *clip) {
                return invalid(format!("the unsynced clip {clip:?} is not in the blend space"));
            }
        }
        self.points.iter().map(|point| clips.named(&point.clip)).collect()
    }
}

/// A blend space that is bound to one node's parameters. Its motion has a playhead for each point, in order.
#[derive(Debug)]
pub(super) struct Blend {
    pub(super) space: BlendSpace,
    x: ParameterId,
    y: Option<ParameterId>,
    /// Whether each point's clip is kept in phase. A clip of no length has no phase.
    is_synced: Vec<bool>,
}

impl Blend {
    pub(super) fn new(space: &BlendSpace, clips: &[Clip], parameters: &mut Parameters) -> Self {
        let is_synced =
            |point: &BlendPoint, clip: &Clip| clip.length() > 0.0 && !space.unsynced_clips.contains(&point.clip);
        Self {
            space: space.clone(),
            x: parameters.declare(&space.x_parameter),
            y: space.y_parameter.as_ref().map(|name| parameters.declare(name)),
            is_synced: space.points.iter().zip(clips).map(|(point, clip)| is_synced(point, clip)).collect(),
        }
    }

    pub(super) fn depends_on(&self, parameter: ParameterId) -> bool {
        self.x == parameter || self.y == Some(parameter)
    }

    /// Sets the weight of each playhead, and the rate of those that are kept in phase.
    pub(super) fn weigh(&self, playheads: &mut [Playhead], speed: f64, parameters: &Parameters) {
        let at = widen(vec2(parameters.value(self.x), self.y.map_or(0.0, |y| parameters.value(y))));
        let mut total = 0.0;
        for (playhead, point) in playheads.iter_mut().zip(&self.space.points) {
            playhead.weight = self.influence(widen(point.position), at) as f32;
            total += playhead.weight;
        }
        // The nearest point has an influence of at least one half, so only rounding at absurd positions gives less.
        let count = playheads.len() as f32;
        for playhead in playheads.iter_mut() {
            playhead.weight = if total > 0.0 { playhead.weight / total } else { 1.0 / count };
        }

        let cycle_seconds = self.cycle_seconds(playheads);
        for (playhead, &is_synced) in playheads.iter_mut().zip(&self.is_synced) {
            if is_synced {
                playhead.frames_per_second = playhead.clip.length() / cycle_seconds * speed;
            }
        }
    }

    /// The unnormalised weight of the clip at `point`: 1 there, and falling to 0 towards each of the other points.
    fn influence(&self, point: Vector2<f64>, at: Vector2<f64>) -> f64 {
        let mut influence: f64 = 1.0;
        for other in &self.space.points {
            let to_other = widen(other.position) - point;
            if to_other.magnitude2() > 0.0 {
                influence = influence.min(1.0 - (at - point).dot(to_other) / to_other.magnitude2());
            }
        }
        influence.max(0.0)
    }

    /// The weighted mean duration of the synced clips. While none of them has any weight, it is their plain mean.
    fn cycle_seconds(&self, playheads: &[Playhead]) -> f64 {
        let synced = || playheads.iter().zip(&self.is_synced).filter(|pair| *pair.1).map(|pair| pair.0);
        let total_weight: f64 = synced().map(|playhead| f64::from(playhead.weight)).sum();
        if total_weight > 0.0 {
            synced().map(|playhead| f64::from(playhead.weight) * playhead.clip.seconds()).sum::<f64>() / total_weight
        } else {
            synced().map(|playhead| playhead.clip.seconds()).sum::<f64>() / synced().count().max(1) as f64
        }
    }
}

/// The square of any finite `f32` is finite as an `f64`.
fn widen(vector: Vec2) -> Vector2<f64> {
    vector.map(f64::from)
}
