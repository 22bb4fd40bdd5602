//! The mixer of an animated mesh, on a rig whose clips are straight lines.

mod blend_spaces;
mod events;
mod layers;
mod root_motion;
mod saving;
mod state_machines;

use marshlight::io::File;
use marshlight::mesh::*;

use crate::support::*;

const SIXTY_DAYS_MS: u64 = 60 * 24 * 3_600_000;

/// Loads `walker.rig`, whose joint `root` has the children `hand` and `foot`. Every clip is linear.
///
/// | clip | length | what moves |
/// | --- | --- | --- |
/// | `walk` | 1 s | `root` by 2 along Z, and `foot` by 10 along Y |
/// | `run` | 0.5 s | `root` by 3 along Z, and `foot` by 20 along Y |
/// | `wave` | 1 s | `hand` from 4 to 12 along X, while `foot` stays at 6 along X |
/// | `turn` | 1 s | `root` by 1 along Y and 1 along Z, turning 90 degrees about Y |
///
/// `other.rig` has the joints `tail`, `wing` and `hand`, and twice the frame rate. In 0.5 s, its clip `reach` moves
/// `hand` by 8 along Y, and `wag` moves `tail`.
struct RigLoader;

impl IMeshLoader for RigLoader {
    fn reads_extension(&self, extension: &str) -> bool {
        extension == "rig"
    }

    fn load(&self, file: &File, _: &FileSystem) -> marshlight::Result<MeshData> {
        let mut data = MeshData::default();
        let mut part = MeshPart::new([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0]].map(Vertex::new).into(), vec![0, 1, 2]);
        part.influences = (0..3).map(|vertex| Influence::new(vertex, 0, 1.0)).collect();
        data.parts.push(part);
        data.rig.bindings = vec![Binding::new(0, Mat4::identity())];

        let joint = |name: &str, parent| JointData::new(name.into(), parent, Mat4::identity());
        let track = |frames: f32, keys| Track::new(vec![0.0, frames], keys, Interpolation::Linear);
        let slide = |joint, frames, end| track(frames, Keys::Position(joint, vec![Vec3::zero(), end]));
        let rig = &mut data.rig;
        let mut add_clip = |name: &str, frames, tracks| {
            rig.clips.push(MeshClip::new(name.into(), rig.animations.len(), 0.0, frames));
            rig.animations.push(tracks);
        };
        if file.bytes() == b"walker" {
            add_clip("walk", 10.0, vec![slide(0, 10.0, vec3(0.0, 0.0, 2.0)), slide(2, 10.0, vec3(0.0, 10.0, 0.0))]);
            add_clip("run", 5.0, vec![slide(0, 5.0, vec3(0.0, 0.0, 3.0)), slide(2, 5.0, vec3(0.0, 20.0, 0.0))]);
            let hand = Keys::Position(1, vec![vec3(4.0, 0.0, 0.0), vec3(12.0, 0.0, 0.0)]);
            let foot = Keys::Position(2, vec![vec3(6.0, 0.0, 0.0); 2]);
            add_clip("wave", 10.0, vec![track(10.0, hand), track(10.0, foot)]);
            let turn = Keys::Rotation(0, vec![Quat::one(), Quat::from_angle_y(Deg(90.0))]);
            add_clip("turn", 10.0, vec![slide(0, 10.0, vec3(0.0, 1.0, 1.0)), track(10.0, turn)]);
            rig.joints = vec![joint("root", None), joint("hand", Some(0)), joint("foot", Some(0))];
            rig.frames_per_second = 10.0;
        } else {
            add_clip("reach", 10.0, vec![slide(2, 10.0, vec3(0.0, 8.0, 0.0))]);
            add_clip("wag", 10.0, vec![slide(0, 10.0, vec3(1.0, 0.0, 0.0))]);
            rig.joints = vec![joint("tail", None), joint("wing", None), joint("hand", None)];
            rig.frames_per_second = 20.0;
        }
        Ok(data)
    }
}

/// A node that plays `walk`.
fn add_walker(scene: &SceneManager) -> AnimatedMeshNode {
    scene.add_mesh_loader(RigLoader);
    scene.file_system().add_embedded("walker.rig", b"walker");
    scene.file_system().add_embedded("other.rig", b"other");
    scene.add_animated_mesh(&scene.mesh("walker.rig").unwrap())
}

fn rounded(vector: Vec3) -> [f32; 3] {
    vector.map(|along| (along * 100.0).round() / 100.0).into()
}

/// A joint's position in the node's space, to two decimals.
fn joint(node: &AnimatedMeshNode, name: &str) -> [f32; 3] {
    rounded(node.joint(name).unwrap().w.truncate())
}

/// Runs frames `step_ms` apart, from the timer's present time up to exactly `end_ms`.
fn run_until(scene: &SceneManager, end_ms: u64, step_ms: u64) {
    while scene.timer().time_ms() < end_ms {
        animate_at(scene, (scene.timer().time_ms() + step_ms).min(end_ms));
    }
}

/// Each playing clip, as "name time weight".
fn playing(node: &AnimatedMeshNode) -> Vec<String> {
    node.playing().iter().map(|clip| format!("{} {} {:.2}", clip.name, clip.time_ms, clip.weight)).collect()
}
