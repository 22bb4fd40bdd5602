//! Combinators: animators that wrap any other animator, and weigh it, add it on top of the others, or warp its time.
//!
//! A wrapper calls the animator that it wraps, so nesting uses the call stack. Every combinator must therefore refuse to
//! nest deeper than `nesting.rs` allows.

mod blend;
mod blend_layer;
mod nesting;
mod stored;
mod time_warp;
mod weight;

pub(crate) use nesting::MAX_DEPTH as MAX_COMBINATOR_DEPTH;
pub(super) use nesting::{clone_or_share, depth_around};
pub(crate) use stored::StoredBlend;

use crate::base::{Error, ErrorKind, Result, check_finite};
use crate::scene::Animator;
use blend::Blend;
use blend_layer::BlendMode;
use time_warp::TimeWarp;
use weight::Weight;

/// Each combinator passes on the stage, events, `has_finished`, cloning and remapping.
///
/// Combinators nest up to 32 deep. One more warns, and returns the animator as it was.
impl Animator {
    /// This animator at a strength from 0 to 1. The node is put `weight` of the way from its transform without the
    /// animator to its transform with it. Rotations blend as quaternions, the shorter way round.
    ///
    /// The animator may set the transform or add to it. It is blended on top of the node's plain animators, wherever it
    /// stands among them, and leaves no trace when it finishes or is removed. Only the transform is weighted: any other
    /// change, such as to the tint, has its full effect.
    ///
    /// If a later animator moves the node, this one is called a second time in that frame, with the same time. So is
    /// a part of an action at its start and its end, twice more.
    ///
    /// ```
    /// # use marshlight::prelude::*;
    /// let node = SceneNode::new();
    /// let pull = Animator::from_fn(|node, _| node.set_position([8.0, 0.0, 0.0])).weighted(0.25);
    /// pull.step(&node, 0)?;
    /// assert_eq!(node.position().x, 2.0);
    ///
    /// pull.fade_weight(0.75, 1000)?;
    /// pull.step(&node, 500)?;
    /// assert_eq!(node.position().x, 4.0);
    /// # Ok::<(), marshlight::Error>(())
    /// ```
    #[must_use]
    pub fn weighted(self, weight: f32) -> Self {
        let weight = if check_finite("Animator::weighted", &weight) { weight } else { 1.0 };
        self.blended(BlendMode::Weighted, weight)
    }

    /// This animator as an offset. It moves a transform of its own, which starts as the identity and goes on top of
    /// what the node's other animators and the program do. Positions add, scales multiply, and the rotation is about
    /// the node's own axes.
    ///
    /// The animator may set its transform or add to it. It leaves no trace when it finishes or is removed.
    #[must_use]
    pub fn additive(self) -> Self {
        self.blended(BlendMode::Additive, 1.0)
    }

    /// This animator on another clock. Each time that it is given, including the start time for `on_attach`, goes
    /// through `warp` first. `|time_ms| time_ms / 2` halves its speed.
    #[must_use]
    pub fn time_warped(self, warp: impl Fn(u64) -> u64 + 'static) -> Self {
        match depth_around(&self) {
            Some(depth) => Self::new(TimeWarp::new(self, depth, warp)),
            None => self,
        }
    }

    /// The weight of a [`weighted`](Self::weighted) animator. During a fade, this is the weight in the latest frame.
    ///
    /// # Errors
    /// As for [`fade_weight`](Self::fade_weight).
    pub fn weight(&self) -> Result<f32> {
        self.with_weight(|weight| weight.latest())
    }

    /// Changes the weight of a [`weighted`](Self::weighted) animator from its next frame on, and ends any fade.
    ///
    /// # Errors
    /// As for [`fade_weight`](Self::fade_weight).
    pub fn set_weight(&self, weight: f32) -> Result<()> {
        self.fade_weight(weight, 0)
    }

    /// Takes the weight of a [`weighted`](Self::weighted) animator to `weight` at a steady rate. The fade runs on the
    /// animator's own clock, from its latest frame or else from its start.
    ///
    /// This also reaches a weighted animator inside other combinators. Of several, it changes the outermost. It does
    /// not reach the copies that [`Action::from_animator`](super::Action::from_animator) runs.
    ///
    /// # Errors
    /// [`InvalidCall`](ErrorKind::InvalidCall) if the animator is not weighted, or `weight` is not finite.
    /// [`Busy`](ErrorKind::Busy) while the animator is running.
    pub fn fade_weight(&self, weight: f32, duration_ms: u64) -> Result<()> {
        if !weight.is_finite() {
            return Err(Error::new(ErrorKind::InvalidCall, format!("a weight must be from 0 to 1, and not {weight}")));
        }
        self.with_weight(|current| current.fade_to(weight, duration_ms))?;
        // A scene file must then store the weight, and not only the name of the factory that made the animator.
        self.set_edited(true);
        Ok(())
    }

    fn blended(self, mode: BlendMode, weight: f32) -> Self {
        match depth_around(&self) {
            Some(depth) => Self::new(Blend::new(self, depth, mode, Weight::new(weight))),
            None => self,
        }
    }

    /// Calls `access` with the weight of the outermost weighted animator.
    fn with_weight<R>(&self, access: impl Fn(&mut Weight) -> R) -> Result<R> {
        let mut next = Some(self.grab());
        while let Some(animator) = next {
            if let Some(Some(result)) = animator.try_downcast_mut(|blend: &mut Blend| blend.weight().map(&access))? {
                return Ok(result);
            }
            next = nesting::wrapped_by(&animator);
        }
        Err(Error::new(
            ErrorKind::InvalidCall,
            format!("this animator ({self:?}) has no weight: call `weighted` first"),
        ))
    }
}
