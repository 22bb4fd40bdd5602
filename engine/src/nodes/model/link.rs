//! Keeps the pose of a model's root and the transforms of its nodes in step, in both directions.
//!
//! The link remembers the position, rotation and scale that it last saw on each node. One that differs has been set by
//! the program, and goes into the base pose. Clips are sampled on top of that base, so what they leave alone is never
//! written, and what they let go of returns to the program's value.

use cgmath::InnerSpace;
use smallvec::SmallVec;

use crate::animation::{JointTransform, LocalPose, PoseRecipe};
use crate::base::{Finite, Handle, Quat, Vec3};
use crate::mesh::Model;
use crate::scene::{CloneMap, GraphVersion, SceneNode, TransformChanges, TransformParts, WeakNode};

/// Values that differ by less than this share of their size are the same but for rounding, as in a blend of a value with
/// itself.
pub(super) const ROUNDING: f32 = 1e-5;

/// What the root of a model knows about the rest of its copy.
#[derive(Clone, Debug)]
pub(in crate::nodes) struct ModelLink {
    pub(super) model: Handle<Model>,
    root: Option<WeakNode>,
    /// One for each of the layout's nodes. `None` for one that this copy lacks.
    pub(super) nodes: Vec<Option<WeakNode>>,
    joints: Vec<JointState>,
    /// The pose that the nodes would have with no clip. It is lent to the pose job.
    pub(in crate::nodes) base: LocalPose,
    /// The scalar channels as they were last applied to materials, lights and cameras.
    pub(super) applied_values: Vec<f32>,
    pub(super) variant: Option<usize>,
    /// Whether the root takes part in frames. A model sleeps while it plays nothing.
    pub(in crate::nodes) is_awake: bool,
    /// Whether playback or the pose has been edited since the last sampling.
    pub(super) is_edited: bool,
    /// Whether the nodes show the base pose in place of the root's, as they do while a scene is saved.
    pub(super) shows_base: bool,
    /// The recipe of the last sampling.
    pub(super) recipe: PoseRecipe,
    /// From a scene file that is being loaded, to be applied once its nodes have their transforms.
    pub(super) loaded_overrides: Vec<ClipOverride>,
    /// When a getter last read the nodes. It spares reading all of them again for each joint that is asked for.
    pub(super) read_at: Option<GraphVersion>,
}

/// The parts of a joint's transform that the program has set although a clip holds them. They last until the next
/// sampling, which a clip that stands still puts off.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ClipOverride {
    pub(crate) joint: usize,
    pub(crate) parts: TransformParts,
}

#[derive(Clone, Copy, Debug)]
struct JointState {
    /// The node's transform when the link last read or wrote it.
    seen: JointTransform,
    placement: Placement,
    /// See [`ClipOverride`].
    overridden: TransformParts,
}

/// Where a joint's node is now.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Placement {
    /// Below the root, with the parent that the file gave it. Only then does the pose move it.
    InPlace,
    /// Below the root, with another parent, which the keys of the clips were not made for.
    Reparented,
    /// Destroyed, or not below the root.
    Outside,
}

/// A write to a node that has blend layers. Those are user code, so the write waits until the root is not borrowed.
pub(super) struct BlendedWrite {
    pub(super) node: SceneNode,
    pub(super) changes: TransformChanges,
}

impl ModelLink {
    /// Links new `nodes`, and makes the root's rest `pose` agree with them.
    pub(super) fn new(
        model: &Handle<Model>,
        root: &SceneNode,
        nodes: &[Option<SceneNode>],
        pose: Option<&mut LocalPose>,
    ) -> Self {
        let mut joints = Vec::new();
        let mut base = LocalPose::default();
        if let Some(pose) = pose {
            for (joint, node) in nodes[..model.skeleton().joint_count()].iter().enumerate() {
                let seen = node.as_ref().map_or(pose.joint_transform(joint), SceneNode::stored_transform);
                pose.restate_joint(joint, seen);
                let placement = if node.is_some() { Placement::InPlace } else { Placement::Outside };
                joints.push(JointState { seen, placement, overridden: TransformParts::default() });
            }
            base.copy_from(pose);
        }
        Self {
            model: model.grab(),
            root: Some(root.downgrade()),
            nodes: nodes.iter().map(|node| node.as_ref().map(SceneNode::downgrade)).collect(),
            joints,
            applied_values: base.morph_weights.clone(),
            base,
            variant: None,
            is_awake: false,
            is_edited: false,
            shows_base: false,
            recipe: PoseRecipe::default(),
            loaded_overrides: Vec::new(),
            read_at: None,
        }
    }

    /// The node with this index in the layout, if it is alive.
    pub(super) fn node(&self, index: usize) -> Option<SceneNode> {
        self.nodes.get(index)?.as_ref()?.upgrade()
    }

    /// A node that was not duplicated with the root stays the original's, and the copy goes without it.
    pub(in crate::nodes) fn remap_nodes(&mut self, map: &CloneMap) {
        for node in self.nodes.iter_mut().chain([&mut self.root]) {
            *node = node.take().and_then(|node| map.copy_of(&node.upgrade()?)).map(|copy| copy.downgrade());
        }
    }

    /// Returns whether `recipe` has to be sampled, and if so reads the nodes first. A clip that stands still is not
    /// sampled again.
    pub(in crate::nodes) fn prepare_sampling(&mut self, recipe: &PoseRecipe, pose: &mut LocalPose) -> bool {
        if !std::mem::take(&mut self.is_edited) && self.recipe.is_same_as(recipe) {
            return false;
        }
        self.recipe.copy_from(recipe);
        self.read_nodes(pose);
        for state in &mut self.joints {
            state.overridden = TransformParts::default();
        }
        true
    }

