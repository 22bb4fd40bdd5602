//! [`FootPlacement`]: feet that stand on uneven ground, although the clips were made for a flat floor.
//!
//! Heights are along the mesh's +Y, and in the mesh's units unless a name says otherwise.

use cgmath::{InnerSpace, Matrix, One, Rad, Rotation3, SquareMatrix};
use smallvec::SmallVec;

use super::{require_limb, weight_methods};
use crate::animation::JointTransform;
use crate::base::{Error, ErrorKind, Finite, Mat4, Quat, Result, Vec3, check_finite, try_normalize, vec3};
use crate::collision::{Colliders, Ray};
use crate::mesh::Pose;
use crate::nodes::{AnimatedMesh, AnimatedMeshNode};
use crate::scene::{CloneMap, ISceneNodeAnimator, SceneNode, UpdateStage, WeakNode};

const DEFAULT_MAX_STEP: f32 = 0.5;
const DEFAULT_MAX_TILT_DEGREES: f32 = 45.0;

/// Puts the feet of an animated mesh on the ground, and lowers its hips so that the lowest foot reaches.
///
/// The clips' floor is taken to be the plane y = 0 of the node. A ray under each foot finds how far the real ground is
/// above or below that floor. The foot moves by that much, so a foot that the clip lifts stays lifted. The foot also
/// tilts to the ground's slope. The node itself does not move: keep it on the ground by other means.
///
/// ```
/// # use marshlight::prelude::*;
/// use marshlight::animators::FootPlacement;
///
/// fn stand_on(hero: &AnimatedMeshNode, level: &SceneNode) -> marshlight::Result<()> {
///     hero.add_animator(FootPlacement::new(hero, level, "hips", &["foot.L", "foot.R"])?.with_max_step(0.3));
///     Ok(())
/// }
/// ```
#[doc(alias = "foot_ik", alias = "grounder")]
#[derive(Clone, Debug)]
pub struct FootPlacement {
    pub(crate) ground: WeakNode,
    pub(crate) hips: String,
    pub(crate) feet: Vec<String>,
    /// In world units.
    pub(crate) max_step: f32,
    pub(crate) max_tilt_degrees: f32,
    weight: f32,
}

/// Where one foot is to go.
#[derive(Debug)]
struct Foothold {
    joint: usize,
    /// From the foot's space to the mesh's, as the clips have it.
    animated: Mat4,
    /// How far the ground under the foot is above the clips' floor, times the weight.
    rise: f32,
    /// The turn from the clips' floor to the ground, limited and weighted.
    tilt: Quat,
}

/// The ground under a foot, in the mesh's space.
struct Ground {
    height: f32,
    /// Of unit length, and pointing up.
    normal: Vec3,
}

impl FootPlacement {
    /// An animator for `node` whose `feet` stand on `ground` and its descendants. The node and what it carries never
    /// count as ground. The parent and the grandparent of each foot are its knee and its thigh.
    ///
    /// # Errors
    /// The node's mesh lacks one of the joints, a foot has no grandparent, or there are no feet.
    pub fn new(node: &AnimatedMeshNode, ground: &SceneNode, hips: &str, feet: &[&str]) -> Result<Self> {
        node.require_joint(hips)?;
        if feet.is_empty() {
            return Err(Error::new(ErrorKind::InvalidCall, "foot placement needs at least one foot"));
        }
        for foot in feet {
            require_limb(node, foot)?;
        }
        Ok(Self::unchecked(ground.downgrade(), hips.to_owned(), feet.iter().map(|&foot| foot.to_owned()).collect()))
    }

    /// As [`new`](Self::new), but with no mesh to check the joints against.
    pub(crate) fn unchecked(ground: WeakNode, hips: String, feet: Vec<String>) -> Self {
        Self { ground, hips, feet, max_step: DEFAULT_MAX_STEP, max_tilt_degrees: DEFAULT_MAX_TILT_DEGREES, weight: 1.0 }
    }

    /// Sets how far above and below the clips' floor the ground is looked for, in world units. The default is 0.5. A
    /// foot that finds no ground stays where the clips put it.
    #[must_use]
    pub fn with_max_step(mut self, max_step: f32) -> Self {
        if check_finite("FootPlacement::with_max_step", &max_step) {
            self.max_step = max_step.max(0.0);
        }
        self
    }

    /// Limits how far a foot tilts to the ground's slope. The default is 45 degrees, and 0 keeps the feet level.
    #[must_use]
    pub fn with_max_tilt_degrees(mut self, max_degrees: f32) -> Self {
        if check_finite("FootPlacement::with_max_tilt_degrees", &max_degrees) {
            self.max_tilt_degrees = max_degrees.max(0.0);
        }
        self
    }

    weight_methods!("FootPlacement");

