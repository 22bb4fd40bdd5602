//! Poses are sampled from a SIMD cache of a mesh's keys. These tests hold that cache to what [`Keyframes`] gives.

use marshlight::animation::Tweenable;
use marshlight::mesh::*;

use crate::support::legs::*;
use crate::support::*;

const INTERPOLATIONS: [Interpolation; 3] = [Interpolation::Linear, Interpolation::Step, Interpolation::CubicSpline];
const FRAME_RATES: [f32; 4] = [1.0, 24.0, 29.97, 4800.0];
const LAST_FRAME: usize = 12;
const MORPH_WEIGHT_COUNT: usize = 2;

/// A random rig, and the same keys as `Keyframes`. Each list has an entry for each joint or morph weight.
struct Case {
    rig: RigData,
    positions: Vec<Keyframes<Vec3>>,
    rotations: Vec<Keyframes<Quat>>,
    scales: Vec<Keyframes<Vec3>>,
    weights: Vec<Keyframes<f32>>,
}

impl Case {
    fn new(random: &Randomizer) -> Self {
        let mut rig = legs_rig();
        rig.frames_per_second = FRAME_RATES[random.index(FRAME_RATES.len())];
        rig.morph_weights = vec![0.0; MORPH_WEIGHT_COUNT];
        rig.animations = vec![Vec::new()];
        // Few sets of times, so that tracks share some of them. Two keys may fall on one frame.
        let times = [1, 3, 8].map(|count| {
            let mut frames: Vec<_> = (0..count).map(|_| random.index(LAST_FRAME + 1) as f32).collect();
            frames.sort_by(f32::total_cmp);
            frames
        });
        let vector = || random.direction() * random.range(0.0..3.0);
        let rotation = || Quat::from_axis_angle(random.direction(), Deg(random.range(-360.0..360.0))) * 1.5;
        let joint_count = rig.joints.len();
        let mut tracks = RandomTracks { rig: &mut rig, times: &times, random };
        let positions = tracks.add(joint_count, Keys::Position, vector);
        let rotations = tracks.add(joint_count, Keys::Rotation, rotation);
        let scales = tracks.add(joint_count, Keys::Scale, vector);
        let weights = tracks.add(MORPH_WEIGHT_COUNT, Keys::Weight, || random.fraction());
        Self { rig, positions, rotations, scales, weights }
    }

    #[track_caller]
    fn assert_sampled_by(&self, mesh: &Mesh, seed: u64) {
        let mut pose = Pose::new(mesh).unwrap();
        // Quarters of a frame: on the keys, between them, and beyond both ends.
        for frame in (-2..=4 * LAST_FRAME as i32 + 2).map(|quarter| quarter as f32 / 4.0) {
            pose.sample(Some(0), frame);
            let time_ms = f64::from(frame) * 1000.0;
            for joint in 0..pose.joint_count() {
                let local = pose.local(joint).unwrap();
                let rotation = self.rotations[joint].sample(time_ms).unwrap().normalize();
                let errors = [
                    local.position.distance(self.positions[joint].sample(time_ms).unwrap()),
                    (local.rotation - rotation).magnitude().min((local.rotation + rotation).magnitude()),
                    local.scale.distance(self.scales[joint].sample(time_ms).unwrap()),
                ];
                assert!(errors.iter().all(|&error| error < 1e-4), "seed {seed}, joint {joint} at {frame}: {errors:?}");
            }
            for (index, keyframes) in self.weights.iter().enumerate() {
                let error = pose.morph_weight(index).unwrap() - keyframes.sample(time_ms).unwrap();
                assert!(error.abs() < 1e-5, "seed {seed}, morph weight {index} at {frame}: {error}");
            }
        }
    }
}

struct RandomTracks<'a> {
    rig: &'a mut RigData,
    times: &'a [Vec<f32>],
    random: &'a Randomizer,
}

impl RandomTracks<'_> {
    /// Adds a track for each of `count` targets. In the keyframes that are returned a frame lasts one second, so they
    /// do not depend on how the engine converts times and tangents to the rig's frame rate.
    fn add<T: Tweenable>(
        &mut self,
        count: usize,
        keys_of: fn(usize, Vec<T>) -> Keys,
        value: impl Fn() -> T,
    ) -> Vec<Keyframes<T>> {
        let add_one = |target| {
            let frames = &self.times[self.random.index(self.times.len())];
            let interpolation = INTERPOLATIONS[self.random.index(INTERPOLATIONS.len())];
            let values_per_key = if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
            let values: Vec<_> = (0..frames.len() * values_per_key).map(|_| value()).collect();
            let keyframes = Keyframes::from_packed(frames, &values, interpolation).unwrap();
            self.rig.animations[0].push(Track::new(frames.clone(), keys_of(target, values), interpolation));
            keyframes
        };
        (0..count).map(add_one).collect()
    }
}

#[test]
fn a_pose_has_the_values_that_keyframes_give() {
    for seed in 0..40 {
        let (_device, scene) = null_device();
        let case = Case::new(&Randomizer::new(seed));
        case.assert_sampled_by(&mesh_of_rig(&scene, case.rig.clone()), seed);
    }
}

#[test]
fn a_mesh_that_is_stored_in_a_scene_file_keeps_its_curves() -> Result<()> {
    let folder = Folder::new();
    for seed in 0..8 {
        let (_device, scene) = null_device();
        let case = Case::new(&Randomizer::new(seed));
        let path = folder.write("gone.rig", "");
        scene.add_mesh_loader(FixedRig(case.rig.clone()));
        let node = scene.add_animated_mesh(&scene.mesh(&path)?);
        std::fs::remove_file(path)?;
        scene.save_scene(folder.path("a.irr"))?;

        let (_other, copy) = null_device();
        copy.load_scene(folder.path("a.irr"))?;
        let loaded = copy.root().children()[0].downcast::<AnimatedMesh>().unwrap().mesh();
        assert_eq!(loaded.clips(), node.mesh().clips());
        case.assert_sampled_by(&loaded, seed);
    }
    Ok(())
}
