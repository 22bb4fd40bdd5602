//! A crowd of skeletons that each blend two clips. No vertex is skinned, so the time is that of posing alone.

use std::f64::consts::TAU;

use marshlight::Result;
use marshlight::io::File;
use marshlight::mesh::{IMeshLoader, Interpolation, JointData, Keys, MeshClip, MeshData, Track};
use marshlight::prelude::*;

use super::measure::time_frames;
use super::{Measurement, checksum};

const JOINT_COUNT: usize = 64;
/// The joints of the spine after the root, and of each limb.
const CHAIN_LENGTH: usize = 7;
const KEYS_PER_SECOND: usize = 30;
/// The length of each clip, in keys.
const CLIP_LENGTHS: [usize; 2] = [30, 45];
/// How far each character's clips are ahead of the previous character's.
const HEAD_START_MS: usize = 37;

/// Makes the skeleton and its clips, whatever the file holds.
struct SkeletonLoader;

impl IMeshLoader for SkeletonLoader {
    fn reads_extension(&self, extension: &str) -> bool {
        extension == "crowd"
    }

    fn load(&self, _: &File, _: &FileSystem) -> Result<MeshData> {
        let mut data = MeshData::default();
        data.rig.frames_per_second = KEYS_PER_SECOND as f32;
        for joint in 0..JOINT_COUNT {
            data.rig.joints.push(JointData::new(format!("joint {joint}"), parent_of(joint), Mat4::identity()));
        }
        for (clip, length) in CLIP_LENGTHS.into_iter().enumerate() {
            data.rig.animations.push((0..JOINT_COUNT).flat_map(|joint| tracks_of(clip, joint)).collect());
            data.rig.clips.push(MeshClip::new(format!("clip {clip}"), clip, 0.0, length as f32));
        }
        Ok(data)
    }
}

/// Joints 0 to 7 are a spine, and a limb hangs on each of them.
fn parent_of(joint: usize) -> Option<usize> {
    let starts_limb = joint > CHAIN_LENGTH && joint % CHAIN_LENGTH == 1;
    if starts_limb { Some(CHAIN_LENGTH + 1 - joint / CHAIN_LENGTH) } else { joint.checked_sub(1) }
}

fn tracks_of(clip: usize, joint: usize) -> [Track; 2] {
    let length = CLIP_LENGTHS[clip];
    let wave = |key: usize, channel: usize| {
        let phase = channel * (1 + joint + JOINT_COUNT * clip);
        (TAU * key as f64 / length as f64 + phase as f64).sin() as f32
    };
    let position = |key| vec3(0.05 * wave(key, 4), 0.2 + 0.05 * wave(key, 5), 0.05 * wave(key, 6));
    let rotation = |key| Quat::new(8.0, wave(key, 1), wave(key, 2), wave(key, 3)).normalize();
    let positions = Keys::Position(joint, (0..=length).map(position).collect());
    let rotations = Keys::Rotation(joint, (0..=length).map(rotation).collect());
    [positions, rotations]
        .map(|keys| Track::new((0..=length).map(|key| key as f32).collect(), keys, Interpolation::Linear))
}

/// `threads` is `None` for one thread a core.
pub fn run(count: usize, frames: u32, threads: Option<u32>) -> Result<Measurement> {
    let device =
        Device::builder().driver(DriverType::Null).size(640, 480).threads(threads.unwrap_or(0) as usize).build()?;
    let scene = device.scene_manager();
    device.timer().stop();
    device.timer().set_time_ms(0);
    scene.add_mesh_loader(SkeletonLoader);
    scene.file_system().add_embedded("skeleton.crowd", &[]);
    let mesh = scene.mesh("skeleton.crowd")?;

    let side = (count as f64).sqrt().ceil() as usize;
    let middle = (side - 1) as f32 / 2.0;
    let mut crowd = Vec::with_capacity(count);
    for index in 0..count {
        let character = scene.add_animated_mesh(&mesh);
        character.set_position(vec3((index % side) as f32 - middle, (index / side) as f32 - middle, 0.0) * 3.0);
        character.set_rotation([0.0, (index % 360) as f32, 0.0]);
        // Each clip has a layer of its own, so that the two are not kept in phase.
        for (clip, length) in CLIP_LENGTHS.into_iter().enumerate() {
            let head_start_ms = HEAD_START_MS * index % (length * 1000 / KEYS_PER_SECOND);
            character.layer(clip).play(Motion::clip_at(clip))?;
            character.layer(clip).set_frame((head_start_ms * KEYS_PER_SECOND) as f32 / 1000.0);
        }
        character.layer(1).set_weight((1 + index % 19) as f32 / 20.0);
        character.set_precomputes_absolute_joints(true);
        crowd.push(character);
    }
    let distance = 1.5 * side as f32 + 6.0;
    let camera = scene.add_camera([0.0, 0.0, -distance], [0.0; 3]);
    camera.set_perspective(90.0);
    camera.set_near_and_far(1.0, distance + 4.0);

    let timings = time_frames(&device, frames, |_| {})?;
    let joints =
        crowd.iter().flat_map(|character| (0..JOINT_COUNT).filter_map(|joint| character.absolute_joint(joint)));
    let checksum = checksum(joints.map(|matrix| matrix.w.truncate().map(f64::from)));
    Ok(Measurement { timings, triangles: None, checksum, mean_rgb: None })
}