    /// `None` if the node's mesh has no joint of this name.
    fn foothold(&self, node: &AnimatedMeshNode, colliders: &Colliders<'_>, foot: &str) -> Option<Foothold> {
        let joint = node.joint_index(foot)?;
        let animated = node.joint(foot)?;
        let flat = Ground { height: 0.0, normal: Vec3::unit_y() };
        let ground = self.ground_under(node, colliders, animated.w.truncate()).unwrap_or(flat);
        let slope = Vec3::unit_y().angle(ground.normal).0.min(self.max_tilt_degrees.to_radians());
        let tilt = match try_normalize(Vec3::unit_y().cross(ground.normal)) {
            Some(axis) => Quat::from_axis_angle(axis, Rad(slope * self.weight)),
            None => Quat::one(),
        };
        Some(Foothold { joint, animated, rise: ground.height * self.weight, tilt })
    }

    /// Casts a ray down through `foot`, which is in the mesh's space.
    fn ground_under(&self, node: &SceneNode, colliders: &Colliders<'_>, foot: Vec3) -> Option<Ground> {
        let to_world = node.absolute_transform();
        let on_floor = (to_world * vec3(foot.x, 0.0, foot.z).extend(1.0)).truncate();
        let step = try_normalize(to_world.y.truncate())? * self.max_step;
        let ray = Ray::new(on_floor + step, on_floor - step);
        let hit = colliders.cast_ray(ray)?;

        let height = (to_world.invert()? * hit.point.extend(1.0)).y;
        // A normal goes by the inverse transpose, so into the mesh's space it goes by the transpose of `to_world`.
        let normal = try_normalize((to_world.transpose() * hit.normal.extend(0.0)).truncate())?;
        if height.is_finite() { Some(Ground { height, normal: normal * normal.y.signum() }) } else { None }
    }
}

impl ISceneNodeAnimator for FootPlacement {
    fn animate_node(&mut self, node: &SceneNode, _: u64) {
        if self.weight > 0.0
            && let Some(node) = node.downcast::<AnimatedMesh>()
            && let Some(hips) = node.joint_index(&self.hips)
        {
            let ground = self.ground.upgrade();
            let colliders = ground.as_ref().map(|ground| Colliders::under(ground, &[&node])).unwrap_or_default();
            // The rays come first, because the node cannot be read while its pose is being edited.
            let footholds: SmallVec<[Foothold; 8]> =
                self.feet.iter().filter_map(|foot| self.foothold(&node, &colliders, foot)).collect();
            let lowest_rise = footholds.iter().map(|foothold| foothold.rise).reduce(f32::min).unwrap_or(0.0);
            _ = node.edit_pose(|pose| {
                raise_joint(pose, hips, lowest_rise);
                for foothold in &footholds {
                    plant_foot(pose, foothold);
                }
            });
        }
    }

    fn stage(&self) -> UpdateStage {
        UpdateStage::AfterPose
    }

    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
        Box::new(self.clone())
    }

    fn remap_nodes(&mut self, map: &CloneMap) {
        map.remap(&mut self.ground);
    }
}

/// Moves a joint along the mesh's +Y.
fn raise_joint(pose: &mut Pose, joint: usize, rise: f32) {
    if let Some(local) = pose.local(joint)
        && let Some(to_parent) = mesh_to_parent(pose, joint)
    {
        let position = local.position + to_parent.y.truncate() * rise;
        pose.set_local(joint, JointTransform { position, ..local });
    }
}

fn plant_foot(pose: &mut Pose, foothold: &Foothold) {
    let &Foothold { joint, animated, rise, tilt } = foothold;
    if !animated.w.truncate().is_all_finite() {
        return;
    }
    pose.two_bone_ik(joint, animated.w.truncate() + Vec3::unit_y() * rise, None, 1.0);

    // Bending the leg has turned the foot with the shin, so the foot's rotation is set again in the mesh's space.
    if let Some(local) = pose.local(joint)
        && let Some(to_parent) = mesh_to_parent(pose, joint)
    {
        let signs = local.scale.map(f32::signum);
        let unmirrored = animated * Mat4::from_nonuniform_scale(signs.x, signs.y, signs.z);
        let rotation = JointTransform::from_matrix(to_parent * Mat4::from(tilt) * unmirrored).rotation;
        pose.set_local(joint, JointTransform { rotation, ..local });
    }
}

/// The matrix from the mesh's space to the space of the joint's parent. `None` if a scale is zero.
fn mesh_to_parent(pose: &Pose, joint: usize) -> Option<Mat4> {
    match pose.joint_parent(joint) {
        Some(parent) => pose.compute_joint_matrix(parent)?.invert(),
        None => Some(Mat4::identity()),
    }
}
