//! The workloads of cubes. Each is a scene of textured cubes, one node a cube.

use marshlight::Result;
use marshlight::prelude::*;

use super::Outcome;
use super::measure::mean_rgb;
use super::stage::{Hardships, Stage};

pub fn animate(count: usize, frames: u32, hardships: Hardships) -> Result<Outcome> {
    let stage = Stage::new(DriverType::Null, count, hardships)?;
    let mut cubes = stage.add_grid();
    cubes.iter().enumerate().for_each(|(index, cube)| stage.spin_and_orbit(index, cube));
    stage.add_whole_grid_camera();
    stage.run(frames, &mut cubes, |_, _| {})
}

pub fn hierarchy(count: usize, frames: u32, hardships: Hardships) -> Result<Outcome> {
    let stage = Stage::new(DriverType::Null, count, hardships)?;
    let parent_of = |index: &usize| (index / 10).checked_sub(1);
    let mut cubes = stage.add_cubes(|index| {
        let depth = std::iter::successors(parent_of(&index), parent_of).count();
        let (sin, cos) = (36.0 * (index % 10) as f64).to_radians().sin_cos();
        (vec3(cos, sin, 0.0) * 100.0 / 3f64.powi(depth as i32)).map(|length| length as f32)
    });
    for index in stage.order() {
        match parent_of(&index) {
            Some(parent) => cubes[parent].add_child(&cubes[index])?,
            None => cubes[index].add_animator(stage.spin(index)),
        }
    }
    stage.add_camera(250.0, 250.0);
    stage.run(frames, &mut cubes, |_, _| {})
}

pub fn mostly_static(count: usize, frames: u32, hardships: Hardships) -> Result<Outcome> {
    let stage = Stage::new(DriverType::Null, count, hardships)?;
    let mut cubes = stage.add_grid();
    cubes.iter().enumerate().step_by(100).for_each(|(index, cube)| stage.spin_and_orbit(index, cube));
    let side = stage.side as f32;
    let camera = stage.add_camera(0.4 * side, 2.0);
    stage.run(frames, &mut cubes, |frame, _| {
        let x = 0.2 * side * (0.05 * frame as f32).sin();
        camera.set_position([x, 0.0, -0.4 * side]);
        camera.set_target([x, 0.0, 0.0]);
    })
}

pub fn churn(count: usize, frames: u32, hardships: Hardships) -> Result<Outcome> {
    replace_a_twentieth(&Stage::new(DriverType::Null, count, hardships)?, frames, |_, _| {})
}

pub fn animated_churn(count: usize, frames: u32, hardships: Hardships) -> Result<Outcome> {
    let stage = Stage::new(DriverType::Null, count, hardships)?;
    replace_a_twentieth(&stage, frames, |index, cube| stage.spin_and_orbit(index, cube))
}

fn replace_a_twentieth(stage: &Stage, frames: u32, equip: impl Fn(usize, &SceneNode)) -> Result<Outcome> {
    let (mut cubes, mut changes) = (stage.add_grid(), 0u64..);
    cubes.iter().enumerate().for_each(|(index, cube)| equip(index, cube));
    stage.add_whole_grid_camera();
    stage.run(frames, &mut cubes, |_, cubes| {
        let count = cubes.len();
        for change in changes.by_ref().take(count / 20) {
            let index = ((change % 1_000_003).pow(2) % 1_000_003) as usize % count;
            // The old cube is destroyed before the new one is made, which then takes its place in the list.
            cubes.swap_remove(index).remove();
            cubes.push(stage.add_cube(index, stage.cell(index) + vec3(0.0, 0.0, (change % 8) as f32 / 8.0)));
            cubes.swap(index, count - 1);
            equip(index, &cubes[index]);
        }
    })
}

pub fn cubes(count: usize, frames: u32, hardships: Hardships) -> Result<Outcome> {
    let stage = Stage::new(DriverType::OpenGl, count, hardships)?;
    let mut cubes = stage.add_grid();
    cubes.iter().enumerate().for_each(|(index, cube)| cube.add_animator(stage.spin(index)));
    stage.add_whole_grid_camera();
    stage.scene.set_ambient_light(Color::gray(0.3));
    stage.scene.add_directional_light(Vec3::unit_z(), Color::gray(0.7));
    let outcome = stage.run(frames, &mut cubes, |_, _| {})?;
    Ok(Outcome { mean_rgb: Some(mean_rgb(&stage.device)?), ..outcome })
}
