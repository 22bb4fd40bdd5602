//! What the workloads of cubes share: a device, the cubes, their grid and their cameras.

use clap::Args;
use marshlight::Result;
use marshlight::prelude::*;

use super::animators::{Orbit, Spin, pure_orbit, pure_spin};
use super::measure::time_frames;
use super::{Measurement, checksum};

const COLORS: [Color; 4] = [Color::RED, Color::GREEN, Color::BLUE, Color::YELLOW];

/// Ways to vary a scene. None changes how many cubes there are, or how they move.
#[derive(Args, Clone, Copy, Default, PartialEq)]
#[command(next_help_heading = "For the workloads of cubes")]
pub struct CubeOptions {
    /// Make the cubes in a random order, so that neighbours and relatives lie far apart in memory
    #[arg(long)]
    shuffled: bool,
    /// How many different materials the cubes take turns at [default: 4]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    materials: Option<u32>,
    /// Use animators written as a user would, in place of the built-in ones
    #[arg(long)]
    own_animators: bool,
    /// Use closures given to Animator::pure, in place of the built-in animators
    #[arg(long, conflicts_with = "own_animators")]
    pure: bool,
    /// Add a directional light that casts shadows
    #[arg(long)]
    shadows: bool,
    /// Set from the bench's `--threads`, which other workloads take too.
    #[arg(skip)]
    pub threads: Option<u32>,
}

pub struct CubeScene {
    pub device: Handle<Device>,
    pub scene: Handle<SceneManager>,
    /// The side of the grid, in cubes.
    pub side: usize,
    /// One cube mesh for each material.
    meshes: Vec<Handle<Mesh>>,
    count: usize,
    options: CubeOptions,
}

impl CubeScene {
    pub fn new(driver: DriverType, count: usize, options: CubeOptions) -> Result<Self> {
        let device = Device::builder()
            .driver(driver)
            .threads(options.threads.unwrap_or(0) as usize)
            .headless(true)
            .size(640, 480)
            .build()?;
        let cube = Mesh::cube(2.0);
        let mut meshes = Vec::new();
        for &color in COLORS.iter().cycle().take(options.materials.map_or(COLORS.len(), |count| count as usize)) {
            let checkerboard =
                Image::from_fn(32, 32, |x, y| if (x / 8 + y / 8) % 2 == 1 { Color::WHITE } else { color });
            let texture = device.video_driver().add_texture(&format!("chequers {}", meshes.len()), &checkerboard)?;
            meshes.push(cube.with_material(Material::lit().with_texture(&texture)));
        }
        if options.shadows {
            device.scene_manager().add_directional_light([1.0, -1.0, 2.0], Color::gray(0.7)).set_casts_shadows(true);
        }
        let side = (count as f64).sqrt().ceil() as usize;
        Ok(Self { scene: device.scene_manager(), device, side, meshes, count, options })
    }

    pub fn cell(&self, index: usize) -> Vec3 {
        let middle = (self.side - 1) as f32 / 2.0;
        vec3((index % self.side) as f32 - middle, (index / self.side) as f32 - middle, 0.0) * 3.0
    }

    pub fn spin(&self, index: usize) -> Animator {
        let degrees_per_second = Vec3::from([3, 5, 7].map(|period| 10.0 * (1 + index % period) as f32));
        if self.options.pure {
            pure_spin(degrees_per_second)
        } else if self.options.own_animators {
            Animator::new(Spin { degrees_per_second })
        } else {
            Animator::new(Rotation::new(degrees_per_second))
        }
    }

    pub fn spin_and_orbit(&self, index: usize, cube: &SceneNode) {
        let center = self.cell(index);
        let radians_per_ms = 0.001 * (1 + index % 4) as f64;
        cube.add_animator(self.spin(index));
        if self.options.pure {
            cube.add_animator(pure_orbit(center, radians_per_ms));
        } else if self.options.own_animators {
            cube.add_animator(Orbit { center, radians_per_ms });
        } else {
            cube.add_animator(FlyCircle::new(center, 1.0).with_radians_per_ms(radians_per_ms));
        }
    }

    pub fn add_cube(&self, index: usize, position: Vec3) -> MeshNode {
        let cube = self.scene.add_mesh(&self.meshes[index % self.meshes.len()]);
        cube.set_position(position);
        cube
    }

    /// Returns the cubes by index, whatever their creation order.
    pub fn add_cubes(&self, position_of: impl Fn(usize) -> Vec3) -> Vec<MeshNode> {
        let mut cubes = vec![None; self.count];
        for index in self.creation_order() {
            cubes[index] = Some(self.add_cube(index, position_of(index)));
        }
        cubes.into_iter().flatten().collect()
    }

    pub fn add_grid(&self) -> Vec<MeshNode> {
        self.add_cubes(|index| self.cell(index))
    }

    /// The cubes' indices, in the order in which the cubes are created.
    pub fn creation_order(&self) -> impl Iterator<Item = usize> {
        let mut order: Vec<usize> = (0..self.count).collect();
        if self.options.shuffled {
            let random = Randomizer::new(1);
            for index in 1..self.count {
                order.swap(index, random.index(index + 1));
            }
        }
        order.into_iter()
    }

    pub fn add_camera(&self, distance: f32, depth_beyond: f32) -> CameraNode {
        let camera = self.scene.add_camera([0.0, 0.0, -distance], [0.0; 3]);
        camera.set_perspective(90.0);
        camera.set_near_and_far(1.0, distance + depth_beyond);
        camera
    }

    pub fn add_whole_grid_camera(&self) {
        self.add_camera(1.5 * self.side as f32 + 6.0, 4.0);
    }

    /// Times `frames` frames. `edit` runs before each, with the frame's number, counted from 1.
    pub fn run(
        &self,
        frames: u32,
        cubes: &mut Vec<MeshNode>,
        mut edit: impl FnMut(u32, &mut Vec<MeshNode>),
    ) -> Result<Measurement> {
        let timings = time_frames(&self.device, frames, |frame| edit(frame, cubes))?;
        let corner =
            |cube: &MeshNode| (cube.absolute_transform() * vec3(1.0, 1.0, 1.0).extend(1.0)).truncate().map(f64::from);
        let triangles = Some(self.device.video_driver().frame_stats().triangles);
        Ok(Measurement { timings, triangles, checksum: checksum(cubes.iter().map(corner)), mean_rgb: None })
    }
}
