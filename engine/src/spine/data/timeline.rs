//! Animations, as lists of timelines that each key one property. Times here are in seconds.

use rustc_hash::FxHashSet;

use super::{Curve, EventData, IkFlags, KeyId};
use crate::spine::bone::{Channel, Inherit};

/// An animation.
#[derive(Debug, Default)]
pub struct AnimationData {
    pub(in crate::spine) name: String,
    pub(in crate::spine) duration: f32,
    pub(in crate::spine) timelines: Vec<Keyed>,
    pub(in crate::spine) properties: FxHashSet<Property>,
    pub(in crate::spine) events: Steps<EventData>,
    /// The physics constraint that each key resets, or `None` for all.
    pub(in crate::spine) resets: Vec<(f32, Option<usize>)>,
}

impl AnimationData {
    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The time of its last key.
    pub fn duration_ms(&self) -> f64 {
        f64::from(self.duration) * 1000.0
    }
}

/// One number of a pose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::spine) enum Subject {
    Bone(u32, Channel),
    /// A slot, and a place among its colours.
    Color(u32, u8),
    /// A constraint, and a place among its values.
    Dial(u32, u8),
}

#[derive(Debug)]
pub(in crate::spine) enum Keyed {
    /// The curve gives the value itself, not its difference from `setup`.
    Number {
        subject: Subject,
        setup: f32,
        curve: Curve,
    },
    Attachment {
        slot: usize,
        keys: Steps<Option<KeyId>>,
    },
    Inherit {
        bone: usize,
        keys: Steps<Inherit>,
    },
    Flip {
        bone: usize,
        axis: usize,
        keys: Steps<bool>,
    },
    IkFlags {
        constraint: usize,
        keys: Steps<IkFlags>,
    },
    /// `progress` goes from 0 to 1 between each two keys.
    Deform {
        attachment: usize,
        keys: Steps<Displacements>,
        progress: Curve,
    },
    Sequence {
        attachment: usize,
        keys: Steps<SequenceKey>,
    },
    /// Each key lists slots from back to front: all of them, or those of a folder.
    DrawOrder {
        folder: Option<Box<[usize]>>,
        keys: Steps<Vec<usize>>,
    },
}

/// What two timelines contend for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::spine) enum Property {
    Number(Subject),
    Attachment(usize),
    Inherit(usize),
    Flip(usize, usize),
    IkFlags(usize),
    Deform(usize),
    Sequence(usize),
    DrawOrder(Option<usize>),
}

impl Keyed {
    pub(in crate::spine) fn property(&self) -> Property {
        match *self {
            Self::Number { subject, .. } => Property::Number(subject),
            Self::Attachment { slot, .. } => Property::Attachment(slot),
            Self::Inherit { bone, .. } => Property::Inherit(bone),
            Self::Flip { bone, axis, .. } => Property::Flip(bone, axis),
            Self::IkFlags { constraint, .. } => Property::IkFlags(constraint),
            Self::Deform { attachment, .. } => Property::Deform(attachment),
            Self::Sequence { attachment, .. } => Property::Sequence(attachment),
            Self::DrawOrder { ref folder, .. } => Property::DrawOrder(folder.iter().flatten().next().copied()),
        }
    }

    pub(in crate::spine) fn blends(&self) -> bool {
        matches!(self, Self::Number { .. } | Self::Deform { .. })
    }

    pub(in crate::spine) fn bone(&self) -> Option<usize> {
        match *self {
            Self::Number { subject: Subject::Bone(bone, _), .. } => Some(bone as usize),
            Self::Inherit { bone, .. } | Self::Flip { bone, .. } => Some(bone),
            _ => None,
        }
    }
}

/// Values that each hold from their time on.
#[derive(Debug)]
pub(in crate::spine) struct Steps<T>(pub(in crate::spine) Vec<(f32, T)>);

impl<T> Default for Steps<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Steps<T> {
    /// How many keys lie at or before `time`.
    pub(in crate::spine) fn passed(&self, time: f32) -> usize {
        self.0.partition_point(|key| key.0 <= time)
    }

    pub(in crate::spine) fn key_at(&self, time: f32) -> Option<&(f32, T)> {
        self.0[..self.passed(time)].last()
    }
}

/// The numbers of a deform from `offset` on; the others are 0.
#[derive(Debug)]
pub(in crate::spine) struct Displacements {
    pub(in crate::spine) offset: usize,
    pub(in crate::spine) values: Vec<f32>,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::spine) struct SequenceKey {
    pub(in crate::spine) playback: Playback,
    pub(in crate::spine) index: usize,
    pub(in crate::spine) delay: f32,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::spine) enum Playback {
    Hold,
    Once,
    Loop,
    PingPong,
    OnceReverse,
    LoopReverse,
    PingPongReverse,
}

impl Playback {
    pub(in crate::spine) const NAMES: [(&str, Self); 7] = [
        ("hold", Self::Hold),
        ("once", Self::Once),
        ("loop", Self::Loop),
        ("pingpong", Self::PingPong),
        ("onceReverse", Self::OnceReverse),
        ("loopReverse", Self::LoopReverse),
        ("pingpongReverse", Self::PingPongReverse),
    ];
}

impl SequenceKey {
    /// Which of `count` frames, at least one, shows so many seconds after this key.
    pub(in crate::spine) fn frame_after(&self, seconds: f32, count: usize) -> usize {
        let (last, steps) = (count - 1, if self.delay > 0.0 { (seconds / self.delay + 1e-5) as u32 } else { 0 });
        let reached = self.index + steps as usize;
        let fold = |frame: usize| frame.checked_rem(2 * last).map_or(0, |frame| frame.min(2 * last - frame));
        match self.playback {
            Playback::Hold => self.index.min(last),
            Playback::Once => reached.min(last),
            Playback::Loop => reached % count,
            Playback::PingPong => fold(reached),
            Playback::OnceReverse => last.saturating_sub(reached),
            Playback::LoopReverse => last - reached % count,
            Playback::PingPongReverse => fold(reached + last),
        }
    }
}
