//! Where a node is.

use cgmath::{InnerSpace, SquareMatrix};

use super::SceneNode;
use super::graph::{Part, Store};
use crate::base::{
    Aabb, Affine, Finite, IntoVec3, Mat4, Quat, Transform, Vec3, accept, euler_to_quat, quat_to_euler, unit, vec3,
};

/// Position, rotation and scale are relative to the parent. A setter that is given NaN or an infinity warns and
/// changes nothing. Absolute values are never stale, not even inside an animator.
impl SceneNode {
    /// Its position in its parent's space.
    #[inline(always)]
    pub fn position(&self) -> Vec3 {
        self.part(Part::Position)
    }

    /// Moves it.
    #[inline(always)]
    pub fn set_position(&self, position: impl IntoVec3) {
        self.set_part("SceneNode::set_position", Part::Position, position.into_vec3());
    }

    /// Moves it by `offset`, in its parent's space.
    #[inline(always)]
    pub fn translate(&self, offset: impl IntoVec3) {
        let offset = offset.into_vec3();
        self.change_part("SceneNode::translate", Part::Position, |position| position + offset);
    }

    /// Its Euler angles in degrees, as they were set.
    #[inline(always)]
    pub fn rotation(&self) -> Vec3 {
        self.part(Part::Rotation)
    }

    /// Turns it by Euler angles in degrees: about X first, then Y, then Z, all three being the parent's axes.
    ///
    /// A positive angle turns +Y towards +Z about X, +Z towards +X about Y, and +X towards +Y about Z.
    #[inline(always)]
    pub fn set_rotation(&self, degrees: impl IntoVec3) {
        self.set_part("SceneNode::set_rotation", Part::Rotation, degrees.into_vec3());
    }

    /// Adds `degrees` to its Euler angles.
    #[inline(always)]
    pub fn rotate(&self, degrees: impl IntoVec3) {
        let degrees = degrees.into_vec3();
        self.change_part("SceneNode::rotate", Part::Rotation, |rotation| rotation + degrees);
    }

    /// Its rotation as a quaternion.
    pub fn orientation(&self) -> Quat {
        euler_to_quat(self.rotation())
    }

    /// Sets its rotation from a quaternion of any length but zero.
    pub fn set_orientation(&self, orientation: Quat) {
        self.set_part("SceneNode::set_orientation", Part::Rotation, quat_to_euler(orientation));
    }

    /// Turns it so that its +Z points at `target`, a point of the world, with no roll. This aims a spot light or a
    /// directional one; a camera has `set_target` instead.
    pub fn point_at(&self, target: impl IntoVec3) {
        let to_parent = self.parent().map_or(Some(Mat4::identity()), |parent| parent.absolute_transform().invert());
        let target = to_parent.map(|matrix| (matrix * target.into_vec3().extend(1.0)).truncate());
        if let Some(way) = target.and_then(|target| unit(target - self.position())) {
            let pitch = (-way.y).atan2(vec3(way.x, 0.0, way.z).magnitude());
            self.set_rotation([pitch.to_degrees(), way.x.atan2(way.z).to_degrees(), 0.0]);
        }
    }

    /// Its scale along its own axes.
    #[inline]
    pub fn scale(&self) -> Vec3 {
        self.part(Part::Scale)
    }

    /// Scales it. A negative factor mirrors it, and two numbers mean z = 1.
    #[inline]
    pub fn set_scale(&self, scale: impl IntoVec3) {
        self.set_part("SceneNode::set_scale", Part::Scale, scale.into_vec3_or(1.0));
    }

    /// Position, rotation and scale together.
    #[doc(alias = "getRelativeTransformation")]
    pub fn transform(&self) -> Transform {
        self.with_store(|store, slot| store.transforms.relative(slot))
    }

    /// Sets position, rotation and scale together.
    pub fn set_transform(&self, transform: Transform) {
        if accept("SceneNode::set_transform", &transform) {
            self.with_store(|store, slot| store.transforms.set_relative(&store.tree, slot, transform));
        }
    }

    /// Its position in the world.
    #[doc(alias = "getAbsolutePosition")]
    pub fn absolute_position(&self) -> Vec3 {
        self.affine().position()
    }

    /// The matrix from its own space to the world's.
    #[doc(alias = "getAbsoluteTransformation")]
    pub fn absolute_transform(&self) -> Mat4 {
        self.affine().into()
    }

    /// The box around what it draws, without its children, in its own space. A point if its kind gives none.
    #[doc(alias = "getBoundingBox")]
    pub fn bounds(&self) -> Aabb {
        self.with_store(|store, slot| store.transforms.local_box(slot))
    }

    /// The axis-aligned box in the world around [`bounds`](Self::bounds).
    #[doc(alias = "getTransformedBoundingBox")]
    pub fn absolute_bounds(&self) -> Aabb {
        self.bounds().transformed(self.absolute_transform())
    }

    pub(super) fn affine(&self) -> Affine {
        self.with_store(|store, slot| store.transforms.absolute(&store.tree, slot))
    }

    #[inline(always)]
    fn part(&self, part: Part) -> Vec3 {
        self.0.graph.borrow().store.borrow().transforms.get(self.slot(), part)
    }

    #[inline(always)]
    fn set_part(&self, setter: &str, part: Part, value: Vec3) {
        self.change_part(setter, part, |_| value);
    }

    /// Written without `with_store`, so that all of it is inlined into the animator that calls it.
    #[inline(always)]
    fn change_part(&self, setter: &str, part: Part, change: impl FnOnce(Vec3) -> Vec3) {
        let graph = self.0.graph.borrow();
        let mut store = graph.store.borrow_mut();
        let value = change(store.transforms.get(self.slot(), part));
        if value.is_all_finite() {
            let Store { transforms, tree, .. } = &mut *store;
            return transforms.set(tree, self.slot(), part, value);
        }
        drop(store);
        drop(graph);
        accept(setter, &value);
    }
}
