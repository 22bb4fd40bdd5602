//! The mixer of an animated mesh: which clips play, at which frames and with which weights.
//!
//! The mixer turns a time into a [`PoseRecipe`], and never poses a joint itself. Its state is plain data, with no node
//! and no callback, so [`Mixer::advance`] runs no user code. Callbacks are animators that watch the mixer's counters.
//!
//! Frames and weights are functions of time between two edits. Only state machines, clip events and root motion depend
//! on the time that has passed, and a mixer with none of those takes no steps.

mod active_motion;
mod blend_space;
mod clips;
mod events;
mod fade;
mod layer;
mod layer_handle;
mod motion;
mod parameters;
mod playback;
mod playhead;
mod root_motion;
mod state_machine;
mod status;
pub(crate) mod stored;

pub use blend_space::BlendSpace;
pub use events::ClipEvent;
pub use layer_handle::MixerLayer;
pub use motion::Motion;
pub use root_motion::{RootMotion, RootMotionDelta};
pub use state_machine::{StateMachine, StateTransition};
pub use status::PlayingClip;

pub(crate) use clips::ClipSource;
pub(crate) use root_motion::RootMotionAnimator;
pub(crate) use state_machine::ConditionTest;

use std::sync::Arc;

use clips::AddedClips;
use events::ClipEvents;
use layer::Layer;
use parameters::Parameters;
use playhead::Playhead;
use root_motion::RootMotionState;
use smallvec::{SmallVec, smallvec};

use crate::animation::{ClipSample, PoseRecipe, RecipeLayer};

/// Bounds the work of one update when states follow each other in a cycle, or after the clock has leapt.
const MAX_TRANSITIONS_PER_UPDATE: u32 = 32;

/// Root motion is integrated in steps of this length, because weights and headings change during a frame.
const ROOT_MOTION_STEP_MS: u64 = 10;

/// After a leap of the clock, the steps of root motion grow so that there are about this many.
const MAX_ROOT_MOTION_STEPS: u64 = 64;

/// The playing state of one animated mesh node. All times are the node's own.
#[derive(Clone, Debug)]
pub(super) struct Mixer {
    /// The time that the mixer was last advanced to. Edits take effect at this time.
    time_ms: u64,
    /// Multiplies the speed of every layer.
    speed: f32,
    /// Sorted by [`Layer::index`]. Layer 0 is always there.
    layers: SmallVec<[Layer; 1]>,
    parameters: Parameters,
    added_clips: AddedClips,
    events: ClipEvents,
    root_motion: Option<Box<RootMotionState>>,
}

/// A span of a node's own time, in which no motion starts.
#[derive(Clone, Copy, Debug)]
struct Step {
    from_ms: u64,
    to_ms: u64,
}

impl Mixer {
    pub(super) fn new() -> Self {
        Self {
            time_ms: 0,
            speed: 1.0,
            layers: smallvec![Layer::new(0)],
            parameters: Parameters::default(),
            added_clips: AddedClips::default(),
            events: ClipEvents::default(),
            root_motion: None,
        }
    }

    /// Moves the mixer to `time_ms`. Going back takes no transition, fires no event and gives no root motion.
    pub(super) fn advance(&mut self, time_ms: u64) {
        if time_ms > self.time_ms && self.keeps_history() {
            self.step_until(time_ms);
        }
        self.settle_at(time_ms);
    }

    /// Adds the layers and clip samples of the present pose to `recipe`.
    pub(super) fn write_recipe(&self, recipe: &mut PoseRecipe) {
        let now_ms = self.time_ms;
        for layer in &self.layers {
            let weight = layer.weight.at(now_ms);
            if weight == 0.0 {
                continue;
            }
            let mask = layer.mask.as_ref().map(|mask| Arc::clone(&mask.baked));
            recipe.push_layer(RecipeLayer { weight, mask, is_additive: layer.is_additive });
            for (position, motion) in layer.motions.iter().enumerate() {
                let share = layer.share(position, now_ms);
                for playhead in &motion.playheads {
                    let weight = share * playhead.weight;
                    if weight > 0.0 {
                        recipe.push_sample(self.sample(playhead, weight));
                    }
                }
            }
        }
    }

    /// Whether no clip is playing, and none will until the mixer is edited.
    pub(super) fn is_at_rest(&self) -> bool {
        self.layers.iter().all(|layer| {
            let mut playheads = layer.motions.iter().flat_map(|motion| &motion.playheads);
            layer.state_machine.is_none() && playheads.all(|playhead| playhead.clip.baked.is_none())
        })
    }

    /// The same playback on a clock that is `offset_ms` ahead.
    pub(super) fn shifted(&self, offset_ms: u64) -> Self {
        let mut shifted = self.clone();
        shifted.time_ms = self.time_ms.wrapping_add(offset_ms);
        for layer in &mut shifted.layers {
            layer.shift(offset_ms);
        }
        shifted
    }

    fn sample(&self, playhead: &Playhead, weight: f32) -> ClipSample {
        let clip = &playhead.clip;
        let frame = playhead.frame(self.time_ms);
        ClipSample {
            reference_frame: clip.first_frame,
            pinned_joint: self.root_motion.as_ref().and_then(|root_motion| root_motion.pin(clip, frame)),
            ..ClipSample::new(clip.baked.clone(), frame, weight)
        }
    }

    fn keeps_history(&self) -> bool {
        self.root_motion.is_some()
            || !self.events.is_empty()
            || self.layers.iter().any(|layer| layer.state_machine.is_some())
    }

    /// Steps from one transition to the next, so that each starts at its exact time, whatever the frame rate.
    fn step_until(&mut self, end_ms: u64) {
        let root_motion_step_ms = ((end_ms - self.time_ms) / MAX_ROOT_MOTION_STEPS).max(ROOT_MOTION_STEP_MS);
        let mut transitions_left = MAX_TRANSITIONS_PER_UPDATE;
        loop {
            let from_ms = self.time_ms;
            let mut to_ms = end_ms;
            for layer in &mut self.layers {
                let next_ms = layer.take_transitions(from_ms, self.speed, &self.parameters, &mut transitions_left);
                to_ms = to_ms.min(next_ms.unwrap_or(end_ms));
            }
            self.parameters.clear_triggers();
            if from_ms == end_ms {
                return;
            }

            if let Some(root_motion) = &mut self.root_motion {
                let fade_end_ms = self.layers.iter().filter_map(|layer| layer.next_fade_end_ms(from_ms)).min();
                to_ms = to_ms.min(from_ms.saturating_add(root_motion_step_ms)).min(fade_end_ms.unwrap_or(end_ms));
                root_motion.accumulate(&self.layers, Step { from_ms, to_ms });
            }
            self.events.record(&self.layers, Step { from_ms, to_ms });
            self.settle_at(to_ms);
        }
    }

    fn settle_at(&mut self, time_ms: u64) {
        self.time_ms = time_ms;
        for layer in &mut self.layers {
            layer.settle_at(time_ms);
        }
    }

    fn layer(&self, index: usize) -> Option<&Layer> {
        self.layers.get(self.layers.binary_search_by_key(&index, |layer| layer.index).ok()?)
    }

    /// The position in `layers` of the layer with this index, which is made if it is not there.
    fn insert_layer(&mut self, index: usize) -> usize {
        self.layers.binary_search_by_key(&index, |layer| layer.index).unwrap_or_else(|position| {
            self.layers.insert(position, Layer::new(index));
            position
        })
    }

    fn layer_mut(&mut self, index: usize) -> &mut Layer {
        let position = self.insert_layer(index);
        &mut self.layers[position]
    }
}
