//! `marshlight bench`. The workloads are described in docs/performance.md, and use only the public API.

mod measure;
mod obj;
mod scenes;
mod sprites;

use clap::{Args, ValueEnum};
use serde::Serialize;

use crate::terminal;
use measure::Timings;
use sprites::Clip;

#[derive(Args)]
pub struct Arguments {
    workload: Workload,
    /// How many nodes, or for obj triangles [default: the workload's own]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=50_000_000))]
    nodes: Option<u32>,
    /// How many frames to time, or for obj loads [default: 60, or 3]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    frames: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Serialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
enum Workload {
    /// 100,000 cubes with two animators each
    Animate,
    /// A tree of 100,000 cubes, moved by its ten top nodes
    Hierarchy,
    /// 100,000 cubes, of which 1% move, under a camera that sees a tenth
    Static,
    /// 20,000 cubes, of which 5% are replaced in each frame
    Churn,
    /// 10,000 lit and textured cubes, drawn with OpenGL
    Cubes,
    /// Loading an OBJ file of 500,000 triangles
    Obj,
    /// 20,000 moving sprites from one atlas, drawn with OpenGL
    Sprites,
    /// The same, alternating between four atlases
    SpritesAtlases,
    /// 200 such sprites, with no clipping
    SpritesUnclipped,
    /// 200 sprites, each under a node that clips it to a rectangle
    SpritesClipped,
    /// 200 sprites, each under a stencil
    SpritesStencilled,
}

#[derive(Serialize)]
struct Report {
    workload: Workload,
    nodes: u32,
    frames: u32,
    #[serde(flatten)]
    outcome: Outcome,
}

#[derive(Serialize)]
struct Outcome {
    #[serde(flatten)]
    timings: Timings,
    /// Given to the driver in the last frame.
    triangles: usize,
    checksum: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    mean_rgb: Option<[f64; 3]>,
}

pub fn run(&Arguments { workload, nodes, frames }: &Arguments) -> marshlight::Result<()> {
    type Run = fn(usize, u32) -> marshlight::Result<Outcome>;
    let (run, default_nodes, default_frames): (Run, _, _) = match workload {
        Workload::Animate => (scenes::animate, 100_000, 60),
        Workload::Hierarchy => (scenes::hierarchy, 100_000, 60),
        Workload::Static => (scenes::mostly_static, 100_000, 60),
        Workload::Churn => (scenes::churn, 20_000, 60),
        Workload::Cubes => (scenes::cubes, 10_000, 60),
        Workload::Obj => (obj::load, 500_000, 3),
        Workload::Sprites => (|count, frames| sprites::run(count, frames, 1, None), 20_000, 60),
        Workload::SpritesAtlases => (|count, frames| sprites::run(count, frames, 4, None), 20_000, 60),
        Workload::SpritesUnclipped => (|count, frames| sprites::run(count, frames, 1, None), 200, 60),
        Workload::SpritesClipped => (|count, frames| sprites::run(count, frames, 1, Some(Clip::Rectangle)), 200, 60),
        Workload::SpritesStencilled => (|count, frames| sprites::run(count, frames, 1, Some(Clip::Stencil)), 200, 60),
    };
    let (nodes, frames) = (nodes.unwrap_or(default_nodes), frames.unwrap_or(default_frames));
    terminal::print_json(&Report { workload, nodes, frames, outcome: run(nodes as usize, frames)? })
}

/// One number that shows whether another engine, given the same work, put every point in the same place.
fn checksum(points: impl Iterator<Item = marshlight::cgmath::Vector3<f64>>) -> f64 {
    points
        .zip(0u64..)
        .map(|(point, index)| (point.x + 2.0 * point.y + 3.0 * point.z + (index * index % 1009) as f64).sin())
        .sum()
}
