//! Animations, as lists of timelines that each key one property. Times here are in seconds.

use rustc_hash::FxHashSet;

use super::{Curve, EventData, IkFlags, PlaceholderId};
use crate::spine::bone::{Channel, Inherit};

/// An animation: a named set of timelines.
#[derive(Debug, Default)]
pub struct AnimationData {
    pub(in crate::spine) name: String,
    pub(in crate::spine) duration: f32,
    pub(in crate::spine) timelines: Vec<Timeline>,
    /// The properties that `timelines` key, for deciding how two animations mix.
    pub(in crate::spine) properties: FxHashSet<Property>,
    pub(in crate::spine) events: StepKeys<EventData>,
    pub(in crate::spine) physics_resets: Vec<PhysicsReset>,
}

/// A key that resets physics.
#[derive(Debug)]
pub(in crate::spine) struct PhysicsReset {
    pub(in crate::spine) time: f32,
    /// `None` for all physics constraints.
    pub(in crate::spine) constraint: Option<usize>,
}

impl AnimationData {
    /// The animation's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The animation's duration, which is the time of its last key.
    pub fn duration_ms(&self) -> f64 {
        f64::from(self.duration) * 1000.0
    }
}

/// One float of a pose that a timeline can key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::spine) enum ScalarProperty {
    Bone {
        bone: u32,
        channel: Channel,
    },
    /// `channel` is an index into `SlotPose::colors`.
    SlotColor {
        slot: u32,
        channel: u8,
    },
    /// `value_index` is an index into `ConstraintPose::values`.
    Constraint {
        constraint: u32,
        value_index: u8,
    },
}

/// The keys of one property. A file's timeline with several channels, such as `translate`, becomes one `Scalar` for
/// each.
#[derive(Debug)]
pub(in crate::spine) enum Timeline {
    /// The curve gives the final value, with the setup value already added or multiplied in.
    Scalar {
        property: ScalarProperty,
        setup: f32,
        curve: Curve,
    },
    Attachment {
        slot: usize,
        keys: StepKeys<Option<PlaceholderId>>,
    },
    Inherit {
        bone: usize,
        keys: StepKeys<Inherit>,
    },
    Flip {
        bone: usize,
        axis: usize,
        keys: StepKeys<bool>,
    },
    IkFlags {
        constraint: usize,
        keys: StepKeys<IkFlags>,
    },
    /// `progress` runs from 0 to 1 between each two keys, and weighs those two.
    Deform {
        attachment: usize,
        keys: StepKeys<DeformKey>,
        progress: Curve,
    },
    Sequence {
        attachment: usize,
        keys: StepKeys<SequenceKey>,
    },
    /// Each key lists slots from back to front: all slots, or only the slots of `folder`.
    DrawOrder {
        folder: Option<Box<SlotFolder>>,
        keys: StepKeys<Vec<usize>>,
    },
}

/// The slots that a draw order timeline is limited to.
#[derive(Debug)]
pub(in crate::spine) struct SlotFolder {
    /// In their setup order.
    pub(in crate::spine) slots: Vec<usize>,
    pub(in crate::spine) members: FxHashSet<usize>,
}

/// What a timeline keys. Two timelines with the same property mix with each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::spine) enum Property {
    Scalar(ScalarProperty),
    Attachment {
        slot: usize,
    },
    Inherit {
        bone: usize,
    },
    Flip {
        bone: usize,
        axis: usize,
    },
    IkFlags {
        constraint: usize,
    },
    Deform {
        attachment: usize,
    },
    Sequence {
        attachment: usize,
    },
    /// A folder is identified by its first slot. `None` for the whole draw order.
    DrawOrder {
        first_slot: Option<usize>,
    },
}

