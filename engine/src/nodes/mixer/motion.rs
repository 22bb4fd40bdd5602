//! [`Motion`]: the description of what to play, before its names are looked up.

use std::sync::Arc;

use super::active_motion::ActiveMotion;
use super::blend_space::{Blend, BlendSpace};
use super::clips::{Clip, ClipList};
use super::parameters::Parameters;
use super::playhead::Playhead;
use crate::base::{Error, ErrorKind, Result};

/// What to [play](crate::nodes::AnimatedMeshNode::play), and how. A `&str` converts to the looping clip of that name,
/// and a `&BlendSpace` to that blend space, looping.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Motion<'a> {
    source: Source<'a>,
    is_looping: bool,
    pub(super) fade_ms: u64,
    pub(super) speed: f32,
    pub(super) restarts: bool,
}

#[derive(Clone, Copy, Debug)]
enum Source<'a> {
    Clip(ClipChoice<'a>),
    Blend(&'a BlendSpace),
}

#[derive(Clone, Copy, Debug)]
enum ClipChoice<'a> {
    Named(&'a str),
    Numbered(usize),
    Range { from: f32, to: f32 },
    Rest,
}

impl<'a> Motion<'a> {
    /// Loops the clip with this name.
    #[doc(alias = "setMD2Animation")]
    pub fn clip(name: &'a str) -> Self {
        Self::looping(Source::Clip(ClipChoice::Named(name)))
    }

    /// Loops the clip with this index in [`Mesh::clips`](crate::mesh::Mesh::clips). Clips that were
    /// [added from other meshes](crate::nodes::AnimatedMeshNode::add_clips_from) follow the mesh's own.
    pub fn clip_at(index: usize) -> Self {
        Self::looping(Source::Clip(ClipChoice::Numbered(index)))
    }

    /// Loops a range of the mesh's first animation. The ends may be given in either order. The loop wraps on reaching
    /// the later one.
    #[doc(alias = "setFrameLoop")]
    pub fn frames(first: f32, last: f32) -> Self {
        Self::looping(Source::Clip(ClipChoice::Range { from: first, to: last }))
    }

    /// Loops the clips of a blend space.
    pub fn blend(space: &'a BlendSpace) -> Self {
        Self::looping(Source::Blend(space))
    }

    /// No clip. Layer 0 then shows the rest pose, and a higher layer shows the layers below it.
    pub fn rest() -> Self {
        Self::looping(Source::Clip(ClipChoice::Rest))
    }

    /// Plays the motion once, and then holds its last frame.
    #[doc(alias = "setLoopMode")]
    pub fn once(self) -> Self {
        Self { is_looping: false, ..self }
    }

    /// Cross-fades from the current motion over this time. The old motion keeps playing during the fade.
    #[doc(alias = "setTransitionTime", alias = "CrossFade")]
    pub fn with_fade_ms(self, fade_ms: u64) -> Self {
        Self { fade_ms, ..self }
    }

    /// Plays this motion at a multiple of its layer's speed.
    pub fn with_speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Starts from the beginning even if this motion is already playing.
    pub fn restart(self) -> Self {
        Self { restarts: true, ..self }
    }

    fn looping(source: Source<'a>) -> Self {
        Self { source, is_looping: true, fade_ms: 0, speed: 1.0, restarts: false }
    }

    /// Whether `active` plays the same clips in the same way, whatever its speed. Allocates nothing if it does.
    pub(super) fn matches(&self, active: &ActiveMotion, clips: ClipList<'_>) -> bool {
        let is_same_source = match (self.source, &active.blend) {
            (Source::Clip(choice), None) => choice.resolve(clips).is_ok_and(|clip| clip.id == active.lead().clip.id),
            (Source::Blend(space), Some(blend)) => *space == blend.space,
            _ => false,
        };
        is_same_source && self.is_looping == active.lead().is_looping && self.speed.is_finite()
    }

    /// Looks up the clips and the parameters. The result has yet to be [started](ActiveMotion::start).
    pub(super) fn resolve(&self, clips: ClipList<'_>, parameters: &mut Parameters) -> Result<ActiveMotion> {
        if !self.speed.is_finite() {
            return Err(Error::new(ErrorKind::InvalidCall, "the speed of a motion must be finite"));
        }
        let playhead = |clip| Playhead::new(clip, self.is_looping);
        Ok(match self.source {
            Source::Clip(choice) => ActiveMotion::new([playhead(choice.resolve(clips)?)], None, self.speed),
            Source::Blend(space) => {
                let members = space.resolve_clips(clips)?;
                let blend = Arc::new(Blend::new(space, &members, parameters));
                ActiveMotion::new(members.into_iter().map(playhead), Some(blend), self.speed)
            }
        })
    }
}

impl ClipChoice<'_> {
    fn resolve(self, clips: ClipList<'_>) -> Result<Clip> {
        match self {
            Self::Named(name) => clips.named(name),
            Self::Numbered(index) => clips.numbered(index),
            Self::Range { from, to } => clips.range(from, to),
            Self::Rest => Ok(Clip::REST),
        }
    }
}

impl<'a> From<&'a str> for Motion<'a> {
    fn from(clip: &'a str) -> Self {
        Self::clip(clip)
    }
}

impl<'a> From<&'a BlendSpace> for Motion<'a> {
    fn from(space: &'a BlendSpace) -> Self {
        Self::blend(space)
    }
}
