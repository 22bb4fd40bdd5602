//! A node's relative and absolute transform, and its bounds.

use cgmath::{InnerSpace, SquareMatrix};

use super::SceneNode;
use super::graph::{Store, TransformPart};
use crate::base::{
    Aabb, Affine, Finite, IntoVec3, Mat4, Quat, Transform, Vec3, check_finite, normalize_quat, try_normalize, vec3,
};

/// Position, rotation and scale are relative to the parent. A setter that is given NaN or an infinity warns and
/// changes nothing. Absolute values are never stale, not even inside an animator.
impl SceneNode {
    /// The node's position in its parent's space.
    #[inline(always)]
    pub fn position(&self) -> Vec3 {
        self.part(TransformPart::Position)
    }

    /// Sets the node's position in its parent's space.
    #[inline(always)]
    pub fn set_position(&self, position: impl IntoVec3) {
        self.set_part("SceneNode::set_position", TransformPart::Position, position.into_vec3());
    }

    /// Moves the node by `offset`, in its parent's space.
    #[inline(always)]
    pub fn translate(&self, offset: impl IntoVec3) {
        let offset = offset.into_vec3();
        self.change_part("SceneNode::translate", TransformPart::Position, move |position| position + offset);
    }

    /// The node's Euler angles in degrees, as they were set.
    ///
    /// After [`set_orientation`](Self::set_orientation) they are derived from the quaternion, with as little rotation
    /// about X and Z as will do. So 120 degrees about Y is (0, 120, 0).
    #[inline(always)]
    pub fn rotation(&self) -> Vec3 {
        self.part(TransformPart::Rotation)
    }

    /// Sets the node's rotation as Euler angles in degrees: about X first, then Y, then Z, all three being the parent's
    /// axes.
    ///
    /// A positive angle turns +Y towards +Z about X, +Z towards +X about Y, and +X towards +Y about Z.
    #[inline(always)]
    pub fn set_rotation(&self, degrees: impl IntoVec3) {
        self.set_part("SceneNode::set_rotation", TransformPart::Rotation, degrees.into_vec3());
    }

    /// Adds `degrees` to the node's Euler angles.
    #[inline(always)]
    pub fn rotate(&self, degrees: impl IntoVec3) {
        let degrees = degrees.into_vec3();
        self.change_part("SceneNode::rotate", TransformPart::Rotation, move |rotation| rotation + degrees);
    }

    /// The node's rotation as a quaternion.
    pub fn orientation(&self) -> Quat {
        self.update_relative_on_demand();
        self.with_store(|store, slot| store.transforms.orientation(slot))
    }

    /// Sets the node's rotation from a quaternion of any length but zero.
    #[inline]
    pub fn set_orientation(&self, orientation: Quat) {
        let unit = normalize_quat(orientation);
        let setter = "SceneNode::set_orientation";
        if check_finite(setter, &unit.v) && check_finite(setter, &unit.s) {
            self.with_store(|store, slot| store.transforms.set_orientation(&store.tree, slot, unit));
        }
    }

    /// Rotates the node so that its +Z points at `target`, in world space, with no roll. This aims a spot light or a
    /// directional light. A camera has `set_target` instead.
    pub fn point_at(&self, target: impl IntoVec3) {
        let to_parent = self.parent().map_or(Some(Mat4::identity()), |parent| parent.absolute_transform().invert());
        let target = to_parent.map(|matrix| (matrix * target.into_vec3().extend(1.0)).truncate());
        if let Some(direction) = target.and_then(|target| try_normalize(target - self.position())) {
            let pitch = (-direction.y).atan2(vec3(direction.x, 0.0, direction.z).magnitude());
            self.set_rotation([pitch.to_degrees(), direction.x.atan2(direction.z).to_degrees(), 0.0]);
        }
    }

    /// The node's scale along its own axes.
    #[inline]
    pub fn scale(&self) -> Vec3 {
        self.part(TransformPart::Scale)
    }

    /// Sets the node's scale. A negative factor mirrors the node, and two numbers mean z = 1.
    #[inline]
    pub fn set_scale(&self, scale: impl IntoVec3) {
        self.set_part("SceneNode::set_scale", TransformPart::Scale, scale.into_vec3_or(1.0));
    }

    /// Position, rotation and scale together.
    #[doc(alias = "getRelativeTransformation")]
    pub fn transform(&self) -> Transform {
        self.update_relative_on_demand();
        self.with_store(|store, slot| store.transforms.relative(slot))
    }

    /// Sets position, rotation and scale together.
    pub fn set_transform(&self, transform: Transform) {
        if check_finite("SceneNode::set_transform", &transform) {
            self.with_store(|store, slot| store.transforms.set_relative(&store.tree, slot, transform));
        }
    }

    /// The node's position in world space.
    #[doc(alias = "getAbsolutePosition")]
    pub fn absolute_position(&self) -> Vec3 {
        self.affine().position()
    }

    /// The matrix from the node's local space to world space.
    #[doc(alias = "getAbsoluteTransformation")]
    pub fn absolute_transform(&self) -> Mat4 {
        self.affine().into()
    }

    /// The box around what the node draws, without its children, in its local space. It is a point if the node's kind
    /// gives no bounds.
    #[doc(alias = "getBoundingBox")]
    pub fn bounds(&self) -> Aabb {
        self.update_bounds_on_demand();
        self.with_store(|store, slot| store.transforms.local_box(slot))
    }

    /// The axis-aligned box in world space around [`bounds`](Self::bounds).
    #[doc(alias = "getTransformedBoundingBox")]
    pub fn absolute_bounds(&self) -> Aabb {
        self.bounds().transformed(self.absolute_transform())
    }

    /// The absolute transform, in the compact form in which it is stored.
    pub(super) fn affine(&self) -> Affine {
        self.update_absolute_on_demand();
        self.with_store(|store, slot| store.transforms.absolute(&store.tree, slot))
    }

    #[inline(always)]
    fn part(&self, part: TransformPart) -> Vec3 {
        self.update_relative_on_demand();
        self.0.graph.borrow().store.borrow().transforms.get(self.slot(), part)
    }

    #[inline(always)]
    fn set_part(&self, setter: &str, part: TransformPart, value: Vec3) {
        self.change_part(setter, part, move |_| value);
    }

    /// Sets one part to `change` of its present value, or warns in the name of `setter` if the result is not finite.
    ///
    /// This is written without `with_store`, so that all of it is inlined into the animator that calls it.
    #[inline(always)]
    fn change_part(&self, setter: &str, part: TransformPart, change: impl Fn(Vec3) -> Vec3 + Copy) {
        if self.has_blend_layers() {
            self.change_base_transform(part, change);
        }
        let graph = self.0.graph.borrow();
        let mut store = graph.store.borrow_mut();
        let value = change(store.transforms.get(self.slot(), part));
        if value.is_all_finite() {
            let Store { transforms, tree, .. } = &mut *store;
            return transforms.set(tree, self.slot(), part, value);
        }
        // The warning goes to a logger, which is user code.
        drop(store);
        drop(graph);
        check_finite(setter, &value);
    }
}
