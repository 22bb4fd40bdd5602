//! Turning a stored mixer into one that plays. The data comes from a file, so every index and count is checked.

use std::sync::Arc;

use super::{StoredClip, StoredFade, StoredLayer, StoredMask, StoredMixer, StoredMotion, StoredStateMachine};
use crate::animation::JointMask;
use crate::base::{Error, ErrorKind, Handle, Result};
use crate::mesh::{JointData, Mesh};
use crate::nodes::AnimatedMeshNode;
use crate::nodes::mixer::Mixer;
use crate::nodes::mixer::active_motion::ActiveMotion;
use crate::nodes::mixer::blend_space::Blend;
use crate::nodes::mixer::clips::{AddedClips, Clip, ClipList};
use crate::nodes::mixer::events::{ClipEvents, EventMarker};
use crate::nodes::mixer::fade::{Fade, FadedWeight};
use crate::nodes::mixer::layer::{Layer, MAX_MOTIONS, Mask};
use crate::nodes::mixer::parameters::Parameters;
use crate::nodes::mixer::playhead::{Playhead, SyncPoint};
use crate::nodes::mixer::root_motion::RootMotionState;
use crate::nodes::mixer::state_machine::{Condition, RunningStateMachine, State, StateGraph, Transition};

/// The departure time of a motion that left its first frame before it was stored. No step starts at this time.
const DEPARTED_EARLIER_MS: u64 = u64::MAX;

impl AnimatedMeshNode {
    /// Replaces the mixer with `stored`, which plays on from the node's present time. The node's speed stays, and so do
    /// its animators. A failure changes nothing.
    ///
    /// # Errors
    /// [`NotFound`](ErrorKind::NotFound) if a mesh lacks a clip or a joint, and another kind if the data contradicts
    /// itself.
    pub(crate) fn restore_mixer(&self, stored: &StoredMixer) -> Result<()> {
        let root_motion = match &stored.root_motion {
            Some(root_motion) => Some(Box::new(RootMotionState::restored(root_motion, self)?)),
            None => None,
        };
        self.try_edit_mixer(|mixer, mesh| {
            *mixer = Mixer { root_motion, ..mixer.restored(stored, mesh)? };
            Ok(())
        })
    }
}

impl Mixer {
    fn restored(&self, stored: &StoredMixer, mesh: &Handle<Mesh>) -> Result<Self> {
        let added_clips = AddedClips::restored(&stored.added_clips, mesh)?;
        let mut restore = Restore {
            now_ms: self.time_ms,
            mixer_speed: self.speed,
            joints: mesh.rig().map_or(&[][..], |rig| &rig.data.joints),
            clips: added_clips.with(mesh),
            parameters: Parameters::restored(&stored.parameters),
        };
        let starts_at_0 = stored.layers.first().is_some_and(|layer| layer.index == 0);
        if !starts_at_0 || !stored.layers.is_sorted_by(|lower, higher| lower.index < higher.index) {
            return Err(invalid("the layers of a mixer must start with layer 0, and be in rising order"));
        }
        let layers = stored.layers.iter().map(|layer| restore.layer(layer)).collect::<Result<_>>()?;
        let mut events = ClipEvents::default();
        for event in &stored.events {
            let clip = restore.clip(&event.clip)?;
            events.add(EventMarker {
                name: event.name.clone(),
                clip_name: restore.clips.name_of(clip.id).unwrap_or_default().to_owned(),
                clip: clip.id,
                offset: event.offset.clamp(0.0, clip.length()),
            });
        }
        let parameters = restore.parameters;
        Ok(Self {
            time_ms: self.time_ms,
            speed: self.speed,
            layers,
            parameters,
            added_clips,
            events,
            root_motion: None,
        })
    }
}

struct Restore<'a> {
    now_ms: u64,
    mixer_speed: f32,
    joints: &'a [JointData],
    clips: ClipList<'a>,
    parameters: Parameters,
}

