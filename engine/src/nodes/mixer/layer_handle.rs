//! [`MixerLayer`]: the public controls of one layer.

use std::sync::Arc;

use super::clips::ClipList;
use super::fade::{Fade, FadedWeight};
use super::layer::{Layer, Mask};
use super::{Mixer, Motion};
use crate::animation::JointMask;
use crate::base::{Handle, Result, check_finite};
use crate::mesh::Mesh;
use crate::nodes::{AnimatedMesh, AnimatedMeshNode};
use crate::scene::Animator;

/// One layer of an animated mesh node's mixer, from [`AnimatedMeshNode::layer`].
///
/// Layers are applied from the lowest number to the highest, each over the pose that those below it give. A layer
/// starts with no motion, a weight of 1, a speed of 1 and no mask.
#[derive(Clone, Copy, Debug)]
pub struct MixerLayer<'a> {
    pub(super) node: &'a AnimatedMeshNode,
    pub(super) index: usize,
}

impl AnimatedMeshNode {
    /// The layer with this number. Layer 0 is the one that [`play`](Self::play) plays on. Numbers may have gaps.
    pub fn layer(&self, index: usize) -> MixerLayer<'_> {
        MixerLayer { node: self, index }
    }

    /// Layer 0 and every layer that has been changed, lowest first.
    pub fn layers(&self) -> Vec<MixerLayer<'_>> {
        self.read_mixer(Vec::new(), |mixer, _| mixer.layers.iter().map(|layer| self.layer(layer.index)).collect())
    }
}

impl MixerLayer<'_> {
    /// The layer's number.
    pub fn index(self) -> usize {
        self.index
    }

    /// Starts a motion now, from its first frame, or at a negative speed from its last. The layer's state machine, if
    /// it has one, is removed.
    ///
    /// A motion that is already playing plays on, so `play` may be called in every frame. [`Motion::restart`] starts it
    /// again. A motion that has played once to its end always starts again.
    ///
    /// # Errors
    /// The node has no such clip, a blend space is invalid, or a number in the motion is not finite.
    pub fn play<'m>(self, motion: impl Into<Motion<'m>>) -> Result<()> {
        let motion = motion.into();
        if self.node.read_mixer(false, |mixer, mesh| mixer.is_unchanged_by(self.index, &motion, mesh)) {
            return Ok(());
        }
        self.node.try_edit_mixer(|mixer, mesh| mixer.play(self.index, &motion, mesh))
    }

    /// Fades the layer's motion out over this time, and removes its state machine. The weight and the mask stay.
    pub fn stop(self, fade_ms: u64) {
        if let Err(error) = self.play(Motion::rest().with_fade_ms(fade_ms)) {
            log::warn!("{error}");
        }
    }

    /// The layer's present weight.
    pub fn weight(self) -> f32 {
        self.read(1.0, |layer, now_ms| layer.weight.at(now_ms))
    }

    /// Sets how much of the pose the layer gives, clamped from 0 to 1. At a weight of 0 its clips still advance.
    pub fn set_weight(self, weight: f32) {
        if check_finite("MixerLayer::set_weight", &weight) {
            self.edit(|layer, _| layer.weight = FadedWeight::constant(weight.clamp(0.0, 1.0)));
        }
    }

    /// Takes the weight from its present value to `weight`, linearly over `fade_ms`. A fade to the same weight that is
    /// under way goes on, so `fade_weight` may be called in every frame.
    pub fn fade_weight(self, weight: f32, fade_ms: u64) {
        if check_finite("MixerLayer::fade_weight", &weight) {
            let to = weight.clamp(0.0, 1.0);
            let is_under_way =
                self.read(false, |layer, now_ms| layer.weight.to == to && layer.weight.fade.start_ms <= now_ms);
            if !is_under_way || fade_ms == 0 {
                self.edit(|layer, now_ms| {
                    let fade = Fade::new(now_ms, fade_ms);
                    layer.weight = FadedWeight { from: layer.weight.at(now_ms), to, fade };
                });
            }
        }
    }

    /// Limits the layer to this joint and all the joints below it. A layer that has a mask moves no morph weights.
    ///
    /// # Errors
    /// No joint has that name.
    #[doc(alias = "AvatarMask")]
    pub fn set_mask(self, joint: &str) -> Result<()> {
        self.edit_mask(joint, 1.0, |_, joint_count| vec![0.0; joint_count])
    }

    /// Sets the mask's weight, clamped from 0 to 1, for this joint and all the joints below it. The other joints keep
    /// theirs, which is 1 if the layer had no mask. Use it to add a limb, to cut one out, or to soften a mask's edge.
    ///
    /// # Errors
    /// No joint has that name.
    pub fn set_mask_weight(self, joint: &str, weight: f32) -> Result<()> {
        if !check_finite("MixerLayer::set_mask_weight", &weight) {
            return Ok(());
        }
        self.edit_mask(joint, weight.clamp(0.0, 1.0), |mask, joint_count| match mask {
            Some(mask) => mask.weights.to_vec(),
            None => vec![1.0; joint_count],
        })
    }

    /// The mask's weight for a joint, which is 1 if the layer has no mask.
    ///
    /// # Errors
    /// No joint has that name.
    pub fn mask_weight(self, joint: &str) -> Result<f32> {
        let joint = self.node.require_joint(joint)?;
        Ok(self.read(1.0, |layer, _| layer.mask.as_ref().map_or(1.0, |mask| mask.weights[joint])))
    }

    /// Lets the layer move every joint again.
    pub fn clear_mask(self) {
        self.edit(|layer, _| layer.mask = None);
    }

    /// Whether the layer is [additive](Self::set_additive).
    pub fn is_additive(self) -> bool {
        self.read(false, |layer, _| layer.is_additive)
    }

    /// Makes the layer add to the pose below it instead of replacing it. What a clip adds is its difference from its own
    /// first frame.
    pub fn set_additive(self, is_additive: bool) {
        self.edit(|layer, _| layer.is_additive = is_additive);
    }

    /// The layer's own speed, which [`AnimatedMeshNode::set_speed`] does not change.
    pub fn speed(self) -> f32 {
        self.read(1.0, |layer, _| layer.speed)
    }

    /// Plays the layer's clips at this multiple of the [node's speed](AnimatedMeshNode::set_speed). Fades keep their
    /// durations.
    pub fn set_speed(self, speed: f32) {
        if check_finite("MixerLayer::set_speed", &speed) {
            self.node.edit_mixer(|mixer| {
                let position = mixer.insert_layer(self.index);
                let layer = &mut mixer.layers[position];
                layer.speed = speed;
                layer.retime(mixer.time_ms, mixer.speed, &mixer.parameters);
            });
        }
    }

    /// The current frame of the motion that was started last. In a blend space, the clip with the most weight counts.
    pub fn frame(self) -> f32 {
        self.read(0.0, |layer, now_ms| layer.current().lead().frame(now_ms))
    }

    /// Seeks the current motion to this [frame](Self::frame), and plays on from there. The frames in between fire no
    /// events and give no root motion.
    pub fn set_frame(self, frame: f32) {
        if check_finite("MixerLayer::set_frame", &frame) {
            self.edit(|layer, now_ms| {
                layer.current_mut().seek(now_ms, frame);
                layer.has_ended = false;
            });
        }
    }

    /// Calls `callback` whenever a motion that plays once on this layer reaches its end. The callback may do anything
    /// to the scene.
    ///
    /// The callback is one of the node's animators, so it is cloned and removed with those.
    pub fn on_end(self, mut callback: impl FnMut(&AnimatedMeshNode) + Clone + 'static) {
        let index = self.index;
        let mut notified_count = self.read(0, |layer, _| layer.end_count);
        self.node.add_animator(Animator::from_fn(move |node, _| {
            let Some(node) = node.downcast::<AnimatedMesh>() else { return };
            let end_count = node.layer(index).read(notified_count, |layer, _| layer.end_count);
            if end_count != notified_count {
                notified_count = end_count;
                callback(&node);
            }
        }));
    }

    /// Calls `read` with the layer and the node's present time. A layer that was never changed gives `default`.
    pub(super) fn read<R>(self, default: R, read: impl FnOnce(&Layer, u64) -> R) -> R {
        let result = self.node.read_mixer(None, |mixer, _| Some(read(mixer.layer(self.index)?, mixer.time_ms)));
        result.unwrap_or(default)
    }

    fn edit(self, change: impl FnOnce(&mut Layer, u64)) {
        self.node.edit_mixer(|mixer| {
            let now_ms = mixer.time_ms;
            change(mixer.layer_mut(self.index), now_ms);
        });
    }

    /// Gives `joint` and the joints below it this `weight`, in the weights that `base` makes from the present mask and
    /// the number of joints.
    fn edit_mask(self, joint: &str, weight: f32, base: impl FnOnce(Option<&Mask>, usize) -> Vec<f32>) -> Result<()> {
        let top = self.node.require_joint(joint)?;
        self.node.try_edit_mixer(|mixer, mesh| {
            let joints = mesh.rig().map_or(&[][..], |rig| &rig.data.joints);
            let layer = mixer.layer_mut(self.index);
            let mut weights = base(layer.mask.as_ref(), joints.len());
            // Parents come before their children, so one pass finds the whole subtree.
            let mut is_inside = vec![false; joints.len()];
            for (index, joint) in joints.iter().enumerate() {
                is_inside[index] = index == top || joint.parent.is_some_and(|parent| is_inside[parent]);
                if is_inside[index] {
                    weights[index] = weight;
                }
            }
            layer.mask = Some(Mask { baked: Arc::new(JointMask::new(&weights)), weights: weights.into() });
            Ok(())
        })
    }
}

