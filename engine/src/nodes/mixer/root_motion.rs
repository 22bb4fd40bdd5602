//! Root motion: the travel of one joint is taken out of the pose, and moves the node instead.
//!
//! Travel is measured in the node's space, where Y is up, and from each clip's first frame. What [`pin`] takes out of a
//! pose must be exactly what [`accumulate`] gives to the node, or the feet slide.
//!
//! [`pin`]: RootMotionState::pin
//! [`accumulate`]: RootMotionState::accumulate

use cgmath::{Deg, ElementWise, InnerSpace, Rotation3, SquareMatrix, Zero};

use super::Step;
use super::clips::Clip;
use super::layer::Layer;
use super::playhead::Playhead;
use super::stored::StoredRootMotion;
use crate::animation::{JointTransform, PinnedJoint};
use crate::base::{Error, ErrorKind, Mat4, Quat, Result, Vec3};
use crate::mesh::Mesh;
use crate::nodes::{AnimatedMesh, AnimatedMeshNode};
use crate::scene::{ISceneNodeAnimator, SceneNode, UpdateStage};

/// Which joint's travel moves a node, and how. See [`AnimatedMeshNode::set_root_motion`].
#[derive(Clone, Debug)]
#[must_use]
pub struct RootMotion {
    pub(crate) joint: String,
    pub(crate) includes_vertical: bool,
    pub(crate) includes_turning: bool,
    pub(crate) moves_node: bool,
}

impl RootMotion {
    /// Moves the node by the horizontal travel of this joint. The joint's height and rotation stay in the pose.
    /// The joints above it are taken to be at rest.
    pub fn new(joint: &str) -> Self {
        Self { joint: joint.to_owned(), includes_vertical: false, includes_turning: false, moves_node: true }
    }

    /// Also takes the joint's travel along Y, as for climbing.
    pub fn with_vertical(self) -> Self {
        Self { includes_vertical: true, ..self }
    }

    /// Also takes the joint's turning about Y.
    pub fn with_turning(self) -> Self {
        Self { includes_turning: true, ..self }
    }

    /// Leaves the node where it is. The program reads the travel with [`AnimatedMeshNode::take_root_motion`].
    pub fn reported_only(self) -> Self {
        Self { moves_node: false, ..self }
    }
}

/// How far a node's clips have carried it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RootMotionDelta {
    /// The travel in the node's own space as it was before the turn, and before the node's scale.
    pub translation: Vec3,
    /// The turn about the node's Y axis, from -180 to 180 degrees.
    pub turn_degrees: f32,
}

impl Default for RootMotionDelta {
    fn default() -> Self {
        Self { translation: Vec3::zero(), turn_degrees: 0.0 }
    }
}

impl RootMotionDelta {
    /// Moves and turns `node` by this much, along its own axes and at its own scale.
    pub fn apply_to(self, node: &SceneNode) {
        if !self.translation.is_zero() {
            node.translate(node.orientation() * self.translation.mul_element_wise(node.scale()));
        }
        if self.turn_degrees != 0.0 {
            node.set_orientation((node.orientation() * self.turn()).normalize());
        }
    }

    fn turn(self) -> Quat {
        Quat::from_angle_y(Deg(self.turn_degrees))
    }

    /// This movement, followed by `next` from where it ends.
    fn followed_by(self, next: Self) -> Self {
        let translation = self.translation + self.turn() * next.translation;
        Self { translation, turn_degrees: shortest_degrees(self.turn_degrees + next.turn_degrees) }
    }

    fn inverse(self) -> Self {
        Self { translation: -(self.turn().conjugate() * self.translation), turn_degrees: -self.turn_degrees }
    }

    /// This movement `count` times over, or undone if `count` is negative. Doubling takes at most 64 rounds.
    fn repeated(self, count: f64) -> Self {
        let mut power = if count < 0.0 { self.inverse() } else { self };
        let mut remaining = count.abs() as u64;
        let mut total = Self::default();
        while remaining > 0 {
            if remaining & 1 == 1 {
                total = total.followed_by(power);
            }
            power = power.followed_by(power);
            remaining >>= 1;
        }
        total
    }

    fn add_weighted(&mut self, other: Self, weight: f32) {
        self.translation += other.translation * weight;
        self.turn_degrees += other.turn_degrees * weight;
    }
}

