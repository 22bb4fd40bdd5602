//! A skeleton with round numbers and no vertices, for tests of poses and inverse kinematics.

use marshlight::io::File;
use marshlight::mesh::*;

use super::*;

pub const HIPS: usize = 0;
pub const LEFT_THIGH: usize = 1;
pub const LEFT_KNEE: usize = 2;
pub const LEFT_FOOT: usize = 3;
pub const RIGHT_FOOT: usize = 6;

pub struct FixedRig(pub RigData);

impl IMeshLoader for FixedRig {
    fn reads_extension(&self, extension: &str) -> bool {
        extension == "rig"
    }

    fn load(&self, _: &File, _: &FileSystem) -> Result<MeshData> {
        let mut data = MeshData::default();
        data.rig = self.0.clone();
        Ok(data)
    }
}

/// Hips at a height of 8, and two legs at x = -1 and x = 1. Thigh and shin are 5 long. Each knee is at a height of 4
/// and at z = 3, and each foot is at a height of 0 under its thigh. A frame lasts one second.
pub fn legs_rig() -> RigData {
    let joint = |name: &str, parent, position: [f32; 3]| {
        JointData::new(name.to_owned(), parent, Mat4::from_translation(position.into()))
    };
    let mut rig = RigData::default();
    rig.frames_per_second = 1.0;
    rig.joints = vec![
        joint("hips", None, [0.0, 8.0, 0.0]),
        joint("thigh.L", Some(0), [-1.0, 0.0, 0.0]),
        joint("knee.L", Some(1), [0.0, -4.0, 3.0]),
        joint("foot.L", Some(2), [0.0, -4.0, -3.0]),
        joint("thigh.R", Some(0), [1.0, 0.0, 0.0]),
        joint("knee.R", Some(4), [0.0, -4.0, 3.0]),
        joint("foot.R", Some(5), [0.0, -4.0, -3.0]),
    ];
    rig
}

/// [`legs_rig`] with one clip of 10 seconds, in which the hips move along X at one unit a second.
pub fn sliding_legs_rig() -> RigData {
    let positions = vec![vec3(0.0, 8.0, 0.0), vec3(10.0, 8.0, 0.0)];
    let mut rig = legs_rig();
    rig.animations = vec![vec![Track::new(vec![0.0, 10.0], Keys::Position(HIPS, positions), Interpolation::Linear)]];
    rig
}

pub fn mesh_of_rig(scene: &SceneManager, rig: RigData) -> Handle<Mesh> {
    scene.add_mesh_loader(FixedRig(rig));
    scene.file_system().add_embedded("a.rig", &[]);
    scene.mesh("a.rig").unwrap()
}

/// A joint's position in world space.
pub fn joint_position(node: &AnimatedMeshNode, joint: usize) -> Vec3 {
    node.absolute_joint(joint).unwrap().w.truncate()
}
