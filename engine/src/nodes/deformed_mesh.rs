//! The node kind of a model's skinned or morphed parts. A skin follows the nodes of its bones, whatever moves those.

use std::cell::OnceCell;

use cgmath::{Matrix4, SquareMatrix};

use super::MorphOverride;
use super::animated_mesh::pose_if_animated_mesh;
use crate::base::{Aabb, Affine, Finite, Handle, Mat4, check_finite};
use crate::mesh::{Mesh, Pose};
use crate::scene::{CloneMap, DrawContext, ISceneNode, Node, SceneNode, WeakNode};

/// A handle to a [`DeformedMesh`].
#[doc(alias = "SkinnedMesh", alias = "SkinnedMeshRenderer")]
pub type DeformedMeshNode = Node<DeformedMesh>;

/// The node kind of a [model](super::ModelNode)'s part that has a skin or morph targets. Its bounds, its shadow and what
/// a ray hits follow its pose.
///
/// The bones alone place a skin, so moving a skinned part's own node does not move its vertices.
#[derive(Clone, Debug)]
pub struct DeformedMesh {
    mesh: Handle<Mesh>,
    /// In the node's space, and mirrored in X if `is_mirrored`.
    pose: Pose,
    /// The model's root, whose clips move the bones and the weights.
    pub(crate) root: Option<WeakNode>,
    /// One for each of the mesh's bindings, or none if the part has no skin.
    pub(crate) bones: Vec<Bone>,
    /// The node's absolute transform when the skin last followed its bones. `None` if it never has.
    to_world: Option<Affine>,
    /// Whether the bones mirror the skin. The mirroring is then taken out of the skinning matrices and put into the
    /// transform of the draw, by which the renderer tells the outside of a triangle from its inside.
    is_mirrored: bool,
    /// The weights that the file or its clips give.
    pub(crate) animated_weights: Vec<f32>,
    pub(crate) morph_overrides: Vec<MorphOverride>,
    /// The mesh deformed on the CPU for collision. Made on demand, and discarded when the pose changes.
    baked_mesh: OnceCell<Handle<Mesh>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Bone {
    /// `None` for a bone that the model's copy lacks.
    pub(crate) node: Option<WeakNode>,
    pub(crate) inverse_bind: Affine,
    /// The bone's absolute transform when `skinning` was computed. `None` if that has to be computed again.
    to_world: Option<Affine>,
    /// From the bind pose to the part's space.
    skinning: Affine,
}

impl Bone {
    pub(crate) fn new(node: Option<&SceneNode>, inverse_bind: Mat4) -> Self {
        let node = node.map(SceneNode::downgrade);
        Self { node, inverse_bind: inverse_bind.into(), to_world: None, skinning: Affine::IDENTITY }
    }
}

fn mirror_x() -> Mat4 {
    Mat4::from_nonuniform_scale(-1.0, 1.0, 1.0)
}

/// `None` if there is no finite inverse. In f32, the determinant of a very small or large scale would be lost.
fn inverse_of(transform: Affine) -> Option<Affine> {
    let inverse: Matrix4<f64> = Mat4::from(transform).cast()?.invert()?;
    let inverse: Affine = inverse.cast::<f32>()?.into();
    is_finite(&inverse).then_some(inverse)
}

fn is_finite(transform: &Affine) -> bool {
    (0..4).all(|column| transform.column(column).is_all_finite())
}

impl DeformedMesh {
    /// `None` if the mesh has neither a skin nor morph targets.
    pub(crate) fn new(mesh: &Handle<Mesh>) -> Option<Self> {
        let pose = Pose::new(mesh)?;
        Some(Self {
            mesh: mesh.grab(),
            animated_weights: pose.buffers.locals.morph_weights.clone(),
            pose,
            root: None,
            bones: Vec::new(),
            to_world: None,
            is_mirrored: false,
            morph_overrides: Vec::new(),
            baked_mesh: OnceCell::new(),
        })
    }

    /// Computes the skinning matrices again if the part or a bone has moved, and returns whether one has.
    fn follow_bones(&mut self, node: &SceneNode) -> bool {
        if self.bones.is_empty() {
            return false;
        }
        let to_world = node.stored_absolute_transform();
        let has_part_moved = self.to_world.replace(to_world).is_none_or(|before| before.rows != to_world.rows);
        let is_in_scene = node.is_in_scene();
        let world_to_part = OnceCell::new();
        let mut has_changed = false;
        for bone in &mut self.bones {
            let bone_node = bone.node.as_ref().and_then(WeakNode::upgrade);
            let before = bone.to_world.take();
            // The vertices of a bone that has been removed stay where they were on the part.
            let Some(bone_node) = bone_node.filter(|bone| bone.is_in_scene() == is_in_scene) else { continue };
            let bone_to_world = *bone.to_world.insert(bone_node.stored_absolute_transform());
            if !has_part_moved && before.is_some_and(|before| before.rows == bone_to_world.rows) {
                continue;
            }
            let Some(world_to_part) = world_to_part.get_or_init(|| inverse_of(to_world)) else { continue };
            let skinning = world_to_part.times(&bone_to_world).times(&bone.inverse_bind);
            if is_finite(&skinning) {
                bone.skinning = skinning;
                has_changed = true;
            }
        }
        if has_changed {
            self.is_mirrored = self.bones.iter().filter(|bone| bone.skinning.mirrors()).count() * 2 > self.bones.len();
            let mirror = self.is_mirrored.then(|| Affine::from(mirror_x()));
            let matrices = self.bones.iter().map(|bone| bone.skinning).chain([Affine::IDENTITY]);
            self.pose.buffers.set_skinning_matrices(matrices.map(|matrix| mirror.map_or(matrix, |m| m.times(&matrix))));
            self.finish_pose();
        }
        has_changed
    }

