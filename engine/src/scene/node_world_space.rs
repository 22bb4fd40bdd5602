//! Placing a node in world space, by working out the relative transform that puts it there.

use cgmath::{Matrix4, SquareMatrix, Zero};

use super::SceneNode;
use crate::base::{
    Error, ErrorKind, Finite, IntoVec3, Mat4, Quat, Result, Transform, check_finite, normalize_quat, rotation_of,
};

/// A setter warns and changes nothing if it is given NaN or an infinity, or if an ancestor has a scale of zero.
impl SceneNode {
    /// Moves the node to `position` in world space.
    #[doc(alias = "set_world_position", alias = "set_global_position")]
    pub fn set_absolute_position(&self, position: impl IntoVec3) {
        let absolute = Mat4::from_translation(position.into_vec3());
        if let Some(relative) = self.to_relative("SceneNode::set_absolute_position", absolute) {
            self.set_position(relative.w.truncate());
        }
    }

    /// The node's rotation in world space. The node's own scale does not affect it.
    #[doc(alias = "world_rotation")]
    pub fn absolute_orientation(&self) -> Quat {
        match self.parent() {
            Some(parent) => rotation_of(parent.absolute_transform() * Mat4::from(self.orientation())),
            None => self.orientation(),
        }
    }

    /// Turns the node so that its rotation in world space is `orientation`, a quaternion of any length but zero.
    #[doc(alias = "set_world_rotation", alias = "set_global_rotation")]
    pub fn set_absolute_orientation(&self, orientation: Quat) {
        let absolute = Mat4::from(normalize_quat(orientation));
        if let Some(relative) = self.to_relative("SceneNode::set_absolute_orientation", absolute) {
            self.set_orientation(rotation_of(relative));
        }
    }

    /// Sets position, rotation and scale so that the node's [absolute transform](Self::absolute_transform) is `matrix`.
    ///
    /// A shear relative to the parent is dropped. One arises under a parent that is scaled unevenly, if the node is
    /// turned against that parent. A 2D node's skew is reset.
    #[doc(alias = "set_world_transform", alias = "set_global_transform")]
    pub fn set_absolute_transform(&self, matrix: Mat4) {
        if let Some(relative) = self.to_relative("SceneNode::set_absolute_transform", matrix) {
            self.set_relative_matrix(relative);
        }
    }

    /// Makes the node the last child of `parent`, and keeps it where it is in the world, as far as
    /// [`set_absolute_transform`](Self::set_absolute_transform) can.
    ///
    /// What is kept is the [base transform](Self::without_blends). Weighted and additive animators go on top of it in the
    /// new parent's space, and still leave no trace.
    ///
    /// # Errors
    /// As for [`add_child`](Self::add_child), or `parent` has a scale of zero in world space. Nothing is then changed.
    #[doc(alias = "set_parent_in_place", alias = "worldPositionStays")]
    pub fn reparent(&self, parent: &SceneNode) -> Result<()> {
        self.without_blends(|| self.reparent_base_transform(parent))
    }

    fn reparent_base_transform(&self, parent: &SceneNode) -> Result<()> {
        let orientation = self.absolute_orientation();
        let relative = relative_to(parent.absolute_transform(), self.absolute_transform()).ok_or_else(|| {
            Error::new(ErrorKind::InvalidCall, "a node cannot keep its world transform under a parent of scale zero")
        })?;
        parent.add_child(self)?;
        self.set_relative_matrix(relative);
        // The matrix of a node that is scaled to nothing holds no rotation, but the node may grow again.
        if self.scale().is_zero() {
            self.set_absolute_orientation(orientation);
        }
        Ok(())
    }

    /// Converts `absolute` to the parent's space, or warns in the name of `setter`.
    fn to_relative(&self, setter: &str, absolute: Mat4) -> Option<Mat4> {
        let columns = [absolute.x, absolute.y, absolute.z, absolute.w];
        if !columns.iter().all(|column| check_finite(setter, &column.truncate())) {
            return None;
        }
        let parent = self.parent().map_or(Mat4::identity(), |parent| parent.absolute_transform());
        let relative = relative_to(parent, absolute);
        if relative.is_none() {
            log::warn!("{setter} cannot place a node whose parent has a scale of zero; nothing was changed");
        }
        relative
    }

    fn set_relative_matrix(&self, matrix: Mat4) {
        let Transform { position, rotation: _, scale } = Transform::from_matrix(matrix);
        self.with_store(|store, slot| store.transforms.clear_shear(&store.tree, slot));
        self.set_position(position);
        self.set_orientation(rotation_of(matrix));
        self.set_scale(scale);
    }
}

/// The matrix that gives `absolute` when `parent` is applied after it, or `None` if there is no finite one.
fn relative_to(parent: Mat4, absolute: Mat4) -> Option<Mat4> {
    // In f32, the determinant of a very small or very large parent would underflow or overflow.
    let to_parent: Matrix4<f64> = parent.cast()?.invert()?;
    let relative: Mat4 = (to_parent * absolute.cast::<f64>()?).cast()?;
    let columns = [relative.x, relative.y, relative.z, relative.w];
    if columns.iter().all(|column| column.truncate().is_all_finite()) { Some(relative) } else { None }
}
