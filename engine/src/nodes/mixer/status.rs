//! Asking a mixer what it is playing, for programs and for scene files.

use super::clips::{Clip, ClipId, ClipList};
use super::layer::Layer;
use super::{Mixer, MixerLayer};
use crate::base::{Error, ErrorKind, Result};
use crate::mesh::Mesh;
use crate::nodes::AnimatedMeshNode;

/// A clip that a layer is playing, from [`MixerLayer::playing`].
#[doc(alias = "AnimatorClipInfo")]
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlayingClip {
    /// The clip's name, or "" for a range of frames.
    pub name: String,
    /// The number of the layer.
    pub layer: usize,
    /// The clip's share of its layer's pose, after cross-fades and blend spaces. The layer's weight is not included.
    pub weight: f32,
    /// The current frame, as the clip's file counts.
    pub frame: f32,
    /// How far the clip is past its first frame, at a speed of 1.
    pub time_ms: u64,
    /// The clip's length at a speed of 1.
    pub duration_ms: u64,
    /// Whether the clip loops.
    pub is_looping: bool,
    /// Whether the clip belongs to an earlier motion, which a cross-fade is replacing.
    pub is_fading_out: bool,
}

impl MixerLayer<'_> {
    /// The layer's clips, oldest motion first. Every clip of a blend space is listed, also at a weight of 0.
    pub fn playing(self) -> Vec<PlayingClip> {
        self.node.read_mixer(Vec::new(), |mixer, mesh| match mixer.layer(self.index) {
            Some(layer) => layer.playing(mixer.time_ms, mixer.added_clips.with(mesh)),
            None => Vec::new(),
        })
    }

    /// Whether the motion that was started last has a clip of this name, and has not [ended](Self::has_ended).
    pub fn is_playing(self, clip: &str) -> bool {
        self.node.read_mixer(false, |mixer, mesh| {
            mixer.layer(self.index).is_some_and(|layer| layer.is_playing(clip, mixer.added_clips.with(mesh)))
        })
    }

    /// Whether the motion that was started last plays once, and has reached its end.
    pub fn has_ended(self) -> bool {
        self.read(false, |layer, _| layer.has_ended)
    }
}

/// What is playing.
impl AnimatedMeshNode {
    /// The [clips](MixerLayer::playing) of all layers, lowest layer first.
    pub fn playing(&self) -> Vec<PlayingClip> {
        self.layers().into_iter().flat_map(MixerLayer::playing).collect()
    }

    /// Whether any layer [is playing](MixerLayer::is_playing) a clip of this name.
    pub fn is_playing(&self, clip: &str) -> bool {
        self.read_mixer(false, |mixer, mesh| {
            mixer.layers.iter().any(|layer| layer.is_playing(clip, mixer.added_clips.with(mesh)))
        })
    }
}

impl Layer {
    fn is_playing(&self, name: &str, clips: ClipList<'_>) -> bool {
        let mut playheads = self.current().playheads.iter();
        !self.has_ended && playheads.any(|playhead| clips.name_of(playhead.clip.id) == Some(name))
    }

    fn playing(&self, now_ms: u64, clips: ClipList<'_>) -> Vec<PlayingClip> {
        let mut playing = Vec::new();
        for (position, motion) in self.motions.iter().enumerate() {
            for playhead in motion.playheads.iter().filter(|playhead| playhead.clip.id != ClipId::Rest) {
                let clip = &playhead.clip;
                let to_ms = |frames: f64| (frames * 1000.0 / f64::from(clip.frames_per_second)).round() as u64;
                playing.push(PlayingClip {
                    name: clips.name_of(clip.id).unwrap_or_default().to_owned(),
                    layer: self.index,
                    weight: self.share(position, now_ms) * playhead.weight,
                    frame: playhead.frame(now_ms),
                    time_ms: to_ms(playhead.progress(now_ms)),
                    duration_ms: to_ms(clip.length()),
                    is_looping: playhead.is_looping,
                    is_fading_out: position + 1 < self.motions.len(),
                });
            }
        }
        playing
    }

    /// What a scene file could not store of this layer, if anything.
    fn unstorable_part(&self) -> Option<&'static str> {
        let Self { index, motions: _, weight, mask, is_additive, speed, state_machine, has_ended: _, end_count: _ } =
            self;
        let motion = self.current();
        if state_machine.is_some() {
            Some("a state machine")
        } else if motion.blend.is_some() {
            Some("a blend space")
        } else if *index > 0 && motion.lead().clip.id != ClipId::Rest {
            Some("a motion on a layer above 0")
        } else if weight.to != 1.0 || mask.is_some() || *is_additive || *speed != 1.0 || motion.speed != 1.0 {
            Some("a layer's weight, mask, speed or additive setting")
        } else {
            None
        }
    }
}

/// What a scene file stores of a mixer: the current motion of layer 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StoredPlayback {
    /// An index into the mesh's animations, or `None` for the rest pose.
    pub(crate) animation: Option<usize>,
    pub(crate) first_frame: f32,
    pub(crate) last_frame: f32,
    pub(crate) is_looping: bool,
    pub(crate) speed: f32,
}

impl AnimatedMeshNode {
    /// Fails if a scene file would lose part of the mixer. A fade that is under way counts as complete.
    pub(crate) fn stored_playback(&self) -> Result<StoredPlayback> {
        self.with(|kind| kind.mixer.stored_playback(&kind.mesh))?
    }
}

impl Mixer {
    fn stored_playback(&self, mesh: &Mesh) -> Result<StoredPlayback> {
        let Self { time_ms: _, speed, layers, parameters, added_clips, events, root_motion } = self;
        let unstorable = if let Some(part) = layers.iter().find_map(Layer::unstorable_part) {
            Some(part)
        } else if !added_clips.is_empty() {
            Some("clips from another mesh")
        } else if !events.is_empty() {
            Some("clip events")
        } else if root_motion.is_some() {
            Some("root motion")
        } else if !parameters.are_all_zero() {
            Some("parameters")
        } else {
            None
        };
        if let Some(part) = unstorable {
            let cause = format!("the mixer of an animated mesh has {part}, which a scene file cannot store");
            return Err(Error::new(ErrorKind::Unsupported, cause));
        }

        let playhead = layers[0].current().lead();
        let Clip { id, first_frame, last_frame, .. } = playhead.clip;
        let animation = match id {
            ClipId::Rest => None,
            ClipId::Listed(index) => mesh.clips().get(index).map(|clip| clip.animation),
            ClipId::Range { .. } => Some(0),
        };
        Ok(StoredPlayback { animation, first_frame, last_frame, is_looping: playhead.is_looping, speed: *speed })
    }
}