    pub(super) fn clip_overrides(&self) -> Vec<ClipOverride> {
        let all = self.joints.iter().enumerate().map(|(joint, state)| ClipOverride { joint, parts: state.overridden });
        all.filter(|clip_override| clip_override.parts != TransformParts::default()).collect()
    }

    /// Puts the base pose's values for the `loaded_overrides` into `pose`, which must have just been sampled.
    pub(super) fn apply_loaded_overrides(&mut self, pose: &mut LocalPose) {
        for ClipOverride { joint, parts } in std::mem::take(&mut self.loaded_overrides) {
            let Some(state) = self.joints.get_mut(joint) else { continue };
            state.overridden = parts;
            let changes = parts.taken_from(self.base.joint_transform(joint));
            pose.set_joint_transform(joint, with_changes(pose.joint_transform(joint), changes));
        }
    }

    /// Takes what the program has set on the nodes into the base pose and into `pose`. Returns whether there was any.
    pub(super) fn read_nodes(&mut self, pose: &mut LocalPose) -> bool {
        let mut has_changed = false;
        for joint in 0..self.joints.len() {
            let node = self.node(joint);
            let placement = node.as_ref().map_or(Placement::Outside, |node| self.placement_of(joint, node));
            self.joints[joint].placement = placement;
            let Some(node) = node.filter(|_| placement == Placement::InPlace) else { continue };
            let transform = node.stored_transform();
            let seen = std::mem::replace(&mut self.joints[joint].seen, transform);
            // Blend layers keep the base rotation as Euler angles, so it does not come back with the same bits.
            let tolerance = if node.has_blend_layers() { 10.0 * ROUNDING } else { 0.0 };
            let changes = changes_between(seen, transform, tolerance);
            if changes != TransformChanges::default() {
                let held = changes_between(self.base.joint_transform(joint), pose.joint_transform(joint), ROUNDING);
                let overridden = &mut self.joints[joint].overridden;
                overridden.position |= changes.position.is_some() && held.position.is_some();
                overridden.rotation |= changes.rotation.is_some() && held.rotation.is_some();
                overridden.scale |= changes.scale.is_some() && held.scale.is_some();
                self.base.set_joint_transform(joint, with_changes(self.base.joint_transform(joint), changes));
                pose.set_joint_transform(joint, with_changes(pose.joint_transform(joint), changes));
                has_changed = true;
            }
        }
        has_changed
    }

    /// Where `node`, which is that of `joint`, is now. The placement of the joint's parent must be up to date.
    fn placement_of(&self, joint: usize, node: &SceneNode) -> Placement {
        let root = || self.root.as_ref()?.upgrade();
        let parent_joint = self.model.layout.nodes[joint].parent;
        let parent = node.parent();
        if parent.is_some() && parent == parent_joint.map_or_else(root, |parent| self.node(parent)) {
            let is_outside = parent_joint.is_some_and(|parent| self.joints[parent].placement == Placement::Outside);
            return if is_outside { Placement::Outside } else { Placement::InPlace };
        }
        let is_below_root =
            root().is_some_and(|root| std::iter::successors(parent, SceneNode::parent).any(|above| above == root));
        if is_below_root { Placement::Reparented } else { Placement::Outside }
    }

    /// Writes the parts of `pose` that the nodes do not have yet, and returns the writes that have to wait.
    pub(super) fn write_nodes(&mut self, pose: &LocalPose) -> SmallVec<[BlendedWrite; 4]> {
        let mut blended = SmallVec::new();
        for joint in 0..self.joints.len() {
            let JointState { seen, placement, overridden: _ } = self.joints[joint];
            let base = self.base.joint_transform(joint);
            let posed = if self.shows_base { base } else { pose.joint_transform(joint) };
            if placement != Placement::InPlace || posed == seen || !posed.is_all_finite() {
                continue;
            }
            let target = with_changes(base, changes_between(base, posed, ROUNDING));
            let changes = changes_between(seen, target, 0.0);
            if changes != TransformChanges::default()
                && let Some(node) = self.node(joint)
            {
                self.joints[joint].seen = target;
                if node.has_blend_layers() {
                    blended.push(BlendedWrite { node, changes });
                } else {
                    node.store_transform(changes);
                }
            }
        }
        blended
    }
}

/// The parts of `after` that differ from those of `before` by more than `tolerance`, which is a share of their size.
fn changes_between(before: JointTransform, after: JointTransform, tolerance: f32) -> TransformChanges {
    let vector = |before: Vec3, after: Vec3| {
        let differs = |axis: usize| (after[axis] - before[axis]).abs() > tolerance * before[axis].abs();
        (0..3).any(differs).then_some(after)
    };
    let rotation = |before: Quat, after: Quat| {
        let distance = (after - before).magnitude2().min((after + before).magnitude2());
        (distance > tolerance * tolerance).then_some(after)
    };
    TransformChanges {
        position: vector(before.position, after.position),
        rotation: rotation(before.rotation, after.rotation),
        scale: vector(before.scale, after.scale),
    }
}

fn with_changes(transform: JointTransform, changes: TransformChanges) -> JointTransform {
    let TransformChanges { position, rotation, scale } = changes;
    JointTransform::new(
        position.unwrap_or(transform.position),
        rotation.unwrap_or(transform.rotation),
        scale.unwrap_or(transform.scale),
    )
}
