//! The workloads of cubes. Each is a scene of textured cubes, one node a cube.

use marshlight::Result;
use marshlight::prelude::*;

use super::cube_scene::{CubeOptions, CubeScene};
use super::measure::{mean_rgb, time_frames_with_queries};
use super::{Measurement, checksum};

pub fn animate(count: usize, frames: u32, options: CubeOptions) -> Result<Measurement> {
    let setup = CubeScene::new(DriverType::Null, count, options)?;
    let mut cubes = setup.add_grid();
    for (index, cube) in cubes.iter().enumerate() {
        setup.spin_and_orbit(index, cube);
    }
    setup.add_whole_grid_camera();
    setup.run(frames, &mut cubes, |_, _| {})
}

pub fn hierarchy(count: usize, frames: u32, options: CubeOptions) -> Result<Measurement> {
    let setup = CubeScene::new(DriverType::Null, count, options)?;
    let parent_of = |index: &usize| (index / 10).checked_sub(1);
    let mut cubes = setup.add_cubes(|index| {
        let depth = std::iter::successors(parent_of(&index), parent_of).count();
        let (sin, cos) = (36.0 * (index % 10) as f64).to_radians().sin_cos();
        (vec3(cos, sin, 0.0) * 100.0 / 3f64.powi(depth as i32)).map(|length| length as f32)
    });
    for index in setup.creation_order() {
        match parent_of(&index) {
            Some(parent) => cubes[parent].add_child(&cubes[index])?,
            None => cubes[index].add_animator(setup.spin(index)),
        }
    }
    setup.add_camera(250.0, 250.0);
    setup.run(frames, &mut cubes, |_, _| {})
}

pub fn mostly_static(count: usize, frames: u32, options: CubeOptions) -> Result<Measurement> {
    let setup = CubeScene::new(DriverType::Null, count, options)?;
    let (mut cubes, move_camera) = add_mostly_static(&setup);
    setup.run(frames, &mut cubes, |frame, _| move_camera(frame))
}

/// One cube in this many moves, in a scene that is mostly static.
const MOVING_STRIDE: usize = 100;

/// Returns the cubes, and a function that moves the camera to its place in a frame.
fn add_mostly_static(setup: &CubeScene) -> (Vec<MeshNode>, impl Fn(u32) + use<>) {
    let cubes = setup.add_grid();
    for (index, cube) in cubes.iter().enumerate().step_by(MOVING_STRIDE) {
        setup.spin_and_orbit(index, cube);
    }
    let side = setup.side as f32;
    let camera = setup.add_camera(0.4 * side, 2.0);
    let move_camera = move |frame: u32| {
        let x = 0.2 * side * (0.05 * frame as f32).sin();
        camera.set_position([x, 0.0, -0.4 * side]);
        camera.set_target([x, 0.0, 0.0]);
    };
    (cubes, move_camera)
}

const RAYS_PER_FRAME: u64 = 1000;

pub fn pick(count: usize, frames: u32, options: CubeOptions) -> Result<Measurement> {
    let setup = CubeScene::new(DriverType::Null, count, options)?;
    let (_cubes, move_camera) = add_mostly_static(&setup);
    let mut points = Vec::new();
    let cast_rays = |frame: u32| {
        points.clear();
        for index in 0..RAYS_PER_FRAME {
            let ray = picking_ray(&setup, count, frame, index);
            points.push(setup.scene.cast_ray(ray, &NodeFilter::all()).map_or(ray.end(), |hit| hit.point));
        }
    };
    let timings = time_frames_with_queries(&setup.device, frames, move_camera, cast_rays)?;
    let checksum = checksum(points.iter().map(|point| point.map(f64::from)));
    Ok(Measurement { timings, triangles: None, checksum, mean_rgb: None })
}

/// A ray through the grid beside a cube, at one of eight slants. Every eighth is aimed at a cube that moves.
fn picking_ray(setup: &CubeScene, count: usize, frame: u32, index: u64) -> Ray {
    let number = RAYS_PER_FRAME * u64::from(frame) + index;
    let odd = |modulus: u64| (2 * (number % modulus)) as f32 - modulus as f32;
    let any_cube = ((number % 1_000_003).pow(2) % 1_000_003) as usize % count;
    let cube = if index.is_multiple_of(8) { any_cube - any_cube % MOVING_STRIDE } else { any_cube };
    let middle = setup.cell(cube) + vec3(odd(97) / 64.0, odd(191) / 128.0, 0.0);
    let slant = (1 << (index % 8)) as f32 / 8.0;
    let half = vec3(slant * odd(11), slant * odd(13), 4.0);
    Ray::new(middle - half, middle + half)
}

pub fn churn(count: usize, frames: u32, options: CubeOptions) -> Result<Measurement> {
    replace_a_twentieth(&CubeScene::new(DriverType::Null, count, options)?, frames, |_, _| {})
}

pub fn animated_churn(count: usize, frames: u32, options: CubeOptions) -> Result<Measurement> {
    let setup = CubeScene::new(DriverType::Null, count, options)?;
    replace_a_twentieth(&setup, frames, |index, cube| setup.spin_and_orbit(index, cube))
}

fn replace_a_twentieth(
    setup: &CubeScene,
    frames: u32,
    add_animators: impl Fn(usize, &SceneNode),
) -> Result<Measurement> {
    let mut cubes = setup.add_grid();
    let mut changes = 0u64..;
    for (index, cube) in cubes.iter().enumerate() {
        add_animators(index, cube);
    }
    setup.add_whole_grid_camera();
    setup.run(frames, &mut cubes, |_, cubes| {
        let count = cubes.len();
        for change in changes.by_ref().take(count / 20) {
            let index = ((change % 1_000_003).pow(2) % 1_000_003) as usize % count;
            // The old cube is destroyed before the new one is made, which then takes its place in the list.
            cubes.swap_remove(index).remove();
            cubes.push(setup.add_cube(index, setup.cell(index) + vec3(0.0, 0.0, (change % 8) as f32 / 8.0)));
            cubes.swap(index, count - 1);
            add_animators(index, &cubes[index]);
        }
    })
}

pub fn cubes(count: usize, frames: u32, options: CubeOptions) -> Result<Measurement> {
    let setup = CubeScene::new(DriverType::OpenGl, count, options)?;
    let mut cubes = setup.add_grid();
    for (index, cube) in cubes.iter().enumerate() {
        cube.add_animator(setup.spin(index));
    }
    setup.add_whole_grid_camera();
    setup.scene.set_ambient_light(Color::gray(0.3));
    setup.scene.add_directional_light(Vec3::unit_z(), Color::gray(0.7));
    let measurement = setup.run(frames, &mut cubes, |_, _| {})?;
    Ok(Measurement { mean_rgb: Some(mean_rgb(&setup.device)?), ..measurement })
}
