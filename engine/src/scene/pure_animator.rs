//! Pure animators: closures that see nothing but a time and a transform.

use std::any::Any;
use std::sync::Arc;

use super::graph::{ChangedParts, TransformPart};
use super::{Animator, ISceneNodeAnimator, SceneNode};
use crate::base::{Finite, Transform, Vec3, check_finite};

/// The closure of a pure animator, with its type erased.
pub(super) trait PureFunction: Send + Sync {
    /// Runs the closure on `transform`. A result that is not finite goes to `refused`, and changes nothing.
    fn apply(&self, time_ms: u64, transform: &mut Transform, refused: &mut Vec<Transform>) -> ChangedParts;
}

impl<F: Fn(u64, &mut Transform) + Send + Sync> PureFunction for F {
    /// The closure is inlined here, so the compiler drops all the work for the parts that the closure leaves alone.
    fn apply(&self, time_ms: u64, transform: &mut Transform, refused: &mut Vec<Transform>) -> ChangedParts {
        let before = *transform;
        let mut after = before;
        self(time_ms, &mut after);
        let Transform { position, rotation, scale } = after;
        let is_moved = bits_differ(position, before.position);
        let is_rotated = bits_differ(rotation, before.rotation);
        let is_scaled = bits_differ(scale, before.scale);
        if (is_moved && !position.is_all_finite())
            || (is_rotated && !rotation.is_all_finite())
            || (is_scaled && !scale.is_all_finite())
        {
            refuse(after, refused);
            return ChangedParts::NONE;
        }
        *transform = after;
        ChangedParts::of(TransformPart::Position, is_moved)
            | ChangedParts::of(TransformPart::Rotation, is_rotated)
            | ChangedParts::of(TransformPart::Scale, is_scaled)
    }
}

/// Unlike `!=`, this is known at compile time to be false for a value and itself.
#[inline(always)]
fn bits_differ(a: Vec3, b: Vec3) -> bool {
    a.x.to_bits() != b.x.to_bits() || a.y.to_bits() != b.y.to_bits() || a.z.to_bits() != b.z.to_bits()
}

#[cold]
#[inline(never)]
fn refuse(transform: Transform, refused: &mut Vec<Transform>) {
    refused.push(transform);
}

/// Warns of each refused result, as a setter does. The logger is user code, so the store must not be borrowed.
pub(super) fn warn_of_refused(refused: &[Transform]) {
    for transform in refused {
        check_finite("Animator::pure", transform);
    }
}

/// The animator behind `Animator::pure`. Its `animate_node` serves wrappers, `Animator::step` and the other stages.
#[derive(Clone)]
struct Pure(Arc<dyn PureFunction>);

impl ISceneNodeAnimator for Pure {
    fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
        let mut transform = node.transform();
        let mut refused = Vec::new();
        let changed = self.0.apply(time_ms, &mut transform, &mut refused);
        if changed.contains(TransformPart::Position) {
            node.set_position(transform.position);
        }
        if changed.contains(TransformPart::Rotation) {
            node.set_rotation(transform.rotation);
        }
        if changed.contains(TransformPart::Scale) {
            node.set_scale(transform.scale);
        }
        warn_of_refused(&refused);
    }

    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
        Box::new(self.clone())
    }
}

/// The closure of `animator`, if `Animator::pure` made it.
pub(super) fn pure_function_of(animator: &dyn ISceneNodeAnimator) -> Option<Arc<dyn PureFunction>> {
    (animator as &dyn Any).downcast_ref::<Pure>().map(|pure| Arc::clone(&pure.0))
}

impl Animator {
    /// An animator that sees nothing but the time and its node's relative transform, so that many can run at once.
    ///
    /// Pure animators run after the stage [`Early`](super::UpdateStage::Early) and before the other animators of
    /// [`Main`](super::UpdateStage::Main). A node's own run in the order in which they were added. A scene with
    /// thousands runs them on all cores, with the same results for any number of threads. Inside a combinator, or
    /// [in another stage](Self::in_stage), a pure animator runs as an ordinary one.
    ///
    /// A result with NaN or an infinity gives a warning and changes nothing. A panic in `animate` reaches the caller of
    /// [`SceneManager::animate`](super::SceneManager::animate), and other pure animators may then miss that frame.
    /// Duplicating the node shares the closure. [`AngularSpeed`](crate::base::AngularSpeed) has fast sines for it.
    ///
    /// ```
    /// # use marshlight::prelude::*;
    /// let node = SceneNode::new();
    /// Animator::pure(|time_ms, transform| transform.position.y = (time_ms % 1000) as f32).step(&node, 1250)?;
    /// assert_eq!(node.position().y, 250.0);
    /// # Ok::<(), marshlight::Error>(())
    /// ```
    pub fn pure(animate: impl Fn(u64, &mut Transform) + Send + Sync + 'static) -> Self {
        Self::register(Pure(Arc::new(animate)), "Animator")
    }
}
