//! Asking a mixer what it is playing.

use super::MixerLayer;
use super::clips::{ClipId, ClipList};
use super::layer::Layer;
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
}
