//! The playback controls of an animated mesh node, and the three functions through which all controls reach its mixer.

use super::{Mixer, Motion};
use crate::base::{Handle, Result, check_finite};
use crate::mesh::Mesh;
use crate::nodes::AnimatedMeshNode;

/// Each change applies at once to the node's bounds, its joints, their followers and what a ray hits.
impl AnimatedMeshNode {
    /// Starts a motion on [layer](Self::layer) 0 now, from its first frame, or at a negative speed from its last.
    ///
    /// A motion that is already playing plays on, so `play` may be called in every frame. [`Motion::restart`] starts it
    /// again. A motion that has played once to its end always starts again.
    ///
    /// # Errors
    /// The node has no such clip, a blend space is invalid, or a number in the motion is not finite.
    pub fn play<'a>(&self, motion: impl Into<Motion<'a>>) -> Result<()> {
        self.layer(0).play(motion)
    }

    /// The current frame of the motion that was started last on layer 0.
    #[doc(alias = "getFrameNr")]
    pub fn frame(&self) -> f32 {
        self.layer(0).frame()
    }

    /// Seeks the current motion of layer 0 to this frame, and plays on from there.
    #[doc(alias = "setCurrentFrame")]
    pub fn set_frame(&self, frame: f32) {
        if check_finite("AnimatedMeshNode::set_frame", &frame) {
            self.layer(0).set_frame(frame);
        }
    }

    /// The speed that [`set_speed`](Self::set_speed) has set.
    pub fn speed(&self) -> f32 {
        self.read_mixer(1.0, |mixer, _| mixer.speed)
    }

    /// Plays every layer at this multiple of [`Mesh::frames_per_second`]. A speed of 0 holds the pose, and a negative
    /// one plays backwards.
    #[doc(alias = "setAnimationSpeed")]
    pub fn set_speed(&self, speed: f32) {
        if check_finite("AnimatedMeshNode::set_speed", &speed) {
            self.edit_mixer(|mixer| {
                mixer.speed = speed;
                for layer in &mut mixer.layers {
                    layer.retime(mixer.time_ms, speed, &mixer.parameters);
                }
            });
        }
    }

    /// Calls `callback` whenever a motion that plays once on layer 0 reaches its end. The callback may do anything to
    /// the scene.
    ///
    /// The callback is one of the node's animators, so it is cloned and removed with those.
    #[doc(alias = "setAnimationEndCallback")]
    pub fn on_end(&self, callback: impl FnMut(&AnimatedMeshNode) + Clone + 'static) {
        self.layer(0).on_end(callback);
    }

    /// Calls `read` with the mixer at the node's present time. Gives `if_busy` inside the node's own `with_mut`.
    pub(super) fn read_mixer<R>(&self, if_busy: R, read: impl FnOnce(&Mixer, &Handle<Mesh>) -> R) -> R {
        self.advance_to_now();
        self.get_or(if_busy, |kind| read(&kind.mixer, &kind.mesh))
    }

    /// Applies `change` to the mixer at the node's present time.
    ///
    /// Any edit costs a new pose, and takes a paused node's inverse kinematics away. So a control that programs call in
    /// every frame first checks that it would change something.
    pub(super) fn edit_mixer(&self, change: impl FnOnce(&mut Mixer)) {
        self.edit(|kind| change(&mut kind.mixer));
    }

    /// As [`edit_mixer`](Self::edit_mixer), for a change that can fail.
    pub(super) fn try_edit_mixer(&self, change: impl FnOnce(&mut Mixer, &Handle<Mesh>) -> Result<()>) -> Result<()> {
        let mut result = Ok(());
        self.edit(|kind| result = change(&mut kind.mixer, &kind.mesh));
        result
    }
}
