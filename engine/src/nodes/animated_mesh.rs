//! The node kind that shows a mesh in motion.

use std::cell::OnceCell;

use super::playhead::Playhead;
use crate::base::{Aabb, Handle, Transform};
use crate::mesh::{JointDrive, Mesh, MeshBuffer, Pose};
use crate::scene::{DrawContext, ISceneNode, Node, SceneNode};

/// Bounds the cost of a pose when fades keep being interrupted.
const MOST_PLAYHEADS: usize = 8;

/// A handle to an [`AnimatedMesh`].
#[doc(alias = "IAnimatedMeshSceneNode")]
pub type AnimatedMeshNode = Node<AnimatedMesh>;

/// The node kind that plays a mesh's animations. It shares the mesh, and owns only its pose.
///
/// Its joints are posed in each frame, and give its bounds. Its vertices are only moved when it is drawn or picked.
#[derive(Debug)]
pub struct AnimatedMesh {
    pub(super) mesh: Handle<Mesh>,
    /// Each fades in over those before it. Never empty.
    pub(super) playheads: Vec<Playhead>,
    pub(crate) speed: f32,
    pub(super) drives: Vec<(usize, JointDrive)>,
    pub(super) weights: Vec<(usize, f32)>,
    /// The node's own time as of the pose, and the timer's.
    pub(super) times_ms: (u64, u64),
    pub(super) pose: Pose,
    pub(super) has_ended: bool,
    /// How many times it has come to an end.
    pub(super) endings: u64,
    fading_pose: Pose,
    bounds: Aabb,
    posed: OnceCell<Handle<Mesh>>,
}

/// The node kind that [`AnimatedMeshNode::add_joint_follower`] makes.
#[doc(alias = "IBoneSceneNode")]
#[derive(Clone, Debug)]
pub struct JointFollower(pub(crate) usize);

impl AnimatedMesh {
    pub(super) fn new(mesh: &Handle<Mesh>) -> Self {
        let (drives, weights, times_ms, pose, fading_pose, posed) = Default::default();
        let (mesh, playheads, bounds) = (mesh.grab(), vec![Playhead::AT_REST], mesh.bounds());
        Self {
            mesh,
            playheads,
            speed: 1.0,
            drives,
            weights,
            times_ms,
            pose,
            has_ended: false,
            endings: 0,
            fading_pose,
            bounds,
            posed,
        }
    }

    pub(super) fn frames_per_second(&self) -> f64 {
        f64::from(self.mesh.frames_per_second()) * f64::from(self.speed)
    }

    pub(crate) fn is_posed_by_hand(&self) -> bool {
        !self.drives.is_empty() || !self.weights.is_empty()
    }

    pub(crate) fn playhead(&self) -> Playhead {
        self.playheads.last().copied().unwrap_or(Playhead::AT_REST)
    }

    /// Of the fades under way it drops the faintest, so that the pose changes least.
    pub(super) fn make_room_for_a_playhead(&mut self) {
        if self.playheads.len() >= MOST_PLAYHEADS {
            let strength = |index: usize| self.playheads[index].strength(self.times_ms.0);
            if let Some(faintest) = (1..self.playheads.len()).min_by(|&a, &b| strength(a).total_cmp(&strength(b))) {
                self.playheads.remove(faintest);
            }
        }
    }

    pub(super) fn repose(&mut self, node: &SceneNode) {
        let (now_ms, rate) = (self.times_ms.0, self.frames_per_second());
        let hidden = self.playheads.iter().rposition(|playhead| playhead.strength(now_ms) >= 1.0);
        self.playheads.drain(..hidden.unwrap_or(0));
        if self.playhead().has_ended(now_ms, rate) && !std::mem::replace(&mut self.has_ended, true) {
            self.endings += 1;
        }
        let Some(rig) = self.mesh.rig() else { return };
        self.pose.sample(rig, self.playheads[0].animation, self.playheads[0].frame(now_ms, rate));
        for playhead in &self.playheads[1..] {
            self.fading_pose.sample(rig, playhead.animation, playhead.frame(now_ms, rate));
            self.pose.blend_towards(&self.fading_pose, playhead.strength(now_ms));
        }
        self.drives.iter().for_each(|&(joint, drive)| self.pose.drive(joint, drive));
        self.weights.iter().for_each(|&(index, weight)| self.pose.set_weight(index, weight));
        self.pose.solve(rig);
        (self.bounds, self.posed) = (rig.bounds(&self.pose), OnceCell::new());

        for follower in node.children().iter().filter_map(|child| child.downcast::<JointFollower>()) {
            if let Some(joint) = follower.with(|own| own.0).ok().and_then(|joint| self.pose.joints.get(joint)) {
                follower.set_transform(Transform::from_matrix(*joint));
            }
        }
    }
}

impl ISceneNode for AnimatedMesh {
    fn mesh(&self) -> Option<&Handle<Mesh>> {
        Some(&self.mesh)
    }

    fn renders_itself(&self) -> bool {
        self.mesh.rig().is_some_and(|rig| !rig.parts.iter().all(|part| part.is_still()))
    }

    fn solid_mesh(&self) -> Option<Handle<Mesh>> {
        let Some(rig) = self.mesh.rig() else { return Some(self.mesh.grab()) };
        let buffers = rig
            .parts
            .iter()
            .zip(self.mesh.buffers())
            .map(|(part, own)| MeshBuffer::new(&part.posed(&self.pose), own.material().clone()));
        Some(self.posed.get_or_init(|| Mesh::new(buffers)).grab())
    }

    fn bounds(&self) -> Option<Aabb> {
        Some(self.bounds)
    }

    fn render(&self, node: &SceneNode, context: &mut DrawContext<'_>) {
        let parts = self.mesh.rig().into_iter().flat_map(|rig| rig.parts.iter().enumerate());
        let looks = parts.map(|(index, part)| (part.morphed(&self.pose), node.material_at(index)));
        context.draw_skinned(looks, &self.pose.palette, self.bounds.center());
    }

    fn updater(&self) -> Option<fn(&SceneNode)> {
        Some(|node| node.downcast::<Self>().iter().for_each(AnimatedMeshNode::catch_up))
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        // A copy has never been paused, so its own time is the timer's.
        let lag_ms = self.times_ms.1.wrapping_sub(self.times_ms.0);
        let shifted = |own: &Playhead| Playhead {
            mark: (own.mark.0.wrapping_add(lag_ms), own.mark.1),
            fade: (own.fade.0.wrapping_add(lag_ms), own.fade.1),
            ..*own
        };
        Box::new(Self {
            playheads: self.playheads.iter().map(shifted).collect(),
            drives: self.drives.clone(),
            weights: self.weights.clone(),
            times_ms: (self.times_ms.1, self.times_ms.1),
            pose: self.pose.clone(),
            mesh: self.mesh.grab(),
            fading_pose: Pose::default(),
            posed: OnceCell::new(),
            ..*self
        })
    }
}

impl ISceneNode for JointFollower {
    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}
