//! Clip events: named points of a clip, which are reported each time that a playhead crosses them.
//!
//! The mixer only logs the crossings. Each callback is an animator with its own place in that log, so callbacks run
//! while nothing is borrowed, and none of them takes an event from another.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use super::Step;
use super::clips::ClipId;
use super::layer::Layer;
use crate::base::{Error, ErrorKind, Result};
use crate::nodes::{AnimatedMesh, AnimatedMeshNode};
use crate::scene::Animator;

/// The log keeps this many crossings. A callback that is further behind misses the oldest.
const LOG_LENGTH: usize = 128;

/// A crossing of a point that [`AnimatedMeshNode::add_clip_event`] has named.
#[doc(alias = "AnimationEvent", alias = "AnimNotify")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClipEvent<'a> {
    /// The event's name.
    pub name: &'a str,
    /// The name of the clip.
    pub clip: &'a str,
    /// The number of the layer that plays the clip.
    pub layer: usize,
    /// The [node's own time](crate::scene::SceneNode::own_time_ms) at the crossing, which may be between two frames.
    pub time_ms: u64,
    /// The layer's weight at the crossing, times the motion's share in a cross-fade.
    pub weight: f32,
}

/// The events of a node's clips, and the log of their crossings.
#[derive(Clone, Debug, Default)]
pub(super) struct ClipEvents {
    pub(super) markers: Vec<Arc<EventMarker>>,
    /// Indices into `markers`, by their clips' names, their own names and the bits of their offsets.
    marker_indices: BTreeMap<(String, String, u64), Vec<usize>>,
    /// The latest crossings, in the order of their times.
    log: VecDeque<Crossing>,
    /// How many crossings have left the front of `log`. A crossing's number is this plus its position.
    dropped_count: u64,
}

#[derive(Debug, PartialEq)]
pub(super) struct EventMarker {
    pub(super) name: String,
    pub(super) clip_name: String,
    pub(super) clip: ClipId,
    /// Frames past the clip's first.
    pub(super) offset: f64,
}

#[derive(Clone, Debug)]
struct Crossing {
    marker: Arc<EventMarker>,
    layer: usize,
    time_ms: u64,
    weight: f32,
}

impl ClipEvents {
    pub(super) fn is_empty(&self) -> bool {
        self.markers.is_empty()
    }

    /// Adds `marker`, unless an equal one is there.
    pub(super) fn add(&mut self, marker: EventMarker) {
        let key = (marker.clip_name.clone(), marker.name.clone(), marker.offset.to_bits());
        let alike = self.marker_indices.entry(key).or_default();
        if alike.iter().any(|&index| *self.markers[index] == marker) {
            return;
        }
        alike.push(self.markers.len());
        self.markers.push(Arc::new(marker));
        // Room for a full log and one update's crossings, so that playing allocates nothing.
        self.log.reserve((2 * LOG_LENGTH).saturating_sub(self.log.len()));
    }

    /// Logs the crossings of `step`.
    pub(super) fn record(&mut self, layers: &[Layer], step: Step) {
        let first_new = self.log.len();
        for layer in layers {
            for position in 0..layer.motions.len() {
                self.record_motion(layer, position, step, first_new);
            }
        }
        let excess = self.log.len().saturating_sub(LOG_LENGTH);
        self.log.drain(..excess);
        self.dropped_count += excess as u64;
    }

    /// Sorts the crossings of one motion into the part of the log that starts at `first_new`.
    fn record_motion(&mut self, layer: &Layer, position: usize, step: Step, first_new: usize) {
        let motion = &layer.motions[position];
        let is_current = position + 1 == layer.motions.len();
        // The clips of a blend space have the same footsteps, so only one of them reports.
        let lead = motion.lead();
        for marker in self.markers.iter().filter(|marker| marker.clip == lead.clip.id) {
            for time_ms in lead.crossings(marker.offset, step, step.from_ms == motion.departure_ms) {
                let layer_weight = layer.weight.at(time_ms);
                let share = layer.share(position, time_ms);
                // What is fading in counts even at its first moment, when its weight is still 0.
                let is_layer_heard = layer_weight > 0.0 || layer.weight.to > 0.0;
                if is_layer_heard && (share > 0.0 || is_current) {
                    let later_count = self.log.range(first_new..).rev().take_while(|new| new.time_ms > time_ms).count();
                    let weight = layer_weight * share;
                    let crossing = Crossing { marker: Arc::clone(marker), layer: layer.index, time_ms, weight };
                    self.log.insert(self.log.len() - later_count, crossing);
                }
            }
        }
    }

    /// The number that the next crossing will have.
    fn end(&self) -> u64 {
        self.dropped_count + self.log.len() as u64
    }

    /// The oldest logged crossing from the number `cursor` on. Moves the cursor past it.
    fn next(&self, cursor: &mut u64) -> Option<Crossing> {
        let position = cursor.saturating_sub(self.dropped_count);
        let crossing = self.log.get(usize::try_from(position).ok()?)?;
        *cursor = self.dropped_count + position + 1;
        Some(crossing.clone())
    }
}

/// Clip events.
impl AnimatedMeshNode {
    /// Names the point `time_ms` into a clip, at a speed of 1. [`on_clip_event`](Self::on_clip_event) reports each
    /// crossing of it, in either direction, on any layer. Adding the same event again changes nothing.
    ///
    /// # Errors
    /// The node has no such clip, or the clip is shorter than `time_ms`.
    pub fn add_clip_event(&self, clip: &str, time_ms: u64, name: &str) -> Result<()> {
        self.try_edit_mixer(|mixer, mesh| {
            let found = mixer.added_clips.with(mesh).named(clip)?;
            let duration_ms = (found.seconds() * 1000.0).ceil() as u64;
            if time_ms > duration_ms {
                let cause = format!("the event {name:?} is at {time_ms} ms, but {clip:?} lasts {duration_ms} ms");
                return Err(Error::new(ErrorKind::InvalidCall, cause));
            }
            let offset = (time_ms as f64 * f64::from(found.frames_per_second) / 1000.0).min(found.length());
            mixer.events.add(EventMarker { name: name.to_owned(), clip_name: clip.to_owned(), clip: found.id, offset });
            Ok(())
        })
    }

    /// Calls `callback` once for each crossing of a [clip event](Self::add_clip_event), in the order of their times, at
    /// any frame rate. After a leap of the clock, an event of a looping clip is reported at most 16 times.
    ///
    /// The callback may do anything to the scene. It is one of the node's animators, so it is cloned and removed with
    /// those.
    pub fn on_clip_event(&self, mut callback: impl FnMut(&AnimatedMeshNode, &ClipEvent<'_>) + Clone + 'static) {
        let mut cursor = self.read_mixer(0, |mixer, _| mixer.events.end());
        self.add_animator(Animator::from_fn(move |node, _| {
            let Some(node) = node.downcast::<AnimatedMesh>() else { return };
            // The end is fixed first, because a callback that moves the clock could add crossings for ever.
            let end = node.read_mixer(0, |mixer, _| mixer.events.end());
            while cursor < end
                && let Some(crossing) = node.read_mixer(None, |mixer, _| mixer.events.next(&mut cursor))
            {
                let Crossing { marker, layer, time_ms, weight } = crossing;
                callback(&node, &ClipEvent { name: &marker.name, clip: &marker.clip_name, layer, time_ms, weight });
            }
        }));
    }
}
