//! What a scene file needs to know about a combinator.

use super::blend::Blend;
use super::nesting::wrapped_by;
use super::time_warp::TimeWarp;
use crate::base::Result;
use crate::scene::Animator;

/// The settings of a weighted or an additive animator, as of its latest frame.
#[derive(Clone, Copy)]
pub(crate) enum StoredBlend {
    Weighted { weight: f32, fade_target: f32, fade_left_ms: u64 },
    Additive,
}

impl Animator {
    /// `None` unless this animator is weighted or additive.
    pub(crate) fn stored_blend(&self) -> Result<Option<StoredBlend>> {
        self.try_downcast_mut(|blend: &mut Blend| {
            blend.weight().map_or(StoredBlend::Additive, |weight| weight.stored())
        })
    }

    pub(crate) fn is_time_warped(&self) -> bool {
        matches!(self.try_downcast_mut(|_: &mut TimeWarp| ()), Ok(Some(())))
    }

    /// This animator, followed by those that it wraps, from the outermost inwards.
    pub(crate) fn with_wrapped(&self) -> impl Iterator<Item = Self> + use<> {
        std::iter::successors(Some(self.grab()), wrapped_by)
    }
}
