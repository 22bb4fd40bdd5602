//! Turning a mixer into its stored form.
//!
//! The patterns here have no `..`, so a new field does not compile until it is stored.

use super::{
    StoredClip, StoredCondition, StoredEvent, StoredFade, StoredLayer, StoredMask, StoredMixer, StoredMotion,
    StoredPlayback, StoredPlayhead, StoredState, StoredStateMachine, StoredTransition,
};
use crate::base::{Handle, Result};
use crate::mesh::{JointData, Mesh};
use crate::nodes::AnimatedMeshNode;
use crate::nodes::mixer::Mixer;
use crate::nodes::mixer::active_motion::ActiveMotion;
use crate::nodes::mixer::clips::{ClipId, ClipList};
use crate::nodes::mixer::fade::Fade;
use crate::nodes::mixer::layer::Layer;
use crate::nodes::mixer::parameters::Parameters;
use crate::nodes::mixer::state_machine::{RunningStateMachine, Transition};

impl AnimatedMeshNode {
    pub(crate) fn stored_playback(&self) -> Result<StoredPlayback> {
        self.advance_to_now();
        self.with(|kind| {
            let playhead = kind.mixer.layers[0].current().lead();
            let clip = &playhead.clip;
            let animation = match clip.id {
                ClipId::Rest => None,
                ClipId::Listed(index) => kind.mesh.clips().get(index).map(|clip| clip.animation),
                ClipId::Range { .. } => Some(0),
            };
            StoredPlayback {
                animation,
                first_frame: clip.first_frame,
                last_frame: clip.last_frame,
                is_looping: playhead.is_looping,
                speed: kind.mixer.speed,
            }
        })
    }

    /// The mixer at the node's present time. `None` if [`stored_playback`](Self::stored_playback) says all of it.
    pub(crate) fn stored_mixer(&self) -> Result<Option<StoredMixer>> {
        self.advance_to_now();
        self.with(|kind| (!kind.mixer.plays_one_clip()).then(|| kind.mixer.stored(&kind.mesh)))
    }
}

impl Mixer {
    fn plays_one_clip(&self) -> bool {
        let Self { time_ms, speed: _, layers, parameters, added_clips, events, root_motion } = self;
        let [layer] = &layers[..] else { return false };
        let Layer { index: _, motions, weight, mask, is_additive, speed, state_machine, has_ended: _, end_count: _ } =
            layer;
        let [motion] = &motions[..] else { return false };
        let is_plain_motion = motion.blend.is_none() && motion.speed == 1.0 && state_machine.is_none();
        let is_full_weight = weight.to == 1.0 && weight.at(*time_ms) == 1.0;
        let is_plain_layer = is_full_weight && mask.is_none() && !is_additive && *speed == 1.0;
        let has_no_extras = parameters.is_empty() && added_clips.is_empty() && events.is_empty();
        is_plain_motion && is_plain_layer && has_no_extras && root_motion.is_none()
    }

    fn stored(&self, mesh: &Handle<Mesh>) -> StoredMixer {
        let Self { time_ms, speed: _, layers, parameters, added_clips, events, root_motion } = self;
        let joints = mesh.rig().map_or(&[][..], |rig| &rig.data.joints);
        let capture = Capture { now_ms: *time_ms, joints, clips: added_clips.with(mesh), parameters };
        let events = events.markers.iter().map(|marker| StoredEvent {
            name: marker.name.clone(),
            clip: capture.clip(marker.clip),
            offset: marker.offset,
        });
        StoredMixer {
            added_clips: added_clips.stored(),
            parameters: parameters.stored(),
            events: events.collect(),
            root_motion: root_motion.as_ref().map(|root_motion| root_motion.stored()),
            layers: layers.iter().map(|layer| capture.layer(layer)).collect(),
        }
    }
}

struct Capture<'a> {
    now_ms: u64,
    joints: &'a [JointData],
    clips: ClipList<'a>,
    parameters: &'a Parameters,
}

impl Capture<'_> {
    fn layer(&self, layer: &Layer) -> StoredLayer {
        let Layer { index, motions, weight, mask, is_additive, speed, state_machine, has_ended, end_count: _ } = layer;
        StoredLayer {
            index: *index,
            weight_from: weight.from,
            weight_to: weight.to,
            weight_fade: self.fade(weight.fade),
            mask: mask.as_ref().map(|mask| StoredMask::new(&mask.weights, self.joints)),
            is_additive: *is_additive,
            speed: *speed,
            has_ended: *has_ended,
            motions: motions.iter().map(|motion| self.motion(motion)).collect(),
            state_machine: state_machine.as_ref().map(|machine| self.state_machine(machine)),
        }
    }

    /// A fade that is complete is stored as none.
    fn fade(&self, fade: Fade) -> StoredFade {
        let elapsed_ms = fade.elapsed_ms(self.now_ms);
        if elapsed_ms < fade.duration_ms {
            StoredFade { duration_ms: fade.duration_ms, elapsed_ms }
        } else {
            StoredFade::default()
        }
    }

    fn motion(&self, motion: &ActiveMotion) -> StoredMotion {
        let ActiveMotion { playheads, blend, speed, fade_in, departure_ms } = motion;
        let playheads = playheads.iter().map(|playhead| StoredPlayhead {
            clip: self.clip(playhead.clip.id),
            // A loop that runs backwards wraps to a negative zero.
            progress: playhead.progress(self.now_ms).abs(),
        });
        StoredMotion {
            playheads: playheads.collect(),
            space: blend.as_ref().map(|blend| blend.space.clone()),
            is_looping: motion.lead().is_looping,
            speed: *speed,
            fade_in: self.fade(*fade_in),
            is_at_start: *departure_ms == self.now_ms || motion.is_held_at_start(),
        }
    }

    fn clip(&self, id: ClipId) -> StoredClip {
        match id {
            ClipId::Rest => StoredClip::Rest,
            ClipId::Range { first_frame, last_frame } => StoredClip::Range { first_frame, last_frame },
            ClipId::Listed(index) => match self.clips.name_of(id) {
                Some(name) if self.clips.named(name).is_ok_and(|clip| clip.id == id) => {
                    StoredClip::Named(name.to_owned())
                }
                _ => StoredClip::Numbered(index),
            },
        }
    }

    fn state_machine(&self, machine: &RunningStateMachine) -> StoredStateMachine {
        // A state's motion has never been started, so it is captured at its own time 0.
        let unstarted = Capture { now_ms: 0, ..*self };
        let states = machine.graph.states.iter();
        let states =
            states.map(|state| StoredState { name: state.name.clone(), motion: unstarted.motion(&state.motion) });
        StoredStateMachine {
            states: states.collect(),
            transitions: machine.graph.transitions.iter().map(|transition| self.transition(transition)).collect(),
            current: machine.current,
        }
    }

    fn transition(&self, transition: &Transition) -> StoredTransition {
        let Transition { from, to, conditions, waits_for_end, fade_ms } = transition;
        let conditions = conditions.iter().map(|condition| StoredCondition {
            parameter: self.parameters.name(condition.parameter).to_owned(),
            test: condition.test,
        });
        StoredTransition {
            from: *from,
            to: *to,
            conditions: conditions.collect(),
            waits_for_end: *waits_for_end,
            fade_ms: *fade_ms,
        }
    }
}