/// The same direction as `degrees`, from -180 to 180.
fn shortest_degrees(degrees: f32) -> f32 {
    degrees - 360.0 * (degrees / 360.0).round()
}

/// The root motion of one node.
#[derive(Clone, Debug)]
pub(super) struct RootMotionState {
    settings: RootMotion,
    joint: usize,
    /// From the space of the joint's parent, at rest, to the node's.
    parent_to_node: Mat4,
    node_to_parent: Mat4,
    /// The axis in the parent's space about which a turn is the same turn about the node's Y axis.
    turn_axis: Vec3,
    /// The travel that has not been taken yet.
    pending: RootMotionDelta,
}

impl RootMotionState {
    fn new(settings: RootMotion, joint: usize, mesh: &Mesh) -> Result<Self> {
        let joints = mesh.rig().map_or(&[][..], |rig| &rig.data.joints);
        let mut parent_to_node = Mat4::identity();
        let mut ancestor = joints[joint].parent;
        while let Some(index) = ancestor {
            parent_to_node = joints[index].rest * parent_to_node;
            ancestor = joints[index].parent;
        }
        let node_to_parent = parent_to_node.invert().ok_or_else(|| {
            Error::new(ErrorKind::InvalidCall, format!("a joint above {:?} has a scale of 0", settings.joint))
        })?;
        // A mirrored parent reverses the sense of a turn.
        let turn_axis = node_to_parent.y.truncate().normalize() * parent_to_node.determinant().signum();
        Ok(Self { settings, joint, parent_to_node, node_to_parent, turn_axis, pending: RootMotionDelta::default() })
    }

    pub(super) fn stored(&self) -> StoredRootMotion {
        StoredRootMotion { settings: self.settings.clone(), pending: self.pending }
    }

    pub(super) fn restored(stored: &StoredRootMotion, node: &AnimatedMeshNode) -> Result<Self> {
        let joint = node.require_joint(&stored.settings.joint)?;
        Ok(Self { pending: stored.pending, ..Self::new(stored.settings.clone(), joint, &node.mesh())? })
    }

    /// The root joint at `frame` of `clip`, with its travel taken out. `None` for the rest pose.
    pub(super) fn pin(&self, clip: &Clip, frame: f32) -> Option<PinnedJoint> {
        let animation = clip.baked.as_ref()?;
        let mut transform = animation.sample_joint(self.joint, frame);
        let back = self.travel(&animation.sample_joint(self.joint, clip.first_frame), &transform).inverse();
        let held = back.translation + back.turn() * self.position_in_node(&transform);
        transform.position = (self.node_to_parent * held.extend(1.0)).truncate();
        transform.rotation = Quat::from_axis_angle(self.turn_axis, Deg(back.turn_degrees)) * transform.rotation;
        Some(PinnedJoint { joint: self.joint, transform })
    }

    /// Adds the travel of `step`, blended over the clips and the layers as their poses are.
    pub(super) fn accumulate(&mut self, layers: &[Layer], step: Step) {
        let mut total = RootMotionDelta::default();
        for layer in layers {
            let mask_weight = layer.mask.as_ref().map_or(1.0, |mask| mask.weights[self.joint]);
            let mut own = RootMotionDelta::default();
            let mut own_weight = 0.0;
            for (position, motion) in layer.motions.iter().enumerate() {
                // No fade ends inside a step, so the mean of the two ends is the mean over the step.
                let weight_at = |time_ms: u64| layer.weight.at(time_ms) * layer.share(position, time_ms);
                let motion_weight = mask_weight * (weight_at(step.from_ms) + weight_at(step.to_ms)) / 2.0;
                for playhead in &motion.playheads {
                    let weight = motion_weight * playhead.weight;
                    if weight > 0.0
                        && let Some(travel) = self.travel_during(playhead, step)
                    {
                        own.add_weighted(travel, weight);
                        own_weight += weight;
                    }
                }
            }
            own.add_weighted(total, if layer.is_additive { 1.0 } else { 1.0 - own_weight });
            total = own;
        }
        self.pending = self.pending.followed_by(total);
    }

