//! The tracks of a skeletal or morph animation: [`Keyframes`], and the part of a pose that they animate.

use std::sync::Arc;

use crate::animation::{Interpolation, Keyframes};
use crate::base::{Quat, Vec3};

/// A clone shares the keys, so pointing a track at another skeleton's joint copies none.
#[derive(Clone, Debug)]
pub(crate) struct PoseTrack {
    /// The index of the joint or of the morph weight that the track animates.
    pub(crate) target: usize,
    pub(crate) keys: PoseKeys,
}

/// All the keys of one track have the same [`Interpolation`], which baking relies on.
#[derive(Clone, Debug)]
pub(crate) enum PoseKeys {
    Position(Arc<Keyframes<Vec3>>),
    Rotation(Arc<Keyframes<Quat>>),
    Scale(Arc<Keyframes<Vec3>>),
    Weight(Arc<Keyframes<f32>>),
    /// Key n sets morph weight `target + n` to 1, and the weights of the other keys to 0. The keys are never cubic.
    Shapes(Arc<Keyframes<()>>),
}

/// Evaluates `$body` with the keyframes, whatever the type of their values.
macro_rules! with_keyframes {
    ($keys:expr, $keyframes:ident => $body:expr) => {
        match $keys {
            PoseKeys::Position($keyframes) | PoseKeys::Scale($keyframes) => $body,
            PoseKeys::Rotation($keyframes) => $body,
            PoseKeys::Weight($keyframes) => $body,
            PoseKeys::Shapes($keyframes) => $body,
        }
    };
}

impl PoseKeys {
    pub(crate) fn animates_joint(&self) -> bool {
        matches!(self, Self::Position(_) | Self::Rotation(_) | Self::Scale(_))
    }

    pub(crate) fn duration_ms(&self) -> f64 {
        with_keyframes!(self, keyframes => keyframes.duration_ms())
    }

    pub(super) fn is_empty(&self) -> bool {
        with_keyframes!(self, keyframes => keyframes.keys().is_empty())
    }

    pub(super) fn times_ms(&self) -> Vec<f64> {
        with_keyframes!(self, keyframes => keyframes.keys().iter().map(|key| key.time_ms).collect())
    }

    pub(super) fn interpolation(&self) -> Interpolation {
        with_keyframes!(self, keyframes => keyframes.packed_interpolation())
    }
}