impl Timeline {
    pub(in crate::spine) fn property(&self) -> Property {
        match *self {
            Self::Scalar { property, .. } => Property::Scalar(property),
            Self::Attachment { slot, .. } => Property::Attachment { slot },
            Self::Inherit { bone, .. } => Property::Inherit { bone },
            Self::Flip { bone, axis, .. } => Property::Flip { bone, axis },
            Self::IkFlags { constraint, .. } => Property::IkFlags { constraint },
            Self::Deform { attachment, .. } => Property::Deform { attachment },
            Self::Sequence { attachment, .. } => Property::Sequence { attachment },
            Self::DrawOrder { ref folder, .. } => {
                Property::DrawOrder { first_slot: folder.as_ref().and_then(|folder| folder.slots.first().copied()) }
            }
        }
    }

    /// Whether the timeline can be applied with a weight. The others are discrete, and either set a value or do not.
    pub(in crate::spine) fn is_interpolated(&self) -> bool {
        matches!(self, Self::Scalar { .. } | Self::Deform { .. })
    }

    /// The bone that the timeline keys, if it is a bone timeline.
    pub(in crate::spine) fn bone(&self) -> Option<usize> {
        match *self {
            Self::Scalar { property: ScalarProperty::Bone { bone, .. }, .. } => Some(bone as usize),
            Self::Inherit { bone, .. } | Self::Flip { bone, .. } => Some(bone),
            _ => None,
        }
    }
}

/// Keys that are not interpolated, sorted by time. Each value holds until the next key.
#[derive(Debug)]
pub(in crate::spine) struct StepKeys<T>(pub(in crate::spine) Vec<StepKey<T>>);

#[derive(Debug)]
pub(in crate::spine) struct StepKey<T> {
    pub(in crate::spine) time: f32,
    pub(in crate::spine) value: T,
}

impl<T> Default for StepKeys<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> StepKeys<T> {
    /// How many keys lie at or before `time`.
    pub(in crate::spine) fn count_until(&self, time: f32) -> usize {
        self.0.partition_point(|key| key.time <= time)
    }

    /// The last key at or before `time`.
    pub(in crate::spine) fn key_at(&self, time: f32) -> Option<&StepKey<T>> {
        self.0[..self.count_until(time)].last()
    }
}

/// The vertex offsets of a deform key. They fill the deform from index `start` on, and the rest of it is 0.
#[derive(Debug)]
pub(in crate::spine) struct DeformKey {
    pub(in crate::spine) start: usize,
    pub(in crate::spine) offsets: Vec<f32>,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::spine) struct SequenceKey {
    pub(in crate::spine) mode: SequenceMode,
    /// The frame at the key's time.
    pub(in crate::spine) index: usize,
    /// Seconds per frame.
    pub(in crate::spine) delay: f32,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::spine) enum SequenceMode {
    Hold,
    Once,
    Loop,
    PingPong,
    OnceReverse,
    LoopReverse,
    PingPongReverse,
}

impl SequenceMode {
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
    /// The frame that shows `seconds` after this key, in a sequence of `count` frames. `count` must be at least 1.
    pub(in crate::spine) fn frame_after(&self, seconds: f32, count: usize) -> usize {
        /// Keeps a time that lies exactly on a frame from being rounded down to the frame before.
        const TOLERANCE: f32 = 1e-5;

        let last = count - 1;
        let elapsed_frames = if self.delay > 0.0 { (seconds / self.delay + TOLERANCE) as u32 } else { 0 };
        let frame = self.index + elapsed_frames as usize;
        let ping_pong = |frame: usize| frame.checked_rem(2 * last).map_or(0, |frame| frame.min(2 * last - frame));
        match self.mode {
            SequenceMode::Hold => self.index.min(last),
            SequenceMode::Once => frame.min(last),
            SequenceMode::Loop => frame % count,
            SequenceMode::PingPong => ping_pong(frame),
            SequenceMode::OnceReverse => last.saturating_sub(frame),
            SequenceMode::LoopReverse => last - frame % count,
            SequenceMode::PingPongReverse => ping_pong(frame + last),
        }
    }
}