impl Layer {
    /// Whether playing `motion` lets the current motion play on, instead of starting a new one.
    fn plays_on(&self, motion: &Motion<'_>, clips: ClipList<'_>, now_ms: u64) -> bool {
        let current = self.current();
        // After the clock has gone back, a motion holds its frame until the clock returns to its sync point.
        let is_waiting = current.lead().sync.time_ms > now_ms;
        !motion.restarts && !self.has_ended && !is_waiting && motion.matches(current, clips)
    }
}

impl Mixer {
    /// Whether playing `motion` on the layer with this index would change nothing.
    fn is_unchanged_by(&self, index: usize, motion: &Motion<'_>, mesh: &Handle<Mesh>) -> bool {
        self.layer(index).is_some_and(|layer| {
            layer.state_machine.is_none()
                && layer.current().speed == motion.speed
                && layer.plays_on(motion, self.added_clips.with(mesh), self.time_ms)
        })
    }

    fn play(&mut self, index: usize, motion: &Motion<'_>, mesh: &Handle<Mesh>) -> Result<()> {
        let position = self.insert_layer(index);
        let layer = &mut self.layers[position];
        let clips = self.added_clips.with(mesh);
        if !layer.plays_on(motion, clips, self.time_ms) {
            let active = motion.resolve(clips, &mut self.parameters)?;
            let fade_in = Fade::new(self.time_ms, motion.fade_ms);
            layer.start(active, fade_in, self.speed, &self.parameters);
        } else if layer.current().speed != motion.speed {
            layer.current_mut().speed = motion.speed;
            layer.retime(self.time_ms, self.speed, &self.parameters);
        }
        layer.state_machine = None;
        Ok(())
    }
}
