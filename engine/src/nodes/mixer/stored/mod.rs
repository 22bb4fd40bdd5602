//! A mixer as plain data, for scene files.
//!
//! The data holds no time of a clock, only how far each clip and fade has come. So it plays on under any other clock.

mod capture;
mod mask;
mod restore;

pub(crate) use mask::{StoredMask, StoredMaskBranch};

use super::clips::ClipSource;
use super::state_machine::ConditionTest;
use super::{BlendSpace, RootMotion, RootMotionDelta};

/// The one clip that stands for a mixer in Irrlicht's attributes: the leading clip of layer 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StoredPlayback {
    /// The index of the mesh's animation. `None` for the rest pose, and for a clip of another mesh.
    pub(crate) animation: Option<usize>,
    pub(crate) first_frame: f32,
    pub(crate) last_frame: f32,
    pub(crate) is_looping: bool,
    pub(crate) speed: f32,
}

/// All of a mixer but its speed, which [`StoredPlayback`] has.
pub(crate) struct StoredMixer {
    pub(crate) added_clips: Vec<StoredAddedClip>,
    pub(crate) parameters: Vec<StoredParameter>,
    pub(crate) events: Vec<StoredEvent>,
    pub(crate) root_motion: Option<StoredRootMotion>,
    pub(crate) layers: Vec<StoredLayer>,
}

pub(crate) struct StoredAddedClip {
    pub(crate) name: String,
    pub(crate) source: ClipSource,
    /// The clip's index in its source.
    pub(crate) index: usize,
    pub(crate) name_in_source: String,
}

pub(crate) struct StoredParameter {
    pub(crate) name: String,
    pub(crate) value: f32,
    pub(crate) is_trigger: bool,
    pub(crate) is_triggered: bool,
}

pub(crate) struct StoredEvent {
    pub(crate) name: String,
    pub(crate) clip: StoredClip,
    /// Frames past the clip's first.
    pub(crate) offset: f64,
}

pub(crate) struct StoredRootMotion {
    pub(crate) settings: RootMotion,
    /// The travel that has not been taken yet.
    pub(crate) pending: RootMotionDelta,
}

pub(crate) struct StoredLayer {
    pub(crate) index: usize,
    /// The weight at the start of `weight_fade`.
    pub(crate) weight_from: f32,
    pub(crate) weight_to: f32,
    pub(crate) weight_fade: StoredFade,
    pub(crate) mask: Option<StoredMask>,
    pub(crate) is_additive: bool,
    pub(crate) speed: f32,
    pub(crate) has_ended: bool,
    /// Oldest first.
    pub(crate) motions: Vec<StoredMotion>,
    pub(crate) state_machine: Option<StoredStateMachine>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct StoredFade {
    pub(crate) duration_ms: u64,
    pub(crate) elapsed_ms: u64,
}

pub(crate) struct StoredMotion {
    /// One playhead, or one for each point of `space`.
    pub(crate) playheads: Vec<StoredPlayhead>,
    pub(crate) space: Option<BlendSpace>,
    pub(crate) is_looping: bool,
    pub(crate) speed: f32,
    pub(crate) fade_in: StoredFade,
    /// Whether the motion has yet to leave its first frame, and to fire the events there.
    pub(crate) is_at_start: bool,
}

pub(crate) struct StoredPlayhead {
    pub(crate) clip: StoredClip,
    /// Frames past the clip's first.
    pub(crate) progress: f64,
}

/// A clip is stored by its name unless another clip hides that. A name survives changes to the mesh's file.
pub(crate) enum StoredClip {
    Rest,
    Named(String),
    Numbered(usize),
    Range { first_frame: f32, last_frame: f32 },
}

pub(crate) struct StoredStateMachine {
    pub(crate) states: Vec<StoredState>,
    pub(crate) transitions: Vec<StoredTransition>,
    /// An index into `states`.
    pub(crate) current: usize,
}

pub(crate) struct StoredState {
    pub(crate) name: String,
    pub(crate) motion: StoredMotion,
}

/// `from` and `to` are indices of states.
pub(crate) struct StoredTransition {
    pub(crate) from: Option<usize>,
    pub(crate) to: usize,
    pub(crate) conditions: Vec<StoredCondition>,
    pub(crate) waits_for_end: bool,
    pub(crate) fade_ms: u64,
}

pub(crate) struct StoredCondition {
    pub(crate) parameter: String,
    pub(crate) test: ConditionTest,
}
