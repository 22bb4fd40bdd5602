//! Where a mesh's joints are, and how strong its morph targets, at one moment.

use super::Rig;
use super::keys::{lerp, normalized, slerp};
use crate::base::{Affine, Finite, Mat4, Quat, Transform, Vec3, euler_to_quat};

/// What code does to a joint, over whatever its animation says. All is in its parent's space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum JointDrive {
    /// Puts it there.
    Position(Vec3),
    /// Gives it this rotation.
    Rotation(Quat),
    /// Turns it by this much more.
    Turn(Quat),
    /// Gives it this scale.
    Scale(Vec3),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Local {
    pub(super) position: Vec3,
    pub(super) rotation: Quat,
    pub(super) scale: Vec3,
    /// If not, its rest matrix is used as it is, shear and all.
    is_moved: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Pose {
    locals: Vec<Local>,
    pub(super) weights: Vec<f32>,
    /// From each joint's space to the mesh's.
    pub(crate) joints: Vec<Mat4>,
    /// One for each binding, and then one that changes nothing.
    pub(crate) palette: Vec<Affine>,
}

impl Local {
    pub(super) fn at_rest(matrix: Mat4) -> Self {
        let Transform { position, rotation, scale } = Transform::from_matrix(matrix);
        Self { position, rotation: euler_to_quat(rotation), scale, is_moved: false }
    }

    fn matrix(&self) -> Mat4 {
        let Mat4 { x, y, z, .. } = self.rotation.into();
        Mat4::from_cols(x * self.scale.x, y * self.scale.y, z * self.scale.z, self.position.extend(1.0))
    }
}

impl Pose {
    /// With no such animation, the rest pose. It is not solved.
    pub(crate) fn sample(&mut self, rig: &Rig, animation: Option<usize>, frame: f32) {
        self.locals.clone_from(&rig.rest);
        self.weights.clone_from(&rig.data.morph_weights);
        let tracks = animation.and_then(|index| rig.data.animations.get(index));
        tracks.into_iter().flatten().for_each(|track| track.apply(frame, self));
    }

    pub(crate) fn blend_towards(&mut self, other: &Self, amount: f32) {
        for (own, other) in self.locals.iter_mut().zip(&other.locals).filter(|(a, b)| a.is_moved || b.is_moved) {
            let (position, scale) = (lerp(own.position, other.position, amount), lerp(own.scale, other.scale, amount));
            *own = Local { position, rotation: slerp(own.rotation, other.rotation, amount), scale, is_moved: true };
        }
        self.weights.iter_mut().zip(&other.weights).for_each(|(own, &other)| *own = lerp(*own, other, amount));
    }

    pub(crate) fn drive(&mut self, joint: usize, drive: JointDrive) {
        let local = self.local(joint);
        match drive {
            JointDrive::Position(position) => local.position = position,
            JointDrive::Rotation(rotation) => local.rotation = normalized(rotation),
            JointDrive::Turn(turn) => local.rotation = normalized(turn) * local.rotation,
            JointDrive::Scale(scale) => local.scale = scale,
        }
    }

    pub(crate) fn set_weight(&mut self, index: usize, weight: f32) {
        self.weights.get_mut(index).into_iter().for_each(|own| *own = weight);
    }

    pub(crate) fn solve(&mut self, rig: &Rig) {
        self.joints.clear();
        for (joint, local) in rig.data.joints.iter().zip(&self.locals) {
            let own = if local.is_moved { local.matrix() } else { joint.rest };
            self.joints.push(joint.parent.map_or(own, |parent| self.joints[parent] * own));
        }
        let bound =
            rig.data.bindings.iter().map(|binding| Affine::from(self.joints[binding.joint] * binding.inverse_bind));
        self.palette.clear();
        self.palette.extend(bound.chain([Affine::IDENTITY]));
    }

    pub(super) fn local(&mut self, joint: usize) -> &mut Local {
        self.locals[joint].is_moved = true;
        &mut self.locals[joint]
    }
}

impl Finite for JointDrive {
    fn is_all_finite(&self) -> bool {
        match self {
            Self::Position(vector) | Self::Scale(vector) => vector.is_all_finite(),
            Self::Rotation(rotation) | Self::Turn(rotation) => rotation.s.is_finite() && rotation.v.is_all_finite(),
        }
    }
}
