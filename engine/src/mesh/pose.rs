//! The public pose of an animated mesh. It keeps its rig and checks every index, so that no call can panic.

use std::rc::Rc;

use super::pose_buffers::PoseBuffers;
use super::{JointDrive, Mesh, MeshBuffer, Rig};
use crate::animation::{JointTransform, unit_rotation};
use crate::base::{Aabb, Affine, Handle, Mat4, check_finite};
use crate::video::Geometry;

/// The joint transforms and morph weights of a mesh at one moment. With a pose, a node kind of your own can do all that
/// [`AnimatedMesh`](crate::nodes::AnimatedMesh) does.
///
/// A pose is built in three steps:
/// 1. [`sample`](Self::sample) an animation.
/// 2. Optionally [blend](Self::blend_towards) with other poses, [set](Self::set_local) or
///    [drive](Self::drive_joint) joints, apply [inverse kinematics](Self::two_bone_ik), and
///    [set morph weights](Self::set_morph_weight).
/// 3. [`solve`](Self::solve), which updates the joint matrices and the bounds.
///
/// [`DrawContext::draw_skinned`](crate::scene::DrawContext::draw_skinned) draws the solved pose.
///
/// ```
/// # use marshlight::prelude::*;
/// use marshlight::mesh::Pose;
///
/// #[derive(Clone)]
/// struct Statue {
///     mesh: Handle<Mesh>,
///     pose: Pose,
/// }
///
/// impl Statue {
///     fn new(mesh: Handle<Mesh>, frame: f32) -> Option<Self> {
///         let mut pose = Pose::new(&mesh)?;
///         pose.sample(Some(0), frame);
///         pose.solve();
///         Some(Self { mesh, pose })
///     }
/// }
///
/// impl ISceneNode for Statue {
///     fn mesh(&self) -> Option<&Handle<Mesh>> {
///         Some(&self.mesh) // gives the node its materials
///     }
///
///     fn renders_itself(&self) -> bool {
///         true
///     }
///
///     fn bounds(&self) -> Option<Aabb> {
///         Some(self.pose.bounds())
///     }
///
///     fn render(&self, node: &SceneNode, context: &mut DrawContext<'_>) {
///         context.draw_skinned(&self.pose, |buffer| node.material_at(buffer));
///     }
///
///     fn create_clone(&self) -> Box<dyn ISceneNode> {
///         Box::new(self.clone())
///     }
/// }
/// ```
#[derive(Clone)]
pub struct Pose {
    pub(crate) rig: Rc<Rig>,
    /// Made from `rig`. The buffers are `Send`, so that they can be lent to another thread without the rig.
    pub(crate) buffers: PoseBuffers,
}

impl Pose {
    /// The solved rest pose of `mesh`. `None` if the mesh has no joints, morph targets or animations.
    ///
    /// The pose shares the mesh's animation data, but is not an owner of the mesh.
    pub fn new(mesh: &Mesh) -> Option<Self> {
        let rig = mesh.shared_rig()?;
        let buffers = rig.rest_pose();
        Some(Self { rig, buffers })
    }

    /// Sets every joint and morph weight to its value at `frame` of an [animation](super::MeshClip::animation).
    /// `None`, or an index that the mesh lacks, gives the rest pose. Earlier blends and drives are overwritten.
    pub fn sample(&mut self, animation: Option<usize>, frame: f32) {
        match animation.and_then(|index| self.rig.own_animation(index)) {
            Some(animation) => animation.sample_pose(frame, &mut self.buffers.locals),
            None => self.buffers.locals.copy_from(self.rig.skin.hierarchy.rest_locals()),
        }
    }

    /// Blends towards another pose of the same mesh: an `amount` of 0 keeps this pose, and 1 gives `target`.
    /// `target` need not be solved.
    pub fn blend_towards(&mut self, target: &Self, amount: f32) {
        if check_finite("Pose::blend_towards", &amount) {
            self.buffers.locals.blend_with(&target.buffers.locals, amount, None);
        }
    }

    /// Overrides the joint with this [index](Self::joint_index). An index that the mesh lacks is ignored.
    pub fn drive_joint(&mut self, joint: usize, drive: JointDrive) {
        if check_finite("Pose::drive_joint", &drive) {
            self.buffers.apply_drive(joint, drive);
        }
    }

