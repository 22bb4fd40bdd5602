//! The workloads that draw frames. Each is a scene of textured cubes, one node a cube.

use marshlight::Result;
use marshlight::prelude::*;

use super::measure::{mean_rgb, time_frames};
use super::{Outcome, checksum};

pub fn animate(count: usize, frames: u32) -> Result<Outcome> {
    let stage = Stage::new(DriverType::Null, count)?;
    let mut cubes = stage.add_grid();
    for (index, cube) in cubes.iter().enumerate() {
        cube.add_animator(spin(index));
        cube.add_animator(stage.orbit(index));
    }
    stage.add_whole_grid_camera();
    stage.run(frames, &mut cubes, |_, _| {})
}

pub fn hierarchy(count: usize, frames: u32) -> Result<Outcome> {
    let stage = Stage::new(DriverType::Null, count)?;
    let mut cubes: Vec<MeshNode> = Vec::with_capacity(count);
    for index in 0..count {
        let parent_of = |index: &usize| (index / 10).checked_sub(1);
        let depth = std::iter::successors(parent_of(&index), parent_of).count();
        let (sin, cos) = (36.0 * (index % 10) as f64).to_radians().sin_cos();
        let cube =
            stage.add_cube(index, (vec3(cos, sin, 0.0) * 100.0 / 3f64.powi(depth as i32)).map(|length| length as f32));
        match parent_of(&index) {
            Some(parent) => cubes[parent].add_child(&cube)?,
            None => cube.add_animator(spin(index)),
        }
        cubes.push(cube);
    }
    stage.add_camera(250.0, 250.0);
    stage.run(frames, &mut cubes, |_, _| {})
}

pub fn mostly_static(count: usize, frames: u32) -> Result<Outcome> {
    let stage = Stage::new(DriverType::Null, count)?;
    let mut cubes = stage.add_grid();
    for (index, cube) in cubes.iter().enumerate().step_by(100) {
        cube.add_animator(spin(index));
        cube.add_animator(stage.orbit(index));
    }
    let side = stage.side as f32;
    let camera = stage.add_camera(0.4 * side, 2.0);
    stage.run(frames, &mut cubes, |frame, _| {
        let x = 0.2 * side * (0.05 * frame as f32).sin();
        camera.set_position([x, 0.0, -0.4 * side]);
        camera.set_target([x, 0.0, 0.0]);
    })
}

pub fn churn(count: usize, frames: u32) -> Result<Outcome> {
    let stage = Stage::new(DriverType::Null, count)?;
    let (mut cubes, mut changes) = (stage.add_grid(), 0u64..);
    stage.add_whole_grid_camera();
    stage.run(frames, &mut cubes, |_, cubes| {
        for change in changes.by_ref().take(count / 20) {
            let index = ((change % 1_000_003).pow(2) % 1_000_003) as usize % count;
            // The old cube is destroyed before the new one is made, which then takes its place in the list.
            cubes.swap_remove(index).remove();
            cubes.push(stage.add_cube(index, stage.cell(index) + vec3(0.0, 0.0, (change % 8) as f32 / 8.0)));
            cubes.swap(index, count - 1);
        }
    })
}

pub fn cubes(count: usize, frames: u32) -> Result<Outcome> {
    let stage = Stage::new(DriverType::OpenGl, count)?;
    let mut cubes = stage.add_grid();
    cubes.iter().enumerate().for_each(|(index, cube)| cube.add_animator(spin(index)));
    stage.add_whole_grid_camera();
    stage.scene.set_ambient_light(Color::gray(0.3));
    stage.scene.add_directional_light(Vec3::unit_z(), Color::gray(0.7));
    let outcome = stage.run(frames, &mut cubes, |_, _| {})?;
    Ok(Outcome { mean_rgb: Some(mean_rgb(&stage.device)?), ..outcome })
}

fn spin(index: usize) -> Rotation {
    Rotation::new([3, 5, 7].map(|period| 10.0 * (1 + index % period) as f32))
}

struct Stage {
    device: Handle<Device>,
    scene: Handle<SceneManager>,
    /// One for each of the four materials.
    meshes: Vec<Handle<Mesh>>,
    count: usize,
    side: usize,
}

impl Stage {
    fn new(driver: DriverType, count: usize) -> Result<Self> {
        let device = Device::builder().driver(driver).headless(true).size(640, 480).build()?;
        let (cube, mut meshes) = (Mesh::cube(2.0), Vec::new());
        for color in [Color::RED, Color::GREEN, Color::BLUE, Color::YELLOW] {
            let chequers = Image::from_fn(32, 32, |x, y| if (x / 8 + y / 8) % 2 == 1 { Color::WHITE } else { color });
            let texture = device.video_driver().add_texture(&format!("chequers {}", meshes.len()), &chequers)?;
            meshes.push(cube.with_material(Material::lit().with_texture(&texture)));
        }
        Ok(Self { scene: device.scene_manager(), device, meshes, count, side: (count as f64).sqrt().ceil() as usize })
    }

    fn cell(&self, index: usize) -> Vec3 {
        let middle = (self.side - 1) as f32 / 2.0;
        vec3((index % self.side) as f32 - middle, (index / self.side) as f32 - middle, 0.0) * 3.0
    }

    fn orbit(&self, index: usize) -> FlyCircle {
        FlyCircle::new(self.cell(index), 1.0).with_radians_per_ms(0.001 * (1 + index % 4) as f64)
    }

    fn add_cube(&self, index: usize, position: Vec3) -> MeshNode {
        let cube = self.scene.add_mesh(&self.meshes[index % 4]);
        cube.set_position(position);
        cube
    }

    fn add_grid(&self) -> Vec<MeshNode> {
        (0..self.count).map(|index| self.add_cube(index, self.cell(index))).collect()
    }

    fn add_camera(&self, distance: f32, depth_beyond: f32) -> CameraNode {
        let camera = self.scene.add_camera([0.0, 0.0, -distance], [0.0; 3]);
        camera.set_perspective(90.0);
        camera.set_near_and_far(1.0, distance + depth_beyond);
        camera
    }

    fn add_whole_grid_camera(&self) {
        self.add_camera(1.5 * self.side as f32 + 6.0, 4.0);
    }

    /// `edit` is given the frame's number, from 1.
    fn run(
        &self,
        frames: u32,
        cubes: &mut Vec<MeshNode>,
        mut edit: impl FnMut(u32, &mut Vec<MeshNode>),
    ) -> Result<Outcome> {
        let timings = time_frames(&self.device, frames, |frame| edit(frame, cubes))?;
        let corner =
            |cube: &MeshNode| (cube.absolute_transform() * vec3(1.0, 1.0, 1.0).extend(1.0)).truncate().map(f64::from);
        let triangles = self.device.video_driver().frame_stats().triangles;
        Ok(Outcome { timings, triangles, checksum: checksum(cubes.iter().map(corner)), mean_rgb: None })
    }
}