    fn apply_weights(&mut self) {
        self.pose.buffers.locals.morph_weights.copy_from_slice(&self.animated_weights);
        for &MorphOverride { index, weight } in &self.morph_overrides {
            self.pose.buffers.override_morph_weight(index, weight);
        }
        self.finish_pose();
    }

    fn finish_pose(&mut self) {
        self.pose.buffers.solve_bounds();
        self.baked_mesh.take();
    }
}

impl ISceneNode for DeformedMesh {
    fn mesh(&self) -> Option<&Handle<Mesh>> {
        Some(&self.mesh)
    }

    fn renders_itself(&self) -> bool {
        true
    }

    fn solid_mesh(&self) -> Option<Handle<Mesh>> {
        let bake = || {
            let baked = self.pose.bake(&self.mesh);
            if self.is_mirrored { baked.transformed(mirror_x()) } else { baked }
        };
        Some(self.baked_mesh.get_or_init(bake).grab())
    }

    fn bounds(&self) -> Option<Aabb> {
        let bounds = self.pose.bounds();
        Some(if self.is_mirrored { bounds.transformed(mirror_x()) } else { bounds })
    }

    fn render(&self, node: &SceneNode, context: &mut DrawContext<'_>) {
        let material_of = |buffer| node.material_at(buffer);
        if self.is_mirrored {
            context.draw_skinned_at(&self.pose, material_of, Mat4::from(node.stored_absolute_transform()) * mirror_x());
        } else {
            context.draw_skinned(&self.pose, material_of);
        }
    }

    fn bounds_updater(&self) -> Option<fn(&SceneNode)> {
        Some(|node| {
            if let Some(part) = node.downcast::<Self>() {
                part.pose_model();
                part.follow_bones();
            }
        })
    }

    fn bounds_sources(&self, visit: &mut dyn FnMut(&SceneNode)) {
        for bone in self.bones.iter().filter_map(|bone| bone.node.as_ref()?.upgrade()) {
            visit(&bone);
        }
    }

    fn draw_updater(&self) -> Option<fn(&SceneNode)> {
        if self.bones.is_empty() {
            return None;
        }
        Some(|node| {
            if let Some(part) = node.downcast::<Self>() {
                part.follow_bones();
            }
        })
    }

    fn outlives_device(&mut self) -> bool {
        true
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }

    fn remap_nodes(&mut self, map: &CloneMap) {
        map.remap(&mut self.root);
        for bone in &mut self.bones {
            map.remap(&mut bone.node);
        }
    }
}

impl DeformedMeshNode {
    /// The mesh that the node shows. Its buffers are in the bind pose.
    pub fn mesh(&self) -> Handle<Mesh> {
        self.get_or(None, |part| Some(part.mesh.grab())).unwrap_or_else(|| Mesh::new([]))
    }

    /// The present weight of one of the part's morph targets. `None` for a number that the part lacks.
    pub fn morph_weight(&self, index: usize) -> Option<f32> {
        self.pose_model();
        self.get_or(None, |part| part.pose.morph_weight(index))
    }

    /// Overrides the weight of one of the part's morph targets, which count from 0. `None` returns the weight to the
    /// animation. A number that the part lacks is ignored.
    #[doc(alias = "SetBlendShapeWeight")]
    pub fn set_morph_weight(&self, index: usize, weight: impl Into<Option<f32>>) {
        let weight = weight.into();
        if weight.is_none_or(|weight| check_finite("DeformedMeshNode::set_morph_weight", &weight)) {
            self.set(|part| {
                part.morph_overrides.retain(|old| old.index != index);
                if let Some(weight) = weight.filter(|_| index < part.animated_weights.len()) {
                    part.morph_overrides.push(MorphOverride { index, weight });
                }
                part.apply_weights();
            });
        }
    }

    /// `root` is the model whose clips move the bones.
    pub(crate) fn set_bones(&self, root: Option<&SceneNode>, bones: Vec<Bone>) {
        _ = self.with_mut_untracked(|part| {
            part.root = root.map(SceneNode::downgrade);
            part.bones = bones;
        });
        self.refresh_kind_traits();
        self.follow_bones();
    }

    /// Takes the weights that the model's pose has for this part.
    pub(crate) fn set_animated_weights(&self, weights: &[f32]) {
        let has_changed = self.with_mut_untracked(|part| {
            let mut has_changed = false;
            for (own, &weight) in part.animated_weights.iter_mut().zip(weights).filter(|(_, weight)| weight.is_finite())
            {
                has_changed |= std::mem::replace(own, weight) != weight;
            }
            if has_changed {
                part.apply_weights();
            }
            has_changed
        });
        if has_changed.unwrap_or(false) {
            self.refresh_kind_traits();
        }
    }

    fn pose_model(&self) {
        if let Ok(Some(root)) = self.with(|part| part.root.as_ref()?.upgrade()) {
            pose_if_animated_mesh(&root);
        }
    }

    fn follow_bones(&self) {
        if self.with_mut_untracked(|part| part.follow_bones(self)).unwrap_or(false) {
            self.refresh_kind_traits();
        }
    }
}