    /// A joint's transform relative to its parent. `None` for an index that the mesh lacks.
    pub fn local(&self, joint: usize) -> Option<JointTransform> {
        if joint < self.joint_count() { Some(self.buffers.locals.joint_transform(joint)) } else { None }
    }

    /// Sets a joint's transform relative to its parent. The rotation need not be normalised. An index that the mesh
    /// lacks is ignored.
    pub fn set_local(&mut self, joint: usize, transform: JointTransform) {
        if joint < self.joint_count() && check_finite("Pose::set_local", &transform) {
            let rotation = unit_rotation(transform.rotation);
            self.buffers.locals.set_joint_transform(joint, JointTransform { rotation, ..transform });
        }
    }

    /// The weight of a morph target, by its number in the file. `None` for a number that the mesh lacks.
    pub fn morph_weight(&self, index: usize) -> Option<f32> {
        self.buffers.locals.morph_weights.get(index).copied()
    }

    /// Sets the weight of a morph target, by its number in the file. A number that the mesh lacks is ignored.
    pub fn set_morph_weight(&mut self, index: usize, weight: f32) {
        if check_finite("Pose::set_morph_weight", &weight) {
            self.buffers.override_morph_weight(index, weight);
        }
    }

    /// Computes the joint matrices and the bounds from what was sampled, blended and driven. No vertex is moved.
    #[doc(alias = "local_to_model")]
    pub fn solve(&mut self) {
        self.buffers.solve_matrices();
    }

    /// The number of joints. They are numbered from 0, each parent before its children.
    pub fn joint_count(&self) -> usize {
        self.buffers.model_matrices.len()
    }

    /// The index of a joint's parent. `None` for a root, or for an index that the mesh lacks.
    pub fn joint_parent(&self, joint: usize) -> Option<usize> {
        self.rig.data.joints.get(joint)?.parent
    }

    /// The index of the first joint or tag with this name.
    pub fn joint_index(&self, name: &str) -> Option<usize> {
        self.rig.joint_named(name)
    }

    /// The matrix from a joint's space to the mesh's, as of the last [`solve`](Self::solve).
    pub fn joint_matrix(&self, joint: usize) -> Option<Mat4> {
        self.buffers.model_matrices.get(joint).map(|&matrix| matrix.into())
    }

    /// As [`joint_matrix`](Self::joint_matrix), but with the edits since the last [`solve`](Self::solve). The matrix is
    /// computed from the joint and its ancestors, so use this for a few joints, and `solve` for many.
    pub fn compute_joint_matrix(&self, joint: usize) -> Option<Mat4> {
        if joint >= self.joint_count() {
            return None;
        }
        Some(self.rig.skin.hierarchy.joint_to_model(&self.buffers.locals, joint))
    }

    /// A box in the mesh's space that holds every posed vertex, as of the last [`solve`](Self::solve).
    pub fn bounds(&self) -> Aabb {
        self.buffers.bounds
    }

    /// Whether any vertex follows a joint or a morph target. If none does, the mesh can be drawn as a static one.
    pub fn deforms_vertices(&self) -> bool {
        !self.rig.parts.iter().all(|part| part.is_static())
    }

    /// A static copy of `mesh`, which this pose was made from, with its vertices moved on the CPU.
    /// Return it from [`solid_mesh`](crate::scene::ISceneNode::solid_mesh), so that rays hit the posed triangles.
    pub fn bake(&self, mesh: &Mesh) -> Handle<Mesh> {
        let parts = self.rig.parts.iter().zip(mesh.buffers());
        Mesh::new(parts.map(|(part, buffer)| MeshBuffer::new(&part.posed(&self.buffers), buffer.material().clone())))
    }

    /// The geometry of each mesh buffer, morphed, for the renderer to skin with `skinning_matrices`.
    pub(crate) fn morphed_geometries(&self) -> impl Iterator<Item = Handle<Geometry>> {
        self.rig.parts.iter().map(|part| part.morphed(&self.buffers))
    }

    pub(crate) fn skinning_matrices(&self) -> &[Affine] {
        &self.buffers.skinning_matrices
    }
}

impl std::fmt::Debug for Pose {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Pose({} joints, {} morph weights)", self.joint_count(), self.buffers.locals.morph_weights.len())
    }
}