impl Restore<'_> {
    fn layer(&mut self, stored: &StoredLayer) -> Result<Layer> {
        if !(1..=MAX_MOTIONS).contains(&stored.motions.len()) {
            return Err(invalid(format!("layer {} must have from 1 to {MAX_MOTIONS} motions", stored.index)));
        }
        let mut layer = Layer {
            index: stored.index,
            motions: stored.motions.iter().map(|motion| self.motion(motion)).collect::<Result<_>>()?,
            weight: FadedWeight {
                from: stored.weight_from.clamp(0.0, 1.0),
                to: stored.weight_to.clamp(0.0, 1.0),
                fade: self.fade(stored.weight_fade),
            },
            mask: stored.mask.as_ref().map(|mask| self.mask(mask)).transpose()?,
            is_additive: stored.is_additive,
            speed: stored.speed,
            state_machine: stored.state_machine.as_ref().map(|machine| self.state_machine(machine)).transpose()?,
            has_ended: stored.has_ended,
            end_count: 0,
        };
        layer.retime(self.now_ms, self.mixer_speed, &self.parameters);
        Ok(layer)
    }

    fn fade(&self, StoredFade { duration_ms, elapsed_ms }: StoredFade) -> Fade {
        Fade { start_ms: self.now_ms, duration_ms, head_start_ms: elapsed_ms.min(duration_ms) }
    }

    fn mask(&self, stored: &StoredMask) -> Result<Mask> {
        let weights = stored.weights(self.joints)?;
        Ok(Mask { baked: Arc::new(JointMask::new(&weights)), weights: weights.into() })
    }

    /// The motion at its stored position. Its rates have yet to be set.
    fn motion(&mut self, stored: &StoredMotion) -> Result<ActiveMotion> {
        let clips = stored.playheads.iter().map(|playhead| self.clip(&playhead.clip)).collect::<Result<Vec<_>>>()?;
        let expected_count = match &stored.space {
            Some(space) => space.resolve_clips(self.clips)?.len(),
            None => 1,
        };
        if clips.len() != expected_count {
            return Err(invalid(format!("a motion has {} clips, but needs {expected_count}", clips.len())));
        }
        let blend = stored.space.as_ref().map(|space| Arc::new(Blend::new(space, &clips, &mut self.parameters)));
        let playheads = clips.into_iter().zip(&stored.playheads).map(|(clip, playhead)| Playhead {
            sync: SyncPoint { time_ms: self.now_ms, progress: playhead.progress.clamp(0.0, clip.length()) },
            ..Playhead::new(clip, stored.is_looping)
        });
        Ok(ActiveMotion {
            fade_in: self.fade(stored.fade_in),
            departure_ms: if stored.is_at_start { self.now_ms } else { DEPARTED_EARLIER_MS },
            ..ActiveMotion::new(playheads, blend, stored.speed)
        })
    }

    fn clip(&self, stored: &StoredClip) -> Result<Clip> {
        match *stored {
            StoredClip::Rest => Ok(Clip::REST),
            StoredClip::Named(ref name) => self.clips.named(name),
            StoredClip::Numbered(index) => self.clips.numbered(index),
            StoredClip::Range { first_frame, last_frame } => self.clips.range(first_frame, last_frame),
        }
    }

    fn state_machine(&mut self, stored: &StoredStateMachine) -> Result<RunningStateMachine> {
        let count = stored.states.len();
        let checked = |state: usize| {
            if state < count { Ok(state) } else { Err(invalid(format!("there is no state {state} among {count}"))) }
        };
        let mut graph = StateGraph::default();
        for state in &stored.states {
            // A state's own fade is only the default for its transitions, and each stored transition has its fade.
            graph.add_state(State { name: state.name.clone(), motion: self.motion(&state.motion)?, fade_ms: 0 });
        }
        for transition in &stored.transitions {
            let conditions = transition.conditions.iter().map(|condition| Condition {
                parameter: self.parameters.declare(&condition.parameter),
                test: condition.test,
            });
            graph.transitions.push(Transition {
                from: transition.from.map(checked).transpose()?,
                to: checked(transition.to)?,
                conditions: conditions.collect(),
                waits_for_end: transition.waits_for_end,
                fade_ms: transition.fade_ms,
            });
        }
        Ok(RunningStateMachine { graph: Arc::new(graph), current: checked(stored.current)? })
    }
}

fn invalid(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Malformed, cause)
}