    /// The travel of one clip during `step`, over any number of loops. `None` for the rest pose.
    fn travel_during(&self, playhead: &Playhead, step: Step) -> Option<RootMotionDelta> {
        let clip = &playhead.clip;
        let animation = clip.baked.as_ref()?;
        let first = animation.sample_joint(self.joint, clip.first_frame);
        let travel_to = |progress: f64| {
            let frame = (f64::from(clip.first_frame) + progress) as f32;
            self.travel(&first, &animation.sample_joint(self.joint, frame))
        };
        let from = playhead.position(step.from_ms);
        let to = playhead.position(step.to_ms);
        let mut travel = travel_to(from.progress).inverse();
        if to.loops != from.loops {
            travel = travel.followed_by(travel_to(clip.length()).repeated(to.loops - from.loops));
        }
        Some(travel.followed_by(travel_to(to.progress)))
    }

    /// The movement of the node that carries the root joint from `first` to `now`, in the parts that the settings take.
    fn travel(&self, first: &JointTransform, now: &JointTransform) -> RootMotionDelta {
        let mut travel = RootMotionDelta::default();
        if self.settings.includes_turning {
            // The twist of a swing-twist decomposition.
            let change = now.rotation * first.rotation.conjugate();
            travel.turn_degrees = shortest_degrees(2.0 * change.v.dot(self.turn_axis).atan2(change.s).to_degrees());
        }
        travel.translation = self.position_in_node(now) - travel.turn() * self.position_in_node(first);
        if !self.settings.includes_vertical {
            travel.translation.y = 0.0;
        }
        travel
    }

    fn position_in_node(&self, transform: &JointTransform) -> Vec3 {
        (self.parent_to_node * transform.position.extend(1.0)).truncate()
    }
}

/// The animator that moves a node by its root motion. It runs early, so that a collision response corrects the move.
#[derive(Clone, Debug)]
pub(crate) struct RootMotionAnimator;

impl ISceneNodeAnimator for RootMotionAnimator {
    fn animate_node(&mut self, node: &SceneNode, _: u64) {
        if let Some(animated_mesh) = node.downcast::<AnimatedMesh>() {
            animated_mesh.take_root_motion().apply_to(node);
        }
    }

    fn stage(&self) -> UpdateStage {
        UpdateStage::Early
    }

    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
        Box::new(self.clone())
    }
}

/// Root motion.
impl AnimatedMeshNode {
    /// Takes a joint's travel out of the clips, so that the character stays at its node, and moves the node by it.
    /// `None` leaves the travel in the clips again. Travel that has not been applied or taken yet is discarded.
    ///
    /// The node is moved by an animator of [`UpdateStage::Early`], which is cloned and removed with its other animators.
    /// So a [`CollisionResponse`](crate::animators::CollisionResponse) keeps the node out of walls.
    ///
    /// # Errors
    /// No joint has that name, or a joint above it has a scale of 0.
    #[doc(alias = "applyRootMotion")]
    pub fn set_root_motion(&self, root_motion: impl Into<Option<RootMotion>>) -> Result<()> {
        let settings = root_motion.into();
        let moves_node = settings.as_ref().is_some_and(|settings| settings.moves_node);
        let state = match settings {
            Some(settings) => {
                let joint = self.require_joint(&settings.joint)?;
                Some(Box::new(RootMotionState::new(settings, joint, &self.mesh())?))
            }
            None => None,
        };
        self.edit_mixer(|mixer| mixer.root_motion = state);

        for animator in self.animators() {
            if let Ok(Some(())) = animator.try_downcast_mut(|_: &mut RootMotionAnimator| {}) {
                self.remove_animator(&animator);
            }
        }
        if moves_node {
            self.add_animator(RootMotionAnimator);
        }
        Ok(())
    }

    /// The travel since the last call, for root motion that is [only reported](RootMotion::reported_only). Otherwise the
    /// node's own animator takes it in each frame.
    pub fn take_root_motion(&self) -> RootMotionDelta {
        let mut delta = RootMotionDelta::default();
        self.advance_to_now();
        // Not `edit_mixer`, because taking the travel leaves the pose as it is.
        let outcome = self.with_mut_untracked(|kind| {
            if let Some(root_motion) = &mut kind.mixer.root_motion {
                delta = std::mem::take(&mut root_motion.pending);
            }
        });
        if let Err(error) = outcome {
            log::warn!("{error}");
        }
        delta
    }
}
